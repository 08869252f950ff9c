//! Small lessons to encode, and FFmpeg's own programs to look at them with.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::Value;
use tempfile::TempDir;
use zhike::canvas::{Face, Stage, draw_text};
use zhike::script::Cue;
use zhike::units::{Frames, Samples, Size};
use zhike::video::{self, Chapter, Film, Preset, Report, Segment, Shot, Sound};

pub type Part = (Sound, Segment);

pub const WHITE: [u8; 3] = [255; 3];
pub const RED: [u8; 3] = [200, 30, 40];
pub const GREEN: [u8; 3] = [20, 160, 70];
pub const BLUE: [u8; 3] = [30, 70, 210];

pub fn small() -> Preset {
    Preset { width: 640, height: 360, ..Preset::default() }
}

/// A slide that fills the frame, with a band for subtitles.
pub fn stage(preset: &Preset) -> Stage {
    Stage::plan(preset.size(), preset.size(), &[], true, None)
}

pub fn flat(size: Size, [red, green, blue]: [u8; 3]) -> RgbaImage {
    RgbaImage::from_pixel(size.width, size.height, Rgba([red, green, blue, 255]))
}

/// A slide with so many lines of text.
pub fn slide(size: Size, colour: [u8; 3], lines: usize) -> RgbaImage {
    let (mut slide, pitch) = (flat(size, colour), i64::from(size.height / 8));
    for line in 0..lines as i64 {
        let text = format!("第{line}点：一个插线板带的电器太多");
        let text = draw_text(&text, Face::Sans, pitch as f32 / 2.0, [20; 3]);
        image::imageops::overlay(&mut slide, &text, pitch, pitch * (line + 1));
    }
    slide
}

pub fn cue(millis: std::ops::Range<u64>, text: &str) -> Cue {
    let span = Samples::from_millis(millis.start)..Samples::from_millis(millis.end);
    Cue { span, text: text.to_owned() }
}

/// Text that a subtitle reader could take for markup.
pub const AWKWARD: [&str; 8] =
    [r"{\an8}上", r"C:\new", "a<b>c", "甲-->乙", "x<5 且 y>3", "R&D &lt;", "{y:i}", "2"];

pub fn awkward_cues() -> Vec<Cue> {
    (0..).zip(AWKWARD).map(|(at, text)| cue(at * 1000..at * 1000 + 900, text)).collect()
}

pub fn tone(hertz: f32, seconds: f32, height: f32) -> Vec<f32> {
    let wave = |at: usize| (at as f64 * f64::from(hertz) / 48e3).fract() as f32;
    (0..(seconds * 48e3) as usize).map(|at| height * (TAU * wave(at)).sin()).collect()
}

/// Syllables of a buzzing voice, four a second.
pub fn voice(seconds: f32, height: f32) -> Vec<f32> {
    let mut breath = fastrand::Rng::with_seed(1);
    let sample = |at: usize| {
        let time = at as f32 / 48e3;
        let phase = TAU * (150.0 * time + 8.0 * (time * 3.0).sin());
        let buzz: f32 = (1..6).map(|n| (phase * n as f32).sin() / n as f32).sum();
        height * (buzz + (breath.f32() - 0.5) / 20.0) * (time * TAU * 2.0).sin().powi(2) / 2.0
    };
    (0..(seconds * 48e3) as usize).map(sample).collect()
}

pub fn silence(length: Frames, preset: &Preset) -> Sound {
    video::encode_sound(vec![0.0; length.samples().0 as usize], preset).unwrap()
}

pub fn silent(shot: Shot, stage: &Stage, preset: &Preset) -> Part {
    (silence(shot.length, preset), video::encode_picture(shot, stage, preset).unwrap())
}

/// This sound under a blank slide.
pub fn spoken(samples: Vec<f32>, preset: &Preset) -> Part {
    let sound = video::encode_sound(samples, preset).unwrap();
    let pictures = |_| Ok(flat(preset.size(), WHITE));
    let shot = Shot::still(sound.length(), &pictures);
    (sound, video::encode_picture(shot, &stage(preset), preset).unwrap())
}

/// Three slides, white, green and blue, of 12.8, 3.2 and 3.2 seconds, with cues, steps and fades.
pub fn lesson(preset: &Preset) -> Vec<Part> {
    let (size, stage) = (preset.size(), stage(preset));
    let cues = [cue(300..1500, "同学们好"), cue(1500..2800, "电气火灾大多从发热开始")];
    let steps = [Samples::from_millis(1000), Samples::from_millis(2000)];
    let mut before = None;
    let part = |(colour, seconds)| {
        let sound = video::encode_sound(voice(seconds, 0.3), preset).unwrap();
        let pictures = |step| Ok(slide(size, colour, 1 + step));
        let shot = Shot {
            cues: &cues,
            steps: &steps,
            fade_from: before.as_ref().map(|picture| (picture, &stage)),
            label: before.is_none(),
            ..Shot::still(sound.length(), &pictures)
        };
        let segment = video::encode_picture(shot, &stage, preset).unwrap();
        before = Some(slide(size, colour, 3));
        // As they come back from the cache.
        let sound = Sound::from_bytes(&sound.to_bytes()).unwrap();
        (sound, Segment::from_bytes(&segment.to_bytes()).unwrap())
    };
    [(WHITE, 12.7), (GREEN, 3.0), (BLUE, 3.1)].into_iter().map(part).collect()
}

