//! How far the built-in voice's sound is from onnxruntime's, beside the publisher's int8 model.
//!
//! `scripts/bench.sh --bench voice [SECONDS]`

use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use zhike::script::{self, Language, Lexicon};
use zhike::voice::{self, ModelState};

const VOICE: &str = "zf_xiaoxiao";
const LESSON: &str = include_str!("../assets/examples/宿舍用电安全.json");
const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/voice-reference.py");

fn main() -> Result<()> {
    let seconds = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(60.0);
    let lesson: serde_json::Value = serde_json::from_str(LESSON)?;
    let slides = lesson["slides"].as_array().into_iter().flatten();
    let text: String = slides.filter_map(|slide| slide["script"].as_str()).collect();
    let mut script = script::read(&text, Language::Chinese, &Lexicon::default())?;
    while script::estimate(&script, 1.0).seconds() > seconds && script.parts.pop().is_some() {}

    let folder = tempfile::tempdir()?;
    let lines: Vec<_> = script.sentences().map(|s| voice::phonemes(&s.words)).collect();
    fs::write(folder.path().join("phonemes.txt"), lines.join("\n"))?;
    for (index, line) in lines.iter().enumerate() {
        let samples = voice::raw_speech(line, VOICE)?;
        fs::write(folder.path().join(format!("{index}.f32")), bytemuck::cast_slice(&samples))?;
    }
    let (ModelState::Present(model) | ModelState::Missing(model)) = voice::model_state();
    let mut reference = Command::new("python3");
    ensure!(
        reference.args([REFERENCE, "quality"]).args([&model, folder.path()]).status()?.success()
    );
    Ok(())
}
