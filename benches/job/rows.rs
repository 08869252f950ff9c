//! The table for one lesson. Short timings are medians of several runs.

use std::path::Path;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use zhike::store::json;

use crate::Target::{AtLeast, AtMost};
use crate::desk::{Cost, Desk, ZHIKE};
use crate::source::Source;
use crate::{picture, row, voice};

const RUNS: usize = 3;
/// For timings of about a second or less.
const SHORT_RUNS: usize = 9;

pub fn measure(desk: &Desk, source: &Source) -> Result<()> {
    let make = source.write(desk, 1)?;
    match desk.double {
        Some(_) => {
            let cost = from_nothing(desk, &make)?;
            memory("Peak memory, a service speaking", cost, 300.0);
        }
        None => {
            let alone = beside_the_voice_alone(desk, source, &make)?;
            voice::beside_onnxruntime(desk, source, alone)?;
            ten_times(source)?;
        }
    }

    let (still, result) = phase_3(desk, &make, "--no-reveal")?;
    let (baseline, serial) = thread::scope(|scope| {
        let serial = scope.spawn(|| voice::one_at_a_time(source));
        (picture::baseline(desk), serial.join().expect("it has no panics"))
    });
    let (baseline, serial) = (baseline?, serial?);
    let cpu = |work, ours: Cost, target| {
        let theirs = format!("ffmpeg {:.1} s", baseline.cpu);
        row(work, &format!("{:.2} s", ours.cpu), &theirs, baseline.cpu / ours.cpu, "×", target);
    };
    cpu("Phase 3, --no-reveal, CPU", still, AtLeast(15.0));
    let megabytes = |file| fs::metadata(file).map(|file| file.len() as f64 / 1e6);
    let (ours, theirs) =
        (megabytes(desk.lesson("final/课.mp4"))?, megabytes(desk.path("baseline.mp4"))?);
    let psnr = picture::psnr(desk, Path::new(result["files"]["ppt"].as_str().context("a deck")?))?;
    let seconds = &result["seconds"];
    println!(
        "| Its size; its length; luma PSNR | {ours:.1} MB; {seconds} s; {psnr:.1} dB | {theirs:.1} MB | {:.2}× | |",
        ours / theirs
    );
    cpu("Phase 3, reveals and fades, CPU", phase_3(desk, &make, "--reveal")?.0, AtLeast(8.0));

    after_the_video(desk, source, &make, baseline.wall)?;
    for (engine, ours) in voice::through_services(desk, source)? {
        let (work, theirs) =
            (format!("Service with 1 s latency, {engine}"), format!("{serial:.1} s"));
        row(&work, &format!("{:.1} s", ours.wall), &theirs, serial / ours.wall, "×", AtLeast(3.0));
    }
    Ok(())
}

fn from_nothing(desk: &Desk, make: &[&str]) -> Result<Cost> {
    desk.forget()?;
    Ok(desk.zhike(make)?.0)
}

fn memory(work: &str, cost: Cost, limit: f64) {
    row(work, "", "", cost.megabytes, " MB", AtMost(limit));
}

/// Returns the cost of the voice alone.
fn beside_the_voice_alone(desk: &Desk, source: &Source, make: &[&str]) -> Result<Cost> {
    let (mut alone, mut whole) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        alone.push(desk.say(&source.scripts)?);
        whole.push(from_nothing(desk, make)?);
    }
    let (alone, whole) = (Cost::median(alone), Cost::median(whole));
    let (ours, theirs) =
        (format!("{:.1} s", whole.wall), format!("voice alone {:.1} s", alone.wall));
    row("Source to MP4, wall", &ours, &theirs, whole.wall / alone.wall, "×", AtMost(1.1));
    memory("Peak memory, built-in voice", whole, 1000.0);
    Ok(alone)
}

/// A double speaks, so that the voice's time and memory hide nothing.
fn ten_times(source: &Source) -> Result<()> {
    let desk = Desk::new(true)?;
    let make = source.write(&desk, 1)?;
    let once = Cost::of(RUNS, |_| from_nothing(&desk, &make))?;
    let tenfold = from_nothing(&desk, &source.write(&desk, 10)?)?;
    for (work, unit, ours, theirs, limit) in [
        ("Ten times the slides, wall", "s", tenfold.wall, once.wall, 11.0),
        ("Ten times the slides, peak memory", "MB", tenfold.megabytes, once.megabytes, 1.2),
    ] {
        let [first, second] = [ours, theirs].map(|amount| format!("{amount:.1} {unit}"));
        row(work, &first, &second, ours / theirs, "×", AtMost(limit));
    }
    memory("Peak memory, a service speaking", tenfold, 300.0);
    Ok(())
}

/// From nothing but the spoken sentences.
fn phase_3(desk: &Desk, make: &[&str], motion: &str) -> Result<(Cost, Value)> {
    desk.zhike(&[make, &[motion, "--until", "slides"]].concat())?;
    fs::remove_dir_all(desk.lesson("final"))?;
    for kind in ["picture", "sound", "extent", "timing", "reading", "poster"] {
        fs::remove_dir_all(desk.lesson(".cache").join(kind))?;
    }
    let (cost, result) = desk.zhike(make)?;
    ensure!(result["redone"]["sentences"] == 0 && result["redone"]["slides"] == result["slides"]);
    Ok((cost, result))
}

fn after_the_video(desk: &Desk, source: &Source, make: &[&str], baseline: f64) -> Result<()> {
    let share = |work, ours: &str, seconds: f64, limit| {
        let theirs = format!("ffmpeg {baseline:.1} s");
        row(work, ours, &theirs, 100.0 * seconds / baseline, "%", AtMost(limit));
    };
    let (scripts, middle) = (desk.lesson("scripts.json"), source.scripts.len() / 2);
    let mut edited: Value = json::read(&scripts)?;
    let mut spoken = Vec::new();
    let beyond = Cost::of(SHORT_RUNS, |run| {
        let added = format!("请大家把第{}点记在笔记本上。", run + 1);
        let alone = desk.say(std::slice::from_ref(&added))?;
        spoken.push(alone);
        // In the middle of the script, so that everything after it moves.
        let script = &source.scripts[middle];
        let (first, rest) = script.split_at(script.find('。').map_or(0, |at| at + '。'.len_utf8()));
        edited["slides"][middle]["script"] = [first, &added, rest].concat().into();
        json::write(&scripts, &edited)?;
        let (cost, result) = desk.zhike(make)?;
        ensure!(result["redone"]["sentences"] == 1 && result["redone"]["slides"] == 1);
        Ok(Cost { wall: cost.wall - alone.wall, ..cost })
    })?;
    let ours = format!("{:.2} s beyond {:.2} s to say it", beyond.wall, Cost::median(spoken).wall);
    share("One sentence edited, wall", &ours, beyond.wall, 3.0);

    for (work, arguments) in [
        ("Nothing changed, wall", make),
        ("status, wall", &["status"]),
        ("--help, wall", &["--help"]),
    ] {
        let wall = Cost::of(SHORT_RUNS, |_| Ok(desk.run(&ZHIKE, arguments)?.0))?.wall;
        share(work, &format!("{wall:.3} s"), wall, 0.5);
    }

    if !source.is_deck() {
        let (cost, result) = desk.zhike(&[make, &["--theme", "校园"]].concat())?;
        let count = |kind: &str| result["redone"][kind].as_f64().context("a count");
        let (work, redone) =
            ("A theme changed, speech and AAC redone", count("sentences")? + count("sounds")?);
        row(work, &format!("{:.1} s", cost.wall), "", redone, "", AtMost(0.0));
    }
    Ok(())
}
