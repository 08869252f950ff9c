//! The master that a deck is written on, and the room that it leaves. A theme's master is built and
//! then read like a school's, so both take one path.

use std::path::Path;

use anyhow::Context;

use super::Look;
use super::ooxml::inherit::{Lineage, family, placeholder, shapes};
use super::ooxml::package::Package;
use super::ooxml::xml::Element;
use super::ooxml::{blank_deck, presentation};
use super::palette::{ACCENTS, Colour, Palette};
use super::scene::{Align, Frame, HEIGHT};
use super::theme::{Backdrop, Style, Theme};
use crate::error::{Fault, Result};
use crate::store;

const TEMPLATE_LIMIT: u64 = 200 << 20;
/// The video's subtitles begin at 0.885 of the height.
const FLOOR: f32 = 0.875 * HEIGHT;
/// The share of the width that the presenter leaves free, on a cover and elsewhere.
const BESIDE_PRESENTER: (f32, f32) = (0.65, 0.79);

pub struct Master {
    pub package: Package,
    /// EMU to a point of the scene.
    pub scale: f32,
    pub palette: Palette,
    pub style: &'static Style,
    pub cover: Page,
    pub section: Page,
    /// The usual content layout first, then others that differ only in their body placeholders.
    pub content: Vec<Page>,
    /// Where content may go on a content slide.
    pub body: Frame,
    /// A school's master, of whose background nothing is known.
    pub foreign: bool,
}

/// One slide layout.
pub struct Page {
    pub part: String,
    pub title: Slot,
    pub bodies: Vec<Slot>,
    /// The `p:ph` of the page number.
    pub number: Option<String>,
    pub emblem: Option<(Frame, Colour)>,
    /// Content keeps to the left of this.
    pub edge: f32,
}

/// A placeholder, with what it hands down.
#[derive(Clone)]
pub struct Slot {
    /// Its `p:ph`; empty if the layout has no such placeholder.
    pub reference: String,
    /// The room for its text, inside the margins.
    pub frame: Frame,
    pub margins: [f32; 2],
    pub size: f32,
    pub align: Align,
}

impl Master {
    pub fn of(look: &Look) -> Result<Self> {
        let theme = Theme::named(&look.theme)?;
        match &look.template {
            Some(path) => Self::of_template(path, theme, look.presenter),
            None => Self::of_theme(theme, look.presenter),
        }
    }

    fn of_theme(theme: &'static Theme, presenter: bool) -> Result<Self> {
        let mut master = Self::read(blank_deck(theme), theme, presenter)?;
        let emblem = |backdrop: &Backdrop| {
            backdrop.emblem.as_ref().map(|spot| (spot.at, theme.colour(&spot.colour)))
        };
        master.palette = theme.palette;
        master.cover.emblem = emblem(&theme.cover).filter(|_| !presenter);
        master.section.emblem = emblem(&theme.section);
        Ok(master)
    }

    fn of_template(path: &Path, theme: &'static Theme, presenter: bool) -> Result<Self> {
        let read = |package| {
            let mut master = Self::read(package, theme, presenter)?;
            master.content.truncate(1);
            Ok(Self { foreign: true, ..master })
        };
        Package::open(&store::read(path, TEMPLATE_LIMIT)?).and_then(read).map_err(|error| {
            Fault::input("bad_template", format!("这个文件不能用作模板：{error}"))
                .file(path)
                .hint("请在 WPS 或 PowerPoint 里把它另存为没有密码的 .pptx")
                .into()
        })
    }

    fn read(package: Package, theme: &'static Theme, presenter: bool) -> Result<Self> {
        let main = presentation::part(&package)?;
        let root = package.xml(&main)?;
        let side = |key| root.child("sldSz")?.number::<u32>(key).filter(|emu| *emu > 0);
        let (cx, cy) = side("cx").zip(side("cy")).context("没有页面尺寸")?;
        let scale = cy as f32 / HEIGHT;
        let width = cx as f32 / scale;
        anyhow::ensure!((HEIGHT..4.0 * HEIGHT).contains(&width), "页面是竖向的，或者过于狭长");
        let slides = presentation::slides(&package)?;
        let used: Vec<_> =
            slides.iter().filter_map(|(_, slide)| package.target(slide, "slideLayout")).collect();
        let layouts = layouts(&package, &main, &used)?;
        let first = layouts.first().context("没有版式")?;
        let palette = palette_of(first, &theme.palette);
        let page = |layout: &Lineage, share: f32| {
            let edge = width * if presenter { share } else { 0.98 };
            Page::read(layout, scale, width, edge)
        };
        let typed = |kind| layouts.iter().find(|layout| layout.layout.get("type") == Some(kind));
        let is_cover = |layout: &&Lineage| {
            let centred = layout.layout.all("ph").any(|ph| ph.get("type") == Some("ctrTitle"));
            centred || ["封面", "标题幻灯片"].iter().any(|name| layout.name().contains(name))
        };
        let cover = typed("title").or(layouts.iter().find(is_cover)).unwrap_or(first);
        let section = typed("secHead").unwrap_or(cover);
        let others = || layouts.iter().filter(|l| l.part != cover.part && l.part != section.part);
        let titled = |layout: &&Lineage| shapes(&layout.layout).any(|s| family(s) == Some("title"));
        // A school's own slides show best which layout carries its design.
        let uses = |layout: &Lineage| used.iter().filter(|part| **part == layout.part).count();
        let headed = |layout: &&Lineage| {
            titled(layout) && page(layout, 1.0).title.frame.bottom() < HEIGHT / 3.0
        };
        let favourite = others()
            .rev()
            .filter(headed)
            .max_by_key(|layout| uses(layout))
            .filter(|layout| uses(layout) > 0);
        let usual = favourite.or(typed("obj")).or(typed("tx")).or(typed("titleOnly"));
        let usual = usual.or(others().find(titled)).or(others().next()).unwrap_or(first);
        let content = std::iter::once(usual).chain(others().filter(|l| l.part != usual.part));
        let content: Vec<_> = content.map(|layout| page(layout, BESIDE_PRESENTER.1)).collect();
        let (cover, section) = (page(cover, BESIDE_PRESENTER.0), page(section, BESIDE_PRESENTER.1));
        let (body, style) = (content[0].body(width), &theme.style);
        Ok(Self { package, scale, palette, style, cover, section, content, body, foreign: false })
    }
}