pub fn chapters(parts: &[Part]) -> Vec<Chapter> {
    let chapter = |(number, (sound, _)): (u32, &Part)| Chapter {
        title: format!("第{number}页 R&D <草案>"),
        length: sound.length(),
    };
    (1..).zip(parts).map(chapter).collect()
}

pub struct Mp4 {
    pub folder: TempDir,
    pub path: PathBuf,
    pub report: Report,
}

impl Mp4 {
    pub fn of(parts: &[Part], preset: &Preset) -> Self {
        Self::with_music(parts, preset, None)
    }

    pub fn with_music(parts: &[Part], preset: &Preset, music: Option<&Path>) -> Self {
        let folder = tempfile::Builder::new().prefix("张老师's 课,1 ").tempdir().unwrap();
        let path = folder.path().join("用电安全.mp4");
        let film =
            Film { title: "用电安全", chapters: &chapters(parts), aigc: Some("0123"), music };
        let report = video::join(&path, &film, preset, |index| Ok(parts[index].clone())).unwrap();
        Self { folder, path, report }
    }

    pub fn probe(&self) -> Value {
        let options = "-v error -of json -show_format -show_streams -show_chapters";
        let output = run(Command::new("ffprobe").args(options.split(' ')).arg(&self.path));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// What FFmpeg writes with these output options. Any decoding error fails the test.
    pub fn decode(&self, options: &str) -> Vec<u8> {
        let mut command = Command::new("ffmpeg");
        command.args("-v warning -xerror -err_detect +explode+bitstream -i".split(' '));
        let output = run(command.arg(&self.path).args(options.split(' ')).arg("-"));
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        output.stdout
    }

    pub fn frames<const N: usize>(&self, numbers: [u64; N]) -> [RgbImage; N] {
        let select = numbers.map(|number| format!("eq(n,{number})")).join("+");
        let filter = format!("select='{select}',scale=flags=accurate_rnd+full_chroma_int");
        let bytes =
            self.decode(&format!("-vf {filter} -fps_mode passthrough -pix_fmt rgb24 -f rawvideo"));
        let mut frames = bytes.chunks(bytes.len() / N).map(<[u8]>::to_vec);
        let Report { width, height, .. } = self.report;
        numbers.map(|_| RgbImage::from_raw(width, height, frames.next().unwrap()).unwrap())
    }

    /// The left and the right channel.
    pub fn sound(&self) -> [Vec<f32>; 2] {
        let samples: Vec<f32> = bytemuck::pod_collect_to_vec(&self.decode("-f f32le"));
        [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
    }

    /// Loudness in LUFS and true peak in dBTP, by FFmpeg's meter.
    pub fn loudness(&self, frames: std::ops::Range<Frames>) -> (f64, f64) {
        let (start, end) = (frames.start.samples().0, frames.end.samples().0);
        let filter = format!("atrim=start_sample={start}:end_sample={end},ebur128=peak=true");
        let mut command = Command::new("ffmpeg");
        command.arg("-i").arg(&self.path).args(["-vn", "-af", &filter, "-f", "null", "-"]);
        let log = String::from_utf8(run(&mut command).stderr).unwrap();
        let last = |label| log.rsplit(label).next().unwrap().split_whitespace().next().unwrap();
        (last(" I:").parse().unwrap(), last(" Peak:").parse().unwrap())
    }
}

pub fn run(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// Makes a file with FFmpeg, which runs in `folder`.
pub fn make(folder: &TempDir, name: &str, options: &str) -> PathBuf {
    let mut command = Command::new("ffmpeg");
    run(command
        .current_dir(folder)
        .args(["-v", "error"])
        .args(options.split_whitespace())
        .arg(name));
    folder.path().join(name)
}

#[track_caller]
pub fn assert_colour(found: &Rgb<u8>, expected: [u8; 3], tolerance: u8) {
    let close = found.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
    assert!(close, "{found:?} is not {expected:?}");
}

/// The height of the wave at this frequency.
pub fn strength(samples: &[f32], hertz: f32) -> f32 {
    let mut sum = [0.0; 2];
    for (at, sample) in samples.iter().enumerate() {
        let (sine, cosine) = (TAU * (at as f32 * hertz / 48e3).fract()).sin_cos();
        sum = [sum[0] + sample * sine, sum[1] + sample * cosine];
    }
    2.0 * sum[0].hypot(sum[1]) / samples.len() as f32
}

pub fn during(samples: &[f32], seconds: std::ops::Range<f32>) -> &[f32] {
    &samples[(seconds.start * 48e3) as usize..(seconds.end * 48e3) as usize]
}

pub fn number(value: &Value) -> f64 {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string")).parse().unwrap()
}
