//! What every reader makes of its format.

use std::io::Cursor;
use std::path::PathBuf;

use image::{DynamicImage, ImageFormat, ImageReader};

use crate::error::Warning;

#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    pub path: PathBuf,
    /// The document's own title, or failing that its file name.
    pub title: String,
    pub blocks: Vec<Block>,
    /// What could not be read, such as a picture that is missing.
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    /// A lower `level` is a greater heading; the numbers need not be consecutive.
    Heading {
        level: u8,
        text: String,
    },
    Paragraph(String),
    /// A list item. `label` is its number as the reader sees it, such as `（一）`, or empty.
    Item {
        depth: u8,
        label: String,
        text: String,
    },
    /// Rows of equal length; the first is the header.
    Table(Vec<Vec<String>>),
    Picture(Picture),
}

/// A PNG or a JPEG.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub caption: String,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// Anything smaller is a bullet, a badge or a rule.
    pub(super) const SHORTEST_SIDE: u32 = 100;
    pub(super) const MOST_PIXELS: u64 = 50_000_000;

    /// `Ok(None)` for mere decoration; an error for what no slide can show.
    pub(super) fn new(bytes: Vec<u8>, caption: String) -> anyhow::Result<Option<Self>> {
        let reader = || ImageReader::new(Cursor::new(&bytes)).with_guessed_format();
        let (width, height) = reader()?.into_dimensions()?;
        anyhow::ensure!(u64::from(width) * u64::from(height) <= Self::MOST_PIXELS);
        if width.min(height) < Self::SHORTEST_SIDE {
            return Ok(None);
        }
        Ok(Some(match reader()?.format() {
            Some(ImageFormat::Png) => Self { caption, extension: "png", bytes },
            Some(ImageFormat::Jpeg) => Self { caption, extension: "jpg", bytes },
            _ => Self::encode(&reader()?.decode()?, caption)?,
        }))
    }

    pub(super) fn encode(image: &DynamicImage, caption: String) -> anyhow::Result<Self> {
        let mut bytes = Vec::new();
        image.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)?;
        Ok(Self { caption, extension: "png", bytes })
    }
}

impl Block {
    /// The words that a reader sees, with a table as one line for each row.
    pub fn text(&self) -> String {
        match self {
            Self::Heading { text, .. } | Self::Paragraph(text) => text.clone(),
            Self::Item { label, text, .. } => format!("{label} {text}").trim_start().to_owned(),
            Self::Table(rows) => {
                rows.iter().map(|row| row.join(" | ")).collect::<Vec<_>>().join("\n")
            }
            Self::Picture(picture) => picture.caption.clone(),
        }
    }
}

impl Document {
    /// The title and every block, one to a line.
    pub fn text(&self) -> String {
        let blocks = self.blocks.iter().map(Block::text);
        std::iter::once(self.title.clone()).chain(blocks).collect::<Vec<_>>().join("\n")
    }
}
