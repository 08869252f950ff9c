//! A teacher's own readings, for all lessons: a text file with one `词语 = 读音` on each line.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::correction::Reading;
use super::text::{fold, is_han};
use crate::error::{Fault, Result};
use crate::store;

const HEADER: &str =
    "# 每行一条：词语 = 读音。读音可以是拼音（六安 = lu4 an1），也可以是别的词（SQL = sequel）。\n";
const WORD_LIMIT: usize = 40;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Lexicon {
    /// By the word as [`key`] writes it.
    entries: BTreeMap<String, Reading>,
}

/// Width and letter case make no difference, except between short words such as `IT` and `it`.
fn key(word: &str) -> String {
    let word: String = word.chars().map(fold).collect();
    if word.len() > 2 { word.to_ascii_lowercase() } else { word }
}

impl Lexicon {
    /// Reads the file; where there is none the lexicon is empty.
    pub fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        Ok(Self::parse(&store::read_text(path)?).map_err(|fault| fault.file(path))?)
    }

    /// Of two lines for one word, the later counts.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let mut entries = BTreeMap::new();
        for (index, line) in text.lines().enumerate() {
            if let Some((word, reading)) = split(line) {
                entries.insert(key(word), check(word, reading).map_err(|f| f.at(index + 1, 1))?);
            }
        }
        Ok(Self { entries })
    }

    /// Adds a word to the file or changes its reading, keeping the other lines as they were typed.
    pub fn add(path: &Path, word: &str, reading: &str) -> Result<()> {
        let (word, reading) = (word.trim(), reading.trim());
        check(word, reading)?;
        let entry = format!("{word} = {reading}");
        if entry.contains(char::is_control) || split(&entry) != Some((word, reading)) {
            return Err(Fault::input("bad_reading", format!("“{word}”不能写进词典"))
                .hint("请在讲稿里用【读：…】标出它的读音")
                .into());
        }
        let old = if path.exists() { store::read_text(path)? } else { HEADER.to_owned() };
        let others =
            old.lines().filter(|line| split(line).is_none_or(|(w, _)| key(w) != key(word)));
        let lines: Vec<_> = others.chain([entry.as_str(), ""]).collect();
        store::write(path, lines.join(if cfg!(windows) { "\r\n" } else { "\n" }).as_bytes())
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The entries that `text` starts with and their lengths in bytes, longest first.
    pub(super) fn matches(&self, text: &str) -> Vec<(usize, &Reading)> {
        let mut found = Vec::new();
        for (at, c) in text.char_indices().take(WORD_LIMIT) {
            let end = at + c.len_utf8();
            let start = key(&text[..end]);
            found.extend(self.entries.get(&start).map(|reading| (end, reading)));
            let next = self.entries.range(start.clone()..).next();
            if start.len() > 2 && !next.is_some_and(|(word, _)| word.starts_with(&start)) {
                break;
            }
        }
        found.reverse();
        found
    }
}

/// The word and the reading of a line, however they are separated; nothing for a comment.
fn split(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    if line.is_empty() || line.starts_with(['#', '＃']) {
        return None;
    }
    let marked = line.strip_suffix('】').and_then(|line| line.split_once("【读"));
    let (word, reading) = marked
        .map(|(word, reading)| (word, reading.trim_start_matches([':', '：'])))
        .or_else(|| line.rsplit_once(['=', '＝']))
        .or_else(|| line.split_once(['\t', '：', ':']))
        .or_else(|| line.split_once(char::is_whitespace))
        .unwrap_or((line, ""));
    Some((word.trim(), reading.trim()))
}

fn check(word: &str, reading: &str) -> Result<Reading, Fault> {
    let fault =
        |message| Fault::input("bad_reading", message).hint("一行写一条，如：六安 = lu4 an1");
    if word.is_empty() || word.chars().count() > WORD_LIMIT {
        return Err(fault(format!("词语不能为空，也不能超过 {WORD_LIMIT} 个字")));
    }
    let reading = Reading::parse(word, reading)?;
    match &reading {
        Reading::Pinyin(syllables) if word.chars().all(is_han) => {
            let (wanted, given) = (word.chars().count(), syllables.len());
            if wanted != given {
                return Err(fault(format!("“{word}”有 {wanted} 个字，却写了 {given} 个拼音")));
            }
        }
        _ => {}
    }
    Ok(reading)
}
