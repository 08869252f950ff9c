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

/// A long equation is only pointed at, and one that stands alone is passed over.
pub fn spoken(paragraph: &Element) -> String {
    const POINTER: &str = "这个式子";
    let text = words(paragraph, |equation| {
        let equation = equation.replace("^2", "²").replace("^3", "³").replace('_', "");
        let plain = equation.chars().all(|c| c.is_alphanumeric() || " .+-−×÷/=<>≤≥%".contains(c));
        if plain && equation.chars().count() <= SHORT_EQUATION { equation } else { POINTER.into() }
    });
    if text.replace(POINTER, "").trim().is_empty() { String::new() } else { text }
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
    // The letters of 2nd, and of longer exponents, stay as they are.
    let raised = raised
        && run.find("t").is_some_and(|t| !t.text.contains(|c: char| c.is_alphabetic() && c != 'n'));
    let symbols = SymbolFont::named(run.get_in("rPr/sym", "typeface").unwrap_or("symbol"));
    let characters = run.find("t").map_or("", |t| &t.text).chars();
    characters.filter_map(move |character| match character {
        '0'..='9' | 'n' | '+' | '-' if raised => {
            "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ⁺⁻".chars().nth("0123456789n+-".find(character)?)
        }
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
