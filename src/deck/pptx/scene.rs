//! A slide resolved into marks once, from which the picture after any number of clicks is painted.

use image::RgbaImage;
use kurbo::{Affine, Shape as _, Vec2};
use vello_cpu::peniko::Fill;

use super::clips;
use super::geometry::Geometry;
use super::painter::Painter;
use super::shapes::{Frame, Shape};
use super::slide::{Slide, Styled};
use super::text::{Body, Setting};
use super::timing::Timeline;
use super::xml::{EQUATION_TEXT, Element};
use crate::deck::paint::{self, Colour, Mark, crisp};
use crate::deck::{Page, View};
use crate::error::{Result, Warning};
use crate::units::Size;

pub struct Scene {
    size: Size,
    pieces: Vec<Piece>,
    timeline: Timeline,
    pub warnings: Vec<Warning>,
}

/// Marks that come and go together: a shape's body, or one of its paragraphs.
#[derive(Default)]
struct Piece {
    /// Empty for what the slide inherits, which is never animated.
    ids: Vec<usize>,
    paragraph: Option<usize>,
    marks: Vec<Mark>,
    /// A GIF that the video plays in this place.
    played: bool,
}

impl Scene {
    pub fn of(slide: &Slide, page: &Page, size: Size) -> Result<Self> {
        let mut painter = Painter::new(slide, size);
        let path = painter.canvas.to_path(1.0);
        let marks = slide.background().map(|fill| painter.fill(fill, path, slide.frame()));
        let mut pieces = vec![Piece { marks: marks.unwrap_or_default(), ..Piece::default() }];
        for shape in slide.inherited_shapes()? {
            pieces.extend(
                painter.shape(&shape).into_iter().map(|piece| Piece { ids: Vec::new(), ..piece }),
            );
        }
        let shapes = slide.shapes()?;
        for shape in &shapes {
            let played = clips::is_looped(shape, slide, &page.clips);
            pieces.extend(painter.shape(shape).into_iter().map(|piece| Piece { played, ..piece }));
        }
        let timeline = Timeline::of(&slide.part.root, &shapes)?;
        Ok(Self { size, pieces, timeline, warnings: painter.into_warnings() })
    }

    pub fn picture(&self, view: View) -> RgbaImage {
        let shown = self.pieces.iter().filter_map(|piece| {
            let Vec2 { x, y } = match view {
                View::Whole => Vec2::ZERO,
                View::After(_) if piece.played => return None,
                View::After(clicks) => self.timeline.state(&piece.ids, piece.paragraph, clicks)?,
            };
            let moved = Vec2::new(x * f64::from(self.size.width), y * f64::from(self.size.height));
            Some(piece.marks.iter().map(move |mark| (mark, Affine::translate(moved.round()))))
        });
        paint::picture(shown.flatten(), self.size)
    }
}

