//! A lesson from documents with no model. Every statement in it is the documents' own; all that is
//! added is the frame and the words that join one statement to the next.

mod frame;
mod gist;
mod lists;
mod quiz;
mod select;
mod slides;
mod speech;

use std::collections::BTreeMap;

pub(super) use self::select::Ranking;
use super::length::{Target, seconds};
use super::material::{Body, Material, Piece, Section};
use super::{Outline, Request, trace};

use crate::error::Warning;

/// How far a lesson may be from its target before its selection is made anew.
const TOLERANCE: f32 = 0.1;

/// A piece that the lesson teaches.
struct Chosen<'a> {
    piece: &'a Piece,
    section: &'a Section,
    weight: f32,
}

pub fn write(
    request: &Request,
    material: &Material,
    target: Target,
    warnings: &mut Vec<Warning>,
) -> Outline {
    let ranking = Ranking::new(material, request.topic, target.speed);
    let lesson = |used: &[bool]| compose(request.topic, material, &ranking.weights, used, target);
    let miss = |used: &[bool]| seconds(&lesson(used), target.speed) / target.seconds() - 1.0;
    let none = vec![false; material.pieces.len()];

    let kept = request.previous.and_then(|previous| taught(previous, material));
    let kept = kept.map(|kept| ranking.with_newcomers(&kept));
    // A correction that lengthens the lesson is no reason to drop something else.
    let kept = kept.filter(|kept| miss(kept) < 2.5 * TOLERANCE);
    let all = ranking.fill(none.clone(), target.seconds() * 1.2);
    let used = match kept {
        _ if all.iter().all(|&used| used) && miss(&all) < TOLERANCE / 2.0 => all,
        Some(kept) if miss(&kept) > -1.5 * TOLERANCE => kept,
        kept => {
            // The frame's length depends on the selection, so the budget is found by bisection.
            let start = kept.unwrap_or(none);
            let (mut low, mut high) = (0.0, target.seconds() * 1.2);
            let mut best = (f32::MAX, all);
            for _ in 0..8 {
                let budget = (low + high) / 2.0;
                let used = ranking.fill(start.clone(), budget);
                let miss = miss(&used);
                *(if miss > 0.0 { &mut high } else { &mut low }) = budget;
                if miss.abs() < best.0 {
                    best = (miss.abs(), used);
                }
            }
            best.1
        }
    };

    warnings.extend(material.left_out(&used));
    let outline = lesson(&used);
    let minutes = seconds(&outline, target.speed) / 60.0;
    if target.asked && minutes < target.minutes * (1.0 - TOLERANCE) && used.iter().all(|&used| used)
    {
        let message = format!(
            "文档全部讲完约{minutes:.1}分钟；要讲到{}分钟，请补充文档，或用 --llm 请大模型展开",
            target.minutes
        );
        warnings.push(Warning::new("source_too_short", message));
    }
    outline
}

/// The pieces that an earlier outline taught, as they read now, with whatever was added to their
/// paragraphs.
fn taught(previous: &Outline, material: &Material) -> Option<Vec<bool>> {
    let fates = trace::follow(previous, material)?;
    let was: BTreeMap<&str, &str> =
        fates.iter().filter_map(|(&old, &new)| Some((new?, old))).collect();
    let said: String = previous.slides.iter().map(|slide| slide.script.as_str()).collect();
    let kept = |piece: &Piece| match (was.get(&*piece.source), &piece.body) {
        (Some(old), Body::Sentence(text)) => {
            !old.contains(text) || said.contains(&speech::sentence(text))
        }
        (old, _) => old.is_some(),
    };
    let mut kept: Vec<bool> = material.pieces.iter().map(kept).collect();
    // A picture is known by its content, so one that was replaced looks like one that is gone.
    let lost = fates.iter().filter(|(old, new)| new.is_none() && old.starts_with("图片 ")).count();
    let pictures = material
        .pieces
        .iter()
        .zip(&mut kept)
        .filter(|(piece, kept)| !**kept && matches!(piece.body, Body::Picture { .. }));
    pictures.take(lost).for_each(|(_, kept)| *kept = true);
    Some(kept)
}

fn compose(
    topic: &str,
    material: &Material,
    weights: &[f32],
    used: &[bool],
    target: Target,
) -> Outline {
    let chosen: Vec<Chosen> = (material.pieces.iter().zip(weights).zip(used))
        .filter(|(_, used)| **used)
        .map(|((piece, &weight), _)| Chosen {
            piece,
            section: &material.sections[piece.section],
            weight,
        })
        .collect();
    let distinct = |name: fn(&Section) -> &str| {
        let mut names: Vec<&str> = chosen.iter().map(|chosen| name(chosen.section)).collect();
        names.retain(|name| !name.is_empty());
        names.dedup();
        names
    };
    let (parts, documents) =
        (distinct(|s| &s.part), distinct(|s| if s.titled { &s.document } else { "" }));
    let roomy = target.minutes >= 2.5;

    let mut slides = vec![frame::cover(topic, &documents)];
    let mut opened: Vec<&str> = Vec::new();
    for run in chosen.chunk_by(|a, b| a.piece.section == b.piece.section) {
        let section = run[0].section;
        let opens = !section.part.is_empty() && opened.last() != Some(&section.part.as_str());
        if opens && opened.is_empty() && roomy {
            slides.extend(frame::agenda(&parts));
        }
        let place = opens.then_some(opened.len());
        opened.extend(opens.then_some(section.part.as_str()));

        let title = match section.part.is_empty() && !parts.is_empty() {
            true => "概况".to_owned(),
            false => frame::title(section, topic),
        };
        let pieces: Vec<&Piece> = run.iter().map(|chosen| chosen.piece).collect();
        let mut made = slides::of_section(section, &title, &pieces);
        made[0].script.insert_str(0, &frame::opening(section, place, parts.len()));
        slides.append(&mut made);
    }
    if roomy && slides.len() > 4 {
        slides.extend(quiz::quiz(&chosen, material));
    }
    let recalled =
        if roomy && slides.len() > 4 { 3 + usize::from(target.minutes > 6.0) } else { 0 };
    slides.push(frame::summary(&chosen, &parts, recalled));
    Outline { title: topic.to_owned(), slides, ..Outline::default() }
}
