//! The ZIP around a DOCX, read within limits and by its relationships, never by guessed names.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use anyhow::{Context, ensure};
use quick_xml::events::Event;
use zip::ZipArchive;

use crate::documents::opc;
use crate::error::Result;

const LARGEST_PART: u64 = 100 << 20;
const DEEPEST_XML: usize = 200;
const MOST_NODES: usize = 3_000_000;

/// Marks an error as a limit that was passed, not as damage.
#[derive(Debug)]
pub struct PastLimit;

impl std::fmt::Display for PastLimit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "超过了上限：解压后 {} MB、{MOST_NODES} 个元素、嵌套 {DEEPEST_XML} 层",
            LARGEST_PART >> 20
        )
    }
}

pub struct Package(ZipArchive<Cursor<Vec<u8>>>);

/// A link from one part to another inside the package.
pub struct Link {
    /// The last word of the relationship's type, such as `styles`.
    pub kind: String,
    pub part: String,
}

impl Package {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self(ZipArchive::new(Cursor::new(bytes))?))
    }

    pub fn bytes(&mut self, part: &str) -> Result<Vec<u8>> {
        let file = self.0.by_name(part)?;
        let size = file.size();
        ensure!(size <= LARGEST_PART, PastLimit);
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == size, "the part's size is false");
        Ok(bytes)
    }

    /// A part's text, small and shallow enough to be parsed and walked recursively.
    pub fn xml(&mut self, part: &str) -> Result<String> {
        let text = encoding_rs::UTF_8.decode(&self.bytes(part)?).0.into_owned();
        let (mut reader, mut depth, mut nodes) = (quick_xml::Reader::from_str(&text), 0usize, 0);
        loop {
            match reader.read_event()? {
                Event::Start(_) => (depth, nodes) = (depth + 1, nodes + 1),
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::Eof => return Ok(text),
                _ => nodes += 1,
            }
            ensure!(depth <= DEEPEST_XML && nodes <= MOST_NODES, PastLimit);
        }
    }

    /// The links of `part` by id; of the package itself if `part` is empty. Links to anything
    /// outside the package are left out.
    pub fn links(&mut self, part: &str) -> Result<BTreeMap<String, Link>> {
        let list = opc::links_name(part);
        if self.0.index_for_name(&list).is_none() {
            return Ok(BTreeMap::new());
        }
        let xml = self.xml(&list)?;
        let tree = roxmltree::Document::parse(&xml).context("relationships")?;
        let inner = tree.descendants().filter(|n| n.attribute("TargetMode") != Some("External"));
        let links = inner.filter_map(|node| {
            let kind = node.attribute("Type")?.rsplit('/').next()?.to_owned();
            let part = opc::resolve(part, node.attribute("Target")?);
            Some((node.attribute("Id")?.to_owned(), Link { kind, part }))
        });
        Ok(links.collect())
    }
}
