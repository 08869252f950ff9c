//! `zhike check`: exercises each part that the settings call for, and says how to mend what fails.

use std::path::Path;

use serde::Serialize;

use crate::config::{self, AvatarEngine, Settings, Tts};
use crate::error::{Fault, Result};
use crate::presenter::Presenter;
use crate::script::{self, Lexicon};
use crate::services::chat::Chat;
use crate::store::{Cache, Pending, io_fault};
use crate::voice::{self, ModelState, Narrator};
use crate::{canvas, media};

/// Room for the model's download and one long lesson.
const DISK_NEEDED: u64 = 500 << 20;

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub title: &'static str,
    pub ok: bool,
    /// Whether these settings can make a video without it.
    pub needed: bool,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Box<str>>,
}

impl Check {
    fn new(name: &'static str, title: &'static str, result: Result<String>) -> Self {
        let (ok, message, hint) = match result.map_err(|error| Fault::of(&error)) {
            Ok(message) => (true, message, None),
            Err(fault) => (false, fault.to_string(), fault.hint),
        };
        Self { name, title, ok, needed: true, message, hint }
    }

    fn needed(self, needed: bool) -> Self {
        Self { needed, ..self }
    }
}

pub fn check(settings: &Settings) -> Result<Vec<Check>> {
    // A cache of its own, so that every part really has to work.
    let scratch = tempfile::tempdir()?;
    let cache = Cache::new(scratch.path());
    let output = settings.output()?;
    let existing = output.ancestors().find(|folder| folder.exists()).unwrap_or(&output);

    let mut checks = vec![
        Check::new(
            "output",
            "输出文件夹",
            writable(existing).map(|()| output.display().to_string()),
        ),
        Check::new("disk", "磁盘空间", free_space(existing)),
        Check::new("encoder", "视频编码", media::check().map(|()| "H.264 和 AAC 都可用".into())),
        Check::new("fonts", "字体", fonts()),
    ];
    let local = settings.tts.unwrap_or_default() == Tts::Local;
    match voice::model_state() {
        ModelState::Missing(path) if local => {
            let fault =
                Fault::service("model_missing", "还没有下载，第一次配音时会自动下载（326 MB）");
            let fault =
                fault.hint(format!("不能联网时，请用离线包，或把模型文件放到 {}", path.display()));
            checks.push(Check::new("model", "语音模型", Err(fault.into())).needed(false));
        }
        state => {
            if let (ModelState::Present(path), true) = (state, local) {
                checks.push(Check::new("model", "语音模型", Ok(path.display().to_string())));
            }
            checks.push(Check::new("tts", "语音", speak(settings, cache.clone())));
        }
    }
    checks.push(check_chat(settings, cache.clone()));
    let presenter =
        settings.presenter().and_then(|settings| Presenter::new(&settings, cache)?.check());
    let chosen = settings.avatar.is_some()
        || settings.avatar_engine.unwrap_or_default() != AvatarEngine::Builtin;
    checks.push(Check::new("avatar", "数字人", presenter).needed(chosen));
    Ok(checks)
}

pub fn check_chat(settings: &Settings, cache: Cache) -> Check {
    let Some(chat) = settings.chat().transpose() else {
        let fault = Fault::service("no_chat", "没有设置；有大纲、文档或课件时用不着");
        let fault = fault.hint("想只凭主题生成，请运行 zhike config --llm deepseek");
        return Check::new("llm", "对话模型", Err(fault.into())).needed(false);
    };
    let answered = chat.and_then(|chat| Chat::new(&chat, cache)?.check());
    Check::new("llm", "对话模型", answered.map(|()| "能正常回答".into()))
}

fn writable(folder: &Path) -> Result<()> {
    Pending::staged_in(folder, folder)?.holding(b"probe").map(drop)
}

fn free_space(folder: &Path) -> Result<String> {
    let free = fs2::available_space(folder).map_err(|error| io_fault(folder, &error))?;
    let message = format!("还剩 {:.1} GB", free as f64 / 1e9);
    if free < DISK_NEEDED {
        return Err(Fault::service("disk_full", message)
            .hint("请腾出空间，或运行 zhike clean")
            .into());
    }
    Ok(message)
}

fn fonts() -> Result<String> {
    let drawn = canvas::draw_text("智课工坊 Aa", canvas::Face::Sans, 32.0, [0; 3]);
    anyhow::ensure!(drawn.pixels().any(|pixel| pixel[3] > 0), "内置字体损坏，请重新下载 zhike");
    Ok("内置中文字体可用".into())
}

fn speak(settings: &Settings, cache: Cache) -> Result<String> {
    let lexicon = Lexicon::load(&config::lexicon_file())?;
    let voice = settings.voice()?;
    // A voice for English lessons is tried in English.
    let narrator = |text| {
        Narrator::new(&voice, script::language(text), cache.clone())
            .map(|narrator| (narrator, text))
    };
    let (narrator, text) =
        narrator("同学们好。").or_else(|_| narrator("Good morning, everyone."))?;
    narrator.narrate(&script::read(text, script::language(text), &lexicon)?)?;
    Ok(format!("已试读“{text}”"))
}
