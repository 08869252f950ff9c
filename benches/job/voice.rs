//! The built-in voice beside onnxruntime, and a slow service beside one request at a time.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;
use zhike::script::{self, Language, Lexicon, Sentence};
use zhike::services::http::{Http, Limits};
use zhike::voice::{self, ModelState};

use crate::desk::{Cost, Desk};
use crate::source::Source;
use crate::speech::{Options, Speech};
use crate::{Target, row};

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/voice-reference.py");

fn sentences(source: &Source) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    for text in &source.scripts {
        let script = script::read(text, Language::Chinese, &Lexicon::default())?;
        for sentence in script.sentences() {
            // zhike says a repeated sentence once, so the baselines do too.
            if !sentences.contains(sentence) {
                sentences.push(sentence.clone());
            }
        }
    }
    Ok(sentences)
}

/// `ours` is the whole `say` command. onnxruntime is timed only once its model is loaded and warm,
/// in the better of two ways of using all cores.
pub fn beside_onnxruntime(desk: &Desk, source: &Source, ours: Cost) -> Result<()> {
    let lines: Vec<_> = sentences(source)?.iter().map(|s| voice::phonemes(&s.words)).collect();
    fs::write(desk.path("phonemes.txt"), lines.join("\n"))?;
    let (ModelState::Present(model) | ModelState::Missing(model)) = voice::model_state();
    let printed = desk.run("python3", &[REFERENCE, "speed", &model.to_string_lossy(), "."])?.1;
    let times: Vec<f64> = printed.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    for (work, ours, theirs) in [
        ("Built-in voice, CPU", ours.cpu, times[0].min(times[2])),
        ("Built-in voice, wall", ours.wall, times[1].min(times[3])),
    ] {
        let baseline = format!("onnxruntime {theirs:.1} s");
        row(work, &format!("{ours:.1} s"), &baseline, theirs / ours, "×", Target::AtLeast(2.0));
    }
    Ok(())
}

fn slow_service() -> Speech {
    Speech::with(Options { latency: Duration::from_secs(1), ..Options::default() })
}

/// The seconds that bare requests take one after another. It hardly uses the processor.
pub fn one_at_a_time(source: &Source) -> Result<f64> {
    let (service, sentences) = (slow_service(), sentences(source)?);
    let limits = Limits { timeout: Duration::from_secs(60), reply_bytes: 64 << 20 };
    let (http, began) = (Http::new("service", &service.url(), None, limits)?, Instant::now());
    for sentence in sentences {
        let body = json!({ "model": "tts-1", "voice": "alloy", "input": sentence.dictation() });
        http.send(|| http.post("audio/speech").json(&body))?;
    }
    Ok(began.elapsed().as_secs_f64())
}

pub fn through_services(desk: &Desk, source: &Source) -> Result<[(&'static str, Cost); 2]> {
    let service = slow_service();
    let say = |engine, url: String| {
        anyhow::Ok((engine, desk.say_with(&source.scripts, &["--tts", engine, "--tts-url", &url])?))
    };
    Ok([say("openai", service.url())?, say("cosyvoice", service.cosyvoice_url())?])
}
