//! A three-way merge of a newly generated deck into the one that the teacher has edited.
//!
//! The result begins as the teacher's file, and only what the outline or the theme has changed since
//! the base is written into it. So an edit that this module does not understand survives too.

mod align;
mod backdrop;
mod details;
mod fingerprint;
mod graft;
mod retext;
mod shape;
mod slide;
mod traits;

use std::collections::BTreeMap;

use align::Trio;
pub use fingerprint::Fingerprint;
use fingerprint::Reading;
use graft::Graft;

use super::ooxml::{presentation, properties};
use crate::error::Result;
use crate::units::SlideNumber;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Edited,
    Generated,
}

/// Something that the teacher and the outline have both changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// In the teacher's deck, or in the generated one if the teacher has deleted the slide. `None`
    /// for the order of the slides and for the master.
    pub slide: Option<SlideNumber>,
    /// In Chinese: “标题”, “备注里的讲稿” and the like.
    pub what: String,
}

/// `base` is the fingerprint of the deck last generated, of which `edited` is the teacher's copy;
/// the base of the next merge is the fingerprint of `generated`. Slides come out under their
/// generated ids. Conflicts are returned unless `prefer` settles them. Merging the result again
/// changes nothing.
pub fn merge(
    base: &Fingerprint,
    edited: &[u8],
    generated: &[u8],
    prefer: Option<Side>,
) -> Result<Result<Vec<u8>, Vec<Conflict>>> {
    let (theirs, ours) = (Reading::of(edited)?, Reading::of(generated)?);
    let graft = Graft {
        package: theirs.package.clone(),
        generated: &ours,
        layouts: BTreeMap::new(),
        copied: BTreeMap::new(),
    };
    let mut merger = Merger {
        edited: &theirs,
        generated: &ours,
        graft,
        prefer,
        conflicts: Vec::new(),
        new_master: false,
    };
    // After a crash the deck may already hold this merge, though the base was never updated.
    let editions =
        [&theirs, &ours].map(|deck| properties::edition(&deck.package).map(|own| own.text));
    let done = editions[0].is_some()
        && editions[0] == editions[1]
        && ours.print.ai_label == theirs.print.ai_label;
    merger.merge(if done { &ours.print } else { base })?;
    properties::set_edition(&mut merger.graft.package, properties::edition(&ours.package))?;
    if prefer.is_none() && !merger.conflicts.is_empty() {
        return Ok(Err(merger.conflicts));
    }
    merger.graft.package.save().map(Ok)
}

struct Merger<'a> {
    edited: &'a Reading,
    generated: &'a Reading,
    graft: Graft<'a>,
    prefer: Option<Side>,
    conflicts: Vec<Conflict>,
    /// The generated master replaces the teacher's.
    new_master: bool,
}

