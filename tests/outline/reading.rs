//! Outlines as people save and paste them.

use zhike::outline;

use crate::{Folder, fault, words};

const CLEAN: &str = "{\n  \"title\": \"用电安全\",\n  \"slides\": [\n    {\"title\": \"危险从哪里来\", \"points\": [\"过载 {1}\"]}\n  ]\n}\n";

fn read(content: impl AsRef<[u8]>) -> anyhow::Result<outline::Outline> {
    outline::read(&Folder::new().file("回答.txt", content))
}

#[test]
fn a_pasted_answer_and_notepad_s_encodings_read_as_the_clean_file() {
    let clean = read(CLEAN).unwrap();
    let utf16 = format!("\u{FEFF}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [
        format!("好的！下面是大纲：\n\n```json\n{CLEAN}```\n\n如需{{调整}}请告诉我。").into_bytes(),
        format!("<think>格式是 {{\"title\": \"…\"}}，要写得很长很长……</think>\n{CLEAN}")
            .into_bytes(),
        format!("json\n复制\n下载\n{CLEAN}本回答由 AI 生成，内容仅供参考。").into_bytes(),
        format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n").replace("  ", "\u{A0}\u{3000}"))
            .into_bytes(),
        encoding_rs::GBK.encode(CLEAN).0.into_owned(),
        utf16,
    ] {
        assert_eq!(read(&content).unwrap(), clean, "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn errors_point_into_the_file_as_it_was_pasted() {
    let broken = CLEAN.replace("来\",", "来\"，");
    let typed = fault(read(format!("好的：\n```json\n{broken}```")));
    assert_eq!((typed.line, typed.column), (Some(6), Some(23)));

    let misspelt = fault(read(CLEAN.replace("points", "pionts")));
    assert_eq!((misspelt.code, misspelt.line), ("unknown_key", Some(4)));
    let layout = fault(read(CLEAN.replace("{\"title", "{\"layout\": \"bulets\", \"title")));
    assert!(words(&layout).contains("bullets"), "{layout}");
    assert_eq!(fault(read(&CLEAN[..CLEAN.len() - 7])).code, "bad_json");
}

#[test]
fn other_files_are_told_apart() {
    assert!(words(&fault(read("# 讲义\n正文"))).contains("--from"));
    assert_eq!(fault(read(r#"{"version": 2, "chapters": []}"#)).code, "newer_format");
}

#[test]
fn the_prompt_asks_for_what_can_be_read() {
    let prompt = outline::prompt("防溺水", Some(8.0));
    assert!(prompt.contains("防溺水") && prompt.contains("8分钟") && !prompt.contains("{{"));
    assert_eq!(read(prompt.lines().last().unwrap()).unwrap().slides.len(), 2);
    let schema = outline::schema();
    for layout in schema["$defs"]["Layout"]["enum"].as_array().unwrap() {
        let layout = layout.as_str().unwrap();
        assert_eq!(prompt.contains(&format!("| {layout} |")), layout != "picture", "{layout}");
    }
}

#[test]
fn the_published_schema_is_the_one_that_the_types_generate() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/outline.schema.json");
    if std::env::var_os("ZHIKE_BLESS").is_some() {
        zhike::store::json::write(path.as_ref(), &outline::schema()).unwrap();
    }
    let published: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(published, outline::schema(), "run this test with ZHIKE_BLESS=1");
}
