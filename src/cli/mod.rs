//! The command line. Every command returns one [`Reply`]; only this module prints it.

mod args;
mod ask;
mod background;
mod batch;
mod guide;
mod help;
mod make;
mod media;
mod outcome;
mod reply;
mod setup;
mod status;

use std::ffi::OsString;
use std::panic;

use clap::FromArgMatches;

use crate::error::{Exit, Fault, Result, contain};
use crate::pipeline::Mode;
use args::{Cli, Command};
use reply::Reply;

pub fn main() -> Exit {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let json = arguments.iter().any(|argument| argument == "--json");
    exit_on_interrupt(json);
    // Panics inside libraries are caught and become errors; their own report would only alarm.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|_| {}));
    }
    let reply = contain(|| match guide::wanted(&arguments) {
        Some(file) => guide::guide(file),
        None => parse(&arguments).and_then(|cli| dispatch(cli.command, json)),
    });
    reply.unwrap_or_else(|error| Reply::failure(&Fault::of(&error))).print(json)
}

fn parse(arguments: &[OsString]) -> Result<Cli> {
    let matches = help::command().try_get_matches_from(arguments);
    matches.and_then(|matches| Cli::from_arg_matches(&matches)).map_err(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        help::usage_fault(&error).into()
    })
}

fn dispatch(command: Command, json: bool) -> Result<Reply> {
    match command {
        Command::Lite(arguments) => make::make(Mode::Lite, &arguments, json),
        Command::Basic(arguments) => make::make(Mode::Basic, &arguments, json),
        Command::Pro(arguments) => make::make(Mode::Pro, &arguments, json),
        Command::Status(which) => status::status(&which),
        Command::Clean(which) => status::clean(&which),
        Command::Check { options } => setup::check(&options),
        Command::Config(arguments) => setup::config(&arguments, json),
        Command::Skill(command) => setup::skill(command),
        Command::Say(arguments) => media::say(&arguments, json),
        Command::Voice(command) => media::voice(command, json),
        Command::Avatar(command) => media::avatar(command, json),
        Command::Review { which, port, no_open } => status::review(&which, port, !no_open, json),
        Command::Batch(arguments) => batch::batch(&arguments),
        Command::Completions { shell } => Ok(help::completions(shell)),
        Command::Worker => background::work(),
    }
}

/// Every write is atomic, so there is nothing to wind down but other people's programs.
fn exit_on_interrupt(json: bool) {
    std::thread::spawn(move || {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
            return;
        };
        if runtime.block_on(tokio::signal::ctrl_c()).is_ok() {
            let fault = Fault::new(Exit::Interrupted, "interrupted", "已中断，做好的部分都还在");
            Reply::failure(&fault.hint("再运行同一条命令就会接着做")).print_and_exit(json);
        }
    });
}
