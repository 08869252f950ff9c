//! A slide's click animations, reduced to what a video of still steps can show: what enters, what
//! leaves and what ends up somewhere else at each click.

#[cfg(any(test, feature = "fuzz"))]
pub mod properties;

use std::collections::BTreeMap;
use std::ops::Range;

use kurbo::Vec2;

use super::shapes::Shape;
use super::text::words;
use super::xml::{EQUATION_TEXT, Element};
use crate::deck::limits::{self, PastLimit};
use crate::error::Result;

#[derive(Debug, Clone, PartialEq)]
pub enum Portion {
    Whole,
    /// The shape without its text.
    Body,
    Paragraphs(Range<usize>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    Enter,
    Exit,
    /// To this far from the shape's own place, in fractions of the slide.
    Move(Vec2),
}

#[derive(Debug)]
struct Change {
    /// The number of clicks after which it has happened.
    step: usize,
    portion: Portion,
    action: Action,
}

#[derive(Default)]
pub struct Timeline {
    pub clicks: usize,
    /// By shape id, in the order in which they happen.
    changes: BTreeMap<usize, Vec<Change>>,
}

impl Timeline {
    /// A click that changes nothing to be seen, such as an emphasis, is no step.
    pub fn of(slide: &Element, shapes: &[Shape]) -> Result<Self> {
        let mut timeline = Self::default();
        let mut nodes = slide.find("timing").into_iter().flat_map(Element::descendants);
        let Some(sequence) = nodes.find(|node| node.get("nodeType") == Some("mainSeq")) else {
            return Ok(timeline);
        };
        PastLimit::check("一页的动画个数", effects(sequence).count(), limits::EFFECTS)?;
        let targets = Targets::of(sequence, shapes);
        let mut clicked = false;
        for group in sequence.inside("childTnLst") {
            let starts = group.inside("cTn/stCondLst");
            clicked |= starts.iter().any(|start| start.get("delay") == Some("indefinite"))
                && !starts.iter().any(|start| start.get("evt") == Some("onBegin"));
            for effect in effects(group) {
                let Some((action, (id, portion))) = action(effect).zip(targets.resolve(effect))
                else {
                    continue;
                };
                let changes = timeline.changes.entry(id).or_default();
                let last = changes.iter().rfind(|change| change.portion == portion);
                // The parts of a chart or diagram may each enter; it is shown whole with the first.
                if last.is_some_and(|last| last.action == action) {
                    continue;
                }
                // What leaves by itself, just after it came, still gets a step in which it is seen.
                let unseen =
                    action == Action::Exit && last.map_or(0, |last| last.step) == timeline.clicks;
                timeline.clicks += usize::from(clicked || unseen);
                clicked = false;
                changes.push(Change { step: timeline.clicks, portion, action });
            }
        }
        Ok(timeline)
    }

    /// The changes that bear on a shape's body or one of its paragraphs. Each of its groups, the
    /// whole shape and that portion come and go independently, and all must be there for it to show.
    fn tracks(
        &self,
        ids: &[usize],
        paragraph: Option<usize>,
    ) -> impl Iterator<Item = Vec<&Change>> {
        ids.iter().filter_map(|id| self.changes.get(id)).flat_map(move |changes| {
            let own = changes.iter().filter(|change| match &change.portion {
                Portion::Whole => true,
                Portion::Body => paragraph.is_none(),
                Portion::Paragraphs(range) => paragraph.is_some_and(|p| range.contains(&p)),
            });
            <[Vec<_>; 2]>::from(own.partition(|change| change.portion == Portion::Whole))
        })
    }

    /// Whether the portion is on the slide after each number of clicks.
    fn presence(&self, ids: &[usize], paragraph: Option<usize>) -> Vec<bool> {
        let mut present = vec![true; self.clicks + 1];
        for mut track in self.tracks(ids, paragraph) {
            track.retain(|change| !matches!(change.action, Action::Move(_)));
            let mut here = track.first().is_none_or(|first| first.action == Action::Exit);
            let mut changes = track.into_iter().peekable();
            for (clicks, present) in present.iter_mut().enumerate() {
                while let Some(change) = changes.next_if(|change| change.step == clicks) {
                    here = change.action == Action::Enter;
                }
                *present &= here;
            }
        }
        present
    }

    /// How far a shape's body or one of its paragraphs has moved after `clicks`; `None` if it is
    /// not on the slide then. `ids` are its groups' and its own.
    pub fn state(&self, ids: &[usize], paragraph: Option<usize>, clicks: usize) -> Option<Vec2> {
        let last_move = |track: Vec<&Change>| {
            track.into_iter().rev().find_map(|change| match change.action {
                Action::Move(by) if change.step <= clicks => Some(by),
                _ => None,
            })
        };
        let present = self.presence(ids, paragraph)[clicks.min(self.clicks)];
        present.then(|| self.tracks(ids, paragraph).filter_map(last_move).sum())
    }

