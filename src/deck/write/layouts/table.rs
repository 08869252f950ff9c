//! A native table, with columns as wide as their content deserves.

use super::Point;
use super::sheet::Sheet;
use crate::deck::write::measure::{SMALLEST, sizes};
use crate::deck::write::scene::{Align, Content, Font, Frame, Role, Shape, Table, Text};

const MOST_COLUMNS: usize = 8;
const MOST_ROWS: usize = 10;

pub fn table(sheet: &mut Sheet, area: Frame, rows: &[Vec<String>]) -> Option<()> {
    let columns = rows.iter().map(Vec::len).max()?;
    ((1..=MOST_COLUMNS).contains(&columns) && rows.len() <= MOST_ROWS).then_some(())?;
    let table = sizes(26.0, SMALLEST).find_map(|size| sized(sheet, area, rows, columns, size))?;
    let frame =
        area.centred(table.widths.iter().sum(), table.rows.iter().map(|(height, ..)| height).sum());
    sheet.add(
        "表格",
        Shape { role: Role::Free, frame, content: Content::Table(table), ..Shape::default() },
    );
    Some(())
}

fn sized(
    sheet: &Sheet,
    area: Frame,
    rows: &[Vec<String>],
    columns: usize,
    size: f32,
) -> Option<Table> {
    let (palette, (across, down)) = (sheet.palette, Table::PADDING);
    let (header, band) = (sheet.strong().0, palette.primary.faded(6).over(palette.card));
    let accent = palette.primary.legible_on(band);
    let cell = |row: usize, column: usize| {
        let font = match (row, column) {
            (0, _) => Font::bold(size, palette.on(header)),
            (_, 0) if columns > 1 => Font::bold(size, accent),
            _ => Font::body(size, palette.ink),
        };
        let text = rows[row].get(column).map_or("", |text| text.trim());
        Text::new([Point { lead: "", text }
            .inline(font, if row == 0 { palette.on(header) } else { accent })])
    };
    let natural = |column| {
        (0..rows.len()).map(|row| cell(row, column).width()).fold(size * 2.0, f32::max).ceil()
            + 2.0 * across
    };
    let natural: Vec<_> = (0..columns).map(natural).collect();
    let widths: Vec<_> = share(&natural, area.w).into_iter().map(f32::floor).collect();
    // A column squeezed to three characters or fewer cannot be read.
    let readable =
        |(width, natural): (&f32, &f32)| width >= natural || *width >= 4.0 * size + 2.0 * across;
    widths.iter().zip(&natural).all(readable).then_some(())?;
    let height = |row| {
        (0..columns)
            .map(|c| cell(row, c).height(widths[c] - 2.0 * across))
            .fold(size * 1.4, f32::max)
    };
    let needs: Vec<_> = (0..rows.len()).map(|row| height(row) + 2.0 * down).collect();
    let wanted = needs.iter().sum::<f32>() + 32.0 * rows.len() as f32;
    let frames = Frame { h: wanted.min(area.h), ..area }.rows(&needs, 0.0)?;
    let rows = frames.into_iter().enumerate().map(|(row, frame)| {
        let align = |column: usize| {
            if natural[column] > widths[column].min(14.0 * size) {
                Align::Left
            } else {
                Align::Centre
            }
        };
        let fill = if row == 0 {
            header
        } else if row % 2 == 0 {
            band
        } else {
            palette.card
        };
        (
            frame.h,
            fill,
            (0..columns).map(|column| cell(row, column).aligned(align(column))).collect(),
        )
    });
    let rows = rows.collect();
    Some(Table { widths, rows, rule: palette.primary.faded(25).over(palette.card) })
}

/// Narrow columns get all that they need, and the wide ones share the rest equally.
fn share(natural: &[f32], total: f32) -> Vec<f32> {
    let spare = (total - natural.iter().sum::<f32>()) / natural.len() as f32;
    if spare >= 0.0 {
        return natural.iter().map(|width| width + spare).collect();
    }
    let mut order: Vec<_> = (0..natural.len()).collect();
    order.sort_by(|a, b| natural[*a].total_cmp(&natural[*b]));
    let (mut widths, mut left) = (natural.to_vec(), total);
    for (done, column) in order.into_iter().enumerate() {
        widths[column] = natural[column].min(left / (natural.len() - done) as f32);
        left -= widths[column];
    }
    widths
}
