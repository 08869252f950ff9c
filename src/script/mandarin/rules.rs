//! Rules that read a polyphone from its neighbours; `assets/readings/polyphones.txt` holds them
//! and describes their form. They cover classroom speech, of which the model, trained on an
//! encyclopedia, has seen little.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::{Cell, text_of};
use crate::script::text::entries;

/// How many characters a rule sees on each side.
const REACH: usize = 12;
const NUMERAL: &str = "[零一二两三四五六七八九十百千万几]";
const CLAUSE_START: &str = "(?:^|[，。；：！？、“（])";
const CLAUSE_END: &str = "(?:$|[，。；：！？、”）])";

struct Rule {
    reading: &'static str,
    /// It holds even inside a dictionary word.
    firm: bool,
    tags_before: &'static str,
    tags_after: &'static str,
    source: &'static str,
    /// Compiled when its character first turns up.
    pattern: OnceLock<Regex>,
}

static RULES: LazyLock<HashMap<char, Vec<Rule>>> = LazyLock::new(|| {
    let mut rules = HashMap::<_, Vec<_>>::new();
    for line in entries(include_str!("../../../assets/readings/polyphones.txt")) {
        let mut fields = line.split(' ');
        let (Some(characters), Some(reading)) = (fields.next(), fields.next()) else { continue };
        for source in fields {
            let (firm, source) = (source.starts_with('!'), source.trim_start_matches('!'));
            let tagged = source.strip_prefix('<').and_then(|rest| rest.split_once('>'));
            let (tags_before, source) = tagged.unwrap_or(("", source));
            let tagged = source.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
            let (source, tags_after) = tagged.unwrap_or((source, ""));
            for character in characters.chars() {
                let pattern = OnceLock::new();
                let rule = Rule { reading, firm, tags_before, tags_after, source, pattern };
                rules.entry(character).or_default().push(rule);
            }
        }
    }
    rules
});

impl Rule {
    fn pattern(&self) -> &Regex {
        self.pattern.get_or_init(|| {
            let source =
                self.source.replace('^', "\0").replace("[\0", "[^").replace('$', CLAUSE_END);
            let source = source.replace('\0', CLAUSE_START).replace('#', NUMERAL);
            Regex::new(&source.replace('…', "[^，。；：！？]*")).expect("rules are valid patterns")
        })
    }
}

/// The reading of the first rule that fits the character at `index`.
pub fn apply(cells: &[Cell], index: usize, firm: bool) -> Option<&'static str> {
    let mut rules =
        RULES.get(&cells[index].character)?.iter().filter(|rule| rule.firm == firm).peekable();
    rules.peek()?;
    let before = text_of(&cells[index.saturating_sub(REACH)..index]);
    let after = text_of(&cells[index + 1..cells.len().min(index + 1 + REACH)]);
    let context = format!("{before}_{after}");
    let tagged = |tags: &str, neighbour: Option<&Cell>| {
        let neighbour = neighbour.filter(|_| cells[index].word.len() == 1);
        tags.is_empty() || neighbour.is_some_and(|cell| tags.split(',').any(|tag| cell.tag == tag))
    };
    let fits = |rule: &&Rule| {
        tagged(rule.tags_before, cells[..index].last())
            && tagged(rule.tags_after, cells.get(index + 1))
            && rule.pattern().is_match(&context)
    };
    rules.find(fits).map(|rule| rule.reading)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::mandarin::{parse_pinyin, readings};

    #[test]
    fn every_rule_is_well_formed_and_can_apply() {
        for (&character, rules) in RULES.iter() {
            assert!(readings(character).next().is_some(), "{character}");
            for rule in rules {
                assert!(parse_pinyin(rule.reading).is_some(), "{character} {}", rule.reading);
                assert!(rule.pattern().as_str().contains('_'), "{character} {}", rule.source);
            }
        }
    }
}
