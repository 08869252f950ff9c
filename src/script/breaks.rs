//! Where to break a run of words that is too long, for a subtitle line or for one breath.
//!
//! Every gap between words has a price, and short pieces have one too; the cheapest way through
//! is taken, so pieces come out balanced and end at punctuation where they can.

use std::ops::Range;

use super::text::{Words, is_closer, is_han, is_opener, is_stop};
use super::{Word, brackets, mandarin};

const NEVER: u64 = 100_000;
const INSIDE_TITLE: u64 = 3000;
/// Inside brackets or quotes that would fit in one piece, and inside longer ones.
const INSIDE_REMARK: u64 = 1000;
const INSIDE_BRACKETS: u64 = 90;
const BETWEEN_WORDS: u64 = 400;
const BESIDE_BRACKETS: u64 = 150;
const BETWEEN_ITEMS: u64 = 90;
/// For a piece that passes a stop and then ends at a weaker one: `产生，如大米`.
const STRAY: u64 = 120;
/// For a piece that opens a bracket after its start and does not close it.
const LEFT_OPEN: u64 = 500;
/// For a piece that is gone before it can be read.
const FLEETING: u64 = 250;
const PER_PIECE: u64 = 30;
/// No piece holds more.
const MOST_WORDS: usize = 100;

/// As jieba tags them.
const NOUNS: Words = Words("n nr ns nt nz vn an j l");
const ATTRIBUTES: Words = Words("a b h");

/// These lean on the word before them.
const ENCLITICS: Words = Words(
    "的 地 得 了 着 过 吗 呢 吧 啊 呀 们 等 等等 上 下 中 里 内 外 时 后 前 者 性 化 率 器 法 儿 \
     之间 之前 之后 以上 以下 以内 以后 以前 左右 起来 出来 下来 下去 一下 里面 上面 下面 的话 时候",
);
/// These lead into the word after them.
const PROCLITICS: Words = Words(
    "和 与 及 或 或者 以及 并 并且 而 而且 但 但是 把 被 对 对于 从 向 给 由 在 用 按 按照 根据 通过 \
     为了 将 让 不 没 很 最 更 第 每 各 该 本 这 那 就 才 也 都 还 再 要 能 可以 应当 应该 必须 不得 \
     a an the of to in on at for with by from and or but that which when if because",
);

/// The gap before a word.
struct Gap {
    price: u64,
    /// The part of the price that the brackets around it add.
    inside: u64,
    /// The punctuation before it, unless that is inside a short remark.
    stop: Stop,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    None,
    Item,
    Clause,
}

/// Splits `words` into pieces that fit. `measure` gives the size of some words, and the most that
/// it may be. Only a single word can be longer.
pub fn split(words: &[Word], measure: impl Fn(&[Word]) -> (usize, usize)) -> Vec<Range<usize>> {
    let fits = |piece: &[Word]| {
        // The count spares measuring every level of a deep nest of brackets.
        piece.len() <= MOST_WORDS && matches!(measure(piece), (size, limit) if size <= limit)
    };
    if !words.is_empty() && fits(words) {
        return vec![0..words.len(); 1];
    }
    let gaps = gaps(words, fits);
    // For each end, the least price of the words before it and where their last piece starts.
    let mut best = vec![(0, 0); words.len() + 1];
    for end in 1..=words.len() {
        best[end] = (u64::MAX, 0);
        let mut passed = Stop::None;
        for start in (0..end).rev() {
            let (size, limit) = measure(&words[start..end]);
            if size > limit && start + 1 < end {
                break;
            }
            let slack = (limit.saturating_sub(size) * 20 / limit) as u64;
            let fleeting = if slack >= 17 { FLEETING } else { 0 };
            let stray = |at: usize| if passed > gaps[at].stop { STRAY } else { 0 };
            let open = if gaps[end].inside > gaps[start + 1].inside { LEFT_OPEN } else { 0 };
            let shape = slack * slack + fleeting + open + stray(end) + stray(start) / 2;
            let price = best[start].0 + gaps[start].price + PER_PIECE + shape;
            best[end] = best[end].min((price, start));
            passed = passed.max(gaps[start].stop);
        }
    }
    let mut pieces = Vec::new();
    let mut end = words.len();
    while end > 0 {
        pieces.push(best[end].1..end);
        end = best[end].1;
    }
    pieces.reverse();
    pieces
}

