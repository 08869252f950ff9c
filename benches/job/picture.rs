//! The one-pass FFmpeg recipe that phase 3 is held against, and the quality of our picture.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use zhike::canvas::Stage;
use zhike::deck::{Deck, View};
use zhike::script::Cue;
use zhike::store::{Cache, json};
use zhike::units::Samples;
use zhike::video::{self, Preset, Shot};

use crate::desk::{Cost, Desk, slides};

const BASELINE: &str = "-v error -f concat -i frames.txt -i speech.wav -vf format=yuv420p,fps=25,subtitles=cues.srt \
    -c:v libx264 -preset veryfast -crf 20 -c:a aac -b:a 128k -ar 48000 -ac 2 -movflags +faststart baseline.mp4";
const SLIDES_COMPARED: usize = 10;

/// On the frames, cues and audio of the finished lesson.
pub fn baseline(desk: &Desk) -> Result<Cost> {
    let report: Value = json::read(&desk.lesson("final/report.json"))?;
    let (mut list, mut last) = (String::new(), String::new());
    for slide in slides(&report) {
        let name = format!("slide_{:02}.png", slide["slide"].as_u64().context("a number")?);
        fs::copy(desk.lesson("frames").join(&name), desk.path(&name))?;
        last = format!("file {name}\n");
        list += &format!("{last}duration {}\n", slide["seconds"]);
    }
    fs::write(desk.path("frames.txt"), list + &last)?;
    fs::copy(desk.lesson("final/课.srt"), desk.path("cues.srt"))?;
    let video = desk.lesson("final/课.mp4");
    desk.run("ffmpeg", &["-v", "error", "-i", &video.to_string_lossy(), "-ac", "1", "speech.wav"])?;
    Ok(desk.run("ffmpeg", &BASELINE.split_whitespace().collect::<Vec<_>>())?.0)
}

/// The luma PSNR of the worst of the first slides, without reveals, against the composed picture.
pub fn psnr(desk: &Desk, deck: &Path) -> Result<f64> {
    let report: Value = json::read(&desk.lesson("final/report.json"))?;
    let (deck, preset) = (Deck::open(deck, &Cache::new(desk.lesson(".cache")))?, Preset::default());
    let content: Vec<_> = deck.pages().iter().flat_map(|page| page.content.clone()).collect();
    let stage = Stage::plan(preset.size(), deck.size(), &content, true, None);
    let cues = cues(&fs::read_to_string(desk.lesson("final/课.srt"))?)?;
    let mut lowest = f64::MAX;
    for (page, slide) in deck.pages().iter().zip(slides(&report)).take(SLIDES_COMPARED) {
        let [start, length] = ["start", "seconds"].map(|name| {
            Samples::from_millis((slide[name].as_f64().unwrap_or_default() * 1000.0).round() as u64)
        });
        let own = cues.iter().filter(|cue| (start..start + length).contains(&cue.span.start));
        let own: Vec<_> = own
            .map(|cue| Cue { span: cue.span.start - start..cue.span.end - start, ..cue.clone() })
            .collect();
        let pictures = |_| Ok(deck.draw(page, View::Whole, stage.slide.size())?.image);
        let shot = || Shot { cues: &own, ..Shot::still(length.nearest_frame(), &pictures) };
        let segment = video::encode_picture(shot(), &stage, &preset)?;
        lowest = lowest.min(video::luma_psnr(shot(), &stage, &segment)?.average);
    }
    Ok(lowest)
}

fn cues(srt: &str) -> Result<Vec<Cue>> {
    let moment = |clock: &str| {
        let parts: Vec<u64> = clock.split([':', ',']).map(str::parse).collect::<Result<_, _>>()?;
        let seconds = (parts[0] * 60 + parts[1]) * 60 + parts[2];
        anyhow::Ok(Samples::from_millis(seconds * 1000 + parts[3]))
    };
    let lines: Vec<_> = srt.lines().collect();
    let timed = lines.windows(2).filter_map(|pair| Some((pair[0].split_once(" --> ")?, pair[1])));
    timed
        .map(|((start, end), text)| {
            Ok(Cue { span: moment(start)?..moment(end)?, text: text.to_owned() })
        })
        .collect()
}
