//! Follows the passages that an earlier outline rests on into the corrected documents.

use std::collections::{BTreeMap, BTreeSet};

use super::material::Material;
use super::words::Pairs;
use super::{Outline, Slide};

const SEPARATOR: &str = "\n\n";
/// Less alike than this, a paragraph is another paragraph and not a corrected one.
const LEAST_LIKENESS: f32 = 0.45;

/// A slide's `passage`: each source paragraph once.
pub fn passage<'a>(sources: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = BTreeSet::new();
    sources.into_iter().filter(|&source| seen.insert(source)).collect::<Vec<_>>().join(SEPARATOR)
}

pub fn paragraphs(slide: &Slide) -> impl Iterator<Item = &str> {
    slide.passage.split(SEPARATOR).filter(|paragraph| !paragraph.is_empty())
}

/// What each paragraph that `previous` rests on reads like now, or `None` for one that is gone.
/// There is no answer at all if most are gone: that is a new document, not a correction.
pub fn follow<'a>(
    previous: &'a Outline,
    material: &'a Material,
) -> Option<BTreeMap<&'a str, Option<&'a str>>> {
    let old: BTreeSet<&str> = previous.slides.iter().flat_map(paragraphs).collect();
    let new: BTreeSet<&str> = material.pieces.iter().map(|piece| &*piece.source).collect();
    let mut candidates = None;
    let mut corrected = |paragraph: &str| {
        let candidates: &Vec<_> = candidates.get_or_insert_with(|| {
            new.difference(&old).map(|&text| (text, Pairs::of(text))).collect()
        });
        let pairs = Pairs::of(paragraph);
        let scored = candidates.iter().map(|(text, other)| (*text, pairs.likeness(other)));
        let best = scored.max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|&(_, likeness)| likeness >= LEAST_LIKENESS).map(|(text, _)| text)
    };
    let fates: BTreeMap<_, _> = (old.iter())
        .map(|&text| (text, if new.contains(text) { Some(text) } else { corrected(text) }))
        .collect();
    (fates.values().flatten().count() * 2 > fates.len()).then_some(fates)
}
