//! Things in order: steps, and events in time. Both run across the slide while they are few and
//! short, and down it otherwise.

use super::grid::{self, MOST_POINTS, Rows};
use super::sheet::{Edge, Sheet};
use super::{GAP, Point};
use crate::deck::write::measure::{SMALLEST, sizes};
use crate::deck::write::scene::{Align, Font, Form, Frame, Role, Text};

pub fn steps(sheet: &mut Sheet, area: Frame, points: &[Point]) -> Option<()> {
    let numbers = grid::numbers(sheet, points);
    let down = |sheet: &mut Sheet, stacked, least| {
        let area = if points.len() == 1 && least > SMALLEST { sheet.banner(area) } else { area };
        let first = sheet.shapes.len();
        Rows { columns: 1, stacked }.draw(sheet, area, points, &numbers, least)?;
        let markers = sheet.shapes[first..].iter().filter(|shape| shape.name.starts_with("序号"));
        let markers: Vec<_> = markers.map(|shape| shape.frame).collect();
        for pair in markers.windows(2) {
            let between = Frame { y: pair[0].bottom(), h: pair[1].y - pair[0].bottom(), ..pair[0] };
            sheet.paint(
                "连线",
                between.centred(3.0, between.h),
                Form::Rectangle,
                sheet.palette.primary.faded(45),
            );
        }
        Some(())
    };
    let led = points.iter().all(|point| !point.lead.is_empty());
    sheet.choose(&[
        &|sheet, least| {
            across(
                sheet,
                area,
                points,
                if points.len() > 3 { (least - 2.0).max(SMALLEST) } else { least },
            )
        },
        &|sheet, least| (led && points.len() <= 3).then(|| down(sheet, true, least))?,
        &|sheet, least| down(sheet, false, least),
    ])
}

fn across(sheet: &mut Sheet, area: Frame, points: &[Point], least: f32) -> Option<()> {
    const POINT: f32 = 18.0;
    (2..=5).contains(&points.len()).then_some(())?;
    let icons = grid::icons(points);
    let area = if icons.is_some() { area } else { area.centred(area.w, area.h.min(310.0)) };
    let (arrows, cards) = area.cut_top(50.0, 12.0);
    for (index, arrow) in arrows.columns(points.len(), GAP).into_iter().enumerate() {
        // Each arrow reaches into the notch of the next.
        let reach = if index + 1 < points.len() { GAP + POINT - 7.0 } else { 0.0 };
        let form = Form::Preset(if index == 0 { "homePlate" } else { "chevron" }, Some(POINT));
        let label = format!("第 {} 步", sheet.number(index));
        sheet.label(Frame { w: arrow.w + reach, ..arrow }, form, sheet.accent(index), &label, 24.0);
    }
    let with_icons = sheet.attempt(|sheet| {
        grid::upright(sheet, cards, points, Some(icons.as_deref()?), Edge::None, least)
    });
    with_icons.or_else(|| grid::upright(sheet, cards, points, None, Edge::None, least))
}

pub fn timeline(sheet: &mut Sheet, area: Frame, points: &[Point]) -> Option<()> {
    if points.iter().any(|point| point.lead.is_empty()) {
        return steps(sheet, area, points);
    }
    (points.len() <= MOST_POINTS).then_some(())?;
    sheet
        .choose(&[
            &|sheet, least| time_across(sheet, area, points, (least - 2.0).max(SMALLEST)),
            &|sheet, least| time_down(sheet, area, points, least),
        ])
        .or_else(|| (points.len() == 1).then(|| steps(sheet, area, points))?)
}

fn dot(sheet: &mut Sheet, around: Frame, index: usize) {
    let (round, accent) = (Form::Preset("ellipse", None), sheet.accent(index));
    sheet.paint("节点", around.centred(28.0, 28.0), round.clone(), accent.faded(25));
    sheet.paint("节点", around.centred(15.0, 15.0), round, accent);
}

/// The dates at the largest size at which each keeps to `lines` lines.
fn dates(
    sheet: &Sheet,
    points: &[Point],
    width: f32,
    largest: f32,
    lines: usize,
) -> Option<Vec<Text>> {
    let date = |size, (i, point): (usize, &Point)| {
        Text::plain(point.lead, Font::heading(size, sheet.accent(i)))
    };
    let mut all = sizes(largest, SMALLEST)
        .map(|size| points.iter().enumerate().map(|p| date(size, p)).collect::<Vec<_>>());
    all.find(|dates| dates.iter().all(|date| date.line_count(width) <= lines))
}

