//! Random outlines, judged by what the renderer draws and not by the layout's own measurements.
//! Each slide is drawn with and without its text; the pixels that differ are the ink.

use std::io::{Cursor, Read, Write};

use fastrand::Rng;
use image::RgbaImage;
use regex::Regex;
use roxmltree::{Document, Node};
use serde_json::{Value, json};
use zhike::deck::View;
use zhike::deck::write::{Look, pptx, themes};
use zhike::units::Size;

use crate::support::*;

/// One pixel to a point.
const SIZE: Size = Size { width: 960, height: 540 };
const WORDS: [&str; 24] = [
    "安全",
    "电池",
    "学生",
    "检查",
    "的",
    "在",
    "规定",
    "实训车间",
    "就业",
    "灭火器",
    "应当",
    "记录",
    "温度",
    "合同",
    "，",
    "、",
    "《条例》",
    "“重点”",
    "PLC",
    "WWW",
    "PowerPoint",
    "220V",
    "96.5%",
    " ",
];

struct Writer(Rng);

impl Writer {
    /// Mostly short, as real slides are, and sometimes as long as `most`.
    fn text(&mut self, most: usize) -> String {
        let length = if self.0.u8(..4) == 0 {
            self.0.usize(1..=most)
        } else {
            self.0.usize(1..=most.div_ceil(3))
        };
        let words = std::iter::repeat_with(|| WORDS[self.0.usize(..WORDS.len())]);
        std::iter::once("要").chain(words).flat_map(str::chars).take(length).collect()
    }

    fn many<T>(&mut self, most: usize, mut one: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.0.usize(1..=most)).map(|_| one(self)).collect()
    }

    fn points(&mut self, most: usize) -> Vec<String> {
        let (led, longest) = (self.0.bool(), [12, 30, 90][self.0.usize(..3)]);
        self.many(most, |w| {
            if led { format!("{}：{}", w.text(10), w.text(longest)) } else { w.text(longest) }
        })
    }

    fn slide(&mut self, layout: &str) -> Value {
        let mut slide = json!({ "layout": layout, "title": self.text(60) });
        if self.0.u8(..3) == 0 {
            slide["subtitle"] = self.text(50).into();
            slide["points"] = self.points(3).into();
        }
        let count = self.0.usize(1..=7);
        let (key, content) = match layout {
            "cover" | "section" => return slide,
            "compare" => ("columns", self.many(5, |w| json!({ "title": w.text(16), "points": w.points(6) })).into()),
            "figures" => ("figures", self.many(7, |w| json!({ "value": format!("{}{}", w.0.u16(..), w.text(4)), "label": w.text(30) })).into()),
            "table" => ("table", self.many(12, |w| (0..count).map(|_| w.text(24)).collect::<Vec<_>>()).into()),
            "timeline" => ("points", self.many(9, |w| format!("{}年：{}", w.0.u16(1900..2030), w.text(45))).into()),
            "picture" => ("image", ["picture.png", "wide.jpg", "tall.bmp"][count % 3].into()),
            "quote" => ("quote", json!({ "text": self.text(400), "by": self.text(24) })),
            "quiz" => {
                let options = self.many(4, |w| w.text(24));
                ("quiz", json!({ "question": self.text(60), "options": options, "answer": "A", "explanation": self.text(120) }))
            }
            "chart" => {
                let categories: Vec<_> = (0..count).map(|_| self.text(12)).collect();
                let series = self.many(3, |w| json!({ "name": w.text(8), "values": (0..count).map(|_| w.0.u16(1..900)).collect::<Vec<_>>() }));
                let kind = ["bar", "line", "pie"][self.0.usize(..3)];
                ("chart", json!({ "kind": kind, "categories": categories, "series": series }))
            }
            _ => ("points", self.points(12).into()),
        };
        slide[key] = content;
        slide
    }
}

fn without_text(bytes: &[u8]) -> Vec<u8> {
    let words = Regex::new("<a:t>[^<]*</a:t>").unwrap();
    let (mut from, mut to) = (
        zip::ZipArchive::new(Cursor::new(bytes)).unwrap(),
        zip::ZipWriter::new(Cursor::new(Vec::new())),
    );
    for index in 0..from.len() {
        let mut entry = from.by_index(index).unwrap();
        if entry.name().starts_with("ppt/slides/slide") {
            let mut xml = String::new();
            entry.read_to_string(&mut xml).unwrap();
            to.start_file(entry.name(), zip::write::SimpleFileOptions::default()).unwrap();
            to.write_all(words.replace_all(&xml, "<a:t> </a:t>").replace("•", " ").as_bytes())
                .unwrap();
        } else {
            to.raw_copy_file(entry).unwrap();
        }
    }
    to.finish().unwrap().into_inner()
}

