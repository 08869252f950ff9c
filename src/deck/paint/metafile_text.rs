//! Text in metafiles. The library drops text in a double-byte character set, which is all Chinese
//! text of a WMF. So such fonts are relabelled as single-byte ones before the replay, under a name
//! that remembers their character set, and their text is decoded here afterwards.

use encoding_rs::Encoding;
use kurbo::{Affine, BezPath, Rect, Shape};
use ooxml_metafile::drawing::{Text, TextAnchor};

use crate::canvas::fonts::{Fonts, SymbolFont, is_invisible};

/// The one single-byte set in which the library gives every byte its own character.
const SYMBOL_SET: u8 = 2;
const SYMBOL_BASE: u32 = 0xF000;

/// Names such a font `#`, then a letter for its encoding and one for its family.
/// `font` is a `LOGFONT`. Its name may have room for only three letters.
pub fn disguise(font: &mut [u8]) {
    let (set, name) = (font[13], &mut font[18..]);
    let old: Vec<u8> = name.iter().copied().take_while(|byte| *byte != 0).collect();
    let encoding = match set {
        128 => b'j',
        129 => b'k',
        136 => b't',
        134 => b's',
        // The default set, in a font with a Chinese name.
        0 | 1 if !old.is_ascii() => b's',
        _ => return,
    };
    let family = encoding_rs::GBK.decode(&old).0;
    let style = [("黑", b'h'), ("楷", b'k'), ("Times", b't'), ("Arial", b'a')]
        .into_iter()
        .find_map(|(part, style)| family.contains(part).then_some(style));
    name[..4].copy_from_slice(&[b'#', encoding, style.unwrap_or(b's'), 0]);
    font[13] = SYMBOL_SET;
}

fn undisguised(name: &str) -> Option<(&'static Encoding, &'static str)> {
    let &[b'#', encoding, style] = name.as_bytes() else { return None };
    let encoding = match encoding {
        b'j' => encoding_rs::SHIFT_JIS,
        b'k' => encoding_rs::EUC_KR,
        b't' => encoding_rs::BIG5,
        _ => encoding_rs::GBK,
    };
    let family = match style {
        b'h' => "黑体",
        b'k' => "楷体",
        b't' => "Times New Roman",
        b'a' => "Arial",
        _ => "宋体",
    };
    Some((encoding, family))
}

/// The family, and each character with the index of its position.
fn characters(text: &Text) -> (&str, Vec<(usize, char)>) {
    let Some((encoding, family)) = undisguised(&text.font.family) else {
        let family = &text.font.family;
        // MathType's own symbol font is not always marked as one.
        let named = SymbolFont::named(family).filter(|_| !family.eq_ignore_ascii_case("symbol"));
        let depict = |character: char| match named.or(SymbolFont::named("symbol")) {
            Some(symbols) if named.is_some() || character as u32 >= SYMBOL_BASE => {
                symbols.depict(character)
            }
            _ => character,
        };
        return (family, text.text.chars().map(depict).enumerate().collect());
    };
    let bytes: Vec<u8> = text.text.chars().map(|c| c as u32 as u8).collect();
    let (mut found, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        let end = (at + if bytes[at] < 0x80 { 1 } else { 2 }).min(bytes.len());
        found.extend(
            encoding.decode_without_bom_handling(&bytes[at..end]).0.chars().map(|c| (at, c)),
        );
        at = end;
    }
    (family, found)
}

/// The text's glyphs, in the drawing's own space.
pub fn outline(text: &Text, fonts: &Fonts, missing: &mut Vec<char>) -> BezPath {
    let (family, characters) = characters(text);
    let typeface = fonts.typeface(family, text.font.weight >= 600, text.font.italic);
    let size = text.font.size;
    let (mut path, mut end) = (BezPath::new(), 0.0);
    for (index, character) in characters.into_iter().filter(|(_, c)| !is_invisible(*c)) {
        missing.extend(typeface.glyph(character).is_none().then_some(character));
        let glyph = typeface.glyph_or_mark(character);
        let given = text.positions.as_ref().and_then(|positions| positions.get(index));
        let (x, y) = given.copied().unwrap_or((end, 0.0));
        glyph.outline(&mut path, Affine::translate((x, y)) * Affine::scale(size));
        end = x + glyph.advance * size;
    }
    for (drawn, y) in [(text.font.underline, 0.14), (text.font.strike, -0.3)] {
        if drawn {
            path.extend(Rect::new(0.0, y * size, end, (y + 0.05) * size).path_elements(1.0));
        }
    }
    let shift = match text.anchor {
        TextAnchor::Start => 0.0,
        TextAnchor::Middle => end / 2.0,
        TextAnchor::End => end,
    };
    Affine::new(text.transform) * Affine::translate((-shift, 0.0)) * path
}
