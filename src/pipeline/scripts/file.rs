//! The shape of `scripts.json`. The doc comments on it are Chinese because they become the
//! published JSON Schema's descriptions.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Fault, Result};
use crate::pipeline::record::VERSION;
use crate::store::json;
use crate::units::SlideNumber;

/// 每一页的讲稿。
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scripts {
    /// 格式版本；不写即为 1。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    pub slides: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// WPS 里显示的页码。
    pub slide: SlideNumber,
    /// 这一页的固定标识，页面移动后讲稿靠它跟着走；不要修改。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default)]
    pub title: String,
    /// 页面上的文字，仅供写讲稿时参考。
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub text: Vec<String>,
    /// 这一页有几步动画，即讲稿里可以放几个【下一步】。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<usize>,
    /// 讲稿；留空则这一页静静停留几秒。
    pub script: String,
    /// 讲稿最初的来源。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// Where the words that a slide gives came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Outline,
    Notes,
    Model,
    SlideText,
}

impl Scripts {
    pub fn read(path: &Path) -> Result<Self> {
        let scripts: Self = json::read(path)?;
        if scripts.version.is_some_and(|version| version > VERSION) {
            return Err(Fault::newer_format(path).into());
        }
        Ok(scripts)
    }
}
