//! Gathers tokens into sentences, gives their words sounds, and keeps each short enough to speak.

use std::collections::BTreeSet;
use std::mem;

use super::cues::CHINESE_LINE;
use super::text::{Words, first_chars, is_closer, is_han, is_opener, is_stop, last_chars};
use super::written::{Doubt, Item, Kind, Token};
use super::{
    Language, Part, Script, Sentence, Sound, Uncertain, Word, brackets, breaks, english, mandarin,
};
use crate::error::Fault;
use crate::units::Samples;

/// The voice's memory grows with the length of what it is given.
const SYLLABLE_LIMIT: usize = 60;
const PAUSE_LIMIT: Samples = Samples::from_millis(300_000);
/// All the pauses of a slide, whose sound is in memory at once.
const SILENCE_LIMIT: Samples = Samples::from_millis(1_800_000);
/// For a line that is only `……` or `——`.
const TRAILING_OFF: Samples = Samples::from_millis(700);
const ABBREVIATIONS: Words = Words("Mr Mrs Ms Dr Prof St No Fig vs Inc Ltd Co approx");

pub struct Builder {
    language: Language,
    script: Script,
    /// The sentence so far, and the places of its step marks.
    tokens: Vec<Token>,
    steps: Vec<usize>,
    word_count: usize,
    doubted: BTreeSet<(String, String)>,
}

impl Builder {
    pub fn new(language: Language) -> Self {
        let (script, doubted) = Default::default();
        Self { language, script, tokens: Vec::new(), steps: Vec::new(), word_count: 0, doubted }
    }

    pub fn add_line(&mut self, items: Vec<Item>) -> Result<(), Fault> {
        let mut ended = false;
        let mut continues = false;
        let enclosed = enclosed(&items);
        for (item, enclosed) in items.into_iter().zip(enclosed) {
            match item {
                Item::Step => self.steps.push(self.tokens.len()),
                Item::Pause(length) if length > PAUSE_LIMIT => {
                    let message = format!("一次停顿不能超过 {} 秒", PAUSE_LIMIT.millis() / 1000);
                    return Err(
                        Fault::input("pause_too_long", message).hint("请改小【停顿】里的秒数")
                    );
                }
                Item::Pause(length) => {
                    continues |= self.end_sentence(continues);
                    self.script.parts.push(Part::Pause(length));
                }
                Item::Token(token) => {
                    let trails = trails(&token, &self.tokens);
                    // In 想一想【停顿2秒】。 the full stop belongs before the pause.
                    if trails && continues && self.tokens.is_empty() {
                        self.append_silent(token.written, token.spoken);
                        continue;
                    }
                    if ended && !trails {
                        continues |= self.end_sentence(continues);
                    }
                    ended =
                        ended && trails || !enclosed && ends_sentence(&token, self.tokens.last());
                    self.tokens.push(token);
                }
            }
        }
        self.end_sentence(continues);
        Ok(())
    }

    pub fn finish(self) -> Result<Script, Fault> {
        let pauses = self.script.parts.iter().map(|part| match part {
            Part::Pause(length) => *length,
            Part::Sentence(_) => Samples(0),
        });
        if pauses.fold(Samples(0), |sum, length| sum + length) > SILENCE_LIMIT {
            let message =
                format!("一页的停顿加起来不能超过 {} 分钟", SILENCE_LIMIT.millis() / 60_000);
            return Err(Fault::input("pause_too_long", message).hint("请减少停顿，或者分到几页里"));
        }
        Ok(self.script)
    }

    /// Returns whether the sentence had anything to say.
    fn end_sentence(&mut self, continues: bool) -> bool {
        let mut tokens = mem::take(&mut self.tokens);
        let words = pronounce(&mut tokens, self.language);
        self.note_doubts(&tokens);
        let audible = words.iter().any(|word| !word.sounds.is_empty());
        let steps = self.steps.drain(..).map(|at| self.word_count + if audible { at } else { 0 });
        self.script.step_marks.extend(steps);
        if !audible {
            let written: String = words.iter().map(|word| word.written.as_str()).collect();
            if continues && !written.is_empty() {
                self.append_silent(written, String::new());
            } else if written.contains(['…', '—', '.', '。']) {
                self.script.parts.push(Part::Pause(TRAILING_OFF));
            }
            return false;
        }
        let pieces =
            breaks::split(&words, |piece| (piece.iter().map(syllables).sum(), SYLLABLE_LIMIT));
        let mut words = words.into_iter();
        for piece in pieces {
            let words: Vec<_> = words.by_ref().take(piece.len()).collect();
            if words.iter().all(|word| word.sounds.is_empty()) {
                words.into_iter().for_each(|word| self.append_silent(word.written, String::new()));
            } else {
                self.word_count += words.len();
                self.script.parts.push(Part::Sentence(Sentence { language: self.language, words }));
            }
        }
        true
    }

