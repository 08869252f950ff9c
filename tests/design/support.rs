use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use zhike::deck::Deck;
use zhike::deck::write::{Look, paginate, pptx};
use zhike::outline::{Outline, Slide};

/// A folder with the picture that the sample outlines name.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        for (name, width, height) in
            [("picture.png", 80, 60), ("wide.jpg", 120, 30), ("tall.bmp", 30, 70)]
        {
            let pixel = |x: u32, y: u32| image::Rgb([x as u8 * 2, y as u8 * 3, 160]);
            image::RgbImage::from_fn(width, height, pixel).save(desk.path(name)).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn look(&self, theme: &str) -> Look {
        Look { theme: theme.into(), pictures: self.0.path().into(), ..Look::default() }
    }

    pub fn save(&self, name: &str, bytes: &[u8]) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    /// Runs Python with the deck open as `deck`, and returns the deck as saved and what was printed.
    pub fn python(&self, bytes: &[u8], code: &str) -> (Vec<u8>, String) {
        let path = self.save("python.pptx", bytes);
        let program = format!("{}\n{code}\ndeck.save('python.pptx')", include_str!("teacher.py"));
        let printed = run(Command::new("python3")
            .args(["-X", "utf8", "-c", &program])
            .current_dir(self.0.path()));
        (std::fs::read(path).unwrap(), printed)
    }

    /// Converts files with LibreOffice, into the folder `converted`.
    pub fn libreoffice(&self, format: &str, files: &[PathBuf]) {
        let mut command = Command::new("soffice");
        command.arg(format!("-env:UserInstallation=file://{}", self.path("profile").display()));
        command
            .args(["--headless", "--convert-to", format, "--outdir"])
            .arg(self.path("converted"));
        run(command
            .args(files)
            .env("FONTCONFIG_FILE", self.save("fonts.conf", include_bytes!("fonts.conf"))));
    }

    pub fn validate(&self, name: &str, bytes: &[u8]) {
        run(Command::new("ooxml-validator")
            .arg(self.save(name, bytes))
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"));
    }
}

pub fn run(command: &mut Command) -> String {
    let output =
        command.output().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program()));
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{:?} failed:\n{out}\n{errors}", command.get_program());
    out
}

pub fn every_layout() -> Outline {
    serde_json::from_str(include_str!("every-layout.json")).unwrap()
}

pub fn lesson() -> Outline {
    serde_json::from_str(include_str!("../../assets/examples/宿舍用电安全.json")).unwrap()
}

pub fn outline(slides: serde_json::Value) -> Outline {
    serde_json::from_value(serde_json::json!({ "title": "测试", "slides": slides })).unwrap()
}

pub fn numbered(outline: &Outline, look: &Look) -> Vec<(u32, Slide)> {
    (256..).zip(paginate(outline, look).unwrap()).collect()
}

pub fn write(outline: &Outline, look: &Look) -> Vec<u8> {
    pptx(outline, &numbered(outline, look), look).unwrap()
}

pub fn open(bytes: &[u8]) -> Deck {
    Deck::from_pptx(bytes.to_vec(), Path::new("test.pptx")).unwrap()
}

pub fn part(bytes: &[u8], name: &str) -> Option<String> {
    let mut text = String::new();
    zip::ZipArchive::new(Cursor::new(bytes))
        .unwrap()
        .by_name(name)
        .ok()?
        .read_to_string(&mut text)
        .unwrap();
    Some(text)
}
