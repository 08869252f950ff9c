//! Where a sound is speech and where it is silence, judged against its own level and noise.

use std::ops::Range;

use crate::units::SAMPLE_RATE;

/// Samples in one step: 10 ms.
pub const STEP: usize = SAMPLE_RATE as usize / 100;
/// Speech that is quieter than this, in dBFS, is a fault of whatever made it.
const FAINTEST: f32 = -55.0;

pub struct Envelope {
    /// Each step's power in dBFS.
    pub levels: Vec<f32>,
    /// The level of vowels.
    pub speech: f32,
    /// The level of the quietest stretches.
    pub noise: f32,
    threshold: f32,
}

impl Envelope {
    pub fn of(samples: &[f32]) -> Self {
        let levels: Vec<f32> = samples.chunks(STEP).map(|step| decibels(variance(step))).collect();
        let mut sorted = levels.clone();
        sorted.sort_by(f32::total_cmp);
        let rank = |levels: &[f32], percent: usize| {
            levels.get(levels.len() * percent / 100).copied().unwrap_or(decibels(0.0))
        };
        // Ranking only the louder steps keeps a long silence from passing for the speech.
        let loud = sorted.partition_point(|level| *level < rank(&sorted, 99) - 25.0);
        let (speech, noise) = (rank(&sorted[loud..], 75), rank(&sorted, 5));
        let threshold = (noise + 7.0).clamp(speech - 38.0, speech - 15.0);
        Self { levels, speech, noise, threshold }
    }

    pub fn is_silent(&self) -> bool {
        self.speech < FAINTEST
    }

    /// Whether a step holds speech. Steps past the end do not.
    pub fn is_heard(&self, step: usize) -> bool {
        self.levels.get(step).is_some_and(|level| *level > self.threshold)
    }

    /// The samples from the first sound to the last.
    pub fn heard(&self) -> Range<usize> {
        self.narrow(0..self.levels.len() * STEP)
    }

    /// A range of samples without the silence at its ends, unless it is all silence.
    pub fn narrow(&self, range: Range<usize>) -> Range<usize> {
        let steps = range.start / STEP..range.end.div_ceil(STEP);
        let mut heard = steps.filter(|step| self.is_heard(*step));
        let Some(first) = heard.next() else { return range };
        let last = heard.next_back().unwrap_or(first);
        (first * STEP).max(range.start)..((last + 1) * STEP).min(range.end)
    }

    /// The steps of each stretch of speech between pauses. The closure of a stop consonant is too
    /// short for a pause, a click is too short for speech, and a breath too faint.
    pub fn phrases(&self) -> Vec<Range<usize>> {
        const SHORTEST_PAUSE: usize = 10;
        const SHORTEST_SPEECH: usize = 6;
        let above = |step: usize, decibels: f32| self.levels[step] > self.speech - decibels;
        let mut phrases: Vec<Range<usize>> = Vec::new();
        for step in (0..self.levels.len()).filter(|&step| self.is_heard(step) && above(step, 29.0))
        {
            match phrases.last_mut() {
                Some(phrase) if step - phrase.end < SHORTEST_PAUSE => phrase.end = step + 1,
                _ => phrases.push(step..step + 1),
            }
        }
        phrases.retain(|phrase| {
            phrase.len() >= SHORTEST_SPEECH && phrase.clone().any(|step| above(step, 18.0))
        });
        phrases
    }

    /// Seconds of speech, without the pauses.
    pub fn seconds_spoken(&self) -> f32 {
        self.phrases().iter().map(Range::len).sum::<usize>() as f32 / 100.0
    }
}

/// The power without any constant offset.
pub fn variance(samples: &[f32]) -> f32 {
    let (sum, squares) =
        samples.iter().fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
    let count = samples.len().max(1) as f32;
    (squares / count - (sum / count).powi(2)).max(0.0)
}

pub fn decibels(power: f32) -> f32 {
    10.0 * (power + 1e-12).log10()
}
