//! What goes wrong, in the one form that feeds both the terminal and `--json`.
//!
//! Functions return [`anyhow::Result`]. A failure that a user can act on is a [`Fault`] somewhere
//! in the chain; anything else ends the run with exit 1.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

pub use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::units::SlideNumber;

/// The process's exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Done = 0,
    Failure = 1,
    Usage = 2,
    Input = 3,
    Service = 4,
    Locked = 5,
    Running = 6,
    Interrupted = 130,
}

/// A failure with its place, its cause and its fix, in Chinese.
#[derive(Debug, Clone, Serialize)]
pub struct Fault {
    #[serde(skip)]
    pub exit: Exit,
    /// A stable `snake_case` name that programs may match on.
    pub code: &'static str,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide: Option<SlideNumber>,
    /// The files that `--keep` may name to settle a conflict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<Box<[PathBuf; 2]>>,
}

impl Fault {
    pub fn new(exit: Exit, code: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        let (hint, file, line, column, slide, choices) = Default::default();
        Self { exit, code, message, hint, file, line, column, slide, choices }
    }

    /// The command line or a setting is wrong.
    pub fn usage(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Exit::Usage, code, message)
    }

    /// The user's input needs to be supplied or mended.
    pub fn input(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Exit::Input, code, message)
    }

    /// A service or a model is unavailable.
    pub fn service(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Exit::Service, code, message)
    }

    /// A file from a later release, which is left untouched.
    pub fn newer_format(file: impl Into<PathBuf>) -> Self {
        Self::input("newer_format", "这是更新版本的 zhike 保存的，没有改动它")
            .file(file)
            .hint("请升级 zhike")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into().into()), ..self }
    }

    pub fn file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// A place in the file, counted from 1, in characters.
    pub fn at(self, line: usize, column: usize) -> Self {
        Self { line: Some(line as u32), column: Some(column as u32), ..self }
    }

    /// The place of a byte offset in the file's `text`.
    pub fn within(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        self.at(before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    pub fn slide(self, slide: SlideNumber) -> Self {
        Self { slide: Some(slide), ..self }
    }

    /// The fault inside `error`, or a general one that carries its whole chain of causes.
    pub fn of(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<Self>() {
            Some(fault) => fault.clone(),
            None => Self::new(Exit::Failure, "failed", format!("{error:#}")),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}", file.display())?;
            for number in [self.line, self.column].into_iter().flatten() {
                write!(f, ":{number}")?;
            }
            f.write_str(" ")?;
        }
        if let Some(slide) = self.slide {
            write!(f, "第{slide}页：")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

/// Turns a panic, in a library or here, into a fault that can be given its place like any other.
pub fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        let fault = Fault::new(Exit::Failure, "internal", format!("程序内部出错：{cause}"));
        Err(fault.hint("已完成的部分都还在；请把这条消息反馈给开发者").into())
    })
}

/// Something that the teacher should look at, though the work goes on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub code: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slide: Option<SlideNumber>,
    pub message: String,
}

impl Warning {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), slide: None, message: message.into() }
    }

    pub fn slide(self, slide: SlideNumber) -> Self {
        Self { slide: Some(slide), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(slide) = self.slide {
            write!(f, "第{slide}页：")?;
        }
        f.write_str(&self.message)
    }
}
