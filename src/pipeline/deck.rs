//! Phase 2: brings the generated PPTX up to date with the outline, keeping a teacher's edits.

use super::Mode;
use super::align::align;
use super::job::{Job, conflict};
use super::outline_merge::words;
use super::record::MadeDeck;
use super::slides::text_of;
use crate::deck::write::{self, Fingerprint, Look, Side};
use crate::deck::{Deck, Page};
use crate::error::{Fault, Result, Warning};
use crate::outline::{Outline, Slide};
use crate::store::{self, Key};

const FIRST_ID: u32 = 256;
/// WPS and PowerPoint give a new slide the highest id plus one. Slides that the outline adds later
/// take ids far apart, so that the two never meet.
const ID_STRIDE: u32 = 10_000;
const DECK_LIMIT: u64 = 1 << 30;

pub fn settle(job: &mut Job, outline: &Outline) -> Result<()> {
    let path = &job.lesson.deck();
    let look = Look {
        theme: job.settings.theme.clone().unwrap_or_default(),
        template: job.settings.template.clone(),
        logo: job.settings.logo.clone(),
        teacher: job.settings.teacher.clone().unwrap_or_default(),
        school: job.settings.school.clone().unwrap_or_default(),
        presenter: job.record.mode == Mode::Pro,
        ai_label: job.settings.ai_label.unwrap_or(true),
        pictures: job.lesson.root.clone(),
    };
    let pictures = outline.slides.iter().filter_map(|slide| slide.image.as_ref());
    let files = pictures.map(|image| look.pictures.join(image));
    let files = files.chain(look.template.clone()).chain(look.logo.clone());
    let files = files.map(|file| job.require(&file)).collect::<Result<Vec<_>>>()?;
    let Look { theme, teacher, school, presenter, ai_label, .. } = &look;
    let inputs = Key::of(&(outline, theme, teacher, school, presenter, ai_label, files));

    let present = job.watch(path);
    let last = job.record.deck.clone();
    if present.is_some() && last.as_ref().is_some_and(|last| last.inputs == inputs) {
        return Ok(());
    }

    let known: Vec<(u32, String)> = match (&last, &present) {
        (Some(last), _) => last.slides.iter().map(|(id, slide)| (*id, words(slide))).collect(),
        (None, Some(_)) => {
            let deck = Deck::open(path, &job.cache)?;
            let known = |page: &Page| Some((page.id.parse().ok()?, text_of(page) + &page.notes));
            deck.pages().iter().filter_map(known).collect()
        }
        (None, None) => Vec::new(),
    };
    let mut added = last.as_ref().map_or(0, |last| last.added);
    let slides = identify(write::paginate(outline, &look)?, &known, &mut added);
    let generated = write::pptx(outline, &slides, &look)?;
    let (file, fingerprint) = (Key::of_bytes(&generated), Fingerprint::of(&generated)?);
    job.record.deck =
        Some(MadeDeck { inputs, file, fingerprint: fingerprint.clone(), slides, added });

    let sources = job.outline_files();
    let prefer = job.preference(path, &sources);
    match (present, last) {
        (None, _) => {
            // The record goes first: a file without one would count as edited.
            job.save()?;
            job.rewrite(path, &generated, false)?;
        }
        (Some(present), Some(last)) if present == last.file => {
            job.rewrite(path, &generated, false)?
        }
        (Some(_), Some(last)) => {
            let edited = store::read(path, DECK_LIMIT)?;
            let merged = write::merge(&last.fingerprint, &edited, &generated, prefer)?;
            let merged = merged.map_err(|conflicts| Fault {
                slide: conflicts[0].slide,
                ..conflict(&conflicts[0].what, path, &sources[0])
            })?;
            if prefer == Some(Side::Edited) {
                job.lesson.remember(path, &generated)?;
            }
            job.rewrite(path, &merged, true)?;
        }
        (Some(_), None) if prefer == Some(Side::Generated) => {
            job.rewrite(path, &generated, true)?
        }
        (Some(_), None) => {
            if Fingerprint::of(&store::read(path, DECK_LIMIT)?)? != fingerprint {
                let message = "课件与大纲不一致，已按课件为准；想按大纲重做，请删除 ppt/ 里的课件";
                job.warn([Warning::new("deck_kept", message)]);
            }
        }
    }
    job.save()
}

/// Gives each slide the id of its earlier self, so that scripts and recordings follow it.
fn identify(slides: Vec<Slide>, known: &[(u32, String)], added: &mut u32) -> Vec<(u32, Slide)> {
    if known.is_empty() {
        return (FIRST_ID..).zip(slides).collect();
    }
    let (ids, old): (Vec<_>, Vec<_>) = known.iter().cloned().unzip();
    *added = ids.iter().map(|id| id / ID_STRIDE).fold(*added, u32::max);
    let earlier = align(&old, &slides.iter().map(words).collect::<Vec<_>>());
    let id = |earlier: Option<usize>| match earlier {
        Some(index) => ids[index],
        None => {
            *added += 1;
            *added * ID_STRIDE
        }
    };
    earlier.into_iter().map(id).zip(slides).collect()
}
