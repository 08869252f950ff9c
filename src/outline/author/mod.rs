//! A lesson written by a chat model: one request plans it, then each slide's script is written by a
//! request of its own, several at a time.

mod plan;
mod revise;
mod scripts;

use std::path::Path;

pub use scripts::{SlideText, narrate, resize};
use serde::de::DeserializeOwned;

use super::gate::errors;
use super::length::Target;
use super::material::Material;
use super::words::count;
use super::{Outline, Request, Slide, prompts, trace};
use crate::error::{Fault, Result, Warning};
use crate::services::chat::{Chat, find_json};
use crate::store;

pub fn write(
    request: &Request,
    chat: &Chat,
    material: &Material,
    mut target: Target,
    warnings: &mut Vec<Warning>,
) -> Result<Outline> {
    let traced = request.previous.and_then(|old| Some((old, trace::follow(old, material)?)));
    let outline = match traced {
        Some((previous, fates)) => revise::revise(previous, &fates, chat)?,
        None => {
            if !target.asked && !material.pieces.is_empty() {
                // A short notice stretched to five minutes would be mostly invention.
                let source: usize =
                    material.pieces.iter().map(|piece| count(&piece.body.text())).sum();
                target.minutes = (source as f32 / 100.0).round().clamp(2.0, target.minutes);
            }
            let plan = plan::plan(request.topic, material, target, chat, warnings)?;
            scripts::write(plan, target, chat)?
        }
    };
    let cited: Vec<&str> = outline.slides.iter().flat_map(trace::paragraphs).collect();
    let used: Vec<bool> =
        material.pieces.iter().map(|piece| cited.contains(&&*piece.source)).collect();
    warnings.extend(material.left_out(&used).filter(|_| !cited.is_empty()));
    Ok(outline)
}

fn ask<T>(chat: &Chat, prompt: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<T> {
    chat.ask(&prompts::fill("system", &[]), prompt, read)
}

/// The JSON in a model's answer, or what to tell the model about it.
fn parse<T: DeserializeOwned>(answer: &str) -> Result<T, String> {
    let json = find_json(answer).ok_or("里面没有 JSON 对象")?;
    store::json::parse(&answer[json], Path::new("")).map_err(|error| {
        let fault = Fault::of(&error);
        format!("{}（{}）", fault.message, fault.hint.unwrap_or_default())
    })
}

/// What the gate would refuse in a slide that the model wrote.
fn vet(slide: &Slide) -> Result<(), String> {
    let mut blanks = errors::placeholders(slide).into_iter();
    match errors::malformed(slide)
        .or_else(|| blanks.find(|blank| !slide.passage.contains(&blank.words)))
    {
        Some(flaw) if flaw.code == "placeholder" => Err(flaw.message),
        Some(flaw) => Err(format!("{}（{}）", flaw.message, flaw.hint)),
        None => Ok(()),
    }
}

/// A slide as the model sees it, without the fields that are not the model's to write.
fn shown(slide: &Slide, with_script: bool) -> String {
    let script = if with_script { slide.script.clone() } else { String::new() };
    let slide = Slide { script, passage: String::new(), accept: Vec::new(), ..slide.clone() };
    serde_json::to_string(&slide).expect("a slide is plain data")
}
