//! Every setting, defined once. Values from the environment, the config file and a lesson are
//! checked by the same parser as flags. The doc comments are Chinese because `--help` shows them.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Parser;
use clap::builder::BoolishValueParser;
use serde::Serialize;

use super::{AvatarEngine, Tts, user_path};

#[derive(Debug, Clone, Default, Parser, Serialize)]
#[command(no_binary_name = true, about = None, long_about = None)]
#[serde(rename_all = "kebab-case")]
pub struct Options {
    /// 存放课程的文件夹，默认 ./zhike_output
    #[arg(long, value_name = "文件夹", value_parser = user_path)]
    pub output: Option<PathBuf>,

    /// 视频的目标时长（分钟）
    #[arg(long, value_name = "分钟", value_parser = within(0.5..=120.0), help_heading = "时长与外观")]
    pub minutes: Option<f64>,
    /// 课件主题，如 学院蓝（默认）、校园、党政红、科技、医护
    #[arg(long, value_name = "名称", help_heading = "时长与外观")]
    pub theme: Option<String>,
    /// 在学校自己的 PPTX 母版上制作
    #[arg(long, value_name = "文件", value_parser = user_path, help_heading = "时长与外观")]
    pub template: Option<PathBuf>,
    /// 封面上的校徽图片
    #[arg(long, value_name = "文件", value_parser = user_path, help_heading = "时长与外观")]
    pub logo: Option<PathBuf>,
    /// 封面上的教师姓名
    #[arg(long, value_name = "姓名", help_heading = "时长与外观")]
    pub teacher: Option<String>,
    /// 封面上的学校名称
    #[arg(long, value_name = "名称", help_heading = "时长与外观")]
    pub school: Option<String>,

    /// 对话模型：deepseek、qwen、hunyuan、zhipu、moonshot、ollama、llama.cpp；none 表示不用
    #[arg(long, value_name = "服务商", help_heading = "对话模型")]
    pub llm: Option<String>,
    /// OpenAI 兼容服务的地址
    #[arg(long, value_name = "网址", value_parser = url, help_heading = "对话模型")]
    pub llm_url: Option<String>,
    /// 模型名称
    #[arg(long, value_name = "名称", help_heading = "对话模型")]
    pub llm_model: Option<String>,

