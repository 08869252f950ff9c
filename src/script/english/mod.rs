//! English words and letters in the phonemes of Kokoro's American English, as misaki writes them:
//! `A I O W Y` are diphthongs, `T` is a flap, and a stress mark stands just before its vowel.

mod spelling;

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::Language;
use super::table::Table;
use super::text::{definitions, is_latin};

static DICTIONARY: Table = Table::new(include_bytes!("../../../assets/readings/english.zst"));
/// By the term in lower case, or as written where case matters.
static TERMS: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| definitions(include_str!("../../../assets/readings/terms.txt")));
const LETTERS: [&str; 26] = [
    "ˈA",
    "bˈi",
    "sˈi",
    "dˈi",
    "ˈi",
    "ˈɛf",
    "ʤˈi",
    "ˈAʧ",
    "ˈI",
    "ʤˈA",
    "kˈA",
    "ˈɛl",
    "ˈɛm",
    "ˈɛn",
    "ˈO",
    "pˈi",
    "kjˈu",
    "ˈɑɹ",
    "ˈɛs",
    "tˈi",
    "jˈu",
    "vˈi",
    "dˈʌbᵊlju",
    "ˈɛks",
    "wˈI",
    "zˈi",
];
const VOWELS: &str = "AIOWYiuæɑɔəɛɜɪʊʌᵻ";

/// The word that `text` starts with, apostrophes inside it included; empty if there is none.
pub fn first_word(text: &str) -> &str {
    let inside = |(at, c): &(usize, char)| {
        is_latin(*c)
            || *at > 0 && "'’".contains(*c) && text[at + c.len_utf8()..].starts_with(is_latin)
    };
    &text[..text.char_indices().find(|c| !inside(c)).map_or(text.len(), |(at, _)| at)]
}

/// One string for each word or spelled letter in `word`. `next` is the English word after it.
pub fn pronounce(
    word: &str,
    next: Option<&str>,
    language: Language,
    opens_sentence: bool,
) -> Vec<String> {
    let before_vowel = || {
        let next = sounds(first_word(next.unwrap_or(""))).0.concat();
        next.trim_start_matches(['ˈ', 'ˌ']).starts_with(|c| VOWELS.contains(c))
    };
    let in_prose = next.is_some_and(|next| first_word(next).len() > 1);
    let weak = match word {
        "a" if in_prose => "ɐ",
        "A" if in_prose && opens_sentence && language == Language::English => "ɐ",
        "the" | "The" if in_prose => {
            if before_vowel() {
                "ði"
            } else {
                "ðə"
            }
        }
        "to" | "To" if in_prose => {
            if before_vowel() {
                "tʊ"
            } else {
                "tə"
            }
        }
        _ if in_prose || language == Language::English => return sounds(word).0,
        // A lone `if` or `for` in a Chinese sentence is the thing talked about.
        _ => return sounds(word).0.into_iter().map(stressed).collect(),
    };
    vec![weak.to_owned()]
}

/// Whether the reading of `word` rests on spelling rules alone.
pub fn is_guessed(word: &str) -> bool {
    sounds(word).1
}

fn stressed(phonemes: String) -> String {
    match phonemes.find(|c| VOWELS.contains(c)) {
        _ if phonemes.contains('ˈ') => phonemes,
        _ if phonemes.contains('ˌ') => phonemes.replacen('ˌ', "ˈ", 1),
        Some(at) => format!("{}ˈ{}", &phonemes[..at], &phonemes[at..]),
        None => phonemes,
    }
}

fn spelled(word: &str) -> Vec<String> {
    let letters = word.bytes().filter(u8::is_ascii_alphabetic);
    letters.map(|b| LETTERS[usize::from(b.to_ascii_lowercase() - b'a')].to_owned()).collect()
}

/// The sounds, and whether any of them is a guess.
fn sounds(word: &str) -> (Vec<String>, bool) {
    let word = word.replace('’', "'").replace('ß', "ss").replace('ø', "o").replace('æ', "ae");
    let word: String = word.nfd().filter(|&c| c.is_ascii_alphabetic() || c == '\'').collect();
    if let Some(sounds) = known(&word) {
        return (sounds, false);
    }
    let (mut all, mut guessed) = (Vec::new(), false);
    for part in humps(&word) {
        let sounds = known(part);
        guessed |= sounds.is_none();
        all.extend(sounds.unwrap_or_else(|| guess(&part.to_ascii_lowercase())));
    }
    (all, guessed)
}

