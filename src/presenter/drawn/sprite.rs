//! A layer rasterised once, and laid into a frame at any fraction of a pixel.
//!
//! It is kept at twice the frame's resolution. Sampled from that, a line stays equally sharp
//! wherever it falls, and the head does not blur and clear again as it moves.

use image::RgbaImage;
use resvg::tiny_skia::{self, IntRect, Pixmap, Point, Transform};
use resvg::usvg::Tree;

const FINENESS: f32 = 2.0;
const FIXED_ONE: f32 = 65536.0;
/// Two of a pixel's four bytes, each with room to be multiplied by 256.
const PAIR: u32 = 0x00ff_00ff;

pub struct Sprite {
    /// Premultiplied, with a clear border so that sampling needs no special case at the edges.
    texels: Vec<u32>,
    width: usize,
    height: usize,
    /// Where it lies in the frame when nothing moves.
    pub place: tiny_skia::Rect,
}

impl Sprite {
    /// Draws the part of `tree` that `view` brings into `room`; `None` if nothing shows there.
    pub fn new(tree: &Tree, view: Transform, room: IntRect) -> Option<Self> {
        let fine = view.post_scale(FINENESS, FINENESS);
        let canvas = tree.size().to_rect(0.0, 0.0)?.transform(fine)?.round_out()?;
        let drawn = tree.root().abs_layer_bounding_box().transform(fine)?.to_rect().round_out()?;
        let room = room.to_rect().transform(Transform::from_scale(FINENESS, FINENESS))?.round()?;
        let area = canvas.intersect(&drawn)?.intersect(&room)?;
        let mut pixmap = Pixmap::new(area.width(), area.height())?;
        let to_pixmap = fine.post_translate(-area.x() as f32, -area.y() as f32);
        resvg::render(tree, to_pixmap, &mut pixmap.as_mut());

        let ink = inked(&pixmap)?;
        let (width, height) = (ink.width() as usize + 2, ink.height() as usize + 2);
        let mut texels = vec![0; width * height];
        let rows = pixmap.data().as_chunks::<4>().0.chunks(area.width() as usize);
        let rows = rows.skip(ink.y() as usize).take(ink.height() as usize);
        for (to, from) in texels.chunks_mut(width).skip(1).zip(rows) {
            for (to, from) in to[1..width - 1].iter_mut().zip(&from[ink.x() as usize..]) {
                *to = u32::from_le_bytes(*from);
            }
        }
        let corner = [area.x() + ink.x() - 1, area.y() + ink.y() - 1];
        let [x, y] = corner.map(|texels| texels as f32 / FINENESS);
        let [across, down] = [width, height].map(|texels| texels as f32 / FINENESS);
        Some(Self { texels, width, height, place: tiny_skia::Rect::from_xywh(x, y, across, down)? })
    }

    /// The pixels that it touches after `movement`.
    pub fn reach(&self, movement: Transform) -> Option<IntRect> {
        self.place.transform(movement)?.round_out()
    }

    /// Lays it over the part of `picture` that is inside `clip`.
    pub fn draw(&self, picture: &mut RgbaImage, movement: Transform, clip: IntRect) {
        let area = self.reach(movement).and_then(|reach| reach.intersect(&clip));
        let (Some(area), Some(back)) = (area, movement.invert()) else { return };
        let back = back
            .post_translate(-self.place.x(), -self.place.y())
            .post_scale(FINENESS, FINENESS)
            .post_translate(-0.5, -0.5);
        let fixed = |value: f32| (value * FIXED_ONE) as i32;
        let (step_u, step_v) = (fixed(back.sx), fixed(back.ky));
        let stride = picture.width() as usize;
        let (pixels, _) = picture.as_chunks_mut::<4>();
        for y in area.top()..area.bottom() {
            // Stepping from the picture's edge gives a pixel the same value whatever the clip is.
            let mut start = Point::from_xy(0.5, y as f32 + 0.5);
            back.map_point(&mut start);
            let mut u = fixed(start.x) + step_u * area.x();
            let mut v = fixed(start.y) + step_v * area.x();
            let row = &mut pixels[y as usize * stride + area.x() as usize..];
            for pixel in &mut row[..area.width() as usize] {
                let over = self.sample(u, v);
                let clear = 255 - (over >> 24);
                if clear == 0 {
                    *pixel = over.to_le_bytes();
                } else if clear < 255 {
                    let under = mix(0, u32::from_le_bytes(*pixel), clear + 1);
                    *pixel = over.wrapping_add(under).to_le_bytes();
                }
                (u, v) = (u + step_u, v + step_v);
            }
        }
    }

    #[inline(always)]
    fn sample(&self, u: i32, v: i32) -> u32 {
        let (x, y) = ((u >> 16) as usize, (v >> 16) as usize);
        if x >= self.width - 1 || y >= self.height - 1 {
            return 0;
        }
        let square = &self.texels[y * self.width + x..][..self.width + 2];
        let (a, b, c, d) = (square[0], square[1], square[self.width], square[self.width + 1]);
        if a == b && c == d && a == c {
            return a;
        }
        let (across, down) = ((u as u32 >> 8) & 255, (v as u32 >> 8) & 255);
        mix(mix(a, b, across), mix(c, d, across), down)
    }
}

/// `share` 256ths of the way from one pixel to another.
#[inline(always)]
fn mix(from: u32, to: u32, share: u32) -> u32 {
    let pair =
        |shift: u32| ((from >> shift) & PAIR) * (256 - share) + ((to >> shift) & PAIR) * share;
    ((pair(0) >> 8) & PAIR) | (pair(8) & !PAIR)
}

/// The smallest rectangle around everything that is not clear.
fn inked(pixmap: &Pixmap) -> Option<IntRect> {
    let rows = pixmap.pixels().chunks(pixmap.width() as usize).zip(0..);
    let spans = rows.filter_map(|(row, y)| {
        let left = row.iter().position(|pixel| pixel.alpha() > 0)?;
        let right = row.iter().rposition(|pixel| pixel.alpha() > 0)?;
        IntRect::from_ltrb(left as i32, y, right as i32 + 1, y + 1)
    });
    spans.reduce(union)
}

pub fn union(a: IntRect, b: IntRect) -> IntRect {
    let (left, top) = (a.left().min(b.left()), a.top().min(b.top()));
    IntRect::from_ltrb(left, top, a.right().max(b.right()), a.bottom().max(b.bottom())).unwrap_or(a)
}
