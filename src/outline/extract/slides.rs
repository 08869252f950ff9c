//! The chosen pieces of one section, laid on slides by their shape.

use super::gist::{defined, figures, gist, statement};
use super::lists::{self, subtitle};
use super::speech;
use crate::documents::numerals::han;
use crate::outline::material::{Body, Piece, Section};
use crate::outline::words::{bare, clauses, clip, closed, count};
use crate::outline::{Layout, Quote, Slide, trace};

pub const POINT: usize = 40;
pub const CONTINUED: &str = "（续";
const MOST_POINTS: usize = 4;
pub const SLIDE_CHARACTERS: usize = 130;
/// Up to this much may be said beside a list or a table without being shown.
const ASIDE: usize = 60;
const LONGEST_QUOTE: usize = 110;

pub fn of_section(section: &Section, title: &str, pieces: &[&Piece]) -> Vec<Slide> {
    let kind = |piece: &Piece| match &piece.body {
        Body::Sentence(text) if defined(text).is_none() && figures(text).is_none() => 1,
        Body::Event { .. } => 2,
        _ => 0,
    };
    let runs: Vec<_> = pieces.chunk_by(|a, b| kind(a) != 0 && kind(a) == kind(b)).collect();
    let mut slides: Vec<Slide> = Vec::new();
    let mut aside: &[&Piece] = &[];
    for (index, &run) in runs.iter().enumerate() {
        let beside = |run: Option<&&[&Piece]>| {
            run.is_some_and(|run| match &run[0].body {
                Body::Sentence(text) => figures(text).is_some(),
                body => matches!(body, Body::List(_) | Body::Table { .. }),
            })
        };
        let brief = kind(run[0]) == 1 && run[0].article.is_empty() && count(&spoken(run)) <= ASIDE;
        let mut made = match &run[0].body {
            Body::Sentence(_) if brief && beside(runs.get(index + 1)) => {
                aside = run;
                continue;
            }
            Body::Sentence(_) if brief && index > 0 && beside(runs.get(index - 1)) => {
                slides.last_mut().into_iter().for_each(|last| append(last, &spoken(run), run));
                continue;
            }
            Body::Sentence(_) => prose(section, run),
            Body::Event { .. } => run.chunks(5).map(events).collect(),
            Body::List(list) => lists::slides(list, run[0]),
            Body::Table { lead, rows } => {
                vec![Slide {
                    subtitle: subtitle(lead),
                    table: rows.clone(),
                    ..slide(Layout::Table, run)
                }]
            }
            Body::Picture { path, caption } => match host(&mut slides, section) {
                Some(last) => {
                    last.points.extend(last.quote.take().map(|quote| gist(&quote.text, POINT)));
                    (last.layout, last.image) = (Some(Layout::Picture), Some(path.clone()));
                    append(last, &caption_words(caption), run);
                    continue;
                }
                None => {
                    let image = Some(path.clone());
                    vec![Slide { title: clip(caption, 24), image, ..slide(Layout::Picture, run) }]
                }
            },
        };
        if let Some(first) = made.first_mut() {
            first.script.insert_str(0, &spoken(aside));
            let sources = std::mem::take(&mut aside).iter().map(|piece| &*piece.source);
            first.passage = trace::passage(sources.chain(trace::paragraphs(first)));
        }
        slides.append(&mut made);
    }
    entitle(&mut slides, title);
    slides
}

/// Untitled slides take the section's title, numbered if there are several. The rest of a divided
/// list takes the title of its start, which is how a deck knows to go on counting.
fn entitle(slides: &mut [Slide], title: &str) {
    let several = slides.iter().filter(|slide| slide.title.is_empty()).count() > 1;
    let divided = slides.iter().any(|slide| slide.title.starts_with(CONTINUED));
    let (mut number, mut last) = (0, String::new());
    for slide in slides {
        if slide.title.starts_with(CONTINUED) {
            slide.title.insert_str(0, &last);
            continue;
        }
        if slide.title.is_empty() {
            number += 1;
            let numbered = several && !(divided && number == 1);
            slide.title =
                if numbered { format!("{title}（{}）", han(number)) } else { title.into() };
        }
        last.clone_from(&slide.title);
    }
}

fn caption_words(caption: &str) -> String {
    if caption.is_empty() { String::new() } else { format!("图上是{}。", bare(caption)) }
}

/// The slide that a picture can join: the one before it, or the first of a document's opening.
fn host<'a>(slides: &'a mut [Slide], section: &Section) -> Option<&'a mut Slide> {
    let has_room = |slide: &&mut Slide| {
        let plain_quote = slide.quote.as_ref().is_some_and(|quote| quote.by.is_empty());
        plain_quote || slide.layout == Some(Layout::Bullets) && slide.points.len() <= MOST_POINTS
    };
    let is_opening = section.title.is_empty() && slides.len() <= 2;
    if is_opening { slides.iter_mut().find(has_room) } else { slides.last_mut().filter(has_room) }
}

