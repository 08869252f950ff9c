//! Files and names as people really make them, limits, and stored formats.

use std::fs;

use serde_json::json;

use crate::desk::{Desk, Run, TOPIC, ZHIKE, files_under, outline, project};

/// The ways in which Notepad and Excel save text.
pub fn encodings(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(order).collect()
    };
    let gbk = encoding_rs::GBK.encode(&windows).0.into_owned();
    [
        format!("\u{feff}{windows}").into_bytes(),
        gbk,
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn outlines_scripts_lexicons_and_settings_read_alike_in_every_encoding() {
    let clean = [
        (
            "大纲.json",
            format!("{:#}", outline())
                .replace("\"title\"", "\u{3000}\"Title\"")
                .replace("\n  ]", ",\n  ]"),
        ),
        (
            "zhike_output/用电/scripts.json",
            "{\"slides\": [\n{\"Slide\": \"2\", \"script\": \"老师改过的话。\",},\n]}".into(),
        ),
        ("home/lexicon.txt", "呼救\u{3000}求援\n".into()),
        ("home/config.toml", "Theme\u{3000}= '科技'\nschool = \"示例职业学院\"\n".into()),
    ];
    let desk = Desk::new();
    let video = |form: Option<usize>| {
        let _ = fs::remove_dir_all(desk.path("zhike_output"));
        for (name, text) in &clean {
            desk.write(
                name,
                form.map_or(text.clone().into_bytes(), |form| encodings(text)[form].clone()),
            );
        }
        desk.lite(&[]).ok();
        desk.video()
    };
    let expected = video(None);
    assert!(
        desk.subtitles().contains("老师改过的话")
            && desk.speech.sentences().concat().contains("求援")
    );
    for form in 0..4 {
        assert!(video(Some(form)) == expected, "encoding {form}");
    }
}

#[test]
fn chinese_punctuation_in_json_gets_its_file_line_column_and_fix() {
    let desk = Desk::finished();
    let scripts = Desk::inside("scripts.json");
    desk.replace(&scripts, "\"slide\": 1,", "\"slide\": 1，");
    let typed = desk.read(&scripts);
    let error = desk.lite(&[]).fails(3, "bad_json");
    assert_eq!(
        json!([error["file"], error["line"], error["column"]]),
        json!([desk.path(&scripts), 5, 17])
    );
    assert!(error["hint"].as_str().unwrap().contains("英文的 ,") && desk.read(&scripts) == typed);
}

#[test]
fn awkward_topics_stay_inside_the_output_folder_and_apart() {
    let desk = Desk::new();
    let topics =
        ["安全/消防: 第1讲?", "安全:消防/ 第1讲?", "..", "CON", "../../外面", "$(touch x) \"!\""];
    for topic in topics {
        let result =
            desk.run(&["lite", topic, "--outline", "大纲.json", "--until", "outline"]).ok();
        let folder = std::path::Path::new(result["files"]["lesson"].as_str().unwrap());
        assert_eq!(folder.parent().unwrap(), desk.path("zhike_output"));
        let next = result["next"].as_str().unwrap().replacen("zhike", ZHIKE, 1) + " --json";
        assert_eq!(
            Run::from(desk.program("bash").args(["-c", &next]).output().unwrap()).ok()["topic"],
            topic
        );
    }
    assert_eq!(desk.run(&["status"]).ok()["lessons"].as_array().unwrap().len(), topics.len());
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 3);
}

#[test]
fn topics_that_differ_only_in_case_never_share_a_lesson() {
    let desk = Desk::new();
    desk.run(&["lite", "PLC", "--outline", "大纲.json", "--until", "outline"]).ok();
    // This is how Windows sees the two names.
    std::os::unix::fs::symlink("PLC", desk.path("zhike_output/plc")).unwrap();
    desk.run(&["lite", "plc", "--outline", "大纲.json"]).fails(3, "topic_taken");
}

