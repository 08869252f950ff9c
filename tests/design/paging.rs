//! Layouts picked from content, slides split, and scripts that follow.

use serde_json::json;
use zhike::deck::write::{Look, paginate};
use zhike::error::Fault;
use zhike::outline::{Layout, Slide};

use crate::support::*;

fn pages(slides: serde_json::Value) -> Vec<Slide> {
    paginate(&outline(slides), &Look::default()).unwrap()
}

#[test]
fn content_picks_each_of_the_fourteen_layouts() {
    use Layout::*;
    let slides = paginate(&every_layout(), &Desk::new().look("")).unwrap();
    let layouts: Vec<_> = slides.iter().map(|slide| slide.layout.unwrap()).collect();
    let expected = [
        Cover, Agenda, Section, Bullets, Steps, Compare, Figures, Table, Chart, Timeline, Picture,
        Quote, Quiz, Summary,
    ];
    assert_eq!(layouts, expected);
}

const TOPICS: [&str; 12] = [
    "灭火", "插座", "楼梯", "电池", "窗户", "浓烟", "毛巾", "宿管", "电闸", "标志", "蜡烛", "演练",
];

fn long_points() -> Vec<String> {
    TOPICS.map(|topic| format!("{topic}这一项要按照学校发布的管理规定逐条核对，发现问题当天登记，并且在一周之内整改完毕")).into()
}

#[test]
fn a_long_title_and_twelve_long_points_are_split_with_their_script() {
    let title = "关于进一步加强学生公寓用电安全管理工作的通知"
        .repeat(3)
        .chars()
        .take(60)
        .collect::<String>();
    // The introduction is long, so dividing by length alone would go wrong.
    let script = "同学们，请看屏幕。".repeat(9)
        + &TOPICS.map(|topic| format!("再说{topic}。别马虎！")).concat();
    let slides = pages(json!([{ "title": title, "points": long_points(), "script": script }]));
    assert_eq!(slides.iter().map(|slide| slide.points.len()).collect::<Vec<_>>(), [6, 6]);
    assert_eq!(slides[1].title, format!("{title}（续）"));
    assert_eq!(slides.iter().map(|slide| slide.script.as_str()).collect::<String>(), script);
    for (slide, topics) in slides.iter().zip(TOPICS.chunks(6)) {
        assert!(topics.iter().all(|topic| slide.script.contains(topic)), "{}", slide.script);
    }
    assert!(slides[1].script.starts_with("再说"), "{}", slides[1].script);
}

#[test]
fn step_marks_go_with_their_points_and_no_script_stays_none() {
    let script = format!("开始。{}", "【下一步】看这一条，".repeat(12));
    let slides = pages(json!([{ "title": "检查", "points": long_points(), "script": script }]));
    assert!(slides.len() > 1);
    assert!(
        slides.iter().all(|slide| slide.script.matches("【下一步】").count() == slide.points.len())
    );
    let silent = pages(json!([{ "title": "检查", "points": long_points() }]));
    assert!(silent.iter().all(|slide| slide.script.is_empty()));
}

#[test]
fn split_steps_count_on() {
    let bytes = write(
        &outline(json!([{ "layout": "steps", "title": "检查", "points": long_points() }])),
        &Look::default(),
    );
    let last = part(&bytes, "ppt/slides/slide3.xml").unwrap();
    assert!(last.contains("<a:t>12</a:t>") && !last.contains("<a:t>1</a:t>"));
}

#[test]
fn a_long_table_repeats_its_header() {
    let rows = (0..20).map(|row| vec![format!("第{row}行"), "内容".into()]);
    let table: Vec<_> =
        std::iter::once(vec!["项目".to_owned(), "说明".into()]).chain(rows).collect();
    let slides = pages(json!([{ "title": "表", "table": table }]));
    assert!(slides.len() > 1 && slides.iter().all(|slide| slide.table[0] == table[0]));
    assert!(slides.iter().flat_map(|slide| &slide.table[1..]).eq(&table[1..]));
}

#[test]
fn a_quiz_waits_and_then_shows_its_answer() {
    let quiz = json!({ "question": "先做什么？", "options": ["A. 泼水", "B. 断电"], "answer": "断电", "explanation": "水会导电" });
    for (script, expected) in [
        ("哪个答案对？想一想。答案是B。", "哪个答案对？想一想。【停顿3秒】【下一步】答案是B。"),
        ("想一想。【停顿5秒】答案是B。", "想一想。【停顿5秒】【下一步】答案是B。"),
        ("想一想。【下一步】要断电。", "想一想。【停顿3秒】【下一步】要断电。"),
        ("正确答案是什么？选B。", "正确答案是什么？【停顿3秒】【下一步】选B。"),
        ("想一想。", "想一想。【停顿3秒】【下一步】答案是B。水会导电。"),
        ("", "先做什么？A，泼水。B，断电。【停顿3秒】【下一步】答案是B。水会导电。"),
    ] {
        assert_eq!(
            pages(json!([{ "title": "小测", "quiz": quiz, "script": script }]))[0].script,
            expected
        );
    }
}

#[test]
fn an_answer_that_is_an_option_is_not_read_as_letters() {
    for (answer, said) in [("CAD", "B"), ("AC", "AC"), ("c", "C"), ("D. CAPP", "D")] {
        let options = ["CAM", "CAD", "CAE", "CAPP"];
        let quiz = json!({ "question": "哪个用来绘图？", "options": options, "answer": answer });
        let script = &pages(json!([{ "title": "小测", "quiz": quiz }]))[0].script;
        assert!(script.ends_with(&format!("答案是{said}。")), "{script}");
    }
}

#[test]
fn type_is_a_size_smaller_where_that_keeps_a_word_whole() {
    let bytes = write(&lesson(), &Look { presenter: true, ..Look::default() });
    let slide = part(&bytes, "ppt/slides/slide4.xml").unwrap();
    let (before, _) = slide.split_once("热得快、电热毯、电煮锅").unwrap();
    assert!(before.rsplit_once(" sz=").unwrap().1.starts_with(r#""2200""#));
}

#[test]
fn each_point_column_and_answer_has_one_click() {
    let deck = open(&write(&every_layout(), &Desk::new().look("")));
    let clicks: Vec<_> = deck.pages().iter().map(|page| page.steps.len()).collect();
    assert_eq!(clicks, [0, 4, 0, 4, 4, 2, 3, 0, 2, 4, 3, 0, 1, 3]);
    assert!(deck.pages()[12].steps[0].starts_with("答案是B"));
}

#[test]
fn what_cannot_be_shown_is_refused_with_its_slide() {
    let desk = Desk::new();
    let other = Desk::new();
    desk.save("text.png", b"not a picture");
    for (slide, code) in [
        (json!({ "title": "长".repeat(400), "points": ["一"] }), "slide_overfull"),
        (json!({ "title": "多", "points": vec!["很多很多的字"; 20_000] }), "too_large"),
        (json!({ "title": "图", "image": "none.png" }), "picture_missing"),
        (json!({ "title": "图", "image": other.path("picture.png") }), "picture_missing"),
        (json!({ "title": "图", "image": "text.png" }), "bad_picture"),
    ] {
        let fault = Fault::of(
            &paginate(&outline(json!([{ "title": "封面" }, slide])), &desk.look("")).unwrap_err(),
        );
        assert_eq!((fault.code, fault.slide.map(|number| number.0)), (code, Some(2)));
    }
    let fault = Fault::of(&paginate(&lesson(), &desk.look("粉色")).unwrap_err());
    assert!(fault.code == "unknown_theme" && fault.hint.unwrap().contains("党政红"));
}
