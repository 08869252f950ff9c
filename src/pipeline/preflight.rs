//! Refuses a wrong name or a missing file before any work is done, and before it is saved.

use super::casting::performers;
use super::job::Job;
use super::plan;
use crate::deck::write::Theme;
use crate::error::Result;
use crate::presenter::Presenter;
use crate::script::Language;
use crate::store::io_fault;
use crate::voice::Narrator;

/// Returns a narrator of the lesson's engine.
pub fn preflight(job: &Job) -> Result<Narrator> {
    let (settings, source) = (&job.settings, &job.request.source);
    let mut files: Vec<_> =
        source.outline.iter().chain(&source.documents).chain(&source.deck).collect();
    files.extend([&settings.opening, &settings.closing, &settings.music].into_iter().flatten());
    if job.record.source.deck.is_none() {
        Theme::named(settings.theme.as_deref().unwrap_or_default())?;
        files.extend(settings.template.iter().chain(&settings.logo));
    }
    for file in files {
        std::fs::metadata(file).map_err(|error| io_fault(file, &error))?;
    }
    plan::preset(settings)?;
    // Any voice may read English, so this refuses only what no lesson could use.
    let (voice, avatar) = performers(settings, job.record.mode, Language::English)?;
    let narrator = Narrator::new(&voice, Language::English, job.cache.clone())?;
    avatar.map(|avatar| Presenter::new(&avatar, job.cache.clone())).transpose()?;
    Ok(narrator)
}
