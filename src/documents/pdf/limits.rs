//! Refuses a PDF that is small as a file and huge once unpacked. The parser unpacks a stream whole
//! and keeps most of what it unpacks, so each stream is measured before the parser gets to it.

use std::collections::BTreeMap;

use hayro_syntax::Pdf;
use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{Array, FromBytes, Name, Object, Stream};
use hayro_syntax::reader::{Reader, ReaderExt};
use memchr::memmem;

use super::unpacked;
use crate::error::Fault;

const STREAM_BYTES: usize = 256 << 20;
/// For all streams but pictures, which are unpacked one at a time.
const TOTAL_BYTES: usize = 512 << 20;
const PIXELS: u64 = 120_000_000;

/// Opening a file already unpacks its tables of objects, so these are found without the parser's
/// index.
pub fn before_opening(file: &[u8]) -> Result<(), Fault> {
    const END: &[u8] = b"endstream";
    let file = &file[..memmem::rfind(file, END).map_or(0, |last| last + END.len())];
    let streams = memmem::find_iter(file, b"obj").filter_map(|at| {
        let mut reader = Reader::new_with(file, at + b"obj".len());
        reader.skip_white_spaces_and_comments();
        Stream::from_bytes(reader.tail()?)
    });
    let mut total = Total::default();
    streams.filter(|stream| !is_picture(stream)).try_for_each(|stream| total.add(measure(&stream)?))
}

/// Only an open file's streams can be decrypted, and their references followed.
pub fn after_opening(pdf: &Pdf) -> Result<(), Fault> {
    let mut total = Total::default();
    for stream in pdf.objects().into_iter().filter_map(Object::into_stream) {
        if is_picture(&stream) {
            check_picture(&stream)?;
            continue;
        }
        // A mask is drawn as a picture without having to say that it is one.
        check_pixels(&stream)?;
        total.add(measure(&stream)?)?;
        // Forms and patterns draw as pages do.
        if stream.dict().contains_key(b"BBox") {
            check_inline_pictures(&stream)?;
        }
    }
    // Each page keeps a copy of its content, however many others share it.
    let (mut total, mut lengths) = (Total::default(), BTreeMap::new());
    for page in pdf.pages().iter() {
        let several = page.raw().get::<Array>(b"Contents");
        let several = several.iter().flat_map(|array| array.filter_iter::<Stream>());
        for stream in page.raw().get::<Stream>(b"Contents").into_iter().chain(several) {
            let id = stream.obj_id();
            let known = lengths.get(&id).copied();
            let length = known.map_or_else(|| measure(&stream), Ok)?;
            total.add(length)?;
            if lengths.insert(id, length).is_none() {
                check_inline_pictures(&stream)?;
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Total(usize);

impl Total {
    fn add(&mut self, length: usize) -> Result<(), Fault> {
        self.0 += length;
        match self.0 <= TOTAL_BYTES {
            true => Ok(()),
            false => {
                Err(refusal(format!("里面的内容解压后合计超过了 {} MB 的上限", TOTAL_BYTES >> 20)))
            }
        }
    }
}

fn is_picture(stream: &Stream) -> bool {
    let name = |key: &[u8]| stream.dict().get::<Name>(key);
    name(b"Subtype").is_some_and(|name| name.as_str() == "Image")
        && name(b"Type").is_none_or(|name| name.as_str() == "XObject")
}

fn check_pixels(picture: &Stream) -> Result<(), Fault> {
    let side = |keys: [&str; 2]| keys.iter().filter_map(|key| picture.dict().get::<u32>(key)).max();
    let [width, height] =
        [["Width", "W"], ["Height", "H"]].map(|keys| u64::from(side(keys).unwrap_or(0)));
    if width * height > PIXELS {
        return Err(refusal(format!("里面有一张图片超过了 {} 万像素的上限", PIXELS / 10_000)));
    }
    Ok(())
}

fn check_picture(picture: &Stream) -> Result<(), Fault> {
    check_pixels(picture)?;
    // Most are too short to pass the limit, and need not be unpacked twice.
    if unpacked::greatest_length(picture) > STREAM_BYTES {
        measure(picture).map(drop)
    } else {
        Ok(())
    }
}

/// `content` has been measured.
fn check_inline_pictures(content: &Stream) -> Result<(), Fault> {
    let content = content.decoded_data().ok().filter(|bytes| memmem::find(bytes, b"BI").is_some());
    let mut instructions = UntypedIter::new(content.as_deref().unwrap_or_default());
    while let Some(instruction) = instructions.next() {
        for operand in instruction.operands() {
            if let Object::Stream(picture) = operand {
                check_picture(picture)?;
            }
        }
    }
    Ok(())
}

fn measure(stream: &Stream) -> Result<usize, Fault> {
    unpacked::length(stream, STREAM_BYTES).ok_or_else(|| {
        refusal(format!("里面有一段内容解压后超过了 {} MB 的上限", STREAM_BYTES >> 20))
    })
}

fn refusal(message: String) -> Fault {
    Fault::input("too_large", message).hint("请用较低的分辨率重新导出，或者分成几个文件")
}
