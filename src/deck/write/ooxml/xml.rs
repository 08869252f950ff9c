//! An XML tree that can be changed and written back with its prefixes and unknown parts intact,
//! which is what editing another program's file needs.

use anyhow::{Context, bail, ensure};
use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::error::Result;

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
/// Far deeper than any real part, and shallow enough to recurse over.
const DEPTH_LIMIT: usize = 200;

/// Office XML has no mixed content, so an element holds either children or text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

/// Text made safe for content and attributes, without the characters that XML forbids.
pub fn escape(text: &str) -> String {
    let allowed =
        |c: &char| matches!(c, '\t' | '\n' | ' '..='\u{fffd}' | '\u{10000}'..='\u{10ffff}');
    quick_xml::escape::escape(text.chars().filter(allowed).collect::<String>()).into_owned()
}

/// Fills the `{{name}}` holes of a template in one pass, so that a value is never read as a hole.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for (name, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
        filled.extend(values.iter().find(|(key, _)| *key == name).map(|(_, value)| *value));
        filled.push_str(rest);
    }
    filled
}

impl Element {
    pub fn new(name: &str, attributes: &[(&str, &str)]) -> Self {
        let attributes = attributes.iter().map(|&(k, v)| (k.to_owned(), v.to_owned())).collect();
        Self { name: name.to_owned(), attributes, ..Self::default() }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let mut reader = Reader::from_str(&text);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        loop {
            match (reader.read_event()?, open.last_mut()) {
                (Event::Start(start), _) => {
                    ensure!(open.len() < DEPTH_LIMIT, "XML 嵌套过深");
                    open.push(Self::opened(&start)?);
                }
                (Event::End(_), _) => {
                    let done = open.pop().context("XML 不完整")?;
                    match open.last_mut() {
                        Some(parent) => parent.children.push(done),
                        None => return Ok(done),
                    }
                }
                (Event::Text(text), Some(top)) => top.text += str::from_utf8(&text)?,
                (Event::CData(text), Some(top)) => top.text += str::from_utf8(&text)?,
                (Event::GeneralRef(entity), Some(top)) => match entity.resolve_char_ref()? {
                    Some(character) => top.text.push(character),
                    None => top.text.extend(resolve_predefined_entity(str::from_utf8(&entity)?)),
                },
                (Event::Eof, _) => bail!("XML 不完整"),
                _ => {}
            }
        }
    }

    fn opened(start: &BytesStart) -> Result<Self> {
        let mut element = Self::new(str::from_utf8(start.name().as_ref())?, &[]);
        for attribute in start.attributes() {
            let attribute = attribute?;
            let value = unescape(str::from_utf8(&attribute.value)?)?.into_owned();
            element.attributes.push((str::from_utf8(attribute.key.as_ref())?.to_owned(), value));
        }
        Ok(element)
    }

    pub fn to_xml(&self) -> String {
        let mut xml = String::new();
        self.write(&mut xml);
        xml
    }

    fn write(&self, xml: &mut String) {
        xml.extend(["<", &self.name]);
        for (key, value) in &self.attributes {
            xml.extend([" ", key, "=\"", &escape(value).replace('\n', "&#10;"), "\""]);
        }
        if self.children.is_empty() && self.text.is_empty() {
            return xml.push_str("/>");
        }
        xml.push('>');
        if self.children.is_empty() {
            xml.push_str(&escape(&self.text));
        }
        self.children.iter().for_each(|child| child.write(xml));
        xml.extend(["</", &self.name, ">"]);
    }

    /// The name without its prefix; every lookup goes by this.
    pub fn local(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or_default()
    }

    pub fn is(&self, local: &str) -> bool {
        self.local() == local
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.parse().ok()
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.attributes.iter_mut().find(|(name, _)| name == key) {
            Some(attribute) => attribute.1 = value.to_string(),
            None => self.attributes.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn child(&self, local: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(local))
    }

    pub fn child_mut(&mut self, local: &str) -> Option<&mut Self> {
        self.children.iter_mut().find(|child| child.is(local))
    }

    /// This element and all below it, in document order.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let next = stack.pop()?;
            stack.extend(next.children.iter().rev());
            Some(next)
        })
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children.iter_mut().for_each(|child| child.walk_mut(visit));
    }

    pub fn all<'a>(&'a self, local: &'a str) -> impl Iterator<Item = &'a Self> {
        self.walk().filter(move |element| element.is(local))
    }

    pub fn find(&self, local: &str) -> Option<&Self> {
        self.walk().find(|element| element.is(local))
    }

    pub fn find_mut(&mut self, local: &str) -> Option<&mut Self> {
        if self.is(local) {
            return Some(self);
        }
        self.children.iter_mut().find_map(|child| child.find_mut(local))
    }

    /// Replaces the child of the same name, or adds this one behind the children named in `after`,
    /// because the schemas fix the order of elements.
    pub fn put(&mut self, child: Self, after: &[&str]) {
        self.children.retain(|old| !old.is(child.local()));
        let last = self.children.iter().rposition(|old| after.contains(&old.local()));
        self.children.insert(last.map_or(0, |index| index + 1), child);
    }
}
