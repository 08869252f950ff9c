//! The files as other programs see them.

use std::path::Path;
use std::process::Command;

use image::{RgbaImage, imageops};
use serde_json::json;
use zhike::deck::View;
use zhike::deck::write::{HandoutPage, Look, handout, paginate, themes};
use zhike::error::Fault;
use zhike::units::{Size, SlideNumber};

use crate::support::*;

const SMALL: Size = Size { width: 320, height: 180 };

/// The share of a coarse picture's pixels that differ visibly.
fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    let [a, b] = [a, b].map(|image| imageops::thumbnail(image, 64, 36));
    let apart =
        a.pixels().zip(b.pixels()).filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > 48));
    apart.count() as f32 / (64.0 * 36.0)
}

#[test]
fn every_theme_is_valid_and_looks_the_same_in_libreoffice() {
    let desk = Desk::new();
    let decks = themes().iter().map(|theme| {
        let look = Look {
            logo: Some(desk.path("tall.bmp")),
            school: "示例学院".into(),
            ai_label: true,
            ..desk.look(&theme.name)
        };
        let (name, bytes) = (&theme.aliases[0], write(&every_layout(), &look));
        desk.validate(&format!("{name}.pptx"), &bytes);
        (name, open(&bytes))
    });
    let decks: Vec<_> = decks.collect();
    desk.libreoffice(
        "pdf",
        &decks.iter().map(|(name, _)| desk.path(&format!("{name}.pptx"))).collect::<Vec<_>>(),
    );
    let mut worst = 0.0_f32;
    for (name, deck) in decks {
        let pdf = desk.path(&format!("converted/{name}.pdf"));
        run(Command::new("pdftoppm")
            .args(["-png", "-scale-to", "320"])
            .arg(pdf)
            .arg(desk.path(name)));
        for page in deck.pages() {
            let theirs =
                image::open(desk.path(&format!("{name}-{:02}.png", page.number.0))).unwrap();
            let ours = deck.draw(page, View::Whole, SMALL).unwrap();
            assert_eq!(ours.warnings, []);
            let apart = difference(&ours.image, &theirs.into_rgba8());
            // Each program lays a chart out in its own way.
            let is_chart = page.number.0 == 9;
            assert!(
                apart < if is_chart { 0.12 } else { 0.05 },
                "{name}, slide {}: {apart}",
                page.number
            );
            worst = worst.max(if is_chart { 0.0 } else { apart });
        }
    }
    println!("largest difference outside charts: {worst}");
}