    /// Adds punctuation to the last sentence.
    fn append_silent(&mut self, written: String, spoken: String) {
        let last = self.script.parts.iter_mut().rev().find_map(|part| match part {
            Part::Sentence(sentence) => Some(sentence),
            Part::Pause(_) => None,
        });
        if let Some(sentence) = last {
            let spoken = if sentence.words.len() > SYLLABLE_LIMIT { String::new() } else { spoken };
            sentence.words.push(Word { written, spoken, sounds: Vec::new(), respelled: None });
            self.word_count += 1;
        }
    }

    fn note_doubts(&mut self, tokens: &[Token]) {
        let written = |tokens: &[Token]| -> String { tokens.iter().map(|t| &*t.written).collect() };
        for (index, token) in tokens.iter().enumerate() {
            let Some(Doubt { text, reading, alternative }) = token.doubt.clone() else { continue };
            if self.doubted.insert((text.clone(), reading.clone())) {
                let before = written(&tokens[index.saturating_sub(4)..index]);
                let after = written(&tokens[index + 1..tokens.len().min(index + 5)]);
                let context = [last_chars(&before, 5), &token.written, first_chars(&after, 5)];
                let context = context.concat().trim().to_owned();
                self.script.uncertain.push(Uncertain { text, context, reading, alternative });
            }
        }
    }
}

/// Which items lie so far inside a short title, remark or quotation that no sentence ends at them:
/// the first `！` of `“停！别动！”`, but not the second.
fn enclosed(items: &[Item]) -> Vec<bool> {
    let tokens = items.iter().map(|item| match item {
        Item::Token(token) => (token.written.as_str(), token.kind),
        Item::Pause(_) | Item::Step => ("", Kind::Punctuation),
    });
    let (written, kinds): (Vec<_>, Vec<_>) = tokens.unzip();
    let mut enclosed = vec![false; items.len()];
    for pair in brackets::pairs(written.iter().copied()) {
        let mut characters = written[pair.words.clone()].iter().flat_map(|word| word.chars());
        let last = pair
            .words
            .clone()
            .take(CHINESE_LINE)
            .rfind(|&at| pair.is_title || kinds[at] != Kind::Punctuation);
        if let (None, Some(last)) = (characters.nth(CHINESE_LINE), last) {
            enclosed[pair.words.start..last].fill(true);
        }
    }
    enclosed
}

/// Whether a token belongs to what went before it, even after a full stop.
fn trails(token: &Token, before: &[Token]) -> bool {
    let closes_quote =
        || before.iter().rev().take(300).filter(|t| t.written.starts_with('"')).count() % 2 == 1;
    let spaced = before.last().is_some_and(|last| last.written.ends_with(' '));
    token.kind == Kind::Punctuation
        && !token.written.starts_with(is_opener)
        && (token.written.starts_with(|c| is_stop(c) || is_closer(c))
            || !spaced && (!token.written.starts_with('"') || closes_quote()))
}

fn ends_sentence(token: &Token, previous: Option<&Token>) -> bool {
    let previous = previous.map_or("", |token| token.written.as_str());
    let initial = previous.len() == 1 && previous.starts_with(|c: char| c.is_ascii_uppercase());
    token.kind == Kind::Punctuation
        && match token.spoken.chars().next() {
            Some('。' | '！' | '？' | '；' | '!' | '?' | ';') => true,
            Some('.') => !initial && !ABBREVIATIONS.has(previous),
            _ => false,
        }
}

fn pronounce(tokens: &mut [Token], language: Language) -> Vec<Word> {
    let mut han = mandarin::pronounce(tokens).into_iter();
    let mut words: Vec<Word> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let mut sounds = Vec::new();
        let mut rest = token.spoken.as_str();
        while let Some(first) = rest.chars().next() {
            let word = english::first_word(rest);
            if word.is_empty() {
                if is_han(first) {
                    sounds.extend(han.next().map(Sound::Han));
                }
                rest = &rest[first.len_utf8()..];
                continue;
            }
            rest = &rest[word.len()..];
            let next = tokens.get(index + 1).filter(|_| token.written.ends_with(' '));
            let next = next.map(|next| next.spoken.as_str()).filter(|_| token.kind == Kind::Latin);
            let phonemes = english::pronounce(word, next, language, words.is_empty());
            sounds.extend(phonemes.into_iter().map(Sound::English));
        }
        words.push(Word {
            written: token.written.clone(),
            spoken: token.spoken.clone(),
            sounds,
            respelled: token.pinyin.as_deref().map(|said| mandarin::respell(&token.spoken, said)),
        });
    }
    words
}

/// Roughly; punctuation counts too, since the voice is given it.
pub fn syllables(word: &Word) -> usize {
    let sizes = word.sounds.iter().map(|sound| match sound {
        Sound::Han(_) => 1,
        Sound::English(phonemes) => phonemes.chars().count().div_ceil(4),
    });
    sizes.sum::<usize>().max(1)
}
