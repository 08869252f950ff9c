//! A slide with the parts that it inherits from, and the colours and fonts that they define.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use ooxml_drawingml::{ColorTransform, ColorValue, default_theme_color};
use vello_cpu::color::{Srgb, parse_color};

use super::Pptx;
use super::package::Part;
use super::shapes::Frame;
use super::xml::Element;
use crate::deck::paint::Colour;
use crate::error::Result;
use crate::units::{Area, SlideNumber};

pub struct Slide<'a> {
    pub deck: &'a Pptx,
    pub number: SlideNumber,
    pub part: Part,
    pub layout: Arc<Part>,
    pub master: Arc<Part>,
    pub theme: Arc<Part>,
    theme_override: Arc<Part>,
}

/// A fill, line or effect list, with the colour that a theme's `phClr` stands for in it.
#[derive(Clone, Copy)]
pub struct Styled<'a> {
    pub element: &'a Element,
    pub base: Option<Colour>,
}

impl<'a> From<&'a Element> for Styled<'a> {
    fn from(element: &'a Element) -> Self {
        Self { element, base: None }
    }
}

impl<'a> Styled<'a> {
    /// The fill among this element's children.
    pub fn fill(self) -> Option<Self> {
        const FILLS: [&str; 6] =
            ["noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill"];
        let element = self.element.children.iter().find(|c| FILLS.contains(&c.name.as_str()))?;
        Some(Self { element, ..self })
    }

    pub fn find(self, path: &str) -> Option<Self> {
        Some(Self { element: self.element.find(path)?, ..self })
    }
}

impl<'a> Slide<'a> {
    pub fn load(deck: &'a Pptx, number: SlideNumber, name: &str) -> Result<Self> {
        let package = &deck.package;
        let part = package.part(name)?;
        let layout = package.shared(&part, "slideLayout")?;
        let master = package.shared(&layout, "slideMaster")?;
        let theme = package.shared(&master, "theme")?;
        let overrider =
            if part.links.of_kind("themeOverride").count() > 0 { &part } else { &layout };
        let theme_override = package.shared(overrider, "themeOverride")?;
        Ok(Self { deck, number, part, layout, master, theme, theme_override })
    }

    /// The parts that decide how the slide looks, but for its charts and diagrams.
    pub fn parts(&self) -> [&Part; 5] {
        [&self.part, &self.layout, &self.master, &self.theme, &self.theme_override]
    }

    pub fn frame(&self) -> Frame {
        Frame { size: self.deck.size, place: Affine::IDENTITY }
    }

    /// The part of `bounds` that is on the slide, in fractions of it.
    pub fn area(&self, bounds: Rect) -> Option<Area> {
        let page = self.deck.size.to_rect();
        let Rect { x0, y0, x1, y1 } = bounds.intersect(page);
        let [left, top, right, bottom] =
            [x0 / page.x1, y0 / page.y1, x1 / page.x1, y1 / page.y1].map(|v| v as f32);
        (bounds.is_finite() && bounds.overlaps(page)).then_some(Area { left, top, right, bottom })
    }

    /// What a slide number field shows.
    pub fn shown_number(&self) -> String {
        let first = self.deck.presentation.root.index("firstSlideNum").unwrap_or(1);
        (first + self.number.0 as usize - 1).to_string()
    }

    /// The shapes that the editor saved for a SmartArt graphic, given its `relIds`.
    pub fn diagram(&self, diagram: &Element) -> Option<Part> {
        let package = &self.deck.package;
        let data = package.part(diagram.get(":dm")?).ok()?;
        let named = data.root.search("dataModelExt").and_then(|link| link.get("relId"));
        let name = named.and_then(|id| self.part.links.target(id));
        package.part(name.or_else(|| data.links.of_kind("diagramDrawing").next())?).ok()
    }

    fn scheme(&self, name: &str) -> Option<&Element> {
        self.theme_override
            .root
            .find(name)
            .or_else(|| self.theme.root.find("themeElements")?.find(name))
    }

