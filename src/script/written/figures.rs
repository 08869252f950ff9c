//! Figures that are not typed as plain digits: exponents, `1e-3`, subscripts, ①, Ⅲ and ½.

use unicode_normalization::UnicodeNormalization;

use super::numerals::{Number, leading_digits};
use super::place::{Place, Said, ends_operand, is_symbol};
use super::{spoken, units};
use crate::script::latex::{SUBSCRIPTS, SUPERSCRIPTS, transliterate};
use crate::script::text::{first_chars, is_han, leading};

/// `1e-3` and `2.5E+09`, as programs and spreadsheets write them; but `2E3` may be a room.
pub fn scientific(place: &Place) -> Option<Said> {
    let unsigned = place.rest.strip_prefix('-').filter(|_| !ends_operand(place.before));
    let number = Number::parse(unsigned.unwrap_or(place.rest))?;
    let (factor, rest) = place.rest.split_at(usize::from(unsigned.is_some()) + number.text.len());
    let exponent = rest.strip_prefix(['e', 'E'])?;
    let sign = &exponent[..usize::from(exponent.starts_with(['-', '+']))];
    let digits = leading_digits(&exponent[sign.len()..]);
    let after = &exponent[sign.len() + digits.len()..];
    let unit = &after[..units::symbol(after).map_or(0, |unit| unit.length)];
    let code = rest.starts_with('E') && sign.is_empty() && number.is_plain()
        || place.before.ends_with(is_symbol)
        || after[unit.len()..].starts_with(is_symbol);
    if code || place.in_latex || number.whole.len() > 1 {
        return None;
    }
    let power: i8 = [sign, digits].concat().parse().ok()?;
    let words = spoken(&format!("{factor}×10^{power}{unit}"), Vec::new(), place.language);
    Some(Said::new(place.rest.len() - after.len() + unit.len(), words))
}

/// `²`, `^n` and `^(n-1)`.
pub fn power(place: &Place) -> Option<Said> {
    let [plain, raised] = SUPERSCRIPTS;
    let (length, exponent) = match place.rest.strip_prefix('^') {
        Some(rest) if rest.starts_with('(') => {
            let inner = rest[1..].split_once(')')?.0;
            (inner.len() + 3, Some(inner).filter(|inner| inner.len() <= 12)?.to_owned())
        }
        Some(rest) => {
            let unsigned = rest.strip_prefix('-').unwrap_or(rest);
            let digits = first_chars(leading(unsigned, |c| c.is_ascii_digit()), 6);
            let letter = first_chars(leading(unsigned, is_symbol), 1);
            let length = rest.len() - unsigned.len() + digits.len().max(letter.len());
            (length + 1, rest[..length].to_owned())
        }
        None => {
            let text = first_chars(leading(place.rest, |c| raised.contains(c)), 6);
            (text.len(), transliterate(text, raised, plain)?)
        }
    };
    if exponent.is_empty() || !ends_operand(place.before) && !place.before.ends_with(is_han) {
        return None;
    }
    let words = || spoken(&exponent, vec![0..exponent.len(); 1], place.language);
    let said = match exponent.as_str() {
        _ if place.after(length).starts_with('√') => words() + place.say("次", ""),
        _ if exponent.ends_with(['+', '-']) => place.say("离子", "ion").to_owned(),
        "2" => place.say("的平方", "squared").to_owned(),
        "3" => place.say("的立方", "cubed").to_owned(),
        _ => format!("{}{}{}", place.say("的", "to the power of "), words(), place.say("次方", "")),
    };
    // 3×10⁸m/s
    let unit = units::after_number(&place.rest[length..]).filter(|_| place.before.ends_with("10"));
    let unit = unit.unwrap_or_default();
    let english = format!(" {}", unit.english);
    Some(Said::new(length + unit.length, said + place.say(&unit.chinese, english.trim_end())))
}

/// ①, ⑴, Ⅲ, ½ and subscripts.
pub fn numeral(place: &Place, sign: &str) -> Option<Said> {
    let subscript = first_chars(leading(place.rest, |c| SUBSCRIPTS[1].contains(c)), 6);
    let text = if subscript.is_empty() { sign } else { subscript };
    let first = sign.chars().next().filter(|c| c.is_numeric() && !is_han(*c) && !c.is_ascii())?;
    let from = |start: char| (first as u32 - start as u32 + 1).to_string();
    let digits = match first {
        'Ⅰ'..='Ⅻ' => from('Ⅰ'),
        'ⅰ'..='ⅻ' => from('ⅰ'),
        '❶'..='❿' => from('❶'),
        '➀'..='➉' => from('➀'),
        _ => text.nfkc().filter(|&c| c.is_ascii_digit() || c == '⁄' || is_han(c)).collect(),
    };
    let lists = matches!(first, '①'..='⒛' | '❶'..='➉') && place.clause_before().trim().is_empty();
    let pause = if lists { place.say("、", ",") } else { "" };
    let mixed = digits.contains('⁄') && place.before.ends_with(|c: char| c.is_ascii_digit());
    let and = if mixed { place.say("又", "and ") } else { "" };
    let words = spoken(&digits.replace('⁄', "/"), Vec::new(), place.language);
    Some(Said::new(text.len(), format!("{and}{words}{pause}")))
}
