//! How loud the speech is in each frame, which finds its pauses whatever voice made it.

use crate::units::Frames;
use crate::voice::{Envelope, STEP};

pub const FRAME: usize = Frames(1).samples().0 as usize;
const STEPS: usize = FRAME / STEP;
/// A vowel's dying echo is heard, but the mouth has closed by then.
const FAINTEST: f32 = 0.03;

/// One level for each frame: 1 for an ordinary vowel, and exactly 0 in silence.
pub fn levels(samples: &[f32]) -> Vec<f32> {
    let envelope = Envelope::of(samples);
    let level = |frame: usize| {
        let heard = (frame * STEPS..(frame + 1) * STEPS).filter(|&step| envelope.is_heard(step));
        let heard = heard.map(|step| 10f32.powf((envelope.levels[step] - envelope.speech) / 20.0));
        let heard = heard.filter(|&level| level > FAINTEST);
        let (count, sum) = heard.fold((0, 0.0), |(count, sum), level| (count + 1, sum + level));
        if 2 * count >= STEPS && !envelope.is_silent() { sum / STEPS as f32 } else { 0.0 }
    };
    (0..samples.len().div_ceil(FRAME)).map(level).collect()
}