#[test]
fn python_pptx_finds_native_parts_and_placeholders() {
    let desk = Desk::new();
    let code = "
import io, zipfile
print(slides[3].shapes.title.text, len(slides[3].placeholders), slides[3].slide_layout.name)
print(slides[0].notes_slide.notes_text_frame.text)
print(next(s for s in slides[7].shapes if s.has_table).table.cell(1, 2).text)
chart = next(s for s in slides[8].shapes if s.has_chart).chart
book = zipfile.ZipFile(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
open('book.xlsx', 'wb').write(chart.part.chart_workbook.xlsx_part.blob)
print(chart.series[0].values, b'<v>480</v>' in book.read('xl/worksheets/sheet1.xml'))";
    let (_, printed) = desk.python(&write(&every_layout(), &desk.look("")), code);
    assert_eq!(
        printed,
        "热失控从哪里来 6 多个要点\n同学们好。\n3.7V\n(290.0, 360.0, 480.0, 430.0) True\n"
    );
    desk.validate("checked.xlsx", &std::fs::read(desk.path("book.xlsx")).unwrap());
}

#[test]
fn markup_and_control_characters_stay_text() {
    let (desk, odd) = (Desk::new(), "R&D <草案> \"引号\" {{title}}\u{1}\u{b}\u{ffff}]]>");
    let chart = |kind| json!({ "kind": kind, "categories": [odd.replace("{{title}}", ""), "乙"], "series": [{ "name": odd, "values": [1.5, 2] }] });
    let mut outline = outline(json!([
        { "title": odd, "script": odd },
        { "title": odd, "points": [odd], "table": [[odd, ""], ["", odd]], "chart": chart("pie") },
        { "title": odd, "chart": chart("line") },
    ]));
    outline.title = odd.into();
    let bytes = write(&outline, &Look { teacher: odd.into(), ai_label: true, ..Look::default() });
    desk.validate("odd.pptx", &bytes);
    let deck = open(&bytes);
    assert!(deck.pages()[0].title.starts_with("R&D <草案> \"引号\" {{title}}"));
    assert!(deck.pages()[0].notes.ends_with("{{title}}]]>"));
}

#[test]
fn the_same_outline_gives_the_same_bytes_and_the_label_only_on_request() {
    let look = Look { ai_label: true, ..Look::default() };
    let bytes = write(&lesson(), &look);
    assert!(bytes == write(&lesson(), &look));
    let custom = part(&bytes, "docProps/custom.xml").unwrap();
    let document = roxmltree::Document::parse(&custom).unwrap();
    let property =
        document.descendants().find(|node| node.attribute("name") == Some("AIGC")).unwrap();
    let record: serde_json::Value =
        serde_json::from_str(property.first_element_child().unwrap().text().unwrap()).unwrap();
    assert_eq!((&record["Label"], record.as_object().unwrap().len()), (&json!("1"), 7));
    assert_eq!(part(&write(&lesson(), &Look::default()), "docProps/custom.xml"), None);
}

#[test]
fn every_icon_is_its_own_native_shape() {
    let table = include_str!("../../assets/icons/words.tsv");
    let icon_names = || table.lines().filter_map(|row| row.split('\t').next());
    let slides: Vec<_> = icon_names()
        .map(|name| json!({ "layout": "cover", "title": "图标", "icon": name }))
        .collect();
    let bytes = write(&outline(slides.into()), &Look::default());
    let outlines = (1..=icon_names().count()).map(|number| {
        let slide = part(&bytes, &format!("ppt/slides/slide{number}.xml")).unwrap();
        slide.split("a:custGeom").nth(1).unwrap().to_owned()
    });
    assert_eq!(outlines.collect::<std::collections::BTreeSet<_>>().len(), icon_names().count());
}

fn on_template(desk: &Desk, template: &Path) -> Vec<u8> {
    let look = Look {
        template: Some(template.into()),
        logo: Some(desk.path("wide.jpg")),
        teacher: "主讲教师".into(),
        ..desk.look("")
    };
    let bytes = write(&every_layout(), &look);
    let deck = open(&bytes);
    assert_eq!(deck.pages()[0].title, "新能源汽车电池安全");
    assert_eq!(deck.pages().len(), paginate(&every_layout(), &look).unwrap().len());
    bytes
}

#[test]
fn a_schools_master_is_kept_and_its_slides_are_not() {
    let desk = Desk::new();
    let school = "
deck = Presentation()
deck.slide_master.name = '校模板'
slide = deck.slides.add_slide(deck.slide_layouts[1])
slide.shapes.title.text = '旧的一页'
slide.notes_slide.notes_text_frame.text = '旧的备注'";
    let (template, _) = desk.python(&write(&lesson(), &Look::default()), school);
    let bytes = on_template(&desk, &desk.save("school.pptx", &template));
    desk.validate("on-school.pptx", &bytes);
    let code = "print(deck.slide_master.name, deck.slide_width, any('旧的' in str(p.blob, 'utf8', 'ignore') for p in deck.part.package.iter_parts()))";
    assert_eq!(desk.python(&bytes, code).1, "校模板 9144000 False\n");

    let look = Look { template: Some(desk.path("picture.png")), ..Look::default() };
    assert_eq!(Fault::of(&paginate(&lesson(), &look).unwrap_err()).code, "bad_template");
}

#[test]
#[ignore = "reads ../shared"]
fn shared_every_real_deck_serves_as_a_template() {
    let (desk, folder) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/decks"));
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|e| e == "pptx")).collect();
    assert!(paths.len() > 10);
    for path in paths {
        println!("{}", path.display());
        desk.validate("on-template.pptx", &on_template(&desk, &path));
    }
}

#[test]
fn the_handout_has_each_picture_and_script() {
    let desk = Desk::new();
    let pages = [(1, "R&D <一>", "第一段。\n第二段。"), (3, "三", "")];
    let pages = pages.map(|(number, title, script)| HandoutPage {
        number: SlideNumber(number),
        title: title.into(),
        script: script.into(),
        picture: desk.path("picture.png"),
    });
    handout("课题", pages.into_iter(), &desk.path("made.docx")).unwrap();
    desk.validate("handout.docx", &std::fs::read(desk.path("made.docx")).unwrap());
    let code = "import docx, sys; d = docx.Document(sys.argv[1]); print(len(d.inline_shapes), '|'.join(p.text for p in d.paragraphs))";
    let printed = run(Command::new("python3")
        .args(["-X", "utf8", "-c", code])
        .arg(desk.path("handout.docx")));
    assert_eq!(printed, "2 课题　讲稿|第1页　R&D <一>||第一段。|第二段。|第3页　三|\n");
}
