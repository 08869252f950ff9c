//! Speech from an outside service. Nothing that it sends is trusted until its length and level fit
//! the sentence: a service can answer 200 with silence, half a sentence, or the sentence twice.

mod cosyvoice;
mod openai;

use std::ops::RangeInclusive;
use std::time::Duration;

use reqwest::blocking::multipart::Part;

use self::cosyvoice::CosyVoice;
use self::openai::OpenAi;
use super::align::align;
use super::clip::Clip;
use super::envelope::Envelope;
use super::narrator::Engine;
use super::own::{self, Sample};
use super::pace;
use crate::config::{Tts, VoiceSettings};
use crate::error::{Fault, Result};
use crate::script::{Language, Sentence};
use crate::services::http::{Http, Limits};
use crate::store::Key;

const NAME: &str = "语音服务";
/// A cloning model on a machine without a GPU takes minutes over a few sentences at once.
const LIMITS: Limits = Limits { timeout: Duration::from_secs(300), reply_bytes: 64 << 20 };
const ATTEMPTS: usize = 3;
/// Speech may take this share of its usual time, give or take [`SLACK_SECONDS`].
const PLAUSIBLE: RangeInclusive<f32> = 0.65..=1.6;
const SLACK_SECONDS: f32 = 0.3;

/// A way of asking for speech.
trait Protocol: Send + Sync {
    fn http(&self) -> &Http;
    fn identity(&self) -> Key;
    fn workers(&self) -> usize;
    /// Samples at the program's rate, at the chosen speed.
    fn request(&self, text: &str) -> Result<Vec<f32>>;
}

pub struct Service {
    protocol: Box<dyn Protocol>,
    speed: f32,
}

impl Service {
    pub fn new(settings: &VoiceSettings, language: Language) -> Result<Self> {
        let sample = settings.voice.as_deref().map(own::load).transpose()?.flatten();
        let protocol: Box<dyn Protocol> = match settings.engine {
            Tts::Cosyvoice => Box::new(CosyVoice::new(settings, language, sample)?),
            _ => Box::new(OpenAi::new(settings, language, sample)?),
        };
        Ok(Self { protocol, speed: settings.speed })
    }

    fn flaw(&self, envelope: &Envelope, sentence: &Sentence) -> Option<String> {
        let (usual, seconds) =
            (pace::seconds(&sentence.words) / self.speed, envelope.seconds_spoken());
        let (least, most) = pace::seconds_either_way(&sentence.words);
        let (least, most) = (least / self.speed, most / self.speed);
        let lengths = format!("有 {seconds:.1} 秒，应在 {usual:.1} 秒左右");
        if envelope.is_silent() || seconds == 0.0 {
            Some("没有声音".to_owned())
        } else if seconds < least * PLAUSIBLE.start() - SLACK_SECONDS / 2.0 {
            Some(format!("太短，像是没读完（{lengths}）"))
        } else if seconds > most * PLAUSIBLE.end() + SLACK_SECONDS {
            Some(format!("太长，像是读重了（{lengths}）"))
        } else {
            None
        }
    }
}

impl Engine for Service {
    fn identity(&self) -> Key {
        self.protocol.identity()
    }

    fn workers(&self) -> usize {
        self.protocol.workers()
    }

    fn is_exact(&self) -> bool {
        false
    }

    fn speak(&self, sentence: &Sentence) -> Result<Clip> {
        let mut last_flaw = String::new();
        for _ in 0..ATTEMPTS {
            let samples = self.protocol.request(sentence.dictation().trim())?;
            let envelope = Envelope::of(&samples);
            if let Some(flaw) = self.flaw(&envelope, sentence) {
                last_flaw = flaw;
                continue;
            }
            let mut clip = Clip { sounds: align(&samples, &envelope, &[sentence]), samples };
            clip.trim(envelope.heard());
            return Ok(clip);
        }
        let what = format!("读“{}”试了 {ATTEMPTS} 次，都{last_flaw}", sentence.written().trim());
        let hint = "请查看服务的日志，或把这句话改写一下，再运行同一条命令；已完成的部分都还在";
        Err(self.protocol.http().fault("bad_speech", &what).hint(hint).into())
    }
}

impl Sample {
    fn key(&self) -> Key {
        Key::of(&(&self.text, Key::of_bytes(&self.wav)))
    }

    fn file(&self) -> Part {
        let file = Part::bytes(self.wav.clone()).file_name("sample.wav");
        file.mime_str("audio/wav").expect("the type is a constant")
    }
}

fn wrong_setting(message: &str, hint: &str) -> anyhow::Error {
    Fault::usage("bad_voice_setting", message).hint(hint).into()
}