fn find<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.descendants().find(|node| node.has_tag_name(name))
}

fn body_text(bytes: &[u8], number: usize) -> String {
    let xml = part(bytes, &format!("ppt/slides/slide{number}.xml")).unwrap();
    let document = Document::parse(&xml).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("t"));
    texts.filter_map(|node| node.text()).collect()
}

fn contrast(a: [u8; 3], b: [u8; 3]) -> f32 {
    let [a, b] = [a, b].map(|colour| {
        let linear = colour
            .map(|c| f32::from(c) / 255.0)
            .map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) });
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
    });
    (a / b).max(b / a)
}

/// A text box, a table cell, or something that text must keep off.
#[derive(Debug)]
struct Zone {
    name: String,
    /// Left, top, right and bottom, in points.
    edges: [f32; 4],
    colours: Vec<[u8; 3]>,
}

impl Zone {
    fn holds(&self, x: u32, y: u32) -> bool {
        let [left, top, right, bottom] = self.edges;
        (left - 1.5..right + 0.5).contains(&(x as f32))
            && (top - 1.5..bottom + 0.5).contains(&(y as f32))
    }
}

fn zones(bytes: &[u8], number: u32) -> Vec<Zone> {
    let links = part(bytes, &format!("ppt/slides/_rels/slide{number}.xml.rels")).unwrap();
    let layout = Regex::new(r"slideLayouts/\w+\.xml").unwrap().find(&links).unwrap().as_str();
    let names = [
        &format!("slides/slide{number}.xml"),
        layout,
        "slideMasters/slideMaster1.xml",
        "theme/theme1.xml",
    ];
    let texts = names.map(|name| part(bytes, &format!("ppt/{name}")).unwrap());
    let documents = texts.each_ref().map(|text| Document::parse(text).unwrap());
    let [slide, layout, master, theme] = documents.each_ref().map(Document::root);
    let colour = |fill: Node| {
        let own = fill.first_element_child().unwrap().attribute("val").unwrap();
        let slot =
            find(master, "clrMap").unwrap().attribute(own).and_then(|slot| find(theme, slot));
        let hex =
            slot.map_or(own, |slot| slot.first_element_child().unwrap().attribute("val").unwrap());
        [0, 2, 4].map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
    };
    let points = |node: Node, key| node.attribute(key).unwrap().parse::<f32>().unwrap() / 12_700.0;
    let mut zones = Vec::new();
    for shape in find(slide, "spTree").unwrap().children().skip(2) {
        let name = find(shape, "cNvPr").unwrap().attribute("name").unwrap();
        let slot = |shape| find(shape, "ph").map(|ph| (ph.attribute("type"), ph.attribute("idx")));
        let above =
            [layout, master].into_iter().flat_map(|root| find(root, "spTree").unwrap().children());
        let chain: Vec<_> = std::iter::once(shape)
            .chain(above.filter(|s| slot(*s).is_some() && slot(*s) == slot(shape)))
            .collect();
        let frame = chain.iter().find_map(|shape| find(*shape, "xfrm")).unwrap();
        let (at, size) = (find(frame, "off").unwrap(), find(frame, "ext").unwrap());
        let (left, mut top) = (points(at, "x"), points(at, "y"));
        let colours = |holder: Node| {
            let inherited = chain
                .iter()
                .chain(&find(master, "titleStyle"))
                .find_map(|s| find(find(*s, "defRPr")?, "solidFill"));
            let runs = holder.descendants().filter(|node| node.has_tag_name("rPr"));
            let runs = runs.inspect(|run| {
                assert!(
                    run.attribute("sz").is_none_or(|size| size.parse::<u32>().unwrap() >= 2000),
                    "{name}"
                )
            });
            runs.map(|run| colour(find(run, "solidFill").or(inherited).unwrap()))
                .collect::<Vec<_>>()
        };
        if let Some(table) = find(shape, "tbl") {
            for row in table.children().filter(|node| node.has_tag_name("tr")) {
                let mut left = left;
                for (cell, column) in row.children().zip(find(table, "tblGrid").unwrap().children())
                {
                    let edges = [left, top, left + points(column, "w"), top + points(row, "h")];
                    zones.push(Zone { name: name.into(), edges, colours: colours(cell) });
                    left = edges[2];
                }
                top += points(row, "h");
            }
        } else if find(shape, "t").is_some()
            || ["图标", "图片", "图表", "校徽 "].iter().any(|kind| name.starts_with(kind))
        {
            let edges = [left, top, left + points(size, "cx"), top + points(size, "cy")];
            zones.push(Zone { name: name.into(), edges, colours: colours(shape) });
        }
    }
    zones
}

