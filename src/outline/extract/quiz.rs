//! A check question whose every option comes from the documents: a figure to fill in, among other
//! figures of the same unit, or one side of a list of pairs.

use super::Chosen;
use super::gist::pair;
use crate::outline::gate::facts::{self, Fact};
use crate::outline::material::{Body, Material};
use crate::outline::words::{bare, clauses, closed, count};
use crate::outline::{Layout, Quiz, Slide};

const LETTERS: [char; 4] = ['A', 'B', 'C', 'D'];
const BLANK: &str = "（　　）";

struct Question {
    shown: String,
    spoken: String,
    right: String,
    wrong: Vec<String>,
}

pub fn quiz(chosen: &[Chosen], material: &Material) -> Option<Slide> {
    let mut by_weight: Vec<&Chosen> = chosen.iter().collect();
    by_weight.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let texts = material.pieces.iter().take(2000).map(|piece| piece.body.text());
    let figures: Vec<Fact> = texts.flat_map(|text| facts::find(&text)).collect();
    let (piece, question) = by_weight.into_iter().find_map(|Chosen { piece, .. }| {
        let question = match &piece.body {
            Body::Sentence(text) if piece.needs.is_empty() || !piece.article.is_empty() => {
                fill_in(text, &figures)
            }
            Body::List(list) if list.first_step.is_some() => {
                let steps = list.groups.iter().flat_map(|group| &group.items);
                steps
                    .flat_map(|step| step.rsplit('；'))
                    .find_map(|step| fill_in(step, &figures).filter(|_| !step.contains('（')))
            }
            Body::List(list) => matching(&list.groups.first()?.items),
            _ => None,
        };
        Some((piece, question?))
    })?;

    let Question { shown, spoken, right, wrong: mut options } = question;
    options.truncate(LETTERS.len() - 1);
    // Any place will do, as long as it is not always the same and never changes by itself.
    let place = count(&shown) % (options.len() + 1);
    options.insert(place, right.clone());
    let read: String =
        LETTERS.iter().zip(&options).map(|(l, option)| format!("{l}，{option}。")).collect();
    let answer = LETTERS[place].to_string();
    Some(Slide {
        layout: Some(Layout::Quiz),
        title: "想一想".into(),
        script: format!(
            "我们来做一道题。{spoken}{read}请想一想。【停顿4秒】答案是{answer}，{right}。"
        ),
        quiz: Some(Quiz { question: shown, options, answer, explanation: String::new() }),
        passage: piece.source.to_string(),
        ..Slide::default()
    })
}

fn fill_in(sentence: &str, figures: &[Fact]) -> Option<Question> {
    // Up to the first semicolon, a sentence still has its own subject and conditions.
    let clauses = clauses(sentence);
    let stem = clauses.split_inclusive(|clause| clause.ends_with('；')).next()?.concat();
    let stem = bare(&stem);
    if !(12..=56).contains(&count(stem)) || stem.contains("前款") || stem.contains("本法第") {
        return None;
    }
    let own = facts::find(stem);
    // The end of a range, or the 60km of 60km/h, is only part of a figure.
    let stands_alone = |text: &str| match stem.split(text).collect::<Vec<_>>()[..] {
        [before, after] => {
            !before.ends_with(['-', '~', '～', '—']) && !after.starts_with(['/', '²', '³'])
        }
        _ => false,
    };
    let figure = own.iter().rfind(|fact| fact.is_quantity() && stands_alone(&fact.text))?;
    let mut wrong: Vec<&Fact> = Vec::new();
    for other in figures.iter().filter(|other| other.unit == figure.unit) {
        if wrong.len() < LETTERS.len()
            && own.iter().chain(wrong.iter().copied()).all(|known| known.value != other.value)
        {
            wrong.push(other);
        }
    }
    (wrong.len() >= 2).then(|| Question {
        shown: closed(&stem.replace(&figure.text, BLANK)),
        spoken: format!("{}？", stem.replace(&figure.text, &figure.asked())),
        right: figure.text.clone(),
        wrong: wrong.into_iter().map(|fact| fact.text.clone()).collect(),
    })
}

fn matching(items: &[String]) -> Option<Question> {
    let pairs: Vec<_> = items
        .iter()
        .map(|item| pair(item).filter(|_| !item.contains('=')))
        .collect::<Option<_>>()?;
    let (&(name, right), others) = pairs.split_first()?;
    let mut wrong: Vec<String> = Vec::new();
    for &(_, other) in others {
        if other != right && wrong.iter().all(|known| known != other) {
            wrong.push(other.to_owned());
        }
    }
    let shown = format!("按刚才讲的，“{name}”对应的是哪一项？");
    let short = pairs.iter().all(|(_, value)| count(value) <= 16);
    (short && wrong.len() >= 2).then(|| Question {
        spoken: shown.clone(),
        shown,
        right: right.into(),
        wrong,
    })
}
