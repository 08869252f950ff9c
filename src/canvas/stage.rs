//! Where the slide, the subtitles and the presenter sit in the picture, so that none covers another.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::units::{Area, Rect, Size};

/// Subtitles keep below this share of the height.
const BAND_TOP: f32 = 0.885;
/// The gap between a fitted slide and whatever is beside it, as a share of the height.
const MARGIN: f32 = 0.022;

/// How the presenter is shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// A half-length figure that stands on the bottom edge, at the right.
    #[default]
    Corner,
    /// Head and shoulders in a disc.
    Circle,
    /// An upright card beside the slide.
    Panel,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Placement {
    pub shape: Shape,
    /// On a cover the presenter is larger.
    pub cover: bool,
}

/// The plan of one slide's picture. Every edge is even, because colour is stored for 2×2 pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Stage {
    pub frame: Size,
    pub slide: Rect,
    /// The band in whose middle a line of subtitles stands.
    pub subtitles: Option<Rect>,
    pub presenter: Option<Rect>,
}

impl Stage {
    /// `slide` gives only the slide's proportions, and `content` what must not be covered on it.
    /// The slide is as large as it can be, and shrinks only if something would cover its content.
    pub fn plan(
        frame: Size,
        slide: Size,
        content: &[Area],
        subtitles: bool,
        presenter: Option<Placement>,
    ) -> Self {
        let spot = presenter.map(Placement::area);
        let band = subtitles.then(|| {
            // Centred in the picture, unless a large presenter would leave too little of it.
            let right = spot.filter(|spot| spot.bottom > BAND_TOP).map_or(0.95, |spot| spot.left);
            let left = if right < 0.75 { 0.02 } else { 1.0 - right };
            Area { left, top: BAND_TOP, right, bottom: 1.0 }
        });
        let covers = |place: Rect, cover: Option<Area>| {
            cover.is_some_and(|cover| {
                content.iter().any(|&area| in_frame(area, place, frame).overlaps(cover))
            })
        };
        let (gap_x, gap_y) = (MARGIN * frame.height as f32 / frame.width as f32, MARGIN);
        let bottom = if subtitles { BAND_TOP } else { 1.0 - gap_y };
        let above = Area { left: gap_x, top: gap_y, right: 1.0 - gap_x, bottom };
        let beside = Area { right: spot.map_or(1.0, |spot| spot.left) - gap_x, ..above };
        let panel = presenter.is_some_and(|placement| placement.shape == Shape::Panel);
        let place = [Area::WHOLE, above]
            .map(|room| fit(slide, pixels(room, frame)))
            .into_iter()
            .find(|&place| !panel && !covers(place, band) && !covers(place, spot))
            .unwrap_or_else(|| fit(slide, pixels(beside, frame)));
        let presenter = presenter.map(|placement| {
            let room = pixels(placement.area(), frame);
            match placement.shape {
                Shape::Circle => fit(Size { width: 1, height: 1 }, room),
                Shape::Corner | Shape::Panel => room,
            }
        });
        Self { frame, slide: place, subtitles: band.map(|band| pixels(band, frame)), presenter }
    }

    /// Where a part of the slide is in the picture; `None` if it lies outside the slide.
    pub fn locate(&self, area: Area) -> Option<Rect> {
        let place = pixels(area, self.slide.size());
        let place = Rect { x: self.slide.x + place.x, y: self.slide.y + place.y, ..place };
        (place.width > 0 && place.height > 0).then_some(place)
    }
}

impl Placement {
    /// Generated decks keep their content out of the corner's and the circle's places.
    fn area(self) -> Area {
        let [left, top, right, bottom] = match (self.shape, self.cover) {
            (Shape::Corner, false) => [0.80, 0.525, 1.0, 1.0],
            (Shape::Corner, true) => [0.66, 0.193, 1.0, 1.0],
            (Shape::Circle, false) => [0.8083, 0.659, 0.9844, 0.9723],
            (Shape::Circle, true) => [0.675, 0.25, 0.965, 0.766],
            (Shape::Panel, false) => [0.7625, 0.098, 0.9875, 0.81],
            (Shape::Panel, true) => [0.7146, 0.022, 0.9875, BAND_TOP],
        };
        Area { left, top, right, bottom }
    }
}

