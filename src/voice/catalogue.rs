//! The voices that a teacher can choose from.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use super::own;
use crate::error::{Fault, Result};
use crate::script::Language;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/voices");
static BUILT_IN: LazyLock<Vec<Voice>> = LazyLock::new(|| {
    serde_json::from_slice(file("voices.json")).expect("a test reads the embedded list")
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    /// What `--voice` takes.
    pub name: String,
    pub description: String,
    pub language: Language,
    /// Whether lessons in its language get it unless another is chosen.
    #[serde(default)]
    pub default: bool,
    /// Whether it is the teacher's own, which only a service can clone.
    #[serde(default)]
    pub own: bool,
}

/// The built-in voices, then the teacher's own.
pub fn list() -> Vec<Voice> {
    BUILT_IN.iter().cloned().chain(own::list()).collect()
}

/// A built-in voice, by its name with or without the prefix for language and sex.
pub fn built_in(name: &str) -> Option<&'static Voice> {
    let name = name.trim().to_lowercase();
    BUILT_IN.iter().find(|voice| voice.name == name || voice.name[3..] == name)
}

pub(super) fn choose(name: Option<&str>, language: Language) -> Result<&'static Voice> {
    let mut fitting = BUILT_IN.iter().filter(|voice| voice.language == language);
    let Some(name) = name else {
        return Ok(fitting.find(|voice| voice.default).expect("each language has a default"));
    };
    let fault = match built_in(name) {
        Some(voice) if voice.language == language || language == Language::English => {
            return Ok(voice);
        }
        Some(_) => english_only(name),
        None if own::load(name)?.is_some() => {
            let message = format!("“{name}”是你自己的声音，内置语音不能克隆它");
            Fault::usage("voice_needs_service", message)
                .hint("请加上 --tts cosyvoice 或 --tts openai，用支持克隆的语音服务")
        }
        None => {
            Fault::usage("unknown_voice", format!("没有叫“{name}”的声音")).hint(offer(language))
        }
    };
    Err(fault.into())
}

pub(super) fn english_only(name: &str) -> Fault {
    Fault::usage("voice_language", format!("声音“{name}”只会读英文，而讲稿是中文"))
        .hint(offer(Language::Chinese))
}

fn offer(language: Language) -> String {
    let fitting = BUILT_IN.iter().filter(|voice| voice.language == language);
    let names: Vec<_> = fitting.map(|voice| voice.name.as_str()).collect();
    format!("请用 --voice 改选：{}", names.join("、"))
}

/// A built-in voice's style vectors.
pub(super) fn styles(voice: &Voice) -> &'static [u8] {
    file(&format!("{}.bin", voice.name))
}

fn file(name: &str) -> &'static [u8] {
    FILES.get_file(name).map_or(&[], |file| file.contents())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_women_and_two_men_speak_chinese_and_every_voice_has_its_file() {
        for prefix in ["zf_", "zm_"] {
            assert!(BUILT_IN.iter().filter(|voice| voice.name.starts_with(prefix)).count() >= 2);
        }
        assert!(BUILT_IN.iter().all(|voice| styles(voice).len() == 510 * 256 * 4));
        for language in [Language::Chinese, Language::English] {
            assert_eq!(choose(None, language).unwrap().language, language);
        }
    }
}
