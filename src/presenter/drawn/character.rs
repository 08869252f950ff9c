//! A drawn character as a stack of named layers: put together from the built-in parts, or read
//! from a school's folder, where each layer is an SVG or PNG file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use base64::Engine;
use include_dir::{Dir, include_dir};
use resvg::usvg::{ImageHrefResolver, Options, Tree};
use serde::{Deserialize, Serialize};

use super::lips::Mouth;
use super::motion::Eyes;
use crate::documents::inside;
use crate::error::{Fault, Result};
use crate::presenter::style::Style;
use crate::store;

static PARTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/characters");
const LAYER_LIMIT: u64 = 16 << 20;
const LONGEST_SIDE: u32 = 4096;

/// Every layer, with the part that holds it in a built-in character.
const LAYERS: [(&str, &str); 18] = [
    ("back", "hair"),
    ("body", "clothes"),
    ("head", "face"),
    ("brows", "face"),
    ("eyes-open", "face"),
    ("eyes-half", "face"),
    ("eyes-closed", "face"),
    ("mouth-rest", "face"),
    ("mouth-m", "face"),
    ("mouth-s", "face"),
    ("mouth-i", "face"),
    ("mouth-e", "face"),
    ("mouth-a", "face"),
    ("mouth-o", "face"),
    ("mouth-u", "face"),
    ("mouth-f", "face"),
    ("glasses", "glasses"),
    ("front", "hair"),
];
const NEEDED: [&str; 4] = ["body", "head", "mouth-rest", "mouth-a"];

impl Mouth {
    /// Its layer, then those that stand in for it in a character that has fewer.
    pub fn layers(self) -> &'static [&'static str] {
        match self {
            Self::Rest => &["mouth-rest"],
            Self::M => &["mouth-m", "mouth-rest"],
            Self::S => &["mouth-s", "mouth-i", "mouth-e", "mouth-rest"],
            Self::I => &["mouth-i", "mouth-e", "mouth-s", "mouth-a"],
            Self::E => &["mouth-e", "mouth-a"],
            Self::A => &["mouth-a"],
            Self::O => &["mouth-o", "mouth-u", "mouth-a"],
            Self::U => &["mouth-u", "mouth-o", "mouth-a"],
            Self::F => &["mouth-f", "mouth-s", "mouth-i", "mouth-rest"],
        }
    }
}

impl Eyes {
    pub fn layers(self) -> &'static [&'static str] {
        match self {
            Self::Open => &["eyes-open"],
            Self::Half => &["eyes-half", "eyes-open"],
            Self::Closed => &["eyes-closed", "eyes-open"],
        }
    }
}

#[derive(Deserialize)]
pub struct BuiltIn {
    pub name: String,
    pub about: String,
    pub style: String,
    /// Built-in voices that suit the character, where the default voice does not.
    #[serde(default)]
    pub voices: Vec<String>,
}

/// The first is the default.
pub fn built_in() -> &'static [BuiltIn] {
    #[derive(Deserialize)]
    struct List {
        character: Vec<BuiltIn>,
    }
    static LIST: LazyLock<List> = LazyLock::new(|| {
        let file = PARTS.get_file("characters.toml").expect("the list is embedded");
        toml::from_slice(file.contents()).expect("the list is tested")
    });
    &LIST.character
}

#[derive(Serialize)]
struct Layer {
    svg: String,
    css: String,
    #[serde(skip)]
    file: PathBuf,
}

#[derive(Serialize)]
pub struct Character {
    layers: BTreeMap<&'static str, Layer>,
}

impl Character {
    pub fn from_parts(style: &Style) -> Result<Self> {
        let mut layers = BTreeMap::new();
        for (name, kind) in LAYERS {
            let Some(choice) = style.parts.get(kind) else { continue };
            if kind == "glasses" && choice == "none" {
                continue;
            }
            let file = PathBuf::from(format!("{kind}/{choice}.svg"));
            let svg = PARTS.get_file(&file).and_then(|file| file.contents_utf8());
            let svg = svg.ok_or_else(|| no_such_part(kind, choice))?.to_owned();
            let css = format!("{}.layer{{display:none}}#{name}{{display:inline}}", palette(style));
            layers.insert(name, Layer { svg, css, file });
        }
        Ok(Self { layers })
    }

