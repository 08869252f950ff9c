//! The slide being arranged, and the pieces that every layout is made of, in the theme's style.
//!
//! Cards and markers are there from the start and only their words wait for a click, so that the
//! slide shows its structure, never a bare title, while the teacher is still leading in.

use super::COMFORTABLE;
use crate::deck::write::icons::Icon;
use crate::deck::write::master::Master;
use crate::deck::write::measure::SMALLEST;
use crate::deck::write::palette::{Colour, Palette};
use crate::deck::write::scene::{Align, Content, Font, Form, Frame, Role, Shape, Text};
use crate::deck::write::theme::Style;

/// The opacity, in percent, of a colour's wash behind text or an icon.
pub const TINT: u8 = 12;

pub struct Sheet<'a> {
    pub master: &'a Master,
    pub palette: &'a Palette,
    pub style: &'static Style,
    /// Stands for the slide as a whole.
    pub icon: &'static Icon,
    pub points_before: usize,
    pub shapes: Vec<Shape>,
}

/// What a marker shows.
#[derive(Clone)]
pub enum Mark {
    Icon(&'static Icon),
    Label(String),
}

#[derive(Clone, Copy)]
pub enum Edge {
    Left,
    Top,
    None,
}

/// One way to lay a slide out, given the least size that its text may have.
pub type Variant<'v> = &'v dyn Fn(&mut Sheet, f32) -> Option<()>;

impl<'a> Sheet<'a> {
    pub fn new(master: &'a Master, icon: &'static Icon, points_before: usize) -> Self {
        let (palette, style) = (&master.palette, master.style);
        Self { master, palette, style, icon, points_before, shapes: Vec::new() }
    }

    /// Runs `arrange`, and takes back what it drew if it fails.
    pub fn attempt(&mut self, arrange: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let drawn = self.shapes.len();
        arrange(self).or_else(|| {
            self.shapes.truncate(drawn);
            None
        })
    }

    /// The first variant that fits with large text, or else with any.
    pub fn choose(&mut self, variants: &[Variant]) -> Option<()> {
        let mut tries = [COMFORTABLE, SMALLEST]
            .into_iter()
            .flat_map(|least| variants.iter().map(move |v| (v, least)));
        tries.find_map(|(variant, least)| self.attempt(|sheet| variant(sheet, least)))
    }

    pub fn accent(&self, index: usize) -> Colour {
        let cycle = [self.palette.primary, self.palette.second, self.palette.third];
        cycle[if self.style.colourful { index % cycle.len() } else { 0 }]
    }

    pub fn number(&self, index: usize) -> usize {
        self.points_before + index + 1
    }

    /// Adds a shape under a name made unique by counting.
    pub fn add(&mut self, kind: &str, shape: Shape) -> &mut Shape {
        let kin = self.shapes.iter().filter(|other| other.name.split(' ').next() == Some(kind));
        let name = format!("{kind} {}", kin.count() + 1);
        self.shapes.push_mut(Shape { name, ..shape })
    }

    pub fn paint(&mut self, kind: &str, frame: Frame, form: Form, fill: Colour) -> &mut Shape {
        self.add(kind, Shape { frame, form, fill: Some(fill), ..Shape::default() })
    }

    /// `None` if the text does not fit, so no layout can overflow by a slip in its sums.
    pub fn write(
        &mut self,
        kind: &str,
        role: Role,
        frame: Frame,
        text: Text,
    ) -> Option<&mut Shape> {
        let fits = text.fits(frame);
        fits.then(|| {
            self.add(kind, Shape { role, frame, content: Content::Text(text), ..Shape::default() })
        })
    }

    /// The click after those already on the slide.
    pub fn next_click(&self) -> usize {
        self.shapes.iter().filter_map(|shape| shape.click).max().map_or(0, |last| last + 1)
    }