    /// The clicks, counted from 1, at which the portion appears; 0 if it is there from the start.
    pub fn entrances(&self, ids: &[usize], paragraph: Option<usize>) -> Vec<usize> {
        let present = self.presence(ids, paragraph);
        (0..=self.clicks)
            .filter(|&step| present[step] && (step == 0 || !present[step - 1]))
            .collect()
    }
}

fn effects(node: &Element) -> impl Iterator<Item = &Element> {
    node.descendants().filter(|node| node.get("presetClass").is_some())
}

fn action(effect: &Element) -> Option<Action> {
    match effect.get("presetClass")? {
        "entr" => Some(Action::Enter),
        "exit" => Some(Action::Exit),
        "path" if effect.flag("autoRev") != Some(true) => {
            let path = effect
                .search("animMotion")?
                .get("path")
                .filter(|path| !path.contains(['Z', 'z']))?;
            let mut numbers =
                path.split([' ', ',']).rev().filter_map(|word| word.parse::<f64>().ok());
            let (y, x) = (numbers.next()?, numbers.next()?);
            (0.002..10.0).contains(&x.hypot(y)).then_some(Action::Move(Vec2::new(x, y)))
        }
        _ => None,
    }
}

/// The shapes that animations can name.
struct Targets<'a> {
    /// Groups have no element here.
    shapes: BTreeMap<usize, Option<&'a Element>>,
    /// The starts of the character ranges by which WPS names each shape's paragraphs.
    starts: BTreeMap<usize, Vec<usize>>,
}

impl<'a> Targets<'a> {
    fn of(sequence: &Element, shapes: &[Shape<'a>]) -> Self {
        let mut targets = Self { shapes: BTreeMap::new(), starts: BTreeMap::new() };
        for shape in shapes {
            let Some((own, groups)) = shape.ids.split_last() else { continue };
            targets
                .shapes
                .extend(groups.iter().map(|id| (*id, None)).chain([(*own, Some(shape.element()))]));
        }
        for target in sequence.descendants().filter(|node| node.name == "spTgt") {
            if let (Some(id), Some((start, end))) =
                (target.index("spid"), range(target, "txEl/charRg"))
                && start < end
            {
                targets.starts.entry(id).or_default().push(start);
            }
        }
        for starts in targets.starts.values_mut() {
            starts.sort_unstable();
            starts.dedup();
        }
        targets
    }

    fn resolve(&self, effect: &Element) -> Option<(usize, Portion)> {
        let target = effect.search("spTgt")?;
        let id = target.index("spid")?;
        // Text with equations is drawn from one picture, so it comes all at once.
        let shape = self.shapes.get(&id)?.filter(|shape| shape.find(EQUATION_TEXT).is_none());
        let Some(shape) = shape.filter(|shape| shape.name == "sp") else {
            return Some((id, Portion::Whole));
        };
        let paragraphs: Vec<&Element> = words::paragraphs(shape).collect();
        let range = match (range(target, "txEl/pRg"), range(target, "txEl/charRg")) {
            (Some((first, last)), _) => first..last + 1,
            (_, Some((first, last))) if first == last => first..last + 1,
            (_, Some((start, end))) => {
                by_characters(&paragraphs, start..end, self.starts.get(&id)?)?
            }
            _ => {
                return Some((
                    id,
                    if target.find("bg").is_some() { Portion::Body } else { Portion::Whole },
                ));
            }
        };
        let mut named = paragraphs.iter().take(range.end).skip(range.start);
        named
            .any(|paragraph| !words::written(paragraph).is_empty())
            .then_some((id, Portion::Paragraphs(range)))
    }
}

fn range(target: &Element, path: &str) -> Option<(usize, usize)> {
    let range = target.find(path)?;
    range.index("st").zip(range.index("end"))
}

/// WPS leaves the ranges as they were when the text is edited, so where they no longer fall on
/// paragraphs, only their order is trusted.
fn by_characters(
    paragraphs: &[&Element],
    characters: Range<usize>,
    starts: &[usize],
) -> Option<Range<usize>> {
    let offsets: Vec<usize> = paragraphs
        .iter()
        .scan(0, |at, p| Some(std::mem::replace(at, *at + words::length(p))))
        .collect();
    let before = |position: usize| offsets.partition_point(|offset| *offset < position);
    if starts.iter().all(|start| offsets.binary_search(start).is_ok()) {
        return Some(
            before(characters.start)
                ..before(characters.end)
                    .min(next_start(starts, characters.start).map_or(usize::MAX, before)),
        );
    }
    let first = before(starts[0] + 1).saturating_sub(1);
    let mut written =
        (first..paragraphs.len()).filter(|&index| !words::written(paragraphs[index]).is_empty());
    let index = written.nth(starts.binary_search(&characters.start).ok()?)?;
    Some(index..index + 1)
}

fn next_start(starts: &[usize], after: usize) -> Option<usize> {
    starts.iter().copied().find(|start| *start > after)
}
