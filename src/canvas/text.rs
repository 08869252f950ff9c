//! One line of text in the embedded fonts, measured or drawn: subtitles, labels, and the fitting of
//! generated slides.

use image::RgbaImage;
use kurbo::{Affine, BezPath};
use vello_cpu::{Pixmap, RenderContext, Resources};

use super::fonts::{Fonts, Glyph, is_invisible};

/// The height of a drawn line, and its baseline, in ems. Han characters are centred in it.
const LINE_HEIGHT: f64 = 1.3;
const BASELINE: f64 = 1.03;
const WIDEST: u16 = 16_384;

/// Both have the widths of 微软雅黑, so what fits here also fits in WPS.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Face {
    Sans,
    SansBold,
}

fn glyphs(text: &str, face: Face) -> impl Iterator<Item = Glyph> {
    let typeface = Fonts::default().typeface("yahei", face == Face::SansBold, false);
    text.chars().filter(|c| !is_invisible(*c)).map(move |c| typeface.glyph_or_mark(c))
}

/// The advance of `text`, in the unit of `size`.
pub fn text_width(text: &str, face: Face, size: f32) -> f32 {
    glyphs(text, face).map(|glyph| glyph.advance).sum::<f64>() as f32 * size
}

/// One line, [`text_width`] wide and 1.3 × `size` high, with straight alpha.
pub fn draw_text(text: &str, face: Face, size: f32, colour: [u8; 3]) -> RgbaImage {
    let size = f64::from(size);
    let mut path = BezPath::new();
    let mut x = 0.0;
    for glyph in glyphs(text, face) {
        glyph.outline(&mut path, Affine::scale(size) * Affine::translate((x, BASELINE)));
        x += glyph.advance;
    }
    let [width, height] = [x, LINE_HEIGHT].map(|ems| ((ems * size).ceil() as u16).clamp(1, WIDEST));
    let mut context = RenderContext::new(width, height);
    context.fill_path(&path);
    context.flush();
    let mut coverage = Pixmap::new(width, height);
    context.render(&mut coverage, &mut Resources::default());
    let [red, green, blue] = colour;
    let pixels = coverage.data().iter().flat_map(|pixel| [red, green, blue, pixel.a]).collect();
    RgbaImage::from_raw(width.into(), height.into(), pixels).expect("four bytes for each pixel")
}

/// The characters that no embedded font has, each once. They are drawn as question marks.
pub fn missing_glyphs(text: &str) -> Vec<char> {
    let typeface = Fonts::default().typeface("sans", false, false);
    let mut missing: Vec<char> =
        text.chars().filter(|c| !is_invisible(*c) && typeface.glyph(*c).is_none()).collect();
    missing.sort_unstable();
    missing.dedup();
    missing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_characters_have_real_glyphs() {
        assert!(missing_glyphs("𠮷镕喆①㎡→😀✅⚠️ǚ℃Ω∑한あ𬭊\n").is_empty());
        assert_eq!(missing_glyphs("a\u{e123}\u{e123}"), ['\u{e123}']);
    }

    #[test]
    fn every_han_character_of_gbk_is_there() {
        let han: String = ('\u{4e00}'..='\u{9fa5}').collect();
        assert!(missing_glyphs(&han).is_empty());
    }

    #[test]
    fn a_line_is_as_wide_as_it_measures_and_centred_in_its_height() {
        assert_eq!(text_width("国国", Face::SansBold, 40.0), 80.0);
        let line = draw_text("国国", Face::SansBold, 40.0, [1, 2, 3]);
        assert_eq!(line.dimensions(), (80, 52));
        let inked: Vec<u32> =
            line.enumerate_pixels().filter(|p| p.2.0 == [1, 2, 3, 255]).map(|p| p.1).collect();
        assert!((inked[0] + inked[inked.len() - 1]).abs_diff(52) <= 3);
    }
}
