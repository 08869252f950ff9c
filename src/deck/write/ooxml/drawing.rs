//! Shapes, text and tables as DrawingML.

use super::xml::escape;
use crate::deck::write::measure::SPACING;
use crate::deck::write::palette::Colour;
use crate::deck::write::scene::{
    Align, Anchor, Content, Font, Form, Frame, Paragraph, Role, Shape, Table, Text,
};

pub const EMU_PER_POINT: f32 = 12_700.0;
pub const NO_INSETS: &str = r#"lIns="0" tIns="0" rIns="0" bIns="0""#;
/// Tells screen readers, and our own reading aloud, to pass over a shape.
const DECORATIVE: &str = concat!(
    r#"<a:extLst><a:ext uri="{C183D7F6-B498-43B3-948B-1728B52AA6E4}"><adec:decorative "#,
    r#"xmlns:adec="http://schemas.microsoft.com/office/drawing/2017/decorative" val="1"/>"#,
    "</a:ext></a:extLst>"
);

/// Writes a scene's lengths at a master's real size.
#[derive(Clone, Copy)]
pub struct Pen {
    /// EMU to a point of the scene.
    pub scale: f32,
}

/// What a placeholder need not repeat, so that it follows later changes to the master.
#[derive(Default)]
pub struct Inherited<'a> {
    /// The `p:ph`.
    pub reference: &'a str,
    pub frame: bool,
    pub size: Option<f32>,
    /// Its left and right insets, which lie outside the shape's frame.
    pub margins: [f32; 2],
}

pub fn colour(colour: Colour) -> String {
    let (tag, value) =
        colour.slot.map_or(("srgbClr", colour.hex()), |slot| ("schemeClr", slot.into()));
    match colour.opacity {
        100 => format!(r#"<a:{tag} val="{value}"/>"#),
        part => format!(
            r#"<a:{tag} val="{value}"><a:alpha val="{}"/></a:{tag}>"#,
            u32::from(part) * 1000
        ),
    }
}

pub fn solid(fill: Option<Colour>) -> String {
    fill.map_or("<a:noFill/>".into(), |fill| format!("<a:solidFill>{}</a:solidFill>", colour(fill)))
}

impl Align {
    pub fn code(self) -> &'static str {
        ["l", "ctr", "r"][self as usize]
    }
}

impl Anchor {
    pub fn code(self) -> &'static str {
        ["t", "ctr", "b"][self as usize]
    }
}

impl Pen {
    fn emu(self, points: f32) -> i64 {
        (points * self.scale).round() as i64
    }

    /// In hundredths of a real point.
    pub fn size(self, points: f32) -> i64 {
        (self.emu(points) + 63) / 127
    }

