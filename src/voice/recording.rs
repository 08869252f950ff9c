//! A teacher's own recording of a slide, in place of synthesis.

use std::path::Path;

use super::align::align;
use super::clip::{Clip, MARGINS};
use super::envelope::{Envelope, STEP};
use super::narration::{CLOSING, LEAD_IN};
use super::{Narration, pace};
use crate::error::{Fault, Result};
use crate::media;
use crate::script::Script;

/// Kept around the speech: a room's hush should fade well away from the words.
const BREATH: usize = 20 * STEP;

/// The recording without the wait at its ends, and the script's words matched to it.
pub fn from_recording(path: &Path, script: &Script) -> Result<Narration> {
    let samples = media::decode_audio(path)?;
    let envelope = Envelope::of(&samples);
    let phrases = envelope.phrases();
    let (Some(first), Some(last), false) = (phrases.first(), phrases.last(), envelope.is_silent())
    else {
        let fault = Fault::input("silent_recording", "录音里几乎没有声音").file(path);
        return Err(fault.hint("请重录；删掉这个文件，这一页就改用合成的语音").into());
    };
    let sentences: Vec<_> = script.sentences().collect();
    if envelope.seconds_spoken() < 0.3 * pace::seconds(script.words()) {
        let fault = Fault::input("short_recording", "录音比这一页的讲稿短得多，字幕对不上");
        let hint = "请重录，或者把 scripts.json 里这一页的讲稿改成录音里说的话";
        return Err(fault.file(path).hint(hint).into());
    }
    let mut clip = Clip { sounds: align(&samples, &envelope, &sentences), samples };
    let (start, lead_in) = match media::probe(path)?.video {
        // A camera's sound must stay in step with its picture.
        Some(_) => (0, 0),
        None => ((first.start * STEP).saturating_sub(BREATH), LEAD_IN + MARGINS - BREATH),
    };
    clip.keep(start..last.end * STEP + BREATH);
    clip.level()?;
    let mut whole = Clip::default();
    whole.append(clip, lead_in);
    whole.samples.resize(whole.samples.len() + CLOSING - BREATH, 0.0);
    Ok(Narration::of(script, whole, false))
}
