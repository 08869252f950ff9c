//! Tiny decks, written as XML so that a test shows exactly what it feeds the reader.
//! Lengths are in points, on a slide of 480 × 270.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use image::{DynamicImage, ImageFormat, RgbaImage};
use zhike::deck::{Deck, Drawing, View};
use zhike::units::Size;
use zip::write::SimpleFileOptions;

pub const SIZE: Size = Size { width: 480, height: 270 };
const NAMESPACES: &str = concat!(
    r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" "#,
    r#"xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" "#,
    r#"xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships""#,
);
const THEME: &str = r#"<a:theme><a:themeElements><a:clrScheme>
<a:dk1><a:sysClr val="windowText"/></a:dk1><a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
<a:accent1><a:srgbClr val="2F6FDE"/></a:accent1><a:accent2><a:srgbClr val="F08A24"/></a:accent2>
<a:hlink><a:srgbClr val="0563C1"/></a:hlink></a:clrScheme>
<a:fontScheme><a:minorFont><a:latin typeface="Arial"/><a:ea typeface=""/><a:font script="Hans" typeface="微软雅黑"/></a:minorFont></a:fontScheme>
<a:fmtScheme><a:fillStyleLst><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:fillStyleLst>
<a:lnStyleLst><a:ln w="25400"><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:ln></a:lnStyleLst></a:fmtScheme>
</a:themeElements></a:theme>"#;

pub type Place = [i64; 4];

#[derive(Clone, Default)]
pub struct Draft {
    parts: BTreeMap<String, Vec<u8>>,
    links: BTreeMap<String, String>,
    /// Each slide's id and the number in its part's name, in the order of the show.
    pub order: Vec<(u32, usize)>,
    pub master: String,
    pub layout: String,
}

impl Draft {
    pub fn of(shapes: &str) -> Self {
        Self::default().slide(shapes)
    }

    pub fn slide(self, shapes: &str) -> Self {
        self.slide_with("", shapes, "")
    }

    pub fn slide_with(mut self, attributes: &str, shapes: &str, timing: &str) -> Self {
        let number = self.order.len() + 1;
        self.order.push((255 + number as u32, number));
        let xml = format!("<p:sld {NAMESPACES} {attributes}>{}{timing}</p:sld>", tree(shapes));
        self.part(&format!("ppt/slides/slide{number}.xml"), xml).link(
            "layout",
            "slideLayout",
            "../layout.xml",
        )
    }

    pub fn part(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.parts.insert(name.into(), bytes.into());
        self
    }

    /// Adds a part that the last slide links to, with its name as the link's id.
    pub fn with(self, kind: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.part(&format!("ppt/{name}"), bytes).link(name, kind, &format!("../{name}"))
    }

