//! Charts on two axes: finding room for the axes' labels and titles, and drawing them and the grid.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::LazyLock;

use kurbo::{Insets, Line, Point, Rect, Size, Vec2};

use super::data::{Group, Kind, amount, is_on, setting};
use super::plotter::{Label, Plotter, grey_pen};
use super::scale::Axis;
use crate::deck::pptx::xml::Element;

const UNLIMITED: f64 = 1e4;

/// A pair of axes and the groups that are plotted on it.
pub struct System<'a, 'g> {
    pub groups: Vec<&'g Group<'a>>,
    /// The axis of categories or x, and the axis of values.
    pub across: Axis<'a>,
    pub along: Axis<'a>,
    /// Whether the values run from left to right, as in a bar chart.
    pub sideways: bool,
}

impl System<'_, '_> {
    pub fn point(&self, area: Rect, across: f64, along: f64) -> Point {
        let (across, along) = (self.across.share(across), self.along.share(along));
        let (x, y) = if self.sideways { (along, across) } else { (across, along) };
        Point::new(area.x0 + x * area.width(), area.y1 - y * area.height())
    }
}

/// An axis as it stands beside the plot.
struct Side<'a, 'g> {
    axis: &'g Axis<'a>,
    upright: bool,
    /// Where its line crosses the plot, from 0 at the left or bottom to 1.
    crossing: f64,
    /// Whether its labels are at the right or top.
    far: bool,
    labels: Vec<(f64, Label)>,
    slant: f64,
    /// The room that its labels take, and the gap on either side of them.
    depth: f64,
    gap: f64,
    title: Option<Label>,
}

/// The axis that a group names first (`index` 0) or second.
pub fn axis_of<'a>(plot: &'a Element, group: &Group, index: usize) -> &'a Element {
    static HIDDEN: LazyLock<Element> =
        LazyLock::new(|| Element::new("valAx", &[], vec![Element::new("delete", &[], Vec::new())]));
    let id = group.element.all("axId").nth(index).and_then(|id| id.get("val"));
    let mut axes = plot.children.iter().filter(|child| child.name.ends_with("Ax"));
    axes.find(|axis| setting(axis, "axId") == id).unwrap_or(&HIDDEN)
}

