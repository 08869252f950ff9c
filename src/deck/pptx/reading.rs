//! What a slide says and where its content is, found without drawing it.

use kurbo::Rect;

use super::clips;
use super::geometry::Geometry;
use super::shapes::{Shape, placeholder};
use super::slide::Slide;
use super::table::Table;
use super::text::{Body, Setting, words};
use super::timing::Timeline;
use super::xml::Element;
use crate::canvas::fonts::Fonts;
use crate::deck::prose::{Block, Paragraph, Sheet};
use crate::error::{Result, Warning};
use crate::store::Key;
use crate::units::Area;

pub fn read(slide: &Slide, id: Option<&str>, warnings: &mut Vec<Warning>) -> Result<Sheet> {
    let shapes = slide.shapes()?;
    let timeline = Timeline::of(&slide.part.root, &shapes)?;
    let mut reader =
        Reader { slide, timeline: &timeline, fonts: Fonts::default(), blocks: Vec::new() };
    let mut content: Vec<Option<Area>> = shapes.iter().map(|shape| reader.shape(shape)).collect();
    let mut clips = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        match clips::clip(shape, &content[index + 1..], slide, &timeline) {
            Ok(clip) => clips.extend(clip),
            Err(warning) => warnings.push(warning),
        }
    }
    // A picture that fills a slide which also has words is their background.
    if !reader.blocks.is_empty() {
        content.retain(|area| area.is_none_or(|a| (a.right - a.left) * (a.bottom - a.top) < 0.9));
    }
    let look = look(slide);
    Ok(Sheet {
        number: slide.number,
        id: id.map(str::to_owned),
        look,
        blocks: reader.blocks,
        notes: notes(slide)?,
        clicks: timeline.clicks,
        content: content.into_iter().flatten().collect(),
        clips,
    })
}

struct Reader<'a> {
    slide: &'a Slide<'a>,
    timeline: &'a Timeline,
    /// The embedded fonts alone: they are quick to load, and have the widths of the usual ones.
    fonts: Fonts,
    blocks: Vec<Block>,
}

