//! What shows around a slide that does not fill the frame: a slate blue, and the slide's shadow.

use image::RgbaImage;

use super::paint;
use crate::canvas::Stage;
use crate::units::{Rect, Size};

/// Dark enough for a white slide to stand out, and light enough for a presenter's dark hair.
const TOP: [f32; 3] = [78.0, 92.0, 116.0];
const BOTTOM: [f32; 3] = [38.0, 47.0, 66.0];
/// How far the shadow reaches, as a share of the frame's height, and how dark it is at the edge.
const REACH: f32 = 0.03;
const DEPTH: f32 = 0.5;

/// The whole frame with the slide on it and nothing else. `slide` has the size of its place.
pub fn poster(slide: &RgbaImage, stage: &Stage) -> RgbaImage {
    if slide.dimensions() == (stage.frame.width, stage.frame.height) {
        return slide.clone();
    }
    let mut frame = backdrop(stage.frame);
    shade(&mut frame, stage.slide);
    let place = paint::placed(slide, stage.slide.x, stage.slide.y);
    if let Some(place) = paint::intersection(place, stage.slide) {
        paint::copy(slide, paint::whole(place.size()), &mut frame, place);
    }
    frame
}

pub fn backdrop(size: Size) -> RgbaImage {
    let mut frame = RgbaImage::new(size.width, size.height);
    for (y, row) in paint::rows_mut(&mut frame, paint::whole(size)).enumerate() {
        let share = y as f32 / size.height as f32;
        let channel = |c: usize| (TOP[c] + (BOTTOM[c] - TOP[c]) * share).round() as u8;
        row.fill([channel(0), channel(1), channel(2), 255]);
    }
    frame
}

fn shade(frame: &mut RgbaImage, slide: Rect) {
    let reach = frame.height() as f32 * REACH;
    // A blurred rectangle is the product of a blurred edge across and one down.
    let profile = |start: f32, length: u32, count: u32| -> Vec<f32> {
        let inside = |at: u32| (at as f32 - start).min(start + length as f32 - at as f32);
        let smooth = |t: f32| t * t * (3.0 - 2.0 * t);
        (0..count).map(|at| smooth((inside(at) / reach / 2.0 + 0.5).clamp(0.0, 1.0))).collect()
    };
    let across = profile(slide.x as f32, slide.width, frame.width());
    let down = profile(slide.y as f32 + reach / 4.0, slide.height, frame.height());
    let all = paint::placed(frame, 0, 0);
    for ((y, row), down) in (0..).zip(paint::rows_mut(frame, all)).zip(down) {
        let beside = (slide.y..slide.y + slide.height).contains(&y);
        let hidden = if beside { slide.x..slide.x + slide.width } else { 0..0 };
        for x in (0..hidden.start).chain(hidden.end..all.width).map(|x| x as usize) {
            let light = 1.0 - DEPTH * across[x] * down;
            if light < 1.0 {
                row[x][..3].iter_mut().for_each(|c| *c = (f32::from(*c) * light + 0.5) as u8);
            }
        }
    }
}
