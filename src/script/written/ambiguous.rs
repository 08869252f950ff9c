//! Signs with several uses, told apart by what stands around them: `*` multiplies in `3*4` and is
//! silent in `*p`.

use std::sync::LazyLock;

use regex::Regex;

use super::joiners::{dash, grouping, slash};
use super::place::{Place, ends_operand, is_symbol, starts_operand};
use crate::script::text::{Words, first_chars, is_han, is_latin, last_chars, pattern};

const MENUS: Words = Words("点击 单击 选择 菜单 打开 依次 进入 选项卡");

/// A spreadsheet's address.
static CELL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\$?[A-Z]{1,2}\$?[0-9]"));

/// `None` leaves the sign to its usual reading.
pub fn words(place: &Place, sign: char) -> Option<&'static str> {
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
