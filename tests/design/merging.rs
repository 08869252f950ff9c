//! The outline changes after the teacher has edited the deck in another program.

use zhike::deck::Page;
use zhike::deck::write::{Fingerprint, Look, Side, merge};
use zhike::outline::Slide;

use crate::case::Case;
use crate::support::*;

fn pages(bytes: &[u8]) -> Vec<Page> {
    open(bytes).pages().to_vec()
}

fn titles(bytes: &[u8]) -> Vec<String> {
    pages(bytes).into_iter().map(|page| page.title).collect()
}

fn new_slide(title: &str) -> Slide {
    Slide {
        title: title.into(),
        points: vec!["一".into(), "二".into()],
        script: "新讲稿。".into(),
        ..Slide::default()
    }
}

const MANY_EDITS: &str = "
from pptx.dml.color import RGBColor
retype(2, '一个插线板', '一只插线板')
run(2, '危险从哪里来').font.color.rgb = RGBColor(255, 0, 0)
run(3, '3000W').font.italic = True
slides[4].shapes.add_picture('picture.png', 100000, 100000)
slides[5].notes_slide.notes_text_frame.text = '老师的备注'
shape(7, '再求助').left = 1234440
insert(4, '老师加的一页')
move(10, 9)
delete(5)";

fn every_edit_survives(mut case: Case) -> (Case, Vec<u8>) {
    case.slide(2).title = "危险的来源".into();
    case.slide(2).points.push("老化：用得太久".into());
    case.slide(2).script = "大纲的新讲稿。".into();
    case.slide(3).points[1] = "电水壶1800W + 电吹风1200W = 3000瓦".into();
    case.slide(3).points.rotate_right(1);
    case.slide(5).points.remove(0);
    case.slide(6).points[0] = "断电：关掉总开关".into();
    case.slide(7).points[1] = "再求助：立即拨打120".into();
    case.slides.insert(7, (266, new_slide("大纲加的一页")));
    case.slides.pop();
    case.slides.push((300, new_slide("新的结尾")));
    let merged = case.merge(None).unwrap();
    let all = pages(&merged);
    let order = [
        "宿舍用电安全",
        "危险的来源",
        "算一算：插线板能带多少",
        "老师加的一页",
        "给电池充电的三个习惯",
        "电器起火怎么办",
        "有人触电怎么办",
        "大纲加的一页",
        "今晚就做的宿舍自查",
        "逃生时记住这几条",
        "新的结尾",
    ];
    assert_eq!(titles(&merged), order);
    let ids: Vec<_> = all.iter().map(|page| page.id.as_str()).collect();
    assert_eq!(ids, ["256", "257", "258", "301", "260", "261", "262", "266", "264", "263", "300"]);
    assert!(
        all[1].steps.len() == 5
            && all[1].steps[0].contains("一只插线板")
            && all[1].steps[4].contains("老化"),
        "{:?}",
        all[1].steps
    );
    assert_eq!(
        [&all[1].notes, &all[5].notes, &all[7].notes],
        ["大纲的新讲稿。", "老师的备注", "新讲稿。"]
    );
    assert!(all[4].steps.len() == 2 && all[5].steps[0].contains("总开关"));
    let code = "print(run(2, '来源').font.color.rgb, run(3, '3000瓦').font.italic, bool(run(3, '13.6A').font.italic), pictures(5), shape(7, '立即').left)";
    assert_eq!(case.desk.python(&merged, code).1, "FF0000 True False 1 1234440\n");
    (case, merged)
}

