//! Lessons that a chat model writes, resizes, corrects and narrates.

use std::time::Duration;

use zhike::outline::{self, Layout, Outline, Request, SlideText};

use crate::chat::Rig;
use crate::double::Turn;
use crate::{RULES, changed, document, request, taught};

fn from_rules(rig: &Rig, text: &str, previous: Option<&Outline>) -> outline::Draft {
    let documents = [document(text)];
    outline::write(Request { chat: Some(&rig.chat), previous, ..request(&documents, Some(5.0)) })
        .unwrap()
}

#[test]
fn scripts_are_written_concurrently_and_to_length() {
    for (minutes, speed) in [(2.0, 1.0), (5.0, 1.3), (15.0, 0.8)] {
        let rig = Rig::new();
        rig.double.behaviour().delay = Duration::from_millis(30);
        let request = Request { chat: Some(&rig.chat), speed, ..request(&[], Some(minutes)) };
        let outline = outline::write(request).unwrap().outline;
        let ratio = outline::seconds(&outline, speed) / 60.0 / minutes;
        assert!((0.9..1.1).contains(&ratio), "{minutes} minutes came out {ratio} times as long");
        assert_eq!(outline.slides[0].layout, Some(Layout::Cover));
        assert!(rig.double.behaviour().most_at_once > 1);
        let prompts = rig.double.prompts();
        assert!(prompts.iter().all(|prompt| !prompt.contains("{{")));
        assert!(prompts[1].contains("班会：") && !prompts[1].contains("专业课："));
    }
}

#[test]
fn resizing_changes_only_the_scripts() {
    let rig = Rig::new();
    let short = rig.write().unwrap();
    let long = outline::resize(&short, 2.0, &rig.chat).unwrap();
    let length =
        |outline: &Outline| outline.slides.iter().map(|s| s.script.len()).sum::<usize>() as f32;
    assert!((1.8..2.2).contains(&(length(&long) / length(&short))));
    assert!(short.slides.iter().zip(&long.slides).all(|(a, b)| a.texts() == b.texts()));

    rig.double.behaviour().always = Some(Turn::Says("{}".into()));
    assert_eq!(outline::resize(&short, 3.0, &rig.chat).unwrap(), short);
}

#[test]
fn a_correction_costs_one_request_and_changes_one_slide() {
    let rig = Rig::new();
    let first = from_rules(&rig, RULES, None);
    assert!(first.warnings.iter().any(|w| w.code == "left_out" && w.message.contains("“责任”")));
    let (first, asked) = (first.outline, rig.asked());
    let slide = first.slides.iter().position(|slide| slide.passage.contains("提前10分钟")).unwrap();

    let second = from_rules(&rig, &RULES.replace("提前10分钟", "提前15分钟"), Some(&first)).outline;
    assert_eq!((changed(&first, &second), rig.asked() - asked), (vec![slide], 1));
    assert!(taught(&second).contains("提前15分钟") && !taught(&second).contains("提前10分钟"));
    assert!(second.slides[slide].passage.contains("提前15分钟"));

    let shorter = RULES.replace("后勤部门负责水电设施的维护，建立健全巡查机制。", "");
    let third = from_rules(&rig, &shorter, Some(&first)).outline;
    assert_eq!((third.slides.len(), rig.asked() - asked), (first.slides.len() - 1, 1));
}

#[test]
fn a_slide_that_cites_nothing_still_finds_its_passage() {
    let rig = Rig::new();
    let plan = r#"{"slides": [{"title": "实训安全"}, {"title": "着装", "points": ["穿好工作服", "长发盘入帽内"]}]}"#;
    rig.double.then([Turn::Says(plan.into())]);
    let slides = from_rules(&rig, RULES, None).outline.slides;
    assert!(slides[0].passage.is_empty() && slides[1].passage.starts_with("第四条"));
}

#[test]
fn a_long_document_is_condensed_before_the_model_reads_it() {
    let rig = Rig::new();
    let filler = (0..1500).map(|n| format!("第{n}号库房由后勤部门统筹，建立健全巡查机制。\n\n"));
    let draft =
        from_rules(&rig, &format!("{RULES}\n## 库房\n{}", filler.collect::<String>()), None);
    let plan = &rig.double.prompts()[0];
    assert!(plan.chars().count() < 20_000 && plan.contains("学生不得独自操作旋转设备"));
    assert!(draft.warnings.iter().any(|warning| warning.code == "source_condensed"));
}

#[test]
fn narration_sees_its_neighbours_and_only_wanted_slides_are_asked_for() {
    let rig = Rig::new();
    let slide = |title: &str| SlideText { title: title.into(), text: "{{topic}} 正文".into() };
    let slides = ["电阻", "电容", "电感", "二极管"].map(slide);
    let scripts = outline::narrate("电子元件", &slides, &[1, 3], &rig.chat).unwrap();
    assert!(scripts[0].contains("电容") && scripts[1].contains("二极管"));
    let prompts = rig.double.prompts();
    let second = prompts.iter().find(|prompt| prompt.contains("这一页：电容")).unwrap();
    assert!(prompts.len() == 2 && second.contains("电阻") && second.contains("电感"));
    assert!(second.contains("{{topic}} 正文"));
}
