//! PDF text, for source documents and for decks that were saved as PDF.

mod flow;
mod grid;
mod limits;
mod marks;
mod unpacked;

use std::collections::BTreeMap;
use std::path::Path;

use hayro_interpret::InterpreterCache;
use hayro_interpret::kurbo::Rect;
use hayro_syntax::page::Page;
use hayro_syntax::{LoadPdfError, Pdf};

use self::flow::Run;
use self::grid::Grid;
use self::marks::Marks;
use super::text::{join_lines, tidy};
use super::{Block, PICTURE_BYTES, Reading, TEXT_BYTES};
use crate::error::{Fault, Result};
use crate::units::Area;

const MOST_PAGES: usize = 2000;

/// A paragraph of a page.
#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub text: String,
    /// The type size, in points.
    pub size: f32,
    pub area: Area,
}

/// `path` only names the file in errors.
pub fn open(bytes: Vec<u8>, path: &Path) -> Result<Pdf> {
    let fault = |error| match error {
        LoadPdfError::Decryption(_) => Fault::input("encrypted", "这份 PDF 设了打开密码")
            .hint("请在 WPS 里打开它，去掉密码后另存一份"),
        LoadPdfError::Invalid => Fault::input("bad_pdf", "这份 PDF 已损坏，或者没有下载完整")
            .hint("请重新下载或重新导出"),
    };
    let pdf = limits::before_opening(&bytes).and_then(|()| Pdf::new(bytes).map_err(fault));
    let pdf = pdf.and_then(|pdf| limits::after_opening(&pdf).map(|()| pdf));
    Ok(pdf.map_err(|fault| fault.file(path))?)
}

/// One page's paragraphs, in the order in which it draws them.
pub fn page_text(page: &Page<'_>) -> Vec<Passage> {
    let (width, height) = page.render_dimensions();
    let marks = Marks::of(page, &InterpreterCache::new(), 0);
    let passage = |(Run { text, size, bounds }, _)| Passage {
        text: tidy(&text),
        size: size as f32,
        area: Area {
            left: bounds.x0 as f32 / width,
            top: bounds.y0 as f32 / height,
            right: bounds.x1 as f32 / width,
            bottom: bounds.y1 as f32 / height,
        },
    };
    flow::paragraphs(&flow::lines(&marks.letters)).into_iter().map(passage).collect()
}

/// A page with its tables and pictures set apart from its running text.
struct Sheet {
    height: f64,
    lines: Vec<Run>,
    /// Each with the position of its top edge.
    floats: Vec<(f64, Block)>,
}

impl Sheet {
    fn of(marks: Marks, height: f64) -> Self {
        let grids = Grid::find(&marks.rules);
        let free = marks.letters.iter().filter(|l| !grids.iter().any(|grid| grid.holds(l)));
        let tables = grids.iter().map(|g| (g.bounds.y0, Block::Table(g.cells(&marks.letters))));
        let pictures = marks.pictures.into_iter().map(|(at, it)| (at.y0, Block::Picture(it)));
        let mut floats: Vec<_> = tables.chain(pictures).collect();
        floats.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { height, lines: flow::lines(free), floats }
    }

    /// What a running header or a page number has in common from page to page.
    fn furniture(&self, line: &Run) -> Option<String> {
        let at_edge = !(0.12..0.88).contains(&(line.bounds.center().y / self.height));
        at_edge.then(|| line.text.replace(|c: char| !c.is_alphabetic(), ""))
    }
}

pub(super) fn read(bytes: Vec<u8>, reading: &mut Reading) -> Result<()> {
    let pdf = open(bytes, reading.path)?;
    if pdf.pages().len() > MOST_PAGES {
        return Err(reading.too_large(&format!("超过了 {MOST_PAGES} 页的上限")));
    }
    let cache = InterpreterCache::new();
    let (mut sheets, mut blank, mut room) = (Vec::new(), Vec::new(), PICTURE_BYTES);
    let mut text = 0;
    for (index, page) in pdf.pages().iter().enumerate() {
        let marks = Marks::of(page, &cache, room);
        room = marks.picture_room;
        text += marks.letters.iter().map(|letter| letter.text.len()).sum::<usize>();
        if text > TEXT_BYTES {
            return Err(reading.too_much_text());
        }
        // A scanner's stamp or a page number is not the page's text.
        let words = marks.letters.iter().filter(|l| l.text.starts_with(char::is_alphabetic));
        if words.count() <= marks.unreadable.max(if marks.scanned { 20 } else { 0 }) {
            blank.push((index + 1).to_string());
        } else {
            sheets.push(Sheet::of(marks, page.render_dimensions().1.into()));
        }
    }
    if sheets.is_empty() {
        let fault = Fault::input("scanned_pdf", "这份 PDF 是扫描件或图片，里面没有可以读取的文字")
            .hint("请用 WPS 的“PDF 转 Word”识别文字，核对后另存为 .docx");
        return Err(fault.file(reading.path).into());
    }
    if !blank.is_empty() {
        let more = if blank.len() > 10 { "等" } else { "" };
        let pages = blank[..blank.len().min(10)].join("、");
        reading
            .warn("pages_without_text", &format!("第{pages}页{more}没有可以读取的文字，没有用到"));
    }
    drop_furniture(&mut sheets);
    reading.blocks = blocks(sheets);
    Ok(())
}

fn drop_furniture(sheets: &mut [Sheet]) {
    let mut counts = BTreeMap::<String, usize>::new();
    for key in sheets.iter().flat_map(|s| s.lines.iter().filter_map(|line| s.furniture(line))) {
        *counts.entry(key).or_default() += 1;
    }
    let often = (sheets.len() / 2).max(2);
    for sheet in sheets {
        let lines = std::mem::take(&mut sheet.lines);
        let is_furniture =
            |key: String| key.chars().all(|c| "第页共".contains(c)) || counts[&key] >= often;
        let text = lines.into_iter().filter(|l| !sheet.furniture(l).is_some_and(is_furniture));
        sheet.lines = text.collect();
    }
}

fn blocks(sheets: Vec<Sheet>) -> Vec<Block> {
    let mut sizes = BTreeMap::<u32, usize>::new();
    for line in sheets.iter().flat_map(|sheet| &sheet.lines) {
        *sizes.entry(line.size.round() as u32).or_default() += line.text.len();
    }
    let body = sizes.into_iter().max_by_key(|&(_, length)| length).map_or(0, |(size, _)| size);

    let mut blocks = Vec::new();
    // The last line of the page before, and its column.
    let mut open: Option<(Run, Rect)> = None;
    for sheet in sheets {
        let mut floats = sheet.floats.into_iter().peekable();
        let paragraphs = flow::paragraphs(&sheet.lines);
        let carried = open.zip(sheet.lines.first());
        let mut carried =
            carried.is_some_and(|((last, column), next)| flow::continues(&last, next, column));
        open = paragraphs.last().map(|(_, last)| (last.clone(), flow::column(last, &sheet.lines)));
        for (Run { text, size, bounds }, _) in paragraphs {
            while let Some((_, float)) = floats.next_if(|(top, _)| *top < bounds.y0) {
                blocks.push(float);
            }
            match blocks.last_mut() {
                Some(Block::Paragraph(before)) if carried => *before = join_lines(before, &text),
                _ if size > f64::from(body) * 1.12 && text.chars().count() <= 40 => {
                    blocks.push(Block::Heading { level: (100.0 - size).round() as u8, text });
                }
                _ => blocks.push(Block::Paragraph(text)),
            }
            carried = false;
        }
        blocks.extend(floats.map(|(_, float)| float));
    }
    blocks
}
