//! Points as cards in rows and columns, each with a marker beside or above its words.

use super::sheet::{Edge, Mark, Sheet};
use super::{GAP, Point};
use crate::deck::write::icons::Icon;
use crate::deck::write::measure::sizes;
use crate::deck::write::scene::{Align, Anchor, Font, Frame, Text};

/// More than this on one slide is a wall of text, however short each is.
pub const MOST_POINTS: usize = 8;

/// The points' own icons, if every one of them has one.
pub fn icons(points: &[Point]) -> Option<Vec<Mark>> {
    // Articles of a law have numbers of their own, which others beside them would confuse.
    if points.iter().all(|point| point.lead.starts_with('第') && point.lead.ends_with(['条', '款']))
    {
        return Some(vec![Mark::Icon(Icon::known("scales")); points.len()]);
    }
    // A word somewhere in a long sentence says little about what the sentence means.
    let brief = |point: &Point| point.text.chars().count() <= 26;
    let icons =
        Icon::one_each(points.iter().map(|p| [p.lead, if brief(p) { p.text } else { "" }]))?;
    Some(icons.into_iter().map(Mark::Icon).collect())
}

pub fn numbers(sheet: &Sheet, points: &[Point]) -> Vec<Mark> {
    (0..points.len()).map(|index| Mark::Label(sheet.number(index).to_string())).collect()
}

/// The size to set texts in: the largest at which they fit, or one a little smaller if that saves
/// a text from wrapping or a word from being cut. `texts` gives `None` for a size that does not fit.
pub fn best_size(
    largest: f32,
    least: f32,
    width: f32,
    texts: impl Fn(f32) -> Option<Vec<Text>>,
) -> Option<Vec<Text>> {
    // Much text in large type looks crammed, even where it fits.
    let airy = |(size, texts): &(f32, Vec<Text>)| {
        let runs =
            texts.iter().flat_map(|text| &text.paragraphs).flat_map(|paragraph| &paragraph.runs);
        *size <= super::COMFORTABLE
            || runs.map(|(words, _)| words.chars().count()).sum::<usize>() <= 130
    };
    let mut fitting =
        sizes(largest, least).filter_map(|size| Some((size, texts(size)?))).filter(airy);
    let first = fitting.next()?;
    let smaller: Vec<_> = fitting.take(3).filter(|(size, _)| *size >= super::COMFORTABLE).collect();
    let lines = |texts: &[Text]| {
        let wraps = |text: &Text, width| text.line_count(width) - text.paragraphs.len();
        // Lines that are all full leave no choice of where to break them.
        let full = |text: &Text| (1..wraps(text, width - 30.0)).contains(&wraps(text, width));
        (texts.iter().map(|text| wraps(text, width)).max(), texts.iter().any(full))
    };
    let (size, best) =
        std::iter::once(first).chain(smaller).min_by_key(|(_, texts)| lines(texts))?;
    let tidy = |texts: &Vec<Text>| !texts.iter().any(|text| text.breaks_badly(width));
    let next = sizes(size, least).nth(1).filter(|_| !tidy(&best));
    Some(next.and_then(&texts).filter(tidy).unwrap_or(best))
}

/// Frames for texts in reading order, `columns` to a row; a lone last one takes the whole row.
pub fn cells(area: Frame, columns: usize, gap: f32, needs: &[f32]) -> Option<Vec<Frame>> {
    let rows: Vec<_> =
        needs.chunks(columns).map(|row| row.iter().copied().fold(0.0, f32::max)).collect();
    let rows = area.rows(&rows, gap)?.into_iter().zip(needs.chunks(columns));
    Some(rows.flat_map(|(row, own)| row.columns(own.len(), GAP)).collect())
}

#[derive(Clone, Copy)]
pub struct Rows {
    pub columns: usize,
    /// The lead-in has a line of its own.
    pub stacked: bool,
}

impl Rows {
    pub const LIST: Self = Self { columns: 1, stacked: false };

