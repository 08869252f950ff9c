//! A run of list items, as groups of a size that slides can hold.

use super::clean::clean;
use super::{Group, List};
use crate::documents::Block;
use crate::outline::words::{bare, count};

const MOST_ITEMS: usize = 16;
const MOST_CHARACTERS: usize = 600;

/// Short items with items beneath them name groups; otherwise the deeper items join their parent.
pub fn groups(blocks: &[Block]) -> Vec<Group> {
    let items = blocks.iter().filter_map(|block| match block {
        Block::Item { depth, text, .. } => Some((*depth, clean(text))),
        _ => None,
    });
    let (mut parents, mut top) = (Vec::<Group>::new(), u8::MAX);
    for (depth, text) in items.filter(|(_, text)| !text.is_empty()) {
        top = top.min(depth);
        match parents.last_mut() {
            Some(parent) if depth > top => parent.items.push(bare(&text).to_owned()),
            _ => parents.push(Group { name: bare(&text).to_owned(), items: Vec::new() }),
        }
    }
    if parents.iter().all(|parent| parent.items.len() > 1 && count(&parent.name) <= 14) {
        return parents;
    }
    let joined = parents.into_iter().map(|Group { name, items }| match items.is_empty() {
        true => name,
        false => format!("{name}：{}", items.join("；")),
    });
    vec![Group { name: String::new(), items: joined.collect() }]
}

/// One list if its groups can stand side by side, or else a list for each stretch of each group.
/// The flag tells a stretch that goes on from the one before.
pub fn portions(list: List) -> Vec<(List, bool)> {
    let narrow = |group: &Group| group.items.len() <= 6 && !group.name.is_empty();
    if (2..=3).contains(&list.groups.len())
        && list.groups.iter().all(narrow)
        && list.first_step.is_none()
    {
        return vec![(list, false)];
    }
    let mut portions = Vec::new();
    for group in list.groups {
        let characters: usize = group.items.iter().map(|item| count(item)).sum();
        let stretches =
            group.items.len().div_ceil(MOST_ITEMS).max(characters.div_ceil(MOST_CHARACTERS));
        let size = group.items.len().div_ceil(stretches.max(1)).max(1);
        for (index, items) in group.items.chunks(size).enumerate() {
            let portion = List {
                lead: if portions.is_empty() { list.lead.clone() } else { String::new() },
                groups: vec![Group { name: group.name.clone(), items: items.to_vec() }],
                first_step: list.first_step.map(|first| first + index * size),
            };
            portions.push((portion, index > 0));
        }
    }
    portions
}
