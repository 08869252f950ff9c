//! The chosen pieces of one section, laid on slides by their shape.

use super::gist::{defined, gist, pair};
use super::speech;
use crate::outline::material::{Body, Group, List, Piece, Section};
use crate::outline::words::{bare, clauses, clip, count, pattern};
use crate::outline::{Column, Layout, Quote, Slide, trace};

const POINT: usize = 40;
const STEP: usize = 26;
const MOST_POINTS: usize = 4;
const SLIDE_CHARACTERS: usize = 130;
/// Up to this much may be said beside a list or a table without being shown.
const ASIDE: usize = 60;
const LONGEST_QUOTE: usize = 110;

pub fn of_section(section: &Section, title: &str, pieces: &[&Piece]) -> Vec<Slide> {
    let kind = |piece: &Piece| match &piece.body {
        Body::Sentence(text) if defined(text).is_none() => 1,
        Body::Event { .. } => 2,
        _ => 0,
    };
    let runs: Vec<_> = pieces.chunk_by(|a, b| kind(a) != 0 && kind(a) == kind(b)).collect();
    let mut slides: Vec<Slide> = Vec::new();
    let mut aside: &[&Piece] = &[];
    for (index, &run) in runs.iter().enumerate() {
        let beside = |run: Option<&&[&Piece]>| {
            run.is_some_and(|run| matches!(run[0].body, Body::List(_) | Body::Table { .. }))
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
            Body::List(list) => self::list(list, run[0]),
            Body::Table { lead, rows } => {
                vec![Slide {
                    subtitle: subtitle(lead),
                    table: rows.clone(),
                    ..slide(Layout::Table, run)
                }]
            }
            Body::Picture { path, caption } => match slides
                .last_mut()
                .filter(|last| takes_picture(last))
            {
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
    slides.iter_mut().filter(|slide| slide.title.is_empty()).for_each(|s| s.title = title.into());
    slides
}

fn caption_words(caption: &str) -> String {
    if caption.is_empty() { String::new() } else { format!("图上是{}。", bare(caption)) }
}

fn takes_picture(slide: &Slide) -> bool {
    let plain_quote = slide.quote.as_ref().is_some_and(|quote| quote.by.is_empty());
    plain_quote || slide.layout == Some(Layout::Bullets) && slide.points.len() <= MOST_POINTS
}

fn append(slide: &mut Slide, words: &str, pieces: &[&Piece]) {
    slide.script.push_str(words);
    slide.passage =
        trace::passage(trace::paragraphs(slide).chain(pieces.iter().map(|p| &*p.source)));
}

/// An untitled slide that says its pieces and rests on them.
fn slide(layout: Layout, pieces: &[&Piece]) -> Slide {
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

fn citation(article: &str, turn: usize) -> String {
    match turn % 3 {
        _ if article.is_empty() => String::new(),
        0 => format!("{article}规定，"),
        1 => format!("再看{article}，"),
        _ => format!("{article}还明确，"),
    }
}

fn prose(section: &Section, run: &[&Piece]) -> Vec<Slide> {
    let point = |piece: &&Piece| gist(&piece.body.text(), POINT);
    let characters: usize = run.iter().map(|piece| count(&point(piece))).sum();
    let slides = run.len().div_ceil(MOST_POINTS).max(characters.div_ceil(SLIDE_CHARACTERS));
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
    evenly(run, slides).map(one).collect()
}

/// A sentence by itself is shown whole as a quotation, or else as its clauses.
fn single(section: &Section, piece: &Piece) -> Slide {
    let text = piece.body.text();
    let title = defined(&text).map(|term| format!("什么是{term}")).unwrap_or_default();
    let by = match piece.article.as_str() {
        "" => String::new(),
        article => format!("《{}》{article}", section.document.trim_matches(['《', '》'])),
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
    let text = if count(&text) > LONGEST_QUOTE { gist(&text, 70) + "……" } else { text };
    Slide { quote: Some(Quote { text: text.replace("………", "……"), by }), ..slide }
}

fn events(run: &[&Piece]) -> Slide {
    let point = |piece: &&Piece| match &piece.body {
        Body::Event { date, what } => format!("{date}：{}", gist(what, POINT)),
        other => other.text(),
    };
    let layout = if run.len() > 1 { Layout::Timeline } else { Layout::Bullets };
    Slide { points: run.iter().map(point).collect(), ..slide(layout, run) }
}

/// A lead-in, as the line under a title.
fn subtitle(lead: &str) -> String {
    let lead = pattern!("[，,](?:例|比)?如$").replace(bare(lead), "");
    let short = gist(&lead, 44);
    // Items that follow half of their lead-in would seem to say something else.
    match short.contains("下列") == lead.contains("下列") {
        true => short,
        false => clip(&lead, 60),
    }
}

fn list(list: &List, piece: &Piece) -> Vec<Slide> {
    let base = |layout| Slide { subtitle: subtitle(&list.lead), ..slide(layout, &[piece]) };
    let shown =
        |items: &[String], room| items.iter().map(|item| gist(item, room)).collect::<Vec<_>>();
    let [Group { name, items }] = &list.groups[..] else {
        let column =
            |group: &Group| Column { title: group.name.clone(), points: shown(&group.items, 18) };
        return vec![Slide {
            columns: list.groups.iter().map(column).collect(),
            ..base(Layout::Compare)
        }];
    };
    let base = |layout| Slide { title: name.clone(), ..base(layout) };

    let amounts: Option<Vec<_>> =
        items.iter().map(|item| pair(item).filter(|_| item.contains('='))).collect();
    if let Some(amounts) = amounts.filter(|amounts| amounts.len() > 2 && list.first_step.is_none())
    {
        let across = if amounts.len() > 6 { 2 } else { 1 };
        let cells = |row: &[(&str, &str)]| {
            let mut cells: Vec<_> =
                row.iter().flat_map(|&(name, amount)| [gist(name, 8), gist(amount, 10)]).collect();
            cells.resize(across * 2, String::new());
            cells
        };
        let header = cells(&vec![("名称", "数量"); across]);
        let table = std::iter::once(header).chain(amounts.chunks(across).map(cells)).collect();
        return vec![Slide { table, ..base(Layout::Table) }];
    }
    if items.len() > 8 && list.first_step.is_none() && items.iter().all(|item| count(item) <= 12) {
        let points = items.chunks(4).map(|row| row.join("、")).collect();
        return vec![Slide { points, ..base(Layout::Bullets) }];
    }

    let (layout, room, most) = match list.first_step {
        Some(_) => (Layout::Steps, STEP, 5),
        None => (Layout::Bullets, POINT, 6),
    };
    let characters: usize = shown(items, room).iter().map(|point| count(point)).sum();
    let slides = items.len().div_ceil(most).max(characters.div_ceil(SLIDE_CHARACTERS + 20));
    let mut before = 0;
    let stretch = |stretch: &[String]| {
        let mut slide = Slide { points: shown(stretch, room), ..base(layout) };
        if slides > 1 {
            let opening = match before {
                0 => citation(&piece.article, 0) + &speech::lead(&list.lead),
                _ => "我们接着往下看。".to_owned(),
            };
            slide.script = opening + &speech::items(stretch, list.first_step, before).concat();
        }
        if let Some(first) = list.first_step.map(|first| first + before).filter(|&first| first > 1)
        {
            slide
                .points
                .iter_mut()
                .zip(first..)
                .for_each(|(p, number)| *p = format!("{number}. {p}"));
        }
        before += stretch.len();
        slide
    };
    evenly(items, slides).map(stretch).collect()
}

/// In at most `parts` stretches whose lengths differ by one at most.
fn evenly<T>(items: &[T], parts: usize) -> impl Iterator<Item = &[T]> {
    let parts = parts.clamp(1, items.len().max(1));
    let edge = move |part: usize| (items.len() * part).div_ceil(parts);
    (0..parts).map(move |part| &items[edge(part)..edge(part + 1)])
}
