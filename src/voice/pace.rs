//! How long speech and its pauses take.

use std::iter::once;

use crate::script::{Sound, Word, is_han};
use crate::units::Samples;

/// The time of an ordinary syllable at an ordinary pace, pauses apart.
const SYLLABLE_SECONDS: f32 = 0.22;
/// The vowels of Kokoro's English, in which a capital is a diphthong.
pub const VOWELS: &str = "AIOQWYaeiouɑɐɒæɔəɚɛɜɪʊʌᵊᵻ";

/// A sound's usual length, in ordinary syllables.
pub fn weight(sound: &Sound) -> f32 {
    match sound {
        Sound::Han(syllable) if syllable.tone == 5 && syllable.pinyin == "er" => 0.35,
        Sound::Han(syllable) if syllable.spoken_tone == 5 => 0.7,
        Sound::Han(_) => 1.0,
        Sound::English(phonemes) => {
            let share = |phoneme| match phoneme {
                'ˈ' | 'ˌ' => 0.25,
                _ if VOWELS.contains(phoneme) => 0.4,
                _ => 0.28,
            };
            phonemes.chars().map(share).sum::<f32>().max(0.4)
        }
    }
}

/// The usual time of some words, pauses apart.
pub fn seconds<'a>(words: impl IntoIterator<Item = &'a Word>) -> f32 {
    words.into_iter().flat_map(|word| &word.sounds).map(weight).sum::<f32>() * SYLLABLE_SECONDS
}

/// The least and the most usual time of some words. A service may say as a word the letters that
/// we would spell, and spell the capitals that we would say as a word.
pub fn seconds_either_way(words: &[Word]) -> (f32, f32) {
    words.iter().fold((0.0, 0.0), |(least, most), word| {
        let ours = seconds([word]);
        if !word.sounds.iter().all(|sound| matches!(sound, Sound::English(_))) {
            return (least + ours, most + ours);
        }
        let letters = word.spoken.chars().filter(char::is_ascii_alphanumeric);
        let capitals = letters.clone().filter(|letter| !letter.is_ascii_lowercase()).count() as f32;
        let fluent = letters.count() as f32 * SYLLABLE_SECONDS / 3.0;
        let spelled = fluent + capitals * SYLLABLE_SECONDS * 2.0 / 3.0;
        (least + ours.min(fluent), most + ours.max(spelled))
    })
}

/// A break in the flow, from the slightest up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    /// Between the syllables of a word.
    None,
    Word,
    Item,
    Comma,
    Clause,
    Sentence,
}

impl Break {
    /// The strongest break that the punctuation at the end of `words` calls for.
    pub fn after(words: &[Word]) -> Self {
        let marks = words.iter().rev().take_while(|word| word.sounds.is_empty());
        marks.flat_map(|word| word.spoken.chars()).map(Self::at).fold(Self::Word, Self::max)
    }

    fn at(mark: char) -> Self {
        match mark {
            '。' | '！' | '？' | '.' | '!' | '?' | '．' => Self::Sentence,
            '；' | '：' | ';' | ':' | '…' | '—' => Self::Clause,
            '，' | ',' => Self::Comma,
            '、' => Self::Item,
            _ => Self::None,
        }
    }

    /// The break before each sound of a sentence.
    pub fn before_sounds(words: &[Word]) -> Vec<Self> {
        let mut breaks = Vec::new();
        for (index, word) in words.iter().enumerate().filter(|(_, word)| !word.sounds.is_empty()) {
            breaks.push(if breaks.is_empty() {
                Self::Sentence
            } else {
                Self::after(&words[..index])
            });
            breaks.extend(Self::within(word).skip(1));
        }
        breaks
    }

    /// The break before each sound of a word. A phone number or a formula has commas inside.
    pub fn within(word: &Word) -> impl Iterator<Item = Self> {
        let before = once(' ').chain(word.spoken.chars());
        let pairs = before.zip(word.spoken.chars());
        let mut before_han = pairs.filter(|(_, character)| is_han(*character));
        word.sounds.iter().map(move |sound| match sound {
            Sound::Han(_) => before_han.next().map_or(Self::None, |(mark, _)| Self::at(mark)),
            Sound::English(_) => Self::None,
        })
    }

    /// The silence that a teacher leaves here, in samples.
    pub fn pause(self, speed: f32) -> usize {
        let millis = match self {
            Self::None | Self::Word => 0,
            Self::Item => 160,
            Self::Comma => 260,
            Self::Clause => 380,
            Self::Sentence => 560,
        };
        (Samples::from_millis(millis).0 as f32 / speed) as usize
    }
}
