//! What a lesson of a given length is made from: an outline, or a teacher's deck with notes.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use zhike::store::json;

use crate::desk::{Desk, slides};

const DECK_TOOL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/bench-deck.py");
/// A class of 50 minutes with 60 slides.
const DECK_SLIDES_A_MINUTE: f64 = 1.2;

pub struct Source {
    pub name: String,
    pub scripts: Vec<String>,
    form: Form,
}

enum Form {
    Outline(Value),
    Deck(PathBuf),
}

impl Source {
    /// A deck is cut to length, and its notes become the sentences of the documents' outline.
    pub fn prepare(
        desk: &Desk,
        minutes: f64,
        documents: &[PathBuf],
        deck: Option<&PathBuf>,
    ) -> Result<Self> {
        let length = minutes.to_string();
        let mut arguments =
            vec!["lite", "课", "--until", "outline", "--minutes", &length, "--from"];
        arguments.extend(documents.iter().filter_map(|file| file.to_str()));
        desk.zhike(&arguments)?;
        let outline: Value = json::read(&desk.lesson("outline.json"))?;
        let script = |slide: &Value| slide["script"].as_str().unwrap_or_default().to_owned();
        let scripts: Vec<_> = slides(&outline).map(script).collect();
        let Some(deck) = deck else {
            return Ok(Self { name: "an outline".into(), scripts, form: Form::Outline(outline) });
        };

        let available = desk.run("python3", &[DECK_TOOL, &deck.to_string_lossy()])?.1;
        let count =
            ((minutes * DECK_SLIDES_A_MINUTE).ceil() as usize).min(available.trim().parse()?);
        let text = scripts.concat();
        let mut scripts = vec![String::new(); count];
        let mut said = 0;
        for sentence in text.split_inclusive(['。', '；']) {
            scripts[said * count / text.len()] += sentence;
            said += sentence.len();
        }
        let name = deck.file_name().context("a deck")?.to_string_lossy().into_owned();
        Ok(Self { name, scripts, form: Form::Deck(deck.clone()) })
    }

    pub fn is_deck(&self) -> bool {
        matches!(self.form, Form::Deck(_))
    }

    /// Writes the source with its slides `copies` times over, and gives the command that makes its
    /// lesson. Every sentence of a further copy differs, so that nothing comes from the cache.
    pub fn write(&self, desk: &Desk, copies: usize) -> Result<[&'static str; 4]> {
        let differ = |copy: usize, script: &String| match "啊吧呢嘛呀啦哦哈嘿"
            .chars()
            .nth(copy.wrapping_sub(1))
        {
            Some(particle) => {
                ['。', '；', '！', '？'].iter().fold(script.clone(), |script, mark| {
                    script.replace(*mark, &format!("{particle}{mark}"))
                })
            }
            None => script.clone(),
        };
        let scripts =
            (0..copies).flat_map(|copy| self.scripts.iter().map(move |s| differ(copy, s)));
        match &self.form {
            Form::Outline(outline) => {
                let originals: Vec<_> = slides(outline).cloned().collect();
                let mut outline = outline.clone();
                let slides =
                    originals.into_iter().cycle().zip(scripts).map(|(mut slide, script)| {
                        slide["script"] = script.into();
                        slide
                    });
                outline["slides"] = slides.collect();
                json::write(&desk.path("大纲.json"), &outline)?;
                Ok(["lite", "课", "--outline", "大纲.json"])
            }
            Form::Deck(deck) => {
                fs::write(desk.path("notes.json"), json!(scripts.collect::<Vec<_>>()).to_string())?;
                let (deck, kept) = (deck.to_string_lossy(), self.scripts.len().to_string());
                desk.run("python3", &[DECK_TOOL, &deck, &kept, "notes.json", "课件.pptx"])?;
                Ok(["basic", "课", "--ppt", "课件.pptx"])
            }
        }
    }
}
