//! A shape's words and formatting as a viewer sees them. One program leaves to the master what
//! another spells out, so inheritance, theme colours and theme fonts are all resolved first.

use std::collections::BTreeSet;

use crate::deck::write::ooxml::inherit::{Lineage, transform};
use crate::deck::write::ooxml::package::Package;
use crate::deck::write::ooxml::xml::Element;
use crate::store::Key;

const FILLS: [&str; 5] = ["noFill", "solidFill", "gradFill", "blipFill", "pattFill"];
/// Character attributes, with the values that mean "off".
const SWITCHES: [(&str, &str); 7] = [
    ("sz", "1800"),
    ("b", "0"),
    ("i", "0"),
    ("u", "none"),
    ("strike", "noStrike"),
    ("baseline", "0"),
    ("cap", "none"),
];

/// Reads the shapes of one part.
pub struct Styled<'a> {
    pub package: &'a Package,
    pub part: &'a str,
    pub lineage: &'a Lineage,
}

/// What a run or a line break adds to its paragraph's text.
pub fn run_text(run: &Element) -> &str {
    match run.local() {
        "r" => run.child("t").map_or("", |text| &text.text),
        "br" => "\n",
        _ => "",
    }
}

pub fn text(shape: &Element) -> String {
    let line = |paragraph: &Element| paragraph.children.iter().map(run_text).collect::<String>();
    shape.all("p").map(line).collect::<Vec<_>>().join("\n")
}

/// A length in steps that are off the grid of round numbers, so that rounding cannot tip it.
pub fn steps(emu: i32) -> i64 {
    (i64::from(emu) + 3_000).div_euclid(25_400)
}

