//! EMF and WMF pictures, which are how pasted diagrams and embedded objects are previewed. The
//! library replays them; this turns the replay into marks, so they stay sharp at any size.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Context;
use image::{DynamicImage, RgbaImage};
use kurbo::{Affine, BezPath, Cap, Join, Rect, Shape, Stroke};
use ooxml_metafile::drawing::{
    self, Bitmap, ClipChain, Hatch, LineCap, LineJoin, Op, Paint, PathCommand, Pixels, Rgba, Spread,
};
use vello_cpu::peniko::{Extend, Fill, Gradient};

use super::{
    Colour, Ink, Mark, Region, bitmap, crisp, metafile_repair, metafile_text, stroked, zoom,
};
use crate::canvas::fonts::Fonts;
use crate::error::Result;
use crate::units::Size;

pub struct Replay {
    pub marks: Vec<Mark>,
    /// False if the library left out records that it does not know.
    pub complete: bool,
    pub missing_glyphs: Vec<char>,
}

/// `place` maps the picture, as a unit square, to pixels. Nothing shows outside `within`.
pub fn replay(bytes: Vec<u8>, place: Affine, within: Region, fonts: &Fonts) -> Result<Replay> {
    let drawing = ooxml_metafile::replay(&metafile_repair::repaired(bytes))?;
    let place = place * Affine::scale_non_uniform(1.0 / drawing.width, 1.0 / drawing.height);
    let mut player =
        Player { place, within: Arc::new(within), clips: HashMap::new(), marks: Vec::new() };
    let mut missing_glyphs = Vec::new();
    for op in &drawing.ops {
        match op {
            Op::Shape(shape) => player.shape(shape)?,
            Op::Text(text) => {
                let path = place * metafile_text::outline(text, fonts, &mut missing_glyphs);
                player.push(Mark::new(path, player.ink(&text.fill)?), &text.clip);
            }
            Op::Image(image) => player.image(image)?,
        }
    }
    let complete = drawing.omissions.iter().all(|omission| omission.what.contains("estimated"));
    Ok(Replay { marks: player.marks, complete, missing_glyphs })
}

struct Player {
    place: Affine,
    within: Arc<Region>,
    clips: HashMap<*const ClipChain, Arc<Region>>,
    marks: Vec<Mark>,
}

impl Player {
    fn push(&mut self, mut mark: Mark, clip: &drawing::Clip) {
        for link in std::iter::successors(clip.as_ref(), |link| link.parent.as_ref()) {
            let region = self.clips.entry(Arc::as_ptr(link)).or_insert_with(|| {
                let mut path = crisp(self.place * path(&link.region.path));
                if link.region.exclude {
                    path.extend(self.within.path.control_box().path_elements(1.0));
                }
                Arc::new(Region { path, rule: rule(link.region.even_odd || link.region.exclude) })
            });
            mark.clips.push(region.clone());
        }
        mark.clips.push(self.within.clone());
        mark.clips.reverse();
        self.marks.push(mark);
    }

    fn shape(&mut self, shape: &drawing::Shape) -> Result<()> {
        let path = self.place * path(&shape.path);
        if let Some(fill) = &shape.fill {
            let region = Region { path: crisp(path.clone()), rule: rule(shape.even_odd) };
            self.push(Mark { region, ink: self.ink(fill)?, clips: Vec::new() }, &shape.clip);
        }
        if let Some(line) = &shape.stroke {
            let scale = zoom(self.place);
            let pen = Stroke::new(line.width * scale)
                .with_dashes(0.0, line.dash.iter().flatten().map(|length| length * scale))
                .with_caps(match line.cap {
                    LineCap::Butt => Cap::Butt,
                    LineCap::Round => Cap::Round,
                    LineCap::Square => Cap::Square,
                })
                .with_join(match line.join {
                    LineJoin::Miter => Join::Miter,
                    LineJoin::Round => Join::Round,
                    LineJoin::Bevel => Join::Bevel,
                });
            self.push(Mark::new(stroked(path, pen), self.ink(&line.paint)?), &shape.clip);
        }
        Ok(())
    }

