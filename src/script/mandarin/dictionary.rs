//! The readings of characters and of words: the public dictionaries, under our own amendments.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::{Cell, pinyin, text_of};
use crate::script::Syllable;
use crate::script::table::Table;
use crate::script::text::{entries, is_han};

static CHARACTERS: Table = Table::new(include_bytes!("../../../assets/readings/characters.zst"));
static PHRASES: Table = Table::new(include_bytes!("../../../assets/readings/phrases.zst"));
static HOMOPHONES: Table = Table::new(include_bytes!("../../../assets/readings/homophones.zst"));
static AMENDMENTS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = entries(include_str!("../../../assets/readings/words.txt"));
    lines.flat_map(|line| line.split(", ")).filter_map(|entry| entry.split_once(' ')).collect()
});
const LONGEST_WORD: usize = 8;

/// The usual reading first.
pub fn readings(character: char) -> impl Iterator<Item = &'static str> {
    let key = &*character.encode_utf8(&mut [0; 4]).to_owned();
    let listed = AMENDMENTS.get(key).copied().or_else(|| CHARACTERS.get(key));
    listed.filter(|_| is_han(character)).unwrap_or("").split_ascii_whitespace()
}

pub fn is_syllable(toneless: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let readings = CHARACTERS.values().flat_map(|readings| readings.split(' '));
        readings.map(|reading| &reading[..reading.len() - 1]).collect()
    });
    ALL.contains(toneless)
}

/// Characters that any engine will read as `syllables`, keeping those of `written` that it would.
pub fn respell(written: &str, syllables: &[Syllable]) -> String {
    let mut written = written.chars().filter(|&c| is_han(c));
    let respell = |syllable: &Syllable| {
        let (original, reading) = (written.next(), syllable.to_string());
        let homophone = |reading: &str| HOMOPHONES.get(reading)?.chars().next();
        let in_any_tone =
            || (1..=5).find_map(|tone| homophone(&format!("{}{tone}", syllable.pinyin)));
        let unmistakable = original.filter(|&c| readings(c).eq([reading.as_str()]));
        unmistakable
            .or_else(|| homophone(&reading))
            .or(original)
            .or_else(in_any_tone)
            .unwrap_or('啊')
    };
    syllables.iter().map(respell).collect()
}

/// Reads the characters that are in listed words, longest words first. A word counts if it lies
/// within one word of the sentence or is made of whole ones: 都会 is not in 首都会议.
pub fn apply(cells: &mut [Cell]) {
    for length in (2..=LONGEST_WORD.min(cells.len())).rev() {
        for start in 0..=cells.len() - length {
            let span = &mut cells[start..start + length];
            let (first, last) = (&span[0].word, &span[length - 1].word);
            let (inside, whole) =
                (first == last, first.start == start && last.end == start + length);
            if !(inside || whole) || !span.iter().all(|cell| is_han(cell.character)) {
                continue;
            }
            let word = text_of(span);
            let reading = match AMENDMENTS.get(word.as_str()) {
                Some(reading) => Some(*reading),
                // Rare words would turn up by chance in numbers, and across short words.
                None if span.iter().any(|cell| cell.figure) || !inside && length < 3 => None,
                None => PHRASES.get(&word),
            };
            for (cell, reading) in
                span.iter_mut().zip(reading.unwrap_or("").split_ascii_whitespace())
            {
                if reading != "?" {
                    cell.syllable.get_or_insert_with(|| pinyin::syllable(reading));
                }
            }
        }
    }
}
