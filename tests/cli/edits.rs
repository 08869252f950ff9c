//! Edits flow one way, are never overwritten, and redo only what depends on them.

use std::fs;

use serde_json::json;

use crate::desk::{Desk, TOPIC, files_under, redone, warned};

const SCRIPTS: &str = "zhike_output/用电/scripts.json";
const OUTLINE: &str = "zhike_output/用电/outline.json";
const DECK: &str = "zhike_output/用电/ppt/用电.pptx";

fn history(desk: &Desk) -> String {
    let files = files_under(&desk.path(&Desk::inside("history")));
    files
        .iter()
        .map(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned())
        .collect()
}

fn titles(desk: &Desk) -> String {
    let scripts = desk.json(SCRIPTS);
    scripts["slides"]
        .as_array()
        .unwrap()
        .iter()
        .map(|slide| slide["title"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join("/")
}

#[test]
fn one_edited_sentence_redoes_one_sentence_and_one_slide() {
    let desk = Desk::finished();
    desk.replace(SCRIPTS, "再说短路的原因。", "然后讲短路是怎么回事。");
    assert_eq!(desk.stage(), "slides");
    assert_eq!(desk.json(&Desk::inside("pipeline_state.json"))["phase3_done"], false);
    let before = desk.speech.sentences().len();
    assert_eq!(redone(&desk.run(&["lite", "--resume"]).ok()), (1, 1));
    assert_eq!(desk.speech.sentences()[before..], ["然后讲短路是怎么回事。"]);
    assert!(desk.subtitles().contains("怎么回事") && desk.stage() == "video");
}

#[test]
fn a_new_theme_makes_no_speech_and_no_sound_again() {
    let desk = Desk::finished();
    let result = desk.lite(&["--theme", "党政红"]).ok();
    assert_eq!(result["redone"], json!({ "sentences": 0, "sounds": 0, "slides": 3 }));
}

#[test]
fn a_lexicon_entry_redoes_only_the_slide_that_uses_it() {
    let desk = Desk::finished();
    desk.write("home/lexicon.txt", "呼救 求援\n");
    assert_eq!(desk.stage(), "slides");
    assert_eq!(redone(&desk.lite(&[]).ok()), (1, 1));
}

#[test]
fn an_edited_script_follows_its_slide_and_is_flagged_when_the_slide_changes() {
    let desk = Desk::finished();
    desk.replace(SCRIPTS, "第一要马上断电。", "这是老师改过的话。");
    desk.edit_json("大纲.json", |outline| {
        let slides = outline["slides"].as_array_mut().unwrap();
        slides[2]["points"][1] = "撤离".into();
        slides.swap(1, 2);
        slides.insert(
            1,
            json!({ "title": "学习目标", "points": ["会防范"], "script": "学完就会防范。" }),
        );
    });
    let result = desk.lite(&[]).ok();
    assert_eq!(titles(&desk), "用电安全/学习目标/起火怎么办/危险从哪里来");
    assert_eq!(desk.json(SCRIPTS)["slides"][2]["script"], "这是老师改过的话。第二要大声呼救。");
    assert!(warned(&result, "reread_script"));
    assert_eq!(redone(&result).0, 2);
}

#[test]
fn two_edits_of_one_script_stop_the_run_until_one_is_kept() {
    for (keep, winner, loser) in
        [(SCRIPTS, "讲稿里的话", "大纲里的话"), ("outline.json", "大纲里的话", "讲稿里的话")]
    {
        let desk = Desk::finished();
        desk.replace(SCRIPTS, "先说过载的害处", "讲稿里的话");
        desk.replace(OUTLINE, "先说过载的害处", "大纲里的话");
        for _ in 0..2 {
            let error = desk.lite(&[]).fails(3, "conflict");
            assert_eq!(error["slide"], 2);
            assert!(
                ["scripts.json", "outline.json", "--keep"]
                    .iter()
                    .all(|word| error["hint"].as_str().unwrap().contains(word))
            );
        }
        desk.lite(&["--keep", keep]).ok();
        assert!(desk.subtitles().contains(winner) && history(&desk).contains(loser));
        assert_eq!(redone(&desk.lite(&[]).ok()), (0, 0));
    }
}

#[test]
fn edits_of_the_source_and_of_its_copy_merge_by_field() {
    let desk = Desk::new();
    desk.lite(&["--until", "outline"]).ok();
    desk.replace(OUTLINE, "危险从哪里来", "危险来自哪里");
    desk.replace("大纲.json", "先说过载的害处", "来源里的新话");
    desk.lite(&["--until", "outline"]).ok();
    assert!(
        desk.text(OUTLINE).contains("危险来自哪里") && desk.text(OUTLINE).contains("来源里的新话")
    );

    desk.replace("大纲.json", "危险从哪里来", "隐患在哪里");
    assert_eq!(desk.lite(&[]).fails(3, "conflict")["slide"], 2);
    desk.lite(&["--until", "outline", "--keep", "大纲.json"]).ok();
    assert!(desk.text(OUTLINE).contains("隐患在哪里") && history(&desk).contains("危险来自哪里"));
}

#[test]
fn a_corrected_document_changes_only_its_own_slide() {
    let desk = Desk::new();
    desk.write(
        "教案.md",
        "# 用电\n\n## 过载\n\n插线板的额定电流是10A。\n\n## 短路\n\n电线破皮会引起短路。\n",
    );
    desk.run(&["lite", TOPIC, "--from", "教案.md", "--no-reveal"]).ok();
    desk.replace("教案.md", "10A", "16A");
    assert_eq!(redone(&desk.run(&["lite", "--resume"]).ok()), (1, 1));
    assert!(desk.subtitles().contains("16A"));
}

#[test]
fn edits_in_the_deck_and_in_the_outline_both_reach_the_video() {
    let desk = Desk::finished();
    desk.edit_deck(
        DECK,
        "deck.slides[1].shapes.title.text = '老师改的标题'
deck.slides[1].notes_slide.notes_text_frame.text = '老师改的备注。'",
    );
    desk.replace("大纲.json", "起火怎么办", "着火了怎么办");
    desk.lite(&[]).ok();
    assert_eq!(titles(&desk), "用电安全/老师改的标题/着火了怎么办");
    assert_eq!(desk.json(SCRIPTS)["slides"][1]["source"], "notes");
    assert!(desk.subtitles().contains("老师改的备注"));

    desk.replace("大纲.json", "危险从哪里来", "大纲改的标题");
    assert_eq!(desk.lite(&[]).fails(3, "conflict")["slide"], 2);
    desk.lite(&["--keep", DECK]).ok();
    assert_eq!(titles(&desk), "用电安全/老师改的标题/着火了怎么办");
}

#[test]
fn without_the_record_every_file_counts_as_edited() {
    let desk = Desk::finished();
    desk.edit_deck(DECK, "deck.slides[1].shapes.title.text = '老师改的标题'");
    desk.replace(SCRIPTS, "第一要马上断电", "老师改过的话");
    let deck = desk.read(DECK);
    fs::remove_file(desk.path(&Desk::inside("lesson.json"))).unwrap();
    desk.lite(&[]).ok();
    assert!(desk.read(DECK) == deck && desk.subtitles().contains("老师改过的话"));
}

#[test]
fn a_recording_replaces_synthesis_and_follows_its_slide() {
    let desk = Desk::new();
    let recording = crate::speech::wav(
        &crate::speech::say("先说过载的害处。再说短路的原因。", 16_000, 0.7),
        16_000,
    );
    desk.write(&Desk::inside("audio/slide_02.wav"), &recording);
    desk.lite(&[]).ok();
    assert!(desk.speech.sentences().iter().all(|sentence| !sentence.contains("过载")));
    assert!(desk.subtitles().contains("先说过载"));

    desk.edit_json("大纲.json", |outline| outline["slides"].as_array_mut().unwrap().swap(1, 2));
    assert_eq!(redone(&desk.lite(&[]).ok()).0, 0);
    assert_eq!(files_under(&desk.path(&Desk::inside("audio"))).len(), 1);
    assert!(desk.read(&Desk::inside("audio/slide_03.wav")) == recording);
}

#[test]
fn scripts_rewritten_by_an_agent_need_only_numbers_and_words() {
    let desk = Desk::finished();
    desk.write(SCRIPTS, r#"{"slides": [{"slide": 3, "script": "只改了第三页。"}]}"#);
    assert_eq!(redone(&desk.lite(&[]).ok()), (1, 1));
    desk.write(SCRIPTS, r#"{"slides": [{"slide": 2, "script": "再改第二页。"}]}"#);
    assert_eq!(redone(&desk.lite(&[]).ok()), (1, 1));
    assert!(desk.subtitles().contains("只改了第三页"));
    desk.write(SCRIPTS, r#"{"slides": [{"slide": 9, "script": "没有这一页。"}]}"#);
    assert_eq!(desk.lite(&[]).fails(3, "bad_script")["slide"], 9);
}
