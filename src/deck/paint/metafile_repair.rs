//! Changes to a metafile's bytes that lead the library round what it replays wrongly.

use std::ops::{Range, RangeInclusive};

use super::metafile_text;

const WMF_PLACEABLE: [u8; 4] = [0xD7, 0xCD, 0xC6, 0x9A];
const WMF_CREATE_FONT: u32 = 0x02FB;
const EMF_MODIFY_TRANSFORM: u32 = 36;
const EMF_COMMENT: u32 = 70;
const PLUS_DRAWING: RangeInclusive<u32> = 0x4009..=0x401C;
const IMAGE_OBJECT: u32 = 5;
const IMAGE_HEADER: usize = 16;
const PLUS_OBJECT: u32 = 0x4008;

/// A little-endian number; zero past the end.
fn number(bytes: &[u8], at: usize, length: usize) -> u32 {
    bytes
        .get(at..at + length)
        .unwrap_or_default()
        .iter()
        .rev()
        .fold(0, |high, byte| high << 8 | u32::from(*byte))
}

/// The offsets of records that follow one another from `first` to `end`.
fn records(first: usize, end: usize, length: impl Fn(usize) -> usize) -> Vec<usize> {
    let whole = |at: &usize| (6..=end.saturating_sub(*at)).contains(&length(*at));
    std::iter::successors(Some(first).filter(whole), |at| Some(at + length(*at)).filter(whole))
        .collect()
}

pub fn repaired(mut bytes: Vec<u8>) -> Vec<u8> {
    if ooxml_metafile::is_wmf(&bytes) {
        disguise_fonts(&mut bytes);
        return bytes;
    }
    let mut emf = wrapped_metafile(&bytes).map_or(bytes, insist_on_plus);
    mend_nested_wmfs(&mut emf);
    emf
}

fn disguise_fonts(wmf: &mut [u8]) {
    let first = if wmf.starts_with(&WMF_PLACEABLE) { 40 } else { 18 };
    for at in records(first, wmf.len(), |at| number(wmf, at, 4) as usize * 2) {
        let end = at + number(wmf, at, 4) as usize * 2;
        if number(wmf, at + 4, 2) == WMF_CREATE_FONT && end - at >= 28 {
            metafile_text::disguise(&mut wmf[at + 6..end]);
        }
    }
}

fn emf_length(emf: &[u8], at: usize) -> usize {
    number(emf, at + 4, 4) as usize
}

fn is_plus_comment(emf: &[u8], at: usize) -> bool {
    number(emf, at, 4) == EMF_COMMENT && emf.get(at + 12..at + 16) == Some(b"EMF+")
}

/// The offsets of the EMF+ records, which are carried in comments.
fn plus_records(emf: &[u8]) -> Vec<usize> {
    let length = |at| emf_length(emf, at);
    let comments = records(0, emf.len(), length).into_iter().filter(|&at| is_plus_comment(emf, at));
    comments.flat_map(|comment| records(comment + 16, comment + length(comment), length)).collect()
}

/// Where the data of an image object lies in its record.
fn image_data(emf: &[u8], at: usize) -> Option<Range<usize>> {
    let (kind, flags) = (number(emf, at, 2), number(emf, at + 2, 2));
    // A long object comes in pieces, each of which repeats its whole length.
    let start = at + if flags & 0x8000 == 0 { 12 } else { 16 };
    let data = start..at + emf_length(emf, at);
    (kind == PLUS_OBJECT && flags >> 8 & 0x7F == IMAGE_OBJECT && !data.is_empty()).then_some(data)
}

/// A drawing saved from Word is one EMF inside the EMF+ records of another. If the outer one draws
/// nothing else, this is the inner one.
fn wrapped_metafile(emf: &[u8]) -> Option<Vec<u8>> {
    let records = plus_records(emf);
    let drawings = records.iter().filter(|&&at| PLUS_DRAWING.contains(&number(emf, at, 2))).count();
    let pieces = records.iter().filter_map(|&at| image_data(emf, at));
    let inner: Vec<u8> = pieces.flat_map(|data| &emf[data]).copied().skip(IMAGE_HEADER).collect();
    (drawings == 1 && ooxml_metafile::is_metafile(&inner) && !ooxml_metafile::is_wmf(&inner))
        .then_some(inner)
}

/// Word's plain records lack the drawing's lines, yet the library prefers them to EMF+ records that
/// it cannot draw in every detail. A faulty plain record, which EMF+ skips, rules them out.
fn insist_on_plus(mut emf: Vec<u8>) -> Vec<u8> {
    if let [_, header, next, ..] = records(0, emf.len(), |at| emf_length(&emf, at))[..]
        && is_plus_comment(&emf, header)
    {
        emf.splice(next..next, [EMF_MODIFY_TRANSFORM, 8].into_iter().flat_map(u32::to_le_bytes));
    }
    emf
}

/// An equation in such a drawing is a WMF whose header has two bytes of padding, whose stated length
/// leaves that header out, and which is placed in its own units rather than in pixels.
fn mend_nested_wmfs(emf: &mut [u8]) {
    const PIXELS_PER_INCH: u16 = 96;
    for at in plus_records(emf) {
        let Some(image) = image_data(emf, at).map(|data| &mut emf[data]) else { continue };
        let Some((header, wmf)) = image.split_at_mut_checked(IMAGE_HEADER) else { continue };
        if wmf.starts_with(&WMF_PLACEABLE) && wmf.get(24..28) == Some(&[1, 0, 9, 0]) {
            wmf.copy_within(24.., 22);
            wmf[14..16].copy_from_slice(&PIXELS_PER_INCH.to_le_bytes());
            header[12..].copy_from_slice(&(wmf.len() as u32).to_le_bytes());
            disguise_fonts(wmf);
        }
    }
}
