//! A slide's own lines as sentences that a voice can say, without addresses, code or ornaments.

use std::sync::LazyLock;

use regex::Regex;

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
    lines
        .iter()
        .map(|line| sentence(&line.lines().filter(said).collect::<Vec<_>>().join(" ")))
        .collect()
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
    let line =
        line.split_whitespace().collect::<Vec<_>>().join(" ").replace("（）", "").replace("()", "");
    let line = line.trim_end_matches([' ', '，', ',', '、']);
    // A lone letter or number labels a drawing.
    if !has_chinese(line) && line.chars().filter(|character| character.is_alphabetic()).count() < 2
    {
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
            "A",
            "12",
            "详见（https://a.cn/x?y=1）",
        ];
        assert_eq!(
            said(&lines),
            ["先断电。", "再灭火！", "-5℃以下停用。", "Use a fuse.", "详见。"]
        );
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