    /// Body text that comes in with a click of its own.
    pub fn reveal(&mut self, kind: &str, frame: Frame, text: Text) -> Option<()> {
        let click = self.next_click();
        self.write(kind, Role::Body, frame, text)?.click = Some(click);
        Some(())
    }

    /// A plain area in the shape of the theme's cards.
    pub fn panel(&mut self, kind: &str, frame: Frame, fill: Colour) -> &mut Shape {
        let corner = self.style.corner.min(frame.h / 4.0);
        self.paint(kind, frame, Form::Preset(&self.style.card, Some(corner)), fill)
    }

    pub fn card(&mut self, frame: Frame, accent: Colour, edge: Edge) {
        let Style { outline, bar, corner, .. } = *self.style;
        // A school's background may be the very colour of a card.
        let outline = if self.master.foreign { outline.max(35) } else { outline };
        self.panel("卡片", frame, self.palette.card).line =
            (outline > 0).then(|| (accent.faded(outline), 1.0));
        let corner = corner.min(frame.h / 4.0);
        let strip = match edge {
            Edge::Left => Frame { w: bar, ..frame.inset(0.0, corner) },
            Edge::Top => Frame { h: bar, ..frame.inset(corner, 0.0) },
            Edge::None => return,
        };
        if bar > 0.0 {
            self.paint("色条", strip, Form::Rectangle, accent);
        }
    }

    pub fn glyph(&mut self, frame: Frame, icon: &Icon, colour: Colour) -> &mut Shape {
        self.paint("图标", frame, icon.form(), colour)
    }

    pub fn marker(&mut self, frame: Frame, mark: &Mark, accent: Colour) {
        let form = Form::Preset(&self.style.marker, Some(frame.h / 4.0));
        let frame = if self.style.marker == "hexagon" {
            frame.inset(-frame.w * 0.04, frame.h * 0.03)
        } else {
            frame
        };
        let on_accent = self.palette.on(accent);
        match mark {
            Mark::Icon(icon) => {
                let soft = self.style.soft_markers;
                self.paint("标记", frame, form, if soft { accent.faded(TINT) } else { accent });
                let side = frame.h * 0.6;
                self.glyph(frame.centred(side, side), icon, if soft { accent } else { on_accent });
            }
            Mark::Label(label) => {
                let size = (frame.h / 2.0).round().max(SMALLEST);
                self.label(frame, form, accent, label, size);
            }
        }
    }

    /// A filled shape with a number or a letter in it.
    pub fn label(
        &mut self,
        frame: Frame,
        form: Form,
        fill: Colour,
        label: &str,
        size: f32,
    ) -> &mut Shape {
        let text =
            Text::plain(label, Font::bold(size, self.palette.on(fill))).aligned(Align::Centre);
        let shape = self.paint("序号", frame, form, fill);
        shape.content = Content::Text(text);
        shape
    }

    /// A coloured panel with the slide's icon, to the left of a list; returns the rest of `area`.
    pub fn banner(&mut self, area: Frame) -> Frame {
        let (panel, rest) = area.cut_left((area.w * 0.25).round(), super::GAP);
        let (fill, ink) = self.strong();
        self.panel("图板", panel, fill);
        let side = panel.w.min(panel.h) * 0.8;
        for side in [side, side * 0.8] {
            self.paint(
                "光环",
                panel.centred(side, side),
                Form::Preset("ellipse", None),
                ink.faded(10),
            );
        }
        self.glyph(panel.centred(side * 0.52, side * 0.52), self.icon, ink);
        rest
    }

    /// The fill of a large coloured area and the colour on it. On a dark slide the primary colour
    /// is bright, and so much of it would glare.
    pub fn strong(&self) -> (Colour, Colour) {
        let palette = self.palette;
        match palette.paper.is_dark() {
            true => {
                let fill = palette.primary.faded(16).over(palette.card);
                (fill, palette.primary.legible_on(fill))
            }
            false => (palette.primary, palette.on(palette.primary)),
        }
    }
}
