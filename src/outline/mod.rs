//! Phase 1: a topic or documents become an [`Outline`], and every outline passes the [`gate`].
//!
//! Documents are first cut into `material`. Without a chat model, `extract` makes the lesson from
//! the material's own words; with one, `author` has the model plan and write it.

mod author;
mod extract;
mod gate;
mod length;
mod material;
mod model;
mod prompts;
mod quiz;
mod read;
mod trace;
mod words;

pub use author::{SlideText, narrate, resize};
pub use gate::gate;
pub use length::seconds;
pub use model::*;
pub use prompts::prompt;
pub use read::read;

use self::length::Target;
use self::material::Material;
use crate::documents::Document;
use crate::error::{Fault, Result, Warning};
use crate::services::chat::Chat;

/// What a lesson is to be made from: documents, a chat model, or both.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub topic: &'a str,
    pub documents: &'a [Document],
    /// Without it, five minutes, or less if the documents are short.
    pub minutes: Option<f32>,
    /// The voice's speed.
    pub speed: f32,
    pub chat: Option<&'a Chat>,
    /// What this same request made before its documents were corrected. Only the slides whose
    /// passage has changed will differ from it.
    pub previous: Option<&'a Outline>,
}

#[derive(Debug, Clone)]
pub struct Draft {
    pub outline: Outline,
    /// Each under the relative path by which the outline's `image` names it.
    pub pictures: Vec<(String, Vec<u8>)>,
    pub warnings: Vec<Warning>,
}

pub fn write(request: Request) -> Result<Draft> {
    let target = Target::new(request.minutes, request.speed)?;
    let material = Material::of(request.documents);
    let mut warnings: Vec<Warning> =
        request.documents.iter().flat_map(|document| document.warnings.clone()).collect();
    if let [document, ..] = request.documents
        && material.pieces.is_empty()
    {
        let fault = Fault::input("empty_document", "文档里只有标题或链接，没有可以讲的正文");
        return Err(fault.file(&document.path).hint("请在标题下面写上内容").into());
    }
    let outline = match request.chat {
        Some(chat) => author::write(&request, chat, &material, target, &mut warnings)?,
        None if request.documents.is_empty() => {
            let fault = Fault::input("no_source", "只有课题，没有大纲、文档或大模型");
            return Err(fault.hint("请用 --outline、--from 或 --llm 给出其中一样").into());
        }
        None => extract::write(&request, &material, target, &mut warnings),
    };
    if request.previous == Some(&outline) && !request.documents.is_empty() {
        let message = "文档改过，但改动不在任何一页依据的段落里，所以大纲没有变；要讲到它，请在 outline.json 里加一页";
        warnings.push(Warning::new("source_change_unused", message));
    }
    let shown = |path: &String| outline.slides.iter().any(|s| s.image.as_ref() == Some(path));
    let pictures = material.pictures.iter().filter(|(path, _)| shown(path));
    let pictures = pictures.map(|(path, bytes)| (path.clone(), bytes.to_vec())).collect();
    Ok(Draft { outline, pictures, warnings })
}

/// The JSON Schema of `outline.json`.
pub fn schema() -> serde_json::Value {
    schemars::schema_for!(Outline).to_value()
}
