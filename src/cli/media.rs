//! The commands for trying and adding voices and presenters: `say`, `voice` and `avatar`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::{AvatarCommand, Say, VoiceCommand};
use super::ask;
use super::reply::Reply;
use crate::config::{self, AvatarSettings, Layer, Settings};
use crate::error::{Fault, Result};
use crate::progress::Progress;
use crate::script::{self, Lexicon, Script, Sentence};
use crate::store::{self, Cache};
use crate::voice::Narrator;
use crate::{presenter, voice};

pub fn say(arguments: &Say, json: bool) -> Result<Reply> {
    let settings = Settings::resolve(&Layer::from_flags(&arguments.options), &Layer::default())?;
    let text = match &arguments.file {
        Some(file) => store::read_text(file)?,
        None => arguments.text.clone().unwrap_or_default(),
    };
    let (language, lexicon) = (script::language(&text), Lexicon::load(&config::lexicon_file())?);
    let scratch = tempfile::tempdir()?;
    let narrator = || Narrator::new(&settings.voice()?, language, Cache::new(scratch.path()));
    let narrator = (!arguments.dry_run).then(narrator).transpose()?;
    narrator.iter().for_each(Narrator::warm_up);
    let (mut scripts, mut lines, mut shown) = (Vec::new(), Vec::new(), String::new());
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let place = |error| Fault {
            file: arguments.file.clone(),
            line: Some(index as u32 + 1),
            ..Fault::of(&error)
        };
        let read = script::read(line, language, &lexicon).map_err(place)?;
        let spoken: String = read.sentences().map(Sentence::spoken).collect();
        let pinyin: Vec<_> = read.sentences().flat_map(Sentence::pinyin).collect();
        shown += &format!("{spoken}\n{}\n", pinyin.join(" "));
        lines.push(json!({ "text": line, "spoken": spoken, "pinyin": pinyin, "uncertain": read.uncertain }));
        scripts.push(read);
    }
    if scripts.is_empty() {
        let fault =
            Fault::input("nothing_to_say", "没有要读的文字").hint("请给出一句话，或每行一句的文件");
        return Err(Fault { file: arguments.file.clone(), ..fault }.into());
    }
    let mut reply = Reply::done(json!({ "lines": lines }), shown);
    let Some(narrator) = narrator else { return Ok(reply) };

    narrator.ready()?;
    let (progress, mut samples) = (Progress::start("正在配音", scripts.len() as u64), Vec::new());
    narrator.narrate_all(&scripts.iter().collect::<Vec<&Script>>(), |narrations| {
        for narration in narrations {
            samples.extend(narration?.samples);
            progress.advance(1);
        }
        anyhow::Ok(())
    })?;
    crate::media::level(&mut samples)?;
    let file =
        present(&voice::wav(&samples), arguments.wav.as_deref(), &settings, "试听.wav", json)?;
    reply.text += &format!("声音：{}", file.display());
    reply.json["files"] = json!({ "audio": file });
    Ok(reply)
}

/// Saves a file where it was asked for; failing that in the output folder, and opens it for a person.
fn present(
    bytes: &[u8],
    asked: Option<&Path>,
    settings: &Settings,
    name: &str,
    json: bool,
) -> Result<PathBuf> {
    let file = asked.map_or(settings.output()?.join(name), Path::to_owned);
    store::write(&file, bytes)?;
    if asked.is_none() && ask::possible(json) {
        // Its path is in the result, for a machine that has nothing to open it with.
        let _ = open::that_detached(&file);
    }
    Ok(file)
}

pub fn voice(command: VoiceCommand, json: bool) -> Result<Reply> {
    match command {
        VoiceCommand::List => {
            let voices = voice::list();
            let mark = |default| if default { "（默认）" } else { "" };
            let lines = voices.iter().map(|voice| {
                format!("{}\t{}{}\n", voice.name, voice.description, mark(voice.default))
            });
            Ok(Reply::done(json!({ "voices": voices }), lines.collect::<String>()))
        }
        VoiceCommand::Add { name, sample, text, consent } => {
            ask::consent("声音", consent, json)?;
            let voice = voice::add(&name, &sample, &text)?;
            let text = format!(
                "已保存。使用时加上 --voice \"{}\"，以及 --tts cosyvoice 或 --tts openai",
                voice.name
            );
            Ok(Reply::done(json!({ "voice": voice }), text))
        }
    }
}

pub fn avatar(command: AvatarCommand, json: bool) -> Result<Reply> {
    match command {
        AvatarCommand::List => {
            let avatars = presenter::list()?;
            let lines = avatars.iter().map(|avatar| format!("{}\t{}\n", avatar.name, avatar.about));
            Ok(Reply::done(json!({ "avatars": avatars }), lines.collect::<String>()))
        }
        AvatarCommand::Add { name, video, photo, consent } => {
            ask::consent("肖像", consent, json)?;
            let avatar = presenter::add(&name, &video.or(photo).unwrap_or_default())?;
            let text = format!(
                "已保存。使用时给 zhike pro 加上 --avatar \"{}\"，以及 --avatar-engine duix 或 command",
                avatar.name
            );
            Ok(Reply::done(json!({ "avatar": avatar }), text))
        }
        AvatarCommand::Preview { name, png, options } => {
            let mut flags = Layer::from_flags(&options);
            name.iter().try_for_each(|name| flags.set("avatar", name))?;
            let settings = Settings::resolve(&flags, &Layer::default())?;
            let avatar: AvatarSettings = settings.presenter()?;
            let file = present(
                &presenter::preview(&avatar)?,
                png.as_deref(),
                &settings,
                "数字人预览.png",
                json,
            )?;
            Ok(Reply::done(json!({ "files": { "preview": file } }), file.display().to_string()))
        }
    }
}