impl Styled<'_> {
    /// The type sizes and alignments in a shape.
    pub fn fitting(&self, shape: &Element) -> BTreeSet<String> {
        let levels = self.lineage.levels(shape);
        let size = levels.iter().find_map(|level| level.child("defRPr")?.get("sz"));
        let align = levels.iter().find_map(|level| level.get("algn"));
        let own = |holder: &Element, child, key, inherited: Option<&str>, otherwise: &str| {
            holder
                .child(child)
                .and_then(|style| style.get(key))
                .or(inherited)
                .unwrap_or(otherwise)
                .to_owned()
        };
        let sizes = shape.all("r").map(|run| own(run, "rPr", "sz", size, "1800"));
        sizes
            .chain(shape.all("p").map(|paragraph| own(paragraph, "pPr", "algn", align, "l")))
            .collect()
    }

    fn linked(&self, element: &Element, key: &str) -> Option<&[u8]> {
        let link = self.package.by_id(self.part, element.get(key)?)?;
        Some(&self.package.parts.get(&link.target)?.bytes)
    }

    pub fn chart(&self, shape: &Element) -> Option<Element> {
        Element::parse(self.linked(shape.find("chart")?, "r:id")?).ok()
    }

    /// The shape's words, a chart's data, or a picture's identity.
    pub fn content(&self, shape: &Element) -> String {
        if let Some(chart) = self.chart(shape) {
            let value =
                |v: &Element| v.text.parse::<f64>().map_or(v.text.clone(), |n| n.to_string());
            return chart.all("v").map(value).collect::<Vec<_>>().join("\n") + text(&chart).trim();
        }
        let pictures = shape.all("blip").filter_map(|blip| self.linked(blip, "r:embed"));
        let pictures = pictures.map(|bytes| Key::of_bytes(bytes).to_string());
        text(shape).trim().to_owned() + &pictures.collect::<String>()
    }

    pub fn background(&self, root: &Element) -> Option<String> {
        root.child("cSld")?.child("bg").map(|background| self.colours(background))
    }

    pub fn inherited_background(&self) -> Option<String> {
        self.background(&self.lineage.layout).or_else(|| self.background(&self.lineage.master))
    }

    /// The colours anywhere inside `element`, with their shades and opacity.
    pub fn colours(&self, element: &Element) -> String {
        let colour = |element: &Element| {
            let changes = element
                .children
                .iter()
                .map(|change| (change.local(), change.number::<i32>("val").unwrap_or(0) / 1000));
            let changes: Vec<_> = changes.filter(|change| *change != ("alpha", 100)).collect();
            Some(format!("{}{changes:?}", self.lineage.colour(element)?.hex()))
        };
        let all: BTreeSet<_> =
            element.walk().filter(|e| e.local().ends_with("Clr")).filter_map(colour).collect();
        all.into_iter().collect()
    }

    pub fn fill<'e>(&self, mut holders: impl Iterator<Item = &'e Element>) -> String {
        let fill = holders
            .find_map(|holder| holder.children.iter().find(|child| FILLS.contains(&child.local())));
        fill.map(|fill| self.colours(fill)).unwrap_or_default()
    }

    /// The set of formats in a shape, and each stretch of its text with its format.
    pub fn formats(&self, shape: &Element) -> (BTreeSet<String>, Vec<(String, usize)>) {
        let mut formats = BTreeSet::from([self.outline(shape)]);
        formats.extend(shape.all("tcPr").map(|cell| self.fill(std::iter::once(cell))));
        let widths: Vec<_> =
            shape.all("gridCol").filter_map(|column| column.number("w")).map(steps).collect();
        formats.extend((!widths.is_empty()).then(|| format!("{widths:?}")));
        if let Some(chart) = self.chart(shape) {
            let shown = ["showVal", "showPercent", "showCatName"].map(|name| {
                chart
                    .all("ser")
                    .filter_map(|series| series.child("dLbls")?.child(name))
                    .any(|own| own.get("val") == Some("1"))
            });
            let places =
                ["legendPos", "barDir"].map(|name| chart.find(name).and_then(|own| own.get("val")));
            formats.insert(format!("{shown:?} {places:?} {}", chart.all("trendline").count()));
            let kinds = chart.walk().filter(|element| element.local().ends_with("Chart"));
            formats.extend(kinds.map(|kind| kind.local().to_owned()));
            // LibreOffice colours a pie's series too, though only its slices show.
            formats.extend(
                chart
                    .all("ser")
                    .filter(|_| chart.find("pieChart").is_none())
                    .chain(chart.all("dPt"))
                    .filter_map(|s| s.child("spPr"))
                    .map(|look| self.colours(look)),
            );
        }
        let levels = self.lineage.levels(shape);
        let mut stretches: Vec<(String, usize)> = Vec::new();
        for paragraph in shape.all("p") {
            let layers: Vec<_> =
                paragraph.child("pPr").into_iter().chain(levels.iter().copied()).collect();
            for run in
                paragraph.children.iter().filter(|run| run.is("r") && !run_text(run).is_empty())
            {
                let inherited = levels.iter().filter_map(|level| level.child("defRPr"));
                let characters: Vec<_> = run.child("rPr").into_iter().chain(inherited).collect();
                let (format, length) = (
                    paragraph_format(&layers) + &self.characters(&characters),
                    run_text(run).len(),
                );
                match stretches.last_mut().filter(|(last, _)| *last == format) {
                    Some(last) => last.1 += length,
                    None => stretches.push((format, length)),
                }
            }
        }
        formats.extend(stretches.iter().map(|(format, _)| format.clone()));
        (formats, stretches)
    }

    /// The shape apart from its text.
    fn outline(&self, shape: &Element) -> String {
        let own = shape.child("spPr");
        let line = own
            .and_then(|own| own.child("ln"))
            .map(|line| (self.fill(std::iter::once(line)), line));
        let line = line.filter(|(colour, _)| !colour.is_empty()).map(|(colour, line)| {
            let dash = line
                .child("prstDash")
                .and_then(|dash| dash.get("val"))
                .filter(|dash| *dash != "solid");
            (colour, (line.number::<u32>("w").unwrap_or(0) / 1_000 + 1) / 3, dash)
        });
        let preset = own
            .and_then(|own| own.child("prstGeom")?.get("prst"))
            .filter(|preset| *preset != "rect");
        let turn = ["rot", "flipH", "flipV"]
            .map(|key| transform(shape).and_then(|t| t.get(key)).filter(|v| *v != "0"));
        let crop = shape
            .find("srcRect")
            .map(|crop| &crop.attributes)
            .filter(|sides| sides.iter().any(|(_, v)| v != "0"));
        let link = shape
            .find("cNvPr")
            .map(|own| (own.child("hlinkClick").is_some(), own.get("descr").unwrap_or_default()));
        let bodies: Vec<_> = self
            .lineage
            .chain(shape)
            .into_iter()
            .filter_map(|shape| shape.child("txBody")?.child("bodyPr"))
            .collect();
        let flow = [("anchor", "t"), ("vert", "horz"), ("numCol", "1")]
            .map(|(key, usual)| bodies.iter().find_map(|body| body.get(key)).unwrap_or(usual));
        let flow = (!text(shape).trim().is_empty()).then_some(flow);
        format!(
            "{} {line:?} {preset:?} {turn:?} {crop:?} {link:?} {flow:?}  {:?}",
            self.fill(own.into_iter()),
            own.map(effects).unwrap_or_default()
        )
    }

    pub fn characters(&self, layers: &[&Element]) -> String {
        let switches = SWITCHES
            .map(|(key, off)| layers.iter().find_map(|layer| layer.get(key)).unwrap_or(off));
        let faces = ["latin", "ea"].map(|script| {
            let named = layers
                .iter()
                .find_map(|layer| layer.child(script)?.get("typeface"))
                .unwrap_or("+mn");
            let set = match named.get(..3) {
                Some("+mj") => "majorFont",
                Some("+mn") => "minorFont",
                _ => return Some(named),
            };
            self.lineage.theme.find(set)?.child(script)?.get("typeface")
        });
        let own = layers.first().map(|own| {
            let spaced = own.number::<i32>("spc").filter(|spacing| spacing.abs() > 5);
            (
                own.child("highlight").map(|mark| self.colours(mark)),
                own.child("hlinkClick").is_some(),
                spaced,
                effects(own),
            )
        });
        format!(
            "{switches:?} {faces:?} {} {:?}",
            self.fill(layers.iter().copied()),
            own.unwrap_or_default()
        )
    }
}

