//! What is heard: one loudness, no click, no drift, and music under the voice.

use zhike::units::Frames;
use zhike::video::Preset;

use crate::support::*;

fn tiny() -> Preset {
    Preset { width: 320, height: 180, ..Preset::default() }
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

#[test]
fn every_slide_has_the_same_loudness_and_no_peak_over_the_limit() {
    // Knocks on the desk, and a hiss whose peaks lie between its samples.
    let mut spiky = voice(4.0, 0.05);
    for start in (9000..spiky.len() - 100).step_by(21_000) {
        let burst = (0..24).map(|at| [0.42, 0.42, -0.42, -0.42][at % 4]);
        spiky[start..].iter_mut().zip(burst).for_each(|(sample, knock)| *sample += knock);
    }
    let mut broken = voice(4.0, 0.3);
    broken[50_000] = f32::NAN;
    let slides = [voice(4.0, 0.01), voice(4.0, 3.0), spiky, broken];
    let parts = slides.map(|samples| spoken(samples, &tiny()));
    let mp4 = Mp4::of(&parts, &tiny());
    for slide in 0..4 {
        let (loudness, peak) = mp4.loudness(Frames(slide * 104)..Frames(slide * 104 + 104));
        assert!((loudness + 16.0).abs() <= 1.0 && peak <= -1.0, "{slide}: {loudness}, {peak}");
    }
}

#[test]
fn sound_comes_back_on_its_own_sample_and_joins_without_a_click() {
    // Each is cut off in mid-wave at both ends, and fills its slide to the last sample.
    let wave = tone(437.0, 2.6, 0.3)[20..20 + 122_880].to_vec();
    let part = spoken(wave.clone(), &tiny());
    let [left, right] = Mp4::of(&[part.clone(), part.clone(), part], &tiny()).sound();
    assert!(left == right && left.len() == 3 * wave.len());
    let gain = strength(&left[9600..96_000], 437.0) / 0.3;
    for slide in left.chunks(wave.len()) {
        let errors: Vec<_> = slide.iter().zip(&wave).map(|(a, b)| a - b * gain).collect();
        assert!(peak(&errors[4800..118_000]) < 0.006, "{}", peak(&errors[4800..118_000]));
    }
    let steps: Vec<_> = left.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let steepest = 0.3 * gain * std::f32::consts::TAU * 437.0 / 48e3;
    assert!(peak(&steps) < 1.25 * steepest, "{} against {steepest}", peak(&steps));
}

#[test]
fn filler_data_changes_no_sample() {
    let parts = [spoken([voice(1.0, 0.3), vec![0.0; 144_000]].concat(), &tiny())];
    let [plain, filled] =
        [None, Some(200)].map(|video_kbps| Mp4::of(&parts, &Preset { video_kbps, ..tiny() }));
    assert!(
        plain.report.measures[2].measured < 100.0 && filled.report.measures[2].measured > 127.8
    );
    assert!(plain.sound() == filled.sound());
}

#[test]
fn two_hundred_slides_do_not_drift() {
    let beep = |seconds: f32| [vec![0.0; 24_000], tone(1000.0, seconds - 0.5, 0.3)].concat();
    let kinds = [1.03, 2.25, 2.61].map(|seconds| spoken(beep(seconds), &tiny()));
    let parts: Vec<_> = kinds.iter().cycle().take(200).cloned().collect();
    let mp4 = Mp4::of(&parts, &tiny());
    let probe = mp4.probe();
    let [picture, sound] = [0, 1].map(|index| number(&probe["streams"][index]["duration"]));
    assert_eq!((picture, sound), (mp4.report.seconds, mp4.report.seconds));

    let start = number(&probe["chapters"][199]["start_time"]);
    let options = format!("-af atrim=start_sample={} -ac 1 -f f32le", (start * 48e3).round());
    let last: Vec<f32> = bytemuck::pod_collect_to_vec(&mp4.decode(&options));
    let onset = last.iter().position(|sample| sample.abs() > 0.08).unwrap();
    assert!(onset.abs_diff(24_000) < 12, "{onset}");
}

#[test]
fn music_loops_ducks_under_the_voice_and_fades_out() {
    let folder = tempfile::tempdir().unwrap();
    let options = "-f lavfi -i aevalsrc=0.02*sin(2*PI*3000*t)|0.02*sin(2*PI*5000*t):d=3:s=44100";
    let music = make(&folder, "music.flac", options);
    let speech = [tone(400.0, 2.0, 0.3), vec![0.0; 5 * 48_000], tone(400.0, 2.0, 0.3)].concat();
    let parts = [spoken(speech, &tiny()), spoken(tone(400.0, 5.0, 0.3), &tiny())];
    let mp4 = Mp4::with_music(&parts, &tiny(), Some(&music));
    let [left, right] = mp4.sound();
    assert_eq!(left.len() as u64, Frames(mp4.report.frames).samples().0);

    let level = |seconds| strength(during(&left, seconds), 3000.0);
    let (ducked, open) = (level(1.0..1.5), level(4.5..5.0));
    assert!((0.05..0.12).contains(&(ducked / strength(during(&left, 1.0..1.5), 400.0))));
    assert!((3.0..4.0).contains(&(open / ducked)), "{open} against {ducked}");
    // It is down again before the voice returns, and goes on through the join at 9.28 s.
    for seconds in [7.0..7.1, 9.23..9.33, 10.0..10.5] {
        assert!((level(seconds) / ducked - 1.0).abs() < 0.15);
    }
    assert!(level(14.3..14.4) < ducked / 10.0);
    assert!(
        strength(during(&right, 4.5..5.0), 5000.0)
            > 10.0 * strength(during(&left, 4.5..5.0), 5000.0)
    );
    let (loudness, peak) = mp4.loudness(Frames(232)..Frames(360));
    assert!((loudness + 16.0).abs() <= 1.0 && peak <= -1.0, "{loudness}, {peak}");
}
