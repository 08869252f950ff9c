//! Everything that knows Office's XML: the package, and arranged slides written into it.

mod blank;
mod chart;
mod drawing;
pub mod inherit;
pub mod package;
pub mod presentation;
pub mod properties;
mod timing;
pub mod xml;

use std::collections::{BTreeMap, BTreeSet};

use include_dir::{Dir, include_dir};

pub use blank::{FIRST_MASTER_ID, blank_deck};
use drawing::{Inherited, Pen};
use package::{Package, office_type};

use super::Look;
use super::layouts::{self, Setting};
use super::master::{Master, Page};
use super::picture::Picture;
use super::scene::{Content, Role, Shape};
use crate::error::Result;
use crate::outline::{Outline, Slide};
use crate::store::Key;
use crate::units::SlideNumber;

static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/pptx");
pub const NAMESPACES: &str = concat!(
    r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" "#,
    r#"xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" "#,
    r#"xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main""#
);
const PAGE_NUMBER: &str = r#"<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"><a:rPr lang="zh-CN"/><a:t>{{number}}</a:t></a:fld>"#;

pub fn asset(name: &str) -> &'static str {
    ASSETS
        .get_file(name)
        .and_then(|file| file.contents_utf8())
        .expect("it is in assets/pptx")
        .trim()
}

fn shape_tree(shapes: &str) -> String {
    format!(
        r#"<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{shapes}</p:spTree>"#
    )
}

/// Writes slides from [`super::paginate`], each under its `p:sldId` (unique, and at least 256).
pub fn pptx(outline: &Outline, slides: &[(u32, Slide)], look: &Look) -> Result<Vec<u8>> {
    let ids: BTreeSet<_> =
        slides.iter().map(|(id, _)| *id).filter(|id| (256..1 << 31).contains(id)).collect();
    anyhow::ensure!(ids.len() == slides.len(), "幻灯片的编号重复或超出范围");
    let mut master = Master::of(look)?;
    let package = std::mem::take(&mut master.package);
    let mut writer = Writer { package, pen: Pen { scale: master.scale }, media: BTreeMap::new() };
    writer.clear()?;
    let setting = Setting::new(&master, outline, look)?;
    let mut parts = Vec::new();
    for (index, (id, slide)) in slides.iter().enumerate() {
        let number = SlideNumber::from_index(index);
        let place = layouts::place(slide, slides[..index].iter().map(|(_, slide)| slide));
        let arranged =
            setting.arrange(slide, place)?.ok_or_else(|| layouts::overfull(slide).slide(number))?;
        let part = writer.slide(arranged.page, &arranged.shapes, number)?;
        presentation::set_notes(&mut writer.package, &part, &slide.script)?;
        parts.push((*id, part));
    }
    let mut package = writer.package;
    presentation::set_slides(&mut package, &parts)?;
    properties::describe(&mut package, &outline.title, &look.teacher);
    let record = look
        .ai_label
        .then(|| crate::label::record(&Key::of(&(&outline.title, slides)).as_str()[..32]));
    properties::set_ai_label(&mut package, record.as_deref())?;
    package.save()
}

struct Writer {
    package: Package,
    pen: Pen,
    /// Pictures already stored, by their bytes.
    media: BTreeMap<Key, String>,
}

impl Writer {
    /// Leaves only the masters of a template, which may be a `.potx` or hold macros.
    fn clear(&mut self) -> Result<()> {
        let main = presentation::part(&self.package)?;
        for (_, slide) in presentation::slides(&self.package)? {
            self.package.parts.remove(&slide);
        }
        presentation::set_slides(&mut self.package, &[])?;
        let mut root = self.package.xml(&main)?;
        root.children
            .retain(|child| !matches!(child.local(), "custShowLst" | "extLst" | "modifyVerifier"));
        self.package.set_xml(&main, &root);
        let part = self.package.part(&main);
        part.content_type = office_type("presentationml.presentation.main+xml");
        part.links.retain(|link| !link.is("vbaProject") && !link.is("viewProps"));
        Ok(())
    }

    fn slide(&mut self, page: &Page, shapes: &[Shape], number: SlideNumber) -> Result<String> {
        let part = self.package.add_xml(
            &format!("ppt/slides/slide{number}.xml"),
            "presentationml.slide",
            "",
        );
        self.package.link(&part, "slideLayout", &page.part);
        let shapes: Vec<_> = (2..).zip(shapes).collect();
        let mut bodies = page.bodies.iter();
        let mut tree = String::new();
        for &(id, shape) in &shapes {
            let slot = match shape.role {
                Role::Title => Some(&page.title),
                Role::Body => bodies.next(),
                _ => None,
            };
            let inherited = slot.map_or_else(Inherited::default, |slot| Inherited {
                reference: &slot.reference,
                // A slot without a size stands in for one that the layout lacks.
                frame: slot.frame == shape.frame && slot.size > 0.0,
                size: Some(slot.size),
                margins: slot.margins,
            });
            tree += &self.shape(&part, id, shape, &inherited)?;
        }
        if let Some(reference) = &page.number {
            tree += &format!(
                r#"<p:sp><p:nvSpPr><p:cNvPr id="{}" name="页码"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr>{reference}</p:nvPr></p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/><a:lstStyle/><a:p>{}</a:p></p:txBody></p:sp>"#,
                shapes.len() + 2,
                xml::fill(PAGE_NUMBER, &[("number", &number.to_string())])
            );
        }
        let slide = format!(
            r#"{}<p:sld {NAMESPACES}><p:cSld>{}</p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr><p:transition><p:fade/></p:transition>{}</p:sld>"#,
            xml::DECLARATION,
            shape_tree(&tree),
            timing::timing(&shapes)
        );
        self.package.part(&part).bytes = slide.into_bytes();
        Ok(part)
    }

    fn shape(
        &mut self,
        slide: &str,
        id: usize,
        shape: &Shape,
        inherited: &Inherited,
    ) -> Result<String> {
        Ok(match &shape.content {
            Content::Nothing | Content::Text(_) => self.pen.shape(id, shape, inherited),
            Content::Table(table) => self.pen.graphic(id, shape, "table", &self.pen.table(table)),
            Content::Picture(picture) => {
                let part = self.picture(picture)?;
                self.pen.picture(id, shape, &self.package.link(slide, "image", &part))
            }
            Content::Chart(plot) => {
                let part = chart::add(&mut self.package, plot, self.pen)?;
                let link = self.package.link(slide, "chart", &part);
                let data = format!(r#"<c:chart {} r:id="{link}"/>"#, chart::CHART_NAMESPACE);
                self.pen.graphic(id, shape, "chart", &data)
            }
        })
    }

    fn picture(&mut self, picture: &Picture) -> Result<String> {
        let (bytes, extension) = picture.embedded()?;
        let stored = self.media.entry(Key::of_bytes(&bytes)).or_insert_with(|| {
            self.package.add(
                &format!("ppt/media/image1.{extension}"),
                &format!("image/{extension}"),
                bytes,
            )
        });
        Ok(stored.clone())
    }
}
