use std::time::Duration;

use zhike::config::{Secret, Tts};
use zhike::error::Exit;

use super::speech::{Flaw, Options, PITCH, Speech};
use super::*;

const SENTENCE: &str = "发现有人触电，第一步是切断电源。";

pub fn settings(engine: Tts, double: &Speech) -> VoiceSettings {
    let url = if engine == Tts::Openai { double.url() } else { double.cosyvoice_url() };
    VoiceSettings { engine, url: Some(url), ..Default::default() }
}

/// [`SENTENCE`], with nothing cached.
fn speak(engine: Tts, double: &Speech) -> Vec<f32> {
    let folder = folder();
    narrator(&settings(engine, double), &folder).narrate(&read(SENTENCE)).unwrap().samples
}

#[test]
fn a_spoiled_clip_is_asked_for_again() {
    use Flaw::*;
    let double = Speech::start();
    for engine in [Tts::Openai, Tts::Cosyvoice] {
        let good = speak(engine, &double);
        for flaw in [Half, Twice, Silence, Empty, BreakOff, Status(503)] {
            let before = double.requests().len();
            double.spoil("", flaw, 1);
            assert!(speak(engine, &double) == good, "{engine:?} {flaw:?}");
            assert_eq!(double.requests().len(), before + 2);
        }
    }
}

#[test]
fn a_service_that_keeps_failing_fails_its_slide_and_the_rest_is_kept() {
    let scripts = [read("同学们好，欢迎来听课。"), read(SENTENCE), read("下课，同学们再见。")];
    for (flaw, code) in [
        (Flaw::Half, "bad_speech"),
        (Flaw::Twice, "bad_speech"),
        (Flaw::Silence, "bad_speech"),
        (Flaw::Json, "service_refused"),
        (Flaw::Status(402), "service_refused"),
    ] {
        let (double, folder) = (Speech::start(), folder());
        let narrator = narrator(&settings(Tts::Openai, &double), &folder);
        double.spoil("触电", flaw, usize::MAX);
        let narrate = || -> Vec<_> {
            let fault = |error| Fault::of(&error);
            let outcome = |result: Result<_>| result.err().map(fault).map(|f| (f.code, f.exit));
            narrator.narrate_all(&scripts.each_ref(), |all| all.map(outcome).collect())
        };
        assert_eq!(narrate(), [None, Some((code, Exit::Service))], "{flaw:?}");

        double.mend();
        let before = double.requests().len();
        assert_eq!(narrate(), scripts.each_ref().map(|_| None));
        assert_eq!(double.sentences()[before..], [SENTENCE]);
    }
}

#[test]
fn bare_samples_and_false_headers_keep_their_pitch_and_length() {
    use Flaw::*;
    let double = Speech::start();
    let good = speak(Tts::Openai, &double);
    for flaw in [BarePcm, FalseLength(0), FalseLength(u32::MAX), FalseLength(9000)] {
        double.spoil("", flaw, 1);
        let samples = speak(Tts::Openai, &double);
        assert_eq!((samples.len(), pitch(&samples)), (good.len(), PITCH), "{flaw:?}");
    }
    assert_eq!(double.requests().len(), 5);
}

#[test]
fn each_cosyvoice_version_has_the_right_pitch_at_any_speed() {
    for (version, speed) in [(1, 1.0), (2, 0.8), (3, 1.3)] {
        let (double, folder) = (Speech::with(Options { version, ..Default::default() }), folder());
        let model = Some(version.to_string());
        let settings = VoiceSettings { model, speed, ..settings(Tts::Cosyvoice, &double) };
        let narration = narrator(&settings, &folder).narrate(&read(SENTENCE)).unwrap();
        assert!((pitch(&narration.samples) - PITCH).abs() < 2.0);
        let seconds = (narration.words.last().unwrap().end - narration.words[0].start).seconds();
        assert!((seconds * f64::from(speed) - (14.0 * 0.21 + 0.2)).abs() < 0.1, "{seconds}");
    }
}

