//! Where to break a run of words that is too long, for a subtitle line or for one breath.
//!
//! Every gap between words has a price, and short pieces have one too; the cheapest way through
//! is taken, so pieces come out balanced and end at punctuation where they can.

use std::ops::Range;

use super::Word;
use super::text::{Words, is_closer, is_han, is_opener, is_stop};

const NEVER: u64 = 100_000;
const INSIDE_TITLE: u64 = 3000;
const INSIDE_BRACKETS: u64 = 90;
const BETWEEN_WORDS: u64 = 400;
/// For a piece that is gone before it can be read.
const FLEETING: u64 = 250;
const PER_PIECE: u64 = 30;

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

/// Splits `words` into pieces whose `sizes` add up to at most `limit`, not counting what `spare`
/// says of a piece's last word. Only a single word can be longer.
pub fn split(
    words: &[Word],
    sizes: &[usize],
    limit: usize,
    spare: impl Fn(&Word) -> usize,
) -> Vec<Range<usize>> {
    let prices = prices(words);
    // For each end, the least price of the words before it and where their last piece starts.
    let mut best = vec![(0, 0); words.len() + 1];
    for end in 1..=words.len() {
        let (mut total, spare) = (0, spare(&words[end - 1]));
        best[end] = (u64::MAX, 0);
        for start in (0..end).rev() {
            total += sizes[start];
            let size = total.saturating_sub(spare);
            if size > limit && start + 1 < end {
                break;
            }
            let slack = (limit.saturating_sub(size) * 20 / limit) as u64;
            let fleeting = if slack >= 17 { FLEETING } else { 0 };
            let price = best[start].0 + prices[start] + PER_PIECE + slack * slack + fleeting;
            best[end] = best[end].min((price, start));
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

/// The price of a break before each word.
fn prices(words: &[Word]) -> Vec<u64> {
    let mut prices = vec![0];
    let (mut titles, mut brackets, mut quoted) = (0_u64, 0_u64, false);
    for pair in words.windows(2) {
        for c in pair[0].written.chars() {
            match c {
                '《' => titles += 1,
                '》' => titles = titles.saturating_sub(1),
                '"' => quoted = !quoted,
                _ if is_opener(c) => brackets += 1,
                _ if is_closer(c) => brackets = brackets.saturating_sub(1),
                _ => {}
            }
        }
        let at_quote = quoted && pair.iter().any(|word| word.written.starts_with('"'));
        let price = if at_quote { NEVER } else { price(&pair[0], &pair[1]) };
        prices.push(price + titles.min(1) * INSIDE_TITLE + brackets.min(1) * INSIDE_BRACKETS);
    }
    prices
}

fn price(left: &Word, right: &Word) -> u64 {
    let (before, after) = (left.written.trim_end(), right.written.trim_end());
    let (Some(last), Some(first)) = (before.chars().next_back(), after.chars().next()) else {
        return NEVER;
    };
    let spaced = left.written.ends_with(' ');
    let silent = right.sounds.is_empty();
    if is_opener(last) || is_closer(first) || silent && (is_stop(first) || first == '·') {
        return NEVER;
    }
    if left.sounds.is_empty() && is_stop(last) && !left.spoken.trim().is_empty() {
        return if last == '、' { 70 } else { 0 };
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
    } else if single(before) || single(after) {
        price += 50;
    }
    if PROCLITICS.has(before) {
        price += 130;
    }
    price
}
