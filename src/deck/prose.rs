//! From the blocks of text on each slide, whatever the format, to pages: a title, a reading order,
//! and no running headers.

use std::collections::{BTreeMap, BTreeSet};

use super::{Clip, EDITION, Page, speakable};
use crate::store::Key;
use crate::units::{Area, SlideNumber};

const LONGEST_TITLE: usize = 60;
/// Above this many blocks a slide is a drawing, and is read from top to bottom.
const MOST_CUT: usize = 300;

/// A slide as its format's reader found it.
pub struct Sheet {
    pub number: SlideNumber,
    pub id: Option<String>,
    pub look: Key,
    pub blocks: Vec<Block>,
    pub notes: String,
    pub clicks: usize,
    pub content: Vec<Area>,
    pub clips: Vec<Clip>,
}

/// A text box, a table, or a paragraph of a PDF. It is never empty.
pub struct Block {
    pub paragraphs: Vec<Paragraph>,
    pub area: Area,
    /// Its largest type.
    pub size: f32,
    pub is_title: bool,
}

pub struct Paragraph {
    pub written: String,
    /// Without its long equations.
    pub spoken: String,
    /// The clicks at which it appears, 0 being the start.
    pub entrances: Vec<usize>,
}

impl Sheet {
    /// A page that is one fixed picture, all of which is content.
    pub fn flat(index: usize, look: Key, blocks: Vec<Block>) -> Self {
        let (number, content) = (SlideNumber::from_index(index), vec![Area::WHOLE]);
        Self {
            number,
            id: None,
            look,
            blocks,
            notes: String::new(),
            clicks: 0,
            content,
            clips: Vec::new(),
        }
    }
}

impl Block {
    /// What a running header, footer or page number has in common from slide to slide.
    fn margin_words(&self) -> Option<String> {
        let in_margin = self.area.bottom < 0.12 || self.area.top > 0.88;
        let words =
            self.paragraphs.iter().flat_map(|p| p.written.chars()).filter(|c| c.is_alphabetic());
        (in_margin && !self.is_title).then(|| words.filter(|c| !"第页共".contains(*c)).collect())
    }
}

pub fn pages(sheets: Vec<Sheet>) -> Vec<Page> {
    let mut counts = BTreeMap::<String, usize>::new();
    for sheet in &sheets {
        for words in sheet.blocks.iter().filter_map(Block::margin_words).collect::<BTreeSet<_>>() {
            *counts.entry(words).or_default() += 1;
        }
    }
    let often = (sheets.len() / 2).max(3);
    let (mut ids, mut last_heads) = (BTreeMap::<String, usize>::new(), BTreeSet::new());
    let pages = sheets.into_iter().map(|mut sheet| {
        sheet.blocks.retain(|b| {
            b.margin_words().is_none_or(|words| !words.is_empty() && counts[&words] < often)
        });
        // A section's heading in the margin is read once, on the section's first slide.
        let heads = sheet.blocks.iter().filter_map(Block::margin_words).collect();
        let before = std::mem::replace(&mut last_heads, heads);
        for block in &mut sheet.blocks {
            if block.margin_words().is_some_and(|words| before.contains(&words)) {
                block.paragraphs.iter_mut().for_each(|paragraph| paragraph.spoken.clear());
            }
        }
        let mut page = page(sheet);
        let count = ids.entry(page.id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            page.id += &format!("-{count}");
        }
        page
    });
    pages.collect()
}

