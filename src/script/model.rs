//! A script once it has been read: what is shown and what is said, word by word.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::units::Samples;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Script {
    pub parts: Vec<Part>,
    /// Where `【下一步】` stands: each is the index of the next word, counted through all sentences.
    pub step_marks: Vec<usize>,
    /// The few readings that a teacher should listen to, each once.
    pub uncertain: Vec<Uncertain>,
}

/// A reading that was a close call or a guess.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Uncertain {
    /// The character, word or number, as written.
    pub text: String,
    /// It and the words around it, to find it by.
    pub context: String,
    /// How it was read, as a `【读：…】` mark would put it; empty if it could not be read.
    pub reading: String,
    /// The next most likely reading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alternative: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Part {
    Sentence(Sentence),
    Pause(Samples),
}

/// What a voice is given at once. It has something to say, and is short enough for any engine.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Sentence {
    pub language: Language,
    pub words: Vec<Word>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    Chinese,
    English,
}

/// A word, a number with its unit, or a punctuation mark. No cue ends inside one.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Word {
    /// As subtitles show it, with any space that follows it.
    pub written: String,
    /// With numbers, units and symbols written out in words.
    pub spoken: String,
    /// As the built-in voice says it; empty for punctuation.
    pub sounds: Vec<Sound>,
    /// `spoken` with homophones in place of the characters whose pinyin a teacher has set, since
    /// a speech service takes no pinyin.
    pub respelled: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Sound {
    Han(Syllable),
    /// An English word or a spelled letter, in the phonemes of Kokoro's American English.
    English(String),
}

/// The reading of one Han character.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Syllable {
    /// Without its tone, and with `v` for ü. `er` in the neutral tone is 儿化: it is no syllable
    /// of its own, but colours the one before it.
    pub pinyin: String,
    /// The dictionary tone, with 5 for the neutral tone.
    pub tone: u8,
    /// The tone after sandhi.
    pub spoken_tone: u8,
}

/// One line of subtitles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub span: Range<Samples>,
    pub text: String,
}

impl Script {
    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.parts.iter().filter_map(|part| match part {
            Part::Sentence(sentence) => Some(sentence),
            Part::Pause(_) => None,
        })
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.sentences().flat_map(|sentence| &sentence.words)
    }
}

impl Sentence {
    pub fn written(&self) -> String {
        self.words.iter().map(|word| word.written.as_str()).collect()
    }

    pub fn spoken(&self) -> String {
        self.words.iter().map(|word| word.spoken.as_str()).collect()
    }

    /// What a speech service is given: [`Self::spoken`] with the teacher's corrections respelled.
    pub fn dictation(&self) -> String {
        self.words.iter().map(|word| word.respelled.as_deref().unwrap_or(&word.spoken)).collect()
    }

    /// One entry, such as `xue2`, for each Han character of [`Self::spoken`].
    pub fn pinyin(&self) -> Vec<String> {
        let sounds = self.words.iter().flat_map(|word| &word.sounds);
        sounds
            .filter_map(|sound| match sound {
                Sound::Han(syllable) => Some(syllable.to_string()),
                Sound::English(_) => None,
            })
            .collect()
    }
}

/// With its dictionary tone: `lv4`.
impl fmt::Display for Syllable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.pinyin, self.tone)
    }
}

impl fmt::Display for Uncertain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "“{}”里的“{}”", self.context, self.text)?;
        match (self.reading.as_str(), &self.alternative) {
            ("", _) => f.write_str("没有读音，已跳过"),
            (reading, None) => write!(f, "读作 {reading}"),
            (reading, Some(other)) => write!(f, "读作 {reading}，也可能应读 {other}"),
        }
    }
}
