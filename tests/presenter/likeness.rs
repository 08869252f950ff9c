use std::fs;

use image::{Rgba, RgbaImage};
use zhike::canvas::Shape;
use zhike::config::{AvatarEngine, AvatarSettings};
use zhike::media;
use zhike::presenter::{self, Kind};
use zhike::units::Size;

use crate::support::*;

#[test]
fn a_phone_recording_is_stored_upright_at_a_constant_rate() {
    let folder = folder();
    let here = folder.path();
    // Red on the left as the sensor saw it; 60 frames a second, then 10.
    let picture = "color=blue:s=480x270:r=60:d=3,drawbox=0:0:240:270:red:fill";
    let uneven = "select='lt(t,1)+not(mod(n,6))+eq(n,179)'";
    ffmpeg(
        here,
        &format!("-f lavfi -i {picture} -vf {uneven} -vsync vfr -preset ultrafast raw.mp4"),
    );
    ffmpeg(here, "-i raw.mp4 -c copy -metadata:s:v rotate=90 phone.mov");
    let avatar = presenter::add("王老师", &here.join("phone.mov")).unwrap();
    assert_eq!((avatar.kind, avatar.about.as_str()), (Kind::Video, "视频，270×480，3 秒"));
    assert!(presenter::list().unwrap().contains(&avatar));

    let stored = presenter::stored("王老师");
    assert!(!media::probe(&stored.join("video.mp4")).unwrap().audio);
    let two_pixels = "-vf scale=1:2:flags=area -vsync passthrough -f rawvideo -pix_fmt rgb24 -";
    let ours = ffmpeg(&stored, &format!("-noautorotate -i video.mp4 {two_pixels}"));
    let players = ffmpeg(here, &format!("-i phone.mov {two_pixels}"));
    assert_eq!(ours.len() / 6, 75);
    assert!(ours.iter().zip(&players[..6]).all(|(a, b)| a.abs_diff(*b) < 30), "{players:?}");
}

#[test]
fn a_refused_file_leaves_the_earlier_likeness_whole() {
    let folder = folder();
    let here = folder.path();
    let photo = here.join("照片.png");
    RgbaImage::from_pixel(1500, 2000, Rgba([200, 150, 120, 255])).save(&photo).unwrap();
    let avatar = presenter::add("李老师", &photo).unwrap();
    assert_eq!((avatar.kind, avatar.about.as_str()), (Kind::Photo, "照片，960×1280"));

    RgbaImage::new(100, 100).save(here.join("tiny.png")).unwrap();
    ffmpeg(here, "-f lavfi -i color=s=320x320:d=1 -preset ultrafast brief.mp4");
    ffmpeg(here, "-f lavfi -i sine=d=3 sound.wav");
    fs::write(here.join("cut.png"), &fs::read(&photo).unwrap()[..500]).unwrap();
    fs::write(here.join("empty.mp4"), "").unwrap();
    for (file, cause) in [
        ("tiny.png", "太小"),
        ("brief.mp4", "太短"),
        ("sound.wav", "没有画面"),
        ("cut.png", "读不出来"),
        ("empty.mp4", "损坏"),
        ("absent.mp4", "找不到"),
    ] {
        for name in ["李老师", "新老师"] {
            let fault = fault(presenter::add(name, &here.join(file)));
            assert!(fault.message.contains(cause) && fault.hint.is_some(), "{fault:?}");
        }
    }
    assert!(!presenter::stored("新老师").exists());
    for name in ["lan", "LAN", "..", "a/b", "CON", ""] {
        assert_eq!(fault(presenter::add(name, &photo)).code, "bad_name", "{name}");
    }

    let settings = AvatarSettings { avatar: Some("李老师".into()), ..AvatarSettings::default() };
    let sheet = image::load_from_memory(&presenter::preview(&settings).unwrap()).unwrap();
    assert!(matches!(sheet.into_rgb8()[(860, 400)].0, [195..205, 145..155, 115..125]));
    assert_eq!(fault(presenter(&settings, here)).code, "engine_needed");
    assert!(!presenter::is_likeness_file(&settings));
    let direct = AvatarSettings { avatar: photo.to_str().map(Into::into), ..settings };
    assert!(presenter::is_likeness_file(&direct));
}

#[test]
fn a_damaged_or_newer_likeness_is_named() {
    let folder = folder();
    presenter::add("赵老师", &footage(folder.path(), "white")).unwrap();
    let settings = AvatarSettings {
        engine: AvatarEngine::Command,
        avatar: Some("赵老师".into()),
        command: ["ffmpeg", "{audio}", "{output}"].map(Into::into).into(),
        ..AvatarSettings::default()
    };
    let stored = presenter::stored("赵老师");
    fs::write(stored.join("video.mp4"), "").unwrap();
    assert_eq!(fault(presenter(&settings, folder.path()).unwrap().check()).code, "bad_avatar");
    fs::write(stored.join("avatar.json"), r#"{"version": 2}"#).unwrap();
    assert_eq!(fault(presenter(&settings, folder.path())).code, "newer_format");
    let listed = presenter::list().unwrap().into_iter().find(|avatar| avatar.name == "赵老师");
    assert_eq!(listed.unwrap().kind, Kind::Damaged);
}

#[test]
fn a_green_screen_is_taken_out_and_a_room_is_framed() {
    let folder = folder();
    let [green, room] = ["0x00b140", "gray"].map(|wall| footage(folder.path(), wall));
    let skin = |pixel: Rgba<u8>| matches!(pixel.0, [215..235, 165..185, 135..155, 255]);

    let plain = presenter(&AvatarSettings::default(), folder.path()).unwrap();
    let figure = first_frame(plain.replay(&green, SMALL, Shape::Corner));
    assert_eq!(figure[(15, 80)].0, [0; 4]);
    assert!(skin(figure[(60, 159)]));
    assert!(figure.pixels().all(|Rgba([r, g, b, _])| g <= r.max(b)), "no green fringe");

    let square = Size { width: 120, height: 120 };
    let circle = first_frame(plain.replay(&green, square, Shape::Circle));
    assert_eq!(circle[(5, 5)][3], 0);
    assert!(
        matches!(circle[(12, 60)].0, [200..=255, 200..=255, 230..=255, 255]),
        "the backdrop shows"
    );

    let card = first_frame(plain.replay(&room, SMALL, Shape::Corner));
    assert!(matches!(card[(15, 80)].0, [120..136, 120..136, 120..136, 255]));
    assert!(card[(119, 159)][3] == 0 && skin(card[(60, 100)]));

    let style = Some("screen=none,zoom=2,x=0".into());
    let styled = presenter(&AvatarSettings { style, ..Default::default() }, folder.path()).unwrap();
    let close = first_frame(styled.replay(&green, SMALL, Shape::Panel));
    assert!(matches!(close[(50, 100)].0, [..20, 160..=255, _, 255]) && skin(close[(110, 100)]));
}

#[test]
fn a_recording_holds_its_last_picture() {
    let folder = folder();
    let film = footage(folder.path(), "gray");
    let plain = presenter(&AvatarSettings::default(), folder.path()).unwrap();
    let frames = play(plain.replay(&film, SMALL, Shape::Corner).unwrap(), 70);
    assert!(frames[..50].iter().all(Option::is_some) && frames[50..].iter().all(Option::is_none));
}
