//! Everything that is no word and no number: operators, powers, Greek letters and punctuation.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::joiners::{dash, grouping, slash};
use super::place::{Place, Said, ends_operand, is_symbol, starts_operand};
use super::{spoken, units};
use crate::script::latex::{SUBSCRIPTS, SUPERSCRIPTS, transliterate};
use crate::script::text::{
    Words, entries, first_chars, is_closer, is_han, is_latin, is_opener, is_stop, last_chars,
    leading, pattern,
};

const SIGNS: &str = include_str!("../../../assets/readings/signs.txt");
const MENUS: Words = Words("点击 单击 选择 菜单 打开 依次 进入 选项卡");

/// A spreadsheet's address.
static CELL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\$?[A-Z]{1,2}\$?[0-9]"));

pub fn read(place: &Place) -> Said {
    let sign = first_chars(place.rest, 1);
    let first = sign.chars().next().unwrap_or(' ');
    let run = first_chars(leading(place.rest, |c| c == first), 12);
    power(place)
        .or_else(|| numeral(place, sign))
        .or_else(|| repeated(place, first, run))
        .or_else(|| listed(place).filter(|said| said.length > sign.len()))
        .or_else(|| by_context(place, first).map(|words| Said::new(sign.len(), words)))
        .or_else(|| listed(place))
        .unwrap_or_else(|| match first {
            _ if is_stop(first) || is_opener(first) || is_closer(first) || first == '"' => {
                Said::new(sign.len(), sign)
            }
            // A letter of a script that the voice does not speak.
            _ if first.is_alphabetic() => {
                let foreign = |c: char| {
                    c.is_alphabetic() && c > 'ԯ' && !is_han(c) || ('Ѐ'..='ԯ').contains(&c)
                };
                let word = first_chars(leading(place.rest, foreign), 12);
                Said::new(word.len().max(sign.len()), "").doubted(None)
            }
            _ => Said::new(sign.len(), ""),
        })
}

/// The signs that are always read the same way; the list has the longer ones first.
fn listed(place: &Place) -> Option<Said> {
    entries(SIGNS).find_map(|line| {
        let (signs, words) = line.split_once(' ')?;
        let sign = signs.split(',').find(|sign| place.rest.starts_with(sign))?;
        let (chinese, english) = words.split_once(' ')?;
        Some(Said::new(sign.len(), place.say(chinese, english)))
    })
}

