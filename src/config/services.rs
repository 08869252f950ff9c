//! The settled choice of chat model, voice and presenter, as each of those modules receives it.

use std::fmt;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use reqwest::Url;
use serde::{Deserialize, Serialize};

/// Whether `url` points at this machine.
pub fn is_loopback(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| {
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

/// An API key. It has no `Display` and no `Serialize`, so it cannot slip into a message or a file.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    pub fn new(key: impl Into<String>) -> Self {
        Self(key.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("***")
    }
}

/// The chat model that the user chose, by provider, by URL, or both.
#[derive(Debug, Clone, Default)]
pub struct ChatSettings {
    pub provider: Option<String>,
    pub url: Option<String>,
    pub model: Option<String>,
    pub key: Option<Secret>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tts {
    #[default]
    Local,
    Cosyvoice,
    Openai,
}

#[derive(Debug, Clone)]
pub struct VoiceSettings {
    pub engine: Tts,
    pub url: Option<String>,
    /// The service's model; for CosyVoice its version, `1`, `2` or `3`.
    pub model: Option<String>,
    pub key: Option<Secret>,
    pub voice: Option<String>,
    pub speed: f32,
}

impl Default for VoiceSettings {
    fn default() -> Self {
        Self { engine: Tts::Local, url: None, model: None, key: None, voice: None, speed: 1.0 }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AvatarEngine {
    #[default]
    Builtin,
    Duix,
    Command,
}

#[derive(Debug, Clone, Default)]
pub struct AvatarSettings {
    pub engine: AvatarEngine,
    /// A built-in character, a stored avatar, or the path of a video, a photo or a folder of layers.
    pub avatar: Option<String>,
    /// Changes to a drawn character, such as `glasses=round,clothes=#335577`.
    pub style: Option<String>,
    pub url: Option<String>,
    /// Duix's shared data folder, or the folder in which the command runs.
    pub folder: Option<PathBuf>,
    /// The `command` engine's argument list, or the one name of a ready setting.
    pub command: Vec<String>,
    /// How long an engine may go without progress.
    pub patience: Option<Duration>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_loopback() {
        for url in ["http://localhost:11434/v1", "http://127.0.0.2", "https://[::1]:8080"] {
            assert!(is_loopback(url), "{url}");
        }
        for url in ["http://localhost.example", "http://127.0.0.1@example.com", "localhost"] {
            assert!(!is_loopback(url), "{url}");
        }
    }
}
