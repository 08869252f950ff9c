//! What a paragraph says, apart from how it looks.

use super::equations;
use crate::canvas::fonts::{SymbolFont, is_invisible};
use crate::deck::pptx::xml::{EQUATION_TEXT, Element};

/// An equation longer than this, or with more than arithmetic in it, is not read out.
const SHORT_EQUATION: usize = 16;

/// The paragraphs of a shape or cell. For the picture of an equation, those it was made from.
pub fn paragraphs(holder: &Element) -> impl Iterator<Item = &Element> {
    holder.find(EQUATION_TEXT).or(holder.find("txBody")).into_iter().flat_map(|body| body.all("p"))
}

pub fn written(paragraph: &Element) -> String {
    words(paragraph, |equation| equation)
}

pub fn spoken(paragraph: &Element) -> String {
    words(paragraph, |equation| {
        let plain = equation.chars().all(|c| c.is_alphanumeric() || " .+-−×÷=<>≤≥%".contains(c));
        if plain && equation.chars().count() <= SHORT_EQUATION { equation } else { " ".into() }
    })
}

fn words(paragraph: &Element, equation: fn(String) -> String) -> String {
    let mut text = String::new();
    for piece in &paragraph.children {
        match piece.name.as_str() {
            "r" | "fld" => text.extend(run(piece)),
            "br" => text.push('\n'),
            "m" => text += &equation(equations::linear(piece)),
            _ => {}
        }
    }
    text.trim().to_owned()
}

fn run(run: &Element) -> impl Iterator<Item = char> {
    let raised =
        run.find("rPr").and_then(|p| p.fraction("baseline")).is_some_and(|rise| rise > 0.0);
    let symbols = SymbolFont::named(run.get_in("rPr/sym", "typeface").unwrap_or("symbol"));
    let characters = run.find("t").map_or("", |t| &t.text).chars();
    characters.filter_map(move |character| match character {
        '0'..='9' if raised => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(character as usize - '0' as usize),
        '\u{f020}'..='\u{f0ff}' => symbols.map(|symbols| symbols.depict(character)),
        '\t' => Some(' '),
        '\n' | '\u{b}' => Some('\n'),
        _ => Some(character).filter(|character| !is_invisible(*character)),
    })
}

/// A paragraph's length as animations count it, with one for its end.
pub fn length(paragraph: &Element) -> usize {
    let pieces = paragraph.descendants().map(|element| match element.name.as_str() {
        "t" => element.text.encode_utf16().count(),
        name => usize::from(name == "br"),
    });
    pieces.sum::<usize>() + 1
}
