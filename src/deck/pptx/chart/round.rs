//! Pies, doughnuts and radar charts.

use std::f64::consts::{FRAC_PI_2, TAU};

use kurbo::{CircleSegment, Line, Rect, Size, Vec2};

use super::axes::axis_of;
use super::captions::polyline;
use super::data::{Group, amount, is_on, setting};
use super::plotter::{Plotter, accent, grey_pen, pen};
use super::scale::Axis;
use super::series::{LINE_WIDTH, owners};
use crate::deck::pptx::xml::Element;

const MOST_SPOKES: usize = 100;

/// The radius that leaves room around a circle for labels of this size.
fn radius_within(room: Rect, label: Size) -> f64 {
    let radius = (room.width() / 2.0 - label.width).min(room.height() / 2.0 - label.height) - 4.0;
    radius.max(room.size().min_side() / 4.0)
}

fn largest(sizes: impl Iterator<Item = Size>) -> Size {
    sizes.fold(Size::ZERO, Size::max)
}

impl<'a> Plotter<'a, '_> {
    pub fn pie(&mut self, group: &Group<'a>, room: Rect) {
        let is_ring = group.element.name == "doughnutChart";
        let hole = if is_ring {
            amount(group.element, "holeSize").unwrap_or(50.0).clamp(1.0, 90.0) / 100.0
        } else {
            0.0
        };
        let rings = &group.series[..if is_ring { group.series.len() } else { 1 }];
        let captions =
            rings[0].points.iter().filter_map(|point| self.caption(group, &rings[0], point));
        let outside = captions
            .filter(|(_, position)| *position == Some("outEnd"))
            .map(|(label, _)| label.size);
        let pulled = |owners: &[&Element]| {
            owners.iter().find_map(|o| amount(o, "explosion")).unwrap_or(0.0).clamp(0.0, 100.0)
                / 100.0
        };
        let furthest = rings[0]
            .points
            .iter()
            .map(|point| pulled(&owners(&rings[0], point.index)))
            .fold(0.0, f64::max);
        let radius = radius_within(room, largest(outside)) / (1.0 + furthest);
        let thickness = radius * (1.0 - hole) / rings.len() as f64;

        for (ring, series) in rings.iter().enumerate() {
            let inner = radius * hole + thickness * ring as f64;
            let total: f64 = series.points.iter().map(|point| point.value.abs()).sum();
            let mut angle =
                amount(group.element, "firstSliceAng").unwrap_or(0.0).to_radians() - FRAC_PI_2;
            for point in series.points.iter().filter(|point| point.value != 0.0) {
                let (sweep, owners) =
                    (point.value.abs() / total * TAU, owners(series, point.index));
                let outward = Vec2::from_angle(angle + sweep / 2.0);
                let centre = room.center() + outward * radius * pulled(&owners);
                let slice = CircleSegment::new(centre, inner + thickness, inner, angle, sweep);
                self.shape(
                    &slice,
                    &owners,
                    Some(&accent(if group.varies() { point.index } else { series.index })),
                );
                angle += sweep;

                let Some((label, position)) = self.caption(group, series, point) else { continue };
                let cramped = sweep * radius * 0.6 < label.size.min_side() * 1.2;
                let (reach, direction) = match position {
                    _ if is_ring => (inner + thickness / 2.0, Vec2::ZERO),
                    Some("ctr") => (radius * 0.55, Vec2::ZERO),
                    Some("inEnd") => (radius, -outward),
                    Some("outEnd") => (radius, outward * 1.15),
                    _ if cramped => (radius, outward * 1.15),
                    _ => (radius * 0.65, Vec2::ZERO),
                };
                self.place_caption(label, centre + outward * reach, direction);
            }
        }
    }

    pub fn radar(&mut self, plot: &'a Element, group: &Group<'a>, room: Rect) {
        let (spokes, rings) = (axis_of(plot, group, 0), axis_of(plot, group, 1));
        let (names, lettering) = (group.categories(), self.lettering(&[spokes], None));
        let shown = names.iter().enumerate().step_by(names.len() / MOST_SPOKES + 1);
        let labels: Vec<_> = shown
            .map(|(index, name)| (index, self.label(name, &lettering, room.width() / 4.0)))
            .collect();
        let radius = radius_within(room, largest(labels.iter().map(|(_, label)| label.size)));
        let numerals = self.lettering(&[rings], None);
        let axis = Axis::of_values(rings, &[group], false, radius / numerals.size() / 1.4);
        let outward =
            |index: usize| Vec2::from_angle(index as f64 / names.len() as f64 * TAU - FRAC_PI_2);
        let at = |index, value| {
            room.center() + outward(index) * radius * axis.share(value).clamp(0.0, 1.0)
        };

        for (value, _) in &axis.ticks {
            let ring = polyline(labels.iter().map(|(index, _)| at(*index, *value)), true);
            self.stroke(&ring, rings.find("majorGridlines").as_slice(), Some(&grey_pen()));
        }
        for (index, label) in labels {
            self.stroke(
                &Line::new(room.center(), at(index, axis.high)),
                &[rings],
                Some(&grey_pen()),
            );
            self.place_caption(label, at(index, axis.high), outward(index) * 1.15);
        }
        for series in &group.series {
            let outline =
                polyline(series.points.iter().map(|point| at(point.index, point.to)), true);
            let filled = setting(group.element, "radarStyle") == Some("filled");
            match filled {
                true => self.shape(&outline, &[series.element], Some(&accent(series.index))),
                false => self.stroke(
                    &outline,
                    &[series.element],
                    Some(&pen(LINE_WIDTH, accent(series.index))),
                ),
            }
            for point in &series.points {
                if !filled {
                    self.marker(group, series, None, at(point.index, point.to));
                }
                if let Some((label, _)) = self.caption(group, series, point) {
                    self.place_caption(label, at(point.index, point.to), outward(point.index));
                }
            }
        }
        if !is_on(rings, "delete") && setting(rings, "tickLblPos") != Some("none") {
            for (value, text) in &axis.ticks {
                let label = self.label(text, &numerals, room.width());
                self.write(
                    &label,
                    at(0, *value) - Vec2::new(label.size.width / 2.0 + 4.0, 0.0),
                    0.0,
                );
            }
        }
    }
}
