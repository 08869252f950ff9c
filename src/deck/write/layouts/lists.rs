//! Lists whose order does not matter much: bullets, the agenda, the summary, and notes under a
//! table or the like.

use super::grid::{self, MOST_POINTS, Rows};
use super::sheet::{Edge, Mark, Sheet, TINT};
use super::{COMFORTABLE, GAP, Point};
use crate::deck::write::icons::Icon;
use crate::deck::write::measure::{SMALLEST, sizes};
use crate::deck::write::palette::Colour;
use crate::deck::write::scene::{Align, Content, Font, Form, Frame, Shape, Text};

/// `illustrated`: the outline names the slide's icon, so a variant that shows it comes first.
pub fn bullets(sheet: &mut Sheet, area: Frame, points: &[Point], illustrated: bool) -> Option<()> {
    if let [point] = points {
        return statement(sheet, area, *point);
    }
    let icons = grid::icons(points);
    let marks = icons.clone().unwrap_or_else(|| grid::numbers(sheet, points));
    let (count, led) = (points.len(), points.iter().all(|point| !point.lead.is_empty()));
    let paired = in_two_columns(sheet, area, points);
    let as_cards = !illustrated && (led || icons.is_some());
    let rows = |sheet: &mut Sheet, area, columns, stacked, least| {
        Rows { columns, stacked }.draw(sheet, area, points, &marks, least)
    };
    sheet.choose(&[
        &|sheet, least| {
            (as_cards && count <= 3).then_some(())?;
            grid::upright(sheet, area, points, Some(&marks), Edge::Top, least)
        },
        &|sheet, least| {
            (as_cards && led && count % 2 == 0 && count > 2)
                .then(|| rows(sheet, area, 2, true, least))?
        },
        &|sheet, least| {
            (least > SMALLEST && spares_banner(sheet, area, points)).then_some(())?;
            let rest = sheet.banner(area);
            sheet
                .attempt(|sheet| (led && count <= 3).then(|| rows(sheet, rest, 1, true, least))?)
                .or_else(|| rows(sheet, rest, 1, false, least))
        },
        &|sheet, least| paired.then(|| rows(sheet, area, 2, false, least))?,
        &|sheet, least| (led && count <= 3).then(|| rows(sheet, area, 1, true, least))?,
        &|sheet, least| rows(sheet, area, 1, false, least),
        &|sheet, least| (count >= 6).then(|| rows(sheet, area, 2, false, least))?,
    ])
}

/// The width of the longest point on one line, at a comfortable size.
fn widest(sheet: &Sheet, points: &[Point]) -> f32 {
    let font = Font::body(COMFORTABLE, sheet.palette.ink);
    Text::new(points.iter().map(|point| point.inline(font, sheet.palette.ink))).width()
}

/// A banner is worth its room beside a few points, unless it alone makes one of them wrap.
fn spares_banner(sheet: &Sheet, area: Frame, points: &[Point]) -> bool {
    let (widest, beside) = (widest(sheet, points), area.w * 0.75 - 132.0);
    points.len() <= 5 && widest < 1.9 * beside && !(beside..area.w - 116.0).contains(&widest)
}

/// Many short points would leave the right half of one column empty.
fn in_two_columns(sheet: &Sheet, area: Frame, points: &[Point]) -> bool {
    points.len() > 5 && widest(sheet, points) <= area.w / 2.0 - 120.0
}

