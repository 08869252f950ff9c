//! Everything that is no word and no number: operators, Greek letters and punctuation.

use super::place::{Place, Said, ends_operand, is_symbol, starts_operand};
use super::{ambiguous, figures};
use crate::script::text::{
    entries, first_chars, is_closer, is_han, is_latin, is_opener, is_stop, leading,
};

const SIGNS: &str = include_str!("../../../assets/readings/signs.txt");

pub fn read(place: &Place) -> Said {
    let sign = first_chars(place.rest, 1);
    let first = sign.chars().next().unwrap_or(' ');
    let run = first_chars(leading(place.rest, |c| c == first), 12);
    figures::power(place)
        .or_else(|| figures::numeral(place, sign))
        .or_else(|| repeated(place, first, run))
        .or_else(|| listed(place).filter(|said| said.length > sign.len()))
        .or_else(|| ambiguous::words(place, first).map(|words| Said::new(sign.len(), words)))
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
