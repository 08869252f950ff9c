//! The presenters that can be chosen by name: the built-in characters and the stored likenesses.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::drawn::{Character, built_in};
use super::filmed::{Likeness, Subject};
use super::style::Style;
use crate::config::{AvatarSettings, data_folder};
use crate::error::{Fault, Result};
use crate::store::file_name;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Drawn,
    Video,
    Photo,
    /// Stored, but not readable; `about` says why.
    Damaged,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Avatar {
    pub name: String,
    pub kind: Kind,
    pub about: String,
}

/// What `--avatar` names.
pub enum Choice {
    Drawn(Character),
    Filmed(Subject),
}

/// The built-in characters, the default first, then the stored likenesses by name.
pub fn list() -> Result<Vec<Avatar>> {
    let drawn = built_in().iter().map(|character| Avatar {
        name: character.name.clone(),
        kind: Kind::Drawn,
        about: character.about.clone(),
    });
    let entries = fs::read_dir(data_folder().join("avatars")).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let filmed = names.into_iter().filter_map(|name| match Likeness::open(&stored(&name)) {
        Ok(likeness) => Some(describe(&name, &likeness?)),
        Err(error) => Some(Avatar { name, kind: Kind::Damaged, about: Fault::of(&error).message }),
    });
    Ok(drawn.chain(filmed).collect())
}

/// Checks a video or a photo and stores it under `name`, replacing any of that name. The caller
/// has asked for the person's consent.
pub fn add(name: &str, file: &Path) -> Result<Avatar> {
    let taken = built_in().iter().any(|character| character.name.eq_ignore_ascii_case(name));
    if taken || file_name(name) != name {
        let why = if taken { "是内置角色的名字" } else { "不能用作形象的名字" };
        let fault = Fault::usage("bad_name", format!("“{name}”{why}"));
        return Err(fault.hint("请换一个由汉字、字母或数字组成的名字，如 王老师").into());
    }
    let folder = stored(name);
    let likeness = Likeness::import(file, &folder).inspect_err(|_| {
        // Only an empty folder goes: an earlier likeness of this name stays as it was.
        let _ = fs::remove_dir(&folder);
    })?;
    Ok(describe(name, &likeness))
}

/// The folder in which a likeness of this name is, or would be, stored.
pub fn stored(name: &str) -> PathBuf {
    data_folder().join("avatars").join(file_name(name))
}

/// Whether the settings give a person's video or photo directly, for which nobody has yet asked
/// consent.
pub fn is_likeness_file(settings: &AvatarSettings) -> bool {
    matches!(choose(settings), Ok((Choice::Filmed(Subject::File(_)), _)))
}

/// A name is looked for before a path, so that a stray file cannot change what a lesson shows.
pub fn choose(settings: &AvatarSettings) -> Result<(Choice, Style)> {
    let name = settings.avatar.as_deref().unwrap_or(&built_in()[0].name);
    let character = built_in().iter().find(|character| character.name.eq_ignore_ascii_case(name));
    let style = Style::default()
        .with(character.map_or("", |character| &character.style))?
        .with(settings.style.as_deref().unwrap_or_default())?;
    let path = Path::new(name);
    let choice = if character.is_some() {
        Choice::Drawn(Character::from_parts(&style)?)
    } else if let Some(likeness) = Likeness::open(&stored(name))? {
        Choice::Filmed(Subject::Stored(likeness))
    } else if path.is_dir() {
        Choice::Drawn(Character::from_folder(path, &style)?)
    } else if path.is_file() {
        Choice::Filmed(Subject::File(path.to_owned()))
    } else {
        let names: Vec<_> = list()?.into_iter().map(|avatar| avatar.name).collect();
        let hint = format!("可以选 {}，或者给出视频、照片、图层文件夹的路径", names.join("、"));
        let fault = Fault::input("unknown_avatar", format!("没有叫“{name}”的形象，也没有这个文件"));
        return Err(fault.hint(hint).into());
    };
    Ok((choice, style))
}

fn describe(name: &str, likeness: &Likeness) -> Avatar {
    let record = &likeness.record;
    let size = format!("{}×{}", record.size.width, record.size.height);
    let (kind, about) = match record.from_photo {
        true => (Kind::Photo, format!("照片，{size}")),
        false => {
            (Kind::Video, format!("视频，{size}，{:.0} 秒", record.length.samples().seconds()))
        }
    };
    Avatar { name: name.to_owned(), kind, about }
}
