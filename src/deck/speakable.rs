//! A slide's own lines as sentences that a voice can say, without addresses, code or ornaments.

use std::sync::LazyLock;

use regex::Regex;

const FULL_LINE: usize = 16;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:(?:https?|ftp)://|www\.)[!-~]+|[a-z0-9._-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
});
/// Comments and strings, where a listing may have Chinese in it.
static REMARK: LazyLock<Regex> = LazyLock::new(|| pattern(r#"//.*|/\*.*|\s#.*|"[^"]*"|“[^”]*”"#));
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"[{}]|\)\s*;|[=<>\[_].*;\s*$|^\s*(?:#\s*(?:include|define)|//|/\*|[$#] |>>>|\[\w+@|</?[a-zA-Z][^>]*>)",
        r"|^\s*(?:(?:def|class|for|if|elif|while) .*:|(?:import|from) [\w.]+(?: (?:import|as) .*)?|(?:int|return|using) .*;)\s*$",
        r"|^\s*(?:(?:void|int) )?[A-Za-z_][\w.]*(?: *= *[\w.]+)?\(.*\)\s*$|::|==|<<",
    ))
});
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[(（]?[\d一二三四五六七八九十a-z]+[.、)）]|[^\p{L}\d“(（])"));
static ARROW: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s*(?:-+>|[-=~]{3,}>?)\s*"));
static ORNAMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[\s•·*※→⇒\-–—]+[^\p{N}\p{L}\p{P}]*?(\D)|[\u{2500}-\u{2775}\u{2794}-\u{27bf}\u{2b00}-\u{2bff}\u{1f000}-\u{1faff}\p{Co}]|_{2,}",
    )
});

/// One answer for each line of a text box; `None` for a line with nothing to say.
pub fn sentences(lines: &[&str]) -> Vec<Option<String>> {
    let pieces = || lines.iter().flat_map(|line| line.lines());
    let listing = pieces().filter(|piece| is_code(piece)).count() * 3 > pieces().count();
    let said =
        |piece: &&str| !is_code(piece) && (!listing || has_chinese(&REMARK.replace_all(piece, "")));
    let mut lines: Vec<String> =
        lines.iter().map(|line| line.lines().filter(said).collect::<Vec<_>>().join(" ")).collect();
    for index in (1..lines.len()).rev() {
        if runs_on(&lines[index - 1], &lines[index]) {
            let rest = std::mem::take(&mut lines[index]);
            lines[index - 1] += &rest;
        }
    }
    lines.iter().map(|line| sentence(line)).collect()
}

/// Whether a sentence was broken with the Enter key where it reached the edge of its box.
fn runs_on(line: &str, next: &str) -> bool {
    line.chars().count() >= FULL_LINE
        && line.ends_with(|last: char| last.is_alphabetic() || "，、".contains(last))
        && has_chinese(line)
        && next.ends_with(['。', '；', '？', '！'])
        && !NUMBERED.is_match(next)
}

fn has_chinese(text: &str) -> bool {
    text.chars().any(|character| matches!(character, '\u{3400}'..='\u{9fff}'))
}

fn is_code(line: &str) -> bool {
    let bare = REMARK.replace_all(line, "");
    !has_chinese(&bare) && (CODE.is_match(&bare) || CODE.is_match(line))
}

fn sentence(line: &str) -> Option<String> {
    let line = ADDRESS.replace_all(line, "");
    let line = ORNAMENT.replace_all(&line, "$1");
    let line = ARROW.replace_all(&line, "，");
    let line =
        line.split_whitespace().collect::<Vec<_>>().join(" ").replace("（）", "").replace("()", "");
    let line = line.trim_matches([' ', '，', ',', '、']);
    // A bare number or a lone letter labels a drawing, but a quantity and a quiz's option are said.
    let letters = line.chars().filter(|c| c.is_alphabetic() || "%℃°".contains(*c)).count();
    let quantity = letters == 1 && line.starts_with(|c: char| c.is_ascii_digit());
    if letters < 2 && !quantity && !has_chinese(line) && !matches!(line, "A" | "B" | "C" | "D") {
        return None;
    }
    let ended = line
        .trim_end_matches(['”', '’', '"', '）', ')'])
        .ends_with(|c| "。！？；：….!?;:".contains(c));
    let stop = if ended {
        ""
    } else if has_chinese(line) {
        "。"
    } else {
        "."
    };
    Some(format!("{line}{stop}"))
}

#[cfg(test)]
mod tests {
    use super::sentences;

    fn said(lines: &[&str]) -> Vec<String> {
        sentences(lines).into_iter().flatten().collect()
    }

    #[test]
    fn lines_become_sentences() {
        let lines = [
            "● 先断电，",
            "- 再灭火！",
            "-5℃以下停用",
            "Use a fuse",
            "x",
            "12",
            "60V",
            "详见（https://a.cn/x?y=1）",
        ];
        assert_eq!(
            said(&lines),
            ["先断电。", "再灭火！", "-5℃以下停用。", "Use a fuse.", "60V.", "详见。"]
        );
    }

    #[test]
    fn a_sentence_that_was_wrapped_by_hand_is_one_sentence() {
        let wrapped = ["工作队列机制将中断处理程序的下半部交给一个内核线", "程去执行。"];
        assert_eq!(said(&wrapped), [wrapped.concat()]);
        assert_eq!(said(&[wrapped[0], "2. 另一条。"]).len(), 2);
    }

    #[test]
    fn a_listing_is_left_out_but_its_introduction_is_not() {
        let lines = [
            "第一个程序：",
            "#include <iostream>",
            "int main()",
            "{ // 入口",
            "cout << \"你好\";",
            "else",
            "}",
        ];
        assert_eq!(said(&lines), ["第一个程序："]);
        assert_eq!(
            said(&["调用 printf(x); 输出", "[root@host ~]# ls -l"]),
            ["调用 printf(x); 输出。"]
        );
    }
}
