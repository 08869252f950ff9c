//! Which brackets and quotes belong together, so that a short remark can be kept in one piece.

use std::collections::HashMap;
use std::ops::Range;

use super::text::{CLOSERS, OPENERS};

pub struct Pair {
    /// From the opening word to the closing one, with both.
    pub words: Range<usize>,
    /// The name of a book or a law, in 《》.
    pub is_title: bool,
}

/// A mark that has no partner is left out.
pub fn pairs<'a>(written: impl Iterator<Item = &'a str>) -> Vec<Pair> {
    let mut open = HashMap::<char, Vec<usize>>::new();
    let mut pairs = Vec::new();
    for (index, word) in written.enumerate() {
        // People open a round bracket in one width and close it in the other.
        let mark = match word.trim_end().parse() {
            Ok('(') => '（',
            Ok(')') => '）',
            Ok(mark) => mark,
            Err(_) => continue,
        };
        let closed = OPENERS.chars().zip(CLOSERS.chars()).find(|&(_, closer)| closer == mark);
        let opener = closed.map(|(opener, _)| opener).or((mark == '"').then_some(mark));
        match opener.and_then(|opener| open.get_mut(&opener)?.pop()) {
            Some(start) => pairs.push(Pair { words: start..index + 1, is_title: mark == '》' }),
            None if OPENERS.contains(mark) || mark == '"' => {
                open.entry(mark).or_default().push(index)
            }
            None => {}
        }
    }
    pairs
}
