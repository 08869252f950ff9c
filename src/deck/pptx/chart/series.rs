//! Bars, lines, areas, scattered points and bubbles, on a pair of axes.

use std::sync::Arc;

use kurbo::{BezPath, Circle, Line, Point, Rect, Vec2};
use vello_cpu::peniko::Fill;

use super::axes::System;
use super::captions::polyline;
use super::data::{self, Group, Kind, Series, about, amount, is_on, setting};
use super::plotter::{Plotter, accent, grey_pen, pen};
use crate::deck::paint::Region;
use crate::deck::pptx::xml::Element;

pub const LINE_WIDTH: &str = "28575";

/// The elements that say how a point looks, nearest first.
pub fn owners<'a>(series: &Series<'a>, index: usize) -> Vec<&'a Element> {
    about(series.element, "dPt", index).into_iter().chain([series.element]).collect()
}

impl<'a> Plotter<'a, '_> {
    pub fn series(&mut self, group: &Group<'a>, system: &System, area: Rect) {
        for (order, series) in group.series.iter().enumerate() {
            let before = self.marks.len();
            match group.kind {
                Kind::Bar => self.bars(group, series, order, system, area),
                Kind::Area => self.area(series, system, area),
                Kind::Bubble => {}
                _ => self.curve(group, series, system, area),
            }
            series
                .element
                .all("trendline")
                .for_each(|trend| self.trend(series, trend, system, area));
            let within =
                Arc::new(Region { path: self.placed(&area.inset(2.0)).0, rule: Fill::NonZero });
            self.marks[before..].iter_mut().for_each(|mark| mark.clips.push(within.clone()));
            if group.kind != Kind::Bar {
                self.dots(group, series, system, area);
            }
        }
    }

    fn bars(
        &mut self,
        group: &Group<'a>,
        series: &Series<'a>,
        order: usize,
        system: &System,
        area: Rect,
    ) {
        let percent = |name, default| amount(group.element, name).unwrap_or(default) / 100.0;
        let pitch =
            if group.is_stacked() { 0.0 } else { 1.0 - percent("overlap", 0.0).clamp(-1.0, 1.0) };
        let cluster = 1.0 + pitch * (group.series.len() - 1) as f64;
        let width = 1.0 / (cluster + percent("gapWidth", 150.0).max(0.0));
        let ground = system.along.crossing(&system.across);
        for point in &series.points {
            let start = point.x + (order as f64 * pitch - cluster / 2.0) * width;
            let from = if point.from == 0.0 { ground } else { point.from };
            let [from, to] =
                [from, point.to].map(|end| end.max(system.along.low).min(system.along.high));
            let bar = Rect::from_points(
                system.point(area, start, from),
                system.point(area, start + width, to),
            );
            let colour = accent(if group.varies() { point.index } else { series.index });
            self.shape(&bar, &owners(series, point.index), Some(&colour));

            let Some((label, position)) = self.caption(group, series, point) else { continue };
            let at = |value| system.point(area, start + width / 2.0, value);
            let outward = (at(system.along.high) - at(system.along.low)).normalize()
                * if to < from { -1.0 } else { 1.0 };
            let (anchor, direction) =
                match position.unwrap_or(if group.is_stacked() { "ctr" } else { "outEnd" }) {
                    "ctr" => (bar.center(), Vec2::ZERO),
                    "inEnd" => (at(to), -outward),
                    "inBase" => (at(from), outward),
                    _ => (at(to), outward),
                };
            self.place_caption(label, anchor, direction);
        }
    }

    fn area(&mut self, series: &Series, system: &System, area: Rect) {
        let top = series.points.iter().map(|point| system.point(area, point.x, point.to));
        let bottom =
            series.points.iter().rev().map(|point| system.point(area, point.x, point.from));
        self.shape(
            &polyline(top.chain(bottom), true),
            &[series.element],
            Some(&accent(series.index)),
        );
    }

    fn curve(&mut self, group: &Group, series: &Series, system: &System, area: Rect) {
        if setting(group.element, "scatterStyle") == Some("marker")
            && series.element.find("spPr/ln").is_none()
        {
            return;
        }
        let spans_gaps = setting(self.root, "chart/dispBlanksAs") == Some("span");
        let mut path = BezPath::new();
        for run in series.points.chunk_by(|a, b| spans_gaps || a.index + 1 == b.index) {
            let points: Vec<Point> =
                run.iter().map(|point| system.point(area, point.x, point.to)).collect();
            path.extend(if is_on(series.element, "smooth") {
                smooth(&points)
            } else {
                polyline(points.into_iter(), false)
            });
        }
        self.stroke(&path, &[series.element], Some(&pen(LINE_WIDTH, accent(series.index))));
    }

    /// Markers or bubbles, and their labels.
    fn dots(&mut self, group: &Group<'a>, series: &Series<'a>, system: &System, area: Rect) {
        let heaviest = group.points().map(|point| point.weight).fold(0.0, f64::max);
        for point in &series.points {
            let mut at = system.point(area, point.x, point.to);
            if !area.inset(1.0).contains(at) {
                continue;
            }
            let radius = match group.kind {
                Kind::Area => {
                    at = at.midpoint(system.point(area, point.x, point.from.max(system.along.low)));
                    0.0
                }
                Kind::Bubble if point.weight <= 0.0 => continue,
                Kind::Bubble => {
                    let radius = (point.weight / heaviest).sqrt() * area.size().min_side() / 8.0;
                    self.shape(
                        &Circle::new(at, radius),
                        &owners(series, point.index),
                        Some(&accent(series.index)),
                    );
                    radius
                }
                _ => self.marker(group, series, about(series.element, "dPt", point.index), at),
            };
            let Some((label, position)) = self.caption(group, series, point) else { continue };
            let direction =
                match position.unwrap_or(if group.kind == Kind::Area { "ctr" } else { "r" }) {
                    "t" => Vec2::new(0.0, -1.0),
                    "b" => Vec2::new(0.0, 1.0),
                    "l" => Vec2::new(-1.0, 0.0),
                    "r" => Vec2::new(1.0, 0.0),
                    _ => Vec2::ZERO,
                };
            self.place_caption(label, at + direction * radius, direction);
        }
    }

    /// The line of least squares.
    fn trend(&mut self, series: &Series, trend: &Element, system: &System, area: Rect) {
        if setting(trend, "trendlineType") != Some("linear")
            || is_on(trend, "dispEq")
            || is_on(trend, "dispRSqr")
        {
            self.painter.simplified("图表的曲线趋势线和趋势线公式没有画出");
        }
        let mean = |of: &dyn Fn(&data::Point) -> f64| {
            series.points.iter().map(of).sum::<f64>() / series.points.len() as f64
        };
        let (x, y) = (mean(&|point| point.x), mean(&|point| point.to));
        let slope =
            mean(&|point| (point.x - x) * (point.to - y)) / mean(&|point| (point.x - x).powi(2));
        if setting(trend, "trendlineType") == Some("linear") && slope.is_finite() {
            let end = |pick| series.points.iter().map(|point| point.x).fold(x, pick);
            let [from, to] = [end(f64::min as fn(f64, f64) -> f64), end(f64::max)]
                .map(|at| system.point(area, at, y + slope * (at - x)));
            self.stroke(&Line::new(from, to), &[trend], Some(&grey_pen()));
        }
    }
}

/// A Catmull-Rom spline.
fn smooth(points: &[Point]) -> BezPath {
    let mut path = polyline(points.iter().copied().take(1), false);
    let tangent = |index: usize| {
        (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)]) / 6.0
    };
    for index in 1..points.len() {
        path.curve_to(
            points[index - 1] + tangent(index - 1),
            points[index] - tangent(index),
            points[index],
        );
    }
    path
}
