//! A picture with its points, and a quotation.

use super::sheet::{Edge, Sheet};
use super::{GAP, Point, lists};
use crate::deck::write::icons::Icon;
use crate::deck::write::measure::{SMALLEST, sizes};
use crate::deck::write::picture::Picture;
use crate::deck::write::scene::{Align, Content, Font, Frame, Role, Shape, Text};
use crate::outline::Quote;

const MOUNT: f32 = 12.0;

/// The picture is never cropped, since it may be a diagram.
pub fn picture(sheet: &mut Sheet, area: Frame, picture: Picture, points: &[Point]) -> Option<()> {
    let mount = |sheet: &mut Sheet, card: Frame| {
        sheet.card(card, sheet.palette.primary, Edge::None);
        let (frame, content) =
            (card.inset(MOUNT, MOUNT).fitted(picture.aspect), Content::Picture(picture.clone()));
        sheet.add("图片", Shape { role: Role::Free, frame, content, ..Shape::default() });
        Some(())
    };
    let snug = |sheet: &mut Sheet, area: Frame| {
        mount(sheet, area.inset(MOUNT, MOUNT).fitted(picture.aspect).inset(-MOUNT, -MOUNT))
    };
    if points.is_empty() {
        return snug(sheet, area);
    }
    let natural = (area.h - 2.0 * MOUNT) * picture.aspect + 2.0 * MOUNT;
    let beside = |sheet: &mut Sheet, most: f32, least| {
        let (left, right) = area.cut_left(natural.clamp(area.w * 0.25, area.w * most).round(), GAP);
        mount(sheet, left)?;
        lists::aside(sheet, right, points, least)
    };
    sheet.choose(&[
        &|sheet, _| (picture.aspect > 2.6).then(|| lists::with_notes(sheet, area, points, snug))?,
        &|sheet, least| beside(sheet, 0.54, least),
        &|sheet, least| beside(sheet, 0.42, least),
    ])
}

pub fn quote(sheet: &mut Sheet, area: Frame, quote: &Quote) -> Option<()> {
    let palette = sheet.palette;
    sheet.card(area, palette.primary, Edge::Left);
    let (corner, mut words) = area.inset(26.0, 18.0).cut_left(60.0, 12.0);
    sheet.glyph(Frame { h: corner.w, ..corner }, Icon::known("quotes"), palette.primary.faded(55));
    words.w -= 40.0;
    let by = quote.by.trim().trim_start_matches(['—', '-']).trim_start();
    let source = (!by.is_empty()).then(|| {
        let text =
            Text::plain(&format!("—— {by}"), Font::body(22.0, palette.muted)).aligned(Align::Right);
        let strip;
        (words, strip) = words.cut_top(words.h - text.height(words.w) - 14.0, 6.0);
        (strip, text)
    });
    let text = |size: f32| {
        let font = if size > 26.0 {
            Font::heading(size, palette.primary)
        } else {
            Font::body(size, palette.ink)
        };
        Text::plain(quote.text.trim(), font)
    };
    let airy = |text: &Text| text.height(words.w) <= words.h * 0.75;
    let text = sizes(44.0, 24.0)
        .map(text)
        .find(airy)
        .or_else(|| sizes(24.0, SMALLEST).map(text).find(|t| t.fits(words)))?;
    let align = if text.line_count(words.w) <= 2 { Align::Centre } else { Align::Left };
    sheet.write("引文", Role::Body, words, text.aligned(align))?;
    source.map_or(Some(()), |(strip, text)| sheet.write("出处", Role::Free, strip, text).map(drop))
}
