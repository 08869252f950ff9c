//! The commands and their arguments. The doc comments are Chinese because `--help` shows them.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::config::{Options, user_path};
use crate::pipeline::Phase;
use crate::skill::Host;

/// 智课工坊：把一个主题、一份文档或一份 PPT 做成有配音、有字幕的课程视频
#[derive(Parser)]
#[command(
    name = "zhike",
    version,
    after_help = "示例：
  zhike lite \"食品安全\" --from 教案.docx     用文档做一节课
  zhike basic --ppt 第1章.pptx               把自己的课件做成视频
  zhike pro \"食品安全\" --resume              给做好的课加上数字人
  zhike review \"食品安全\"                    在浏览器里修改讲稿、生成视频"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// 只在标准输出写一个 JSON 对象，从不等待输入
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// 从主题、文档或大纲做出课件、配音和字幕
    #[command(after_help = "示例：
  zhike lite \"食品安全\" --from 教案.docx --minutes 5
  zhike lite \"宿舍用电安全\" --outline 大纲.json --until slides
  zhike lite --resume")]
    Lite(Make),
    /// 把自己的课件（PPTX、PDF 或图片文件夹）做成视频
    #[command(after_help = "示例：
  zhike basic --ppt 第1章.pptx --until slides
  zhike basic \"电工基础 第1章\" --ppt 第1章.pptx --preset wechat")]
    Basic(Make),
    /// 同 lite 或 basic，再加上数字人
    #[command(after_help = "示例：
  zhike pro \"食品安全\" --from 教案.docx
  zhike pro --ppt 第1章.pptx --avatar-position circle")]
    Pro(Make),
    /// 在浏览器里查看和修改一节课
    Review {
        #[command(flatten)]
        which: Which,
        /// 本机端口，默认任选一个空闲的
        #[arg(long, value_name = "端口", default_value_t = 0, hide_default_value = true)]
        port: u16,
        /// 只给出网址，不打开浏览器
        #[arg(long)]
        no_open: bool,
    },
    /// 查看一节课或全部课程的进度
    Status(Which),
    /// 检查现在的设置所需要的一切是否正常
    Check {
        #[command(flatten)]
        options: Options,
    },
    /// 试听一句话，或查看它的读法
    #[command(after_help = "示例：
  zhike say \"着火了请拨打119\" -o 试听.wav
  zhike say \"六安【读：lu4 an1】\" --dry-run")]
    Say(Say),
    /// 按课程表或一个文件夹的课件批量制作
    Batch(Batch),
    /// 列出音色，或添加自己的声音
    #[command(subcommand)]
    Voice(VoiceCommand),
    /// 列出、预览或添加数字人形象
    #[command(subcommand)]
    Avatar(AvatarCommand),
    /// 安装、校验或打包供 AI 助手使用的技能
    #[command(subcommand)]
    Skill(SkillCommand),
    /// 查看或保存默认设置
    #[command(after_help = "示例：
  zhike config --llm deepseek          会询问密钥，并试一次连接
  zhike config --school 某某职业学院 --theme 校园
  zhike config --unset theme")]
    Config(Config),
    /// 清理缓存；不会动大纲、课件、讲稿、录音和成片
    Clean(Which),
    /// 输出命令行补全脚本
    Completions {
        #[arg(value_name = "SHELL")]
        shell: clap_complete::Shell,
    },
    /// Does the work of a run with `--time-limit`.
    #[command(hide = true)]
    Worker,
}

