//! Pictures, as shapes, fills and bullets: cropped, recoloured, and stretched or tiled.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::ensure;
use image::DynamicImage;
use kurbo::{Affine, BezPath, Insets, Rect, Shape};
use vello_cpu::peniko::{Extend, Fill};
use vello_cpu::{PaintType, Pixmap};

use super::package::OUTSIDE;
use super::painter::Painter;
use super::recolour::Recolour;
use super::shapes::Frame;
use super::slide::Styled;
use super::xml::Element;
use crate::deck::limits::{self, PastLimit};
use crate::deck::paint::{Ink, Mark, Region, bitmap, crisp, metafile};
use crate::error::Result;
use crate::units::Size;

const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
const LONGEST_SIDE: f64 = 4096.0;
/// However small it is shown, a metafile counts as this many pixels.
const METAFILE_COST: f64 = 100_000.0;
/// A tile's pixel, in points.
const TILE_PIXEL: f64 = 0.75;

/// The bitmaps used last. Backgrounds and logos recur on every slide, and decoding is their cost.
#[derive(Default)]
pub struct Recent(Mutex<VecDeque<(String, Arc<Pixmap>)>>);

impl Recent {
    const BYTES: usize = 48 << 20;

    fn get_or_make(
        &self,
        key: String,
        make: impl FnOnce() -> Result<Arc<Pixmap>>,
    ) -> Result<Arc<Pixmap>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found =
            lock().iter().find(|(other, _)| *other == key).map(|(_, pixmap)| pixmap.clone());
        let pixmap = found.map_or_else(make, Ok)?;
        let (mut kept, mut bytes) = (lock(), 0);
        kept.retain(|(other, _)| *other != key);
        kept.push_front((key, pixmap.clone()));
        kept.retain(|(_, pixmap)| {
            bytes += pixmap.data_as_u8_slice().len().max(1 << 16);
            bytes <= Self::BYTES
        });
        Ok(pixmap)
    }
}

