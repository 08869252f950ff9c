//! Arranges one slide. Each layout tries its variants and sizes from the most generous down, and
//! gives `None` when none holds the text at 20 points: the slide must then be split.

mod chart;
mod compare;
mod grid;
mod lists;
mod media;
mod opening;
mod point;
mod quiz;
mod sequence;
mod sheet;
mod table;

pub use point::Point;
use sheet::Sheet;

use super::Look;
use super::icons::Icon;
use super::master::{Master, Page};
use super::measure::{SMALLEST, sizes};
use super::picture::Picture;
use super::scene::{Anchor, Font, Frame, Role, Shape, Text};
use super::settle;
use crate::error::{Fault, Result};
use crate::outline::{Layout, Outline, Slide};

/// The space between neighbouring cards.
const GAP: f32 = 16.0;
/// A variant that keeps its text this large is taken without trying the later ones.
const COMFORTABLE: f32 = 24.0;

/// What all slides of one deck share.
pub struct Setting<'a> {
    master: &'a Master,
    outline: &'a Outline,
    look: &'a Look,
    logo: Option<Picture>,
}

/// What a slide needs to know of those before it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place {
    pub is_first: bool,
    /// Points on the earlier parts of a split slide, so that numbering goes on.
    pub points_before: usize,
    pub sections_before: usize,
}

pub struct Arranged<'a> {
    pub page: &'a Page,
    pub shapes: Vec<Shape>,
}

pub fn place<'a>(
    slide: &Slide,
    before: impl DoubleEndedIterator<Item = &'a Slide> + Clone,
) -> Place {
    let (mut points_before, mut title) = (0, &slide.title);
    for earlier in before.clone().rev() {
        if !settle::continues(title, &earlier.title) || earlier.layout != slide.layout {
            break;
        }
        (points_before, title) = (points_before + earlier.points.len(), &earlier.title);
    }
    let sections_before =
        before.clone().filter(|slide| slide.layout == Some(Layout::Section)).count();
    Place { is_first: before.count() == 0, points_before, sections_before }
}

/// The error for a slide that cannot be made to fit by splitting it.
pub fn overfull(slide: &Slide) -> Fault {
    let title: String = slide.title.chars().take(20).collect();
    let hint = match slide.layout {
        Some(Layout::Quiz) => "请缩短题干和选项，或减少选项",
        Some(Layout::Table | Layout::Chart) => "请缩短标题、表头或最长的那一格",
        Some(Layout::Cover) => "请缩短标题、副标题、教师或学校的名称",
        _ => "请缩短标题和副标题，把长句子放进讲稿",
    };
    Fault::input("slide_overfull", format!("“{title}”这一页的文字太多，拆开也放不下")).hint(hint)
}

impl<'a> Setting<'a> {
    pub fn new(master: &'a Master, outline: &'a Outline, look: &'a Look) -> Result<Self> {
        let logo = look.logo.as_deref().map(Picture::open).transpose()?;
        Ok(Self { master, outline, look, logo })
    }

    pub fn arrange(&self, slide: &Slide, place: Place) -> Result<Option<Arranged<'a>>> {
        let picture = slide.image.as_ref().map(|name| Picture::inside(&self.look.pictures, name));
        let picture = picture.transpose()?;
        let layout = settle::layout(slide, place.is_first);
        let mut sheet = Sheet::new(self.master, self.icon(slide, layout), place.points_before);
        let done = match layout {
            Layout::Cover => opening::cover(&mut sheet, self, slide, place.is_first),
            Layout::Section => opening::section(&mut sheet, slide, place.sections_before + 1),
            _ => content(&mut sheet, slide, layout, picture),
        };
        let bodies = sheet.shapes.iter().filter(|shape| shape.role == Role::Body).count();
        let pages = &self.master.content;
        let page = match layout {
            Layout::Cover => &self.master.cover,
            Layout::Section => &self.master.section,
            _ => {
                let enough = pages.iter().filter(|page| page.bodies.len() >= bodies);
                enough.min_by_key(|page| page.bodies.len()).unwrap_or(&pages[0])
            }
        };
        Ok(done.map(|()| Arranged { page, shapes: sheet.shapes }))
    }

    /// The icon that stands for the slide as a whole.
    fn icon(&self, slide: &Slide, layout: Layout) -> &'static Icon {
        let own = slide.icon.as_deref().and_then(Icon::asked_for);
        own.unwrap_or_else(|| match layout {
            Layout::Agenda => Icon::known("target"),
            Layout::Summary => Icon::known("seal-check"),
            _ => {
                let mut suggested = [&slide.title, &self.outline.title]
                    .into_iter()
                    .flat_map(|t| Icon::suggested(t));
                suggested.next().unwrap_or_else(|| Icon::known(&self.master.style.icon))
            }
        })
    }
}

