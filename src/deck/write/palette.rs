//! Colours by their purpose, and the contrast between them.

use serde::Deserialize;

/// The least contrast of any text, as WCAG measures it, with a margin for rounding.
const LEGIBLE: f32 = 4.7;
pub const ACCENTS: [&str; 6] = ["accent1", "accent2", "accent3", "accent4", "accent5", "accent6"];

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour {
    pub rgb: [u8; 3],
    /// The theme colour that it is written as, so that it follows a change of theme in WPS.
    #[serde(skip)]
    pub slot: Option<&'static str>,
    pub opacity: u8,
}

impl TryFrom<String> for Colour {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(text).map(Self::plain)
    }
}

impl Colour {
    pub const WHITE: Self = Self::plain([255; 3]);
    pub const BLACK: Self = Self::plain([0; 3]);

    pub const fn plain(rgb: [u8; 3]) -> Self {
        Self { rgb, slot: None, opacity: 100 }
    }

    pub fn named(self, slot: &'static str) -> Self {
        Self { slot: Some(slot), ..self }
    }

    /// `opacity` is in percent.
    pub fn faded(self, opacity: u8) -> Self {
        Self { opacity, ..self }
    }

    pub fn hex(self) -> String {
        hex::encode_upper(self.rgb)
    }

    /// What is seen where this colour is painted over `ground`.
    pub fn over(self, ground: Self) -> Self {
        let share = u32::from(self.opacity);
        let mix =
            |i: usize| u32::from(self.rgb[i]) * share + u32::from(ground.rgb[i]) * (100 - share);
        Self::plain([0, 1, 2].map(|i| (mix(i) / 100) as u8))
    }

    fn luminance(self) -> f32 {
        let [red, green, blue] = self.rgb.map(|channel| match f32::from(channel) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    pub fn is_dark(self) -> bool {
        self.luminance() < 0.18
    }

    /// This colour, made just as much darker or lighter as text on `ground` needs.
    pub fn legible_on(self, ground: Self) -> Self {
        let legible = |colour: &Self| {
            let (a, b) = (colour.luminance() + 0.05, ground.luminance() + 0.05);
            (a / b).max(b / a) >= LEGIBLE
        };
        let extreme = if ground.is_dark() { Self::WHITE } else { Self::BLACK };
        let shades = (1..20).map(|step| extreme.faded(step * 5).over(self));
        std::iter::once(self).chain(shades).find(legible).unwrap_or(extreme)
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    pub paper: Colour,
    pub card: Colour,
    pub ink: Colour,
    pub muted: Colour,
    pub primary: Colour,
    pub second: Colour,
    pub third: Colour,
    pub good: Colour,
    pub bad: Colour,
    /// For ornaments, and for text only on a strong colour.
    pub bright: Colour,
}

impl Palette {
    /// With each colour bound to its place in a PowerPoint colour scheme.
    pub fn bound(self) -> Self {
        Self {
            paper: self.paper.named("bg1"),
            card: self.card.named("bg2"),
            ink: self.ink.named("tx1"),
            muted: self.muted.named("tx2"),
            primary: self.primary.named(ACCENTS[0]),
            second: self.second.named(ACCENTS[1]),
            third: self.third.named(ACCENTS[2]),
            bright: self.bright.named(ACCENTS[3]),
            good: self.good.named(ACCENTS[4]),
            bad: self.bad.named(ACCENTS[5]),
        }
    }

    pub fn accents(&self) -> [Colour; 6] {
        [self.primary, self.second, self.third, self.bright, self.good, self.bad]
    }

    /// The colour of text and icons on `fill`.
    pub fn on(&self, fill: Colour) -> Colour {
        let mut choices = [self.card, self.ink].into_iter();
        choices.find(|c| c.legible_on(fill) == *c).unwrap_or_else(|| self.card.legible_on(fill))
    }

    /// A colour as a theme file names it: a purpose or six hex digits, then perhaps `/opacity`.
    pub fn lookup(&self, name: &str) -> Option<Colour> {
        let (name, opacity) = name.split_once('/').unwrap_or((name, "100"));
        let colour = match name {
            "paper" => self.paper,
            "card" => self.card,
            "ink" => self.ink,
            "muted" => self.muted,
            "primary" => self.primary,
            "second" => self.second,
            "third" => self.third,
            "bright" => self.bright,
            hex => Colour::try_from(hex.to_owned()).ok()?,
        };
        Some(colour.faded(opacity.parse().ok()?))
    }
}
