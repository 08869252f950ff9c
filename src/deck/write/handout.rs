//! The 讲稿: a Word document with each slide's picture and script, to print or to hand in.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::ooxml::package::{Package, ROOT};
use super::ooxml::xml::{DECLARATION, escape, fill};
use super::ooxml::{asset, properties};
use crate::error::Result;
use crate::store::io_fault;
use crate::units::SlideNumber;

/// The most room that a picture takes, in EMU: two slides and their scripts fit an A4 page.
const PICTURE_ROOM: (u64, u64) = (4_320_000, 2_880_000);

pub struct HandoutPage {
    pub number: SlideNumber,
    pub title: String,
    /// Without marks.
    pub script: String,
    /// A PNG file.
    pub picture: PathBuf,
}

/// The pictures go from their files straight into `file`, so that memory does not grow with them.
pub fn handout(title: &str, pages: impl Iterator<Item = HandoutPage>, file: &Path) -> Result<()> {
    let mut pictures = HashMap::new();
    let mut package = Package::default();
    let document = package.add_xml("word/document.xml", "wordprocessingml.document.main", "");
    let mut body = paragraph("Title", &format!("{title}　讲稿"));
    for (index, page) in pages.enumerate() {
        let HandoutPage { number, title, script, picture: png } = page;
        let (width, height) = image::image_dimensions(&png)?;
        let (width, height) = (u64::from(width), u64::from(height));
        let across = PICTURE_ROOM.0.min(PICTURE_ROOM.1 * width / height);
        let picture =
            package.add(&format!("word/media/slide{number}.png"), "image/png", Vec::new());
        pictures.insert(picture.clone(), png);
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
    let save = || {
        package.save_to(File::create(file)?, |name, bytes, out| match pictures.get(name) {
            Some(png) => io::copy(&mut File::open(png)?, out).map(drop),
            None => out.write_all(bytes),
        })
    };
    Ok(save().map_err(|error| io_fault(file, &error))?)
}

fn paragraph(style: &str, text: &str) -> String {
    format!(
        r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t xml:space="preserve">{}</w:t></w:r></w:p>"#,
        escape(text)
    )
}