fn known(word: &str) -> Option<Vec<String>> {
    let lower = word.to_ascii_lowercase();
    if let Some(term) = TERMS.get(word).or_else(|| TERMS.get(lower.as_str())) {
        let part = |part: &str| match part.strip_prefix('/') {
            Some(phonemes) => vec![phonemes.trim_end_matches('/').to_owned()],
            None if part.chars().all(|c| c.is_ascii_uppercase()) => spelled(part),
            None => listed(part).map_or_else(|| guess(part), |phonemes| vec![stressed(phonemes)]),
        };
        return Some(term.split(' ').flat_map(part).collect());
    }
    let capitals = |word: &str| word.chars().all(|c| c.is_ascii_uppercase());
    if let Some(stem) = word.strip_suffix("'s").or(word.strip_suffix('s'))
        && stem.len() > 1
        && capitals(stem)
    {
        let mut sounds = known(stem)?;
        let last = sounds.pop()?;
        sounds.push(with_s(last));
        return Some(sounds);
    }
    let has_vowel = lower.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    if word.len() <= 1 || !has_vowel || capitals(word) && word.len() <= 3 {
        return Some(spelled(word));
    }
    let mixed = word[1..].contains(|c: char| c.is_ascii_uppercase()) && !capitals(word);
    match listed(&lower) {
        Some(phonemes) if !mixed || word.len() > 5 => Some(vec![phonemes]),
        None if capitals(word) && (word.len() <= 5 || spelling::is_unpronounceable(&lower)) => {
            Some(spelled(word))
        }
        None if !mixed && word.len() <= 3 => Some(spelled(word)),
        _ => None,
    }
}

fn with_s(stem: String) -> String {
    let ending = match stem.chars().next_back() {
        Some('p' | 't' | 'k' | 'f' | 'θ') => "s",
        Some('s' | 'z' | 'ʃ' | 'ʒ' | 'ʧ' | 'ʤ') => "ᵻz",
        _ => "z",
    };
    stem + ending
}

/// A dictionary word, or a regular form of one.
fn listed(word: &str) -> Option<String> {
    let stem = |suffix: &str| {
        let stem = word.strip_suffix(suffix).filter(|stem| stem.len() >= 3)?;
        let undoubled = stem.strip_suffix(&stem[stem.len() - 2..stem.len() - 1]).unwrap_or(stem);
        let spellings = [stem, &format!("{stem}e"), undoubled];
        spellings.iter().find_map(|stem| DICTIONARY.get(stem)).map(str::to_owned)
    };
    let past = |stem: String| match stem.chars().next_back() {
        Some('t' | 'd') => stem + "ᵻd",
        Some('p' | 'k' | 'f' | 'θ' | 'ʃ' | 's' | 'ʧ') => stem + "t",
        _ => stem + "d",
    };
    let plural = || {
        DICTIONARY.get(word.strip_suffix("'s").or(word.strip_suffix('s').filter(|s| s.len() > 3))?)
    };
    let exact = DICTIONARY.get(word).map(str::to_owned);
    exact
        .or_else(|| plural().map(|stem| with_s(stem.to_owned())))
        .or_else(|| stem("ed").map(past))
        .or_else(|| stem("ing").map(|stem| stem + "ɪŋ"))
        .or_else(|| stem("er").map(|stem| stem + "əɹ"))
}

/// `XMLHttpRequest` as `XML`, `Http` and `Request`.
fn humps(word: &str) -> Vec<&str> {
    let bytes = word.as_bytes();
    let starts = (1..bytes.len()).filter(|&at| {
        let before_lower = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        bytes[at].is_ascii_uppercase() && (bytes[at - 1].is_ascii_lowercase() || before_lower)
    });
    let edges: Vec<_> = [0].into_iter().chain(starts).chain([word.len()]).collect();
    edges.windows(2).map(|edge| &word[edge[0]..edge[1]]).collect()
}

/// An unlisted word as two listed ones (`useradd`), or by the rules of spelling.
fn guess(word: &str) -> Vec<String> {
    let word = &word.replace('\'', "");
    let part =
        |part: &str| DICTIONARY.get(part).filter(|_| part.contains(['a', 'e', 'i', 'o', 'u', 'y']));
    let cuts = (3..word.len().saturating_sub(2)).filter(|_| word.len() >= 7);
    let halves = cuts
        .filter_map(|at| Some((at.min(word.len() - at), [part(&word[..at])?, part(&word[at..])?])));
    match halves.max_by_key(|(shorter, _)| *shorter) {
        Some((_, halves)) => halves.map(|half| stressed(half.to_owned())).to_vec(),
        None if spelling::is_unpronounceable(word) && word.len() <= 6 => spelled(word),
        None => vec![spelling::sound_out(word)],
    }
}
