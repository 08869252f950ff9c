//! What is seen, and when.

use std::process::Command;

use image::{RgbImage, RgbaImage};
use zhike::canvas::{Placement, Shape, Stage};
use zhike::error::Result;
use zhike::presenter::{Performance, Performer};
use zhike::units::{Area, Frames, Rect, Samples, Size};
use zhike::video::{self, Composer, Preset, Shot};

use crate::support::*;

/// The smallest rectangle that holds every pixel which passes the test.
fn bounds(picture: &RgbImage, test: impl Fn(u32, u32, [u8; 3]) -> bool) -> Option<Rect> {
    let found = picture.enumerate_pixels().filter(|(x, y, pixel)| test(*x, *y, pixel.0));
    let (xs, ys): (Vec<_>, Vec<_>) = found.map(|(x, y, _)| (x, y)).unzip();
    let (x, y) = (*xs.iter().min()?, *ys.iter().min()?);
    Some(Rect { x, y, width: xs.iter().max()? + 1 - x, height: ys.iter().max()? + 1 - y })
}

fn dark(picture: &RgbImage) -> Option<Rect> {
    bounds(picture, |_, _, pixel| pixel[1] < 128)
}

fn holds(outer: Rect, inner: Rect) -> bool {
    let ends = |rect: Rect| (rect.x + rect.width, rect.y + rect.height);
    outer.x <= inner.x
        && outer.y <= inner.y
        && ends(outer).0 >= ends(inner).0
        && ends(outer).1 >= ends(inner).1
}

#[test]
fn frames_are_evenly_spaced_with_a_key_frame_for_each_slide_and_every_ten_seconds() {
    let mp4 = Mp4::of(&lesson(&small()), &small());
    let options = "-v error -select_streams v -show_entries packet=pts_time,flags -of csv=p=0";
    let listing = run(Command::new("ffprobe").args(options.split(' ')).arg(&mp4.path)).stdout;
    let mut keys = Vec::new();
    for (index, line) in String::from_utf8(listing).unwrap().lines().enumerate() {
        let (time, flags) = line.split_once(',').unwrap();
        assert_eq!(time, format!("{:.6}", index as f64 / 25.0));
        keys.extend(flags.starts_with('K').then_some(index));
    }
    assert_eq!(keys, [0, 250, 320, 326, 400, 406]);
}

#[test]
fn the_same_inputs_give_the_same_bytes() {
    let bytes = || std::fs::read(&Mp4::of(&lesson(&small()), &small()).path).unwrap();
    assert!(bytes() == bytes());
}

#[test]
fn every_frame_is_within_42_decibels_of_what_was_composed() {
    let (preset, mut random) = (small(), fastrand::Rng::with_seed(1));
    let stage = stage(&preset);
    let grain = RgbaImage::from_fn(50, 90, |_, _| [random.u8(..), random.u8(..), 90, 255].into());
    let photo = image::imageops::resize(&grain, 200, 360, image::imageops::CatmullRom);
    let pictures = |step| {
        let mut slide = slide(preset.size(), WHITE, 1 + step);
        image::imageops::replace(&mut slide, &photo, 440, 0);
        Ok(slide)
    };
    let (before, steps) = (slide(preset.size(), GREEN, 6), [1, 2, 3].map(|s| Samples(s * 48_000)));
    let cues = [cue(0..2000, "同学们好，欢迎来到今天的主题班会"), cue(2000..4000, "今天讲三件事")];
    let shot = || Shot {
        cues: &cues,
        steps: &steps,
        fade_from: Some((&before, &stage)),
        ..Shot::still(Frames(120), &pictures)
    };
    let segment = video::encode_picture(shot(), &stage, &preset).unwrap();
    let psnr = video::luma_psnr(shot(), &stage, &segment).unwrap();
    assert!(psnr.worst >= 42.0 && psnr.average < 70.0, "{psnr:?}");

    let other = Shot::still(Frames(120), &pictures);
    assert!(video::luma_psnr(other, &stage, &segment).unwrap().average < 30.0);
}

