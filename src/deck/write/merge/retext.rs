//! Puts one shape's words into another shape, keeping that one's formatting on the characters that
//! stay.

use super::traits::run_text;
use crate::deck::write::ooxml::xml::Element;

/// `None` if formatting would be lost, because it is not plain which of the new words it is for.
pub fn retext(formatted: &Element, worded: &Element) -> Option<Element> {
    let lines: Vec<String> =
        worded.all("p").map(|p| p.children.iter().map(run_text).collect()).collect();
    let old: Vec<_> = formatted.all("p").collect();
    let mut shape = formatted.clone();
    // A table's cells each keep their paragraph, so its shape must be the same.
    let is_table = formatted.find("tbl").is_some();
    let cells =
        |shape: &Element| shape.all("tr").map(|row| row.all("p").count()).collect::<Vec<_>>();
    (!old.is_empty() && !lines.is_empty() && cells(formatted) == cells(worded)).then_some(())?;
    let reworded = lines.iter().enumerate().map(|(index, line)| {
        let same = |p: &&&Element| {
            !is_table && p.children.iter().map(run_text).collect::<String>() == *line
        };
        reword(old.iter().find(same).unwrap_or(&old[index.min(old.len() - 1)]), line)
    });
    let mut reworded = reworded.collect::<Option<Vec<_>>>()?.into_iter();
    if is_table {
        shape.walk_mut(&mut |element| {
            for paragraph in element.children.iter_mut().filter(|child| child.is("p")) {
                *paragraph = reworded.next().unwrap_or_else(|| paragraph.clone());
            }
        });
    } else {
        let body = shape.child_mut("txBody")?;
        body.children.retain(|child| !child.is("p"));
        body.children.extend(reworded);
    }
    Some(shape)
}

/// A run's formatting, without the marks that proofing tools leave.
fn format_of(run: &Element) -> Element {
    let mut format = run.child("rPr").cloned().unwrap_or_else(|| Element::new("a:rPr", &[]));
    format.attributes.retain(|(key, _)| {
        !matches!(key.as_str(), "lang" | "altLang" | "dirty" | "err" | "smtClean")
    });
    format.set("lang", "zh-CN");
    format
}

fn reword(paragraph: &Element, line: &str) -> Option<Element> {
    let formats: Vec<_> = paragraph.children.iter().map(format_of).collect();
    let runs = paragraph.children.iter().zip(&formats);
    let old: Vec<_> =
        runs.flat_map(|(run, format)| run_text(run).chars().map(move |c| (c, format))).collect();
    let new: Vec<_> = line.chars().collect();
    let head = old.iter().zip(&new).take_while(|((a, _), b)| a == *b).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(|((a, _), b)| a == *b)
        .count();
    if head == old.len() && head == new.len() {
        return Some(paragraph.clone());
    }
    let replaced = &old[head..old.len() - tail];
    replaced.windows(2).all(|pair| pair[0].1 == pair[1].1).then_some(())?;
    let plain = format_of(&Element::default());
    let between =
        replaced.first().or(old.get(head.saturating_sub(1))).map_or(&plain, |(_, format)| *format);
    let middle = new[head..new.len() - tail].iter().map(|c| (*c, between));
    let all: Vec<_> = old[..head]
        .iter()
        .copied()
        .chain(middle)
        .chain(old[old.len() - tail..].iter().copied())
        .collect();
    let runs = all.chunk_by(|a, b| a.1 == b.1 && a.0 != '\n' && b.0 != '\n').map(|stretch| {
        let (text, format) =
            (stretch.iter().map(|(c, _)| c).collect::<String>(), stretch[0].1.clone());
        match text.as_str() {
            "\n" => Element { children: vec![format], ..Element::new("a:br", &[]) },
            _ => Element {
                children: vec![format, Element { text, ..Element::new("a:t", &[]) }],
                ..Element::new("a:r", &[])
            },
        }
    });
    let children = paragraph.child("pPr").cloned().into_iter().chain(runs).collect();
    Some(Element { children, ..Element::new(&paragraph.name, &[]) })
}
