//! Lips against speech, as another program reads both from the finished MP4.

use std::path::Path;

use image::{Rgba, RgbaImage};
use zhike::canvas::{Placement, Shape, Stage};
use zhike::config::AvatarSettings;
use zhike::presenter::Presenter;
use zhike::units::{Frames, Rect};
use zhike::video::{self, Chapter, Film, Preset, Shot};
use zhike::voice::Narration;

use crate::engines::School;
use crate::programs::{PROGRAMS, ready};
use crate::support::*;

/// Writes `lesson.mp4`, and gives the presenter's place in it.
fn make_video(presenter: &Presenter, slides: &[Narration], folder: &Path) -> Rect {
    let preset = Preset::default();
    let placement = Placement { shape: Shape::Corner, cover: false };
    let stage = Stage::plan(preset.size(), preset.size(), &[], false, Some(placement));
    let place = stage.presenter.unwrap();
    let blank =
        |_| Ok(RgbaImage::from_pixel(stage.slide.width, stage.slide.height, Rgba([255; 4])));
    let encode = |speech: &Narration| {
        let sound = video::encode_sound(speech.samples.clone(), &preset).unwrap();
        let mut performance = presenter.perform(speech, place.size(), placement.shape).unwrap();
        let shot =
            Shot { presenter: Some(&mut performance), ..Shot::still(sound.length(), &blank) };
        (sound, video::encode_picture(shot, &stage, &preset).unwrap())
    };
    let parts: Vec<_> = slides.iter().map(encode).collect();
    let chapter =
        |(sound, _): &(video::Sound, _)| Chapter { title: "页".into(), length: sound.length() };
    let chapters: Vec<_> = parts.iter().map(chapter).collect();
    let film = Film { title: "课", chapters: &chapters, aigc: None, music: None };
    video::join(&folder.join("lesson.mp4"), &film, &preset, |index| Ok(parts[index].clone()))
        .unwrap();
    place
}

/// For each frame, how many pixels pass `test` in a part of `place`, given in hundredths of it.
fn count(folder: &Path, place: Rect, part: [u32; 4], test: fn(&[u8]) -> bool) -> Vec<usize> {
    let [x, width] = [part[0], part[2]].map(|share| place.width * share / 200 * 2);
    let [y, height] = [part[1], part[3]].map(|share| place.height * share / 200 * 2);
    let crop = format!("crop={width}:{height}:{}:{}", place.x + x, place.y + y);
    let bytes = ffmpeg(folder, &format!("-i lesson.mp4 -vf {crop} -f rawvideo -pix_fmt rgb24 -"));
    let frames = bytes.chunks((width * height * 3) as usize);
    frames.map(|frame| frame.chunks(3).filter(|pixel| test(pixel)).count()).collect()
}

/// For each millisecond, whether there is speech.
fn heard(folder: &Path) -> Vec<bool> {
    let bytes = ffmpeg(folder, "-i lesson.mp4 -ac 1 -ar 48000 -f s16le -");
    let loud = |sample: &[u8; 2]| i16::from_le_bytes(*sample).unsigned_abs() > 1000;
    bytes.as_chunks().0.chunks(48).map(|step| step.iter().any(loud)).collect()
}

/// The milliseconds at which a state changes.
fn edges(states: impl IntoIterator<Item = bool>, step: u64) -> Vec<u64> {
    let states: Vec<_> = states.into_iter().collect();
    (1..states.len())
        .filter(|&at| states[at] != states[at - 1])
        .map(|at| at as u64 * step)
        .collect()
}

fn assert_in_step(open: impl IntoIterator<Item = bool>, folder: &Path, changes: usize) {
    let frame = Frames(1).samples().millis();
    let (seen, heard) = (edges(open, frame), edges(heard(folder), 1));
    assert_eq!([seen.len(), heard.len()], [changes; 2], "{seen:?} {heard:?}");
    let worst = seen.iter().zip(&heard).map(|(seen, heard)| seen.abs_diff(*heard)).max().unwrap();
    println!("the mouth is at most {worst} ms from the speech");
    assert!(worst <= frame, "{seen:?} {heard:?}");
}

#[test]
fn the_mouth_opens_and_shuts_within_a_frame_of_the_speech_on_every_slide() {
    let folder = folder();
    // Slides of different lengths, so that their words fall at every part of a frame.
    let slide = |index: usize| {
        let mut slide = speech(&format!(", {} , a a ,", "a ".repeat(1 + index % 4)));
        if index % 2 == 1 {
            slide.sounds.clear();
        }
        slide
    };
    let slides: Vec<_> = (0..10).map(slide).collect();
    let presenter = presenter(&AvatarSettings::default(), folder.path()).unwrap();
    let place = make_video(&presenter, &slides, folder.path());
    let dark = count(folder.path(), place, [44, 35, 12, 6], |pixel| pixel[0] < 120);
    assert_in_step(dark.iter().map(|&pixels| pixels > 40), folder.path(), 4 * slides.len());
}

#[test]
fn both_engines_make_a_video_that_is_in_step() {
    let (school, _shared) = (School::new(&[]), PROGRAMS.read());
    let folder = school.folder.path();
    for presenter in [school.presenter(), presenter(&ready(folder, "musetalk"), folder).unwrap()] {
        let place = make_video(&presenter, &[greeting(), speech(", ni hao , a ,")], folder);
        let red = count(folder, place, [30, 45, 40, 30], |pixel| pixel[0] > 170 && pixel[1] < 110);
        let half_open = (red.iter().max().unwrap() + red[0]) / 2;
        assert_in_step(red.iter().map(|&pixels| pixels > half_open), folder, 6);
    }
}
