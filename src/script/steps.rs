//! When each reveal step of a slide happens: at its `【下一步】`, or where the narration comes to
//! the step's text, or failing both between its neighbours.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::text::{Words, fold, is_han, is_stop, leading};
use super::{Script, Word};
use crate::documents::numerals;
use crate::units::Samples;

/// Below this share of a step's text, a likeness is chance.
const LEAST_MATCH: f32 = 0.14;
/// What a term still counts for with each word that it lies further on.
const DECAY: f32 = 0.96;
const AT_MARK: f32 = 100.0;
const AT_ORDINAL: f32 = 0.3;
/// A step comes in with the start of its sentence or clause, if that is at most so many words back.
const LEAD_IN: usize = 10;
const COMMON: &str = "的了是在和与就要也都一个不有这那们我你请";
const ANSWER: Words = Words("答案 正确 揭晓 answer Answer");

/// One moment for each step, in order. `words` says when each of [`Script::words`] is spoken.
pub fn place_steps(script: &Script, steps: &[String], words: &[Range<Samples>]) -> Vec<Samples> {
    let narration = Narration::of(script);
    let end = words.last().map_or(Samples(0), |word| word.end);
    let moment = |word: usize| {
        let heard =
            (word..narration.words.len()).find(|&at| !narration.words[at].sounds.is_empty());
        heard.and_then(|at| words.get(at)).map_or(end, |word| word.start)
    };
    if script.step_marks.len() >= steps.len() {
        return script.step_marks[..steps.len()].iter().map(|&word| moment(word)).collect();
    }
    let placed = narration.align(steps, &script.step_marks);
    let mut moments: Vec<Samples> = Vec::new();
    let mut previous = None;
    while moments.len() < steps.len() {
        let missing = placed[moments.len()..].iter().take_while(|place| place.is_none()).count();
        let next = placed.get(moments.len() + missing).copied().flatten();
        let gap = previous.unwrap_or(0)..next.unwrap_or(narration.words.len());
        let span = moment(gap.start)..moment(gap.end).max(moment(gap.start));
        moments.extend(narration.spread(missing, gap, span, &moment));
        moments.extend(next.map(moment));
        previous = next;
    }
    moments
}

struct Narration<'a> {
    words: Vec<&'a Word>,
    /// For each word, the first word of its sentence.
    sentence: Vec<usize>,
    /// The terms that begin in each word.
    terms: Vec<Vec<String>>,
}

impl<'a> Narration<'a> {
    fn of(script: &'a Script) -> Self {
        let (mut sentence, mut all_terms) = (Vec::new(), Vec::new());
        for words in script.sentences().map(|sentence| &sentence.words) {
            sentence.extend(vec![sentence.len(); words.len()]);
            for (index, word) in words.iter().enumerate() {
                let next = words.get(index + 1).and_then(|next| next.written.chars().next());
                all_terms.push(terms(&word.written, next));
            }
        }
        Self { words: script.words().collect(), sentence, terms: all_terms }
    }

    fn starts_clause(&self, word: usize) -> bool {
        self.sentence[word] == word || self.words[word - 1].spoken.starts_with(is_stop)
    }

    /// The number in a clause that begins 第三, or 首先.
    fn ordinal(&self, word: usize) -> Option<usize> {
        let opening: String = self.words[word..].iter().take(2).map(|word| &*word.spoken).collect();
        match opening.strip_prefix('第') {
            _ if !self.starts_clause(word) => None,
            Some(rest) => numerals::value(leading(rest, |c| "一二三四五六七八九十".contains(c)))
                .map(|n| n as usize),
            None => {
                ["首先", "其次"].iter().position(|word| opening.starts_with(word)).map(|n| n + 1)
            }
        }
    }

    /// How well the narration from each word on, to the end of its sentence, says `wanted`.
    fn likeness(&self, wanted: &BTreeMap<String, f32>) -> Vec<f32> {
        let total: f32 = wanted.values().sum();
        let mut scores = vec![0.0; self.words.len()];
        let mut ahead = BTreeMap::new();
        for word in (0..self.words.len()).rev() {
            let here = self.terms[word].iter().filter_map(|term| wanted.get_key_value(term));
            let here: Vec<_> = here.map(|(term, weight)| (term, (word, weight))).collect();
            if !here.is_empty() {
                ahead.extend(here);
                let weights =
                    ahead.values().map(|(at, weight)| *weight * DECAY.powi((at - word) as i32));
                scores[word] = weights.sum::<f32>() / total;
            }
            if self.sentence[word] == word {
                ahead.clear();
            }
        }
        scores
    }

