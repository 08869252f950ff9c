//! A chart's legend.

use kurbo::{Insets, Line, Point, Rect, Size, Vec2};

use super::data::{Group, Kind, Series, about, is_on, setting};
use super::plotter::{Label, Plotter, accent, pen};
use super::series::{LINE_WIDTH, owners};
use crate::deck::pptx::xml::Element;

const MOST_ENTRIES: usize = 60;

struct Entry<'a, 'g> {
    group: &'g Group<'a>,
    series: &'g Series<'a>,
    /// In a pie, the slice.
    point: Option<usize>,
    label: Label,
}

impl Entry<'_, '_> {
    fn is_line(&self) -> bool {
        matches!(self.group.kind, Kind::Line | Kind::Scatter | Kind::Radar)
            && setting(self.group.element, "radarStyle") != Some("filled")
    }
}

impl Plotter<'_, '_> {
    /// Draws the legend at its side of `room`, and returns what is left for the plot.
    pub fn legend(&mut self, legend: &Element, groups: &[Group], room: Rect) -> Rect {
        let lettering = self.lettering(&[legend], None);
        let (em, position) = (lettering.size(), setting(legend, "legendPos").unwrap_or("r"));
        let dragged = self.dragged(legend).filter(|rect| rect.area() > 0.0);
        let in_rows = dragged
            .map_or(matches!(position, "t" | "b"), |rect| rect.width() > rect.height() * 2.0);
        let measure = room.width() * if in_rows { 0.8 } else { 0.35 };
        let keys = groups.iter().flat_map(|group| -> Vec<_> {
            let first = &group.series[0];
            match group.varies() || group.kind == Kind::Pie {
                true => first
                    .categories
                    .iter()
                    .enumerate()
                    .map(|(index, name)| (group, first, Some(index), name))
                    .collect(),
                false => {
                    group.series.iter().map(|series| (group, series, None, &series.name)).collect()
                }
            }
        });
        let keys = keys.enumerate().filter(|(index, _)| {
            !about(legend, "legendEntry", *index).is_some_and(|e| is_on(e, "delete"))
        });
        let entries: Vec<Entry> = keys
            .take(MOST_ENTRIES)
            .map(|(_, (group, series, point, name))| Entry {
                group,
                series,
                point,
                label: self.label(name, &lettering, measure),
            })
            .collect();

        let key = em * if entries.iter().any(Entry::is_line) { 1.8 } else { 0.6 };
        let width = |entry: &Entry| key + em * 0.35 + entry.label.size.width;
        let limit = if in_rows { dragged.unwrap_or(room).width() + em } else { 0.0 };
        let mut rows: Vec<(Size, Vec<&Entry>)> = Vec::new();
        for entry in &entries {
            let height = entry.label.size.height + em * 0.25;
            match rows.last_mut().filter(|(size, _)| size.width + em + width(entry) <= limit) {
                Some((size, row)) => {
                    *size = Size::new(size.width + em + width(entry), size.height.max(height));
                    row.push(entry);
                }
                None => rows.push((Size::new(width(entry), height), vec![entry])),
            }
        }
        let size = rows.iter().fold(Size::ZERO, |all, (row, _)| {
            Size::new(all.width.max(row.width), all.height + row.height)
        });
        let (across, down) = (
            (size.width + em).min(room.width() / 2.0),
            (size.height + em * 0.4).min(room.height() / 2.0),
        );
        let (centre, taken) = match position {
            "t" => (
                Point::new(room.center().x, room.y0 + size.height / 2.0),
                Insets::new(0.0, down, 0.0, 0.0),
            ),
            "b" => (
                Point::new(room.center().x, room.y1 - size.height / 2.0),
                Insets::new(0.0, 0.0, 0.0, down),
            ),
            "l" => (
                Point::new(room.x0 + size.width / 2.0, room.center().y),
                Insets::new(across, 0.0, 0.0, 0.0),
            ),
            _ => (
                Point::new(room.x1 - size.width / 2.0, room.center().y),
                Insets::new(0.0, 0.0, across, 0.0),
            ),
        };
        let area = Rect::from_center_size(dragged.map_or(centre, |rect| rect.center()), size);
        self.shape(&area.inset(em * 0.2), &[legend], None);
        let mut y = area.y0;
        for (row, entries) in rows {
            let mut at = Point::new(
                if in_rows { area.center().x - row.width / 2.0 } else { area.x0 },
                y + row.height / 2.0,
            );
            for entry in entries {
                self.key(
                    entry,
                    Rect::from_center_size(at + Vec2::new(key / 2.0, 0.0), (key, em * 0.6)),
                );
                at.x += width(entry);
                self.write(&entry.label, at - Vec2::new(entry.label.size.width / 2.0, 0.0), 0.0);
                at.x += em;
            }
            y += row.height;
        }
        if is_on(legend, "overlay") { room } else { room - taken }
    }

    fn key(&mut self, entry: &Entry, area: Rect) {
        let Entry { group, series, point, .. } = *entry;
        if entry.is_line() {
            let line = Line::new((area.x0, area.center().y), (area.x1, area.center().y));
            self.stroke(&line, &[series.element], Some(&pen(LINE_WIDTH, accent(series.index))));
            self.marker(group, series, None, area.center());
        } else {
            let owners = point.map_or(vec![series.element], |point| owners(series, point));
            self.shape(&area, &owners, Some(&accent(point.unwrap_or(series.index))));
        }
    }
}
