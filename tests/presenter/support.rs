//! Speech with known timings, footage, and ways to look at a performance.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use image::RgbaImage;
use zhike::canvas::Shape;
use zhike::config::AvatarSettings;
use zhike::error::{Fault, Result};
use zhike::presenter::{Performance, Presenter};
use zhike::script::{Sound, Syllable};
use zhike::store::Cache;
use zhike::units::{Samples, Size};
use zhike::voice::Narration;

pub const SMALL: Size = Size { width: 120, height: 160 };

/// A fresh folder. The user's own folders are moved out of reach first.
pub fn folder() -> tempfile::TempDir {
    static HOME: Once = Once::new();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    HOME.call_once(|| {
        let home = scratch.join("presenter-home");
        let _ = std::fs::remove_dir_all(&home);
        // SAFETY: every test calls this before anything else, and waits here until it is done.
        unsafe { std::env::set_var("ZHIKE_HOME", home) };
    });
    tempfile::Builder::new().prefix("张老师's 课,").tempdir_in(scratch).unwrap()
}

/// A hum of 230 ms for each syllable of `pinyin`, and 370 ms of silence for each comma.
pub fn speech(pinyin: &str) -> Narration {
    let mut narration = Narration::default();
    for word in pinyin.split_whitespace() {
        let start = Samples(narration.samples.len() as u64);
        let (length, level) = if word == "," { (370, 0.0) } else { (230, 0.2) };
        let length = Samples::from_millis(length);
        narration.samples.extend((0..length.0).map(|index| level * (index as f32 * 0.04).sin()));
        if word != "," {
            let syllable = Syllable { pinyin: word.into(), tone: 1, spoken_tone: 1 };
            narration.sounds.push((start..start + length, Sound::Han(syllable)));
        }
    }
    narration
}

pub fn greeting() -> Narration {
    speech(", tong xue men hao ,")
}

pub fn presenter(settings: &AvatarSettings, folder: &Path) -> Result<Presenter> {
    Presenter::new(settings, Cache::new(folder.join("cache")))
}

/// Each frame of a slide; `None` where it repeats the one before.
pub fn frames(presenter: &Presenter, speech: &Narration) -> Result<Vec<Option<RgbaImage>>> {
    let length = Samples(speech.samples.len() as u64).nearest_frame();
    Ok(play(presenter.perform(speech, SMALL, Shape::Corner)?, length.0))
}

pub fn play(mut performance: Performance, length: u64) -> Vec<Option<RgbaImage>> {
    (0..length).map(|_| performance.next_frame().unwrap().cloned()).collect()
}

pub fn first_frame(performance: Result<Performance>) -> RgbaImage {
    play(performance.unwrap(), 1).remove(0).unwrap()
}

/// Whether a good many of the frames differ from the one before.
pub fn moves(frames: &[Option<RgbaImage>]) -> bool {
    let pictures: Vec<_> = frames.iter().flatten().collect();
    pictures.windows(2).filter(|pair| pair[0] != pair[1]).count() > frames.len() / 5
}

pub fn fault<T>(result: Result<T>) -> Fault {
    Fault::of(&result.err().expect("it should have failed"))
}

/// Runs ffmpeg with `arguments`, split at spaces, in `folder`, and gives what it printed.
pub fn ffmpeg(folder: &Path, arguments: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-y"]).args(arguments.split_whitespace()).current_dir(folder);
    let output = command.output().expect("these tests need ffmpeg");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Two seconds of a skin-coloured block, standing before a wall.
pub fn footage(folder: &Path, wall: &str) -> PathBuf {
    let picture = format!("color={wall}:s=256x352:d=2,drawbox=64:88:128:264:0xe0b090:fill");
    ffmpeg(folder, &format!("-f lavfi -i {picture} -preset ultrafast {wall}.mp4"));
    folder.join(format!("{wall}.mp4"))
}
