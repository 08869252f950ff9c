//! The review page, in Chromium and as another web page might try to reach it.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};
use zhike::script::Language;
use zhike::store::Lesson;

use crate::browser::{Browser, Running, client};
use crate::desk::{Desk, TOPIC};

fn serve(desk: &Desk) -> (Running, String) {
    let mut server = Running(desk.command(&["review", TOPIC, "--no-open"]).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
    (server, url)
}

#[test]
fn a_teacher_edits_a_sentence_makes_the_video_and_plays_it() {
    let desk = Desk::new();
    let markup = "<img src=x onerror=alert(1)>";
    desk.replace("大纲.json", "起火怎么办", markup);
    desk.lite(&["--until", "outline"]).ok();
    let (_server, url) = serve(&desk);
    let page = Browser::open(&url);
    page.wait_for("$('#outline input')");
    page.append("#outline input", "课");
    page.click("#refresh");
    page.wait_for("$('#script-3') && !$('#make').disabled && $('#scripts img').naturalWidth");
    assert_eq!(page.value("$('#scripts h2').firstChild.textContent"), "1. 用电安全课");
    assert!(page.value("$('#scripts').textContent").as_str().unwrap().contains(markup));

    page.append("#script-2", "这是新加的一句。");
    page.append("#word", "呼救");
    page.append("#sound", "求援");
    page.click("#reading button");
    page.wait_for(
        "$('#word').value === '' && $('#scripts').textContent.includes('这是新加的一句')",
    );
    page.wait_for("!$('#scripts details').open");
    page.click("#scripts summary");
    page.click(".sentence");
    crate::desk::wait_until(|| desk.speech.sentences() == ["同学们好。"]);

    page.click("#theme option[value='科技']");
    page.click("#make");
    page.wait_for("$('#video').readyState >= 1 && $('#state').textContent.includes('最新')");
    assert!(
        desk.subtitles().contains("这是新加的一句")
            && desk.speech.sentences().concat().contains("求援")
    );
    assert_eq!(desk.json(&Desk::inside("lesson.json"))["options"]["theme"], "科技");

    let start =
        &desk.json(&Desk::inside("final/report.json"))["slides"][1]["sentences"][2]["start"];
    page.value(&format!(
        "($('#video').currentTime = {start}, $('#video').playbackRate = 0.25, $('#video').play())"
    ));
    page.wait_for(&format!("$('#video').currentTime > {start} + 0.02"));
    page.click("#jump");
    let selected = "((field) => field.value.slice(field.selectionStart, field.selectionEnd))(document.activeElement)";
    assert_eq!(page.value(selected), "这是新加的一句。");
    let outside = "performance.getEntriesByType('resource').filter((entry) => !entry.name.startsWith(location.href)).length";
    assert_eq!(page.value(outside), 0);
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/review.png"), page.screenshot()).unwrap();
}

#[test]
fn a_change_saved_meanwhile_is_not_overwritten() {
    let desk = Desk::finished();
    let (_server, url) = serve(&desk);
    desk.replace(&Desk::inside("scripts.json"), "今天讲用电", "别人改的话");
    let edit = json!({ "slide": 1, "before": "同学们好。今天讲用电。", "after": "页面上改的话。" });
    let reply: Value =
        client().post(format!("{url}script")).json(&edit).send().unwrap().json().unwrap();
    assert_eq!(reply["error"]["code"], "edited_meanwhile");
    assert!(desk.text(&Desk::inside("scripts.json")).contains("别人改的话"));
}

#[test]
fn only_this_page_reaches_only_this_lesson() {
    let desk = Desk::finished();
    let (_server, url) = serve(&desk);
    assert!(
        url.starts_with("http://127.0.0.1:")
            && url.rsplit('/').nth(1) != serve(&desk).1.rsplit('/').nth(1)
    );
    let status =
        |request: reqwest::blocking::RequestBuilder| request.send().unwrap().status().as_u16();
    let get = |path: &str| client().get(format!("{url}{path}"));
    assert_eq!(status(get("files/video").header("Range", "bytes=0-9")), 206);
    assert_eq!(status(get("../files/video")), 404);
    assert_eq!(status(get("../0123456789abcdef0123456789abcdef/files/video")), 404);
    assert_eq!(status(get("files/video").header("Host", "school.example")), 403);
    let make = client().post(format!("{url}lesson")).json(&Value::Null);
    assert_eq!(status(make.header("Origin", "https://school.example")), 403);

    assert_eq!(status(get("files/..%2F..%2F大纲.json")), 404);
    std::os::unix::fs::symlink(
        desk.path("大纲.json"),
        desk.path(&Desk::inside("frames/slide_09.png")),
    )
    .unwrap();
    assert_eq!(status(get("frames/9")), 404);
    desk.edit_json(&Desk::inside("lesson.json"), |record| {
        record["done"][2]["summary"]["files"]["srt"] = "../../大纲.json".into()
    });
    assert_eq!(status(get("files/srt")), 404);
}

#[test]
fn a_sentence_is_heard_in_the_voice_that_the_presenter_will_have() {
    let desk = Desk::new();
    let options = ["--tts", "local", "--avatar", "song", "--until", "outline"];
    desk.run(&[&["pro", TOPIC, "--outline", "大纲.json"], &options[..]].concat()).ok();
    let lesson = Lesson::new(&desk.path("zhike_output"), TOPIC);
    let voice = zhike::pipeline::voice(&lesson, &Default::default(), Language::Chinese).unwrap();
    assert_eq!(voice.voice.as_deref(), Some("zm_yunyang"));
}
