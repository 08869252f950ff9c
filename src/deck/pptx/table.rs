//! Tables: merged cells, rows that grow to hold their text, and the parts of a table style.

use std::ops::Range;
use std::sync::LazyLock;

use kurbo::{Affine, Line, Rect, Shape};

use super::painter::Painter;
use super::shapes::Frame;
use super::slide::{Slide, Styled};
use super::text::{Body, Setting};
use super::xml::Element;
use crate::canvas::fonts::Fonts;
use crate::deck::paint::{Mark, crisp};

static BUILT_IN: LazyLock<Element> = LazyLock::new(|| {
    let xml = include_bytes!("../../../assets/drawing/table-styles.xml");
    Element::parse(xml, &|_| None).expect("the built-in table styles parse")
});

pub struct Table<'a> {
    cells: Vec<Cell<'a>>,
    /// The edges of the columns and of the rows, in points.
    xs: Vec<f64>,
    ys: Vec<f64>,
    style: Option<&'a Element>,
}

struct Cell<'a> {
    element: &'a Element,
    body: Option<Body<'a>>,
    columns: Range<usize>,
    rows: Range<usize>,
    /// The parts of the table's style that cover the cell, strongest first.
    parts: Vec<StylePart<'a>>,
}

struct StylePart<'a> {
    element: &'a Element,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl<'a> Table<'a> {
    pub fn new(table: &'a Element, slide: &'a Slide, fonts: &Fonts) -> Self {
        let edges = |lengths: &[f64]| -> Vec<f64> {
            let sums = lengths.iter().scan(0.0, |sum, length| {
                *sum += length;
                Some(*sum)
            });
            [0.0].into_iter().chain(sums).collect()
        };
        let widths: Vec<f64> =
            table.inside("tblGrid").iter().map(|c| c.points("w").unwrap_or(0.0)).collect();
        let mut heights: Vec<f64> =
            table.all("tr").map(|row| row.points("h").unwrap_or(0.0)).collect();
        let style = style(table, slide);
        let mut cells = Vec::new();
        for (row, source) in table.all("tr").enumerate() {
            for (column, element) in source.all("tc").enumerate().take(widths.len()) {
                if ["hMerge", "vMerge"].iter().any(|key| element.flag(key) == Some(true)) {
                    continue;
                }
                let span = |key| element.index(key).unwrap_or(1).max(1);
                let columns = column..(column + span("gridSpan")).min(widths.len());
                let rows = row..(row + span("rowSpan")).min(heights.len());
                let parts = style.map_or(Vec::new(), |style| {
                    parts(table, style, (column, widths.len()), (row, heights.len()))
                });
                let text: Vec<_> =
                    parts.iter().filter_map(|part| part.element.find("tcTxStyle")).collect();
                cells.push(Cell {
                    element,
                    body: Body::of_cell(element, &text, slide),
                    columns,
                    rows,
                    parts,
                });
            }
        }
        let xs = edges(&widths);
        // Single rows grow first; a merged cell then adds what it still lacks to its last row.
        cells.sort_by_key(|cell| cell.rows.len());
        for cell in &cells {
            let Some(body) = cell.body.as_ref().filter(|body| body.flow == "horz") else {
                continue;
            };
            let area = Rect::new(xs[cell.columns.start], 0.0, xs[cell.columns.end], 0.0);
            let needed = Setting::new(body, area, Affine::IDENTITY, slide, fonts).height;
            let lacking = needed - heights[cell.rows.clone()].iter().sum::<f64>();
            heights[cell.rows.end - 1] += lacking.max(0.0);
        }
        Self { cells, xs, ys: edges(&heights), style }
    }

    pub fn area(&self) -> Rect {
        self.span(&(0..self.xs.len() - 1), &(0..self.ys.len() - 1))
    }

    fn span(&self, columns: &Range<usize>, rows: &Range<usize>) -> Rect {
        Rect::new(
            self.xs[columns.start],
            self.ys[rows.start],
            self.xs[columns.end],
            self.ys[rows.end],
        )
    }
}

fn style<'a>(table: &'a Element, slide: &'a Slide) -> Option<&'a Element> {
    let Some(id) = table.find("tblPr/tableStyleId") else { return table.find("tblPr/tableStyle") };
    let mut styles = slide.deck.table_styles.root.children.iter().chain(&BUILT_IN.children);
    styles.find(|style| style.get("styleId") == Some(id.text.trim())).or(BUILT_IN.children.first())
}

