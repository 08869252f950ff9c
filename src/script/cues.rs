//! Subtitle cues: one line each, timed by the words in it.

use std::ops::Range;

use super::{Cue, Language, Script, Word, breaks};
use crate::units::Samples;

pub const CHINESE_LINE: usize = 20;
/// Latin letters are half as wide. A line of nothing else may be this long, in any lesson.
const LATIN_LINE: usize = 42;
/// A cue stays through a gap shorter than this, so that the subtitles do not blink.
const BRIDGED_GAP: Samples = Samples::from_millis(900);
const HOLD: Samples = Samples::from_millis(250);
/// Chinese subtitles leave these off the end of a line.
const UNSHOWN: [char; 5] = ['，', '。', '；', '、', ' '];

/// `words` says when each of [`Script::words`] is spoken. Cues are in order and never overlap.
pub fn cues(script: &Script, words: &[Range<Samples>]) -> Vec<Cue> {
    let mut cues = Vec::new();
    let mut times = words.iter();
    for sentence in script.sentences() {
        let times: Vec<_> = times.by_ref().take(sentence.words.len()).collect();
        let words = &sentence.words[..times.len()];
        let limit = if sentence.language == Language::English { LATIN_LINE } else { CHINESE_LINE };
        for piece in breaks::split(words, |piece| measure(piece, limit)) {
            let text: String = words[piece.clone()].iter().map(|word| &*word.written).collect();
            let mut heard = piece.clone().filter(|&index| !words[index].sounds.is_empty());
            let first = heard.next().unwrap_or(piece.start);
            let span = times[first].start..times[heard.next_back().unwrap_or(first)].end;
            add_lines(&mut cues, text.trim_start().trim_end_matches(UNSHOWN), span, limit);
        }
    }
    cues.retain(|cue| cue.span.start < cue.span.end);
    for index in 0..cues.len() {
        let end = cues[index].span.end;
        cues[index].span.end = match cues.get(index + 1) {
            Some(next) if next.span.start < end + BRIDGED_GAP => next.span.start,
            _ => end + HOLD,
        };
    }
    cues.retain(|cue| cue.span.start < cue.span.end);
    cues
}

/// The characters of a line of these words, and how many it may have.
fn measure(words: &[Word], limit: usize) -> (usize, usize) {
    let (mut size, mut latin) = (0, true);
    for (index, word) in words.iter().enumerate() {
        let last = index + 1 == words.len();
        let shown = if last { word.written.trim_end_matches(UNSHOWN) } else { &word.written };
        size += shown.chars().count();
        latin &= shown.is_ascii();
    }
    (size, if latin { LATIN_LINE } else { limit })
}

/// Adds `text` as one cue, or in equal parts if it is a single word that no line can hold.
fn add_lines(cues: &mut Vec<Cue>, text: &str, span: Range<Samples>, limit: usize) {
    let characters: Vec<_> = text.chars().collect();
    let limit = if text.is_ascii() { LATIN_LINE } else { limit };
    let count = characters.len().div_ceil(limit).max(1);
    let moment =
        |part: usize| span.start + Samples((span.end - span.start).0 * part as u64 / count as u64);
    for (part, line) in characters.chunks(characters.len().div_ceil(count).max(1)).enumerate() {
        cues.push(Cue { span: moment(part)..moment(part + 1), text: line.iter().collect() });
    }
}
