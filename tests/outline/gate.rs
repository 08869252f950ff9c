//! What the gate stops, what it only points at, and what it leaves alone.

use serde_json::{Value, json};
use zhike::error::Warning;
use zhike::outline;

use crate::{Folder, RULES, document, fault, png, shared, words};

fn gate_in(folder: &Folder, slide: Value, source: Option<&str>) -> anyhow::Result<Vec<Warning>> {
    let outline = json!({"title": "课", "slides": [{"title": "封面"}, slide]});
    let file = folder.file("lesson/outline.json", serde_json::to_vec_pretty(&outline).unwrap());
    let sources: Vec<_> = source.map(document).into_iter().collect();
    outline::gate(&outline::read(&file)?, &file, &sources)
}

fn gate(slide: Value, source: Option<&str>) -> anyhow::Result<Vec<Warning>> {
    gate_in(&Folder::new(), slide, source)
}

fn said(script: &str, source: Option<&str>) -> Vec<Warning> {
    gate(json!({"title": "规定", "script": script}), source).unwrap()
}

#[test]
fn a_placeholder_is_an_error_at_its_line_until_it_is_accepted() {
    for blank in ["欢迎来到XX学院", "xx月xx日", "×××老师", "电话：待补充", "TODO", "【插入图片】"]
    {
        let fault = fault(gate(json!({"title": "页", "points": ["好", blank]}), None));
        assert_eq!((fault.code, fault.line, fault.slide.unwrap().0), ("placeholder", Some(11), 2));
        assert!(words(&fault).contains("accept"));
    }
    for accept in ["placeholder", "XX", "XX战队"] {
        gate(json!({"title": "XX战队的故事", "accept": [accept]}), None).unwrap();
    }
    let other = json!({"title": "XX战队", "script": "待补充", "accept": ["XX战队"]});
    assert!(fault(gate(other, None)).message.contains("待补充"));
}

#[test]
fn chromosomes_products_and_sizes_are_not_placeholders() {
    for text in
        ["女性有两条X，即XX染色体", "面积是x×y", "工作服有XXL号", "Exxon公司", "用待定系数法"]
    {
        assert_eq!(said(text, None), [], "{text}");
    }
    let quoted = said("被告是XX公司。", Some("# 案例\n\n被告是XX公司。"));
    assert_eq!(quoted[0].code, "placeholder");
}

#[test]
fn a_picture_must_be_inside_the_outline_s_folder() {
    let folder = Folder::new();
    folder.file("lesson/图/a.png", png(0));
    let outside = folder.file("b.png", png(0)).display().to_string();
    let with = |image: &str| gate_in(&folder, json!({"title": "页", "image": image}), None);
    with("图/a.png").unwrap();
    with("图\\a.png").unwrap();
    for image in ["图/b.png", "../b.png", &outside] {
        let fault = fault(with(image));
        assert_eq!((fault.code, fault.line), ("missing_picture", Some(9)));
    }
}

#[test]
fn what_cannot_be_drawn_is_an_error() {
    let quiz = |answer| json!({"title": "题", "quiz": {"question": "？", "options": ["对", "错"], "answer": answer}});
    let chart = json!({"kind": "bar", "categories": ["甲", "乙"], "series": [{"name": "数", "values": [1]}]});
    assert_eq!(fault(gate(quiz("C"), None)).code, "bad_quiz");
    assert!(gate(quiz("b"), None).is_ok() && gate(quiz("错"), None).is_ok());
    assert_eq!(fault(gate(json!({"title": "图", "chart": chart}), None)).code, "bad_chart");
    assert_eq!(fault(gate(json!({"title": " "}), None)).code, "empty_title");
    assert_eq!(
        fault(gate(json!({"title": "页", "script": "长".repeat(5001)}), None)).code,
        "too_large"
    );
}

#[test]
fn crowded_slides_and_read_out_scripts_are_warned_of() {
    let codes = |slide| gate(slide, None).unwrap().into_iter().map(|w| w.code).collect::<Vec<_>>();
    let points = ["放在桌面上充，不放在床上充", "充满就拔，离开宿舍就拔"];
    let mut slide = json!({"title": "充电的习惯", "points": points, "script": format!("第一，{}。", points.join("。第二，"))});
    assert_eq!(codes(slide.clone()), ["script_repeats"]);
    slide["accept"] = json!(["script_repeats"]);
    assert_eq!(codes(slide), [""; 0]);
    assert_eq!(codes(json!({"title": "页", "points": vec![points[0]; 20]})), ["too_much_text"]);
}

#[test]
fn facts_are_checked_against_the_sources_in_any_spelling() {
    let right = "《实训室管理办法》第4条说，要提前十分钟到。损坏设备最多交两百元。这节课用三分钟。";
    assert_eq!(said(right, Some(RULES)), []);
    for (wrong, named) in [
        ("请提前20分钟到。", "20分钟"),
        ("违约金最多200万元。", "200万元"),
        ("停机检查要花7小时。", "7小时"),
        ("请看第二十条。", "第二十条"),
        ("从2024年9月1日开始。", "2024年9月1日"),
        ("请读《学生手册》。", "《学生手册》"),
        // These figures are all in the source, but about other things.
        ("发现设备冒烟，应当立即切断电源，并在30分钟内报告指导教师。", "5分钟"),
        ("第八条规定，学生不得独自操作旋转设备。", "第六条"),
    ] {
        let warnings = said(wrong, Some(RULES));
        assert!(warnings.len() == 1 && warnings[0].message.contains(named), "{wrong} {warnings:?}");
        assert_eq!(
            (warnings[0].code.as_str(), warnings[0].slide.unwrap().0),
            ("unsourced_fact", 2)
        );
    }
    let accepted = json!({"title": "页", "script": "20分钟和40分钟", "accept": ["20分钟"]});
    assert!(gate(accepted, Some(RULES)).unwrap()[0].message.contains("：40分钟，"));
    let quiz = json!({"question": "提前多久？", "options": ["3分钟", "10分钟"], "answer": "B"});
    assert_eq!(
        gate(json!({"title": "题", "quiz": quiz, "script": "是3分钟吗？"}), Some(RULES)).unwrap(),
        []
    );
}

#[test]
fn with_no_sources_the_example_lesson_only_lists_its_figures() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/examples/宿舍用电安全.json").as_ref();
    let warnings = outline::gate(&outline::read(file).unwrap(), file, &[]).unwrap();
    let slides: Vec<_> = warnings.iter().map(|w| (w.code.as_str(), w.slide.unwrap().0)).collect();
    assert_eq!(slides, [3, 6, 7].map(|slide| ("verify_fact", slide)), "{warnings:?}");
    assert!(warnings[0].message.contains("10A、2500W"));
}

#[test]
#[ignore = "reads ../shared"]
fn shared_documents_catch_a_planted_figure() {
    for (name, wrong) in [
        ("食品安全", "黄曲霉素加热至180℃以上才开始分解。"),
        ("宫保鸡丁", "取花生放入微波炉高火10分钟焙干备用。"),
        (
            "反电信网络诈骗法",
            "前款行为尚不构成犯罪的，没有违法所得或者违法所得不足一万元的，处五十万元以下罚款。",
        ),
        ("职业教育法", "本法自2022年6月1日起施行。"),
    ] {
        let source = std::fs::read_to_string(shared(&format!("documents/{name}.md"))).unwrap();
        let warnings = said(wrong, Some(&source));
        assert!(warnings.len() == 1 && warnings[0].code == "unsourced_fact", "{name} {warnings:?}");
    }
}
