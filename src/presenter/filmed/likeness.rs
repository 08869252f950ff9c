//! A teacher's video or photo in the one form that every engine reads alike: upright, at a
//! constant 25 frames a second, of modest size and without sound. Engines read frames with OpenCV,
//! which knows nothing of a phone's changing frame rate.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use serde::{Deserialize, Serialize};

use crate::error::{Fault, Result};
use crate::media::{VideoReader, Yuv, h264, mp4};
use crate::presenter::card::whole;
use crate::store::{self, Key, Pending, io_fault, json};
use crate::units::{FRAME_RATE, Frames, Size};

const VERSION: u32 = 1;
const RECORD: &str = "avatar.json";
const PHOTO_LIMIT: u64 = 100 << 20;
/// The presenter is never shown higher than 940 pixels.
const LONGEST_SIDE: u32 = 1280;
const SHORTEST_SIDE: u32 = 256;
const SECOND: u64 = FRAME_RATE as u64;
/// Every piece of speech starts the video afresh, and none is longer than this.
const LONGEST: Frames = Frames(60 * SECOND);
const SHORTEST: Frames = Frames(2 * SECOND);

/// What is stored beside the files, and written after them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub from_photo: bool,
    pub size: Size,
    pub length: Frames,
    /// Of the video and the photo together.
    pub key: Key,
}

#[derive(Debug, Clone)]
pub struct Likeness {
    folder: PathBuf,
    pub record: Record,
}

impl Likeness {
    /// Reads the record alone; `None` if the folder holds no likeness.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let file = folder.join(RECORD);
        if !file.is_file() {
            return Ok(None);
        }
        let value: serde_json::Value = json::read(&file)?;
        if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
            return Err(Fault::newer_format(file).into());
        }
        let record = serde_json::from_value(value).map_err(|_| damaged(folder))?;
        Ok(Some(Self { folder: folder.to_owned(), record }))
    }

    /// Makes a likeness in `folder`. A file that is refused leaves the folder as it was.
    pub fn import(file: &Path, folder: &Path) -> Result<Self> {
        let video = Pending::new(&folder.join("video.mp4"))?;
        let photo = read_photo(file)?;
        let from_photo = photo.is_some();
        let (first, length) = match photo {
            Some(photo) => film_photo(photo, file, video.path())?,
            None => refilm(file, video.path())?,
        };
        let size = Size { width: first.width(), height: first.height() };
        video.commit()?;
        let mut png = Cursor::new(Vec::new());
        DynamicImage::from(first).into_rgb8().write_to(&mut png, ImageFormat::Png)?;
        store::write(&folder.join("photo.png"), png.get_ref())?;
        let record = Record { version: VERSION, from_photo, size, length, key: key(folder)? };
        json::write(&folder.join(RECORD), &record)?;
        Ok(Self { folder: folder.to_owned(), record })
    }

    pub fn verify(&self) -> Result<()> {
        match key(&self.folder) {
            Ok(key) if key == self.record.key => Ok(()),
            _ => Err(damaged(&self.folder).into()),
        }
    }

    /// For a photo, a short video that stands still.
    pub fn video(&self) -> PathBuf {
        self.folder.join("video.mp4")
    }

    /// For a video, its first picture.
    pub fn photo(&self) -> PathBuf {
        self.folder.join("photo.png")
    }
}

fn key(folder: &Path) -> Result<Key> {
    let [video, photo] = ["video.mp4", "photo.png"].map(|name| Key::of_file(&folder.join(name)));
    Ok(Key::of(&(video?, photo?)))
}

fn damaged(folder: &Path) -> Fault {
    let fault = Fault::input("bad_avatar", "保存的形象不完整，或者被改动过").file(folder);
    fault.hint("请用 zhike avatar add 重新添加")
}

