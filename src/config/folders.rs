//! The user's own folders. `ZHIKE_HOME` puts both in one place, for a USB stick or a test.

use std::env;
use std::path::PathBuf;

/// Holds `config.toml`, the lexicon and a school's presets.
pub fn config_folder() -> PathBuf {
    folder(dirs::config_dir())
}

/// Holds downloaded models, and the teacher's voices and avatars.
pub fn data_folder() -> PathBuf {
    folder(dirs::data_local_dir())
}

fn folder(platform: Option<PathBuf>) -> PathBuf {
    match (env::var_os("ZHIKE_HOME"), platform) {
        (Some(home), _) => home.into(),
        (None, Some(platform)) => platform.join("zhike"),
        (None, None) => ".zhike".into(),
    }
}

/// The readings that a teacher has corrected for all lessons.
pub fn lexicon_file() -> PathBuf {
    config_folder().join("lexicon.txt")
}

/// A path as a user typed it, made absolute.
pub fn user_path(typed: &str) -> std::io::Result<PathBuf> {
    let native = if cfg!(windows) { from_git_bash(typed) } else { None };
    std::path::absolute(native.as_deref().unwrap_or(typed))
}

/// Git Bash leaves `/c/Users/…` as it is when an argument holds a quote or a semicolon.
fn from_git_bash(typed: &str) -> Option<String> {
    let rest = typed.strip_prefix('/')?;
    let (drive, rest) = rest.split_once('/').unwrap_or((rest, ""));
    (drive.len() == 1 && drive.starts_with(|c: char| c.is_ascii_alphabetic()))
        .then(|| format!("{}:/{rest}", drive.to_ascii_uppercase()))
}

#[test]
fn git_bash_drives_become_windows_drives() {
    assert_eq!(from_git_bash("/c/Users/张's").as_deref(), Some("C:/Users/张's"));
    assert_eq!(from_git_bash("/d").as_deref(), Some("D:/"));
    assert_eq!(from_git_bash("/tmp/a"), None);
    assert_eq!(from_git_bash("c/a"), None);
}
