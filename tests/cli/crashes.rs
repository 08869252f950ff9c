//! Whatever stops a run, one resume gives the bytes of an unbroken run, and edits survive.
//!
//! `KILLS=200 cargo test --test cli crashes` is the full run; without it a seeded share is tried.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::desk::{Desk, Run, TOPIC, ZHIKE, files_under, project, redone, wait_until};
use crate::speech::Flaw;

const LITE: [&str; 4] = ["lite", TOPIC, "--outline", "大纲.json"];

fn full_run() -> Option<usize> {
    std::env::var("KILLS").ok().map(|kills| kills.parse().unwrap())
}

/// The files of `final/`, by name.
fn finals(desk: &Desk) -> Vec<(String, Vec<u8>)> {
    let name = |file: &Path| file.file_name().unwrap().to_str().unwrap().to_owned();
    files_under(&desk.path(&Desk::inside("final")))
        .iter()
        .map(|file| (name(file), fs::read(file).unwrap()))
        .collect()
}

/// Puts the lessons back as they were saved in `from`.
fn restore(desk: &Desk, from: &str) {
    desk.tool("rm", &["-rf", "zhike_output"]);
    desk.tool("cp", &["-a", from, "zhike_output"]);
}

fn build_stop(desk: &Desk) {
    let source = project("tests/cli/stop.c");
    desk.tool(
        "cc",
        &["-shared", "-fPIC", "-Wall", "-Werror", "-o", "stop.so", source.to_str().unwrap()],
    );
}

/// Stops `arguments` at each write and rename in turn, starting each time from the present state.
fn stop_at_each_step(desk: &Desk, arguments: &[&str], full_disk: bool, stride: usize) {
    build_stop(desk);
    desk.tool("sh", &["-c", "mkdir -p zhike_output && cp -a zhike_output start"]);
    let before = finals(desk);
    desk.run(arguments).ok();
    let unbroken = finals(desk);
    for step in (1..).step_by(if full_run().is_some() { 1 } else { stride }) {
        restore(desk, "start");
        let mut command = desk.command(arguments);
        command.env("LD_PRELOAD", "./stop.so").env("STOP_AT", step.to_string());
        let stopped = command.envs(full_disk.then_some(("STOP_FULL", "1"))).output().unwrap();
        if stopped.status.success() {
            return assert!(step > 20, "the run was never stopped");
        }
        if full_disk {
            Run::from(stopped).fails(1, "disk_full");
        }
        assert!(
            finals(desk).iter().all(|file| unbroken.contains(file) || before.contains(file)),
            "step {step}"
        );
        if desk.run(&["status", TOPIC]).json["stage"] == "video" {
            assert!(finals(desk) == unbroken, "step {step}: done too early");
        }
        desk.run(arguments).ok();
        assert!(finals(desk) == unbroken, "step {step}");
        let left = files_under(&desk.path("zhike_output"));
        assert!(
            left.iter().all(|file| file.extension().is_none_or(|kind| kind != "tmp")),
            "step {step}"
        );
    }
}

/// A finished lesson in which the teacher has then edited every file and moved a recorded slide.
fn edited_everywhere() -> Desk {
    let desk = Desk::new();
    let recording = crate::speech::say("先说过载的害处。再说短路的原因。", 16_000, 0.8);
    desk.write(&Desk::inside("audio/slide_02.wav"), crate::speech::wav(&recording, 16_000));
    desk.lite(&[]).ok();
    desk.replace(&Desk::inside("scripts.json"), "第一要马上断电", "老师改过的话");
    desk.replace(&Desk::inside("outline.json"), "今天讲用电", "大纲里改的话");
    desk.edit_deck(
        &Desk::inside("ppt/用电.pptx"),
        "deck.slides[0].shapes.title.text = '老师改的标题'",
    );
    desk.edit_json("大纲.json", |outline| {
        let added =
            json!({ "title": "学习目标", "points": ["会防范"], "script": "学完就会防范。" });
        outline["slides"].as_array_mut().unwrap().insert(1, added);
    });
    desk
}

#[test]
fn killed_at_every_write_and_rename_of_a_new_lesson() {
    stop_at_each_step(&Desk::new(), &LITE, false, 1);
}

#[test]
fn killed_at_every_write_and_rename_while_edits_are_merged() {
    let desk = edited_everywhere();
    stop_at_each_step(&desk, &LITE, false, 1);
    assert!(desk.subtitles().contains("老师改过的话") && desk.subtitles().contains("大纲里改的话"));
    assert!(desk.text(&Desk::inside("scripts.json")).contains("老师改的标题"));
    assert!(desk.path(&Desk::inside("audio/slide_03.wav")).exists());
}

#[test]
fn a_disk_that_fills_up_at_any_point() {
    stop_at_each_step(&Desk::new(), &LITE, true, 5);
}

