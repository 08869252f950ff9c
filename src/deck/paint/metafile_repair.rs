//! Changes to a metafile's bytes that lead the library round two things it replays wrongly.

use super::metafile_text;

const WMF_PLACEABLE: [u8; 4] = [0xD7, 0xCD, 0xC6, 0x9A];
const WMF_CREATE_FONT: u32 = 0x02FB;
const EMF_COMMENT: u32 = 70;
const PLUS_HEADER: u32 = 0x4001;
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
    } else {
        avoid_nested_metafiles(&mut bytes);
    }
    bytes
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

/// A drawing pasted from Word is one metafile inside the EMF+ records of another, and is replayed
/// far too small. Such a file also holds the drawing as plain records, so EMF+ is switched off.
fn avoid_nested_metafiles(emf: &mut [u8]) {
    let length = |at| number(emf, at + 4, 4) as usize;
    let mut comments = records(0, emf.len(), length);
    comments.retain(|&at| {
        number(emf, at, 4) == EMF_COMMENT && emf.get(at + 12..at + 16) == Some(b"EMF+")
    });
    let (mut dual, mut nested) = (false, false);
    for at in comments
        .iter()
        .flat_map(|&comment| records(comment + 16, comment + length(comment), length))
    {
        let (kind, flags) = (number(emf, at, 2), number(emf, at + 2, 2));
        let continued = if flags & 0x8000 == 0 { 0 } else { 4 };
        dual |= kind == PLUS_HEADER && flags & 1 == 1;
        // Object type 5 is an image, and image type 2 a metafile.
        nested |= kind == PLUS_OBJECT
            && flags >> 8 & 0x7F == 5
            && number(emf, at + 16 + continued, 4) == 2;
    }
    if dual && nested {
        comments.into_iter().for_each(|at| emf[at + 12..at + 16].fill(0));
    }
}