    pub fn link(mut self, id: &str, kind: &str, target: &str) -> Self {
        let list = format!("ppt/slides/_rels/slide{}.xml.rels", self.order.len());
        *self.links.entry(list).or_default() += &link(id, kind, target);
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let Self { mut parts, mut links, order, master, layout } = self.clone();
        let slides = order.iter().map(|(id, n)| format!(r#"<p:sldId id="{id}" r:id="s{n}"/>"#));
        let presentation = format!(
            r#"<p:presentation {NAMESPACES}><p:sldIdLst>{}</p:sldIdLst><p:sldSz cx="6096000" cy="3429000"/></p:presentation>"#,
            slides.collect::<String>()
        );
        let master = format!(
            r#"<p:sldMaster {NAMESPACES}>{}<p:txStyles><p:titleStyle><a:lvl1pPr algn="ctr"><a:defRPr sz="2800" b="1"/></a:lvl1pPr></p:titleStyle></p:txStyles></p:sldMaster>"#,
            tree(&master)
        );
        let layout = format!("<p:sldLayout {NAMESPACES}>{}</p:sldLayout>", tree(&layout));
        for (name, xml) in [
            ("presentation", &*presentation),
            ("master", &master),
            ("layout", &layout),
            ("theme", THEME),
        ] {
            parts.insert(format!("ppt/{name}.xml"), xml.into());
        }
        let slides = order
            .iter()
            .map(|(_, n)| link(&format!("s{n}"), "slide", &format!("slides/slide{n}.xml")));
        links.insert("ppt/_rels/presentation.xml.rels".into(), slides.collect());
        links.insert("_rels/.rels".into(), link("main", "officeDocument", "ppt/presentation.xml"));
        links.insert(
            "ppt/_rels/layout.xml.rels".into(),
            link("master", "slideMaster", "master.xml"),
        );
        links.insert("ppt/_rels/master.xml.rels".into(), link("theme", "theme", "/ppt/theme.xml"));
        parts.extend(
            links.into_iter().map(|(name, list)| {
                (name, format!("<Relationships>{list}</Relationships>").into())
            }),
        );
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in parts {
            archive.start_file(name, SimpleFileOptions::default()).unwrap();
            archive.write_all(&bytes).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    pub fn try_open(&self) -> anyhow::Result<Deck> {
        Deck::from_pptx(self.bytes(), Path::new("课件.pptx"))
    }

    pub fn open(&self) -> Deck {
        self.try_open().unwrap()
    }

    pub fn draw(&self) -> Drawing {
        let deck = self.open();
        deck.draw(&deck.pages()[0], View::Whole, SIZE).unwrap()
    }
}

pub fn link(id: &str, kind: &str, target: &str) -> String {
    let mode = if target.contains(':') { r#"TargetMode="External""# } else { "" };
    format!(r#"<Relationship Id="{id}" Type="relationships/{kind}" Target="{target}" {mode}/>"#)
}

pub fn tree(shapes: &str) -> String {
    format!("<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>")
}

/// The `off` and `ext` of a transform.
pub fn extent(place: Place) -> String {
    let [x, y, width, height] = place.map(|points| points * 12_700);
    format!(r#"<a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/>"#)
}

/// `properties` follow the transform; `body` is the inside of the text body.
pub fn shape(id: u32, place: Place, properties: &str, body: &str) -> String {
    format!(
        r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="形状 {id}"/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>{}</a:xfrm>{properties}</p:spPr><p:txBody>{body}</p:txBody></p:sp>"#,
        extent(place)
    )
}

pub fn text(id: u32, place: Place, lines: &[&str]) -> String {
    shape(id, place, "", &paragraphs(lines))
}

pub fn placeholder(kind: &str, shape: &str) -> String {
    shape.replace("<p:nvPr/>", &format!(r#"<p:nvPr><p:ph type="{kind}"/></p:nvPr>"#))
}

pub fn paragraphs(lines: &[&str]) -> String {
    lines.iter().map(|line| format!("<a:p>{}</a:p>", run("", "", line))).collect()
}

pub fn run(attributes: &str, children: &str, text: &str) -> String {
    format!("<a:r><a:rPr {attributes}>{children}</a:rPr><a:t>{text}</a:t></a:r>")
}

pub fn preset(name: &str) -> String {
    format!(r#"<a:prstGeom prst="{name}"/>"#)
}

/// Six hex digits, or the name of a theme colour.
pub fn solid(colour: &str) -> String {
    let kind = if u32::from_str_radix(colour, 16).is_ok() { "srgbClr" } else { "schemeClr" };
    format!(r#"<a:solidFill><a:{kind} val="{colour}"/></a:solidFill>"#)
}

pub fn picture(id: u32, place: Place, name: &str) -> String {
    format!(
        r#"<p:pic><p:nvPicPr><p:cNvPr id="{id}" name="图片 {id}"/><p:nvPr/></p:nvPicPr><p:blipFill><a:blip r:embed="{name}"></a:blip></p:blipFill><p:spPr><a:xfrm>{}</a:xfrm></p:spPr></p:pic>"#,
        extent(place)
    )
}

pub fn graphic(id: u32, place: Place, content: &str) -> String {
    format!(
        r#"<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="{id}" name="对象 {id}"/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>{}</p:xfrm><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></p:graphicFrame>"#,
        extent(place)
    )
}

/// A group whose children count in a box of 100 × 100.
pub fn group(id: u32, place: Place, attributes: &str, fill: &str, children: &str) -> String {
    format!(
        r#"<p:grpSp><p:nvGrpSpPr><p:cNvPr id="{id}"/></p:nvGrpSpPr><p:grpSpPr><a:xfrm {attributes}>{}<a:chOff x="0" y="0"/><a:chExt cx="1270000" cy="1270000"/></a:xfrm>{fill}</p:grpSpPr>{children}</p:grpSp>"#,
        extent(place)
    )
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Red and green above blue and white.
pub fn quarters() -> Vec<u8> {
    let colours = [[220, 40, 40, 255], [40, 170, 60, 255], [40, 60, 220, 255], [255; 4]];
    encoded(
        RgbaImage::from_fn(40, 40, |x, y| colours[(x / 20 + y / 20 * 2) as usize].into()),
        ImageFormat::Png,
    )
}
