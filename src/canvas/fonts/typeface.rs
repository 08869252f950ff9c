//! A family at one weight and slant, with the fonts that it falls back on, and its glyphs.

use kurbo::{Affine, BezPath, Point};
use ttf_parser::{GlyphId, OutlineBuilder};

use super::font::{Embedded, Font, RARE, SANS, SIGNS};
use super::substitute::Substitute;

/// Where a font has no bold, its outline is struck again this far to the right, as Windows does.
const BOLD_STRIKE: f64 = 0.018;
const BULLET_WIDTH: f64 = 0.64;
const BULLET_MARGIN: f64 = 0.08;
const ITALIC_SLANT: f64 = 0.25;
/// A stand-in glyph is widened no more than this; the rest of its advance is space.
const WIDEST_STRETCH: f64 = 1.08;

#[derive(Clone, Copy)]
pub struct Typeface {
    own: Option<&'static Font>,
    substitute: Substitute,
    bold: bool,
    italic: bool,
}

/// All lengths are in ems.
#[derive(Clone, Copy)]
pub struct Glyph {
    font: &'static Font,
    id: GlyphId,
    pub advance: f64,
    stretch: f64,
    bearing: f64,
    struck: bool,
    /// Below 1 for a symbol that is larger in its stand-in.
    scale: f64,
    slanted: bool,
}

impl Typeface {
    pub(super) fn new(family: &str, own: Option<&'static Font>, bold: bool, italic: bool) -> Self {
        Self { own, substitute: Substitute::of(family), bold, italic }
    }

    /// For a character that a symbol font depicts. Text fonts draw bullets too large or too small.
    pub fn for_symbol(character: char) -> Self {
        Self::new("symbol", (character >= '\u{2500}').then(|| SIGNS[0].font()), false, false)
    }

    /// `None` when no font has the character.
    pub fn glyph(&self, character: char) -> Option<Glyph> {
        if let Some(glyph) = self.own.and_then(|font| self.glyph_in(font, character)) {
            return Some(glyph);
        }
        let Substitute { first, chinese, .. } = self.substitute;
        let styled = [first, chinese, &SANS].map(|styles| self.pick(styles));
        let mut fonts = styled.into_iter().chain(&SIGNS).chain(&RARE);
        let glyph = fonts.find_map(|embedded| self.glyph_in(embedded.font(), character))?;
        let advance = self.substitute.advance(character, self.bold, glyph.advance);
        Some(glyph.fitted(advance))
    }

    /// The glyph, or a question mark in its place.
    pub fn glyph_or_mark(&self, character: char) -> Glyph {
        self.glyph(character).or_else(|| self.glyph('?')).expect("every text font has ASCII")
    }

    fn pick(&self, styles: &'static [Embedded]) -> &'static Embedded {
        &styles[(usize::from(self.bold) + 2 * usize::from(self.italic)) % styles.len()]
    }

    fn glyph_in(&self, font: &'static Font, character: char) -> Option<Glyph> {
        let id = font.glyph(character)?;
        Some(Glyph {
            font,
            id,
            advance: f64::from(font.0.glyph_hor_advance(id)?) * font.unit(),
            stretch: 1.0,
            bearing: 0.0,
            scale: 1.0,
            struck: self.bold && !font.is_bold(),
            slanted: self.italic && !font.0.is_italic(),
        })
    }
}

impl Glyph {
    /// The same glyph, squeezed into or centred on another advance.
    fn fitted(self, advance: f64) -> Self {
        if self.advance <= 0.0 {
            return self;
        }
        let scale = (advance / self.advance).min(WIDEST_STRETCH);
        let bearing = self.bearing * scale + (advance - self.advance * scale) / 2.0;
        Self { advance, stretch: self.stretch * scale, bearing, ..self }
    }

    pub fn centred_in_em(self) -> Self {
        Self { advance: 1.0, bearing: self.bearing + (1.0 - self.advance) / 2.0, ..self }
    }

    /// The same glyph at the size of a Wingdings bullet, if it is larger.
    pub fn as_bullet(self) -> Self {
        let Some(ink) = self.font.0.glyph_bounding_box(self.id) else { return self };
        let width = f64::from(ink.width()) * self.font.unit();
        let scale = (BULLET_WIDTH / width).min(1.0);
        let bearing = BULLET_MARGIN - f64::from(ink.x_min) * self.font.unit() * scale;
        Self { advance: width * scale + 2.0 * BULLET_MARGIN, scale, bearing, ..self }
    }

    /// What to add to this glyph's advance when `next` follows it.
    pub fn kerning(&self, next: &Self) -> f64 {
        if std::ptr::eq(self.font, next.font) { self.font.kerning(self.id, next.id) } else { 0.0 }
    }

    /// Adds the outline to `path`. `place` maps ems, with y down from the baseline, to the path.
    pub fn outline(&self, path: &mut BezPath, place: Affine) {
        let unit = self.font.unit() * self.scale;
        let slant = if self.slanted { ITALIC_SLANT * unit } else { 0.0 };
        let strikes: &[f64] = if self.struck { &[-BOLD_STRIKE, 0.0, BOLD_STRIKE] } else { &[0.0] };
        for strike in strikes {
            let x = self.bearing + strike;
            let to_ems = [unit * self.stretch, 0.0, slant, -unit, x, 0.0];
            let place = place * Affine::new(to_ems);
            self.font.0.outline_glyph(self.id, &mut Pen { path, place });
        }
    }
}

/// Controls, joiners and variation selectors: they take no room and need no glyph.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
        || matches!(character, '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0000}'..='\u{e01ef}')
}

struct Pen<'a> {
    path: &'a mut BezPath,
    place: Affine,
}

impl Pen<'_> {
    fn at(&self, x: f32, y: f32) -> Point {
        self.place * Point::new(x.into(), y.into())
    }
}

impl OutlineBuilder for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.at(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.at(x1, y1), self.at(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.curve_to(self.at(x1, y1), self.at(x2, y2), self.at(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
