//! Numbers in a lesson that is taught in English.

use std::sync::LazyLock;

use regex::Regex;

use super::calendar::is_year;
use super::numerals::{Number, leading_digits};
use super::place::{Place, Said, ends_operand};
use super::units;
use crate::script::text::{Words, is_latin, look_up, pattern};

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const IRREGULAR: &str =
    "one:first two:second three:third five:fifth eight:eighth nine:ninth twelve:twelfth";
const MONTHS: Words =
    Words("January February March April May June July August September October November December");
const CURRENCIES: &str = "$:dollars £:pounds €:euros ￥:yuan";
const SCALES: [(u64, &str); 5] = [
    (1_000_000_000_000, "trillion"),
    (1_000_000_000, "billion"),
    (1_000_000, "million"),
    (1000, "thousand"),
    (100, "hundred"),
];

static DATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([12][0-9]{3})[-/](0?[1-9]|1[0-2])[-/]([0-3]?[0-9])"));
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^([012]?[0-9])(?::([0-5][0-9]))?(?: ?([aApP])(?:\.m\.|[mM](?-u:\b)))?")
});

fn nth(list: &'static str, index: u64) -> &'static str {
    list.split(' ').nth(index as usize).unwrap_or("")
}

fn words(value: u64) -> String {
    let (head, rest) = match SCALES.iter().find(|(scale, _)| value >= *scale) {
        Some((scale, name)) => (format!("{} {name}", words(value / scale)), value % scale),
        None if value >= 20 => (nth(TENS, value / 10 - 2).to_owned(), value % 10),
        None => (nth(SMALL, value).to_owned(), 0),
    };
    if rest == 0 { head } else { format!("{head} {}", words(rest)) }
}

fn digits(text: &str) -> String {
    let names = text.chars().filter_map(|c| c.to_digit(10)).map(|digit| nth(SMALL, digit.into()));
    names.collect::<Vec<_>>().join(" ")
}

fn cardinal(text: &str) -> String {
    text.parse().ok().filter(|_| text.len() <= 13).map_or_else(|| digits(text), words)
}

fn ordinal(text: &str) -> String {
    let words = cardinal(text);
    let (head, last) = words.split_at(words.rfind(' ').map_or(0, |at| at + 1));
    match (look_up(IRREGULAR, last), last.strip_suffix('y')) {
        (Some(irregular), _) => format!("{head}{irregular}"),
        (None, Some(stem)) => format!("{head}{stem}ieth"),
        (None, None) => format!("{words}th"),
    }
}

/// The second half of a year or a time.
fn pair(text: &str) -> String {
    if text.starts_with('0') { format!("oh {}", cardinal(text)) } else { cardinal(text) }
}

fn year(text: &str) -> String {
    match text.split_at(2) {
        _ if text.starts_with("200") => cardinal(text),
        (century, "00") => cardinal(century) + " hundred",
        (century, rest) => format!("{} {}", cardinal(century), pair(rest)),
    }
}

pub fn read(place: &Place) -> Option<Said> {
    date(place).or_else(|| time(place)).or_else(|| amount(place))
}

fn date(place: &Place) -> Option<Said> {
    let found = DATE.captures(place.rest)?;
    let month = nth(MONTHS.0, found[2].parse::<u64>().ok()? - 1);
    Some(Said::new(found[0].len(), format!("{month} {}, {}", ordinal(&found[3]), year(&found[1]))))
}

fn time(place: &Place) -> Option<Said> {
    let found = TIME.captures(place.rest).filter(|found| found[0].len() > found[1].len())?;
    if !leading_digits(place.after(found[0].len())).is_empty() {
        return None;
    }
    let half = found.get(3).map(|half| format!("{}M", half.as_str().to_ascii_uppercase()));
    let minutes = found.get(2).map(|minutes| minutes.as_str()).filter(|&minutes| minutes != "00");
    let on_the_hour = (minutes.is_none() && half.is_none()).then(|| "o'clock".to_owned());
    let parts = [Some(cardinal(&found[1])), minutes.map(pair), half, on_the_hour];
    Some(Said::new(found[0].len(), parts.into_iter().flatten().collect::<Vec<_>>().join(" ")))
}

fn amount(place: &Place) -> Option<Said> {
    let unsigned =
        place.rest.strip_prefix('-').filter(|_| !place.before.ends_with(char::is_alphanumeric));
    let unsigned = unsigned.filter(|_| !place.in_formula() || !ends_operand(place.before));
    let signless = unsigned.unwrap_or(place.rest);
    let text = signless.strip_prefix(['$', '£', '€', '￥']).unwrap_or(signless);
    let currency = look_up(CURRENCIES, &signless[..signless.len() - text.len()]);
    let number = Number::parse(text)?;
    let rest = &text[number.text.len()..];
    let (taken, spoken) = match currency {
        Some(currency) => money(&number, currency, rest),
        None => with_suffix(place, &number, rest),
    };
    let sign = if unsigned.is_some() { "minus " } else { "" };
    Some(Said::new(place.rest.len() - rest.len() + taken, format!("{sign}{spoken}")))
}

fn plain(number: &Number) -> String {
    match number.decimals {
        "" if number.text.starts_with('0') => digits(number.text),
        "" => cardinal(&number.whole),
        decimals => format!("{} point {}", cardinal(&number.whole), digits(decimals)),
    }
}

fn counted(words: String, plural: &str) -> String {
    let unit = if words == "one" { units::singular(plural) } else { plural.to_owned() };
    format!("{words} {unit}")
}

fn money(number: &Number, currency: &str, rest: &str) -> (usize, String) {
    let scale = SCALES
        .iter()
        .find(|(_, name)| rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(name)));
    let whole = counted(cardinal(&number.whole), currency);
    match (scale, number.decimals) {
        (Some((_, name)), _) => (name.len() + 1, format!("{} {name} {currency}", plain(number))),
        (None, "00") => (0, whole),
        (None, cents) if cents.len() == 2 && number.value() >= 1.0 => {
            (0, format!("{whole} {}", cardinal(cents)))
        }
        (None, _) => (0, counted(plain(number), currency)),
    }
}

