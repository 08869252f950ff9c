//! Long lessons, at the full picture size.

use serde_json::json;

use crate::desk::{Desk, Run, TOPIC, ZHIKE};

/// Of a lesson in which every slide has its own sentence and a picture that does not compress.
fn peak_kilobytes(slides: usize) -> f64 {
    let desk = Desk::new();
    desk.write("home/presets/default.json", "{}");
    let noise = "nullsrc=s=500x300,geq=random(1)*255:128:128";
    desk.tool("ffmpeg", &["-f", "lavfi", "-i", noise, "-frames:v", "1", "图.png"]);
    let slide = |number| {
        let script = format!("现在讲第{number}个问题。");
        json!({ "title": format!("问题{number}"), "points": ["要点"], "image": "图.png", "script": script })
    };
    let slides: Vec<_> = (1..=slides).map(slide).collect();
    desk.write("大纲.json", json!({ "title": "用电", "slides": slides }).to_string());
    let mut command = desk.program("time");
    command.args([
        "-f",
        "%M",
        "-o",
        "peak",
        ZHIKE,
        "lite",
        TOPIC,
        "--outline",
        "大纲.json",
        "--json",
    ]);
    assert_eq!(Run::from(command.output().unwrap()).ok()["slides"], slides.len());
    desk.text("peak").trim().parse().unwrap()
}

#[test]
fn ten_times_the_slides_take_the_same_peak_memory() {
    let (few, many) = (peak_kilobytes(10), peak_kilobytes(100));
    assert!(many <= 1.2 * few, "{few} kB, then {many} kB");
}
