//! The three marks, Markdown, sentences and the lexicon file.

use zhike::error::{Exit, Fault};
use zhike::script::{self, Language, Lexicon, Part, Script, Sentence};
use zhike::units::Samples;

use crate::{cue_texts, pinyin, read, spoken};

/// Sentences as written and pauses in milliseconds.
fn parts(text: &str) -> Vec<String> {
    let part = |part: &Part| match part {
        Part::Sentence(sentence) => sentence.written().trim().to_owned(),
        Part::Pause(length) => length.millis().to_string(),
    };
    read(text).parts.iter().map(part).collect()
}

fn fault(text: &str) -> Fault {
    Fault::of(&script::read(text, Language::Chinese, &Lexicon::default()).unwrap_err())
}

#[test]
fn pauses_stand_where_they_are_typed() {
    assert_eq!(parts("想一想【停顿2秒】。答案是A。"), ["想一想。", "2000", "答案是A。"]);
    assert_eq!(parts("【停顿 ０.５ 秒】好【停顿两秒】【停顿】"), ["500", "好", "2000", "1000"]);
    assert_eq!(fault("好【停顿9999秒】").code, "pause_too_long");
    assert_eq!(parts(&"【停顿5分钟】".repeat(6)).len(), 6);
    for text in ["【停顿5分钟】".repeat(7), "…\n".repeat(3000)] {
        assert!(fault(&text).message.contains("30 分钟"));
    }
}

#[test]
fn a_line_of_dots_or_dashes_is_a_pause() {
    assert_eq!(parts("好。\n……\n——\n再见"), ["好。", "700", "700", "再见"]);
    assert_eq!(read("……").parts, [Part::Pause(Samples::from_millis(700))]);
    assert_eq!(read(" \n😀\n").parts, []);
}

#[test]
fn sentences_keep_their_closing_marks() {
    assert_eq!(
        parts("老师说：“先断电。”然后灭火！好吗？！"),
        ["老师说：“先断电。”", "然后灭火！", "好吗？！"]
    );
    assert_eq!(
        parts("1. 打开a.txt，约3.5米。Mr. Li is here. Go"),
        ["1. 打开a.txt，约3.5米。", "Mr. Li is here.", "Go"]
    );
}

#[test]
fn a_stop_inside_a_short_title_or_quotation_ends_no_sentence() {
    assert_eq!(parts("《谁动了我的奶酪？》很好读。"), ["《谁动了我的奶酪？》很好读。"]);
    assert_eq!(parts("“停！别动！”他喊道。"), ["“停！别动！”", "他喊道。"]);
    assert_eq!(parts("“先切断实训台的电源。再用干粉灭火器对准根部。”").len(), 2);
}

#[test]
fn a_long_sentence_is_split_at_its_clauses() {
    let clause = "职业教育是与普通教育具有同等重要地位的教育类型，";
    let script = read(&clause.repeat(7));
    assert_eq!(script.sentences().count(), 4);
    for sentence in script.sentences() {
        assert!(sentence.pinyin().len() <= 60 && sentence.written().ends_with('，'));
    }
}

#[test]
fn a_reading_mark_changes_the_sound_and_not_the_subtitle() {
    for mark in ["lu4 an1", "lu4an1", "lù ān", "ＬＵ４　ＡＮ１"] {
        let script = read(&format!("他来自六安【读：{mark}】市"));
        assert_eq!(pinyin(&script)[3..5], ["lu4", "an1"], "{mark}");
        assert_eq!(
            (spoken(&script).as_str(), &*cue_texts(&script)[0]),
            ("他来自六安市", "他来自六安市")
        );
    }
    for (text, said) in [
        ("学SQL【读：sequel】语句", "学sequel语句"),
        ("用C++【读:C加加】写", "用C加加写"),
        ("请单【读：善】老师", "请善老师"),
        ("去乐亭【读：涝亭】", "去涝亭"),
        ("我们学高数【读：高等数学】", "我们学高等数学"),
        ("截止12/31【读：12月31日】", "截止十二月三十一日"),
    ] {
        let script = read(text);
        assert_eq!(
            (spoken(&script).as_str(), cue_texts(&script)),
            (said, vec![script::plain(text)])
        );
    }
    assert_eq!(pinyin(&read("用Q【读：quan1】")), ["yong4", "quan1"]);
}

#[test]
fn a_service_is_given_homophones_for_pinyin() {
    let dictation: String =
        read("银行【读：yin2 xing2】").sentences().map(Sentence::dictation).collect();
    assert_ne!(dictation, "银行");
    assert_eq!(pinyin(&read(&dictation)), ["yin2", "xing2"]);
}