/// One before each word, and one after the last.
fn gaps(words: &[Word], fits: impl Fn(&[Word]) -> bool) -> Vec<Gap> {
    // What brackets add to the price from each gap on, and what they cease to add.
    let (mut added, mut ceased) = (vec![0; words.len() + 1], vec![0; words.len() + 1]);
    let mut at_mark = vec![false; words.len() + 1];
    for pair in brackets::pairs(words.iter().map(|word| word.written.as_str())) {
        let Range { start, end } = pair.words;
        let price = match fits(&words[start..end]) {
            _ if pair.is_title => INSIDE_TITLE,
            true => INSIDE_REMARK,
            false => INSIDE_BRACKETS,
        };
        added[start + 1] += price;
        ceased[end] += price;
        // A straight quote shows only by its pair which side it belongs to.
        (at_mark[start + 1], at_mark[end - 1]) = (true, true);
    }
    let mut inside = 0;
    let gap = |at: usize| {
        inside = inside + added[at] - ceased[at];
        let price = match at {
            _ if at == 0 || at == words.len() => 0,
            _ if at_mark[at] => NEVER,
            _ => price(&words[..at], &words[at]),
        };
        let stop = match price {
            _ if inside >= INSIDE_REMARK => Stop::None,
            0 => Stop::Clause,
            1..=BESIDE_BRACKETS => Stop::Item,
            _ => Stop::None,
        };
        Gap { price: price + inside, inside, stop }
    };
    (0..=words.len()).map(gap).collect()
}

/// The punctuation that `words` end in, before any closing quote.
fn final_stop(words: &[Word]) -> Option<char> {
    let word = words.iter().rev().take(3).find(|word| !word.written.starts_with(is_closer))?;
    let heard = word.sounds.is_empty() && !word.spoken.trim().is_empty();
    word.written.trim_end().chars().next_back().filter(|&last| heard && is_stop(last))
}

/// Whether two words are likely to name one thing: 网络诈骗, 有关规定, 50g 清水.
fn is_compound(first: &str, second: &str) -> bool {
    let is = |tags: Words, word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit()) || tags.has(mandarin::part_of_speech(word))
    };
    is(NOUNS, second) && (is(NOUNS, first) || is(ATTRIBUTES, first))
}

fn price(so_far: &[Word], right: &Word) -> u64 {
    let left = &so_far[so_far.len() - 1];
    let (before, after) = (left.written.trim_end(), right.written.trim_end());
    let (Some(last), Some(first)) = (before.chars().next_back(), after.chars().next()) else {
        return NEVER;
    };
    let spaced = left.written.ends_with(' ');
    let silent = right.sounds.is_empty();
    if is_opener(last) || is_closer(first) || silent && (is_stop(first) || first == '·') {
        return NEVER;
    }
    if let Some(stop) = final_stop(so_far).filter(|_| last != '》') {
        return if stop == '、' { BETWEEN_ITEMS } else { 0 };
    }
    if first == '（' || last == '）' && is_han(first) && !ENCLITICS.has(after) {
        return BESIDE_BRACKETS;
    }
    let decorates = silent && !spaced && !is_opener(first);
    let numbered = last.is_numeric() && !is_opener(first)
        || !left.sounds.is_empty() && left.spoken.ends_with('、');
    let in_number = !spaced && "/.:-".contains(last) && first.is_numeric();
    if numbered || in_number || decorates || last == '·' {
        return INSIDE_TITLE;
    }
    if !is_han(last) && !is_han(first) && !is_closer(last) && !is_opener(first) {
        // Inside a formula, an address or a name such as Microsoft PowerPoint.
        if !spaced {
            return BETWEEN_WORDS
                * if last.is_alphanumeric() && first.is_alphanumeric() { 8 } else { 2 };
        }
        if first.is_uppercase() || first.is_numeric() {
            return BETWEEN_WORDS * 2;
        }
    }
    let single = |word: &str| word.chars().count() == 1 && word.starts_with(is_han);
    let mut price = BETWEEN_WORDS;
    if ENCLITICS.has(after) {
        price += 500;
    } else if spaced && is_han(last) && is_han(first) {
        price -= 360;
    } else if PROCLITICS.has(after) || is_opener(first) {
        price -= 70;
    } else if ENCLITICS.has(before) || is_closer(last) {
        price -= 50;
    } else if single(before) || single(after) || is_compound(before, after) {
        price += 110;
    }
    if PROCLITICS.has(before) {
        price += 180;
    }
    price
}
