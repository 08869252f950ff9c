//! Copies parts of the generated deck into the teacher's: slides, pictures, charts and masters.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context;

use super::fingerprint::{Reading, notes};
use crate::deck::write::ooxml::package::{Link, Package};
use crate::deck::write::ooxml::xml::Element;
use crate::deck::write::ooxml::{FIRST_MASTER_ID, presentation};
use crate::error::Result;

pub struct Graft<'a> {
    /// The result, which begins as the teacher's deck.
    pub package: Package,
    pub generated: &'a Reading,
    /// The teacher's layouts by name; empty when the generated master replaces theirs.
    pub layouts: BTreeMap<String, String>,
    pub copied: BTreeMap<String, String>,
}

impl Graft<'_> {
    /// Copies a part with all that it links to, once.
    fn copy(&mut self, name: &str) -> Result<String> {
        if let Some(copy) = self.copied.get(name) {
            return Ok(copy.clone());
        }
        let Some(part) = self.generated.package.parts.get(name) else { return Ok(name.to_owned()) };
        let copy = self.package.add(name, &part.content_type, part.bytes.clone());
        self.copied.insert(name.to_owned(), copy.clone());
        for link in part.links.iter().filter(|link| !link.is("notesSlide")) {
            let target = match link {
                _ if link.external => link.target.clone(),
                _ if link.is("slideLayout") => self.layout(&link.target)?,
                _ => self.copy(&link.target)?,
            };
            self.package.part(&copy).links.push(Link { target, ..link.clone() });
        }
        if part.content_type.ends_with("slideMaster+xml") {
            self.register_master(&copy)?;
        }
        Ok(copy)
    }

    /// The result's layout for one of the generated deck's.
    fn layout(&mut self, layout: &str) -> Result<String> {
        let lineage = self.generated.layouts.get(layout).context("版式不见了")?;
        match self.layouts.get(lineage.name()) {
            Some(own) if !self.copied.contains_key(&lineage.master_part) => Ok(own.clone()),
            _ => self.copy(layout),
        }
    }

    /// Masters and layouts need ids that no other has.
    fn register_master(&mut self, master: &str) -> Result<()> {
        let main = presentation::part(&self.package)?;
        let mut root = self.package.xml(&main)?;
        let mut last = FIRST_MASTER_ID;
        for part in self.package.targets(&main, "slideMaster").iter().chain([&main]) {
            let ids = self.package.xml(part)?;
            let ids = ids
                .all("sldLayoutId")
                .chain(ids.all("sldMasterId"))
                .filter_map(|entry| entry.number::<u32>("id"));
            last = ids.map(u64::from).fold(last, u64::max);
        }
        let link = self.package.link(&main, "slideMaster", master);
        let entry =
            Element::new("p:sldMasterId", &[("id", &(last + 1).to_string()), ("r:id", &link)]);
        root.child_mut("sldMasterIdLst").context("没有母版")?.children.push(entry);
        self.package.set_xml(&main, &root);
        let mut own = self.package.xml(master)?;
        let entries =
            own.child_mut("sldLayoutIdLst").into_iter().flat_map(|list| &mut list.children);
        entries.zip(last + 2..).for_each(|(entry, id)| entry.set("id", id));
        self.package.set_xml(master, &own);
        Ok(())
    }

    pub fn slide(&mut self, index: usize) -> Result<String> {
        let source = &self.generated.parts[index];
        let part = self.copy(source)?;
        presentation::set_notes(
            &mut self.package,
            &part,
            &notes(&self.generated.package, source)?,
        )?;
        Ok(part)
    }

    /// A generated slide's shape, with what it links to linked from `slide`.
    pub fn shape(&mut self, shape: &Element, source: &str, slide: &str) -> Result<Element> {
        let mut ids = BTreeMap::new();
        let references = shape
            .walk()
            .flat_map(|element| &element.attributes)
            .filter(|(key, _)| key.starts_with("r:"));
        for link in references.filter_map(|(_, id)| self.generated.package.by_id(source, id)) {
            let target = self.copy(&link.target)?;
            ids.insert(&link.id, self.package.add_link(slide, Link { target, ..link.clone() }));
        }
        let mut shape = shape.clone();
        shape.walk_mut(&mut |element| {
            for (_, id) in element.attributes.iter_mut().filter(|(key, _)| key.starts_with("r:")) {
                *id = ids.get(id).unwrap_or(id).clone();
            }
        });
        Ok(shape)
    }

    pub fn set_layout(&mut self, slide: &str, generated_layout: &str) -> Result<()> {
        let target = self.layout(generated_layout)?;
        let links = self.package.part(slide).links.iter_mut();
        links
            .filter(|link| link.is("slideLayout"))
            .for_each(|link| link.target.clone_from(&target));
        Ok(())
    }

    /// After a change of theme: takes the new slide size, and drops the masters that no slide uses.
    pub fn retire_masters(&mut self, slides: &[(u32, String)]) -> Result<()> {
        let package = &mut self.package;
        let master_of = |(_, slide): &(u32, String)| {
            package.target(&package.target(slide, "slideLayout")?, "slideMaster")
        };
        let used: BTreeSet<_> = slides.iter().filter_map(master_of).collect();
        let Some(theme) = used.first().and_then(|master| package.target(master, "theme")) else {
            return Ok(());
        };
        let main = presentation::part(package)?;
        let links = &mut package.part(&main).links;
        let gone: Vec<_> = links
            .extract_if(.., |link| link.is("slideMaster") && !used.contains(&link.target))
            .collect();
        links
            .iter_mut()
            .filter(|link| link.is("theme"))
            .for_each(|link| link.target.clone_from(&theme));
        let mut root = package.xml(&main)?;
        if let Some(list) = root.child_mut("sldMasterIdLst") {
            list.children
                .retain(|entry| !gone.iter().any(|link| entry.get("r:id") == Some(&link.id)));
        }
        let fresh = self.generated.package.xml(&presentation::part(&self.generated.package)?)?;
        if let Some((own, size)) = root.child_mut("sldSz").zip(fresh.child("sldSz")) {
            own.attributes.clone_from(&size.attributes);
        }
        package.set_xml(&main, &root);
        Ok(())
    }
}
