//! The first request: the lesson's slides, each with a brief for its script and the passages that
//! it rests on.

use serde_json::{Map, Value};

use super::{ask, parse, vet};
use crate::error::{Result, Warning};
use crate::outline::extract::Ranking;
use crate::outline::length::Target;
use crate::outline::material::Material;
use crate::outline::words::{Pairs, count, pattern};
use crate::outline::{Layout, Outline, Slide, prompts, trace};
use crate::progress::Progress;
use crate::services::chat::Chat;

/// How many characters of source a model is given. One on this machine has a short context.
const REMOTE_SOURCE: usize = 30_000;
const LOCAL_SOURCE: usize = 12_000;

pub struct Plan {
    pub outline: Outline,
    /// Such as 班会.
    pub kind: String,
    /// One for each slide.
    pub briefs: Vec<String>,
}

pub fn plan(
    topic: &str,
    material: &Material,
    target: Target,
    chat: &Chat,
    warnings: &mut Vec<Warning>,
) -> Result<Plan> {
    let room = if chat.is_local() { LOCAL_SOURCE } else { REMOTE_SOURCE };
    let (passages, listing) = passages(topic, material, room, warnings);
    let sources = match passages.is_empty() {
        true => String::new(),
        false => prompts::fill("sources", &[("passages", &listing)]) + "\n",
    };
    let prompt = prompts::fill(
        "plan",
        &[
            ("topic", topic),
            ("minutes", &target.minutes.to_string()),
            ("slides", &target.slides().to_string()),
            ("sources", &sources),
        ],
    );
    let _progress = Progress::start("大模型正在规划这节课", 1);
    ask(chat, &prompt, |answer| read(answer, topic, &passages, material))
}

/// The paragraphs that the model may cite, and the same numbered under their headings.
fn passages<'a>(
    topic: &str,
    material: &'a Material,
    room: usize,
    warnings: &mut Vec<Warning>,
) -> (Vec<&'a str>, String) {
    let total: usize = material.pieces.iter().map(|piece| count(&piece.body.text())).sum();
    let mut offered = vec![total <= room; material.pieces.len()];
    if total > room {
        // The ranking counts in seconds of speech, and a paragraph comes whole for one sentence.
        offered = Ranking::new(material, topic, 1.0).fill(offered, room as f32 / 5.0);
        let message = format!(
            "原文约{total}字，大模型只读了其中和课题最相关的一部分；需要讲别的部分，请把那部分另存一份"
        );
        warnings.push(Warning::new("source_condensed", message));
    }
    let (mut passages, mut listing, mut section) = (Vec::<&str>::new(), String::new(), None);
    for (piece, _) in material.pieces.iter().zip(offered).filter(|(_, offered)| *offered) {
        if section.replace(piece.section) != Some(piece.section) {
            let section = &material.sections[piece.section];
            listing += &format!("## 《{}》{}\n", section.document, section.title);
        }
        if passages.last() != Some(&&*piece.source) && listing.len() < room * 6 {
            passages.push(&piece.source);
            listing += &format!("[{}] {}\n", passages.len(), piece.source);
        }
    }
    (passages, listing.trim_end().to_owned())
}

fn read(answer: &str, topic: &str, passages: &[&str], material: &Material) -> Result<Plan, String> {
    let mut fields: Map<String, Value> = parse(answer)?;
    let text = |fields: &mut Map<String, Value>, name: &str| match fields.shift_remove(name) {
        Some(Value::String(text)) => text,
        None | Some(Value::Null) => String::new(),
        Some(other) => other.to_string(),
    };
    let Some(Value::Array(drafts)) = fields.shift_remove("slides") else {
        return Err("缺少 slides".into());
    };
    let (mut slides, mut briefs) = (Vec::new(), Vec::new());
    for (draft, number) in drafts.into_iter().zip(1..) {
        let on_this_slide = |problem: String| format!("第{number}页{problem}");
        let Value::Object(mut draft) = draft else {
            return Err(on_this_slide("不是 JSON 对象".into()));
        };
        briefs.push(text(&mut draft, "brief"));
        let cited = text(&mut draft, "sources");
        let cited =
            pattern!("[0-9]+").find_iter(&cited).filter_map(|n| n.as_str().parse::<usize>().ok());
        let passage =
            trace::passage(cited.filter_map(|n| passages.get(n.checked_sub(1)?).copied()));
        let mut slide = match draft.is_empty() {
            true => return Err(on_this_slide("缺少 title".into())),
            false => parse::<Slide>(&Value::Object(draft).to_string()).map_err(on_this_slide)?,
        };
        let passage = if passage.is_empty() { nearest(&slide, passages) } else { passage };
        (slide.passage, slide.accept) = (passage, Vec::new());
        // A picture that the model made up costs nothing to do without.
        if slide
            .image
            .take_if(|image| material.pictures.iter().all(|(path, _)| path != image))
            .is_some()
        {
            slide.layout.take_if(|layout| *layout == Layout::Picture);
        }
        vet(&slide).and_then(|()| has_its_content(&slide)).map_err(on_this_slide)?;
        slides.push(slide);
    }
    if !(2..=100).contains(&slides.len()) {
        return Err(format!("slides 有{}页，和要求的页数差得太多", slides.len()));
    }
    let title = Some(text(&mut fields, "title")).filter(|title| !title.trim().is_empty());
    let title = title.unwrap_or_else(|| topic.to_owned());
    let subtitle = text(&mut fields, "subtitle");
    let cover = Slide { layout: Some(Layout::Cover), title: title.clone(), ..Slide::default() };
    vet(&Slide { subtitle: subtitle.clone(), ..cover.clone() })?;
    if slides[0].layout.map_or(slides[0].texts().len() > 2, |layout| layout != Layout::Cover) {
        slides.insert(0, cover);
        briefs.insert(0, String::new());
    }
    let outline = Outline { version: None, title, subtitle, slides };
    Ok(Plan { outline, kind: text(&mut fields, "kind"), briefs })
}

/// For a slide that cites nothing, the passage that most of its words come from, if there is one.
fn nearest(slide: &Slide, passages: &[&str]) -> String {
    let words = Pairs::of(&slide.texts().into_iter().skip(1).collect::<String>());
    let shares = passages.iter().map(|passage| (words.share_in(&Pairs::of(passage)), *passage));
    let best = shares.rev().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(share, _)| *share >= 0.4);
    best.map(|(_, passage)| passage.to_owned()).unwrap_or_default()
}

fn has_its_content(slide: &Slide) -> Result<(), String> {
    let (field, missing) = match slide.layout {
        Some(Layout::Compare) => ("columns", slide.columns.is_empty()),
        Some(Layout::Figures) => ("figures", slide.figures.is_empty()),
        Some(Layout::Table) => ("table", slide.table.is_empty()),
        Some(Layout::Chart) => ("chart", slide.chart.is_none()),
        Some(Layout::Quote) => ("quote", slide.quote.is_none()),
        Some(Layout::Quiz) => ("quiz", slide.quiz.is_none()),
        Some(Layout::Cover | Layout::Section | Layout::Picture) | None => return Ok(()),
        Some(_) => ("points", slide.points.is_empty()),
    };
    if missing { Err(format!("缺少 {field}")) } else { Ok(()) }
}
