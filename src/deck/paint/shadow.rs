//! Shadows and glows: the blurred silhouette of some marks, made once as a small bitmap.

use std::sync::Arc;

use image::GrayImage;
use kurbo::{Affine, Rect, Shape};
use vello_cpu::peniko::Extend;
use vello_cpu::{Pixmap, Resources};

use super::{Colour, Ink, Mark, bounds, record};

/// A wider blur is made at a lower resolution, which costs less and looks the same.
const WIDEST_SIGMA: f64 = 2.0;

pub struct Shadow {
    pub colour: Colour,
    /// The blur's radius, in pixels.
    pub blur: f64,
    pub moved: Affine,
    /// Above 1 the silhouette grows, as a glow does.
    pub gain: f32,
}

impl Shadow {
    /// The part inside `frame` of the shadow of `marks`, and the pixels that it takes to hold.
    pub fn cast(&self, marks: &[Mark], frame: Rect) -> Option<(Mark, u64)> {
        let sigma = self.blur.clamp(0.0, 400.0) / 2.5;
        let margin = 3.0 * sigma + 1.0;
        let area = self.moved.transform_rect_bbox(bounds(marks)?).intersect(frame.inset(margin));
        let area = area.inset(margin).expand();
        let step = (sigma / WIDEST_SIGMA).max(1.0);
        let [width, height] = [area.width(), area.height()].map(|side| (side / step).ceil() as u16);
        if width == 0 || height == 0 || !area.overlaps(frame) {
            return None;
        }
        let place = Affine::translate(area.origin().to_vec2()) * Affine::scale(step);
        let moved = place.inverse() * self.moved;
        let mut pixmap = Pixmap::new(width, height);
        let silhouette = record(marks.iter().map(|mark| (mark, moved)), width, height);
        silhouette.render(&mut pixmap, &mut Resources::default());

        let alphas = pixmap.data().iter().map(|pixel| pixel.a).collect();
        let mut alphas = GrayImage::from_raw(width.into(), height.into(), alphas)?;
        if sigma > 0.5 {
            alphas = image::imageops::fast_blur(&alphas, (sigma / step) as f32);
        }
        let tints: [_; 256] = std::array::from_fn(|alpha| {
            let share = (alpha as f32 / 255.0 * self.gain).min(1.0);
            self.colour.multiply_alpha(share).premultiply().to_rgba8()
        });
        for (pixel, alpha) in pixmap.data_mut().iter_mut().zip(alphas.as_raw()) {
            *pixel = tints[usize::from(*alpha)];
        }
        pixmap.set_may_have_transparency(true);
        let ink = Ink::bitmap(Arc::new(pixmap), place, Extend::Pad);
        Some((Mark::new(area.to_path(1.0), ink), u64::from(width) * u64::from(height)))
    }
}
