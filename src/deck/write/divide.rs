//! A script's share in laying out slides: divided along with a split slide, and paced for a quiz.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::outline::{Quiz, Slide};

const NEXT: &str = "【下一步】";
const WAIT: &str = "【停顿3秒】";
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:[。！？；!?\n]|\.\s)[。！？!?”’」』）\s]*(?:【停顿[^】]*】)?").expect("valid")
});
static ANSWER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"答案\s*(?:就是|应该是|是|为|选|[：:，,A-H])|揭晓|公布答案|正确的?(?:选项|做法|说法)是|(?:^|应该|应当|所以|要|应)选择?\s*[A-H]|(?i:answer is)").expect("valid")
});

/// Pieces that join up to `text` again; a step mark always begins one.
fn sentences(text: &str) -> Vec<&str> {
    let ends = SENTENCE_END.find_iter(text).map(|found| found.end());
    let cuts: BTreeSet<_> =
        ends.chain(text.match_indices(NEXT).map(|(at, _)| at)).chain([0, text.len()]).collect();
    cuts.iter().zip(cuts.iter().skip(1)).map(|(start, end)| &text[*start..*end]).collect()
}

/// A long text cut near its middle, at the strongest punctuation there is.
pub fn halves(text: &str) -> Option<[String; 2]> {
    let characters: Vec<_> = text.chars().collect();
    let middle = characters.len() / 2;
    let near = |marks: &str| {
        let after_mark =
            |at: &usize| marks.contains(characters[at - 1]) && !"”’）".contains(characters[*at]);
        (middle / 2..middle + middle / 2).filter(after_mark).min_by_key(|at| at.abs_diff(middle))
    };
    let cut =
        (middle >= 10).then(|| near("。！？；").or_else(|| near("，、 ")).unwrap_or(middle))?;
    Some([&characters[..cut], &characters[cut..]].map(|half| half.iter().collect()))
}

fn pairs(text: &str) -> BTreeSet<[char; 2]> {
    let characters: Vec<_> = text.chars().collect();
    characters
        .windows(2)
        .map(|pair| [pair[0], pair[1]])
        .filter(|pair| pair.iter().all(|c| c.is_alphanumeric()))
        .collect()
}

/// One script for each part (given with its number of clicks). Sentences keep their order, and each
/// goes to the part whose words it shares, or whose click its step mark is. A part that no sentence
/// is left for has an empty script, so its own text is read.
pub fn among(script: &str, parts: &[(Slide, usize)]) -> Vec<String> {
    if parts.len() == 1 {
        return vec![script.to_owned()];
    }
    let sentences = sentences(script);
    let words: Vec<_> = parts.iter().map(|(slide, _)| pairs(&slide.texts().join("\n"))).collect();
    let owners: Vec<_> =
        parts.iter().enumerate().flat_map(|(part, (_, clicks))| vec![part; *clicks]).collect();
    let mut owners = (script.matches(NEXT).count() == owners.len()).then(|| owners.into_iter());
    // best[p] is the best score with the latest sentence on part p; came[s][p] is the part before.
    let mut best: Vec<f32> = (0..parts.len()).map(|part| part as f32 * -SKIP).collect();
    let mut came = Vec::new();
    for (index, sentence) in sentences.iter().enumerate() {
        let marked =
            owners.as_mut().filter(|_| sentence.starts_with(NEXT)).and_then(Iterator::next);
        let along = (index as f32 + 0.5) / sentences.len() as f32;
        let scores = affinity(sentence, &words, along, marked);
        let (mut arrival, mut from) = ((f32::MIN, 0), Vec::new());
        for part in 0..parts.len() {
            let stay = (best[part], part);
            // A sentence that names nothing on a part is unlikely to open it.
            let opening = (arrival.0 - if scores[part] > 0.0 { 0.0 } else { 0.3 }, arrival.1);
            let (score, origin) = if index > 0 && opening.0 > stay.0 { opening } else { stay };
            arrival = if arrival.0 - SKIP > stay.0 { (arrival.0 - SKIP, arrival.1) } else { stay };
            best[part] = score + scores[part];
            from.push(origin);
        }
        came.push(from);
    }
    let total = |part: &usize| best[*part] - (parts.len() - 1 - part) as f32 * SKIP;
    let mut part = (0..parts.len()).max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0);
    let mut scripts = vec![String::new(); parts.len()];
    for (sentence, from) in sentences.iter().zip(&came).rev() {
        scripts[part].insert_str(0, sentence);
        part = from[part];
    }
    scripts.iter().map(|script| script.trim().to_owned()).collect()
}

/// The cost of leaving a part without any sentence.
const SKIP: f32 = 1.5;

/// How well a sentence suits each part; `along` is its place in the script, from 0 to 1.
fn affinity(
    sentence: &str,
    words: &[BTreeSet<[char; 2]>],
    along: f32,
    marked: Option<usize>,
) -> Vec<f32> {
    let count = words.len() as f32;
    let place = |part: usize| {
        if marked == Some(part) {
            1000.0
        } else {
            -0.2 * ((part as f32 + 0.5) / count - along).abs()
        }
    };
    let mut scores: Vec<_> = (0..words.len()).map(place).collect();
    for pair in pairs(sentence) {
        let holders: Vec<_> =
            (0..words.len()).filter(|part| words[*part].contains(&pair)).collect();
        holders.iter().for_each(|part| scores[*part] += 1.0 / holders.len() as f32);
    }
    scores
}

/// A quiz's script with a wait and then the click, just before it gives the answer. A script that
/// is empty becomes the quiz read aloud, because plain reading would not wait.
pub fn paced(script: &str, quiz: &Quiz) -> String {
    let sentence = |text: &str| match text.trim() {
        "" => String::new(),
        text if text.ends_with(['。', '？', '！', '?', '!', '.']) => text.to_owned(),
        text => format!("{text}。"),
    };
    let found = script.rfind(NEXT).or_else(|| {
        let all = sentences(script);
        let index = all
            .iter()
            .position(|sentence| ANSWER.is_match(sentence) && !sentence.contains(['？', '?']))?;
        Some(all[..index].iter().map(|sentence| sentence.len()).sum())
    });
    let (before, after) = script.split_at(found.unwrap_or(script.len()));
    let mut asking = before.replace(NEXT, "");
    if asking.trim().is_empty() {
        let options = quiz.choices().map(|(letter, text)| sentence(&format!("{letter}，{text}")));
        asking = std::iter::once(sentence(&quiz.question)).chain(options).collect();
    }
    let answering = match after.trim_start_matches(NEXT) {
        "" => {
            let answer = quiz.named_answer();
            sentence(&format!("答案是{answer}")) + &sentence(&quiz.explanation)
        }
        own => own.to_owned(),
    };
    let waits = asking
        .trim_end()
        .strip_suffix('】')
        .and_then(|rest| rest.rsplit_once('【'))
        .is_some_and(|(_, mark)| mark.starts_with("停顿"));
    [asking.as_str(), if waits { "" } else { WAIT }, NEXT, &answering].concat()
}