    /// The worth of putting each step at each word, or at the very end.
    fn scores(&self, steps: &[String], marks: &[usize]) -> Vec<Vec<f32>> {
        let count = self.words.len();
        let ordinals: Vec<_> = (0..count).map(|word| self.ordinal(word)).collect();
        let answer = match marks {
            [mark] => {
                let next: String =
                    self.words.iter().skip(*mark).take(6).map(|w| &*w.written).collect();
                ANSWER.within(&next) || steps.last().is_some_and(|step| ANSWER.within(step))
            }
            _ => false,
        };
        let mut scores = Vec::new();
        for (step, wanted) in weigh(steps).iter().enumerate() {
            let likeness = self.likeness(wanted);
            let near = |word: usize| {
                let ahead = (word..count).take(LEAD_IN).filter(|&at| self.sentence[at] <= word);
                ahead.map(|at| likeness[at]).fold(0.0, f32::max)
            };
            let mut row = vec![0.0; count + 1];
            for word in 0..count {
                let counted = ordinals[word] == Some(step + 1);
                let score = if counted { near(word) + AT_ORDINAL } else { likeness[word] };
                // Of two equal mentions, the first introduces the point.
                let earliness = 1.0 - 0.2 * word as f32 / count as f32;
                row[word] = if score < LEAST_MATCH { 0.0 } else { score * earliness };
            }
            for &mark in marks {
                let share = (step + 1) as f32 / (steps.len() + 1) as f32;
                let fit = match marks.len() {
                    1 if step + 1 < steps.len() => 0.0,
                    1 => {
                        if answer {
                            AT_MARK
                        } else {
                            LEAST_MATCH
                        }
                    }
                    _ => -LEAST_MATCH * (share - mark as f32 / (count + 1) as f32).abs(),
                };
                row[mark.min(count)] = AT_MARK + near(mark) + fit;
            }
            scores.push(row);
        }
        scores
    }

    /// The word at which each step comes in, where anything points to one.
    fn align(&self, steps: &[String], marks: &[usize]) -> Vec<Option<usize>> {
        let scores = self.scores(steps, marks);
        let places = self.words.len() + 1;
        // The most that the first so many steps can score on the first so many places.
        let mut best = vec![vec![0.0_f32; places + 1]; steps.len() + 1];
        for (step, row) in scores.iter().enumerate() {
            for (place, score) in row.iter().enumerate() {
                let skipped = best[step][place + 1].max(best[step + 1][place]);
                best[step + 1][place + 1] = skipped.max(best[step][place] + score);
            }
        }
        let mut placed = vec![None; steps.len()];
        let (mut step, mut place) = (steps.len(), places);
        while step > 0 && place > 0 {
            if best[step][place] == best[step][place - 1] {
                place -= 1;
            } else if best[step][place] == best[step - 1][place] {
                step -= 1;
            } else {
                (step, place) = (step - 1, place - 1);
                placed[step] = Some(place);
            }
        }
        let mut floor = 0;
        for word in placed.iter_mut().flatten() {
            let from = floor.max(word.saturating_sub(LEAD_IN));
            floor = *word + 1;
            if !marks.contains(word) {
                let clause = (from..=*word).rfind(|&at| self.starts_clause(at)).unwrap_or(*word);
                *word = Some(self.sentence[*word]).filter(|&start| start >= from).unwrap_or(clause);
            }
        }
        placed
    }

    /// Shares `span` evenly among `count` steps, each at the start of a nearby sentence or clause.
    fn spread(
        &self,
        count: usize,
        gap: Range<usize>,
        span: Range<Samples>,
        moment: &dyn Fn(usize) -> Samples,
    ) -> Vec<Samples> {
        let share = (span.end - span.start).0 / (count as u64 + 1);
        let starts: Vec<_> = gap.filter(|&word| self.starts_clause(word)).collect();
        let place = |step: usize| {
            let even = span.start + Samples(share * step as u64);
            let distance = |word: usize| moment(word).0.abs_diff(even.0);
            let near = starts.iter().filter(|&&word| distance(word) * 2 < share);
            let nearest = near.min_by_key(|&&word| (self.sentence[word] != word, distance(word)));
            nearest.map_or(even, |&word| moment(word))
        };
        (1..=count).map(place).collect()
    }
}

/// Han characters, pairs of them, and other words. `next` completes the last pair.
fn terms(text: &str, next: Option<char>) -> Vec<String> {
    let text: String = text.chars().map(fold).flat_map(char::to_lowercase).collect();
    let others = text.split(|c: char| is_han(c) || !c.is_alphanumeric());
    let mut terms: Vec<_> = others.filter(|word| !word.is_empty()).map(str::to_owned).collect();
    let following = text.chars().skip(1).map(Some).chain([next]);
    for (c, next) in text.chars().zip(following).filter(|(c, _)| is_han(*c)) {
        terms.extend((!COMMON.contains(c)).then(|| c.to_string()));
        terms.extend(next.filter(|&next| is_han(next)).map(|next| format!("{c}{next}")));
    }
    terms
}

/// Each step's terms. Those of a heading before a colon count more, those shared by steps less.
fn weigh(steps: &[String]) -> Vec<BTreeMap<String, f32>> {
    let sets: Vec<BTreeSet<_>> =
        steps.iter().map(|s| terms(s, None).into_iter().collect()).collect();
    let mut shared = BTreeMap::<&str, f32>::new();
    for term in sets.iter().flatten() {
        *shared.entry(term).or_default() += 1.0;
    }
    let weigh_step = |(step, set): (&String, &BTreeSet<String>)| {
        let heading = step.split_once(['：', ':', '\n']).map_or("", |(heading, _)| heading);
        let weight = |term: &String| {
            let weight = if term.chars().count() == 1 { 0.5 } else { 1.0 };
            weight * if heading.contains(term) { 2.0 } else { 1.0 } / shared[term.as_str()]
        };
        set.iter().map(|term| (term.clone(), weight(term))).collect()
    };
    steps.iter().zip(&sets).map(weigh_step).collect()
}