#[test]
fn a_file_that_is_open_elsewhere_is_named_and_the_work_is_kept() {
    let desk = Desk::finished();
    build_stop(&desk);
    let holding = |ending| {
        let mut command = desk.command(&LITE);
        Run::from(command.env("LD_PRELOAD", "./stop.so").env("STOP_OPEN", ending).output().unwrap())
    };
    let before = finals(&desk);
    desk.replace("大纲.json", "第一要马上断电", "老师改过的话");
    for (ending, name) in [(".pptx", "ppt/用电.pptx"), (".mp4", "final/用电.mp4")] {
        let error = holding(ending).fails(3, "file_in_use");
        assert_eq!(error["file"], json!(desk.path(&Desk::inside(name))));
        assert!(error["hint"].as_str().unwrap().contains("关闭") && finals(&desk) == before);
    }
    assert_eq!(redone(&desk.lite(&[]).ok()), (0, 0));
    assert!(desk.subtitles().contains("老师改过的话"));

    // A video that would come out the same may stay open.
    fs::remove_file(desk.path(&Desk::inside("final/用电.srt"))).unwrap();
    holding(".mp4").ok();
}

#[test]
fn killed_at_random_moments_in_every_mode() {
    let desk = Desk::new();
    desk.make_deck(
        "课件.pptx",
        &[("欧姆定律", "电流与电压成正比", "这是备注。"), ("串联电路", "各处的电流相等", "")],
    );
    let modes =
        [LITE, ["basic", TOPIC, "--ppt", "课件.pptx"], ["pro", TOPIC, "--outline", "大纲.json"]];
    let mut random = fastrand::Rng::with_seed(2027);
    for arguments in modes {
        let _ = fs::remove_dir_all(desk.path("zhike_output"));
        let began = Instant::now();
        desk.run(&arguments).ok();
        let (length, unbroken) = (began.elapsed(), finals(&desk));
        for _ in 0..full_run().unwrap_or(15).div_ceil(modes.len()) {
            fs::remove_dir_all(desk.path("zhike_output")).unwrap();
            let mut child = desk.command(&arguments).spawn().unwrap();
            std::thread::sleep(length.mul_f32(random.f32()));
            child.kill().unwrap();
            child.wait().unwrap();
            // A run killed before its first write has left nothing for `--resume` to go on.
            let saved = desk.path(&Desk::inside("lesson.json")).exists();
            desk.run(if saved { &["lite", "--resume"] } else { &arguments }).ok();
            assert!(finals(&desk) == unbroken, "{arguments:?}");
        }
    }
}

#[test]
fn a_killed_run_speaks_no_finished_sentence_again() {
    let desk = Desk::with_latency(Duration::from_millis(300));
    let mut child = desk.command(&LITE).spawn().unwrap();
    let spoken = || {
        let files = files_under(&desk.path(&Desk::inside(".cache/speech")));
        files.iter().filter(|file| file.extension().is_none()).count() as u64
    };
    wait_until(|| spoken() >= 2);
    child.kill().unwrap();
    child.wait().unwrap();
    let finished = spoken();
    assert_eq!(redone(&desk.run(&["lite", "--resume"]).ok()).0, 6 - finished);
}

#[test]
fn any_state_or_cache_file_may_be_truncated_altered_or_deleted() {
    let desk = Desk::finished();
    let unbroken = finals(&desk);
    fs::remove_file(desk.path(&Desk::inside("final/用电.mp4"))).unwrap();
    desk.tool("cp", &["-a", "zhike_output", "start"]);
    let editable = ["outline.json", "scripts.json", "用电.pptx"];
    let mut files = files_under(&desk.path("zhike_output"));
    files.retain(|file| !editable.iter().any(|name| file.ends_with(name)));
    assert!(files.len() > 30);
    for (index, file) in files.iter().enumerate() {
        for damage in (0..3).filter(|damage| full_run().is_some() || index % 3 == *damage) {
            restore(&desk, "start");
            let mut bytes = fs::read(file).unwrap();
            let middle = bytes.len() / 2;
            match damage {
                0 => fs::write(file, &bytes[..middle]).unwrap(),
                1 => fs::remove_file(file).unwrap(),
                _ => {
                    bytes.iter_mut().skip(middle).take(8).for_each(|byte| *byte ^= 0x55);
                    fs::write(file, bytes).unwrap();
                }
            }
            assert_ne!(desk.stage(), "video");
            desk.lite(&[]).ok();
            assert!(finals(&desk) == unbroken, "{} after damage {damage}", file.display());
        }
    }
}

#[test]
fn status_mends_the_state_files_and_a_damaged_record_keeps_its_options() {
    let desk = Desk::new();
    desk.lite(&["--theme", "科技"]).ok();
    let (state, checkpoint) =
        (Desk::inside("pipeline_state.json"), Desk::inside("checkpoint.json"));
    let right = (desk.read(&state), desk.read(&checkpoint));
    desk.write(&state, "{\"phase1_do");
    fs::remove_file(desk.path(&checkpoint)).unwrap();
    desk.write(&Desk::inside("lesson.json"), "{\"vers");
    assert_eq!(desk.stage(), "video");
    assert!((desk.read(&state), desk.read(&checkpoint)) == right);
    assert_eq!(redone(&desk.run(&["lite", "--resume"]).ok()), (0, 0));
}

