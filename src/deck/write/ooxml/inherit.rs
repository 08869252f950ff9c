//! What a shape takes from its layout, master and theme when it does not say for itself.

use std::collections::BTreeMap;

use anyhow::Context;

use super::package::Package;
use super::xml::Element;
use crate::deck::write::palette::Colour;
use crate::error::Result;

/// A slide layout with the parts above it.
pub struct Lineage {
    pub part: String,
    pub master_part: String,
    pub layout: Element,
    pub master: Element,
    pub theme: Element,
    /// By every name that `a:schemeClr` may use.
    pub colours: BTreeMap<String, Colour>,
}

/// The shapes of a slide, layout or master, from back to front.
pub fn shapes(root: &Element) -> impl Iterator<Item = &Element> {
    root.find("spTree").into_iter().flat_map(|tree| &tree.children).filter(|child| is_shape(child))
}

pub fn is_shape(element: &Element) -> bool {
    !matches!(element.local(), "nvGrpSpPr" | "grpSpPr" | "extLst")
}

pub fn placeholder(shape: &Element) -> Option<&Element> {
    shape.children.first()?.child("nvPr")?.child("ph")
}

/// A placeholder's kind as the master knows it: `title`, `body`, `sldNum` and so on.
pub fn family(shape: &Element) -> Option<&str> {
    Some(match placeholder(shape)?.get("type") {
        Some("ctrTitle") => "title",
        None | Some("subTitle" | "obj") => "body",
        Some(other) => other,
    })
}

/// A shape's own `xfrm`.
pub fn transform(shape: &Element) -> Option<&Element> {
    let holder = shape.child("spPr").or(shape.child("grpSpPr")).unwrap_or(shape);
    holder.child("xfrm")
}

impl Lineage {
    pub fn of(package: &Package, layout: &str) -> Result<Self> {
        let master_part = package.target(layout, "slideMaster").context("版式没有母版")?;
        let theme = package.xml(&package.target(&master_part, "theme").context("母版没有主题")?)?;
        let master = package.xml(&master_part)?;
        let read = |slot: &Element| {
            let value = slot.children.first()?;
            let hex = value.get("lastClr").or(value.get("val"))?;
            Some((slot.local().to_owned(), Colour::try_from(hex.to_owned()).ok()?))
        };
        let scheme = theme.find("clrScheme").into_iter().flat_map(|scheme| &scheme.children);
        let scheme: BTreeMap<_, _> = scheme.filter_map(read).collect();
        let mut colours = scheme.clone();
        for (name, slot) in master.child("clrMap").into_iter().flat_map(|map| &map.attributes) {
            colours.extend(scheme.get(slot).map(|colour| (name.clone(), *colour)));
        }
        let (part, layout) = (layout.to_owned(), package.xml(layout)?);
        Ok(Self { part, master_part, layout, master, theme, colours })
    }

    pub fn name(&self) -> &str {
        self.layout.child("cSld").and_then(|slide| slide.get("name")).unwrap_or_default()
    }

    /// The shape, then the placeholders that it inherits from.
    pub fn chain<'a>(&'a self, shape: &'a Element) -> Vec<&'a Element> {
        let mut chain = vec![shape];
        if let Some(kind) = family(shape) {
            let index = |shape| placeholder(shape).and_then(|ph| ph.get("idx"));
            let kin = |root| shapes(root).filter(move |other| family(other) == Some(kind));
            let same = kin(&self.layout).find(|other| index(other) == index(shape));
            chain.extend(same.or(kin(&self.layout).next()));
            chain.extend(kin(&self.master).next());
        }
        chain
    }

    /// Left, top, width and height in EMU.
    pub fn place(&self, shape: &Element) -> Option<[i32; 4]> {
        let transform = self.chain(shape).into_iter().find_map(transform)?;
        let (at, size) = (transform.child("off")?, transform.child("ext")?);
        Some([at.number("x")?, at.number("y")?, size.number("cx")?, size.number("cy")?])
    }

    /// The first-level paragraph styles that apply to the shape, nearest first.
    pub fn levels<'a>(&'a self, shape: &'a Element) -> Vec<&'a Element> {
        let style = match family(shape) {
            Some("title") => self.master.find("titleStyle"),
            Some("body") => self.master.find("bodyStyle"),
            _ => None,
        };
        let lists = self.chain(shape).into_iter().filter_map(|shape| shape.find("lstStyle"));
        lists.chain(style).filter_map(|list| list.child("lvl1pPr")).collect()
    }

    /// The colour that an `a:srgbClr`, `a:schemeClr` or `a:sysClr` starts from.
    pub fn colour(&self, element: &Element) -> Option<Colour> {
        let value = element.get("lastClr").or(element.get("val"))?;
        self.colours.get(value).copied().or(Colour::try_from(value.to_owned()).ok())
    }
}
