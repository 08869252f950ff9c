//! The teacher's own voices: a short recording and its words, kept for a service to clone.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::catalogue::{self, Voice};
use super::clip::Clip;
use super::envelope::Envelope;
use super::{pace, wav};
use crate::config::data_folder;
use crate::error::{Fault, Result};
use crate::script::{self, Lexicon};
use crate::units::Samples;
use crate::{media, store};

const VERSION: u32 = 1;
const RECORD: &str = "voice.json";
const SOUND: &str = "sample.wav";
/// CosyVoice breaks off on a longer sample, and clones badly from a shorter one.
const SECONDS: RangeInclusive<f64> = 3.0..=30.0;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    text: String,
}

pub(super) struct Sample {
    pub text: String,
    pub wav: Vec<u8>,
}

/// The folder in which the voice of this name is, or would be, kept.
pub fn stored(name: &str) -> PathBuf {
    data_folder().join("voices").join(store::file_name(name))
}

/// Checks a recording of someone saying `text`, and keeps it. The caller has asked for consent.
pub fn add(name: &str, sample: &Path, text: &str) -> Result<Voice> {
    if store::file_name(name) != name || catalogue::built_in(name).is_some() {
        let fault = Fault::usage("bad_voice_name", format!("“{name}”不能用作声音的名字"));
        let hint = "名字要能用作文件名，且不与内置声音重名，如 王老师";
        return Err(fault.hint(hint).into());
    }
    let mut clip = Clip { samples: media::decode_audio(sample)?, sounds: Vec::new() };
    let envelope = Envelope::of(&clip.samples);
    clip.trim(envelope.heard());
    let words = script::read(text, script::language(text), &Lexicon::default())?;
    if let Some((problem, hint)) = problem(&clip, &envelope, pace::seconds(words.words())) {
        return Err(Fault::input("bad_sample", problem).file(sample).hint(hint).into());
    }
    clip.level()?;
    let record = Record { version: VERSION, text: text.trim().to_owned() };
    store::write(&stored(name).join(SOUND), &wav(&clip.samples))?;
    store::json::write(&stored(name).join(RECORD), &record)?;
    Ok(describe(name, &record))
}

/// What would spoil a clone, and how to mend it.
fn problem(clip: &Clip, envelope: &Envelope, usual_seconds: f32) -> Option<(String, &'static str)> {
    let seconds = Samples(clip.samples.len() as u64).seconds();
    let clipped = clip.samples.iter().filter(|sample| sample.abs() > 0.99).count();
    Some(if envelope.is_silent() {
        ("录音里几乎没有声音".into(), "请检查麦克风，离手机一拳远重录")
    } else if !SECONDS.contains(&seconds) {
        (
            format!("录音里的话有 {seconds:.1} 秒，要在 3 到 30 秒之间"),
            "请重录两三句话，10 秒左右最好",
        )
    } else if clipped * 100 > clip.samples.len() {
        ("录音太响，已经破音".into(), "请离麦克风远一些重录")
    } else if envelope.speech - envelope.noise < 15.0 {
        ("录音的背景太吵".into(), "请在安静的房间里重录，关掉风扇和音乐")
    } else if !(0.5..=2.0).contains(&(envelope.seconds_spoken() / usual_seconds)) {
        ("--text 的字数和录音的长短对不上".into(), "请把录音里说的话一字不差地写在 --text 里")
    } else {
        return None;
    })
}

pub(super) fn load(name: &str) -> Result<Option<Sample>> {
    let path = stored(name).join(RECORD);
    if !path.is_file() {
        return Ok(None);
    }
    let text = record(&path)?.text;
    Ok(Some(Sample { text, wav: store::read(&path.with_file_name(SOUND), 20 << 20)? }))
}

fn record(path: &Path) -> Result<Record> {
    let value: serde_json::Value = store::json::read(path)?;
    if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
        return Err(Fault::newer_format(path).into());
    }
    store::json::read(path)
}

pub(super) fn list() -> Vec<Voice> {
    let folders = fs::read_dir(data_folder().join("voices")).into_iter().flatten().flatten();
    let voice = |folder: fs::DirEntry| {
        Some(describe(folder.file_name().to_str()?, &record(&folder.path().join(RECORD)).ok()?))
    };
    let mut voices: Vec<_> = folders.filter_map(voice).collect();
    voices.sort_by(|a, b| a.name.cmp(&b.name));
    voices
}

fn describe(name: &str, record: &Record) -> Voice {
    Voice {
        name: name.to_owned(),
        description: "自己的声音，需要 --tts cosyvoice 或 --tts openai".to_owned(),
        language: script::language(&record.text),
        default: false,
        own: true,
    }
}
