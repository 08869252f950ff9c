//! Numbers in Chinese words.

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
/// Longer numbers are read digit by digit.
const LONGEST_CARDINAL: usize = 13;

fn digit(c: char) -> Option<char> {
    c.to_digit(10).map(|value| DIGITS[value as usize])
}

/// 二零二六. Anything but digits is left out.
pub fn digits(text: &str) -> String {
    text.chars().filter_map(digit).collect()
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
                ('2', 0 | 2) if index == 0 && place > 0 => words.push('两'),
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

/// The value of a Chinese number below a hundred.
pub fn value_of(words: &str) -> Option<u32> {
    (1..100).find(|value| cardinal(&value.to_string()) == words.replace('两', "二"))
}
