//! The presentation part's lists of slides and masters, and the notes that hang from slides.

use anyhow::Context;

use super::inherit::{family, shapes};
use super::package::{Package, ROOT};
use super::xml::{Element, escape, fill};
use super::{NAMESPACES, asset};
use crate::error::Result;

const MASTER_LISTS: [&str; 3] = ["sldMasterIdLst", "notesMasterIdLst", "handoutMasterIdLst"];

pub fn part(package: &Package) -> Result<String> {
    package.target(ROOT, "officeDocument").context("不是演示文稿")
}

/// Each slide's id and part, in the order shown.
pub fn slides(package: &Package) -> Result<Vec<(u32, String)>> {
    let main = part(package)?;
    let root = package.xml(&main)?;
    anyhow::ensure!(root.is("presentation"), "不是演示文稿");
    let entries = root.child("sldIdLst").into_iter().flat_map(|list| &list.children);
    let slide = |entry: &Element| {
        Some((entry.number("id")?, package.by_id(&main, entry.get("r:id")?)?.target.clone()))
    };
    entries.map(|entry| slide(entry).context("幻灯片列表已损坏")).collect()
}

/// Makes these the deck's slides. Sections and custom shows follow, since PowerPoint asks to repair
/// a deck in which they name a slide that is gone or miss one that is there.
pub fn set_slides(package: &mut Package, wanted: &[(u32, String)]) -> Result<()> {
    let (main, before) = (part(package)?, slides(package)?);
    let mut root = package.xml(&main)?;
    let stays = |target: &str| wanted.iter().any(|(_, part)| part == target);
    package.part(&main).links.retain(|link| !link.is("slide") || stays(&link.target));
    let live: Vec<_> = package.links(&main).iter().map(|link| link.id.clone()).collect();
    root.walk_mut(&mut |element| {
        let gone = |entry: &Element| !live.iter().any(|id| Some(&**id) == entry.get("r:id"));
        element.children.retain(|entry| !(entry.is("sld") && gone(entry)));
    });
    let mut list = Element::new("p:sldIdLst", &[]);
    for (id, part) in wanted {
        let known = package.links(&main).iter().find(|link| link.target == *part);
        let link = known.map(|link| link.id.clone());
        let link = link.unwrap_or_else(|| package.link(&main, "slide", part));
        list.children.push(Element::new("p:sldId", &[("id", &id.to_string()), ("r:id", &link)]));
    }
    root.put(list, &MASTER_LISTS);
    if let Some(sections) = root.find_mut("sectionLst") {
        refill_sections(sections, &before, wanted);
    }
    for (_, part) in wanted {
        unlink_missing_slides(package, part, &stays)?;
    }
    package.set_xml(&main, &root);
    Ok(())
}

fn refill_sections(sections: &mut Element, before: &[(u32, String)], now: &[(u32, String)]) {
    let old = sections.clone();
    sections.walk_mut(&mut |element| element.children.retain(|child| !child.is("sldId")));
    let mut current = 0;
    for (id, part) in now {
        let was = before.iter().find(|(_, old)| old == part).map(|(id, _)| *id);
        let holds = |section: &Element| section.all("sldId").any(|entry| entry.number("id") == was);
        current = old.children.iter().position(holds).unwrap_or(0).max(current);
        if let Some(list) = sections.children.get_mut(current).and_then(|s| s.child_mut("sldIdLst"))
        {
            let name = list.name.replace("sldIdLst", "sldId");
            list.children.push(Element::new(&name, &[("id", &id.to_string())]));
        }
    }
}

/// Removes a slide's hyperlinks to slides that are gone.
fn unlink_missing_slides(
    package: &mut Package,
    slide: &str,
    stays: &impl Fn(&str) -> bool,
) -> Result<()> {
    let links = &mut package.part(slide).links;
    let gone: Vec<_> =
        links.extract_if(.., |link| link.is("slide") && !stays(&link.target)).collect();
    if !gone.is_empty() {
        let mut root = package.xml(slide)?;
        let dead = |child: &Element| gone.iter().any(|link| child.get("r:id") == Some(&link.id));
        root.walk_mut(&mut |element| element.children.retain(|child| !dead(child)));
        package.set_xml(slide, &root);
    }
    Ok(())
}

/// The notes master, which is added if the deck has none.
fn notes_master(package: &mut Package) -> Result<String> {
    let main = part(package)?;
    if let Some(master) = package.target(&main, "notesMaster") {
        return Ok(master);
    }
    let xml = fill(asset("notes-master.xml"), &[("namespaces", NAMESPACES)]);
    let master =
        package.add_xml("ppt/notesMasters/notesMaster1.xml", "presentationml.notesMaster", &xml);
    let theme = super::blank::theme_xml(&crate::deck::write::themes()[0]);
    let theme = package.add_xml("ppt/theme/theme1.xml", "theme", &theme);
    package.link(&master, "theme", &theme);
    let entry =
        Element::new("p:notesMasterId", &[("r:id", &package.link(&main, "notesMaster", &master))]);
    let mut root = package.xml(&main)?;
    let list = Element { children: vec![entry], ..Element::new("p:notesMasterIdLst", &[]) };
    root.put(list, &MASTER_LISTS[..1]);
    package.set_xml(&main, &root);
    Ok(master)
}

/// Makes `script` the body of a slide's notes, leaving the rest of an existing notes page alone.
pub fn set_notes(package: &mut Package, slide: &str, script: &str) -> Result<()> {
    let paragraph =
        |line| format!(r#"<a:p><a:r><a:rPr lang="zh-CN"/><a:t>{}</a:t></a:r></a:p>"#, escape(line));
    let paragraphs: String = script.split('\n').map(paragraph).collect();
    let xml = fill(asset("notes.xml"), &[("namespaces", NAMESPACES), ("paragraphs", &paragraphs)]);
    if let Some(notes) = package.target(slide, "notesSlide") {
        let (mut root, fresh) = (package.xml(&notes)?, Element::parse(xml.as_bytes())?);
        let is_body = |shape: &Element| family(shape) == Some("body");
        let text =
            shapes(&fresh).find(|shape| is_body(shape)).and_then(|body| body.child("txBody"));
        let tree = root.find_mut("spTree").context("备注页已损坏")?;
        if let (Some(body), Some(text)) = (tree.children.iter_mut().find(|s| is_body(s)), text) {
            body.put(text.clone(), &["nvSpPr", "spPr", "style"]);
            package.set_xml(&notes, &root);
            return Ok(());
        }
    }
    let master = notes_master(package)?;
    let notes =
        package.add_xml("ppt/notesSlides/notesSlide1.xml", "presentationml.notesSlide", &xml);
    package.link(&notes, "notesMaster", &master);
    package.link(&notes, "slide", slide);
    package.part(slide).links.retain(|link| !link.is("notesSlide"));
    package.link(slide, "notesSlide", &notes);
    Ok(())
}
