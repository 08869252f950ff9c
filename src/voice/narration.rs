//! The speech of one whole slide.

use std::ops::Range;

use super::clip::{Clip, MARGINS};
use super::pace::Break;
use crate::script::{Part, Script, Sound, is_opener};
use crate::units::Samples;

/// Time to take in a new slide before the voice starts, and to finish with it afterwards.
pub(super) const LEAD_IN: usize = Samples::from_millis(400).0 as usize;
pub(super) const CLOSING: usize = Samples::from_millis(700).0 as usize;
/// How long a slide with nothing to say is shown.
const SILENT_SLIDE: usize = Samples::from_millis(3000).0 as usize;

/// A slide's sentences joined, with their pauses, a short lead-in and a closing pause.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Narration {
    /// Mono, at [`crate::units::SAMPLE_RATE`].
    pub samples: Vec<f32>,
    /// When each of [`crate::script::Script::words`] is said; punctuation takes no time.
    pub words: Vec<Range<Samples>>,
    /// When each sound is said, or nothing where the engine gives no timings.
    pub sounds: Vec<(Range<Samples>, Sound)>,
}

impl Narration {
    /// Joins one clip for each sentence. `exact` says whether the engine itself timed the sounds.
    pub(super) fn join(script: &Script, clips: Vec<Clip>, speed: f32, exact: bool) -> Self {
        let (mut whole, mut clips) = (Clip::default(), clips.into_iter());
        // A pause that the script asks for stands in for the natural one.
        let (mut natural, mut asked) = (LEAD_IN + MARGINS, None);
        for part in &script.parts {
            match part {
                Part::Pause(length) => *asked.get_or_insert(0) += length.0 as usize,
                Part::Sentence(sentence) => {
                    let pause = asked.take().unwrap_or(natural);
                    whole.append(clips.next().unwrap_or_default(), pause);
                    natural = Break::after(&sentence.words).max(Break::Comma).pause(speed);
                }
            }
        }
        let closing = if whole.samples.is_empty() { SILENT_SLIDE } else { CLOSING };
        whole.samples.resize(whole.samples.len() + closing.max(asked.unwrap_or(0)), 0.0);
        Self::of(script, whole, exact)
    }

    /// `whole` has the sounds of all the script's sentences.
    pub(super) fn of(script: &Script, whole: Clip, exact: bool) -> Self {
        let span = |sound: &Range<usize>| Samples(sound.start as u64)..Samples(sound.end as u64);
        let spans: Vec<_> = whole.sounds.iter().map(span).collect();
        let (mut words, mut next, mut now) = (Vec::new(), 0, Samples(0));
        for sentence in script.sentences() {
            let mut opening = true;
            for word in &sentence.words {
                // A mark that opens something goes with the word after it.
                opening |= word.written.starts_with(is_opener);
                let own = &spans[next..next + word.sounds.len()];
                next += own.len();
                let start = match opening || !own.is_empty() {
                    true => spans.get(next - own.len()).map_or(now, |span| span.start),
                    false => now,
                };
                now = own.last().map_or(start, |span| span.end);
                opening &= own.is_empty();
                words.push(start..now);
            }
        }
        let sounds = script.words().flat_map(|word| word.sounds.iter().cloned());
        let sounds = if exact { spans.into_iter().zip(sounds).collect() } else { Vec::new() };
        Self { samples: whole.samples, words, sounds }
    }
}
