//! A chart on a card, with any points beside it. Office lays a chart out by itself, so this only
//! picks a form in which its labels are sure to have room.

use super::sheet::{Edge, Sheet};
use super::{GAP, Point, lists};
use crate::deck::write::measure::{LINE, SMALLEST, width};
use crate::deck::write::scene::{Content, Font, Frame, Plot, Role, Shape, Text};
use crate::outline::{Chart, ChartKind};

const MOST_SERIES: usize = 6;
const MOST_SLICES: usize = 8;
const MOST_CATEGORIES: usize = 60;

pub fn chart(sheet: &mut Sheet, area: Frame, chart: &Chart, points: &[Point]) -> Option<()> {
    if points.is_empty() {
        return plot(sheet, area, chart);
    }
    let beside = |sheet: &mut Sheet, share: f32, least| {
        let (left, right) = area.cut_left((area.w * share).round(), GAP);
        plot(sheet, left, chart)?;
        lists::aside(sheet, right, points, least)
    };
    sheet
        .choose(&[&|sheet, least| beside(sheet, 0.62, least), &|sheet, least| {
            beside(sheet, 0.54, least)
        }])
        .or_else(|| lists::with_notes(sheet, area, points, |sheet, area| plot(sheet, area, chart)))
}

fn plot(sheet: &mut Sheet, card: Frame, chart: &Chart) -> Option<()> {
    let (palette, mut frame) = (sheet.palette, card.inset(14.0, 10.0));
    let (count, series) = (chart.categories.len(), chart.series.len());
    ((1..=MOST_CATEGORIES).contains(&count) && (1..=MOST_SERIES).contains(&series)).then_some(())?;
    sheet.card(card, palette.primary, Edge::None);
    let name = chart.series.first().filter(|_| series == 1).map_or("", |only| only.name.trim());
    let caption = match (name, chart.unit.trim()) {
        (name, "") => name.to_owned(),
        ("", unit) => format!("单位：{unit}"),
        (name, unit) => format!("{name}（单位：{unit}）"),
    };
    if !caption.is_empty() {
        let text = Text::plain(&caption, Font::body(SMALLEST, palette.muted));
        let strip;
        (strip, frame) = frame.cut_top(text.height(frame.w - 12.0) + 2.0, 0.0);
        sheet.write("图题", Role::Free, strip.inset(6.0, 0.0), text)?;
    }
    let font = Font::body(SMALLEST, palette.ink);
    let (sideways, labelled, stride) = form(chart, frame, font)?;
    // Not `good` and `bad`, which some themes share with their main colours.
    let main = [palette.primary, palette.second, palette.third];
    let pale = main.map(|colour| colour.faded(45).over(palette.card));
    let colours = [&main[..], &[palette.bright], &pale, &[palette.muted]].concat();
    let plot = Plot {
        chart: chart.clone(),
        sideways,
        labelled,
        stride,
        font,
        colours,
        ground: palette.card,
    };
    sheet.add(
        "图表",
        Shape { role: Role::Free, frame, content: Content::Chart(plot), ..Shape::default() },
    );
    Some(())
}

/// Whether bars lie sideways, whether values are labelled, and the stride of category names.
fn form(chart: &Chart, frame: Frame, font: Font) -> Option<(bool, bool, usize)> {
    let widest = |texts: &mut dyn Iterator<Item = String>| {
        texts.map(|text| width(&text, font)).fold(0.0, f32::max)
    };
    let name = widest(&mut chart.categories.iter().cloned());
    let value =
        widest(&mut chart.series.iter().flat_map(|series| &series.values).map(f64::to_string));
    let (count, series, line) =
        (chart.categories.len() as f32, chart.series.len() as f32, font.size * LINE);
    let legend: f32 = chart.series.iter().map(|series| width(&series.name, font) + 36.0).sum();
    let height = frame.h - if series > 1.0 { line + 12.0 } else { 0.0 };
    (height >= 170.0 && value <= frame.w / 4.0 && (series == 1.0 || legend <= frame.w))
        .then_some(())?;
    let slot = |labelled: bool| (frame.w - if labelled { 24.0 } else { value + 44.0 }) / count;
    match chart.kind {
        ChartKind::Pie => {
            let listed = chart.categories.len() <= MOST_SLICES && count * (line + 6.0) <= height;
            (listed && name + 40.0 <= frame.w * 0.45).then_some((false, true, 1))
        }
        ChartKind::Line => {
            let labelled = series == 1.0 && value + 4.0 <= slot(true);
            let stride = ((name + 8.0) / slot(labelled)).ceil() as usize;
            (stride <= 1 || count >= 4.0 * stride as f32).then_some((
                false,
                labelled,
                stride.max(1),
            ))
        }
        ChartKind::Bar
            if name + 6.0 <= slot(true)
                && value <= slot(true) / if series > 1.0 { series + 0.6 } else { 1.1 } =>
        {
            Some((false, true, 1))
        }
        ChartKind::Bar
            if name <= frame.w * 0.4
                && count * (series + 0.4) * (font.size + 2.0) <= height - 16.0 =>
        {
            Some((true, true, 1))
        }
        ChartKind::Bar => (name + 6.0 <= slot(false)).then_some((false, false, 1)),
    }
}
