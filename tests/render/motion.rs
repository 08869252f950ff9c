//! Click animations as steps, and clips.

use image::codecs::gif::GifEncoder;
use image::{Frame, RgbaImage};
use zhike::deck::{Deck, View};

use crate::decks::*;

fn effect(class: &str, id: u32, portion: &str) -> String {
    format!(
        r#"<p:par><p:cTn presetClass="{class}"><p:childTnLst><p:animMotion path="M 0 0 L 0.5 0 E"><p:cBhvr><p:tgtEl><p:spTgt spid="{id}">{portion}</p:spTgt></p:tgtEl></p:cBhvr></p:animMotion></p:childTnLst></p:cTn></p:par>"#
    )
}

fn range(kind: &str, start: usize, end: usize) -> String {
    format!(r#"<p:txEl><p:{kind} st="{start}" end="{end}"/></p:txEl>"#)
}

/// The effects that play by themselves, then those of each click.
fn timing(automatic: &str, clicks: &[String]) -> String {
    let group = |start: &str, effects: &str| {
        format!(
            r#"<p:par><p:cTn><p:stCondLst><p:cond delay="indefinite"/>{start}</p:stCondLst><p:childTnLst>{effects}</p:childTnLst></p:cTn></p:par>"#
        )
    };
    let groups = group(r#"<p:cond evt="onBegin"/>"#, automatic)
        + &clicks.iter().map(|effects| group("", effects)).collect::<String>();
    format!(
        r#"<p:timing><p:seq><p:cTn nodeType="mainSeq"><p:childTnLst>{groups}</p:childTnLst></p:cTn></p:seq></p:timing>"#
    )
}

/// Three paragraphs in rows 0 to 2, a box in row 3 and a group in row 4. A row is 54 points high.
fn animated(timing: &str) -> Draft {
    let words = ["第一点", "第二点", "第三点"]
        .map(|line| format!("<a:p>{}</a:p>", run(r#"sz="4500""#, "", line)))
        .concat();
    let shapes = shape(2, [0, 0, 200, 162], "", &format!(r#"<a:bodyPr tIns="0"/>{words}"#))
        + &shape(3, [10, 170, 100, 40], &solid("accent1"), "")
        + &group(4, [10, 220, 100, 40], "", "", &text(5, [0, 0, 100, 100], &["组内"]));
    Draft::default().slide_with("", &shapes, timing)
}

/// For each row: `x` if it has ink on the left, `>` if on the right.
fn rows(deck: &Deck, view: View) -> String {
    let image = deck.draw(&deck.pages()[0], view, SIZE).unwrap().image;
    let inked = |row: u32| {
        image
            .enumerate_pixels()
            .find(|(_, y, pixel)| y / 54 == row && pixel[0] < 128)
            .map(|(x, ..)| x)
    };
    (0..5).map(|row| inked(row).map_or('.', |x| if x < 240 { 'x' } else { '>' })).collect()
}

fn show(deck: &Deck) -> Vec<String> {
    (0..=deck.pages()[0].steps.len()).map(|clicks| rows(deck, View::After(clicks))).collect()
}

#[test]
fn shapes_and_paragraphs_enter_leave_and_move_click_by_click() {
    let clicks = [
        effect("entr", 2, &range("pRg", 2, 2)),
        effect("emph", 3, ""),
        effect("entr", 4, "") + &effect("entr", 2, &range("pRg", 1, 1)),
        effect("entr", 99, ""),
        effect("path", 3, ""),
        effect("exit", 2, ""),
    ];
    let deck = animated(&timing(&effect("entr", 3, ""), &clicks)).open();
    assert_eq!(deck.pages()[0].steps, ["第三点", "第二点\n组内", "", ""]);
    assert_eq!(show(&deck), ["x..x.", "x.xx.", "xxxxx", "xxx>x", "...>x"]);
    assert_eq!(rows(&deck, View::Whole), "xxxxx");
    assert_eq!(deck.pages()[0].read_aloud, "第一点。\n第三点。\n第二点。\n组内。");
}

#[test]
fn wps_names_paragraphs_by_characters_even_after_the_text_has_changed() {
    for ranges in [[(4, 8), (8, 12)], [(5, 6), (6, 30)], [(1, 1), (2, 2)]] {
        let clicks = ranges.map(|(start, end)| effect("entr", 2, &range("charRg", start, end)));
        assert_eq!(
            show(&animated(&timing("", &clicks)).open()),
            ["x..xx", "xx.xx", "xxxxx"],
            "{ranges:?}"
        );
    }
}

#[test]
fn headings_are_read_with_the_lists_that_appear_under_them() {
    let column = |id, x, heading, item| {
        text(id, [x, 70, 200, 30], &[heading]) + &text(id + 1, [x, 150, 200, 30], &[item])
    };
    let shapes = column(2, 20, "可以使用", "台灯") + &column(4, 120, "不要使用", "电炉");
    let clicks = [effect("entr", 3, ""), effect("entr", 5, "")];
    let deck = Draft::default().slide_with("", &shapes, &timing("", &clicks)).open();
    assert_eq!(deck.pages()[0].read_aloud, "可以使用。\n台灯。\n不要使用。\n电炉。");
}

#[test]
fn what_comes_and_goes_in_one_click_is_still_seen() {
    let deck = animated(&timing("", &[effect("entr", 3, "") + &effect("exit", 3, "")])).open();
    assert_eq!(show(&deck), ["xxx.x", "xxxxx", "xxx.x"]);
}

#[test]
fn any_timing_gives_steps_that_can_be_drawn_in_any_order() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        let mut effects = || -> String {
            let effects = (0..random.usize(..4)).map(|_| {
                let (start, end) = (random.usize(..14), random.usize(..14));
                let portions = [
                    String::new(),
                    "<p:bg/>".into(),
                    range("pRg", start / 4, end / 4),
                    range("charRg", start, end),
                ];
                effect(
                    ["entr", "exit", "path", "emph"][random.usize(..4)],
                    random.u32(1..7),
                    &portions[random.usize(..4)],
                )
            });
            effects.collect()
        };
        let deck = animated(&timing(&effects(), &[effects(), effects(), effects()])).open();
        let page = &deck.pages()[0];
        let draw = |clicks| deck.draw(page, View::After(clicks), SIZE).unwrap().image;
        let last = draw(usize::MAX);
        draw(0);
        assert!(page.steps.len() <= 12 && draw(page.steps.len()) == last);
    }
}

fn gif(frames: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let frames =
        (0..frames).map(|n| Frame::new(RgbaImage::from_pixel(4, 4, [0, n * 90, 0, 255].into())));
    GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();
    bytes
}

#[test]
fn videos_and_moving_gifs_are_clips_and_the_rest_is_a_warning() {
    let media = |id, place, kind: &str| {
        picture(id, place, "a.png").replace("<p:nvPr/>", &format!("<p:nvPr>{kind}</p:nvPr>"))
    };
    let shapes = picture(2, [0, 0, 120, 54], "moving.gif")
        + &picture(3, [0, 54, 120, 54], "still.gif")
        + &media(4, [0, 108, 120, 54], r#"<a:videoFile r:link="film.mp4"/>"#)
        + &media(5, [240, 0, 50, 50], r#"<a:videoFile r:link="far"/>"#)
        + &media(6, [300, 0, 50, 50], r#"<a:audioFile r:link="far"/>"#)
        + &picture(7, [0, 216, 120, 54], "moving.gif")
        + &text(8, [0, 216, 120, 54], &["盖在上面"]);
    let deck = Draft::default()
        .slide_with("", &shapes, &timing("", &[effect("entr", 4, "")]))
        .with("image", "a.png", quarters())
        .with("image", "moving.gif", gif(2))
        .with("image", "still.gif", gif(1))
        .with("video", "film.mp4", "the film")
        .link("far", "video", "file:///D:/film.mp4")
        .open();
    let clips = &deck.pages()[0].clips;
    let summary: Vec<_> = clips
        .iter()
        .map(|clip| (clip.looping, clip.step, clip.area.top, clip.area.right))
        .collect();
    assert_eq!(summary, [(true, 0, 0.0, 0.25), (false, 1, 0.4, 0.25)]);
    assert_eq!(deck.clip(&clips[1]).unwrap(), b"the film");
    assert_eq!(
        (rows(&deck, View::Whole), rows(&deck, View::After(1))),
        ("xxx.x".into(), ">xx.x".into())
    );
    let warnings: Vec<String> = deck.warnings().iter().map(ToString::to_string).collect();
    assert_eq!(warnings.len(), 3);
    assert_eq!(warnings[0], "第1页：“图片 5”没有播放：视频只是链接，没有存在课件里");
}
