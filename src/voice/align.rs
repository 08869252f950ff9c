//! Finds when each syllable is said, in speech that comes without timings.
//!
//! The pauses are taken out, and the rest is shared among the syllables by dynamic programming.
//! A division is good when its syllables have about their usual lengths, its punctuation falls on
//! pauses, its other boundaries fall on dips in loudness, and the hiss of s, sh, x and their like
//! comes where the pinyin has it.

use std::ops::Range;

use super::envelope::{Envelope, STEP, decibels, variance};
use super::pace::{self, Break};
use crate::script::{Sentence, Sound};

/// Samples in one frame: 20 ms.
const FRAME: usize = 2 * STEP;
/// How far, in frames, a syllable may lie from where an even pace would put it. This keeps time
/// and memory in proportion to the length.
const REACH: usize = 600;
/// The spread of a syllable's length around its usual one, as a natural logarithm.
const SPREAD: f32 = 0.3;
/// The cost of one frame that hisses where it should not, or the other way round.
const HISS: f32 = 0.7;
const DIP: f32 = 1.5;

/// A frame of speech.
struct Frame {
    start: usize,
    /// Seconds of pause before it.
    pause: f32,
    /// From 0 to 1: how far its loudness lies under that of its neighbours.
    dip: f32,
}

/// A sound of the script.
struct Unit {
    before: Break,
    weight: f32,
    /// The share of its length that hisses at the start, if that is known.
    hiss: Option<f32>,
}

/// The samples of each sound of `sentences`.
pub fn align(samples: &[f32], envelope: &Envelope, sentences: &[&Sentence]) -> Vec<Range<usize>> {
    let (frames, hissed) = frames(samples, envelope);
    let units = units(sentences);
    let bounds = divide(&frames, &hissed, &units);
    let span = |bounds: &[usize]| match &frames[bounds[0]..bounds[1]] {
        own @ [first, ..] => first.start..(own[own.len() - 1].start + FRAME).min(samples.len()),
        [] => {
            let at = frames.get(bounds[0]).map_or(samples.len(), |frame| frame.start);
            at..at
        }
    };
    bounds.windows(2).map(span).collect()
}

/// The frames of speech, and how many of them hiss up to each.
fn frames(samples: &[f32], envelope: &Envelope) -> (Vec<Frame>, Vec<f32>) {
    let (mut frames, mut hissed, mut end) = (Vec::new(), vec![0.0], None);
    let loudest = |steps: Range<usize>| {
        let levels = steps.filter_map(|step| envelope.levels.get(step).copied());
        levels.fold(f32::MIN, f32::max)
    };
    for phrase in envelope.phrases() {
        let mut pause = end.map_or(1.0, |end| (phrase.start - end) as f32 / 100.0);
        end = Some(phrase.end);
        for step in phrase.step_by(FRAME / STEP) {
            let around = loudest(step.saturating_sub(10)..step + 1).min(loudest(step..step + 11));
            let dip = ((around - envelope.levels[step]) / 10.0).min(1.0);
            let start = step * STEP;
            frames.push(Frame { start, pause: std::mem::take(&mut pause), dip });

            // A difference over three samples passes 3 to 13 kHz, and little of a vowel.
            let own = &samples[start..samples.len().min(start + FRAME)];
            let changes: Vec<f32> = own.windows(4).map(|four| four[3] - four[0]).collect();
            let tilt = decibels(variance(&changes)) - decibels(variance(own));
            hissed.push(hissed[hissed.len() - 1] + ((tilt + 7.0) / 6.0).clamp(0.0, 1.0));
        }
    }
    (frames, hissed)
}