#[test]
fn input_past_a_limit_is_refused_under_a_cap_on_memory() {
    let desk = Desk::new();
    let slides = |count, script: &str| json!({ "title": "多", "slides": vec![json!({ "title": "页", "script": script }); count] });
    desk.write("页数.json", slides(5_000, "好。").to_string());
    desk.write("讲稿.json", slides(1, &"很长的讲稿。".repeat(5_000)).to_string());
    desk.write("嵌套.json", format!("{{\"slides\": {}", "[".repeat(100_000)));
    fs::File::create(desk.path("太大.json")).unwrap().set_len(4 << 30).unwrap();
    let bomb = "import zipfile
with zipfile.ZipFile('炸弹.pptx', 'w', zipfile.ZIP_DEFLATED, compresslevel=1) as deck:
    deck.writestr('[Content_Types].xml', '<Types/>')
    with deck.open('ppt/presentation.xml', 'w') as part:
        for _ in range(1100): part.write(bytes(1 << 20))
import zlib
for name, keys, size in [('炸弹.pdf', '', 300 << 20), ('像素.pdf', '/Width 60000 /Height 60000', 1)]:
    data = zlib.compress(bytes(size), 1)
    open(name, 'wb').write(b'%PDF-1.4\\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\\n'
        b'2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\\n'
        b'3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>> endobj\\n'
        + f'4 0 obj <<{keys}/Filter/FlateDecode/Length {len(data)}>> stream\\n'.encode() + data
        + b'\\nendstream endobj\\ntrailer <</Root 1 0 R>>\\n')";
    desk.tool("python3", &["-c", bomb]);
    for (flag, file) in [
        ("--outline", "页数.json"),
        ("--outline", "讲稿.json"),
        ("--outline", "嵌套.json"),
        ("--outline", "太大.json"),
        ("--from", "太大.json"),
        ("--ppt", "太大.json"),
        ("--ppt", "炸弹.pptx"),
        ("--ppt", "炸弹.pdf"),
        ("--from", "炸弹.pdf"),
        ("--ppt", "像素.pdf"),
    ] {
        let run = desk.run_capped(&["lite", file, flag, file]);
        assert_eq!(run.code, 3, "{flag} {file}: {}", run.json);
        assert!(!file.ends_with("pdf") || run.json["error"]["code"] == "too_large", "{}", run.json);
        assert!(
            run.json["error"]["file"].is_string() && run.json["error"]["hint"].is_string(),
            "{}",
            run.json
        );
    }
}

#[test]
fn a_lesson_of_format_1_resumes_with_its_edits_and_options() {
    let desk = Desk::new();
    desk.tool("cp", &["-r", project("tests/cli/format-1").to_str().unwrap(), "zhike_output"]);
    desk.replace(&Desk::inside("outline.json"), "起火怎么办", "着火了怎么办");
    desk.run(&["lite", "--resume"]).ok();
    let scripts = desk.text(&Desk::inside("scripts.json"));
    assert!(scripts.contains("着火了怎么办") && scripts.contains("老师改的标题"));
    assert!(desk.subtitles().contains("老师改过的话"));
    assert_eq!(desk.json(&Desk::inside("lesson.json"))["options"]["theme"], "校园");
}

#[test]
fn a_lesson_of_a_newer_format_is_refused_untouched() {
    let desk = Desk::new();
    desk.write(&Desk::inside("lesson.json"), r#"{"version": 2, "something": "new"}"#);
    desk.write(&Desk::inside(".cache/entry"), "kept");
    let before = files_under(&desk.path("zhike_output"));
    desk.lite(&[]).fails(3, "newer_format");
    desk.lite(&["--time-limit", "60"]).fails(3, "newer_format");
    desk.run(&["status", TOPIC]).fails(3, "newer_format");
    desk.run(&["clean", TOPIC]).fails(3, "newer_format");
    assert_eq!(files_under(&desk.path("zhike_output")), before);
}

#[test]
fn clean_frees_the_cache_and_touches_nothing_else() {
    let desk = Desk::finished();
    let kept = || {
        let files = files_under(&desk.path("zhike_output")).into_iter();
        let files = files.filter(|file| !file.to_str().unwrap().contains("/.cache/"));
        files.map(|file| (fs::read(&file).unwrap(), file)).collect::<Vec<_>>()
    };
    let before = kept();
    assert!(desk.run(&["clean"]).ok()["freed_bytes"].as_u64().unwrap() > 100_000);
    assert!(kept() == before && !desk.path(&Desk::inside(".cache")).exists());
    assert_eq!(desk.stage(), "video");
}