/// A slide with one thing to say.
fn statement(sheet: &mut Sheet, area: Frame, point: Point) -> Option<()> {
    let set = |sheet: &mut Sheet, card: Frame, least| {
        let (palette, words) = (sheet.palette, card.inset(32.0, 16.0));
        let motto = point.lead.is_empty() && point.text.chars().count() <= 24;
        let font = |size| {
            if motto {
                Font::heading(size + 12.0, palette.primary)
            } else {
                Font::body(size, palette.ink)
            }
        };
        let text = |size| point.stacked(font(size), palette.primary);
        let airy = |text: &Text| {
            text.paragraphs.last().is_none_or(|p| p.size() <= 26.0)
                || text.line_count(words.w) <= if motto { 2 } else { 4 }
        };
        let text = sizes(40.0, least).map(text).find(|text| text.fits(words) && airy(text))?;
        let align = if motto || text.width() <= words.w { Align::Centre } else { Align::Left };
        sheet.card(card, palette.primary, Edge::None);
        sheet.reveal("要点", words, text.aligned(align))
    };
    sheet.choose(&[
        &|sheet, least| {
            let rest = sheet.banner(area);
            set(sheet, rest, least)
        },
        &|sheet, least| set(sheet, area, least),
    ])
}

/// Lines on one ground, with a rule between them. Returns the frame left of each line's words.
fn ruled(
    sheet: &mut Sheet,
    area: Frame,
    points: &[Point],
    columns: usize,
    least: f32,
    font: Font,
    accent: Colour,
) -> Option<Vec<Frame>> {
    const MARK: f32 = 64.0;
    (points.len() <= MOST_POINTS).then_some(())?;
    // A few lines keep together in the middle rather than drift to the edges.
    let inner = area.inset(28.0, 10.0);
    let room = inner.columns(columns, GAP)[0].w - MARK;
    let place = |texts: &[Text]| {
        let needs: Vec<_> = texts.iter().map(|text| (text.height(room) + 10.0).max(42.0)).collect();
        let wanted = needs
            .chunks(columns)
            .map(|row| row.iter().copied().fold(0.0, f32::max) + 64.0)
            .sum::<f32>();
        grid::cells(inner.centred(inner.w, wanted.min(inner.h)), columns, 0.0, &needs)
    };
    let texts = grid::best_size(font.size, least, room, |size| {
        let texts: Vec<_> =
            points.iter().map(|p| Text::new([p.inline(Font { size, ..font }, accent)])).collect();
        place(&texts).map(|_| texts)
    })?;
    let mut marks = Vec::new();
    for (index, (cell, text)) in place(&texts)?.into_iter().zip(texts).enumerate() {
        if index >= columns {
            sheet.paint("分隔线", Frame { h: 1.0, ..cell }, Form::Rectangle, accent.faded(28));
        }
        let (mark, words) = cell.inset(0.0, 3.0).cut_left(MARK, 0.0);
        sheet.reveal("要点", words, text)?;
        marks.push(mark);
    }
    Some(marks)
}

pub fn agenda(sheet: &mut Sheet, area: Frame, points: &[Point]) -> Option<()> {
    let list = |sheet: &mut Sheet, card: Frame, columns, least| {
        let palette = sheet.palette;
        sheet.card(card, palette.primary, Edge::None);
        let marks = ruled(
            sheet,
            card,
            points,
            columns,
            least,
            Font::body(30.0, palette.ink),
            palette.primary,
        )?;
        for (index, frame) in marks.into_iter().enumerate() {
            let font = Font::heading((frame.h * 0.72).min(34.0).floor(), sheet.accent(index));
            let number = Text::plain(&format!("{:02}", sheet.number(index)), font);
            sheet.add("序号", Shape { frame, content: Content::Text(number), ..Shape::default() });
        }
        Some(())
    };
    sheet.choose(&[
        &|sheet, least| {
            (least > SMALLEST && spares_banner(sheet, area, points)).then_some(())?;
            let rest = sheet.banner(area);
            list(sheet, rest, 1, least)
        },
        &|sheet, least| in_two_columns(sheet, area, points).then(|| list(sheet, area, 2, least))?,
        &|sheet, least| list(sheet, area, 1, least),
    ])
}

