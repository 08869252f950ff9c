//! A part's XML as a small owned tree. Namespaces, alternative content and relationship ids are
//! settled while parsing, so the rest of the reader meets none of them.

use std::borrow::Cow;

use anyhow::Context;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::deck::limits::{self, PastLimit};
use crate::error::Result;

const EMU_PER_POINT: f64 = 12_700.0;
/// The name given to the text body that an equation's picture was made from.
pub const EQUATION_TEXT: &str = "equationText";

/// Names are local. An attribute that had a prefix keeps the colon: `r:embed` is `:embed`.
#[derive(Debug, Clone, Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn new(name: &str, attributes: &[(&str, &str)], children: Vec<Self>) -> Self {
        let attributes =
            attributes.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        Self { name: name.into(), attributes, children, text: String::new() }
    }

    /// `resolve` turns the value of a prefixed attribute, if it is a relationship's id, into a part.
    pub fn parse<'a>(bytes: &[u8], resolve: &dyn Fn(&str) -> Option<&'a str>) -> Result<Self> {
        let source = encoding_rs::UTF_8.decode(bytes).0;
        let mut reader = quick_xml::Reader::from_str(&source);
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut count) = (Vec::new(), 0);
        loop {
            let text = match reader.read_event()? {
                Event::Start(start) => {
                    open.push(Self::opened(&start, resolve)?);
                    count += 1;
                    PastLimit::check("XML 的嵌套层数", open.len(), limits::XML_DEPTH)?;
                    PastLimit::check("XML 的元素个数", count, limits::XML_ELEMENTS)?;
                    continue;
                }
                Event::End(_) => {
                    let closed = open.pop().context("an end tag without its start")?;
                    match open.last_mut() {
                        Some(parent) => parent.adopt(closed),
                        None => return Ok(closed),
                    }
                    continue;
                }
                Event::Text(text) => text.decode()?,
                Event::CData(text) => text.decode()?,
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", name.decode()?);
                    Cow::Owned(quick_xml::escape::unescape(&entity).unwrap_or_default().into())
                }
                Event::Eof => anyhow::bail!("the XML ends early"),
                _ => continue,
            };
            if let Some(element) = open.last_mut() {
                element.text += &text;
            }
        }
    }

    fn opened<'a>(start: &BytesStart, resolve: &dyn Fn(&str) -> Option<&'a str>) -> Result<Self> {
        let mut element = Self::new(str::from_utf8(start.local_name().as_ref())?, &[], Vec::new());
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            let key = str::from_utf8(attribute.key.as_ref())?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            element.attributes.push(match key.find(':') {
                _ if key.starts_with("xmlns") => continue,
                Some(colon) => (key[colon..].into(), resolve(&value).unwrap_or(&value).into()),
                None => (key.into(), value.into()),
            });
        }
        Ok(element)
    }

    fn adopt(&mut self, mut child: Self) {
        if !child.children.is_empty() {
            child.text = String::new();
        }
        if child.name != "AlternateContent" {
            return self.children.push(child);
        }
        // The fallback is written for readers like this one: equations and ink become pictures.
        let mut chosen = child.take("Fallback").map_or(Vec::new(), |branch| branch.children);
        let choice = child.take("Choice").map_or(Vec::new(), |branch| branch.children);
        if chosen.is_empty() {
            return self.children.extend(choice);
        }
        for (shown, mut original) in chosen.iter_mut().zip(choice) {
            if let Some(spid) = original.get("spid") {
                shown.attributes.push(("spid".into(), spid.into()));
            }
            let equations = original.take("txBody").filter(|body| body.search("oMath").is_some());
            shown
                .children
                .extend(equations.map(|body| Self { name: EQUATION_TEXT.into(), ..body }));
        }
        self.children.extend(chosen);
    }

    fn take(&mut self, name: &str) -> Option<Self> {
        let index = self.children.iter().position(|child| child.name == name)?;
        Some(self.children.remove(index))
    }

    /// The first element down a path of child names, such as `spPr/xfrm`.
    pub fn find(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |at, name| at.children.iter().find(|c| c.name == name))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The children of the element at `path`; none if it is missing.
    pub fn inside(&self, path: &str) -> &[Self] {
        self.find(path).map_or(&[], |element| &element.children)
    }

    /// This element and all below it, in document order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            stack.pop().inspect(|element| stack.extend(element.children.iter().rev()))
        })
    }

    pub fn search(&self, name: &str) -> Option<&Self> {
        self.descendants().find(|element| element.name == name)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// An attribute of the element at `path`.
    pub fn get_in(&self, path: &str, key: &str) -> Option<&str> {
        self.find(path)?.get(key)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.trim().parse().ok().filter(|number: &f64| number.abs() < 1e15)
    }

    pub fn index(&self, key: &str) -> Option<usize> {
        self.get(key)?.parse::<u32>().ok().map(|index| index as usize)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|value| matches!(value, "1" | "true"))
    }

    /// A length given in EMU, in points.
    pub fn points(&self, key: &str) -> Option<f64> {
        self.number(key).map(|emu| emu / EMU_PER_POINT)
    }

    /// A percentage, as a fraction.
    pub fn fraction(&self, key: &str) -> Option<f64> {
        match self.get(key)?.strip_suffix('%') {
            Some(percent) => {
                percent.parse::<f64>().ok().filter(|p| p.abs() < 1e9).map(|p| p / 100.0)
            }
            None => self.number(key).map(|thousandths| thousandths / 100_000.0),
        }
    }

    /// An angle, in radians.
    pub fn angle(&self, key: &str) -> Option<f64> {
        self.number(key).map(|angle| (angle / 60_000.0).to_radians())
    }
}