impl<'a> Plotter<'a, '_> {
    pub fn on_axes(&mut self, plot: &'a Element, groups: &[Group<'a>], room: Rect) {
        let mut sets: Vec<Vec<&Group>> = Vec::new();
        for group in groups {
            match sets
                .iter_mut()
                .find(|set| std::ptr::eq(axis_of(plot, set[0], 1), axis_of(plot, group, 1)))
            {
                Some(set) => set.push(group),
                None => sets.push(vec![group]),
            }
        }
        let dragged = self.dragged(plot).filter(|rect| rect.area() > 0.0);
        let room = dragged.unwrap_or(room);
        let systems: Vec<System> =
            sets.into_iter().map(|set| self.system(plot, set, room.size())).collect();
        // Labels wrap or slant by the plot's size, which depends on them: a first pass estimates it.
        let (mut area, mut sides) = (room, Vec::new());
        for _ in 0..2 {
            let pairs = systems.iter().flat_map(|s| {
                [(&s.across, &s.along, s.sideways), (&s.along, &s.across, !s.sideways)]
            });
            sides = pairs
                .map(|(axis, other, upright)| self.side(axis, other, upright, area.size()))
                .collect();
            if dragged.is_none()
                || setting(plot, "layout/manualLayout/layoutTarget") != Some("inner")
            {
                area = inside(room, &sides);
            }
        }
        self.shape(&area, &[plot], None);
        sides.iter().for_each(|side| self.grid(side, area));
        for kind in [Kind::Area, Kind::Bar, Kind::Line, Kind::Scatter, Kind::Bubble] {
            if kind == Kind::Line {
                sides.iter().for_each(|side| self.axis(side, area));
            }
            for system in &systems {
                system
                    .groups
                    .iter()
                    .filter(|group| group.kind == kind)
                    .for_each(|group| self.series(group, system, area));
            }
        }
    }

    fn system<'g>(
        &self,
        plot: &'a Element,
        groups: Vec<&'g Group<'a>>,
        room: Size,
    ) -> System<'a, 'g> {
        let sideways = setting(groups[0].element, "barDir") == Some("bar");
        let (across, along) = (axis_of(plot, groups[0], 0), axis_of(plot, groups[0], 1));
        let capacity = |axis, upright| {
            (if upright { room.height / 1.9 } else { room.width / 3.0 })
                / self.lettering(&[axis], None).size()
        };
        let between = setting(along, "crossBetween") != Some("midCat")
            || groups.iter().any(|g| g.kind == Kind::Bar);
        let across =
            match groups.iter().all(|group| matches!(group.kind, Kind::Scatter | Kind::Bubble)) {
                true => Axis::of_values(across, &groups, true, capacity(across, false)),
                false => Axis::of_categories(across, &groups, between),
            };
        System {
            across,
            along: Axis::of_values(along, &groups, false, capacity(along, !sideways)),
            groups,
            sideways,
        }
    }

    fn side<'g>(
        &self,
        axis: &'g Axis<'a>,
        other: &Axis,
        upright: bool,
        plot: Size,
    ) -> Side<'a, 'g> {
        let (element, crossing) = (axis.element, other.share(other.crossing(axis)));
        let lettering = self.lettering(&[element], None);
        let (size, length) = (lettering.size(), if upright { plot.height } else { plot.width });
        let position = setting(element, "tickLblPos");
        let far = match position {
            Some("low") => other.share(other.low),
            Some("high") => other.share(other.high),
            _ => crossing,
        } > 0.999;
        let ticks = if is_on(element, "delete") || position == Some("none") {
            &[][..]
        } else {
            &axis.ticks
        };
        let slot = length / ticks.len().max(1) as f64;
        let asked = amount(element, "tickLblSkip").unwrap_or(1.0).max(1.0);
        let labels = |spacing: f64, measure: f64| -> Vec<(f64, Label)> {
            let stride = (spacing / slot).ceil().max(asked) as usize;
            ticks
                .iter()
                .step_by(stride)
                .map(|(at, text)| (*at, self.label(text, &lettering, measure)))
                .collect()
        };
        let widest = |labels: &[(f64, Label)]| {
            labels.iter().map(|(_, label)| label.size.width).fold(0.0, f64::max)
        };
        let given = element
            .find("txPr/bodyPr")
            .and_then(|body| body.angle("rot"))
            .filter(|angle| angle.abs() <= FRAC_PI_2 + 0.01);
        let plain =
            labels(size * 1.1, if upright { self.frame.size.width * 0.4 } else { UNLIMITED });
        let (natural, share) = (widest(&plain) + size * 0.4, slot * asked);
        let words = |text: &String| !text.is_ascii() || text.contains(' ');
        let (labels, slant) = match given {
            _ if upright => (plain, 0.0),
            Some(angle) if angle != 0.0 => (labels(size * 1.5, UNLIMITED), angle),
            _ if natural <= share => (plain, 0.0),
            _ if natural <= share * 3.0
                && share >= size * 2.4
                && ticks.iter().any(|(_, text)| words(text)) =>
            {
                (labels(0.0, share - size * 0.4), 0.0)
            }
            None if axis.has_categories && natural > size * 2.5 => {
                (labels(size * 1.7, UNLIMITED), -FRAC_PI_4)
            }
            _ => (labels(natural, UNLIMITED), 0.0),
        };
        let depths = labels.iter().map(|(_, label)| match upright {
            true => label.size.width,
            false => label.size.width * slant.sin().abs() + label.size.height * slant.cos(),
        });
        let title = element.find("title").filter(|_| !is_on(element, "delete"));
        let title = title.map(|title| self.title(title, "坐标轴标题", 1.0, length));
        Side {
            axis,
            upright,
            crossing,
            far,
            depth: depths.fold(0.0, f64::max),
            gap: size * 0.4,
            labels,
            slant,
            title,
        }
    }

    fn grid(&mut self, side: &Side, area: Rect) {
        let Some(grid) = side.axis.element.find("majorGridlines") else { return };
        let shift = if side.axis.has_categories { -side.axis.low } else { 0.0 };
        for (value, _) in side.axis.ticks.iter().step_by(side.axis.ticks.len() / 200 + 1) {
            let line =
                Line::new(side.at(area, value + shift, 0.0), side.at(area, value + shift, 1.0));
            self.stroke(&line, &[grid], Some(&grey_pen()));
        }
    }

    fn axis(&mut self, side: &Side, area: Rect) {
        let Axis { element, low, high, .. } = *side.axis;
        if is_on(element, "delete") {
            return;
        }
        let line = Line::new(side.at(area, low, side.crossing), side.at(area, high, side.crossing));
        self.stroke(&line, &[element], Some(&grey_pen()));
        let (edge, sign) = if side.far { (1.0, 1.0) } else { (0.0, -1.0) };
        let outward = if side.upright { Vec2::new(sign, 0.0) } else { Vec2::new(0.0, -sign) };
        for (value, label) in &side.labels {
            let Size { width, height } = label.size;
            let offset = match side.slant {
                _ if side.upright => outward * width / 2.0,
                0.0 => outward * height / 2.0,
                // A slanted label ends at its tick.
                slant => {
                    outward * height / 2.0 * slant.cos()
                        + Vec2::from_angle(slant) * width / 2.0 * (slant * outward.y).signum()
                }
            };
            self.write(
                label,
                side.at(area, *value, edge) + outward * side.gap + offset,
                side.slant,
            );
        }
        if let Some(title) = &side.title {
            let middle = side.at(area, low, edge).midpoint(side.at(area, high, edge));
            let centre = middle + outward * (side.depth + 2.0 * side.gap + title.size.height / 2.0);
            self.write(title, centre, if side.upright { -FRAC_PI_2 } else { 0.0 });
        }
    }
}

