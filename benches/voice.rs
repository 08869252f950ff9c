//! The built-in voice beside onnxruntime on the same model and sentences, and a slow service beside
//! one request at a time.
//!
//! `cargo bench --bench voice -- [speed] [quality] [service] [SECONDS] [TEXT FILE]`
//!
//! `python3` needs the packages that `scripts/voice-reference.py` names.

#[path = "../tests/doubles/speech.rs"]
mod speech;

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use zhike::config::{Tts, VoiceSettings};
use zhike::script::{self, Language, Lexicon, Part, Script};
use zhike::store::{self, Cache};
use zhike::voice::{self, ModelState, Narrator};

const VOICE: &str = "zf_xiaoxiao";
const LESSON: &str = include_str!("../assets/examples/宿舍用电安全.json");

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let parts = ["speed", "quality", "service"];
    let named = |part: &str| arguments.iter().any(|argument| argument == part);
    let wanted = |part: &str| named(part) || !parts.into_iter().any(named);
    let seconds = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(60.0);
    let text = match arguments.iter().map(Path::new).find(|path| path.is_file()) {
        Some(path) => store::read_text(path)?,
        None => {
            let lesson: serde_json::Value = serde_json::from_str(LESSON)?;
            let slides = lesson["slides"].as_array().into_iter().flatten();
            slides.filter_map(|slide| slide["script"].as_str()).collect()
        }
    };
    let mut script = script::read(&text, Language::Chinese, &Lexicon::default())?;
    while script::estimate(&script, 1.0).seconds() > seconds && script.parts.pop().is_some() {}

    let folder = tempfile::tempdir()?;
    let lines: Vec<_> = script.sentences().map(|s| voice::phonemes(&s.words)).collect();
    fs::write(folder.path().join("phonemes.txt"), lines.join("\n"))?;
    if wanted("speed") {
        speed(&lines, folder.path())?;
    }
    if wanted("quality") {
        speak(&lines, folder.path())?;
        print!("{}", reference("quality", folder.path())?);
    }
    if wanted("service") {
        service(&script, folder.path())?;
    }
    Ok(())
}

fn speed(lines: &[String], folder: &Path) -> Result<()> {
    let (_, _, loading) = timed(|| voice::raw_speech("a.", VOICE))?;
    let (seconds, cpu, wall) = timed(|| speak(lines, folder))?;
    println!("{} sentences, {seconds:.0} s of speech; loading took {loading:.2} s", lines.len());
    println!("zhike: {cpu:.2} s CPU, {wall:.2} s wall");
    let ways = ["all cores on one sentence", "a sentence for each core"];
    for (way, line) in ways.iter().zip(reference("speed", folder)?.lines()) {
        let times: Vec<f64> = line.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let (their_cpu, their_wall) = (times[0], times[1]);
        print!("onnxruntime, {way}: {their_cpu:.2} s CPU ({:.2}x), ", their_cpu / cpu);
        println!("{their_wall:.2} s wall ({:.2}x)", their_wall / wall);
    }
    Ok(())
}

/// Leaves each line's samples in `folder`, and returns their seconds.
fn speak(lines: &[String], folder: &Path) -> Result<f64> {
    let (next, total) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || -> Result<()> {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(line) = lines.get(index) else { return Ok(()) };
            let samples = voice::raw_speech(line, VOICE)?;
            total.fetch_add(samples.len(), Ordering::Relaxed);
            fs::write(folder.join(format!("{index}.f32")), bytemuck::cast_slice(&samples))?;
        }
    };
    let cores = thread::available_parallelism()?.get().min(4);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })?;
    Ok(total.into_inner() as f64 / 24_000.0)
}

fn reference(what: &str, folder: &Path) -> Result<String> {
    let (ModelState::Present(model) | ModelState::Missing(model)) = voice::model_state();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/voice-reference.py");
    let output = Command::new("python3").args([script, what]).arg(model).arg(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn service(script: &Script, folder: &Path) -> Result<()> {
    let latency = Duration::from_secs(1);
    let double = speech::Speech::with(speech::Options { latency, ..Default::default() });
    let narrator = |engine, url, cache: &str| {
        let settings = VoiceSettings { engine, url: Some(url), ..Default::default() };
        Narrator::new(&settings, Language::Chinese, Cache::new(folder.join(cache)))
    };
    let serial = narrator(Tts::Openai, double.url(), "serial")?;
    let alone = |part: &Part| Script { parts: vec![part.clone()], ..Script::default() };
    let (_, _, baseline) =
        timed(|| script.parts.iter().try_for_each(|part| serial.narrate(&alone(part)).map(drop)))?;
    println!("a service with 1 s of latency, one request at a time: {baseline:.1} s wall");
    for (engine, url) in [(Tts::Openai, double.url()), (Tts::Cosyvoice, double.cosyvoice_url())] {
        let narrator = narrator(engine, url, "concurrent")?;
        let (_, _, wall) = timed(|| narrator.narrate(script))?;
        println!("{engine:?}: {wall:.1} s wall ({:.1}x)", baseline / wall);
    }
    Ok(())
}

/// The result, and the seconds of CPU and of wall time that it took.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64, f64)> {
    let cpu = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only writes to `time`.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    let (before, start) = (cpu(), Instant::now());
    Ok((work()?, cpu() - before, start.elapsed().as_secs_f64()))
}
