//! PDF, folders of pictures and the old binary format.

use std::fs;
use std::path::Path;
use std::process::Command;

use image::{ImageFormat, RgbImage, RgbaImage};
use zhike::deck::{Deck, View};
use zhike::store::Cache;

use crate::decks::*;

fn open(path: &Path) -> Deck {
    Deck::open(path, &Cache::new(path.with_file_name("cache"))).unwrap()
}

fn pixel(deck: &Deck, page: usize, x: u32, y: u32) -> [u8; 4] {
    deck.draw(&deck.pages()[page], View::After(0), SIZE).unwrap().image.get_pixel(x, y).0
}

#[test]
fn pictures_are_in_natural_order_and_fitted_on_white() {
    let folder = tempfile::tempdir().unwrap();
    let pictures = folder.path().join("第1章");
    let files = [
        (
            "幻灯片10.png",
            encoded(RgbImage::from_pixel(9, 16, [0, 0, 255].into()), ImageFormat::Bmp),
        ),
        (
            "幻灯片2.PNG",
            encoded(RgbaImage::from_pixel(16, 9, [0, 0, 0, 0].into()), ImageFormat::Png),
        ),
        (
            "幻灯片1.png",
            encoded(RgbImage::from_pixel(161, 91, [255, 0, 0].into()), ImageFormat::Png),
        ),
        ("说明.txt", b"words".into()),
        ("Thumbs.db", b"hidden".into()),
    ];
    files
        .iter()
        .for_each(|(name, bytes)| zhike::store::write(&pictures.join(name), bytes).unwrap());
    let deck = open(&pictures);
    assert_eq!((deck.pages().len(), deck.size().width), (3, 161));
    assert_eq!(
        [0, 1, 2].map(|page| pixel(&deck, page, 240, 135)),
        [[255, 0, 0, 255], [255; 4], [0, 0, 255, 255]]
    );
    assert_eq!(pixel(&deck, 2, 100, 135), [255; 4]);
    assert_eq!(deck.warnings()[0].message, "文件夹里有 1 个文件不是可用的图片，没有用到：说明.txt");
}

/// Pages with a coloured square and a title in 宋体, which is named but not embedded.
fn pdf(pages: &[(&str, &str)]) -> Vec<u8> {
    let font = "<</Type/Font/Subtype/Type0/BaseFont/SimSun/Encoding/GBK-EUC-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/SimSun/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/FontDescriptor<</FontName/SimSun/Flags 6>>>>]>>";
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()),
    ];
    for (title, colour) in pages {
        let title = hex::encode(encoding_rs::GBK.encode(title).0);
        let content = format!("BT/F 40 Tf 40 200 Td<{title}>Tj ET {colour} rg 0 0 100 100 re f");
        objects.push(format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 480 270]/Resources<</Font<</F{font}>>>>/Contents {} 0 R>>", objects.len() + 2));
        objects.push(format!("<</Length {}>>stream\n{content}\nendstream", content.len()));
    }
    let (mut file, mut table) = ("%PDF-1.7\n".to_owned(), String::new());
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    let size = objects.len() + 1;
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len()).into()
}

#[test]
fn a_pdf_has_pictures_and_words_and_only_its_changed_page_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("其实是PDF.pptx");
    fs::write(&path, pdf(&[("一一一", "1 0 0"), ("用电安全", "0 1 0")])).unwrap();
    let before = open(&path);
    assert_eq!(before.pages()[1].read_aloud, "用电安全。");
    assert_eq!(pixel(&before, 1, 50, 220), [0, 255, 0, 255]);
    let drawn = before.draw(&before.pages()[0], View::Whole, SIZE).unwrap().image;
    let inked = |y: &u32| (40..160).filter(|x| drawn.get_pixel(*x, *y)[0] < 200).count() > 90;
    assert!((1..5).contains(&(30..80).filter(inked).count()), "the title is three level strokes");

    fs::write(&path, pdf(&[("新的一页", "0 0 0"), ("一一一", "1 0 0"), ("用电安全", "0 0 1")]))
        .unwrap();
    let after = open(&path);
    let same = |old: usize| {
        let (old, new) = (&before.pages()[old], &after.pages()[old + 1]);
        (old.id == new.id, old.look == new.look)
    };
    assert_eq!([same(0), same(1)], [(true, true), (true, false)]);
}

#[test]
fn an_old_ppt_is_converted_whatever_it_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let source = r#"<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0" office:mimetype="application/vnd.oasis.opendocument.presentation"><office:body><office:presentation><draw:page><draw:frame svg:x="2cm" svg:y="5cm" svg:width="20cm" svg:height="3cm"><draw:text-box><text:p>旧版课件</text:p></draw:text-box></draw:frame></draw:page></office:presentation></office:body></office:document>"#;
    fs::write(
        folder.path().join("old.fodp"),
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{source}"),
    )
    .unwrap();
    let profile = format!("-env:UserInstallation=file://{}/profile", folder.path().display());
    let converted = Command::new("soffice")
        .args([&profile, "--headless", "--convert-to", "ppt", "old.fodp"])
        .current_dir(&folder)
        .output();
    assert!(converted.unwrap().status.success());
    let path = folder.path().join("改了名 的'课件.pptx");
    fs::rename(folder.path().join("old.ppt"), &path).unwrap();
    assert_eq!(open(&path).pages()[0].title, "旧版课件");
    assert_eq!(fs::read_dir(folder.path().join("cache/converted")).unwrap().count(), 1);
}
