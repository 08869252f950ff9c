//! The user's changes to a presenter's look, written as `glasses=round,clothes=#335577`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::error::{Fault, Result};

/// The parts of a built-in character that can be exchanged.
const PARTS: [&str; 4] = ["face", "hair", "clothes", "glasses"];
/// The SVG classes that can be given a colour.
const MATERIALS: [&str; 7] = ["hair", "clothes", "shirt", "accent", "skin", "lips", "frames"];
const EXAMPLE: &str = "写法如 hair=bob,glasses=round,clothes=#335577";

pub type Colour = [u8; 3];

/// The backdrop that is taken out of a film.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Screen {
    /// Green, if the film's first picture plainly has a green screen.
    Auto,
    Green,
    Blue,
    None,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Style {
    pub parts: BTreeMap<String, String>,
    pub colours: BTreeMap<String, Colour>,
    /// Behind the figure, in a circle or a panel.
    pub backdrop: Colour,
    pub screen: Screen,
    /// How much a film is enlarged, beyond filling its rectangle.
    pub zoom: f32,
    /// The point of a film that is kept in the middle, as shares of its width and height.
    pub focus: [f32; 2],
}

impl Default for Style {
    fn default() -> Self {
        Self {
            parts: BTreeMap::new(),
            colours: BTreeMap::new(),
            backdrop: [0xc9, 0xdc, 0xf0],
            screen: Screen::Auto,
            zoom: 1.0,
            // People frame themselves with the face above the middle.
            focus: [0.5, 0.4],
        }
    }
}

impl Style {
    /// This style with the changes in `text`.
    pub fn with(mut self, text: &str) -> Result<Self> {
        let changes = text.split([',', '，']).map(str::trim).filter(|change| !change.is_empty());
        for change in changes {
            self.change(&change.to_lowercase()).map_err(|hint| {
                Fault::usage("bad_avatar_style", format!("看不懂数字人样式里的“{change}”"))
                    .hint(hint)
            })?;
        }
        Ok(self)
    }

    /// The error is a hint.
    fn change(&mut self, change: &str) -> Result<(), String> {
        let (key, value) = change.split_once(['=', '＝']).ok_or(EXAMPLE)?;
        let (key, value) = (key.trim(), value.trim());
        match key {
            "backdrop" => self.backdrop = colour(value)?,
            "zoom" => self.zoom = number(value, 1.0..=4.0)?,
            "x" => self.focus[0] = number(value, 0.0..=1.0)?,
            "y" => self.focus[1] = number(value, 0.0..=1.0)?,
            "screen" => {
                self.screen = match value {
                    "auto" => Screen::Auto,
                    "green" => Screen::Green,
                    "blue" => Screen::Blue,
                    "none" => Screen::None,
                    _ => return Err("screen 可以是 auto、green、blue 或 none".into()),
                }
            }
            _ if PARTS.contains(&key) && !value.starts_with('#') => {
                self.parts.insert(key.into(), value.into());
            }
            _ if MATERIALS.contains(&key) => {
                self.colours.insert(key.into(), colour(value)?);
            }
            _ => {
                let (parts, materials) = (PARTS.join("、"), MATERIALS.join("、"));
                return Err(format!(
                    "能换的部件有 {parts}；能改颜色的有 {materials}、backdrop；\
                     真人形象还有 screen、zoom、x、y。{EXAMPLE}"
                ));
            }
        }
        Ok(())
    }
}

fn colour(value: &str) -> Result<Colour, String> {
    let bytes = value.strip_prefix('#').and_then(|digits| hex::decode(digits).ok());
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or("颜色写成 # 加六位，如 #335577".into())
}

fn number(value: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("要写 {} 到 {} 之间的数", range.start(), range.end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_and_its_colour_share_a_name() {
        let style = Style::default().with(" Hair = bob，hair=#A0b1C2, zoom＝1.5,").unwrap();
        assert_eq!(style.parts["hair"], "bob");
        assert_eq!(style.colours["hair"], [0xa0, 0xb1, 0xc2]);
        assert_eq!(style.zoom, 1.5);
    }

    #[test]
    fn mistakes_are_quoted_with_a_hint() {
        for text in ["hat=red", "skin=pink", "hair=#12", "zoom=nan", "x=2", "screen=red", "bob"] {
            let fault = Fault::of(&Style::default().with(text).unwrap_err());
            assert!(fault.message.contains(text) && fault.hint.is_some(), "{fault:?}");
        }
    }
}
