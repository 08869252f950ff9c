//! `lite`, `basic` and `pro`: finds the lesson, runs it, and pauses for review in a terminal.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::args::Make;
use super::reply::Reply;
use super::{ask, background};
use crate::config::{Layer, Settings};
use crate::error::{Fault, Result};
use crate::pipeline::{self, Mode, Outcome, Phase, Request, Source};
use crate::presenter;
use crate::store::Lesson;

/// Agents read the whole result, so warnings stop short of this many characters in all.
const RESULT_LIMIT: usize = 1_800;
const SHOWN_SLIDES: usize = 20;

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

pub fn describe(outcome: &Outcome) -> Reply {
    let Outcome { lesson, summary, .. } = outcome;
    let next = (outcome.phase != Phase::Video).then(|| next(lesson, outcome.mode));
    let mut text = listing(outcome);
    text.extend(next.iter().map(|next| format!("下一步：{next}\n")));
    let fields = json!({
        "topic": lesson.topic,
        "stage": outcome.phase,
        "slides": summary.slides,
        "seconds": summary.seconds,
        "files": summary.paths(lesson),
        "read_aloud": summary.read_aloud.len(),
        "redone": outcome.redone,
        "warnings": [],
        "warnings_total": summary.warnings.len(),
        "next": next,
    });
    let mut reply = Reply::done(fields, text);
    let mut length = reply.json.to_string().chars().count();
    let fits = |warning: &&_| {
        length += json!(warning).to_string().chars().count() + 1;
        length < RESULT_LIMIT
    };
    let shown: Vec<_> = summary.warnings.iter().take_while(fits).collect();
    reply.notes.extend(shown.iter().map(|warning| format!("注意：{warning}\n")));
    if shown.len() < summary.warnings.len() {
        let _ = write!(
            reply.notes,
            "另有 {} 条提醒，见 report.json",
            summary.warnings.len() - shown.len()
        );
    }
    reply.json["warnings"] = json!(shown);
    reply
}

fn listing(Outcome { lesson, summary, phase, .. }: &Outcome) -> String {
    let (made, shown): (_, &[_]) = match phase {
        Phase::Outline => ("大纲", &[("outline", "大纲"), ("ppt", "课件")]),
        Phase::Slides => {
            ("课件和讲稿", &[("ppt", "课件"), ("scripts", "讲稿"), ("frames", "每页的图片")])
        }
        Phase::Video => {
            ("视频", &[("video", "视频"), ("srt", "字幕"), ("ppt", "课件"), ("handout", "讲稿")])
        }
    };
    let length = summary.seconds.map_or(String::new(), |seconds| format!("，{}", clock(seconds)));
    let mut text = format!("“{}”的{made}做好了：{} 页{length}\n", lesson.topic, summary.slides);
    let paths = summary.paths(lesson);
    for (label, path) in shown.iter().filter_map(|(kind, label)| Some((label, paths.get(*kind)?))) {
        let _ = writeln!(text, "{label}：{}", path.display());
    }
    if !summary.read_aloud.is_empty() {
        let count = summary.read_aloud.len();
        let numbers: Vec<_> =
            summary.read_aloud.iter().take(SHOWN_SLIDES).map(ToString::to_string).collect();
        let more = if count > SHOWN_SLIDES { "……" } else { "" };
        let _ = writeln!(
            text,
            "有 {count} 页只是照读页面文字（第 {}{more} 页），可以在 scripts.json 里改写",
            numbers.join("、")
        );
    }
    text
}

pub fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{} 分 {} 秒", seconds / 60, seconds % 60)
}

/// The command that takes a lesson on, from any folder.
pub fn next(lesson: &Lesson, mode: Mode) -> String {
    let output = lesson.root.parent().unwrap_or(&lesson.root).to_string_lossy();
    let (command, topic, output) = (mode.command(), quoted(&lesson.topic), quoted(&output));
    if lesson.topic.starts_with('-') {
        return format!("zhike {command} --resume --output {output} -- {topic}");
    }
    format!("zhike {command} {topic} --resume --output {output}")
}

/// Double quotes suit Bash, cmd and PowerShell alike, unless Bash would look inside them.
fn quoted(text: &str) -> String {
    if text.contains(['"', '$', '`', '!']) || text.contains(r"\\") || text.ends_with('\\') {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    format!("\"{text}\"")
}
