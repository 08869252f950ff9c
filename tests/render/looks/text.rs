use super::assert_looks;
use crate::decks::*;

fn in_font(family: &str, text: &str) -> String {
    format!(
        "<a:p>{}</a:p>",
        run("", &format!(r#"<a:latin typeface="{family}"/><a:ea typeface="{family}"/>"#), text)
    )
}

#[test]
fn missing_fonts_have_stand_ins_and_no_character_is_a_box() {
    let families =
        ["微软雅黑", "宋体", "黑体", "等线", "Times New Roman", "Calibri", "Verdana", "Consolas"];
    let lines = families
        .map(|family| in_font(family, &format!("{family} 电压 Wave 220V，“安全”")))
        .concat();
    let body = lines + &paragraphs(&["𠮷镕喆 ① ㎡ → ✅ 😀 ǚ α ∑"]);
    assert_looks("fonts", Draft::of(&shape(2, [10, 20, 460, 240], "", &body)), &[]);
}

#[test]
fn bullets_are_symbols_numbers_or_pictures() {
    let symbol = |font, mark| {
        format!(
            r#"<a:buClr><a:schemeClr val="accent2"/></a:buClr><a:buFont typeface="{font}"/><a:buChar char="{mark}"/>"#
        )
    };
    let item = |bullet: &str, level: i64| {
        format!(
            r#"<a:p><a:pPr marL="{}" indent="-457200" lvl="{level}">{bullet}</a:pPr>{}</a:p>"#,
            457_200 * (level + 1),
            run("", "", "要点")
        )
    };
    let marks = ["l", "n", "u", "p", "Ø", "ü", "\u{f076}"]
        .map(|mark| item(&symbol("Wingdings", mark), 0))
        .concat()
        + &item(&symbol("Symbol", "·"), 0)
        + &item(r#"<a:buBlip><a:blip r:embed="a.png"/></a:buBlip>"#, 0);
    let numbers = [
        ("ea1JpnChsDbPeriod", 0),
        ("arabicPeriod", 1),
        ("arabicPeriod", 1),
        ("circleNumDbPlain", 2),
        ("ea1JpnChsDbPeriod", 0),
        ("arabicPeriod", 1),
    ];
    let numbers = numbers
        .map(|(scheme, level)| item(&format!(r#"<a:buAutoNum type="{scheme}"/>"#), level))
        .concat();
    let shapes =
        shape(2, [20, 20, 200, 240], "", &marks) + &shape(3, [240, 20, 220, 240], "", &numbers);
    assert_looks("bullets", Draft::of(&shapes).with("image", "a.png", quarters()), &[]);
}

#[test]
fn runs_have_their_styles_and_links_look_like_links() {
    let shadow = r#"<a:effectLst><a:outerShdw blurRad="38100" dist="38100" dir="2700000"><a:srgbClr val="000000"/></a:outerShdw></a:effectLst>"#;
    let outlined = format!(r#"<a:ln w="12700">{}</a:ln>{}"#, solid("accent1"), solid("FFFFFF"));
    let runs = [
        run("", r#"<a:hlinkClick r:id="web"/>"#, "链接 "),
        run(r#"b="1" i="1""#, "", "粗斜 Bold "),
        run(r#"u="dbl""#, "", "双线"),
        run(r#"strike="sngStrike""#, "", "删除"),
        run("", r#"<a:highlight><a:srgbClr val="FFFF00"/></a:highlight>"#, "突出"),
        run("", "", " m") + &run(r#"baseline="30000""#, "", "2"),
        run(r#"cap="small" spc="300""#, "", " Caps "),
        run("", r#"<a:sym typeface="Wingdings"/>"#, "\u{f0e0}") + "<a:br/>",
        run(r#"sz="4000" b="1""#, shadow, "阴影"),
        run(r#"sz="4000" b="1""#, &outlined, "轮廓"),
    ];
    let art = format!(
        r#"<a:bodyPr><a:prstTxWarp prst="textPlain"/></a:bodyPr>{}"#,
        paragraphs(&["艺术字"])
    );
    let shapes = shape(2, [10, 20, 460, 120], "", &format!("<a:p>{}</a:p>", runs.concat()))
        + &shape(3, [20, 150, 440, 100], "", &art);
    assert_looks("runs", Draft::of(&shapes).link("web", "hyperlink", "https://example.com/"), &[]);
}

#[test]
fn vertical_text_runs_down_in_columns() {
    let boxes = (0..).zip(["eaVert", "vert", "vert270", "wordArtVert"]).map(|(n, flow)| {
        let body = format!(
            r#"<a:bodyPr vert="{flow}"/>{}"#,
            paragraphs(&["先断电，再（用CO2）灭火。", "第二列"])
        );
        shape(2, [20 + n * 115, 20, 95, 230], &solid("EEEEEE"), &body)
    });
    assert_looks("vertical", Draft::of(&boxes.collect::<String>()), &[]);
}

#[test]
fn text_shrinks_to_fit_and_paragraphs_align() {
    let words = "使用大功率电器之前，要先看清插座的额定电流。Always check the rating first.";
    let plain = paragraphs(&[words]);
    let aligned = |alignment| {
        format!(r#"<a:p><a:pPr algn="{alignment}"/>{}</a:p>"#, run(r#"sz="1200""#, "", words))
    };
    let bodies = [
        format!(
            r#"<a:bodyPr><a:normAutofit fontScale="62500" lnSpcReduction="20000"/></a:bodyPr>{plain}"#
        ),
        format!("<a:bodyPr><a:normAutofit/></a:bodyPr>{plain}{plain}"),
        format!(r#"<a:bodyPr numCol="2" spcCol="127000"/>{}"#, aligned("l")),
        aligned("just"),
        format!(r#"<a:bodyPr anchor="b"/>{}"#, aligned("r")),
        format!(r#"<a:bodyPr anchor="ctr"/>{}"#, aligned("dist")),
    ];
    let boxes = (0..).zip(bodies).map(|(n, body)| {
        shape(2, [10 + n % 3 * 157, 15 + n / 3 * 125, 147, 115], &solid("EEEEEE"), &body)
    });
    assert_looks("fitting", Draft::of(&boxes.collect::<String>()), &[]);
}

#[test]
fn an_equation_is_its_saved_picture_or_else_one_line() {
    let fraction = "<a:p><a14:m><m:oMath><m:f><m:num><m:r><m:t>𝑎+𝑏</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></a14:m></a:p>";
    let saved =
        shape(2, [40, 40, 100, 100], r#"<a:blipFill><a:blip r:embed="a.png"/></a:blipFill>"#, "");
    let shapes = format!(
        "<mc:AlternateContent><mc:Choice>{}</mc:Choice><mc:Fallback>{saved}</mc:Fallback></mc:AlternateContent><mc:AlternateContent><mc:Choice>{}</mc:Choice></mc:AlternateContent>",
        shape(2, [40, 40, 100, 100], "", fraction),
        shape(3, [240, 40, 200, 100], "", fraction),
    );
    let draft = Draft::of(&shapes).with("image", "a.png", quarters());
    let deck = draft.open();
    assert_eq!([&deck.pages()[0].title, &deck.pages()[0].text[0]], ["(a+b)/2"; 2]);
    assert_looks("equations", draft, &["simplified"]);
}
