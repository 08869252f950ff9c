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
