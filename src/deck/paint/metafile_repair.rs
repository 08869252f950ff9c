//! Changes to a metafile's bytes that lead the library round two things it replays wrongly.

use std::ops::RangeInclusive;

use super::metafile_text;

const WMF_PLACEABLE: [u8; 4] = [0xD7, 0xCD, 0xC6, 0x9A];
const WMF_CREATE_FONT: u32 = 0x02FB;
const EMF_COMMENT: u32 = 70;
const PLUS_DRAWING: RangeInclusive<u32> = 0x4009..=0x401C;
const IMAGE_OBJECT: u32 = 5;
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
    wrapped_metafile(&bytes).unwrap_or(bytes)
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

/// A drawing saved from Word is one EMF inside the EMF+ records of another, whose plain records are
/// broken. If the outer one draws nothing else, this is the inner one.
fn wrapped_metafile(emf: &[u8]) -> Option<Vec<u8>> {
    let length = |at| number(emf, at + 4, 4) as usize;
    let mut comments = records(0, emf.len(), length);
    comments.retain(|&at| {
        number(emf, at, 4) == EMF_COMMENT && emf.get(at + 12..at + 16) == Some(b"EMF+")
    });
    let (mut image, mut drawings) = (Vec::new(), 0);
    for at in comments
        .iter()
        .flat_map(|&comment| records(comment + 16, comment + length(comment), length))
    {
        let (kind, flags) = (number(emf, at, 2), number(emf, at + 2, 2));
        drawings += usize::from(PLUS_DRAWING.contains(&kind));
        if kind == PLUS_OBJECT && flags >> 8 & 0x7F == IMAGE_OBJECT {
            // A long object comes in pieces, each of which repeats its whole length.
            let start = at + if flags & 0x8000 == 0 { 12 } else { 16 };
            image.extend_from_slice(emf.get(start..at + length(at))?);
        }
    }
    let inner = image.get(16..).filter(|inner| drawings == 1 && ooxml_metafile::is_metafile(inner));
    inner.map(<[u8]>::to_vec)
}