#[test]
fn odd_and_upright_slides_are_fitted_and_keep_their_colours() {
    for (width, height) in [(1024, 768), (595, 842), (1001, 333)] {
        let preset = small();
        let stage = Stage::plan(preset.size(), Size { width, height }, &[Area::WHOLE], true, None);
        let pictures = |_| Ok(flat(stage.slide.size(), RED));
        let cues = [cue(0..2000, "字幕在页面之外")];
        let shot = Shot { cues: &cues, ..Shot::still(Frames(56), &pictures) };
        let [frame] = Mp4::of(&[silent(shot, &stage, &preset)], &preset).frames([20]);

        let red = bounds(&frame, |_, _, [red, green, _]| red > 140 && green < 70).unwrap();
        let aspect = red.width as f32 / red.height as f32;
        assert!((aspect * height as f32 / width as f32 - 1.0).abs() < 0.015, "{red:?}");
        assert_colour(frame.get_pixel(320, 150), RED, 3);
        let words = bounds(&frame, |_, _, pixel| pixel[1] > 180).unwrap();
        assert!(words.y >= red.y + red.height, "{words:?} covers {red:?}");
    }
}

#[test]
fn a_cue_shows_from_its_first_frame_to_its_last_inside_the_band() {
    let (preset, stage) = (small(), stage(&small()));
    let pictures = |_| Ok(flat(preset.size(), WHITE));
    let cues = [cue(400..1000, r"{\an8}a<b>c"), cue(1200..2000, &"很长的一句话".repeat(10))];
    let shot = Shot { cues: &cues, ..Shot::still(Frames(56), &pictures) };
    let frames = Mp4::of(&[silent(shot, &stage, &preset)], &preset).frames([9, 10, 24, 25, 30]);
    let [before, first, last, after, long] = frames.each_ref().map(dark);
    assert_eq!((before, after, first), (None, None, last));
    for line in [first.unwrap(), long.unwrap()] {
        assert!(holds(stage.subtitles.unwrap(), line), "{line:?}");
        assert!((line.x + line.width / 2).abs_diff(320) <= 1);
    }
    // As typed, the marks take the room of their ten characters.
    assert!(first.unwrap().width > 80);
    assert!(frames[3].pixels().all(|pixel| pixel[1] > 249), "the cue left a ghost");

    let clean = Stage { subtitles: None, ..stage };
    let shot = Shot { cues: &cues, ..Shot::still(Frames(56), &pictures) };
    assert_eq!(dark(&Mp4::of(&[silent(shot, &clean, &preset)], &preset).frames([20])[0]), None);
}

#[test]
fn slides_and_steps_fade_in_and_the_last_step_is_never_lost() {
    let (preset, stage) = (small(), stage(&small()));
    let colours = [[200; 3], [100; 3], RED, GREEN, BLUE];
    let pictures = |step: usize| Ok(flat(preset.size(), colours[step]));
    let before = flat(preset.size(), [60; 3]);
    let steps = [800, 1400, 1400, 90_000].map(Samples::from_millis);
    let fade_from = Some((&before, &stage));
    let shot = Shot { steps: &steps, fade_from, ..Shot::still(Frames(56), &pictures) };
    let frames =
        Mp4::of(&[silent(shot, &stage, &preset)], &preset).frames([0, 6, 19, 21, 23, 38, 55]);
    let expected = [[80; 3], [200; 3], [200; 3], [150; 3], [100; 3], GREEN, BLUE];
    for (frame, expected) in frames.iter().zip(expected) {
        assert_colour(frame.get_pixel(320, 180), expected, 4);
    }
}

#[test]
fn the_label_is_large_enough_stays_long_enough_and_avoids_a_logo() {
    let preset = Preset { width: 1280, height: 720, ..Preset::default() };
    let pictures = |_| {
        let mut slide = flat(preset.size(), [0; 3]);
        let logo =
            zhike::canvas::draw_text("某某学院", zhike::canvas::Face::Sans, 40.0, [0, 150, 0]);
        image::imageops::overlay(&mut slide, &logo, 1100, 20);
        Ok(slide)
    };
    let shot = Shot { label: true, ..Shot::still(Frames(136), &pictures) };
    let frames = Mp4::of(&[silent(shot, &stage(&preset), &preset)], &preset).frames([0, 50, 135]);
    let [first, later, last] = frames.map(|frame| bounds(&frame, |_, _, pixel| pixel[0] > 160));
    let words = first.unwrap();
    assert!(words.height >= 720 / 20 && words.x < 60 && words.y < 60, "{words:?}");
    assert_eq!((later, last), (first, None));
}

