//! Cuts a line into words, and puts into words whatever is written in figures and signs.

mod numerals;

pub use numerals::value_of;

use super::correction::{Correction, Reading};
use super::markup::{Line, Mark};
use super::text::{first_chars, fold, is_closer, is_han, is_opener, is_stop, leading};
use super::{Language, Syllable, english, mandarin};
use crate::units::Samples;

pub enum Item {
    Token(Token),
    Pause(Samples),
    Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Han,
    Latin,
    /// A number, a unit or a sign, in words.
    Figure,
    /// Or anything else that has no sound.
    Punctuation,
}

/// A [`super::Word`] that has no sounds yet.
pub struct Token {
    pub written: String,
    pub spoken: String,
    pub kind: Kind,
    /// Given by the teacher.
    pub pinyin: Option<Vec<Syllable>>,
    pub doubt: Option<Doubt>,
}

#[derive(Clone)]
pub struct Doubt {
    pub text: String,
    pub reading: String,
    pub alternative: Option<String>,
}

pub fn scan(line: &Line, corrections: &[Correction], _language: Language) -> Vec<Item> {
    let mut items = Vec::new();
    let mut at = 0;
    let mut marks = line.marks.iter().peekable();
    let mut corrections = corrections.iter().peekable();
    loop {
        while let Some((_, mark)) = marks.next_if(|(place, _)| *place <= at) {
            match mark {
                Mark::Pause(length) => items.push(Item::Pause(*length)),
                Mark::Step => items.push(Item::Step),
                Mark::Reading(_) => {}
            }
        }
        if at == line.text.len() {
            return items;
        }
        let mut push = |written: &str, spoken: String, kind, pinyin| {
            let written = written.to_owned();
            items.push(Item::Token(Token { written, spoken, kind, pinyin, doubt: None }));
        };
        if let Some(Correction { span, reading }) = corrections.next_if(|c| c.span.start == at) {
            let written = &line.text[span.clone()];
            match reading {
                Reading::Words(words) => push(written, words.clone(), Kind::Latin, None),
                Reading::Pinyin(said) => {
                    push(written, mandarin::respell(written, said), Kind::Han, Some(said.clone()))
                }
            }
            at = span.end;
            continue;
        }
        let stops = [marks.peek().map(|mark| mark.0), corrections.peek().map(|c| c.span.start)];
        let rest = &line.text[at..stops.into_iter().flatten().min().unwrap_or(line.text.len())];
        let han = leading(rest, |c| mandarin::readings(c).next().is_some());
        let word = first_chars(english::first_word(rest), 30);
        let number = first_chars(leading(rest, |c| fold(c).is_ascii_digit()), 12);
        let first = first_chars(rest, 1);
        if !han.is_empty() {
            mandarin::words(han)
                .into_iter()
                .for_each(|word| push(word, word.to_owned(), Kind::Han, None));
            at += han.len();
        } else if !word.is_empty() {
            let _ = english::is_guessed(word);
            push(word, word.to_owned(), Kind::Latin, None);
            at += word.len();
        } else if !number.is_empty() {
            push(
                number,
                numerals::cardinal(&number.chars().map(fold).collect::<String>()),
                Kind::Figure,
                None,
            );
            at += number.len();
        } else {
            let heard = first.starts_with(|c| {
                !is_han(c) && (is_stop(c) || is_opener(c) || is_closer(c) || c == ' ')
            });
            push(
                first,
                if heard { first.to_owned() } else { String::new() },
                Kind::Punctuation,
                None,
            );
            at += first.len();
        }
    }
}