    pub fn from_folder(folder: &Path, style: &Style) -> Result<Self> {
        let mut layers = BTreeMap::new();
        for (name, _) in LAYERS {
            let find = |extension| inside(folder, Path::new(&format!("{name}.{extension}")));
            let (svg, file) = match (find("svg"), find("png")) {
                (Some(file), _) => (store::read_text(&file)?, file),
                (None, Some(file)) => (png_as_svg(&file)?, file),
                (None, None) if NEEDED.contains(&name) => {
                    let needed = NEEDED.join("、");
                    let fault = bad_layer(folder, &format!("角色文件夹里缺少图层 {name}"));
                    return Err(fault
                        .hint(format!("至少要有 {needed}，各是一个 SVG 或 PNG"))
                        .into());
                }
                (None, None) => continue,
            };
            layers.insert(name, Layer { svg, css: palette(style), file });
        }
        let character = Self { layers };
        let canvas = character.layers["body"].tree()?.size();
        for layer in character.layers.values() {
            if layer.tree()?.size() != canvas {
                let fault = bad_layer(&layer.file, "这个图层和 body 的画布大小不一样");
                return Err(fault.hint("请把每个图层都按整张画布导出，不要裁掉空白").into());
            }
        }
        Ok(character)
    }

    /// Each layer's name and drawing, from the back to the front.
    pub fn layers(&self) -> Result<Vec<(&'static str, Tree)>> {
        let present = LAYERS.iter().filter_map(|(name, _)| self.layers.get_key_value(name));
        present.map(|(name, layer)| Ok((*name, layer.tree()?))).collect()
    }
}

impl Layer {
    fn tree(&self) -> Result<Tree> {
        // A picture may be embedded in a layer, but no other file is ever opened for it.
        let image_href_resolver =
            ImageHrefResolver { resolve_string: Box::new(|_, _| None), ..Default::default() };
        let style_sheet = Some(self.css.clone());
        let options = Options { image_href_resolver, style_sheet, ..Options::default() };
        Tree::from_str(&self.svg, &options).map_err(|error| {
            let fault = bad_layer(&self.file, &format!("这个图层不是能读的 SVG：{error}"));
            fault.hint("请在绘图软件里重新导出").into()
        })
    }
}

fn palette(style: &Style) -> String {
    let rule = |(class, colour)| format!(".{class}{{color:#{}}}", hex::encode(colour));
    style.colours.iter().map(rule).collect()
}

/// Wrapped like this, a PNG is drawn by the same code as every other layer.
fn png_as_svg(file: &Path) -> Result<String> {
    let bytes = store::read(file, LAYER_LIMIT)?;
    let (width, height) = image::image_dimensions(file)
        .ok()
        .filter(|(width, height)| *width.max(height) <= LONGEST_SIDE)
        .ok_or_else(|| {
            bad_layer(file, &format!("这个图层不是 PNG，或者边长超过了 {LONGEST_SIDE} 像素"))
                .hint("请导出为 1080×1460 左右、背景透明的 PNG")
        })?;
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    let size = format!(r#"width="{width}" height="{height}""#);
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="data:image/png;base64,{data}"/></svg>"#
    ))
}

fn bad_layer(file: &Path, message: &str) -> Fault {
    Fault::input("bad_character", message).file(file)
}

fn no_such_part(kind: &str, choice: &str) -> Fault {
    let files = PARTS.get_dir(kind).into_iter().flat_map(Dir::files);
    let mut names: Vec<_> = files.filter_map(|file| file.path().file_stem()?.to_str()).collect();
    names.extend((kind == "glasses").then_some("none"));
    Fault::usage("bad_avatar_style", format!("数字人样式里的 {kind} 没有“{choice}”这一种"))
        .hint(format!("可以选 {}", names.join("、")))
}
