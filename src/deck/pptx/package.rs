//! The ZIP around a PPTX. Parts are found by their relationships, never by their names, and are
//! unpacked only when asked for. Nothing outside the package is ever followed.

use std::collections::{BTreeMap, HashMap};
use std::io::{Read, Seek};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};
use zip::ZipArchive;

use super::xml::Element;
use crate::deck::limits::{self, PastLimit};
use crate::documents::opc;
use crate::error::Result;

/// Stands for the target of a link to a file or address outside the package.
pub const OUTSIDE: &str = "/outside";

pub trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub struct Package {
    archive: Mutex<ZipArchive<Box<dyn Source>>>,
    /// By lower-case name with a leading slash, which is how parts are named everywhere here.
    entries: HashMap<String, Entry>,
    shared: Mutex<HashMap<String, Arc<Part>>>,
}

struct Entry {
    index: usize,
    length: u64,
    checksum: u32,
}

#[derive(Default)]
pub struct Part {
    pub root: Element,
    pub links: Links,
    digest: OnceLock<String>,
}

/// The last word of each relationship's type, and its target, by id.
#[derive(Default)]
pub struct Links(BTreeMap<String, (String, String)>);

impl Links {
    pub fn target(&self, id: &str) -> Option<&str> {
        self.0.get(id).map(|(_, target)| target.as_str())
    }

    pub fn of_kind<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.values().filter(move |(kind, _)| kind == wanted).map(|(_, target)| target.as_str())
    }
}

impl Package {
    pub fn open(source: Box<dyn Source>) -> Result<Self> {
        let mut archive = ZipArchive::new(source)?;
        PastLimit::check("包里的文件个数", archive.len(), limits::PARTS)?;
        let (mut entries, mut total, mut xml) = (HashMap::new(), 0u64, 0u64);
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index)?;
            let (name, length) = (resolve("", file.name()), file.size());
            total = total.saturating_add(length);
            if name.ends_with(".xml") || name.ends_with(".rels") {
                xml = xml.saturating_add(length);
            }
            entries.insert(name, Entry { index, length, checksum: file.crc32() });
        }
        PastLimit::check_bytes("解压后的大小", total, limits::UNPACKED_BYTES)?;
        PastLimit::check_bytes("解压后的 XML ", xml, limits::XML_BYTES)?;
        Ok(Self { archive: Mutex::new(archive), entries, shared: Mutex::default() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn bytes(&self, name: &str, limit: u64) -> Result<Vec<u8>> {
        let entry = self.entries.get(name).with_context(|| format!("{name} is missing"))?;
        PastLimit::check_bytes("其中一个文件解压后", entry.length, limit)?;
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = Vec::with_capacity(entry.length as usize);
        archive.by_index(entry.index)?.take(entry.length + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == entry.length, "{name} has a false length");
        Ok(bytes)
    }

    /// Whether a part's first bytes pass `test`.
    pub fn begins(&self, name: &str, test: fn(&[u8]) -> bool) -> bool {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let file = self.entries.get(name).and_then(|entry| archive.by_index(entry.index).ok());
        let mut start = Vec::new();
        file.is_some_and(|file| file.take(256).read_to_end(&mut start).is_ok()) && test(&start)
    }

    /// The links of a part; of the package itself if `name` is `/`.
    pub fn links(&self, name: &str) -> Result<Links> {
        let list = opc::links_name(name);
        if !self.has(&list) {
            return Ok(Links::default());
        }
        let root = Element::parse(&self.bytes(&list, limits::XML_PART_BYTES)?, &|_| None)?;
        let links = root.children.iter().filter_map(|link| {
            let kind = link.get("Type")?.rsplit('/').next()?.to_owned();
            let target = match link.get("TargetMode") {
                Some("External") => OUTSIDE.to_owned(),
                _ => resolve(name, link.get("Target")?),
            };
            Some((link.get("Id")?.to_owned(), (kind, target)))
        });
        Ok(Links(links.collect()))
    }

    pub fn part(&self, name: &str) -> Result<Part> {
        let (links, bytes) = (self.links(name)?, self.bytes(name, limits::XML_PART_BYTES)?);
        let root = Element::parse(&bytes, &|id| links.target(id)).context(name.to_owned())?;
        Ok(Part { root, links, digest: OnceLock::new() })
    }

    /// The part of this kind that many slides share, parsed once; an empty one if there is none.
    pub fn shared(&self, from: &Part, kind: &str) -> Result<Arc<Part>> {
        const KEPT: usize = 64;
        let Some(name) = from.links.of_kind(kind).find(|name| self.has(name)) else {
            return Ok(Arc::default());
        };
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if !shared.contains_key(name) {
            if shared.len() >= KEPT {
                shared.clear();
            }
            shared.insert(name.to_owned(), Arc::new(self.part(name)?));
        }
        Ok(shared[name].clone())
    }

    /// A hash of what a part says and of the pictures that it names. It stays the same when an
    /// editor saves the part again with other part names, spacing or spell-check marks.
    pub fn digest<'a>(&self, part: &'a Part) -> &'a str {
        part.digest.get_or_init(|| self.digest_of(&part.root))
    }

    pub fn digest_of(&self, element: &Element) -> String {
        let mut bytes = Vec::new();
        self.describe(element, &mut bytes);
        hex::encode(Sha256::digest(bytes))
    }

    fn describe(&self, element: &Element, out: &mut Vec<u8>) {
        const UNSEEN: [&str; 5] =
            ["transition", "sldLayoutIdLst", "custDataLst", "creationId", "modId"];
        if UNSEEN.contains(&element.name.as_str()) {
            return;
        }
        out.extend_from_slice(element.name.as_bytes());
        for (key, value) in &element.attributes {
            if matches!(key.as_str(), "dirty" | "err" | "smtClean") {
                continue;
            }
            out.push(0);
            out.extend_from_slice(key.as_bytes());
            match self.entries.get(value).filter(|_| key.starts_with(':')) {
                Some(_) if value.ends_with(".xml") => {}
                Some(entry) => out.extend(format!("{}-{}", entry.length, entry.checksum).bytes()),
                None => out.extend_from_slice(value.as_bytes()),
            }
        }
        out.push(1);
        out.extend_from_slice(element.text.as_bytes());
        element.children.iter().for_each(|child| self.describe(child, out));
        out.push(2);
    }
}

fn resolve(part: &str, target: &str) -> String {
    format!("/{}", opc::resolve(part, &target.replace("%20", " ").to_lowercase()))
}
