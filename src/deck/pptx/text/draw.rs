//! Set lines become marks, one batch for each paragraph, since animations reveal them one by one.

use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

use kurbo::{Affine, BezPath, Rect, Shape};

use super::Setting;
use super::lines::Line;
use super::runs::Letter;
use crate::deck::paint::Mark;
use crate::deck::pptx::painter::Painter;
use crate::deck::pptx::shapes::Frame;
use crate::deck::pptx::slide::Styled;

/// The middle of a Han character above its baseline, in ems.
const MIDDLE: f64 = 0.38;

impl Painter<'_> {
    /// `shadow` is the shape's own, which falls from its text if it has nothing else to cast it.
    pub fn text(&mut self, setting: &Setting, shadow: Option<Styled>) -> Vec<(usize, Vec<Mark>)> {
        if setting.unbent {
            self.simplified("艺术字的弯曲效果没有画出");
        }
        let mut paragraphs = Vec::new();
        for lines in setting.lines.chunk_by(|a, b| a.paragraph == b.paragraph) {
            let (mut behind, mut marks) = (Vec::new(), Vec::new());
            for line in lines {
                for letters in line.letters.chunk_by(|a, b| Rc::ptr_eq(&a.run, &b.run)) {
                    behind.extend(self.highlight(setting, line, letters));
                    let drawn = self.letters(setting, line, letters);
                    let own = letters[0].run.properties.choice(&["effectLst"]).map(Styled::from);
                    behind.extend(self.effects(own.or(shadow), &drawn, Some(letters[0].size)));
                    marks.extend(drawn);
                }
            }
            behind.extend(marks);
            paragraphs.push((lines[0].paragraph, behind));
        }
        paragraphs
    }

    fn highlight(&self, setting: &Setting, line: &Line, letters: &[Letter]) -> Option<Mark> {
        let run = Some(&letters[0].run).filter(|run| !run.is_bullet)?;
        let colour = self.slide.colour_in(run.properties.choice(&["highlight"])?.into())?;
        let area = band(letters, line.baseline - 0.96 * run.size, 1.2 * run.size);
        Some(Mark::new(self.to_pixels * setting.place * area.to_path(1.0), colour.into()))
    }

    /// The part of one run that is on one line.
    fn letters(&mut self, setting: &Setting, line: &Line, letters: &[Letter]) -> Vec<Mark> {
        let Letter { run, size, .. } = &letters[0];
        let baseline = line.baseline - run.rise;
        let area = band(letters, baseline - 0.9 * size, 1.1 * size);
        let frame_of = |area: Rect| Frame {
            size: area.size(),
            place: setting.place * Affine::translate(area.origin().to_vec2()),
        };
        if let Some(picture) = run.bullet_ink.filter(|ink| ink.name == "buBlip") {
            let area = band(letters, baseline - size, *size);
            let outline = self.to_pixels * setting.place * area.to_path(1.0);
            return self.picture(picture.into(), outline, frame_of(area));
        }
        let mut path = BezPath::new();
        for letter in letters {
            let Some(glyph) = letter.glyph else { continue };
            self.missing.extend(letter.missing.then_some(letter.character));
            let mut place = Affine::translate((letter.x, baseline)) * Affine::scale(letter.size);
            if setting.is_upright(letter.character) {
                place *= Affine::rotate_about(-FRAC_PI_2, (glyph.advance / 2.0, -MIDDLE));
            }
            glyph.outline(&mut path, place);
        }
        let properties = &run.properties;
        let link =
            properties.0.first().and_then(|own| own.find("hlinkClick")).filter(|_| !run.is_bullet);
        let ruled = |key, none| properties.get(key).filter(|kind| *kind != none && !run.is_bullet);
        let mut rules = BezPath::new();
        let kinds = [
            (ruled("u", "none").or(link.map(|_| "sng")), 0.14),
            (ruled("strike", "noStrike"), -0.32),
        ];
        for (kind, height) in kinds {
            let count = kind.map_or(0, |kind| if kind.starts_with("dbl") { 2 } else { 1 });
            for rule in 0..count {
                let top = baseline + (height + 0.1 * f64::from(rule)) * size;
                rules.extend(band(letters, top, 0.055 * size).path_elements(1.0));
            }
        }

        let place = self.to_pixels * setting.place;
        let path = place * path;
        let fill = properties.first(|element| Styled::from(element).fill());
        // A link takes the theme's colour unless an extension says that it keeps its own.
        let themed = link.filter(|link| link.search("hlinkClr").is_none());
        let colour = match (run.bullet_ink, themed, fill) {
            (Some(own), ..) => self.slide.colour_in(own.into()),
            (_, Some(_), _) => Some(self.slide.theme_colour("hlink")),
            (.., None) => Some(self.slide.theme_colour("tx1")),
            _ => None,
        };
        let outline = properties.choice(&["ln"]).map(Styled::from);
        let stroke = outline.map(|outline| self.line(&[outline], &path, frame_of(area)));
        let mut marks = Vec::new();
        for path in [path, place * rules].into_iter().filter(|path| !path.is_empty()) {
            match (colour, fill) {
                (Some(colour), _) => marks.push(Mark::new(path, colour.into())),
                (_, Some(fill)) => marks.extend(self.fill(fill, path, frame_of(area))),
                _ => {}
            }
        }
        marks.extend(stroke.into_iter().flatten());
        marks
    }
}

/// A strip as wide as `letters`.
fn band(letters: &[Letter], top: f64, height: f64) -> Rect {
    let last = &letters[letters.len() - 1];
    Rect::new(letters[0].x, top, last.x + last.advance, top + height)
}
