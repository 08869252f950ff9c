//! Things side by side: columns to compare, and key figures.

use super::sheet::{Edge, Sheet};
use super::{GAP, Point, grid};
use crate::deck::write::icons::Icon;
use crate::deck::write::measure::{SMALLEST, sizes};
use crate::deck::write::palette::Colour;
use crate::deck::write::scene::{Align, Anchor, Font, Form, Frame, Paragraph, Role, Text};
use crate::outline::{Column, Figure};

const AGAINST: [&str; 17] = [
    "不要",
    "不能",
    "不可",
    "不得",
    "不应",
    "不宜",
    "不该",
    "不推荐",
    "不正确",
    "不规范",
    "不安全",
    "不合",
    "禁",
    "错误",
    "误区",
    "缺点",
    "劣势",
];
const FOR: [&str; 13] = [
    "可以", "应该", "应当", "正确", "推荐", "提倡", "允许", "优点", "优势", "规范", "安全", "合格",
    "真相",
];

/// Green and red with a tick and a cross, when one column is right and another wrong.
fn looks(sheet: &Sheet, columns: &[Column]) -> Vec<(Colour, Option<&'static Icon>)> {
    let palette = sheet.palette;
    let verdict = |column: &Column| {
        let says = |words: &[&str]| words.iter().any(|word| column.title.contains(word));
        match (says(&AGAINST), says(&FOR)) {
            (true, _) => Some((palette.bad, Some(Icon::known("x-circle")))),
            (_, true) => Some((palette.good, Some(Icon::known("check-circle")))),
            _ => None,
        }
    };
    let verdicts: Option<Vec<_>> = columns.iter().map(verdict).collect();
    verdicts.filter(|all| all.iter().any(|verdict| *verdict != all[0])).unwrap_or_else(|| {
        let icons = Icon::one_each(columns.iter().map(|column| [&*column.title, ""]));
        let colours = [palette.primary, palette.second, palette.third];
        (0..columns.len()).map(|i| (colours[i % 3], icons.as_ref().map(|icons| icons[i]))).collect()
    })
}

pub fn columns(sheet: &mut Sheet, area: Frame, columns: &[Column]) -> Option<()> {
    let cards = area.columns(columns.len(), GAP + 4.0);
    let width = cards.first()?.w;
    (columns.len() <= 4 && width >= 170.0).then_some(())?;
    let (looks, margin) = (looks(sheet, columns), if width > 320.0 { 28.0 } else { 14.0 });
    let (room, badge) = (width - 2.0 * margin, looks[0].1.map_or(0.0, |_| 44.0));
    let titles = |size| {
        let title = |(column, (colour, _)): (&Column, &(Colour, _))| {
            Text::plain(&column.title, Font::heading(size, sheet.palette.on(*colour)))
        };
        columns.iter().zip(&looks).map(title).collect::<Vec<_>>()
    };
    let mut one_line = sizes(30.0, SMALLEST).map(titles);
    let titles = one_line
        .find(|all| all.iter().all(|t| t.line_count(room - badge) <= 1))
        .unwrap_or_else(|| titles(SMALLEST));
    let head = titles
        .iter()
        .map(|title| title.height(room - badge) + 12.0)
        .fold(area.h.min(350.0) * 0.18, f32::max);
    let height = area.h - head - 24.0;
    let lists = |size: f32, spacing: f32| -> Vec<Text> {
        let list = |(column, (colour, _)): (&Column, &(Colour, _))| {
            Text::new(column.points.iter().map(|point| {
                let paragraph =
                    Point::new(point).inline(Font::body(size, sheet.palette.ink), *colour);
                Paragraph { bullet: Some(*colour), ..paragraph.spaced(spacing) }
            }))
        };
        columns.iter().zip(&looks).map(list).collect()
    };
    let tallest = |texts: &[Text]| texts.iter().map(|text| text.height(room)).fold(0.0, f32::max);
    let texts = grid::best_size(28.0, SMALLEST, room, |size| {
        let mut spaced =
            [1.1, 0.8, 0.5, 0.3].into_iter().map(|share| (share, lists(size, size * share)));
        // Wide spacing is not worth crowding the card's edges for.
        spaced
            .find(|(share, texts)| tallest(texts) + (share - 0.3) * 60.0 <= height)
            .map(|(_, texts)| texts)
    })?;
    let top = ((height - tallest(&texts)) * 0.45).min(56.0);
    // Short lists move in towards the middle, under their centred titles.
    let left = ((room - texts.iter().map(Text::width).fold(0.0, f32::max)) / 2.0 - 8.0).max(0.0);
    for (((card, title), text), (colour, icon)) in
        cards.into_iter().zip(titles).zip(texts).zip(looks)
    {
        let (header, body) = card.cut_top(head, 0.0);
        sheet.card(card, colour, Edge::None);
        let corner = sheet.style.corner.min(card.h / 4.0);
        let preset =
            if sheet.style.card == "roundRect" { "round2SameRect" } else { &sheet.style.card };
        sheet.paint("栏头", header, Form::Preset(preset, Some(corner)), colour);
        let (mark, words) =
            header.centred(title.width().min(room - badge) + badge, head).cut_left(badge, 0.0);
        if let Some(icon) = icon {
            sheet.glyph(
                Frame { w: 34.0, ..mark }.centred(34.0, 34.0),
                icon,
                sheet.palette.on(colour),
            );
        }
        sheet.write("栏名", Role::Free, words, title.aligned(Align::Centre))?;
        if !text.paragraphs.is_empty() {
            sheet.reveal(
                "要点",
                body.inset(margin, 12.0).cut_top(0.0, top).1.cut_left(0.0, left).1,
                text.anchored(Anchor::Top),
            )?;
        }
    }
    Some(())
}

