//! Which pieces a lesson of limited length takes: the weightiest first, with less for what has
//! been said already and for a section that has had its turn.

use std::collections::{BTreeMap, BinaryHeap};
use std::sync::LazyLock;

use regex::Regex;

use super::gist::{defined, gist};
use super::slides::POINT;
use super::speech;
use crate::outline::length::speech_seconds;
use crate::outline::material::{Body, Material, Piece};
use crate::outline::words::{Pairs, count, pattern};

/// Opening a section costs a slide, a few words, and a place in the agenda and the summary.
const SECTION_SECONDS: f32 = 4.0;
const SHORT_PIECE_SECONDS: f32 = 15.0;

static CUES: LazyLock<Vec<(f32, Regex)>> = LazyLock::new(|| {
    let rows = include_str!("../../../assets/condense/cues.tsv").lines();
    let cue = |row: &str| {
        let (weight, pattern) = row.split_once('\t')?;
        Some((weight.parse().ok()?, Regex::new(pattern).ok()?))
    };
    rows.filter(|row| !row.starts_with('#')).map(|row| cue(row).expect("a tested asset")).collect()
});

pub struct Ranking<'a> {
    material: &'a Material<'a>,
    pub weights: Vec<f32>,
    seconds: Vec<f32>,
    pairs: Vec<Pairs>,
}

impl<'a> Ranking<'a> {
    pub fn new(material: &'a Material, topic: &str, speed: f32) -> Self {
        let pieces = &material.pieces;
        let pairs: Vec<Pairs> = pieces.iter().map(|piece| Pairs::of(&piece.body.text())).collect();
        // The topic can point at a part of a document, with the words that its title lacks.
        let mut titles = Pairs::default();
        material.sections.iter().for_each(|section| titles.add(&Pairs::of(&section.document)));
        let topic = Pairs::of(topic).without(&titles);
        let weight = |(index, piece): (usize, &Piece)| {
            let heading = Pairs::of(&material.sections[piece.section].title);
            let focus = topic.share_in(&pairs[index]).max(topic.share_in(&heading));
            let opens = index == 0 || pieces[index - 1].section != piece.section;
            let place = match &piece.body {
                // A section's first sentence tends to say what its heading means.
                Body::Sentence(_) if opens && piece.article.is_empty() => 2.0,
                Body::Sentence(_) if opens => 1.3,
                Body::Table { .. } if pieces.get(index + 1).is_some_and(is_update) => 0.2,
                _ => 1.0,
            };
            weight(piece) * place * (1.0 + focus * 4.0)
        };
        let weights = pieces.iter().enumerate().map(weight).collect();
        let seconds = |piece: &Piece| speech_seconds(&speech::of(&piece.body), speed) + 1.0;
        Self { material, weights, seconds: pieces.iter().map(seconds).collect(), pairs }
    }

    /// Adds to `chosen` until nothing worth having fits in `budget` seconds.
    pub fn fill(&self, chosen: Vec<bool>, budget: f32) -> Vec<bool> {
        self.take(chosen, budget, true)
    }

    /// `kept`, and whatever outranks most of it: such a piece would have been taken before, had it
    /// been there.
    pub fn with_newcomers(&self, kept: &[bool]) -> Vec<bool> {
        let budget = self.said(kept).seconds * 0.9;
        let best = self.take(vec![false; kept.len()], budget, false);
        kept.iter().zip(best).map(|(&kept, best)| kept || best).collect()
    }

    fn said(&self, chosen: &[bool]) -> Said {
        let by_section = vec![0.0; self.material.sections.len()];
        let mut said = Said { pairs: Pairs::default(), by_section, seconds: 0.0 };
        (0..chosen.len()).filter(|&at| chosen[at]).for_each(|index| self.say(index, &mut said));
        said
    }

