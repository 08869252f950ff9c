//! Puts one shape's words into another shape, keeping that one's formatting on the characters that
//! stay.

use super::traits::run_text;
use crate::deck::write::ooxml::xml::Element;

/// Past this many characters a text is not compared letter by letter, and the edits conflict.
const LONGEST: usize = 3_000;
/// Stands for the end of a paragraph; a line break within one is `\n`.
const PARAGRAPH_END: char = '\u{2029}';

/// A character, with the formatting of its run and of its paragraph.
#[derive(Clone, PartialEq)]
struct Letter<'a> {
    character: char,
    run: Option<&'a Element>,
    paragraph: Option<&'a Element>,
}

/// Whose arrangement decides if a lead-in ends with a colon or has a line of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrangement {
    Formatted,
    Worded,
}

/// `None` if some formatting would be lost, because all the words that had it are gone, or if
/// either shape holds a field or an equation, which is not made of letters.
pub fn retext(formatted: &Element, worded: &Element, arrangement: Arrangement) -> Option<Element> {
    let plain = |shape: &Element| !shape.walk().any(|piece| piece.is("fld") || piece.is("m"));
    (plain(formatted) && plain(worded)).then_some(())?;
    let cells =
        |shape: &Element| shape.all("tr").map(|row| row.all("txBody").count()).collect::<Vec<_>>();
    (cells(formatted) == cells(worded)).then_some(())?;
    let bodies = formatted.all("txBody").zip(worded.all("txBody"));
    let bodies: Vec<_> =
        bodies.map(|(old, new)| reword(old, new, arrangement)).collect::<Option<_>>()?;
    (!bodies.is_empty()).then_some(())?;
    let (mut shape, mut bodies) = (formatted.clone(), bodies.into_iter());
    shape.walk_mut(&mut |element| {
        if element.is("txBody") {
            element.children.retain(|child| !child.is("p"));
            element.children.extend(bodies.next().into_iter().flatten());
        }
    });
    Some(shape)
}

fn letters(body: &Element) -> Vec<Letter<'_>> {
    let mut all = Vec::new();
    for own in body.all("p") {
        let (paragraph, mut last) = (own.child("pPr"), own.child("endParaRPr"));
        for run in own.children.iter().filter(|run| !run_text(run).is_empty()) {
            last = run.child("rPr");
            all.extend(run_text(run).chars().map(|character| Letter {
                character,
                run: last,
                paragraph,
            }));
        }
        all.push(Letter { character: PARAGRAPH_END, run: last, paragraph });
    }
    all
}

/// For each new letter, the old one that it is in a longest common subsequence.
fn common(old: &[Letter], new: &[Letter]) -> Vec<Option<usize>> {
    let plain =
        |letter: &Letter| if letter.character == '：' { PARAGRAPH_END } else { letter.character };
    let mut lengths = vec![vec![0_u16; new.len() + 1]; old.len() + 1];
    for (i, j) in (0..old.len()).rev().flat_map(|i| (0..new.len()).rev().map(move |j| (i, j))) {
        let same = plain(&old[i]) == plain(&new[j]);
        lengths[i][j] =
            if same { lengths[i + 1][j + 1] + 1 } else { lengths[i + 1][j].max(lengths[i][j + 1]) };
    }
    let (mut found, mut i, mut j) = (vec![None; new.len()], 0, 0);
    while i < old.len() && j < new.len() {
        if plain(&old[i]) == plain(&new[j]) {
            (found[j], i, j) = (Some(i), i + 1, j + 1);
        } else if lengths[i + 1][j] > lengths[i][j + 1] {
            i += 1;
        } else {
            j += 1;
        }
    }
    found
}

fn reword(formatted: &Element, worded: &Element, arrangement: Arrangement) -> Option<Vec<Element>> {
    let (mut old, mut new) = (letters(formatted), letters(worded));
    let (end, _) = (old.pop()?, new.pop()?);
    (old.len().max(new.len()) <= LONGEST).then_some(())?;
    let (mut result, mut next) = (Vec::new(), 0);
    for (letter, found) in new.iter().zip(common(&old, &new)) {
        // A new letter looks like the one that it replaces, or stands before.
        let model = old.get(found.unwrap_or(next)).unwrap_or(&end);
        next = found.map_or(next, |index| index + 1);
        let kept = found.is_some() && arrangement == Arrangement::Formatted;
        result.push(Letter {
            character: if kept { model.character } else { letter.character },
            ..*model
        });
    }
    result.push(end);
    let mut formats: Vec<_> = old.iter().map(|letter| letter.run).collect();
    formats.dedup();
    let survives =
        |run: Option<&Element>| result.iter().any(|letter| format(letter.run) == format(run));
    (arrangement == Arrangement::Formatted || formats.into_iter().all(survives)).then_some(())?;
    Some(
        result.split_inclusive(|letter| letter.character == PARAGRAPH_END).map(paragraph).collect(),
    )
}

/// A run's formatting, without the marks that proofing tools leave.
fn format(run: Option<&Element>) -> Element {
    let mut format = Element { name: "a:rPr".into(), ..run.cloned().unwrap_or_default() };
    format.attributes.retain(|(key, _)| {
        !matches!(key.as_str(), "lang" | "altLang" | "dirty" | "err" | "smtClean")
    });
    format.set("lang", "zh-CN");
    format
}

fn paragraph(letters: &[Letter]) -> Element {
    let words = letters.split_last().map_or(letters, |(_, words)| words);
    let stretches =
        words.chunk_by(|a, b| a.run == b.run && a.character != '\n' && b.character != '\n');
    let runs = stretches.map(|stretch| {
        let (text, format) = (
            stretch.iter().map(|letter| letter.character).collect::<String>(),
            format(stretch[0].run),
        );
        match text.as_str() {
            "\n" => Element { children: vec![format], ..Element::new("a:br", &[]) },
            _ => Element {
                children: vec![format, Element { text, ..Element::new("a:t", &[]) }],
                ..Element::new("a:r", &[])
            },
        }
    });
    let style = letters.first().and_then(|first| first.paragraph).cloned();
    Element { children: style.into_iter().chain(runs).collect(), ..Element::new("a:p", &[]) }
}

/// Gives a shape the type sizes and alignment that the generated one was fitted with.
pub fn refit(shape: &mut Element, generated: &Element) {
    let sizes = |shape: &Element| {
        let all = || shape.all("rPr").filter_map(|run| run.number::<u32>("sz"));
        all().min().zip(all().max())
    };
    let (old, new) = (sizes(shape), sizes(generated));
    let first = generated.find("rPr").and_then(|run| run.number::<u32>("sz"));
    let (align, frame) =
        (generated.find("pPr").and_then(|style| style.get("algn")), generated.find("bodyPr"));
    let (stacked, mut paragraphs) = (shape.all("p").count() == 2, 0);
    shape.walk_mut(&mut |element| match element.local() {
        "p" => paragraphs += 1,
        "pPr" => align.into_iter().for_each(|align| element.set("algn", align)),
        "bodyPr" => frame
            .iter()
            .flat_map(|frame| &frame.attributes)
            .for_each(|(key, value)| element.set(key, value)),
        "rPr" => {
            let was_larger =
                old.is_some_and(|(least, _)| element.number::<u32>("sz") > Some(least));
            let is_lead = stacked
                && paragraphs == 1
                && (was_larger || old.is_some_and(|(least, most)| least == most));
            let size = if is_lead { first } else { new.map(|(least, _)| least) };
            element.attributes.retain(|(key, _)| key != "sz" || size.is_none());
            size.into_iter().for_each(|size| element.set("sz", size));
        }
        _ => {}
    });
}
