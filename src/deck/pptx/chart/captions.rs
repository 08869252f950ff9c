//! Data labels and point markers.

use kurbo::{BezPath, Circle, Point, Rect, Shape, Vec2};

use super::data::{self, Group, Kind, Series, about, amount, is_on, setting};
use super::numbers;
use super::plotter::{Label, Plotter, accent, own_text};
use crate::deck::pptx::xml::Element;

/// More labels than this cannot be read, and take long to keep apart.
const MOST_CAPTIONS: usize = 500;
const GAP: f64 = 3.0;

impl<'a> Plotter<'a, '_> {
    /// A point's label, if it has one, and the position that is asked for it.
    pub fn caption(
        &self,
        group: &Group<'a>,
        series: &Series<'a>,
        point: &data::Point,
    ) -> Option<(Label, Option<&'a str>)> {
        let all = series.element.find("dLbls").or(group.element.find("dLbls"))?;
        let own = about(all, "dLbl", point.index);
        let switches = own.unwrap_or(all);
        if is_on(switches, "delete") || self.captions.len() >= MOST_CAPTIONS {
            return None;
        }
        let owners: Vec<&'a Element> = own.into_iter().chain([all]).collect();
        let format = owners.iter().find_map(|owner| owner.find("numFmt"));
        let format = format
            .filter(|f| f.flag("sourceLinked") != Some(true))
            .and_then(|f| f.get("formatCode"));
        let as_share = group.kind == Kind::Pie && is_on(switches, "showPercent");
        let share = || {
            let total: f64 = series.points.iter().map(|point| point.value.abs()).sum();
            numbers::format(
                point.value.abs() / total,
                format.filter(|code| code.contains('%')).unwrap_or("0%"),
            )
        };
        let parts = [
            is_on(switches, "showSerName").then(|| series.name.clone()),
            is_on(switches, "showCatName").then(|| series.categories[point.index].clone()),
            is_on(switches, "showVal").then(|| {
                numbers::format(point.value, format.filter(|_| !as_share).unwrap_or(series.format))
            }),
            as_share.then(share),
        ];
        let separator =
            switches.find("separator").map_or(if as_share { "\n" } else { ", " }, |s| &s.text);
        let text = own
            .and_then(own_text)
            .unwrap_or(parts.into_iter().flatten().collect::<Vec<_>>().join(separator));
        let position = owners.iter().find_map(|owner| setting(owner, "dLblPos"));
        (!text.is_empty()).then(|| {
            (
                self.label(&text, &self.lettering(&owners, None), self.frame.size.width / 2.0),
                position,
            )
        })
    }

    /// Puts a label beside `anchor` in `direction`, or on it if that is zero. One that would cover
    /// another moves up or down.
    pub fn place_caption(&mut self, label: Label, anchor: Point, direction: Vec2) {
        let reach = label.size.to_vec2() / 2.0 + Vec2::new(GAP, GAP / 2.0);
        let centre = anchor + Vec2::new(direction.x * reach.x, direction.y * reach.y);
        let page = self.frame.size.to_rect();
        let at = |lines: f64| {
            let x = centre.x.min(page.x1 - label.size.width / 2.0).max(label.size.width / 2.0);
            let y = (centre.y + lines * label.size.height).min(page.y1 - reach.y).max(reach.y);
            Rect::from_center_size((x, y), (label.size.width, label.size.height * 0.8))
        };
        let free = |rect: &Rect| !self.captions.iter().any(|(_, other)| other.overlaps(*rect));
        let tries = [0.0, -0.45, -0.9, 0.45, 0.9, 1.5, -1.5, 2.4, -2.4, 3.3, -3.3];
        match tries.into_iter().map(at).find(free) {
            Some(rect) => self.captions.push((label, rect)),
            None => self.painter.simplified("图表的数据标签太密，省略了一部分"),
        }
    }

    /// Draws a series' marker, if it has one, and returns its radius.
    pub fn marker(
        &mut self,
        group: &Group,
        series: &Series,
        own: Option<&Element>,
        at: Point,
    ) -> f64 {
        let owners: Vec<&Element> =
            own.into_iter().chain([series.element]).filter_map(|o| o.find("marker")).collect();
        let automatic = ["diamond", "square", "triangle", "circle"][series.index % 4];
        let symbol =
            owners.iter().find_map(|marker| setting(marker, "symbol")).filter(|s| *s != "auto");
        let switched_off =
            group.element.find("marker").is_some() && !is_on(group.element, "marker");
        let radius =
            owners.iter().find_map(|marker| amount(marker, "size")).unwrap_or(7.0).clamp(2.0, 72.0)
                / 2.0;
        let corners: &[(f64, f64)] =
            match symbol.unwrap_or(if switched_off { "none" } else { automatic }) {
                "none" => return 0.0,
                "diamond" => &[(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)],
                "square" => &[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)],
                "triangle" => &[(0.0, -1.0), (1.0, 1.0), (-1.0, 1.0)],
                _ => &[],
            };
        let path = match corners {
            [] => Circle::new(at, radius).to_path(0.02),
            _ => polyline(corners.iter().map(|&corner| at + Vec2::from(corner) * radius), true),
        };
        self.shape(&path, &owners, Some(&accent(series.index)));
        radius
    }
}

pub fn polyline(points: impl Iterator<Item = Point>, closed: bool) -> BezPath {
    let mut path = BezPath::new();
    for point in points {
        if path.elements().is_empty() { path.move_to(point) } else { path.line_to(point) }
    }
    if closed && !path.elements().is_empty() {
        path.close_path();
    }
    path
}