fn units(sentences: &[&Sentence]) -> Vec<Unit> {
    let mut units: Vec<Unit> = Vec::new();
    for sentence in sentences {
        let sounds = sentence.words.iter().flat_map(|word| &word.sounds);
        for (sound, before) in sounds.zip(Break::before_sounds(&sentence.words)) {
            let hiss = match sound {
                Sound::English(_) => None,
                Sound::Han(syllable) => match syllable.pinyin.chars().next() {
                    Some('s' | 'x' | 'c' | 'q') => Some(0.42),
                    Some('z' | 'j') => Some(0.25),
                    Some('f' | 'h' | 'k' | 't' | 'p') => None,
                    _ => Some(0.0),
                },
            };
            // A syllable before a pause is drawn out.
            if let Some(last) = units.last_mut().filter(|_| before > Break::Word) {
                last.weight += 0.25;
            }
            units.push(Unit { before, weight: pace::weight(sound), hiss });
        }
    }
    if let Some(last) = units.last_mut() {
        last.weight += 0.25;
    }
    units
}

/// The first frame of each unit, then the number of frames.
fn divide(frames: &[Frame], hissed: &[f32], units: &[Unit]) -> Vec<usize> {
    let count = frames.len();
    let pace = count as f32 / units.iter().map(|unit| unit.weight).sum::<f32>();
    // For each unit: the first frame at which it may end, and its best length for each end.
    let mut choices: Vec<(usize, Vec<u16>)> = Vec::with_capacity(units.len());
    let (mut earliest, mut costs, mut even) = (0, vec![0.0], 0.0);
    for (index, unit) in units.iter().enumerate() {
        for (cost, frame) in costs.iter_mut().zip(&frames[earliest..]) {
            *cost -= fitness(unit.before, frame);
        }
        let usual = unit.weight * pace;
        even += f64::from(usual);
        let middle = if index + 1 == units.len() { count } else { count.min(even as usize) };
        let ends = middle.saturating_sub(REACH)..count.min(middle + REACH) + 1;
        let (mut best, mut lengths) = (vec![f32::INFINITY; ends.len()], vec![0; ends.len()]);
        // Every length up to the limit is tried, unless the speech is far longer than its script.
        let longest = (3.0 * usual) as usize + 3;
        for length in (0..=longest.min(u16::MAX.into())).step_by(longest / 200 + 1) {
            let stretch = ((length as f32 + 0.5) / (usual + 0.5)).ln() / SPREAD;
            // The tails are heavy, since a teacher may skip a word or add one.
            let oddness = 4.0 * (1.0 + stretch * stretch / 8.0).ln();
            let onset = (unit.hiss.unwrap_or(0.0) * length as f32).round() as usize;
            let trust = if unit.hiss.is_some() { HISS } else { 0.0 };
            let first = ends.start.max(earliest + length);
            for end in first..ends.end.min(earliest + costs.len() + length) {
                let (start, vowel) = (end - length, end - length + onset);
                let misheard = onset as f32 - 2.0 * hissed[vowel] + hissed[start] + hissed[end];
                // An empty unit would claim its neighbour's pause a second time.
                let empty = if length == 0 { 12.0 } else { 0.0 };
                let cost = costs[start - earliest] + oddness + trust * misheard + empty;
                if cost < best[end - ends.start] {
                    (best[end - ends.start], lengths[end - ends.start]) = (cost, length as u16);
                }
            }
        }
        choices.push((ends.start, lengths));
        (earliest, costs) = (ends.start, best);
    }

    let mut bounds = vec![count];
    for (earliest, lengths) in choices.iter().rev() {
        let end = bounds[bounds.len() - 1];
        let length = lengths.get(end.saturating_sub(*earliest)).copied().unwrap_or(0);
        bounds.push(end.saturating_sub(length.into()));
    }
    bounds.reverse();
    bounds
}

/// How well a unit that follows this break would start at this frame.
fn fitness(before: Break, frame: &Frame) -> f32 {
    let for_a_pause = match before {
        Break::None => 1.0,
        Break::Word => 3.0,
        Break::Item | Break::Comma => 7.0,
        Break::Clause | Break::Sentence => 9.0,
    };
    match frame.pause > 0.0 {
        true => DIP + for_a_pause * (frame.pause / 0.3).min(1.0),
        false => DIP * frame.dip,
    }
}