impl Painter<'_> {
    fn shape(&mut self, shape: &Shape) -> Vec<Piece> {
        if !shape.name().is_empty() {
            self.subject = shape.name().chars().take(40).collect();
        }
        let piece =
            |paragraph, marks| Piece { ids: shape.ids.clone(), paragraph, marks, played: false };
        if shape.is_unused_placeholder() {
            return Vec::new();
        }
        if let Some(graphic) = shape.graphic() {
            return vec![piece(None, self.graphic(graphic, shape.frame))];
        }
        let element = shape.element();
        if element.name == "contentPart" {
            self.not_drawn("不支持墨迹");
            return Vec::new();
        }
        let geometry = Geometry::of(shape.geometry(), shape.frame.size);
        if !geometry.known {
            self.simplified("不认识这种形状，画成了矩形");
        }
        let turned = element.find("spPr/scene3d/camera").is_some_and(|camera| {
            camera.get("prst").is_some_and(|name| {
                name.starts_with("isometric")
                    || name.starts_with("perspective") && name != "perspectiveFront"
            })
        });
        if turned || element.find("spPr/sp3d/bevelT").is_some() {
            self.simplified("三维效果没有画出");
        }
        let (body, effects) = (self.body(shape, &geometry), shape.effects(self.slide));
        let text_effects = effects.filter(|_| body.is_empty());
        let mut marks = self.effects(effects, &body, None);
        marks.extend(body);
        let mut pieces = vec![piece(None, marks)];
        if let Some(body) = Body::of_shape(shape, self.slide) {
            if body.source.search("oMath").is_some() && element.find(EQUATION_TEXT).is_none() {
                self.simplified("公式没有随附图片，写成了一行文字");
            }
            let setting = Setting::in_shape(&body, shape, &geometry, self.slide, self.fonts);
            let paragraphs = self.text(&setting, text_effects).into_iter();
            pieces.extend(paragraphs.map(|(index, marks)| piece(Some(index), marks)));
        }
        pieces
    }

    /// A shape's fill, picture and outline.
    fn body(&mut self, shape: &Shape, geometry: &Geometry) -> Vec<Mark> {
        let (slide, element) = (self.slide, shape.element());
        let fill = match shape.fill(slide) {
            _ if element.flag("useBgFill") == Some(true) => {
                slide.background().map(|fill| (fill, slide.frame()))
            }
            Some(fill) if fill.element.name == "grpFill" => shape.group_fill,
            fill => fill.filter(|_| element.name != "cxnSp").map(|fill| (fill, shape.frame)),
        };
        let picture = element.find("blipFill").map(|picture| (Styled::from(picture), shape.frame));
        let (place, lines) = (self.to_pixels * shape.frame.place, shape.lines(slide));
        let mut marks = Vec::new();
        for layer in &geometry.layers {
            let Some(shade) = layer.shade else { continue };
            let (path, before) = (crisp(place * &layer.path), marks.len());
            for (fill, frame) in fill.into_iter().chain(picture) {
                marks.extend(self.fill(fill, path.clone(), frame));
            }
            if shade != 0.0 && marks.len() > before {
                let tone = if shade > 0.0 { Colour::WHITE } else { Colour::BLACK };
                marks.push(Mark::new(path.clone(), tone.with_alpha(shade.abs()).into()));
            }
            // Where a shape's contours overlap, they make a hole.
            marks[before..]
                .iter_mut()
                .filter(|m| m.region.path == path)
                .for_each(|m| m.region.rule = Fill::EvenOdd);
        }
        for layer in geometry.layers.iter().filter(|layer| layer.stroked) {
            marks.extend(self.line(&lines, &(place * &layer.path), shape.frame));
        }
        marks
    }

    fn graphic(&mut self, graphic: &Element, frame: Frame) -> Vec<Mark> {
        let drawn = match graphic.children.first().map(|content| (content.name.as_str(), content)) {
            Some(("tbl", table)) => Ok(self.table(table, frame.place)),
            Some(("chart", chart)) => {
                self.chart(chart, frame).ok_or("不支持这种图表，请把它复制后粘贴为图片")
            }
            Some(("relIds", diagram)) => self
                .diagram(diagram, frame)
                .ok_or("这个 SmartArt 没有存下图形，请用 WPS 或 PowerPoint 重新保存"),
            Some(("oleObj", object)) => self.preview(object, frame).ok_or("这个嵌入对象没有预览图"),
            _ => Err("不支持这种对象"),
        };
        drawn.inspect_err(|why| self.not_drawn(why)).unwrap_or_default()
    }

    /// SmartArt, from the shapes that the editor saved beside its data.
    fn diagram(&mut self, diagram: &Element, frame: Frame) -> Option<Vec<Mark>> {
        let drawing = self.slide.diagram(diagram)?;
        let mut shapes = self.slide.shapes_in(&drawing.root, "spTree", frame.place).ok()?;
        // A diagram inside a diagram could name itself.
        shapes.retain(|shape| shape.graphic().is_none());
        let pieces = shapes.iter().flat_map(|shape| self.shape(shape));
        Some(pieces.flat_map(|piece| piece.marks).collect()).filter(|_| !shapes.is_empty())
    }

    /// The picture of an embedded object, which older files keep in a VML drawing.
    fn preview(&mut self, object: &Element, frame: Frame) -> Option<Vec<Mark>> {
        let path = crisp(self.to_pixels * frame.place * frame.size.to_rect().to_path(1.0));
        if let Some(picture) = object.find("pic") {
            let properties = picture.find("spPr").map(Styled::from);
            let fills =
                [properties.and_then(Styled::fill), picture.find("blipFill").map(Styled::from)];
            let mut marks: Vec<Mark> = fills
                .into_iter()
                .flatten()
                .flat_map(|fill| self.fill(fill, path.clone(), frame))
                .collect();
            marks.extend(self.line(properties.and_then(|p| p.find("ln")).as_slice(), &path, frame));
            return Some(marks);
        }
        let (package, id) = (&self.slide.deck.package, object.get("spid")?);
        let mut drawings = self
            .slide
            .parts()
            .into_iter()
            .filter_map(|part| package.shared(part, "vmlDrawing").ok());
        let part = drawings.find_map(|drawing| {
            let shape = drawing
                .root
                .children
                .iter()
                .find(|shape| [shape.get("id"), shape.get(":spid")].contains(&Some(id)))?;
            shape
                .get_in("imagedata", ":relid")
                .or(shape.get_in("imagedata", ":id"))
                .map(str::to_owned)
        })?;
        let fill = Element::new(
            "blipFill",
            &[],
            vec![Element::new("blip", &[(":embed", &part)], Vec::new())],
        );
        Some(self.picture((&fill).into(), path, frame))
    }
}