fn parts<'a>(
    table: &Element,
    style: &'a Element,
    (column, columns): (usize, usize),
    (row, rows): (usize, usize),
) -> Vec<StylePart<'a>> {
    let on = |key| table.find("tblPr").and_then(|properties| properties.flag(key)) == Some(true);
    let (top, bottom) = (on("firstRow") && row == 0, on("lastRow") && row + 1 == rows);
    let (left, right) = (on("firstCol") && column == 0, on("lastCol") && column + 1 == columns);
    let odd = |index: usize, header| (index + usize::from(on(header))).is_multiple_of(2);
    let (cell, across, down) = ((false, false), (true, false), (false, true));
    let candidates = [
        ("nwCell", top && left, cell),
        ("neCell", top && right, cell),
        ("swCell", bottom && left, cell),
        ("seCell", bottom && right, cell),
        ("firstRow", top, across),
        ("lastRow", bottom, across),
        ("firstCol", left, down),
        ("lastCol", right, down),
        (
            if odd(column, "firstCol") { "band1V" } else { "band2V" },
            on("bandCol") && !left && !right,
            down,
        ),
        (
            if odd(row, "firstRow") { "band1H" } else { "band2H" },
            on("bandRow") && !top && !bottom,
            across,
        ),
        ("wholeTbl", true, (true, true)),
    ];
    let parts = candidates.into_iter().filter_map(|(name, applies, (wide, tall))| {
        let columns = if wide { 0..columns } else { column..column + 1 };
        let rows = if tall { 0..rows } else { row..row + 1 };
        Some(StylePart { element: style.find(name).filter(|_| applies)?, columns, rows })
    });
    parts.collect()
}

impl Painter<'_> {
    pub fn table(&mut self, source: &Element, place: Affine) -> Vec<Mark> {
        let slide = self.slide;
        let table = Table::new(source, slide, self.fonts);
        let to_pixels = self.to_pixels * place;
        let frame = |area: Rect| Frame {
            size: area.size(),
            place: place * Affine::translate(area.origin().to_vec2()),
        };
        let own_fill = |holder, path| Styled::from(holder).find(path)?.fill();
        let style_fill = |holder| {
            own_fill(holder, "fill").or_else(|| slide.referenced(Element::find(holder, "fillRef")?))
        };

        let ground = own_fill(source, "tblPr").or_else(|| style_fill(table.style?.find("tblBg")?));
        let fills = table.cells.iter().map(|cell| {
            let styled =
                || cell.parts.iter().find_map(|part| style_fill(part.element.find("tcStyle")?));
            (own_fill(cell.element, "tcPr").or_else(styled), table.span(&cell.columns, &cell.rows))
        });
        let mut marks = Vec::new();
        for (fill, area) in [(ground, table.area())].into_iter().chain(fills) {
            let path = crisp(to_pixels * area.to_path(1.0));
            marks.extend(fill.map_or(Vec::new(), |fill| self.fill(fill, path, frame(area))));
        }

        let mut borders: Vec<_> =
            table.cells.iter().flat_map(|cell| borders(cell, &table, slide)).collect();
        // Neighbours share an edge, and the stronger claim to it is drawn last.
        borders.sort_by_key(|(weakness, ..)| std::cmp::Reverse(*weakness));
        for (_, levels, edge) in borders {
            marks.extend(self.line(&levels, &(to_pixels * edge.to_path(1.0)), frame(table.area())));
        }
        for cell in &table.cells {
            let Some(body) = &cell.body else { continue };
            let setting =
                Setting::new(body, table.span(&cell.columns, &cell.rows), place, slide, self.fonts);
            marks.extend(self.text(&setting, None).into_iter().flat_map(|(_, marks)| marks));
        }
        marks
    }
}

/// Each edge of a cell, with its `ln` elements and how weak a part of the style they come from.
fn borders<'a>(
    cell: &Cell<'a>,
    table: &Table,
    slide: &'a Slide,
) -> Vec<(usize, Vec<Styled<'a>>, Line)> {
    let Rect { x0, y0, x1, y1 } = table.span(&cell.columns, &cell.rows);
    let edges = [
        ("lnL", "left", Line::new((x0, y0), (x0, y1))),
        ("lnR", "right", Line::new((x1, y0), (x1, y1))),
        ("lnT", "top", Line::new((x0, y0), (x1, y0))),
        ("lnB", "bottom", Line::new((x0, y1), (x1, y1))),
        ("lnTlToBr", "tl2br", Line::new((x0, y0), (x1, y1))),
        ("lnBlToTr", "tr2bl", Line::new((x0, y1), (x1, y0))),
    ];
    let borders = edges.into_iter().filter_map(|(own, side, edge)| {
        let styled = cell.parts.iter().find_map(|part| {
            let name = match side {
                "left" if cell.columns.start > part.columns.start => "insideV",
                "right" if cell.columns.end < part.columns.end => "insideV",
                "top" if cell.rows.start > part.rows.start => "insideH",
                "bottom" if cell.rows.end < part.rows.end => "insideH",
                _ => side,
            };
            let border = part.element.find("tcStyle/tcBdr")?.find(name)?;
            let line = border
                .find("ln")
                .map(Styled::from)
                .or_else(|| slide.referenced(border.find("lnRef")?))?;
            Some((part.columns.len() * part.rows.len(), line))
        });
        let own = cell
            .element
            .find("tcPr")
            .and_then(|properties| properties.find(own))
            .map(|line| (0, line.into()));
        let weakness = own.or(styled)?.0;
        Some((weakness, own.into_iter().chain(styled).map(|(_, line)| line).collect(), edge))
    });
    borders.collect()
}
