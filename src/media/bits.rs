//! Bit fields and Exp-Golomb codes, most significant bit first, as H.264 and AAC store them.

/// Every read gives `None` past the end.
pub struct Reader<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn flag(&mut self) -> Option<bool> {
        let bit = self.bytes.get(self.position / 8)? & (0x80 >> (self.position % 8));
        self.position += 1;
        Some(bit != 0)
    }

    /// Up to 32 bits.
    pub fn field(&mut self, width: u32) -> Option<u32> {
        (0..width).try_fold(0, |value, _| Some(value << 1 | u32::from(self.flag()?)))
    }

    pub fn golomb(&mut self) -> Option<u32> {
        let mut zeros = 0;
        while !self.flag()? {
            zeros += 1;
            if zeros == 32 {
                return None;
            }
        }
        Some((1 << zeros) - 1 + self.field(zeros)?)
    }
}

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    /// The last `held` bits of this are not yet in `bytes`.
    tail: u64,
    held: u32,
}

impl Writer {
    /// Up to 32 bits.
    pub fn field(&mut self, width: u32, value: u32) -> &mut Self {
        self.tail = self.tail << width | u64::from(value) & ((1 << width) - 1);
        self.held += width;
        while self.held >= 8 {
            self.held -= 8;
            self.bytes.push((self.tail >> self.held) as u8);
        }
        self
    }

    /// Any value but `u32::MAX`.
    pub fn golomb(&mut self, value: u32) -> &mut Self {
        let zeros = (value + 1).ilog2();
        self.field(zeros, 0).field(zeros + 1, value + 1)
    }

    /// Copies a range of bits, which must lie within `bytes`.
    pub fn copy(&mut self, bytes: &[u8], bits: std::ops::Range<usize>) -> &mut Self {
        let mut at = bits.start;
        while at < bits.end {
            let width = (8 - at % 8).min(bits.end - at);
            self.field(width as u32, u32::from(bytes[at / 8]) >> (8 - at % 8 - width));
            at += width;
        }
        self
    }

    /// Fills the last byte with zeros.
    pub fn finish(&mut self) -> Vec<u8> {
        self.field((8 - self.held) % 8, 0);
        std::mem::take(&mut self.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let fields: Vec<(u32, u32)> = (0..20)
                .map(|_| random.u32(1..=32))
                .collect::<Vec<_>>()
                .into_iter()
                .map(|width| (width, random.u32(..u32::MAX) >> (32 - width)))
                .collect();
            let mut writer = Writer::default();
            for &(width, value) in &fields {
                writer.field(width, value).golomb(value);
            }
            let bytes = writer.finish();
            let cut = random.usize(..bytes.len() * 8);
            let copy = writer.copy(&bytes, 0..cut).copy(&bytes, cut..bytes.len() * 8).finish();
            let mut reader = Reader::new(&copy);
            for &(width, value) in &fields {
                assert_eq!((reader.field(width), reader.golomb()), (Some(value), Some(value)));
            }
        }
    }
}
