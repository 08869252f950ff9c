//! CosyVoice's own FastAPI server: a form goes in, and bare samples stream out.

use reqwest::blocking::multipart::Form;

use super::{LIMITS, NAME, Protocol, Sample, wrong_setting};
use crate::config::VoiceSettings;
use crate::error::{Fault, Result};
use crate::media;
use crate::script::Language;
use crate::services::http::Http;
use crate::store::Key;
use crate::units::SAMPLE_RATE;
use crate::voice::stretch::stretch;
use crate::voice::wav::from_pcm;

const URL: &str = "http://127.0.0.1:50000";
/// Version 3 expects an instruction before the sample's words.
const INSTRUCTION: &str = "You are a helpful assistant.<|endofprompt|>";

pub struct CosyVoice {
    http: Http,
    url: String,
    version: u8,
    speaker: Speaker,
    speed: f32,
}

enum Speaker {
    Preset(String),
    Cloned(Sample),
}

impl CosyVoice {
    pub fn new(
        settings: &VoiceSettings,
        language: Language,
        sample: Option<Sample>,
    ) -> Result<Self> {
        let version = match settings.model.as_deref().map(|model| model.trim_start_matches('v')) {
            // Preset speakers come with a version 1 model, and the server's default one only clones.
            None if sample.is_none() => 1,
            Some("1") => 1,
            None | Some("2") => 2,
            Some("3") => 3,
            Some(_) => {
                let hint = "CosyVoice 的模型请填版本号：1、2 或 3";
                return Err(wrong_setting("语音模型的设置不对", hint));
            }
        };
        let preset = if language == Language::Chinese { "中文女" } else { "英文女" };
        let preset = || Speaker::Preset(settings.voice.as_deref().unwrap_or(preset).to_owned());
        let url = settings.url.as_deref().unwrap_or(URL).to_owned();
        Ok(Self {
            http: Http::new(NAME, &url, settings.key.clone(), LIMITS)?,
            url,
            version,
            speaker: sample.map_or_else(preset, Speaker::Cloned),
            speed: settings.speed,
        })
    }

    /// The server has already said 200 by the time that it fails, so the cause can only be guessed.
    fn explain(&self, fault: Fault) -> Fault {
        match &self.speaker {
            _ if fault.code != "service_broke_off" => fault,
            Speaker::Preset(name) => fault.hint(format!(
                "服务加载的模型里多半没有“{name}”这个说话人（“中文女”等属于 CosyVoice-300M-SFT）。\
                 请用 --voice 换一个，或用 zhike voice add 添加自己的声音"
            )),
            Speaker::Cloned(_) => fault.hint(
                "2025 年 12 月以后的 CosyVoice 克隆时会这样断开：请修改它的 server.py，\
                 把上传的 prompt_wav 存成文件，再把文件路径交给模型",
            ),
        }
    }
}

impl Protocol for CosyVoice {
    fn http(&self) -> &Http {
        &self.http
    }

    fn identity(&self) -> Key {
        let speaker = match &self.speaker {
            Speaker::Preset(name) => Key::of(name),
            Speaker::Cloned(sample) => sample.key(),
        };
        Key::of(&("cosyvoice", &self.url, self.version, speaker))
    }

    fn workers(&self) -> usize {
        4
    }

    fn request(&self, text: &str) -> Result<Vec<f32>> {
        // In a script these are text, but the model would take them for its own markers.
        let text = text.replace("<|", " ").replace("|>", " ");
        let request = || match &self.speaker {
            Speaker::Preset(name) => {
                self.http.post("inference_sft").form(&[("tts_text", &text), ("spk_id", name)])
            }
            Speaker::Cloned(sample) => {
                let instruction = if self.version == 3 { INSTRUCTION } else { "" };
                let form = Form::new()
                    .text("tts_text", text.clone())
                    .text("prompt_text", format!("{instruction}{}", sample.text))
                    .part("prompt_wav", sample.file());
                self.http.post("inference_zero_shot").multipart(form)
            }
        };
        let reply = self.http.send(request).map_err(|fault| self.explain(fault))?;
        if !reply.is_success() {
            let hint =
                "请确认这个地址上运行的是 CosyVoice 的 FastAPI 服务（server.py），并查看它的日志";
            return Err(self.http.refusal(&reply).hint(hint).into());
        }
        // The server never says its sample rate.
        let rate = if self.version == 1 { 22_050 } else { 24_000 };
        Ok(stretch(media::resample(&from_pcm(&reply.body), rate, SAMPLE_RATE)?, self.speed))
    }
}
