//! Phase 1: brings `outline.json` up to date with its source, and puts it through the gate.

use std::path::{Path, PathBuf};

use super::job::{Job, conflict};
use super::outline_merge::merge;
use super::record::{MadeOutline, OutlineSource};
use crate::deck::write::Side;
use crate::documents::{self, Document};
use crate::error::{Fault, Result, Warning};
use crate::outline::{self, Outline};
use crate::script::{self, Lexicon};
use crate::services::chat::Chat;
use crate::store::{self, Key, json};

const PICTURE_LIMIT: u64 = 100 << 20;
/// Within this share of `--minutes`, an estimate is left alone: the promise is 10% of the real length.
const CLOSE_ENOUGH: f64 = 0.05;

pub fn settle(job: &mut Job) -> Result<Outline> {
    let path = job.lesson.outline();
    let present = job.watch(&path).map(|_| outline::read(&path)).transpose()?;
    let sources = Sources::gather(job, present.is_some())?;
    let made = match &sources.outline {
        Some(file) => Some(import(job, file)?),
        None => compose(job, &sources, present.as_ref())?,
    };
    let outline = match (made, present) {
        (Some(made), present) => update(job, made, present, &sources)?,
        (None, Some(present)) => present,
        (None, None) => return Err(ask_for_outline(job)?.into()),
    };
    job.save()?;
    job.offer("outline", &path);
    for image in outline.slides.iter().filter_map(|slide| slide.image.as_ref()) {
        job.watch(&job.lesson.root.join(image));
    }
    job.warn(outline::gate(&outline, &path, &sources.documents)?);
    job.summary.slides = outline.slides.len();
    Ok(outline)
}

#[derive(Default)]
struct Sources {
    outline: Option<PathBuf>,
    documents: Vec<Document>,
    /// The content of the documents, or nothing if a saved one has gone.
    keys: Option<Vec<Option<Key>>>,
    files: Vec<PathBuf>,
}

impl Sources {
    /// A lesson that was copied without its sources goes on from its own outline.
    fn gather(job: &mut Job, has_outline: bool) -> Result<Self> {
        let source = job.record.source.clone();
        let saved = job.request.source != source;
        let files: Vec<_> = source.outline.iter().chain(&source.documents).cloned().collect();
        if let Some(gone) = files.iter().find(|file| saved && has_outline && !file.exists()) {
            job.watch(gone);
            let message = format!("找不到来源 {}，沿用现有的大纲", gone.display());
            job.warn([Warning::new("source_missing", message)]);
            return Ok(Self::default());
        }
        let own = dunce::canonicalize(job.lesson.outline()).ok();
        let outline =
            source.outline.filter(|file| own.is_none() || dunce::canonicalize(file).ok() != own);
        let keys = source.documents.iter().map(|file| job.require(file)).collect::<Result<_>>()?;
        let documents = source.documents.iter().map(|file| documents::read(file));
        Ok(Self { outline, documents: documents.collect::<Result<_>>()?, keys: Some(keys), files })
    }
}

/// Reads `--outline`, and copies its pictures in so that the lesson's folder stands alone.
fn import(job: &mut Job, file: &Path) -> Result<MadeOutline> {
    job.require(file)?;
    let mut outline = outline::read(file)?;
    // Errors should name the file that the user wrote, not our copy of it.
    outline::gate(&outline, file, &[])?;
    for image in outline.slides.iter_mut().filter_map(|slide| slide.image.as_mut()) {
        let original = file.with_file_name(&*image);
        job.require(&original)?;
        let bytes = store::read(&original, PICTURE_LIMIT)?;
        let name = original.file_name().unwrap_or_default().to_string_lossy();
        *image = format!("pictures/{}-{name}", Key::of_bytes(&bytes).short());
        store::write_if_changed(&job.lesson.root.join(&*image), &bytes)?;
    }
    Ok(MadeOutline { from: OutlineSource::File, minutes: None, inputs: Key::of(&outline), outline })
}

