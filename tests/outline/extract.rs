//! Lessons made from documents with no model.

use std::path::Path;

use zhike::documents::{self, Document};
use zhike::outline::{self, Layout, Outline, Request};

use crate::{Folder, RULES, changed, document, fault, lesson, png, request, shared, taught};

const HANDOUT: &str = "# 焊接入门

<!-- 内部备注：不要讲 -->
焊接是指通过加热使两个工件连成一体的方法。

## 防护用品

下列用品必须穿戴：

* [面罩](https://example.com/mask)
* 绝缘手套
* ……（欢迎补充）

## 操作步骤

1. 清理焊口
2. 调好电流
3. 引弧施焊

## 电流

| 焊条直径 | 电流 |
|---|---|
| 2.5mm | 70A |
| 3.2mm | 110A |

![合格的焊缝](图/焊%20缝.png)

发现错误请提出 Issue 或 Pull request。
";

fn corrected(text: &str, minutes: Option<f32>, previous: &Outline) -> Outline {
    let documents = [document(text)];
    outline::write(Request { previous: Some(previous), ..request(&documents, minutes) })
        .unwrap()
        .outline
}

/// Passes the gate with nothing to check, since nothing was invented.
fn assert_faithful(draft: &outline::Draft, sources: &[Document]) {
    let folder = Folder::new();
    draft.pictures.iter().for_each(|(path, bytes)| drop(folder.file(path, bytes)));
    assert_eq!(outline::gate(&draft.outline, &folder.path("outline.json"), sources).unwrap(), []);
}

#[test]
fn each_shape_of_text_gets_its_layout_and_the_junk_is_dropped() {
    use Layout::*;
    let folder = Folder::new();
    folder.file("图/焊 缝.png", png(0));
    let sources = [documents::read(&folder.file("讲义.md", HANDOUT)).unwrap()];
    let draft = outline::write(request(&sources, None)).unwrap();
    let slides = &draft.outline.slides;
    let layouts: Vec<_> = slides.iter().filter_map(|slide| slide.layout).collect();
    assert_eq!(layouts, [Cover, Quote, Agenda, Bullets, Steps, Table, Picture, Summary]);
    assert_eq!(slides[1].title, "什么是焊接");
    assert_eq!(slides[3].points, ["面罩", "绝缘手套"]);
    assert!(slides[4].script.ends_with("第一步，清理焊口。第二步，调好电流。第三步，引弧施焊。"));
    assert!(slides[5].script.contains("3.2mm，电流是110A。"));
    assert_eq!(draft.pictures, [(slides[6].image.clone().unwrap(), png(0))]);
    for junk in ["内部备注", "http", "欢迎补充", "Issue", "……"] {
        assert!(!taught(&draft.outline).contains(junk), "{junk}");
    }
    assert_eq!(draft.warnings, []);
    assert_faithful(&draft, &sources);
}

#[test]
fn condensing_keeps_what_concerns_students_and_says_what_it_left_out() {
    let draft = lesson(RULES, Some(1.5));
    let text = taught(&draft.outline);
    assert!((81.0..99.0).contains(&outline::seconds(&draft.outline, 1.0)));
    assert!(text.contains("不得独自操作旋转设备。但是，取得上岗证"), "{text}");
    assert!(!text.contains("教务部门负责") && !text.contains("制定本办法"), "{text}");
    assert_eq!(draft.warnings[0].code, "left_out");
    assert_faithful(&draft, &[document(RULES)]);

    assert_eq!(lesson(RULES, Some(20.0)).warnings[0].code, "source_too_short");
    assert_eq!(fault(outline::write(request(&[], Some(0.0)))).code, "bad_minutes");
}

#[test]
fn a_notice_is_taught_without_its_paperwork() {
    let notice = "学生工作处\n关于做好助学金\n评审工作的通知\n学工〔2026〕18号\n各学院：\n现就有关事项通知如下：\n\
        一、资助标准\n助学金分为两档：一档每年4800元，二档每年3700元。\n\
        二、评审程序\n（一）个人申请。学生向辅导员提交申请表。\n（二）班级评议。各班成立评议小组。\n\
        特此通知。\n附件：申请表\n学生工作处\n2026年9月8日";
    let sources = [documents::read(&Folder::new().file("a.txt", notice)).unwrap()];
    assert_eq!(sources[0].title, "关于做好助学金评审工作的通知");
    let outline = outline::write(request(&sources, None)).unwrap().outline;
    assert_eq!(outline.slides[1].texts()[2..], ["4800元", "一档每年", "3700元", "二档每年"]);
    assert_eq!(outline.slides[2].layout, Some(Layout::Steps));
    assert_eq!(outline.slides[2].points[0], "个人申请：学生向辅导员提交申请表");
    for paperwork in ["18号", "各学院", "如下", "特此", "附件", "学生工作处", "9月8日"]
    {
        assert!(!taught(&outline).contains(paperwork), "{paperwork}");
    }
}

#[test]
fn technical_text_keeps_its_meaning() {
    for (text, right) in [
        ("- 功率=电压×电流\n- I = U/R\n- 1千瓦=1000瓦", "功率=电压×电流"),
        ("- 功率=电压×电流\n- I = U/R\n- 1千瓦=1000瓦", "1千瓦=1000瓦"),
        ("- 盐 = 2g\n- 糖 = 约5g\n- 葱 = 适量", "盐2g。糖约5g。葱适量。"),
        (
            "限速60公里/小时，单位是千米/小时，请老师/同学遵守。",
            "60公里/小时，单位是千米/小时，请老师或同学",
        ),
        ("数组的第一个元素是a[0]，这是约定[1][2]。", "a[0]，这是约定。"),
        ("填好以后，点击下方的确定按钮。", "点击下方的确定按钮。"),
        ("|灭火器|油类|带电|备注|\n|-|-|-|-|\n|泡沫|√|×|—|", "泡沫，油类：是，带电：否。"),
    ] {
        let outline = lesson(&format!("# 讲义\n\n{text}"), None).outline;
        assert!(outline.slides[1].script.contains(right), "{}", taught(&outline));
    }
    let question = lesson("# 讲义\n\n- 着火了你会先做什么？", None).outline;
    assert_eq!(question.slides[1].script, "着火了你会先做什么？");
}

#[test]
fn columns_figures_and_a_quiz_are_said_in_full() {
    for (unit, asked) in
        [("%", "百分之多少？"), ("mm", "多少毫米？"), ("天", "多少天？"), ("℃", "多少摄氏度？")]
    {
        let text = format!(
            "# 验收\n\n## 用品\n\n可以带：\n- 水杯\n- 纸笔\n\n不能带：\n- 火种\n- 食物\n\n\
            ## 等级\n\n结果分为两档：一档20{unit}，二档30{unit}。\n\n\
            ## 要求\n\n学生测量的结果和标准相差不得超过15{unit}。"
        );
        let slides = lesson(&text, None).outline.slides;
        let script = |layout| &slides.iter().find(|s| s.layout == Some(layout)).unwrap().script;
        assert!(
            script(Layout::Compare)
                .ends_with("先看可以带。水杯，还有纸笔。再看不能带。火种，还有食物。")
        );
        assert!(script(Layout::Figures).ends_with(&format!("两档：一档20{unit}，二档30{unit}。")));
        let quiz = script(Layout::Quiz);
        assert!(quiz.contains(&format!("{asked}A，")) && quiz.contains("【停顿4秒】"), "{quiz}");
    }
}

#[test]
fn several_documents_become_the_lesson_s_parts() {
    let sources = [document(RULES), document(HANDOUT)];
    let text = taught(&outline::write(request(&sources, None)).unwrap().outline);
    assert!(
        text.contains("《实训室管理办法》和《焊接入门》") && text.contains("最后来看焊接入门"),
        "{text}"
    );
}

#[test]
fn a_correction_changes_only_the_slides_that_rest_on_it() {
    for minutes in [Some(1.5), None] {
        let first = lesson(RULES, minutes).outline;
        for (old, new) in [
            ("提前10分钟", "提前15分钟"),
            ("穿好工作服", "穿好工作服和防砸鞋，摘下手表、项链等饰物"),
            ("盘入帽内。", "盘入帽内。严禁穿拖鞋。"),
        ] {
            let second = corrected(&RULES.replace(old, new), minutes, &first);
            assert!(taught(&second).contains(new), "{new}");
            for index in changed(&first, &second) {
                let quiz = first.slides[index].quiz.is_some();
                assert!(
                    quiz || first.slides[index].passage.contains(old),
                    "{new} changed slide {index}"
                );
            }
        }
    }
    let first = lesson(RULES, Some(1.5)).outline;
    let documents = [document(&RULES.replace("各院系的使用时间", "各院系的使用时段"))];
    let elsewhere = Request { previous: Some(&first), ..request(&documents, Some(1.5)) };
    let elsewhere = outline::write(elsewhere).unwrap();
    assert_eq!(elsewhere.outline, first);
    assert_eq!(elsewhere.warnings.last().unwrap().code, "source_change_unused");

    let added = "学生不得酒后操作，否则有危险。";
    let second =
        corrected(&RULES.replace("第十条 ", &format!("{added}\n\n第十条 ")), Some(1.5), &first);
    assert!(taught(&second).contains(added));
    assert_eq!(second.slides[..4], first.slides[..4]);
    assert_eq!(corrected(HANDOUT, Some(1.5), &first), lesson(HANDOUT, Some(1.5)).outline);
}

#[test]
fn any_jumble_of_lines_makes_a_lesson_that_passes_the_gate() {
    let odd = [
        "",
        "",
        "成人：",
        "  - 甲 = 1g",
        "  - 乙：丙",
        "1. （",
        "”。；",
        "如",
        "|a|\n|-|",
        "2020年 ，",
        "#",
        "★",
    ];
    let lines: Vec<&str> = RULES.lines().chain(HANDOUT.lines()).chain(odd).chain(odd).collect();
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..300 {
        let pick = |random: &mut fastrand::Rng| {
            let line = lines[random.usize(..lines.len())];
            &line[..line.floor_char_boundary(random.usize(..line.len() * 4 + 1))]
        };
        let count = random.usize(1..60);
        let text = (0..count).map(|_| pick(&mut random)).collect::<Vec<_>>().join("\n");
        let name = if random.bool() { "a.md" } else { "a.txt" };
        let made = documents::read(&Folder::new().file(name, &text)).and_then(|source| {
            let sources = [source];
            let draft = outline::write(request(&sources, Some(random.f32() * 4.0 + 0.5)))?;
            assert!(draft.outline.slides.iter().all(|slide| !slide.script.is_empty()), "{text}");
            outline::gate(&draft.outline, Path::new("outline.json"), &sources)
        });
        if made.is_err() {
            assert_eq!(fault(made).code, "empty_document", "{text}");
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn shared_documents_each_make_five_minutes_of_their_main_points() {
    for (name, wanted, unwanted) in [
        ("食品安全", ["生豆浆", "最强的致癌物质", "需静置3分钟"], "欢迎补充"),
        ("宫保鸡丁", ["必备原料", "熟花生150g", "第九步，关火"], "Pull request"),
        ("反电信网络诈骗法", ["以非法占有为目的", "出租、出借电话卡", "十五日以下拘留"], "INFO"),
        ("职业教育法", ["同等重要地位", "享有平等机会", "2022年5月1日"], "另行规定"),
    ] {
        let sources = [documents::read(&shared(&format!("documents/{name}.md"))).unwrap()];
        let draft = outline::write(Request { topic: name, ..request(&sources, None) }).unwrap();
        let (text, seconds) = (taught(&draft.outline), outline::seconds(&draft.outline, 1.0));
        assert!((240.0..330.0).contains(&seconds), "{name} takes {seconds} s");
        assert!(
            wanted.iter().all(|words| text.contains(words)) && !text.contains(unwanted),
            "{text}"
        );
        assert_eq!(draft.pictures.len(), usize::from(name == "宫保鸡丁"));
        assert_faithful(&draft, &sources);
    }
}