    /// With `skip`, a piece that does not fit gives way to smaller ones.
    fn take(&self, mut chosen: Vec<bool>, budget: f32, skip: bool) -> Vec<bool> {
        let pieces = &self.material.pieces;
        let mut said = self.said(&chosen);

        // A piece's worth only falls as others are taken, so a stale entry is an upper bound.
        let entry = |index: usize, said: &Said| {
            (self.worth(index, said).to_bits(), std::cmp::Reverse(index))
        };
        let open = (0..pieces.len()).filter(|&index| !chosen[index]);
        let mut queue: BinaryHeap<_> = open.map(|index| entry(index, &said)).collect();
        let (mut waiting, mut least) = (BTreeMap::<usize, Vec<usize>>::new(), 0.0f32);
        while let Some((_, std::cmp::Reverse(index))) = queue.pop() {
            if let Some(&need) = pieces[index].needs.iter().find(|&&need| !chosen[need]) {
                waiting.entry(need).or_default().push(index);
                continue;
            }
            let fresh = entry(index, &said);
            if queue.peek().is_some_and(|next| *next > fresh) {
                queue.push(fresh);
                continue;
            }
            let (worth, cost) = (self.worth(index, &said), self.cost(index, &said));
            let fits = said.seconds == 0.0 || said.seconds + cost <= budget;
            if worth < least || !fits && !skip {
                break;
            }
            if !fits {
                // A few spare seconds are better left silent than filled with something trivial.
                least = least.max(if cost < SHORT_PIECE_SECONDS { worth * 0.6 } else { 0.0 });
                continue;
            }
            chosen[index] = true;
            self.say(index, &mut said);
            queue.extend(
                waiting.remove(&index).into_iter().flatten().map(|next| entry(next, &said)),
            );
        }
        chosen
    }

    fn cost(&self, index: usize, said: &Said) -> f32 {
        let opens = said.by_section[self.material.pieces[index].section] == 0.0;
        self.seconds[index] + if opens { SECTION_SECONDS } else { 0.0 }
    }

    fn worth(&self, index: usize, said: &Said) -> f32 {
        let repeated = self.pairs[index].share_in(&said.pairs);
        let novelty = match &self.material.pieces[index].body {
            // Another version of a procedure.
            Body::List(list) if list.first_step == Some(1) && repeated > 0.45 => 0.02,
            // Sharing a document's terms is not yet repeating it.
            Body::Sentence(_) => ((0.95 - repeated) * 3.0).clamp(0.2, 1.0),
            _ => 1.0,
        };
        let turn = said.by_section[self.material.pieces[index].section];
        self.weights[index] * novelty / (1.0 + turn / 90.0)
    }

    fn say(&self, index: usize, said: &mut Said) {
        said.seconds += self.cost(index, said);
        said.by_section[self.material.pieces[index].section] += self.seconds[index];
        said.pairs.add(&self.pairs[index]);
    }
}

struct Said {
    pairs: Pairs,
    /// In seconds.
    by_section: Vec<f32>,
    seconds: f32,
}

/// Whether a piece is a table that replaces the one before it.
fn is_update(piece: &Piece) -> bool {
    matches!(&piece.body, Body::Table { lead, .. } if pattern!("已更新|更新为|调整为|修订为").is_match(lead))
}

/// What its wording says of a text's worth; 1 if nothing.
pub fn cues(text: &str) -> f32 {
    CUES.iter().filter(|(_, cue)| cue.is_match(text)).map(|(weight, _)| weight).product()
}

fn weight(piece: &Piece) -> f32 {
    let text = piece.body.text();

    // Long sentences are hard to follow by ear.
    let brevity = |text: &str| (60.0 / count(text) as f32).min(1.0).powf(0.7);
    match &piece.body {
        Body::Sentence(text) => {
            let substance = (count(text) as f32 / 12.0).min(1.0);
            let fits_a_slide = !gist(text, POINT).ends_with('…') || defined(text).is_some();
            cues(text) * brevity(text) * substance * if fits_a_slide { 1.0 } else { 0.5 }
        }
        // Of two procedures the shorter is the one to teach.
        Body::List(list) if list.first_step.is_some() => 6.0 + brevity(&text),
        Body::List(list) if piece.article.is_empty() => 2.0 * cues(&list.lead).max(1.0),
        Body::List(list) => {
            cues(&list.lead) * brevity(&list.lead) * (brevity(&text) * 1.5).min(1.2)
        }
        Body::Table { lead, .. } => 2.0 * cues(lead).max(1.0),
        Body::Picture { caption, .. } if caption.is_empty() => 2.0,
        Body::Picture { .. } => 4.0,
        Body::Event { .. } => 1.0 + 3.0 * f32::from(piece.section == 0),
    }
}
