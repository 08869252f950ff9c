//! The commands that set a machine up: `check`, `config` and `skill`.

use std::fmt::Write;

use serde_json::json;

use super::args::{Config, SkillCommand};
use super::ask;
use super::reply::Reply;
use crate::config::{self, Layer, Options, Settings};
use crate::deck::write::Theme;
use crate::error::{Fault, Result, Warning};
use crate::pipeline::{self, Check};
use crate::services::chat;
use crate::skill::{self, Skill};
use crate::store::Cache;

pub fn check(options: &Options) -> Result<Reply> {
    let settings = Settings::resolve(&Layer::from_flags(options), &Layer::default())?;
    Ok(verdict(Reply::done(json!({}), ""), &pipeline::check(&settings)?))
}

fn verdict(mut reply: Reply, checks: &[Check]) -> Reply {
    for check in checks {
        let mark = match (check.ok, check.needed) {
            (true, _) => "正常",
            (false, true) => "故障",
            (false, false) => "可选",
        };
        let _ = writeln!(reply.text, "[{mark}] {}：{}", check.title, check.message);
        reply.text.extend(check.hint.iter().map(|hint| format!("       {hint}\n")));
    }
    reply.json["checks"] = json!(checks);
    match checks.iter().find(|check| check.needed && !check.ok) {
        None => reply,
        Some(down) => {
            let fault =
                Fault::service("check_failed", format!("{}不可用：{}", down.title, down.message));
            reply.failed(&Fault { hint: down.hint.clone(), ..fault })
        }
    }
}

pub fn config(arguments: &Config, json: bool) -> Result<Reply> {
    let options = &arguments.options;
    options.theme.as_deref().map(Theme::named).transpose()?;
    let mut changes = Layer::from_flags(options);
    for (name, key) in [("llm-key", &arguments.llm_key), ("tts-key", &arguments.tts_key)] {
        match key.as_deref() {
            Some("-") => changes.set(name, &ask::line("")?.unwrap_or_default())?,
            Some(key) => changes.set(name, key)?,
            None => {}
        }
    }
    let before = config::file::read()?;
    let mut saved = before.clone();
    for name in &options.unset {
        saved.remove(&Layer::name(name)?);
    }
    saved.cover(&changes);
    let provider =
        options.llm.as_deref().filter(|name| *name != "none").map(chat::provider).transpose()?;
    let keyless = saved.shown().all(|(name, _)| name != "llm-key");
    if let Some(provider) =
        provider.filter(|provider| provider.key.is_some() && keyless && ask::possible(json))
    {
        let key = ask::secret(&format!(
            "请粘贴 {} 的 API 密钥（不会显示），然后按回车：",
            provider.title
        ))?;
        if !key.is_empty() {
            saved.set("llm-key", &key)?;
        }
    }
    if saved != before {
        config::file::write(&saved)?;
    }

    let (file, lexicon) = (config::file::path(), config::lexicon_file());
    let mut text = format!("设置文件：{}\n读音词典：{}\n", file.display(), lexicon.display());
    text.extend(saved.shown().map(|(name, value)| format!("{name} = {value}\n")));
    let shown: std::collections::BTreeMap<_, _> = saved.shown().collect();
    let reply = Reply::done(
        json!({ "files": { "config": file, "lexicon": lexicon }, "settings": shown }),
        text,
    );
    if !changes.shown().any(|(name, _)| name.starts_with("llm")) {
        return Ok(reply);
    }
    let scratch = tempfile::tempdir()?;
    let settings = Settings::resolve(&changes, &Layer::default())?;
    Ok(verdict(reply, &[pipeline::check_chat(&settings, Cache::new(scratch.path()))]))
}

pub fn skill(command: SkillCommand) -> Result<Reply> {
    let binary = || dunce::canonicalize(std::env::current_exe()?);
    match command {
        SkillCommand::Validate { folder } => {
            let names: Vec<_> =
                Skill::load(folder.as_deref())?.into_iter().map(|skill| skill.name).collect();
            Ok(Reply::done(json!({ "skills": names }), format!("校验通过：{}", names.join("、"))))
        }
        SkillCommand::Package { folder, output, with_binary } => {
            let binary = with_binary.then(binary).transpose()?;
            let skills = Skill::load(folder.as_deref())?;
            let zips = skills.iter().map(|skill| skill.package(&output, binary.as_deref()));
            let zips = zips.collect::<Result<Vec<_>>>()?;
            let text: String = zips.iter().map(|zip| format!("{}\n", zip.display())).collect();
            Ok(Reply::done(json!({ "packages": zips }), text))
        }
        SkillCommand::Install { host } => {
            let installed = skill::install(host, &binary()?)?;
            let (written, kept): (Vec<_>, Vec<_>) =
                installed.iter().partition(|skill| skill.written);
            let text: String = written
                .iter()
                .map(|skill| format!("已安装：{}\n", skill.folder.display()))
                .collect();
            let warning = |skill: &&skill::Installed| {
                let message = format!(
                    "{} 被修改过，没有覆盖；要换成新版，请先移走它",
                    skill.folder.display()
                );
                Warning::new("skill_edited", message)
            };
            let warnings: Vec<_> = kept.iter().map(warning).collect();
            let notes = warnings.iter().map(|warning| format!("注意：{warning}\n")).collect();
            Ok(Reply {
                notes,
                ..Reply::done(json!({ "skills": installed, "warnings": warnings }), text)
            })
        }
    }
}
