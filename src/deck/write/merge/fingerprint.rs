//! What a deck says and how it looks, as hashes that survive being saved by another program.

use std::collections::BTreeMap;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::backdrop::{backdrop, handed_down};
use super::details::Details;
use super::traits::{self, Styled};
use crate::deck::write::ooxml::inherit::{Lineage, family, shapes};
use crate::deck::write::ooxml::package::{Package, ROOT};
use crate::deck::write::ooxml::presentation;
use crate::deck::write::ooxml::xml::Element;
use crate::error::{Fault, Result};
use crate::store::Key;

/// 48 bits, which any JSON tool keeps exact; 0 stands for no text.
pub type Hash = u64;
/// Programs round positions to their own units; a nudge with an arrow key is larger than this.
const SAME_PLACE_EMU: u32 = 5_000;

/// Enough of a generated deck to tell later what the teacher and the outline have each changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Of the masters' very bytes, so it compares only between generated decks.
    pub(super) masters: Hash,
    /// By name: of what a layout shows behind a slide, and of its placeholders' looks.
    pub(super) layouts: BTreeMap<String, (Hash, Hash)>,
    pub(super) ai_label: Option<String>,
    pub(super) slides: Vec<SlidePrint>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlidePrint {
    pub id: u32,
    pub layout: String,
    pub backdrop: Hash,
    pub notes: Hash,
    /// Its background, transition, comments, and whether it is hidden.
    pub settings: Hash,
    /// Each animation's kind and the index of its shape.
    #[serde(with = "one_line")]
    pub motion: Vec<(Hash, Option<usize>)>,
    #[serde(with = "one_line")]
    pub shapes: Vec<ShapePrint>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShapePrint {
    pub name: String,
    pub kind: Kind,
    pub text: Hash,
    pub place: [i32; 4],
    /// Of the formats that occur in it, and of where in its text they apply.
    pub formats: (Hash, Hash),
    /// Of its type sizes and alignments.
    pub fitting: Hash,
    /// Of its very XML, so it compares only between generated decks.
    pub exact: Hash,
    /// Of its text box, and of the rest. A stored fingerprint need not have them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<(Details, Details)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Title,
    /// A page number, date or footer, or an unfilled placeholder: programs add and drop these.
    Furniture,
    Other,
}

/// Keeps a long list to one line of the indented file that holds the fingerprint.
mod one_line {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&serde_json::to_string(value).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: de::DeserializeOwned>(
        from: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}

pub fn hash(value: &impl Serialize) -> Hash {
    Hash::from_str_radix(&Key::of(value).as_str()[..12], 16).unwrap_or_default()
}

fn text_hash(text: &str) -> Hash {
    if text.trim().is_empty() { 0 } else { hash(&text.trim()) }
}

impl ShapePrint {
    pub fn same_place(&self, other: &Self) -> bool {
        self.place.iter().zip(other.place).all(|(a, b)| a.abs_diff(b) <= SAME_PLACE_EMU)
    }

    pub fn same_format(&self, other: &Self) -> bool {
        self.formats.0 == other.formats.0
            && (self.text != other.text || self.formats.1 == other.formats.1)
    }

    /// `None` if that is not known.
    pub fn same_text_box(&self, other: &Self) -> Option<bool> {
        Some(self.details.as_ref()?.0.matches(&other.details.as_ref()?.0))
    }

    pub fn same_details(&self, other: &Self) -> bool {
        self.details.as_ref().zip(other.details.as_ref()).is_none_or(|(a, b)| a.1.matches(&b.1))
    }

    /// For two generated decks: whether it is written, placed and styled just as before.
    pub fn identical(&self, other: &Self) -> bool {
        let all = |own: &Self| (own.exact, own.place, own.formats, own.fitting);
        all(self) == all(other)
    }

    pub fn same(&self, other: &Self) -> bool {
        self.text == other.text
            && self.same_place(other)
            && self.same_format(other)
            && self.same_details(other)
            && self.same_text_box(other) != Some(false)
    }
}

/// An open deck with its fingerprint.
pub struct Reading {
    pub package: Package,
    /// The slides' parts, in the fingerprint's order.
    pub parts: Vec<String>,
    pub layouts: BTreeMap<String, Lineage>,
    pub print: Fingerprint,
}

impl Fingerprint {
    pub fn of(pptx: &[u8]) -> Result<Self> {
        Ok(Reading::of(pptx)?.print)
    }
}

impl Reading {
    pub fn of(pptx: &[u8]) -> Result<Self> {
        Package::open(pptx).and_then(Self::read).map_err(|error| {
            Fault::input("bad_deck", format!("课件读不了：{error}"))
                .hint(
                    "请在 WPS 或 PowerPoint 里重新保存为没有密码的 .pptx；删掉它则会按大纲重新生成",
                )
                .into()
        })
    }

    fn read(package: Package) -> Result<Self> {
        let main = presentation::part(&package)?;
        let size = package
            .xml(&main)?
            .child("sldSz")
            .map(|size| ["cx", "cy"].map(|side| size.number::<u32>(side)));
        let (mut layouts, mut masters) = (BTreeMap::new(), Vec::new());
        for master in package.targets(&main, "slideMaster") {
            let own = package.targets(&master, "slideLayout");
            masters.extend(own.iter().chain([&master]).map(|part| with_links(&package, part)));
            for layout in own {
                layouts.insert(layout.clone(), Lineage::of(&package, &layout)?);
            }
        }
        let backdrops: BTreeMap<_, _> =
            layouts.iter().map(|(part, l)| (part, hash(&backdrop(&package, l)))).collect();
        let (mut parts, mut slides) = (Vec::new(), Vec::new());
        for (id, part) in presentation::slides(&package)? {
            let layout =
                package.target(&part, "slideLayout").and_then(|layout| layouts.get(&layout));
            let layout = layout.context("有一页没有版式")?;
            slides.push(read_slide(&package, id, &part, layout, backdrops[&layout.part])?);
            parts.push(part);
        }
        let custom =
            package.target(ROOT, "custom-properties").and_then(|part| package.xml(&part).ok());
        let label =
            custom.iter().flat_map(|root| &root.children).find(|p| p.get("name") == Some("AIGC"));
        let ai_label =
            label.and_then(|label| label.children.first()).map(|value| value.text.clone());
        let looks = layouts.iter().map(|(part, layout)| {
            (layout.name().to_owned(), (backdrops[part], hash(&handed_down(&package, layout))))
        });
        let print = Fingerprint {
            masters: hash(&(size, masters)),
            layouts: looks.collect(),
            ai_label,
            slides,
        };
        Ok(Self { package, parts, layouts, print })
    }

    pub fn layout_of(&self, slide: usize) -> Option<&Lineage> {
        self.layouts.get(&self.package.target(&self.parts[slide], "slideLayout")?)
    }
}

/// The keys of a part and of those that it links to.
fn with_links(package: &Package, part: &str) -> Vec<Key> {
    let names =
        std::iter::once(part).chain(package.links(part).iter().map(|link| link.target.as_str()));
    names
        .filter_map(|name| package.parts.get(name))
        .map(|part| Key::of_bytes(&part.bytes))
        .collect()
}

pub fn notes(package: &Package, slide: &str) -> Result<String> {
    let Some(part) = package.target(slide, "notesSlide") else { return Ok(String::new()) };
    let root = package.xml(&part)?;
    Ok(shapes(&root)
        .find(|shape| family(shape) == Some("body"))
        .map(traits::text)
        .unwrap_or_default())
}

pub fn shape_id(shape: &Element) -> Option<&str> {
    shape.find("cNvPr")?.get("id")
}

fn read_slide(
    package: &Package,
    id: u32,
    part: &str,
    lineage: &Lineage,
    backdrop: Hash,
) -> Result<SlidePrint> {
    let root = package.xml(part)?;
    let styled = Styled { package, part, lineage };
    let effect = |effect: &Element| {
        let target = effect.find("spTgt")?.get("spid");
        let delay = effect.find("cond").and_then(|start| start.number::<u32>("delay"));
        let length = effect.walk().filter_map(|step| step.number::<u32>("dur")).max();
        let kind = hash(&(
            effect.get("presetClass")?,
            effect.get("presetID"),
            effect.get("nodeType"),
            delay,
            length,
        ));
        Some((kind, shapes(&root).position(|shape| shape_id(shape) == target)))
    };
    let transition =
        root.find("transition").map(|t| (t.children.first().map(Element::local), t.get("advTm")));
    let commented = package.links(part).iter().any(|link| link.is("comments"));
    let background =
        styled.background(&root).filter(|own| Some(own) != styled.inherited_background().as_ref());
    Ok(SlidePrint {
        id,
        layout: lineage.name().to_owned(),
        backdrop,
        notes: text_hash(&notes(package, part)?),
        settings: hash(&(
            matches!(root.get("show"), Some("0" | "false")),
            background,
            transition,
            commented,
        )),
        motion: root.all("cTn").filter_map(effect).collect(),
        shapes: shapes(&root).map(|shape| read_shape(&styled, shape)).collect(),
    })
}

/// Whether a lead-in has a colon or a line of its own is the layout's doing, and no change of words.
fn read_shape(styled: &Styled, shape: &Element) -> ShapePrint {
    let (text, (formats, runs)) =
        (text_hash(&styled.content(shape).replace('：', "\n")), styled.formats(shape));
    let kind = match family(shape) {
        Some("title") => Kind::Title,
        Some("sldNum" | "dt" | "ftr") => Kind::Furniture,
        Some(_) if text == 0 => Kind::Furniture,
        _ => Kind::Other,
    };
    // Ids and link ids shift whenever an earlier shape comes or goes.
    let (mut neutral, mut linked) = (shape.clone(), Vec::new());
    neutral.walk_mut(&mut |element| {
        for (key, id) in
            element.attributes.extract_if(.., |(key, _)| key == "id" || key.starts_with("r:"))
        {
            let link = styled.package.by_id(styled.part, &id).filter(|_| key != "id");
            linked.extend(link.map(|link| with_links(styled.package, &link.target)));
        }
    });
    ShapePrint {
        name: shape.find("cNvPr").and_then(|own| own.get("name")).unwrap_or_default().to_owned(),
        kind,
        text,
        place: styled.lineage.place(shape).unwrap_or_default(),
        formats: (hash(&formats), hash(&runs)),
        fitting: hash(&styled.fitting(shape)),
        exact: hash(&(neutral.to_xml(), linked)),
        details: Some((styled.text_box(shape), styled.details(shape))),
    }
}
