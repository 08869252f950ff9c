//! Installs the embedded skills for an agent, with the way to this binary written into them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use super::{MAIN, Skill};
use crate::error::Result;
use crate::store::{self, Key, json};

/// The hashes of the files as they were installed, by which a user's edit is noticed.
const RECEIPT: &str = ".installed.json";
/// Starts the line of a skill that says where the program is.
const WHERE: &str = "程序位置：";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Workbuddy,
    Codebuddy,
    #[value(alias = "claude-code")]
    Claude,
    Openclaw,
    Agents,
}

#[derive(Serialize)]
pub struct Installed {
    pub name: String,
    pub folder: PathBuf,
    /// False if the user has edited the skill, which is then left as it is.
    pub written: bool,
}

pub fn install(host: Host, binary: &Path) -> Result<Vec<Installed>> {
    let home = std::env::home_dir().context("找不到用户的主文件夹")?;
    let skills = home.join(format!(".{host:?}").to_lowercase()).join("skills");
    Skill::load(None)?.into_iter().map(|skill| put(adapt(skill, host, binary), &skills)).collect()
}

fn adapt(mut skill: Skill, host: Host, binary: &Path) -> Skill {
    let path = binary.to_string_lossy();
    // Git Bash takes forward slashes, and they need no escaping.
    let path = if cfg!(windows) { path.replace('\\', "/") } else { path.into_owned() };
    let location = format!(
        "{WHERE}`'{}'`。把每条命令开头的 `zhike` 换成它，连同引号。",
        path.replace('\'', r"'\''")
    );
    let text = String::from_utf8_lossy(&skill.files[MAIN]).into_owned();
    let mut lines: Vec<_> =
        text.lines().map(|line| if line.starts_with(WHERE) { &location } else { line }).collect();
    // It lets their skill manager remove the skill; other hosts reject the key.
    if matches!(host, Host::Workbuddy | Host::Codebuddy) {
        lines.insert(2, "agent_created: true");
    }
    skill.files.insert(MAIN.to_owned(), (lines.join("\n") + "\n").into_bytes());
    skill
}

fn put(skill: Skill, skills: &Path) -> Result<Installed> {
    let folder = skills.join(&skill.name);
    let receipt: BTreeMap<String, Key> = json::read(&folder.join(RECEIPT)).unwrap_or_default();
    let edited = skill.files.iter().any(|(name, ours)| {
        let present = fs::read(folder.join(name));
        present.is_ok_and(|present| {
            present != *ours && receipt.get(name) != Some(&Key::of_bytes(&present))
        })
    });
    if !edited {
        for (name, bytes) in &skill.files {
            store::write_if_changed(&folder.join(name), bytes)?;
        }
        let receipt: BTreeMap<_, _> =
            skill.files.iter().map(|(name, bytes)| (name, Key::of_bytes(bytes))).collect();
        json::write(&folder.join(RECEIPT), &receipt)?;
    }
    Ok(Installed { name: skill.name, folder, written: !edited })
}
