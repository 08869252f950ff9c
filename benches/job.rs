//! The whole job through the real binary, each row beside its baseline in the same run.
//!
//! `cargo bench --bench job -- [--double] MINUTES SOURCE...`
//!
//! SOURCE is an outline, a deck, or documents from which a lesson of MINUTES is made. With
//! `--double`, a stand-in service speaks instead of the built-in voice.

#[path = "../tests/doubles/speech.rs"]
mod speech;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use zhike::canvas::Stage;
use zhike::deck::{Deck, View};
use zhike::script::Cue;
use zhike::store::{Cache, json};
use zhike::units::Samples;
use zhike::video::{self, Preset, Shot};

/// The best one-pass recipe, on the same frames, cues and audio.
const BASELINE: &str = "-v error -f concat -i frames.txt -i speech.wav -vf format=yuv420p,fps=25,subtitles=cues.srt \
    -c:v libx264 -preset veryfast -crf 20 -c:a aac -b:a 128k -ar 48000 -ac 2 -movflags +faststart baseline.mp4";

#[derive(Clone, Copy)]
struct Cost {
    cpu: f64,
    wall: f64,
    megabytes: f64,
}

struct Bench {
    folder: PathBuf,
    voice: Vec<String>,
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.join("zhike_output/课").join(name)
    }

    /// GNU time reports the CPU time and the peak memory.
    fn timed(&self, program: &str, arguments: &[&str]) -> Result<(Cost, String)> {
        let mut command = Command::new("time");
        command.args(["-f", "%U %S %M", "-o", "cost.txt", program]).args(arguments);
        let began = Instant::now();
        let output = command.current_dir(&self.folder).stdin(Stdio::null()).output()?;
        let wall = began.elapsed().as_secs_f64();
        let printed = String::from_utf8(output.stdout)?;
        ensure!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
        let cost = fs::read_to_string(self.folder.join("cost.txt"))?;
        let cost: Vec<f64> = cost.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        Ok((Cost { cpu: cost[0] + cost[1], wall, megabytes: cost[2] * 1024.0 / 1e6 }, printed))
    }

    fn zhike(&self, arguments: &[&str]) -> Result<(Cost, Value)> {
        let voice = self.voice.iter().map(String::as_str);
        let arguments: Vec<_> = arguments.iter().copied().chain(voice).chain(["--json"]).collect();
        let (cost, printed) = self.timed(env!("CARGO_BIN_EXE_zhike"), &arguments)?;
        Ok((cost, serde_json::from_str(&printed)?))
    }

    /// Phase 3 from nothing but the spoken sentences.
    fn phase_3(&self, motion: &str) -> Result<Cost> {
        self.zhike(&["lite", "课", motion, "--until", "slides"])?;
        for made in [
            "final",
            ".cache/picture",
            ".cache/sound",
            ".cache/extent",
            ".cache/timing",
            ".cache/reading",
            ".cache/poster",
        ] {
            fs::remove_dir_all(self.path(made))?;
        }
        let (cost, result) = self.zhike(&["lite", "课"])?;
        ensure!(
            result["redone"]["sentences"] == 0 && result["redone"]["slides"] == result["slides"]
        );
        Ok(cost)
    }

    fn baseline(&self, report: &Value) -> Result<Cost> {
        let mut list = String::new();
        let mut last = String::new();
        for slide in slides(report) {
            last = format!("file slide_{:02}.png\n", slide["slide"].as_u64().context("a number")?);
            fs::copy(
                self.path("frames").join(last[5..].trim()),
                self.folder.join(last[5..].trim()),
            )?;
            list += &format!("{last}duration {}\n", slide["seconds"]);
        }
        fs::write(self.folder.join("frames.txt"), list + &last)?;
        fs::copy(self.path("final/课.srt"), self.folder.join("cues.srt"))?;
        self.timed(
            "ffmpeg",
            &["-v", "error", "-i", "zhike_output/课/final/课.mp4", "-ac", "1", "speech.wav"],
        )?;
        Ok(self.timed("ffmpeg", &BASELINE.split_whitespace().collect::<Vec<_>>())?.0)
    }

    /// The voice alone on these lines.
    fn say(&self, lines: &str) -> Result<Cost> {
        fs::write(self.folder.join("lines.txt"), lines)?;
        Ok(self.zhike(&["say", "--file", "lines.txt", "-o", "lines.wav"])?.0)
    }

    /// The lowest of the slides' average luma PSNR, and the worst frame's, without reveals.
    fn psnr(&self, deck: &Path, report: &Value) -> Result<(f64, f64)> {
        let (deck, preset) =
            (Deck::open(deck, &Cache::new(self.path(".cache")))?, Preset::default());
        let content: Vec<_> = deck.pages().iter().flat_map(|page| page.content.clone()).collect();
        let stage = Stage::plan(preset.size(), deck.size(), &content, true, None);
        let cues = cues(&fs::read_to_string(self.path("final/课.srt"))?)?;
        let mut lowest = (f64::MAX, f64::MAX);
        for (page, slide) in deck.pages().iter().zip(slides(report)).take(20) {
            let moment = |name: &str| {
                Samples::from_millis(
                    (slide[name].as_f64().unwrap_or_default() * 1000.0).round() as u64
                )
            };
            let (start, length) = (moment("start"), moment("seconds"));
            let own = cues.iter().filter(|cue| (start..start + length).contains(&cue.span.start));
            let own: Vec<_> = own
                .map(|cue| Cue {
                    span: cue.span.start - start..cue.span.end - start,
                    ..cue.clone()
                })
                .collect();
            let pictures = |_| Ok(deck.draw(page, View::Whole, stage.slide.size())?.image);
            let shot = || Shot { cues: &own, ..Shot::still(length.nearest_frame(), &pictures) };
            let psnr =
                video::luma_psnr(shot(), &stage, &video::encode_picture(shot(), &stage, &preset)?)?;
            lowest = (lowest.0.min(psnr.average), lowest.1.min(psnr.worst));
        }
        Ok(lowest)
    }
}

