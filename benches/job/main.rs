//! The whole job through the real binary: one table, each row beside its baseline in the same run.
//!
//! `[ZHIKE=dist/zhike] scripts/bench.sh [--voice-only] MINUTES... SOURCE...`
//!
//! Each deck among the sources, and the documents together, become a lesson of each length. Past
//! ten minutes a stand-in service speaks in place of the built-in voice.

mod desk;
mod picture;
mod rows;
mod source;
#[path = "../../tests/doubles/speech.rs"]
mod speech;
mod voice;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Result, ensure};

use desk::Desk;
use source::Source;

const LONGEST_SPOKEN: f64 = 10.0;

fn main() -> Result<()> {
    let (flags, arguments): (Vec<_>, Vec<_>) =
        env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let lengths: Vec<f64> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    let files = arguments.iter().filter(|argument| argument.parse::<f64>().is_err());
    let files = files.map(fs::canonicalize).collect::<Result<Vec<PathBuf>, _>>()?;
    let (decks, documents): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.extension().is_some_and(|kind| kind == "pptx"));
    ensure!(!lengths.is_empty() && !documents.is_empty(), "give minutes, documents and any decks");

    for minutes in lengths {
        for deck in [None].into_iter().chain(decks.iter().map(Some)) {
            let desk = Desk::new(minutes > LONGEST_SPOKEN)?;
            let source = Source::prepare(&desk, minutes, &documents, deck)?;
            println!("\n## {minutes} min, {}, {} slides\n", source.name, source.scripts.len());
            println!("| Work | zhike | Baseline | Result | Target |\n|---|---|---|---|---|");
            match flags.iter().any(|flag| flag == "--voice-only") {
                true => voice::beside_onnxruntime(&desk, &source, desk.say(&source.scripts)?)?,
                false => rows::measure(&desk, &source)?,
            }
        }
    }
    Ok(())
}

/// A target, and whether it was met.
enum Target {
    AtLeast(f64),
    AtMost(f64),
}

fn row(work: &str, ours: &str, baseline: &str, result: f64, unit: &str, target: Target) {
    let (sign, bound, met) = match target {
        Target::AtLeast(bound) => ('≥', bound, result >= bound),
        Target::AtMost(bound) => ('≤', bound, result <= bound),
    };
    let verdict = if met { "met" } else { "MISSED" };
    println!(
        "| {work} | {ours} | {baseline} | {result:.2}{unit} | {sign} {bound}{unit} {verdict} |"
    );
}