    /// The theme's fill, line or effects that a `fillRef`, `bgRef`, `lnRef` or `effectRef` names.
    pub fn referenced(&self, reference: &Element) -> Option<Styled<'_>> {
        let (list, index) = match (reference.name.as_str(), reference.index("idx")?) {
            ("lnRef", index) => ("lnStyleLst", index),
            ("effectRef", index) => ("effectStyleLst", index),
            (_, index @ 1000..) => ("bgFillStyleLst", index - 1000),
            (_, index) => ("fillStyleLst", index),
        };
        let element = self.scheme("fmtScheme")?.inside(list).get(index.checked_sub(1)?)?;
        Some(Styled { element, base: self.colour_in(reference.into()) })
    }

    pub fn background(&self) -> Option<Styled<'_>> {
        let background = self.parts().into_iter().find_map(|part| part.root.find("cSld/bg"))?;
        match background.find("bgRef") {
            Some(reference) => self.referenced(reference),
            None => Styled::from(background.find("bgPr")?).fill(),
        }
    }

    /// The family that a `typeface` attribute names, which may be one of the theme's.
    pub fn family<'s>(&'s self, typeface: &'s str) -> &'s str {
        let (fonts, script) = match typeface.split_once('-') {
            Some(("+mj", script)) => ("majorFont", script),
            Some(("+mn", script)) => ("minorFont", script),
            _ => return typeface,
        };
        let Some(fonts) = self.scheme("fontScheme").and_then(|scheme| scheme.find(fonts)) else {
            return "";
        };
        let chinese = fonts.all("font").find(|font| font.get("script") == Some("Hans"));
        let candidates = match script {
            "ea" => [fonts.find("ea"), chinese],
            _ => [fonts.find("latin"), None],
        };
        let mut families = candidates.into_iter().flatten().filter_map(|font| font.get("typeface"));
        families.find(|family| !family.is_empty()).unwrap_or("")
    }

    /// The colour among an element's children.
    pub fn colour_in(&self, parent: Styled) -> Option<Colour> {
        parent.element.children.iter().find_map(|child| self.colour(child, parent.base))
    }

    pub fn colour(&self, element: &Element, base: Option<Colour>) -> Option<Colour> {
        let plain = match (element.name.as_str(), element.get("val")) {
            ("schemeClr", Some("phClr")) => base?,
            ("schemeClr", Some(slot)) => self.theme_colour(slot),
            _ => literal_colour(element)?,
        };
        if element.children.is_empty() {
            return Some(plain);
        }
        let changes = element.children.iter();
        let changes = changes.filter_map(|c| ColorTransform::from_xml(&c.name, c.get("val")));
        let value = ColorValue {
            rgb: Some(hex::encode(&plain.to_rgba8().to_u8_array()[..3])),
            transforms: changes.collect(),
            ..ColorValue::default()
        };
        let changed =
            from_hex(&ooxml_drawingml::resolve_color_value_to_rgba_hex(Some(&value), None)?);
        Some(changed?.multiply_alpha(plain.components[3]))
    }

    pub fn theme_colour(&self, slot: &str) -> Colour {
        let overridden =
            [&self.part, &*self.layout].map(|p| p.root.find("clrMapOvr/overrideClrMapping"));
        let map = overridden.into_iter().flatten().next().or(self.master.root.find("clrMap"));
        let slot = map.and_then(|map| map.get(slot)).unwrap_or(match slot {
            "bg1" => "lt1",
            "tx1" => "dk1",
            "bg2" => "lt2",
            "tx2" => "dk2",
            _ => slot,
        });
        let defined = self.scheme("clrScheme").and_then(|scheme| scheme.inside(slot).first());
        let colour =
            defined.and_then(literal_colour).or_else(|| from_hex(default_theme_color(slot)));
        colour.unwrap_or(Colour::BLACK)
    }
}

pub fn from_hex(hex: &str) -> Option<Colour> {
    from_css(&format!("#{}", hex.trim_start_matches('#')))
}

fn from_css(name: &str) -> Option<Colour> {
    Some(parse_color(name).ok()?.to_alpha_color::<Srgb>())
}

fn literal_colour(element: &Element) -> Option<Colour> {
    let share = |key| element.fraction(key).unwrap_or(0.0) * 100.0;
    match element.name.as_str() {
        "srgbClr" => from_hex(element.get("val")?),
        "sysClr" => element.get("lastClr").and_then(from_hex).or_else(|| {
            Some(if element.get("val")?.ends_with("Text") { Colour::BLACK } else { Colour::WHITE })
        }),
        "prstClr" => {
            let name = element.get("val")?;
            let spelled =
                [("dk", "dark"), ("lt", "light"), ("med", "medium")].into_iter().find_map(
                    |(short, long)| from_css(&format!("{long}{}", name.strip_prefix(short)?)),
                );
            spelled.or_else(|| from_css(name))
        }
        "scrgbClr" => {
            from_css(&format!("color(srgb-linear {}% {}% {}%)", share("r"), share("g"), share("b")))
        }
        "hslClr" => {
            let hue = element.angle("hue")?.to_degrees();
            from_css(&format!("hsl({hue} {}% {}%)", share("sat"), share("lum")))
        }
        _ => None,
    }
}
