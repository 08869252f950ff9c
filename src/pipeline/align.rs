//! Recognises slides that carry no id across an edit, by what they say and where they stand.

use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};

/// Below this share of common character pairs, two slides are not the same slide edited.
const ALIKE: f32 = 0.45;

/// For each of `new`, the index of its earlier self in `old`. No old slide is used twice.
pub fn align(old: &[String], new: &[String]) -> Vec<Option<usize>> {
    let mut found = by_content(old, new);
    // A slide that was rewritten whole is known by its place after a known neighbour.
    for index in 0..new.len() {
        let place = if index == 0 { Some(0) } else { found[index - 1].map(|before| before + 1) };
        if found[index].is_none() && !found.contains(&place) {
            found[index] = place.filter(|place| *place < old.len());
        }
    }
    found
}

/// Like [`align`], on the evidence of the text alone.
pub fn by_content(old: &[String], new: &[String]) -> Vec<Option<usize>> {
    let mut unclaimed: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, text) in old.iter().enumerate() {
        unclaimed.entry(text).or_default().push_back(index);
    }
    let mut found: Vec<_> =
        new.iter().map(|text| unclaimed.get_mut(text.as_str())?.pop_front()).collect();

    let left: Vec<_> = unclaimed.into_values().flatten().map(|i| (i, pairs(&old[i]))).collect();
    let mut candidates = Vec::new();
    for (index, text) in new.iter().enumerate().filter(|(index, _)| found[*index].is_none()) {
        let ours = pairs(text);
        let scored =
            left.iter().map(|(earlier, theirs)| (likeness(&ours, theirs), index, *earlier));
        candidates.extend(scored.filter(|(score, ..)| *score >= ALIKE));
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    let mut taken = vec![false; old.len()];
    for (_, index, earlier) in candidates {
        if found[index].is_none() && !std::mem::replace(&mut taken[earlier], true) {
            found[index] = Some(earlier);
        }
    }
    found
}

fn pairs(text: &str) -> Vec<(char, char)> {
    let letters = || text.chars().filter(|c| c.is_alphanumeric());
    let mut pairs: Vec<_> = letters().zip(letters().skip(1)).collect();
    pairs.sort_unstable();
    pairs
}

/// Dice's coefficient of two sorted lists.
fn likeness(a: &[(char, char)], b: &[(char, char)]) -> f32 {
    let (mut i, mut j, mut common) = (0, 0, 0);
    while i < a.len() && j < b.len() {
        match a[i].cmp(&b[j]) {
            Ordering::Less => i += 1,
            Ordering::Greater => j += 1,
            Ordering::Equal => (i, j, common) = (i + 1, j + 1, common + 1),
        }
    }
    2.0 * common as f32 / (a.len() + b.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    fn align(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
        let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect::<Vec<_>>();
        super::align(&owned(old), &owned(new))
    }

    const OLD: [&str; 3] = ["危险从哪里来", "插线板能带多少电器", "电器起火怎么办"];

    #[test]
    fn slides_are_followed_through_moves_edits_and_insertions() {
        let new = ["电器起火了怎么办", "危险从哪里来", "课堂练习", "插线板能带多少电器"];
        assert_eq!(align(&OLD, &new), [Some(2), Some(0), None, Some(1)]);
    }

    #[test]
    fn a_slide_rewritten_in_place_is_the_same_slide() {
        assert_eq!(align(&OLD, &[OLD[0], "功率与电流", OLD[2]]), [Some(0), Some(1), Some(2)]);
    }

    #[test]
    fn twins_keep_their_order() {
        assert_eq!(align(&["练习", "练习"], &["练习"; 3]), [Some(0), Some(1), None]);
    }
}
