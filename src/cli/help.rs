//! Puts clap's own English, in help and in usage errors, into Chinese.

use std::error::Error;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory};
use serde_json::json;

use super::args::Cli;
use super::reply::Reply;
use crate::error::Fault;

pub fn command() -> Command {
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help).help("显示帮助");
    let version = Arg::new("version").short('V').long("version").action(ArgAction::Version);
    let command = Cli::command().disable_help_flag(true).disable_version_flag(true);
    translate(
        command.arg(help.global(true)).arg(version.help("显示版本")).disable_help_subcommand(true),
    )
}

fn translate(command: Command) -> Command {
    // These commands take every setting, but list only the ones that they use.
    let shown: Option<&[&str]> = match command.get_name() {
        "say" => Some(&["语音"]),
        "preview" | "check" => Some(&["语音", "对话模型", "数字人（pro）"]),
        _ => None,
    };
    let heading = |argument: Arg| match argument.get_help_heading() {
        Some(heading) if shown.is_some_and(|shown| !shown.contains(&heading)) => {
            argument.hide(true)
        }
        Some(_) => argument,
        None if argument.is_positional() => argument.help_heading("参数"),
        None => argument.help_heading("选项"),
    };
    command
        .help_template("{about}\n\n用法：{usage}\n\n{all-args}{after-help}")
        .subcommand_help_heading("命令")
        .subcommand_value_name("命令")
        .mut_args(heading)
        .mut_subcommands(translate)
}

pub fn usage_fault(error: &clap::Error) -> Fault {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let argument = context(ContextKind::InvalidArg);
    let message = match error.kind() {
        ErrorKind::UnknownArgument => format!("不认识 {argument}"),
        ErrorKind::InvalidSubcommand => {
            format!("没有 {} 这个命令", context(ContextKind::InvalidSubcommand))
        }
        ErrorKind::MissingRequiredArgument => format!("还需要 {argument}"),
        ErrorKind::ArgumentConflict => {
            format!("{argument} 不能和 {} 同时使用", context(ContextKind::PriorArg))
        }
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            let reason =
                error.source().map(ToString::to_string).filter(|reason| !reason.is_ascii());
            format!(
                "{argument} 的值不对{}",
                reason.map_or(String::new(), |reason| format!("：{reason}"))
            )
        }
        ErrorKind::MissingSubcommand | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            "还需要一个命令".into()
        }
        _ => "命令的写法不对".into(),
    };
    let suggestion =
        context(ContextKind::SuggestedArg) + &context(ContextKind::SuggestedSubcommand);
    let hint = match context(ContextKind::ValidValue) {
        values if !values.is_empty() => format!("可以写的有：{values}"),
        _ if !suggestion.is_empty() => format!("是不是 {suggestion}？"),
        _ => "加上 --help 可以查看用法和示例；带空格的主题和路径要加引号".into(),
    };
    Fault::usage("usage", message).hint(hint)
}

pub fn completions(shell: clap_complete::Shell) -> Reply {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "zhike", &mut script);
    let script = String::from_utf8_lossy(&script);
    Reply::done(json!({ "script": script }), script)
}
