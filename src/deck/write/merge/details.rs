//! The settings that programs round when they save: margins, corners, borders and a chart's axes.
//! A hash of a rounded length could tip, so lengths are kept as numbers and compared loosely.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::fingerprint::{Hash, hash};
use super::traits::{Styled, run_text, text};
use crate::deck::write::ooxml::xml::Element;

/// LibreOffice counts in 360 EMU and rounds down, on opening and again on saving.
const EMU_STEP: i32 = 800;
/// A preset's handles count in 100,000ths of the shape.
const HANDLE_STEP: i32 = 10;
const HEXAGON_HANDLE: i32 = 25_000;
const INSETS: [(&str, i32); 4] =
    [("lIns", 91_440), ("tIns", 45_720), ("rIns", 91_440), ("bIns", 45_720)];
/// Settings anywhere in a chart, with the values that one program writes and another leaves out.
const CHART_SETTINGS: [(&str, &str); 20] = [
    ("grouping", ""),
    ("gapWidth", "150"),
    ("overlap", "0"),
    ("smooth", "0"),
    ("symbol", ""),
    ("size", ""),
    ("explosion", "0"),
    ("firstSliceAng", "0"),
    ("showSerName", "0"),
    ("overlay", "0"),
    ("manualLayout", "0"),
    ("dTable", "0"),
    ("errBars", "0"),
    ("dispUnits", "0"),
    ("crossesAt", "0"),
    ("min", ""),
    ("max", ""),
    ("logBase", ""),
    ("majorUnit", ""),
    ("minorGridlines", "0"),
];

/// A hash of what is saved exactly, and amounts in steps, of which rounding moves none by two.
/// An amount is `None` where it is not stated, since LibreOffice drops some.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details(Hash, Vec<Option<i32>>);

impl Details {
    pub fn matches(&self, other: &Self) -> bool {
        let near =
            |(a, b): (&Option<i32>, &Option<i32>)| a.zip(*b).is_none_or(|(a, b)| a.abs_diff(b) < 2);
        self.0 == other.0 && self.1.len() == other.1.len() && self.1.iter().zip(&other.1).all(near)
    }
}

fn length(element: &Element, key: &str) -> Option<i32> {
    Some(element.number::<i32>(key)? / EMU_STEP)
}

fn setting<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.find(name)?.get("val")
}