impl Reader<'_> {
    /// Notes the shape's words, and returns the part of the slide that it needs uncovered.
    fn shape(&mut self, shape: &Shape) -> Option<Area> {
        let slide = self.slide;
        if shape.is_unused_placeholder()
            || matches!(shape.role(), Some("dt" | "ftr" | "hdr" | "sldNum"))
        {
            return None;
        }
        let mut bounds = shape.frame.bounds();
        let Some(graphic) = shape.graphic() else { return self.plain_shape(shape, &shape.ids) };
        if let Some(table) = graphic.find("tbl") {
            bounds =
                shape.frame.place.transform_rect_bbox(Table::new(table, slide, &self.fonts).area());
            let row = |row: &Element, text: fn(&Element) -> String| {
                let shown = row.all("tc").filter(|cell| {
                    ["hMerge", "vMerge"].iter().all(|key| cell.flag(key) != Some(true))
                });
                let cells =
                    shown.flat_map(words::paragraphs).map(text).filter(|text| !text.is_empty());
                cells.collect::<Vec<_>>().join("，")
            };
            let entrances = self.timeline.entrances(&shape.ids, None);
            let rows = table.all("tr").map(|source| Paragraph {
                written: row(source, words::written),
                spoken: row(source, words::spoken),
                entrances: entrances.clone(),
            });
            self.push(rows.collect(), bounds, 0.0, false);
        } else if let Some(drawing) =
            graphic.find("relIds").and_then(|diagram| slide.diagram(diagram))
        {
            for node in
                slide.shapes_in(&drawing.root, "spTree", shape.frame.place).unwrap_or_default()
            {
                self.plain_shape(&node, &shape.ids);
            }
        }
        slide.area(bounds)
    }

    fn plain_shape(&mut self, shape: &Shape, ids: &[usize]) -> Option<Area> {
        let (slide, element, bounds) = (self.slide, shape.element(), shape.frame.bounds());
        let paragraphs =
            words::paragraphs(element).enumerate().map(|(index, paragraph)| Paragraph {
                written: words::written(paragraph),
                spoken: words::spoken(paragraph),
                entrances: self.timeline.entrances(ids, Some(index)),
            });
        let paragraphs: Vec<Paragraph> =
            paragraphs.filter(|p| !p.written.is_empty() && !shape.is_marked_decorative()).collect();
        let body = Body::of_shape(shape, slide).filter(|_| !paragraphs.is_empty());
        let (text, size) = body.map_or((None, 0.0), |body| {
            let geometry = Geometry::of(shape.geometry(), shape.frame.size);
            let setting = Setting::in_shape(&body, shape, &geometry, slide, &self.fonts);
            (setting.bounds(), setting.largest_size())
        });
        // A text box that holds a page number or a date is a footer too.
        let short = paragraphs.iter().map(|p| p.written.chars().count()).sum::<usize>() <= 16;
        if short && element.search("fld").is_some() && shape.role() != Some("title") {
            return None;
        }
        self.push(paragraphs, text.unwrap_or(bounds), size, shape.role() == Some("title"));

        let pictured = element.find("blipFill").or(element.find("spPr/blipFill")).is_some();
        let outline = shape.lines(slide).into_iter().find_map(|line| line.fill());
        let inked = [shape.fill(slide), outline]
            .into_iter()
            .flatten()
            .any(|fill| fill.element.name != "noFill");
        // Bands and corners that bleed off the slide are decoration.
        let inside = slide.deck.size.to_rect().inset(-1.0).contains_rect(bounds);
        let body =
            ((pictured || inked && inside) && !shape.is_marked_decorative()).then_some(bounds);
        slide.area(body.into_iter().chain(text).reduce(|a, b| a.union(b))?)
    }

    fn push(&mut self, mut paragraphs: Vec<Paragraph>, bounds: Rect, size: f64, is_title: bool) {
        paragraphs.retain(|paragraph| !paragraph.written.is_empty());
        if let Some(area) = self.slide.area(bounds).filter(|_| !paragraphs.is_empty()) {
            self.blocks.push(Block { paragraphs, area, size: size as f32, is_title });
        }
    }
}

/// Only the body: a notes page also has the slide's picture, a header, a date and a number.
fn notes(slide: &Slide) -> Result<String> {
    let package = &slide.deck.package;
    let Some(name) = slide.part.links.of_kind("notesSlide").find(|name| package.has(name)) else {
        return Ok(String::new());
    };
    let page = package.part(name)?;
    let is_body =
        |shape: &&Element| placeholder(shape).is_some_and(|p| p.get("type") == Some("body"));
    let paragraphs =
        page.root.inside("cSld/spTree").iter().filter(is_body).flat_map(words::paragraphs);
    Ok(paragraphs.map(words::written).collect::<Vec<_>>().join("\n").trim().to_owned())
}

fn look(slide: &Slide) -> Key {
    let (deck, package) = (slide.deck, &slide.deck.package);
    let mut digests: Vec<String> = slide.parts().map(|part| package.digest(part).to_owned()).into();
    for kind in ["chart", "diagramDrawing", "vmlDrawing"] {
        let parts = slide.part.links.of_kind(kind).filter_map(|name| package.part(name).ok());
        digests.extend(parts.map(|part| package.digest(&part).to_owned()));
    }
    digests.extend(deck.default_text_style().map(|style| package.digest_of(style)));
    if slide.part.root.search("tbl").is_some() {
        digests.push(package.digest(&deck.table_styles).to_owned());
    }
    let has_number =
        |element: &Element| element.descendants().any(|e| e.get("type") == Some("slidenum"));
    let inherited = [&slide.layout, &slide.master].map(|part| part.root.inside("cSld/spTree"));
    let mut inherited =
        inherited.into_iter().flatten().filter(|shape| placeholder(shape).is_none());
    let number =
        (has_number(&slide.part.root) || inherited.any(has_number)).then(|| slide.shown_number());
    Key::of(&(digests, number, deck.size.width, deck.size.height))
}
