//! One point's words: the lead-in of “小标题：说明”, and the rest.

use std::sync::LazyLock;

use regex::Regex;

use crate::deck::write::palette::Colour;
use crate::deck::write::scene::{Font, Paragraph, Text};

/// A lead-in is short and no sentence. An ASCII colon counts only before a space or Chinese, which
/// spares `8:30` and `https://`.
static LEAD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^([^：，。；！？“《（]{1,16}?)(?:：\s*(\S.*)|:\s+(\S.*)|:(\p{Han}.*))$")
        .expect("valid")
});
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^[(（]?([0-9]{1,2})(?:(?:[、)）]\s*|\.\s+)(\S.*)|\.([^0-9\s].*))$")
        .expect("valid")
});
static STRONG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\*\*([^*\s](?:[^*]*[^*\s])?)\*\*").expect("valid"));

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point<'a> {
    pub lead: &'a str,
    pub text: &'a str,
}

impl<'a> Point<'a> {
    pub fn new(point: &'a str) -> Self {
        let point = point.trim();
        let parts = LEAD.captures(point).and_then(|parts| {
            let mut parts = parts.iter().skip(1).flatten().map(|part| part.as_str());
            Some((parts.next()?, parts.next()?))
        });
        let whole = Self { lead: "", text: point };
        let Some((lead, text)) = parts else { return whole };
        match STRONG.find(point).filter(|marked| marked.start() < lead.len()) {
            None => Self { lead, text },
            Some(marked) if marked.as_str() == lead => Self { lead: lead.trim_matches('*'), text },
            Some(marked) if marked.start() == 0 && marked.end() == point.len() - text.len() + 2 => {
                Self {
                    lead: lead.trim_matches('*'),
                    text: text.trim_start_matches('*').trim_start(),
                }
            }
            // Marks around more or less than the lead-in are the emphasis that was meant.
            Some(_) => whole,
        }
    }

    /// A slide's points, and how many are numbered before them. Typed numbers that count on from one
    /// point to the next are taken off the words and given to the markers.
    pub fn list(points: &'a [String], before: usize) -> (Vec<Self>, usize) {
        let typed = |point: &'a String| {
            let (_, [number, rest]) = NUMBERED.captures(point.trim())?.extract();
            Some((number.parse::<usize>().ok()?.checked_sub(1)?, rest))
        };
        let typed: Option<Vec<_>> = points.iter().map(typed).collect();
        match typed.as_deref() {
            Some(all @ [(first, _), ..])
                if (*first..).zip(all).all(|(next, own)| next == own.0) =>
            {
                (all.iter().map(|(_, rest)| Self::new(rest)).collect(), *first)
            }
            _ => (points.iter().map(|point| Self::new(point)).collect(), before),
        }
    }

    /// The lead-in as a heading over the rest.
    pub fn stacked(self, font: Font, accent: Colour) -> Text {
        let lead = Paragraph::new(self.lead, Font::heading(font.size + 6.0, accent));
        Text::new([lead, self.rest(Paragraph::default(), font, accent).spaced(font.size / 5.0)])
    }

    /// The lead-in at the head of the line.
    pub fn inline(self, font: Font, accent: Colour) -> Paragraph {
        let lead = if self.lead.is_empty() { String::new() } else { format!("{}：", self.lead) };
        self.rest(Paragraph::new(&lead, Font::bold(font.size, accent)), font, accent)
    }

    /// Chat models mark key words `**so**` whatever they are told; the marks become emphasis.
    fn rest(self, mut paragraph: Paragraph, font: Font, accent: Colour) -> Paragraph {
        let mut done = 0;
        for found in STRONG.find_iter(self.text) {
            paragraph = paragraph.and(&self.text[done..found.start()], font);
            paragraph =
                paragraph.and(found.as_str().trim_matches('*'), Font::bold(font.size, accent));
            done = found.end();
        }
        paragraph.and(&self.text[done..], font)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_lead_in_and_nothing_else() {
        for (point, lead, text) in [
            ("过载：电器太多", "过载", "电器太多"),
            ("**过载**：电器太多", "过载", "电器太多"),
            ("**过载：** 电器太多", "过载", "电器太多"),
            ("先**断电**：再灭火", "", "先**断电**：再灭火"),
            ("**过载：电器太多**", "", "**过载：电器太多**"),
            ("2**3：乘方", "2**3", "乘方"),
            ("08:30：集合", "08:30", "集合"),
            ("PLC: 可编程控制器", "PLC", "可编程控制器"),
            ("8:30在操场集合", "", "8:30在操场集合"),
            ("访问https://例子.cn", "", "访问https://例子.cn"),
            ("出门之前，记住：断电", "", "出门之前，记住：断电"),
            ("注意：", "", "注意："),
        ] {
            assert_eq!(Point::new(point), Point { lead, text });
        }
    }

    #[test]
    fn typed_numbers_go_to_the_markers() {
        let read = |points: [&str; 2]| {
            let points = points.map(String::from);
            let (points, before) = Point::list(&points, 0);
            (points.iter().map(|point| point.text).collect::<Vec<_>>().join("|"), before)
        };
        assert_eq!(read(["6. 断电", "（7）撤离"]), ("断电|撤离".into(), 5));
        assert_eq!(read(["1.5米以内", "2.5米以上"]), ("1.5米以内|2.5米以上".into(), 0));
        assert_eq!(read(["1、断电", "9、报警"]), ("1、断电|9、报警".into(), 0));
    }
}
