//! `scripts.json`: what each slide gives to say, merged with what a teacher or an agent has written.

mod file;

use std::collections::HashMap;
use std::path::Path;

pub use file::{Entry, Origin, Scripts};

use super::job::{Job, conflict};
use super::record::{KnownSlide, VERSION};
use super::recordings::Recordings;
use super::slides::{Slides, text_of};
use crate::deck::Page;
use crate::deck::write::Side;
use crate::error::{Fault, Result, Warning};
use crate::outline::{self, SlideText};
use crate::store::json;

/// About twenty minutes of speech on one slide.
const SCRIPT_LIMIT: usize = 5_000;

/// Returns one script for each page.
pub(super) fn settle(
    job: &mut Job,
    slides: &Slides,
    recordings: &Recordings,
) -> Result<Vec<String>> {
    let path = job.lesson.scripts();
    let present = job.watch(&path).map(|_| Scripts::read(&path)).transpose()?;
    let known: HashMap<_, _> =
        job.record.slides.iter().map(|slide| (slide.id.clone(), slide.clone())).collect();
    let mut written = bind(job, slides, present.as_ref())?;
    let edit = |id: &str| match (written.get(id), known.get(id)) {
        (Some(entry), base) => {
            base.is_none_or(|base| base.script != entry.script).then(|| entry.script.clone())
        }
        // A slide that the file leaves out keeps its edit; deleting the whole file starts afresh.
        (None, base) => {
            base.filter(|base| present.is_some() || base.number.is_none())?.edited.clone()
        }
    };
    let mut now: Vec<_> =
        slides.iter().map(|(id, page)| derive(job, id, page, known.get(id), edit(id))).collect();
    let gone: Vec<_> = (job.record.slides.iter())
        .filter(|slide| slides.number_of(&slide.id).is_none())
        .filter_map(|slide| {
            Some(KnownSlide { number: None, edited: Some(edit(&slide.id)?), ..slide.clone() })
        })
        .collect();
    ask_model(job, slides, &mut now, recordings)?;

    let mut entries = Vec::new();
    for (slide, (id, page)) in now.iter_mut().zip(slides.iter()) {
        if let Some(base) = known.get(id) {
            reconcile(job, slide, base, &slides.file)?;
        }
        let script = slide.edited.clone().unwrap_or_else(|| slide.script.clone());
        if script.chars().count() > SCRIPT_LIMIT {
            let fault =
                Fault::input("script_too_long", format!("讲稿超过了 {SCRIPT_LIMIT} 字的上限"));
            return Err(fault.file(path).slide(page.number).hint("请把这一页拆成几页").into());
        }
        let theirs =
            written.remove(id).and_then(|entry| entry.source).filter(|_| slide.edited.is_some());
        entries.push(Entry {
            slide: page.number,
            id: Some(id.to_owned()),
            title: page.title.clone(),
            text: if job.record.source.deck.is_some() { page.text.clone() } else { Vec::new() },
            steps: Some(page.steps.len()).filter(|steps| *steps > 0),
            script,
            source: theirs.or(serde_json::to_value(slide.source)?.as_str().map(str::to_owned)),
        });
    }
    let merely_read = |slide: &&KnownSlide| {
        slide.source == Origin::SlideText && slide.edited.is_none() && !slide.script.is_empty()
    };
    let read_aloud = now.iter().filter(merely_read).filter_map(|slide| slide.number);
    job.summary.read_aloud = read_aloud.filter(|number| !recordings.contains_key(number)).collect();

    let scripts = Scripts { version: Some(VERSION), slides: entries };
    let displaced = written
        .keys()
        .any(|id| known.get(id).is_none_or(|_| gone.iter().any(|slide| slide.id == *id)));
    job.record.slides = now.into_iter().chain(gone).collect();
    if present.is_none() {
        // The record goes first: a file without one would count as edited.
        job.save()?;
    }
    if present.as_ref() != Some(&scripts) {
        job.rewrite(&path, &json::to_bytes(&scripts)?, displaced || !job.request.keep.is_empty())?;
    }
    job.offer("scripts", &path);
    Ok(scripts.slides.into_iter().map(|entry| entry.script).collect())
}