/// Writes an outline from the documents or the topic, unless the present one needs none of that.
fn compose(
    job: &mut Job,
    sources: &Sources,
    present: Option<&Outline>,
) -> Result<Option<MadeOutline>> {
    let Some(keys) = &sources.keys else { return Ok(None) };
    let from = if keys.is_empty() { OutlineSource::Topic } else { OutlineSource::Documents };
    let minutes = job.settings.minutes;
    let inputs = Key::of(&(keys, minutes));
    let last = job.record.outline.as_ref();
    if let Some(present) = present {
        // An outline that somebody wrote is theirs; documents are then only what it is checked against.
        let ours = last.is_some_and(|last| {
            last.from == from || last.from == OutlineSource::Topic && last.outline == *present
        });
        if !ours || last.is_some_and(|last| last.inputs == inputs) {
            let notes = job.cache.get_json::<Vec<Warning>>("left-out", &inputs);
            job.warn(notes.into_iter().flatten().filter(|_| ours));
            return Ok(None);
        }
    }
    let chat = job.chat()?;
    if chat.is_none() && from == OutlineSource::Topic {
        return Ok(None);
    }
    // So that `--resume` knows the request even if the model's reply never comes.
    job.save()?;
    // A corrected document changes only the slides that rest on the corrected passage.
    let previous =
        last.filter(|last| present.is_some() && last.from == from && last.minutes == minutes);
    let corrected = previous.is_some();
    let draft = outline::write(outline::Request {
        topic: &job.lesson.topic,
        documents: &sources.documents,
        minutes: minutes.map(|minutes| minutes as f32),
        speed: job.settings.pace(),
        chat: chat.as_ref(),
        previous: previous.map(|last| &last.outline),
    })?;
    for (name, bytes) in &draft.pictures {
        store::write_if_changed(&job.lesson.root.join(name), bytes)?;
    }
    job.cache.put_json("left-out", &inputs, &draft.warnings)?;
    job.warn(draft.warnings);
    let outline = match (&chat, minutes) {
        (Some(chat), Some(minutes)) if !corrected => {
            fit(draft.outline, minutes, job.settings.pace(), chat)?
        }
        _ => draft.outline,
    };
    Ok(Some(MadeOutline { from, minutes, inputs, outline }))
}

/// Has the scripts lengthened or shortened until they take about `minutes` to say. This happens
/// before anyone has reviewed them, since words that a teacher has approved are not ours to change.
fn fit(mut outline: Outline, minutes: f64, speed: f32, chat: &Chat) -> Result<Outline> {
    let scripts: String = outline.slides.iter().map(|slide| slide.script.as_str()).collect();
    let language = script::language(&scripts);
    for _ in 0..2 {
        let mut seconds = 0.0;
        for slide in &outline.slides {
            let read = script::read(&slide.script, language, &Lexicon::default())?;
            seconds += script::estimate(&read, speed).seconds();
        }
        let factor = minutes * 60.0 / seconds.max(1.0);
        if (factor - 1.0).abs() <= CLOSE_ENOUGH {
            break;
        }
        outline = outline::resize(&outline, factor as f32, chat)?;
    }
    Ok(outline)
}

/// Puts a newly made outline into `outline.json`, keeping whatever was edited there.
fn update(
    job: &mut Job,
    made: MadeOutline,
    present: Option<Outline>,
    sources: &Sources,
) -> Result<Outline> {
    let path = job.lesson.outline();
    let base = job.record.outline.replace(made.clone()).map(|last| last.outline);
    let Some(present) = present else {
        // The record goes first: a file without one would count as the teacher's own.
        job.save()?;
        job.rewrite(&path, &json::to_bytes(&made.outline)?, false)?;
        return Ok(made.outline);
    };
    // An outline written from the topic alone has only the record to stand for it.
    let files = if sources.files.is_empty() { &[job.lesson.record()][..] } else { &sources.files };
    let prefer = job.preference(&path, files);
    let side = prefer.unwrap_or(Side::Edited);
    let (outline, clash) = match &base {
        Some(base) => {
            let merged = merge(base, &present, &made.outline, side);
            (
                merged.outline,
                merged.clashes.into_iter().next().map(|clash| (clash.slide, clash.what)),
            )
        }
        None => {
            let winner = if side == Side::Edited { &present } else { &made.outline };
            (winner.clone(), (present != made.outline).then(|| (None, "大纲".to_owned())))
        }
    };
    if let Some((slide, what)) = clash {
        if prefer.is_none() {
            return Err(Fault { slide, ..conflict(&what, &path, &files[0]) }.into());
        }
        job.lesson.remember(&path, &json::to_bytes(&made.outline)?)?;
    }
    if outline != present {
        job.rewrite(&path, &json::to_bytes(&outline)?, true)?;
    }
    Ok(outline)
}

/// With nothing to make a lesson from, no filler is made up: the teacher gets a prompt instead.
fn ask_for_outline(job: &Job) -> Result<Fault> {
    let path = job.lesson.root.join("提示词.txt");
    let prompt =
        outline::prompt(&job.lesson.topic, job.settings.minutes.map(|minutes| minutes as f32));
    store::write_if_changed(&path, prompt.as_bytes())?;
    job.save()?;
    let hint = format!(
        "有三种办法：\n\
         1. 把这个文件里的提示词粘贴到任意免费的 AI 对话网页，把回答存成文本文件，再加上 --outline 回答.txt\
         （也可以直接写好 {}）\n\
         2. 加上 --from 教案.docx，用自己的文档来做\n\
         3. 用 zhike config --llm deepseek 设置一个对话模型",
        job.lesson.outline().display()
    );
    Ok(Fault::input("outline_needed", "只有主题，还没有内容；提示词已经写好").file(path).hint(hint))
}