fn power(place: &Place) -> Option<Said> {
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
fn numeral(place: &Place, sign: &str) -> Option<Said> {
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

/// Runs of one sign: an ellipsis, a dash, a blank to fill in, a name left out.
fn repeated(place: &Place, sign: char, run: &str) -> Option<Said> {
    let count = run.chars().count();
    let (before, after) = (place.before, place.after(run.len()));
    let words = match sign {
        '…' | '⋯' => "……",
        _ if count < 2 => return None,
        '.' | '。' | '·' if count >= 3 => "……",
        '-' if after.starts_with('>') => return None,
        '-' if count == 2 && after.starts_with(is_latin) && !before.ends_with(is_symbol) => {
            place.say("杠杠", "dash dash")
        }
        '-' if count == 2 && before.ends_with(is_latin) && !after.starts_with(is_symbol) => {
            place.say("减减", "minus minus")
        }
        '—' | '-' | '─' | '―' => "——",
        '_' if before.ends_with(is_latin) || after.starts_with(is_latin) => "",
        '_' => "……",
        '×' => place.say("某某", "so and so"),
        '*' if count == 2 && ends_operand(before) && starts_operand(after) => {
            place.say("的幂", "to the power of")
        }
        '*' | '#' | '~' => "",
        '=' if count > 3 => "",
        _ if is_stop(sign) && sign != '.' && sign != ':' => first_chars(run, 1),
        _ => return None,
    };
    Some(Said::new(run.len(), words))
}

/// Signs with several uses.
fn by_context(place: &Place, sign: char) -> Option<&'static str> {
    let (before, after) = (place.before, place.after(sign.len_utf8()));
    let value_before = ends_operand(before) || before.trim_end().ends_with(is_han);
    let value_after = starts_operand(after) || after.trim_start().starts_with(is_han);
    let between = ends_operand(before) && starts_operand(after);
    let joined = before.ends_with(is_symbol) && after.starts_with(is_symbol);
    let digit_next = after.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let numbered = before.ends_with(|c: char| c.is_ascii_digit());
    let pause = place.say("、", ",");
    Some(match sign {
        '-' | '–' | '—' | '~' => dash(place, sign, after),
        '+' if after.starts_with(is_han) && !place.in_formula() && before.ends_with('0') => "多",
        '*' | '×' | '✕'
            if value_before
                && value_after
                && (between
                    || sign != '*'
                    || place.in_formula()
                    || before.ends_with(is_han) && after.starts_with(is_han))
                && !before.ends_with(['打', '画']) =>
        {
            place.say("乘", "times")
        }
        '×' | '✕' | '✗' | '✘' => place.say("叉", "cross"),
        '·' | '⋅' if between && (place.in_formula() || numbered) => place.say("乘", "times"),
        '/' => slash(place, after),
        '\\' if before.ends_with(|c: char| c.is_ascii_graphic())
            || after.starts_with(is_symbol) =>
        {
            place.say("反斜杠", "backslash")
        }
        '<' if is_tag(after.split_once('>').map(|(tag, _)| tag)) => "",
        '>' if is_tag(before.rsplit_once('<').map(|(_, tag)| tag)) => "",
        '>' if !between && !digit_next && MENUS.within(place.clause_before()) => pause,
        '→' if between && numbered || place.in_latex => place.say("到", "to"),
        '.' if joined || after.starts_with(is_latin) => place.say("点", "dot"),
        '.' if after.starts_with(['/', '.'])
            || digit_next && before.ends_with(' ')
            || before.ends_with('.') =>
        {
            place.say("点", "dot")
        }
        '.' if before.ends_with(is_latin)
            && place.run_before().len() == 1
            && after.trim_start().starts_with(is_han) =>
        {
            pause
        }
        ':' if numbered
            && CELL.is_match(after)
            && (!place.in_formula() || place.clause_before().contains('(')) =>
        {
            place.say("到", "to")
        }
        '$' if CELL.is_match(after)
            || before.ends_with(|c: char| c.is_ascii_uppercase()) && digit_next =>
        {
            ""
        }
        ':' if joined && place.in_formula() => place.say("比", "to"),
        ':' if before.ends_with(is_symbol) && after.starts_with(['\\', '/'])
            || joined && place.run_before().contains('.') =>
        {
            place.say("冒号", "colon")
        }
        '_' if place.in_formula() && joined => "",
        '%' if between => place.say("取余", "modulo"),
        ':' if before.ends_with(is_han)
            && after.split_once('=').is_some_and(|(terms, values)| {
                !terms.contains(['，', '。']) && first_chars(values, 6).contains(':')
            }) =>
        {
            "比"
        }
        '#' if numbered => place.say("号", ""),
        '#' if before.ends_with(['C', 'F']) => "sharp",
        '#' if digit_next => place.say("", "number"),
        '#' => place.say("井号", "hash"),
        '&' if between => "and",
        '!' if place.in_formula()
            && before.ends_with(is_symbol)
            && after.starts_with(['=', '/']) =>
        {
            place.say("的阶乘", "factorial")
        }
        '|' if before.rsplit_once('|').is_some_and(|(_, inner)| is_term(inner)) => {
            place.say("的绝对值", "in absolute value")
        }
        '|' if after.split_once('|').is_some_and(|(inner, _)| is_term(inner)) => "",
        '|' if between => place.say("竖线", "pipe"),
        '|' => pause,
        '√' if !starts_operand(after) => place.say("对勾", "tick"),
        'φ' | 'Φ' | 'ϕ' | '∅' if digit_next && !place.in_formula() => {
            if last_chars(before, 3).contains('径') { "" } else { place.say("直径", "diameter") }
        }
        '△' if !after.starts_with(is_latin) => place.say("三角形", "delta"),
        '′' | '\'' if numbered && before.contains('°') => place.say("分", "minutes"),
        '″' | '"' if numbered && before.contains(['′', '\'']) && before.contains('°') => {
            place.say("秒", "seconds")
        }
        '(' | '（'
            if place.in_formula()
                && (numbered || before.ends_with([')', '）']))
                && starts_operand(after) =>
        {
            place.say("乘", "times")
        }
        '(' | '（' => {
            let (inner, after) = after.split_once([')', '）'])?;
            grouping(place, before, inner, after).map(|_| "")?
        }
        ')' | '）' => {
            let (before, inner) = place.clause_before().rsplit_once(['(', '（'])?;
            grouping(place, before, inner, after)?
        }
        _ => return None,
    })
}

/// `<div>` and `<stdio.h>`, unlike `a<3，b>2`.
fn is_tag(inner: Option<&str>) -> bool {
    let name = |c: char| c.is_alphanumeric() || "/.!_".contains(c);
    inner.is_some_and(|inner| {
        inner.len() > 1 && inner.chars().all(name) && !inner.starts_with(char::is_numeric)
            || inner == "p"
    })
}

fn is_term(inner: &str) -> bool {
    !inner.is_empty() && inner.len() <= 8 && inner.chars().all(|c| is_symbol(c) || "+-".contains(c))
}