#[derive(Args, Default)]
pub struct Make {
    /// 课的主题，也是它的文件夹名
    #[arg(value_name = "主题")]
    pub topic: Option<String>,
    /// 大纲文件，或从 AI 对话网页复制下来的回答
    #[arg(long, value_name = "文件", value_parser = user_path)]
    pub outline: Option<PathBuf>,
    /// 来源文档（DOCX、PDF、Markdown、文本），可以有多个；已有大纲时用来核对
    #[arg(long, value_name = "文档", value_parser = user_path, num_args = 1..)]
    pub from: Vec<PathBuf>,
    /// 自己的课件：PPTX、PDF 或图片文件夹
    #[arg(long, value_name = "文件", value_parser = user_path, conflicts_with_all = ["outline", "from"])]
    pub ppt: Option<PathBuf>,
    /// 做到哪一步为止：outline 大纲、slides 课件和讲稿、video 视频（默认）
    #[arg(long, value_name = "阶段", hide_possible_values = true, ignore_case = true)]
    pub until: Option<Phase>,
    /// 按保存的来源和选项接着做；不写主题就是最近没做完的那节课
    #[arg(long)]
    pub resume: bool,
    /// 不停下来等待检查
    #[arg(long, short)]
    pub yes: bool,
    /// 在这么多秒内返回；没做完就在后台继续，退出码为 6
    #[arg(long, value_name = "秒")]
    pub time_limit: Option<u32>,
    /// 两处修改冲突时，以这个文件为准
    #[arg(long, value_name = "文件", value_parser = user_path)]
    pub keep: Vec<PathBuf>,
    /// 确认 --avatar 给出的肖像是本人的，或已得到本人同意
    #[arg(long)]
    pub consent: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Which {
    /// 课的主题
    #[arg(value_name = "主题")]
    pub topic: Option<String>,
    /// 存放课程的文件夹，默认 ./zhike_output
    #[arg(long, value_name = "文件夹", value_parser = user_path)]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Say {
    #[arg(value_name = "文本", required_unless_present = "file", allow_hyphen_values = true)]
    pub text: Option<String>,
    /// 每行一句的文本文件
    #[arg(long, value_name = "文件", value_parser = user_path, conflicts_with = "text")]
    pub file: Option<PathBuf>,
    /// 把声音存到这个 WAV 文件
    #[arg(short = 'o', value_name = "文件", value_parser = user_path)]
    pub wav: Option<PathBuf>,
    /// 只显示读法，不发声
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Batch {
    /// 课程表（XLSX 或 CSV），或放着课件的文件夹
    #[arg(value_name = "课程表", value_parser = user_path)]
    pub list: PathBuf,
    /// 做到哪一步为止：outline、slides、video（默认）
    #[arg(long, value_name = "阶段", hide_possible_values = true, ignore_case = true)]
    pub until: Option<Phase>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub struct Config {
    /// 对话模型的密钥；写 - 表示从标准输入读取
    #[arg(long, value_name = "密钥")]
    pub llm_key: Option<String>,
    /// 语音服务的密钥；写 - 表示从标准输入读取
    #[arg(long, value_name = "密钥")]
    pub tts_key: Option<String>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum VoiceCommand {
    /// 列出内置音色和自己添加的声音
    List,
    /// 保存一段自己的录音，供语音服务克隆
    Add {
        #[arg(value_name = "名称")]
        name: String,
        /// 一段安静环境下的录音
        #[arg(long, value_name = "文件", value_parser = user_path)]
        sample: PathBuf,
        /// 录音里说的话
        #[arg(long, value_name = "文本")]
        text: String,
        /// 确认这是本人的声音，或已得到本人同意
        #[arg(long)]
        consent: bool,
    },
}

#[derive(Subcommand)]
pub enum AvatarCommand {
    /// 列出内置形象和自己添加的形象
    List,
    /// 保存一段自己的视频或一张照片
    Add {
        #[arg(value_name = "名称")]
        name: String,
        /// 正对镜头的一段视频
        #[arg(long, value_name = "文件", value_parser = user_path, required_unless_present = "photo")]
        video: Option<PathBuf>,
        /// 一张正面照片
        #[arg(long, value_name = "文件", value_parser = user_path, conflicts_with = "video")]
        photo: Option<PathBuf>,
        /// 确认这是本人的肖像，或已得到本人同意
        #[arg(long)]
        consent: bool,
    },
    /// 把一个形象画成图片
    Preview {
        #[arg(value_name = "名称")]
        name: Option<String>,
        /// 存到这个 PNG 文件
        #[arg(short = 'o', value_name = "文件", value_parser = user_path)]
        png: Option<PathBuf>,
        #[command(flatten)]
        options: Box<Options>,
    },
}

#[derive(Subcommand)]
pub enum SkillCommand {
    /// 把三个技能装给 AI 助手
    Install {
        /// workbuddy（默认）、codebuddy、claude、openclaw 或 agents
        #[arg(
            long,
            value_name = "助手",
            default_value = "workbuddy",
            hide_default_value = true,
            hide_possible_values = true
        )]
        host: Host,
    },
    /// 校验一个技能文件夹，或放着多个技能的文件夹；不写则校验内置的
    Validate {
        #[arg(value_name = "文件夹", value_parser = user_path)]
        folder: Option<PathBuf>,
    },
    /// 校验后把每个技能打成 zip
    Package {
        /// 技能所在的文件夹；不写则打包内置的
        #[arg(value_name = "文件夹", value_parser = user_path)]
        folder: Option<PathBuf>,
        /// zip 存放的文件夹，默认当前文件夹
        #[arg(long, value_name = "文件夹", value_parser = user_path, default_value = ".", hide_default_value = true)]
        output: PathBuf,
        /// 把 zhike 程序也放进去
        #[arg(long)]
        with_binary: bool,
    },
}
