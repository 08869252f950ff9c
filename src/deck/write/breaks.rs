//! Where lines end. Office breaks Chinese after any character, so the only say that a deck has is
//! through a box's margins and its type size.

use super::measure::{Line, Measured};
use super::scene::{Align, Paragraph, Text};
use crate::canvas::JIEBA;

/// What it costs to end a line inside a word, and between two lone characters, which are often a
/// trade's word that the dictionary lacks.
const IN_WORD: usize = 36;
const IN_LIKELY_WORD: usize = 24;
/// Characters that are words by themselves.
const LONE_WORDS: &str =
    "的地得了着过是有要就都也还再又才很更最能会可让给向从对为以及并而不没在把被和或与用";

impl Text {
    /// Whether a word is cut in two, or a character left alone, even with the best margins.
    pub fn breaks_badly(&self, width: f32) -> bool {
        let width = width - self.narrowing(width);
        self.paragraphs.iter().any(|paragraph| {
            let lines = Measured::exactly(paragraph).lines(width - paragraph.indent());
            let Some((last, full @ [_, ..])) = lines.split_last() else { return false };
            last.characters == 1
                || ends(full, &break_costs(paragraph)).any(|cost| cost >= IN_LIKELY_WORD)
        })
    }

    /// How much of `width` to give up, without gaining a line, so that lines end at punctuation or
    /// at least between words, and the last is no lone character. Unlike typed line breaks, this
    /// leaves the words as they are.
    pub fn narrowing(&self, width: f32) -> f32 {
        let count = self.line_count(width);
        let word = self.widest_word();
        if count == self.paragraphs.len() || word > width {
            return self.overhang(width);
        }
        let exact = |p| (Measured::exactly(p), break_costs(p), p.indent());
        let exact: Vec<_> = self.paragraphs.iter().map(exact).collect();
        let cost = |width: &f32| -> usize {
            let each = exact.iter().map(|(measured, costs, indent)| {
                // A line that is full to the last point may break either way.
                let rooms = [-1.0, 1.0].map(|margin| width - indent + margin);
                rooms
                    .map(|room| raggedness(&measured.lines(room), costs, self.align))
                    .iter()
                    .sum::<usize>()
            });
            each.sum()
        };
        let em = self.paragraphs.iter().map(Paragraph::size).fold(f32::MAX, f32::min);
        // A long passage should fill its box.
        let least = if count > self.paragraphs.len() + 3 { width - 3.0 * em } else { width / 3.0 };
        let widths = (0..48).map(|step| width - step as f32 * em / 2.0);
        let widths = widths.take_while(|w| *w > least.max(word) && self.line_count(*w) == count);
        width - widths.min_by_key(cost).unwrap_or(width)
    }
}

/// How ill it reads to end a line after each character.
fn break_costs(paragraph: &Paragraph) -> Vec<usize> {
    let whole: String = paragraph.runs.iter().map(|(text, _)| text.as_str()).collect();
    let mut costs = Vec::new();
    let tokens = JIEBA.cut(&whole, true);
    let is_piece = |word: &str| {
        word.chars().count() == 1
            && ("\u{4e00}".."\u{a000}").contains(&word)
            && !LONE_WORDS.contains(word)
    };
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map_or("", |next| next.word);
        costs.extend(token.word.chars().skip(1).map(|_| IN_WORD));
        costs.push(match token.word {
            "，" | "、" | "；" | "：" | "。" | "？" | "！" | " " => 0,
            "的" => 8,
            "不" | "没" | "第" | "在" | "把" | "被" | "和" | "或" | "与" | "用" => 20,
            word if is_piece(word) && is_piece(next) => IN_LIKELY_WORD,
            _ => 12,
        });
    }
    costs
}

/// The cost of each line's end.
fn ends(lines: &[Line], costs: &[usize]) -> impl Iterator<Item = usize> {
    lines.iter().scan(0, |end, line| {
        *end += line.characters;
        costs.get(*end - 1).copied()
    })
}

fn raggedness(lines: &[Line], costs: &[usize], align: Align) -> usize {
    let Some((last, full @ [first, ..])) = lines.split_last() else { return 0 };
    let uneven = first.characters.abs_diff(last.characters);
    10 * full.len()
        + ends(full, costs).sum::<usize>()
        + if last.characters < 3 { 20 * (3 - last.characters) } else { 0 }
        + if align == Align::Centre && full.len() == 1 { uneven } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deck::write::scene::Font;

    #[test]
    fn margins_keep_words_whole_where_they_can() {
        let text = |words| Text::plain(words, Font { size: 20.0, ..Font::default() });
        let first_line = |words, width: f32| {
            let text = text(words);
            let lines = Measured::exactly(&text.paragraphs[0]).lines(width - text.narrowing(width));
            words.chars().take(lines[0].characters).collect::<String>()
        };
        assert_eq!(first_line("电线破皮，两根线芯碰到一起", 170.0), "电线破皮，两根");
        assert_eq!(first_line("插头松动，接头处发热", 190.0), "插头松动，");
        assert!(text("检查绝缘电阻").breaks_badly(70.0));
        assert!(!text("检查绝缘电阻").breaks_badly(130.0));
    }
}
