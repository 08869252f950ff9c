//! A slide's script becomes sentences, their spoken form, and subtitle cues.
//!
//! Text passes through `markup` (marks, Markdown and LaTeX), `written` (numbers, units and
//! formulas put into words) and `sentences`, where `mandarin` and `english` give it sounds.

mod brackets;
mod breaks;
mod correction;
mod cues;
mod english;
mod latex;
mod lexicon;
mod mandarin;
mod markup;
mod model;
mod sentences;
mod steps;
mod table;
mod text;
mod written;

pub use cues::cues;
pub use lexicon::Lexicon;
pub use model::*;
pub use steps::place_steps;
pub(crate) use text::{is_han, is_opener};

use crate::error::{Fault, Result};
use crate::units::Samples;

/// Raised whenever the same text would be read, broken or timed differently.
pub const EDITION: u32 = 2;

/// Characters in one script: over three hours of speech.
const LENGTH_LIMIT: usize = 50_000;

/// Reads one slide's script. It fails only on a mark that cannot be obeyed, or on sheer length.
pub fn read(text: &str, language: Language, lexicon: &Lexicon) -> Result<Script> {
    if text.chars().nth(LENGTH_LIMIT).is_some() {
        let message = format!("一页讲稿超过了 {LENGTH_LIMIT} 字的上限");
        return Err(Fault::input("script_too_long", message).hint("请分到几页里").into());
    }
    let mut builder = sentences::Builder::new(language);
    for line in markup::lines(text) {
        let corrections = correction::find(&line, lexicon)?;
        builder.add_line(written::scan(&line, &corrections, language))?;
    }
    Ok(builder.finish()?)
}

/// The language of a whole lesson. An English class taught in Chinese is Chinese: only a Chinese
/// voice can say both.
pub fn language(text: &str) -> Language {
    let text = plain(text);
    let han = text.chars().filter(|&c| is_han(c)).count();
    let words = text.split(|c| !text::is_latin(c)).filter(|word| word.len() > 1).count();
    if han == 0 && words >= 2 { Language::English } else { Language::Chinese }
}

/// The script as it is shown: without marks or Markdown, and with LaTeX as plain symbols.
pub fn plain(text: &str) -> String {
    let lines = markup::lines(text).into_iter().map(|line| line.text);
    let lines: Vec<_> = lines.filter(|line| !line.trim().is_empty()).collect();
    lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n")
}

/// About how long the built-in voice takes over a slide's script, pauses included.
pub fn estimate(script: &Script, speed: f32) -> Samples {
    const PER_SYLLABLE: u64 = 195;
    const PER_SENTENCE: u64 = 300;
    const PER_SLIDE: Samples = Samples::from_millis(1000);
    let length = |part: &Part| match part {
        Part::Pause(length) => *length,
        Part::Sentence(sentence) => {
            let syllables: usize = sentence.words.iter().map(sentences::syllables).sum();
            let millis = syllables as u64 * PER_SYLLABLE + PER_SENTENCE;
            Samples::from_millis((millis as f32 / speed) as u64)
        }
    };
    script.parts.iter().map(length).fold(PER_SLIDE, |sum, length| sum + length)
}
