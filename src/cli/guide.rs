//! For a teacher who double-clicks the program or drops a file onto it: a few questions in place
//! of a command line.

use std::ffi::OsString;
use std::path::PathBuf;

use serde_json::json;

use super::args::Make;
use super::reply::Reply;
use super::{ask, help, make};
use crate::config::{Layer, Options, Settings, user_path};
use crate::error::{Fault, Result};
use crate::pipeline::Mode;

const DOCUMENTS: [&str; 6] = ["docx", "doc", "wps", "md", "markdown", "txt"];

/// `Some` if the program was started without a command: with nothing, or with one file.
pub fn wanted(arguments: &[OsString]) -> Option<Option<PathBuf>> {
    match arguments {
        [_] if ask::possible(false) => Some(None),
        [_, only] if help::command().find_subcommand(only).is_none() => {
            user_path(only.to_str()?).ok().filter(|path| path.exists()).map(Some)
        }
        _ => None,
    }
}

pub fn guide(file: Option<PathBuf>) -> Result<Reply> {
    let reply = converse(file).unwrap_or_else(|error| Reply::failure(&Fault::of(&error)));
    if ask::possible(false) {
        reply.print(false);
        // A window that was opened by a double click closes with the program.
        ask::line("按回车结束")?;
    }
    Ok(reply)
}

fn converse(dropped: Option<PathBuf>) -> Result<Reply> {
    let mut arguments = Make::default();
    let file = match dropped {
        Some(file) => {
            // The working folder of a drop is wherever Explorer pleases, often one of Windows' own.
            if Settings::resolve(&Layer::default(), &Layer::default())?.output.is_none() {
                arguments.options = Options::with_output(Some(file.with_file_name("zhike_output")));
            }
            Some(file)
        }
        None => {
            eprintln!("智课工坊：把课件、教案或一个主题做成课程视频。");
            let answer =
                ask::line("请把课件或教案拖到这个窗口里，或者输入一个主题，然后按回车：\n")?;
            let Some(answer) = answer.filter(|answer| !answer.is_empty()) else {
                return Ok(Reply::done(json!({}), "zhike --help 可以查看全部用法"));
            };
            let file =
                user_path(answer.trim_matches(['"', '\''])).ok().filter(|path| path.exists());
            arguments.topic = file.is_none().then_some(answer);
            file
        }
    };
    let mut mode = Mode::Lite;
    if let Some(file) = file {
        arguments.topic = Some(make::topic_of(&file));
        match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "json" => arguments.outline = Some(file),
            extension if DOCUMENTS.contains(&extension) => arguments.from = vec![file],
            _ => (mode, arguments.ppt) = (Mode::Basic, Some(file)),
        }
    }
    loop {
        match make::make(mode, &arguments, false) {
            Err(error) if Fault::of(&error).code == "outline_needed" && ask::possible(false) => {
                let prompt = Fault::of(&error).file.unwrap_or_default();
                eprintln!(
                    "还需要这节课的内容。请把 {} 里的话粘贴到任意 AI 对话网页，把回答存成文本文件。",
                    prompt.display()
                );
                let _ = open::that_detached(&prompt);
                let answer = ask::line("然后把那个文件拖到这里，按回车（直接回车则先停下）：\n")?;
                let answer = answer.filter(|answer| !answer.is_empty()).ok_or(error)?;
                arguments.outline = Some(user_path(answer.trim_matches(['"', '\'']))?);
            }
            result => return result,
        }
    }
}