fn content(
    sheet: &mut Sheet,
    slide: &Slide,
    layout: Layout,
    picture: Option<Picture>,
) -> Option<()> {
    let area = heading(sheet, slide)?;
    let points;
    (points, sheet.points_before) = Point::list(&slide.points, sheet.points_before);
    match layout {
        Layout::Agenda => lists::agenda(sheet, area, &points),
        Layout::Summary => lists::summary(sheet, area, &points),
        Layout::Steps => sequence::steps(sheet, area, &points),
        Layout::Timeline => sequence::timeline(sheet, area, &points),
        Layout::Picture => media::picture(sheet, area, picture?, &points),
        Layout::Chart => chart::chart(sheet, area, slide.chart.as_ref()?, &points),
        Layout::Quiz => quiz::quiz(sheet, area, slide.quiz.as_ref()?),
        Layout::Compare => {
            lists::with_notes(sheet, area, &points, |s, a| compare::columns(s, a, &slide.columns))
        }
        Layout::Figures => {
            lists::with_notes(sheet, area, &points, |s, a| compare::figures(s, a, &slide.figures))
        }
        Layout::Table => {
            lists::with_notes(sheet, area, &points, |s, a| table::table(s, a, &slide.table))
        }
        Layout::Quote => lists::with_notes(sheet, area, &points, |s, a| {
            media::quote(s, a, slide.quote.as_ref()?)
        }),
        Layout::Bullets | Layout::Cover | Layout::Section => {
            lists::bullets(sheet, area, &points, slide.icon.is_some())
        }
    }
}

/// Sets the title and subtitle, and returns the room that is left.
fn heading(sheet: &mut Sheet, slide: &Slide) -> Option<Frame> {
    let master = sheet.master;
    let (slot, mut area) = (&master.content[0].title, master.body);
    let title = |size| {
        Text::plain(&slide.title, Font { size, bold: true, heading: true, colour: None })
            .aligned(slot.align)
    };
    let largest = if slot.size > 0.0 { slot.size.clamp(SMALLEST, 44.0) } else { 36.0 };
    let mut frame = slot.frame;
    let text = sizes(largest, SMALLEST)
        .map(title)
        .find(|text| text.fits(frame))
        .unwrap_or_else(|| title(SMALLEST));
    if !text.fits(frame) {
        // Only a school's master may have its title box grown; a theme's is drawn around.
        frame.h = text.height(frame.w);
        master.foreign.then_some(())?;
        area = area.cut_top(0.0, (frame.bottom() + 6.0 - area.y).max(0.0)).1;
    }
    sheet.write("标题", Role::Title, frame, text)?;
    if !slide.subtitle.trim().is_empty() {
        let text =
            Text::plain(&slide.subtitle, Font::body(22.0, sheet.palette.muted)).aligned(slot.align);
        let strip;
        // On a school's master nothing is known of the background, so text stands on a card.
        let margin = if master.foreign { 12.0 } else { 0.0 };
        (strip, area) = area.cut_top(text.height(area.w - 2.0 * margin) + margin, 10.0);
        if margin > 0.0 {
            sheet.panel("副标题底色", strip, sheet.palette.card);
        }
        sheet.write(
            "副标题",
            Role::Free,
            strip.inset(margin, 0.0),
            text.anchored(Anchor::Middle),
        )?;
    }
    (area.h > 160.0 && area.w > 320.0).then_some(area)
}
