//! Order, notes, words, content and looks: what the rest of the program learns about a slide.

use zhike::canvas::fonts::Fonts;
use zhike::deck::Page;
use zhike::store::Cache;

use crate::decks::*;

fn titled(title: &str) -> String {
    placeholder("title", &text(2, [20, 10, 440, 50], &[title]))
}

fn notes(body: &str) -> String {
    let page =
        [("hdr", "页眉"), ("dt", "2024/9/1"), ("body", body), ("sldNum", "3"), ("ftr", "页脚")];
    format!(
        "<p:notes>{}</p:notes>",
        tree(&page.map(|(kind, words)| placeholder(kind, &text(2, [0; 4], &[words]))).concat())
    )
}

fn summary(page: &Page) -> (u32, &str, &str, &str) {
    (page.number.0, &page.id, &page.title, &page.notes)
}

#[test]
fn order_and_notes_follow_relationships_and_hidden_slides_keep_their_numbers() {
    let mut draft = Draft::of(&titled("甲"))
        .with("notesSlide", "notesSlide3.xml", notes("甲的讲稿"))
        .slide_with(r#"show="0""#, &titled("隐藏"), "")
        .with("notesSlide", "notesSlide1.xml", notes("不该念"))
        .slide(&titled("丙"))
        .with("notesSlide", "notesSlide2.xml", notes("丙的讲稿"));
    draft.order.reverse();
    let deck = draft.open();
    let pages: Vec<_> = deck.pages().iter().map(summary).collect();
    assert_eq!(pages, [(1, "258", "丙", "丙的讲稿"), (3, "256", "甲", "甲的讲稿")]);
}

#[test]
fn markup_in_a_title_stays_text() {
    let deck = Draft::of(&titled("R&amp;D &lt;草案&gt; &quot;引号&#34;&#x7;")).open();
    assert_eq!(deck.pages()[0].title, "R&D <草案> \"引号\"");
}

#[test]
fn columns_are_read_in_turn_without_footers_addresses_or_code() {
    let slide = |title| {
        text(3, [260, 70, 200, 30], &["右栏标题"])
            + &text(4, [260, 110, 200, 90], &["详见 https://example.com/a", "int x = f(1);"])
            + &text(5, [20, 110, 200, 90], &["左栏正文"])
            + &text(6, [20, 70, 200, 30], &["左栏标题"])
            + &text(7, [20, 242, 200, 26], &["某某职业学院"])
            + &text(8, [420, 242, 50, 26], &["12"])
            + &placeholder("ftr", &text(9, [200, 200, 200, 26], &["页脚"]))
            + &titled(title)
    };
    let deck = Draft::of(&slide("用电")).slide(&slide("二")).slide(&slide("三")).open();
    let page = &deck.pages()[0];
    assert_eq!(
        page.text,
        ["左栏标题", "左栏正文", "右栏标题", "详见 https://example.com/a", "int x = f(1);"]
    );
    assert_eq!(page.read_aloud, "用电。\n左栏标题。\n左栏正文。\n右栏标题。\n详见。");
}

#[test]
fn content_is_where_the_words_are_even_outside_their_box() {
    let band = shape(3, [0, 250, 480, 20], &solid("accent1"), "");
    let bottom = |place, lines| {
        let deck = Draft::of(&(text(2, place, lines) + &band)).open();
        deck.pages()[0].content.iter().map(|area| area.bottom * 270.0).fold(0.0, f32::max)
    };
    assert!((40.0..48.0).contains(&bottom([20, 20, 400, 245], &["一行"])));
    assert!((255.0..270.0).contains(&bottom([20, 200, 400, 20], &["一", "二", "三"])));
}

#[test]
fn a_look_changes_with_its_own_slide_picture_and_master_but_not_with_notes_or_place() {
    let draft = |title, words, bytes: &[u8]| {
        Draft::of(&titled(title))
            .with("notesSlide", "notes.xml", notes(words))
            .slide(&picture(2, [0, 0, 90, 90], "a.png"))
            .with("image", "a.png", bytes)
    };
    let looks = |draft: &Draft| {
        draft.open().pages().iter().map(|page| page.look.clone()).collect::<Vec<_>>()
    };
    let mut base = draft("甲", "一", b"1");
    let before = looks(&base);
    let changed =
        |draft: &Draft| looks(draft).iter().map(|look| !before.contains(look)).collect::<Vec<_>>();
    assert_eq!(changed(&draft("甲", "二", b"1")), [false, false]);
    assert_eq!(changed(&draft("乙", "一", b"1")), [true, false]);
    assert_eq!(changed(&draft("甲", "一", b"2")), [false, true]);
    base.order.reverse();
    assert_eq!(changed(&base), [false, false]);
    base.master = shape(2, [0, 0, 9, 9], "", "");
    assert_eq!(changed(&base), [true, true]);
}

#[test]
fn stand_ins_break_lines_where_the_real_fonts_do() {
    // After one Han character, nine ems hold nine more, or 18 digits of 宋体, or 15 of 微软雅黑.
    for (family, character, fit) in
        [("宋体", "国", 9), ("等线", "国", 9), ("宋体", "0", 18), ("微软雅黑", "0", 15)]
    {
        let lines = |count: usize| {
            let font = format!(r#"<a:latin typeface="{family}"/><a:ea typeface="{family}"/>"#);
            let words = run(r#"sz="2000""#, &font, &format!("国{}", character.repeat(count)));
            let deck = Draft::of(&shape(
                2,
                [0, 50, 200, 100],
                "",
                &format!(r#"<a:bodyPr lIns="0" rIns="0"/><a:p>{words}</a:p>"#),
            ))
            .open();
            let area = deck.pages()[0].content[0];
            ((area.bottom - area.top) * 270.0 / 24.0).round()
        };

        assert_eq!((lines(fit), lines(fit + 1)), (1.0, 2.0), "{family}");
    }
}

#[test]
fn an_installed_font_is_used_and_its_folder_is_scanned_once() {
    let folder = tempfile::tempdir().unwrap();
    let (fonts, cache) = (folder.path().join("fonts"), Cache::new(folder.path().join("cache")));
    let advance = || {
        let typeface =
            Fonts::in_folders(vec![fonts.clone()], &cache).typeface("校徽体", false, false);
        (typeface.glyph_or_mark('i').advance * 100.0).round()
    };
    assert_eq!(advance(), 28.0);
    // The embedded monospaced font, under another name.
    let mut font =
        zstd::decode_all(&include_bytes!("../../assets/fonts/latin-mono.zst")[..]).unwrap();
    let entry = font.windows(4).position(|tag| tag == b"name").unwrap();
    let table = u32::from_be_bytes(font[entry + 8..entry + 12].try_into().unwrap()) as usize;
    let records = [0, 2, 30, 3, 1, 0x409, 1, 6, 0, 3, 1, 0x409, 6, 6, 0];
    let names: Vec<u8> =
        records.into_iter().chain("校徽体".encode_utf16()).flat_map(u16::to_be_bytes).collect();
    font[table..table + names.len()].copy_from_slice(&names);
    zhike::store::write(&fonts.join("a.ttf"), &font).unwrap();
    assert_eq!(advance(), 60.0);
    let indexes = || {
        std::fs::read_dir(cache.folder("fonts"))
            .unwrap()
            .map(|e| e.unwrap().metadata().unwrap().modified().unwrap())
            .max()
    };
    let written = indexes();
    assert_eq!((advance(), indexes()), (60.0, written));
}
