//! A script once it has been read: what is shown and what is said, word by word.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::units::Samples;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Script {
    pub parts: Vec<Part>,
    /// Where `【下一步】` stands: each is the index of the next word, counted through all sentences.
    pub step_marks: Vec<usize>,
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
    /// As a speech service is given it.
    pub spoken: String,
    /// As the built-in voice says it; empty for punctuation.
    pub sounds: Vec<Sound>,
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
    /// Without its tone, and with `v` for ü.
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
}
