//! A body's lines set in their box: turned for vertical text, in columns, shrunk to fit, anchored.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Affine, Rect, Size};

use super::Body;
use super::lines::{Line, Measure, break_body};
use super::runs::{Typesetter, stands_upright};
use crate::canvas::fonts::Fonts;
use crate::deck::pptx::geometry::Geometry;
use crate::deck::pptx::shapes::{Frame, Shape};
use crate::deck::pptx::slide::Slide;

/// The steps by which overflowing text is shrunk: its size, and what comes off its line spacing.
const SHRINKING: [(f64, f64); 9] = [
    (1.0, 0.1),
    (0.925, 0.1),
    (0.925, 0.2),
    (0.85, 0.2),
    (0.775, 0.2),
    (0.7, 0.2),
    (0.625, 0.2),
    (0.55, 0.2),
    (0.475, 0.2),
];
/// Text that overflows by less than this fitted in the editor, and is left as it was seen there.
const TOLERATED_OVERFLOW: f64 = 1.04;

pub struct Setting<'a> {
    pub lines: Vec<Line<'a>>,
    /// From the lines' coordinates to the slide's.
    pub place: Affine,
    /// The height that the lines need, with the insets.
    pub height: f64,
    /// The bend of a piece of WordArt, which is drawn straight.
    pub unbent: bool,
    flow: &'a str,
}

impl<'a> Setting<'a> {
    pub fn in_shape(
        body: &'a Body,
        shape: &Shape,
        geometry: &Geometry,
        slide: &'a Slide,
        fonts: &'a Fonts,
    ) -> Self {
        let mut area = geometry.text_box;
        let mut place = shape.frame.readable();
        if shape.frame.place.determinant() < 0.0 {
            let width = shape.frame.size.width;
            area = Rect::new(width - area.x1, area.y0, width - area.x0, area.y1);
        }
        // A diagram gives its text a box of its own, and an angle on top of the shape's.
        if let Some(Frame { size, place: own }) = shape.text_frame {
            let [a, b, ..] = place.as_coeffs();
            let centre = size.to_rect().center();
            (area, place) = (size.to_rect(), own * Affine::rotate_about(b.atan2(a), centre));
        }
        let [a, b, ..] = place.as_coeffs();
        let turn = match body.properties.is("upright") {
            true => -b.atan2(a),
            false => body.properties.first(|properties| properties.angle("rot")).unwrap_or(0.0),
        };
        if turn.sin().abs() > turn.cos().abs() && body.properties.is("upright") {
            area = Rect::from_center_size(area.center(), (area.height(), area.width()));
        }
        Self::new(body, area, place * Affine::rotate_about(turn, area.center()), slide, fonts)
    }

    pub fn new(
        body: &'a Body,
        area: Rect,
        place: Affine,
        slide: &'a Slide,
        fonts: &'a Fonts,
    ) -> Self {
        let inner = area - body.insets;
        let (room, turn) = match body.flow {
            "horz" => (inner.size(), 0.0),
            "vert270" => (Size::new(inner.height(), inner.width()), -FRAC_PI_2),
            _ => (Size::new(inner.height(), inner.width()), FRAC_PI_2),
        };
        let mut place = place
            * Affine::translate(inner.center().to_vec2())
            * Affine::rotate(turn)
            * Affine::translate(room.to_vec2() / -2.0);
        let warp = body.properties.choice(&["prstTxWarp"]).and_then(|warp| warp.get("prst"));
        let warp = warp.filter(|warp| *warp != "textNoShape");
        let mut lines = fitted(body, room, warp.is_some(), slide, fonts);
        let height = depth(&lines);
        let ink = lines.iter().filter_map(Line::ink).reduce(|a, b| a.union(b)).unwrap_or_default();
        if let Some(warp) = warp.filter(|_| ink.area() > 0.0) {
            // WordArt fills its box, but for the kinds that run along a curve.
            let (x, y) = (room.width / ink.width(), room.height / ink.height());
            let curved = ["Arch", "Circle", "Button"].iter().any(|name| warp.contains(name));
            let (x, y) = if curved { (x.min(1.0), x.min(1.0)) } else { (x, y) };
            place = place
                * Affine::translate(room.to_vec2() / 2.0)
                * Affine::scale_non_uniform(x, y)
                * Affine::translate(-ink.center().to_vec2());
        } else {
            let x = if body.properties.is("anchorCtr") {
                room.width / 2.0 - ink.center().x
            } else {
                0.0
            };
            let y = match body.anchor {
                "ctr" => (room.height - height) / 2.0,
                "b" => room.height - height,
                _ => 0.0,
            };
            lines.iter_mut().for_each(|line| line.shift(x, y));
        }
        let unbent = warp.is_some_and(|warp| warp != "textPlain");
        Self { lines, place, height: height + body.insets.y_value(), unbent, flow: body.flow }
    }