impl Styled<'_> {
    /// How words sit in their box. LibreOffice gives a shape without words margins of its own.
    pub fn text_box(&self, shape: &Element) -> Details {
        let chain = self.lineage.chain(shape).into_iter();
        let bodies: Vec<_> = chain.filter_map(|own| own.child("txBody")?.child("bodyPr")).collect();
        if bodies.is_empty() || text(shape).trim().is_empty() {
            return Details(0, Vec::new());
        }
        let get = |key| bodies.iter().find_map(|body| body.get(key));
        let flow = [("wrap", "square"), ("anchor", "t"), ("vert", "horz"), ("numCol", "1")];
        let mut children = bodies.iter().flat_map(|body| &body.children).map(Element::local);
        let fit = children.find(|name| name.to_lowercase().ends_with("autofit"));
        let inset = |(key, usual)| get(key).and_then(|emu| emu.parse().ok()).unwrap_or(usual);
        Details(
            hash(&(flow.map(|(key, usual)| get(key).unwrap_or(usual)), fit.unwrap_or("noAutofit"))),
            INSETS.map(|side| Some(inset(side) / EMU_STEP)).into(),
        )
    }

    /// All but the text box.
    pub fn details(&self, shape: &Element) -> Details {
        let (mut marks, mut amounts) = (Vec::new(), Vec::new());
        let geometry = shape.find("prstGeom").filter(|own| own.get("prst") != Some("rect"));
        if let Some(geometry) = geometry {
            let handle = |names: &[&str]| {
                let named =
                    |guide: &&Element| guide.get("name").is_some_and(|n| names.contains(&n));
                geometry.all("gd").find(named)?.get("fmla")?.strip_prefix("val ")?.parse().ok()
            };
            let usual = (geometry.get("prst") == Some("hexagon")).then_some(HEXAGON_HANDLE);
            let handles = [handle(&["adj", "adj1"]).or(usual), handle(&["adj2"])];
            amounts.extend(handles.map(|share| Some(share? / HANDLE_STEP)));
        }
        let effects = shape.all("blip").flat_map(|blip| &blip.children);
        let effects = effects.filter(|e| {
            e.is("grayscl")
                || e.attributes.iter().any(|(key, value)| {
                    !matches!((&**key, &**value), ("amt", "100000") | ("bright" | "contrast", "0"))
                })
        });
        marks.extend(effects.map(|effect| effect.local().to_owned()));
        self.paragraphs(shape, &mut marks, &mut amounts);
        self.cells(shape, &mut marks, &mut amounts);
        if let Some(chart) = self.chart(shape) {
            marks.extend(self.chart_marks(&chart));
            let stride = chart.find("tickLblSkip").and_then(|skip| skip.number::<u16>("val"));
            amounts.push(stride.map(|stride| 2 * i32::from(stride)));
        }
        Details(hash(&marks), amounts)
    }

    fn paragraphs(&self, shape: &Element, marks: &mut Vec<String>, amounts: &mut Vec<Option<i32>>) {
        let worded = |p: &&Element| p.children.iter().any(|run| !run_text(run).is_empty());
        let paragraphs: Vec<_> = shape.all("p").filter(worded).collect();
        let styles = || paragraphs.iter().map(|paragraph| paragraph.child("pPr"));
        let bullets = styles().filter_map(|style| style?.child("buChar")?.get("char"));
        let fields = paragraphs.iter().flat_map(|p| p.all("fld")).filter_map(|f| f.get("type"));
        marks.extend(bullets.chain(fields).collect::<BTreeSet<_>>().into_iter().map(str::to_owned));
        let levels = self.lineage.levels(shape);
        let indent = |own: Option<&Element>| {
            own.iter().chain(&levels).find_map(|style| length(style, "indent")).unwrap_or(0)
        };
        amounts.extend(styles().map(indent).collect::<BTreeSet<_>>().into_iter().map(Some));
    }

    fn cells(&self, shape: &Element, marks: &mut Vec<String>, amounts: &mut Vec<Option<i32>>) {
        amounts.extend(shape.all("tr").map(|row| length(row, "h")));
        let mut lengths: Vec<Vec<_>> = Vec::new();
        for cell in shape.all("tc") {
            let Some(own) = cell.child("tcPr") else { continue };
            let borders = ["lnL", "lnR", "lnT", "lnB", "lnTlToBr", "lnBlToTr"]
                .map(|side| own.child(side).filter(|line| !self.colours(line).is_empty()));
            let inks = borders.map(|line| {
                let dash = setting(line?, "prstDash").unwrap_or("solid");
                Some((self.colours(line?), dash))
            });
            let spans = ["gridSpan", "rowSpan"].map(|key| cell.get(key).unwrap_or("1"));
            let (fill, anchor) = (self.fill(std::iter::once(own)), own.get("anchor"));
            marks.push(format!("{fill} {anchor:?} {spans:?} {inks:?}"));
            let margins = ["marL", "marT", "marR", "marB"].map(|side| length(own, side));
            let widths = borders.into_iter().flatten().map(|line| length(line, "w"));
            lengths.push(margins.into_iter().chain(widths).collect());
        }
        lengths.dedup();
        amounts.extend(lengths.concat());
    }

    /// A set, because programs repeat for each point what was said once for its series.
    fn chart_marks(&self, chart: &Element) -> BTreeSet<String> {
        let mut marks = BTreeSet::new();
        for (name, usual) in CHART_SETTINGS {
            let values = chart.all(name).map(|own| own.get("val").unwrap_or("1"));
            marks.extend(values.filter(|v| *v != usual).map(|value| format!("{name} {value}")));
        }
        // A point's label leaves its Chinese font to the rest of the chart.
        let whole = chart.all("defRPr").find(|style| style.child("ea").is_some());
        let lettering = |style| self.characters(&[style, whole.unwrap_or(style)]);
        marks.extend(chart.all("defRPr").map(lettering));
        let labels = || chart.all("ser").filter_map(|series| series.child("dLbls"));
        let positions = labels().flat_map(|own| own.all("dLblPos")).filter_map(|p| p.get("val"));
        let numbered = labels().chain(chart.all("valAx")).flat_map(|own| own.all("numFmt"));
        let codes = numbered.filter_map(|format| format.get("formatCode"));
        let codes = codes.filter(|code| !matches!(*code, "General" | "G/通用格式"));
        marks.extend(positions.chain(codes).map(str::to_owned));
        for axis in chart.walk().filter(|e| matches!(e.local(), "catAx" | "dateAx" | "valAx")) {
            let settings =
                ["delete", "orientation", "majorTickMark", "minorTickMark", "tickLblPos"]
                    .map(|name| setting(axis, name));
            let shown = setting(axis, "delete") == Some("0");
            let lines = ["spPr", "majorGridlines"]
                .map(|name| axis.child(name).filter(|_| shown).map(|own| self.colours(own)));
            marks.insert(format!("{} {settings:?} {lines:?}", axis.local()));
        }
        marks
    }
}