/// Returns the least contrast on the slide.
fn check(
    place: &str,
    zones: &[Zone],
    drawn: &RgbaImage,
    bare: &RgbaImage,
    corner: Option<(f32, f32)>,
) -> f32 {
    for (index, zone) in zones.iter().enumerate() {
        let [left, top, right, bottom] = zone.edges;
        assert!(
            left >= 0.0 && top >= 0.0 && right <= 960.0 && bottom <= 0.885 * 540.0,
            "{place}: {zone:?} is out of bounds"
        );
        assert!(
            corner.is_none_or(|(x, y)| right <= x * 960.0 || bottom <= y * 540.0),
            "{place}: {zone:?} is behind the presenter"
        );
        // The points of step arrows reach into each other.
        for other in zones[..index]
            .iter()
            .filter(|other| !(other.name.starts_with("序号") && zone.name.starts_with("序号")))
        {
            let [l, t, r, b] = other.edges;
            assert!(
                right.min(r) - left.max(l) < 0.1 || bottom.min(b) - top.max(t) < 0.1,
                "{place}: {zone:?} overlaps {other:?}"
            );
        }
    }
    let mut pairs = std::collections::BTreeSet::new();
    for ((x, y, pixel), ground) in drawn.enumerate_pixels().zip(bare.pixels()) {
        if (0..3).any(|i| pixel[i].abs_diff(ground[i]) > 40) {
            let zone = zones.iter().position(|zone| !zone.colours.is_empty() && zone.holds(x, y));
            let zone = zone.unwrap_or_else(|| panic!("{place}: text has left its box at {x}, {y}"));
            pairs.insert((zone, [ground[0], ground[1], ground[2]]));
        }
    }
    let each = pairs.into_iter().flat_map(|(zone, ground)| {
        zones[zone].colours.iter().map(move |ink| (contrast(*ink, ground), zone))
    });
    let (least, zone) = each.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    assert!(least >= 4.5, "{place}: contrast {least} in {:?}", zones[zone]);
    least
}

#[test]
fn random_outlines_never_overflow_overlap_or_fade() {
    const LAYOUTS: &str = "cover agenda section bullets steps compare figures table chart timeline picture quote quiz summary bullets";
    // DESIGN_SEEDS=200 makes a longer search.
    let seeds = std::env::var("DESIGN_SEEDS").map_or(14, |count| count.parse().unwrap());
    let (desk, mut least, mut count) = (Desk::new(), f32::MAX, 0);
    for seed in 0..seeds {
        let mut writer = Writer(Rng::with_seed(seed as u64));
        let outline = outline(LAYOUTS.split(' ').map(|layout| writer.slide(layout)).collect());
        let look = Look {
            presenter: seed / themes().len() % 2 == 1,
            logo: Some(desk.path(["wide.jpg", "tall.bmp"][seed % 2])),
            school: writer.text(14),
            teacher: writer.text(4),
            ..desk.look(&themes()[seed % themes().len()].name)
        };
        let slides = numbered(&outline, &look);
        let letters =
            |text: String| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        let bytes = pptx(&outline, &slides, &look).unwrap();
        let (deck, bare) = (open(&bytes), open(&without_text(&bytes)));
        let shown = letters((1..=slides.len()).map(|number| body_text(&bytes, number)).collect());
        for point in outline
            .slides
            .iter()
            .flat_map(|slide| &slide.points)
            .map(|point| letters(point.clone()))
        {
            assert!(shown.contains(&point), "seed {seed}: {point} is missing");
        }
        for ((page, blank), (_, slide)) in deck.pages().iter().zip(bare.pages()).zip(&slides) {
            let (drawn, ground) = (
                deck.draw(page, View::Whole, SIZE).unwrap(),
                bare.draw(blank, View::Whole, SIZE).unwrap(),
            );
            let is_cover = slide.layout == Some(zhike::outline::Layout::Cover);
            let corner =
                look.presenter.then_some(if is_cover { (0.66, 0.16) } else { (0.80, 0.52) });
            let place = format!("seed {seed}, slide {} ({:?})", page.number, slide.layout);
            least = least.min(check(
                &place,
                &zones(&bytes, page.number.0),
                &drawn.image,
                &ground.image,
                corner,
            ));
            count += 1;
        }
    }
    println!("{count} slides, least contrast {least}");
}
