//! Turns one slide's fills and effects into marks, and keeps account of what could not be drawn.

use std::collections::BTreeSet;

use kurbo::{Affine, BezPath, Point, Rect, Vec2};
use vello_cpu::peniko::Gradient;

use super::shapes::Frame;
use super::slide::{Slide, Styled};
use crate::canvas::fonts::Fonts;
use crate::deck::limits;
use crate::deck::paint::shadow::Shadow;
use crate::deck::paint::{self, Colour, Ink, Mark};
use crate::error::Warning;
use crate::units::Size;

/// In ems.
const TEXT_SHADOW_REACH: f64 = 0.05;
const TEXT_SHADOW_OPACITY: f32 = 0.35;

/// Paths that its methods take and return are in pixels; frames are in points.
pub struct Painter<'a> {
    pub slide: &'a Slide<'a>,
    pub fonts: &'a Fonts,
    pub to_pixels: Affine,
    pub canvas: Rect,
    /// The name of the shape being drawn, for warnings.
    pub subject: String,
    pub missing: BTreeSet<char>,
    bitmap_room: u64,
    warnings: Vec<Warning>,
}

impl<'a> Painter<'a> {
    pub fn new(slide: &'a Slide<'a>, size: Size) -> Self {
        let canvas = Rect::new(0.0, 0.0, size.width.into(), size.height.into());
        let page = slide.deck.size;
        Self {
            slide,
            fonts: &slide.deck.fonts,
            to_pixels: Affine::scale_non_uniform(canvas.x1 / page.width, canvas.y1 / page.height),
            canvas,
            subject: "背景".into(),
            missing: BTreeSet::new(),
            bitmap_room: canvas.area().max(1920.0 * 1080.0) as u64 * limits::BITMAP_FRAMES,
            warnings: Vec::new(),
        }
    }

    /// Pixels in a point.
    pub fn zoom(&self) -> f64 {
        paint::zoom(self.to_pixels)
    }

    pub fn not_drawn(&mut self, why: &str) {
        self.warn("not_drawn", format!("“{}”没有画出：{why}", self.subject));
    }

    pub fn simplified(&mut self, how: &str) {
        self.warn("simplified", format!("“{}”：{how}", self.subject));
    }

