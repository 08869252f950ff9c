//! `basic`: a teacher's own deck.

use std::fs;

use serde_json::json;

use crate::desk::{Desk, files_under, project, redone, warned};

const SCRIPTS: &str = "zhike_output/第1章/scripts.json";
const BASIC: [&str; 4] = ["basic", "--ppt", "电工/第1章.pptx", "--no-reveal"];
const SLIDES: [(&str, &str, &str); 3] = [
    ("欧姆定律", "电流与电压成正比", "这是老师的备注。"),
    ("串联电路", "各处的电流相等", ""),
    ("并联电路", "各支路两端的电压相等", ""),
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.make_deck(BASIC[2], &SLIDES);
    desk
}

#[test]
fn notes_are_spoken_other_slides_are_read_and_the_file_is_untouched() {
    let desk = desk();
    let original = desk.read(BASIC[2]);
    assert_eq!(desk.run(&BASIC).ok()["read_aloud"], 2);
    let slides = &desk.json(SCRIPTS)["slides"];
    assert_eq!(json!([slides[0]["source"], slides[1]["source"]]), json!(["notes", "slide-text"]));
    assert_eq!(slides[1]["text"], json!(["各处的电流相等"]));
    assert!(desk.read(BASIC[2]) == original);

    desk.edit_json(SCRIPTS, |scripts| scripts["slides"][1]["script"] = "串联就像一条水管。".into());
    assert_eq!(desk.run(&BASIC).ok()["read_aloud"], 1);
}

#[test]
fn a_changed_deck_redoes_only_the_changed_slide() {
    let desk = desk();
    desk.run(&BASIC).ok();
    desk.edit_json(SCRIPTS, |scripts| scripts["slides"][2]["script"] = "老师写的讲解。".into());
    desk.run(&BASIC).ok();
    desk.edit_deck(BASIC[2], "deck.slides[2].placeholders[1].text = '总电流等于各支路电流之和'");
    let result = desk.run(&["basic", "--resume"]).ok();
    assert_eq!(redone(&result), (0, 1));
    assert!(warned(&result, "reread_script"));
}

#[test]
fn a_hidden_slide_keeps_its_number_and_its_script_waits_for_it() {
    let desk = desk();
    let slides = [&BASIC[..], &["--until", "slides"]].concat();
    desk.run(&slides).ok();
    desk.edit_json(SCRIPTS, |scripts| scripts["slides"][1]["script"] = "老师写的讲解。".into());
    desk.edit_deck(BASIC[2], "deck.slides[1]._element.set('show', '0')");
    assert_eq!(desk.run(&slides).ok()["slides"], 2);
    assert_eq!(desk.json(SCRIPTS)["slides"][1]["slide"], 3);
    let frames = files_under(&desk.path("zhike_output/第1章/frames"));
    assert_eq!(
        frames.iter().map(|frame| frame.file_name().unwrap()).collect::<Vec<_>>(),
        ["slide_01.png", "slide_03.png"]
    );
    desk.edit_deck(BASIC[2], "deck.slides[1]._element.set('show', '1')");
    desk.run(&slides).ok();
    assert_eq!(desk.json(SCRIPTS)["slides"][1]["script"], "老师写的讲解。");
}

#[test]
fn scripts_follow_slides_that_another_program_has_renumbered() {
    let desk = desk();
    let slides = [&BASIC[..], &["--until", "slides"]].concat();
    desk.run(&slides).ok();
    desk.edit_json(SCRIPTS, |scripts| scripts["slides"][1]["script"] = "老师写的讲解。".into());
    fs::remove_file(desk.path(BASIC[2])).unwrap();
    desk.make_deck(BASIC[2], &[("目录", "本章内容", ""), SLIDES[0], SLIDES[1], SLIDES[2]]);
    desk.run(&slides).ok();
    let entry = &desk.json(SCRIPTS)["slides"][2];
    assert_eq!(json!([entry["title"], entry["script"]]), json!(["串联电路", "老师写的讲解。"]));
}

#[test]
fn another_deck_of_the_same_name_never_takes_the_lesson() {
    let desk = desk();
    desk.run(&BASIC).ok();
    desk.make_deck(
        "会计/第1章.pptx",
        &[("会计要素", "资产和负债", ""), ("记账方法", "有借必有贷", "")],
    );
    desk.run(&["basic", "--ppt", "会计/第1章.pptx"]).fails(3, "different_deck");
    assert_eq!(desk.run(&["status", "第1章"]).ok()["stage"], "video");
    desk.run(&["basic", "会计 第1章", "--ppt", "会计/第1章.pptx", "--until", "slides"]).ok();

    fs::rename(desk.path("电工"), desk.path("搬过的")).unwrap();
    assert_eq!(redone(&desk.run(&["basic", "--ppt", "搬过的/第1章.pptx"]).ok()), (0, 0));
}

#[test]
#[ignore = "reads ../shared"]
fn shared_decks_each_make_a_video() {
    let decks = files_under(&project("../shared/decks"));
    let decks: Vec<_> =
        decks.iter().filter(|file| file.extension().is_some_and(|kind| kind == "pptx")).collect();
    assert!(decks.len() >= 20);
    for deck in decks {
        let (desk, deck) = (Desk::new(), deck.to_str().unwrap());
        let result = desk.run(&["basic", "课", "--ppt", deck, "--speed", "2"]).ok();
        let count = "import sys, pptx; print(sum(s._element.get('show') != '0' for s in pptx.Presentation(sys.argv[1]).slides))";
        assert_eq!(
            result["slides"].to_string(),
            desk.tool("python3", &["-c", count, deck]).trim(),
            "{deck}"
        );
    }
}
