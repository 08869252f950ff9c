//! The one checked set of settings that a run works from.

use std::ops::Deref;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use super::layer::KEYS;
use super::{AvatarSettings, ChatSettings, Layer, Options, Secret, VoiceSettings, file, user_path};
use crate::error::{Fault, Result};
use crate::store::Key;

pub struct Settings {
    options: Options,
    llm_key: Option<Secret>,
    tts_key: Option<Secret>,
    /// Settings that the lesson was made with but could not save, and that nothing else supplies.
    withheld: Vec<String>,
    identity: Key,
}

impl Settings {
    /// Flags first, then the lesson's saved options, the environment and the config file.
    pub fn resolve(flags: &Layer, saved: &Layer) -> Result<Self> {
        let mut merged = file::read()?;
        merged.cover(&Layer::from_environment()?);
        // Somebody else may have written the lesson, so it is held to what we would have saved.
        let mut lesson = saved.shareable();
        lesson.cover(flags);
        merged.cover(&lesson);

        let identity = Key::of(&merged.shareable());
        let withheld = merged.take_withheld();
        let [llm_key, tts_key] = KEYS.map(|name| merged.remove(name).map(Secret::new));
        let flags = merged.0.iter().map(|(name, value)| format!("--{name}={value}"));
        let options = Options::try_parse_from(flags).map_err(|_| {
            Fault::input("bad_setting", "lesson.json 里保存的选项不对")
                .hint("请删除 lesson.json 后重新运行；大纲、课件和讲稿都会保留")
        })?;
        Ok(Self { options, llm_key, tts_key, withheld, identity })
    }

    /// Changes when any setting that could change a lesson does.
    pub fn identity(&self) -> &Key {
        &self.identity
    }

    pub fn output(&self) -> Result<PathBuf> {
        Ok(self.options.output.clone().map_or_else(|| user_path("zhike_output"), Ok)?)
    }

    /// Nothing unless the user chose a provider or an address: a key alone chooses nothing.
    pub fn chat(&self) -> Result<Option<ChatSettings>> {
        self.require("llm-")?;
        let off = self.llm.as_deref().is_some_and(|name| name.eq_ignore_ascii_case("none"));
        let chosen = !off && (self.llm.is_some() || self.llm_url.is_some());
        Ok(chosen.then(|| ChatSettings {
            provider: self.llm.clone(),
            url: self.llm_url.clone(),
            model: self.llm_model.clone(),
            key: self.llm_key.clone(),
        }))
    }

    pub fn voice(&self) -> Result<VoiceSettings> {
        self.require("tts-")?;
        Ok(VoiceSettings {
            engine: self.tts.unwrap_or_default(),
            url: self.tts_url.clone(),
            model: self.tts_model.clone(),
            key: self.tts_key.clone(),
            voice: self.options.voice.clone(),
            speed: self.pace(),
        })
    }

    pub fn pace(&self) -> f32 {
        self.speed.unwrap_or(1.0) as f32
    }

    pub fn presenter(&self) -> Result<AvatarSettings> {
        self.require("avatar-")?;
        Ok(AvatarSettings {
            engine: self.avatar_engine.unwrap_or_default(),
            avatar: self.avatar.clone(),
            style: self.avatar_style.clone(),
            url: self.avatar_url.clone(),
            folder: self.avatar_folder.clone(),
            command: self.avatar_command.clone().unwrap_or_default(),
            patience: self.avatar_timeout.map(|minutes| Duration::from_secs_f64(minutes * 60.0)),
        })
    }

    /// Falling back to a default address would send the text somewhere that nobody chose.
    fn require(&self, service: &str) -> Result<(), Fault> {
        let Some(name) = self.withheld.iter().find(|name| name.starts_with(service)) else {
            return Ok(());
        };
        let message = format!("这节课用过 --{name}，但外部地址和命令不会保存在课程里");
        let hint =
            format!("请再给一次 --{name}，或用 zhike config 保存它；不再使用就加 --unset {name}");
        Err(Fault::usage("setting_needed", message).hint(hint))
    }
}

impl Deref for Settings {
    type Target = Options;

    fn deref(&self) -> &Options {
        &self.options
    }
}
