//! A run of list items, as groups of a size that slides can hold.

use super::clean::clean;
use super::cutter::Cutter;
use super::{Body, Group, List};
use crate::documents::Block;
use crate::outline::words::{bare, closed, count, pattern};

const MOST_ITEMS: usize = 16;
const MOST_CHARACTERS: usize = 600;

fn items_at(blocks: &[Block]) -> usize {
    blocks.iter().take_while(|block| matches!(block, Block::Item { .. })).count()
}

/// The name in a line such as `成人：` that stands over a list.
pub fn group_name(blocks: &[Block]) -> Option<&str> {
    let [Block::Paragraph(text), Block::Item { .. }, ..] = blocks else { return None };
    let named = count(text) <= 9 && text.ends_with(['：', ':']) && !announces(text);
    named.then(|| bare(text))
}

pub fn announces(text: &str) -> bool {
    pattern!(r"下列|以下[^罚拘的]|如下|下表|包括[：:]?$|[，例比]如[：:]?$|有[：:]$").is_match(text)
}

impl<'a> Cutter<'_, 'a> {
    /// Uses up the list that `blocks` start with; returns how many blocks that is.
    pub fn list(&mut self, blocks: &'a [Block]) -> usize {
        let (mut groups, mut taken) = (Vec::new(), 0);
        while let Some(name) = group_name(&blocks[taken..]) {
            let items = &blocks[taken + 1..][..items_at(&blocks[taken + 1..])];
            let mut named = grouped(items);
            named.iter_mut().filter(|g| g.name.is_empty()).for_each(|g| g.name = name.to_owned());
            groups.append(&mut named);
            taken += 1 + items.len();
        }
        if taken == 0 {
            taken = items_at(blocks);
            groups = grouped(&blocks[..taken]);
        }
        let lead = std::mem::take(&mut self.lead);
        let numbered = blocks[..taken]
            .iter()
            .any(|block| matches!(block, Block::Item { depth: 0, label, .. } if !label.is_empty()));
        let tells_how = |text: &str| {
            pattern!("步骤|[几三四五六七八]步|操作$|流程|做法$|(?:^|[^用])程序：?$|顺序|过程$")
                .is_match(text)
        };
        let titles = self.headings.iter().map(|(_, title)| title);
        let names = groups.iter().map(|group| &group.name);
        let procedure = numbered && titles.chain(names).chain([&lead]).any(|text| tells_how(text));

        if let [group] = &groups[..]
            && group.name.is_empty()
        {
            let length: usize = group.items.iter().map(|item| count(item)).sum();
            match (&group.items[..], blocks.get(taken)) {
                // A short numbered line over text of its own is a small heading.
                ([only], Some(Block::Paragraph(_) | Block::Table(_) | Block::Picture(_)))
                    if numbered && length <= 20 && lead.is_empty() =>
                {
                    self.heading(u8::MAX, only);
                    return taken;
                }
                // Numbered paragraphs are prose, unless they all complete one lead-in.
                (items, _)
                    if lead.is_empty()
                        && (items.len() == 1 || !procedure && length > items.len() * 55) =>
                {
                    items.iter().for_each(|item| self.paragraph(&closed(item), &[]));
                    return taken;
                }
                _ => {}
            }
        }
        for (list, goes_on) in portions(List { lead, groups, first_step: procedure.then_some(1) }) {
            self.push(Body::List(list), None, self.last().filter(|_| goes_on));
        }
        taken
    }
}

/// `个人申请。学生应当…` opens with a heading, not with a sentence.
fn headed(item: &str) -> String {
    pattern!(r"^(\p{Han}{2,10})。(.)").replace(item, "$1：$2").into_owned()
}

/// Short items with items beneath them name groups; otherwise the deeper items join their parent.
fn grouped(blocks: &[Block]) -> Vec<Group> {
    let items = blocks.iter().filter_map(|block| match block {
        Block::Item { depth, text, .. } => Some((*depth, headed(&clean(text)))),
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
fn portions(list: List) -> Vec<(List, bool)> {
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