impl Side<'_, '_> {
    /// The point at `value` on this axis, `across` of the way over the plot.
    fn at(&self, area: Rect, value: f64, across: f64) -> Point {
        let (x, y) = if self.upright {
            (across, self.axis.share(value))
        } else {
            (self.axis.share(value), across)
        };
        Point::new(area.x0 + x * area.width(), area.y1 - y * area.height())
    }
}

/// What is left of `room` for the plot itself.
fn inside(room: Rect, sides: &[Side]) -> Rect {
    let mut margins = [0.0f64; 4];
    let mut claim = |edge: usize, depth: f64| margins[edge] = margins[edge].max(depth);
    for side in sides.iter().filter(|side| !side.labels.is_empty() || side.title.is_some()) {
        let title = side.title.as_ref().map_or(0.0, |title| title.size.height + side.gap);
        let (near, far, ends) = if side.upright { (0, 2, [3, 1]) } else { (3, 1, [0, 2]) };
        claim(if side.far { far } else { near }, side.depth + side.gap + title);
        // The labels at its ends reach past the plot.
        for (value, label) in &side.labels {
            let (share, length) =
                (side.axis.share(*value), if side.upright { room.height() } else { room.width() });
            let half =
                if side.upright { label.size.height } else { label.size.width * side.slant.cos() }
                    / 2.0;
            claim(
                ends[0],
                half * (1.0 - side.slant.signum() * f64::from(side.slant != 0.0))
                    - share * length * 0.8,
            );
            claim(
                ends[1],
                half * (1.0 + side.slant.signum() * f64::from(side.slant != 0.0))
                    - (1.0 - share) * length * 0.8,
            );
        }
    }
    let [left, top, right, bottom] = margins;
    let (wide, high) = (room.width() * 0.48, room.height() * 0.48);
    room - Insets::new(left.min(wide), top.min(high), right.min(wide), bottom.min(high))
}
