//! Where settings come from, what a lesson may save, the chat model, and `check`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::chat::{ChatDouble, MODEL};
use crate::desk::{Desk, Run, TOPIC, files_under, redone};

const KEY: &str = "sk-very-secret";

fn with_chat(desk: &Desk) -> ChatDouble {
    let chat = ChatDouble::start();
    chat.behaviour().key = Some(KEY.into());
    desk.run(&["config", "--llm-url", &chat.url, "--llm-model", MODEL, "--llm-key", KEY]).ok();
    chat
}

fn check<'a>(result: &'a Value, name: &str) -> &'a Value {
    result["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap()
}

#[test]
fn a_bare_topic_becomes_a_video_of_the_length_asked_for_and_the_key_goes_nowhere() {
    let desk = Desk::new();
    let chat = with_chat(&desk);
    chat.behaviour().verbosity = Some(1.5);
    let run = desk.run(&["lite", TOPIC, "--minutes", "2", "--no-reveal"]);
    assert!(!run.stderr.contains(KEY) && !desk.run(&["config"]).ok().to_string().contains(KEY));
    let seconds = run.ok()["seconds"].as_f64().unwrap();
    assert!((108.0..132.0).contains(&seconds), "{seconds}");
    for file in files_under(&desk.path("zhike_output")) {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(KEY),
            "{}",
            file.display()
        );
    }
    assert_eq!(desk.path("home/config.toml").metadata().unwrap().permissions().mode() & 0o077, 0);

    // As if the run had been killed just before it could save the outline.
    let asked = chat.prompts().len();
    std::fs::remove_file(desk.path(&Desk::inside("outline.json"))).unwrap();
    assert_eq!(redone(&desk.run(&["lite", "--resume"]).ok()), (0, 0));
    assert_eq!(chat.prompts().len(), asked);
}

#[test]
fn a_model_writes_for_slides_without_notes_and_only_once() {
    let desk = Desk::new();
    let chat = with_chat(&desk);
    desk.make_deck(
        "课.pptx",
        &[("欧姆定律", "电流与电压成正比", "这是备注。"), ("串联电路", "各处的电流相等", "")],
    );
    let basic = ["basic", "--ppt", "课.pptx", "--until", "slides"];
    assert_eq!(desk.run(&basic).ok()["read_aloud"], 0);
    let slides = &desk.json("zhike_output/课/scripts.json")["slides"];
    assert_eq!(json!([slides[0]["source"], slides[1]["source"]]), json!(["notes", "model"]));
    let asked = chat.prompts().len();
    desk.run(&["clean"]).ok();
    desk.edit_deck("课.pptx", "deck.slides[0].shapes.title.text = '改过的标题'");
    desk.run(&basic).ok();
    assert_eq!(chat.prompts().len(), asked);
}

#[test]
fn a_flag_beats_the_lesson_which_beats_the_environment_which_beats_the_file() {
    let desk = Desk::new();
    let voice = |environment: Option<&str>, flags: &[&str]| {
        let mut command =
            desk.command(&[&["lite", TOPIC, "--outline", "大纲.json"], flags].concat());
        Run::from(command.envs(environment.map(|voice| ("ZHIKE_VOICE", voice))).output().unwrap())
            .ok();
        desk.speech.requests().last().unwrap().fields["voice"].clone()
    };
    desk.run(&["config", "--voice", "file"]).ok();
    assert_eq!(voice(None, &[]), "file");
    assert_eq!(voice(Some("environment"), &[]), "environment");
    assert_eq!(voice(Some("environment"), &["--voice", "flag"]), "flag");
    assert_eq!(voice(Some("other"), &["--speed", "1.1", "--yes", "--until", "video"]), "flag");
    assert_eq!(
        desk.json(&Desk::inside("lesson.json"))["options"],
        json!({ "speed": "1.1", "voice": "flag" })
    );
}

#[test]
fn an_outside_address_in_a_copied_lesson_is_never_used() {
    let desk = Desk::finished();
    desk.edit_json(&Desk::inside("lesson.json"), |record| {
        record["options"]["tts-url"] = "https://speech.invalid/v1".into()
    });
    desk.run(&["lite", TOPIC, "--resume"]).fails(2, "setting_needed");
    assert_eq!(redone(&desk.run(&["lite", TOPIC, "--unset", "tts-url"]).ok()), (0, 0));
}

