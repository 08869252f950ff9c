//! `lite`, `basic` and `pro`: finds the lesson, runs it, and pauses for review in a terminal.

use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::args::Make;
use super::outcome::{describe, listing, next};
use super::reply::Reply;
use super::{ask, background};
use crate::config::{Layer, Settings};
use crate::error::{Fault, Result};
use crate::pipeline::{self, Mode, Phase, Request, Source};
use crate::presenter;
use crate::store::Lesson;

pub fn make(mode: Mode, arguments: &Make, json: bool) -> Result<Reply> {
    let request = request(mode, arguments)?;
    if arguments.options.avatar.is_some() {
        let settings = pipeline::settings(&request.lesson, &request.flags)?;
        if presenter::is_likeness_file(&settings.presenter()?) {
            ask::consent("肖像", arguments.consent, json)?;
        }
    }
    if let Some(seconds) = arguments.time_limit {
        return background::run(&request, Duration::from_secs(seconds.into()));
    }
    if ask::possible(json) && !arguments.yes {
        let reviewed = pipeline::status(&request.lesson)?.phase;
        for until in [Phase::Outline, Phase::Slides] {
            if until >= request.until || Some(until) <= reviewed {
                continue;
            }
            let outcome = pipeline::run(&Request { until, ..request.clone() })?;
            if until == Phase::Outline && !outcome.summary.files.contains_key("outline") {
                continue;
            }
            Reply { notes: describe(&outcome).notes, ..Reply::done(json!({}), listing(&outcome)) }
                .show(false);
            let answer =
                ask::line("可以打开上面的文件修改。改好后按回车继续，输入 q 先停在这里：")?;
            if answer.is_none_or(|answer| answer.eq_ignore_ascii_case("q")) {
                return Ok(Reply::done(
                    json!({}),
                    format!("下一步：{}", next(&request.lesson, outcome.mode)),
                ));
            }
        }
    }
    Ok(describe(&pipeline::run(&request)?))
}

fn request(mode: Mode, arguments: &Make) -> Result<Request> {
    let flags = Layer::from_flags(&arguments.options);
    let output = Settings::resolve(&flags, &Layer::default())?.output()?;
    let source = Source {
        outline: arguments.outline.clone(),
        documents: arguments.from.clone(),
        deck: arguments.ppt.clone(),
    };
    let typed = arguments.topic.clone().filter(|topic| !topic.trim().is_empty());
    let (lesson, mode) = match typed.or_else(|| source.deck.as_deref().map(topic_of)) {
        Some(topic) => (Lesson::new(&output, &topic), Some(mode)),
        None if arguments.resume => (latest(&output)?, None),
        None => {
            let example =
                if mode == Mode::Basic { "--ppt 课件.pptx" } else { "\"宿舍用电安全\"" };
            let hint = format!("如 zhike {} {example}；主题要写在 --from 的前面", mode.command());
            return Err(Fault::usage("topic_needed", "还需要一个主题").hint(hint).into());
        }
    };
    if arguments.resume && source == Source::default() && !lesson.root.exists() {
        return Err(no_lesson(&lesson.root).into());
    }
    let (unset, keep) = (arguments.options.unset.clone(), arguments.keep.clone());
    Ok(Request {
        lesson,
        mode,
        source,
        flags,
        unset,
        until: arguments.until.unwrap_or(Phase::Video),
        keep,
    })
}

pub fn topic_of(file: &Path) -> String {
    let name = if file.is_dir() { file.file_name() } else { file.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// The latest unfinished lesson or, when all are finished, the latest.
pub fn latest(output: &Path) -> Result<Lesson> {
    let lessons = pipeline::lessons(output);
    let unfinished = |lesson: &&Lesson| {
        pipeline::status(lesson).is_ok_and(|status| status.phase != Some(Phase::Video))
    };
    Ok(lessons
        .iter()
        .find(unfinished)
        .or(lessons.first())
        .ok_or_else(|| no_lesson(output))?
        .clone())
}

pub fn no_lesson(place: &Path) -> Fault {
    Fault::input("no_lesson", "这里还没有课程")
        .file(place)
        .hint("请检查主题和 --output；zhike status 会列出已有的课程")
}
