//! An equation on one line, such as `(a+b)/2`: for a slide's text, and for drawing the rare
//! equation that was saved without a picture of itself.

use unicode_normalization::UnicodeNormalization;

use crate::deck::pptx::xml::Element;

pub fn linear(element: &Element) -> String {
    let part = |name| element.find(name).map(linear).unwrap_or_default();
    let grouped = |name| match part(name) {
        text if text.chars().count() <= 1 || text.chars().all(|c| c.is_ascii_digit()) => text,
        text => format!("({text})"),
    };
    let scripts = || {
        let marked = [("_", grouped("sub")), ("^", grouped("sup"))].into_iter();
        marked
            .filter(|(_, text)| !text.is_empty())
            .map(|(mark, text)| format!("{mark}{text}"))
            .collect::<String>()
    };
    let setting = |path, default| element.get_in(path, ":val").unwrap_or(default);
    let joined = |name, between| element.all(name).map(linear).collect::<Vec<_>>().join(between);
    match element.name.as_str() {
        // Equations are typed in mathematical italics, which are letters of their own in Unicode.
        "t" => element.text.nfkc().collect(),
        "f" => format!("{}/{}", grouped("num"), grouped("den")),
        "sSub" | "sSup" | "sSubSup" => part("e") + &scripts(),
        "sPre" => scripts() + &part("e"),
        "rad" => format!("{}√{}", part("deg"), grouped("e")),
        "nary" => format!("{}{} {}", setting("naryPr/chr", "∫"), scripts(), part("e")),
        "limLow" => format!("{}_{}", part("e"), grouped("lim")),
        "limUpp" => format!("{}^{}", part("e"), grouped("lim")),
        "func" => format!("{} {}", part("fName"), part("e")),
        "acc" => part("e") + setting("accPr/chr", "\u{302}"),
        "bar" => part("e") + "\u{304}",
        "d" => {
            let inside = joined("e", setting("dPr/sepChr", "|"));
            format!("{}{inside}{}", setting("dPr/begChr", "("), setting("dPr/endChr", ")"))
        }
        "eqArr" => joined("e", "; "),
        "mr" => joined("e", ", "),
        "m" if element.find("mr").is_some() => joined("mr", "; "),
        _ => element.children.iter().map(linear).collect(),
    }
}
