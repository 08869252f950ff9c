//! An outline from a file: plain JSON, or a chat page's answer just as it was pasted.

use std::path::Path;

use super::Outline;
use crate::error::{Fault, Result};
use crate::services::chat::find_json;
use crate::store;

const NEWEST_VERSION: u32 = 1;

pub fn read(path: &Path) -> Result<Outline> {
    let text = store::read_text(path)?;
    let json = without_chatter(&text).ok_or_else(|| {
        Fault::input("not_an_outline", "文件里没有 JSON 格式的大纲")
            .hint("如果是 AI 的回答，请把它完整地复制进来；如果是普通文档，请改用 --from")
            .file(path)
    })?;
    // Asked first, because a newer format's new keys would be reported as misspelt.
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }
    if store::json::parse::<Versioned>(&json, path)?.version.is_some_and(|v| v > NEWEST_VERSION) {
        return Err(Fault::newer_format(path).into());
    }
    store::json::parse(&json, path)
}

/// The JSON alone, at the line and column where it stands in `text`.
pub(super) fn without_chatter(text: &str) -> Option<String> {
    let start = text.trim_start();
    if start.is_empty()
        || start.starts_with('｛')
        || start.starts_with('[') && start.trim_end().ends_with(']')
    {
        return Some(text.to_owned());
    }
    let json = find_json(text)?;
    let blank = text[..json.start].chars().map(|c| if c == '\n' { c } else { ' ' });
    Some(blank.chain(text[json].chars()).collect())
}