fn slides(report: &Value) -> impl Iterator<Item = &Value> {
    report["slides"].as_array().into_iter().flatten()
}

fn cues(srt: &str) -> Result<Vec<Cue>> {
    let moment = |clock: &str| {
        let parts: Vec<u64> = clock.split([':', ',']).map(str::parse).collect::<Result<_, _>>()?;
        anyhow::Ok(Samples::from_millis(
            ((parts[0] * 60 + parts[1]) * 60 + parts[2]) * 1000 + parts[3],
        ))
    };
    let lines: Vec<_> = srt.lines().collect();
    let timed = lines.windows(2).filter_map(|pair| Some((pair[0].split_once(" --> ")?, pair[1])));
    timed
        .map(|((start, end), text)| {
            Ok(Cue { span: moment(start)?..moment(end)?, text: text.to_owned() })
        })
        .collect()
}

fn row(work: &str, ours: String, baseline: String, result: String) {
    println!("| {work} | {ours} | {baseline} | {result} |");
}

fn main() -> Result<()> {
    let mut arguments: Vec<_> =
        env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let double = arguments
        .extract_if(.., |argument| argument == "--double")
        .next()
        .map(|_| speech::Speech::start());
    let (minutes, sources) =
        arguments.split_first().context("usage: [--double] MINUTES SOURCE...")?;
    let sources = sources
        .iter()
        .map(|file| Ok(fs::canonicalize(file)?.display().to_string()))
        .collect::<Result<Vec<_>>>()?;
    let flag = match sources.first().context("no source")?.rsplit('.').next() {
        Some("json") => "--outline",
        Some("pptx") => "--ppt",
        _ => "--from",
    };
    let folder = tempfile::tempdir()?;
    let voice = double
        .iter()
        .flat_map(|double| ["--tts".into(), "openai".into(), "--tts-url".into(), double.url()]);
    let bench = Bench { folder: folder.path().to_owned(), voice: voice.collect() };

    let mut first = vec!["lite", "课", "--minutes", minutes, flag];
    first.extend(sources.iter().map(String::as_str));
    let (whole, result) = bench.zhike(&first)?;
    println!(
        "\n{} slides, {} s\n\n| Work | zhike | Baseline | Result |\n|---|---|---|---|",
        result["slides"], result["seconds"]
    );
    let scripts: Value = json::read(&bench.path("scripts.json"))?;
    if double.is_none() {
        let lines = slides(&scripts)
            .map(|slide| slide["script"].as_str().unwrap_or_default().replace('\n', " ") + "\n");
        let voice = bench.say(&lines.collect::<String>())?;
        row(
            "source to MP4, wall",
            format!("{:.1} s", whole.wall),
            format!("voice alone {:.1} s", voice.wall),
            format!("{:.2}x as long", whole.wall / voice.wall),
        );
    }
    row(
        "source to MP4",
        format!("{:.1} s CPU", whole.cpu),
        format!("{:.1} s wall", whole.wall),
        format!("peak {:.0} MB", whole.megabytes),
    );

    let still = bench.phase_3("--no-reveal")?;
    let report: Value = json::read(&bench.path("final/report.json"))?;
    let baseline = bench.baseline(&report)?;
    let cpu = |work, ours: Cost| {
        row(
            work,
            format!("{:.2} s", ours.cpu),
            format!("{:.1} s", baseline.cpu),
            format!("{:.1}x less", baseline.cpu / ours.cpu),
        );
    };
    cpu("phase 3, --no-reveal, CPU", still);
    let [ours, theirs] = [bench.path("final/课.mp4"), folder.path().join("baseline.mp4")]
        .map(|file| fs::metadata(file).map_or(0.0, |file| file.len() as f64 / 1e6));
    row(
        "its size",
        format!("{ours:.1} MB"),
        format!("{theirs:.1} MB"),
        format!("{:.2}x", ours / theirs),
    );
    let (average, worst) =
        bench.psnr(Path::new(result["files"]["ppt"].as_str().context("a deck")?), &report)?;
    row(
        "its luma PSNR",
        format!("worst slide {average:.1} dB"),
        String::new(),
        format!("worst frame {worst:.1} dB"),
    );
    cpu("phase 3, reveals and fades, CPU", bench.phase_3("--reveal")?);

    let share = |work, seconds: f64| {
        row(
            work,
            format!("{seconds:.3} s"),
            format!("{:.1} s", baseline.wall),
            format!("{:.2}%", 100.0 * seconds / baseline.wall),
        );
    };
    let sentence = "请大家把这一点记在笔记本上。";
    let mut edited = scripts.clone();
    let middle = &mut edited["slides"][slides(&scripts).count() / 2]["script"];
    *middle = format!("{}{sentence}", middle.as_str().unwrap_or_default()).into();
    json::write(&bench.path("scripts.json"), &edited)?;
    let (edit, result) = bench.zhike(&["lite", "课"])?;
    ensure!(result["redone"]["sentences"] == 1 && result["redone"]["slides"] == 1);
    let spoken = bench.say(sentence)?.wall;
    row(
        "one sentence edited, wall",
        format!("{:.2} s", edit.wall),
        format!("saying it {spoken:.2} s"),
        String::new(),
    );
    share("the same, beyond saying it", edit.wall - spoken);
    share("nothing changed, wall", bench.zhike(&["lite", "课"])?.0.wall);
    share("status, wall", bench.timed(env!("CARGO_BIN_EXE_zhike"), &["status"])?.0.wall);
    share("--help, wall", bench.timed(env!("CARGO_BIN_EXE_zhike"), &["--help"])?.0.wall);
    if flag != "--ppt" {
        let (cost, result) = bench.zhike(&["lite", "课", "--theme", "校园"])?;
        row(
            "a theme changed, wall",
            format!("{:.2} s", cost.wall),
            String::new(),
            format!("redone {}", result["redone"]),
        );
    }
    Ok(())
}
