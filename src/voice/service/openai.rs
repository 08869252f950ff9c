//! Any service with OpenAI's `/audio/speech`, and SiliconFlow's upload of a voice to clone.

use std::sync::{Mutex, PoisonError};

use reqwest::Url;
use reqwest::blocking::multipart::Form;
use serde_json::{Value, json};

use super::{LIMITS, NAME, Protocol, Sample, wrong_setting};
use crate::config::VoiceSettings;
use crate::error::{Fault, Result};
use crate::media;
use crate::script::Language;
use crate::services::http::{Http, Reply};
use crate::store::Key;
use crate::units::SAMPLE_RATE;
use crate::voice::{catalogue, wav};

const SILICONFLOW_MODEL: &str = "FunAudioLLM/CosyVoice2-0.5B";
const KOKORO_MODEL: &str = "kokoro";
const KOKORO_PORT: u16 = 8880;
/// What this API means by bare samples.
const PCM_RATE: u32 = 24_000;

pub struct OpenAi {
    http: Http,
    url: String,
    model: String,
    voice: String,
    sample: Option<Sample>,
    /// The service's name for the sample, once it is uploaded.
    uploaded: Mutex<Option<String>>,
    speed: f32,
}

impl OpenAi {
    pub fn new(
        settings: &VoiceSettings,
        language: Language,
        sample: Option<Sample>,
    ) -> Result<Self> {
        let Some(url) = settings.url.clone() else {
            let hint =
                "请加上 --tts-url，如 https://api.siliconflow.cn/v1 或 http://127.0.0.1:8880/v1";
            return Err(wrong_setting("--tts openai 需要语音服务的地址", hint));
        };
        let http = Http::new(NAME, &url, settings.key.clone(), LIMITS)?;
        let address = Url::parse(url.trim())?;
        let model = match settings.model.as_deref() {
            Some(model) => model,
            None if address.domain().is_some_and(|host| host.contains("siliconflow")) => {
                SILICONFLOW_MODEL
            }
            None if address.port() == Some(KOKORO_PORT) => KOKORO_MODEL,
            None => "tts-1",
        };
        let hosted_cosyvoice = model.starts_with("FunAudioLLM/");
        let voice = match settings.voice.as_deref() {
            Some(voice) if hosted_cosyvoice && !voice.contains(':') => format!("{model}:{voice}"),
            Some(voice) => voice.to_owned(),
            None if hosted_cosyvoice => format!("{model}:anna"),
            None if model == KOKORO_MODEL => catalogue::choose(None, language)?.name.clone(),
            None => "alloy".to_owned(),
        };
        // Kokoro's names start with their language, and its server gives OpenAI's to English voices.
        let english = ["af_", "am_", "bf_", "bm_"].iter().any(|prefix| voice.starts_with(prefix))
            || model == KOKORO_MODEL && !voice.contains('_');
        if english && language == Language::Chinese && sample.is_none() {
            return Err(catalogue::english_only(&voice).into());
        }
        let (model, speed) = (model.to_owned(), settings.speed);
        Ok(Self { http, url, model, voice, sample, uploaded: Mutex::new(None), speed })
    }

    fn voice(&self) -> Result<String> {
        let Some(sample) = &self.sample else { return Ok(self.voice.clone()) };
        let mut uploaded = self.uploaded.lock().unwrap_or_else(PoisonError::into_inner);
        match &*uploaded {
            Some(uri) => Ok(uri.clone()),
            None => Ok(uploaded.insert(self.upload(sample)?).clone()),
        }
    }

    fn upload(&self, sample: &Sample) -> Result<String> {
        let reply = self.http.send(|| {
            // The name must be ASCII, and need not tell the service who the teacher is.
            let form = Form::new()
                .text("model", self.model.clone())
                .text("customName", format!("zhike-{}", &sample.key().as_str()[..16]))
                .text("text", sample.text.clone())
                .part("file", sample.file());
            self.http.post("uploads/audio/voice").multipart(form)
        })?;
        let answer: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        match answer["uri"].as_str() {
            Some(uri) if reply.is_success() => Ok(uri.to_owned()),
            _ if matches!(reply.status, 404 | 405) => {
                let fault = self.http.fault("no_cloning", "不支持上传声音来克隆");
                Err(fault.hint("请改用 SiliconFlow 或 --tts cosyvoice，或换一个现成的声音").into())
            }
            _ => Err(self.refusal(&reply).into()),
        }
    }

    fn refusal(&self, reply: &Reply) -> Fault {
        self.http.refusal(reply).hint(match reply.status {
            401 | 403 => "请检查语音服务的密钥（ZHIKE_TTS_KEY）和账户余额".to_owned(),
            402 | 429 => "请检查账户的余额和限额，稍后再运行同一条命令".to_owned(),
            500.. => "请稍后再运行同一条命令；已完成的部分都还在".to_owned(),
            _ => format!(
                "请检查地址（通常以 /v1 结尾），以及服务有没有模型“{}”和声音“{}”",
                self.model, self.voice
            ),
        })
    }
}

impl Protocol for OpenAi {
    fn http(&self) -> &Http {
        &self.http
    }

    fn identity(&self) -> Key {
        let sample = self.sample.as_ref().map(Sample::key);
        Key::of(&("openai", &self.url, &self.model, &self.voice, sample))
    }

    fn workers(&self) -> usize {
        6
    }

    fn request(&self, text: &str) -> Result<Vec<f32>> {
        let body = json!({
            "model": self.model,
            "input": text,
            "voice": self.voice()?,
            "response_format": "wav",
            "speed": (f64::from(self.speed) * 1000.0).round() / 1000.0,
        });
        let reply = self.http.send(|| self.http.post("audio/speech").json(&body))?;
        let is_text = reply.body.starts_with(b"{") || reply.body.starts_with(b"<");
        if !reply.is_success() || is_text && str::from_utf8(&reply.body).is_ok() {
            return Err(self.refusal(&reply).into());
        }
        decode(reply.body)
    }
}

/// Services do not all send the format that was asked for. A broken file gives no samples, and so
/// is asked for again like any other silence.
fn decode(mut body: Vec<u8>) -> Result<Vec<f32>> {
    match body[..] {
        [b'R', b'I', b'F', b'F', ..] => wav::mend_length(&mut body),
        [b'I', b'D', b'3', ..]
        | [b'O', b'g', b'g', b'S', ..]
        | [b'f', b'L', b'a', b'C', ..]
        | [_, _, _, _, b'f', b't', b'y', b'p', ..]
        | [0xFF, 0xE2 | 0xE3 | 0xF1..=0xF3 | 0xF9..=0xFB, ..] => {}
        _ => return media::resample(&wav::from_pcm(&body), PCM_RATE, SAMPLE_RATE),
    }
    Ok(media::decode_audio_bytes(body).unwrap_or_default())
}