#[test]
fn a_mark_that_cannot_be_obeyed_is_explained() {
    for (text, cause) in [
        ("六安【读：lu an】", "不是带声调的拼音"),
        ("六安【读：lu4 ann1】", "不是带声调的拼音"),
        ("六安【读：】", "没有写"),
        ("，安【读：lu4 an1】", "字数比拼音"),
        ("【读：lu4】六", "前面没有词语"),
    ] {
        let fault = fault(text);
        assert!(
            fault.message.contains(cause) && fault.exit == Exit::Input && fault.hint.is_some(),
            "{fault}"
        );
    }
    assert_eq!(fault(&"好".repeat(50_001)).code, "script_too_long");
}

#[test]
fn markdown_is_neither_shown_nor_spoken() {
    let text = "## 小结\n- 第一点：**重点**，*慢慢*来\n---\n> 用`ls`，见[手册](https://example.com)\n| 甲 | 乙 |\n|--|--|";
    assert_eq!(script::plain(text), "小结\n第一点：重点，慢慢来\n用ls，见手册\n甲，乙");
    assert_eq!(spoken(&read(text)), "小结第一点：重点，慢慢来用ls，见手册甲，乙");
    assert_eq!(cue_texts(&read(text)).join("\n"), script::plain(text));
}

#[test]
fn everything_else_is_text() {
    for text in [
        r"看{\an8}",
        r"C:\new",
        "a<b>c",
        "甲-->乙",
        "3*4*5",
        "长*宽*高",
        "__init__",
        "【注意】安全",
        "$5和$10",
        "=$A$1+$B$2",
        "-5℃",
        "𠮷镕喆①㎡→😀",
    ] {
        assert_eq!(cue_texts(&read(text)), [text]);
    }
}

#[test]
fn latex_is_shown_as_symbols() {
    assert_eq!(
        script::plain(r"面积$S=\pi r^2$，\(\frac{a+b}{2}\)，$\sqrt{x_1}$"),
        "面积S=πr²，(a+b)/2，√x₁"
    );
    assert_eq!(script::plain(r"$\sqrt[3]{8}$，$\sqrt[k]{a+b}$"), "³√8，(a+b)^(1/k)");
}

fn read_with(text: &str, lexicon: &Lexicon) -> Script {
    script::read(text, Language::Chinese, lexicon).unwrap()
}

#[test]
fn a_lexicon_applies_to_whole_words_and_yields_to_marks() {
    let lexicon = Lexicon::parse(
        "# 注释\n单 shan4\n乐安：yue4 an1\nsql ＝ sequel\nC#【读：C井】\nVisual Basic = VB",
    )
    .unwrap();
    assert_eq!(
        pinyin(&read_with("姓单的很简单", &lexicon)).join(" "),
        "xing4 shan4 de5 hen3 jian3 dan1"
    );
    assert_eq!(pinyin(&read_with("乐安县", &lexicon))[0], "yue4");
    assert_eq!(pinyin(&read_with("快乐安全", &lexicon))[1], "le4");
    assert_eq!(pinyin(&read_with("乐安【读：le4 an1】", &lexicon))[0], "le4");
    assert_eq!(
        spoken(&read_with("SQL、MySQL、C#和Visual Basic", &lexicon)),
        "sequel、MySQL、C井和VB"
    );
}

#[test]
fn a_lexicon_file_may_be_saved_by_notepad() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lexicon.txt");
    assert!(Lexicon::load(&path).unwrap().is_empty());
    let text = "# 我们学校常用的地名和人名\r\n六安　=　lu4 an1\r\n\r\n";
    let utf16 =
        [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{FEFF}{text}").into_bytes(),
        encoding_rs::GBK.encode(text).0.into_owned(),
        utf16,
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Lexicon::load(&path).unwrap(), Lexicon::parse("六安=lu4 an1").unwrap());
    }
    std::fs::write(&path, "六安 = lu4 an1\n蚌埠 = beng4\n").unwrap();
    let fault = Fault::of(&Lexicon::load(&path).unwrap_err());
    assert_eq!(
        (fault.line, fault.file, &*fault.message),
        (Some(2), Some(path), "“蚌埠”有 2 个字，却写了 1 个拼音")
    );
}

#[test]
fn adding_to_a_lexicon_keeps_its_other_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lexicon.txt");
    std::fs::write(&path, "# 地名\n六安 liu4 an1\nSQL：sequel").unwrap();
    Lexicon::add(&path, "六安", "lu4 an1").unwrap();
    assert!(Lexicon::add(&path, "蚌埠", "beng bu").is_err());
    let lines = zhike::store::read_text(&path).unwrap();
    assert_eq!(lines, "# 地名\nSQL：sequel\n六安 = lu4 an1\n");
}