/// `None` if the file's content is not a still picture.
fn read_photo(file: &Path) -> Result<Option<DynamicImage>> {
    let sniffed = std::fs::File::open(file)
        .and_then(|file| ImageReader::new(std::io::BufReader::new(file)).with_guessed_format())
        .map_err(|error| io_fault(file, &error))?;
    let Some(format) = sniffed.format().filter(|&format| format != ImageFormat::Gif) else {
        return Ok(None);
    };
    let bytes = store::read(file, PHOTO_LIMIT)?;
    let decode = || {
        let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut photo = DynamicImage::from_decoder(decoder)?;
        photo.apply_orientation(orientation);
        image::ImageResult::Ok(photo)
    };
    let fault = || Fault::input("bad_avatar", "这张照片读不出来，或者太大").file(file);
    Ok(Some(decode().map_err(|_| fault().hint("请另存为 JPG 或 PNG"))?))
}

fn film_photo(photo: DynamicImage, file: &Path, video: &Path) -> Result<(RgbaImage, Frames)> {
    let size = stored_size(Size { width: photo.width(), height: photo.height() }, file)?;
    let mut photo = photo.into_rgba8();
    // A cut-out portrait is set on green, which is taken out again from the engine's clips.
    for pixel in photo.pixels_mut().filter(|pixel| pixel[3] < 255) {
        let over = std::mem::replace(pixel, image::Rgba([0, 177, 64, 255]));
        image::Pixel::blend(pixel, &over);
    }
    let photo = image::imageops::resize(&photo, size.width, size.height, FilterType::CatmullRom);
    let mut footage = Footage::create(video, size)?;
    (0..SHORTEST.0).try_for_each(|frame| footage.push((frame == 0).then_some(&photo)))?;
    footage.writer.finish()?;
    Ok((photo, SHORTEST))
}

fn refilm(file: &Path, video: &Path) -> Result<(RgbaImage, Frames)> {
    let mut reader = VideoReader::open(file)?;
    let size = stored_size(reader.size(), file)?;
    reader.scale_to(size);
    let mut footage = Footage::create(video, size)?;
    let (mut first, mut length) = (None, Frames(0));
    while length < LONGEST
        && let Some(picture) = reader.next_frame()?
    {
        first.get_or_insert_with(|| picture.clone());
        footage.push(Some(picture))?;
        length += Frames(1);
    }
    footage.writer.finish()?;
    let first = first.filter(|_| length >= SHORTEST).ok_or_else(|| {
        let fault = Fault::input("bad_avatar", "这段视频不到 2 秒，太短了").file(file);
        fault.hint("请正对镜头录 10 到 60 秒，脸不要被挡住；照片请存为 JPG 或 PNG")
    })?;
    Ok((first, length))
}

/// A video in the making. Its sound track gets no packets, and so is left out of the file.
struct Footage {
    writer: mp4::Writer,
    encoder: h264::Encoder,
    yuv: Yuv,
    size: Size,
}

impl Footage {
    fn create(path: &Path, size: Size) -> Result<Self> {
        let format = h264::Format { size, quantizer: 20 };
        let writer = mp4::Writer::create(path, format, 128, &[], &[])?;
        Ok(Self {
            writer,
            encoder: h264::Encoder::new(format, h264::Motion::Slight)?,
            yuv: Yuv::new(size),
            size,
        })
    }

    /// `None` repeats the last picture.
    fn push(&mut self, picture: Option<&RgbaImage>) -> Result<()> {
        let Some(picture) = picture else { return self.writer.video(&self.encoder.repeat()) };
        self.yuv.update(picture, whole(self.size));
        self.writer.video(&self.encoder.encode(&mut self.yuv, false)?)
    }
}

fn stored_size(size: Size, file: &Path) -> Result<Size> {
    let Size { width, height } = size;
    let scale = (f64::from(LONGEST_SIDE) / f64::from(width.max(height))).min(1.0);
    let even = |side: u32| (f64::from(side) * scale / 2.0).round() as u32 * 2;
    if even(width.min(height)) < SHORTEST_SIDE {
        let message = format!("画面是 {width}×{height}，太小或者太窄，看不清脸");
        let fault = Fault::input("bad_avatar", message).file(file);
        return Err(fault.hint("请用手机拍的原片，不要用聊天软件压缩过的").into());
    }
    Ok(Size { width: even(width), height: even(height) })
}
