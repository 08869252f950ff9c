//! A slide as a plain value: shapes with places, colours and text, and no XML.
//!
//! Lengths are points on a slide 540 high, whatever size the master really has.

use serde::Deserialize;

use super::palette::Colour;
use super::picture::Picture;
use crate::outline::Chart;

pub const HEIGHT: f32 = 540.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub struct Frame {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl Frame {
    pub const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    pub fn right(self) -> f32 {
        self.x + self.w
    }

    pub fn bottom(self) -> f32 {
        self.y + self.h
    }

    pub fn inset(self, across: f32, down: f32) -> Self {
        Self::new(self.x + across, self.y + down, self.w - 2.0 * across, self.h - 2.0 * down)
    }

    pub fn centred(self, w: f32, h: f32) -> Self {
        self.inset((self.w - w) / 2.0, (self.h - h) / 2.0)
    }

    /// The left `w` points, and what remains beyond a gap.
    pub fn cut_left(self, w: f32, gap: f32) -> (Self, Self) {
        (Self { w, ..self }, Self { x: self.x + w + gap, w: self.w - w - gap, ..self })
    }

    pub fn cut_top(self, h: f32, gap: f32) -> (Self, Self) {
        (Self { h, ..self }, Self { y: self.y + h + gap, h: self.h - h - gap, ..self })
    }

    pub fn columns(self, count: usize, gap: f32) -> Vec<Self> {
        let w = (self.w + gap) / count as f32 - gap;
        (0..count).map(|i| Self { x: self.x + i as f32 * (w + gap), w, ..self }).collect()
    }

    /// Rows that fill the frame, each at least as high as it needs: all alike where they can be.
    pub fn rows(self, needs: &[f32], gap: f32) -> Option<Vec<Self>> {
        let count = needs.len() as f32;
        let even = (self.h + gap) / count - gap;
        let spare = even - needs.iter().sum::<f32>() / count;
        let alike = needs.iter().all(|need| *need <= even);
        let mut rest = self;
        let rows = needs.iter().map(|need| {
            let row;
            (row, rest) = rest.cut_top(if alike { even } else { need + spare }, gap);
            row
        });
        (spare >= 0.0).then(|| rows.collect())
    }

    /// The largest centred frame of the given width-to-height ratio.
    pub fn fitted(self, aspect: f32) -> Self {
        let w = self.w.min(self.h * aspect);
        self.centred(w, w / aspect)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    #[default]
    Left,
    Centre,
    Right,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Anchor {
    Top,
    #[default]
    Middle,
    Bottom,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
    /// The theme's heading typeface rather than its body typeface.
    pub heading: bool,
    /// `None` leaves it to the master.
    pub colour: Option<Colour>,
}

impl Font {
    pub fn body(size: f32, colour: Colour) -> Self {
        Self { size, bold: false, heading: false, colour: Some(colour) }
    }

    pub fn bold(size: f32, colour: Colour) -> Self {
        Self { bold: true, ..Self::body(size, colour) }
    }

    pub fn heading(size: f32, colour: Colour) -> Self {
        Self { heading: true, ..Self::bold(size, colour) }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Paragraph {
    pub runs: Vec<(String, Font)>,
    pub space_before: f32,
    pub bullet: Option<Colour>,
}

impl Paragraph {
    pub fn new(text: &str, font: Font) -> Self {
        Self::default().and(text, font)
    }

    /// Adds a run. Line ends and control characters become spaces, so a run is always one line.
    pub fn and(mut self, text: &str, font: Font) -> Self {
        if !text.is_empty() {
            self.runs.push((text.replace(char::is_control, " "), font));
        }
        self
    }

    pub fn spaced(self, space_before: f32) -> Self {
        Self { space_before, ..self }
    }

    pub fn size(&self) -> f32 {
        self.runs.iter().map(|(_, font)| font.size).fold(0.0, f32::max)
    }

    pub fn indent(&self) -> f32 {
        self.bullet.map_or(0.0, |_| self.size())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Text {
    pub paragraphs: Vec<Paragraph>,
    pub align: Align,
    pub anchor: Anchor,
}

impl Text {
    pub fn new(paragraphs: impl IntoIterator<Item = Paragraph>) -> Self {
        let mut paragraphs: Vec<_> =
            paragraphs.into_iter().filter(|p| !p.runs.is_empty()).collect();
        // Programs disagree on whether the first paragraph keeps its space.
        if let Some(first) = paragraphs.first_mut() {
            first.space_before = 0.0;
        }
        Self { paragraphs, ..Self::default() }
    }

    pub fn plain(text: &str, font: Font) -> Self {
        Self::new([Paragraph::new(text, font)])
    }

    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }
}

#[derive(Debug, Clone, Default)]
pub enum Form {
    #[default]
    Rectangle,
    /// A DrawingML preset, with its corner or point size in points.
    Preset(&'static str, Option<f32>),
    /// SVG path data of absolute `M`, `L`, `Q`, `C` and `Z`, and the frame that it is drawn in.
    Path(&'static str, Frame),
}

/// Whether a shape fills one of the layout's placeholders.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Ornament,
    Title,
    /// Takes the layout's next body placeholder, if one is left.
    Body,
    /// Content that is never a placeholder.
    Free,
}

#[derive(Debug, Clone, Default)]
pub enum Content {
    #[default]
    Nothing,
    Text(Text),
    Picture(Picture),
    Table(Table),
    Chart(Plot),
}

#[derive(Debug, Clone, Default)]
pub struct Shape {
    /// Unique on its slide and the same from one run to the next, which merging relies on.
    pub name: String,
    pub role: Role,
    pub frame: Frame,
    pub form: Form,
    pub fill: Option<Colour>,
    /// The far colour of a gradient, and its direction in degrees.
    pub fade_to: Option<(Colour, f32)>,
    pub line: Option<(Colour, f32)>,
    pub content: Content,
    /// The click, from 0, that brings it in.
    pub click: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Table {
    pub widths: Vec<f32>,
    /// Each row's height, fill and cells.
    pub rows: Vec<(f32, Colour, Vec<Text>)>,
    pub rule: Colour,
}

impl Table {
    /// A cell's margins, across and down.
    pub const PADDING: (f32, f32) = (12.0, 5.0);
}

#[derive(Debug, Clone)]
pub struct Plot {
    pub chart: Chart,
    /// Bars lie on their sides, for long category names.
    pub sideways: bool,
    /// Values stand beside the data, in place of a value axis.
    pub labelled: bool,
    /// Every how many categories one is named.
    pub stride: usize,
    pub font: Font,
    pub colours: Vec<Colour>,
    pub ground: Colour,
}
