//! `batch`: a lesson for each row of a list. One that fails does not stop the rest, and running
//! the same list again does only what is left.

mod list;
mod table;

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::json;

use self::list::Row;
use super::args::Batch;
use super::outcome::clock;
use super::reply::Reply;
use crate::config::{Layer, Settings};
use crate::error::{Fault, Result};
use crate::pipeline::{self, Outcome, Phase, Request};
use crate::store::Lesson;

pub fn batch(arguments: &Batch) -> Result<Reply> {
    let flags = Layer::from_flags(&arguments.options);
    let output = Settings::resolve(&flags, &Layer::default())?.output()?;
    let rows = list::read(&arguments.list)?;
    let (mut results, mut table, mut failures) = (Vec::new(), String::new(), Vec::new());
    let mut lines = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        eprintln!("[{}/{}] {}", index + 1, rows.len(), row.topic);
        let lesson = Lesson::new(&output, &row.topic);
        let outcome = match lines.insert(lesson.name().to_lowercase(), row.line) {
            Some(earlier) => {
                let fault = Fault::input("duplicate_topic", format!("主题与第 {earlier} 行相同"));
                Err(fault.file(&arguments.list).hint("请给每节课起不同的主题").into())
            }
            None => run(row, lesson, &flags, arguments),
        };
        let (mark, detail) = match outcome {
            Ok(Outcome { lesson, summary, phase, .. }) => {
                let paths = summary.paths(&lesson);
                let made = paths.get("video").unwrap_or(&lesson.root);
                results.push(json!({
                    "row": row.line, "topic": row.topic, "ok": true, "stage": phase, "seconds": summary.seconds,
                    "warnings_total": summary.warnings.len(), "file": made,
                }));
                let length = summary.seconds.map_or(format!("{} 页", summary.slides), clock);
                ("完成", format!("{length}\t{}", made.display()))
            }
            Err(error) => {
                let fault = Fault::of(&error);
                results.push(
                    json!({ "row": row.line, "topic": row.topic, "ok": false, "error": fault }),
                );
                let hint =
                    fault.hint.as_deref().and_then(|hint| hint.lines().next()).unwrap_or_default();
                let detail = format!("{fault}\t{hint}");
                failures.push(fault);
                ("失败", detail)
            }
        };
        let _ = writeln!(table, "{}\t{mark}\t{}\t{detail}", row.line, row.topic);
    }
    let reply =
        Reply::done(json!({ "lessons": results }), format!("行\t结果\t主题\t说明\n{table}"));
    let Some(first) = failures.first() else { return Ok(reply) };
    let message = format!("{} 节课里有 {} 节没有做成", rows.len(), failures.len());
    let fault = Fault::new(first.exit, "batch_failed", message);
    Ok(reply.failed(&fault.hint("改正后再运行同一条命令，做好的课不会重做")))
}

fn run(row: &Row, lesson: Lesson, flags: &Layer, arguments: &Batch) -> Result<Outcome> {
    let (mode, source, own) = row.request.clone()?;
    let mut flags = flags.clone();
    flags.cover(&own);
    let request = Request::resume(lesson, arguments.until.unwrap_or(Phase::Video));
    pipeline::run(&Request {
        mode: Some(mode),
        source,
        flags,
        unset: arguments.options.unset.clone(),
        ..request
    })
}
