//! The mark or number in front of a paragraph.

use std::rc::Rc;

use super::body::Cascade;
use super::runs::{Letter, Run, Typesetter};

/// A picture bullet's side, against its text's size.
const PICTURE_SIDE: f64 = 0.7;

/// The last number at each level of a list, with its scheme and its start.
#[derive(Default)]
pub struct Numbering<'a>([Option<(&'a str, usize, usize)>; 9]);

impl<'a> Numbering<'a> {
    /// The bullet of the next paragraph that has text, whose first run is `text`.
    pub fn bullet(
        &mut self,
        typesetter: &Typesetter<'a>,
        paragraph: &Cascade<'a>,
        level: usize,
        text: &Run<'a>,
    ) -> Vec<Letter<'a>> {
        let before = self.0[level];
        self.0[level..].fill(None);
        let mut letters = Vec::new();
        let Some(kind) = paragraph.choice(&["buNone", "buChar", "buAutoNum", "buBlip"]) else {
            return letters;
        };
        let size = match paragraph.choice(&["buSzTx", "buSzPct", "buSzPts"]) {
            Some(size) if size.name == "buSzPts" => {
                size.number("val").map(|v| v / 100.0 * typesetter.scale)
            }
            size => size.and_then(|size| size.fraction("val")).map(|share| share * text.size),
        };
        let mut run = Run {
            size: size.unwrap_or(text.size).clamp(1.0, 4000.0),
            rise: 0.0,
            bullet_ink: paragraph.choice(&["buClrTx", "buClr"]).filter(|c| c.name == "buClr"),
            is_bullet: true,
            properties: text.properties.clone(),
        };
        let family =
            paragraph.choice(&["buFontTx", "buFont"]).and_then(|font| font.get("typeface"));
        match kind.name.as_str() {
            "buChar" => {
                let mark: String = kind.get("char").unwrap_or("•").chars().take(1).collect();
                typesetter.spell(&mark, Rc::new(run), family, &mut letters);
            }
            "buAutoNum" => {
                let (scheme, start) =
                    (kind.get("type").unwrap_or(""), kind.index("startAt").unwrap_or(1));
                let continued = before.filter(|&(other, from, _)| (other, from) == (scheme, start));
                let number = continued.map_or(start, |(.., last)| last + 1);
                self.0[level] = Some((scheme, start, number));
                // Numbers keep the text's font, whichever one the list's marks had.
                typesetter.spell(&label(scheme, number), Rc::new(run), None, &mut letters);
            }
            "buBlip" => {
                run.bullet_ink = Some(kind);
                let size = run.size * PICTURE_SIDE;
                let run = Rc::new(run);
                letters.push(Letter {
                    character: '•',
                    glyph: None,
                    missing: false,
                    size,
                    advance: size,
                    x: 0.0,
                    run,
                });
            }
            _ => {}
        }
        letters
    }
}

fn label(scheme: &str, number: usize) -> String {
    let number = number.clamp(1, 32_767);
    let nth =
        |first: char| char::from_u32(first as u32 + number as u32 - 1).unwrap_or('?').to_string();
    let numeral = match scheme {
        _ if scheme.starts_with("alpha") => char::from(b'a' + ((number - 1) % 26) as u8)
            .to_string()
            .repeat((number - 1) / 26 % 8 + 1),
        _ if scheme.starts_with("roman") => roman(number),
        "circleNumWdBlackPlain" if number <= 10 => nth('❶'),
        _ if scheme.starts_with("circleNum") && number <= 20 => nth('①'),
        _ if scheme.starts_with("ea1") => chinese(number),
        _ => number.to_string(),
    };
    let numeral = if scheme.contains("Uc") { numeral.to_uppercase() } else { numeral };
    match scheme {
        "ea1JpnChsDbPeriod" => format!("{numeral}、"),
        _ if scheme.ends_with("ParenBoth") => format!("({numeral})"),
        _ if scheme.ends_with("ParenR") => format!("{numeral})"),
        _ if scheme.ends_with("DbPeriod") => format!("{numeral}．"),
        _ if scheme.ends_with("Plain") => numeral,
        _ => format!("{numeral}."),
    }
}

fn roman(mut number: usize) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut numeral = String::new();
    for (value, letters) in values.into_iter().zip("m cm d cd c xc l xl x ix v iv i".split(' ')) {
        numeral += &letters.repeat(number / value);
        number %= value;
    }
    numeral
}

fn chinese(number: usize) -> String {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    match (number / 10, DIGITS[number % 10]) {
        (0, units) => units.to_owned(),
        (1, units) => format!("十{units}"),
        (tens @ 2..10, units) => format!("{}十{units}", DIGITS[tens]),
        _ => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::label;

    #[test]
    fn numbers_follow_their_scheme() {
        let cases = [
            ("arabicPeriod", 12, "12."),
            ("alphaUcParenR", 28, "BB)"),
            ("romanLcParenBoth", 14, "(xiv)"),
            ("circleNumDbPlain", 3, "③"),
            ("ea1JpnChsDbPeriod", 21, "二十一、"),
        ];
        for (scheme, number, expected) in cases {
            assert_eq!(label(scheme, number), expected);
        }
    }
}