#[test]
fn the_label_keeps_off_a_tall_presenter() {
    let (size, placement) = (small().size(), Placement { shape: Shape::Panel, cover: true });
    let stage = Stage::plan(size, size, &[], true, Some(placement));
    let pictures = |_| Ok(flat(stage.slide.size(), [0; 3]));
    let shot = Shot { label: true, ..Shot::still(Frames(56), &pictures) };
    let [frame] = Mp4::of(&[silent(shot, &stage, &small())], &small()).frames([0]);
    assert!(bounds(&frame, |_, _, pixel| pixel[0] > 160).unwrap().x < 60);
}

/// Half transparent, with a square that takes another colour on every second frame.
struct Blinker(RgbaImage, u32);

impl Performer for Blinker {
    fn advance(&mut self) -> Result<Option<Rect>> {
        self.1 += 1;
        let square = Rect { x: 31, y: 41, width: 40, height: 40 };
        let colour = [RED, GREEN, BLUE][(self.1 as usize - 1) / 2 % 3];
        image::imageops::replace(&mut self.0, &flat(square.size(), colour), 31, 41);
        Ok((self.1 % 2 == 1).then_some(square))
    }

    fn picture(&self) -> &RgbaImage {
        &self.0
    }
}

#[test]
fn the_presenter_is_laid_over_the_slide_in_step_with_its_frames() {
    let (preset, placement) = (small(), Placement { shape: Shape::Corner, cover: false });
    let stage = Stage::plan(preset.size(), preset.size(), &[], true, Some(placement));
    let place = stage.presenter.unwrap();
    let figure = RgbaImage::from_pixel(place.width, place.height, [0, 0, 0, 128].into());
    let pictures = |_| Ok(flat(preset.size(), WHITE));
    let [mut first, mut second] = [(); 2].map(|()| Performance::new(Blinker(figure.clone(), 0)));

    let shot = Shot { presenter: Some(&mut first), ..Shot::still(Frames(56), &pictures) };
    let mut composer = Composer::new(shot, &stage).unwrap();
    assert_eq!([(); 4].map(|()| composer.advance().unwrap()), [true, false, true, false]);

    let shown = Shot { presenter: Some(&mut second), ..Shot::still(Frames(56), &pictures) };
    let parts =
        [shown, Shot::still(Frames(56), &pictures)].map(|shot| silent(shot, &stage, &preset));
    let [frames @ .., hidden] = Mp4::of(&parts, &preset).frames([0, 2, 53, 54, 56]);
    for (frame, colour) in frames.iter().zip([RED, GREEN, BLUE, RED]) {
        assert_colour(frame.get_pixel(place.x + 50, place.y + 60), colour, 6);
        assert_colour(frame.get_pixel(place.x + 100, place.y + 130), [127; 3], 3);
        assert_colour(frame.get_pixel(place.x - 20, place.y + 60), WHITE, 2);
    }
    assert_eq!(dark(&hidden), None);
}

#[test]
fn an_opening_encoded_before_the_speech_changes_no_byte() {
    let (preset, mut random) = (small(), fastrand::Rng::with_seed(1));
    let stage = stage(&preset);
    let pictures = |step| Ok(slide(preset.size(), WHITE, 1 + step));
    let before = slide(preset.size(), GREEN, 6);
    for _ in 0..40 {
        let fade_from = random.bool().then_some((&before, &stage));
        let untimed = || Shot { fade_from, ..Shot::still(Frames(0), &pictures) };
        let cues = [cue(random.u64(..12) * 40..900, "同学们好")];
        let steps = [Frames(random.u64(..9)).samples(), Frames(12).samples()];
        let shot = || Shot { length: Frames(32), cues: &cues, steps: &steps, ..untimed() };
        let early = video::Opening::new(untimed(), &stage, &preset).unwrap().finish(shot());
        assert!(early.unwrap() == video::encode_picture(shot(), &stage, &preset).unwrap());
    }
}
