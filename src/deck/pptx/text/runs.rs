//! A paragraph as a row of characters, each with its glyph, its advance and its run's style.

use std::borrow::Cow;
use std::rc::Rc;

use super::body::Cascade;
use super::equations;
use crate::canvas::fonts::{Fonts, Glyph, SymbolFont, Typeface, is_invisible};
use crate::deck::pptx::slide::Slide;
use crate::deck::pptx::xml::Element;

const SCRIPT_SIZE: f64 = 0.667;
const SMALL_CAPITALS: f64 = 0.8;

/// Lengths are in points.
#[derive(Clone)]
pub struct Run<'a> {
    pub properties: Cascade<'a>,
    /// The size that sets the height of the line.
    pub size: f64,
    pub rise: f64,
    /// A bullet's own `buClr` or `buBlip`.
    pub bullet_ink: Option<&'a Element>,
    pub is_bullet: bool,
}

#[derive(Clone)]
pub struct Letter<'a> {
    pub character: char,
    pub glyph: Option<Glyph>,
    /// No font has the character, and `glyph` is a question mark.
    pub missing: bool,
    pub size: f64,
    pub advance: f64,
    /// Its place along the line, once it has one.
    pub x: f64,
    pub run: Rc<Run<'a>>,
}

pub struct Typesetter<'a> {
    pub slide: &'a Slide<'a>,
    pub fonts: &'a Fonts,
    /// How far the text is shrunk to fit.
    pub scale: f64,
    /// Columns of upright characters, whose punctuation has forms of its own.
    pub vertical: bool,
    /// Latin letters stand upright too, and so each needs the height of a Han character.
    pub stacked: bool,
}

impl<'a> Typesetter<'a> {
    pub fn run(&self, own: Option<&'a Element>, defaults: &Cascade<'a>) -> Run<'a> {
        let properties = Cascade(own.into_iter().chain(defaults.0.iter().copied()).collect());
        let full = properties.first(|e| e.number("sz")).map_or(18.0, |size| size / 100.0);
        let full = full.clamp(1.0, 4000.0);
        let size = if self.scale < 1.0 { (full * self.scale).round().max(1.0) } else { full };
        let rise = properties.first(|e| e.fraction("baseline")).unwrap_or(0.0) * size;
        Run { properties, size, rise, bullet_ink: None, is_bullet: false }
    }

    pub fn paragraph(&self, paragraph: &'a Element, defaults: &Cascade<'a>) -> Vec<Letter<'a>> {
        let mut letters = Vec::new();
        for piece in &paragraph.children {
            let text: Cow<str> = match piece.name.as_str() {
                "fld" if piece.get("type") == Some("slidenum") => self.slide.shown_number().into(),
                "r" | "fld" => piece.find("t").map_or("", |t| &t.text).into(),
                "br" => "\n".into(),
                "m" => equations::linear(piece).into(),
                _ => continue,
            };
            let run = self.run(piece.descendants().find(|e| e.name == "rPr"), defaults);
            self.spell(&text, Rc::new(run), None, &mut letters);
        }
        letters
    }

    /// `family` is a bullet's own font, which serves for every script.
    pub fn spell(
        &self,
        text: &str,
        run: Rc<Run<'a>>,
        family: Option<&str>,
        out: &mut Vec<Letter<'a>>,
    ) {
        let properties = &run.properties;
        let named = |script, default| {
            let given =
                properties.first(|e| e.get_in(script, "typeface").filter(|t| !t.is_empty()));
            self.slide.family(family.or(given).unwrap_or(default))
        };
        let latin = named("latin", "+mn-lt");
        // A Western font named for Chinese has no Chinese, so the theme's or the Latin slot's serves.
        let asian = [named("ea", "+mn-ea"), latin].into_iter().find(|family| !family.is_empty());
        let (bold, italic) = (properties.is("b"), properties.is("i"));
        let [western, eastern] = [latin, asian.unwrap_or("宋体")]
            .map(|family| self.fonts.typeface(family, bold, italic));
        let latin_symbols = SymbolFont::named(latin);
        let chinese = !text.is_ascii()
            && (text.chars().any(is_wide)
                || properties.get("lang").is_none_or(|l| l.starts_with("zh")));
        let spacing = properties.first(|e| e.number("spc")).unwrap_or(0.0) / 100.0 * self.scale;
        let kerned = properties
            .first(|e| e.number("kern"))
            .is_some_and(|from| from > 0.0 && from <= run.size * 100.0);
        let capitals = properties.get("cap").unwrap_or("none");

        for mut character in text.chars() {
            let mut size = if run.rise == 0.0 { run.size } else { run.size * SCRIPT_SIZE };
            if capitals != "none" && character.is_lowercase() {
                character = character.to_uppercase().next().unwrap_or(character);
                size *= if capitals == "small" { SMALL_CAPITALS } else { 1.0 };
            }
            let symbols = match character {
                '\u{f020}'..='\u{f0ff}' => SymbolFont::named(named("sym", ""))
                    .or(latin_symbols)
                    .or(SymbolFont::named("symbol")),
                '!'..='\u{ff}' => latin_symbols,
                _ => None,
            };
            let typeface = match symbols {
                Some(symbols) => {
                    character = symbols.depict(character);
                    Typeface::for_symbol(character)
                }
                None if is_wide(character) || chinese && is_shared(character) => eastern,
                None => western,
            };
            character = if character == '\u{b}' { '\n' } else { character };
            let shown = if self.vertical { vertical_form(character) } else { character };
            let glyph = (!is_invisible(shown)).then(|| typeface.glyph_or_mark(shown));
            let glyph =
                glyph.map(|g| if run.is_bullet && symbols.is_some() { g.as_bullet() } else { g });
            let missing = glyph.is_some() && typeface.glyph(shown).is_none();
            if let Some(last) =
                out.last_mut().filter(|last| kerned && last.character.is_ascii_graphic())
                && let (Some(left), Some(right)) = (last.glyph, glyph)
            {
                last.advance += left.kerning(&right) * size;
            }
            let glyph =
                glyph.map(|g| if self.stacked && g.advance < 1.0 { g.centred_in_em() } else { g });
            let advance = glyph.map_or(0.0, |glyph| glyph.advance * size + spacing);
            out.push(Letter { character, glyph, missing, size, advance, x: 0.0, run: run.clone() });
        }
    }
}

/// East Asian scripts and their punctuation.
pub fn is_wide(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
        || matches!(character, '\u{fe10}'..='\u{fe6f}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
        || matches!(character, '\u{2460}'..='\u{24ff}' | '※' | '℃')
}

/// Signs that both kinds of font have, and that take the Chinese font in Chinese text.
fn is_shared(character: char) -> bool {
    matches!(character, '§' | '°' | '±' | '·' | '×' | '÷' | '—' | '‘' | '’' | '“' | '”' | '…')
        || matches!(character, '\u{2160}'..='\u{22ff}' | '\u{2500}'..='\u{26ff}')
}

fn vertical_form(character: char) -> char {
    let forms = "，、。：；！？（）《》「」『』【】“”‘’…—"
        .chars()
        .zip("︐︑︒︓︔︕︖︵︶︽︾﹁﹂﹃﹄︻︼﹃﹄﹁﹂︙︱".chars());
    forms.into_iter().find(|(plain, _)| *plain == character).map_or(character, |(_, form)| form)
}

pub fn stands_upright(character: char) -> bool {
    is_wide(vertical_form(character))
}