    /// Where the characters are on the slide.
    pub fn bounds(&self) -> Option<Rect> {
        let ink = self.lines.iter().filter_map(Line::ink).reduce(|a, b| a.union(b))?;
        Some(self.place.transform_rect_bbox(ink))
    }

    pub fn largest_size(&self) -> f64 {
        self.lines
            .iter()
            .flat_map(|line| &line.letters)
            .map(|letter| letter.size)
            .fold(0.0, f64::max)
    }

    /// Whether the character is turned back, so that it stands upright in a column.
    pub(super) fn is_upright(&self, character: char) -> bool {
        self.flow.starts_with("wordArt")
            || has_upright_columns(self.flow) && stands_upright(character)
    }
}

fn has_upright_columns(flow: &str) -> bool {
    !matches!(flow, "horz" | "vert" | "vert270")
}

fn depth(lines: &[Line]) -> f64 {
    lines.iter().map(|line| line.bottom).fold(0.0, f64::max)
}

fn fitted<'a>(
    body: &'a Body,
    room: Size,
    word_art: bool,
    slide: &'a Slide,
    fonts: &'a Fonts,
) -> Vec<Line<'a>> {
    let columns =
        body.properties.first(|properties| properties.index("numCol")).unwrap_or(1).clamp(1, 16);
    let gap = body.properties.points("spcCol").unwrap_or(0.0);
    let width = (room.width - gap * (columns - 1) as f64) / columns as f64;
    let wraps = !word_art && body.properties.get("wrap") != Some("none");
    let set = |(scale, tightening): (f64, f64)| {
        let typesetter = Typesetter {
            slide,
            fonts,
            scale,
            vertical: has_upright_columns(body.flow),
            stacked: body.flow.starts_with("wordArt"),
        };
        let mut lines = break_body(body, &typesetter, Measure { width, wraps, tightening });
        let (mut column, mut top) = (0, 0.0);
        for line in &mut lines {
            if line.bottom - top > room.height && line.top > top && column + 1 < columns {
                (column, top) = (column + 1, line.top);
            }
            line.shift(column as f64 * (width + gap), -top);
        }
        lines
    };
    let fit = body.properties.choice(&["noAutofit", "normAutofit", "spAutoFit"]);
    let Some(fit) = fit.filter(|fit| fit.name == "normAutofit" && !word_art) else {
        return set((1.0, 0.0));
    };
    let saved =
        (fit.fraction("fontScale").unwrap_or(1.0), fit.fraction("lnSpcReduction").unwrap_or(0.0));
    let mut lines = set(saved);
    // The saved scale is stale if the deck was generated, or if a font had to be replaced.
    let single = |lines: &[Line]| lines.iter().filter(|line| line.ink().is_some()).count() <= 1;
    for step in SHRINKING.into_iter().filter(|step| step.0 <= saved.0 && step.1 >= saved.1) {
        let shown = lines.iter().rposition(|line| line.ink().is_some()).map_or(0, |last| last + 1);
        if single(&lines) || depth(&lines[..shown]) <= room.height * TOLERATED_OVERFLOW {
            break;
        }
        lines = set(step);
    }
    lines
}
