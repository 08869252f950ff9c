//! One picture that shows a presenter as lessons will: in each shape, and for a drawn character
//! with each of its mouths.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage, RgbaImage};

use super::card::share;
use super::drawn::Drawn;
use super::library::{Choice, choose};
use super::{Performance, replay};
use crate::canvas::Shape;
use crate::config::AvatarSettings;
use crate::error::Result;
use crate::units::Size;

const PAPER: Rgb<u8> = Rgb([0xf1, 0xf3, 0xf6]);
const WIDTH: u32 = 1560;
const HEIGHT: u32 = 800;
/// Each shape with its left and top edges, its width and its height.
const VIEWS: [(Shape, [u32; 4]); 3] = [
    (Shape::Corner, [20, 20, 584, 780]),
    (Shape::Circle, [650, 190, 420, 420]),
    (Shape::Panel, [1120, 40, 404, 720]),
];
const FACE: Size = Size { width: 296, height: 296 };
const FACES: u32 = 9;
const FACES_IN_A_ROW: u32 = 5;

/// A PNG. No engine is needed: a likeness is shown as it was filmed.
pub fn preview(settings: &AvatarSettings) -> Result<Vec<u8>> {
    let sheet = match choose(settings)? {
        (Choice::Drawn(character), style) => {
            let drawn = Drawn::new(character, style.backdrop);
            let pitch = WIDTH / FACES_IN_A_ROW;
            let height = HEIGHT + 16 + pitch * FACES.div_ceil(FACES_IN_A_ROW);
            let mut sheet = views(height, |size, shape| drawn.expressions(size, shape))?;
            let mut faces = drawn.expressions(FACE, Shape::Circle)?;
            for index in 0..FACES {
                faces.next_frame()?;
                let (column, row) = (index % FACES_IN_A_ROW, index / FACES_IN_A_ROW);
                lay(&mut sheet, faces.picture(), 8 + column * pitch, HEIGHT + 16 + row * pitch);
            }
            sheet
        }
        (Choice::Filmed(subject), style) => {
            let scratch = tempfile::tempdir()?;
            let video = subject.likeness(scratch.path())?.video();
            views(HEIGHT, |size, shape| replay(&video, size, shape, style.clone()))?
        }
    };
    let mut png = Cursor::new(Vec::new());
    sheet.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

fn views(height: u32, perform: impl Fn(Size, Shape) -> Result<Performance>) -> Result<RgbImage> {
    let mut sheet = RgbImage::from_pixel(WIDTH, height, PAPER);
    for (shape, [x, y, width, height]) in VIEWS {
        let mut performance = perform(Size { width, height }, shape)?;
        performance.next_frame()?;
        lay(&mut sheet, performance.picture(), x, y);
    }
    Ok(sheet)
}

fn lay(sheet: &mut RgbImage, picture: &RgbaImage, left: u32, top: u32) {
    for (x, y, over) in picture.enumerate_pixels() {
        for (under, part) in sheet[(left + x, top + y)].0.iter_mut().zip(over.0) {
            *under = part.saturating_add(share(*under, 255 - over[3]));
        }
    }
}
