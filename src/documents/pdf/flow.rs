//! A PDF knows only where each glyph stands; this finds the lines and paragraphs again.

use hayro_interpret::kurbo::Rect;

use super::marks::Letter;
use crate::documents::text::{join_lines, starts_with_label};

/// A line, or several lines joined into a paragraph.
#[derive(Debug, Clone)]
pub struct Run {
    pub text: String,
    pub size: f64,
    pub bounds: Rect,
}

/// Lines in drawing order, which is reading order for anything that a word processor saved.
pub fn lines<'a>(letters: impl IntoIterator<Item = &'a Letter>) -> Vec<Run> {
    let mut lines: Vec<Run> = Vec::new();
    for letter in letters {
        let (top, bottom) =
            (letter.baseline - letter.size * 0.88, letter.baseline + letter.size * 0.12);
        let bounds = Rect::new(letter.left, top, letter.right, bottom);
        let same_line = lines.last_mut().filter(|line| {
            let size = line.size.max(letter.size);
            (line.bounds.y0..line.bounds.y1).contains(&bounds.center().y)
                && (-size..size * 4.0).contains(&(letter.left - line.bounds.x1))
        });
        match same_line {
            Some(line) => {
                let latin =
                    line.text.ends_with(|c: char| c.is_ascii_graphic()) && letter.text.is_ascii();
                if letter.left - line.bounds.x1 > letter.size * if latin { 0.18 } else { 0.7 } {
                    line.text.push(' ');
                }
                line.text.push_str(&letter.text);
                line.size = line.size.max(letter.size);
                line.bounds = line.bounds.union(bounds);
            }
            None if letter.text.trim().is_empty() => {}
            None => lines.push(Run { text: letter.text.clone(), size: letter.size, bounds }),
        }
    }
    lines
}

/// Whether `next` goes on with the paragraph of `line`, in a column that ends at `margin`.
pub fn continues(line: &Run, next: &Run, margin: f64) -> bool {
    let text = line.text.trim_end();
    // A long Latin word wraps early.
    let slack = if next.text.starts_with(|c: char| c.is_ascii_alphanumeric()) { 7.0 } else { 2.5 };
    let full = line.bounds.x1 > margin - line.size * slack && line.bounds.width() > line.size * 8.0;
    let indented = next.bounds.x0 > line.bounds.x0 + line.size;
    let closed = text.ends_with(['。', '！', '？', '：', '；']);
    full && (line.size - next.size).abs() < line.size * 0.08
        && !(closed && (indented || starts_with_label(&next.text)))
        && !next.text.starts_with('•')
}

/// Whether `next` stands where the line after `line` would.
pub fn is_under(line: &Run, next: &Run) -> bool {
    (-line.size * 0.3..line.size * 1.3).contains(&(next.bounds.y0 - line.bounds.y1))
        && next.bounds.x0 < line.bounds.x1
        && line.bounds.x0 < next.bounds.x1
}

/// The lines of one page as paragraphs, each with its last line.
pub fn paragraphs(lines: &[Run]) -> Vec<(Run, Run)> {
    const NEIGHBOURS: usize = 40;
    let mut paragraphs: Vec<(Run, Run)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let around = &lines[index.saturating_sub(NEIGHBOURS)..lines.len().min(index + NEIGHBOURS)];
        match paragraphs.last_mut() {
            Some((paragraph, last))
                if is_under(last, line) && continues(last, line, margin(last, around)) =>
            {
                paragraph.text = join_lines(&paragraph.text, &line.text);
                paragraph.bounds = paragraph.bounds.union(line.bounds);
                *last = line.clone();
            }
            _ => paragraphs.push((line.clone(), line.clone())),
        }
    }
    paragraphs
}

/// The right edge of the column that `line` stands in.
pub fn margin(line: &Run, others: &[Run]) -> f64 {
    let column =
        others.iter().filter(|other| (other.bounds.x0 - line.bounds.x0).abs() < line.size * 5.0);
    column.map(|other| other.bounds.x1).fold(line.bounds.x1, f64::max)
}