fn events(sheet: &Sheet, points: &[Point], size: f32) -> Vec<Text> {
    let font = Font::body(size, sheet.palette.ink);
    points
        .iter()
        .map(|point| Point { lead: "", ..*point }.stacked(font, sheet.palette.primary))
        .collect()
}

/// A date and its event share one click.
fn event(sheet: &mut Sheet, date: (Frame, Text), words: (Frame, Text)) -> Option<()> {
    let click = sheet.next_click();
    sheet.write("时间", Role::Free, date.0, date.1)?.click = Some(click);
    sheet.write("要点", Role::Body, words.0, words.1)?.click = Some(click);
    Some(())
}

fn time_across(sheet: &mut Sheet, area: Frame, points: &[Point], least: f32) -> Option<()> {
    (2..=5).contains(&points.len()).then_some(())?;
    let inner = area.inset(20.0, 14.0);
    let width = inner.columns(points.len(), GAP)[0].w;
    let (dates, room) = (dates(sheet, points, width, 36.0, 1)?, width - 20.0);
    let tallest =
        |texts: &[Text]| texts.iter().map(|text| text.height(room)).fold(0.0, f32::max) + 24.0;
    let texts = grid::best_size(28.0, least, room, |size| {
        Some(events(sheet, points, size)).filter(|texts| {
            tallest(texts) + 104.0 <= inner.h && texts.iter().all(|text| text.widest_word() <= room)
        })
    })?;
    let block = inner.centred(inner.w, (tallest(&texts) + 140.0).max(250.0).min(inner.h));
    let (above, rest) = block.cut_top(52.0, 0.0);
    let (track, below) = rest.cut_top(36.0, 16.0);
    sheet.card(area, sheet.palette.primary, Edge::None);
    sheet.paint(
        "时间轴",
        track.centred(track.w, 3.0),
        Form::Rectangle,
        sheet.palette.primary.faded(45),
    );
    let columns = below.columns(points.len(), GAP).into_iter().zip(dates).zip(texts);
    for (index, ((card, date), text)) in columns.enumerate() {
        let accent = sheet.accent(index);
        let stem = Frame { y: card.y - 22.0, h: 22.0, ..card };
        sheet.paint("连线", stem.centred(2.0, stem.h), Form::Rectangle, accent.faded(45));
        dot(sheet, Frame { y: track.y, h: track.h, ..card }, index);
        sheet.panel("底色", card, accent.faded(9));
        let date = (Frame { y: above.y, h: above.h, ..card }, date.aligned(Align::Centre));
        event(sheet, date, (card.inset(10.0, 8.0), text.aligned(Align::Centre)))?;
    }
    Some(())
}

fn time_down(sheet: &mut Sheet, area: Frame, points: &[Point], least: f32) -> Option<()> {
    const TRACK: f32 = 56.0;
    let inner = area.inset(24.0, 8.0);
    let (widest, largest) = (inner.w * 0.3, if points.len() > 5 { 24.0 } else { 28.0 });
    let dates = dates(sheet, points, widest, largest, 1)
        .or_else(|| dates(sheet, points, widest, SMALLEST, 2))?;
    let left = dates.iter().map(Text::width).fold(0.0, f32::max).min(widest);
    let room = inner.w - left - TRACK;
    let rows = |texts: &[Text]| {
        let needs = texts
            .iter()
            .zip(&dates)
            .map(|(text, date)| text.height(room).max(date.height(left)) + 8.0);
        inner.rows(&needs.collect::<Vec<_>>(), 0.0)
    };
    let texts = grid::best_size(largest, least, room, |size| {
        Some(events(sheet, points, size)).filter(|t| rows(t).is_some())
    })?;
    let rows = rows(&texts)?;
    sheet.card(area, sheet.palette.primary, Edge::None);
    let track = Frame { x: inner.x + left, w: TRACK, ..inner };
    sheet.paint(
        "时间轴",
        track.centred(3.0, track.h - 12.0),
        Form::Rectangle,
        sheet.palette.primary.faded(45),
    );
    for (index, ((row, date), text)) in rows.into_iter().zip(dates).zip(texts).enumerate() {
        let (when, words) = row.cut_left(left, TRACK);
        dot(sheet, Frame { y: row.y, h: row.h, ..track }, index);
        event(sheet, (when, date.aligned(Align::Right)), (words, text))?;
    }
    Some(())
}
