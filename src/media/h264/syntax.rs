//! The little of H.264's syntax that is needed to repeat a picture and to renumber one.

use crate::media::bits::{Reader, Writer};

pub const START: [u8; 4] = [0, 0, 0, 1];
pub const SLICE: u8 = 1;
pub const IDR: u8 = 5;
pub const SPS: u8 = 7;
pub const PPS: u8 = 8;
const FILLER: u8 = 12;

/// The NAL units of a stream with start codes.
pub fn units(mut stream: &[u8]) -> impl Iterator<Item = &[u8]> {
    let next_start = |bytes: &[u8]| memchr::memmem::find(bytes, &START[1..]);
    std::iter::from_fn(move || {
        stream = &stream[next_start(stream)? + 3..];
        let unit = &stream[..next_start(stream).unwrap_or(stream.len())];
        Some(&unit[..unit.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)])
    })
}

pub fn kind(unit: &[u8]) -> u8 {
    unit.first().map_or(0, |header| header & 31)
}

/// Whether one of the encoder's frames can be shown without those before it.
pub fn is_key(frame: &[u8]) -> bool {
    frame.strip_prefix(&START).is_some_and(|unit| kind(unit) == IDR)
}

/// Lengthens a frame by `length` bytes that decoders throw away, unless that is too few to frame.
pub fn filler(frame: &mut Vec<u8>, length: usize) {
    if length >= START.len() + 2 {
        let end = frame.len() + length;
        frame.extend(START);
        frame.push(FILLER);
        frame.resize(end - 1, 0xff);
        frame.push(0x80);
    }
}

/// What the parameter sets say about the form of a slice header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pps_id: u32,
    frame_number_width: u32,
    macroblocks: u32,
    filter_control: bool,
}

impl Layout {
    /// `None` for a stream that is damaged, or in which a skip slice would need further fields.
    pub fn read(sps: &[u8], pps: &[u8]) -> Option<Self> {
        let need = |condition: bool| condition.then_some(());
        let (sps, pps) = (unescape(sps.get(1..)?), unescape(pps.get(1..)?));

        let mut bits = Reader::new(&sps);
        let profile = bits.field(8)?;
        let _constraints_level_and_id = (bits.field(16)?, bits.golomb()?);
        if profile >= 100 {
            need(bits.golomb()? == 1)?; // 4:2:0
            let _depths_and_bypass = (bits.golomb()?, bits.golomb()?, bits.flag()?);
            need(!bits.flag()?)?; // No scaling matrices.
        }
        let frame_number_width = bits.golomb().filter(|&extra| extra <= 12)? + 4;
        need(bits.golomb()? == 2)?; // Pictures are shown in the order of their numbers.
        let _references_and_gaps = (bits.golomb()?, bits.flag()?);
        let mut side = || bits.golomb().filter(|&side| side < 1024).map(|side| side + 1);
        let macroblocks = side()? * side()?;
        need(bits.flag()?)?; // Frames, not fields.

        let mut bits = Reader::new(&pps);
        let (pps_id, _sps_id) = (bits.golomb().filter(|&id| id < 256)?, bits.golomb()?);
        need(!bits.flag()?)?; // CAVLC.
        let _field_order = bits.flag()?;
        need(bits.golomb()? == 0)?; // One slice group.
        let _references = (bits.golomb()?, bits.golomb()?);
        need(!bits.flag()?)?; // No weights.
        let _quantizers = (bits.field(2)?, bits.golomb()?, bits.golomb()?, bits.golomb()?);
        let (filter_control, _constrained_intra) = (bits.flag()?, bits.flag()?);
        need(!bits.flag()?)?; // No redundant pictures.

        Some(Self { pps_id, frame_number_width, macroblocks, filter_control })
    }

    /// A slice that copies the picture before it. Frame numbers wrap at the field's width.
    pub fn skip(self, number: u32) -> Vec<u8> {
        const REFERENCE: u32 = 2 << 5;
        const ALL_P: u32 = 5;
        let mut bits = Writer::default();
        bits.field(8, REFERENCE | u32::from(SLICE)).golomb(0).golomb(ALL_P).golomb(self.pps_id);
        bits.field(self.frame_number_width, number);
        // The usual references, in the usual order, marked as usual, and no change of quantizer.
        bits.field(3, 0).golomb(0);
        if self.filter_control {
            // With nothing to smooth, the player need not run its filter.
            bits.golomb(1);
        }
        escape(&bits.golomb(self.macroblocks).field(1, 1).finish())
    }

    /// The same slice with another frame number.
    pub fn renumber(self, slice: &[u8], number: u32) -> Option<Vec<u8>> {
        let mut raw = unescape(slice);
        let mut bits = Reader::new(&raw);
        let _before = (bits.field(8)?, bits.golomb()?, bits.golomb()?, bits.golomb()?);
        let start = bits.position;
        bits.field(self.frame_number_width)?;
        let (end, whole) = (bits.position, bits.position.next_multiple_of(8));
        let head = Writer::default()
            .copy(&raw, 0..start)
            .field(self.frame_number_width, number)
            .copy(&raw, end..whole)
            .finish();
        raw[..head.len()].copy_from_slice(&head);
        Some(escape(&raw))
    }
}

