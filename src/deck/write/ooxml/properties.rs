//! A file's title and author, and the AI label of GB 45438-2025.

use super::asset;
use super::package::{Package, ROOT};
use super::xml::{DECLARATION, Element, escape, fill};
use crate::error::Result;
use crate::store::Key;

const CORE_TYPE: &str = "application/vnd.openxmlformats-package.core-properties+xml";
const CORE_LINK: &str =
    "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties";

/// Replaces every property that the package had, such as a template's author and thumbnail.
pub fn describe(package: &mut Package, title: &str, author: &str) {
    package.part(ROOT).links.retain(|link| link.is("officeDocument"));
    package.parts.retain(|name, _| !name.starts_with("docProps/"));
    let parts = package.parts.iter().map(|(name, part)| (name, Key::of_bytes(&part.bytes)));
    let edition = Key::of(&parts.collect::<Vec<_>>());
    let values =
        [("title", &*escape(title)), ("author", &escape(author)), ("edition", edition.as_str())];
    let xml = fill(asset("core.xml"), &values);
    let part =
        package.add("docProps/core.xml", CORE_TYPE, [DECLARATION, &xml].concat().into_bytes());
    package.link(ROOT, CORE_LINK, &part);
}

/// The `dc:identifier` that names the generated file whose content this one has taken in.
pub fn edition(package: &Package) -> Option<Element> {
    package.xml(&package.target(ROOT, "core-properties")?).ok()?.child("identifier").cloned()
}

pub fn set_edition(package: &mut Package, edition: Option<Element>) -> Result<()> {
    if let Some((part, mut edition)) = package.target(ROOT, "core-properties").zip(edition) {
        let mut root = package.xml(&part)?;
        edition.set("xmlns:dc", "http://purl.org/dc/elements/1.1/");
        root.put(edition, &[]);
        package.set_xml(&part, &root);
    }
    Ok(())
}

/// Sets or removes the `AIGC` property, keeping any other custom properties.
pub fn set_ai_label(package: &mut Package, record: Option<&str>) -> Result<()> {
    let xml = fill(asset("custom.xml"), &[("record", &escape(record.unwrap_or_default()))]);
    let Some(part) = package.target(ROOT, "custom-properties") else {
        if record.is_some() {
            let part = package.add_xml("docProps/custom.xml", "custom-properties", &xml);
            package.link(ROOT, "custom-properties", &part);
        }
        return Ok(());
    };
    let (mut root, fresh) = (package.xml(&part)?, Element::parse(xml.as_bytes())?);
    root.children.retain(|property| property.get("name") != Some("AIGC"));
    let last = root.children.iter().filter_map(|property| property.number::<u16>("pid")).max();
    for mut property in fresh.children.into_iter().filter(|_| record.is_some()) {
        property.set("pid", u32::from(last.unwrap_or(1)) + 1);
        property.attributes.extend(fresh.attributes.iter().cloned());
        root.children.push(property);
    }
    package.set_xml(&part, &root);
    Ok(())
}
