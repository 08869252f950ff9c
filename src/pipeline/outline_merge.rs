//! Merges a newly made outline with a teacher's edits of the last one, by slide and by field.

use serde_json::{Map, Value};

use super::align::align;
use crate::deck::write::Side;
use crate::outline::{Outline, Slide};
use crate::units::SlideNumber;

/// Something that both sides changed, differently.
#[derive(Debug, PartialEq)]
pub struct Clash {
    pub slide: Option<SlideNumber>,
    pub what: String,
}

pub struct Merged {
    pub outline: Outline,
    /// Settled in favour of the preferred side.
    pub clashes: Vec<Clash>,
}

/// All the words of a slide, by which it is recognised.
pub fn words(slide: &Slide) -> String {
    fn collect(value: &Value, into: &mut String) {
        match value {
            Value::String(text) => into.push_str(text),
            Value::Array(items) => items.iter().for_each(|item| collect(item, into)),
            Value::Object(fields) => fields.values().for_each(|field| collect(field, into)),
            _ => {}
        }
    }
    let mut text = String::new();
    collect(&fields(&Slide { layout: None, passage: String::new(), ..slide.clone() }), &mut text);
    text
}

pub fn merge(base: &Outline, edited: &Outline, made: &Outline, prefer: Side) -> Merged {
    let mut clashes = Vec::new();
    let heading = |outline: &Outline| Outline { slides: Vec::new(), ..outline.clone() };
    let mut outline = by_field([base, edited, made].map(heading).each_ref(), prefer, |what| {
        clashes.push(Clash { slide: None, what });
    });

    let [base_words, edited_words, made_words] =
        [base, edited, made].map(|outline| outline.slides.iter().map(words).collect::<Vec<_>>());
    let (in_edited, in_made) = (align(&base_words, &edited_words), align(&base_words, &made_words));
    let find =
        |side: &[Option<usize>], origin| side.iter().position(|other| *other == Some(origin));

    let mut rows = Vec::new();
    for (index, (slide, origin)) in edited.slides.iter().zip(&in_edited).enumerate() {
        let number = Some(SlideNumber::from_index(index));
        let mut clash = |what| clashes.push(Clash { slide: number, what });
        let twin = match *origin {
            Some(origin) => find(&in_made, origin),
            // The same slide added on both sides, as after a crash between two writes.
            None => (0..in_made.len()).find(|&i| in_made[i].is_none() && made.slides[i] == *slide),
        };
        let slide = match (origin.map(|origin| &base.slides[origin]), twin) {
            (Some(base), Some(twin)) => by_field([base, slide, &made.slides[twin]], prefer, clash),
            (Some(base), None) if base == slide => continue,
            (Some(_), None) => {
                clash("这一页的去留".into());
                if prefer == Side::Generated {
                    continue;
                }
                slide.clone()
            }
            (None, _) => slide.clone(),
        };
        rows.push((twin, slide));
    }

    if in_edited.iter().flatten().is_sorted() {
        follow_new_order(&mut rows);
    }
    for (index, slide) in made.slides.iter().enumerate() {
        if in_made[index].is_none() && !rows.iter().any(|(twin, _)| *twin == Some(index)) {
            let row_of = |earlier| rows.iter().position(|(twin, _)| *twin == Some(earlier));
            let place = (0..index).rev().find_map(row_of).map_or(0, |before| before + 1);
            rows.insert(place, (Some(index), slide.clone()));
        }
    }
    outline.slides = rows.into_iter().map(|(_, slide)| slide).collect();
    Merged { outline, clashes }
}

/// Sorts by place in the new outline; a slide that the teacher added moves with the one before it.
fn follow_new_order(rows: &mut Vec<(Option<usize>, Slide)>) {
    let mut last = None;
    let mut keyed: Vec<_> = rows
        .drain(..)
        .map(|row| {
            last = row.0.or(last);
            (last, row)
        })
        .collect();
    keyed.sort_by_key(|(place, _)| *place);
    rows.extend(keyed.into_iter().map(|(_, row)| row));
}

fn fields(value: &impl serde::Serialize) -> Value {
    serde_json::to_value(value).expect("an outline is plain data")
}

fn by_field<T>(versions: [&T; 3], prefer: Side, mut clash: impl FnMut(String)) -> T
where
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let [base, edited, made] = versions.map(fields);
    let mut merged = Map::new();
    for name in [&edited, &made].into_iter().filter_map(Value::as_object).flat_map(Map::keys) {
        let [base, edited, made] = [&base, &edited, &made].map(|version| &version[name]);
        let clashing = edited != base && made != base && made != edited;
        if clashing && !merged.contains_key(name) {
            clash(format!("{name} "));
        }
        let take_made = edited == base || clashing && prefer == Side::Generated;
        merged.insert(name.clone(), if take_made { made } else { edited }.clone());
    }
    merged.retain(|_, value| !value.is_null());
    serde_json::from_value(Value::Object(merged)).expect("every field came from a valid version")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Slides written as `title/script`.
    fn outline(slides: &[&str]) -> Outline {
        let slide = |text: &&str| {
            let (title, script) = text.split_once('/').unwrap();
            Slide { title: title.into(), script: script.into(), ..Slide::default() }
        };
        Outline { slides: slides.iter().map(slide).collect(), ..Outline::default() }
    }

    const A: &str = "危险从哪里来/电气火灾从发热开始";
    const B: &str = "插线板的功率/我们来算一笔账";
    const C: &str = "起火怎么办/请记住四步";

    fn merged(edited: &[&str], made: &[&str], prefer: Side) -> (Outline, usize) {
        let merged = merge(&outline(&[A, B, C]), &outline(edited), &outline(made), prefer);
        (merged.outline, merged.clashes.len())
    }

    #[test]
    fn different_fields_of_one_slide_both_survive() {
        let (title, script) = ("危险来自哪里/电气火灾从发热开始", "危险从哪里来/火灾都从发热开始");
        let both = "危险来自哪里/火灾都从发热开始";
        assert_eq!(
            merged(&[title, B, C], &[script, B, C], Side::Edited),
            (outline(&[both, B, C]), 0)
        );
    }

    #[test]
    fn insertions_removals_and_moves_of_both_sides_survive() {
        let (ours, theirs) = ("课堂练习/做一道题", "触电急救/先切断电源");
        let result = merged(&[C, ours, A], &[A, theirs, B, C], Side::Edited);
        assert_eq!(result, (outline(&[C, ours, A, theirs]), 0));
        let result = merged(&[A, ours, B, C], &[C, B, A], Side::Edited);
        assert_eq!(result, (outline(&[C, B, A, ours]), 0));
    }

    #[test]
    fn two_edits_of_one_field_clash_and_the_preferred_one_wins() {
        let (ours, theirs) = ("起火怎么办/请记住三步", "起火怎么办/请记住五步");
        for (prefer, winner) in [(Side::Edited, ours), (Side::Generated, theirs)] {
            assert_eq!(
                merged(&[A, B, ours], &[A, B, theirs], prefer),
                (outline(&[A, B, winner]), 1)
            );
        }
        assert_eq!(merged(&[A, B, ours], &[A, B], Side::Edited), (outline(&[A, B, ours]), 1));
    }

    #[test]
    fn merging_again_changes_nothing() {
        let made = [A, "触电急救/先切断电源", B, C];
        assert_eq!(merged(&made, &made, Side::Edited), (outline(&made), 0));
    }
}
