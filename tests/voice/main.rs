//! The voice as the pipeline uses it: the real built-in model, and doubles of the services.

mod built_in;
mod download;
mod own;
mod services;
#[path = "../doubles/speech.rs"]
mod speech;

use std::env;
use std::path::Path;
use std::sync::Once;

use tempfile::TempDir;
use zhike::config::VoiceSettings;
use zhike::error::{Fault, Result};
use zhike::script::{self, Language, Lexicon, Script};
use zhike::store::Cache;
use zhike::voice::{self, ModelState, Narrator};

const SECOND: usize = zhike::units::SAMPLE_RATE as usize;

/// A folder for one test. The first call also moves the user's own folders aside, all but the model's.
fn folder() -> TempDir {
    static HOME: Once = Once::new();
    HOME.call_once(|| {
        let (ModelState::Present(model) | ModelState::Missing(model)) = voice::model_state();
        let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("voice-home");
        let _ = std::fs::remove_dir_all(&home);
        // SAFETY: every test that reaches C code, which reads the environment unlocked, waits here.
        unsafe {
            env::set_var("ZHIKE_MODELS", model.parent().unwrap());
            env::set_var("ZHIKE_HOME", home);
        }
    });
    tempfile::tempdir().unwrap()
}

fn read(text: &str) -> Script {
    script::read(text, script::language(text), &Lexicon::default()).unwrap()
}

fn narrator(settings: &VoiceSettings, folder: &TempDir) -> Narrator {
    Narrator::new(settings, Language::Chinese, Cache::new(folder.path())).unwrap()
}

fn fault<T>(result: Result<T>) -> Fault {
    Fault::of(&result.err().expect("it should have failed"))
}

/// In dBFS, and never under −80.
fn level(samples: &[f32]) -> f32 {
    let power = samples.iter().map(|x| x * x).sum::<f32>() / samples.len() as f32;
    20.0 * (power.sqrt() + 1e-4).log10()
}

/// The median pitch of the loud stretches, by autocorrelation.
fn pitch(samples: &[f32]) -> f32 {
    let of = |frame: &[f32]| {
        let likeness =
            |lag: usize| frame.iter().zip(&frame[lag..]).map(|(a, b)| a * b).sum::<f32>();
        (100..600).map(|lag| (likeness(lag), lag)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
    };
    let loud = samples.chunks_exact(1920).filter(|frame| level(frame) > -25.0);
    let mut lags: Vec<usize> = loud.map(of).collect();
    lags.sort();
    SECOND as f32 / lags[lags.len() / 2] as f32
}