    fn image(&mut self, image: &drawing::Image) -> Result<()> {
        let (width, height) = (f64::from(image.bitmap.width), f64::from(image.bitmap.height));
        let place = self.place * Affine::new(image.transform);
        let mut picture = decoded(&image.bitmap)?;
        // Sampling alone would make a picture that is shown smaller look ragged.
        let [a, b, c, d, ..] = place.as_coeffs();
        let shown = |side: f64, scale: f64| (side * scale.min(1.0)).ceil().max(1.0) as u32;
        let size = Size { width: shown(width, a.hypot(b)), height: shown(height, c.hypot(d)) };
        picture = bitmap::resized(picture, size)?;
        let mut pixmap = bitmap::pixmap(picture)?;
        if image.opacity < 1.0 {
            Arc::make_mut(&mut pixmap).multiply_alpha((image.opacity * 255.0) as u8);
        }
        let stretch = Affine::scale_non_uniform(
            width / f64::from(size.width),
            height / f64::from(size.height),
        );
        let path = crisp(place * Rect::new(0.0, 0.0, width, height).to_path(1.0));
        self.push(Mark::new(path, Ink::bitmap(pixmap, place * stretch, Extend::Pad)), &image.clip);
        Ok(())
    }

    fn ink(&self, paint: &Paint) -> Result<Ink> {
        Ok(match paint {
            Paint::Solid(rgba) => colour(*rgba).into(),
            Paint::Hatch { style, color, background, .. } => {
                let ground = background.map_or(Colour::TRANSPARENT, colour);
                super::pattern(colour(*color), ground, 1.0, &|x, y| match style {
                    Hatch::Horizontal => y == 0,
                    Hatch::Vertical => x == 0,
                    Hatch::ForwardDiagonal => x == y,
                    Hatch::BackwardDiagonal => x + y == 7,
                    Hatch::Cross => x == 0 || y == 0,
                    Hatch::DiagonalCross => x == y || x + y == 7,
                })
            }
            Paint::Pattern { tile, width, height } => {
                let (x, y) = (width / f64::from(tile.width), height / f64::from(tile.height));
                let place = self.place * Affine::scale_non_uniform(x, y);
                Ink::bitmap(bitmap::pixmap(decoded(tile)?)?, place, Extend::Repeat)
            }
            Paint::Linear(linear) => {
                let stops: Vec<_> =
                    linear.stops.iter().map(|&(at, c)| (at as f32, colour(c))).collect();
                let gradient = Gradient::new_linear(linear.start, linear.end)
                    .with_stops(&stops[..])
                    .with_extend(match linear.spread {
                        Spread::Pad => Extend::Pad,
                        Spread::Repeat => Extend::Repeat,
                        Spread::Reflect => Extend::Reflect,
                    });
                Ink { paint: gradient.into(), place: self.place }
            }
        })
    }
}

fn decoded(source: &Bitmap) -> Result<DynamicImage> {
    match &source.pixels {
        Pixels::Encoded { bytes, .. } => bitmap::decode(bytes),
        Pixels::Rgba(bytes) => {
            let image = RgbaImage::from_raw(source.width, source.height, bytes.clone());
            Ok(image.context("a metafile's bitmap is short")?.into())
        }
    }
}

fn colour(Rgba { r, g, b, a }: Rgba) -> Colour {
    Colour::from_rgba8(r, g, b, a)
}

fn rule(even_odd: bool) -> Fill {
    if even_odd { Fill::EvenOdd } else { Fill::NonZero }
}

fn path(commands: &[PathCommand]) -> BezPath {
    let mut path = BezPath::new();
    for command in commands.iter().skip_while(|c| !matches!(c, PathCommand::Move { .. })) {
        match *command {
            PathCommand::Move { x, y } => path.move_to((x, y)),
            PathCommand::Line { x, y } => path.line_to((x, y)),
            PathCommand::Quad { cpx, cpy, x, y } => path.quad_to((cpx, cpy), (x, y)),
            PathCommand::Cubic { cp1x, cp1y, cp2x, cp2y, x, y } => {
                path.curve_to((cp1x, cp1y), (cp2x, cp2y), (x, y));
            }
            PathCommand::Close => path.close_path(),
        }
    }
    path
}
