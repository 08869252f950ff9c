//! The 讲稿: a Word document with each slide's picture and script, to print or to hand in.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};

use super::ooxml::package::{Package, ROOT};
use super::ooxml::xml::{DECLARATION, escape, fill};
use super::ooxml::{asset, properties};
use crate::error::Result;
use crate::units::SlideNumber;

/// The most room that a picture takes, in EMU: two slides and their scripts fit an A4 page.
const PICTURE_ROOM: (u64, u64) = (4_320_000, 2_880_000);

/// Each page is its number, its title, its script without marks, and its picture as a PNG.
pub fn handout(
    title: &str,
    pages: impl Iterator<Item = Result<(SlideNumber, String, String, Vec<u8>)>>,
) -> Result<Vec<u8>> {
    let mut package = Package::default();
    let document = package.add_xml("word/document.xml", "wordprocessingml.document.main", "");
    let mut body = paragraph("Title", &format!("{title}　讲稿"));
    for (index, page) in pages.enumerate() {
        let (number, title, script, png) = page?;
        let (width, height) =
            ImageReader::with_format(Cursor::new(&png), ImageFormat::Png).into_dimensions()?;
        let (width, height) = (u64::from(width), u64::from(height));
        let across = PICTURE_ROOM.0.min(PICTURE_ROOM.1 * width / height);
        let picture = package.add(&format!("word/media/slide{number}.png"), "image/png", png);
        let values = [
            ("id", &*(index + 1).to_string()),
            ("name", &format!("第{number}页")),
            ("link", &package.link(&document, "image", &picture)),
            ("width", &across.to_string()),
            ("height", &(across * height / width).to_string()),
        ];
        body += &paragraph("Heading1", &format!("第{number}页　{title}"));
        body += &fill(asset("handout-picture.xml"), &values);
        body.extend(
            script
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map(|line| paragraph("Script", line.trim())),
        );
    }
    let styles =
        package.add_xml("word/styles.xml", "wordprocessingml.styles", asset("handout-styles.xml"));
    package.link(&document, "styles", &styles);
    let footer =
        package.add_xml("word/footer1.xml", "wordprocessingml.footer", asset("handout-footer.xml"));
    let footer = package.link(&document, "footer", &footer);
    let xml = fill(asset("handout.xml"), &[("body", &body), ("footer", &footer)]);
    package.part(&document).bytes = [DECLARATION, &xml].concat().into_bytes();
    package.link(ROOT, "officeDocument", &document);
    properties::describe(&mut package, title, "");
    package.save()
}

fn paragraph(style: &str, text: &str) -> String {
    format!(
        r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t xml:space="preserve">{}</w:t></w:r></w:p>"#,
        escape(text)
    )
}
