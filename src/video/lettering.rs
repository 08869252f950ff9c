//! Words laid over the picture: a line of subtitles, and the AI label.
//!
//! Both are white on a dark plate, which reads on any slide and from the back of a classroom.

use image::{Rgba, RgbaImage};

use super::paint;
use crate::canvas::{self, Face};
use crate::units::Rect;

pub const WHITE: [u8; 3] = [255; 3];
const PLATE: [f32; 3] = [16.0, 22.0, 34.0];
const OPACITY: f32 = 0.78;
/// The subtitles' type size, as a share of their band's height.
const SUBTITLE: f32 = 0.385;
/// The label's, as a share of the frame's short side. Its strokes then stand over 5% high.
const LABEL: f32 = 0.06;
/// The plate's height, its room on either side of the words and its corners' radius, in ems.
const HEIGHT: f32 = 1.56;
const PADDING: f32 = 0.55;
const RADIUS: f32 = 0.3;

/// Premultiplied pixels and their place in the frame.
pub struct Lettering {
    pub picture: RgbaImage,
    pub place: Rect,
}

/// A line that is too long for the band is set smaller, never cut.
pub fn subtitle(text: &str, band: Rect) -> Lettering {
    let text = text.replace(char::is_control, " ");
    let ems = canvas::text_width(&text, Face::Sans, 100.0) / 100.0 + 2.0 * PADDING;
    let size = (band.height as f32 * SUBTITLE).min(band.width as f32 / ems).floor().max(1.0);
    let mut picture = plate(&text, size);
    if picture.width() > band.width {
        // A character from one of the system's fonts was wider than it was reckoned.
        let height = (picture.height() * band.width / picture.width()).max(1);
        picture = image::imageops::thumbnail(&picture, band.width.max(1), height);
    }
    let x = band.x + band.width.saturating_sub(picture.width()) / 2;
    let y = band.y + band.height.saturating_sub(picture.height()) / 2;
    Lettering { place: paint::placed(&picture, x, y), picture }
}

/// "AI生成", in whichever top corner of `frame` has less on it, and never on the presenter.
pub fn label(frame: &RgbaImage, presenter: Option<Rect>) -> Lettering {
    let size = frame.width().min(frame.height()) as f32 * LABEL;
    let picture = plate("AI生成", size);
    let margin = (size / 3.0) as u32;
    let right = frame.width().saturating_sub(picture.width() + margin);
    let [right, left] = [right, margin].map(|x| paint::placed(&picture, x, margin));
    let edges = |place: Rect| -> usize {
        let sharp = |pair: &&[[u8; 4]]| pair[0][1].abs_diff(pair[1][1]) > 24;
        paint::rows(frame, place).map(|row| row.windows(2).filter(sharp).count()).sum()
    };
    let taken = presenter.is_some_and(|place| paint::intersection(place, right).is_some());
    let place = if taken || edges(left) + (size as usize) < edges(right) { left } else { right };
    Lettering { picture, place }
}

fn plate(text: &str, size: f32) -> RgbaImage {
    let mut words = canvas::draw_text(text, Face::Sans, size, WHITE);
    paint::premultiply(&mut words);
    let width = words.width() + (2.0 * PADDING * size) as u32;
    let height = words.height().max((HEIGHT * size) as u32);
    let radius = RADIUS * size;
    let tint = |cover: f32| {
        let [red, green, blue] = PLATE.map(|channel| (channel * OPACITY * cover) as u8);
        Rgba([red, green, blue, (255.0 * OPACITY * cover) as u8])
    };
    let mut plate = RgbaImage::from_pixel(width, height, tint(1.0));
    let corner = (radius.ceil() as u32).min(width / 2).min(height / 2);
    for (x, y) in (0..corner).flat_map(|x| (0..corner).map(move |y| (x, y))) {
        let [across, down] = [x, y].map(|at| (radius - at as f32 - 0.5).max(0.0));
        let pixel = tint((radius + 0.5 - across.hypot(down)).clamp(0.0, 1.0));
        for (x, y) in
            [(x, y), (width - 1 - x, y), (x, height - 1 - y), (width - 1 - x, height - 1 - y)]
        {
            plate.put_pixel(x, y, pixel);
        }
    }
    let place = paint::placed(&words, (width - words.width()) / 2, (height - words.height()) / 2);
    paint::over(&mut plate, place, &words, place);
    plate
}
