//! From each kind of source to a finished video.

use std::fs;

use serde_json::{Value, json};

use crate::desk::{Desk, Run, TOPIC, ZHIKE, outline, project, redone};

fn probe(desk: &Desk, video: &Value) -> Value {
    let arguments =
        ["-v", "error", "-of", "json", "-show_streams", "-show_chapters", "-show_format"];
    serde_json::from_str(
        &desk.tool("ffprobe", &[&arguments[..], &[video.as_str().unwrap()]].concat()),
    )
    .unwrap()
}

#[test]
fn the_built_in_voice_makes_the_default_output_and_the_whole_folder() {
    let desk = Desk::new();
    fs::remove_file(desk.path("home/presets/default.json")).unwrap();
    let (zhike::voice::ModelState::Present(model) | zhike::voice::ModelState::Missing(model)) =
        zhike::voice::model_state();
    let mut command = desk.command(&["lite", TOPIC, "--outline", "大纲.json", "--tts", "local"]);
    let result =
        Run::from(command.env("ZHIKE_MODELS", model.parent().unwrap()).output().unwrap()).ok();
    assert_eq!(
        (&result["stage"], &result["slides"], &result["next"]),
        (&json!("video"), &json!(3), &Value::Null)
    );
    assert!(desk.speech.requests().is_empty());

    let probed = probe(&desk, &result["files"]["video"]);
    let (video, audio) = (&probed["streams"][0], &probed["streams"][1]);
    assert_eq!(
        json!([video["width"], video["height"], video["avg_frame_rate"]]),
        json!([1920, 1080, "25/1"])
    );
    assert_eq!(
        json!([audio["codec_name"], audio["sample_rate"], audio["channels"]]),
        json!(["aac", "48000", 2])
    );
    let seconds = |stream: &Value| stream["duration"].as_str().unwrap().parse::<f64>().unwrap();
    assert!((seconds(video) - seconds(audio)).abs() < 0.04);
    assert!((seconds(video) - result["seconds"].as_f64().unwrap()).abs() < 0.04);
    assert_eq!(probed["chapters"][1]["tags"]["title"], "危险从哪里来");
    assert!(probed["format"]["tags"]["AIGC"].as_str().unwrap().contains(r#""Label":"1""#));

    let finals = ["用电.srt", "用电.vtt", "cover.png", "report.json", "用电-讲稿.docx"]
        .map(|name| format!("final/{name}"));
    for name in ["outline.json", "ppt/用电.pptx", "frames/slide_03.png"]
        .map(String::from)
        .iter()
        .chain(&finals)
    {
        assert!(!desk.read(&Desk::inside(name)).is_empty());
    }
    assert_eq!(desk.json(&Desk::inside("scripts.json"))["slides"][1]["source"], "outline");
    assert_eq!(desk.json(&Desk::inside("pipeline_state.json"))["phase3_done"], true);
    assert_eq!(
        desk.json(&Desk::inside("checkpoint.json"))["slide_03"],
        json!({ "tts": true, "video": true })
    );
}

#[test]
fn until_stops_after_each_phase_and_next_goes_on() {
    let desk = Desk::new();
    assert_eq!(desk.lite(&["--until", "outline"]).ok()["stage"], "outline");
    assert!(!desk.path(&Desk::inside("ppt")).exists());
    let slides = desk.run(&["lite", "--resume", "--until", "slides"]).ok();
    assert_eq!((&slides["stage"], desk.stage()), (&json!("slides"), json!("slides")));
    assert_eq!(desk.run(&["status", TOPIC]).ok()["started"], false);
    assert!(desk.speech.requests().is_empty() && !desk.path(&Desk::inside("final")).exists());

    let next = slides["next"].as_str().unwrap().replacen("zhike", ZHIKE, 1) + " --json";
    let from_elsewhere =
        desk.program("bash").args(["-c", &next]).current_dir("/").output().unwrap();
    assert_eq!(Run::from(from_elsewhere).ok()["stage"], "video");
    desk.lite(&["--output", "一次做完"]).ok();
    assert!(desk.video() == desk.read("一次做完/用电/final/用电.mp4"));
}

#[test]
fn a_run_with_nothing_changed_does_nothing() {
    let desk = Desk::finished();
    let modified =
        || fs::metadata(desk.path(&Desk::inside("final/用电.mp4"))).unwrap().modified().unwrap();
    let (before, requests) = (modified(), desk.speech.requests().len());
    assert_eq!(redone(&desk.lite(&[]).ok()), (0, 0));
    assert_eq!((modified(), desk.speech.requests().len()), (before, requests));
}

#[test]
fn a_bare_topic_gets_a_prompt_and_then_takes_the_pasted_answer() {
    let desk = Desk::new();
    let mut command = desk.command(&["lite", TOPIC]);
    let error = Run::from(command.env("DEEPSEEK_API_KEY", "sk-1").output().unwrap())
        .fails(3, "outline_needed");
    assert!(fs::read_to_string(error["file"].as_str().unwrap()).unwrap().contains(TOPIC));
    for way in ["--outline", "--from", "zhike config"] {
        assert!(error["hint"].as_str().unwrap().contains(way));
    }
    assert!(!desk.path(&Desk::inside("outline.json")).exists());
    desk.write(
        "回答.txt",
        format!("好的，大纲如下：\n```json\n{:#}\n```\n希望对您有帮助！", outline()),
    );
    assert_eq!(desk.run(&["lite", TOPIC, "--outline", "回答.txt"]).ok()["slides"], 3);
}

#[test]
fn an_outline_put_in_the_folder_is_used_and_left_as_written() {
    let desk = Desk::new();
    desk.write(&Desk::inside("outline.json"), outline().to_string());
    desk.write("教案.md", "# 别的内容\n\n这份文档只用来核对，不该取代大纲。\n");
    assert_eq!(desk.run(&["lite", TOPIC, "--from", "教案.md"]).ok()["slides"], 3);
    assert_eq!(desk.text(&Desk::inside("outline.json")), outline().to_string());
}

#[test]
fn pro_after_lite_speaks_nothing_again() {
    let desk = Desk::finished();
    let lite = desk.video();
    let result = desk.run(&["pro", TOPIC]).ok();
    assert_eq!((redone(&result), &result["redone"]["sounds"]), ((0, 3), &json!(0)));
    assert!(desk.video() != lite);
    assert_eq!(redone(&desk.run(&["pro", TOPIC, "--avatar-hide", "2"]).ok()), (0, 1));
}

#[test]
fn presets_clips_and_music_reach_the_video_and_its_report() {
    let desk = Desk::finished();
    let plain = desk.lite(&[]).ok()["seconds"].as_f64().unwrap();
    desk.tool(
        "ffmpeg",
        &[
            "-f",
            "lavfi",
            "-i",
            "testsrc=d=3",
            "-f",
            "lavfi",
            "-i",
            "sine=d=3",
            "-pix_fmt",
            "yuv420p",
            "片头.mp4",
        ],
    );
    desk.tool("ffmpeg", &["-f", "lavfi", "-i", "sine=d=4", "音乐.mp3"]);
    let result = desk
        .lite(&["--preset", "contest-720p", "--opening", "片头.mp4", "--music", "音乐.mp3"])
        .ok();
    assert!(result["files"]["video"].as_str().unwrap().ends_with("用电-contest-720p.mp4"));
    assert!(result["seconds"].as_f64().unwrap() >= plain + 3.0);
    let probed = probe(&desk, &result["files"]["video"]);
    let rate: u32 = probed["streams"][0]["bit_rate"].as_str().unwrap().parse().unwrap();
    assert!((1_024_000..=1_280_000).contains(&rate), "{rate}");
    let report = desk.json(&Desk::inside("final/report.json"));
    assert!(report["slides"][0]["start"].as_f64().unwrap() >= 3.0 && !report["measured"].is_null());

    let undone = desk.lite(&["--unset", "preset,opening,music"]).ok();
    assert_eq!((undone["seconds"].as_f64(), redone(&undone)), (Some(plain), (0, 0)));
}

#[test]
#[ignore = "reads ../shared"]
fn shared_documents_each_make_a_video_without_a_model() {
    for name in ["食品安全", "宫保鸡丁", "职业教育法", "反电信网络诈骗法"] {
        let (desk, file) = (Desk::new(), project(&format!("../shared/documents/{name}.md")));
        let result =
            desk.run(&["lite", name, "--from", file.to_str().unwrap(), "--no-reveal"]).ok();
        assert!((120.0..360.0).contains(&result["seconds"].as_f64().unwrap()), "{result}");
    }
}
