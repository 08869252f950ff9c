//! A term's lessons in one command.

use serde_json::{Value, json};

use crate::desk::Desk;
use crate::files::encodings;

fn column(result: &Value, name: &str) -> Value {
    result["lessons"].as_array().unwrap().iter().map(|lesson| lesson[name].clone()).collect()
}

#[test]
fn a_spreadsheet_goes_on_past_a_failure_and_resumes() {
    let desk = Desk::new();
    desk.make_deck("课件/第1章.pptx", &[("欧姆定律", "电流与电压成正比", "")]);
    let sheet = r"import xlsxwriter
with xlsxwriter.Workbook('课程表.xlsx') as book:
    sheet = book.add_worksheet()
    for line, row in enumerate([['2027年春季课程表'], [], ['序号', '课题', '大纲', '课件', '语速（倍）', '备注'],
            [1, '第一课', '大纲.json', '', 1.2, '周一'], [], [2, '第二课', '还没写.json'], [3, '', '', '课件\\第1章.pptx']]):
        sheet.write_row(line, 0, row)";
    desk.tool("python3", &["-c", sheet]);
    let first = desk.run(&["batch", "课程表.xlsx"]);
    assert_eq!(column(&first.json, "topic"), json!(["第一课", "第二课", "第1章"]));
    assert_eq!(
        (column(&first.json, "row"), column(&first.json, "ok")),
        (json!([4, 6, 7]), json!([true, false, true]))
    );
    first.fails(3, "batch_failed");
    assert_eq!(desk.json("zhike_output/第一课/lesson.json")["options"]["speed"], "1.2");

    desk.write(
        "还没写.json",
        r#"{"title": "二", "slides": [{"title": "二", "script": "这是第二课。"}]}"#,
    );
    let before = desk.speech.sentences().len();
    desk.run(&["batch", "课程表.xlsx"]).ok();
    assert_eq!(desk.speech.sentences()[before..], ["这是第二课。"]);
}

#[test]
fn a_text_list_reads_alike_however_it_was_saved() {
    let desk = Desk::new();
    for delimiter in [",", ";", "\t"] {
        let list =
            "本学期的课,,\n\n主\u{3000}题,Outline,教师\n用电安全,大纲.json,任课教师\n,,\n合计,,\n"
                .replace(',', delimiter);
        for bytes in encodings(&list) {
            desk.write("课程表.csv", bytes);
            let result = desk.run(&["batch", "课程表.csv", "--until", "outline"]).ok();
            assert_eq!(
                (column(&result, "topic"), column(&result, "row")),
                (json!(["用电安全"]), json!([4]))
            );
        }
    }
}

#[test]
fn a_folder_makes_a_lesson_of_each_deck_in_natural_order() {
    let desk = Desk::new();
    for name in ["第10章", "第2章"] {
        desk.make_deck(&format!("课件/{name}.pptx"), &[(name, "内容", "")]);
    }
    desk.write("课件/~$第2章.pptx", "WPS 的锁文件");
    assert_eq!(
        column(&desk.run(&["batch", "课件", "--until", "slides"]).ok(), "topic"),
        json!(["第2章", "第10章"])
    );
}

#[test]
fn an_ambiguous_list_is_refused_with_its_cause() {
    let desk = Desk::new();
    desk.write("重复.csv", "主题,大纲,时长\n甲,大纲.json,\n甲,大纲.json,\n乙,大纲.json,很长\n");
    let result = desk.run(&["batch", "重复.csv", "--until", "outline"]).json;
    let errors = column(&result, "error");
    assert_eq!(
        json!([errors[1]["code"], errors[2]["code"], errors[2]["line"]]),
        json!(["duplicate_topic", "bad_setting", 4])
    );
    desk.write("两列.csv", "课程,课题\n电工,第一课\n");
    desk.run(&["batch", "两列.csv"]).fails(3, "bad_list");
}

#[test]
fn a_workbook_costs_what_its_cells_hold_and_has_a_limit() {
    let desk = Desk::new();
    let sheets = r"import xlsxwriter, zipfile
for name in ['角落.xlsx', '炸弹.xlsx']:
    with xlsxwriter.Workbook(name) as book:
        sheet = book.add_worksheet()
        sheet.write_row('A1', ['主题', '大纲'])
        sheet.write_row('A2', ['第一课', '大纲.json'])
        sheet.write('XFD1048576', '误敲的字')
with zipfile.ZipFile('炸弹.xlsx', 'a', zipfile.ZIP_DEFLATED) as book:
    book.writestr('xl/padding.xml', bytes(60 << 20))";
    desk.tool("python3", &["-c", sheets]);
    let result = desk.run_capped(&["batch", "角落.xlsx", "--until", "outline"]).ok();
    assert_eq!(column(&result, "topic"), json!(["第一课"]));
    desk.run_capped(&["batch", "炸弹.xlsx"]).fails(3, "too_large");
}
