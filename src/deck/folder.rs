//! A folder of pictures as a deck: one slide for each, in the order in which people number files.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, Rgba, RgbaImage};

use super::faults::guarded;
use super::limits::{self, PastLimit};
use super::paint::bitmap;
use super::prose::Sheet;
use crate::documents::inside;
use crate::error::{Fault, Result, Warning};
use crate::store::{self, Key, io_fault};
use crate::units::{Size, SlideNumber};

/// The first bytes of a file, by which its format is told.
pub fn beginning(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut bytes));
    read.map_err(|error| io_fault(path, &error))?;
    Ok(bytes)
}

pub fn is_picture(beginning: &[u8]) -> bool {
    image::guess_format(beginning).is_ok_and(|format| format.reading_enabled())
}

pub fn list(folder: &Path, warnings: &mut Vec<Warning>) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut names: Vec<_> =
        entries.map_err(|error| io_fault(folder, &error))?.iter().map(|e| e.file_name()).collect();
    PastLimit::check("文件夹里的文件个数", names.len(), limits::SLIDES)?;
    names.sort_by(|a, b| {
        natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b))
    });
    let (mut pictures, mut others) = (Vec::new(), Vec::new());
    for name in names {
        let shown = name.to_string_lossy().into_owned();
        let made_by_the_system = shown.starts_with('.')
            || ["thumbs.db", "desktop.ini"].contains(&&*shown.to_lowercase());
        match inside(folder, name.as_ref()) {
            _ if made_by_the_system || folder.join(&name).is_dir() => {}
            Some(path) if is_picture(&beginning(&path)?) => pictures.push(path),
            _ => others.push(shown),
        }
    }
    if pictures.is_empty() {
        let fault = Fault::input("empty_deck", "文件夹里没有图片")
            .hint("请给出课件文件的路径，或者一个放着 PNG、JPEG 图片的文件夹");
        return Err(fault.into());
    }
    if !others.is_empty() {
        let (count, named) = (others.len(), others[..others.len().min(5)].join("、"));
        warnings.push(Warning::new(
            "file_skipped",
            format!("文件夹里有 {count} 个文件不是可用的图片，没有用到：{named}"),
        ));
    }
    Ok(pictures)
}

pub fn sheets(pictures: &[PathBuf]) -> Result<Vec<Sheet>> {
    let sheets = pictures.iter().enumerate().map(|(index, path)| {
        guarded(path, Some(SlideNumber::from_index(index)), || {
            let bytes = store::read(path, limits::PICTURE_BYTES)?;
            bitmap::decoder(&bytes)?;
            Ok(Sheet::flat(index, Key::of_bytes(&bytes), Vec::new()))
        })
    });
    sheets.collect()
}

pub fn size(path: &Path) -> Result<Size> {
    let bytes = store::read(path, limits::PICTURE_BYTES)?;
    let mut decoder = bitmap::decoder(&bytes)?;
    let (width, height) = decoder.dimensions();
    // The orientations from 5 up lie on their side.
    let sideways = decoder.orientation()?.to_exif() >= 5;
    Ok(if sideways { Size { width: height, height: width } } else { Size { width, height } })
}

/// The picture, upright, fitted into `frame` on white.
pub fn draw(path: &Path, frame: Size) -> Result<RgbaImage> {
    let bytes = store::read(path, limits::PICTURE_BYTES)?;
    let mut decoder = bitmap::decoder(&bytes)?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    let place = bitmap::centred(Size { width: picture.width(), height: picture.height() }, frame);
    let picture = bitmap::resized(picture, place.size())?.into_rgba8();
    let mut image = RgbaImage::from_pixel(frame.width, frame.height, Rgba([255; 4]));
    image::imageops::overlay(&mut image, &picture, place.x.into(), place.y.into());
    // Blending may round an opaque pixel's alpha down.
    image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    Ok(image)
}
