//! The fonts that a deck may draw on. Opening every installed font takes seconds on a cold disk,
//! so their names are kept in the cache until the folders' listing changes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use resvg::usvg::fontdb::{Database, Source};
use serde::{Deserialize, Serialize};
use ttf_parser::{Face, name_id};

use super::Typeface;
use super::font::Font;
use crate::store::{Cache, Key};

const CACHE_KIND: &str = "fonts";
const FOLDER_DEPTH: usize = 4;

/// Faces by lower-case family name, in every language that a font gives it in.
type Index = BTreeMap<String, Vec<Entry>>;

#[derive(Serialize, Deserialize)]
struct Entry {
    path: PathBuf,
    index: u32,
    weight: u16,
    italic: bool,
}

/// The default has the embedded fonts alone, and so draws alike on every machine.
#[derive(Default)]
pub struct Fonts {
    installed: Option<(Vec<PathBuf>, Cache)>,
    index: OnceLock<Index>,
}

impl Fonts {
    /// Adds the fonts of this machine. Nothing is read until a family is asked for.
    pub fn installed(cache: &Cache) -> Self {
        let folders = if cfg!(windows) {
            let system = std::env::var_os("WINDIR").map(|root| Path::new(&root).join("Fonts"));
            vec![system, dirs::data_local_dir().map(|user| user.join(r"Microsoft\Windows\Fonts"))]
        } else {
            let shared = ["/usr/share/fonts", "/usr/local/share/fonts", "/Library/Fonts"];
            let shared = shared.into_iter().chain(["/System/Library/Fonts"]);
            shared.map(|folder| Some(folder.into())).chain([dirs::font_dir()]).collect()
        };
        Self::in_folders(folders.into_iter().flatten().collect(), cache)
    }

    pub fn in_folders(folders: Vec<PathBuf>, cache: &Cache) -> Self {
        Self { installed: Some((folders, cache.clone())), index: OnceLock::new() }
    }

    pub fn typeface(&self, family: &str, bold: bool, italic: bool) -> Typeface {
        // A leading @ asks Windows for the same family, turned for vertical text.
        let family = family.trim().trim_start_matches('@').to_lowercase();
        let weight = if bold { 700 } else { 400 };
        let entries = self.index().get(&family).into_iter().flatten();
        let nearest = entries.min_by_key(|e| (e.italic != italic, e.weight.abs_diff(weight)));
        let own = nearest.and_then(|entry| Font::installed(&entry.path, entry.index));
        Typeface::new(&family, own, bold, italic)
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let Some((folders, cache)) = &self.installed else { return Index::new() };
            let mut files = BTreeMap::new();
            folders.iter().for_each(|folder| list(folder, FOLDER_DEPTH, &mut files));
            let key = Key::of(&files);
            cache.get_json(CACHE_KIND, &key).unwrap_or_else(|| {
                let index = scan(files.keys());
                // A cache that cannot be written costs only another scan.
                let _ = cache.put_json(CACHE_KIND, &key, &index);
                index
            })
        })
    }
}

/// Collects the files below `folder` with their lengths.
fn list(folder: &Path, depth: usize, files: &mut BTreeMap<String, u64>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, Ok(metadata)) = (entry.path(), entry.metadata()) else { continue };
        if metadata.is_dir() && depth > 0 {
            list(&path, depth - 1, files);
        } else if let Some(path) = path.to_str() {
            files.insert(path.to_owned(), metadata.len());
        }
    }
}

fn scan<'a>(files: impl Iterator<Item = &'a String>) -> Index {
    let mut database = Database::new();
    for file in files {
        // Font folders also hold bitmap fonts and notes, which are of no use here.
        let _ = database.load_font_file(file);
    }
    let mut index = Index::new();
    for face in database.faces() {
        let Source::File(path) = &face.source else { continue };
        // Office names fonts by their legacy family, in which "Light" is a family of its own.
        database.with_face_data(face.id, |data, number| {
            let Ok(face) = Face::parse(data, number) else { return };
            let names = face.names().into_iter().filter(|name| name.name_id == name_id::FAMILY);
            for name in names.filter_map(|name| name.to_string()) {
                let (weight, italic) = (face.weight().to_number(), face.is_italic());
                let entry = Entry { path: path.clone(), index: number, weight, italic };
                index.entry(name.to_lowercase()).or_default().push(entry);
            }
        });
    }
    index
}
