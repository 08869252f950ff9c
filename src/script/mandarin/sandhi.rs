//! How tones change in running speech: 一, 不, the third tone, and syllables said lightly.

use super::{Cell, JIEBA, text_of};
use crate::script::text::Words;

const DIGITS: &str = "零〇幺一二三四五六七八九";
/// After these, and before the next, 一 is an ordinal or a name and keeps its tone.
const ORDINAL_BEFORE: Words = Words("第 初 周 星期 礼拜 之 其 十 零 负");
const ORDINAL_AFTER: Words = Words(
    "月 号 楼 级 等奖 年级 季度 线 流 审 氧化 是 加 减 乘 除 比 等于 到 至 或 和 与 的 十 分之 点钟 把手",
);

pub fn apply(cells: &mut [Cell]) {
    for index in 0..cells.len() {
        let tone = match cells[index].character {
            '一' if said(cells, index, "yi", 1) => tone_of_yi(cells, index),
            '不' if said(cells, index, "bu", 4) => tone_of_bu(cells, index),
            _ => continue,
        };
        set(cells, index, tone);
    }
    let mut start = 0;
    while start < cells.len() {
        let word = cells[start].word.clone();
        start = word.end;
        third_tones_in_word(&mut cells[word]);
    }
    // From the right, so that a run of short words falls into pairs: 我也想买 is 2 3 2 3.
    for index in (1..cells.len()).rev() {
        if spoken(cells, index - 1) == Some(3) && spoken(cells, index) == Some(3) {
            set(cells, index - 1, 2);
        }
    }
    for index in 1..cells.len() {
        if !cells[index].fixed && is_light(cells, index) {
            set(cells, index, 5);
        }
    }
}

fn said(cells: &[Cell], index: usize, pinyin: &str, tone: u8) -> bool {
    let cell = &cells[index];
    !cell.fixed && cell.syllable.as_ref().is_some_and(|s| s.pinyin == pinyin && s.tone == tone)
}

fn spoken(cells: &[Cell], index: usize) -> Option<u8> {
    Some(cells.get(index)?.syllable.as_ref()?.spoken_tone)
}

fn set(cells: &mut [Cell], index: usize, tone: u8) {
    if let Some(syllable) = &mut cells[index].syllable {
        syllable.spoken_tone = tone;
    }
}

/// Whether the character stands between two of the same, as in 看一看 and 好不好.
fn between_twins(cells: &[Cell], index: usize) -> bool {
    let (Some(before), Some(after)) = (cells[..index].last(), cells.get(index + 1)) else {
        return false;
    };
    let repeated = index >= 2 && cells[index - 2].character == cells[index].character;
    before.character == after.character && after.syllable.is_some() && !repeated
}

fn tone_of_yi(cells: &[Cell], index: usize) -> u8 {
    let before = text_of(&cells[index.saturating_sub(2)..index]);
    let after = text_of(&cells[index + 1..cells.len().min(index + 4)]);
    let is_digit = |c| DIGITS.contains(c);
    let Some(next) = spoken(cells, index + 1) else { return 1 };
    let cell = &cells[index];
    let before_magnitude =
        after.starts_with(['百', '千', '万', '亿']) && !before.ends_with(['十', '第']);
    let decimal =
        after.strip_prefix('点').is_some_and(|rest| rest.starts_with(is_digit) && cell.figure)
            || cell.figure && before.ends_with('点') && cells[index - 1].figure;
    let in_date = before.ends_with('月') && after.starts_with('日');
    let ends_word = cell.word.len() > 1
        && cell.word.end == index + 1
        && !cell.figure
        && !Words("这 那 哪 每 另 某 同 上 下 前 后").ends(&before)
        || Words("统 唯 单 万").ends(&before) && cell.word.start < index && !before_magnitude;
    let bare = cell.figure && cells[index + 1].token != cell.token;
    let counted =
        bare || before.ends_with(is_digit) || after.starts_with(is_digit) || decimal || in_date;
    if counted
        || ends_word
        || !before_magnitude && (ORDINAL_BEFORE.ends(&before) || ORDINAL_AFTER.starts(&after))
    {
        1
    } else if between_twins(cells, index) && !cell.figure {
        5
    } else if next == 4 || after.starts_with('个') {
        2
    } else {
        4
    }
}

fn tone_of_bu(cells: &[Cell], index: usize) -> u8 {
    let word = &cells[index].word;
    // 不得不 and 不能不 are two negations, not a question.
    if between_twins(cells, index) && (word.start < index || word.end <= index + 2) {
        5
    } else if spoken(cells, index + 1) == Some(4) {
        2
    } else {
        4
    }
}

/// All but the last of a run rise (展览馆 is 2 2 3), unless the word is one syllable and then a
/// word of two (纸老虎 is 3 2 3).
fn third_tones_in_word(word: &mut [Cell]) {
    let is_word = |cells: &[Cell]| JIEBA.has_word(&text_of(cells));
    let all_third = word.len() == 3 && (0..3).all(|index| spoken(word, index) == Some(3));
    let first =
        usize::from(all_third && !word[0].figure && is_word(&word[1..]) && !is_word(&word[..2]));
    for index in first + 1..word.len() {
        if spoken(word, index - 1) == Some(3) && spoken(word, index) == Some(3) {
            set(word, index - 1, 2);
        }
    }
}

/// Syllables that have a tone in the dictionary and lose it here: 说说, 这个, 桌面上.
fn is_light(cells: &[Cell], index: usize) -> bool {
    let (before, cell) = (&cells[index - 1], &cells[index]);
    let ends_word = cell.word.end == index + 1;
    match cell.character {
        '个' => ends_word && "这那哪".contains(before.character),
        '里' => ends_word && "这那哪".contains(before.character),
        character => {
            character == before.character
                && "看想说试听找摸走算查读写做谈讲问聊数练猜瞧尝".contains(character)
                && cell.word == before.word
                && cell.word.len() == 2
        }
    }
}
