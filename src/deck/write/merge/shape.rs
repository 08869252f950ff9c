//! Merges one shape. Its words, its place, its text box and its formatting are separate things.

use super::fingerprint::{Kind, ShapePrint};
use super::retext::{Arrangement, refit, retext};
use super::{Merger, Side, traits};
use crate::deck::write::ooxml::inherit::transform;
use crate::deck::write::ooxml::xml::Element;

/// One shape in one deck.
pub type Version<'a> = Option<(&'a ShapePrint, &'a Element)>;

/// What becomes of a shape.
pub enum Outcome {
    Gone,
    /// Made from the teacher's, whose links hold.
    Edited(Element),
    /// Made from the generated one, whose links must be copied.
    Generated(Element),
}

impl Merger<'_> {
    pub(super) fn merge_shape(
        &mut self,
        (slide, on_our_layout): (usize, bool),
        base: Option<&ShapePrint>,
        edited: Version,
        generated: Version,
    ) -> Outcome {
        let keep = || edited.map_or(Outcome::Gone, |(_, shape)| Outcome::Edited(shape.clone()));
        let take =
            || generated.map_or(Outcome::Gone, |(_, shape)| Outcome::Generated(shape.clone()));
        let Some(base) = base else { return if edited.is_some() { keep() } else { take() } };
        let combined = match (edited, generated) {
            (_, Some((ours, _))) if ours.exact == base.exact && ours.place == base.place => {
                Some(keep())
            }
            // A title inherits its look, which another program's layout may not hand down.
            (Some((theirs, shape)), Some((_, fresh)))
                if base.kind == Kind::Title && base.same(theirs) && !on_our_layout =>
            {
                retext(shape, fresh, Arrangement::Worded).map(|mut shape| {
                    take_margins(&mut shape, fresh);
                    Outcome::Edited(shape)
                })
            }
            (Some((theirs, _)), _) if base.same(theirs) || base.kind == Kind::Furniture => {
                Some(take())
            }
            (None, _) if generated.is_none_or(|(ours, _)| ours.text == base.text) => {
                Some(Outcome::Gone)
            }
            (Some(theirs), Some(ours)) => combine(base, theirs, ours),
            _ => None,
        };
        combined.unwrap_or_else(|| {
            let words =
                edited.or(generated).map(|(_, shape)| traits::text(shape)).unwrap_or_default();
            let words: String = words.trim().replace('\n', " ").chars().take(20).collect();
            let what = match base.kind {
                Kind::Title => "标题".to_owned(),
                _ if words.is_empty() => format!("正文里的“{}”", base.name),
                _ => format!("正文“{words}”"),
            };
            if self.settle(Some(slide), &what) == Side::Edited { keep() } else { take() }
        })
    }
}

/// A shape that both sides have changed, with each change; `None` if they changed the same thing.
/// The teacher's place and formatting stand, since the outline decides only words.
fn combine(
    base: &ShapePrint,
    (theirs, edited): (&ShapePrint, &Element),
    (ours, generated): (&ShapePrint, &Element),
) -> Option<Outcome> {
    let (they_wrote, we_wrote) =
        (theirs.text != base.text, ours.text != base.text && ours.text != theirs.text);
    let is_text = edited.find("p").is_some();
    // A replaced picture or chart can only be taken whole.
    let replaced =
        !is_text && ours.exact != base.exact && ours.same_place(base) && ours.same_format(base);
    (!(they_wrote && (we_wrote || replaced))).then_some(())?;
    let their_format =
        !base.same_format(theirs) || !base.same_details(theirs) || they_wrote && !is_text;
    let (mut shape, outcome): (_, fn(Element) -> Outcome) =
        match (their_format, they_wrote, we_wrote) {
            (true, false, _)
                if is_text
                    && (we_wrote || edited.all("p").count() != generated.all("p").count()) =>
            {
                (retext(edited, generated, Arrangement::Worded)?, Outcome::Edited)
            }
            (true, _, true) => return None,
            (true, ..) => (edited.clone(), Outcome::Edited),
            (false, true, _) => retext(generated, edited, Arrangement::Formatted)
                .map_or((edited.clone(), Outcome::Edited), |s| (s, Outcome::Generated)),
            (false, false, _) => (generated.clone(), Outcome::Generated),
        };
    if their_format
        && theirs.fitting == base.fitting
        && !(ours.fitting == base.fitting && ours.same_place(base))
    {
        refit(&mut shape, generated);
    }
    match (base.same_text_box(theirs), edited.child("txBody").and_then(|own| own.child("bodyPr"))) {
        (Some(false), Some(own)) => {
            shape.child_mut("txBody").into_iter().for_each(|body| body.put(own.clone(), &[]))
        }
        (Some(true), _) if we_wrote => take_margins(&mut shape, generated),
        _ => {}
    }
    // Two placeholders must not end up with one index.
    if let Some((own, fresh)) =
        shape.find_mut("nvPr").zip(generated.find("nvPr")).filter(|_| is_text)
    {
        own.children.retain(|child| !child.is("ph"));
        own.children.splice(0..0, fresh.child("ph").cloned());
    }
    let moved = !base.same_place(theirs);
    if moved || !ours.same_place(base) {
        move_to(&mut shape, if moved { theirs.place } else { ours.place }, transform(edited));
    }
    Some(outcome(shape))
}

/// The side margins decide where lines end, so they go with the words that they were chosen for.
fn take_margins(shape: &mut Element, generated: &Element) {
    let Some((own, fresh)) = shape.find_mut("bodyPr").zip(generated.find("bodyPr")) else { return };
    for side in ["lIns", "rIns"] {
        fresh.get(side).into_iter().for_each(|emu| own.set(side, emu));
    }
}

/// `turned` gives the rotation and flips to keep.
fn move_to(shape: &mut Element, place: [i32; 4], turned: Option<&Element>) {
    let [x, y, w, h] = place.map(|emu| emu.to_string());
    let children = vec![
        Element::new("a:off", &[("x", &x), ("y", &y)]),
        Element::new("a:ext", &[("cx", &w), ("cy", &h)]),
    ];
    let attributes = turned.map(|own| own.attributes.clone()).unwrap_or_default();
    match shape.child_mut("spPr") {
        Some(properties) => {
            properties.put(Element { children, attributes, ..Element::new("a:xfrm", &[]) }, &[])
        }
        None => {
            shape.child_mut("xfrm").into_iter().for_each(|own| own.children.clone_from(&children))
        }
    }
}
