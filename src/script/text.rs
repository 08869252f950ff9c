//! Classes of characters, and tests against the word lists that rules are written with.

use std::collections::HashMap;

use regex::Regex;

/// Each at the same place as its closer.
pub const OPENERS: &str = "“‘「『《〈（【〔〖([{";
pub const CLOSERS: &str = "”’」』》〉）】〕〗)]}";

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("our own patterns are valid")
}

pub fn is_han(c: char) -> bool {
    matches!(c, '〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}')
        || matches!(c, '\u{20000}'..='\u{323AF}')
}

pub fn is_latin(c: char) -> bool {
    c.is_ascii_alphabetic() || matches!(c, 'À'..='ɏ') && c.is_alphabetic()
}

pub fn is_opener(c: char) -> bool {
    OPENERS.contains(c)
}

pub fn is_closer(c: char) -> bool {
    CLOSERS.contains(c)
}

/// Punctuation at which a speaker pauses.
pub fn is_stop(c: char) -> bool {
    "，。、；：！？…—,.;:!?".contains(c)
}

/// Full-width letters, digits and signs as ASCII, one character for one. Chinese punctuation
/// stays, since `3，000` is two numbers.
pub fn fold(c: char) -> char {
    match c {
        '，' | '！' | '？' | '；' | '：' | '（' | '）' => c,
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '−' | '‐' | '‑' | '﹣' => '-',
        '〜' | '∼' => '~',
        '∶' => ':',
        'µ' => 'μ',
        '\u{2126}' => 'Ω',
        '∆' => 'Δ',
        '¥' => '￥',
        '﹪' => '%',
        'º' | '˚' => '°',
        _ => c,
    }
}

/// The longest start of `text` whose characters all pass.
pub fn leading(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !test(c)).unwrap_or(text.len())]
}

pub fn first_chars(text: &str, count: usize) -> &str {
    &text[..text.char_indices().nth(count).map_or(text.len(), |(at, _)| at)]
}

pub fn last_chars(text: &str, count: usize) -> &str {
    &text[text.char_indices().rev().take(count).last().map_or(text.len(), |(at, _)| at)..]
}

/// The value for `key` in a list of `key:value` pairs with spaces between them.
pub fn look_up(pairs: &'static str, key: &str) -> Option<&'static str> {
    pairs.split(' ').find_map(|pair| pair.strip_prefix(key)?.strip_prefix(':'))
}

/// Words with spaces between them.
#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub fn has(self, word: &str) -> bool {
        self.iter().any(|listed| listed == word)
    }

    /// The longest of them that `text` starts with.
    pub fn prefix_of(self, text: &str) -> Option<&'static str> {
        self.iter().filter(|word| text.starts_with(word)).max_by_key(|word| word.len())
    }

    pub fn starts(self, text: &str) -> bool {
        self.iter().any(|word| text.starts_with(word))
    }

    pub fn ends(self, text: &str) -> bool {
        self.iter().any(|word| text.ends_with(word))
    }

    pub fn within(self, text: &str) -> bool {
        self.iter().any(|word| text.contains(word))
    }
}

/// The lines of a list in `assets/readings`, without blank lines and comments.
pub fn entries(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with("# "))
}

/// A list whose entries are a key, a space and a value, with commas between entries.
pub fn definitions(list: &'static str) -> HashMap<&'static str, &'static str> {
    let entries = entries(list).flat_map(|line| line.split(", "));
    entries.filter_map(|entry| entry.split_once(' ')).collect()
}
