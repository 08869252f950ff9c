//! How long a PDF stream is once its filters have unpacked it, counted without keeping the result.

use std::borrow::Cow;

use flate2::{Decompress, FlushDecompress};
use hayro_syntax::Filter;
use hayro_syntax::object::{Dict, FromBytes, Name, Object, Stream};
use weezl::BitOrder;
use weezl::decode::Decoder;

/// Real files have two at most.
const MOST_FILTERS: usize = 8;
/// As far as Deflate can look back.
const WINDOW: usize = 32 << 10;

/// What `stream` cannot exceed, known without unpacking it.
pub fn greatest_length(stream: &Stream) -> usize {
    let ratio = |filter: &Filter| match filter {
        Filter::LzwDecode => 4096,
        Filter::FlateDecode => 1032,
        Filter::RunLengthDecode => 64,
        Filter::Ascii85Decode => 4,
        _ => 1,
    };
    stream.filters().iter().map(ratio).fold(stream.raw_data().len(), usize::saturating_mul)
}

/// The length at its longest stage, or `None` if that passes `limit`. Damage ends the count, as it
/// ends the parser's unpacking, and so does a picture's own format.
pub fn length(stream: &Stream, limit: usize) -> Option<usize> {
    let filters = Some(filters(stream.dict())).filter(|filters| filters.len() <= MOST_FILTERS)?;
    let mut data = stream.raw_data();
    let mut longest = data.len();
    for (index, (name, parameters)) in filters.iter().enumerate() {
        let length = match name.as_str() {
            "FlateDecode" | "Fl" => flate(&data, limit),
            "LZWDecode" | "LZW" => {
                lzw(&data, parameters.get::<u8>("EarlyChange") != Some(0), limit)
            }
            "RunLengthDecode" | "RL" => runs(&data, limit),
            // A `z` stands for four zeros.
            "ASCII85Decode" | "A85" => data.len() + 3 * memchr::memchr_iter(b'z', &data).count(),
            "ASCIIHexDecode" | "AHx" => data.len().div_ceil(2),
            "DCTDecode" | "DCT" | "CCITTFaxDecode" | "CCF" | "JBIG2Decode" | "JPXDecode" => break,
            _ => continue,
        };
        longest = longest.max(Some(length).filter(|&length| length <= limit)?);
        if index + 1 < filters.len() {
            let Some(next) = apply(name, parameters, &data) else { break };
            data = Cow::Owned(next);
        }
    }
    Some(longest)
}

fn filters<'a>(dict: &Dict<'a>) -> Vec<(Name<'a>, Dict<'a>)> {
    fn one_or_many<'a>(dict: &Dict<'a>, keys: [&str; 2]) -> Vec<Object<'a>> {
        let usable = |object: &Object| {
            matches!(object, Object::Name(_) | Object::Dict(_) | Object::Array(_))
        };
        match keys.iter().filter_map(|key| dict.get::<Object>(key)).find(usable) {
            Some(Object::Array(many)) => many.iter::<Object>().collect(),
            one => one.into_iter().collect(),
        }
    }
    let mut parameters = one_or_many(dict, ["DP", "DecodeParms"]).into_iter();
    let names = one_or_many(dict, ["F", "Filter"]).into_iter().filter_map(Object::into_name);
    names
        .map(|name| (name, parameters.next().and_then(Object::into_dict).unwrap_or_default()))
        .collect()
}

/// One filter's output, from the parser itself, so that the next is measured on what it would get.
fn apply(name: &Name, parameters: &Dict, data: &[u8]) -> Option<Vec<u8>> {
    let parameter = |key: &&str| Some(format!("/{key} {}", parameters.get::<u32>(key)?));
    let keys = ["Predictor", "Colors", "BitsPerComponent", "Columns", "EarlyChange"];
    let parameters: String = keys.iter().filter_map(parameter).collect();
    let (name, length) = (name.as_str(), data.len());
    let head = format!("<</Filter/{name}/DecodeParms<<{parameters}>>/Length {length}>>stream\n");
    let alone = [head.as_bytes(), data, b"\nendstream"].concat();
    Some(Stream::from_bytes(&alone)?.decoded_data().ok()?.into_owned())
}

/// As lenient as the parser: the header may be missing, and a match may reach before the start.
fn flate(data: &[u8], limit: usize) -> usize {
    let data = match *data {
        [a, b, ..] if a & 15 == 8 && b & 32 == 0 && u16::from_be_bytes([a, b]) % 31 == 0 => {
            &data[2..]
        }
        _ => data,
    };
    let (mut inflater, mut buffer) = (Decompress::new(false), [0; WINDOW]);
    inflater.set_dictionary(&buffer).expect("a raw stream takes any dictionary");
    loop {
        let before = (inflater.total_in() as usize, inflater.total_out() as usize);
        let failed =
            inflater.decompress(&data[before.0..], &mut buffer, FlushDecompress::None).is_err();
        let now = (inflater.total_in() as usize, inflater.total_out() as usize);
        if failed || now == before || now.1 > limit {
            return now.1;
        }
    }
}

fn lzw(mut data: &[u8], early_change: bool, limit: usize) -> usize {
    let new = if early_change { Decoder::with_tiff_size_switch } else { Decoder::new };
    let (mut decoder, mut buffer, mut length) = (new(BitOrder::Msb, 8), [0; WINDOW], 0);
    loop {
        let step = decoder.decode_bytes(data, &mut buffer);
        (data, length) = (&data[step.consumed_in..], length + step.consumed_out);
        if !matches!(step.status, Ok(weezl::LzwStatus::Ok)) || length > limit {
            return length;
        }
    }
}

fn runs(data: &[u8], limit: usize) -> usize {
    let (mut at, mut length) = (0, 0);
    while length <= limit {
        match data.get(at).map(|&code| usize::from(code)) {
            None | Some(128) => break,
            Some(code @ ..128) => (at, length) = (at + code + 2, length + code + 1),
            Some(code) => (at, length) = (at + 2, length + 257 - code),
        }
    }
    length
}
