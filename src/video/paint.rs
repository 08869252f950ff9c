//! The few operations on rectangles of pixels from which every frame is composed.

use image::RgbaImage;

use crate::units::{Rect, Size};

type Pixel = [u8; 4];

pub fn whole(size: Size) -> Rect {
    Rect { x: 0, y: 0, width: size.width, height: size.height }
}

/// Where `picture` lies when its corner is at `x`, `y`.
pub fn placed(picture: &RgbaImage, x: u32, y: u32) -> Rect {
    Rect { x, y, width: picture.width(), height: picture.height() }
}

/// `inner`, which is measured from the corner of `outer`, as measured from the frame's.
pub fn within(outer: Rect, inner: Rect) -> Rect {
    Rect { x: outer.x + inner.x, y: outer.y + inner.y, ..inner }
}

pub fn intersection(a: Rect, b: Rect) -> Option<Rect> {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    let width = (a.x + a.width).min(b.x + b.width).saturating_sub(x);
    let height = (a.y + a.height).min(b.y + b.height).saturating_sub(y);
    (width > 0 && height > 0).then_some(Rect { x, y, width, height })
}

pub fn rows(picture: &RgbaImage, area: Rect) -> impl Iterator<Item = &[Pixel]> {
    let rows = picture.as_raw().as_chunks().0.chunks(picture.width().max(1) as usize);
    let columns = area.x as usize..(area.x + area.width) as usize;
    rows.skip(area.y as usize).take(area.height as usize).map(move |row| &row[columns.clone()])
}

pub fn rows_mut(picture: &mut RgbaImage, area: Rect) -> impl Iterator<Item = &mut [Pixel]> {
    let width = picture.width().max(1) as usize;
    let rows = picture.as_chunks_mut().0.chunks_mut(width);
    let columns = area.x as usize..(area.x + area.width) as usize;
    rows.skip(area.y as usize).take(area.height as usize).map(move |row| &mut row[columns.clone()])
}

pub fn crop(picture: &RgbaImage, area: Rect) -> RgbaImage {
    let mut part = RgbaImage::new(area.width, area.height);
    copy(picture, area, &mut part, whole(area.size()));
    part
}

pub fn copy(source: &RgbaImage, from: Rect, target: &mut RgbaImage, to: Rect) {
    rows_mut(target, to).zip(rows(source, from)).for_each(|(to, from)| to.copy_from_slice(from));
}

/// The smallest rectangle of `new` in which it differs from the pixels at `place` in `old`.
pub fn difference(old: &RgbaImage, place: Rect, new: &RgbaImage) -> Option<Rect> {
    let (mut left, mut right, mut top, mut bottom) = (place.width as usize, 0, None, 0);
    for (y, (old, new)) in (0..).zip(rows(old, place).zip(rows(new, whole(place.size())))) {
        if old != new {
            let differs = |&x: &usize| old[x] != new[x];
            left = (0..left).find(differs).unwrap_or(left);
            right = (right..old.len()).rfind(differs).map_or(right, |x| x + 1);
            (top, bottom) = (top.or(Some(y)), y + 1);
        }
    }
    top.map(|y| Rect { x: left as u32, y, width: (right - left) as u32, height: bottom - y })
}

/// Lays the premultiplied `layer`, which lies at `place`, over the part `area` of `target`.
pub fn over(target: &mut RgbaImage, area: Rect, layer: &RgbaImage, place: Rect) {
    let place = intersection(place, placed(layer, place.x, place.y));
    let Some((place, area)) = place.and_then(|p| Some((p, intersection(area, p)?))) else { return };
    let part = Rect { x: area.x - place.x, y: area.y - place.y, ..area };
    for (below, above) in rows_mut(target, area).zip(rows(layer, part)) {
        for (below, &above) in below.iter_mut().zip(above) {
            let above = u32::from_le_bytes(above);
            let clear = 255 - (above >> 24);
            let (even, odd) = scale(u32::from_le_bytes(*below), clear + (clear >> 7));
            // A resampled layer can be a little brighter than its alpha allows.
            let add = |pair: u32, more: u32| {
                let sum = (pair >> 8 & ALTERNATE) + (more & ALTERNATE);
                (sum | ((sum >> 8 & 0x0001_0001) * 255)) & ALTERNATE
            };
            *below = (add(even, above) | add(odd, above >> 8) << 8).to_le_bytes();
        }
    }
}

/// Fills `area` of `target` with `share` 256ths of `to`, and the rest of `from`.
pub fn mix(target: &mut RgbaImage, area: Rect, from: &RgbaImage, to: &RgbaImage, share: u32) {
    let all = whole(area.size());
    for (row, (from, to)) in rows_mut(target, area).zip(rows(from, all).zip(rows(to, all))) {
        let pairs = from.as_flattened().iter().zip(to.as_flattened());
        let (share, rest) = (share as u16, 256 - share as u16);
        for (byte, (&from, &to)) in row.as_flattened_mut().iter_mut().zip(pairs) {
            *byte = ((u16::from(from) * rest + u16::from(to) * share) >> 8) as u8;
        }
    }
}

pub fn premultiply(picture: &mut RgbaImage) {
    for pixel in picture.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] != 255) {
        let alpha = u16::from(pixel[3]);
        for channel in &mut pixel[..3] {
            *channel = ((u16::from(*channel) * alpha + 127) / 255) as u8;
        }
    }
}

/// Two channels are worked on side by side in one word.
const ALTERNATE: u32 = 0x00ff_00ff;

#[inline(always)]
fn scale(pixel: u32, factor: u32) -> (u32, u32) {
    const HALF: u32 = 0x0080_0080;
    ((pixel & ALTERNATE) * factor + HALF, (pixel >> 8 & ALTERNATE) * factor + HALF)
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn a_difference_is_the_tightest_rectangle() {
        let old = RgbaImage::new(20, 20);
        let place = Rect { x: 4, y: 2, width: 12, height: 10 };
        let mut new = crop(&old, place);
        assert_eq!(difference(&old, place, &new), None);
        new.put_pixel(7, 3, Rgba([1, 0, 0, 0]));
        new.put_pixel(2, 5, Rgba([1, 0, 0, 0]));
        assert_eq!(difference(&old, place, &new), Some(Rect { x: 2, y: 3, width: 6, height: 3 }));
    }

    #[test]
    fn a_layer_covers_by_its_alpha_and_never_overflows() {
        for (above, expected) in [
            ([0, 0, 0, 0], [200, 100, 255, 255]),
            ([9, 8, 7, 255], [9, 8, 7, 255]),
            ([0, 64, 0, 128], [99, 114, 127, 255]),
            ([0, 0, 40, 10], [192, 96, 255, 255]),
        ] {
            let mut target = RgbaImage::from_pixel(1, 1, Rgba([200, 100, 255, 255]));
            let layer = RgbaImage::from_pixel(1, 1, Rgba(above));
            over(&mut target, placed(&layer, 0, 0), &layer, placed(&layer, 0, 0));
            assert_eq!(target.get_pixel(0, 0).0, expected);
        }
    }
}
