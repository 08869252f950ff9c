//! `frames/`: one picture of each slide, drawn again only when the slide or the file has changed.

use std::fs;

use rayon::prelude::*;

use super::job::Job;
use super::stamp;
use crate::canvas;
use crate::deck::{self, Deck, Page, View};
use crate::error::{Result, Warning};
use crate::progress::Progress;
use crate::store::{self, Key, io_fault};
use crate::units::Rect;

const FULL_HD: Rect = Rect { x: 0, y: 0, width: 1920, height: 1080 };
const KIND: &str = "frames";

/// The hash of a frame's file, and what could not be drawn in it.
type Drawn = (Key, Vec<Warning>);

pub fn draw(job: &mut Job, deck: &Deck) -> Result<()> {
    let (lesson, cache) = (job.lesson, &job.cache);
    let size = canvas::fit(deck.size(), FULL_HD).size();
    let key = |page: &Page| Key::of(&(&page.look, page.number, size));
    let known = |page: &Page| {
        let drawn = cache.get_json::<Drawn>(KIND, &key(page))?;
        (stamp::content(&lesson.frame(page.number))? == drawn.0).then_some(drawn.1)
    };
    let known: Vec<_> = deck.pages().iter().map(known).collect();
    let missing = known.iter().filter(|warnings| warnings.is_none()).count();
    let progress = (missing > 0).then(|| Progress::start("正在绘制课件", missing as u64));
    let draw = |(page, known): (&Page, Option<Vec<Warning>>)| {
        if let Some(warnings) = known {
            return Ok(warnings);
        }
        let drawing = deck.draw(page, View::Whole, size)?;
        let png = deck::png(&drawing.image)?;
        store::write_if_changed(&lesson.frame(page.number), &png)?;
        cache.put_json(KIND, &key(page), &(Key::of_bytes(&png), &drawing.warnings))?;
        progress.iter().for_each(|progress| progress.advance(1));
        Ok(drawing.warnings)
    };
    // Collected before it is checked, so that the error is the first slide's whatever the timing.
    let warnings: Vec<Result<_>> = deck.pages().par_iter().zip(known).map(draw).collect();
    for warnings in warnings {
        job.warn(warnings?);
    }

    for entry in fs::read_dir(lesson.frames()).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let ours = name.starts_with("slide_") && name.ends_with(".png");
        if ours && !deck.pages().iter().any(|page| lesson.frame(page.number) == path) {
            fs::remove_file(&path).map_err(|error| io_fault(&path, &error))?;
        }
    }
    job.watch(&lesson.frames());
    job.offer("frames", &lesson.frames());
    Ok(())
}
