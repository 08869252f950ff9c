//! When a slide's points appear.

use serde_json::Value;
use zhike::script;

use crate::{read, timings};

/// For each step, the narration from its moment to the end of that sentence, and that sentence.
fn placed(text: &str, steps: &[&str]) -> Vec<(String, String)> {
    let script = read(text);
    let times = timings(&script);
    let steps: Vec<_> = steps.iter().map(|&step| step.to_owned()).collect();
    let moments = script::place_steps(&script, &steps, &times);
    assert!(moments.len() == steps.len() && moments.is_sorted());
    let at = |moment| {
        let mut times = times.iter();
        let found = script.sentences().find_map(|sentence| {
            let words = sentence.words.iter().zip(times.by_ref());
            let ahead = words.filter(|(_, time)| time.end > moment);
            let ahead: String = ahead.map(|(word, _)| word.written.as_str()).collect();
            (!ahead.is_empty()).then(|| (ahead, sentence.written()))
        });
        found.unwrap_or_default()
    };
    moments.into_iter().map(at).collect()
}

fn assert_starts(text: &str, steps: &[&str], starts: &[&str]) {
    let placed = placed(text, steps);
    assert!(
        placed.iter().zip(starts).all(|((ahead, _), start)| ahead.starts_with(start)),
        "{placed:#?}"
    );
}

/// Model-labelled: for each point of the sample lesson, words of the sentence that introduces it.
const INTRODUCTIONS: &str = "第一种原因 第二种是 第三种是 第四种是 常见的标注 一只1800W 在220V \
    CCC标志的 保护门 台灯和 热得快 三无产品 破了皮就 放在桌面上 充满了就 电动自行车的 第一步 第二步 第三步 第四步 \
    千万不要直接|先切断电源 拨打120 心肺复苏 试一试门把手 压低身体 走楼梯 出来以后 看一看 摸一摸 找一找 走一走 \
    第一， 第二， 第三，";

#[test]
fn the_sample_lessons_points_appear_as_they_are_introduced() {
    let lesson: Value =
        serde_json::from_str(include_str!("../../assets/examples/宿舍用电安全.json")).unwrap();
    let mut sentences = Vec::new();
    for slide in lesson["slides"].as_array().unwrap() {
        let columns = slide["columns"].as_array().into_iter().flatten();
        let lists = columns.chain([slide]).filter_map(|list| list["points"].as_array());
        let points: Vec<_> = lists.flatten().filter_map(Value::as_str).collect();
        sentences.extend(placed(slide["script"].as_str().unwrap(), &points));
    }
    let labels: Vec<_> = INTRODUCTIONS.split(' ').collect();
    assert_eq!(sentences.len(), labels.len());
    let pairs = sentences.iter().zip(&labels);
    let missed =
        pairs.filter(|((_, sentence), label)| !label.split('|').any(|l| sentence.contains(l)));
    let missed: Vec<_> = missed.collect();
    println!("{} of {} right; missed: {missed:?}", labels.len() - missed.len(), labels.len());
    assert!(missed.len() * 10 <= labels.len());
}

#[test]
fn marks_place_steps_exactly() {
    assert_starts(
        "先看图。这里【下一步】是甲，【下一步】“乙”在后。【下一步】多了",
        &["乙", "甲"],
        &["是甲", "乙”"],
    );
}

#[test]
fn steps_without_a_mark_are_matched_around_the_marked_ones() {
    let text = "先要切断电源。这很重要。【下一步】接着验一下。最后挂上接地线。";
    assert_starts(text, &["切断电源", "验电", "挂接地线"], &["先要", "接着", "最后"]);
}

#[test]
fn a_single_mark_before_an_answer_is_the_last_step() {
    let text = "起火先做什么？A，泼水。B，先断电。【停顿3秒】【下一步】答案是B，先断电。";
    assert_starts(text, &["A. 泼水", "B. 先断电", "B. 先断电"], &["A，", "B，", "答案"]);
    assert_starts("大家想一想。想好了吗？【下一步】就是它。", &["", ""], &["想好", "就是它"]);
}

#[test]
fn a_preview_of_all_points_does_not_reveal_them() {
    let text = "今天讲停电、验电和接地。先说停电，要断开所有电源开关。再说验电，要用合格的验电器。最后是接地，要装设接地线。";
    let steps = ["停电：断开电源开关", "验电：使用合格的验电器", "接地：装设接地线"];
    assert_starts(text, &steps, &["先说", "再说", "最后"]);
}

#[test]
fn a_paraphrase_is_found_by_its_ordinal() {
    let text = "有两点要说。这都是经验。第一，别迟到。这是起码的。大家都懂。第二，穿得体面些。";
    assert_starts(text, &["守时", "着装规范"], &["第一", "第二"]);
}

#[test]
fn points_in_one_sentence_appear_one_by_one() {
    assert_starts(
        "常用的工具有万用表、螺丝刀和剥线钳。",
        &["万用表", "螺丝刀", "剥线钳"],
        &["常用", "螺丝刀", "剥线钳"],
    );
}

#[test]
fn pictures_are_spread_over_the_narration() {
    assert_starts(
        "我们先来看图。这是它的正面。这是它的背面。",
        &["", ""],
        &["这是它的正", "这是它的背"],
    );
    assert_eq!(placed("", &["甲", ""]).len(), 2);
}
