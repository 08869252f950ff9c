//! Charts. Labels are measured in their real fonts, and wrap, slant or thin out so that none covers
//! another. A 3-D chart is drawn flat.

mod axes;
mod captions;
mod data;
mod legend;
mod numbers;
mod plotter;
mod round;
mod scale;
mod series;

use kurbo::Point;

use self::data::{Group, Kind, is_on};
use self::plotter::Plotter;
use super::painter::Painter;
use super::shapes::Frame;
use super::xml::Element;
use crate::deck::paint::Mark;

const MARGIN: f64 = 7.0;
const LEFT_OUT: [(&str, &str); 5] = [
    ("errBars", "图表的误差线没有画出"),
    ("dTable", "图表下方的数据表没有画出"),
    ("userShapes", "画在图表里面的形状没有画出"),
    ("dispUnits", "坐标轴的显示单位没有使用"),
    ("ofPieChart", "复合饼图画成了普通饼图"),
];

impl Painter<'_> {
    /// `None` if the chart's part is missing, or its kind is not one that is drawn.
    pub fn chart(&mut self, link: &Element, frame: Frame) -> Option<Vec<Mark>> {
        let root = &self.slide.deck.package.part(link.get(":id")?).ok()?.root;
        let (chart, plot) = (root.find("chart")?, root.find("chart/plotArea")?);
        let groups = data::groups(plot)?;
        for (_, message) in LEFT_OUT.into_iter().filter(|(name, _)| root.search(name).is_some()) {
            self.simplified(message);
        }
        let mut plotter =
            Plotter { painter: self, root, frame, marks: Vec::new(), captions: Vec::new() };
        let mut room = frame.size.to_rect().inset(-MARGIN);
        if room.width() < MARGIN || room.height() < MARGIN {
            return Some(Vec::new());
        }
        plotter.shape(&frame.size.to_rect(), &[root], None);
        let ground = std::mem::take(&mut plotter.marks);
        room.y0 += plotter.heading(chart, &groups).min(room.height() / 2.0);
        if let Some(legend) = chart.find("legend") {
            room = plotter.legend(legend, &groups, room);
        }
        let above = std::mem::replace(&mut plotter.marks, ground);
        let own = plotter.dragged(plot).filter(|rect| rect.area() > 0.0).unwrap_or(room);
        match groups[0].kind {
            Kind::Pie => groups.iter().for_each(|group| plotter.pie(group, own)),
            Kind::Radar => plotter.radar(plot, &groups[0], own),
            _ => plotter.on_axes(plot, &groups, room),
        }
        plotter.marks.extend(above);
        for (label, place) in std::mem::take(&mut plotter.captions) {
            plotter.write(&label, place.center(), 0.0);
        }
        Some(plotter.marks)
    }
}

impl Plotter<'_, '_> {
    /// Draws the title, and returns the height that it takes. A lone series lends its name to it.
    fn heading(&mut self, chart: &Element, groups: &[Group]) -> f64 {
        let lone = match groups {
            [Group { series, .. }] if series.len() == 1 => {
                Some(&series[0]).filter(|s| s.element.find("tx").is_some())
            }
            _ => None,
        };
        let automatic = lone.is_some()
            && chart.find("autoTitleDeleted").is_some()
            && !is_on(chart, "autoTitleDeleted");
        let untitled = Element::default();
        let Some(title) = chart.find("title").or(automatic.then_some(&untitled)) else {
            return 0.0;
        };
        let width = self.frame.size.width;
        let label =
            self.title(title, lone.map_or("图表标题", |series| &series.name), 1.2, width * 0.9);
        let centre = match self.dragged(title) {
            Some(place) => place.origin() + label.size.to_vec2() / 2.0,
            None => Point::new(width / 2.0, MARGIN + label.size.height / 2.0),
        };
        self.write(&label, centre, 0.0);
        if is_on(title, "overlay") { 0.0 } else { label.size.height + MARGIN }
    }
}
