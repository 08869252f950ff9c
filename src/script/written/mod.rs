//! Cuts a line into words, and puts into words whatever is written in figures and signs.
//!
//! At each place the readers are tried in turn, the most particular first. Each sees the text
//! around it, since `110` is a number of computers in one sentence and the police in the next.

mod ambiguous;
mod calendar;
mod codes;
mod figures;
mod in_english;
mod joiners;
mod letters;
mod numerals;
mod place;
mod quantity;
mod signs;
mod units;

use std::ops::Range;

use place::{Place, Said};

use super::correction::{Correction, Reading};
use super::markup::{Line, Mark};
use super::text::{first_chars, fold, is_han, is_latin, last_chars, leading};
use super::{Language, Syllable, mandarin};
use crate::units::Samples;

/// How many characters a reader sees on each side.
const SIGHT: usize = 60;

type Reader = fn(&Place) -> Option<Said>;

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

pub fn scan(line: &Line, corrections: &[Correction], language: Language) -> Vec<Item> {
    let mut scanner = Scanner { line, language, at: 0, items: Vec::new() };
    let mut corrections = corrections.iter().peekable();
    let marks = line.marks.iter().map(|(at, mark)| (*at, Some(mark)));
    for (end, mark) in marks.chain([(line.text.len(), None)]) {
        while let Some(correction) = corrections.next_if(|next| next.span.end <= end) {
            scanner.read_to(correction.span.start);
            scanner.correct(correction);
        }
        scanner.read_to(end);
        match mark {
            Some(Mark::Pause(length)) => scanner.items.push(Item::Pause(*length)),
            Some(Mark::Step) => scanner.items.push(Item::Step),
            Some(Mark::Reading(_)) | None => {}
        }
    }
    scanner.items
}

/// A short text in words.
fn spoken(text: &str, formulas: Vec<Range<usize>>, language: Language) -> String {
    let line = Line { text: text.to_owned(), marks: Vec::new(), formulas };
    let tokens = scan(&line, &[], language).into_iter().filter_map(|item| match item {
        Item::Token(token) => Some(token.spoken),
        _ => None,
    });
    tokens.collect()
}

struct Scanner<'a> {
    line: &'a Line,
    language: Language,
    at: usize,
    items: Vec<Item>,
}

impl Scanner<'_> {
    fn read_to(&mut self, end: usize) {
        while self.at < end {
            let rest = &self.line.text[self.at..end];
            let han = leading(rest, |c| mandarin::readings(c).next().is_some());
            let spaces = leading(rest, |c| c == ' ');
            if !han.is_empty() {
                for word in mandarin::words(han) {
                    self.push(word.len(), word.to_owned(), Kind::Han);
                }
            } else if !spaces.is_empty() {
                self.at += spaces.len();
                let before_han = self.line.text[self.at..].starts_with(is_han);
                let english = self.language == Language::English;
                if let Some(last) = self.last_token() {
                    last.written.push(' ');
                    if before_han && last.kind == Kind::Han
                        || english && !last.spoken.ends_with(' ')
                    {
                        last.spoken.push(' ');
                    }
                }
            } else {
                self.read_figure(first_chars(rest, SIGHT));
            }
        }
    }

    fn read_figure(&mut self, rest: &str) {
        let folded = |text: &str| text.chars().map(fold).collect::<String>();
        let (before, ahead) = self.line.text.split_at(self.at);
        let formula = self.line.formulas.partition_point(|formula| formula.end <= self.at);
        let mut place = Place {
            before: &folded(last_chars(before, SIGHT)),
            rest: &folded(rest),
            ahead: &folded(first_chars(ahead, SIGHT)),
            in_latex: self.line.formulas.get(formula).is_some_and(|f| f.contains(&self.at)),
            language: self.language,
        };
        if place.in_english_prose() {
            place.language = Language::English;
        }
        let readers: &[Reader] = match place.language {
            Language::Chinese => {
                &[figures::scientific, calendar::read, codes::read, quantity::read, letters::read]
            }
            Language::English => &[figures::scientific, in_english::read, letters::read],
        };
        let said =
            readers.iter().find_map(|read| read(&place)).unwrap_or_else(|| signs::read(&place));
        let written = first_chars(rest, place.rest[..said.length].chars().count());
        let token = self.push(written.len(), said.spoken, said.kind);
        token.doubt = said.doubt.map(|doubt| Doubt { text: written.to_owned(), ..doubt });
    }

    fn correct(&mut self, Correction { span, reading }: &Correction) {
        let written = &self.line.text[span.clone()];
        match reading {
            Reading::Words(words) => {
                let words = spoken(words, Vec::new(), self.language);
                self.push(span.len(), words, Kind::Latin);
            }
            Reading::Pinyin(said) => {
                let own = written.chars().all(is_han);
                let words = if own { written.to_owned() } else { mandarin::respell("", said) };
                self.push(span.len(), words, Kind::Han).pinyin = Some(said.clone());
            }
        }
    }

    fn last_token(&mut self) -> Option<&mut Token> {
        self.items.iter_mut().rev().find_map(|item| match item {
            Item::Token(token) => Some(token),
            _ => None,
        })
    }

    /// Takes the next `length` bytes as a token.
    fn push(&mut self, length: usize, mut spoken: String, kind: Kind) -> &mut Token {
        let written = self.line.text[self.at..][..length].to_owned();
        self.at += length;
        if let Some(last) = self.last_token().filter(|last| !last.spoken.ends_with(' ')) {
            // Only English needs its spaces.
            let spaced =
                last.written.ends_with(' ') && last.spoken.ends_with(|c: char| c.is_ascii());
            if spoken.starts_with(is_latin) && (spaced || last.spoken.ends_with(is_latin)) {
                last.spoken.push(' ');
            } else if spoken.is_empty() && last.spoken.ends_with(is_latin) {
                spoken.push(' ');
            }
        }
        self.items.push(Item::Token(Token { written, spoken, kind, pinyin: None, doubt: None }));
        self.last_token().expect("one was just added")
    }
}
