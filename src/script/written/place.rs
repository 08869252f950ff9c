//! What a reader of figures sees, and what it answers.

use super::{Doubt, Kind};
use crate::script::Language;
use crate::script::text::{Words, is_han, is_latin};

const CLAUSE_ENDS: &str = "，。；！？：;";
const PROSE: Words = Words(
    "i i'm you he she it it's we they the this that there is are was were am have has will can please my your our",
);
const RELATIONS: [char; 4] = ['=', '≈', '≠', '≡'];

/// All text is folded to half width.
pub struct Place<'a> {
    pub before: &'a str,
    /// What may be taken: from here to the next mark. Never empty.
    pub rest: &'a str,
    /// From here on, past any marks.
    pub ahead: &'a str,
    pub in_latex: bool,
    pub language: Language,
}

/// How many bytes of [`Place::rest`] were taken, and how they are said.
pub struct Said {
    pub length: usize,
    pub spoken: String,
    pub kind: Kind,
    pub doubt: Option<Doubt>,
}

impl Said {
    /// Without words in `spoken`, it is punctuation.
    pub fn new(length: usize, spoken: impl Into<String>) -> Self {
        let spoken = spoken.into();
        let audible = spoken.contains(|c| is_han(c) || is_latin(c));
        let kind = if audible { Kind::Figure } else { Kind::Punctuation };
        Self { length, spoken, kind, doubt: None }
    }

    pub fn doubted(self, alternative: Option<String>) -> Self {
        let doubt = Doubt { text: String::new(), reading: self.spoken.clone(), alternative };
        Self { doubt: Some(doubt), ..self }
    }
}

/// A digit, a Latin or Greek letter, or the like.
pub fn is_symbol(c: char) -> bool {
    c.is_alphanumeric() && !is_han(c)
}

pub fn ends_operand(text: &str) -> bool {
    text.trim_end().ends_with(|c| is_symbol(c) || ")）]%°℃′|\u{304}".contains(c))
}

pub fn starts_operand(text: &str) -> bool {
    text.trim_start()
        .trim_start_matches('-')
        .starts_with(|c| is_symbol(c) || "(（[√|∠△∞".contains(c))
}

impl Place<'_> {
    pub fn say<'w>(&self, chinese: &'w str, english: &'w str) -> &'w str {
        if self.language == Language::Chinese { chinese } else { english }
    }

    /// What follows the next `length` bytes.
    pub fn after(&self, length: usize) -> &str {
        &self.ahead[length..]
    }

    pub fn clause_before(&self) -> &str {
        self.before.rsplit(|c| CLAUSE_ENDS.contains(c)).next().unwrap_or("")
    }

    pub fn clause_ahead(&self) -> &str {
        self.ahead.split(|c| CLAUSE_ENDS.contains(c)).next().unwrap_or("")
    }

    /// The words before, without the 是, 为 or colon that leads up to a value.
    pub fn subject(&self) -> &str {
        self.before.trim_end_matches([' ', '是', '为', '：', ':', '“', '"', '（', '('])
    }

    pub fn after_relation(&self) -> bool {
        self.clause_before().contains(RELATIONS)
    }

    /// Whether `-` and `/` here are arithmetic.
    pub fn in_formula(&self) -> bool {
        let clause = [self.clause_before(), self.clause_ahead()].concat();
        // (4-10)×10⁹ is a range of blood counts.
        let grouped = Words(")× ×( )÷ ÷( )²").within(&clause) && !clause.contains(")×10");
        self.in_latex || grouped || clause.contains(RELATIONS)
    }

    /// Whether this is inside an English sentence, such as an English class quotes.
    pub fn in_english_prose(&self) -> bool {
        let chinese = |c: char| is_han(c) || "，。；：！？（）".contains(c);
        let around = [self.before.rsplit(chinese).next(), self.ahead.split(chinese).next()];
        let text = around.map(Option::unwrap_or_default).concat();
        let words = text
            .split([' ', '“', '”', '"', ',', '.', '?', '!'])
            .filter(|word| word.starts_with(is_latin));
        let words: Vec<_> = words.map(str::to_lowercase).collect();
        words.len() >= 3
            && words.iter().any(|word| PROSE.has(word))
            && !text.contains(['=', '(', '_'])
    }

    /// The letters, digits and joining signs just before, as in a model number or an address.
    pub fn run_before(&self) -> &str {
        let start = self
            .before
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-./:_".contains(c));
        &self.before[start.len()..]
    }
}
