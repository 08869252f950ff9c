//! What must hold for any animation, whether a seeded test or the fuzzer thinks of it.

use kurbo::{Affine, Size, Vec2};

use super::{Action, Element, Portion, Shape, Timeline, effects};
use crate::deck::pptx::shapes::Frame;

/// Four paragraphs, one of them empty, in a shape; a picture; and a shape in group 4.
const SHAPES: [(&[usize], &str); 3] = [
    (
        &[2],
        "<sp><txBody><p><r><t>一</t></r></p><p/><p><r><t>𠮷a</t></r><br/></p><p><r><t>bc</t></r></p></txBody></sp>",
    ),
    (&[3], "<pic/>"),
    (&[4, 5], "<sp><txBody><p><r><t>组内</t></r></p></txBody></sp>"),
];

/// A slide's XML with one effect for every five bytes, so that any change to them is well formed.
pub fn slide(choices: &[u8]) -> String {
    let group = |&[start, class, id, from, to]: &[u8; 5]| {
        let range =
            |kind| format!(r#"<txEl><{kind} st="{}" end="{}"/></txEl>"#, from % 12, to % 12);
        let portion = match id / 8 % 4 {
            0 => String::new(),
            1 => "<bg/>".into(),
            2 => range("pRg"),
            _ => range("charRg"),
        };
        let start =
            ["", r#"<cond delay="indefinite"/>"#, r#"<cond evt="onBegin"/>"#][start as usize % 3];
        let class = ["entr", "exit", "path", "emph"][class as usize % 4];
        format!(
            r#"<par><cTn><stCondLst>{start}</stCondLst><cTn presetClass="{class}"><animMotion path="M 0 0 L 0.{from} -0.{to} E"><spTgt spid="{}">{portion}</spTgt></animMotion></cTn></cTn></par>"#,
            2 + id % 8 % 5
        )
    };
    let groups: String = choices.as_chunks().0.iter().map(group).collect();
    format!(
        r#"<sld><timing><cTn nodeType="mainSeq"><childTnLst>{groups}</childTnLst></cTn></timing></sld>"#
    )
}

/// The number of steps, unless the slide is refused.
pub fn check(slide: &[u8]) -> Option<usize> {
    let parse = |xml: &[u8]| Element::parse(xml, &|_| None).ok();
    let slide = parse(slide)?;
    let elements = SHAPES.map(|(_, xml)| parse(xml.as_bytes()).expect("a constant"));
    let shapes = SHAPES.iter().zip(&elements).map(|((ids, _), element)| Shape {
        lineage: vec![element],
        ids: ids.to_vec(),
        frame: Frame { size: Size::ZERO, place: Affine::IDENTITY },
        text_frame: None,
        group_fill: None,
    });
    let timeline = Timeline::of(&slide, &shapes.collect::<Vec<_>>()).ok()?;

    let changes = || timeline.changes.values().flatten();
    assert!(changes().count() <= effects(&slide).count());
    assert!(changes().all(|change| change.step <= timeline.clicks));
    assert!((1..=timeline.clicks).all(|step| changes().any(|c| c.step == step)), "an idle step");
    assert!(!changes().any(|c| matches!(&c.portion, Portion::Paragraphs(none) if none.is_empty())));
    for (ids, _) in SHAPES {
        [None, Some(0), Some(2), Some(3)].into_iter().for_each(|at| follow(&timeline, ids, at));
    }
    Some(timeline.clicks)
}

/// What is spoken of as entering is what is drawn, and nothing vanishes or moves without cause.
fn follow(timeline: &Timeline, ids: &[usize], paragraph: Option<usize>) {
    let state = |clicks| timeline.state(ids, paragraph, clicks);
    let states: Vec<_> = (0..=timeline.clicks).map(state).collect();
    let enters =
        |&step: &usize| states[step].is_some() && (step == 0 || states[step - 1].is_none());
    let entrances: Vec<usize> = (0..states.len()).filter(enters).collect();
    assert_eq!(timeline.entrances(ids, paragraph), entrances);
    assert_eq!(state(usize::MAX), states[timeline.clicks]);

    let changes = || ids.iter().filter_map(|id| timeline.changes.get(id)).flatten();
    let leaves = changes().any(|change| change.action == Action::Exit);
    assert!(leaves || states[timeline.clicks].is_some(), "it is never shown");
    let moves = changes().any(|change| matches!(change.action, Action::Move(_)));
    assert!(states.iter().flatten().all(|&by| by.is_finite() && (moves || by == Vec2::ZERO)));
}

#[test]
fn any_effects_give_steps_that_agree_with_what_is_drawn() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut steps = 0;
    for round in 0..1000 {
        let choices: Vec<u8> = (0..round % 60).map(|_| random.u8(..)).collect();
        steps += check(slide(&choices).as_bytes()).unwrap();
    }
    assert!(steps > 500, "{steps}");
}
