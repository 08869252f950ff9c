//! What a slide is resolved into: filled paths in pixels, painted back to front. Nothing here knows
//! about any deck format.

pub mod bitmap;
pub mod metafile;
mod metafile_repair;
mod metafile_text;
pub mod shadow;

use std::sync::Arc;

use image::RgbaImage;
use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Stroke, StrokeOpts};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::peniko::{Extend, Fill, ImageQuality, ImageSampler};
use vello_cpu::{
    Image, ImageSource, PaintType, Pixmap, PixmapMut, RasterizerSettings, RenderContext, Resources,
    TargetInit,
};

use crate::units::Size;

pub type Colour = AlphaColor<Srgb>;

/// Paths that reach further than this, in pixels, are not flattened: their cost has no bound.
const REACH: Rect = Rect::new(-1e6, -1e6, 1e6, 1e6);
const MOST_DASHES: f64 = 10_000.0;

/// A colour, gradient or bitmap, and the transform from its own space to pixels.
#[derive(Clone)]
pub struct Ink {
    pub paint: PaintType,
    pub place: Affine,
}

impl From<Colour> for Ink {
    fn from(colour: Colour) -> Self {
        Self { paint: colour.into(), place: Affine::IDENTITY }
    }
}

impl Ink {
    pub fn bitmap(pixmap: Arc<Pixmap>, place: Affine, extend: Extend) -> Self {
        let sampler = ImageSampler {
            x_extend: extend,
            y_extend: extend,
            quality: ImageQuality::Medium,
            alpha: 1.0,
        };
        Self { paint: Image { image: ImageSource::Pixmap(pixmap), sampler }.into(), place }
    }
}

#[derive(Clone)]
pub struct Region {
    pub path: BezPath,
    pub rule: Fill,
}

#[derive(Clone)]
pub struct Mark {
    pub region: Region,
    pub ink: Ink,
    /// The mark shows only inside all of these.
    pub clips: Vec<Arc<Region>>,
}

impl Mark {
    pub fn new(path: BezPath, ink: Ink) -> Self {
        Self { region: Region { path, rule: Fill::NonZero }, ink, clips: Vec::new() }
    }
}

pub fn bounds(marks: &[Mark]) -> Option<Rect> {
    marks.iter().map(|mark| mark.region.path.control_box()).reduce(|a, b| a.union(b))
}

/// How much a transform enlarges lengths, on average.
pub fn zoom(place: Affine) -> f64 {
    place.determinant().abs().sqrt()
}

fn in_reach(path: &BezPath) -> bool {
    path.is_finite() && REACH.contains_rect(path.control_box())
}

/// Moves a path of level and upright lines onto the pixel grid plus `offset`, so that its edges are
/// sharp and neighbours meet without a seam. Any other path is left alone.
fn snap(path: &mut BezPath, offset: f64) {
    let upright = |a: Point, b: Point| (a.x - b.x).abs() < 0.01 || (a.y - b.y).abs() < 0.01;
    if path.elements().len() > 6
        || !path.segments().all(|s| s.as_line().is_some_and(|line| upright(line.p0, line.p1)))
    {
        return;
    }
    for element in path.elements_mut() {
        if let PathEl::MoveTo(point) | PathEl::LineTo(point) = element {
            *point = (*point - (offset, offset)).round() + (offset, offset);
        }
    }
}

/// A shape's inside, with sharp edges if it is a rectangle that is no hairline.
pub fn crisp(mut path: BezPath) -> BezPath {
    if path.control_box().size().min_side() >= 1.0 {
        snap(&mut path, 0.0);
    }
    path
}

/// The area that a pen covers along `path`. It is never thinner than a pixel.
pub fn stroked(mut path: BezPath, mut pen: Stroke) -> BezPath {
    if !in_reach(&path) {
        return BezPath::new();
    }
    pen.width = pen.width.clamp(1.0, 1e4);
    snap(&mut path, pen.width.round() % 2.0 / 2.0);
    let period: f64 = pen.dash_pattern.iter().sum();
    if !pen.dash_pattern.is_empty() && !(0.0..MOST_DASHES).contains(&(path.perimeter(1.0) / period))
    {
        pen.dash_pattern.clear();
    }
    kurbo::stroke(path, &pen, &StrokeOpts::default(), 0.05)
}

/// Paints each mark, moved by its transform, on white.
pub fn picture<'a>(marks: impl Iterator<Item = (&'a Mark, Affine)>, size: Size) -> RgbaImage {
    on_white(record(marks, size.width as u16, size.height as u16))
}

pub fn on_white(mut context: RenderContext) -> RgbaImage {
    let (width, height) = (context.width(), context.height());
    let mut image = RgbaImage::new(width.into(), height.into());
    let target = PixmapMut::new(width, height, &mut image).expect("four bytes for each pixel");
    let target_init = TargetInit::Clear(Colour::WHITE);
    context.flush();
    let settings = RasterizerSettings { target_init, ..RasterizerSettings::default() };
    context.render_with(target, &mut Resources::default(), settings);
    image
}

fn record<'a>(
    marks: impl Iterator<Item = (&'a Mark, Affine)>,
    width: u16,
    height: u16,
) -> RenderContext {
    let mut context = RenderContext::new(width, height);
    // Neighbouring marks mostly share their clips, which are costly to set up.
    let (mut clips, mut clips_moved): (&[Arc<Region>], _) = (&[], Affine::IDENTITY);
    for (mark, moved) in marks {
        if !in_reach(&mark.region.path) || !mark.clips.iter().all(|clip| in_reach(&clip.path)) {
            continue;
        }
        let pairs = clips.iter().zip(&mark.clips);
        let kept = pairs.take_while(|(a, b)| Arc::ptr_eq(a, b) && moved == clips_moved).count();
        (kept..clips.len()).for_each(|_| context.pop_clip());
        context.set_transform(moved);
        for clip in &mark.clips[kept..] {
            context.set_fill_rule(clip.rule);
            context.push_clip_path(&clip.path);
        }
        (clips, clips_moved) = (&mark.clips, moved);
        context.set_fill_rule(mark.region.rule);
        context.set_paint(mark.ink.paint.clone());
        context.set_paint_transform(mark.ink.place);
        context.fill_path(&mark.region.path);
    }
    clips.iter().for_each(|_| context.pop_clip());
    context.flush();
    context
}

/// A repeating tile of 8 × 8 dots, each `dot` pixels wide, in `fore` wherever `inked` says.
pub fn pattern(fore: Colour, ground: Colour, dot: f64, inked: &dyn Fn(u16, u16) -> bool) -> Ink {
    let dot = dot.round().clamp(1.0, 8.0) as u16;
    let mut tile = Pixmap::new(8 * dot, 8 * dot);
    for (x, y) in (0..8 * dot).flat_map(|y| (0..8 * dot).map(move |x| (x, y))) {
        let colour = if inked(x / dot, y / dot) { fore } else { ground };
        tile.set_pixel(x, y, colour.premultiply().to_rgba8());
    }
    Ink::bitmap(Arc::new(tile), Affine::IDENTITY, Extend::Repeat)
}
