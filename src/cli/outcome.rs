//! Puts what a run has made into words, with the command that takes it further.

use std::fmt::Write;

use serde_json::json;

use super::reply::Reply;
use crate::pipeline::{Mode, Outcome, Phase};
use crate::store::Lesson;

/// Agents read the whole result, so warnings stop short of this many characters in all.
const RESULT_LIMIT: usize = 1_800;
const SHOWN_SLIDES: usize = 20;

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

pub fn listing(Outcome { lesson, summary, phase, .. }: &Outcome) -> String {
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