    fn warn(&mut self, code: &str, message: String) {
        const MOST: usize = 20;
        let warning = Warning::new(code, message).slide(self.slide.number);
        if self.warnings.len() < MOST && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn into_warnings(mut self) -> Vec<Warning> {
        if !self.missing.is_empty() {
            let named = self.missing.iter().take(10).map(|c| format!("{c}（U+{:04X}）", *c as u32));
            let message = format!(
                "没有字体包含这些字符，画成了问号：{}",
                named.collect::<Vec<_>>().join("、")
            );
            self.warnings.push(Warning::new("missing_glyph", message).slide(self.slide.number));
        }
        self.warnings
    }

    /// Takes room for a bitmap, if the slide has any left.
    pub fn reserve(&mut self, pixels: u64) -> bool {
        let left = self.bitmap_room.checked_sub(pixels);
        self.bitmap_room = left.unwrap_or(0);
        left.is_some()
    }

    /// Fills `path`. A gradient or picture is laid out over `frame`.
    pub fn fill(&mut self, fill: Styled, path: BezPath, frame: Frame) -> Vec<Mark> {
        let ink = match fill.element.name.as_str() {
            "solidFill" => self.slide.colour_in(fill).map(Ink::from),
            "gradFill" => self.gradient(fill, frame),
            "pattFill" => self.pattern(fill),
            "blipFill" => return self.picture(fill, path, frame),
            _ => None,
        };
        ink.map(|ink| Mark::new(path, ink)).into_iter().collect()
    }

    fn gradient(&self, fill: Styled, mut frame: Frame) -> Option<Ink> {
        let stop = |element| {
            let colour = self.slide.colour_in(Styled { element, ..fill })?;
            Some((element.fraction("pos")?.clamp(0.0, 1.0) as f32, colour))
        };
        let mut stops: Vec<(f32, Colour)> =
            fill.element.inside("gsLst").iter().filter_map(stop).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (first, last) = (*stops.first()?, *stops.last()?);
        stops.insert(0, (0.0, first.1));
        stops.push((1.0, last.1));
        if fill.element.flag("rotWithShape") == Some(false) {
            let bounds = frame.bounds();
            frame =
                Frame { size: bounds.size(), place: Affine::translate(bounds.origin().to_vec2()) };
        }
        let (width, height) = (frame.size.width.max(0.1), frame.size.height.max(0.1));
        let unit_square = Affine::scale_non_uniform(width, height);
        let (gradient, space) = if let Some(path) = fill.element.find("path") {
            let side =
                |key| path.find("fillToRect").and_then(|focus| focus.fraction(key)).unwrap_or(0.0);
            let focus = Point::new(
                (side("l") + 1.0 - side("r")) / 2.0,
                (side("t") + 1.0 - side("b")) / 2.0,
            );
            let reach = Vec2::new(focus.x.max(1.0 - focus.x), focus.y.max(1.0 - focus.y));
            if path.get("path") == Some("circle") {
                let radius = (reach.x * width).hypot(reach.y * height);
                (Gradient::new_radial(unit_square * focus, radius as f32), Affine::IDENTITY)
            } else {
                // Rings that follow a rectangle or the shape are taken as ellipses.
                (Gradient::new_radial(focus, (reach.x.max(reach.y) * 1.15) as f32), unit_square)
            }
        } else {
            let line = fill.element.find("lin");
            let direction =
                Vec2::from_angle(line.and_then(|line| line.angle("ang")).unwrap_or(0.0));
            let (size, space) = match line.and_then(|line| line.flag("scaled")) {
                Some(true) => (Vec2::new(1.0, 1.0), unit_square),
                _ => (Vec2::new(width, height), Affine::IDENTITY),
            };
            let half = direction * (size.x * direction.x.abs() + size.y * direction.y.abs()) / 2.0;
            let centre = (size / 2.0).to_point();
            (Gradient::new_linear(centre - half, centre + half), space)
        };
        Some(Ink {
            paint: gradient.with_stops(&stops[..]).into(),
            place: self.to_pixels * frame.place * space,
        })
    }

    /// The 54 presets are told apart by the words in their names.
    fn pattern(&self, fill: Styled) -> Option<Ink> {
        let colour = |name| self.slide.colour_in(fill.find(name)?);
        let name = fill.element.get("prst").unwrap_or("pct50");
        let has = |word| name.contains(word);
        let period = if has("nar") {
            2
        } else if ["lt", "dk", "sm"].into_iter().any(has) {
            4
        } else {
            8
        };
        let on = |at: u16| {
            at % period
                < if has("wd") {
                    3
                } else if has("dk") {
                    2
                } else {
                    1
                }
        };
        let share = name.strip_prefix("pct").and_then(|share| share.parse::<u16>().ok());
        let inked = |x: u16, y: u16| match share {
            None if has("Check") => (2 * x / period + 2 * y / period).is_multiple_of(2),
            None if has("Dmnd") || has("diag") || has("trellis") => on(x + y) || on(8 + x - y),
            None if has("UpDiag") || has("upDiag") => on(x + y),
            None if has("Diag") => on(8 + x - y),
            None if has("Grid") || has("cross") || has("Brick") => on(x) || on(y),
            None if has("orz") => on(y),
            None if has("ert") => on(x),
            // An ordered dither: the bits of x ^ y and y, interleaved and reversed.
            _ => {
                let rank = (0..3)
                    .fold(0, |rank, bit| rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1);
                rank * 100 / 64 < share.unwrap_or(20)
            }
        };
        let (fore, ground) =
            (colour("fgClr").unwrap_or(Colour::BLACK), colour("bgClr").unwrap_or(Colour::WHITE));
        Some(paint::pattern(fore, ground, self.zoom() * 0.75, &inked))
    }

    /// The shadow and the glow that an `effectLst` puts behind `marks`. Old templates give
    /// all text a solid black shadow, which fills in Chinese strokes, so text of `type_size` gets a
    /// lighter and closer one.
    pub fn effects(
        &mut self,
        list: Option<Styled>,
        marks: &[Mark],
        type_size: Option<f64>,
    ) -> Vec<Mark> {
        let (Some(list), Some(bounds)) = (list, paint::bounds(marks)) else { return Vec::new() };
        let mut cast = Vec::new();
        for element in list.element.children.iter().rev() {
            if matches!(element.name.as_str(), "reflection" | "innerShdw" | "softEdge")
                && !element.attributes.iter().all(|(_, value)| value == "0")
            {
                self.simplified("倒影、内阴影和柔化边缘没有画出");
            }
            let length = |key| element.points(key).unwrap_or(0.0) * self.zoom();
            let Some(colour) = self.slide.colour_in(Styled { element, ..list }) else { continue };
            let shadow = match element.name.as_str() {
                "glow" => {
                    Shadow { colour, blur: length("rad") * 1.2, moved: Affine::IDENTITY, gain: 3.0 }
                }
                "outerShdw" | "prstShdw" => {
                    let furthest =
                        type_size.map_or(f64::MAX, |size| size * TEXT_SHADOW_REACH * self.zoom());
                    let strongest = if type_size.is_some() { TEXT_SHADOW_OPACITY } else { 1.0 };
                    let colour = colour.with_alpha(colour.components[3].min(strongest));
                    let side = element.get("algn").filter(|side| *side != "ctr");
                    let pick = |low, high, from: f64, to: f64| match side {
                        Some(side) if side.contains(low) => from,
                        Some(side) if side.contains(high) => to,
                        _ => from.midpoint(to),
                    };
                    let anchor = Vec2::new(
                        pick('l', 'r', bounds.x0, bounds.x1),
                        pick('t', 'b', bounds.y0, bounds.y1),
                    );
                    let [x, y] = ["sx", "sy"]
                        .map(|key| element.fraction(key).unwrap_or(1.0).clamp(-4.0, 4.0));
                    let slant = element.angle("kx").unwrap_or(0.0).tan().clamp(-4.0, 4.0);
                    let offset = Vec2::from_angle(element.angle("dir").unwrap_or(0.0))
                        * length("dist").min(furthest);
                    let moved = Affine::translate(anchor + offset)
                        * Affine::new([x, 0.0, slant * y, y, 0.0, 0.0])
                        * Affine::translate(-anchor);
                    Shadow { colour, blur: length("blurRad").min(furthest), moved, gain: 1.0 }
                }
                _ => continue,
            };
            if self.bitmap_room > 0
                && let Some((mark, pixels)) = shadow.cast(marks, self.canvas)
            {
                self.reserve(pixels);
                cast.push(mark);
            }
        }
        cast
    }
}