#[test]
fn edits_of_different_things_all_survive() {
    let (mut case, merged) = every_edit_survives(Case::new(lesson(), MANY_EDITS));
    case.desk.validate("merged.pptx", &merged);

    (case.base, case.edited) = (Fingerprint::of(&case.generated()).unwrap(), merged);
    case.look.theme = "科技".into();
    case.look.ai_label = true;
    let restyled = case.merge(None).unwrap();
    case.desk.validate("restyled.pptx", &restyled);
    assert_eq!(titles(&restyled), titles(&case.edited));
    assert!(pages(&restyled)[1].steps[0].contains("一只插线板"));
    assert!(part(&restyled, "docProps/custom.xml").unwrap().contains("AIGC"));
    let code = "print(len(deck.slide_masters), '科技' in str(deck.slide_master.part.rels['rId6'].target_part.blob, 'utf8'), pictures(5))";
    assert_eq!(case.desk.python(&restyled, code).1, "1 True 1\n");
}

#[test]
fn edits_survive_when_libreoffice_has_saved_the_deck() {
    every_edit_survives(Case::new(lesson(), MANY_EDITS).saved_by_libreoffice());
}

#[test]
fn saving_alone_is_no_edit() {
    for mut case in
        [Case::new(every_layout(), ""), Case::new(every_layout(), "").saved_by_libreoffice()]
    {
        case.look.theme = "党政红".into();
        case.slide(8).table[1][1] = "3.3V".into();
        case.slide(9).chart.as_mut().unwrap().series[0].values[0] = 295.0;
        case.slide(11).image = Some("wide.jpg".into());
        let (merged, fresh) = (open(&case.merge(None).unwrap()), open(&case.generated()));
        for (ours, theirs) in merged.pages().iter().zip(fresh.pages()) {
            let size = zhike::units::Size { width: 240, height: 135 };
            let [a, b] = [(&merged, ours), (&fresh, theirs)]
                .map(|(deck, page)| deck.draw(page, zhike::deck::View::Whole, size).unwrap().image);
            let apart = a.iter().zip(b.iter()).filter(|(a, b)| a.abs_diff(**b) > 40).count();
            assert!(apart < 200 && ours.steps == theirs.steps, "slide {}: {apart}", ours.number);
        }
        case.slides = vec![(400, new_slide("全新的课"))];
        assert_eq!(titles(&case.merge(None).unwrap()), ["全新的课"]);
    }
}

#[test]
fn two_edits_of_one_thing_conflict_until_a_side_is_preferred() {
    let edits = "
retype(2, '危险从', '隐患从')
retype(3, '已经超载', '严重超载')
slides[3].notes_slide.notes_text_frame.text = '老师的备注'
run(5, '充满就拔').font.underline = True
retype(7, '有人', '同学')
delete(6)";
    let mut case = Case::new(lesson(), edits);
    case.slide(2).title = "危险的来源".into();
    case.slide(3).points[2] = "电流太大".into();
    case.slide(4).script = "大纲的讲稿".into();
    case.slide(6).points.pop();
    case.slide(7).title = "同学触电怎么办".into();
    case.slides.remove(4);
    let mut conflicts = case.conflicts();
    conflicts.sort();
    let expected = [
        (2, "标题"),
        (3, "正文“220V电压下，电流约13.6A，严重超”"),
        (4, "备注里的讲稿"),
        (5, "大纲里已删去、课件里却改过的这一页"),
        (5, "课件里已删去、大纲里却改过的这一页"),
    ];
    assert_eq!(conflicts, expected.map(|(slide, what)| (Some(slide), what.to_owned())));
    let words = |bytes: &[u8]| {
        pages(bytes)
            .into_iter()
            .map(|page| (page.title, page.steps, page.notes))
            .collect::<Vec<_>>()
    };
    assert_eq!(words(&case.merge(Some(Side::Edited)).unwrap()), words(&case.edited));
    assert_eq!(words(&case.merge(Some(Side::Generated)).unwrap()), words(&case.generated()));
}

#[test]
fn the_order_and_the_master_can_conflict_too() {
    let mut case = Case::new(lesson(), "move(2, 3)\ndeck.slide_layouts[1].shapes[0].left = 0");
    case.slide(9).title = "自查".into();
    assert_eq!(
        case.desk
            .python(&case.merge(None).unwrap(), "print(deck.slide_layouts[1].shapes[0].left)")
            .1,
        "0\n"
    );
    case.slides.swap(5, 6);
    case.look.theme = "校园".into();
    assert_eq!(case.conflicts(), [(None, "母版".into()), (None, "幻灯片的顺序".into())]);
}