    pub fn transform(self, tag: &str, frame: Frame) -> String {
        let [x, y, w, h] =
            [frame.x, frame.y, frame.w.max(0.0), frame.h.max(0.0)].map(|p| self.emu(p));
        format!(r#"<{tag}><a:off x="{x}" y="{y}"/><a:ext cx="{w}" cy="{h}"/></{tag}>"#)
    }

    pub fn line(self, tag: &str, line: Option<(Colour, f32)>) -> String {
        let width = line.map_or(0, |(_, width)| self.emu(width));
        format!(r#"<{tag} w="{width}">{}</{tag}>"#, solid(line.map(|(colour, _)| colour)))
    }

    pub fn shape(self, id: usize, shape: &Shape, inherited: &Inherited) -> String {
        let mut properties = String::new();
        if !inherited.frame {
            properties =
                self.transform("a:xfrm", shape.frame) + &geometry(&shape.form, shape.frame);
        }
        // A school's body placeholder may have a fill, which would blot the card under it.
        if inherited.reference.is_empty() || shape.role == Role::Body && !inherited.frame {
            properties += &(fill(shape) + &self.line("a:ln", shape.line));
        }
        let kind = match shape.role {
            _ if !inherited.reference.is_empty() => {
                r#"<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>"#
            }
            Role::Ornament => "<p:cNvSpPr/>",
            _ => r#"<p:cNvSpPr txBox="1"/>"#,
        };
        let text = match &shape.content {
            Content::Text(text) => self.text_body(text, shape, inherited),
            _ => String::new(),
        };
        let (identity, reference) = (identity(id, shape), inherited.reference);
        format!(
            "<p:sp><p:nvSpPr>{identity}{kind}<p:nvPr>{reference}</p:nvPr></p:nvSpPr>\
             <p:spPr>{properties}</p:spPr>{text}</p:sp>"
        )
    }

    fn text_body(self, text: &Text, shape: &Shape, inherited: &Inherited) -> String {
        let role = shape.role;
        let narrowing = if role == Role::Ornament { 0.0 } else { text.narrowing(shape.frame.w) };
        let left = self.emu(narrowing * [0.0, 0.5, 1.0][text.align as usize]);
        let right = self.emu(narrowing) - left;
        let margins =
            inherited.margins.map(|margin| if inherited.frame { self.emu(margin) } else { 0 });
        let (left, right) = (left + margins[0], right + margins[1]);
        // A marker's number must stay on one line however little room its outline leaves.
        let wrap = if role == Role::Ornament { "none" } else { "square" };
        let anchor = match role {
            Role::Title if inherited.frame => String::new(),
            _ => format!(r#" anchor="{}""#, text.anchor.code()),
        };
        format!(
            r#"<p:txBody><a:bodyPr wrap="{wrap}" lIns="{left}" tIns="0" rIns="{right}" bIns="0"{anchor}><a:noAutofit/></a:bodyPr><a:lstStyle/>{}</p:txBody>"#,
            self.paragraphs(text, (role == Role::Title).then_some(inherited))
        )
    }

    fn paragraphs(self, text: &Text, title: Option<&Inherited>) -> String {
        let paragraph = |paragraph: &Paragraph| {
            let run = |(words, font): &(String, Font)| {
                let properties = match title.map(|title| title.size) {
                    Some(size) if size == Some(font.size) => r#"<a:rPr lang="zh-CN"/>"#.to_owned(),
                    Some(_) => format!(r#"<a:rPr lang="zh-CN" sz="{}"/>"#, self.size(font.size)),
                    None => self.font("a:rPr", *font),
                };
                format!("<a:r>{properties}<a:t>{}</a:t></a:r>", escape(words))
            };
            let style = title
                .map_or_else(|| self.paragraph_style(paragraph, text.align), |_| String::new());
            format!("<a:p>{style}{}</a:p>", paragraph.runs.iter().map(run).collect::<String>())
        };
        match text.paragraphs.as_slice() {
            [] => format!(r#"<a:p><a:endParaRPr lang="zh-CN" sz="{}"/></a:p>"#, self.size(20.0)),
            all => all.iter().map(paragraph).collect(),
        }
    }

    fn paragraph_style(self, paragraph: &Paragraph, align: Align) -> String {
        let bullet = paragraph.bullet.map_or("<a:buNone/>".into(), |dot| {
            format!(
                r#"<a:buClr>{}</a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/>"#,
                colour(dot)
            )
        });
        let (indent, before) =
            (self.emu(paragraph.indent()), self.size(paragraph.space_before.floor()));
        format!(
            r#"<a:pPr marL="{indent}" indent="{}" algn="{}" hangingPunct="0"><a:lnSpc><a:spcPct val="{SPACING}000"/></a:lnSpc><a:spcBef><a:spcPts val="{before}"/></a:spcBef><a:spcAft><a:spcPts val="0"/></a:spcAft>{bullet}</a:pPr>"#,
            -indent,
            align.code()
        )
    }

    pub fn font(self, tag: &str, font: Font) -> String {
        let face = if font.heading { "+mj" } else { "+mn" };
        format!(
            r#"<{tag} lang="zh-CN" sz="{}" b="{}" i="0" spc="0">{}<a:latin typeface="{face}-lt"/><a:ea typeface="{face}-ea"/></{tag}>"#,
            self.size(font.size),
            u8::from(font.bold),
            font.colour.map_or(String::new(), |colour| solid(Some(colour)))
        )
    }

    pub fn picture(self, id: usize, shape: &Shape, link: &str) -> String {
        format!(
            r#"<p:pic><p:nvPicPr>{}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr><p:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>{}{}</p:spPr></p:pic>"#,
            identity(id, shape),
            self.transform("a:xfrm", shape.frame),
            geometry(&shape.form, shape.frame)
        )
    }

    /// A frame around a `table` or a `chart`.
    pub fn graphic(self, id: usize, shape: &Shape, kind: &str, data: &str) -> String {
        format!(
            r#"<p:graphicFrame><p:nvGraphicFramePr>{}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>{}<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/{kind}">{data}</a:graphicData></a:graphic></p:graphicFrame>"#,
            identity(id, shape),
            self.transform("p:xfrm", shape.frame)
        )
    }

    pub fn table(self, table: &Table) -> String {
        let (across, down) = (self.emu(Table::PADDING.0), self.emu(Table::PADDING.1));
        let rule = Some((table.rule, 1.0));
        let borders = [("a:lnL", None), ("a:lnR", None), ("a:lnT", rule), ("a:lnB", rule)];
        let borders = borders.map(|(tag, line)| self.line(tag, line)).concat();
        let mut xml = r#"<a:tbl><a:tblPr firstRow="1" bandRow="1"/><a:tblGrid>"#.to_owned();
        xml.extend(table.widths.iter().map(|w| format!(r#"<a:gridCol w="{}"/>"#, self.emu(*w))));
        xml += "</a:tblGrid>";
        for (height, fill, cells) in &table.rows {
            xml += &format!(r#"<a:tr h="{}">"#, self.emu(*height));
            xml.extend(cells.iter().map(|cell| {
                format!(
                    r#"<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{}</a:txBody><a:tcPr marL="{across}" marR="{across}" marT="{down}" marB="{down}" anchor="ctr">{borders}{}</a:tcPr></a:tc>"#,
                    self.paragraphs(cell, None),
                    solid(Some(*fill))
                )
            }));
            xml += "</a:tr>";
        }
        xml + "</a:tbl>"
    }
}

fn identity(id: usize, shape: &Shape) -> String {
    let mark = if shape.role == Role::Ornament { DECORATIVE } else { "" };
    format!(r#"<p:cNvPr id="{id}" name="{}">{mark}</p:cNvPr>"#, escape(&shape.name))
}

fn fill(shape: &Shape) -> String {
    let (Some(near), Some((far, degrees))) = (shape.fill, shape.fade_to) else {
        return solid(shape.fill);
    };
    format!(
        r#"<a:gradFill><a:gsLst><a:gs pos="0">{}</a:gs><a:gs pos="100000">{}</a:gs></a:gsLst><a:lin ang="{}" scaled="0"/></a:gradFill>"#,
        colour(near),
        colour(far),
        (degrees * 60_000.0) as u32
    )
}

fn geometry(form: &Form, frame: Frame) -> String {
    let (preset, corner) = match form {
        Form::Rectangle => ("rect", None),
        Form::Preset(preset, corner) => (*preset, *corner),
        Form::Path(data, grid) => return outline(data, *grid),
    };
    let share =
        corner.map(|size| ((size / frame.w.min(frame.h)).clamp(0.0, 0.5) * 100_000.0) as u32);
    let guide = |name, value| format!(r#"<a:gd name="{name}" fmla="val {value}"/>"#);
    let guides = match (preset, share) {
        ("roundRect" | "plus" | "chevron" | "homePlate" | "plaque", Some(share)) => {
            guide("adj", share)
        }
        ("snip2DiagRect" | "round2DiagRect" | "round2SameRect", Some(share)) => {
            guide("adj1", share) + &guide("adj2", 0)
        }
        _ => String::new(),
    };
    format!(r#"<a:prstGeom prst="{preset}"><a:avLst>{guides}</a:avLst></a:prstGeom>"#)
}

fn outline(data: &str, grid: Frame) -> String {
    const FINENESS: f32 = 10.0;
    let whole = |length: f32| (length * FINENESS).round() as i32;
    let mut path = String::new();
    let mut words = data.split_whitespace();
    while let Some(command) = words.next() {
        let (tag, points) = match command {
            "M" => ("moveTo", 1),
            "L" => ("lnTo", 1),
            "Q" => ("quadBezTo", 2),
            "C" => ("cubicBezTo", 3),
            _ => ("close", 0),
        };
        let mut next = |origin: f32| {
            whole(words.next().and_then(|w| w.parse().ok()).unwrap_or(origin) - origin)
        };
        let points: String = (0..points)
            .map(|_| format!(r#"<a:pt x="{}" y="{}"/>"#, next(grid.x), next(grid.y)))
            .collect();
        path += &format!("<a:{tag}>{points}</a:{tag}>");
    }
    format!(
        r#"<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/><a:rect l="0" t="0" r="r" b="b"/><a:pathLst><a:path w="{}" h="{}">{path}</a:path></a:pathLst></a:custGeom>"#,
        whole(grid.w),
        whole(grid.h)
    )
}