fn append(slide: &mut Slide, words: &str, pieces: &[&Piece]) {
    slide.script.push_str(words);
    slide.passage =
        trace::passage(trace::paragraphs(slide).chain(pieces.iter().map(|p| &*p.source)));
}

/// An untitled slide that says its pieces and rests on them.
pub fn slide(layout: Layout, pieces: &[&Piece]) -> Slide {
    let passage = trace::passage(pieces.iter().map(|piece| &*piece.source));
    Slide { layout: Some(layout), script: spoken(pieces), passage, ..Slide::default() }
}

/// An article is named when it is first reached.
fn spoken(pieces: &[&Piece]) -> String {
    let say = |(index, piece): (usize, &&Piece)| {
        let before = index.checked_sub(1).map(|before| &pieces[before].article);
        let opening = match &piece.body {
            Body::Event { .. } => String::new(),
            _ if before == Some(&piece.article) => String::new(),
            _ => citation(&piece.article, index),
        };
        opening + &speech::of(&piece.body)
    };
    pieces.iter().enumerate().map(say).collect()
}

pub fn citation(article: &str, turn: usize) -> String {
    match turn % 3 {
        _ if article.is_empty() => String::new(),
        0 => format!("{article}规定，"),
        1 => format!("再看{article}，"),
        _ => format!("{article}还明确，"),
    }
}

fn prose(section: &Section, run: &[&Piece]) -> Vec<Slide> {
    let point = |piece: &&Piece| statement(&piece.body.text(), POINT);
    let slides_for = |pieces: &[&Piece]| {
        let characters: usize = pieces.iter().map(|piece| count(&point(piece))).sum();
        pieces.len().div_ceil(MOST_POINTS).max(characters.div_ceil(SLIDE_CHARACTERS))
    };
    let one = |pieces: &[&Piece]| match pieces {
        [only] => single(section, only),
        _ => {
            let cited = |piece: &&Piece| match piece.article.as_str() {
                "" => point(piece),
                article => format!("{article}：{}", point(piece)),
            };
            Slide { points: pieces.iter().map(cited).collect(), ..slide(Layout::Bullets, pieces) }
        }
    };
    // Paragraphs share a slide while they fit, and only one that is too long by itself is divided.
    let (mut slides, mut start, mut end) = (Vec::new(), 0, 0);
    for paragraph in run.chunk_by(|a, b| a.source == b.source) {
        if end > start && slides_for(&run[start..end + paragraph.len()]) > 1 {
            slides.extend(evenly(&run[start..end], slides_for(&run[start..end])).map(one));
            start = end;
        }
        end += paragraph.len();
    }
    slides.extend(evenly(&run[start..], slides_for(&run[start..])).map(one));
    slides
}

/// A sentence by itself is shown whole as a quotation, or else as its clauses.
fn single(section: &Section, piece: &Piece) -> Slide {
    let text = piece.body.text();
    if let Some((head, figures)) = figures(&text) {
        return Slide { subtitle: head.to_owned(), figures, ..slide(Layout::Figures, &[piece]) };
    }
    let title = defined(&text).map(|term| format!("什么是{term}")).unwrap_or_default();
    let by = match piece.article.as_str() {
        "" => String::new(),
        article => format!("《{}》{article}", section.document),
    };
    let mut slide = Slide { title, ..slide(Layout::Quote, &[piece]) };
    if !slide.title.is_empty() {
        slide.script.insert_str(0, &format!("{}？", slide.title));
    }
    if count(&text) > LONGEST_QUOTE && text.contains('；') {
        let parts = clauses(&text);
        let parts = parts.split_inclusive(|clause| clause.ends_with('；'));
        slide.points = parts.map(|part| gist(&part.concat(), POINT)).collect();
        return Slide { layout: Some(Layout::Bullets), subtitle: by, ..slide };
    }
    let text =
        if count(&text) > LONGEST_QUOTE { gist(&text, 70) + "……" } else { closed(&text) };
    Slide { quote: Some(Quote { text: text.replace("………", "……"), by }), ..slide }
}

fn events(run: &[&Piece]) -> Slide {
    let point = |piece: &&Piece| match &piece.body {
        Body::Event { date, what } => format!("{date}：{}", gist(what, POINT)),
        other => other.text(),
    };
    let layout = if run.len() > 1 { Layout::Timeline } else { Layout::Bullets };
    let script = format!("{}{}", if run.len() > 1 { "先看几个时间。" } else { "" }, spoken(run));
    Slide { points: run.iter().map(point).collect(), script, ..slide(layout, run) }
}

/// In at most `parts` stretches whose lengths differ by one at most.
pub fn evenly<T>(items: &[T], parts: usize) -> impl Iterator<Item = &[T]> {
    let parts = parts.clamp(1, items.len().max(1));
    let edge = move |part: usize| (items.len() * part).div_ceil(parts);
    (0..parts).map(move |part| &items[edge(part)..edge(part + 1)])
}
