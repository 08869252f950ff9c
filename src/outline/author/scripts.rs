//! Requests for one slide's script: to write it from a plan, to change its length, or to narrate a
//! slide of a teacher's own deck.

use super::plan::Plan;
use super::{ask, parse, shown, vet};
use crate::error::{Fault, Result};
use crate::outline::gate::errors::LONGEST_SCRIPT;
use crate::outline::length::Target;
use crate::outline::words::{clip, count};
use crate::outline::{Layout, Outline, Slide, prompts};
use crate::progress::Progress;
use crate::services::chat::{BAD_REPLY, Chat, find_json};
use crate::units::SlideNumber;

const SENTENCE: usize = 22;
const SHORTEST_SCRIPT: usize = 15;

/// The words on a slide of a teacher's own deck.
#[derive(Debug, Clone, Default)]
pub struct SlideText {
    pub title: String,
    pub text: String,
}

pub fn write(plan: Plan, target: Target, chat: &Chat) -> Result<Outline> {
    let Plan { mut outline, kind, briefs } = plan;
    let slides = &outline.slides;
    let line = |(index, slide): (usize, &Slide)| {
        format!("{}. {}：{}", index + 1, slide.title, briefs[index])
    };
    let overview = slides.iter().enumerate().map(line).collect::<Vec<_>>().join("\n");
    let kinds = prompts::fill("kinds", &[]);
    let kind = kinds.lines().find(|line| !kind.is_empty() && line.starts_with(&kind));
    let unit = target.characters(slides.len()) / slides.iter().map(share).sum::<f32>();

    // A model that wrote the scripts along with the plan is not asked for them again.
    let unwritten: Vec<usize> =
        (0..slides.len()).filter(|&at| slides[at].script.is_empty()).collect();
    let scripts = each(chat, "大模型正在写讲稿", &unwritten, |index| {
        let slide = &slides[index];
        let values = [
            ("topic", outline.title.as_str()),
            ("kind", kind.unwrap_or_default()),
            ("plan", &overview),
            ("number", &(index + 1).to_string()),
            ("count", &slides.len().to_string()),
            ("slide", &shown(slide, false)),
            ("brief", &briefs[index]),
            ("passage", &passage(slide)),
        ];
        script(chat, "script", &values, (unit * share(slide)) as usize, &slide.passage)
    })?;
    unwritten.into_iter().zip(scripts).for_each(|(at, script)| outline.slides[at].script = script);
    Ok(outline)
}

/// A slide's part of the lesson's time.
fn share(slide: &Slide) -> f32 {
    match slide.layout {
        Some(Layout::Section) => 0.2,
        Some(Layout::Cover) => 0.4,
        Some(Layout::Agenda) => 0.5,
        Some(Layout::Summary) => 0.8,
        _ => (0.7 + slide.texts().into_iter().map(count).sum::<usize>() as f32 / 160.0).min(1.4),
    }
}

/// The same slides with scripts about `factor` times as long. A script that the model fails to
/// bring nearer to that stays as it is.
pub fn resize(outline: &Outline, factor: f32, chat: &Chat) -> Result<Outline> {
    let slides = &outline.slides;
    let spoken: Vec<usize> =
        (0..slides.len()).filter(|&at| !slides[at].script.is_empty()).collect();
    let scripts = each(chat, "大模型正在调整讲稿的长短", &spoken, |index| {
        let (slide, now) = (&slides[index], count(&slides[index].script));
        let length = (now as f32 * factor).round() as usize;
        let values = [
            ("topic", outline.title.as_str()),
            ("slide", &shown(slide, false)),
            ("passage", &passage(slide)),
            ("now", &now.to_string()),
            ("script", &slide.script),
        ];
        match script(chat, "resize", &values, length, &slide.passage) {
            Ok(script) if count(&script).abs_diff(length) < now.abs_diff(length) => Ok(script),
            Err(error) if Fault::of(&error).code != BAD_REPLY => Err(error),
            _ => Ok(slide.script.clone()),
        }
    })?;
    let mut outline = outline.clone();
    spoken.into_iter().zip(scripts).for_each(|(at, script)| outline.slides[at].script = script);
    Ok(outline)
}

/// A script for each of the `wanted` indices into `slides`, written with its neighbours in view.
pub fn narrate(
    topic: &str,
    slides: &[SlideText],
    wanted: &[usize],
    chat: &Chat,
) -> Result<Vec<String>> {
    let words = |index: Option<usize>, most| match index.and_then(|index| slides.get(index)) {
        Some(slide) => clip(format!("{}\n{}", slide.title, slide.text).trim(), most),
        None => "没有".to_owned(),
    };
    each(chat, "大模型正在写讲稿", wanted, |index| {
        let slide = words(Some(index), 3000);
        let place = match index {
            0 => "第一页",
            _ if index + 1 == slides.len() => "最后一页",
            _ => "中间的一页",
        };
        let values = [
            ("topic", topic),
            ("place", place),
            ("before", &words(index.checked_sub(1), 300)),
            ("slide", &slide),
            ("after", &words(Some(index + 1), 300)),
        ];
        script(chat, "narrate", &values, (count(&slide) * 3 / 2 + 20).min(320), &slide)
    })
}

fn each(
    chat: &Chat,
    label: &str,
    indices: &[usize],
    work: impl Fn(usize) -> Result<String> + Sync,
) -> Result<Vec<String>> {
    if indices.is_empty() {
        return Ok(Vec::new());
    }
    let progress = Progress::start(label, indices.len() as u64);
    chat.each(indices, |&index| {
        let script = work(index).map_err(|error| match error.downcast::<Fault>() {
            Ok(fault) if fault.code == BAD_REPLY => {
                fault.slide(SlideNumber::from_index(index)).into()
            }
            Ok(fault) => fault.into(),
            Err(error) => error,
        })?;
        progress.advance(1);
        Ok(script)
    })
}

fn passage(slide: &Slide) -> String {
    match slide.passage.as_str() {
        "" => String::new(),
        passage => format!("<资料>\n{passage}\n</资料>"),
    }
}

/// `source` is text whose blanks the script may repeat.
fn script(
    chat: &Chat,
    prompt: &str,
    values: &[(&str, &str)],
    length: usize,
    source: &str,
) -> Result<String> {
    #[derive(serde::Deserialize)]
    struct Answer {
        script: String,
    }
    let length = length.clamp(SHORTEST_SCRIPT, LONGEST_SCRIPT * 2 / 3);
    let (characters, sentences) = (length.to_string(), length.div_ceil(SENTENCE).to_string());
    let values = [values, &[("length", &characters), ("sentences", &sentences)]].concat();
    ask(chat, &prompts::fill(prompt, &values), |answer| {
        // A service without a JSON mode may answer with the bare script.
        let script = match find_json(answer) {
            None if !answer.contains(['{', '`']) && count(answer) * 2 > length => answer.to_owned(),
            _ => parse::<Answer>(answer)?.script,
        };
        let script =
            script.lines().map(str::trim).filter(|l| !l.is_empty()).collect::<Vec<_>>().join("\n");
        if script.chars().filter(|c| c.is_alphanumeric()).count() < 4 {
            return Err("script 是空的".into());
        }
        let slide =
            Slide { title: "讲稿".into(), script, passage: source.into(), ..Slide::default() };
        vet(&slide).map(|()| slide.script)
    })
}
