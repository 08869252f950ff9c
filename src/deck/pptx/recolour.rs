//! The colour effects of a picture: a transparent colour, washout, grey, two tones, opacity.

use image::DynamicImage;

use super::slide::{Slide, Styled};

/// JPEG blurs a flat colour, so the one made transparent is matched loosely.
const TOLERANCE: f32 = 0.04;

#[derive(Debug)]
pub struct Recolour(Vec<Effect>);

#[derive(Debug)]
enum Effect {
    Opacity(f32),
    Replace {
        from: [f32; 4],
        to: [f32; 4],
    },
    /// Maps brightness onto a range of colours.
    Tones {
        dark: [f32; 4],
        light: [f32; 4],
    },
    Threshold(f32),
    Levels {
        brightness: f32,
        contrast: f32,
    },
}

impl Recolour {
    pub fn of(blip: Styled, slide: &Slide) -> Self {
        let effects = blip.element.children.iter().filter_map(|element| {
            let share = |key, default| element.fraction(key).unwrap_or(default) as f32;
            let inner =
                |name| Some(slide.colour_in(Styled { element, ..blip }.find(name)?)?.components);
            let tone = |index: usize| {
                Some(slide.colour(element.children.get(index)?, blip.base)?.components)
            };
            Some(match element.name.as_str() {
                "alphaModFix" => {
                    Effect::Opacity(Some(share("amt", 1.0)).filter(|amount| *amount < 1.0)?)
                }
                "clrChange" => Effect::Replace { from: inner("clrFrom")?, to: inner("clrTo")? },
                "duotone" => Effect::Tones { dark: tone(0)?, light: tone(1)? },
                "grayscl" => Effect::Tones { dark: [0.0; 4], light: [1.0; 4] },
                "biLevel" => Effect::Threshold(share("thresh", 0.5)),
                "lum" if !element.attributes.is_empty() => Effect::Levels {
                    brightness: share("bright", 0.0),
                    contrast: share("contrast", 0.0),
                },
                _ => return None,
            })
        });
        Self(effects.take(8).collect())
    }

    pub fn colour(&self, colour: [f32; 4]) -> [f32; 4] {
        self.0
            .iter()
            .fold(colour, |colour, effect| effect.apply(colour))
            .map(|channel| channel.clamp(0.0, 1.0))
    }

    pub fn apply(&self, image: DynamicImage) -> DynamicImage {
        if self.0.is_empty() {
            return image;
        }
        let mut image = image.into_rgba8();
        for pixel in image.pixels_mut() {
            let colour = pixel.0.map(|channel| f32::from(channel) / 255.0);
            pixel.0 = self.colour(colour).map(|channel| (channel * 255.0 + 0.5) as u8);
        }
        image.into()
    }
}

impl Effect {
    fn apply(&self, colour: [f32; 4]) -> [f32; 4] {
        let [red, green, blue, alpha] = colour;
        let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
        let each = |channel: &dyn Fn(usize) -> f32| [channel(0), channel(1), channel(2), alpha];
        match *self {
            Self::Opacity(amount) => [red, green, blue, alpha * amount],
            Self::Replace { from, to }
                if (0..3).all(|i| (colour[i] - from[i]).abs() <= TOLERANCE) =>
            {
                [to[0], to[1], to[2], to[3] * alpha]
            }
            Self::Replace { .. } => colour,
            Self::Tones { dark, light } => each(&|i| dark[i] + (light[i] - dark[i]) * luma),
            Self::Threshold(level) => each(&|_| if luma < level { 0.0 } else { 1.0 }),
            // Half of the brightness is added before the contrast, and half after.
            Self::Levels { brightness, contrast } => {
                let gain =
                    if contrast > 0.0 { 1.0 / (1.0 - contrast).max(0.01) } else { 1.0 + contrast };
                each(&|i| (colour[i] + brightness / 2.0 - 0.5) * gain + 0.5 + brightness / 2.0)
            }
        }
    }
}
