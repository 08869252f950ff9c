//! A chart's series, from the values that the deck has saved with it. Its workbook is never opened.

use super::numbers;
use crate::deck::pptx::xml::Element;

const MOST_POINTS: usize = 20_000;
const MOST_SERIES: usize = 255;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bar,
    Line,
    Area,
    Scatter,
    Bubble,
    Pie,
    Radar,
}

/// Series of one kind on one pair of axes.
pub struct Group<'a> {
    pub element: &'a Element,
    pub kind: Kind,
    pub series: Vec<Series<'a>>,
}

pub struct Series<'a> {
    pub element: &'a Element,
    /// Picks its automatic colour.
    pub index: usize,
    pub name: String,
    pub categories: Vec<String>,
    pub points: Vec<Point>,
    pub format: &'a str,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub index: usize,
    /// Its category's index, or in a scatter chart its own x.
    pub x: f64,
    pub value: f64,
    /// Where it begins and ends on the value axis, after stacking.
    pub from: f64,
    pub to: f64,
    pub weight: f64,
}

/// The `val` of a child, which is how a chart states nearly everything.
pub fn setting<'a>(element: &'a Element, path: &str) -> Option<&'a str> {
    element.get_in(path, "val")
}

pub fn amount(element: &Element, path: &str) -> Option<f64> {
    element.find(path)?.number("val")
}

/// A switch that is there without a value is on.
pub fn is_on(element: &Element, path: &str) -> bool {
    element.find(path).is_some_and(|switch| switch.flag("val") != Some(false))
}

/// The child called `name` that is about the point at `index`.
pub fn about<'a>(parent: &'a Element, name: &'a str, index: usize) -> Option<&'a Element> {
    parent.all(name).find(|child| amount(child, "idx") == Some(index as f64))
}

/// `None` if the chart is of a kind that is not drawn, or has too much in it.
pub fn groups(plot: &Element) -> Option<Vec<Group<'_>>> {
    let (mut groups, mut room) = (Vec::new(), MOST_POINTS);
    let elements = || plot.children.iter().filter(|child| child.name.ends_with("Chart"));
    if elements().flat_map(|element| element.all("ser")).count() > MOST_SERIES {
        return None;
    }
    for element in elements() {
        let kind = match element.name.trim_end_matches("Chart").trim_end_matches("3D") {
            "bar" => Kind::Bar,
            "line" => Kind::Line,
            "area" => Kind::Area,
            "scatter" => Kind::Scatter,
            "bubble" => Kind::Bubble,
            "pie" | "ofPie" | "doughnut" => Kind::Pie,
            "radar" => Kind::Radar,
            _ => return None,
        };
        let mut group = Group { element, kind, series: Vec::new() };
        for source in element.all("ser") {
            let series = Series::read(source)?;
            room = room.checked_sub(series.categories.len())?;
            group.series.push(series);
        }
        group.stack();
        groups.extend((!group.series.is_empty()).then_some(group));
    }
    (!groups.is_empty()).then_some(groups)
}

/// The cells of a data source, with gaps where it has none.
fn cells(source: Option<&Element>) -> Option<Vec<&str>> {
    let holder = source.and_then(|source| source.descendants().find(|e| e.find("pt").is_some()));
    let count = source.and_then(|source| source.search("ptCount")?.index("val"));
    let mut cells = vec![""; Some(count.unwrap_or(0)).filter(|count| *count <= MOST_POINTS)?];
    for point in holder.into_iter().flat_map(|holder| holder.all("pt")) {
        let index = point.index("idx").filter(|index| *index < MOST_POINTS)?;
        cells.resize(cells.len().max(index + 1), "");
        cells[index] = point.find("v").map_or("", |value| &value.text);
    }
    Some(cells)
}

fn format_of(source: Option<&Element>) -> Option<&str> {
    Some(&source?.search("formatCode")?.text)
}

impl<'a> Series<'a> {
    fn read(element: &'a Element) -> Option<Self> {
        let either = |a, b| element.find(a).or(element.find(b));
        let (across, along) = (either("cat", "xVal"), either("val", "yVal"));
        let (names, values, weights) =
            (cells(across)?, cells(along)?, cells(element.find("bubbleSize"))?);
        let number = |cells: &[&str], index: usize| {
            cells.get(index)?.trim().parse::<f64>().ok().filter(|number| number.abs() < 1e100)
        };
        let points = (0..values.len()).filter_map(|index| {
            let x = match element.find("yVal") {
                Some(_) => number(&names, index).unwrap_or(index as f64 + 1.0),
                None => index as f64,
            };
            let (value, weight) = (number(&values, index)?, number(&weights, index).unwrap_or(1.0));
            Some(Point { index, x, value, from: 0.0, to: value, weight })
        });
        let categories = (0..names.len().max(values.len())).map(|index| {
            match (format_of(across).zip(number(&names, index)), names.get(index)) {
                (Some((format, number)), _) => numbers::format(number, format),
                (_, Some(name)) => (*name).to_owned(),
                _ => (index + 1).to_string(),
            }
        });
        let index = amount(element, "idx").unwrap_or(0.0) as usize % 1000;
        let name = element.find("tx").and_then(|name| name.search("v"));
        Some(Self {
            element,
            index,
            name: name.map_or_else(|| format!("系列{}", index + 1), |name| name.text.clone()),
            categories: categories.collect(),
            points: points.collect(),
            format: format_of(along).unwrap_or("General"),
        })
    }
}

impl Group<'_> {
    pub fn is_stacked(&self) -> bool {
        matches!(setting(self.element, "grouping"), Some("stacked" | "percentStacked"))
    }

    pub fn is_in_percent(&self) -> bool {
        setting(self.element, "grouping") == Some("percentStacked")
    }

    /// Whether the points of its only series each have a colour of their own.
    pub fn varies(&self) -> bool {
        is_on(self.element, "varyColors")
            && (self.kind == Kind::Pie || self.kind == Kind::Bar && self.series.len() == 1)
    }

    pub fn categories(&self) -> &[String] {
        let longest = self.series.iter().rev().max_by_key(|series| series.categories.len());
        longest.map_or(&[], |series| &series.categories)
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    fn stack(&mut self) {
        if !self.is_stacked() {
            return;
        }
        let count = self.categories().len();
        let mut totals = vec![0.0; count];
        self.points().for_each(|point| totals[point.index] += point.value.abs());
        let (in_percent, is_bar) = (self.is_in_percent(), self.kind == Kind::Bar);
        // Bars stack upwards and downwards apart.
        let mut reached = vec![[0.0; 2]; count];
        for point in self.series.iter_mut().flat_map(|series| &mut series.points) {
            let end = &mut reached[point.index][usize::from(is_bar && point.value < 0.0)];
            point.from = *end;
            *end += if in_percent {
                point.value / totals[point.index].max(1e-300)
            } else {
                point.value
            };
            point.to = *end;
        }
    }
}
