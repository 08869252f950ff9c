//! How long a lesson will take to say, judged before any of it is spoken.

use super::Outline;
use super::words::pattern;
use crate::error::{Fault, Result};

pub const DEFAULT_MINUTES: f32 = 5.0;
const MINUTES: std::ops::RangeInclusive<f32> = 0.5..=120.0;

/// Of the built-in voice, with its pauses at punctuation.
const SYLLABLES_A_SECOND: f32 = 4.0;
/// The quiet at both ends of a slide.
pub const SLIDE_SECONDS: f32 = 1.0;
/// Models count punctuation among a text's characters.
const CHARACTERS_A_SYLLABLE: f32 = 1.1;

/// The length that a lesson should have.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    pub minutes: f32,
    /// Whether the user named it.
    pub asked: bool,
    pub speed: f32,
}

impl Target {
    pub fn new(minutes: Option<f32>, speed: f32) -> Result<Self> {
        if minutes.is_some_and(|minutes| !MINUTES.contains(&minutes)) {
            let message = format!("--minutes 要在 {} 到 {} 之间", MINUTES.start(), MINUTES.end());
            return Err(Fault::usage("bad_minutes", message).hint("更长的内容请分成几节课").into());
        }
        Ok(Self { minutes: minutes.unwrap_or(DEFAULT_MINUTES), asked: minutes.is_some(), speed })
    }

    pub fn seconds(self) -> f32 {
        self.minutes * 60.0
    }

    /// About two slides a minute; a long lesson dwells longer on each, so its plan fits one reply.
    pub fn slides(self) -> usize {
        (4.6 * self.minutes.sqrt()).min(2.0 + 2.0 * self.minutes).round().clamp(3.0, 40.0) as usize
    }

    /// The characters of script, punctuation included, that fill a lesson of so many slides.
    pub fn characters(self, slides: usize) -> f32 {
        let speaking = (self.seconds() - slides as f32 * SLIDE_SECONDS).max(self.seconds() / 2.0);
        speaking * self.speed * SYLLABLES_A_SECOND * CHARACTERS_A_SYLLABLE
    }
}

/// The expected length of the outline's video.
pub fn seconds(outline: &Outline, speed: f32) -> f32 {
    outline.slides.iter().map(|slide| speech_seconds(&slide.script, speed) + SLIDE_SECONDS).sum()
}

pub fn speech_seconds(script: &str, speed: f32) -> f32 {
    let marks = pattern!(r"【(?:停顿([0-9.]+)秒|下一步|读[：:][^】]*)】");
    let pauses = marks.captures_iter(script).filter_map(|m| m.get(1)?.as_str().parse::<f32>().ok());
    let syllables = |c: char| match c {
        '0'..='9' => 1.3,
        '%' | '℃' | '°' => 2.5,
        'A'..='Z' => 1.0,
        'a'..='z' => 0.4,
        _ => f32::from(c.is_alphanumeric()),
    };
    let spoken: f32 = marks.split(script).flat_map(str::chars).map(syllables).sum();
    pauses.sum::<f32>() + spoken / SYLLABLES_A_SECOND / speed
}
