//! Small edits are noticed and kept, and the rounding of another program is not taken for one.

use serde_json::json;
use zhike::deck::write::{Fingerprint, Look, Theme, merge, pptx, themes};
use zhike::outline::{Outline, Slide};

use crate::case::Case;
use crate::support::*;

const EDITS: &str = "
from lxml import etree
from pptx.enum.text import MSO_ANCHOR
shape(2, '电池的组成').text_frame.margin_left = 180000
named(4, '卡片 1').adjustments[0] = 0.3
shape(5, '绝缘手套').text_frame.vertical_anchor = MSO_ANCHOR.BOTTOM
named(8, '表格 1').table.cell(2, 1)._tc.tcPr[3].set('w', '38100')
named(9, '图表 1').chart.value_axis.maximum_scale = 900
etree.SubElement(named(11, '图片 1')._element.blipFill[0], '{%s}grayscl' % deck.element.nsmap['a'])
field = shape(14, '先防护').text_frame.paragraphs[0].add_run()._r
field.tag = field.tag[:-1] + 'fld'
field.attrib.update({'id': '{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}', 'type': 'slidenum'})";

fn another_lesson() -> Vec<(u32, Slide)> {
    vec![(400, Slide { title: "全新的课".into(), ..Slide::default() })]
}

/// The slides that count as edited, which are those that the outline cannot simply remove.
fn edited_slides(base: &Fingerprint, deck: &[u8], look: &Look) -> Vec<u32> {
    let emptied = pptx(&lesson(), &another_lesson(), look).unwrap();
    let conflicts = merge(base, deck, &emptied, None).unwrap().err().unwrap_or_default();
    conflicts.iter().map(|conflict| conflict.slide.unwrap().0).collect()
}

#[test]
fn small_edits_outlast_new_words_and_a_new_theme() {
    let mut case = Case::new(every_layout(), EDITS);
    assert_eq!(edited_slides(&case.base, &case.edited, &case.look), [2, 4, 5, 8, 9, 11, 14]);
    case.look.theme = "校园".into();
    case.look.presenter = true;
    case.slide(2).points[0] = "说出动力电池的组成和作用".into();
    case.slide(8).table[1][1] = "3.3V".into();
    let merged = case.merge(None).unwrap();
    case.desk.validate("merged.pptx", &merged);
    let code = "
table = named(8, '表格 1').table
print(shape(2, '和作用').text_frame.margin_left, named(4, '卡片 1').adjustments[0])
print(shape(5, '绝缘手套')._element.txBody[0].get('anchor'), table.cell(1, 1).text)
print(table.cell(2, 1)._tc.tcPr[3].get('w'), named(9, '图表 1').chart.value_axis.maximum_scale)
print('grayscl' in named(11, '图片 1')._element.xml, 'slidenum' in shape(14, '先防护')._element.xml)";
    assert_eq!(case.desk.python(&merged, code).1, "180000 0.3\nb 3.3V\n38100 900.0\nTrue True\n");

    case.slide(9).chart.as_mut().unwrap().series[0].values[0] = 295.0;
    assert_eq!(case.conflicts(), [(Some(9), "正文里的“图表 1”".into())]);
}

#[test]
fn rows_and_chart_lettering_count_too() {
    let edits = "
rows = named(8, '表格 1').table.rows
rows[1].height, rows[2].height = rows[1].height + 90000, rows[2].height - 90000
named(9, '图表 1').chart.category_axis.tick_labels.font.size = 177800";
    let case = Case::new(every_layout(), edits);
    assert_eq!(edited_slides(&case.base, &case.edited, &case.look), [8, 9]);
}

#[test]
fn margins_that_the_teacher_left_alone_follow_the_words() {
    let mut case = Case::new(lesson(), "run(2, '插头松动').font.italic = True");
    case.slide(2).points[2] = "接触不良：插头松动以后接触电阻变大，接头处就会发热".into();
    let code = "print(shape(2, '插头松动').text_frame.margin_right)";
    let [before, merged, fresh] =
        [case.edited.clone(), case.merge(None).unwrap(), case.generated()]
            .map(|deck| case.desk.python(&deck, code).1);
    assert!(merged == fresh && fresh != before, "{before} {merged} {fresh}");
}

fn with_every_chart() -> Outline {
    let series = |name| json!({ "name": name, "values": [1200.5, 800.25, 300] });
    let chart = |kind, category: &str, series| {
        let categories = ["甲", "乙", "丙"].map(|name| format!("{category}{name}"));
        json!({ "title": kind, "chart": { "kind": kind, "categories": categories, "series": series } })
    };
    let charts = json!([
        chart("pie", "", vec![series("产量")]),
        chart("line", "", vec![series("产量"), series("销量")]),
        chart("bar", "名字很长很长很长很长的车间", vec![series("产量"), series("销量")]),
    ]);
    let mut all = every_layout();
    all.slides.extend(outline(charts).slides);
    all
}

#[test]
fn saving_in_libreoffice_is_no_edit_in_any_light_theme() {
    let desk = Desk::new();
    let written = |(index, theme): (usize, &Theme)| {
        let look = Look { presenter: index % 2 == 1, ..desk.look(&theme.name) };
        let (name, bytes) = (format!("{index}.pptx"), write(&with_every_chart(), &look));
        desk.save(&name, &bytes);
        (name, Fingerprint::of(&bytes).unwrap(), look)
    };
    // LibreOffice 7.4 drops a dark master's colour map, and so really does recolour its cards.
    let light = themes().iter().filter(|theme| theme.name != "科技");
    let decks: Vec<_> = light.enumerate().map(written).collect();
    desk.libreoffice("pptx", &decks.iter().map(|(name, ..)| desk.path(name)).collect::<Vec<_>>());
    let edited = decks.iter().map(|(name, base, look)| {
        edited_slides(base, &std::fs::read(desk.path("converted").join(name)).unwrap(), look)
    });
    assert_eq!(edited.collect::<Vec<_>>(), [[0; 0]; 6]);
}

#[test]
fn a_stored_fingerprint_without_details_still_tells_edits() {
    let record = include_str!("../cli/format-1/用电/lesson.json");
    let record: serde_json::Value = serde_json::from_str(record).unwrap();
    let base = serde_json::from_value(record["deck"]["fingerprint"].clone()).unwrap();
    let (desk, deck) = (Desk::new(), include_bytes!("../cli/format-1/用电/ppt/用电.pptx"));
    let look = desk.look("校园");
    assert_eq!(edited_slides(&base, deck, &look), [1], "only the cover's title was retyped");
    let moved = desk.python(deck, "named(2, '卡片 1').left = 0").0;
    assert_eq!(edited_slides(&base, &moved, &look), [1, 2]);
}
