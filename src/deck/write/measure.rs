//! How much room text takes. The deck names fonts that Windows has and is measured with the
//! embedded ones, so every estimate errs on the large side.

use std::sync::OnceLock;

use super::scene::{Font, Frame, Paragraph, Text};
use crate::canvas::{Face, text_width};

/// No text on a slide is smaller; the slide is split instead.
pub const SMALLEST: f32 = 20.0;
/// The line spacing that is written, in percent of single spacing.
pub const SPACING: u32 = 110;
/// A line's height in ems at that spacing, with a little to spare.
pub const LINE: f32 = 1.34;
/// For the Latin of whatever font stands in for 微软雅黑.
const LATIN_SLACK: f32 = 1.06;
/// LibreOffice and WPS put a thin space between Chinese and Latin.
const SCRIPT_GAP: f32 = 0.25;

/// A character's width in ems. Chinese is one em in every face, and the serif faces' Latin is
/// narrower than the sans, so the sans stands for both.
fn ems(character: char, bold: bool) -> f32 {
    static ASCII: [OnceLock<Vec<f32>>; 2] = [OnceLock::new(), OnceLock::new()];
    let face = if bold { Face::SansBold } else { Face::Sans };
    let measured = |c: char| text_width(c.encode_utf8(&mut [0; 4]), face, 100.0) / 100.0;
    match character {
        ' ' => 0.3,
        '!'..='~' => {
            let all = || ('!'..='~').map(measured).collect();
            ASCII[usize::from(bold)].get_or_init(all)[character as usize - '!' as usize]
        }
        '\u{3000}'..='\u{9fff}' | '\u{ff01}'..='\u{ff5e}' => 1.0,
        '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}' => 1.4,
        // 微软雅黑 sets quotation marks, arrows and Greek a full em wide.
        _ => measured(character).max(1.0),
    }
}

/// A paragraph's characters, each with its width and whether a line may end after it.
pub struct Measured(Vec<(f32, bool)>);

pub struct Line {
    width: f32,
    pub characters: usize,
}

impl Measured {
    /// With room for the widest way in which any program sets it.
    fn of(paragraph: &Paragraph) -> Self {
        Self::with_slack(paragraph, LATIN_SLACK, SCRIPT_GAP)
    }

    /// As the fonts themselves set it.
    pub fn exactly(paragraph: &Paragraph) -> Self {
        Self::with_slack(paragraph, 1.0, 0.0)
    }

    fn widest_word(&self) -> f32 {
        let words = self.0.split_inclusive(|(_, breaks)| *breaks);
        words.map(|word| word.iter().map(|(width, _)| width).sum()).fold(0.0, f32::max)
    }

    fn with_slack(paragraph: &Paragraph, latin_slack: f32, script_gap: f32) -> Self {
        let whole: String = paragraph.runs.iter().map(|(text, _)| text.as_str()).collect();
        let mut breaks = unicode_linebreak::linebreaks(&whole).map(|(end, _)| end).peekable();
        let (mut end, mut was_latin, mut all) = (0, None, Vec::new());
        for (text, font) in &paragraph.runs {
            for character in text.chars() {
                end += character.len_utf8();
                let latin = character.is_ascii();
                let gap = if was_latin.replace(latin) == Some(!latin) { script_gap } else { 0.0 };
                let width = (ems(character, font.bold) * if latin { latin_slack } else { 1.0 }
                    + gap)
                    * font.size;
                all.push((width, breaks.next_if_eq(&end).is_some()));
            }
        }
        Self(all)
    }

    pub fn lines(&self, room: f32) -> Vec<Line> {
        let mut lines: Vec<Line> = Vec::new();
        for word in self.0.split_inclusive(|(_, breaks)| *breaks) {
            let whole: f32 = word.iter().map(|(width, _)| width).sum();
            for (index, &(width, _)) in word.iter().enumerate() {
                let needed = if index == 0 { whole } else { width };
                match lines.last_mut().filter(|line| line.width + needed <= room) {
                    Some(line) => {
                        *line = Line { width: line.width + width, characters: line.characters + 1 }
                    }
                    None => lines.push(Line { width, characters: 1 }),
                }
            }
        }
        lines
    }
}

/// The width of `text` on one line.
pub fn width(text: &str, font: Font) -> f32 {
    Text::plain(text, font).width()
}

/// Font sizes to try, from `largest` down to `smallest`.
pub fn sizes(largest: f32, smallest: f32) -> impl Iterator<Item = f32> {
    let (largest, smallest) = (largest as u32, smallest as u32);
    (smallest..=largest)
        .rev()
        .filter(move |size| size % 2 == 0 || *size == largest)
        .map(|s| s as f32)
}

impl Text {
    /// The width at which no paragraph wraps.
    pub fn width(&self) -> f32 {
        let width = |p: &Paragraph| Measured::of(p).0.iter().map(|c| c.0).sum::<f32>() + p.indent();
        self.paragraphs.iter().map(width).fold(0.0, f32::max) + 2.0
    }

    /// The least width at which no word is cut in two.
    pub fn widest_word(&self) -> f32 {
        let width = |p: &Paragraph| Measured::of(p).widest_word() + p.indent();
        self.paragraphs.iter().map(width).fold(0.0, f32::max) + 2.0
    }

    /// A word that is cut may overhang its line by half a character, which is then kept free.
    pub fn overhang(&self, width: f32) -> f32 {
        let em = self.paragraphs.iter().map(Paragraph::size).fold(0.0, f32::max);
        if self.widest_word() > width { em / 2.0 } else { 0.0 }
    }

    fn wrapped(&self, width: f32) -> impl Iterator<Item = (&Paragraph, Vec<Line>)> {
        // A point is held back, for a line that would fit only just.
        let width = width - self.overhang(width) - 1.0;
        self.paragraphs.iter().map(move |p| (p, Measured::of(p).lines(width - p.indent())))
    }

    pub fn line_count(&self, width: f32) -> usize {
        self.wrapped(width).map(|(_, lines)| lines.len()).sum()
    }

    pub fn height(&self, width: f32) -> f32 {
        if self.paragraphs.iter().any(|paragraph| paragraph.size() > width) {
            return f32::INFINITY;
        }
        self.wrapped(width)
            .map(|(p, lines)| p.space_before + lines.len() as f32 * p.size() * LINE)
            .sum()
    }

    pub fn fits(&self, frame: Frame) -> bool {
        self.height(frame.w) <= frame.h + 0.01
    }
}
