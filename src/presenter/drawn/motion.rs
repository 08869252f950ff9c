//! The pose in each frame: the lips, and the blinks, nods and breathing that keep a drawing alive.
//!
//! Every changed frame costs an encode, so slow movement waits for a frame in which the mouth or
//! the eyes change anyway. A slide starts and ends in the neutral pose, and a cut does not jump.

use std::f32::consts::PI;

use fastrand::Rng;

use super::lips::{self, Mouth};
use crate::presenter::loudness;
use crate::voice::Narration;

/// Frames over which the head leaves the neutral pose, and returns to it.
const SETTLE: f32 = 14.0;
const BREATH: f32 = 105.0;
/// Frames that a turn of the head takes, and a nod.
const TURN: usize = 18;
const NOD: usize = 16;
/// The head is redrawn for its own sake once it lags this far behind its path.
const LAG: f32 = 0.17;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Eyes {
    #[default]
    Open,
    Half,
    Closed,
}

/// Each is a share of its full movement; tilt and turn go both ways.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Posture {
    pub nod: f32,
    pub tilt: f32,
    pub turn: f32,
    pub brows: f32,
    pub breath: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pose {
    pub mouth: Mouth,
    pub eyes: Eyes,
    pub posture: Posture,
}

/// One pose for each frame of the speech, and then the neutral one.
pub fn plan(narration: &Narration) -> Vec<Pose> {
    let levels = loudness::levels(&narration.samples);
    let mouths = lips::follow(&narration.sounds, &levels);
    let mut random = Rng::with_seed(narration.samples.len() as u64);
    let eyes = blinks(mouths.len(), &mut random);
    let path = postures(&mouths, &levels, &mut random);

    let mut shown = Pose::default();
    let poses = mouths.into_iter().zip(eyes).zip(path).map(|((mouth, eyes), posture)| {
        let due = (mouth, eyes) != (shown.mouth, shown.eyes)
            || posture == Posture::default()
            || posture.distance(shown.posture) > LAG;
        shown = Pose { mouth, eyes, posture: if due { posture } else { shown.posture } };
        shown
    });
    poses.chain([Pose::default()]).collect()
}

impl Posture {
    fn distance(self, other: Self) -> f32 {
        let parts = |of: Self| [of.nod, of.tilt, of.turn, of.brows / 2.0, of.breath / 2.0];
        parts(self).into_iter().zip(parts(other)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }
}

fn blinks(length: usize, random: &mut Rng) -> Vec<Eyes> {
    const BLINK: [Eyes; 4] = [Eyes::Half, Eyes::Closed, Eyes::Closed, Eyes::Half];
    let mut eyes = vec![Eyes::Open; length];
    let mut start = random.usize(20..60);
    while start + 2 * BLINK.len() < length {
        eyes[start..][..BLINK.len()].copy_from_slice(&BLINK);
        start += random.usize(55..130);
    }
    eyes
}

fn postures(mouths: &[Mouth], levels: &[f32], random: &mut Rng) -> Vec<Posture> {
    let length = mouths.len();
    let mut path = vec![Posture::default(); length];
    // Like a speaker, the head takes a new angle as a phrase begins, and nods on a stress in it.
    let (mut from, mut to, mut began) = ([0.0f32; 2], [0.0f32; 2], 0);
    for frame in 1..length {
        let speaking = mouths[frame] != Mouth::Rest;
        let opening = speaking && mouths[frame - 1] == Mouth::Rest;
        let since = frame - began;
        if opening && (began == 0 || since > 2 * NOD + 8) || speaking && since > 80 {
            let side = if to[0] > 0.0 { -1.0 } else { 1.0 };
            (from, to, began) = (to, [side * random.f32(), random.f32() * 2.0 - 1.0], frame);
            let stress = (frame..length.min(frame + NOD + 8))
                .max_by(|&a, &b| levels[a].total_cmp(&levels[b]))
                .unwrap_or(frame);
            let (depth, raised) = (0.45 + 0.55 * random.f32(), random.u8(..3) == 0);
            let start = stress.saturating_sub(NOD / 2).max(frame);
            for (step, posture) in path[start..].iter_mut().take(NOD).enumerate() {
                let swing = bump(step as f32 / NOD as f32);
                posture.nod = depth * swing;
                posture.brows = if raised { (swing * 1.6).min(1.0) } else { 0.0 };
            }
        }
        let turned = ease((frame - began) as f32 / TURN as f32);
        [path[frame].tilt, path[frame].turn] = [0, 1].map(|i| from[i] + (to[i] - from[i]) * turned);
    }

    let breaths = (length as f32 / BREATH).round();
    for (frame, posture) in path.iter_mut().enumerate() {
        let free = ease(frame.min(length - 1 - frame) as f32 / SETTLE);
        // In steps, so that a head which has nearly stopped is not redrawn.
        let steps = |value: f32, count: f32| (value * free * count).round() / count;
        *posture = Posture {
            nod: steps(posture.nod, 16.0),
            tilt: steps(posture.tilt, 16.0),
            turn: steps(posture.turn, 16.0),
            brows: steps(posture.brows, 4.0),
            breath: steps(bump(breaths * frame as f32 / length as f32), 4.0),
        };
    }
    path
}

/// From 0 up to 1 and back, once for each whole `phase`.
fn bump(phase: f32) -> f32 {
    (phase * PI).sin().powi(2)
}

/// From 0 to 1, starting and stopping gently.
fn ease(phase: f32) -> f32 {
    bump(phase.min(1.0) / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Phrases of two seconds, with a pause before each.
    fn speech(frames: usize) -> Narration {
        let level = |sample: usize| match sample / loudness::FRAME % 60 {
            ..10 => 0.0,
            frame => [0.05, 0.05, 0.3, 0.3, 0.3][frame % 5],
        };
        let tone = |sample: usize| level(sample) * (sample as f32 * 0.05).sin();
        let samples = (0..frames * loudness::FRAME).map(tone).collect();
        Narration { samples, ..Narration::default() }
    }

    #[test]
    fn any_slide_starts_and_ends_in_the_neutral_pose() {
        for frames in [0, 1, 2, 5, 68, 125, 490] {
            let poses = plan(&speech(frames));
            assert_eq!(poses[0], Pose::default());
            assert_eq!(poses[frames.saturating_sub(1)], Pose::default(), "{frames}");
        }
    }

    #[test]
    fn it_blinks_nods_and_breathes_in_few_frames_and_without_jumps() {
        let poses = plan(&speech(1500));
        let count = |test: fn(Pose, Pose) -> bool| {
            poses.windows(2).filter(|pair| test(pair[0], pair[1])).count()
        };
        assert!((11..28).contains(&count(|a, b| a.eyes == Eyes::Closed && b.eyes == Eyes::Half)));
        assert!(count(|a, b| a.posture.nod == 0.0 && b.posture.nod > 0.0) >= 15);
        assert!(count(|a, b| a.posture.breath < 1.0 && b.posture.breath == 1.0) >= 12);
        assert_eq!(count(|a, b| a.posture.distance(b.posture) > 0.65), 0);
        assert!(count(|a, b| a != b) < poses.len() * 6 / 10);
    }
}
