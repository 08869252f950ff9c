//! JSON as people type it, with errors that give the file, the line, the column and the fix.

mod typed;

use std::path::Path;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Fault, Result};

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse(&super::read_text(path)?, path)
}

/// `file` only names the text in errors. Comments and trailing commas are allowed.
pub fn parse<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    // With commas optional, a stray quote inside a point would silently split it in two.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    let place = |fault: Fault, offset| fault.file(file).within(text, offset);
    let tree = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
        .map_err(|error| place(syntax_fault(&error, text), error.range().start))?;
    let Some(value) = tree.value else {
        let fault = Fault::input("bad_json", "文件是空的");
        return Err(fault.file(file).hint("请补上内容，或删除这个文件").into());
    };
    T::deserialize(typed::Node(&value)).map_err(|misfit| {
        let fault = Fault::input(misfit.code, misfit.message).hint(misfit.hint);
        place(fault, misfit.offset.unwrap_or(0)).into()
    })
}

fn syntax_fault(error: &ParseError, text: &str) -> Fault {
    let found = text.get(error.range().start..).and_then(|rest| rest.trim_start().chars().next());
    let wanted = found.and_then(|mark| {
        let index = "，：“”‘’｛｝［］【】、；".chars().position(|other| other == mark)?;
        Some((mark, ",:\"\"\"\"{}[][],,".chars().nth(index)?))
    });
    if let Some((found, wanted)) = wanted {
        return Fault::input("bad_json", format!("这里用了中文标点 {found}"))
            .hint(format!("请改成英文的 {wanted} ；只有引号里面的文字才能用中文标点"));
    }
    let (message, hint) = match error.kind() {
        ParseErrorKind::ExpectedComma => {
            ("这里少了逗号", "请补上英文逗号；文字里面的引号要写成 “ ” 或 \\\"")
        }
        ParseErrorKind::ExpectedColonAfterObjectKey => ("名称后面少了冒号", "请补上英文冒号"),
        ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject => {
            ("括号没有闭合，内容可能不完整", "请补全后面的内容和 ] 或 }")
        }
        ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => {
            ("引号没有闭合，内容可能不完整", "请在这段文字的末尾补上英文引号 \"")
        }
        ParseErrorKind::String(_) => ("文字里有单独的反斜杠", "请把 \\ 写成 \\\\"),
        ParseErrorKind::NestingDepthExceeded => ("括号嵌套太深", "请检查这是不是正确的文件"),
        _ => ("这里不符合 JSON 的写法", "请检查附近的引号、逗号和括号；文字里面的引号要写成 “ ”"),
    };
    Fault::input("bad_json", message).hint(hint)
}

/// Indented, with a final line end, as an editor would save it.
pub fn to_bytes(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value)?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    super::write(path, &to_bytes(value)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        title: String,
        #[serde(default)]
        points: Vec<String>,
        kind: Option<Kind>,
        count: Option<u32>,
    }

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Kind {
        Cover,
    }

    fn fault(text: &str) -> (u32, u32, String) {
        let fault = Fault::of(&parse::<Sample>(text, Path::new("a.json")).unwrap_err());
        (fault.line.unwrap(), fault.column.unwrap(), fault.message + &fault.hint.unwrap())
    }

    #[test]
    fn typed_forms_read_as_the_clean_one() {
        let read = |text| parse::<Sample>(text, Path::new("a.json")).unwrap();
        let clean = read(r#"{"title":"甲","points":["71"],"kind":"cover","count":3}"#);
        let typed = "{\u{3000}\"Title\":\u{3000}\"甲\", // 注\n\"POINTS\":[71,],\"kind\":\" Cover\",\"count\":\"3\",}";
        assert_eq!(read(typed), clean);
        assert_eq!(read(r#"{"title":"甲","points":null}"#), read(r#"{"title":"甲"}"#));
    }

    #[test]
    fn chinese_punctuation_is_named_with_its_place() {
        let (line, column, text) = fault("{\n  \"title\": \"甲\"，\n  \"points\": []}");
        assert_eq!((line, column), (2, 15));
        assert!(text.contains("中文标点 ，") && text.contains("英文的 ,"), "{text}");
        let (line, column, text) = fault("{\"title\": “甲”}");
        assert_eq!((line, column), (1, 11));
        assert!(text.contains("中文标点 “"), "{text}");
    }

    #[test]
    fn a_misspelt_key_gets_the_nearest_name() {
        let (line, column, text) = fault("{\"title\": \"甲\",\n \"piont\": []}");
        assert_eq!((line, column), (2, 2));
        assert!(text.contains("piont") && text.contains("是不是 points"), "{text}");
    }

    #[test]
    fn a_stray_quote_never_splits_a_point() {
        assert_eq!(fault(r#"{"title":"甲","points":["他说""好"]}"#).0, 1);
    }

    #[test]
    fn a_wrong_kind_of_value_points_at_the_value() {
        let (line, _, text) = fault("{\"title\": \"甲\",\n\"points\": \"乙\"}");
        assert_eq!(line, 2);
        assert!(text.contains("列表"), "{text}");
    }
}