#[test]
fn a_service_that_fails_is_exit_4_and_its_finished_work_is_kept() {
    let desk = Desk::new();
    desk.speech.spoil("大声呼救", Flaw::BreakOff, usize::MAX);
    let failed = desk.lite(&[]);
    assert_eq!((failed.code, &failed.json["error"]["slide"]), (4, &json!(3)));
    assert_eq!(desk.run(&["status", TOPIC]).ok()["done"], 2);
    assert_eq!(desk.json(&Desk::inside("pipeline_state.json"))["current_slide"], 3);
    assert!(finals(&desk).is_empty());
    desk.speech.mend();
    assert_eq!(redone(&desk.lite(&[]).ok()), (1, 1));
}

#[test]
fn a_second_run_is_refused_and_ctrl_c_ends_one_that_waits_on_a_hung_service() {
    let desk = Desk::with_latency(Duration::from_secs(3600));
    let child = desk.command(&LITE).spawn().unwrap();
    wait_until(|| !desk.speech.requests().is_empty());
    desk.lite(&[]).fails(5, "locked");
    desk.lite(&["--time-limit", "60"]).fails(5, "locked");
    desk.run(&["clean", TOPIC]).fails(5, "locked");
    assert_eq!(desk.stage(), "running");
    desk.tool("kill", &["-INT", &child.id().to_string()]);
    Run::from(child.wait_with_output().unwrap()).fails(130, "interrupted");
    let status = desk.run(&["status", TOPIC]).ok();
    assert_eq!(
        json!([status["stage"], status["done"], status["started"]]),
        json!(["slides", 0, true])
    );
}

#[test]
fn ctrl_c_ends_the_presenters_program_too() {
    let desk = Desk::new();
    desk.tool("ffmpeg", &["-f", "lavfi", "-i", "testsrc=s=512x512", "-frames:v", "1", "照片.png"]);
    let lingers = r#"sleep 600 > "$0" & echo started > "$0.log"; wait"#;
    let program = json!(["sh", "-c", lingers, desk.path("held"), "{photo}", "{audio}", "{output}"])
        .to_string();
    let engine = [
        "--avatar",
        "照片.png",
        "--consent",
        "--avatar-engine",
        "command",
        "--avatar-command",
        &program,
    ];
    let child = desk.command(&[&["pro"], &LITE[1..], &engine].concat()).spawn().unwrap();
    let held = || desk.program("fuser").arg("held").output().unwrap().status.success();
    wait_until(|| desk.path("held.log").exists() && held());
    desk.tool("kill", &["-INT", &child.id().to_string()]);
    Run::from(child.wait_with_output().unwrap()).fails(130, "interrupted");
    wait_until(|| !held());
    assert!(!desk.text(&Desk::inside("lesson.json")).contains("sleep"));
}

#[test]
fn a_read_only_folder_is_named_and_nothing_is_lost() {
    let desk = Desk::finished();
    desk.replace(&Desk::inside("scripts.json"), "第一要马上断电", "老师改过的话");
    fs::copy(ZHIKE, desk.path("zhike")).unwrap();
    fs::set_permissions(desk.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    desk.tool("chmod", &["-R", "a-w,a+rX", "zhike_output", "home", "大纲.json"]);
    let mut command = desk.program("./zhike");
    // Root may write anywhere.
    if desk.tool("id", &["-u"]).trim() == "0" {
        command.uid(65534);
    }
    Run::from(command.args(LITE).arg("--json").output().unwrap()).fails(1, "no_permission");
    desk.tool("chmod", &["-R", "u+w", "."]);
    assert_eq!(redone(&desk.lite(&[]).ok()), (1, 1));
}

#[test]
fn a_lesson_copied_without_its_source_or_renamed_goes_on() {
    let desk = Desk::finished();
    let video = desk.video();
    desk.tool("sh", &["-c", "mkdir 同事 && mv zhike_output/用电 同事/ && rm 大纲.json"]);
    assert_eq!(redone(&desk.run(&["lite", "--resume", "--output", "同事"]).ok()), (0, 0));
    assert!(desk.read("同事/用电/final/用电.mp4") == video);

    desk.edit_deck("同事/用电/ppt/用电.pptx", "deck.slides[0].shapes.title.text = '老师改的标题'");
    desk.tool("mv", &["同事/用电", "同事/新名字"]);
    desk.run(&["lite", "新名字", "--resume", "--output", "同事"]).ok();
    assert!(desk.text("同事/新名字/scripts.json").contains("老师改的标题"));
}
