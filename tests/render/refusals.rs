//! Files that are not what they seem, decks past the limits, and things that cannot be drawn.

use image::{GrayImage, ImageFormat};
use zhike::deck::{Deck, View};
use zhike::error::{Exit, Fault};
use zhike::store::Cache;

use crate::decks::*;

fn refusal(name: &str, bytes: &[u8]) -> Fault {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let fault =
        Fault::of(&Deck::open(&path, &Cache::new(folder.path())).err().expect("it is refused"));
    assert!(
        fault.exit == Exit::Input && fault.hint.is_some() && fault.file == Some(path),
        "{fault:?}"
    );
    fault
}

#[test]
fn the_message_names_the_real_cause() {
    let compound = |stream: &str| {
        [b"\xD0\xCF\x11\xE0".to_vec(), stream.bytes().flat_map(|byte| [byte, 0]).collect()].concat()
    };
    let deck = Draft::of("").bytes();
    let hidden = Draft::default().slide_with(r#"show="0""#, "", "").bytes();
    let cases: [(&str, &[u8], &str); 8] = [
        ("~$课件.pptx", b"owner", "lock_file"),
        ("课件.pptx", &compound("EncryptedPackage"), "encrypted"),
        ("课件.pptx", &compound("WordDocument"), "not_a_deck"),
        ("课件.pptx", b"<html>", "not_a_deck"),
        ("课件.pptx", b"", "empty_deck"),
        ("课件.pptx", &hidden, "empty_deck"),
        ("课件.pptx", &deck[..deck.len() / 2], "bad_deck"),
        ("课件.pptx", b"%PDF-1.7 and no more", "bad_pdf"),
    ];
    for (name, bytes, code) in cases {
        assert_eq!(refusal(name, bytes).code, code);
    }
}

#[test]
fn a_damaged_slide_is_named() {
    let fault = refusal("课件.pptx", &Draft::of("").slide("<p:sp>").bytes());
    assert_eq!((fault.code, fault.slide.map(|slide| slide.0)), ("bad_deck", Some(2)));
}

#[test]
fn decks_past_a_limit_are_refused() {
    let mut many = Draft::of("");
    many.order = (0..2001).map(|id| (id, 1)).collect();
    let drafts = [
        (Draft::of(&"<p:grpSp>".repeat(100_000)), "嵌套层数"),
        (Draft::of(&"<a/>".repeat(500_001)), "元素个数"),
        (Draft::of(&" ".repeat(33 << 20)), "32 MB"),
        (Draft::of(&text(2, [0, 0, 99, 99], &[&"字".repeat(100_001)])), "字数"),
        (many, "页数"),
    ];
    for (draft, limit) in drafts {
        let fault = refusal("课件.pptx", &draft.bytes());
        assert!(fault.code == "too_large" && fault.message.contains(limit), "{fault}");
    }
}

#[test]
fn a_part_is_not_unpacked_beyond_the_length_that_it_declares() {
    let mut bytes = Draft::of(&" ".repeat(1 << 20)).bytes();
    let name = b"ppt/slides/slide1.xml";
    let in_directory = bytes.windows(name.len()).rposition(|window| window == name).unwrap();
    bytes[in_directory - 22..in_directory - 18].copy_from_slice(&100u32.to_le_bytes());
    assert_eq!(refusal("课件.pptx", &bytes).code, "bad_deck");
}

#[test]
fn whatever_is_not_drawn_is_a_warning_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let outside = folder.path().join("private.png");
    std::fs::write(&outside, quarters()).unwrap();
    let mut huge = encoded(GrayImage::new(1, 1), ImageFormat::Jpeg);
    let frame = huge.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    huge[frame + 5..frame + 9].copy_from_slice(&[0x3F, 0, 0x3F, 0]);
    let place = [0, 0, 480, 270];
    let shapes = [
        picture(2, place, "linked"),
        picture(3, place, "climbing"),
        picture(4, place, "broken.png"),
        picture(5, place, "huge.jpg"),
        graphic(6, place, r#"<cx:chart r:id="absent"/>"#),
        graphic(7, place, "<am3d:model3d/>"),
        text(8, [0, -100, 99, 20], &["\u{e123}"]),
    ];
    let drawing = Draft::of(&shapes.concat())
        .link("linked", "image", &format!("file://{}", outside.display()))
        .link("climbing", "image", "../../../../../private.png")
        .with("image", "broken.png", &quarters()[..60])
        .with("image", "huge.jpg", huge)
        .draw();
    assert!(drawing.image.iter().all(|value| *value == 255));
    let expected = [
        "第1页：“图片 2”没有画出：图片只是链接，没有存在课件里",
        "第1页：“图片 3”没有画出：课件里缺少这张图片",
        "第1页：“图片 4”没有画出：图片已损坏，或者是不支持的格式",
        "第1页：“图片 5”没有画出：图片有 16128×16128 像素，超过了 6400 万像素的上限",
        "第1页：“对象 6”没有画出：不支持这种图表，请把它复制后粘贴为图片",
        "第1页：“对象 7”没有画出：不支持这种对象",
        "第1页：没有字体包含这些字符，画成了问号：\u{e123}（U+E123）",
    ];
    assert_eq!(drawing.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
}

#[test]
fn absurd_numbers_draw_without_a_panic() {
    let pen = format!(
        r#"<a:ln w="12700">{}<a:prstDash val="dash"/><a:tailEnd type="arrow"/></a:ln>"#,
        solid("accent1")
    );
    let fill = r#"<a:gradFill><a:gsLst><a:gs pos="0"><a:schemeClr val="accent1"/></a:gs><a:gs pos="90000"><a:schemeClr val="accent2"/></a:gs></a:gsLst><a:lin ang="60000"/></a:gradFill>"#;
    let shadow = r#"<a:effectLst><a:outerShdw blurRad="12700" dist="12700" sx="100000"><a:schemeClr val="tx1"/></a:outerShdw></a:effectLst>"#;
    let body = format!(
        r#"<a:bodyPr lIns="0" numCol="1" rot="0"><a:normAutofit fontScale="90000"/></a:bodyPr><a:p><a:pPr marL="0" indent="0" defTabSz="9"><a:lnSpc><a:spcPct val="90000"/></a:lnSpc><a:buAutoNum type="romanLcPeriod" startAt="1"/></a:pPr>{}</a:p>"#,
        run(r#"sz="1800" spc="0" baseline="0""#, "", "文字\ttext 文字")
    );
    let table = format!(
        r#"<a:tbl><a:tblGrid><a:gridCol w="99999"/></a:tblGrid><a:tr h="9"><a:tc gridSpan="1" rowSpan="1"><a:txBody>{body}</a:txBody></a:tc></a:tr></a:tbl>"#
    );
    let shapes = group(
        2,
        [9, 9, 200, 200],
        r#"rot="0""#,
        "",
        &shape(3, [9, 9, 80, 80], &[&preset("arc"), fill, &pen, shadow].concat(), &body),
    ) + &picture(4, [9, 9, 99, 99], "a.png")
        .replace("</a:blip>", r#"</a:blip><a:srcRect l="0" r="0"/>"#)
        + &graphic(5, [9, 9, 99, 99], &table)
        + &graphic(6, [9, 9, 300, 200], r#"<c:chart r:id="chart.xml"/>"#);
    let chart = r#"<c:chartSpace><c:chart><c:plotArea><c:barChart><c:gapWidth val="9"/><c:ser><c:dLbls><c:showVal/></c:dLbls><c:val><c:ptCount val="2"/><c:pt idx="0"><c:v>5</c:v></c:pt></c:val></c:ser><c:axId val="1"/><c:axId val="2"/></c:barChart><c:valAx><c:axId val="2"/><c:scaling><c:logBase val="0"/><c:min val="0"/><c:max val="9"/></c:scaling><c:majorGridlines/><c:majorUnit val="1"/></c:valAx></c:plotArea></c:chart></c:chartSpace>"#;
    let absurd =
        ["0", "-1", "1", "100000", "-99999999", "4294967295", "99999999999999", "NaN", "1e308", ""];
    let mut random = fastrand::Rng::with_seed(10);
    for round in 0..400 {
        let mut spoil = |xml: &str| {
            let pieces = xml.split('"').map(|piece| match piece.parse::<i64>() {
                Ok(_) if random.u8(..8) == 0 => absurd[random.usize(..absurd.len())],
                _ => piece,
            });
            pieces.collect::<Vec<_>>().join("\"")
        };
        let deck = Draft::of(&spoil(&shapes))
            .with("image", "a.png", quarters())
            .with("chart", "chart.xml", spoil(chart))
            .open();
        let drawing = deck
            .draw(&deck.pages()[0], View::Whole, SIZE)
            .unwrap_or_else(|error| panic!("round {round}: {error}"));
        assert!(drawing.image.pixels().all(|pixel| pixel[3] == 255), "round {round}");
    }
}
