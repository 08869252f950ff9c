//! Han numerals to and from numbers: for list labels, and so that 五万元 and 5万元 are one fact.

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// 12 is 十二 and 105 is 一百零五; from 10,000 on, digits.
pub fn han(number: u32) -> String {
    if number >= 10_000 {
        return number.to_string();
    }
    let mut text = String::new();
    for (unit, name) in [(1000, "千"), (100, "百"), (10, "十"), (1, "")] {
        let digit = (number / unit % 10) as usize;
        if digit > 0 {
            text.extend((!(10..20).contains(&number) || unit == 1).then_some(DIGITS[digit]));
            text.push_str(name);
        } else if number == 0 && unit == 1
            || !text.is_empty() && !text.ends_with('零') && !number.is_multiple_of(unit)
        {
            text.push('零');
        }
    }
    text
}

/// The value of `96.5`, `1,200`, `二〇二二`, `一百零五`, `三点五` or `1.5万`.
pub fn value(text: &str) -> Option<f64> {
    let (mut total, mut group, mut digits) = (0.0, 0.0, String::new());
    let take = |digits: &mut String| std::mem::take(digits).parse::<f64>().ok();
    for c in text.chars() {
        match c {
            ',' => {}
            '0'..='9' | '.' => digits.push(c),
            '点' if group > 0.0 && digits.is_empty() => digits.push_str("0."),
            '点' => digits.push('.'),
            '〇' => digits.push('0'),
            '两' => digits.push('2'),
            '十' => group += take(&mut digits).unwrap_or(1.0).max(1.0) * 10.0,
            '百' => group += take(&mut digits).unwrap_or(1.0) * 100.0,
            '千' => group += take(&mut digits).unwrap_or(1.0) * 1000.0,
            '万' => total += (std::mem::take(&mut group) + take(&mut digits).unwrap_or(0.0)) * 1e4,
            '亿' => {
                total += std::mem::take(&mut group) + take(&mut digits).unwrap_or(0.0);
                total *= 1e8;
            }
            _ => digits.push_str(&DIGITS.iter().position(|&digit| digit == c)?.to_string()),
        }
    }
    let rest = if digits.is_empty() { 0.0 } else { take(&mut digits)? };
    (!text.is_empty()).then_some(total + group + rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_reads_back() {
        assert_eq!(
            [10, 12, 20, 105, 110, 1010].map(han),
            ["十", "十二", "二十", "一百零五", "一百一十", "一千零一十"]
        );
        for number in 0..10_000 {
            assert_eq!(value(&han(number)), Some(number.into()), "{number}");
        }
    }

    #[test]
    fn mixed_forms_have_one_value() {
        for (text, number) in [
            ("五十万", 5e5),
            ("1.5万", 15e3),
            ("二〇二二", 2022.0),
            ("1,200", 1200.0),
            ("九十六点五", 96.5),
            ("一亿两千万", 1.2e8),
        ] {
            assert_eq!(value(text), Some(number), "{text}");
        }
        assert_eq!(value("1.2.3"), None);
    }
}
