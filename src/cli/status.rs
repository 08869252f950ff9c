//! The commands that look after existing lessons: `status`, `clean` and `review`.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;

use super::args::Which;
use super::background;
use super::make::{latest, no_lesson};
use super::outcome::{clock, next};
use super::reply::Reply;
use crate::config::{Layer, Options, Settings};
use crate::error::{Exit, Fault, Result};
use crate::pipeline::{self, Phase, Status};
use crate::review::Server;
use crate::store::Lesson;

fn output(which: &Which) -> Result<PathBuf> {
    let flags = Layer::from_flags(&Options::with_output(which.output.clone()));
    Settings::resolve(&flags, &Layer::default())?.output()
}

fn named(which: &Which) -> Result<Option<Lesson>> {
    let Some(topic) = &which.topic else { return Ok(None) };
    let lesson = Lesson::new(&output(which)?, topic);
    if lesson.root.is_dir() { Ok(Some(lesson)) } else { Err(no_lesson(&lesson.root).into()) }
}

pub fn status(which: &Which) -> Result<Reply> {
    if let Some(lesson) = named(which)? {
        return Ok(describe(&pipeline::status(&lesson)?));
    }
    let (mut lessons, mut text) = (Vec::new(), String::new());
    for lesson in pipeline::lessons(&output(which)?) {
        let mut reply = match pipeline::status(&lesson) {
            Ok(status) => describe(&status),
            Err(error) => {
                let fault = Fault::of(&error);
                Reply::done(
                    json!({ "topic": lesson.topic }),
                    format!("“{}”：{fault}", lesson.topic),
                )
                .failed(&fault)
            }
        };
        reply.json.as_object_mut().map(|fields| fields.shift_remove("files"));
        let _ = writeln!(text, "{}", reply.text.lines().next().unwrap_or_default());
        lessons.push(reply.json);
    }
    let text = if lessons.is_empty() { "还没有课程".to_owned() } else { text };
    Ok(Reply::done(json!({ "lessons": lessons }), text))
}

fn describe(status: &Status) -> Reply {
    let Status { lesson, state, summary, .. } = status;
    let next = next(lesson, status.mode);
    if status.running {
        let mut reply = Reply { exit: Exit::Done, ..background::running(state, lesson, &next) };
        reply.json["mode"] = json!(status.mode);
        return reply;
    }
    let (done, slides) = (state.done_slides, summary.slides);
    let mut text = match status.phase {
        None => "还没有大纲".to_owned(),
        Some(Phase::Outline) => format!("大纲已完成，{slides} 页"),
        Some(Phase::Slides) if status.edited => format!("有改动，视频需要重新生成，{slides} 页"),
        Some(Phase::Slides) => format!("课件和讲稿已完成，视频做了 {done}/{slides} 页"),
        Some(Phase::Video) => {
            format!("已完成，{slides} 页，{}", clock(summary.seconds.unwrap_or_default()))
        }
    };
    let files = summary.paths(lesson);
    let next = (status.phase != Some(Phase::Video)).then_some(next);
    text.extend(files.get("video").map(|video| format!("\n视频：{}", video.display())));
    text.extend(next.iter().map(|next| format!("\n下一步：{next}")));
    let fields = json!({
        "topic": lesson.topic,
        "mode": status.mode,
        "stage": status.phase.map_or(json!("none"), |phase| json!(phase)),
        "edited": status.edited,
        "started": status.started,
        "done": done,
        "slides": slides,
        "seconds": summary.seconds,
        "files": files,
        "next": next,
    });
    Reply::done(fields, format!("“{}”：{text}", lesson.topic))
}

pub fn clean(which: &Which) -> Result<Reply> {
    let (freed, skipped) = match named(which)? {
        Some(lesson) => (pipeline::clean(&lesson)?, Vec::new()),
        None => {
            let (mut freed, mut skipped) = (0, Vec::new());
            for lesson in pipeline::lessons(&output(which)?) {
                match pipeline::clean(&lesson) {
                    Ok(bytes) => freed += bytes,
                    Err(error) => skipped.push(Fault::of(&error)),
                }
            }
            (freed, skipped)
        }
    };
    let text = format!("腾出了 {:.1} MB", freed as f64 / 1e6);
    let notes = skipped.iter().map(|fault| format!("没有清理：{fault}\n")).collect();
    Ok(Reply { notes, ..Reply::done(json!({ "freed_bytes": freed, "skipped": skipped }), text) })
}

pub fn review(which: &Which, port: u16, open: bool, json: bool) -> Result<Reply> {
    let lesson = match named(which)? {
        Some(lesson) => lesson,
        None => latest(&output(which)?)?,
    };
    let server = Server::bind(lesson, port)?;
    let text = format!("请在浏览器里打开：{}\n用完后按 Ctrl-C 结束", server.url());
    let reply = Reply::done(json!({ "url": server.url() }), text);
    reply.print(json);
    if open {
        // The address has been printed, for a machine that has no browser to start.
        let _ = open::that_detached(server.url());
    }
    server.serve()?;
    Ok(reply)
}
