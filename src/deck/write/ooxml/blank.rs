//! A deck without slides, made from a theme: its colours and fonts, a master, and layouts that a
//! teacher can add slides from.

use super::drawing::{EMU_PER_POINT, Inherited, NO_INSETS, Pen, solid};
use super::package::{Package, ROOT};
use super::xml::fill;
use super::{NAMESPACES, PAGE_NUMBER, asset, shape_tree};
use crate::deck::write::palette::ACCENTS;
use crate::deck::write::scene::{Align, Anchor, Frame};
use crate::deck::write::theme::{Backdrop, Spot, Theme};

const PEN: Pen = Pen { scale: EMU_PER_POINT };
/// Masters and layouts share one range of ids, which begins here.
pub const FIRST_MASTER_ID: u64 = 1 << 31;
const TITLE: &str = r#"type="title""#;
const NUMBER: &str = r#"type="sldNum" sz="quarter" idx="20""#;

pub fn blank_deck(theme: &'static Theme) -> Package {
    let mut package = Package::default();
    let xml = fill(asset("presentation.xml"), &[("namespaces", NAMESPACES)]);
    let main = package.add_xml("ppt/presentation.xml", "presentationml.presentation.main", &xml);
    let master = "ppt/slideMasters/slideMaster1.xml";
    package.link(ROOT, "officeDocument", &main);
    package.link(&main, "slideMaster", master);

    let layouts = layouts(theme);
    let entry = |n| format!(r#"<p:sldLayoutId id="{}" r:id="rId{n}"/>"#, FIRST_MASTER_ID + n);
    let list: String = (1..=layouts.len() as u64).map(entry).collect();
    // Ornaments are the layouts', because LibreOffice shows a master's even where a layout hides them.
    let mut shapes = Shapes { theme, xml: Vec::new(), on_master: true };
    shapes.content(&[theme.content.text.at], r#"type="body" "#);
    let map = match theme.palette.paper.is_dark() {
        true => r#"bg1="dk1" tx1="lt1" bg2="dk2" tx2="lt2""#,
        false => r#"bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2""#,
    };
    let title = solid(Some(theme.colour(&theme.content.title.colour)));
    let values = [
        ("namespaces", NAMESPACES),
        ("shapes", &shapes.tree()),
        ("map", map),
        ("layouts", &list),
        ("align", theme.content.align.code()),
        ("title", &title),
    ];
    package.add_xml(master, "presentationml.slideMaster", &fill(asset("master.xml"), &values));
    for xml in layouts {
        let layout = package.add_xml(
            "ppt/slideLayouts/slideLayout1.xml",
            "presentationml.slideLayout",
            &xml,
        );
        package.link(master, "slideLayout", &layout);
        package.link(&layout, "slideMaster", master);
    }
    let colours = package.add_xml("ppt/theme/theme1.xml", "theme", &theme_xml(theme));
    package.link(master, "theme", &colours);
    package.link(&main, "theme", &colours);
    let settings = format!("<p:presentationPr {NAMESPACES}/>");
    let settings = package.add_xml("ppt/presProps.xml", "presentationml.presProps", &settings);
    package.link(&main, "presProps", &settings);
    package
}

pub fn theme_xml(theme: &Theme) -> String {
    let palette = &theme.palette;
    let mut base = [palette.ink, palette.paper, palette.muted, palette.card];
    if palette.paper.is_dark() {
        base = [palette.paper, palette.ink, palette.card, palette.muted];
    }
    let slots =
        ["dk1", "lt1", "dk2", "lt2"].into_iter().chain(ACCENTS).chain(["hlink", "folHlink"]);
    let colours = base.into_iter().chain(palette.accents()).chain([palette.primary, palette.muted]);
    let colours: String = (slots.zip(colours))
        .map(|(slot, colour)| {
            format!(r#"<a:{slot}><a:srgbClr val="{}"/></a:{slot}>"#, colour.hex())
        })
        .collect();
    let (latin, chinese) = if theme.serif_headings {
        ("Times New Roman", "宋体")
    } else {
        ("微软雅黑", "微软雅黑")
    };
    let values =
        [("name", &*theme.name), ("colours", &colours), ("latin", latin), ("chinese", chinese)];
    fill(asset("theme.xml"), &values)
}

fn layouts(theme: &'static Theme) -> Vec<String> {
    let layout = |attributes: &str, name: &str, shapes: Shapes| {
        format!(
            r#"<p:sldLayout {NAMESPACES} {attributes} preserve="1"><p:cSld name="{name}">{}</p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>"#,
            shapes.tree()
        )
    };
    let opening = |backdrop: &'static Backdrop, title: &str, text: &str, size: f32| {
        let mut shapes = Shapes::on(theme, backdrop);
        shapes.styled(title, &backdrop.title, size, backdrop.align, Anchor::Bottom);
        shapes.styled(text, &backdrop.text, 26.0, backdrop.align, Anchor::Top);
        shapes
    };
    let content = |bodies: &[Frame], kind: &str| {
        let mut shapes = Shapes::on(theme, &theme.content);
        shapes.content(bodies, kind);
        shapes
    };
    let body = theme.content.text.at;
    let rows = body.rows(&[0.0; 4], 12.0).unwrap_or_default();
    let cards: Vec<_> = rows.into_iter().flat_map(|row| row.columns(2, 20.0)).collect();
    let cover = opening(&theme.cover, r#"type="ctrTitle""#, r#"type="subTitle" idx="1""#, 60.0);
    let section = opening(&theme.section, TITLE, r#"type="body" idx="1""#, 48.0);
    vec![
        layout(r#"type="title""#, "封面", cover),
        layout(r#"type="obj""#, "标题和内容", content(&[body], "")),
        layout(r#"type="secHead""#, "章节", section),
        layout(r#"userDrawn="1""#, "多个要点", content(&cards, r#"type="body" "#)),
        layout(r#"type="titleOnly""#, "仅标题", content(&[], "")),
    ]
}

struct Shapes {
    theme: &'static Theme,
    xml: Vec<String>,
    on_master: bool,
}

impl Shapes {
    fn on(theme: &'static Theme, backdrop: &'static Backdrop) -> Self {
        let xml = backdrop.ornaments.iter().enumerate().map(|(index, ornament)| {
            let shape = ornament.shape(theme, format!("装饰 {}", index + 1));
            PEN.shape(index + 2, &shape, &Inherited::default())
        });
        Self { theme, xml: xml.collect(), on_master: false }
    }

    fn tree(&self) -> String {
        shape_tree(&self.xml.concat())
    }

    /// The placeholders of a content slide; a layout's title and number stay where the master's are.
    fn content(&mut self, bodies: &[Frame], kind: &str) {
        let backdrop = &self.theme.content;
        self.placeholder(TITLE, self.on_master.then_some((backdrop.title.at, Anchor::Middle)), "");
        for (index, frame) in bodies.iter().enumerate() {
            self.placeholder(
                &format!(r#"{kind}idx="{}""#, index + 1),
                Some((*frame, Anchor::Top)),
                "",
            );
        }
        match &backdrop.emblem {
            Some(spot) if self.on_master => {
                self.styled(NUMBER, spot, 16.0, Align::Right, Anchor::Middle)
            }
            Some(_) => self.placeholder(NUMBER, None, ""),
            None => {}
        }
    }

    fn styled(&mut self, reference: &str, spot: &Spot, size: f32, align: Align, anchor: Anchor) {
        let style = format!(
            r#"<a:lvl1pPr marL="0" indent="0" algn="{}"><a:buNone/><a:defRPr sz="{}">{}</a:defRPr></a:lvl1pPr>"#,
            align.code(),
            PEN.size(size),
            solid(Some(self.theme.colour(&spot.colour)))
        );
        self.placeholder(reference, Some((spot.at, anchor)), &style);
    }

    fn placeholder(&mut self, reference: &str, place: Option<(Frame, Anchor)>, style: &str) {
        let prompt = |words| format!(r#"<a:r><a:rPr lang="zh-CN"/><a:t>{words}</a:t></a:r>"#);
        let (name, text) = match reference {
            NUMBER => ("页码", fill(PAGE_NUMBER, &[("number", "‹#›")])),
            _ if !reference.contains("idx") => ("标题", prompt("单击此处添加标题")),
            _ => ("正文", prompt("单击此处添加文字")),
        };
        let (frame, body) = place.map_or_else(Default::default, |(frame, anchor)| {
            let frame = PEN.transform("a:xfrm", frame)
                + r#"<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#;
            (frame, format!(r#" wrap="square" {NO_INSETS} anchor="{}""#, anchor.code()))
        });
        let id = self.xml.len() + 2;
        self.xml.push(format!(
            r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="{name} {id}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph {reference}/></p:nvPr></p:nvSpPr><p:spPr>{frame}</p:spPr><p:txBody><a:bodyPr{body}/><a:lstStyle>{style}</a:lstStyle><a:p>{text}</a:p></p:txBody></p:sp>"#
        ));
    }
}
