//! Progress on stderr: a bar with the time remaining in a terminal, one plain line elsewhere.

use std::io::{IsTerminal, stderr};

use indicatif::{ProgressBar, ProgressStyle};

/// One long piece of work. The bar goes away when this is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(label: &str, total: u64) -> Self {
        if !stderr().is_terminal() {
            eprintln!("{label}……");
        }
        let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}% 还需 {eta_precise}")
            .expect("the template is a constant")
            .progress_chars("=> ");
        Self(ProgressBar::new(total).with_style(style).with_message(label.to_owned()))
    }

    pub fn advance(&self, amount: u64) {
        self.0.inc(amount);
    }

    /// Counts work that an earlier run did, without letting it flatter the time remaining.
    pub fn skip_to(&self, position: u64) {
        self.0.set_position(position);
        self.0.reset_eta();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
