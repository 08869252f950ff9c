//! Dates, times of day, and the ratios and scores that look like times.

use std::sync::LazyLock;

use regex::Regex;

use super::numerals::{Number, cardinal, digits, ordinal};
use super::place::{Place, Said};
use super::{codes, units};
use crate::script::text::{Words, first_chars, last_chars, pattern};

const RATIO: Words = Words("比 稀释 配制 兑 战胜 获胜 缩小 放大 锥度 斜度 坡度");
const TIME_OF_DAY: Words = Words("午 晚 早 晨 夜 天 日 号 时间 时 点 于 至 到 从 ~ - —");

static NUMERIC_DATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([0-9]{1,4})([-/.])([0-9]{1,4})(?:([-/.])([0-9]{1,4}))?"));
static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^([01]?[0-9]|2[0-4])[:：]([0-5][0-9])(?:[:：]([0-5][0-9]))?(?: ?([aApP])(?:\.[mM]\.|[mM](?-u:\b)))?",
    )
});

pub fn read(place: &Place) -> Option<Said> {
    let in_code = place.run_before().ends_with(|c: char| c.is_ascii_alphanumeric());
    if !place.rest.starts_with(|c: char| c.is_ascii_digit()) || in_code {
        return None;
    }
    date(place).or_else(|| time(place)).or_else(|| ratio(place))
}

pub fn is_year(text: &str) -> bool {
    text.len() == 4 && ("1800".."2100").contains(&text)
}

fn continues(after: &str) -> bool {
    after.trim_start_matches(['.', ':', '：']).starts_with(|c: char| c.is_ascii_digit())
}

fn date(place: &Place) -> Option<Said> {
    let found = NUMERIC_DATE.captures(place.rest)?;
    let (first, separator, second) = (found.get(1)?, &found[2], found.get(3)?);
    let third = found.get(5).filter(|_| &found[4] == separator);
    let length = third.unwrap_or(second).end();
    let after = place.after(length);
    let within = |text: &str, most| {
        text.len() <= 2 && text.parse().is_ok_and(|n: u8| (1..=most).contains(&n))
    };
    let padded = |text: &str| text.len() == 2 && text.starts_with('0');
    // Two parts are more often a decimal, a range or a fraction.
    let amount = units::follows(after) && !after.starts_with('月') || place.in_formula();
    let (year, month, day) = match (first.as_str(), second.as_str(), third.map(|m| m.as_str())) {
        (year, month, Some(day)) if is_year(year) => (year, month, day),
        (day, month, Some(year)) if is_year(year) && !within(day, 12) => (year, month, day),
        (month, day, Some(year)) if is_year(year) => (year, month, day),
        (_, _, Some(_)) => return None,
        _ if amount => return None,
        (year, month, None)
            if is_year(year) && (separator != "." || padded(month) || year > "2000") =>
        {
            (year, month, "")
        }
        (month, year, None) if is_year(year) && padded(month) => (year, month, ""),
        (month, day, None) if padded(month) && day.len() == 2 => ("", month, day),
        _ => return None,
    };
    if continues(after) || !within(month, 12) || !day.is_empty() && !within(day, 31) {
        return None;
    }
    let year = if year.is_empty() { String::new() } else { digits(year) + "年" };
    let day = if day.is_empty() { String::new() } else { cardinal(day) + "日" };
    let spoken = format!("{year}{}月{day}", cardinal(month));
    let repeated = Words("日 月").prefix_of(after).filter(|unit| spoken.ends_with(unit));
    let repeated = repeated.filter(|unit| place.rest[length..].starts_with(unit));
    Some(Said::new(length + repeated.map_or(0, str::len), spoken))
}

fn time(place: &Place) -> Option<Said> {
    let found = CLOCK.captures(place.rest)?;
    let length = found[0].len();
    let after = place.after(length);
    let timely =
        TIME_OF_DAY.ends(place.subject()) || found.get(4).is_some() || found[1].starts_with('0');
    let near = [last_chars(place.clause_before(), 8), first_chars(after, 5)];
    let proportion =
        near.iter().any(|text| RATIO.within(&text.replace("比赛", "").replace("比如", "")));
    if continues(after) || !timely && (proportion || place.in_formula()) {
        return None;
    }
    let part = |text: &str, unit: &str| {
        format!(
            "{}{}{unit}",
            if text.starts_with('0') && text != "00" { "零" } else { "" },
            cardinal(text)
        )
    };
    let mut spoken = match found.get(4).map(|half| half.as_str()) {
        Some("a" | "A") => "上午",
        Some(_) => "下午",
        None => "",
    }
    .to_owned();
    spoken += &match cardinal(&found[1]).as_str() {
        "二" => "两点".to_owned(),
        hour => format!("{hour}点"),
    };
    let seconds = found.get(3).map(|seconds| seconds.as_str()).filter(|&seconds| seconds != "00");
    if &found[2] != "00" || seconds.is_some() {
        spoken += &part(&found[2], "分");
    }
    spoken.extend(seconds.map(|seconds| part(seconds, "秒")));
    let said = Said::new(length, spoken);
    let could_be_ratio = !timely && &found[1] == "1" && found[2].ends_with('0');
    Some(if could_be_ratio {
        said.doubted(Some(format!("一比{}", cardinal(&found[2]))))
    } else {
        said
    })
}

fn ratio(place: &Place) -> Option<Said> {
    const MOST_TERMS: usize = 5;
    let (mut terms, mut length) = (Vec::new(), 0);
    let mut rest = place.rest;
    while let Some(term) = Number::parse(rest).filter(|term| term.text.len() <= 7) {
        terms.push(if term.is_plain() { ordinal(term.text) } else { term.chinese() });
        rest = &rest[term.text.len()..];
        length = place.rest.len() - rest.len();
        match rest.trim_start().strip_prefix([':', '：']) {
            Some(next) if terms.len() < MOST_TERMS => rest = next.trim_start(),
            _ => break,
        }
    }
    // In 例1：3个人 the colon is only a colon.
    let labelled = codes::is_label(place)
        || units::follows(place.after(length)) && place.rest[..length].contains('：');
    (terms.len() > 1 && !labelled).then(|| Said::new(length, terms.join("比")))
}
