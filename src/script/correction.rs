//! Finds the stretches of a line whose reading a teacher has set, by a mark or in the lexicon.

use std::ops::Range;

use serde::Serialize;

use super::markup::{Line, Mark};
use super::text::{fold, is_closer, is_han, is_opener, is_stop, last_chars};
use super::{Lexicon, Syllable, mandarin};
use crate::error::Fault;

const READING_LIMIT: usize = 30;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum Reading {
    Pinyin(Vec<Syllable>),
    /// Other words, to be read in place of the written ones.
    Words(String),
}

pub struct Correction {
    pub span: Range<usize>,
    pub reading: Reading,
}

fn fault(message: String) -> Fault {
    Fault::input("bad_reading", message)
        .hint("拼音每个字一个，带声调（1 至 4，轻声写 5），如 lu4 an1；也可以写同音的字或英文单词")
}

impl Reading {
    /// The reading given for `word`, of which only the end need be known.
    pub fn parse(word: &str, reading: &str) -> Result<Self, Fault> {
        let parsed = match mandarin::parse_pinyin(reading) {
            Some(syllables) => Self::Pinyin(syllables),
            None if !reading.contains(char::is_alphanumeric) => {
                return Err(fault(format!("“{word}”的读音没有写")));
            }
            None if word.ends_with(is_han) && mandarin::resembles_pinyin(reading) => {
                return Err(fault(format!("“{word}”的读音“{reading}”不是带声调的拼音")));
            }
            None => Self::Words(reading.to_owned()),
        };
        let length = match &parsed {
            Self::Pinyin(syllables) => syllables.len(),
            Self::Words(words) => {
                words.chars().map(|c| if c.is_ascii_lowercase() { 1 } else { 3 }).sum::<usize>() / 3
            }
        };
        if length > READING_LIMIT {
            return Err(fault(format!("“{word}”的读音超过了 {READING_LIMIT} 个字")));
        }
        Ok(parsed)
    }
}

/// In order, and none overlaps another or a mark. A mark wins over the lexicon.
pub fn find(line: &Line, lexicon: &Lexicon) -> Result<Vec<Correction>, Fault> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, mark) in &line.marks {
        let marked = match mark {
            Mark::Reading(reading) => Some(marked(&line.text, start..*at, reading)?),
            _ => None,
        };
        let end = marked.as_ref().map_or(*at, |marked| marked.span.start);
        found.extend(listed(&line.text, start..end, lexicon));
        found.extend(marked);
        start = *at;
    }
    found.extend(listed(&line.text, start..line.text.len(), lexicon));
    Ok(found)
}

fn marked(line: &str, range: Range<usize>, source: &str) -> Result<Correction, Fault> {
    let before = line[range.clone()].trim_end();
    // In f(x) the bracket is part of the word; in “六安” the quote is not.
    let before = before.trim_end_matches(|c: char| is_closer(c) && !c.is_ascii());
    let near = last_chars(before, READING_LIMIT * 2);
    let in_word =
        |c: char| c != ' ' && !is_han(c) && (c.is_ascii() || !is_stop(c) && !is_opener(c));
    let run = |test: &dyn Fn(char) -> bool| &near[near.trim_end_matches(test).len()..];
    let word = if near.ends_with(is_han) { run(&is_han) } else { run(&in_word) };
    if word.is_empty() {
        return Err(Fault::input("bad_reading", format!("【读：{source}】前面没有词语"))
            .hint("请把它紧跟在要改读音的词后面，如：六安【读：lu4 an1】"));
    }
    let reading = Reading::parse(last_chars(word, 6), source)?;
    let word = match &reading {
        _ if !word.ends_with(is_han) => word,
        Reading::Pinyin(syllables) if syllables.len() > word.chars().count() => {
            return Err(fault(format!("“{word}”的字数比拼音“{source}”少")));
        }
        Reading::Pinyin(syllables) => last_chars(word, syllables.len()),
        Reading::Words(words) => replaced(word, words),
    };
    let end = range.start + before.len();
    Ok(Correction { span: end - word.len()..end, reading })
}

/// The end of a run of Han characters that `words` stand for: as many characters if they are
/// homophones, the abbreviation of which they are the full form, or else the last word.
fn replaced<'a>(run: &'a str, words: &str) -> &'a str {
    let last = &run[mandarin::boundaries(run).iter().rev().nth(1).copied().unwrap_or(0)..];
    let same_length = last_chars(run, words.chars().count());
    let pairs = same_length.chars().rev().zip(words.chars().rev());
    let alike = pairs.filter(|&(written, said)| {
        mandarin::readings(written).any(|one| mandarin::readings(said).any(|other| one == other))
    });
    let homophones = alike.count() * 2 >= words.chars().count() || same_length.len() < last.len();
    let mut full = words.chars().rev();
    let abbreviated = run.chars().rev().take_while(|&c| full.any(|said| said == c)).count();
    match abbreviated {
        _ if homophones && words.chars().all(is_han) => same_length,
        0 | 1 => last,
        count => last_chars(run, count),
    }
}

fn listed(line: &str, range: Range<usize>, lexicon: &Lexicon) -> Vec<Correction> {
    let mut found = Vec::new();
    if lexicon.is_empty() {
        return found;
    }
    let text = &line[range.clone()];
    let boundaries = mandarin::boundaries(text);
    let cuts_han = |at: usize| boundaries.binary_search(&at).is_err();
    let cuts_latin = |at: usize| {
        let sides = [text[..at].chars().next_back(), text[at..].chars().next()];
        let sides = sides.map(|side| fold(side.unwrap_or(' ')));
        sides.iter().all(char::is_ascii_alphabetic) || sides.iter().all(char::is_ascii_digit)
    };
    let mut free = 0;
    for (start, first) in text.char_indices() {
        // An entry for the surname 单 must leave 简单 alone, and one for 六安 must leave 第六安全区.
        let fits = |end: usize| match text[start..end].chars().count() {
            1 if is_han(first) => !cuts_han(start) && !cuts_han(end),
            2 if is_han(first) => !cuts_han(start) || !cuts_han(end),
            _ => !cuts_latin(start) && !cuts_latin(end),
        };
        let mut entries = lexicon.matches(&text[start..]).into_iter();
        if start >= free
            && let Some((length, reading)) = entries.find(|(length, _)| fits(start + length))
        {
            free = start + length;
            let span = range.start + start..range.start + free;
            found.push(Correction { span, reading: reading.clone() });
        }
    }
    found
}
