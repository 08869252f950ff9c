//! The cover and section slides, whose look is mostly their layout's.

use super::Setting;
use super::sheet::{Edge, Sheet};
use crate::deck::write::master::Page;
use crate::deck::write::measure::{SMALLEST, sizes};
use crate::deck::write::palette::Colour;
use crate::deck::write::picture::Picture;
use crate::deck::write::scene::{
    Align, Anchor, Content, Font, Form, Frame, Paragraph, Role, Shape, Text,
};
use crate::outline::Slide;

/// The deck's subtitle, logo and names go only on the cover that opens it.
pub fn cover(sheet: &mut Sheet, setting: &Setting, slide: &Slide, is_first: bool) -> Option<()> {
    let (page, look) = (&sheet.master.cover, setting.look);
    let subtitle = if slide.subtitle.is_empty() && is_first {
        &setting.outline.subtitle
    } else {
        &slide.subtitle
    };
    let names: Vec<_> = [look.school.trim(), look.teacher.trim()]
        .into_iter()
        .filter(|n| is_first && !n.is_empty())
        .collect();
    let title = words(sheet, page, slide, subtitle, &names.join("　｜　"))?;
    if let Some((frame, colour)) = page.emblem {
        sheet.glyph(frame, sheet.icon, colour);
    }
    if let Some(picture) = setting.logo.as_ref().filter(|_| is_first) {
        logo(sheet, picture, title, page.title.align);
    }
    Some(())
}

pub fn section(sheet: &mut Sheet, slide: &Slide, number: usize) -> Option<()> {
    let page = &sheet.master.section;
    if let Some((frame, colour)) = page.emblem {
        let font = Font::heading((frame.h * 0.62).round(), colour);
        let content =
            Content::Text(Text::plain(&format!("{number:02}"), font).aligned(Align::Centre));
        sheet.add("序号", Shape { frame, content, ..Shape::default() });
    }
    words(sheet, page, slide, &slide.subtitle, "").map(drop)
}

/// Sets the title and the lines under it, and returns the title's frame.
fn words(
    sheet: &mut Sheet,
    page: &Page,
    slide: &Slide,
    subtitle: &str,
    byline: &str,
) -> Option<Frame> {
    let slot = &page.title;
    let mut frame = page.clip(slot.frame);
    let title = |size| {
        let font = Font { size, bold: true, heading: true, colour: None };
        Text::plain(slide.title.trim(), font).aligned(slot.align).anchored(Anchor::Bottom)
    };
    let largest = if slot.size > 0.0 { slot.size.clamp(32.0, 66.0) } else { 48.0 };
    let one_line = sizes(largest, largest * 0.8)
        .map(title)
        .find(|text| text.line_count(frame.w) <= 1 && text.fits(frame));
    let text =
        one_line.or_else(|| sizes(largest, SMALLEST).map(title).find(|text| text.fits(frame)));
    let text = text.or_else(|| sheet.master.foreign.then(|| title(24.0)))?;
    // A school's title box may be too low for a long title, which then grows upwards.
    let growth = (text.height(frame.w) - frame.h).max(0.0);
    frame = Frame { y: (frame.y - growth).max(8.0), h: frame.h + growth, ..frame };
    sheet.write("标题", Role::Title, frame, text)?;

    let lines: Vec<_> =
        std::iter::once(subtitle).chain(slide.points.iter().map(String::as_str)).collect();
    let text = |size: f32, colour: Option<Colour>| {
        let font = Font { size, colour, ..Font::default() };
        let byline = Paragraph::new(byline, Font { size: (size - 6.0).max(SMALLEST), ..font })
            .spaced(size * 0.7);
        Text::new(
            lines.iter().map(|line| Paragraph::new(line.trim(), font).spaced(4.0)).chain([byline]),
        )
    };
    if text(SMALLEST, None).paragraphs.is_empty() {
        return Some(frame);
    }
    let fitting = |room: Frame, colour| {
        sizes(28.0, SMALLEST).map(|size| text(size, colour)).find(|text| text.fits(room))
    };
    let clear = |room: &Frame| room.y >= frame.bottom() - 1.0 || room.bottom() <= frame.y + 1.0;
    let own = page.bodies.first().and_then(|slot| {
        let room = Some(page.clip(slot.frame)).filter(clear)?;
        Some((room, fitting(room, None)?.aligned(slot.align)))
    });
    if let Some((room, text)) = own {
        sheet.write("副标题", Role::Body, room, text.anchored(Anchor::Top))?;
        return Some(frame);
    }
    sheet.master.foreign.then_some(())?;
    let below = page.clip(Frame { y: frame.bottom() + 10.0, h: 200.0, ..frame });
    let above = Frame { y: 84.0, h: frame.y - 94.0, ..frame };
    let (room, text) = [below, above]
        .into_iter()
        .find_map(|r| Some((r, fitting(r.inset(14.0, 8.0), Some(sheet.palette.ink))?)))?;
    let card = Frame { h: text.height(room.w - 28.0) + 16.0, ..room };
    sheet.card(card, sheet.palette.primary, Edge::None);
    sheet.write("副标题", Role::Free, card.inset(14.0, 8.0), text.aligned(slot.align))?;
    Some(frame)
}

/// On a white plate, because logos are drawn for white paper.
fn logo(sheet: &mut Sheet, picture: &Picture, title: Frame, align: Align) {
    let height = (title.y - 46.0).clamp(28.0, 60.0);
    let size = Frame::new(0.0, 0.0, 260.0, height).fitted(picture.aspect);
    let x = if align == Align::Centre { title.centred(size.w, 0.0).x } else { title.x + 8.0 };
    let frame = Frame { x, y: (title.y - size.h - 10.0).clamp(8.0, 36.0), ..size };
    sheet.paint(
        "校徽底色",
        frame.inset(-8.0, -6.0),
        Form::Preset("roundRect", Some(8.0)),
        Colour::WHITE,
    );
    sheet.add(
        "校徽",
        Shape {
            role: Role::Free,
            frame,
            content: Content::Picture(picture.clone()),
            ..Shape::default()
        },
    );
}
