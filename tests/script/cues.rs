//! Where subtitle lines break, and when they show.

use zhike::script::{self, Language, Lexicon};
use zhike::units::Samples;

use crate::{cue_texts, read, timings};

/// `kept` stays on one line wherever in a line it falls.
fn assert_unbroken(text: &str, kept: &[&str]) {
    for shift in 0..20 {
        let lead: String =
            "今天我们大家一起认真学习这些内容然后完成作业".chars().take(shift).collect();
        let lines = cue_texts(&read(&format!("{lead}{text}")));
        assert!(lines.iter().all(|line| line.chars().count() <= 20), "{lines:?}");
        for piece in kept {
            assert!(lines.iter().any(|line| line.contains(piece)), "{piece} in {lines:?}");
        }
    }
}

#[test]
fn a_number_stays_with_its_unit() {
    assert_unbroken("就业率96.5%，比去年高1.2个百分点。", &["96.5%", "1.2个百分点"]);
    assert_unbroken(
        "血压120/80mmHg内存16 GB时间8:30学费5,800元",
        &["120/80mmHg", "16 GB", "8:30", "5,800元"],
    );
}

#[test]
fn words_are_not_broken() {
    let text = "请打开Microsoft PowerPoint，再选择“文件”菜单里面的导出功能";
    assert_unbroken(
        text,
        &["Microsoft", "PowerPoint", "选择", "“文件”", "菜单", "里面的", "导出", "功能"],
    );
}

#[test]
fn closing_marks_stay_on_their_line() {
    assert_unbroken("老师说：“先断电。”然后再灭火。", &["“先", "电。”"]);
    assert_unbroken(
        "称为\"编译程序\"的软件（见下图）很重要",
        &["\"编译", "程序\"", "（见", "图）"],
    );
}

#[test]
fn a_short_remark_or_quotation_stays_whole() {
    for (before, remark, after) in [
        ("猪肉要到63°C", "（离开热源后，需静置3分钟）", "，肉馅要到71°C。"),
        ("散发特殊的气味", "（酒糟味、酸味等）", "。"),
        ("拧紧螺栓", "(先对角；再依次）", "之后复查。"),
        ("老师喊道：", "“停！先断电，再灭火！”", "大家照做了。"),
        ("墙上写着", "\"安全第一，预防为主\"", "八个字。"),
        ("请读", "《谁动了我的奶酪？》", "一书。"),
    ] {
        assert_unbroken(&format!("{before}{remark}{after}"), &[remark]);
    }
}

#[test]
fn a_long_remark_begins_a_line() {
    assert_eq!(
        cue_texts(&read("捞出控干备用（如果用的是鸡胸肉，就可以直接切丁再腌制）")),
        ["捞出控干备用", "（如果用的是鸡胸肉", "就可以直接切丁再腌制）"]
    );
}

#[test]
fn a_list_or_a_compound_is_not_cut_where_a_comma_is_near() {
    for (text, kept) in [
        (
            "它在霉变的谷物里面产生，如大米、豆类、花生等，是很强的致癌物质。",
            "如大米、豆类、花生等",
        ),
        ("支付机构应当按照国家有关规定，完整、准确传输提供服务的商户名称。", "完整、准确"),
        (
            "电信业务经营者、银行业金融机构、非银行支付机构、互联网服务提供者等违反本法规定。",
            "非银行支付机构",
        ),
        ("不得假冒他人身份或者虚构代理关系开立上述账户。", "代理关系"),
    ] {
        let lines = cue_texts(&read(text));
        assert!(lines.iter().any(|line| line.contains(kept)), "{lines:?}");
    }
}

#[test]
fn english_in_a_chinese_lesson_fills_its_line() {
    assert_eq!(
        cue_texts(&read("请跟我读：Welcome to our hotel, may I help you?")),
        ["请跟我读：", "Welcome to our hotel, may I help you?"]
    );
}

#[test]
fn a_title_stays_whole() {
    assert_unbroken("学习《中华人民共和国职业教育法》第十条", &["《中华人民共和国职业教育法》"]);
}

#[test]
fn lines_break_at_punctuation_and_are_balanced() {
    let lines =
        cue_texts(&read("翻到插线板的背面，常见的标注是额定电流10A，最大功率2500W。对吗？"));
    assert_eq!(lines, ["翻到插线板的背面", "常见的标注是额定电流10A", "最大功率2500W", "对吗？"]);
    let text = "同学们在实训室里操作设备之前一定要认真检查".repeat(4);
    let lines = cue_texts(&read(&text));
    assert_eq!(lines.concat(), text);
    assert!(lines.iter().all(|line| (12..=20).contains(&line.chars().count())), "{lines:?}");
}

#[test]
fn an_english_line_is_as_wide_as_a_chinese_one() {
    let text = "Before you touch any wire, switch off the power and check it with a meter.";
    let lines = cue_texts(&script::read(text, Language::English, &Lexicon::default()).unwrap());
    assert_eq!(lines.join(" "), text);
    assert!(lines.len() <= 3 && lines.iter().all(|line| line.len() <= 42), "{lines:?}");
}

#[test]
fn cues_follow_the_speech_without_blinking() {
    let script = read("“同学们好。”今天上课。现在开始。");
    let mut words = timings(&script);
    let last = words.len() - script.sentences().last().unwrap().words.len();
    let pause = Samples::from_millis(2000);
    for word in &mut words[last..] {
        *word = word.start + pause..word.end + pause;
    }
    let cues = script::cues(&script, &words);
    assert_eq!((cues[0].span.start, cues[2].span.start), (words[1].start, words[last].start));
    assert_eq!(cues[0].span.end, cues[1].span.start);
    assert!(cues[1].span.end + pause < cues[2].span.start + Samples::from_millis(300));
}
