//! A deck of any supported form, told apart by its content, behind one way to read and draw it.

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hayro_syntax::Pdf;
use image::RgbaImage;

use super::faults::{SAVE_AS, guarded};
use super::pptx::{Pptx, Source};
use super::prose::{self, Sheet};
use super::{Clip, Page, folder, legacy, limits, pdf};
use crate::canvas::fonts::Fonts;
use crate::documents;
use crate::error::{Fault, Result, Warning};
use crate::store::{self, Cache, io_fault};
use crate::units::Size;

/// A smaller PPTX is read at once, so that the teacher can go on saving the file meanwhile.
const HELD_IN_MEMORY: u64 = 64 << 20;
const LONGEST_SIDE: u32 = 8192;

pub struct Deck {
    path: PathBuf,
    form: Form,
    size: Size,
    pages: Vec<Page>,
    warnings: Vec<Warning>,
}

enum Form {
    Pptx(Box<Pptx>),
    Pdf(Box<Pdf>),
    Pictures(Vec<PathBuf>),
}

/// Which state of an animated slide is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// Everything at once, as the editor shows it.
    Whole,
    /// After this many of [`Page::steps`], without the GIFs that play in place.
    After(usize),
}

pub struct Drawing {
    /// Opaque.
    pub image: RgbaImage,
    /// What was left out or simplified; the same for every view of a page.
    pub warnings: Vec<Warning>,
}

impl Deck {
    /// Opens a deck file or a folder of pictures, to be drawn with this machine's fonts.
    pub fn open(path: &Path, cache: &Cache) -> Result<Self> {
        guarded(path, None, || {
            if path.is_dir() {
                let mut warnings = Vec::new();
                return Self::of_pictures(path, folder::list(path, &mut warnings)?, warnings);
            }
            if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$")) {
                let fault =
                    Fault::input("lock_file", "这是 WPS 或 PowerPoint 打开课件时留下的临时文件");
                return Err(fault.hint("请给出名字前面没有 ~$ 的那个文件").into());
            }
            let start = folder::beginning(path)?;
            if start.starts_with(b"PK") {
                Self::of_pptx(path, zip_source(path)?, Fonts::installed(cache), true)
            } else if start.starts_with(legacy::SIGNATURE) {
                let converted = Cursor::new(legacy::convert(path, legacy::libreoffice(), cache)?);
                // The conversion numbers the slides afresh, so its ids say nothing.
                Self::of_pptx(path, Box::new(converted), Fonts::installed(cache), false)
            } else if folder::is_picture(&start) {
                Self::of_pictures(path, vec![path.to_owned()], Vec::new())
            } else if start.windows(5).any(|bytes| bytes == b"%PDF-") {
                let pdf = documents::pdf::open(store::read(path, limits::WHOLE_FILE_BYTES)?, path)?;
                let (sheets, size) =
                    (pdf::sheets(&pdf, path, cache)?, pdf.pages().first().map(pdf::size));
                Self::new(
                    path,
                    Form::Pdf(Box::new(pdf)),
                    size.context("no pages")?,
                    sheets,
                    Vec::new(),
                )
            } else if start.is_empty() {
                Err(Fault::input("empty_deck", "这是个空文件").hint("请重新下载或重新保存").into())
            } else {
                Err(Fault::input("not_a_deck", "这不是 PPTX、PDF 或图片").hint(SAVE_AS).into())
            }
        })
    }

    /// Reads a PPTX that is drawn with the embedded fonts alone. `name` only names it in errors.
    pub fn from_pptx(bytes: Vec<u8>, name: &Path) -> Result<Self> {
        guarded(name, None, || {
            Self::of_pptx(name, Box::new(Cursor::new(bytes)), Fonts::default(), true)
        })
    }

    fn of_pptx(
        path: &Path,
        source: Box<dyn Source>,
        fonts: Fonts,
        stable_ids: bool,
    ) -> Result<Self> {
        let (pptx, mut warnings) = (Pptx::open(source, fonts)?, Vec::new());
        let mut sheets = pptx.sheets(path, &mut warnings)?;
        sheets.iter_mut().filter(|_| !stable_ids).for_each(|sheet| sheet.id = None);
        let [width, height] =
            [pptx.size.width, pptx.size.height].map(|points| (points * 2.0).round() as u32);
        Self::new(path, Form::Pptx(Box::new(pptx)), Size { width, height }, sheets, warnings)
    }

    fn of_pictures(path: &Path, pictures: Vec<PathBuf>, warnings: Vec<Warning>) -> Result<Self> {
        let (sheets, size) = (folder::sheets(&pictures)?, folder::size(&pictures[0])?);
        Self::new(path, Form::Pictures(pictures), size, sheets, warnings)
    }

    fn new(
        path: &Path,
        form: Form,
        size: Size,
        sheets: Vec<Sheet>,
        warnings: Vec<Warning>,
    ) -> Result<Self> {
        let empty = Fault::input("empty_deck", "课件里没有幻灯片，或者全都隐藏了")
            .hint("请至少留一页不隐藏");
        ensure!(!sheets.is_empty(), empty);
        Ok(Self { path: path.to_owned(), form, size, pages: prose::pages(sheets), warnings })
    }

    /// The slides' natural size, which gives their proportions.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The slides that are not hidden, in order; at least one.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// What reading the deck found. Drawing a page has warnings of its own.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Draws a page to fill `size`. Successive views of one page at one size share their work.
    pub fn draw(&self, page: &Page, view: View, size: Size) -> Result<Drawing> {
        let sides = 2..=LONGEST_SIDE;
        ensure!(
            sides.contains(&size.width) && sides.contains(&size.height),
            "cannot draw at {size:?}"
        );
        guarded(&self.path, Some(page.number), || match &self.form {
            Form::Pptx(pptx) => pptx.draw(page, view, size),
            Form::Pdf(pdf) => pdf::draw(pdf, page.number, size),
            Form::Pictures(pictures) => {
                let path = pictures
                    .get((page.number.0 as usize).wrapping_sub(1))
                    .context("no such picture")?;
                let image = guarded(path, None, || folder::draw(path, size))?;
                Ok(Drawing { image, warnings: Vec::new() })
            }
        })
    }

    /// The file of one of a page's clips.
    pub fn clip(&self, clip: &Clip) -> Result<Vec<u8>> {
        guarded(&self.path, None, || match &self.form {
            Form::Pptx(pptx) => pptx.clip(&clip.part),
            _ => anyhow::bail!("only a PPTX has clips"),
        })
    }
}

fn zip_source(path: &Path) -> Result<Box<dyn Source>> {
    let file = File::open(path).map_err(|error| io_fault(path, &error))?;
    Ok(match file.metadata()?.len() <= HELD_IN_MEMORY {
        true => Box::new(Cursor::new(store::read(path, HELD_IN_MEMORY)?)),
        false => Box::new(BufReader::new(file)),
    })
}