#[test]
fn a_faulty_config_file_gets_its_line_and_never_shows_the_key() {
    let desk = Desk::new();
    desk.write("home/config.toml", format!("theme = '校园'\nllm-key = “{KEY}”\n"));
    let error = desk.run(&["status"]).fails(3, "bad_config");
    assert!(error["line"] == 2 && !error.to_string().contains(KEY));
    desk.write("home/config.toml", "theme = '校园'\nspeed = 9\n");
    assert_eq!(desk.run(&["status"]).fails(3, "bad_setting")["line"], 2);
}

#[test]
fn check_fails_only_for_what_this_setup_needs() {
    let desk = Desk::new();
    let healthy = desk.run(&["check"]).ok();
    assert_eq!(
        json!([check(&healthy, "tts")["ok"], check(&healthy, "llm")["needed"]]),
        json!([true, false])
    );
    assert!(!desk.speech.requests().is_empty() && check(&healthy, "avatar")["ok"] == true);

    let not_downloaded = desk.run(&["check", "--tts", "local"]).ok();
    assert_eq!(
        json!([check(&not_downloaded, "model")["ok"], check(&not_downloaded, "model")["needed"]]),
        json!([false, false])
    );

    let chat = with_chat(&desk);
    chat.behaviour().key = Some("another".into());
    desk.speech.spoil("", crate::speech::Flaw::Silence, usize::MAX);
    let down = desk.run(&["check"]);
    for name in ["tts", "llm"] {
        assert!(
            check(&down.json, name)["ok"] == false && check(&down.json, name)["hint"].is_string()
        );
    }
    down.fails(4, "check_failed");
}

#[test]
fn say_shows_and_speaks_each_line() {
    let desk = Desk::new();
    let line = &desk.run(&["say", "同学们，打119", "--dry-run"]).ok()["lines"][0];
    assert_eq!(line["pinyin"], json!(["tong2", "xue2", "men5", "da3", "yao1", "yao1", "jiu3"]));
    assert!(desk.speech.requests().is_empty());
    desk.write("句子.txt", "电压220V。\n\n合格率96.5%。\n");
    desk.run(&["say", "--file", "句子.txt", "-o", "试听.wav"]).ok();
    let mut asked = desk.speech.sentences();
    asked.sort();
    assert_eq!(asked, ["合格率百分之九十六点五。", "电压二百二十伏。"]);
    assert!(desk.read("试听.wav").starts_with(b"RIFF"));
}

#[test]
fn a_service_may_spell_or_say_latin_letters_otherwise_than_we_would() {
    let desk = Desk::new();
    desk.run(&["say", "输入 def hij klm nop。MOV DX, OFFSET OUTPUTS。", "-o", "试听.wav"]).ok();
    assert_eq!(desk.speech.sentences().len(), 2);
}

#[test]
fn a_voice_or_a_likeness_is_stored_only_with_consent() {
    let desk = Desk::new();
    let text = "同学们好，欢迎来到今天的课堂，我们一起来学习用电安全。";
    desk.write("录音.wav", crate::speech::wav(&crate::speech::say(text, 24_000, 1.0), 24_000));
    let add = ["voice", "add", "我的", "--sample", "录音.wav", "--text", text];
    desk.run(&add).fails(3, "consent_needed");
    desk.run(&[&add[..], &["--consent"]].concat()).ok();
    assert!(desk.run(&["voice", "list"]).ok().to_string().contains("我的"));
    desk.lite(&["--voice", "我的"]).ok();
    assert_eq!(desk.speech.requests().last().unwrap().fields["voice"], crate::speech::CLONE_URI);

    desk.tool("ffmpeg", &["-f", "lavfi", "-i", "testsrc=s=512x512", "-frames:v", "1", "照片.png"]);
    desk.run(&["avatar", "add", "我", "--photo", "照片.png"]).fails(3, "consent_needed");
    desk.run(&["pro", TOPIC, "--avatar", "照片.png"]).fails(3, "consent_needed");
    desk.run(&["avatar", "add", "我", "--photo", "照片.png", "--consent"]).ok();
    desk.run(&["avatar", "preview", "我", "-o", "预览.png"]).ok();
    assert!(desk.read("预览.png").starts_with(b"\x89PNG"));
}
