//! Encoded packets in one buffer, which is also the form in which they are cached.

use anyhow::ensure;

use crate::error::Result;

/// Each packet follows its length, in four bytes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Packets {
    bytes: Vec<u8>,
    count: usize,
}

impl Packets {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut packets = Self { bytes: bytes.to_vec(), count: 0 };
        let (count, length) = packets.iter().fold((0, 0), |(n, at), p| (n + 1, at + 4 + p.len()));
        ensure!(length == bytes.len(), "缓存的音视频片段不完整");
        packets.count = count;
        Ok(packets)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn push(&mut self, packet: &[u8]) {
        self.bytes.extend((packet.len() as u32).to_le_bytes());
        self.bytes.extend_from_slice(packet);
        self.count += 1;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || {
            let (length, tail) = rest.split_first_chunk()?;
            let (packet, tail) = tail.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            rest = tail;
            Some(packet)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_come_back_whole_or_not_at_all() {
        let mut packets = Packets::default();
        packets.push(b"one");
        packets.push(b"three");
        let bytes = packets.as_bytes();
        assert_eq!(Packets::from_bytes(bytes).unwrap(), packets);
        assert!((8..bytes.len()).all(|end| Packets::from_bytes(&bytes[..end]).is_err()));
    }
}