/// The largest rectangle of these proportions in the middle of `room`.
pub fn fit(proportions: Size, room: Rect) -> Rect {
    let aspect = f64::from(proportions.width.max(1)) / f64::from(proportions.height.max(1));
    // A deck that is 16:9 but for rounding must not leave a sliver of backdrop.
    let side = |exact: f64, room: u32| match exact > f64::from(room) * 0.997 {
        true => room,
        false => ((exact / 2.0).round() as u32 * 2).max(2),
    };
    let width = side(f64::from(room.height) * aspect, room.width);
    let height = side(f64::from(room.width) / aspect, room.height);
    let centre = |room: u32, side: u32| room.saturating_sub(side) / 4 * 2;
    let (x, y) = (room.x + centre(room.width, width), room.y + centre(room.height, height));
    Rect { x, y, width, height }
}

/// The even pixels that lie inside `area`.
fn pixels(area: Area, whole: Size) -> Rect {
    let pairs = |share: f32, side: u32| share.clamp(0.0, 1.0) * side as f32 / 2.0;
    let start = |share, side| (pairs(share, side) - 0.01).ceil() as u32 * 2;
    let end = |share, side| (pairs(share, side) + 0.01) as u32 * 2;
    let (x, y) = (start(area.left, whole.width), start(area.top, whole.height));
    let width = end(area.right, whole.width).saturating_sub(x);
    Rect { x, y, width, height: end(area.bottom, whole.height).saturating_sub(y) }
}

/// An area of the slide at `place`, as an area of the frame.
fn in_frame(area: Area, place: Rect, frame: Size) -> Area {
    // Half a pixel inwards, so that content which ends exactly at an edge does not cross it.
    let x = |share: f32, nudge: f32| {
        (place.x as f32 + share.clamp(0.0, 1.0) * place.width as f32 + nudge) / frame.width as f32
    };
    let y = |share: f32, nudge: f32| {
        (place.y as f32 + share.clamp(0.0, 1.0) * place.height as f32 + nudge) / frame.height as f32
    };
    Area {
        left: x(area.left, 0.5),
        top: y(area.top, 0.5),
        right: x(area.right, -0.5),
        bottom: y(area.bottom, -0.5),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Size = Size { width: 1920, height: 1080 };
    const SHAPES: [Shape; 3] = [Shape::Corner, Shape::Circle, Shape::Panel];

    fn overlap(a: Rect, b: Rect) -> bool {
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
    }

    #[test]
    fn a_slide_that_leaves_room_fills_the_frame() {
        let content = [Area { left: 0.05, top: 0.05, right: 0.8, bottom: 0.885 }];
        for shape in [Shape::Corner, Shape::Circle] {
            let placement = Placement { shape, cover: false };
            let slide = Size { width: 1366, height: 768 };
            let stage = Stage::plan(FRAME, slide, &content, true, Some(placement));
            assert_eq!(stage.slide.size(), FRAME);
        }
    }

    #[test]
    fn the_presenter_is_larger_on_a_cover() {
        for shape in SHAPES {
            let [usual, cover] = [false, true].map(|cover| {
                let placement = Some(Placement { shape, cover });
                Stage::plan(FRAME, FRAME, &[], true, placement).presenter.unwrap()
            });
            assert!(cover.height > usual.height + 100, "{shape:?}");
            assert_eq!(shape == Shape::Circle, usual.width == usual.height);
        }
    }

    #[test]
    fn nothing_is_covered_stretched_or_odd() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let frame = *random.choice(&[FRAME, Size { width: 1280, height: 720 }]).unwrap();
            let slide = Size { width: random.u32(400..2000), height: random.u32(400..2000) };
            let (left, top) = (random.f32() * 0.8, random.f32() * 0.8);
            let (right, bottom) = (left + 0.1 + random.f32(), top + 0.1 + random.f32());
            let area = Area { left, top, right, bottom };
            let shape = random.choice(SHAPES).unwrap();
            let placement = random.bool().then(|| Placement { shape, cover: random.bool() });
            let stage = Stage::plan(frame, slide, &[area], random.bool(), placement);

            let content = stage.locate(area).unwrap();
            let parts: Vec<_> =
                [Some(content), stage.subtitles, stage.presenter].into_iter().flatten().collect();
            for (index, &part) in parts.iter().enumerate() {
                assert!(parts[..index].iter().all(|&other| !overlap(part, other)), "{stage:?}");
                assert!(part.x + part.width <= frame.width && part.y + part.height <= frame.height);
                assert_eq!((part.x | part.y | part.width | part.height) % 2, 0);
            }
            let aspect = |size: Size| size.width as f32 / size.height as f32;
            assert!((aspect(stage.slide.size()) / aspect(slide) - 1.0).abs() < 0.01, "{stage:?}");
        }
    }
}
