//! Icons, as outlines that become native shapes, and the words that call for each.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::scene::{Form, Frame};

const WORDS: &str = include_str!("../../../assets/icons/words.tsv");
const PATHS: &str = include_str!("../../../assets/icons/paths.tsv");
const GRID: Frame = Frame::new(0.0, 0.0, 2048.0, 2048.0);

#[derive(Debug, PartialEq)]
pub struct Icon {
    name: &'static str,
    words: Vec<&'static str>,
    path: &'static str,
}

static ICONS: LazyLock<Vec<Icon>> = LazyLock::new(|| {
    let rows =
        |table: &'static str| table.lines().map(|row| row.split_once('\t').unwrap_or((row, "")));
    let icon = |((name, words), (_, path)): ((_, &'static str), _)| Icon {
        name,
        words: words.split_whitespace().collect(),
        path,
    };
    rows(WORDS).zip(rows(PATHS)).map(icon).collect()
});

impl Icon {
    /// An icon that the program or a theme names.
    pub fn known(name: &str) -> &'static Self {
        ICONS.iter().find(|icon| icon.name == name).expect("the icon is in assets/icons")
    }

    /// An icon that a user names, in either language.
    pub fn asked_for(name: &str) -> Option<&'static Self> {
        ICONS.iter().find(|icon| icon.name == name.trim()).or_else(|| Self::suggested(name).next())
    }

    /// The icons that `text` calls for: longer words first, as they say more, then earlier ones.
    pub fn suggested(text: &str) -> impl Iterator<Item = &'static Self> + use<> {
        let rank = |word: &&str| Some((Reverse(word.chars().count().min(3)), text.find(*word)?));
        let ranked = |icon: &'static Self| Some((icon.words.iter().filter_map(rank).min()?, icon));
        let mut found: Vec<_> = ICONS.iter().filter_map(ranked).collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, icon)| icon)
    }

    /// A different icon for each text, or none at all: a row of icons with a gap looks like a fault.
    pub fn one_each<'a>(texts: impl Iterator<Item = [&'a str; 2]>) -> Option<Vec<&'static Self>> {
        let mut chosen = Vec::new();
        for parts in texts {
            let mut suggested = parts.into_iter().flat_map(Self::suggested);
            chosen.push(suggested.find(|icon| !chosen.contains(icon))?);
        }
        Some(chosen)
    }

    pub fn form(&self) -> Form {
        Form::Path(self.path, GRID)
    }
}
