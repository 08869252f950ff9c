//! The disc or the rounded card in which a presenter is shown: its backdrop, its rim and its edge.

use image::RgbaImage;

use super::style::Colour;
use crate::canvas::Shape;
use crate::units::{Rect, Size};

pub struct Card {
    width: usize,
    /// For each pixel, how much of the picture is kept and how much white rim is added.
    edge: Vec<[u8; 2]>,
    /// The backdrop's colour in each row.
    rows: Vec<[u8; 4]>,
}

impl Card {
    pub fn new(size: Size, shape: Shape, backdrop: Colour) -> Self {
        let (width, height) = (size.width as f32, size.height as f32);
        let side = width.min(height);
        let (half, radius) = match shape {
            Shape::Circle => ([side / 2.0; 2], side / 2.0),
            Shape::Panel => ([width / 2.0, height / 2.0], side * 0.05),
            // The corner touches the edges of the video, and a card must not.
            Shape::Corner => ([width, height].map(|whole| whole / 2.0 - side * 0.05), side * 0.05),
        };
        let rim = (side * 0.012).max(1.0);
        let mut edge = Vec::with_capacity((size.width * size.height) as usize);
        for y in 0..size.height {
            let down = (y as f32 + 0.5 - height / 2.0).abs() - half[1] + radius;
            edge.extend((0..size.width).map(|x| {
                let across = (x as f32 + 0.5 - width / 2.0).abs() - half[0] + radius;
                let beyond = (across.max(0.0).powi(2) + down.max(0.0).powi(2)).sqrt();
                let depth = radius - beyond - across.max(down).min(0.0);
                let [card, picture] =
                    [depth, depth - rim].map(|depth| ((depth + 0.5).clamp(0.0, 1.0) * 255.0) as u8);
                [picture, card - picture]
            }));
        }
        let rows = (0..size.height).map(|y| {
            let light = 0.6 * (1.0 - y as f32 / height);
            let [r, g, b] = backdrop.map(|part| part + (f32::from(255 - part) * light) as u8);
            [r, g, b, 255]
        });
        Self { width: size.width as usize, edge, rows: rows.collect() }
    }

    /// Sets `area` of a premultiplied picture on the backdrop, and cuts it to the card's shape.
    pub fn mount(&self, picture: &mut RgbaImage, area: Rect) {
        let (pixels, _) = picture.as_chunks_mut::<4>();
        for y in area.y as usize..(area.y + area.height) as usize {
            let start = y * self.width + area.x as usize;
            let span = start..start + area.width as usize;
            for (pixel, &[kept, rim]) in pixels[span.clone()].iter_mut().zip(&self.edge[span]) {
                let clear = 255 - pixel[3];
                if clear > 0 || kept < 255 {
                    for (part, behind) in pixel.iter_mut().zip(self.rows[y]) {
                        *part = share(part.saturating_add(share(behind, clear)), kept) + rim;
                    }
                }
            }
        }
    }
}

/// `value` × `of` / 255.
pub fn share(value: u8, of: u8) -> u8 {
    ((u32::from(value) * u32::from(of) + 127) / 255) as u8
}

pub fn whole(size: Size) -> Rect {
    Rect { x: 0, y: 0, width: size.width, height: size.height }
}
