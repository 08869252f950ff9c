//! How scripts are read, broken into cues and matched with a slide's steps.

mod cues;
mod marks;
mod properties;
mod readings;
mod steps;

use std::ops::Range;

use zhike::script::{self, Language, Lexicon, Script, Sentence, Sound};
use zhike::units::Samples;

fn read(text: &str) -> Script {
    script::read(text, Language::Chinese, &Lexicon::default()).unwrap()
}

fn spoken(script: &Script) -> String {
    script.sentences().map(Sentence::spoken).collect()
}

fn pinyin(script: &Script) -> Vec<String> {
    script.sentences().flat_map(Sentence::pinyin).collect()
}

/// As a steady voice would time the words: 200 ms a sound and 300 ms for punctuation.
fn timings(script: &Script) -> Vec<Range<Samples>> {
    let mut now = Samples::from_millis(300);
    let mut time = |sounds: &[Sound]| {
        let span = now..now + Samples::from_millis(200 * sounds.len() as u64);
        now = span.end + Samples::from_millis(if sounds.is_empty() { 300 } else { 0 });
        span
    };
    script.words().map(|word| time(&word.sounds)).collect()
}

fn cue_texts(script: &Script) -> Vec<String> {
    script::cues(script, &timings(script)).into_iter().map(|cue| cue.text).collect()
}

fn is_han(c: char) -> bool {
    matches!(c, '〇' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{323AF}')
}
