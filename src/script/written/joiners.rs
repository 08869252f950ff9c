//! Dashes, slashes and brackets, which may be arithmetic, a range, a part of a name or a pause.

use super::calendar::is_year;
use super::place::{Place, is_symbol, starts_operand};
use super::quantity::is_operator;
use super::units;
use crate::script::text::{Words, is_closer, is_han, is_latin, is_opener, last_chars, leading};

const TIME_WORDS: Words = Words("年 月 日 号 点 时 分 周一 周二 周三 周四 周五 周六 午");

pub fn dash(place: &Place, sign: char, after: &str) -> &'static str {
    let before = place.before.trim_end();
    let digit = |c: char| c.is_ascii_digit();
    let digit_next = after.trim_start().starts_with(digit);
    let clock = place.run_before().contains(':') || last_chars(before, 3).starts_with('：');
    let dated = TIME_WORDS.ends(before)
        && (digit_next || Words("周 下午 次日").starts(after.trim_start()))
        || digit_next
            && before.ends_with(digit)
            && (clock
                || place
                    .run_before()
                    .split_once(['.', '/'])
                    .is_some_and(|(year, _)| is_year(year)));
    match sign {
        '-' if place.in_formula()
            && (is_operator(place)
                || before.ends_with(is_han) && after.trim_start().starts_with(is_han)) =>
        {
            place.say("减", "minus")
        }
        '-' if place.in_formula() && starts_operand(after) => place.say("负", "minus"),
        // A coordinate in a machine tool's program: Z-20.
        '-' if digit_next && Words("X Y Z U W").has(place.run_before()) => place.say("负", "minus"),
        // 8K-12K
        _ if digit_next
            && before.trim_end_matches(['k', 'K']).ends_with(digit)
            && !before.ends_with(digit) =>
        {
            place.say("到", "to")
        }
        _ if dated => place.say("到", "to"),
        '~' if after.starts_with('/') => place.say("波浪号", "tilde"),
        '~' if after.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '-')
            && before.ends_with(|c: char| c.is_alphanumeric() || c == '%') =>
        {
            place.say("到", "to")
        }
        '~' => "",
        _ if digit_next
            && before.ends_with(digit)
            && Words("比分 战胜 获胜 领先").within(place.before) =>
        {
            "比"
        }
        _ if digit_next && place.before.ends_with(digit) => place.say("杠", "dash"),
        '-' if place.before.ends_with(is_symbol) => "",
        '-' if after.starts_with(is_latin) && !place.before.ends_with(is_han) => {
            place.say("杠", "dash")
        }
        '-' if after.starts_with(is_symbol) => "",
        _ => place.say("、", ","),
    }
}

pub fn slash(place: &Place, after: &str) -> &'static str {
    let (before, run) = (place.before, place.run_before());
    let path = before.ends_with('~')
        || run.starts_with(['/', '.'])
        || run.contains(":/")
        || run.ends_with(':')
        || run.matches('.').count() >= 2
        || after.starts_with(is_latin)
            && !before.ends_with(is_symbol)
            && !before.ends_with([')', '）'])
            && (!before.ends_with(is_han) || leading(after, |c| c.is_ascii_lowercase()).len() >= 3);
    let quoted = before.ends_with(|c| is_opener(c) || c == ' ') && after.starts_with(is_closer);
    if path || quoted {
        place.say("斜杠", "slash")
    } else if is_year(run) && is_year(leading(after, |c| c.is_ascii_digit())) {
        place.say("至", "to")
    } else if place.in_formula() {
        place.say("除以", "over")
    } else if before.ends_with(is_latin) && after.starts_with(is_latin) {
        ""
    } else if before.ends_with(['元', '次', '米', '克', '转']) && units::follows(after) {
        "每"
    } else {
        place.say("、", ",")
    }
}

/// Brackets that group a sum are heard after it, as in 长加宽的和乘二.
pub fn grouping(place: &Place, before: &str, inner: &str, after: &str) -> Option<&'static str> {
    let factor = |c| "×*·/÷√²³^(（)）".contains(c);
    let multiplied = after.trim_start().starts_with(factor)
        || before.trim_end().ends_with(|c: char| factor(c) || c.is_ascii_digit() || c == '-');
    let operator = inner.trim_start_matches('-').chars().rfind(|c| "+-".contains(*c))?;
    let words = place.say(if operator == '+' { "的和" } else { "的差" }, ",");
    (multiplied && !inner.contains([')', '）'])).then_some(words)
}
