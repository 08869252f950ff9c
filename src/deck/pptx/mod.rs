//! Reads and draws PPTX, PPSX and PPTM. Opening one reads its words and layout and decodes no
//! picture; drawing a slide resolves it once, for all of its steps.

mod chart;
mod clips;
mod geometry;
mod line;
mod package;
mod painter;
mod picture;
mod reading;
mod recolour;
mod scene;
mod shapes;
mod slide;
mod table;
mod text;
mod timing;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;

pub use package::Source;
use package::{Package, Part};
use scene::Scene;
use slide::Slide;
#[cfg(feature = "fuzz")]
pub use timing::properties as timing_properties;
use xml::Element;

use super::faults::guarded;
use super::limits::{self, PastLimit};
use super::prose::Sheet;
use super::{Drawing, Page, View};
use crate::canvas::fonts::Fonts;
use crate::error::{Fault, Result, Warning};
use crate::units::{Size, SlideNumber};

pub struct Pptx {
    package: Package,
    presentation: Part,
    table_styles: Arc<Part>,
    /// A slide's size, in points.
    pub size: kurbo::Size,
    /// The id and part of every slide, hidden ones too.
    slides: BTreeMap<SlideNumber, (Option<String>, String)>,
    fonts: Fonts,
    pictures: picture::Recent,
    /// The last two slides that were drawn: a fade needs the one before.
    scenes: Mutex<Vec<DrawnScene>>,
}

type DrawnScene = ((SlideNumber, Size), Arc<Scene>);

impl Pptx {
    pub fn open(source: Box<dyn Source>, fonts: Fonts) -> Result<Self> {
        let package = Package::open(source)?;
        let root = package.links("/")?;
        let main =
            root.of_kind("officeDocument").next().map(|name| package.part(name)).transpose()?;
        let Some(presentation) = main.filter(|main| main.root.name == "presentation") else {
            let fault = Fault::input("not_a_deck", "这不是演示文稿，而是别的文档或压缩包")
                .hint("Word 文档请用 zhike lite --from；压缩包请先解压");
            return Err(fault.into());
        };
        let side = |key, default| {
            let given = presentation.root.find("sldSz").and_then(|size| size.points(key));
            given.filter(|side| (36.0..=8000.0).contains(side)).unwrap_or(default)
        };
        let listed = presentation.root.inside("sldIdLst");
        PastLimit::check("幻灯片的页数", listed.len(), limits::SLIDES)?;
        let slides = listed.iter().enumerate().map(|(index, slide)| {
            let part = slide.get(":id").unwrap_or_default().to_owned();
            (SlideNumber::from_index(index), (slide.get("id").map(str::to_owned), part))
        });
        Ok(Self {
            table_styles: package.shared(&presentation, "tableStyles")?,
            size: kurbo::Size::new(side("cx", 720.0), side("cy", 540.0)),
            slides: slides.collect(),
            package,
            presentation,
            fonts,
            pictures: picture::Recent::default(),
            scenes: Mutex::default(),
        })
    }

    /// The slides that are not hidden. `path` names the deck in errors.
    pub fn sheets(&self, path: &Path, warnings: &mut Vec<Warning>) -> Result<Vec<Sheet>> {
        let sheets = self.slides.iter().map(|(&number, (id, part))| {
            guarded(path, Some(number), || {
                let slide = Slide::load(self, number, part)?;
                let shown = slide.part.root.flag("show") != Some(false);
                shown.then(|| reading::read(&slide, id.as_deref(), warnings)).transpose()
            })
        });
        sheets.filter_map(Result::transpose).collect()
    }

    pub fn draw(&self, page: &Page, view: View, size: Size) -> Result<Drawing> {
        let key = (page.number, size);
        let scenes = || self.scenes.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = scenes().iter().find(|(other, _)| *other == key).map(|(_, scene)| scene.clone());
        let scene = match kept {
            Some(scene) => scene,
            None => {
                scenes().truncate(1);
                let (_, part) =
                    self.slides.get(&page.number).context("the deck has no such slide")?;
                let scene =
                    Arc::new(Scene::of(&Slide::load(self, page.number, part)?, page, size)?);
                scenes().insert(0, (key, scene.clone()));
                scene
            }
        };
        Ok(Drawing { image: scene.picture(view), warnings: scene.warnings.clone() })
    }

    pub fn clip(&self, part: &str) -> Result<Vec<u8>> {
        self.package.bytes(part, limits::CLIP_BYTES)
    }

    fn default_text_style(&self) -> Option<&Element> {
        self.presentation.root.find("defaultTextStyle")
    }
}
