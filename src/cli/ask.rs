//! Questions for a person at a terminal. With `--json`, or anywhere else, nothing ever waits.

use std::io::{IsTerminal, stderr, stdin, stdout};

use crate::error::{Fault, Result};

pub fn possible(json: bool) -> bool {
    !json && stdin().is_terminal() && stdout().is_terminal() && stderr().is_terminal()
}

/// The answer without surrounding space, or nothing at the end of input.
pub fn line(question: &str) -> Result<Option<String>> {
    eprint!("{question}");
    let mut answer = String::new();
    Ok((stdin().read_line(&mut answer)? > 0).then(|| answer.trim().to_owned()))
}

pub fn secret(question: &str) -> Result<String> {
    eprint!("{question}");
    Ok(console::Term::stderr().read_secure_line()?.trim().to_owned())
}

/// `what` is a voice or a likeness.
pub fn consent(what: &str, given: bool, json: bool) -> Result<()> {
    let question = format!("这是您本人的{what}，或已得到本人同意吗？输入 y 确认：");
    let yes = |answer: String| ["y", "yes", "是"].contains(&answer.to_lowercase().as_str());
    if given || possible(json) && line(&question)?.is_some_and(yes) {
        return Ok(());
    }
    let fault = Fault::input("consent_needed", format!("使用一个人的{what}，需要本人同意"));
    Err(fault.hint(format!("确认是本人的{what}或已得到同意后，加上 --consent")).into())
}
