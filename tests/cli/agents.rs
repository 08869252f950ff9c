//! What an agent or a person at a terminal relies on: time limits, short output, pauses, skills.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::desk::{Desk, Run, TOPIC, ZHIKE, project, wait_until, warned};

#[test]
fn a_time_limit_returns_while_the_work_goes_on() {
    let desk = Desk::with_latency(Duration::from_secs(1));
    let mut run = desk.lite(&["--time-limit", "1"]);
    assert_eq!(
        (run.code, &run.json["stage"], &run.json["ok"]),
        (6, &json!("running"), &json!(true))
    );
    let next = run.json["next"].as_str().unwrap().replacen("zhike", ZHIKE, 1) + " --json";
    wait_until(|| {
        run = desk.program("bash").args(["-c", &next]).output().unwrap().into();
        run.code != 6
    });
    assert_eq!(run.ok()["stage"], "video");
    assert_eq!(desk.speech.sentences().len(), 6);
}

fn kill_worker(desk: &Desk) {
    let holder = desk.tool("fuser", &[&Desk::inside(".lock")]);
    desk.tool("kill", &["-9", holder.trim()]);
}

#[test]
fn a_time_limit_holds_while_the_models_download_hangs() {
    let (desk, silent) = (Desk::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let mut command = desk.command(&[
        "lite",
        TOPIC,
        "--outline",
        "大纲.json",
        "--tts",
        "local",
        "--time-limit",
        "1",
    ]);
    command.env("HF_ENDPOINT", format!("http://{}", silent.local_addr().unwrap()));
    assert_eq!(Run::from(command.output().unwrap()).code, 6);
    let _download = silent.accept().unwrap();
    assert_eq!(Run::from(command.output().unwrap()).code, 6);
    kill_worker(&desk);
}

#[test]
fn background_work_that_was_killed_is_resumed_and_its_errors_come_back() {
    let desk = Desk::with_latency(Duration::from_secs(1));
    assert_eq!(desk.lite(&["--time-limit", "1"]).code, 6);
    wait_until(|| !desk.speech.requests().is_empty());
    kill_worker(&desk);
    assert_eq!(desk.lite(&["--time-limit", "100"]).ok()["stage"], "video");
    desk.write(&Desk::inside("scripts.json"), "{");
    desk.lite(&["--time-limit", "100"]).fails(3, "bad_json");
}

#[test]
fn output_stays_short_for_two_hundred_slides() {
    let desk = Desk::new();
    let slide = |n| json!({ "title": format!("第{n}个问题"), "points": [format!("合格率为{n}.5%")], "script": format!("有{n}人。") });
    desk.write(
        "大纲.json",
        json!({ "title": "长", "slides": (101..=300).map(slide).collect::<Vec<_>>() }).to_string(),
    );
    for json in [&["--json"][..], &[]] {
        let output = desk
            .program(ZHIKE)
            .args(["lite", TOPIC, "--outline", "大纲.json", "--no-reveal"])
            .args(json)
            .output()
            .unwrap();
        assert!(output.status.success());
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.chars().count() < 2_000, "{}", printed.chars().count());
    }
    let result = desk.lite(&[]).ok();
    let report = desk.json(&Desk::inside("final/report.json"));
    assert_eq!(report["warnings"].as_array().unwrap().len() as u64, result["warnings_total"]);
    assert!(result["warnings_total"].as_u64().unwrap() > 50);
}