impl Painter<'_> {
    /// Fills `path` with the picture of a `blipFill` or `buBlip`.
    pub fn picture(&mut self, fill: Styled, path: BezPath, frame: Frame) -> Vec<Mark> {
        let Some(blip) = fill.find("blip") else { return Vec::new() };
        let sources = [blip.element.get(":embed"), blip.element.get(":link")];
        let Some(part) =
            sources.into_iter().flatten().find(|part| self.slide.deck.package.has(part))
        else {
            self.not_drawn(match sources.contains(&Some(OUTSIDE)) {
                true => "图片只是链接，没有存在课件里",
                false => "课件里缺少这张图片",
            });
            return Vec::new();
        };
        self.try_picture(part, fill.element, blip, path, frame).unwrap_or_else(|error| {
            match error.downcast_ref::<PastLimit>() {
                Some(limit) => self.not_drawn(&limit.0),
                None => self.not_drawn("图片已损坏，或者是不支持的格式"),
            }
            Vec::new()
        })
    }

    fn try_picture(
        &mut self,
        part: &str,
        fill: &Element,
        blip: Styled,
        path: BezPath,
        frame: Frame,
    ) -> Result<Vec<Mark>> {
        let deck = self.slide.deck;
        let load = || deck.package.bytes(part, limits::PICTURE_BYTES);
        let recolour = Recolour::of(blip, self.slide);
        let local = self.to_pixels * frame.place;
        if let Some(tile) = fill.find("tile") {
            let make = || bitmap::pixmap(recolour.apply(bitmap::decode(&load()?)?));
            let pixmap = deck.pictures.get_or_make(format!("{part} {recolour:?}"), make)?;
            self.claim(u64::from(pixmap.width()) * u64::from(pixmap.height()))?;
            let [x, y] =
                ["sx", "sy"].map(|key| tile.fraction(key).unwrap_or(1.0).max(0.001) * TILE_PIXEL);
            let offset = (tile.points("tx").unwrap_or(0.0), tile.points("ty").unwrap_or(0.0));
            let place = local * Affine::translate(offset) * Affine::scale_non_uniform(x, y);
            let extend =
                if tile.get("flip") == Some("xy") { Extend::Reflect } else { Extend::Repeat };
            return Ok(vec![Mark::new(path, Ink::bitmap(pixmap, place, extend))]);
        }

        // `whole` takes the uncropped picture, as a unit square, to pixels.
        let (crop, target) =
            (inset_square(fill.find("srcRect")), inset_square(fill.find("stretch/fillRect")));
        let kept = crop.intersect(UNIT);
        let whole = local * onto(frame.size.to_rect()) * onto(target) * onto(crop).inverse();
        let shown = crisp(whole * kept.to_path(1.0));
        if !whole.is_finite() || kept.is_zero_area() || !shown.control_box().overlaps(self.canvas) {
            return Ok(Vec::new());
        }
        let within = Region { path, rule: Fill::NonZero };
        if deck.package.begins(part, ooxml_metafile::is_metafile) {
            self.claim(shown.control_box().intersect(self.canvas).area().max(METAFILE_COST) as u64)?;
            let mut replay = metafile::replay(load()?, whole, within, self.fonts)?;
            self.missing.extend(replay.missing_glyphs);
            if !replay.complete {
                self.simplified("图中有一部分没有画出");
            }
            for mark in &mut replay.marks {
                if let PaintType::Solid(colour) = &mut mark.ink.paint {
                    colour.components = recolour.colour(colour.components);
                }
            }
            return Ok(replay.marks);
        }

        let mut place = whole * onto(kept);
        let [a, b, c, d, ..] = place.as_coeffs();
        if b.abs() + c.abs() < 0.01 && a > 1.0 && d > 1.0 {
            place = onto(shown.control_box());
        }
        let [a, b, c, d, ..] = place.as_coeffs();
        let [width, height] =
            [a.hypot(b), c.hypot(d)].map(|side| side.round().clamp(1.0, LONGEST_SIDE));
        self.claim((width * height) as u64)?;
        let size = Size { width: width as u32, height: height as u32 };
        let pixmap =
            deck.pictures.get_or_make(format!("{part} {kept:?} {size:?} {recolour:?}"), || {
                let image = recolour.apply(cropped(bitmap::decode(&load()?)?, kept));
                bitmap::pixmap(bitmap::resized(image, size)?)
            })?;
        let ink = Ink::bitmap(
            pixmap,
            place * Affine::scale_non_uniform(1.0 / width, 1.0 / height),
            Extend::Pad,
        );
        let clips = if within.path == shown { Vec::new() } else { vec![Arc::new(within)] };
        Ok(vec![Mark { clips, ..Mark::new(shown, ink) }])
    }

    fn claim(&mut self, pixels: u64) -> Result<()> {
        ensure!(self.reserve(pixels), PastLimit("这一页的图片太多".into()));
        Ok(())
    }
}

fn inset_square(sides: Option<&Element>) -> Rect {
    let [l, t, r, b] =
        ["l", "t", "r", "b"].map(|key| sides.and_then(|s| s.fraction(key)).unwrap_or(0.0));
    UNIT - Insets::new(l, t, r, b)
}

/// Takes the unit square to `rect`.
fn onto(rect: Rect) -> Affine {
    Affine::new([rect.width(), 0.0, 0.0, rect.height(), rect.x0, rect.y0])
}

fn cropped(image: DynamicImage, kept: Rect) -> DynamicImage {
    if kept == UNIT {
        return image;
    }
    let whole = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
    let rect = onto(whole).transform_rect_bbox(kept).round();
    let (x, y) = (rect.x0.min(whole.x1 - 1.0), rect.y0.min(whole.y1 - 1.0));
    image.crop_imm(x as u32, y as u32, rect.width().max(1.0) as u32, rect.height().max(1.0) as u32)
}
