//! What a PDF page draws, in points from its top left corner: glyphs, straight rules and pictures.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::{BezPath, PathSeg, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageData, ImageDrawProps,
    InterpreterCache, InterpreterSettings, LumaData, RenderContent, SoftMask, TransformExt,
    interpret_page,
};
use hayro_syntax::page::Page;
use image::{DynamicImage, GrayImage, RgbImage};
use unicode_normalization::UnicodeNormalization;

use crate::documents::Picture;

/// Glyph space has this many units to the em.
const EM: f64 = 1000.0;
/// A page with more rules than this is a drawing, not a table.
const MOST_RULES: usize = 3000;
const MOST_LETTERS: usize = 100_000;

#[derive(Debug, Clone)]
pub struct Letter {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

#[derive(Default)]
pub struct Marks {
    pub letters: Vec<Letter>,
    /// Glyphs whose font does not say which characters they are.
    pub unreadable: usize,
    /// Whether one picture fills the page.
    pub scanned: bool,
    pub rules: Vec<Rect>,
    pub pictures: Vec<(Rect, Picture)>,
    /// Pictures are decoded only while this many bytes remain.
    pub picture_room: usize,
    page: Rect,
}

impl Marks {
    pub fn of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, picture_room: usize) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        // Annotations are a reader's comments, not the author's text.
        let settings =
            InterpreterSettings { render_content: RenderContent::PAGE, ..Default::default() };
        let transform = page.initial_transform(true).to_kurbo();
        let mut context = Context::new(transform, bounds, cache, page.xref(), settings);
        let mut marks = Self { picture_room, page: bounds, ..Self::default() };
        interpret_page(page, &mut context, &mut marks);
        marks
    }

    /// Bold is often faked by drawing a run twice, or by both filling and stroking it.
    fn repeats(&self, letter: &Letter, run_length: usize) -> bool {
        let near = |a: f64, b: f64| (a - b).abs() < letter.size * 0.1;
        self.letters.iter().rev().take(run_length.min(200)).any(|other| {
            near(other.left, letter.left)
                && near(other.baseline, letter.baseline)
                && other.text == letter.text
        })
    }
}

impl<'a> Device<'a> for Marks {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs().iter().take(MOST_LETTERS - self.letters.len()) {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) => c.to_string(),
                Some(BfString::String(text)) => text,
                None => {
                    self.unreadable += 1;
                    continue;
                }
            };
            let advance = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width().map(f64::from),
                Glyph::Type3(_) => None,
            };
            let advance = advance.unwrap_or(if text.is_ascii() { EM / 2.0 } else { EM });
            let transform = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            let along = transform * Point::new(EM, 0.0) - origin;
            let size = (transform * Point::new(0.0, EM) - origin).length();
            // Text on a slant is a watermark.
            let slanted = along.x.abs().min(along.y.abs()) > along.length() * 0.2;
            let right = origin.x + along.length() * advance / EM;
            let letter =
                Letter { text: ordinary(&text), left: origin.x, right, baseline: origin.y, size };
            if !slanted && self.page.contains(origin) && !self.repeats(&letter, run.glyphs().len())
            {
                self.letters.push(letter);
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let path = props.transform * path;
        let bounds = path.control_box();
        let thin = |rect: Rect| rect.width().min(rect.height()) < 2.5;
        if self.rules.len() >= MOST_RULES {
            return;
        }
        if thin(bounds) {
            self.rules.push(bounds);
        } else if !matches!(mode, DrawMode::Fill(_)) {
            let lines = path.segments().filter_map(|segment| match segment {
                PathSeg::Line(line) => Some(Rect::from_points(line.p0, line.p1)),
                _ => None,
            });
            self.rules.extend(lines.filter(|&line| thin(line)).take(MOST_RULES));
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let (width, height) = (image.width(), image.height());
        let place =
            props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        let share = place.area() / self.page.area();
        self.scanned |= share >= 0.8;
        // A picture that fills the page is its background or its scan; a small one is a logo.
        let wanted = self.picture_room > 0
            && (0.02..0.8).contains(&share)
            && width.min(height) >= Picture::SHORTEST_SIDE
            && u64::from(width) * u64::from(height) <= Picture::MOST_PIXELS;
        let (true, Image::Raster(raster)) = (wanted, image) else { return };
        let keep = |data, alpha| {
            let picture = pixels(data, alpha).map(|image| Picture::encode(&image, String::new()));
            if let Some(Ok(picture)) = picture {
                self.picture_room = self.picture_room.saturating_sub(picture.bytes.len());
                self.pictures.push((place, picture));
            }
        };
        raster.with_rgba(keep, None);
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}

fn pixels(data: ImageData, alpha: Option<LumaData>) -> Option<DynamicImage> {
    let image: DynamicImage = match data {
        ImageData::Rgb(rgb) => RgbImage::from_raw(rgb.width, rgb.height, rgb.data)?.into(),
        ImageData::Luma(luma) => GrayImage::from_raw(luma.width, luma.height, luma.data)?.into(),
    };
    let Some(alpha) = alpha.filter(|a| (a.width, a.height) == (image.width(), image.height()))
    else {
        return Some(image);
    };
    let mut image = image.into_rgba8();
    image.pixels_mut().zip(alpha.data).for_each(|(pixel, alpha)| pixel[3] = alpha);
    Some(image.into())
}

/// Fonts map shared glyphs back to radicals and ligatures (⼈ for 人), which no voice can read,
/// and symbol bullets to private characters.
fn ordinary(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            '\u{2E80}'..='\u{2FDF}' | '\u{F900}'..='\u{FB06}' => {
                plain.extend([c].into_iter().nfkc())
            }
            '\u{E000}'..='\u{F8FF}' => plain.push('•'),
            _ => plain.push(c),
        }
    }
    plain
}
