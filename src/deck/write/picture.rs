//! Pictures for slides: found inside the outline's folder, and stored in a form and size that every
//! program shows alike.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};

use crate::error::{Fault, Result};
use crate::{documents, store};

const FILE_LIMIT: u64 = 100 << 20;
const PIXEL_LIMIT: u64 = 120_000_000;
/// A longer side shows nothing more in a video, and only makes the deck heavy.
const LONGEST_SIDE: u32 = 2560;

#[derive(Debug, Clone)]
pub struct Picture {
    path: PathBuf,
    /// Width over height, the right way up.
    pub aspect: f32,
}

impl Picture {
    /// A picture that an outline names.
    pub fn inside(folder: &Path, name: &str) -> Result<Self> {
        let path =
            documents::inside(folder, Path::new(&name.replace('\\', "/"))).ok_or_else(|| {
                Fault::input("picture_missing", format!("大纲所在的文件夹里没有图片“{name}”"))
                    .hint("请把图片复制到大纲旁边，并在 image 里写相对路径")
            })?;
        Self::open(&path)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let bytes = store::read(path, FILE_LIMIT)?;
        let (mut decoder, _) = decoder(&bytes).map_err(|_| unreadable(path))?;
        let (width, height) = decoder.dimensions();
        if !(1..=PIXEL_LIMIT).contains(&(u64::from(width) * u64::from(height))) {
            let fault =
                Fault::input("too_large", format!("图片有 {width}×{height} 像素，无法使用"));
            return Err(fault.file(path).hint("请把它缩小到一亿像素以内").into());
        }
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let aspect = match decoder.orientation() {
            Ok(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) => {
                height as f32 / width as f32
            }
            _ => width as f32 / height as f32,
        };
        Ok(Self { path: path.to_owned(), aspect })
    }

    /// The bytes to embed, and their file extension.
    pub fn embedded(&self) -> Result<(Vec<u8>, &'static str)> {
        let bytes = store::read(&self.path, FILE_LIMIT)?;
        let (converted, format) = convert(&bytes).map_err(|_| unreadable(&self.path))?;
        Ok((converted.unwrap_or(bytes), format))
    }
}

fn decoder(bytes: &[u8]) -> ImageResult<(impl ImageDecoder, Option<ImageFormat>)> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let format = reader.format();
    Ok((reader.into_decoder()?, format))
}

/// New bytes, unless the file's own will do. A phone's photograph is turned upright, because not
/// every program reads its orientation tag.
fn convert(bytes: &[u8]) -> ImageResult<(Option<Vec<u8>>, &'static str)> {
    let (mut decoder, format) = decoder(bytes)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder)?;
    let large = image.width().max(image.height()) > LONGEST_SIDE;
    let fine = !large && orientation == Orientation::NoTransforms;
    match format {
        Some(ImageFormat::Gif) => return Ok((None, "gif")),
        Some(ImageFormat::Jpeg) if fine => return Ok((None, "jpeg")),
        Some(ImageFormat::Png) if fine => return Ok((None, "png")),
        _ => {}
    }
    if large {
        image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
    }
    image.apply_orientation(orientation);
    let mut output = Cursor::new(Vec::new());
    if format == Some(ImageFormat::Jpeg) {
        image.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut output, 90))?;
        return Ok((Some(output.into_inner()), "jpeg"));
    }
    image.into_rgba8().write_to(&mut output, ImageFormat::Png)?;
    Ok((Some(output.into_inner()), "png"))
}

fn unreadable(path: &Path) -> Fault {
    Fault::input("bad_picture", "这个文件不是能用的图片，或者已经损坏")
        .file(path)
        .hint("请另存为 PNG 或 JPEG")
}