    /// 语音引擎：local（内置，默认）、cosyvoice 或 openai
    #[arg(
        long,
        value_name = "引擎",
        ignore_case = true,
        hide_possible_values = true,
        help_heading = "语音"
    )]
    pub tts: Option<Tts>,
    /// 语音服务的地址
    #[arg(long, value_name = "网址", value_parser = url, help_heading = "语音")]
    pub tts_url: Option<String>,
    /// 语音服务的模型；CosyVoice 填版本号 1、2 或 3
    #[arg(long, value_name = "名称", help_heading = "语音")]
    pub tts_model: Option<String>,
    /// 音色，见 zhike voice list
    #[arg(long, value_name = "名称", help_heading = "语音")]
    pub voice: Option<String>,
    /// 语速，0.5 到 2，默认 1
    #[arg(long, value_name = "倍数", value_parser = within(0.5..=2.0), help_heading = "语音")]
    pub speed: Option<f64>,

    /// 形象：zhike avatar list 里的名称，或视频、照片、图层文件夹
    #[arg(long, value_name = "名称或文件", value_parser = name_or_path, help_heading = "数字人（pro）")]
    pub avatar: Option<String>,
    /// 调整内置形象的发型、服装、眼镜和颜色，见 zhike avatar list
    #[arg(long, value_name = "项=值,…", help_heading = "数字人（pro）")]
    pub avatar_style: Option<String>,
    /// 位置：corner 右下角（默认）、circle 圆形、panel 侧栏
    #[arg(long, value_name = "位置", value_parser = ["corner", "circle", "panel"], ignore_case = true, hide_possible_values = true, help_heading = "数字人（pro）")]
    pub avatar_position: Option<String>,
    /// 不显示数字人的页码，如 3,5
    #[arg(long, value_name = "页码", value_parser = slide_numbers, help_heading = "数字人（pro）")]
    pub avatar_hide: Option<std::vec::Vec<u32>>,
    /// 数字人引擎：builtin（内置，默认）、duix 或 command
    #[arg(
        long,
        value_name = "引擎",
        ignore_case = true,
        hide_possible_values = true,
        help_heading = "数字人（pro）"
    )]
    pub avatar_engine: Option<AvatarEngine>,
    /// Duix 服务的地址
    #[arg(long, value_name = "网址", value_parser = url, help_heading = "数字人（pro）")]
    pub avatar_url: Option<String>,
    /// Duix 的数据文件夹，或命令行引擎所在的文件夹
    #[arg(long, value_name = "文件夹", value_parser = user_path, help_heading = "数字人（pro）")]
    pub avatar_folder: Option<PathBuf>,
    /// musetalk、sadtalker、latentsync，或写成 JSON 列表的命令
    #[arg(long, value_name = "命令", value_parser = arguments, help_heading = "数字人（pro）")]
    pub avatar_command: Option<std::vec::Vec<String>>,
    /// 引擎多少分钟没有进展就报错，默认 10；命令行引擎每段可用它的 6 倍
    #[arg(long, value_name = "分钟", value_parser = within(1.0..=600.0), help_heading = "数字人（pro）")]
    pub avatar_timeout: Option<f64>,

    /// 输出规格：default、wechat、mooc、contest-720p、contest-1080p，或自己的规格文件
    #[arg(long, value_name = "名称或文件", value_parser = name_or_path, help_heading = "成片")]
    pub preset: Option<String>,
    /// 把字幕印在画面上（默认）；--no-burn 不印
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), value_name = "true|false", hide_possible_values = true, overrides_with = "no_burn", help_heading = "成片")]
    pub burn: Option<bool>,
    /// 要点随讲解逐条出现（默认）；--no-reveal 关闭动画
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), value_name = "true|false", hide_possible_values = true, overrides_with = "no_reveal", help_heading = "成片")]
    pub reveal: Option<bool>,
    /// 加“AI生成”标识（有合成内容时默认）；--no-ai-label 不加
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = BoolishValueParser::new(), value_name = "true|false", hide_possible_values = true, overrides_with = "no_ai_label", help_heading = "成片")]
    pub ai_label: Option<bool>,
    /// 片头视频
    #[arg(long, value_name = "文件", value_parser = user_path, help_heading = "成片")]
    pub opening: Option<PathBuf>,
    /// 片尾视频
    #[arg(long, value_name = "文件", value_parser = user_path, help_heading = "成片")]
    pub closing: Option<PathBuf>,
    /// 背景音乐，讲话时自动压低
    #[arg(long, value_name = "文件", value_parser = user_path, help_heading = "成片")]
    pub music: Option<PathBuf>,

    /// 去掉这节课以前保存的某个选项，如 --unset music
    #[arg(long, value_name = "选项名", value_delimiter = ',')]
    #[serde(skip)]
    pub unset: Vec<String>,
    #[arg(long, hide = true)]
    #[serde(skip)]
    pub(super) no_burn: bool,
    #[arg(long, hide = true)]
    #[serde(skip)]
    pub(super) no_reveal: bool,
    #[arg(long, hide = true)]
    #[serde(skip)]
    pub(super) no_ai_label: bool,
}

impl Options {
    pub fn with_output(output: Option<PathBuf>) -> Self {
        Self { output, ..Self::default() }
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |typed| {
        let number = typed.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("应当是 {} 到 {} 之间的数", range.start(), range.end()))
    }
}

fn url(typed: &str) -> Result<String, &'static str> {
    match reqwest::Url::parse(typed.trim()) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            Ok(typed.trim().trim_end_matches('/').to_owned())
        }
        _ => Err("应当是以 http:// 或 https:// 开头的网址"),
    }
}

fn name_or_path(typed: &str) -> std::io::Result<String> {
    let path = user_path(typed)?;
    let is_path = typed.contains(['/', '\\']) || path.is_file();
    Ok(if is_path { path.to_string_lossy().into_owned() } else { typed.to_owned() })
}

fn slide_numbers(typed: &str) -> Result<Vec<u32>, &'static str> {
    let numbers = typed.split([',', '，', '、', ' ', '[', ']']).filter(|part| !part.is_empty());
    numbers.map(str::parse).collect::<Result<_, _>>().map_err(|_| "应当是用逗号隔开的页码，如 3,5")
}

fn arguments(typed: &str) -> Result<Vec<String>, &'static str> {
    if !typed.trim_start().starts_with('[') {
        return Ok(vec![typed.to_owned()]);
    }
    serde_json::from_str(typed).map_err(|_| r#"应当是 JSON 列表，如 ["python", "run.py"]"#)
}
