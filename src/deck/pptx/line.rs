//! Outlines, with their dashes and arrowheads.

use kurbo::{
    Affine, BezPath, Cap, Ellipse, Join, ParamCurve, ParamCurveArclen, PathEl, PathSeg, Point,
    Shape, Stroke,
};

use super::painter::Painter;
use super::shapes::Frame;
use super::slide::Styled;
use super::xml::Element;
use crate::deck::paint::{Mark, stroked};

const DEFAULT_WIDTH: f64 = 0.75;
/// Thinner lines get the arrowheads of a line this wide, in points.
const ARROWHEAD_BASE: f64 = 2.0;

impl Painter<'_> {
    /// `levels` are `ln` elements, nearest first; each property is inherited on its own.
    pub fn line(&mut self, levels: &[Styled], path: &BezPath, frame: Frame) -> Vec<Mark> {
        let fill = levels.iter().find_map(|level| level.fill());
        let Some(fill) = fill.filter(|fill| fill.element.name != "noFill") else {
            return Vec::new();
        };
        let elements = || levels.iter().map(|level| level.element);
        let child = |names: &[&str]| {
            elements().flat_map(|e| &e.children).find(|c| names.contains(&&*c.name))
        };
        let points = elements().find_map(|element| element.points("w")).unwrap_or(DEFAULT_WIDTH);
        let width = (points * self.zoom()).max(1.0);
        let cap = match elements().find_map(|element| element.get("cap")) {
            Some("rnd") => Cap::Round,
            Some("sq") => Cap::Square,
            _ => Cap::Butt,
        };
        let join = match child(&["round", "bevel", "miter"]).map(|join| join.name.as_str()) {
            Some("miter") => Join::Miter,
            Some("bevel") => Join::Bevel,
            _ => Join::Round,
        };
        // Caps reach into the gaps, but a dash's length is meant to include them.
        let caps = if cap == Cap::Butt { 0.0 } else { 1.0 };
        let dashes = child(&["prstDash", "custDash"]).map_or(Vec::new(), dashes);
        let dashes =
            dashes.into_iter().flat_map(|(dash, gap)| [(dash - caps).max(0.01), gap + caps]);
        let pen = Stroke::new(width).with_join(join).with_miter_limit(8.0).with_caps(cap);
        let pen = pen.with_dashes(0.0, dashes.map(|length| length * width));

        let mut shaft = path.clone();
        let mut outlines = Vec::new();
        let base = points.max(ARROWHEAD_BASE) * self.zoom();
        for end in [child(&["headEnd"]), child(&["tailEnd"])] {
            if !path.elements().contains(&PathEl::ClosePath) && path.is_finite() {
                shaft = shaft.reverse_subpaths();
                outlines.extend(end.and_then(|end| arrowhead(end, &mut shaft, base, width)));
            }
        }
        outlines.push(stroked(shaft, pen));
        outlines.into_iter().flat_map(|outline| self.fill(fill, outline, frame)).collect()
    }
}

/// Dashes and gaps, in line widths.
fn dashes(element: &Element) -> Vec<(f64, f64)> {
    let (dash, dot) = match element.get("val") {
        None => {
            let stops = element.children.iter();
            return stops
                .filter_map(|stop| Some((stop.fraction("d")?, stop.fraction("sp")?.max(0.0))))
                .collect();
        }
        Some(name) if name.starts_with("sys") => ((3.0, 1.0), (1.0, 1.0)),
        Some(name) if name.starts_with("lg") => ((8.0, 3.0), (1.0, 3.0)),
        Some(_) => ((4.0, 3.0), (1.0, 3.0)),
    };
    let name = element.get("val").unwrap_or("").to_lowercase();
    name.matches("dash").map(|_| dash).chain(name.matches("dot").map(|_| dot)).collect()
}

/// The arrowhead at the end of `shaft`, which is cut back so that it does not blunt the tip.
fn arrowhead(end: &Element, shaft: &mut BezPath, base: f64, width: f64) -> Option<BezPath> {
    let [breadth, length] = ["w", "len"].map(|key| match end.get(key) {
        Some("sm") => 2.0 * base,
        Some("lg") => 5.0 * base,
        _ => 3.0 * base,
    });
    let half = breadth / 2.0;
    let polygon = |corners: &[(f64, f64)]| {
        let rest = corners[1..].iter().map(|&corner| PathEl::LineTo(corner.into()));
        BezPath::from_iter([PathEl::MoveTo(corners[0].into())].into_iter().chain(rest))
    };
    // Each points along +x, with the line's end at the origin.
    let (head, cut) = match end.get("type")? {
        "triangle" => (polygon(&[(-length, -half), (0.0, 0.0), (-length, half)]), 0.9 * length),
        "stealth" => (
            polygon(&[(-length, -half), (0.0, 0.0), (-length, half), (-0.6 * length, 0.0)]),
            0.55 * length,
        ),
        "diamond" => {
            (polygon(&[(-length / 2.0, 0.0), (0.0, -half), (length / 2.0, 0.0), (0.0, half)]), 0.0)
        }
        "oval" => (Ellipse::new(Point::ZERO, (length / 2.0, half), 0.0).to_path(0.05), 0.0),
        "arrow" => {
            let barbs =
                polygon(&[(-length - width, -half), (-width, 0.0), (-length - width, half)]);
            (stroked(barbs, Stroke::new(width).with_join(Join::Miter)), width)
        }
        _ => return None,
    };
    let mut segments: Vec<PathSeg> =
        shaft.segments().filter(|segment| segment.arclen(0.1) > 0.01).collect();
    let last = segments.last_mut()?;
    let (tip, whole) = (last.end(), last.arclen(0.1));
    let back = |distance: f64| last.inv_arclen((whole - distance).max(0.0), 0.1);
    let angle = (tip - last.eval(back(length))).angle();
    *last = last.subsegment(0.0..back(cut));
    *shaft = BezPath::from_path_segments(segments.into_iter());
    Some(Affine::translate(tip.to_vec2()) * Affine::rotate(angle) * head)
}
