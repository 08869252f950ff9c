//! Phase 3 with a presenter, given the speech, beside one ffmpeg command that overlays the same clip.
//!
//! `scripts/bench.sh --bench presenter [drawn] [filmed] [SLIDES]`
//!
//! It makes the first slides of the sample lesson. The speech is cached between runs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io::Write};

use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use zhike::canvas::{Placement, Shape, Stage};
use zhike::config::{AvatarSettings, VoiceSettings};
use zhike::deck::{self, Deck, View};
use zhike::presenter::{Performance, Presenter};
use zhike::script::{self, Cue, Language, Lexicon};
use zhike::store::Cache;
use zhike::units::{Frames, Rect, Size};
use zhike::video::{self, Chapter, Film, Preset, Shot};
use zhike::voice::{self, Narration, Narrator};

const LESSON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/examples/宿舍用电安全.json");
const BASELINE: &str = "-c:v libx264 -preset veryfast -crf 20 -c:a aac -b:a 128k -ar 48000 -ac 2 \
    -movflags +faststart baseline.mp4";
/// Makes footage of the drawing: before a green screen, never still, and with a sensor's noise.
const CAMERA: &str = "color=0x00b140:s=720x960:r=25[wall];[0:v]scale=720:960[teacher];\
    [wall][teacher]overlay=12*sin(t):8+8*sin(1.7*t):shortest=1,noise=alls=5:allf=t";

struct Slide {
    picture: RgbaImage,
    speech: Narration,
    cues: Vec<Cue>,
    length: Frames,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let named = |part: &str| arguments.iter().any(|argument| argument == part);
    let count = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(usize::MAX);
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("presenter");
    fs::create_dir_all(&folder)?;
    env::set_current_dir(&folder)?;

    let preset = Preset::default();
    let placement = Placement { shape: Shape::Corner, cover: false };
    let stage = Stage::plan(preset.size(), preset.size(), &[], true, Some(placement));
    let Rect { x, y, width, height } = stage.presenter.context("no place for the presenter")?;
    let (size, shape) = (Size { width, height }, placement.shape);
    let slides = lesson(count, stage.slide.size())?;
    write_inputs(&slides)?;
    let drawn = || Presenter::new(&AvatarSettings::default(), Cache::new("cache"));
    write_clips(&slides, &drawn()?, size)?;

    let compare = |name: &str, ours: f64, prepare: &str| {
        let theirs = ffmpeg(&format!(
            "-f concat -i frames.txt -i speech.wav -f concat -i {name}.txt -filter_complex \
             [0:v]format=yuv420p,fps=25[slide];[2:v]{prepare}[teacher];\
             [slide][teacher]overlay={x}:{y}:shortest=1,subtitles=cues.srt[picture] \
             -map [picture] -map 1:a {BASELINE}"
        ))?;
        let megabytes = |file: &str| fs::metadata(file).map(|file| file.len() as f64 / 1e6);
        println!(
            "{name}: {ours:.2} s CPU and {:.1} MB; ffmpeg {theirs:.2} s and {:.1} MB; ratio {:.2}",
            megabytes(&format!("{name}.mp4"))?,
            megabytes("baseline.mp4")?,
            ours / theirs,
        );
        anyhow::Ok(())
    };
    if named("drawn") || !named("filmed") {
        let presenter = drawn()?;
        let perform = |index: usize| presenter.perform(&slides[index].speech, size, shape);
        compare("drawn", phase_three(&slides, &stage, "drawn.mp4", perform)?, "null")?;
    }
    if named("filmed") || !named("drawn") {
        for index in 0..slides.len() {
            let output = format!("-preset veryfast -pix_fmt yuv420p filmed{index}.mov");
            ffmpeg(&format!("-i drawn{index}.mov -filter_complex {CAMERA} {output}"))?;
        }
        let perform = |index| drawn()?.replay(format!("filmed{index}.mov").as_ref(), size, shape);
        // The baseline does not take the green screen out, though we do.
        let ours = phase_three(&slides, &stage, "filmed.mp4", perform)?;
        compare("filmed", ours, &format!("scale={width}:{height}"))?;
    }
    println!("the videos are in {}", folder.display());
    Ok(())
}

