//! Lines as people type them: stray spaces, and the numbers that Chinese documents use in place of
//! heading and list styles.

use std::sync::LazyLock;

use regex::Regex;

use super::numerals;

/// The kinds of number that open a line, from the greatest division to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// 第一编, 第一部分, 项目一
    Part,
    /// 第一章, 任务一
    Chapter,
    /// 第一节
    Section,
    /// 一、
    Han,
    /// 1.2
    Decimal,
    /// 第一条
    Article,
    /// （一）
    HanInBrackets,
    /// 1.
    Digit,
    /// （1）, ①, a)
    DigitInBrackets,
    Bullet,
}

static LABELS: LazyLock<Vec<(Rank, Regex)>> = LazyLock::new(|| {
    [
        (Rank::Part, r"(第N(?:编|篇|部分|单元)|(?:项目|模块)N)(?:[\s、：:]+|$)"),
        (Rank::Chapter, r"(第N[章讲课]|任务N)(?:[\s、：:]+|$)"),
        (Rank::Section, r"(第N节)(?:[\s、：:]+|$)"),
        (Rank::Han, r"(H[、．.])\s*"),
        (Rank::Decimal, r"([0-9]{1,2}(?:\.[0-9]{1,2}){1,3})\s+"),
        (Rank::Article, r"(第N条(?:之H)?)(?:[\s、：:]+|$)"),
        (Rank::HanInBrackets, r"([（(]H[）)])[\s、]*"),
        (Rank::Digit, r"([0-9]{1,3}[、．.])\s*"),
        (Rank::DigitInBrackets, r"([（(]?[0-9]{1,2}[）)]|[①-⑳]|[a-z][）)])[\s、]*"),
        (Rank::Bullet, r"()(?:[•●○■□◆◇▪·※➢➤▶►√✓]\s*|[-*–]\s+)"),
    ]
    .into_iter()
    .map(|(rank, pattern)| {
        let pattern =
            pattern.replace('N', "(?:H|[0-9]+)").replace('H', "[一二三四五六七八九十百千零〇]+");
        (rank, Regex::new(&format!("^{pattern}")).expect("the patterns are constants"))
    })
    .collect()
});

/// The number that opens `line`, and the rest of it.
pub fn split_label(line: &str) -> Option<(Rank, &str, &str)> {
    LABELS.iter().find_map(|(rank, pattern)| {
        let found = pattern.captures(line)?;
        let (label, rest) = (found.get(1)?.as_str(), &line[found.get(0)?.end()..]);
        let glued = label.len() + rest.len() == line.len();
        let fraction = *rank == Rank::Digit && glued && label.ends_with('.') && is_fraction(rest);
        (!fraction).then_some((*rank, label, rest))
    })
}

/// `1.5倍` is a quantity, and `1.2024年的工作` the first item of a list.
fn is_fraction(rest: &str) -> bool {
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    digits > 0 && !(digits == 4 && rest[digits..].starts_with('年'))
}

/// A leading 第十条 or 第二章 with no space after it, as its number, its unit and its length. It
/// may as well be a reference.
pub fn glued_label(line: &str) -> Option<(u32, char, usize)> {
    let (end, unit) = line.char_indices().take(8).find(|(_, c)| "条章".contains(*c))?;
    let number = numerals::value(line[..end].strip_prefix('第')?)?;
    Some((number as u32, unit, end + unit.len_utf8()))
}

pub fn starts_with_label(line: &str) -> bool {
    split_label(line.trim_start()).is_some()
}

/// One line with single spaces, and without the invisible characters that pasted text carries.
pub fn tidy(text: &str) -> String {
    let invisible = |c: char| {
        matches!(c, '\u{200B}'..='\u{200F}' | '\u{FEFF}' | '\u{AD}' | '\u{FFFC}')
            || c.is_control() && !c.is_whitespace()
    };
    text.replace(invisible, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Undoes a line wrap, which stands for a space only between Latin words.
pub fn join_lines(first: &str, second: &str) -> String {
    let (first, second) = (first.trim_end(), second.trim_start());
    let latin = |c: char| c.is_ascii_graphic();
    let space = if first.ends_with(latin) && second.starts_with(latin) { " " } else { "" };
    format!("{first}{space}{second}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_told_from_quantities_and_references() {
        assert_eq!(split_label("第十二条　办卡"), Some((Rank::Article, "第十二条", "办卡")));
        assert_eq!(split_label("（三）出售"), Some((Rank::HanInBrackets, "（三）", "出售")));
        assert_eq!(split_label("1.2024年的工作"), Some((Rank::Digit, "1.", "2024年的工作")));
        assert_eq!(split_label("● 断电"), Some((Rank::Bullet, "", "断电")));
        for line in ["1.5倍的电流", "第十条规定了数量", "-5℃以下", "第一节课讲安全"]
        {
            assert_eq!(split_label(line), None, "{line}");
        }
    }
}