    /// Cards with the marker to the left of the words.
    pub fn draw(
        self,
        sheet: &mut Sheet,
        area: Frame,
        points: &[Point],
        marks: &[Mark],
        least: f32,
    ) -> Option<()> {
        (points.len() <= MOST_POINTS).then_some(())?;
        let rows = points.len().div_ceil(self.columns) as f32;
        let gap = if rows > 4.0 {
            8.0
        } else if rows > 2.0 {
            12.0
        } else {
            GAP
        };
        let (height, width) = ((area.h + gap) / rows - gap, area.columns(self.columns, GAP)[0].w);
        let cap = if matches!(marks.first()?, Mark::Icon(_)) { 84.0 } else { 56.0 };
        let side = (height * 0.6).min(width * 0.2).clamp(32.0, cap).round();
        let margin = if width > 380.0 { 20.0 } else { 14.0 };
        let room = width - side - 3.0 * margin;
        let needs = |texts: &[Text]| {
            texts.iter().map(|t| (t.height(room) + gap).max(side + 6.0)).collect::<Vec<_>>()
        };
        let largest = if rows > 4.0 {
            26.0
        } else if self.stacked || self.columns > 1 {
            28.0
        } else {
            30.0
        };
        let texts = best_size(largest, least, room, |size| {
            let font = Font::body(size, sheet.palette.ink);
            let text = |(index, point): (usize, &Point)| match self.stacked {
                true => point.stacked(font, sheet.accent(index)),
                false => Text::new([point.inline(font, sheet.accent(index))]),
            };
            let texts: Vec<_> = points.iter().enumerate().map(text).collect();
            cells(area, self.columns, gap, &needs(&texts)).map(|_| texts)
        })?;
        let cells = cells(area, self.columns, gap, &needs(&texts))?;
        for (index, (cell, text)) in cells.into_iter().zip(texts).enumerate() {
            let (badge, words) = cell.inset(margin, 2.0).cut_left(side, margin);
            sheet.card(cell, sheet.accent(index), Edge::Left);
            sheet.marker(badge.centred(side, side), &marks[index], sheet.accent(index));
            sheet.reveal("要点", words, text)?;
        }
        Some(())
    }
}

/// Upright cards side by side, with any markers above centred words.
pub fn upright(
    sheet: &mut Sheet,
    area: Frame,
    points: &[Point],
    marks: Option<&[Mark]>,
    edge: Edge,
    least: f32,
) -> Option<()> {
    let cards = area.columns(points.len(), GAP);
    let margin = if cards.first()?.w > 240.0 { 20.0 } else { 11.0 };
    let room = cards[0].w - 2.0 * margin;
    let side = marks.map_or(0.0, |_| (room * 0.5).min(area.h * 0.29).round());
    let above = marks.map_or(0.0, |_| side + 18.0);
    let tallest = |texts: &[Text]| texts.iter().map(|text| text.height(room)).fold(0.0, f32::max);
    let texts = best_size(if points.len() > 2 { 28.0 } else { 32.0 }, least, room, |size| {
        let font = Font::body(size, sheet.palette.ink);
        let texts: Vec<_> =
            points.iter().enumerate().map(|(i, p)| p.stacked(font, sheet.accent(i))).collect();
        // A narrow card is no place for a paragraph.
        let most = if marks.is_some() { 3 } else { 4 };
        let brief = |(text, point): (&Text, &Point)| {
            let lead =
                Point { text: "", ..*point }.stacked(font, sheet.palette.ink).line_count(room);
            lead <= 1 && text.widest_word() <= room && text.line_count(room) - lead <= most
        };
        let brief = texts.iter().zip(points).all(brief);
        (brief && above + tallest(&texts) + 28.0 <= area.h).then_some(texts)
    })?;
    let top = (area.h - above - tallest(&texts)) * 0.46;
    let long = texts.iter().any(|text| text.line_count(room) > text.paragraphs.len() + 2);
    for (index, (card, text)) in cards.into_iter().zip(texts).enumerate() {
        let (badge, words) =
            card.inset(margin, 8.0).cut_top(0.0, top - 8.0).1.cut_top(side, above - side);
        sheet.card(card, sheet.accent(index), edge);
        if let Some(marks) = marks {
            sheet.marker(badge.centred(side, side), &marks[index], sheet.accent(index));
        }
        let align = if long && marks.is_none() { Align::Left } else { Align::Centre };
        sheet.reveal("要点", words, text.aligned(align).anchored(Anchor::Top))?;
    }
    Some(())
}