/// Runs `arguments` in a terminal where `typed` is typed, and returns what the terminal showed.
fn in_terminal(desk: &Desk, arguments: &str, typed: &str) -> String {
    let mut command = desk.program("script");
    let mut child = command
        .args(["-qec", &format!("{ZHIKE} {arguments}"), "/dev/null"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(typed.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn a_terminal_pauses_after_each_phase_unless_told_not_to() {
    let desk = Desk::new();
    let shown = in_terminal(&desk, "lite 用电 --outline 大纲.json", "\nq\n");
    assert_eq!((shown.matches("按回车继续").count(), desk.stage()), (2, json!("slides")));
    for (topic, flag) in [("甲", "--yes"), ("乙", "--json")] {
        let shown = in_terminal(&desk, &format!("lite {topic} --outline 大纲.json {flag}"), "");
        assert!(!shown.contains("按回车") && shown.contains(".mp4"), "{shown}");
    }
}

#[test]
fn the_program_alone_asks_and_a_dropped_deck_starts_basic() {
    let desk = Desk::new();
    desk.make_deck("课件/第1章.pptx", &[("欧姆定律", "电流与电压成正比", "")]);
    in_terminal(&desk, "", "\"课件/第1章.pptx\"\n\n\n");
    assert!(desk.path("zhike_output/第1章/final/第1章.mp4").exists());
    in_terminal(&desk, "课件/第1章.pptx", "\n\n");
    assert!(desk.path("课件/zhike_output/第1章/final/第1章.mp4").exists());
}

#[test]
fn wrong_usage_is_exit_2_in_chinese() {
    let desk = Desk::new();
    assert_eq!(
        desk.run(&["lite", TOPIC, "--resum"]).fails(2, "usage")["hint"],
        "是不是 --resume？"
    );
    assert!(
        desk.run(&["lite", TOPIC, "--speed", "9"]).fails(2, "usage")["message"]
            .as_str()
            .unwrap()
            .contains("0.5 到 2")
    );
    desk.run(&["lite"]).fails(2, "topic_needed");
    desk.run(&["basic", TOPIC]).fails(2, "deck_needed");
    desk.lite(&["--theme", "没有的"]).fails(2, "unknown_theme");
    desk.lite(&["--until", "outline"]).ok();
}

#[test]
fn skills_install_for_each_host_and_keep_a_users_edit() {
    let desk = Desk::new();
    let skill = "home/.workbuddy/skills/zhike-lite/SKILL.md";
    assert_eq!(desk.run(&["skill", "install"]).ok()["skills"].as_array().unwrap().len(), 3);
    assert!(
        desk.text(skill).contains("\nagent_created: true\n") && desk.text(skill).contains(ZHIKE)
    );
    desk.run(&["skill", "validate", "home/.workbuddy/skills"]).ok();
    desk.write(skill, desk.text(skill) + "我加的一句。\n");
    assert!(warned(&desk.run(&["skill", "install"]).ok(), "skill_edited"));
    assert!(desk.text(skill).contains("我加的一句"));

    for host in ["codebuddy", "claude", "openclaw", "agents"] {
        for installed in
            desk.run(&["skill", "install", "--host", host]).ok()["skills"].as_array().unwrap()
        {
            let folder = installed["folder"].as_str().unwrap();
            assert!(folder.contains(&format!("/home/.{host}/skills/zhike-")));
            if host == "agents" {
                desk.tool("agentskills", &["validate", folder]);
            }
        }
    }
}

#[test]
fn a_faulty_skill_is_named_and_never_packaged() {
    let desk = Desk::new();
    desk.tool("cp", &["-r", project("skills").to_str().unwrap(), "skills"]);
    desk.run(&["skill", "package", "skills", "--output", "zips"]).ok();
    assert!(
        desk.tool("python3", &["-m", "zipfile", "-l", "zips/zhike-pipeline.zip"])
            .contains("zhike-pipeline/references/errors.md")
    );

    let main = "skills/zhike-lite/SKILL.md";
    let good = desk.text(main);
    for (from, to, cause) in [
        ("name: zhike-lite", "name: other", "文件夹名"),
        ("name: zhike-lite", "name: Zhike--Lite", "name 不合规则"),
        ("description: ", &format!("description: {}", "长".repeat(200)), "description"),
        ("license:", "licence:", "licence"),
        ("references/errors.md", "references/gone.md", "gone.md"),
        ("---\nname", "\u{feff}---\nname", "编码"),
    ] {
        desk.write(main, good.replace(from, to));
        let run: Run = desk.run(&["skill", "package", "skills", "--output", "none"]);
        assert!(run.fails(3, "bad_skill")["message"].as_str().unwrap().contains(cause), "{cause}");
    }
    assert!(!desk.path("none").exists());
}