/// The layouts of the master that the deck's middle slide uses, or else of its first master.
fn layouts(package: &Package, main: &str, used: &[String]) -> Result<Vec<Lineage>> {
    let used = used.get(used.len() / 2).and_then(|layout| package.target(layout, "slideMaster"));
    let master = used.or(package.target(main, "slideMaster")).context("没有母版")?;
    let root = package.xml(&master)?;
    let listed = root.all("sldLayoutId").filter_map(|id| package.by_id(&master, id.get("r:id")?));
    listed.take(64).map(|link| Lineage::of(package, &link.target)).collect()
}

/// A template's colours, each made legible on the cards that carry all of our text.
fn palette_of(layout: &Lineage, fallback: &Palette) -> Palette {
    let get = |slot: &'static str, or| layout.colours.get(slot).map_or(or, |c| c.named(slot));
    let card = get("bg1", Colour::WHITE);
    let accent = |index: usize| {
        let own = get(ACCENTS[index], Colour::plain(fallback.accents()[index].rgb));
        own.legible_on(card)
    };
    let ink = get("tx1", Colour::BLACK).legible_on(accent(0).faded(16).over(card));
    Palette {
        paper: card,
        card,
        ink,
        muted: ink.faded(72).over(card).legible_on(card),
        primary: accent(0),
        second: accent(1),
        third: accent(2),
        bright: accent(3),
        good: Colour::plain([0x15, 0x80, 0x3d]).legible_on(card),
        bad: Colour::plain([0xc6, 0x28, 0x28]).legible_on(card),
    }
}

impl Page {
    fn read(layout: &Lineage, scale: f32, width: f32, edge: f32) -> Self {
        let of_family = |kind| shapes(&layout.layout).filter(move |s| family(s) == Some(kind));
        let slot = |shape| Slot::read(layout, shape, scale);
        let title = of_family("title").find_map(slot).unwrap_or(Slot {
            reference: r#"<p:ph type="title"/>"#.to_owned(),
            frame: Frame::new(0.06 * width, 28.0, 0.88 * width, 76.0),
            margins: [0.0; 2],
            size: 0.0,
            align: Align::Left,
        });
        let bodies = of_family("body").filter_map(slot).collect();
        let number = of_family("sldNum").find_map(slot).map(|slot| slot.reference);
        Self { part: layout.part.clone(), title, bodies, number, emblem: None, edge }
    }

    /// The body placeholder's room, or the room under the title where that is too small to use.
    fn body(&self, width: f32) -> Frame {
        let top = self.title.frame.bottom().clamp(60.0, 170.0) + 6.0;
        let roomy = |frame: &Frame| frame.w > 0.6 * width && frame.h > 0.45 * HEIGHT;
        let own = self.bodies.first().map(|slot| slot.frame).filter(roomy);
        let frame = own.unwrap_or(Frame::new(0.06 * width, top, 0.88 * width, HEIGHT));
        self.clip(frame.cut_top(0.0, (top - frame.y).max(0.0)).1)
    }

    /// The part of `frame` that is on the slide and clear of the subtitles and the presenter.
    pub fn clip(&self, frame: Frame) -> Frame {
        let (x, y) = (frame.x.max(0.0), frame.y.max(0.0));
        Frame::new(x, y, frame.right().min(self.edge) - x, frame.bottom().min(FLOOR) - y)
    }
}

impl Slot {
    fn read(layout: &Lineage, shape: &Element, scale: f32) -> Option<Self> {
        let [x, y, w, h] = layout.place(shape)?.map(|emu| emu as f32 / scale);
        let own = placeholder(shape)?;
        let margins = ["lIns", "rIns"].map(|key| {
            let mut bodies =
                layout.chain(shape).into_iter().filter_map(|shape| shape.find("bodyPr"));
            bodies.find_map(|body| body.number::<i32>(key)).unwrap_or(91_440) as f32 / scale
        });
        let kept = ["type", "idx"].map(|key| Some((key, own.get(key)?)));
        let levels = layout.levels(shape);
        let runs = || levels.iter().filter_map(|level| level.child("defRPr"));
        let size = runs().find_map(|run| run.number::<u32>("sz")).unwrap_or(1800);
        Some(Self {
            reference: Element::new("p:ph", &kept.into_iter().flatten().collect::<Vec<_>>())
                .to_xml(),
            frame: Frame::new(x + margins[0], y, w - margins[0] - margins[1], h),
            margins,
            size: (size as f32 * 127.0 / scale).round(),
            align: match levels.iter().find_map(|level| level.get("algn")) {
                Some("ctr") => Align::Centre,
                Some("r") => Align::Right,
                _ => Align::Left,
            },
        })
    }
}
