//! The shape of `outline.json`. The doc comments are Chinese because they become the published
//! JSON Schema's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// 一节课的大纲。
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    /// 格式版本；不写即为 1。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// 课题。
    pub title: String,
    /// 封面上的副标题。
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subtitle: String,
    /// 每一页，含封面。
    pub slides: Vec<Slide>,
}

/// 一页幻灯片；只有标题是必填的。
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Slide {
    /// 版式；不写则按内容选择。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    pub title: String,
    /// 标题下面的一行小字。
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subtitle: String,
    /// 要点；“小标题：说明”的写法会突出小标题。
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<String>,
    /// 并排对比的几栏（compare）。
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Column>,
    /// 关键数字（figures）。
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// 表格，第一行是表头（table）。
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<Chart>,
    /// 图片的路径，相对于大纲文件所在的文件夹（picture）。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<Quote>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quiz: Option<Quiz>,
    /// 图标名；不写则按内容选择。
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub icon: Option<String>,
    /// 讲稿：老师对学生说的话。
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub script: String,
    /// 这一页依据的原文。
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub passage: String,
    /// 已经核对过、不必再提示的检查项（错误或警告的代码，或被提示的那段文字）。
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accept: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    Cover,
    Agenda,
    Section,
    Bullets,
    Steps,
    Compare,
    Figures,
    Table,
    Chart,
    Timeline,
    Picture,
    Quote,
    Quiz,
    Summary,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub title: String,
    #[serde(default)]
    pub points: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// 数字连同单位，如“96.5%”。
    pub value: String,
    pub label: String,
}

/// 可以在 WPS 里编辑数据的图表（chart）。
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    pub kind: ChartKind,
    pub categories: Vec<String>,
    pub series: Vec<Series>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub unit: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChartKind {
    Bar,
    Line,
    Pie,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Series {
    pub name: String,
    /// 每个类别一个数。
    pub values: Vec<f64>,
}

/// 一段引文（quote）。
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quote {
    pub text: String,
    /// 出处。
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub by: String,
}

/// 一道选择题（quiz）。
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quiz {
    pub question: String,
    pub options: Vec<String>,
    /// 正确选项的字母，如“B”；多选如“AC”。
    pub answer: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub explanation: String,
}

impl Slide {
    /// Every piece of text that the slide shows, title first.
    pub fn texts(&self) -> Vec<&str> {
        let mut texts = vec![&self.title, &self.subtitle];
        texts.extend(&self.points);
        texts.extend(self.columns.iter().flat_map(|c| std::iter::once(&c.title).chain(&c.points)));
        texts.extend(self.figures.iter().flat_map(|figure| [&figure.value, &figure.label]));
        texts.extend(self.table.iter().flatten());
        if let Some(chart) = &self.chart {
            texts.extend(chart.categories.iter().chain(chart.series.iter().map(|s| &s.name)));
        }
        texts.extend(self.quote.iter().flat_map(|quote| [&quote.text, &quote.by]));
        if let Some(quiz) = &self.quiz {
            texts.extend(
                [&quiz.question].into_iter().chain(&quiz.options).chain([&quiz.explanation]),
            );
        }
        texts.into_iter().map(String::as_str).filter(|text| !text.is_empty()).collect()
    }
}