pub fn figures(sheet: &mut Sheet, area: Frame, figures: &[Figure]) -> Option<()> {
    let count = figures.len();
    (1..=6).contains(&count).then_some(())?;
    sheet.choose(&[
        &|sheet, least| (count <= 4).then(|| figure_cards(sheet, area, figures, count, least))?,
        &|sheet, least| {
            (count >= 4).then(|| figure_cards(sheet, area, figures, count.div_ceil(2), least))?
        },
    ])
}

/// The number large and its unit smaller, as in print.
fn value(text: &str, size: f32, colour: Colour) -> Paragraph {
    let text = text.trim();
    let end = text.rfind(|c: char| c.is_ascii_digit()).map_or(text.len(), |last| last + 1);
    let unit = (size * 0.5).round().max(SMALLEST);
    Paragraph::new(&text[..end], Font::heading(size, colour))
        .and(&text[end..], Font::heading(unit, colour))
}

fn figure_cards(
    sheet: &mut Sheet,
    area: Frame,
    figures: &[Figure],
    columns: usize,
    least: f32,
) -> Option<()> {
    let cards = grid::cells(area, columns, GAP, &vec![0.0; figures.len()])?;
    let inner = cards[0].inset(12.0, 10.0);
    let icons = Icon::one_each(figures.iter().map(|figure| [&*figure.label, ""]))
        .filter(|_| inner.h > 280.0);
    let above = icons.as_ref().map_or(0.0, |_| 76.0);
    let number = |index: usize, size| value(&figures[index].value, size, sheet.accent(index));
    let on_one_line = |size: &f32| {
        (0..figures.len()).all(|i| Text::new([number(i, *size)]).line_count(inner.w) <= 1)
    };
    let widest = sizes((inner.h * 0.42).min(if columns == 1 { 120.0 } else { 84.0 }), 24.0)
        .find(on_one_line);
    let widest = widest.or((figures.len() == 1).then_some(24.0))?;
    (widest >= least * 2.0 || least == SMALLEST).then_some(())?;
    let tallest =
        |texts: &[Text]| texts.iter().map(|text| text.height(inner.w)).fold(0.0, f32::max);
    let texts = [widest, (widest * 0.7).round().max(24.0)].into_iter().find_map(|large| {
        grid::best_size(28.0_f32.min(large), least, inner.w, |size| {
            let label = |i: usize| {
                Paragraph::new(&figures[i].label, Font::body(size, sheet.palette.ink)).spaced(4.0)
            };
            let texts: Vec<_> =
                (0..figures.len()).map(|i| Text::new([number(i, large), label(i)])).collect();
            (tallest(&texts) + above <= inner.h).then_some(texts)
        })
    })?;
    let top = (inner.h - tallest(&texts) - above) * 0.45;
    for (index, (card, text)) in cards.into_iter().zip(texts).enumerate() {
        let (mark, words) = card.inset(12.0, 10.0).cut_top(0.0, top).1.cut_top(above, 0.0);
        sheet.card(card, sheet.accent(index), Edge::Top);
        if let Some(icons) = &icons {
            let mark = Frame { h: 68.0, ..mark }.centred(68.0, 68.0);
            sheet.marker(mark, &super::sheet::Mark::Icon(icons[index]), sheet.accent(index));
        }
        sheet.reveal("数字", words, text.aligned(Align::Centre).anchored(Anchor::Top))?;
    }
    Some(())
}
