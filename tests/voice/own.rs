use std::fs;
use std::path::PathBuf;
use std::process::Command;

use zhike::config::Tts;

use super::services::settings;
use super::speech::{self, CLONE_URI, Options, Speech};
use super::*;

const TEXT: &str = "同学们好，我是你们的电工课老师，今天我们一起学习安全用电。";

fn recording(folder: &TempDir, text: &str, change: impl Fn(i16) -> i16) -> PathBuf {
    let samples: Vec<i16> = speech::say(text, 44_100, 1.0).into_iter().map(change).collect();
    let path = folder.path().join("录音.wav");
    fs::write(&path, speech::wav(&samples, 44_100)).unwrap();
    path
}

#[test]
fn a_phone_recording_is_cloned_by_both_services() {
    let folder = folder();
    let (wav, m4a) = (recording(&folder, TEXT, |x| x), folder.path().join("录音.m4a"));
    let converted = Command::new("ffmpeg").args(["-v", "error", "-i"]).args([&wav, &m4a]).status();
    assert!(converted.unwrap().success());
    let added = voice::add("王老师", &m4a, TEXT).unwrap();
    assert!(added.own && voice::list().contains(&added));

    let (own, script) = (Some("王老师".to_owned()), read("先切断电源。再拨打电话。"));
    for version in 1..=3 {
        let double = Speech::with(Options { version, ..Default::default() });
        let (model, voice) = (Some(version.to_string()), own.clone());
        let settings = VoiceSettings { model, voice, ..settings(Tts::Cosyvoice, &double) };
        narrator(&settings, &folder).narrate(&script).unwrap();
        let request = &double.requests()[0];
        assert_eq!(request.path, "/inference_zero_shot");
        assert!(request.fields["prompt_text"].ends_with(TEXT));
    }

    let double = Speech::with(Options { unpatched: true, version: 2, ..Default::default() });
    let cloning = |engine| VoiceSettings { voice: own.clone(), ..settings(engine, &double) };
    let broken = fault(narrator(&cloning(Tts::Cosyvoice), &folder).narrate(&script));
    assert!(broken.hint.unwrap().contains("server.py"));

    let hosted = narrator(&cloning(Tts::Openai), &folder);
    let before = double.requests().len();
    hosted.narrate(&script).unwrap();
    let requests = &double.requests()[before..];
    assert_eq!((requests.len(), requests[0].fields["text"].as_str()), (3, TEXT));
    assert!(requests[1..].iter().all(|request| request.fields["voice"] == CLONE_URI));

    let local = Narrator::new(&cloning(Tts::Local), Language::Chinese, Cache::new(folder.path()));
    assert_eq!(fault(local).code, "voice_needs_service");
    let longer = TEXT.repeat(2);
    voice::add("王老师", &recording(&folder, &longer, |x| x), &longer).unwrap();
    assert_ne!(narrator(&cloning(Tts::Openai), &folder).identity(), hosted.identity());
}

#[test]
fn a_sample_that_would_clone_badly_is_refused_with_the_reason() {
    let folder = folder();
    let reason = |said: &str, typed: &str, change: fn(i16) -> i16| {
        fault(voice::add("坏样本", &recording(&folder, said, change), typed)).message
    };
    fastrand::seed(1);
    assert!(reason(TEXT, TEXT, |_| 0).contains("没有声音"));
    assert!(reason("你好", "你好", |x| x).contains("3 到 30 秒"));
    assert!(reason(&TEXT.repeat(6), &TEXT.repeat(6), |x| x).contains("3 到 30 秒"));
    assert!(reason(TEXT, TEXT, |x| x.saturating_mul(9)).contains("破音"));
    assert!(reason(TEXT, TEXT, |x| x + fastrand::i16(-4000..4000)).contains("太吵"));
    assert!(reason(TEXT, "你好", |x| x).contains("对不上"));
    assert!(reason(TEXT, "", |x| x).contains("对不上"));
    assert!(!voice::stored("坏样本").exists());
    for name in ["", "../外面", "zf_xiaoxiao"] {
        let added = voice::add(name, &recording(&folder, TEXT, |x| x), TEXT);
        assert_eq!(fault(added).code, "bad_voice_name");
    }
}

#[test]
fn a_voice_saved_by_a_later_version_is_not_misread() {
    let folder = folder();
    voice::add("未来", &recording(&folder, TEXT, |x| x), TEXT).unwrap();
    fs::write(voice::stored("未来").join("voice.json"), r#"{"version": 2, "takes": []}"#).unwrap();
    let settings = VoiceSettings { voice: Some("未来".into()), ..Default::default() };
    let narrator = Narrator::new(&settings, Language::Chinese, Cache::new(folder.path()));
    assert_eq!(fault(narrator).code, "newer_format");
}

#[test]
fn any_recording_gives_ordered_words_or_a_clear_refusal() {
    let folder = folder();
    let narrate = |said: &str, script: &str| {
        voice::from_recording(&recording(&folder, said, |x| x), &read(script))
    };
    let (long, thrice) = (TEXT.repeat(20), TEXT.repeat(3));
    for (said, script) in
        [(TEXT, ""), (&long, "好"), (&long, TEXT), (&long, &long), (TEXT, &thrice)]
    {
        let narration = narrate(said, script).unwrap();
        assert_eq!(narration.words.len(), read(script).words().count());
        assert!(narration.words.windows(2).all(|pair| pair[0].end <= pair[1].start));
        assert!(narration.words.iter().all(|word| word.end.0 <= narration.samples.len() as u64));
    }
    assert_eq!(fault(narrate(TEXT, &long)).code, "short_recording");
    let silent = voice::from_recording(&recording(&folder, TEXT, |_| 0), &read(TEXT));
    assert_eq!(fault(silent).code, "silent_recording");
}
