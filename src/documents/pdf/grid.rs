//! Ruled tables: rules that touch form a grid, and each glyph falls into one of its cells.

use hayro_interpret::kurbo::{Point, Rect};

use super::flow;
use super::marks::Letter;
use crate::documents::text::join_lines;

/// Rules nearer than this many points touch, or are the same rule.
const TOLERANCE: f64 = 3.0;

pub struct Grid {
    pub bounds: Rect,
    columns: Vec<f64>,
    rows: Vec<f64>,
}

impl Grid {
    pub fn find(rules: &[Rect]) -> Vec<Self> {
        let mut groups: Vec<(Rect, Vec<Rect>)> = Vec::new();
        for &rule in rules {
            let reach = rule.inflate(TOLERANCE, TOLERANCE);
            let mut group = (rule, vec![rule]);
            for (bounds, rules) in groups.extract_if(.., |(bounds, _)| bounds.overlaps(reach)) {
                group.0 = group.0.union(bounds);
                group.1.extend(rules);
            }
            groups.push(group);
        }
        let grids = groups.into_iter().map(|(bounds, rules)| {
            let long = TOLERANCE * 2.0;
            let columns = edges(rules.iter().filter(|r| r.height() > long).map(|r| r.center().x));
            let rows = edges(rules.iter().filter(|r| r.width() > long).map(|r| r.center().y));
            Self { bounds, columns, rows }
        });
        grids
            .filter(|grid| {
                (3..=40).contains(&grid.columns.len()) && (3..=200).contains(&grid.rows.len())
            })
            .collect()
    }

    pub fn holds(&self, letter: &Letter) -> bool {
        self.bounds.contains(centre(letter))
    }

    pub fn cells(&self, letters: &[Letter]) -> Vec<Vec<String>> {
        let slot = |edges: &[f64], at: f64| {
            edges.partition_point(|&edge| edge < at).clamp(1, edges.len() - 1) - 1
        };
        let mut cells = vec![vec![Vec::new(); self.columns.len() - 1]; self.rows.len() - 1];
        for letter in letters.iter().filter(|letter| self.holds(letter)) {
            let at = centre(letter);
            cells[slot(&self.rows, at.y)][slot(&self.columns, at.x)].push(letter);
        }
        let text = |cell: Vec<&Letter>| {
            flow::lines(cell).iter().fold(String::new(), |text, line| join_lines(&text, &line.text))
        };
        cells.into_iter().map(|row| row.into_iter().map(text).collect()).collect()
    }
}

fn centre(letter: &Letter) -> Point {
    Point::new((letter.left + letter.right) / 2.0, letter.baseline - letter.size * 0.4)
}

fn edges(positions: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut edges: Vec<f64> = positions.collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup_by(|a, b| *a - *b < TOLERANCE);
    edges
}
