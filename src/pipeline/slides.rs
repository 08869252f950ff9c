//! Opens the lesson's deck, and works out which of its slides the lesson already knows.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::align::{align, by_content};
use super::job::Job;
use super::record::KnownSlide;
use super::recordings;
use crate::deck::{Deck, Page};
use crate::error::{Fault, Result};
use crate::store::{self, Key};
use crate::units::SlideNumber;

pub struct Slides {
    pub deck: Deck,
    pub file: PathBuf,
    /// The lesson's own id for each page.
    ids: Vec<String>,
}

impl Slides {
    pub fn open(job: &mut Job, file: &Path) -> Result<Self> {
        job.require(file)?;
        let deck = Deck::open(file, &job.cache)?;
        if job.record.source.deck.is_some() || job.last_deck.is_some() {
            refuse_stranger(job, deck.pages(), file)?;
        }
        job.warn(deck.warnings().iter().cloned());
        job.offer("ppt", file);
        job.summary.slides = deck.pages().len();
        let ids = follow(&job.record.slides, deck.pages());
        Ok(Self { deck, file: file.to_owned(), ids })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Page)> {
        self.ids.iter().map(String::as_str).zip(self.deck.pages())
    }

    pub fn number_of(&self, id: &str) -> Option<SlideNumber> {
        self.iter().find(|(other, _)| *other == id).map(|(_, page)| page.number)
    }

    pub fn id_of(&self, number: SlideNumber) -> Option<&str> {
        self.iter().find(|(_, page)| page.number == number).map(|(id, _)| id)
    }
}

pub fn text_of(page: &Page) -> String {
    [&page.title].into_iter().chain(&page.text).map(String::as_str).collect::<Vec<_>>().join("\n")
}

/// What the known slides and the pages are recognised by: their words, or else their picture.
fn labels(known: &[KnownSlide], pages: &[Page]) -> (Vec<String>, Vec<String>) {
    let label =
        |text: String, look: &Key| if text.trim().is_empty() { look.to_string() } else { text };
    (
        known.iter().map(|slide| label(slide.text.clone(), &slide.look)).collect(),
        pages.iter().map(|page| label(text_of(page), &page.look)).collect(),
    )
}

fn follow(known: &[KnownSlide], pages: &[Page]) -> Vec<String> {
    let (mut old, mut new) = labels(known, pages);
    let by_id = |page: &Page| known.iter().position(|slide| slide.page == page.id);
    // LibreOffice numbers the slides afresh on saving. It shows as an id that has moved from one
    // unchanged slide to another.
    let renumbered = pages.iter().zip(&new).any(|(page, text)| {
        by_id(page).is_some_and(|i| old[i] != *text && old.contains(text) && new.contains(&old[i]))
    });
    if !renumbered {
        for (index, page) in pages.iter().enumerate() {
            if let Some(earlier) = by_id(page) {
                old[earlier] = format!("\0{earlier}");
                new[index] = format!("\0{earlier}");
            }
        }
    }
    // Where ids are real, a new id in an old slide's place is a new slide.
    let has_ids = pages.iter().all(|page| page.id.parse::<u32>().is_ok());
    let earlier = if has_ids { by_content(&old, &new) } else { align(&old, &new) };

    let mut taken: HashSet<_> = known.iter().map(|slide| slide.id.clone()).collect();
    let id = |(page, earlier): (&Page, Option<usize>)| match earlier {
        Some(earlier) => known[earlier].id.clone(),
        None => std::iter::successors(Some(page.id.clone()), |id| Some(format!("{id}+")))
            .find(|id| taken.insert(id.clone()))
            .expect("the candidates never end"),
    };
    pages.iter().zip(earlier).map(id).collect()
}

/// Two courses both have a `第1章.pptx`; the second must not take over the first one's lesson.
fn refuse_stranger(job: &mut Job, pages: &[Page], file: &Path) -> Result<()> {
    let (old, new) = labels(&job.record.slides, pages);
    let common = by_content(&old, &new).into_iter().flatten().count();
    let fewer = old.len().min(new.len());
    // Strangers share a contents page and a closing page, so a few slides in common prove little.
    let same_file = job.last_deck.as_deref() == Some(file);
    if fewer == 0 || common * 2 > fewer || same_file && (fewer <= 2 || common * 4 >= fewer) {
        return Ok(());
    }
    if !job.keeps(file) {
        let topic = &job.lesson.topic;
        let hint = format!(
            "请另起一个主题，如“课程名 {topic}”；确实要替换那节课，就加上 --keep \"{}\"",
            file.display()
        );
        let fault = Fault::input("different_deck", format!("“{topic}”这节课是用另一份课件做的"));
        return Err(fault.file(file).hint(hint).into());
    }
    // The other deck's scripts and recordings must not attach themselves to these slides.
    for file in recordings::files(job.lesson).into_iter().chain([job.lesson.scripts()]) {
        if let Ok(bytes) = std::fs::read(&file) {
            job.lesson.remember(&file, &bytes)?;
            std::fs::remove_file(&file).map_err(|error| store::io_fault(&file, &error))?;
        }
    }
    job.record.slides.clear();
    job.record.recordings.clear();
    Ok(())
}
