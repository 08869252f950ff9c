//! The readings of characters and of words: the public dictionaries, under our own amendments.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::{Cell, pinyin, text_of};
use crate::script::Syllable;
use crate::script::table::Table;
use crate::script::text::{definitions, entries, is_han};

static CHARACTERS: Table = Table::new(include_bytes!("../../../assets/readings/characters.zst"));
static PHRASES: Table = Table::new(include_bytes!("../../../assets/readings/phrases.zst"));
static HOMOPHONES: Table = Table::new(include_bytes!("../../../assets/readings/homophones.zst"));
static CHOICES: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| definitions(include_str!("../../../assets/readings/characters.txt")));
/// For each word, the readings of some of its characters, by their place in it.
static AMENDMENTS: LazyLock<HashMap<&str, Vec<(usize, &str)>>> = LazyLock::new(|| {
    let mut amendments = HashMap::<_, Vec<_>>::new();
    for line in entries(include_str!("../../../assets/readings/words.txt")) {
        let mut fields = line.split(' ');
        let (Some(character), Some(reading)) = (fields.next(), fields.next()) else { continue };
        for word in fields {
            let places = word.chars().enumerate().filter(|(_, c)| character.contains(*c));
            amendments.entry(word).or_default().extend(places.map(|(place, _)| (place, reading)));
        }
    }
    amendments
});
static LIGHT: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = entries(include_str!("../../../assets/readings/neutral.txt"));
    lines.flat_map(|line| line.split(' ')).collect()
});
const LONGEST_WORD: usize = 8;

/// The usual reading first.
pub fn readings(character: char) -> impl Iterator<Item = &'static str> {
    let mut buffer = [0; 4];
    let key = &*character.encode_utf8(&mut buffer);
    let listed = is_han(character).then(|| CHOICES.get(key).copied().or(CHARACTERS.get(key)));
    listed.flatten().unwrap_or("").split_ascii_whitespace()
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

/// Reads the characters that are in listed words: ours first, and then the longest first. A word
/// counts if it lies within one word of the sentence, or if it is made of whole ones and is not
/// likely to turn up so by chance: 都会 is neither in 首都会议 nor in 大家都会.
pub fn apply(cells: &mut [Cell]) {
    let mut public = Vec::new();
    for length in (2..=LONGEST_WORD.min(cells.len())).rev() {
        for start in 0..=cells.len() - length {
            let span = &mut cells[start..start + length];
            let (first, last) = (&span[0].word, &span[length - 1].word);
            let inside = first == last;
            if !inside && (first.start != start || last.end != start + length) {
                continue;
            }
            let word = text_of(span);
            for &(place, reading) in AMENDMENTS.get(word.as_str()).into_iter().flatten() {
                span[place].syllable.get_or_insert_with(|| pinyin::syllable(reading));
            }
            if (inside || length > 2) && !span.iter().any(|cell| cell.figure) {
                public.extend(PHRASES.get(&word).map(|reading| (start, reading)));
            }
        }
    }
    for (start, readings) in public {
        for (cell, reading) in cells[start..].iter_mut().zip(readings.split(' ')) {
            cell.syllable.get_or_insert_with(|| pinyin::syllable(reading));
        }
    }
}

/// Gives the neutral tone to the second syllable of 衣服, 知识 and the like, in 知识点 too.
pub fn lighten(cells: &mut [Cell]) {
    for index in 1..cells.len() {
        let (word, pair) = (&cells[index].word, &cells[index - 1..=index]);
        let at_edge = word.start == index - 1 || word.start < index && word.end == index + 1;
        if at_edge
            && !cells[index].fixed
            && LIGHT.contains(text_of(pair).as_str())
            && let Some(syllable) = &mut cells[index].syllable
        {
            (syllable.tone, syllable.spoken_tone) = (5, 5);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::mandarin::parse_pinyin;

    #[test]
    fn our_lists_are_well_formed() {
        for (word, readings) in AMENDMENTS.iter() {
            assert!(word.chars().all(is_han) && word.len() > 3 && !readings.is_empty(), "{word}");
            assert!(readings.iter().all(|(_, reading)| parse_pinyin(reading).is_some()), "{word}");
        }
        for (character, readings) in CHOICES.iter() {
            assert!(
                character.chars().count() == 1 && parse_pinyin(readings).is_some(),
                "{character}"
            );
        }
        assert!(LIGHT.iter().all(|word| word.chars().count() == 2));
    }
}
