//! Taking a green or blue screen out from behind a filmed presenter.

use image::RgbaImage;

use crate::presenter::card::share;
use crate::presenter::style::Screen;

/// How far a screen's own channel stands above the other two. A chalkboard stays below it.
const PLAINLY_A_SCREEN: u8 = 60;

pub struct Keyer {
    channel: usize,
    /// A pixel's opacity, by how far that channel stands above the others.
    opacity: [u8; 256],
}

impl Keyer {
    /// Learns the screen from the edges of the upper half of `picture`, where no shoulder is.
    pub fn find(picture: &RgbaImage, screen: Screen) -> Option<Self> {
        let channel = match screen {
            Screen::Auto | Screen::Green => 1,
            Screen::Blue => 2,
            Screen::None => return None,
        };
        let (width, height) = picture.dimensions();
        let at_edge = |x: u32, y: u32| y <= height / 2 && x.min(width - 1 - x) <= width / 16;
        let edges = picture.enumerate_pixels().filter(|&(x, y, _)| at_edge(x, y));
        let mut leads: Vec<u8> = edges.map(|(.., pixel)| lead(&pixel.0, channel)).collect();
        leads.sort_unstable();
        if screen == Screen::Auto && *leads.get(leads.len() / 4)? < PLAINLY_A_SCREEN {
            return None;
        }
        let strength = f32::from(*leads.get(leads.len() / 2)?.max(&(PLAINLY_A_SCREEN / 2)));
        // Clear well before the full strength, so that creases and shadows go too.
        let (solid, clear) = (strength * 0.15, strength * 0.68);
        let opacity = |lead: usize| ((clear - lead as f32) / (clear - solid) * 255.0) as u8;
        Some(Self { channel, opacity: std::array::from_fn(opacity) })
    }

    /// Clears the screen, and takes its tint off hair and skin.
    pub fn key(&self, picture: &mut RgbaImage) {
        let width = picture.width() as usize;
        let (pixels, _) = picture.as_chunks_mut::<4>();
        let mut matte = vec![0; pixels.len()];
        for (pixel, opacity) in pixels.iter_mut().zip(&mut matte) {
            let lead = lead(pixel, self.channel);
            pixel[self.channel] -= lead;
            *opacity = self.opacity[usize::from(lead)];
        }
        // Video keeps one colour for 2×2 pixels, which would leave steps all along the outline.
        let (mut columns, last) = (vec![0u16; width + 2], pixels.len() / width - 1);
        for (y, pixels) in pixels.chunks_mut(width).enumerate() {
            let [above, row, below] =
                [y.saturating_sub(1), y, last.min(y + 1)].map(|y| &matte[y * width..][..width]);
            for (x, column) in columns[1..=width].iter_mut().enumerate() {
                *column = u16::from(above[x]) + u16::from(row[x]) + u16::from(below[x]);
            }
            (columns[0], columns[width + 1]) = (columns[1], columns[width]);
            for (x, pixel) in pixels.iter_mut().enumerate() {
                // The outer third of the blur is dropped, and with it the fringe of the screen.
                let sum = columns[x] + columns[x + 1] + columns[x + 2];
                pixel[3] = share(pixel[3], (sum.saturating_sub(3 * 255) / 6) as u8);
            }
        }
    }
}

fn lead(pixel: &[u8; 4], channel: usize) -> u8 {
    pixel[channel].saturating_sub(pixel[0].max(pixel[3 - channel]))
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    fn keyer(wall: [u8; 3], screen: Screen) -> Option<Keyer> {
        let [r, g, b] = wall;
        Keyer::find(&RgbaImage::from_pixel(40, 60, Rgba([r, g, b, 255])), screen)
    }

    #[test]
    fn a_wall_or_a_chalkboard_is_no_screen() {
        for wall in [[230, 228, 220], [40, 92, 60], [30, 80, 200]] {
            assert!(keyer(wall, Screen::Auto).is_none(), "{wall:?}");
        }
        assert!(keyer([0, 177, 64], Screen::None).is_none());
    }

    #[test]
    fn shadows_go_and_skin_stays() {
        for (wall, shadow, screen) in [
            ([20, 180, 64], [15, 125, 45], Screen::Auto),
            ([20, 70, 200], [15, 50, 140], Screen::Blue),
        ] {
            let keyer = keyer(wall, screen).unwrap();
            let keyed = |[r, g, b]: [u8; 3]| {
                let mut picture = RgbaImage::from_pixel(1, 1, Rgba([r, g, b, 255]));
                keyer.key(&mut picture);
                picture[(0, 0)].0
            };
            assert_eq!((keyed(wall)[3], keyed(shadow)[3]), (0, 0));
            assert_eq!(keyed([235, 190, 160]), [235, 190, 160, 255]);
        }
    }
}
