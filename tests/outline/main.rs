//! Phase 1 through the library: reading documents and outlines, writing lessons, and the gate.

mod chat;
mod documents;
#[path = "../doubles/chat.rs"]
mod double;
mod extract;
mod gate;
mod limits;
mod model;
mod reading;

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zhike::documents::Document;
use zhike::error::Fault;
use zhike::outline::{self, Draft, Outline, Request};

/// A model-written school rule, long enough to need condensing.
const RULES: &str = include_str!("fixtures/实训室管理办法.md");

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        zhike::store::write(&self.path(name), content.as_ref()).unwrap();
        self.path(name)
    }
}

fn document(text: &str) -> Document {
    zhike::documents::read(&Folder::new().file("讲义.md", text)).unwrap()
}

fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name)
}

fn request<'a>(documents: &'a [Document], minutes: Option<f32>) -> Request<'a> {
    Request { topic: "实训室安全", documents, minutes, speed: 1.0, chat: None, previous: None }
}

fn lesson(text: &str, minutes: Option<f32>) -> Draft {
    outline::write(request(&[document(text)], minutes)).unwrap()
}

/// Everything that a student sees and hears.
fn taught(outline: &Outline) -> String {
    let slides = outline.slides.iter().map(|slide| slide.texts().join("\n") + "\n" + &slide.script);
    slides.collect::<Vec<_>>().join("\n")
}

/// The indices of the slides that differ.
fn changed(before: &Outline, after: &Outline) -> Vec<usize> {
    assert_eq!(before.slides.len(), after.slides.len());
    (0..after.slides.len()).filter(|&at| before.slides[at] != after.slides[at]).collect()
}

fn fault<T>(result: anyhow::Result<T>) -> Fault {
    Fault::of(&result.err().expect("this should have failed"))
}

/// The message and the hint.
fn words(fault: &Fault) -> String {
    format!("{fault} {}", fault.hint.as_deref().unwrap_or_default())
}

fn png(shade: u8) -> Vec<u8> {
    let image = image::RgbImage::from_pixel(320, 240, image::Rgb([200, shade, 40]));
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
