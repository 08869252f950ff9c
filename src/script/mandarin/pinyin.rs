//! Pinyin as teachers type it: `lu4 an1`, `lu4an1`, `lù ān`, `nü3`, `nv3`.

use unicode_normalization::UnicodeNormalization;

use super::dictionary::is_syllable;
use crate::script::Syllable;
use crate::script::text::{fold, is_latin};

const TONE_MARKS: [char; 4] = ['\u{304}', '\u{301}', '\u{30C}', '\u{300}'];

/// From one of our own tables, where it is written `lv4`.
pub fn syllable(numbered: &str) -> Syllable {
    let (pinyin, tone) = numbered.split_at(numbered.len() - 1);
    let tone = tone.as_bytes()[0] - b'0';
    Syllable { pinyin: pinyin.to_owned(), tone, spoken_tone: tone }
}

/// The syllables, if all of `text` is pinyin and it gives tones. One without a tone is neutral.
pub fn parse_pinyin(text: &str) -> Option<Vec<Syllable>> {
    let (syllables, has_tones) = split(text)?;
    has_tones.then_some(syllables)
}

/// Whether pinyin was meant, though it lacks tones or is misspelt.
pub fn resembles_pinyin(text: &str) -> bool {
    let letters_and_digits = text.chars().all(|c| is_latin(c) || c.is_ascii_digit() || c == ' ');
    let toned =
        text.starts_with(is_latin) && text.contains(|c: char| !c.is_ascii_alphabetic() && c != ' ');
    split(text).is_some() || letters_and_digits && toned
}

fn split(text: &str) -> Option<(Vec<Syllable>, bool)> {
    let text: String = text.chars().map(fold).flat_map(char::to_lowercase).nfd().collect();
    let text = text.replace("u\u{308}", "v").replace("u:", "v").replace('ɡ', "g").replace('ɑ', "a");
    // Each letter, with the tone written on or after it, and whether a syllable must end there.
    let mut letters: Vec<(char, Option<u8>, bool)> = Vec::new();
    for c in text.chars() {
        match (c, TONE_MARKS.iter().position(|&mark| mark == c)) {
            ('a'..='z', _) => letters.push((c, None, false)),
            (_, Some(mark)) => letters.last_mut()?.1 = Some(mark as u8 + 1),
            ('0'..='5', _) => {
                let last = letters.last_mut().filter(|last| last.1.is_none())?;
                (last.1, last.2) = (Some(if c == '0' { 5 } else { c as u8 - b'0' }), true);
            }
            _ if c.is_whitespace() || "'’-,，、".contains(c) => letters.last_mut()?.2 = true,
            _ => return None,
        }
    }
    let mut syllables = Vec::new();
    let mut rest = &letters[..];
    while !rest.is_empty() {
        let (length, pinyin) = (1..=rest.len().min(6)).rev().find_map(|length| {
            let (head, tail) = rest.split_at(length);
            let pinyin = spelling(head.iter().map(|letter| letter.0).collect());
            // Inside a word, only an apostrophe lets a syllable start with a vowel.
            let clean_end =
                head[length - 1].2 || tail.first().is_none_or(|l| !"aeiouv".contains(l.0));
            let whole = head[..length - 1].iter().all(|letter| !letter.2)
                && head.iter().filter(|letter| letter.1.is_some()).count() <= 1;
            (clean_end && whole && is_syllable(&pinyin)).then_some((length, pinyin))
        })?;
        let tone = rest[..length].iter().find_map(|letter| letter.1).unwrap_or(5);
        syllables.push(Syllable { pinyin, tone, spoken_tone: tone });
        rest = &rest[length..];
    }
    let has_tones = letters.iter().any(|letter| letter.1.is_some());
    (!syllables.is_empty()).then_some((syllables, has_tones))
}

/// The spelling that the dictionaries use.
fn spelling(typed: String) -> String {
    match typed.as_str() {
        "lue" | "nue" => typed.replace('u', "v"),
        _ if typed.starts_with(['j', 'q', 'x', 'y']) => typed.replace('v', "u"),
        _ => typed,
    }
}
