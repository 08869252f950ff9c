use super::assert_looks;
use crate::decks::*;

#[test]
fn master_and_layout_shapes_and_placeholders_are_inherited() {
    let bare_title = r#"<p:sp><p:nvSpPr><p:cNvPr id="2"/><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr><p:spPr/>"#;
    let mut draft = Draft::of(&format!(
        "{bare_title}<p:txBody>{}</p:txBody></p:sp>",
        paragraphs(&["继承的标题"])
    ));
    let themed = r#"<p:style><a:lnRef idx="1"><a:schemeClr val="accent2"/></a:lnRef><a:fillRef idx="1"><a:schemeClr val="accent1"><a:lumMod val="40000"/><a:lumOff val="60000"/></a:schemeClr></a:fillRef></p:style><p:txBody>"#;
    draft.master = shape(2, [0, 240, 480, 30], &solid("accent1"), "")
        + &group(
            3,
            [400, 160, 60, 60],
            "",
            "",
            &shape(4, [0, 0, 100, 100], &preset("star5"), "").replace("<p:txBody>", themed),
        )
        + &placeholder(
            "title",
            &shape(5, [40, 20, 400, 50], &solid("EEEEEE"), &paragraphs(&["母版的提示"])),
        );
    let number = r#"<a:p><a:fld type="slidenum"><a:t>‹#›</a:t></a:fld></a:p>"#;
    draft.layout = shape(2, [20, 200, 40, 30], &solid("accent2"), number)
        + &placeholder("body", &text(3, [40, 90, 400, 90], &["版式的提示"]));
    assert_looks("masters", draft, &[]);
}

