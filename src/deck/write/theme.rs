//! The built-in themes, which are data in `assets/themes`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::icons::Icon;
use super::palette::{Colour, Palette};
use super::scene::{Align, Form, Frame, HEIGHT, Shape};
use crate::error::{Fault, Result};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/themes");
/// The whole of a theme's slide.
pub const SLIDE: Frame = Frame::new(0.0, 0.0, 960.0, HEIGHT);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    pub name: String,
    pub aliases: Vec<String>,
    /// What it looks like and suits, in one line.
    pub about: String,
    pub(super) serif_headings: bool,
    pub(super) palette: Palette,
    pub(super) style: Style,
    pub(super) cover: Backdrop,
    pub(super) section: Backdrop,
    pub(super) content: Backdrop,
}

/// How cards and markers are drawn.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Style {
    /// DrawingML presets.
    pub card: String,
    pub marker: String,
    pub corner: f32,
    /// The opacity of a card's outline, in percent.
    pub outline: u8,
    /// The width of a coloured bar along one edge of each card.
    pub bar: f32,
    /// Icons sit on a tint of their colour, not on the colour itself.
    pub soft_markers: bool,
    /// Neighbouring cards differ in colour.
    pub colourful: bool,
    /// The icon for a lesson whose title suggests none.
    pub icon: String,
}

/// One kind of slide, before anything is written on it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Backdrop {
    #[serde(default)]
    pub align: Align,
    pub title: Spot,
    /// The subtitle, or the body of a content slide.
    pub text: Spot,
    /// The cover's icon, the section's number or the content slide's page number.
    pub emblem: Option<Spot>,
    pub ornaments: Vec<Ornament>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Spot {
    pub at: Frame,
    pub colour: String,
}

/// A preset or an icon in a frame, or a path in the slide's own coordinates.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ornament {
    at: Option<Frame>,
    preset: Option<String>,
    corner: Option<f32>,
    icon: Option<String>,
    path: Option<String>,
    fill: Option<String>,
    fade_to: Option<(String, f32)>,
    line: Option<(String, f32)>,
}

/// Every built-in theme; the first is the default.
pub fn themes() -> &'static [Theme] {
    static THEMES: LazyLock<Vec<Theme>> = LazyLock::new(|| {
        let mut files: Vec<_> = FILES.files().collect();
        files.sort_by_key(|file| file.path());
        let read = |bytes| toml::from_slice::<Theme>(bytes).expect("embedded themes are valid");
        let themes = files.into_iter().map(|file| read(file.contents()));
        themes.map(|theme| Theme { palette: theme.palette.bound(), ..theme }).collect()
    });
    &THEMES
}

impl Theme {
    /// The theme with this name or alias; the default for an empty one.
    pub fn named(name: &str) -> Result<&'static Self> {
        let name = name.trim().to_lowercase();
        let is_it =
            |theme: &&Self| name.is_empty() || theme.name == name || theme.aliases.contains(&name);
        themes().iter().find(is_it).ok_or_else(|| {
            let names: Vec<_> = themes().iter().map(|theme| theme.name.as_str()).collect();
            Fault::usage("unknown_theme", format!("没有叫“{name}”的主题"))
                .hint(format!("--theme 可以是：{}", names.join("、")))
                .into()
        })
    }

    /// Its primary, second and background colours, as six hex digits each.
    pub fn swatches(&self) -> [String; 3] {
        [self.palette.primary, self.palette.second, self.palette.paper].map(Colour::hex)
    }

    pub(super) fn colour(&self, name: &str) -> Colour {
        self.palette.lookup(name).expect("embedded themes name only real colours")
    }
}

impl Ornament {
    pub fn shape(&'static self, theme: &Theme, name: String) -> Shape {
        let frame = self.at.or(self.path.as_deref().map(bounds)).unwrap_or(SLIDE);
        let form = match (&self.preset, &self.icon, &self.path) {
            (Some(preset), ..) => Form::Preset(preset, self.corner),
            (_, Some(icon), _) => Icon::known(icon).form(),
            (.., Some(path)) => Form::Path(path, frame),
            _ => Form::Rectangle,
        };
        let paired =
            |pair: &Option<(String, f32)>| pair.as_ref().map(|(c, n)| (theme.colour(c), *n));
        let fill = self.fill.as_ref().map(|fill| theme.colour(fill));
        let (fade_to, line) = (paired(&self.fade_to), paired(&self.line));
        Shape { name, frame, form, fill, fade_to, line, ..Shape::default() }
    }
}

fn bounds(path: &str) -> Frame {
    let numbers: Vec<f32> = path.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let span = |axis: usize| {
        let values = || numbers.iter().skip(axis).step_by(2).copied();
        let least = values().fold(f32::MAX, f32::min);
        (least, (values().fold(f32::MIN, f32::max) - least).max(1.0))
    };
    let ((x, w), (y, h)) = (span(0), span(1));
    Frame::new(x, y, w, h)
}
