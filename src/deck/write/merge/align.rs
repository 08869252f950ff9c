//! Which slide or shape of one deck is which of another, and the order of the result.

use super::fingerprint::{Kind, ShapePrint, SlidePrint};

/// One slide or shape, by its index in each of the three decks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Trio {
    pub base: Option<usize>,
    pub edited: Option<usize>,
    pub generated: Option<usize>,
}

/// For each of `base`, its index in `other`: the best-scoring pairs first, and none that scores 0.
pub fn pair<T>(base: &[T], other: &[T], score: impl Fn(&T, &T) -> u32) -> Vec<Option<usize>> {
    let all = (0..base.len()).flat_map(|a| (0..other.len()).map(move |b| (a, b)));
    let mut scored: Vec<_> =
        all.map(|(a, b)| (score(&base[a], &other[b]), a, b)).filter(|pair| pair.0 > 0).collect();
    scored.sort_by_key(|&(score, a, b)| (std::cmp::Reverse(score), a.abs_diff(b)));
    let (mut found, mut taken) = (vec![None; base.len()], vec![false; other.len()]);
    for (_, a, b) in scored {
        if found[a].is_none() && !taken[b] {
            (found[a], taken[b]) = (Some(b), true);
        }
    }
    found
}

/// What the id alone is worth in [`slide_likeness`].
const SAME_ID: u32 = 15;

/// WPS and PowerPoint keep a slide's id, but LibreOffice renumbers. So content outweighs the id,
/// which pairs a wholly rewritten slide only in a deck whose other ids have held.
pub fn pair_slides(base: &[SlidePrint], edited: &[SlidePrint]) -> Vec<Option<usize>> {
    let above = |least| {
        pair(base, edited, |a, b| {
            Some(slide_likeness(a, b)).filter(|score| *score >= least).unwrap_or(0)
        })
    };
    let by_content = above(SAME_ID + 1);
    let held = base
        .iter()
        .zip(&by_content)
        .all(|(slide, found)| found.is_none_or(|index| edited[index].id == slide.id));
    if held { above(SAME_ID) } else { by_content }
}

pub fn same_slide(generated: &SlidePrint, edited: &SlidePrint) -> bool {
    generated.id == edited.id && slide_likeness(generated, edited) > SAME_ID
}

fn slide_likeness(base: &SlidePrint, edited: &SlidePrint) -> u32 {
    let title = |slide: &SlidePrint| {
        slide.shapes.iter().find(|shape| shape.kind == Kind::Title).map(|shape| shape.text)
    };
    let is_words = |shape: &&ShapePrint| {
        shape.kind == Kind::Other && shape.text != 0 && !shape.name.starts_with("序号")
    };
    let words: Vec<_> = base.shapes.iter().filter(is_words).collect();
    let shared = words
        .iter()
        .filter(|shape| edited.shapes.iter().any(|other| other.text == shape.text))
        .count();
    SAME_ID * u32::from(base.id == edited.id)
        + 20 * u32::from(title(base) == title(edited))
        + 20 * u32::from(base.notes == edited.notes && base.notes != 0)
        + (30 * shared / words.len().max(1)) as u32
}

/// Any of its name, its words and its place identifies a shape that the teacher has worked on.
pub fn edited_likeness(base: &ShapePrint, edited: &ShapePrint) -> u32 {
    if base.kind != edited.kind {
        return 0;
    }
    let named = base.name == edited.name || base.kind == Kind::Title;
    let placed = base.same_place(edited);
    4 * u32::from(base.text == edited.text && base.text != 0)
        + 3 * u32::from(named)
        + u32::from(placed) * (1 + u32::from(base.same_format(edited)))
}

/// Words outweigh the name, so that an edit follows its point when the outline moves it.
pub fn generated_likeness(base: &ShapePrint, generated: &ShapePrint) -> u32 {
    let worded = base.text == generated.text && base.text != 0 && base.kind == generated.kind;
    let [old, new] = [base, generated].map(|shape| shape.name.split(' ').next());
    4 * u32::from(worded) + 2 * u32::from(base.name == generated.name) + u32::from(old == new)
}

/// Every item of the three decks; `counts` are the lengths of the edited and the generated one.
/// `twins` says whether an item new in the one is the very item that is new in the other.
pub fn trios(
    edited: &[Option<usize>],
    generated: &[Option<usize>],
    counts: (usize, usize),
    twins: impl Fn(usize, usize) -> bool,
) -> Vec<Trio> {
    let old = (0..edited.len()).map(|i| Trio {
        base: Some(i),
        edited: edited[i],
        generated: generated[i],
    });
    let mut all: Vec<_> = old.collect();
    let mut ours: Vec<_> = (0..counts.1).filter(|i| !generated.contains(&Some(*i))).collect();
    for own in (0..counts.0).filter(|i| !edited.contains(&Some(*i))) {
        let twin = ours.iter().position(|other| twins(own, *other)).map(|index| ours.remove(index));
        all.push(Trio { base: None, edited: Some(own), generated: twin });
    }
    all.extend(ours.into_iter().map(|own| Trio { generated: Some(own), ..Trio::default() }));
    all
}

/// The items that all three decks hold, in the order of one of them.
fn common(trios: &[Trio], index: fn(&Trio) -> Option<usize>) -> Vec<&Trio> {
    let mut all: Vec<_> =
        trios.iter().filter(|t| t.base.and(t.edited).and(t.generated).is_some()).collect();
    all.sort_by_key(|trio| index(trio));
    all
}

/// Whether the outline has changed the order, and whether the teacher has too, to another.
pub fn reordered(trios: &[Trio]) -> (bool, bool) {
    let (base, edited, generated) =
        (common(trios, |t| t.base), common(trios, |t| t.edited), common(trios, |t| t.generated));
    (generated != base, generated != base && edited != base && edited != generated)
}

/// The items in one deck's order, with each of the others behind the one that it followed. What
/// either side put last stays last, the teacher's last of all, which for shapes means on top.
pub fn weave(trios: &[Trio], follow_generated: bool) -> Vec<Trio> {
    let sorted = |index: fn(&Trio) -> Option<usize>| {
        let mut all: Vec<_> = trios.iter().copied().filter(|trio| index(trio).is_some()).collect();
        all.sort_by_key(index);
        all
    };
    let (mut edited, mut generated) = (sorted(|t| t.edited), sorted(|t| t.generated));
    let last = edited
        .split_off(edited.iter().rposition(|trio| trio.generated.is_some()).map_or(0, |i| i + 1));
    let newest = generated
        .split_off(generated.iter().rposition(|trio| trio.edited.is_some()).map_or(0, |i| i + 1));
    let (mut order, others) =
        if follow_generated { (generated, edited) } else { (edited, generated) };
    let mut next = 0;
    for trio in others {
        next = 1 + order.iter().position(|placed| *placed == trio).unwrap_or_else(|| {
            order.insert(next, trio);
            next
        });
    }
    order.extend(newest.into_iter().chain(last));
    order
}
