//! Most documents are typed with no styles at all. This finds their title, headings and lists from
//! their numbering, so that every format reaches the outline in the same shape.

use std::sync::LazyLock;

use regex::Regex;

use super::Block;
use super::text::{Rank, glued_label, split_label, tidy};

const LONGEST_HEADING: usize = 30;
/// Headings found by their numbers rank below all that a format marks as such.
const FIRST_FOUND_LEVEL: u8 = 120;

/// The document's title, if it has one, and its other blocks.
pub fn settle(blocks: Vec<Block>) -> (Option<String>, Vec<Block>) {
    let mut blocks: Vec<Block> = blocks.into_iter().filter_map(tidied).collect();
    attach_captions(&mut blocks);
    unglue_labels(&mut blocks);
    let headings: Vec<bool> = (0..blocks.len()).map(|at| heads_text(&blocks[at..])).collect();
    let mut blocks: Vec<Block> = blocks.into_iter().zip(headings).map(by_label).collect();
    nest_items(&mut blocks);
    (take_notice_title(&mut blocks).or_else(|| take_title(&mut blocks)), blocks)
}

fn tidied(block: Block) -> Option<Block> {
    static CONTENTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^目\s*录$|(?:\.{5,}|…{3,}|·{5,})\s*[0-9]+$").expect("a constant")
    });
    let block = match block {
        Block::Heading { level, text } => Block::Heading { level, text: tidy(&text) },
        Block::Paragraph(text) => Block::Paragraph(tidy(&text)),
        Block::Item { depth, label, text } => Block::Item { depth, label, text: tidy(&text) },
        Block::Table(rows) => return table(rows),
        picture => return Some(picture),
    };
    let text = block.text();
    (!text.is_empty() && !CONTENTS.is_match(&text)).then_some(block)
}

/// Without empty rows and columns; a table of one row or one column is only a frame around text.
fn table(rows: Vec<Vec<String>>) -> Option<Block> {
    let rows = rows.iter().map(|row| row.iter().map(|cell| tidy(cell)).collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row.iter().any(|cell| !cell.is_empty())).collect();
    let width = rows.iter().map(Vec::len).max()?;
    let cell = |row: &Vec<String>, column: usize| row.get(column).cloned().unwrap_or_default();
    let used: Vec<usize> =
        (0..width).filter(|&column| rows.iter().any(|row| !cell(row, column).is_empty())).collect();
    if rows.len() == 1 || used.len() == 1 {
        return Some(Block::Paragraph(tidy(&rows.concat().join(" "))));
    }
    Some(Block::Table(
        rows.iter().map(|row| used.iter().map(|&c| cell(row, c)).collect()).collect(),
    ))
}

/// `图1 灭火器` under a picture names the picture.
fn attach_captions(blocks: &mut Vec<Block>) {
    static CAPTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^图\s*[0-9一二三四五六七八九十][-0-9.]*[\s：:]+([^。]{1,40})$")
            .expect("a constant")
    });
    blocks.dedup_by(|next, before| match (before, &*next) {
        (Block::Picture(picture), Block::Paragraph(text)) => {
            CAPTION.captures(text).map(|found| picture.caption = found[1].to_owned()).is_some()
        }
        _ => false,
    });
}

/// A number that comes next in its sequence is a label, even with no space after it.
fn unglue_labels(blocks: &mut [Block]) {
    let (mut article, mut chapter) = (0, 0);
    for block in blocks {
        let (Block::Paragraph(text) | Block::Heading { text, .. }) = block else { continue };
        let Some((number, unit, end)) = glued_label(text) else { continue };
        let last = if unit == '条' { &mut article } else { &mut chapter };
        if number.checked_sub(1) == Some(*last) && split_label(text).is_none() {
            text.insert(end, ' ');
        }
        if split_label(text).is_some() {
            *last = number;
        }
    }
}

fn is_short_phrase(text: &str) -> bool {
    text.chars().count() <= LONGEST_HEADING && !text.ends_with(['。', '；', '，', '：', ';', ':'])
}

/// Whether the first block is a numbered phrase with text of its own beneath it, unlike a list item,
/// which is followed by its sibling or is the last of several.
fn heads_text(blocks: &[Block]) -> bool {
    let rank = |block: &Block| match block {
        Block::Paragraph(text) => split_label(text).map(|(rank, ..)| rank),
        _ => None,
    };
    let [first @ Block::Paragraph(text), next, ..] = blocks else { return false };
    let Some(own) = rank(first).filter(|_| is_short_phrase(text)) else { return false };
    match own {
        Rank::Part | Rank::Chapter | Rank::Section => true,
        Rank::Han | Rank::Decimal | Rank::HanInBrackets => {
            !matches!(next, Block::Heading { .. }) && rank(next).is_none_or(|next| next > own)
        }
        _ => false,
    }
}

fn by_label((block, is_heading): (Block, bool)) -> Block {
    let Block::Paragraph(text) = &block else { return block };
    match split_label(text) {
        Some((rank, label, _)) if is_heading => {
            let deeper = label.matches('.').count().saturating_sub(1) as u8;
            Block::Heading {
                level: FIRST_FOUND_LEVEL + rank as u8 * 4 + deeper,
                text: text.clone(),
            }
        }
        Some((rank, label, rest)) if rank >= Rank::Han && !rest.is_empty() => match rank {
            Rank::Article | Rank::Decimal => block,
            _ => Block::Item { depth: 0, label: label.to_owned(), text: rest.to_owned() },
        },
        _ => block,
    }
}

/// In a typed list, a new kind of number opens a deeper level.
fn nest_items(blocks: &mut [Block]) {
    let mut open: Vec<Rank> = Vec::new();
    for block in blocks {
        let Block::Item { depth, label, .. } = block else {
            open.clear();
            continue;
        };
        if *depth == 0 {
            let rank = split_label(label).map_or(Rank::Bullet, |(rank, ..)| rank);
            open.retain(|&outer| outer < rank);
            *depth = open.len() as u8;
            open.push(rank);
        }
    }
}

/// A notice's title runs over several lines, under the name of the office that issues it.
fn take_notice_title(blocks: &mut Vec<Block>) -> Option<String> {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("关于.+(?:通知|意见|决定|公告|通告|通报|方案|办法|规定)$").expect("a constant")
    });
    let lines = blocks.iter().take(6).map(Block::text).take_while(|line| is_short_phrase(line));
    let mut opening = String::new();
    let (count, title) = (1..).zip(lines).find_map(|(count, line)| {
        opening.push_str(&line);
        TITLE.find(&opening).map(|title| (count, title.as_str().to_owned()))
    })?;
    (count < blocks.len()).then(|| blocks.drain(..count)).map(|_| title)
}

/// An opening heading that outranks all others, or a short opening line.
fn take_title(blocks: &mut Vec<Block>) -> Option<String> {
    let (first, rest) = blocks.split_first()?;
    let is_title = match first {
        Block::Heading { level, text } => {
            let rival =
                |block: &Block| matches!(block, Block::Heading { level: l, .. } if l <= level);
            !rest.iter().any(rival) && (*level < FIRST_FOUND_LEVEL || text.starts_with('第'))
        }
        Block::Paragraph(text) => is_short_phrase(text) && split_label(text).is_none(),
        _ => false,
    };
    (is_title && !rest.is_empty()).then(|| blocks.remove(0).text())
}
