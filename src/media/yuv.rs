//! The picture as the encoder takes it: 4:2:0, BT.709, limited range.
//!
//! It is kept from frame to frame and only changed rectangles are converted, which FFmpeg's own
//! converter cannot do.

use ffmpeg_next::format::Pixel;
use ffmpeg_next::frame;
use image::RgbaImage;

use crate::units::{Rect, Size};

/// The weights of red, green and blue, in 32768ths.
const LUMA: [i32; 3] = [5983, 20127, 2032];
const BLUE: [i32; 3] = [-3298, -11094, 14392];
const RED: [i32; 3] = [14392, -13073, -1319];

pub struct Yuv(pub(super) frame::Video);

impl Yuv {
    /// Its content is undefined until all of it has been updated once.
    pub fn new(size: Size) -> Self {
        Self(frame::Video::new(Pixel::YUV420P, size.width, size.height))
    }

    /// Converts a rectangle of `picture`, which has this one's size, widened to even edges.
    pub fn update(&mut self, picture: &RgbaImage, area: Rect) {
        let even = |start: u32, length: u32| {
            (start & !1) as usize..(start + length).next_multiple_of(2) as usize
        };
        let (columns, rows) = (even(area.x, area.width), even(area.y, area.height));
        let pixels = picture.as_raw().as_chunks::<4>().0;
        let row = |y: usize| &pixels[y * picture.width() as usize..][columns.clone()];
        for y in rows.clone().step_by(2) {
            // Most of a slide's rows are like those above them.
            let repeats = y > rows.start && row(y) == row(y - 2) && row(y + 1) == row(y - 1);
            for (plane, line) in [(0, y), (0, y + 1), (1, y / 2), (2, y / 2)] {
                let (stride, shift) = (self.0.stride(plane), plane.min(1));
                let start = line * stride + (columns.start >> shift);
                let span = start..start + (columns.len() >> shift);
                let data = self.0.data_mut(plane);
                match plane {
                    _ if repeats => {
                        let above = (2 >> shift) * stride;
                        data.copy_within(span.start - above..span.end - above, start);
                    }
                    0 => luma(row(line), &mut data[span]),
                    1 => chroma(row(y), row(y + 1), BLUE, &mut data[span]),
                    _ => chroma(row(y), row(y + 1), RED, &mut data[span]),
                }
            }
        }
    }

    /// The mean of the squared differences in brightness.
    pub fn luma_error(&self, other: &Self) -> f64 {
        let squares = self.luma_rows().zip(other.luma_rows()).map(|(ours, theirs)| {
            let row = ours.iter().zip(theirs).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2));
            u64::from(row.sum::<u32>())
        });
        squares.sum::<u64>() as f64 / f64::from(self.0.width() * self.0.height())
    }

    fn luma_rows(&self) -> impl Iterator<Item = &[u8]> {
        self.0.data(0).chunks(self.0.stride(0)).map(|row| &row[..self.0.width() as usize])
    }
}

fn luma(pixels: &[[u8; 4]], output: &mut [u8]) {
    for (&pixel, output) in pixels.iter().zip(output) {
        let pixel = i32::from_le_bytes(pixel);
        let sum =
            LUMA[0] * (pixel & 255) + LUMA[1] * (pixel >> 8 & 255) + LUMA[2] * (pixel >> 16 & 255);
        *output = ((sum + (33 << 14)) >> 15) as u8;
    }
}

#[inline(always)]
fn chroma(upper: &[[u8; 4]], lower: &[[u8; 4]], weights: [i32; 3], output: &mut [u8]) {
    const ALTERNATE: u32 = 0x00ff_00ff;
    let pairs = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
    for ((upper, lower), output) in pairs.zip(output) {
        let (a, b) = (u32::from_le_bytes(upper[0]), u32::from_le_bytes(upper[1]));
        let (c, d) = (u32::from_le_bytes(lower[0]), u32::from_le_bytes(lower[1]));
        // Red and blue are summed side by side in one word.
        let outer = (a & ALTERNATE) + (b & ALTERNATE) + (c & ALTERNATE) + (d & ALTERNATE);
        let green = ((a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00)) >> 8;
        let sum = weights[0] * (outer & 0x3ff) as i32
            + weights[1] * (green & 0x3ff) as i32
            + weights[2] * (outer >> 16 & 0x3ff) as i32;
        *output = ((sum + (257 << 16)) >> 17) as u8;
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    const SIZE: Size = Size { width: 38, height: 22 };
    const WHOLE: Rect = Rect { x: 0, y: 0, width: SIZE.width, height: SIZE.height };

    fn converted(picture: &RgbaImage) -> Yuv {
        let mut yuv = Yuv::new(SIZE);
        yuv.update(picture, WHOLE);
        yuv
    }

    fn values(yuv: &Yuv) -> Vec<u8> {
        let rows = |plane| {
            let width = yuv.0.plane_width(plane) as usize;
            yuv.0.data(plane).chunks(yuv.0.stride(plane)).flat_map(move |row| &row[..width])
        };
        (0..3).flat_map(rows).copied().collect()
    }

    #[test]
    fn colour_bars_have_their_bt709_values() {
        for ([red, green, blue], expected) in [
            ([255, 255, 255], [235, 128, 128]),
            ([0, 0, 0], [16, 128, 128]),
            ([255, 0, 0], [63, 102, 240]),
            ([0, 255, 0], [173, 42, 26]),
            ([0, 0, 255], [32, 240, 118]),
        ] {
            let colour = Rgba([red, green, blue, 255]);
            let yuv = converted(&RgbaImage::from_pixel(SIZE.width, SIZE.height, colour));
            assert_eq!([0, 1, 2].map(|plane| yuv.0.data(plane)[yuv.0.stride(plane) * 9]), expected);
        }
    }

    #[test]
    fn updating_rectangles_equals_converting_everything() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut picture = RgbaImage::new(SIZE.width, SIZE.height);
        let mut yuv = converted(&picture);
        for _ in 0..300 {
            let (x, y) = (random.u32(..SIZE.width), random.u32(..SIZE.height));
            let (width, height) = (random.u32(1..=SIZE.width - x), random.u32(1..=SIZE.height - y));
            let patch = RgbaImage::from_pixel(width, height, Rgba(random.u32(..).to_le_bytes()));
            image::imageops::replace(&mut picture, &patch, x.into(), y.into());
            yuv.update(&picture, Rect { x, y, width, height });
            assert_eq!(values(&yuv), values(&converted(&picture)));
        }
    }
}