impl Merger<'_> {
    /// Records a conflict, and says which side to go on with.
    fn settle(&mut self, slide: Option<usize>, what: &str) -> Side {
        self.conflicts
            .push(Conflict { slide: slide.map(SlideNumber::from_index), what: what.to_owned() });
        self.prefer.unwrap_or(Side::Edited)
    }

    fn merge(&mut self, base: &Fingerprint) -> Result<()> {
        let (theirs, ours) = (&self.edited.print, &self.generated.print);
        let in_edited = align::pair_slides(&base.slides, &theirs.slides);
        let in_generated = align::pair(&base.slides, &ours.slides, |a, b| u32::from(a.id == b.id));
        let trios = align::trios(
            &in_edited,
            &in_generated,
            (theirs.slides.len(), ours.slides.len()),
            |e, g| align::same_slide(&ours.slides[g], &theirs.slides[e]),
        );
        self.choose_master(base, &trios);
        let (reordered, clash) = align::reordered(&trios);
        let follow_generated =
            reordered && (!clash || self.settle(None, "幻灯片的顺序") == Side::Generated);
        let all = [base, theirs, ours].into_iter().flat_map(|deck| &deck.slides);
        let mut spare_ids = (all.map(|slide| slide.id).max().unwrap_or(255)..u32::MAX).skip(1);
        let mut slides = Vec::new();
        for trio in align::weave(&trios, follow_generated) {
            let Some(part) = self.slide(base, trio)? else { continue };
            let known =
                trio.generated.map(|i| ours.slides[i].id).or(trio.base.map(|i| base.slides[i].id));
            let free = |id: &u32| {
                ![base, ours].iter().flat_map(|deck| &deck.slides).any(|slide| slide.id == *id)
            };
            let own = trio.edited.map(|i| theirs.slides[i].id).filter(free);
            slides.push((known.or(own).or_else(|| spare_ids.next()).unwrap_or_default(), part));
        }
        presentation::set_slides(&mut self.graft.package, &slides)?;
        if self.new_master {
            self.graft.retire_masters(&slides)?;
        }
        if ours.ai_label != base.ai_label {
            properties::set_ai_label(&mut self.graft.package, ours.ai_label.as_deref())?;
        }
        Ok(())
    }

    fn choose_master(&mut self, base: &Fingerprint, trios: &[Trio]) {
        let theirs = &self.edited.print;
        let mut kept = trios.iter().filter_map(|trio| trio.base.and(trio.edited));
        let is_ours = |backdrop| base.layouts.values().any(|(own, _)| *own == backdrop);
        let redrawn = kept.any(|edited| !is_ours(theirs.slides[edited].backdrop))
            || theirs
                .layouts
                .iter()
                .any(|(name, now)| base.layouts.get(name).is_some_and(|was| was != now));
        self.new_master = self.generated.print.masters != base.masters
            && (!redrawn || self.settle(None, "母版") == Side::Generated);
        if !self.new_master {
            let layouts = self.edited.layouts.values().rev();
            self.graft.layouts =
                layouts.map(|layout| (layout.name().to_owned(), layout.part.clone())).collect();
        }
    }

    /// The part that a slide has in the result, if it stays.
    fn slide(&mut self, base: &Fingerprint, trio: Trio) -> Result<Option<String>> {
        let (theirs, ours) = (self.edited, self.generated);
        match (trio.base.map(|index| &base.slides[index]), trio.edited, trio.generated) {
            (Some(base), Some(edited), Some(generated)) => {
                self.merge_slide(base, edited, generated)?
            }
            (Some(base), Some(edited), None) => {
                let what = "大纲里已删去、课件里却改过的这一页";
                if !base.is_edited(&theirs.print.slides[edited])
                    || self.settle(Some(edited), what) == Side::Generated
                {
                    return Ok(None);
                }
                self.rehome(edited)?;
            }
            (Some(base), None, Some(generated)) => {
                let what = "课件里已删去、大纲里却改过的这一页";
                let back = base.is_reworded(&ours.print.slides[generated])
                    && self.settle(Some(generated), what) == Side::Generated;
                return back.then(|| self.graft.slide(generated)).transpose();
            }
            (None, None, Some(generated)) => return self.graft.slide(generated).map(Some),
            (None, Some(edited), Some(generated)) => {
                let differs = ours.print.slides[generated].is_edited(&theirs.print.slides[edited]);
                if !differs
                    || self.settle(Some(edited), "大纲和课件里都新加的这一页") == Side::Generated
                {
                    return self.graft.slide(generated).map(Some);
                }
                self.rehome(edited)?;
            }
            (None, Some(edited), None) => self.rehome(edited)?,
            (_, None, None) => {}
        }
        Ok(trio.edited.map(|edited| theirs.parts[edited].clone()))
    }

    /// Moves a slide of the teacher's own to the new master, if that has a layout of the same name.
    fn rehome(&mut self, edited: usize) -> Result<()> {
        let name = &self.edited.print.slides[edited].layout;
        match self
            .generated
            .layouts
            .values()
            .find(|layout| self.new_master && layout.name() == name)
        {
            Some(layout) => self.graft.set_layout(&self.edited.parts[edited], &layout.part),
            None => Ok(()),
        }
    }
}
