//! Changes the pace of speech but not its pitch, for a service that cannot.
//!
//! Short overlapping pieces are laid down closer together or further apart than they were taken,
//! each moved a little to where its waveform best continues the last one (WSOLA).

use std::f32::consts::PI;

use crate::units::SAMPLE_RATE;

/// Half a piece: 15 ms.
const HOP: usize = SAMPLE_RATE as usize * 15 / 1000;
/// Half the period of the lowest voice, at 62 Hz.
const SEARCH: usize = SAMPLE_RATE as usize / 125;
/// Pitch lies far below the sample rate, so a first search looks at every so many samples.
const COARSE: usize = 6;

pub fn stretch(samples: Vec<f32>, speed: f32) -> Vec<f32> {
    if speed == 1.0 {
        return samples;
    }
    let length = (samples.len() as f64 / f64::from(speed)) as usize;
    let mut input = samples;
    input.resize(input.len() + 4 * HOP + 2 * SEARCH, 0.0);
    let rise: Vec<f32> =
        (0..HOP).map(|at| 0.5 - 0.5 * (PI * at as f32 / HOP as f32).cos()).collect();
    let (mut output, mut sequel) = (Vec::with_capacity(length + HOP), 0);
    while output.len() < length {
        let due = (output.len() as f64 * f64::from(speed)) as usize;
        let old = &input[sequel..sequel + HOP];
        let near = |centre: usize, reach| centre.saturating_sub(reach)..=centre + reach;
        let rough = likest(old, &input, near(due, SEARCH).step_by(COARSE));
        let start = likest(old, &input, near(rough, COARSE - 1));
        let pairs = old.iter().zip(&input[start..]).zip(&rise);
        output.extend(pairs.map(|((old, new), rise)| old + (new - old) * rise));
        sequel = start + HOP;
    }
    output.truncate(length);
    output
}

fn likest(piece: &[f32], input: &[f32], starts: impl Iterator<Item = usize>) -> usize {
    let likeness = |start: usize| {
        let (mut product, mut power) = (0.0, 1e-9f32);
        for at in (0..HOP).step_by(COARSE) {
            product += piece[at] * input[start + at];
            power += input[start + at] * input[start + at];
        }
        (product / power.sqrt(), start)
    };
    starts.map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, start)| start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_length_changes_and_the_pitch_and_level_do_not() {
        let tone: Vec<f32> = (0..48_000).map(|at| (at as f32 * PI * 2.0 / 240.0).sin()).collect();
        for speed in [0.5, 0.8, 1.3, 2.0] {
            let output = stretch(tone.clone(), speed);
            assert!(output.len().abs_diff((48_000.0 / speed) as usize) <= 1);
            let middle = &output[2400..21_600];
            let cycles = middle.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
            assert!(cycles.abs_diff(80) <= 1, "{cycles} cycles at {speed}");
            assert!(middle.chunks(240).all(|cycle| cycle.iter().any(|sample| *sample > 0.98)));
        }
    }
}
