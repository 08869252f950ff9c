//! A question and its options, all shown at once. The slide's only click brings the answer.

use super::grid;
use super::sheet::{Edge, Mark, Sheet, TINT};
use crate::deck::write::icons::Icon;
use crate::deck::write::measure::{SMALLEST, sizes};
use crate::deck::write::scene::{Font, Frame, Paragraph, Role, Text};
use crate::outline::Quiz;

const SPACE: f32 = 10.0;
/// Room beside an option's words for its letter, and for the tick.
const SIDES: (f32, f32) = (62.0, 46.0);

pub fn quiz(sheet: &mut Sheet, area: Frame, quiz: &Quiz) -> Option<()> {
    (quiz.options.len() <= 8).then_some(())?;
    let widths: &[usize] = match quiz.options.len() {
        3 => &[3, 1],
        _ => &[2, 1],
    };
    let mut tries =
        sizes(28.0, SMALLEST).flat_map(|size| widths.iter().map(move |columns| (size, *columns)));
    tries.find_map(|(size, columns)| {
        sheet.attempt(|sheet| arrange(sheet, area, quiz, size, columns))
    })
}

fn arrange(sheet: &mut Sheet, area: Frame, quiz: &Quiz, size: f32, columns: usize) -> Option<()> {
    let (palette, (fill, on_fill)) = (sheet.palette, sheet.strong());
    let wash = palette.good.faded(TINT).over(palette.card);
    let (letters, small) = (quiz.right_letters(), (size - 4.0).max(SMALLEST));
    let question = Text::plain(
        quiz.question.trim(),
        Font::heading(if size > SMALLEST { size + 2.0 } else { size }, palette.on(fill)),
    );
    let named = quiz.named_answer();
    let explanation = if quiz.explanation.trim().is_empty() {
        String::new()
    } else {
        format!("。{}", quiz.explanation.trim())
    };
    let answer = Paragraph::new(
        &format!("答案是{named}"),
        Font::bold(small + 2.0, palette.good.legible_on(wash)),
    );
    let answer = Text::new([answer.and(&explanation, Font::body(small, palette.ink))]);

    let air = (size - 14.0) * 2.0;
    let (asked, answered) =
        (question.height(area.w - 96.0) + air + 8.0, answer.height(area.w - 40.0) + air * 0.8);
    let (top, rest) = area.cut_top(
        if quiz.options.len() <= columns { (area.h * 0.42).max(asked) } else { asked },
        SPACE,
    );
    let (middle, bottom) = match quiz.options.is_empty() {
        true => (rest, rest),
        false => rest.cut_top(rest.h - answered - SPACE, SPACE),
    };
    sheet.panel("题板", top, fill);
    let (mark, words) = top.inset(20.0, 2.0).cut_left(42.0, 14.0);
    sheet.glyph(mark.centred(40.0, 40.0), Icon::known("question"), on_fill);
    sheet.write("题目", Role::Body, words, question)?;

    let room = middle.columns(columns, super::GAP)[0].w - SIDES.0 - SIDES.1;
    let option = |(_, text)| Text::plain(text, Font::body(size, palette.ink));
    let options: Vec<_> = quiz.choices().map(option).collect();
    (columns == 1 || size == SMALLEST || options.iter().all(|text| text.line_count(room) <= 2))
        .then_some(())?;
    let needs: Vec<_> = options.iter().map(|text| (text.height(room) + 8.0).max(38.0)).collect();
    let cells =
        if options.is_empty() { Vec::new() } else { grid::cells(middle, columns, 8.0, &needs)? };
    let mut right = Vec::new();
    for ((letter, cell), text) in ('A'..).zip(cells).zip(options) {
        let (mark, rest) = cell.cut_left(SIDES.0, 0.0);
        let (words, tick) = rest.cut_left(rest.w - SIDES.1, 0.0);
        let side = (cell.h - 8.0).min(40.0);
        sheet.card(cell, palette.primary, Edge::None);
        sheet.marker(mark.centred(side, side), &Mark::Label(letter.into()), palette.primary);
        // The letter is said aloud, unlike a point's number.
        sheet.shapes.last_mut()?.role = Role::Free;
        sheet.write("选项", Role::Free, words, text)?;
        right.extend(letters.contains(letter).then_some((cell, tick)));
    }

    sheet.panel("答案底色", bottom, wash).click = Some(0);
    sheet.write("答案", Role::Free, bottom.inset(20.0, 0.0), answer)?.click = Some(0);
    for (cell, tick) in right {
        let outline = sheet.panel("正确项", cell, palette.good.faded(TINT));
        (outline.line, outline.click) = (Some((palette.good, 2.5)), Some(0));
        sheet
            .glyph(
                Frame { w: 34.0, ..tick }.centred(34.0, 34.0),
                Icon::known("check-circle"),
                palette.good,
            )
            .click = Some(0);
    }
    Some(())
}
