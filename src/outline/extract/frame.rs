//! What stands around a lesson's content: the cover, the agenda, the turns between its parts and
//! the summary.

use super::Chosen;
use super::gist::{defined, gist, pair, statement};
use super::select::cues;
use super::speech;
use crate::documents::numerals::han;
use crate::outline::material::{Body, Section};
use crate::outline::words::{bare, clip, count, pattern};
use crate::outline::{Layout, Slide, trace};

const MOST_AGENDA_POINTS: usize = 8;
const SUMMARY_POINT: usize = 38;
/// The least weight of a sentence that is worth saying twice.
const MEMORABLE: f32 = 1.4;

pub fn cover(topic: &str, documents: &[&str]) -> Slide {
    let others: Vec<_> =
        documents.iter().filter(|title| !topic.contains(**title)).take(3).collect();
    let titles: Vec<_> = others.iter().map(|title| format!("《{title}》")).collect();
    let script = match &others[..] {
        [] => format!("同学们好！今天这节课，我们一起来学习{topic}。"),
        [only] if only.contains(topic) => {
            format!("同学们好！今天这节课，我们一起来学习{}。", titles[0])
        }
        _ => format!("同学们好！今天这节课的主题是{topic}，我们结合{}来学习。", titles.join("和")),
    };
    Slide { layout: Some(Layout::Cover), title: topic.to_owned(), script, ..Slide::default() }
}

pub fn agenda(parts: &[&str]) -> Option<Slide> {
    let (last, others) =
        parts.split_last().filter(|_| (3..=MOST_AGENDA_POINTS).contains(&parts.len()))?;
    Some(Slide {
        layout: Some(Layout::Agenda),
        title: "本课内容".into(),
        points: parts.iter().map(|part| clip(part, 24)).collect(),
        script: format!(
            "这节课分{}个部分：{}，以及{last}。",
            han(parts.len() as u32),
            others.join("，")
        ),
        ..Slide::default()
    })
}

pub fn title(section: &Section, topic: &str) -> String {
    let Section { part, title, document, titled } = section;
    match title.is_empty() {
        true if *titled || part == document => clip(document, 30),
        true => clip(topic, 30),
        false if part != title && part != document && count(part) <= 4 && count(title) <= 8 => {
            format!("{part}：{title}")
        }
        false => clip(title, 30),
    }
}

/// The words that lead into a section; `place` is its part's among `parts`, if it opens that part.
pub fn opening(section: &Section, place: Option<usize>, parts: usize) -> String {
    let Section { part, title, .. } = section;
    let turn = match place {
        None if title.is_empty() => return String::new(),
        None => return format!("再来看{title}。"),
        Some(_) if parts == 1 => format!("我们来看{part}。"),
        Some(0) => format!("我们先来看{part}。"),
        Some(place) if place + 1 == parts => format!("最后来看{part}。"),
        Some(place) if place % 3 == 1 => format!("接下来看{part}。"),
        Some(place) if place % 3 == 2 => format!("第{}部分，{part}。", han(place as u32 + 1)),
        Some(_) => format!("下面说说{part}。"),
    };
    if title == part || title.is_empty() { turn } else { format!("{turn}先说{title}。") }
}

/// The weightiest short statement of each of a few parts; failing that, the parts' names.
pub fn summary(chosen: &[Chosen], parts: &[&str], most: usize) -> Slide {
    let mut candidates: Vec<_> =
        chosen.iter().enumerate().filter_map(|(at, c)| Some((at, c, takeaway(c)?))).collect();
    candidates.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
    let mut picked: Vec<(usize, &Chosen, String)> = Vec::new();
    for candidate in candidates {
        let fresh =
            parts.len() < 2 || picked.iter().all(|p| p.1.section.part != candidate.1.section.part);
        if fresh && picked.len() < most {
            picked.push(candidate);
        }
    }
    picked.sort_by_key(|(at, ..)| *at);

    let farewell = "今天的课就到这里，谢谢大家。";
    let mut slide =
        Slide { layout: Some(Layout::Summary), title: "本课小结".into(), ..Slide::default() };
    if picked.len() < 3 {
        slide.points = parts.iter().take(6).map(|part| clip(part, 24)).collect();
        slide.script = match parts.len() {
            0 | 1 => {
                (slide.layout, slide.title) = (Some(Layout::Section), "谢谢大家".into());
                slide.points.clear();
                farewell.to_owned()
            }
            2..=6 => format!("回顾一下，这节课我们学习了{}。{farewell}", slide.points.join("，")),
            _ => format!("回顾一下，这节课我们学习了{}等内容。{farewell}", slide.points.join("，")),
        };
        return slide;
    }
    slide.passage = trace::passage(picked.iter().map(|(_, chosen, _)| &*chosen.piece.source));
    slide.points = picked.into_iter().map(|(.., point)| point).collect();
    let recalled =
        slide.points.iter().zip(1..).map(|(p, n)| format!("第{}，{}", han(n), speech::sentence(p)));
    slide.script = format!("最后，我们回顾几个要点。{}{farewell}", recalled.collect::<String>());
    slide
}

/// One line that is true without the rest of its slide.
fn takeaway(Chosen { piece, section, .. }: &Chosen) -> Option<String> {
    let line = match &piece.body {
        Body::Sentence(text) if piece.needs.is_empty() && defined(text).is_none() => {
            let line = statement(text, SUMMARY_POINT - 6);
            (cues(&line) >= MEMORABLE && !line.ends_with('？')).then_some(line)?
        }
        // The things that a list warns of are worth naming again; other lists are not.
        Body::List(list)
            if pattern!("风险|危险|否则").is_match(&list.lead) && !section.title.is_empty() =>
        {
            let items = list.groups.iter().flat_map(|group| &group.items);
            let names =
                items.map(|item| gist(pair(item).map_or(item.as_str(), |(name, _)| name), 6));
            let names: Vec<_> = names.filter(|name| count(name) <= 9).take(2).collect();
            let more = if list.groups.iter().map(|group| group.items.len()).sum::<usize>() > 2 {
                "等"
            } else {
                ""
            };
            (names.len() > 1)
                .then(|| format!("{}：留意{}{more}", section.title, names.join("、")))?
        }
        _ => return None,
    };
    (count(&line) <= SUMMARY_POINT + 6 && !line.ends_with('…')).then(|| bare(&line).to_owned())
}
