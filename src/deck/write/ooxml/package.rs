//! An Office file as a graph of parts. Content types and relationship files are derived when it is
//! saved, and a part that nothing links to is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Seek, Write};

use anyhow::{Context, anyhow};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::xml::{DECLARATION, Element};
use crate::documents::opc::{links_name, resolve};
use crate::error::Result;

/// The name of the package itself, as the source of links.
pub const ROOT: &str = "";
const OFFICE_LINK: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE_SCHEMA: &str = "http://schemas.openxmlformats.org/package/2006";
const OFFICE_TYPE: &str = "application/vnd.openxmlformats-officedocument";
const CONTENT_TYPES: &str = "[Content_Types].xml";

#[derive(Debug, Clone, Default)]
pub struct Package {
    pub parts: BTreeMap<String, Part>,
}

#[derive(Debug, Clone, Default)]
pub struct Part {
    pub content_type: String,
    pub bytes: Vec<u8>,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone)]
pub struct Link {
    pub id: String,
    pub kind: String,
    /// A part's full name, or an address that is never followed.
    pub target: String,
    pub external: bool,
}

impl Link {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.rsplit('/').next() == Some(kind)
    }
}

/// The full content type for a short one such as `presentationml.slide+xml`.
pub fn office_type(short: &str) -> String {
    format!("{OFFICE_TYPE}.{short}")
}

impl Package {
    pub fn open(bytes: &[u8]) -> Result<Self> {
        let entries = ooxml_opc::unzip_parts(bytes).map_err(|error| anyhow!(error))?;
        let mut files: BTreeMap<_, _> = entries.into_iter().collect();
        let types = Element::parse(files.get(CONTENT_TYPES).context("不是 Office 文件")?)?;
        let types: BTreeMap<_, _> = (types.children.iter())
            .filter_map(|entry| {
                let key = entry.get("PartName").or(entry.get("Extension"))?;
                Some((key.to_lowercase(), entry.get("ContentType")?))
            })
            .collect();
        let names: BTreeMap<_, _> = files.keys().map(|n| (n.to_lowercase(), n.clone())).collect();
        let mut package = Self::default();
        let mut waiting = vec![ROOT.to_owned()];
        while let Some(name) = waiting.pop() {
            let Some(bytes) = files.remove(&name).or(name.is_empty().then(Vec::new)) else {
                continue;
            };
            let mut links = match files.remove(&links_name(&name)) {
                Some(bytes) => read_links(&name, &Element::parse(&bytes)?),
                None => Vec::new(),
            };
            for link in links.iter_mut().filter(|link| !link.external) {
                if let Some(real) = names.get(&link.target.to_lowercase()) {
                    link.target.clone_from(real);
                    waiting.push(real.clone());
                }
            }
            let lower = name.to_lowercase();
            let content_type = types.get(&format!("/{lower}")).or(types.get(extension(&lower)));
            let content_type = content_type.unwrap_or(&"application/octet-stream").to_string();
            package.parts.insert(name, Part { content_type, bytes, links });
        }
        Ok(package)
    }

    pub fn xml(&self, name: &str) -> Result<Element> {
        Element::parse(&self.parts.get(name).with_context(|| format!("缺少 {name}"))?.bytes)
    }

    pub fn set_xml(&mut self, name: &str, root: &Element) {
        self.part(name).bytes = [DECLARATION, &root.to_xml()].concat().into_bytes();
    }

    pub fn part(&mut self, name: &str) -> &mut Part {
        self.parts.entry(name.to_owned()).or_default()
    }

