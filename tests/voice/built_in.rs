use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use zhike::error::Exit;
use zhike::script::{Sound, Syllable, Word};
use zhike::units::Samples;

use super::*;

#[derive(Deserialize)]
struct Reference {
    syllables: BTreeMap<String, String>,
    sentences: BTreeMap<String, String>,
    /// Of each 25 ms of onnxruntime's output for [`GREETING`].
    levels: Vec<f32>,
}

const GREETING: &str = "同学们好，今天我们学习用电安全。";

fn reference() -> Reference {
    serde_json::from_str(include_str!("reference.json")).unwrap()
}

#[test]
fn every_syllable_is_transcribed_as_misaki_does() {
    let syllables = reference().syllables;
    assert!(syllables.len() > 400);
    for (toned, expected) in syllables {
        let (pinyin, tone) = toned.split_at(toned.len() - 1);
        let tone = tone.parse().unwrap();
        let sounds = vec![Sound::Han(Syllable { pinyin: pinyin.into(), tone, spoken_tone: tone })];
        let word = Word { written: "字".into(), spoken: "字".into(), sounds, respelled: None };
        assert_eq!(voice::phonemes(&[word]), expected, "{toned}");
    }
}

#[test]
fn sentences_are_transcribed_as_misaki_does() {
    // Our readings have sandhi and our own word breaks, which misaki's lack.
    let bare = |text: &str| text.replace([' ', '→', '↗', '↓', '↘'], "");
    for (text, expected) in reference().sentences {
        let words: Vec<_> = read(&text).words().cloned().collect();
        assert_eq!(bare(&voice::phonemes(&words)), bare(&expected));
    }
    let words: Vec<_> = read("老师，再见。").words().cloned().collect();
    assert_eq!(voice::phonemes(&words), "lau↓ʂɨ→, ʦai↘ʨjɛ↘n.");
}

#[test]
fn a_phone_number_keeps_the_pauses_between_its_groups() {
    let script = read("电话13800138000");
    let (spoken, words) = (script.sentences().next().unwrap().spoken(), script.words().cloned());
    let commas = voice::phonemes(&words.collect::<Vec<_>>()).matches(',').count();
    assert_eq!(commas, spoken.matches(['，', '、']).count(), "{spoken}");
}

#[test]
fn odd_text_is_spoken_with_its_words_in_order() {
    let folder = folder();
    let narrator = narrator(&VoiceSettings { speed: 2.0, ..Default::default() }, &folder);
    for text in ["嗯", "“（《好》）”！！！？？", "𠮷😀a", "，，好——……吧（", &"pa".repeat(150)]
    {
        let script = read(text);
        let narration = narrator.narrate(&script).unwrap();
        assert_eq!(narration.words.len(), script.words().count());
        assert!(narration.words.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text}");
        assert!(level(&narration.samples) > -40.0, "{text}");
    }
}

#[test]
fn the_fast_model_follows_onnxruntime() {
    let (_folder, reference) = (folder(), reference());
    let samples = voice::raw_speech(&reference.sentences[GREETING], "zf_xiaoxiao").unwrap();
    assert_eq!(samples.len(), reference.levels.len() * 600);
    let pairs = samples.chunks(600).map(level).zip(reference.levels);
    let errors: Vec<f32> =
        pairs.filter(|pair| pair.1 > -40.0).map(|(a, b)| (a - b).abs()).collect();
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    assert!(mean < 0.6, "{mean} dB");
}

#[test]
fn speech_is_the_same_fresh_cached_and_alone_and_an_edit_redoes_one_sentence() {
    let (first, second, settings) = (folder(), folder(), VoiceSettings::default());
    let script = read("同学们好。请先断电，再灭火。同学们好。");
    let fresh = narrator(&settings, &first);
    let narration = fresh.narrate(&script).unwrap();
    assert_eq!(fresh.spoken(), 2);

    let again = narrator(&settings, &first);
    assert!(again.narrate(&script).unwrap() == narration);
    assert_eq!(again.spoken(), 0);
    again.narrate(&read("同学们好。请先报警。")).unwrap();
    assert_eq!(again.spoken(), 1);

    let other = narrator(&settings, &second);
    other.narrate(&read("请先断电，再灭火。")).unwrap();
    assert!(other.narrate(&script).unwrap() == narration);
}

#[test]
fn words_are_timed_to_their_sound_and_pauses_are_as_asked() {
    let folder = folder();
    let script = read("大家注意，不要慌张。想一想【停顿2秒】答案是Python。");
    let narration = narrator(&VoiceSettings::default(), &folder).narrate(&script).unwrap();
    let span = |text: &str| {
        let index = script.words().position(|word| word.written.starts_with(text)).unwrap();
        narration.words[index].clone()
    };
    let between = |from: Samples, to: Samples| level(&narration.samples[from.0 as _..to.0 as _]);
    let millis = Samples::from_millis;
    for word in ["大", "不", "想", "答"] {
        let start = span(word).start;
        assert!(between(start - millis(180), start - millis(100)) < -50.0, "before {word}");
        assert!(between(start, start + millis(100)) > -45.0, "after {word}");
    }
    let answer = narration.words.iter().position(|word| *word == span("答")).unwrap();
    let pause = (span("答").start - narration.words[answer - 1].end).millis();
    assert!((1950..2100).contains(&pause), "{pause} ms");
    assert!(narration.words.windows(2).all(|pair| pair[0].end <= pair[1].start));
    assert_eq!(narration.sounds.len(), script.words().map(|word| word.sounds.len()).sum::<usize>());
    assert!(narration.sounds.iter().all(|(span, _)| span.end - span.start >= millis(40)));
    assert!((span("P").end - span("P").start).millis() > 300);
}

