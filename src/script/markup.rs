//! Takes the three marks and Markdown out of a script, leaving the text that is shown.
//!
//! This is no Markdown parser on purpose: `a<b>c`, `C:\new` and `3*4*5` are text, so only the
//! decoration that a chat model leaves in a script is removed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::latex;
use super::text::{fold, is_han, pattern};
use crate::documents::numerals;
use crate::units::Samples;

#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    Pause(Samples),
    Step,
    Reading(String),
}

/// One line of a script. Places in it are byte offsets.
#[derive(Debug, Default)]
pub struct Line {
    pub text: String,
    pub marks: Vec<(usize, Mark)>,
    /// What was written as LaTeX, where every sign is mathematics.
    pub formulas: Vec<Range<usize>>,
}

static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:#{2,6} *|# +|> +|[-*+] +(?:\[[ xX]\] +)?|[•·●○◆◇■□▪▶►➢➤✓✔☑★☆※\u{F000}-\u{F0FF}] *))+",
    )
});
static RULE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?:```|~~~)[a-zA-Z+#]*|[-*_= ]{3,}|\|[-:| ]+|#+|[-*+>])$"));
static INLINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"`(?<code>[^`]+)`|!\[[^\[\]]*\]\([^()]*\)|\[(?<link>[^\[\]]+)\]\((?:https?:|#|\./)[^()]*\)",
        r"|\*\*\*(?<both>[^*]+)\*\*\*|\*\*(?<strong>[^*]+(?:\*[^*]+)*)\*\*|__(?<under>[^_]+)__",
        r"|~~(?<struck>[^~]+)~~|\*(?<slanted>[^* ](?:[^*]*[^* ])?)\*"
    ))
});
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"【 *(?:(?<step>下一步)|读 *[:：](?<reading>[^【】]*)",
        r"|停顿 *[:：]? *(?:(?<length>[0-9０-９.．]+|[半一二两三四五六七八九十]+) *(?<unit>秒钟?|[sS]|毫秒|分钟)?)?) *】",
        r"|\$\$(?<display>[^$【]+)\$\$|\\\((?<round>[^【]{1,400}?)\\\)|\\\[(?<square>[^【]{1,400}?)\\\]",
        r"|\$(?<inline>[^$【，。]{1,400})\$"
    ))
});

pub fn lines(text: &str) -> Vec<Line> {
    let breaks = ['\n', '\r', '\u{B}', '\u{C}', '\u{2028}', '\u{2029}'];
    text.split(breaks).map(|line| take_marks(&undecorated(line))).collect()
}

fn undecorated(line: &str) -> String {
    let invisible =
        |c: char| c.is_control() || "\u{AD}\u{200B}\u{200E}\u{200F}\u{2060}\u{FEFF}".contains(c);
    let spaced = line.chars().map(|c| if c.is_whitespace() { ' ' } else { c });
    let line: String = spaced.filter(|&c| !invisible(c)).collect();
    let line = line.trim();
    if RULE.is_match(line) {
        return String::new();
    }
    // A step mark often stands before a list item's dash.
    let item = line.trim_start_matches("【下一步】");
    let steps = &line[..line.len() - item.len()];
    let item = BLOCK.replace(item.trim_start(), "");
    let item =
        item.strip_prefix(['-', '*', '#']).filter(|rest| starts_prose(rest)).unwrap_or(&item);
    let cells = item.strip_prefix('|').and_then(|row| row.strip_suffix('|'));
    let row = cells.map(|row| {
        row.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("，")
    });
    steps.to_owned() + &without_emphasis(row.as_deref().unwrap_or(item))
}

/// Whether a dash or a hash before `rest` is a list mark typed without its space.
fn starts_prose(rest: &str) -> bool {
    rest.starts_with(is_han) && !rest.contains('*') && !rest.starts_with('号')
}

fn without_emphasis(line: &str) -> String {
    let replace = |found: &Captures| {
        let whole = found.get_match();
        let Some(inner) = found.iter().skip(1).flatten().next().map(|inner| inner.as_str()) else {
            return String::new();
        };
        let operand = |c: char| c.is_ascii_alphanumeric() || ")）".contains(c);
        let (before, after) = (&line[..whole.start()], &line[whole.end()..]);
        let between_operands = before.ends_with(operand) && inner.starts_with(operand);
        let is_text = if found.name("slanted").is_some() {
            // 长*宽*高 and `*p = *q` are not emphasis.
            let one_word = inner.chars().count() == 1 && after.starts_with(is_han);
            between_operands || one_word || before.ends_with('=') || after.starts_with(operand)
        } else if found.name("under").is_some() {
            inner.is_ascii() || before.ends_with('_') || after.starts_with('_')
        } else {
            found.name("strong").is_some() && between_operands && after.starts_with(operand)
        };
        match found.name("code") {
            _ if is_text => whole.as_str().to_owned(),
            Some(_) => inner.to_owned(),
            None => without_emphasis(inner),
        }
    };
    INLINE.replace_all(line, replace).into_owned()
}

fn take_marks(source: &str) -> Line {
    let mut line = Line::default();
    let mut rest = source;
    // Most lines have no mark, and then the pattern need not even be compiled.
    let marked = source.contains(['【', '$', '\\']);
    while let Some(found) = marked.then(|| MARK.captures(rest)).flatten() {
        let whole = found.get_match();
        line.text += &rest[..whole.start()];
        let start = line.text.len();
        let mut end = whole.end();
        if whole.as_str().starts_with('【') {
            line.marks.push((start, mark(&found)));
        } else {
            let source = found.iter().skip(1).flatten().next().map_or("", |inner| inner.as_str());
            if found.name("inline").is_some() && !latex::is_formula(source, &rest[end..]) {
                line.text.push('$');
                end = whole.start() + 1;
            } else {
                line.text += &latex::to_symbols(source);
                line.formulas.push(start..line.text.len());
            }
        }
        rest = &rest[end..];
    }
    line.text += rest;
    line
}

fn mark(found: &Captures) -> Mark {
    if found.name("step").is_some() {
        return Mark::Step;
    }
    if let Some(reading) = found.name("reading") {
        return Mark::Reading(reading.as_str().trim().to_owned());
    }
    let length: String =
        found.name("length").map_or("1", |m| m.as_str()).chars().map(fold).collect();
    let count = match length.as_str() {
        "半" => 0.5,
        length => numerals::value(length).unwrap_or(1.0),
    };
    let unit = match found.name("unit").map(|unit| unit.as_str()) {
        Some("毫秒") => 1.0,
        Some("分钟") => 60_000.0,
        _ => 1000.0,
    };
    Mark::Pause(Samples::from_millis((count * unit).round().min(1e12) as u64))
}
