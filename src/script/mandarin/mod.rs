//! The reading of each Han character in a sentence.
//!
//! The first source that knows decides: the teacher, a firm rule, a dictionary word, any other
//! rule, the g2pM model, and last the character's usual reading.

mod dictionary;
mod g2pm;
mod pinyin;
mod rules;
mod sandhi;

use std::ops::Range;

pub use dictionary::{readings, respell};
pub use pinyin::{parse_pinyin, resembles_pinyin};

use super::Syllable;
use super::text::is_han;
use super::written::{Doubt, Kind, Token};
use crate::canvas::JIEBA;

/// The model's choice is reported when it is less sure than this.
const SURE: f32 = 0.85;

/// Words as a reader groups them, names and other unlisted words included.
pub fn words(text: &str) -> Vec<&str> {
    JIEBA.cut(text, true).into_iter().map(|token| token.word).collect()
}

/// jieba's tag for a dictionary word, such as `n` or `v`; empty for anything else.
pub fn part_of_speech(word: &str) -> &str {
    match &JIEBA.tag(word, false)[..] {
        [only] => only.tag,
        _ => "",
    }
}

/// The byte offsets that lie between dictionary words.
pub fn boundaries(text: &str) -> Vec<usize> {
    let ends = JIEBA.cut(text, false).into_iter().map(|token| token.byte_end);
    [0].into_iter().chain(ends).collect()
}

/// One character of a sentence as it is spoken.
struct Cell {
    character: char,
    token: usize,
    /// The cells of the dictionary word that it is in, and that word's part of speech.
    word: Range<usize>,
    tag: String,
    /// Put into words by us, from a number or a sign.
    figure: bool,
    /// Set by the teacher, and then not changed by any rule.
    fixed: bool,
    syllable: Option<Syllable>,
}

fn text_of(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.character).collect()
}

/// One syllable for each Han character of the tokens' spoken text. Close calls are noted on them.
pub fn pronounce(tokens: &mut [Token]) -> Vec<Syllable> {
    if !tokens.iter().any(|token| token.spoken.contains(is_han)) {
        return Vec::new();
    }
    let mut cells = cells(tokens);
    for index in 0..cells.len() {
        if let Some(reading) = rules::apply(&cells, index, true).filter(|_| !cells[index].fixed) {
            cells[index].syllable = Some(pinyin::syllable(reading));
        }
    }
    dictionary::apply(&mut cells);
    let mut model = None;
    for index in 0..cells.len() {
        let Cell { character, token, figure, syllable: None, .. } = cells[index] else { continue };
        let choices: Vec<_> = readings(character).collect();
        let reading = match choices[..] {
            [] => continue,
            [only] => only,
            [usual, ..] => match rules::apply(&cells, index, false) {
                Some(reading) => reading,
                None if figure => usual,
                None => {
                    let model = model.get_or_insert_with(|| g2pm::Pass::over(&text_of(&cells)));
                    let ranked = model.rank(index, &choices);
                    if ranked[0].1 < SURE {
                        tokens[token].doubt = Some(Doubt {
                            text: character.to_string(),
                            reading: ranked[0].0.to_owned(),
                            alternative: Some(ranked[1].0.to_owned()),
                        });
                    }
                    ranked[0].0
                }
            },
        };
        cells[index].syllable = Some(pinyin::syllable(reading));
    }
    dictionary::lighten(&mut cells);
    sandhi::apply(&mut cells);
    cells.into_iter().filter_map(|cell| cell.syllable).collect()
}

fn cells(tokens: &[Token]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let mut given = token.pinyin.iter().flatten();
        let figure = token.kind == Kind::Figure;
        for word in JIEBA.tag(&token.spoken, false) {
            let start = cells.len();
            let range = start..start + word.word.chars().count();
            cells.extend(word.word.chars().map(|character| {
                let syllable = is_han(character).then(|| given.next().cloned()).flatten();
                Cell {
                    character,
                    token: index,
                    word: range.clone(),
                    tag: if figure { "m" } else { word.tag }.to_owned(),
                    figure,
                    fixed: syllable.is_some(),
                    syllable,
                }
            }));
        }
    }
    cells
}