#[test]
fn sentences_join_without_a_click_at_one_loudness() {
    let (double, folder) = (Speech::start(), folder());
    double.spoil("轻", Flaw::Quiet, 1);
    let script = read("这一句很响。这一句很轻。这一句又响。");
    let narration = narrator(&settings(Tts::Openai, &double), &folder).narrate(&script).unwrap();
    let words = script.words().zip(&narration.words);
    let starts = words.filter(|(word, _)| word.written.starts_with('这'));
    let levels = starts.map(|(_, span)| level(&narration.samples[span.start.0 as _..][..SECOND]));
    let levels: Vec<f32> = levels.collect();
    assert!(levels.len() == 3 && levels.iter().all(|level| (level - levels[0]).abs() < 0.5));
    let steepest = narration.samples.windows(2).map(|x| (x[1] - x[0]).abs()).fold(0.0, f32::max);
    assert!(steepest < 0.02, "{steepest}");
}

#[test]
fn a_line_of_dots_makes_no_request_and_a_service_gets_the_spoken_form() {
    let (double, folder) = (Speech::start(), folder());
    let narrator = narrator(&settings(Tts::Cosyvoice, &double), &folder);
    narrator.narrate(&read("……\n就业率是96.5%。\n——")).unwrap();
    assert_eq!(double.sentences(), ["就业率是百分之九十六点五。"]);
}

#[test]
fn requests_overlap_and_slides_still_come_in_order() {
    let options = Options { latency: Duration::from_millis(400), ..Default::default() };
    let (double, folder) = (Speech::with(options), folder());
    let scripts: Vec<_> = (1..=8).map(|count| read(&"好".repeat(count))).collect();
    let narrator = narrator(&settings(Tts::Openai, &double), &folder);
    let lengths: Vec<_> = narrator.narrate_all(&scripts.iter().collect::<Vec<_>>(), |narrations| {
        narrations.map(|narration| narration.unwrap().samples.len()).collect()
    });
    assert!(lengths.len() == 8 && lengths.is_sorted());
    assert!(double.busiest() >= 3);
}

#[test]
fn a_refusal_names_the_cause_and_never_the_key() {
    let script = zhike::script::read("同学们好。", Language::Chinese, &Default::default()).unwrap();
    let check = |settings: VoiceSettings| narrator(&settings, &folder()).narrate(&script);
    let double = Speech::with(Options { key: Some("sk-right"), ..Default::default() });
    let keyed =
        |key| VoiceSettings { key: Some(Secret::new(key)), ..settings(Tts::Openai, &double) };
    check(keyed("sk-right")).unwrap();
    let refused = fault(check(keyed("sk-wrong")));
    assert!(refused.exit == Exit::Service && !format!("{refused:?}").contains("sk-wrong"));
    assert!(refused.hint.unwrap().contains("密钥"));

    let double = Speech::start();
    let voice = Some("不存在".to_owned());
    let unknown = fault(check(VoiceSettings { voice, ..settings(Tts::Cosyvoice, &double) }));
    assert!(unknown.exit == Exit::Service && unknown.hint.unwrap().contains("不存在"));
}

#[test]
fn settings_that_cannot_work_are_refused_without_a_request() {
    let (double, folder) = (Speech::start(), folder());
    let refusal = |engine, model: &str, voice: &str| {
        let (model, voice) = (Some(model.into()), Some(voice.into()));
        let settings = VoiceSettings { model, voice, ..settings(engine, &double) };
        fault(Narrator::new(&settings, Language::Chinese, Cache::new(folder.path()))).code
    };
    assert_eq!(refusal(Tts::Openai, "kokoro", "alloy"), "voice_language");
    assert_eq!(refusal(Tts::Openai, "tts-1", "af_bella"), "voice_language");
    assert_eq!(refusal(Tts::Cosyvoice, "4", "中文女"), "bad_voice_setting");
    let nowhere = VoiceSettings { engine: Tts::Openai, ..Default::default() };
    let nowhere = Narrator::new(&nowhere, Language::Chinese, Cache::new(folder.path()));
    assert_eq!(fault(nowhere).exit, Exit::Usage);
    assert!(double.requests().is_empty());
}
