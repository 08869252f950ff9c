//! How long a lesson will take to say, judged before any of it is spoken.

use super::Outline;
use super::words::pattern;
use crate::error::{Fault, Result};

pub const DEFAULT_MINUTES: f32 = 5.0;
const MINUTES: std::ops::RangeInclusive<f32> = 0.5..=120.0;

// Seconds, fitted to the built-in voice.
const SYLLABLE: f32 = 0.203;
const COMMA: f32 = 0.15;
const FULL_STOP: f32 = 0.35;
/// The quiet at both ends of a slide.
const SLIDE: f32 = 1.1;
/// Of an ordinary script. Models count punctuation among a text's characters, and so does this.
const CHARACTERS_A_SECOND: f32 = 4.8;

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
        let speaking = (self.seconds() - slides as f32 * SLIDE).max(self.seconds() / 2.0);
        speaking * self.speed * CHARACTERS_A_SECOND
    }
}

/// The expected length of the outline's video.
pub fn seconds(outline: &Outline, speed: f32) -> f32 {
    outline.slides.iter().map(|slide| speech_seconds(&slide.script, speed) + SLIDE).sum()
}

pub fn speech_seconds(script: &str, speed: f32) -> f32 {
    let marks = pattern!(r"【(?:停顿([0-9.]+)秒|下一步|读[：:][^】]*)】");
    let pauses = marks.captures_iter(script).filter_map(|m| m.get(1)?.as_str().parse::<f32>().ok());
    let seconds = |c: char| match c {
        '0'..='9' => 1.3 * SYLLABLE,
        '%' | '℃' | '°' => 2.5 * SYLLABLE,
        'a'..='z' => 0.4 * SYLLABLE,
        '，' | '、' | '：' | '（' | ',' => COMMA,
        '。' | '！' | '？' | '；' => FULL_STOP,
        _ if c.is_alphanumeric() => SYLLABLE,
        _ => 0.0,
    };
    let spoken: f32 = marks.split(script).flat_map(str::chars).map(seconds).sum();
    pauses.sum::<f32>() + spoken / speed
}
