//! A PDF knows only where each glyph stands; this finds the lines and paragraphs again.

use hayro_interpret::kurbo::Rect;

use super::marks::Letter;
use crate::documents::text::{glued_label, join_lines, starts_with_label};

/// A line, or several lines joined into a paragraph.
#[derive(Debug, Clone)]
pub struct Run {
    pub text: String,
    pub size: f64,
    pub bounds: Rect,
}

/// Lines in drawing order, which is reading order for anything that a word processor saved. Within
/// a line it is not: some programs draw one font's glyphs before another's.
pub fn lines<'a>(letters: impl IntoIterator<Item = &'a Letter>) -> Vec<Run> {
    let mut letters: Vec<&Letter> = letters.into_iter().collect();
    let level =
        |a: &&Letter, b: &&Letter| (a.baseline - b.baseline).abs() < a.size.max(b.size) * 0.55;
    let mut lines = Vec::new();
    for row in letters.chunk_by_mut(level) {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
        lines.extend(row.chunk_by(|a, b| b.left - a.right < a.size * 4.0).filter_map(line));
    }
    lines
}

fn line(letters: &[&Letter]) -> Option<Run> {
    let bounds = |letter: &Letter| {
        let (top, bottom) =
            (letter.baseline - letter.size * 0.88, letter.baseline + letter.size * 0.12);
        Rect::new(letter.left, top, letter.right, bottom)
    };
    let mut letters = letters.iter().skip_while(|letter| letter.text.trim().is_empty());
    let first = letters.next()?;
    let mut line = Run { text: first.text.clone(), size: first.size, bounds: bounds(first) };
    for letter in letters {
        let latin = line.text.ends_with(|c: char| c.is_ascii_graphic()) && letter.text.is_ascii();
        if letter.left - line.bounds.x1 > letter.size * if latin { 0.18 } else { 0.7 } {
            line.text.push(' ');
        }
        line.text.push_str(&letter.text);
        line.size = line.size.max(letter.size);
        line.bounds = line.bounds.union(bounds(letter));
    }
    Some(line)
}

/// Whether `next` goes on with the paragraph of `line`, which stands in `column`.
pub fn continues(line: &Run, next: &Run, column: Rect) -> bool {
    // A long Latin word wraps early.
    let slack = if next.text.starts_with(|c: char| c.is_ascii_alphanumeric()) { 7.0 } else { 3.5 };
    let full =
        line.bounds.x1 > column.x1 - line.size * slack && line.bounds.width() > line.size * 8.0;
    let indented = next.bounds.x0 > column.x0 + line.size;
    let closed = line.text.trim_end().ends_with(['。', '！', '？', '：', '；']);
    let opens = indented || starts_with_label(&next.text) || glued_label(&next.text).is_some();
    full && (line.size - next.size).abs() < line.size * 0.08
        && !(closed && opens)
        && !next.text.starts_with('•')
}

/// Whether `next` stands where the line after `line` would.
pub fn is_under(line: &Run, next: &Run) -> bool {
    (-line.size * 0.3..line.size * 1.3).contains(&(next.bounds.y0 - line.bounds.y1))
        && next.bounds.x0 < line.bounds.x1
        && line.bounds.x0 < next.bounds.x1
}

/// The lines of one page as paragraphs, each with its last line.
pub fn paragraphs(lines: &[Run]) -> Vec<(Run, Run)> {
    const NEIGHBOURS: usize = 40;
    let mut paragraphs: Vec<(Run, Run)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let around = &lines[index.saturating_sub(NEIGHBOURS)..lines.len().min(index + NEIGHBOURS)];
        match paragraphs.last_mut() {
            Some((paragraph, last))
                if is_under(last, line) && continues(last, line, column(last, around)) =>
            {
                paragraph.text = join_lines(&paragraph.text, &line.text);
                paragraph.bounds = paragraph.bounds.union(line.bounds);
                *last = line.clone();
            }
            _ => paragraphs.push((line.clone(), line.clone())),
        }
    }
    paragraphs
}

/// The extent of the lines that start about where `line` does.
pub fn column(line: &Run, others: &[Run]) -> Rect {
    let aligned = |other: &&Run| (other.bounds.x0 - line.bounds.x0).abs() < line.size * 5.0;
    others.iter().filter(aligned).fold(line.bounds, |column, other| column.union(other.bounds))
}
