//! A command's result, as one JSON object and as a few lines.

use std::io::Write;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Exit, Fault};

/// Taken for good by the first reply, so that an interrupt never adds a second one.
static PRINTED: Mutex<Option<Exit>> = Mutex::new(None);

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub exit: Exit,
    pub json: Value,
    /// For stdout.
    pub text: String,
    /// Warnings and errors, for stderr.
    pub notes: String,
}

impl Reply {
    pub fn done(fields: Value, text: impl Into<String>) -> Self {
        let mut json = json!({ "ok": true });
        if let (Some(json), Value::Object(fields)) = (json.as_object_mut(), fields) {
            json.extend(fields);
        }
        Self { exit: Exit::Done, json, text: text.into(), notes: String::new() }
    }

    pub fn failure(fault: &Fault) -> Self {
        Self::done(json!({}), "").failed(fault)
    }

    /// A result that has something to show although the command failed.
    pub fn failed(mut self, fault: &Fault) -> Self {
        self.json["ok"] = false.into();
        self.json["error"] = json!(fault);
        let hint = fault.hint.as_ref().map_or(String::new(), |hint| format!("\n提示：{hint}"));
        Self { exit: fault.exit, notes: format!("错误：{fault}{hint}"), ..self }
    }

    pub fn print(&self, json: bool) -> Exit {
        let mut printed = PRINTED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        *printed.get_or_insert_with(|| self.show(json))
    }

    /// Prints a result that is not the program's last, such as that of a phase under review.
    pub fn show(&self, json: bool) -> Exit {
        // A reader that has gone away, as `head` does, is no failure of ours.
        if !self.notes.is_empty() && !json {
            let _ = writeln!(std::io::stderr(), "{}", self.notes.trim_end());
        }
        let text = if json { self.json.to_string() } else { self.text.trim_end().to_owned() };
        if !text.is_empty() {
            let _ = writeln!(std::io::stdout(), "{text}");
        }
        self.exit
    }

    pub fn print_and_exit(&self, json: bool) -> ! {
        let exit = self.print(json);
        crate::presenter::end_children();
        std::process::exit(exit as i32)
    }
}