    /// Adds a part, numbering its name if that is taken, and returns the name.
    pub fn add(&mut self, wanted: &str, content_type: &str, bytes: Vec<u8>) -> String {
        let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, "bin"));
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while self.parts.contains_key(&name) {
            number += 1;
            name = format!("{stem}{number}.{extension}");
        }
        let part = Part { content_type: content_type.to_owned(), bytes, links: Vec::new() };
        self.parts.insert(name.clone(), part);
        name
    }

    /// As [`Self::add`], for XML of one of Office's own types.
    pub fn add_xml(&mut self, wanted: &str, short_type: &str, xml: &str) -> String {
        let content_type = office_type(&format!("{short_type}+xml"));
        self.add(wanted, &content_type, [DECLARATION, xml].concat().into_bytes())
    }

    /// Links two parts and returns the link's id. `kind` is a URI, or the last word of Office's.
    pub fn link(&mut self, from: &str, kind: &str, target: &str) -> String {
        let kind = if kind.contains(':') { kind.into() } else { format!("{OFFICE_LINK}/{kind}") };
        self.add_link(
            from,
            Link { id: String::new(), kind, target: target.into(), external: false },
        )
    }

    pub fn add_link(&mut self, from: &str, link: Link) -> String {
        let links = &mut self.part(from).links;
        let numbers = links.iter().filter_map(|l| l.id.strip_prefix("rId")?.parse::<u32>().ok());
        let id = format!("rId{}", u64::from(numbers.max().unwrap_or(0)) + 1);
        links.push(Link { id: id.clone(), ..link });
        id
    }

    pub fn links(&self, from: &str) -> &[Link] {
        self.parts.get(from).map_or(&[], |part| &part.links)
    }

    pub fn by_id(&self, from: &str, id: &str) -> Option<&Link> {
        self.links(from).iter().find(|link| link.id == id)
    }

    pub fn targets(&self, from: &str, kind: &str) -> Vec<String> {
        let links = self.links(from).iter().filter(|link| link.is(kind) && !link.external);
        links.map(|link| link.target.clone()).filter(|name| self.parts.contains_key(name)).collect()
    }

    pub fn target(&self, from: &str, kind: &str) -> Option<String> {
        self.targets(from, kind).into_iter().next()
    }

    pub fn save(&self) -> Result<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        self.save_to(&mut file, |_, bytes, out| out.write_all(bytes))?;
        Ok(file.into_inner())
    }

    /// `content` writes each part, given its name and the bytes that the package holds for it.
    pub fn save_to(
        &self,
        file: impl Write + Seek,
        content: impl Fn(&str, &[u8], &mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![ROOT];
        while let Some(name) = waiting.pop() {
            if self.parts.contains_key(name) && reached.insert(name) {
                waiting.extend(self.links(name).iter().filter(|l| !l.external).map(|l| &*l.target));
            }
        }
        let mut zip = ZipWriter::new(io::BufWriter::new(file));
        let mut write = |name: &str, bytes: &[u8]| {
            let packed = matches!(extension(name), "png" | "jpeg" | "jpg" | "mp4" | "xlsx");
            let method =
                if packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
            zip.start_file(name, options.compression_method(method))?;
            content(name, bytes, &mut zip)
        };
        let document = |root: Element| [DECLARATION, &root.to_xml()].concat().into_bytes();
        write(CONTENT_TYPES, &document(self.content_types(&reached)))?;
        for name in reached {
            if name != ROOT {
                write(name, &self.parts[name].bytes)?;
            }
            if !self.links(name).is_empty() {
                write(&links_name(name), &document(write_links(name, self.links(name))))?;
            }
        }
        zip.finish()?.flush()
    }

    fn content_types(&self, names: &BTreeSet<&str>) -> Element {
        let mut defaults = BTreeMap::from([
            ("rels".to_owned(), "application/vnd.openxmlformats-package.relationships+xml"),
            ("xml".to_owned(), "application/xml"),
        ]);
        let mut overrides = Vec::new();
        for name in names.iter().filter(|name| **name != ROOT) {
            let own = self.parts[*name].content_type.as_str();
            let key = extension(name).to_lowercase();
            if key.is_empty() || *defaults.entry(key).or_insert(own) != own {
                let attributes = [("PartName", &*format!("/{name}")), ("ContentType", own)];
                overrides.push(Element::new("Override", &attributes));
            }
        }
        let defaults = defaults.iter().map(|(extension, own)| {
            Element::new("Default", &[("Extension", extension), ("ContentType", own)])
        });
        let root = Element::new("Types", &[("xmlns", &format!("{PACKAGE_SCHEMA}/content-types"))]);
        Element { children: defaults.chain(overrides).collect(), ..root }
    }
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn folders(part: &str) -> Vec<&str> {
    part.rsplit_once('/').map_or(Vec::new(), |(folder, _)| folder.split('/').collect())
}

fn read_links(part: &str, root: &Element) -> Vec<Link> {
    let read = |link: &Element| {
        let (target, external) = (link.get("Target")?, link.get("TargetMode") == Some("External"));
        let target = if external { target.to_owned() } else { resolve(part, target) };
        Some(Link { id: link.get("Id")?.into(), kind: link.get("Type")?.into(), target, external })
    };
    root.children.iter().filter_map(read).collect()
}

fn write_links(part: &str, links: &[Link]) -> Element {
    let write = |link: &Link| {
        let mut element = Element::new("Relationship", &[("Id", &link.id), ("Type", &link.kind)]);
        if link.external {
            element.set("Target", &link.target);
            element.set("TargetMode", "External");
        } else {
            let from = folders(part);
            let shared =
                from.iter().zip(folders(&link.target)).take_while(|(a, b)| *a == b).count();
            let rest: Vec<_> = link.target.split('/').skip(shared).collect();
            element.set("Target", "../".repeat(from.len() - shared) + &rest.join("/"));
        }
        element
    };
    let namespace = format!("{PACKAGE_SCHEMA}/relationships");
    let root = Element::new("Relationships", &[("xmlns", &namespace)]);
    Element { children: links.iter().map(write).collect(), ..root }
}