/// Puts a 3 after two zeros wherever the bytes could pass for a start code.
fn escape(mut raw: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(raw.len() + 8);
    while let Some(zeros) = memchr::memmem::find(raw, &[0, 0]) {
        bytes.extend_from_slice(&raw[..zeros + 2]);
        raw = &raw[zeros + 2..];
        if raw.first().is_some_and(|&next| next <= 3) {
            bytes.push(3);
        }
    }
    bytes.extend_from_slice(raw);
    bytes
}

fn unescape(mut bytes: &[u8]) -> Vec<u8> {
    let mut raw = Vec::with_capacity(bytes.len());
    while let Some(zeros) = memchr::memmem::find(bytes, &[0, 0, 3]) {
        raw.extend_from_slice(&bytes[..zeros + 2]);
        bytes = &bytes[zeros + 3..];
    }
    raw.extend_from_slice(bytes);
    raw
}

/// Asserts what must hold for any bytes taken as an SPS, a PPS and slices, and says whether the
/// parameter sets were accepted.
#[cfg(any(test, feature = "fuzz"))]
pub fn check_stream(stream: &[u8]) -> bool {
    let has_start_code = |unit: &[u8]| unit.windows(3).any(|three| matches!(three, [0, 0, 0..=2]));
    let escaped = escape(stream);
    assert!(!has_start_code(&escaped) && unescape(&escaped) == stream);

    let mut units = units(stream);
    let sets = units.next().zip(units.next());
    let Some(layout) = sets.and_then(|(sps, pps)| Layout::read(sps, pps)) else { return false };
    let number = stream.len() as u32;
    assert!(!has_start_code(&layout.skip(number)) && kind(&layout.skip(number)) == SLICE);
    assert_eq!(layout.renumber(&layout.skip(1), number), Some(layout.skip(number)));
    for slice in units {
        let Some(renumbered) = layout.renumber(slice, number) else { continue };
        let (old, new) = (unescape(slice), unescape(&renumbered));
        let changed: u32 = old.iter().zip(&new).map(|(old, new)| (old ^ new).count_ones()).sum();
        assert!(old.len() == new.len() && changed <= layout.frame_number_width);
        assert!(!has_start_code(&renumbered));
        assert_eq!(layout.renumber(&renumbered, 0), layout.renumber(slice, 0));
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::media::h264::{Encoder, Format, Motion};
    use crate::units::Size;

    /// Mostly the small values that escaping is about, and a last byte that is not zero.
    fn awkward(random: &mut fastrand::Rng) -> Vec<u8> {
        let length = random.usize(..40);
        let mut byte = || [0, 0, random.u8(..5), random.u8(..)][random.usize(..4)];
        (0..length).map(|_| byte()).chain([0x80]).collect()
    }

    fn parameter_sets(width: u32, height: u32) -> Vec<Vec<u8>> {
        let format = Format { size: Size { width, height }, quantizer: 23 };
        units(Encoder::new(format, Motion::Still).unwrap().header()).map(<[u8]>::to_vec).collect()
    }

    #[test]
    fn escaped_units_hold_no_start_code_and_come_back_unchanged() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let raws = [awkward(&mut random), awkward(&mut random)];
            let escaped = raws.each_ref().map(|raw| escape(raw));
            assert!(escaped[0].windows(3).all(|three| !matches!(three, [0, 0, 0..=2])));
            let stream = [&START[..], &escaped[0], &START[1..], &escaped[1]].concat();
            assert_eq!(units(&stream).map(unescape).collect::<Vec<_>>(), raws);
        }
    }

    #[test]
    fn renumbering_changes_the_number_and_nothing_else() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let layout = Layout {
                pps_id: random.u32(..256),
                frame_number_width: random.u32(4..=16),
                macroblocks: random.u32(1..40_000),
                filter_control: random.bool(),
            };
            let body = awkward(&mut random);
            let slice = |number| {
                let mut bits = Writer::default();
                bits.field(8, 0x41).golomb(0).golomb(5).golomb(layout.pps_id);
                bits.field(layout.frame_number_width, number).copy(&body, 0..body.len() * 8);
                escape(&bits.finish())
            };
            let (old, new) = (random.u32(..), [0, random.u32(..)][random.usize(..2)]);
            assert_eq!(layout.renumber(&slice(old), new), Some(slice(new)));
            assert_eq!(layout.renumber(&layout.skip(old), new), Some(layout.skip(new)));
        }
    }

    #[test]
    fn the_layout_is_read_from_x264s_own_headers() {
        for (width, height, macroblocks) in [(1920, 1080, 8160), (1280, 720, 3600), (322, 182, 252)]
        {
            let sets = parameter_sets(width, height);
            let layout = Layout::read(&sets[0], &sets[1]).unwrap();
            assert_eq!(layout.macroblocks, macroblocks);
            assert!(layout.skip(1).len() <= 7);
        }
    }

    #[test]
    fn damaged_headers_are_refused_or_still_usable() {
        let mut random = fastrand::Rng::with_seed(3);
        let sets = parameter_sets(320, 180);
        let mut refused = 0;
        for _ in 0..20_000 {
            let mut damaged = sets.clone();
            let set = &mut damaged[random.usize(..2)];
            let at = random.usize(..set.len());
            match random.u8(..3) {
                0 => set[at] ^= 1 << random.u8(..8),
                1 => set.truncate(at),
                _ => *set = awkward(&mut random),
            }
            let units = [&[][..], &damaged[0], &damaged[1], &awkward(&mut random)];
            refused += usize::from(!check_stream(&units.join(&START[..])));
        }
        assert!(refused > 5000);
    }
}
