//! Finding what was asked for among a model's thoughts, fences and chatter.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// Where the answer proper starts, after any `<think>` block. Some servers drop the opening tag.
pub fn after_thoughts(text: &str) -> usize {
    const END: &str = "</think>";
    match text.find(END) {
        Some(at) if !text.trim_start().starts_with('{') => at + END.len(),
        None if text.trim_start().starts_with("<think>") => text.len(),
        _ => 0,
    }
}

/// The place of the longest JSON object in `text`. A broken one runs to the end of its code fence,
/// so that the parser can say what is wrong with it.
pub fn find_json(text: &str) -> Option<Range<usize>> {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\{\s*(?:["'“]|//|/\*|[A-Za-z]+\s*:)"#).expect("a constant"));
    let mut from = after_thoughts(text);
    let objects = std::iter::from_fn(|| {
        let start = OPENING.find_at(text, from)?.start();
        let rest = &text[start..];
        // What looks like more JSON after the closing brace means that the brace came too early.
        let whole = |&end: &usize| !rest[end..].trim_start().starts_with([',', ']', '}', '"']);
        let length = balanced_length(rest).filter(whole).or_else(|| rest.find("\n```"));
        from = start + length.unwrap_or(rest.len());
        Some(start..from)
    });
    objects.take(100).max_by_key(Range::len)
}

fn balanced_length(text: &str) -> Option<usize> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/|[{}]"#).expect("a constant")
    });
    let mut depth = 0;
    TOKEN.find_iter(text).find_map(|token| {
        depth += i32::from(token.as_str() == "{") - i32::from(token.as_str() == "}");
        (depth == 0).then_some(token.end())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Option<&str> {
        find_json(text).map(|range| &text[range])
    }

    #[test]
    fn the_object_is_found_among_thoughts_and_chatter() {
        let json = r#"{"a": "右括号 } 和 \" 都是文字", "b": {"c": 1}}"#;
        let thoughts = format!("<think>先试试 {json}，再加长 {json}</think>");
        let text = format!(
            "{thoughts}好的，格式是 {{\"a\": 1}}：\n```json\n{json}\n```\n需要{{修改}}吗？"
        );
        assert_eq!(find_json(&text).unwrap().start, text.rfind(json).unwrap());
        assert_eq!(found(&text), Some(json));
        assert_eq!(found("<think>{\"a\": 1}"), None);
    }

    #[test]
    fn an_early_brace_does_not_cut_the_object_short() {
        let text = r#"{"a": [{"b": 1}]}, {"b": 2}]}"#;
        assert_eq!(found(text), Some(text));
    }
}
