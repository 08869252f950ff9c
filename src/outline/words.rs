//! Small measures of text that selection, tracing and the gate share.

use std::collections::BTreeSet;

/// A regular expression that is compiled once, on first use.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a constant"));
        &*PATTERN
    }};
}
pub(super) use pattern;

pub fn count(text: &str) -> usize {
    text.chars().count()
}

/// At most `most` characters, the last being an ellipsis if any were cut.
pub fn clip(text: &str, most: usize) -> String {
    match count(text) > most {
        true => text.chars().take(most - 1).chain(['…']).collect(),
        false => text.to_owned(),
    }
}

/// Cuts after each mark for which `is_end` holds, but never inside brackets or quotes.
fn split_outside(text: &str, is_end: impl Fn(char, &str) -> bool) -> Vec<&str> {
    // An unclosed bracket must not swallow the rest of a long paragraph.
    const LONGEST_ASIDE: usize = 400;
    let (mut parts, mut start, mut depth, mut opened) = (Vec::new(), 0, 0usize, 0);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        match c {
            '（' | '(' | '“' | '《' => (depth, opened) = (depth + 1, at),
            '）' | ')' | '”' | '》' => depth = depth.saturating_sub(1),
            _ if at > opened + LONGEST_ASIDE => depth = 0,
            _ => {}
        }
        if depth == 0 && is_end(c, &text[end..]) {
            parts.push(text[start..end].trim());
            start = end;
        }
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

pub fn sentences(text: &str) -> Vec<&str> {
    split_outside(text, |c, rest| match c {
        '。' | '！' | '？' => !rest.starts_with(['！', '？']),
        '.' | '!' | '?' => {
            rest.strip_prefix(' ').is_some_and(|r| r.starts_with(|c: char| c.is_ascii_uppercase()))
        }
        _ => false,
    })
}

/// Each with its closing mark.
pub fn clauses(text: &str) -> Vec<&str> {
    split_outside(text, |c, rest| {
        "，；。！？".contains(c) || ",;".contains(c) && rest.starts_with(' ')
    })
}

/// Without its closing punctuation.
pub fn bare(text: &str) -> &str {
    text.trim_end_matches(['。', '；', '，', '：', '、', ';', ',', ':', '.', ' '])
}

/// Ending as a sentence does.
pub fn closed(text: &str) -> String {
    let text = bare(text);
    let ended = text.is_empty()
        || text.trim_end_matches(['”', '）']).ends_with(['。', '！', '？', '!', '?']);
    format!("{text}{}", if ended { "" } else { "。" })
}

/// The pairs of neighbouring characters in a text. They stand in for its words, which would take a
/// dictionary to find.
#[derive(Debug, Clone, Default)]
pub struct Pairs(BTreeSet<(char, char)>);

impl Pairs {
    pub fn of(text: &str) -> Self {
        let letters = text.chars().filter(|c| c.is_alphanumeric());
        Self(letters.clone().zip(letters.skip(1)).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0)
    }

    /// How much of this text, from 0 to 1, is also in `other`.
    pub fn share_in(&self, other: &Self) -> f32 {
        self.0.intersection(&other.0).count() as f32 / self.0.len().max(1) as f32
    }

    /// From 0 for nothing in common to 1 for the same text.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.0.intersection(&other.0).count() as f32
            / (self.len() + other.len()).max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_only_outside_quotes_and_numbers() {
        let text = "他说“先断电。再灭火。”就走了。电流是13.6A！It is hot. Stop it.";
        assert_eq!(
            sentences(text),
            ["他说“先断电。再灭火。”就走了。", "电流是13.6A！", "It is hot.", "Stop it."]
        );
    }
}
