//! Decoding pictures within limits, and resampling them to the size at which they are shown.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::Context;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader, RgbaImage};
use pic_scale::{ImageStore, ImageStoreMut, ResamplingFunction, Scaler};
use vello_cpu::peniko::ImageAlphaType;
use vello_cpu::{PixelMetadata, Pixmap};

use crate::canvas::fit;
use crate::deck::limits::{self, PastLimit};
use crate::error::Result;
use crate::units::{Rect, Size};

/// Reads only the header, and refuses a picture with too many pixels.
pub fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    // Deep colour counts double, since it takes twice the memory.
    if (u64::from(width) * u64::from(height)).max(decoder.total_bytes() / 4)
        > limits::PICTURE_PIXELS
    {
        let most = limits::PICTURE_PIXELS / 10_000;
        return Err(
            PastLimit(format!("图片有 {width}×{height} 像素，超过了 {most} 万像素的上限")).into()
        );
    }
    Ok(decoder)
}

pub fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    Ok(DynamicImage::from_decoder(decoder(bytes)?)?)
}

/// Stretches `image` to `size`.
pub fn resized(image: DynamicImage, size: Size) -> Result<DynamicImage> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    if (image.width(), image.height()) == (size.width, size.height) {
        return Ok(image);
    }
    let scaler = Scaler::new(ResamplingFunction::CatmullRom);
    let (to_width, to_height) = (size.width as usize, size.height as usize);
    let resized = if image.color().has_alpha() {
        let pixels = image.into_rgba8();
        let source = ImageStore::<u8, 4>::from_slice(&pixels, width, height)?;
        let mut target = ImageStoreMut::<u8, 4>::alloc(to_width, to_height);
        scaler
            .plan_rgba_resampling(source.size(), target.size(), true)?
            .resample(&source, &mut target)?;
        RgbaImage::from_raw(size.width, size.height, target.as_bytes().to_vec()).map(Into::into)
    } else {
        let pixels = image.into_rgb8();
        let source = ImageStore::<u8, 3>::from_slice(&pixels, width, height)?;
        let mut target = ImageStoreMut::<u8, 3>::alloc(to_width, to_height);
        scaler.plan_rgb_resampling(source.size(), target.size())?.resample(&source, &mut target)?;
        image::RgbImage::from_raw(size.width, size.height, target.as_bytes().to_vec())
            .map(Into::into)
    };
    resized.context("the resampled picture has another size")
}

pub fn pixmap(image: DynamicImage) -> Result<Arc<Pixmap>> {
    let (width, height) = (image.width().try_into()?, image.height().try_into()?);
    let metadata = PixelMetadata::new(ImageAlphaType::Alpha, image.color().has_alpha());
    Ok(Arc::new(Pixmap::from_parts(image.into_rgba8().into_raw(), width, height, metadata)))
}

/// Encodes a frame, for speed rather than size.
pub fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
    encoder.write_image(image, image.width(), image.height(), ExtendedColorType::Rgba8)?;
    Ok(bytes)
}

/// Where a page of these proportions goes in a frame.
pub fn centred(proportions: Size, frame: Size) -> Rect {
    fit(proportions, Rect { x: 0, y: 0, width: frame.width, height: frame.height })
}