#[test]
fn speed_changes_the_pace_and_not_the_pitch() {
    let (folder, script) = (folder(), read("我们来看一看这张电路图。"));
    let [slow, fast] = [0.8, 1.3].map(|speed| {
        let narrator = narrator(&VoiceSettings { speed, ..Default::default() }, &folder);
        let narration = narrator.narrate(&script).unwrap();
        let length = narration.words.last().unwrap().end - narration.words[0].start;
        (length.seconds(), pitch(&narration.samples))
    });
    assert!((1.35..1.9).contains(&(slow.0 / fast.0)), "{slow:?} {fast:?}");
    assert!((0.85..1.15).contains(&(slow.1 / fast.1)), "{slow:?} {fast:?}");
}

#[test]
fn a_long_sentence_without_punctuation_loses_no_word() {
    let (folder, script) = (folder(), read(&"床上装饰双层窗帘".repeat(7)));
    let narration = narrator(&VoiceSettings::default(), &folder).narrate(&script).unwrap();
    assert_eq!(narration.sounds.len(), 56);
    for (span, _) in &narration.sounds {
        assert!(level(&narration.samples[span.start.0 as _..span.end.0 as _]) > -40.0, "{span:?}");
    }
}

#[test]
fn nothing_to_say_is_a_few_seconds_of_silence() {
    let folder = folder();
    let narrator = narrator(&VoiceSettings::default(), &folder);
    for (text, seconds) in [("", 3), ("……", 3), ("【停顿5秒】", 5)] {
        assert!(narrator.narrate(&read(text)).unwrap().samples == vec![0.0; seconds * SECOND]);
    }
    assert_eq!(narrator.spoken(), 0);
}

#[test]
fn an_english_lesson_gets_an_english_voice() {
    let folder = folder();
    let english = |voice: Option<&str>| {
        let settings = VoiceSettings { voice: voice.map(String::from), ..Default::default() };
        Narrator::new(&settings, Language::English, Cache::new(folder.path())).unwrap()
    };
    assert_eq!(english(None).identity(), english(Some("af_heart")).identity());
    let narration = english(None).narrate(&read("Good morning, class.")).unwrap();
    assert!(level(&narration.samples) > -32.0);
}

#[test]
fn wrong_settings_are_refused_before_any_work() {
    let folder = folder();
    let refusal = |voice: &str, speed| {
        let settings = VoiceSettings { voice: Some(voice.into()), speed, ..Default::default() };
        fault(Narrator::new(&settings, Language::Chinese, Cache::new(folder.path())))
    };
    for (voice, code) in [("af_heart", "voice_language"), ("../谁", "unknown_voice")] {
        let fault = refusal(voice, 1.0);
        assert_eq!((fault.code, fault.exit), (code, Exit::Usage));
        assert!(fault.hint.unwrap().contains("zf_xiaoxiao"));
    }
    for speed in [0.0, 9.0, f32::NAN] {
        assert_eq!(refusal("xiaoxiao", speed).code, "bad_speed");
    }
}

/// The built-in voice's own timings are the truth, and its audio is offered as a noisy recording.
#[test]
fn words_are_found_in_a_recording_to_within_250_ms() {
    let folder = folder();
    let script = read(
        "发现有人触电，第一步是切断电源。不要用手去拉触电的人也不要用潮湿的东西去碰他，\
         可以用干燥的木棍挑开电线。【停顿3秒】然后马上拨打120。",
    );
    let truth = narrator(&VoiceSettings::default(), &folder).narrate(&script).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let waited = vec![0.0; 2 * SECOND].into_iter().chain(truth.samples.iter().copied());
    let noisy: Vec<f32> = waited.map(|x| 0.2 * x + 0.002 * (random.f32() - 0.5)).collect();
    let path = folder.path().join("slide_01.wav");
    fs::write(&path, voice::wav(&noisy)).unwrap();

    let found = voice::from_recording(&path, &script).unwrap();
    let onset = |samples: &[f32]| samples.iter().position(|x| x.abs() > 0.1).unwrap() as u64;
    let (true_onset, found_onset) = (onset(&truth.samples), onset(&found.samples));
    assert!(found_onset < SECOND as u64);
    for ((word, truth), found) in script.words().zip(&truth.words).zip(&found.words) {
        let error = (truth.start.0 + found_onset).abs_diff(found.start.0 + true_onset);
        assert!(Samples(error).millis() <= 250, "{} by {error} samples", word.written);
    }
    assert!((level(&found.samples) - level(&truth.samples)).abs() < 1.5);
}