fn effects(holder: &Element) -> Vec<&str> {
    let listed = holder.child("effectLst").into_iter().flat_map(|list| &list.children);
    listed.chain(holder.child("sp3d")).map(Element::local).collect()
}

pub fn paragraph_format(layers: &[&Element]) -> String {
    let attribute = |key| layers.iter().find_map(|layer| layer.get(key));
    let spacing =
        layers.iter().find_map(|layer| layer.child("lnSpc")?.children.first()?.get("val"));
    let is_bullet =
        |child: &&Element| matches!(child.local(), "buNone" | "buChar" | "buAutoNum" | "buBlip");
    let bullet = layers
        .iter()
        .find_map(|layer| layer.children.iter().find(is_bullet))
        .map_or("buNone", Element::local);
    let indent = attribute("marL").and_then(|emu| emu.parse().ok()).map_or(0, steps);
    let gaps = ["spcBef", "spcAft"].map(|name| {
        let gap = layers
            .iter()
            .find_map(|layer| layer.child(name)?.children.first()?.number::<u32>("val"));
        gap.unwrap_or(0).saturating_add(50) / 100
    });
    format!(
        "{} {} {} {bullet} {indent} {gaps:?} ",
        attribute("algn").unwrap_or("l"),
        attribute("lvl").unwrap_or("0"),
        spacing.unwrap_or("100000")
    )
}
