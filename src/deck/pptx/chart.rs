//! Charts, plotted by the library from the values that the deck has saved with them.

use kurbo::{Affine, BezPath, Line, Rect, Shape, Stroke};
use ooxml_drawingml::chart::{
    ChartXml, PlotChart, PlotFont, PlotOp, PlotRect, PlotSink, PlotTextAlign, parse_chart_space,
    plot_chart_into,
};

use super::painter::Painter;
use super::shapes::Frame;
use super::slide::{Slide, from_hex};
use super::xml::Element;
use crate::deck::paint::{Colour, Mark, crisp, metafile, stroked, zoom};

impl Painter<'_> {
    pub fn chart(&mut self, chart: &Element, frame: Frame) -> Option<Vec<Mark>> {
        let part = self.slide.deck.package.part(chart.get(":id")?).ok()?;
        let space = parse_chart_space(&Node::of(&part.root, self.slide))?;
        let area =
            PlotRect { x: 0.0, y: 0.0, w: frame.size.width / 0.75, h: frame.size.height / 0.75 };
        let place = self.to_pixels * frame.place * Affine::scale(0.75);
        let mut plotter = Plotter { painter: self, place, marks: Vec::new() };
        plot_chart_into(&PlotChart::from(&space), area, &mut plotter);
        Some(plotter.marks)
    }
}

struct Node<'a> {
    element: &'a Element,
    slide: &'a Slide<'a>,
    children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    fn of(element: &'a Element, slide: &'a Slide<'a>) -> Self {
        Self {
            element,
            slide,
            children: element.children.iter().map(|c| Self::of(c, slide)).collect(),
        }
    }
}

fn hex(colour: Colour) -> String {
    format!("#{}", hex::encode_upper(&colour.to_rgba8().to_u8_array()[..3]))
}

impl ChartXml for Node<'_> {
    fn local_name(&self) -> &str {
        &self.element.name
    }
    fn attribute(&self, _: Option<&str>, name: &str) -> Option<&str> {
        self.element.get(name)
    }
    fn child_elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter()
    }
    fn descendant_text(&self) -> String {
        self.element.descendants().map(|e| e.text.as_str()).collect()
    }
    fn solid_fill_hex(&self) -> Option<String> {
        self.slide.colour_in(self.element.into()).map(hex)
    }
    fn theme_color_hex(&self, slot: &str) -> Option<String> {
        Some(hex(self.slide.theme_colour(slot)))
    }
}

struct Plotter<'a, 'b> {
    painter: &'a mut Painter<'b>,
    place: Affine,
    marks: Vec<Mark>,
}

impl Plotter<'_, '_> {
    fn outline(&self, text: &str, font: &PlotFont) -> (BezPath, f64) {
        let typeface = self.painter.fonts.typeface(
            self.painter.slide.family(&font.family),
            font.weight >= 600,
            font.italic,
        );
        let (mut path, mut x) = (BezPath::new(), 0.0);
        for glyph in text.chars().map(|c| typeface.glyph_or_mark(c)) {
            glyph.outline(&mut path, Affine::translate((x, 0.0)) * Affine::scale(font.size_px));
            x += glyph.advance * font.size_px;
        }
        (path, x)
    }
    fn push(&mut self, path: BezPath, colour: &str) {
        self.marks.extend(from_hex(colour).map(|c| Mark::new(path, c.into())));
    }
}

impl PlotSink for Plotter<'_, '_> {
    fn measure_text(&mut self, text: &str, font: &PlotFont) -> Option<f64> {
        Some(self.outline(text, font).1)
    }
    fn turns_text(&self) -> bool {
        true
    }
    fn push_op(&mut self, op: PlotOp) -> bool {
        let place = self.place;
        match op {
            PlotOp::Rect { x, y, w, h, fill } => {
                self.push(crisp(place * Rect::new(x, y, x + w, y + h).to_path(1.0)), &fill)
            }
            PlotOp::Line { x1, y1, x2, y2, color, width } => self.push(
                stroked(
                    place * Line::new((x1, y1), (x2, y2)).to_path(1.0),
                    Stroke::new(width * zoom(place)),
                ),
                &color,
            ),
            PlotOp::Path { commands, fill, stroke, .. } => {
                let path = place * metafile::path(&commands);
                self.push(path.clone(), &fill);
                if let Some(s) = stroke {
                    self.push(stroked(path, Stroke::new(s.width * zoom(place))), &s.color);
                }
            }
            PlotOp::Text { text, x, baseline_y, width, font, color, align, rotation_deg } => {
                let (path, own) = self.outline(&text, &font);
                let left = if align == PlotTextAlign::Center { x + (width - own) / 2.0 } else { x };
                let turn = Affine::rotate_about(
                    rotation_deg.to_radians(),
                    (x + width / 2.0, baseline_y - 0.35 * font.size_px),
                );
                self.push(place * turn * Affine::translate((left, baseline_y)) * path, &color);
            }
        }
        true
    }
}
