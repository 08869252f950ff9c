//! The skills that tell an agent how to run zhike: checking, packaging and installing them.

mod install;
mod validate;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use zip::write::SimpleFileOptions;

pub use install::{Host, Installed, install};

use crate::error::{Fault, Result};
use crate::store::{self, io_fault};

static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/skills");
const MAIN: &str = "SKILL.md";
const FILE_LIMIT: u64 = 200 << 20;

pub struct Skill {
    /// Its folder's name.
    pub name: String,
    folder: PathBuf,
    /// By path within the folder, with `/`.
    files: BTreeMap<String, Vec<u8>>,
}

impl Skill {
    /// The skill in `folder`, the skills in its subfolders, or with no folder the embedded ones.
    /// Every one of them is valid.
    pub fn load(folder: Option<&Path>) -> Result<Vec<Self>> {
        let skills = match folder {
            None => EMBEDDED.dirs().map(Self::embedded).collect(),
            Some(folder) if folder.join(MAIN).exists() => vec![Self::read(folder)?],
            Some(folder) => {
                let inner = entries(folder)?.into_iter().filter(|path| path.join(MAIN).exists());
                inner.map(|folder| Self::read(&folder)).collect::<Result<_>>()?
            }
        };
        if skills.is_empty() {
            let fault = Fault::input("bad_skill", "这里没有 SKILL.md")
                .file(folder.unwrap_or(Path::new("")));
            return Err(fault.hint("请给出技能的文件夹，或放着多个技能的文件夹").into());
        }
        skills.iter().try_for_each(validate::validate)?;
        Ok(skills)
    }

    fn empty(folder: &Path) -> Self {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, folder: folder.to_owned(), files: BTreeMap::new() }
    }

    fn add(&mut self, path: &Path, bytes: Vec<u8>) {
        let inside = path.strip_prefix(&self.folder).unwrap_or(path);
        self.files.insert(inside.to_string_lossy().replace('\\', "/"), bytes);
    }

    fn embedded(folder: &Dir) -> Self {
        let mut skill = Self::empty(folder.path());
        for file in folder.files().chain(folder.dirs().flat_map(Dir::files)) {
            skill.add(file.path(), file.contents().to_vec());
        }
        skill
    }

    fn read(folder: &Path) -> Result<Self> {
        let mut skill = Self::empty(folder);
        let mut waiting = entries(folder)?;
        while let Some(path) = waiting.pop() {
            if path.is_dir() {
                waiting.extend(entries(&path)?);
            } else {
                skill.add(&path, store::read(&path, FILE_LIMIT)?);
            }
        }
        Ok(skill)
    }

    /// Writes `<name>.zip` into `folder`, with `binary` under `bin/` if one is given.
    pub fn package(&self, folder: &Path, binary: Option<&Path>) -> Result<PathBuf> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().unix_permissions(0o644);
        for (name, bytes) in &self.files {
            zip.start_file(format!("{}/{name}", self.name), options)?;
            zip.write_all(bytes)?;
        }
        if let Some(binary) = binary {
            let name = format!("{}/bin/zhike{}", self.name, std::env::consts::EXE_SUFFIX);
            zip.start_file(name, options.unix_permissions(0o755))?;
            zip.write_all(&store::read(binary, FILE_LIMIT)?)?;
        }
        let path = folder.join(format!("{}.zip", self.name));
        store::write(&path, &zip.finish()?.into_inner())?;
        Ok(path)
    }
}

/// Without hidden files and links, which are no part of a skill.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).map_err(|error| io_fault(folder, &error))?.flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> =
        shown.map(|entry| entry.path()).filter(|path| !path.is_symlink()).collect();
    paths.sort();
    Ok(paths)
}
