//! Videos and GIFs on a slide, and before and after the lesson.

use zhike::deck::Clip;
use zhike::error::Fault;
use zhike::units::{Area, Frames, Samples};
use zhike::video::{self, Shot};

use crate::support::*;

/// A second of red and one of blue, in the shape of 4:3.
const RED_THEN_BLUE: &str = "-f lavfi -i color=0xc81e28:s=160x120:r=10:d=1[a];\
    color=0x1e46d2:s=160x120:r=10:d=1[b];[a][b]concat";

fn clip(step: usize, looping: bool) -> Clip {
    let area = Area { left: 0.25, top: 0.25, right: 0.75, bottom: 0.75 };
    Clip { part: "media1".to_owned(), area, step, looping }
}

#[test]
fn a_video_plays_once_in_its_place_after_the_narration_with_its_sound() {
    let (folder, preset) = (tempfile::tempdir().unwrap(), small());
    let file = make(&folder, "clip.mp4", &format!("{RED_THEN_BLUE} -f lavfi -i sine=2000:d=2"));
    let mut samples = tone(400.0, 3.0, 0.9);
    let clips = vec![(clip(0, false), std::fs::read(file).unwrap())];
    let (clips, warnings) = video::schedule_clips(&mut samples, clips);
    assert_eq!(warnings, []);
    let sound = video::encode_sound(samples, &preset).unwrap();
    let pictures = |_| Ok(flat(preset.size(), GREEN));
    let shot = Shot { clips: &clips, ..Shot::still(sound.length(), &pictures) };
    let segment = video::encode_picture(shot, &stage(&preset), &preset).unwrap();
    let mp4 = Mp4::of(&[(sound, segment)], &preset);

    assert_eq!(mp4.report.frames, 144);
    let frames = mp4.frames([79, 80, 104, 105, 129, 143]);
    for (frame, colour) in frames.iter().zip([GREEN, RED, RED, BLUE, BLUE, GREEN]) {
        assert_colour(frame.get_pixel(180, 110), colour, 8);
        assert_colour(frame.get_pixel(140, 110), GREEN, 4);
    }
    let [left, _] = mp4.sound();
    let (narration, clip) = (during(&left, 1.0..2.0), during(&left, 3.3..5.1));
    assert!((0.6..1.2).contains(&(strength(clip, 2000.0) / strength(narration, 400.0))));
    assert!(strength(during(&left, 2.0..3.15), 2000.0) < 0.001);
}

#[test]
fn a_gif_loops_from_its_step_and_shows_the_slide_where_it_is_clear() {
    let (folder, preset) = (tempfile::tempdir().unwrap(), small());
    let clear_right =
        ",format=rgba,pad=320:120:color=0x00000000,split[c][d];[c]palettegen[p];[d][p]paletteuse";
    let file = make(&folder, "clip.gif", &format!("{RED_THEN_BLUE}{clear_right}"));
    let mut samples = vec![0.0; 100];
    let (clips, _) =
        video::schedule_clips(&mut samples, vec![(clip(1, true), std::fs::read(file).unwrap())]);
    assert_eq!(samples.len(), 100);
    let (pictures, steps) = (|_| Ok(flat(preset.size(), GREEN)), [Samples::from_millis(400)]);
    let shot = Shot { clips: &clips, steps: &steps, ..Shot::still(Frames(120), &pictures) };
    let mp4 = Mp4::of(&[silent(shot, &stage(&preset), &preset)], &preset);
    let frames = mp4.frames([9, 10, 35, 59, 60, 85, 110]);
    for (frame, colour) in frames.iter().zip([GREEN, RED, BLUE, BLUE, RED, BLUE, RED]) {
        assert_colour(frame.get_pixel(200, 180), colour, 8);
        assert_colour(frame.get_pixel(440, 180), GREEN, 4);
    }
}

#[test]
fn a_clip_that_cannot_be_played_is_a_warning_and_a_playlist_is_not_followed() {
    let folder = tempfile::tempdir().unwrap();
    let other = make(&folder, "other.ts", RED_THEN_BLUE);
    let playlist = format!(
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n",
        other.display()
    );
    for (bytes, looping) in
        [(playlist.into_bytes(), false), (b"GIF89a".to_vec(), true), (vec![], false)]
    {
        let mut samples = vec![0.1; 100];
        let (clips, warnings) =
            video::schedule_clips(&mut samples, vec![(clip(0, looping), bytes)]);
        assert!(clips.is_empty() && samples == [0.1; 100]);
        assert!(warnings[0].code == "clip_not_played" && warnings[0].message.contains("media1"));
    }
}

#[test]
fn a_deck_s_sound_without_a_picture_plays_after_the_narration() {
    let folder = tempfile::tempdir().unwrap();
    let file = make(&folder, "bell.wav", "-f lavfi -i sine=2000:d=1");
    let mut samples = tone(400.0, 3.0, 0.3);
    let (clips, warnings) =
        video::schedule_clips(&mut samples, vec![(clip(0, false), std::fs::read(file).unwrap())]);
    assert!(clips.is_empty() && warnings.is_empty());
    assert!(strength(during(&samples, 3.3..4.1), 2000.0) > 0.1);
}

#[test]
fn opening_and_closing_clips_are_fitted_and_join_the_slides() {
    let (folder, preset) = (tempfile::tempdir().unwrap(), small());
    let loud = make(
        &folder,
        "片头.mov",
        &format!("{RED_THEN_BLUE} -f lavfi -i sine=800:d=2 -af volume=7"),
    );
    // As a screen recorder saves it: no sound, and no stated length.
    let mute = make(&folder, "片尾.mkv", &format!("{RED_THEN_BLUE} -live 1"));
    let [opening, closing] =
        [&loud, &mute].map(|clip| video::bookend(clip, false, &preset).unwrap());
    let mp4 = Mp4::of(&[opening, spoken(voice(2.0, 0.3), &preset), closing], &preset);
    let frames = mp4.frames([0, 55, 56, 112, 167]);
    for (frame, colour) in frames.iter().zip([RED, BLUE, WHITE, RED, BLUE]) {
        assert_colour(frame.get_pixel(100, 180), colour, 8);
    }
    assert!(frames[0].get_pixel(60, 180)[0] < 90, "the 4:3 clip was stretched");
    assert!((mp4.loudness(Frames(0)..Frames(56)).0 + 16.0).abs() <= 1.0);

    let song = make(&folder, "song.wav", "-f lavfi -i sine=d=1");
    let fault = Fault::of(&video::bookend(&song, false, &preset).unwrap_err());
    assert_eq!((fault.message.as_str(), fault.file), ("文件里没有画面", Some(song)));
}
