//! Subtitles as SRT and WebVTT files, in which a teacher's text stays text.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::script::Cue;
use crate::units::Samples;

/// SRT has no escapes, and players read these as tags, styles, line breaks or a cue's times.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<[^<>]*>|\{[^{}]*\}|\\[nNh]|-->").expect("the pattern is a constant")
});

/// An invisible word joiner goes into whatever a player would take for markup.
pub fn srt(cues: &[Cue]) -> String {
    fn defuse(text: &str) -> String {
        let defused = MARKUP.replace_all(text, |found: &Captures| {
            let (first, rest) = found[0].split_at(1);
            // Braces hide their content only as `{\style}` or `{y:style}`.
            let plain = first == "{" && !rest.starts_with('\\') && rest.get(1..2) != Some(":");
            format!("{first}{}{}", if plain { "" } else { "\u{2060}" }, defuse(rest))
        });
        defused.into_owned()
    }
    blocks(cues, ',', defuse)
}

pub fn vtt(cues: &[Cue]) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("WEBVTT\n\n{}", blocks(cues, '.', escape))
}

fn blocks(cues: &[Cue], point: char, escape: impl Fn(&str) -> String) -> String {
    let time = |moment: Samples| {
        let (seconds, millis) = (moment.millis() / 1000, moment.millis() % 1000);
        let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
        format!("{hours:02}:{minutes:02}:{seconds:02}{point}{millis:03}")
    };
    // An empty line would end the cue.
    let lines = cues.iter().map(|cue| (&cue.span, cue.text.replace(char::is_control, " ")));
    let lines = lines.filter(|(_, text)| !text.trim().is_empty());
    let block = |(number, (span, text)): (u32, (&std::ops::Range<Samples>, String))| {
        format!(
            "{number}\n{} --> {}\n{}\n\n",
            time(span.start),
            time(span.end),
            escape(text.trim())
        )
    };
    (1..).zip(lines).map(block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cue(start: u64, text: &str) -> Cue {
        let span = Samples::from_millis(start)..Samples::from_millis(start + 1500);
        Cue { span, text: text.to_owned() }
    }

    #[test]
    fn cues_are_numbered_and_timed_past_the_hour() {
        let cues = [cue(40, "同学们好"), cue(2000, " "), cue(7_259_007, "下\n课")];
        assert_eq!(
            srt(&cues),
            "1\n00:00:00,040 --> 00:00:01,540\n同学们好\n\n2\n02:00:59,007 --> 02:01:00,507\n下 课\n\n"
        );
        assert!(vtt(&cues).starts_with("WEBVTT\n\n1\n00:00:00.040 --> 00:00:01.540\n同学们好\n\n"));
    }

    #[test]
    fn text_that_is_no_markup_is_left_byte_for_byte() {
        for text in ["a<b", "3<5", "集合{1,2}", r"D:\课件", "R&D", "a->b"] {
            assert_eq!(srt(&[cue(0, text)]).lines().nth(2), Some(text));
        }
    }
}
