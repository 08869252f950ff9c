//! Numbers as they are typed, and in Chinese words.

use crate::script::text::{first_chars, leading};

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
/// Longer numbers are read digit by digit.
const LONGEST_CARDINAL: usize = 13;
/// A longer run of digits is taken in pieces, so that no word is too long to speak.
const LONGEST_RUN: usize = 18;

fn digit(c: char) -> Option<char> {
    c.to_digit(10).map(|value| DIGITS[value as usize])
}

/// 二零二六. Anything but digits is left out.
pub fn digits(text: &str) -> String {
    text.chars().filter_map(digit).collect()
}

/// 幺幺九, as telephone and room numbers are said.
pub fn dialled(text: &str) -> String {
    digits(text).replace('一', "幺")
}

/// As a rank or a label, which is never 两.
pub fn ordinal(text: &str) -> String {
    cardinal(text).replace('两', "二")
}

/// A whole number: 一万零一十一, 两百, 一千二百.
pub fn cardinal(text: &str) -> String {
    let text = text.trim_start_matches('0');
    if text.len() > LONGEST_CARDINAL {
        return digits(text);
    }
    let (mut words, mut skipped) = (String::new(), false);
    for (index, c) in text.char_indices() {
        let place = text.len() - 1 - index;
        if c != '0' {
            words.extend(skipped.then_some('零'));
            match (c, place % 4) {
                ('1', 1) if index == 0 => {}
                ('2', 3) => words.push('两'),
                ('2', 0) if index == 0 && place > 0 => words.push('两'),
                ('2', 2) if index == 0 && text[1..].starts_with("00") => words.push('两'),
                _ => words.extend(digit(c)),
            }
            words += ["", "十", "百", "千"][place % 4];
        }
        skipped = c == '0';
        let group_has_digits = text[index.saturating_sub(3)..=index].contains(|c| c != '0');
        if place == 8 || place % 8 == 4 && group_has_digits {
            words.push(if place == 8 { '亿' } else { '万' });
            skipped &= !group_has_digits;
        }
    }
    if words.is_empty() { "零".to_owned() } else { words }
}

/// `5,800.25`, without a sign.
pub struct Number<'a> {
    pub text: &'a str,
    /// Without separators.
    pub whole: String,
    pub decimals: &'a str,
}

pub fn leading_digits(text: &str) -> &str {
    first_chars(leading(text, |c| c.is_ascii_digit()), LONGEST_RUN)
}

impl<'a> Number<'a> {
    /// The number that `text` starts with.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut whole = Some(leading_digits(text)).filter(|digits| !digits.is_empty())?.to_owned();
        let mut rest = &text[whole.len()..];
        let grouped = whole.len() <= 3 && !whole.starts_with('0');
        while let Some(tail) = rest.strip_prefix([',', ' ']).filter(|_| grouped) {
            let group = leading_digits(tail);
            // Standards write 10 000 with a space, but 100 200 is two numbers.
            let separates =
                rest.starts_with(',') || group == "000" || group == "500" && whole.len() < 3;
            if group.len() != 3 || !separates || whole.len() + 3 > LONGEST_CARDINAL {
                break;
            }
            whole += group;
            rest = &tail[3..];
        }
        let decimals = rest.strip_prefix('.').map_or("", leading_digits);
        let length = text.len() - rest.len() + decimals.len() + usize::from(!decimals.is_empty());
        Some(Self { text: &text[..length], whole, decimals })
    }

    /// Whether it is digits and nothing else.
    pub fn is_plain(&self) -> bool {
        self.text.len() == self.whole.len()
    }

    pub fn value(&self) -> f64 {
        format!("{}.{}0", self.whole, self.decimals).parse().unwrap_or(0.0)
    }

    pub fn chinese(&self) -> String {
        match self.decimals {
            "" if self.whole.len() > 2 && self.whole.starts_with('0') => digits(&self.whole),
            "" => cardinal(&self.whole),
            decimals => format!("{}点{}", cardinal(&self.whole), digits(decimals)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::numerals::value;

    #[test]
    fn zeros_and_twos_are_said_as_people_say_them() {
        for (number, words) in [
            ("100000", "十万"),
            ("100200", "十万零二百"),
            ("20020", "两万零二十"),
            ("1200000", "一百二十万"),
            ("100000001", "一亿零一"),
            ("100002000", "一亿零两千"),
            ("1000000000000", "一万亿"),
        ] {
            assert_eq!(cardinal(number), words);
        }
    }

    #[test]
    fn any_number_reads_back_as_itself() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let digit = |_| if random.bool() { '0' } else { random.digit(10) };
            let text: String = (0..LONGEST_CARDINAL).map(digit).collect();
            let text = &text[random.usize(..LONGEST_CARDINAL)..];
            let words = cardinal(text);
            assert_eq!(value(&words), text.parse().ok(), "{text} {words}");
            assert!(
                !words.contains("零零") && (words == "零" || !words.ends_with('零')),
                "{words}"
            );
        }
    }
}