/// The file's entries by slide id. One without an id means the slide that had its number when the
/// file was last written, since that is what its writer saw.
fn bind(job: &mut Job, slides: &Slides, file: Option<&Scripts>) -> Result<HashMap<String, Entry>> {
    let mut written = HashMap::new();
    for entry in file.iter().flat_map(|file| &file.slides) {
        let known = || job.record.slides.iter();
        let exists =
            |id: &&str| slides.number_of(id).is_some() || known().any(|slide| slide.id == *id);
        let then = || {
            known().find(|slide| slide.number == Some(entry.slide)).map(|slide| slide.id.as_str())
        };
        let id = match entry.id.as_deref() {
            Some(id) if exists(&id) => Some(id),
            // Without the record, an id that the deck lacks is a slide that has been removed.
            Some(id) if job.record.slides.is_empty() => Some(id),
            _ => then().or_else(|| slides.id_of(entry.slide)),
        };
        let fault = |message, hint| {
            Fault::input("bad_script", message)
                .file(job.lesson.scripts())
                .slide(entry.slide)
                .hint(hint)
        };
        let id =
            id.ok_or_else(|| fault("课件里没有这一页", "请改正页码；要加页，请在大纲或课件里加"))?;
        if written.insert(id.to_owned(), entry.clone()).is_some() {
            return Err(
                fault("这一页的讲稿写了两次", "请只留一条；要加页，请在大纲或课件里加").into()
            );
        }
    }
    Ok(written)
}

/// What the slide itself gives: its notes, else what a model once wrote for it, else its text.
fn derive(
    job: &Job,
    id: &str,
    page: &Page,
    base: Option<&KnownSlide>,
    edited: Option<String>,
) -> KnownSlide {
    let text = text_of(page);
    let letters = |text: &str| text.split_whitespace().collect::<String>();
    let generated = job
        .record
        .deck
        .iter()
        .flat_map(|deck| &deck.slides)
        .filter(|_| job.record.source.deck.is_none());
    let (script, source) = match base {
        _ if !page.notes.trim().is_empty() => {
            let mut scripts = generated.map(|(_, slide)| &slide.script);
            let ours = scripts.any(|script| letters(script) == letters(&page.notes));
            (page.notes.clone(), if ours { Origin::Outline } else { Origin::Notes })
        }
        Some(base) if base.source == Origin::Model && base.text == text => {
            (base.script.clone(), Origin::Model)
        }
        _ => (page.read_aloud.clone(), Origin::SlideText),
    };
    KnownSlide {
        id: id.to_owned(),
        page: page.id.clone(),
        number: Some(page.number),
        look: page.look.clone(),
        text,
        edited: edited.filter(|edited| *edited != script),
        script,
        source,
        reread: false,
    }
}

/// Has the chat model, if there is one, write for the slides that would merely be read aloud.
fn ask_model(
    job: &Job,
    slides: &Slides,
    now: &mut [KnownSlide],
    recordings: &Recordings,
) -> Result<()> {
    let pages = slides.deck.pages();
    let wanted = |index: &usize| {
        let slide = &now[*index];
        slide.source == Origin::SlideText
            && slide.edited.is_none()
            && !slide.text.trim().is_empty()
            && !recordings.contains_key(&pages[*index].number)
    };
    let wanted: Vec<_> = (0..now.len()).filter(wanted).collect();
    let Some(chat) = (if wanted.is_empty() { None } else { job.chat()? }) else { return Ok(()) };
    let text = |page: &Page| SlideText { title: page.title.clone(), text: page.text.join("\n") };
    let texts: Vec<_> = pages.iter().map(text).collect();
    let scripts = outline::narrate(&job.lesson.topic, &texts, &wanted, &chat)?;
    for (index, script) in wanted.into_iter().zip(scripts) {
        (now[index].script, now[index].source) = (script, Origin::Model);
    }
    Ok(())
}

/// An edited script stays, unless the script that it replaced was edited too.
fn reconcile(job: &mut Job, slide: &mut KnownSlide, base: &KnownSlide, deck: &Path) -> Result<()> {
    let (Some(edited), Some(number)) = (&slide.edited, slide.number) else { return Ok(()) };
    if slide.script != base.script && matches!(slide.source, Origin::Outline | Origin::Notes) {
        let mut sources = job.outline_files();
        sources.insert(usize::from(slide.source == Origin::Outline), deck.to_owned());
        let path = job.lesson.scripts();
        match job.preference(&path, &sources) {
            None => return Err(conflict("讲稿", &path, &sources[0]).slide(number).into()),
            Some(Side::Edited) => {
                drop(
                    job.lesson
                        .remember(Path::new(&(number.stem() + ".txt")), slide.script.as_bytes())?,
                );
            }
            Some(Side::Generated) => {
                slide.edited = None;
                return Ok(());
            }
        }
    }
    slide.reread = slide.text != base.text || base.reread && base.edited.as_ref() == Some(edited);
    if slide.reread {
        let message = "页面上的文字变了，改过的讲稿原样保留，请再读一遍";
        job.warn([Warning::new("reread_script", message).slide(number)]);
    }
    Ok(())
}
