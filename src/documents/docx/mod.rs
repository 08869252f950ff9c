//! DOCX as the teacher sees it: automatic numbers written out, tracked changes accepted, and
//! comments, headers, footnotes and hidden text left unread.

mod body;
mod content;
mod graphics;
mod numbering;
mod package;

use std::collections::BTreeMap;

use anyhow::Context;
use roxmltree::{Document, Node};

use self::body::{Body, Styles};
use self::numbering::Numbering;
use self::package::{Link, Package, PastLimit};
use super::Reading;
use crate::error::{Fault, Result};

pub fn read(bytes: Vec<u8>, reading: &mut Reading) -> Result<()> {
    unpack(bytes, reading).map_err(|error| match error.downcast_ref::<PastLimit>() {
        Some(limit) => reading.too_large(&limit.to_string()),
        None if error.is::<Fault>() => error,
        None => Fault::input("bad_docx", "这不是 Word 文档，或者文件已损坏")
            .hint("请在 WPS 或 Word 里打开它，另存为 .docx")
            .file(reading.path)
            .into(),
    })
}

fn unpack(bytes: Vec<u8>, reading: &mut Reading) -> Result<()> {
    let mut package = Package::open(bytes)?;
    let main = part(&package.links("")?, "officeDocument").context("no main part")?;
    let links = package.links(&main)?;
    let mut optional = |kind| part(&links, kind).map_or(Ok("<none/>".into()), |p| package.xml(&p));
    let (styles, numbering) = (optional("styles")?, optional("numbering")?);
    let (styles, numbering) = (Document::parse(&styles)?, Document::parse(&numbering)?);
    let text = package.xml(&main)?;
    let tree = Document::parse(&text)?;
    let other = |what: &str, hint: &str| {
        Fault::input("not_a_document", format!("这是{what}，不是文字文档"))
            .hint(hint)
            .file(reading.path)
    };
    match tree.root_element().tag_name().name() {
        "presentation" => return Err(other("一份课件", "课件请用 --ppt 给出").into()),
        "workbook" => return Err(other("电子表格", "请把表格粘贴到 Word 文档里").into()),
        _ => {}
    }
    let root = child(tree.root_element(), "body").context("no body")?;
    let styles = Styles::new(styles.root_element());
    let numbering = Numbering::new(numbering.root_element());
    Body::new(reading, package, links, styles, numbering).read(root);
    Ok(())
}

fn part(links: &BTreeMap<String, Link>, kind: &str) -> Option<String> {
    links.values().find(|link| link.kind == kind).map(|link| link.part.clone())
}

// Names are matched without their namespaces, which differ between strict and transitional files.

fn children<'a, 'x>(node: Node<'a, 'x>, name: &str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    children(node, name).next()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|found| found.value())
}

/// The `val` of a child.
fn value<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    attribute(child(node, name)?, "val")
}

/// Whether a switch such as `<w:b/>` is there and on.
fn is_on(node: Node, name: &str) -> bool {
    child(node, name).is_some() && !matches!(value(node, name), Some("0" | "false" | "off"))
}