#[test]
fn groups_turn_mirror_stretch_and_fill_their_children() {
    let children =
        shape(3, [0, 0, 100, 50], &(preset("rightArrow") + "<a:grpFill/>"), &paragraphs(&["正向"]))
            + &shape(4, [0, 60, 40, 40], &(preset("rtTriangle") + &solid("accent1")), "");
    let groups = [
        ([10, 60, 150, 150], ""),
        ([180, 70, 120, 120], r#"rot="1800000""#),
        ([330, 60, 140, 150], r#"flipH="1""#),
    ];
    let groups = groups.map(|(place, turn)| group(2, place, turn, &solid("accent2"), &children));
    assert_looks("groups", Draft::of(&groups.concat()), &[]);
}

#[test]
fn lines_have_arrowheads_and_dashes() {
    let kinds = [
        ("triangle", "solid"),
        ("stealth", "dash"),
        ("arrow", "sysDot"),
        ("diamond", "lgDashDot"),
        ("oval", "solid"),
    ];
    let line = |id, place, geometry, (end, dash): (&str, &str)| {
        let pen = format!(
            r#"<a:ln w="38100">{}<a:prstDash val="{dash}"/><a:headEnd type="{end}" w="sm" len="sm"/><a:tailEnd type="{end}" w="lg" len="lg"/></a:ln>"#,
            solid("accent1")
        );
        shape(id, place, &(preset(geometry) + &pen), "")
    };
    let straight = (0..5)
        .map(|row| line(2, [20, 30 + 50 * row as i64, 200, 0], "line", kinds[row]))
        .collect::<String>();
    let bent = line(3, [260, 30, 190, 80], "bentConnector3", kinds[0])
        + &line(4, [260, 150, 190, 80], "curvedConnector3", kinds[2]);
    assert_looks("arrowheads", Draft::of(&(straight + &bent)), &[]);
}

#[test]
fn text_sits_in_the_text_box_of_its_shape() {
    let names =
        ["diamond", "triangle", "chevron", "can", "wedgeEllipseCallout", "flowChartDocument"];
    let body = format!(
        r#"<a:bodyPr anchor="ctr" lIns="0" rIns="0"/><a:p><a:pPr algn="ctr"/>{}</a:p>"#,
        run(r#"sz="1400""#, "", "是否已经断电并且验电")
    );
    let shapes = (0..6).map(|n| {
        shape(
            2,
            [10 + n % 3 * 158, 10 + n / 3 * 125, 145, 110],
            &(preset(names[n as usize]) + &solid("F6C667")),
            &body,
        )
    });
    assert_looks("text-in-shapes", Draft::of(&shapes.collect::<String>()), &[]);
}

#[test]
fn fills_and_effects() {
    let stops = r#"<a:gsLst><a:gs pos="0"><a:schemeClr val="accent1"/></a:gs><a:gs pos="100000"><a:prstClr val="ltGreen"/></a:gs></a:gsLst>"#;
    let black = r#"<a:srgbClr val="000000"><a:alpha val="50000"/></a:srgbClr>"#;
    let ring = r#"<a:custGeom><a:gdLst><a:gd name="r" fmla="*/ 100 1 4"/></a:gdLst><a:pathLst><a:path w="100" h="100"><a:moveTo><a:pt x="0" y="50"/></a:moveTo><a:cubicBezTo><a:pt x="0" y="-20"/><a:pt x="100" y="-20"/><a:pt x="100" y="50"/></a:cubicBezTo><a:lnTo><a:pt x="50" y="100"/></a:lnTo><a:close/><a:moveTo><a:pt x="75" y="40"/></a:moveTo><a:arcTo wR="r" hR="r" stAng="0" swAng="21600000"/><a:close/></a:path></a:pathLst></a:custGeom>"#;
    let looks = [
        format!(r#"<a:gradFill>{stops}<a:lin ang="2700000"/></a:gradFill>"#),
        format!(r#"<a:gradFill>{stops}<a:path path="circle"><a:fillToRect l="50000" t="50000" r="50000" b="50000"/></a:path></a:gradFill>"#),
        r#"<a:pattFill prst="wdUpDiag"><a:fgClr><a:schemeClr val="accent1"/></a:fgClr></a:pattFill>"#.into(),
        format!(r#"{}{}<a:effectLst><a:outerShdw blurRad="127000" dist="76200" dir="2700000">{black}</a:outerShdw></a:effectLst>"#, preset("roundRect"), solid("FFFFEE")),
        format!(r#"{}{}<a:effectLst><a:glow rad="101600"><a:schemeClr val="accent2"/></a:glow></a:effectLst>"#, preset("cube"), solid("accent1")),
        ring.to_owned() + &solid("accent2"),
    ];
    let shapes = (0..6)
        .map(|n| shape(2, [20 + n % 3 * 155, 20 + n / 3 * 125, 125, 100], &looks[n as usize], ""));
    assert_looks("fills", Draft::of(&shapes.collect::<String>()), &[]);
}

#[test]
fn pictures_are_cropped_masked_turned_tiled_and_recoloured() {
    let changes = [
        ("</a:blip>", r#"</a:blip><a:srcRect l="25000" b="25000"/>"#.to_owned()),
        ("</a:xfrm>", format!("</a:xfrm>{}<a:ln w=\"38100\">{}</a:ln>", preset("ellipse"), solid("000000"))),
        ("<a:xfrm>", r#"<a:xfrm rot="900000" flipV="1">"#.into()),
        ("</a:blip>", "</a:blip><a:tile/>".into()),
        ("</a:blip>", "<a:grayscl/></a:blip>".into()),
        ("</a:blip>", r#"<a:clrChange><a:clrFrom><a:srgbClr val="FFFFFF"/></a:clrFrom><a:clrTo><a:srgbClr val="FFFFFF"><a:alpha val="0"/></a:srgbClr></a:clrTo></a:clrChange><a:alphaModFix amt="50000"/></a:blip>"#.into()),
    ];
    let pictures = (0..).zip(changes).map(|(n, (from, to))| {
        picture(3, [30 + n % 3 * 155, 20 + n / 3 * 125, 100, 100], "a.png").replace(from, &to)
    });
    let shapes = shape(2, [0, 0, 480, 270], &solid("FFE9A8"), "") + &pictures.collect::<String>();
    assert_looks("pictures", Draft::of(&shapes).with("image", "a.png", quarters()), &[]);
}