/// How much of `rest` belongs to the number, and the two in words.
fn with_suffix(place: &Place, number: &Number, rest: &str) -> (usize, String) {
    let suffix = crate::script::english::first_word(rest);
    let next = |signs: &[char]| rest.strip_prefix(signs).and_then(Number::parse);
    let whole = number.is_plain();
    let in_years = whole && is_year(number.text);
    let alone = || if in_years { year(number.text) } else { plain(number) };
    if whole && Words("st nd rd th").has(suffix) {
        return (2, ordinal(number.text));
    }
    if suffix == "s" && in_years {
        return (1, (alone() + "s").replace("ys", "ies"));
    }
    if let Some(below) =
        next(&['/']).filter(|below| whole && below.is_plain() && below.text.len() <= 3)
    {
        let name = match below.text {
            "2" => "half".to_owned(),
            "4" => "quarter".to_owned(),
            text => ordinal(text),
        };
        let plural = if name == "half" { "halves".to_owned() } else { name.clone() + "s" };
        let name = if number.text == "1" { name } else { plural };
        return (1 + below.text.len(), format!("{} {name}", plain(number)));
    }
    let ranged = next(&['-', '–', '~']).is_some_and(|last| last.value() > number.value());
    if ranged && !place.in_formula() || next(&[':']).is_some() {
        return (rest.chars().next().map_or(0, char::len_utf8), alone() + " to");
    }
    let spaced = usize::from(rest.starts_with(' '));
    let unit = units::symbol(&rest[spaced..]).filter(|unit| !unit.english.is_empty());
    if let Some(unit) = unit.filter(|unit| {
        spaced == 0 || unit.length > 1 || rest[1..].starts_with(['V', 'W', 'm', 'g', '%'])
    }) {
        return (spaced + unit.length, counted(plain(number), &unit.english));
    }
    if whole && number.text.len() <= 2 && MONTHS.ends(place.before.trim_end()) {
        return (0, ordinal(number.text));
    }
    let lists = place.before.is_empty() && rest.starts_with(". ");
    let coded =
        place.before.ends_with(is_latin) && number.text.len() > 2 || whole && number.text.len() > 7;
    match () {
        () if lists => (1, alone() + ","),
        () if coded && whole => (0, digits(number.text)),
        () => (0, alone()),
    }
}
