//! Refuses a PDF that is small as a file and huge once unpacked, before anything is decoded whole.

use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro_syntax::object::Stream;
use hayro_syntax::{Filter, Pdf};

use crate::error::Fault;

const STREAM_LIMIT: u64 = 256 << 20;
const PIXEL_LIMIT: u64 = 120_000_000;
/// Deflate cannot expand its input more than this.
const GREATEST_RATIO: u64 = 1032;

pub fn check(pdf: &Pdf) -> Result<(), Fault> {
    for stream in pdf.objects().into_iter().filter_map(|object| object.into_stream()) {
        let side = |name: &[u8]| u64::from(stream.dict().get::<u32>(name).unwrap_or(0));
        let message = if side(b"Width") * side(b"Height") > PIXEL_LIMIT {
            format!("里面有一张图片超过了 {} 万像素的上限", PIXEL_LIMIT / 10_000)
        } else if unpacks_too_large(&stream) {
            format!("里面有一段内容解压后超过了 {} MB 的上限", STREAM_LIMIT >> 20)
        } else {
            continue;
        };
        return Err(Fault::input("too_large", message).hint("请用较低的分辨率重新导出"));
    }
    Ok(())
}

fn unpacks_too_large(stream: &Stream) -> bool {
    let layers =
        stream.filters().iter().take_while(|filter| matches!(filter, Filter::FlateDecode)).count();
    let packed = stream.raw_data();
    if layers == 0 || layers == 1 && packed.len() as u64 * GREATEST_RATIO <= STREAM_LIMIT {
        return false;
    }
    let mut reader: Box<dyn Read> = Box::new(&*packed);
    for _ in 0..layers.min(8) {
        reader = Box::new(ZlibDecoder::new(reader));
    }
    io::copy(&mut reader.take(STREAM_LIMIT + 1), &mut io::sink())
        .is_ok_and(|length| length > STREAM_LIMIT)
}
