//! The facts of the source documents, against which an outline's are checked.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{DATE, Fact, TITLE, find, squeezed};
use crate::documents::Document;
use crate::documents::text::{Rank, split_label};
use crate::outline::words::{Pairs, pattern};

#[derive(Default)]
pub struct Sources {
    text: String,
    paragraphs: Vec<(Pairs, Vec<Fact>)>,
    /// The units with which each value occurs.
    units: BTreeMap<String, BTreeSet<&'static str>>,
    /// The paragraphs in which each unit occurs.
    places: BTreeMap<&'static str, BTreeSet<usize>>,
}

pub enum Verdict<'a> {
    Stated,
    Absent,
    /// The sources have this figure somewhere, but where they speak of this matter they give these.
    Differs(Vec<&'a str>),
}

impl Sources {
    pub fn new(documents: &[Document]) -> Self {
        let text = documents.iter().map(Document::text).collect::<Vec<_>>().join("\n");
        let mut sources = Self { text: squeezed(&text), ..Self::default() };
        let mut article: Option<Fact> = None;
        for line in text.lines() {
            let mut facts = find(line);
            // An article's later paragraphs do not repeat its number.
            match split_label(line) {
                Some((Rank::Article, ..)) => article = facts.first().cloned(),
                _ => facts.extend(article.clone()),
            }
            for fact in &facts {
                sources.learn(fact);
                sources.places.entry(fact.unit).or_default().insert(sources.paragraphs.len());
            }
            if !facts.is_empty() {
                sources.paragraphs.push((Pairs::of(line), facts));
            }
            // A lone digit is no fact, except where a range or a table gives its unit elsewhere.
            for found in
                pattern!(r"(?:^|[^0-9.])([0-9]) ?[-~～至到|]|\| ([0-9])$").captures_iter(line)
            {
                sources.know(found.extract::<1>().1[0], "");
            }
        }
        sources
    }

    /// A date also vouches for its year, its month and its day of the month.
    fn learn(&mut self, fact: &Fact) {
        self.know(&fact.value, fact.unit);
        if fact.unit == DATE {
            let parts: Vec<&str> = fact.value.split_inclusive(['年', '月', '日']).collect();
            parts.windows(2).for_each(|two| self.know(&two.concat(), DATE));
            for unit in ["年", "月"] {
                let values = parts.iter().filter_map(|part| part.strip_suffix(unit));
                values.for_each(|value| self.know(value, unit));
            }
        }
    }

    fn know(&mut self, value: &str, unit: &'static str) {
        self.units.entry(value.to_owned()).or_default().insert(unit);
    }

    pub fn contains(&self, words: &str) -> bool {
        self.text.contains(&squeezed(words))
    }

    /// `context` is the sentence in which the outline states the fact.
    pub fn judge(&self, fact: &Fact, context: &str) -> Verdict<'_> {
        if fact.unit == TITLE {
            return if self.text.contains(&fact.value) { Verdict::Stated } else { Verdict::Absent };
        }
        let Some(units) = self.units.get(&fact.value) else { return Verdict::Absent };
        match (fact.unit, units.contains(fact.unit)) {
            ("", _) => Verdict::Stated,
            (_, true) => self.in_context(fact, context),
            (_, false) if units.contains("") && fact.is_quantity() => Verdict::Stated,
            _ => Verdict::Absent,
        }
    }

    /// A law names 五万元 and 十万元 many times each, so it matters which of them goes with what.
    fn in_context(&self, fact: &Fact, context: &str) -> Verdict<'_> {
        let context = context.replace(&fact.text, " ");
        let context = Pairs::of(&pattern!("《[^《》]*》").replace_all(&context, " "));
        let agrees = |known: &Fact| {
            known.same(fact) || known.unit == DATE && known.value.contains(&fact.value)
        };
        let (mut agreeing, mut other) = (0.0, (0.0, &[][..]));
        for &place in self.places.get(fact.unit).into_iter().flatten() {
            let (pairs, facts) = &self.paragraphs[place];
            let share = context.share_in(pairs);
            if facts.iter().any(agrees) {
                agreeing = share.max(agreeing);
            } else if share > other.0 {
                other = (share, facts);
            }
        }
        if context.len() < 8 || other.0 < 0.65 || other.0 < agreeing + 0.15 {
            return Verdict::Stated;
        }
        let theirs = other.1.iter().filter(|known| known.unit == fact.unit);
        Verdict::Differs(theirs.take(6).map(|known| known.text.as_str()).collect())
    }
}
