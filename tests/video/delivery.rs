//! The file as an upload form sees it: presets, metadata, subtitle files and the final check.

use zhike::media::mp4;
use zhike::units::Frames;
use zhike::video::{self, Film, Limits, Preset};

use crate::support::*;

#[test]
fn ffprobe_confirms_every_preset() {
    for (name, height, picture_kbps, total_kbps) in [
        ("default", 1080, 0.0, 400.0),
        ("wechat", 720, 0.0, 200.0),
        ("mooc", 1080, 0.0, 400.0),
        ("contest-720p", 720, 1024.0, 1280.0),
        ("contest-1080p", 1080, 8000.0, 8200.0),
    ] {
        let preset =
            Preset::load(&format!("{}/assets/presets/{name}.json", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        assert_eq!(
            (preset.burn, preset.title_seconds > 0),
            (name != "mooc", name == "contest-1080p")
        );
        let mut parts = vec![spoken([voice(7.0, 0.3), vec![0.0; 48_000]].concat(), &preset)];
        if preset.title_seconds > 0 {
            parts.insert(0, video::title_card("用电安全", &["某职业学院"], true, &preset).unwrap());
        }
        let mp4 = Mp4::of(&parts, &preset);
        let probe = mp4.probe();
        let (picture, sound) = (&probe["streams"][0], &probe["streams"][1]);
        for (key, value) in [
            ("codec_name", "h264"),
            ("pix_fmt", "yuv420p"),
            ("color_space", "bt709"),
            ("color_transfer", "bt709"),
            ("color_primaries", "bt709"),
            ("color_range", "tv"),
            ("field_order", "progressive"),
            ("r_frame_rate", "25/1"),
            ("avg_frame_rate", "25/1"),
        ] {
            assert_eq!(picture[key], value, "{name} {key}");
        }
        assert_eq!(
            (&picture["width"], &picture["height"]),
            (&(height * 16 / 9).into(), &height.into())
        );
        for (key, value) in
            [("profile", "LC"), ("sample_rate", "48000"), ("channel_layout", "stereo")]
        {
            assert_eq!(sound[key], value, "{name} {key}");
        }
        let kbps =
            [picture, sound, &probe["format"]].map(|part| number(&part["bit_rate"]) / 1000.0);
        assert!(kbps[0] >= picture_kbps && kbps[2] <= total_kbps, "{name}: {kbps:?}");
        let slack = if picture_kbps > 0.0 { 0.005 } else { 0.15 };
        assert!((kbps[1] / f64::from(preset.audio_kbps) - 1.0).abs() < slack, "{name}: {kbps:?}");
        for (measure, kbps) in mp4.report.measures[1..].iter().zip(kbps) {
            assert!((measure.measured - kbps).abs() < 0.1, "{measure:?} against {kbps}");
        }
        // Only the contest's ten minutes are missed, and the report says so.
        let missed: Vec<_> =
            mp4.report.warnings().into_iter().map(|warning| warning.message).collect();
        assert_eq!(
            (missed.len(), mp4.report.ok),
            if name == "contest-1080p" { (1, false) } else { (0, true) }
        );
        assert!(missed.iter().all(|message| message.contains("时长") && message.contains("10")));
    }
}

#[test]
fn busy_footage_stays_under_the_highest_bit_rate() {
    let folder = tempfile::tempdir().unwrap();
    let limits = Limits { min_kbps: Some(400), max_kbps: Some(640), ..Limits::default() };
    let preset = Preset { limits, ..small() };
    let noise = "-f lavfi -i testsrc2=s=320x180:d=4,noise=alls=40:allf=t -preset ultrafast";
    let clip = video::bookend(&make(&folder, "noise.mp4", noise), false, &preset).unwrap();
    let mp4 = Mp4::of(&[spoken(voice(5.0, 0.3), &preset), clip], &preset);
    assert!(mp4.report.ok, "{:?}", mp4.report);
    mp4.decode("-f null");
}

#[test]
fn the_title_card_shows_even_a_long_title_whole_for_five_seconds() {
    let preset = Preset { title_seconds: 5, ..small() };
    let title = "新时代高职院校大学生宿舍用电安全教育：".repeat(3);
    let card = video::title_card(&title, &["某职业学院", ""], false, &preset).unwrap();
    assert_eq!(card.0.length(), Frames(128));
    let [frame] = Mp4::of(&[card], &preset).frames([124]);
    let bright: Vec<_> = frame.enumerate_pixels().filter(|(.., pixel)| pixel[1] > 180).collect();
    assert!(bright.len() > 2000 && bright.iter().all(|(x, ..)| (60..580).contains(x)));
}

#[test]
fn the_file_has_its_index_first_and_chapters_a_title_and_the_ai_record() {
    let parts = [3.0, 2.0].map(|seconds| spoken(voice(seconds, 0.3), &small()));
    let mp4 = Mp4::of(&parts, &small());
    let bytes = std::fs::read(&mp4.path).unwrap();
    let find = |name: &[u8]| bytes.windows(4).position(|window| window == name).unwrap();
    assert!(find(b"moov") < find(b"keys") && find(b"keys") < find(b"mdat"));

    let probe = mp4.probe();
    let (tags, chapter) = (&probe["format"]["tags"], &probe["chapters"][1]);
    assert_eq!((number(&chapter["start_time"]), number(&chapter["end_time"])), (3.2, 5.44));
    assert_eq!(chapter["tags"]["title"], "第2页 R&D <草案>");
    assert_eq!(tags["title"], "用电安全");
    let record: serde_json::Value = serde_json::from_str(tags["AIGC"].as_str().unwrap()).unwrap();
    assert!(record["Label"] == "1" && record["ProduceID"] == "0123");
    assert_eq!(record.as_object().unwrap().len(), 7);

    let mut chapters = chapters(&parts);
    (chapters[0].title, chapters[1].title) = (String::new(), "很长\0的标题".repeat(9000));
    let film = Film { title: "", chapters: &chapters, aigc: None, music: None };
    video::join(&mp4.path, &film, &small(), |index| Ok(parts[index].clone())).unwrap();
    assert!(mp4.probe()["format"]["tags"]["AIGC"].is_null());
    mp4.decode("-f null");
}

#[test]
fn a_file_that_is_cut_short_or_parts_that_do_not_match_are_caught() {
    let parts = [spoken(voice(3.0, 0.3), &small())];
    let file = Mp4::of(&parts, &small());
    let (bytes, whole) = (std::fs::read(&file.path).unwrap(), mp4::inspect(&file.path).unwrap());
    for end in [100, bytes.len() / 2, bytes.len() - 400] {
        std::fs::write(&file.path, &bytes[..end]).unwrap();
        let found = mp4::inspect(&file.path);
        assert!(
            found
                .ok()
                .is_none_or(|found| (found.frames, found.samples) != (whole.frames, whole.samples))
        );
    }

    let film = Film { title: "", chapters: &chapters(&parts), aigc: None, music: None };
    let longer = spoken(voice(4.0, 0.3), &small()).1;
    let narrower = spoken(voice(3.0, 0.3), &Preset { width: 480, ..small() }).1;
    for segment in [longer, narrower] {
        let load = |_| Ok((parts[0].0.clone(), segment.clone()));
        assert!(video::join(&file.path, &film, &small(), load).is_err());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let parts = [spoken(voice(3.0, 0.3), &small())];
    let film = Film { title: "", chapters: &chapters(&parts), aigc: None, music: None };
    let error = video::join("/dev/full".as_ref(), &film, &small(), |_| Ok(parts[0].clone()));
    assert_eq!(zhike::error::Fault::of(&error.unwrap_err()).code, "disk_full");
}

#[test]
fn the_srt_parses_to_the_text_as_typed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.srt"), video::srt(&awkward_cues())).unwrap();
    let parsed = std::fs::read_to_string(make(&folder, "plain.srt", "-i a.srt -c:s text")).unwrap();
    let visible = parsed.replace('\u{2060}', "");
    assert_eq!(visible.lines().skip(2).step_by(4).collect::<Vec<_>>(), AWKWARD);
}