fn lesson(count: usize, size: Size) -> Result<Vec<Slide>> {
    let outline = zhike::outline::read(LESSON.as_ref())?;
    let look = deck::write::Look { presenter: true, ..Default::default() };
    let written: Vec<_> = (256..).zip(deck::write::paginate(&outline, &look)?).collect();
    let deck = Deck::from_pptx(deck::write::pptx(&outline, &written, &look)?, LESSON.as_ref())?;
    let narrator =
        Narrator::new(&VoiceSettings::default(), Language::Chinese, Cache::new("cache"))?;
    let slides = deck.pages().iter().zip(&written).take(count).map(|(page, (_, slide))| {
        let script = script::read(&slide.script, Language::Chinese, &Lexicon::default())?;
        let speech = narrator.narrate(&script)?;
        Ok(Slide {
            picture: deck.draw(page, View::Whole, size)?.image,
            cues: script::cues(&script, &speech.words),
            length: video::padded(zhike::units::Samples(speech.samples.len() as u64)),
            speech,
        })
    });
    slides.collect()
}

/// The baseline's frames, cues and speech.
fn write_inputs(slides: &[Slide]) -> Result<()> {
    let (mut list, mut cues, mut samples, mut start) = (String::new(), vec![], vec![], Frames(0));
    for (index, slide) in slides.iter().enumerate() {
        slide.picture.save(format!("{index}.png"))?;
        list += &format!("file {index}.png\nduration {}\n", slide.length.samples().seconds());
        cues.extend(slide.cues.iter().map(|Cue { span, text }| Cue {
            span: span.start + start.samples()..span.end + start.samples(),
            text: text.clone(),
        }));
        start += slide.length;
        samples.extend(&slide.speech.samples);
        samples.resize(start.samples().0 as usize, 0.0);
    }
    println!("{} slides, {:.0} s", slides.len(), start.samples().seconds());
    fs::write("frames.txt", format!("{list}file {}.png\n", slides.len() - 1))?;
    fs::write("cues.srt", video::srt(&cues))?;
    Ok(fs::write("speech.wav", voice::wav(&samples))?)
}

/// The drawn presenter as clips with transparency, in a codec that is very cheap to decode.
fn write_clips(slides: &[Slide], presenter: &Presenter, size: Size) -> Result<()> {
    let mut changed = 0;
    for (index, slide) in slides.iter().enumerate() {
        let input = format!("-f rawvideo -pix_fmt rgba -s {}x{} -i -", size.width, size.height);
        let mut command = ffmpeg_command(&format!("{input} -c:v qtrle -g 9999 drawn{index}.mov"));
        let mut child = command.stdin(Stdio::piped()).spawn()?;
        let mut performance = presenter.perform(&slide.speech, size, Shape::Corner)?;
        for _ in 0..slide.length.0 {
            changed += u64::from(performance.next_frame()?.is_some());
            child.stdin.as_mut().context("no pipe")?.write_all(performance.picture())?;
        }
        ensure!(child.wait()?.success(), "ffmpeg failed");
    }
    let frames: u64 = slides.iter().map(|slide| slide.length.0).sum();
    println!("the drawn presenter changes in {changed} of {frames} frames");
    for name in ["drawn", "filmed"] {
        let list: String = (0..slides.len()).map(|n| format!("file {name}{n}.mov\n")).collect();
        fs::write(format!("{name}.txt"), list)?;
    }
    Ok(())
}

/// Gives its CPU seconds.
fn phase_three(
    slides: &[Slide],
    stage: &Stage,
    file: &str,
    perform: impl Fn(usize) -> Result<Performance>,
) -> Result<f64> {
    let (before, preset) = (cpu(libc::RUSAGE_SELF), Preset::default());
    let chapter = |slide: &Slide| Chapter { title: "页".into(), length: slide.length };
    let chapters: Vec<_> = slides.iter().map(chapter).collect();
    let film = Film { title: "课", chapters: &chapters, aigc: None, music: None };
    video::join(Path::new(file), &film, &preset, |index| {
        let Slide { picture, speech, cues, length } = &slides[index];
        let (mut performance, pictures) = (perform(index)?, |_| Ok(picture.clone()));
        let shot =
            Shot { cues, presenter: Some(&mut performance), ..Shot::still(*length, &pictures) };
        let segment = video::encode_picture(shot, stage, &preset)?;
        Ok((video::encode_sound(speech.samples.clone(), &preset)?, segment))
    })?;
    Ok(cpu(libc::RUSAGE_SELF) - before)
}

fn ffmpeg_command(arguments: &str) -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-y"]).args(arguments.split_whitespace());
    command
}

/// Gives its CPU seconds.
fn ffmpeg(arguments: &str) -> Result<f64> {
    let before = cpu(libc::RUSAGE_CHILDREN);
    ensure!(ffmpeg_command(arguments).status()?.success(), "ffmpeg failed");
    Ok(cpu(libc::RUSAGE_CHILDREN) - before)
}

fn cpu(whose: libc::c_int) -> f64 {
    // SAFETY: `rusage` is plain numbers, and `getrusage` only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(whose, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|t| t.tv_sec as f64 + t.tv_usec as f64 / 1e6).sum()
}
