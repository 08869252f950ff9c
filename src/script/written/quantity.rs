//! Amounts: a number with its sign, currency and unit, a range of two, or a fraction.

use super::calendar::is_year;
use super::codes;
use super::numerals::{Number, cardinal, digits, ordinal};
use super::place::{Place, Said, ends_operand, is_symbol};
use super::units::{self, Unit};
use crate::script::text::{Words, is_han, is_latin, look_up};

const CURRENCIES: Words = Words("￥ $ € £ US$ A$ HK$ RMB CNY USD HKD EUR JPY GBP");
const CURRENCY_NAMES: &str = "￥:元 $:美元 €:欧元 £:英镑 US$:美元 A$:澳元 HK$:港元 RMB:元 CNY:人民币 \
    USD:美元 HKD:港元 EUR:欧元 JPY:日元 GBP:英镑";
const RANGE_SIGNS: Words = Words("~ - – — —— -- ―");
/// Things with two values, written with a slash between them: 血压120/80.
const PAIRS: Words = Words("血压 电压");

struct Amount<'a> {
    length: usize,
    sign: &'a str,
    currency: &'static str,
    number: Number<'a>,
    unit: Unit,
}

impl<'a> Amount<'a> {
    fn parse(text: &'a str, place: &Place) -> Option<Self> {
        let rest = text.strip_prefix(['-', '+', '±']).unwrap_or(text);
        let sign = &text[..text.len() - rest.len()];
        let symbol = CURRENCIES.prefix_of(rest);
        let rest = symbol.map_or(rest, |symbol| rest[symbol.len()..].trim_start());
        let currency = symbol.and_then(|symbol| look_up(CURRENCY_NAMES, symbol)).unwrap_or("");
        let number = Number::parse(rest)?;
        let rest = &rest[number.text.len()..];
        let unit = units::after_number(rest)
            .filter(|unit| !is_variable(&rest[..unit.length], &rest[unit.length..], place));
        let unit = unit.unwrap_or_default();
        Some(Self { length: text.len() - rest.len() + unit.length, sign, currency, number, unit })
    }

    /// Without its unit. `unit` may be that of the range's other end.
    fn number(&self, unit: &Unit, place: &Place) -> String {
        let ranked = place.before.trim_end().ends_with('第')
            || unit.chinese == "层" && place.before.ends_with(['楼', '栋', '下', '上']);
        let sign = match self.sign {
            "-" if place.before.ends_with("零下") => "",
            "-" if unit.chinese == "摄氏度" => "零下",
            "-" => "负",
            "+" => "正",
            "±" => "正负",
            _ => "",
        };
        let counted = unit.counts() || !self.currency.is_empty();
        let number = match self.number.text {
            text if ranked && self.number.is_plain() => ordinal(text),
            "2" if counted && sign != "负" => "两".to_owned(),
            // Accounts write 11,300.00.
            text if text.ends_with(".00") && (text.contains(',') || self.unit().contains('元')) => {
                cardinal(&self.number.whole)
            }
            _ => self.number.chinese(),
        };
        if unit.prefix.ends_with('之') {
            format!("{sign}{}{}", self.unit.prefix, number.replace('两', "二"))
        } else {
            format!("{}{sign}{number}", self.prefix(place))
        }
    }

    /// Not said again where the text has it: 时速60km/h.
    fn prefix(&self, place: &Place) -> &'static str {
        let clause = place.clause_before();
        if clause.contains("时速") || clause.ends_with(self.unit.prefix) {
            ""
        } else {
            self.unit.prefix
        }
    }

    fn unit(&self) -> String {
        let unit = &self.unit.chinese;
        match unit.split_once('每') {
            _ if unit.contains('元') => unit.clone(),
            Some((scale, per)) => format!("{scale}{}每{per}", self.currency),
            None => format!("{unit}{}", self.currency),
        }
    }
}

/// Whether the letter after a number is only a letter, as in `2t+1`, rather than a unit.
fn is_variable(letter: &str, after: &str, place: &Place) -> bool {
    // 5W-30 is an oil, FX3U is a model, and q8h is said as it is written.
    let grade = letter == "W"
        && after.len() >= 3
        && Words("-20 -30 -40").starts(after)
        && !after[3..].starts_with(is_symbol);
    let model = letter == "U" && place.before.ends_with(is_latin);
    if grade || model || letter == "h" && place.run_before() == "q" {
        return true;
    }
    if letter.len() != 1 || !letter.starts_with(|c: char| c.is_ascii_lowercase()) {
        return false;
    }
    let term = after.strip_prefix(['+', '-']).filter(|_| place.in_formula());
    let unlike_term = term.is_some_and(|term| {
        !term.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').starts_with(letter)
    });
    let by_itself =
        |text: &str| text.split(|c| !is_symbol(c) && c != '/').any(|word| word == letter);
    unlike_term || place.in_formula() && by_itself(place.before) && !place.before.ends_with('=')
}