pub fn summary(sheet: &mut Sheet, area: Frame, points: &[Point]) -> Option<()> {
    let (fill, on_fill) = sheet.strong();
    let (ink, accent) = (sheet.palette.on(fill), sheet.palette.bright.legible_on(fill));
    let list = |sheet: &mut Sheet, frame: Frame, columns, least| {
        let brief =
            points.iter().all(|point| point.lead.is_empty() && point.text.chars().count() <= 24);
        let font = if brief { Font::heading(34.0, ink) } else { Font::body(30.0, ink) };
        for mark in ruled(sheet, frame, points, columns, least, font, accent)? {
            let side = (mark.h - 4.0).min(42.0);
            sheet.glyph(
                Frame { w: side, ..mark }.centred(side, side),
                Icon::known("check-circle"),
                accent,
            );
        }
        Some(())
    };
    sheet.panel("卡片", area, fill);
    sheet.choose(&[
        &|sheet, least| {
            (least > SMALLEST
                && widest(sheet, points) <= (area.w * 0.73 - 140.0) * COMFORTABLE / 28.0
                && points.len() <= 5)
                .then_some(())?;
            let (words, corner) = area.cut_left(area.w * 0.73, 0.0);
            let side = (corner.w - 36.0).min(corner.h * 0.7);
            sheet.glyph(
                Frame { w: side, ..corner }.centred(side, side),
                sheet.icon,
                on_fill.faded(22),
            );
            list(sheet, words.inset(8.0, 0.0), 1, least)
        },
        &|sheet, least| in_two_columns(sheet, area, points).then(|| list(sheet, area, 2, least))?,
        &|sheet, least| list(sheet, area, 1, least),
    ])
}

/// Arranges `main` above the slide's points, which become a strip of notes.
pub fn with_notes(
    sheet: &mut Sheet,
    area: Frame,
    notes: &[Point],
    main: impl Fn(&mut Sheet, Frame) -> Option<()>,
) -> Option<()> {
    if notes.is_empty() {
        return main(sheet, area);
    }
    let palette = sheet.palette;
    let accent = palette.primary.legible_on(palette.primary.faded(TINT).over(palette.card));
    let mut tries = sizes(24.0, SMALLEST).filter(|_| notes.len() <= 3);
    tries.find_map(|size| {
        let texts: Vec<_> = notes
            .iter()
            .map(|n| Text::new([n.inline(Font::body(size, palette.ink), accent)]))
            .collect();
        let needs: Vec<_> = texts.iter().map(|text| text.height(area.w - 76.0) + 4.0).collect();
        let height = needs.iter().sum::<f32>() + 16.5;
        (height <= area.h * 0.4).then_some(())?;
        sheet.attempt(|sheet| {
            let (top, strip) = area.cut_top(area.h - height - 12.0, 12.0);
            main(sheet, top)?;
            sheet.panel("提示底色", strip, palette.primary.faded(TINT).over(palette.card));
            for (row, text) in strip.inset(18.0, 8.0).rows(&needs, 0.0)?.into_iter().zip(texts) {
                let (mark, words) = row.cut_left(28.0, 12.0);
                sheet.glyph(mark.centred(26.0, 26.0), Icon::known("lightbulb"), accent);
                sheet.reveal("要点", words, text)?;
            }
            Some(())
        })
    })
}

/// A narrow list beside a picture or a chart.
pub fn aside(sheet: &mut Sheet, area: Frame, points: &[Point], least: f32) -> Option<()> {
    let marks = match points {
        [_] => vec![Mark::Icon(Icon::known("lightbulb"))],
        _ => grid::numbers(sheet, points),
    };
    let led = points.iter().all(|point| !point.lead.is_empty());
    sheet
        .attempt(|sheet| match points {
            [_] => grid::upright(sheet, area, points, Some(&marks), Edge::Top, least),
            _ => led.then(|| {
                Rows { columns: 1, stacked: true }.draw(sheet, area, points, &marks, least)
            })?,
        })
        .or_else(|| Rows::LIST.draw(sheet, area, points, &marks, least))
}