#[test]
fn a_deleted_point_stays_deleted_and_takes_its_click_along() {
    let mut case =
        Case::new(lesson(), "gone = shape(8, '走楼梯')._element\ngone.getparent().remove(gone)");
    case.slide(8).points[0] = "开门之前先试温度".into();
    let merged = case.merge(None).unwrap();
    case.desk.validate("merged.pptx", &merged);
    assert_eq!(
        pages(&merged)[7].steps,
        ["开门之前先试温度", "压低身体，沿着疏散标志走", "出来以后，不要返回拿东西"]
    );
}

#[test]
fn a_new_template_replaces_the_master_and_the_slide_size() {
    let mut case = Case::new(lesson(), "retype(2, '一个插线板', '一只插线板')");
    case.look.template = Some(
        case.desk.save("school.pptx", &case.desk.python(&case.edited, "deck = Presentation()").0),
    );
    let merged = case.merge(None).unwrap();
    case.desk.validate("merged.pptx", &merged);
    assert_eq!(open(&merged).size(), open(&case.generated()).size());
    assert!(pages(&merged)[1].steps[0].contains("一只插线板"));
}

#[test]
fn a_broken_deck_is_an_error_and_not_an_empty_one() {
    let generated = write(&lesson(), &Look::default());
    let error = merge(
        &Fingerprint::of(&generated).unwrap(),
        &generated[..5000],
        &generated,
        Some(Side::Edited),
    )
    .unwrap_err();
    assert_eq!(zhike::error::Fault::of(&error).code, "bad_deck");
}

/// A crash between saving the merged deck and saving its base makes the same merge run again.
#[test]
fn merging_twice_changes_nothing() {
    let (mut case, merged) = every_edit_survives(Case::new(lesson(), MANY_EDITS));
    let original = std::mem::take(&mut case.edited);
    for (theme, first) in [("", Some(merged)), ("工匠", None)] {
        (case.look.theme, case.edited) = (theme.into(), original.clone());
        case.edited = first.unwrap_or_else(|| case.merge(None).unwrap());
        let again = case.merge(None).unwrap();
        assert!(
            Fingerprint::of(&again).unwrap() == Fingerprint::of(&case.edited).unwrap(),
            "{theme}"
        );
    }
}

#[test]
fn what_an_interrupted_merge_added_is_not_added_again() {
    let mut case = Case::new(lesson(), "retype(3, '已经超载', '严重超载')");
    case.slides.insert(4, (10_000, new_slide("大纲加的一页")));
    case.slide(9).points.push("关好房门".into());
    case.edited = case.merge(None).unwrap();
    case.slide(2).title = "又改了一次".into();
    let all = pages(&case.merge(None).unwrap());
    assert_eq!((all.len(), all[1].title.as_str(), all[8].steps.len()), (11, "又改了一次", 5));
    assert!(all[2].steps[2].contains("严重超载"));
}

#[test]
fn an_edited_point_takes_its_words_and_colour_into_a_new_arrangement() {
    let edits = "from pptx.dml.color import RGBColor\nretype(2, '电器太多', '电器过多')\nrun(2, '插头松动').font.color.rgb = RGBColor(255, 0, 0)";
    let mut case = Case::new(lesson(), edits);
    case.slide(2).points.push("老化：用得太久".into());
    let merged = case.merge(None).unwrap();
    let steps = &pages(&merged)[1].steps;
    assert_eq!(
        [&steps[0], &steps[2]],
        ["过载：一个插线板带的电器过多", "接触不良：插头松动，接头处发热"]
    );
    let code = "print(run(2, '插头').font.color.rgb, run(2, '插头').font.size == run(2, '接触').font.size == run(2, '太久').font.size)";
    assert_eq!(case.desk.python(&merged, code).1, "FF0000 True\n");
}