fn page(sheet: Sheet) -> Page {
    let mut blocks = in_reading_order(sheet.blocks.into_iter().enumerate().collect());
    let title = take_title(&mut blocks);
    let mut steps = vec![Vec::new(); sheet.clicks];
    let mut spoken = Vec::new();
    for block in title.iter().chain(&blocks) {
        let lines: Vec<&str> =
            block.paragraphs.iter().map(|paragraph| paragraph.spoken.as_str()).collect();
        for (paragraph, sentence) in block.paragraphs.iter().zip(speakable::sentences(&lines)) {
            spoken
                .extend(sentence.map(|sentence| (paragraph.entrances.first().copied(), sentence)));
            for step in paragraph.entrances.iter().filter_map(|click| click.checked_sub(1)) {
                steps[step].push(paragraph.written.as_str());
            }
        }
    }
    // Things are said in the order in which they appear; a heading that is there from the start
    // stays with what appears under it, unless that order is not the reading order.
    if !spoken.iter().filter_map(|(click, _)| click.filter(|click| *click > 0)).is_sorted() {
        spoken.sort_by_key(|(click, _)| *click);
    }
    let mut repeats = BTreeMap::<String, usize>::new();
    spoken.iter().for_each(|(_, sentence)| *repeats.entry(sentence.clone()).or_default() += 1);
    // A label that a drawing repeats is said once.
    repeats.retain(|_, count| *count > 2);
    spoken.retain(|(_, sentence)| {
        repeats.get_mut(sentence).is_none_or(|count| std::mem::take(count) > 0)
    });
    let steps = steps.into_iter().map(|texts| texts.join("\n")).collect();
    let written = |block: Block| block.paragraphs.into_iter().map(|paragraph| paragraph.written);
    let title = title.into_iter().flat_map(written).collect::<Vec<_>>().join(" ");
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let text: Vec<String> = blocks.into_iter().flat_map(written).collect();
    // Words outlast a new export, which changes the bytes of every page.
    let wordless = title.is_empty() && text.is_empty();
    let content_id = || {
        Key::of(&(&title, &text, wordless.then_some(&sheet.look)))
            .as_str()
            .chars()
            .take(12)
            .collect()
    };
    Page {
        number: sheet.number,
        id: sheet.id.unwrap_or_else(content_id),
        look: Key::of(&(EDITION, &sheet.look)),
        title,
        text,
        read_aloud: spoken.into_iter().map(|(_, sentence)| sentence).collect::<Vec<_>>().join("\n"),
        notes: sheet.notes,
        steps,
        content: sheet.content,
        clips: sheet.clips,
    }
}

/// The title placeholder; failing that, the first of the lines in the largest type.
fn take_title(blocks: &mut Vec<Block>) -> Option<Block> {
    if let Some(index) = blocks.iter().position(|block| block.is_title) {
        return Some(blocks.remove(index));
    }
    let fits = |block: &Block| {
        let first = &block.paragraphs[0].written;
        block.size > 0.0
            && first.chars().count() <= LONGEST_TITLE
            && first.chars().filter(|c| c.is_alphabetic()).count() > 1
    };
    let weight = |block: &Block| block.size * if block.area.top < 0.22 { 1.5 } else { 1.0 };
    let candidates = blocks.iter().enumerate().rev().filter(|(_, block)| fits(block));
    let (index, _) = candidates.max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)))?;
    let title = Block { paragraphs: vec![blocks[index].paragraphs.remove(0)], ..blocks[index] };
    blocks.retain(|block| !block.paragraphs.is_empty());
    Some(title)
}

/// Cuts the slide at an empty band, across or down, and each side likewise, so that columns and
/// cards are read one at a time. A cut that agrees with the order in which the blocks were made is
/// preferred, and then the widest.
fn in_reading_order(mut blocks: Vec<(usize, Block)>) -> Vec<Block> {
    type Extent = fn(&Block) -> (f32, f32);
    let axes: [Extent; 2] = [|b| (b.area.left, b.area.right), |b| (b.area.top, b.area.bottom)];
    let sort = |blocks: &mut Vec<(usize, Block)>, axis: Extent| {
        blocks.sort_by(|a, b| axis(&a.1).0.total_cmp(&axis(&b.1).0))
    };
    let mut best: Option<((bool, f32), Extent, usize)> = None;
    for axis in axes {
        sort(&mut blocks, axis);
        let (mut reach, mut widest) = (f32::MIN, (0.0, 0));
        for (index, (start, end)) in blocks.iter().map(|(_, block)| axis(block)).enumerate() {
            if index > 0 && start - reach > widest.0 {
                widest = (start - reach, index);
            }
            reach = reach.max(end);
        }
        let (gap, index) = widest;
        let made =
            |part: &[(usize, Block)]| part.iter().map(|(order, _)| *order).collect::<BTreeSet<_>>();
        let merit = (made(&blocks[..index]).last() < made(&blocks[index..]).first(), gap);
        if index > 0 && best.is_none_or(|(other, ..)| merit > other) {
            best = Some((merit, axis, index));
        }
    }
    let Some((_, axis, index)) = best.filter(|_| blocks.len() <= MOST_CUT) else {
        return blocks.into_iter().map(|(_, block)| block).collect();
    };
    sort(&mut blocks, axis);
    let after = in_reading_order(blocks.split_off(index));
    in_reading_order(blocks).into_iter().chain(after).collect()
}