pub fn read(place: &Place) -> Option<Said> {
    let first = Amount::parse(place.rest, place)?;
    let in_word = place.before.ends_with(is_latin) && !first.currency.is_empty();
    if in_word || !first.sign.is_empty() && is_operator(place) {
        return None;
    }
    range(place, &first)
        .or_else(|| fraction(place, &first))
        .or_else(|| Some(Said::new(first.length, first.number(&first.unit, place) + &first.unit())))
}

/// Whether the sign at the start stands between two things.
pub fn is_operator(place: &Place) -> bool {
    let before = place.before.trim_end();
    let after_name =
        place.before.ends_with(' ') && before.ends_with(is_latin) && !place.in_formula();
    let measured = before.ends_with(is_han)
        && before.trim_end_matches(is_han).ends_with(|c: char| c.is_ascii_digit())
        && units::after_number(&before[before.trim_end_matches(is_han).len()..])
            .is_some_and(|unit| before.ends_with(&unit.chinese));
    let linked = Words("是 为 于 得 到 至 和 或 与").ends(before);
    ends_operand(before) && !after_name
        || measured
        || before.ends_with(is_han) && place.after_relation() && !linked
}

fn range(place: &Place, first: &Amount) -> Option<Said> {
    let rest = place.rest[first.length..].trim_start();
    let sign = RANGE_SIGNS.prefix_of(rest).or(Words("到 至").prefix_of(rest))?;
    let rest = rest[sign.len()..].trim_start();
    let last = Amount::parse(rest, place).filter(|last| first.length + last.length <= 30)?;
    let length = place.rest.len() - rest.len() + last.length;
    let after = place.after(length);
    let chained = place.run_before().ends_with('-')
        || after.starts_with(['-', ':', '/']) && after[1..].starts_with(is_symbol);
    let rises = first.number.value() < last.number.value()
        || !first.sign.is_empty()
        || first.unit.chinese != last.unit.chinese && first.unit.length > 0;
    let labelled = last.unit.length == 0
        && (codes::is_label(place)
            || place.run_before().contains(is_latin)
            || first.unit.length > 0)
        || last.number.text.len() >= 3 && codes::is_room(&rest[last.length - last.unit.length..]);
    let subtracts = place.in_formula()
        && (last.unit.length == 0
            || first.unit.length > 0
            || last.unit.prefix.ends_with('之')
            || !place.after_relation());
    let dated = is_year(last.number.text)
        && last.unit.chinese.starts_with('年')
        && !is_year(first.number.text);
    if sign == "-" && (subtracts || !rises) || sign != "~" && (chained || labelled) || dated {
        return None;
    }
    let round = [first, &last].iter().all(|end| end.number.text.ends_with('0'));
    let of_years = last.unit.length == 0 && !round || last.unit.chinese.starts_with('年');
    if is_year(first.number.text) && is_year(last.number.text) && of_years {
        let [first, last] = [first, &last].map(|end| digits(end.number.text) + &end.unit());
        return Some(Said::new(
            length,
            format!("{first}{}{last}", if sign == "到" { sign } else { "至" }),
        ));
    }
    let (shared, to) = (first.unit.length == 0, if sign == "至" { sign } else { "到" });
    let start = first.number(if shared { &last.unit } else { &first.unit }, place);
    let end = last.number(&last.unit, place);
    let spoken = match end.strip_prefix(last.unit.prefix).filter(|_| shared) {
        // 10~20% is 百分之十到二十, and $5~10 has its currency at the end.
        Some(end) if last.currency.is_empty() => format!(
            "{}{start}{to}{end}{}{}",
            last.unit.prefix,
            last.unit(),
            first.currency.trim_end_matches(&last.unit.chinese)
        ),
        _ => format!("{start}{}{to}{end}{}", first.unit(), last.unit()),
    };
    Some(Said::new(length, spoken))
}

fn fraction(place: &Place, above: &Amount) -> Option<Said> {
    let rest = place.rest[above.length..].trim_start().strip_prefix('/')?.trim_start();
    let below = Amount::parse(rest, place)?;
    let length = place.rest.len() - rest.len() + below.length;
    let plain = |end: &Amount| {
        end.number.is_plain() && end.currency.is_empty() && end.number.text.len() <= 7
    };
    let chained = place.run_before().contains(|c| c == '/' || is_latin(c))
        || place.after(length).starts_with(['/', '²', '^']);
    let large = above.number.value() >= 10.0;
    let paired = large && (!below.unit.english.is_empty() || PAIRS.within(place.clause_before()));
    let divides =
        large && above.number.value() > below.number.value() || is_year(above.number.text);
    if !plain(above)
        || !plain(&below)
        || above.unit.length > 0
        || !below.sign.is_empty()
        || chained
        || paired
        || divides
    {
        return None;
    }
    let sign = if above.sign == "-" { "负" } else { "" };
    let [over, under] = [above, &below].map(|end| ordinal(end.number.text));
    let said = Said::new(length, format!("{sign}{under}分之{over}{}", below.unit()));
    let could_be_date = above.number.value() <= 12.0
        && (11.0..=31.0).contains(&below.number.value())
        && below.unit.length == 0
        && !place.in_formula();
    Some(if could_be_date { said.doubted(Some(format!("{over}月{under}日"))) } else { said })
}
