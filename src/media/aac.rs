//! AAC-LC in packets that can be joined end to end.
//!
//! The encoder's first packet only primes the decoder for the samples of the second, and is
//! dropped. Sound that starts with one packet's worth of silence loses nothing by that, and then
//! has exactly one packet for each 1024 samples, in every player, with no edit list to honour.

use anyhow::Context;
use ffmpeg_next::format::{Sample, sample};
use ffmpeg_next::{ChannelLayout, Dictionary, Packet, codec, decoder, encoder, frame};

use super::Packets;
use super::bits::Writer;
use crate::error::Result;
use crate::units::SAMPLE_RATE;

/// Samples in a packet.
pub const PACKET: usize = 1024;
const PLANAR: Sample = Sample::F32(sample::Type::Planar);
/// The kinds of element in a packet.
const SINGLE: u32 = 0;
const PAIR: u32 = 1;
const FILL: u32 = 6;
const END: u32 = 7;
/// The first and the further bytes of a fill element that carries nothing.
const FILL_DATA: u32 = 0x10;
const FILL_BYTE: u32 = 0xa5;

pub struct Encoder {
    aac: encoder::Audio,
    frame: frame::Audio,
    given: i64,
    primed: bool,
}

impl Encoder {
    pub fn new(channels: u8, kbps: u32) -> Result<Self> {
        let layout = ChannelLayout::default(channels.into());
        let mut aac = codec::Context::new_with_codec(super::encoder("aac")?).encoder().audio()?;
        aac.set_rate(SAMPLE_RATE as i32);
        aac.set_time_base((1, SAMPLE_RATE as i32));
        aac.set_channel_layout(layout);
        aac.set_format(PLANAR);
        aac.set_bit_rate(kbps as usize * 1000);
        // Bit-exact packets carry no version string, so each holds its channels and nothing else.
        aac.set_flags(codec::Flags::GLOBAL_HEADER | codec::Flags::BITEXACT);
        // Substituted noise would differ between the two copies that `to_stereo` makes.
        let options = [("aac_coder", "fast"), ("aac_pns", "0"), ("aac_is", "0"), ("aac_tns", "0")];
        let aac = aac.open_with(Dictionary::from_iter(options))?;
        let mut frame = frame::Audio::new(PLANAR, PACKET, layout);
        frame.set_rate(SAMPLE_RATE);
        Ok(Self { aac, frame, given: 0, primed: false })
    }

    pub(super) fn context(&self) -> &codec::Context {
        &self.aac
    }

    /// Takes whole packets' worth of each channel. The output lags until [`Self::finish`].
    pub fn push(&mut self, channels: &[&[f32]], output: &mut Packets) -> Result<()> {
        for start in (0..channels[0].len()).step_by(PACKET) {
            for (index, channel) in channels.iter().enumerate() {
                self.frame.plane_mut(index).copy_from_slice(&channel[start..start + PACKET]);
            }
            self.frame.set_pts(Some(self.given));
            self.given += PACKET as i64;
            self.aac.send_frame(&self.frame)?;
            self.drain(output);
        }
        Ok(())
    }

    pub fn finish(&mut self, output: &mut Packets) -> Result<()> {
        self.aac.send_eof()?;
        self.drain(output);
        Ok(())
    }

    fn drain(&mut self, output: &mut Packets) {
        let mut packet = Packet::empty();
        while self.aac.receive_packet(&mut packet).is_ok() {
            if std::mem::replace(&mut self.primed, true) {
                output.push(packet.data().unwrap_or_default());
            }
        }
    }
}

/// The samples of mono packets.
pub fn decode(packets: &Packets) -> Result<Vec<f32>> {
    let like = Encoder::new(1, 64)?;
    let codec = decoder::find(codec::Id::AAC).context("FFmpeg 缺少 AAC 解码器")?;
    // Newer versions of FFmpeg would drop the priming samples, which are already gone.
    let options = Dictionary::from_iter([("flags2", "skip_manual")]);
    let decoder = codec::Context::from_parameters(&like.aac)?.decoder();
    let mut decoder = decoder.open_as_with(codec, options)?;
    let mut samples = Vec::with_capacity(packets.count() * PACKET);
    let mut frame = frame::Audio::empty();
    for packet in packets.iter() {
        decoder.send_packet(&Packet::copy(packet))?;
        while decoder.receive_frame(&mut frame).is_ok() {
            samples.extend_from_slice(frame.plane::<f32>(0));
        }
    }
    Ok(samples)
}

/// A stereo packet with a mono packet's channel on both sides. A voice is the same left and right,
/// and encoding it once takes less than half the time.
pub fn to_stereo(mono: &[u8]) -> Result<Vec<u8>> {
    // An element starts with its kind and a tag, in 7 bits.
    let end = elements_end(mono).filter(|&end| end > 7 && u32::from(mono[0] >> 1) == SINGLE);
    let channel = 7..end.context("AAC 编码器的输出不是预期的格式")?;
    let (mut bits, tag, common_window) = (Writer::default(), 0, 0);
    bits.field(3, PAIR).field(4, tag).field(1, common_window);
    Ok(bits.copy(mono, channel.clone()).copy(mono, channel).field(3, END).finish())
}

/// Lengthens a stereo packet by up to `length` bytes that decoders throw away.
pub fn filler(packet: &mut Vec<u8>, length: usize) {
    const LONGEST_PACKET: usize = 1536;
    // A count of 15 says that a further byte holds the payload's length less 14.
    const PAYLOADS: std::ops::RangeInclusive<usize> = 15..=269;
    let mut length = length.min(LONGEST_PACKET.saturating_sub(packet.len()));
    let Some(end) = elements_end(packet).filter(|_| length >= PAYLOADS.start() + 2) else { return };
    let mut bits = Writer::default();
    bits.copy(packet, 0..end);
    while length >= PAYLOADS.start() + 2 {
        let payload = (length - 2).min(*PAYLOADS.end());
        bits.field(3, FILL).field(4, 15).field(8, payload as u32 - 14).field(8, FILL_DATA);
        (1..payload).for_each(|_| _ = bits.field(8, FILL_BYTE));
        length -= payload + 2;
    }
    *packet = bits.field(3, END).finish();
}

/// The bit at which the end mark stands. It is the packet's last three set bits.
fn elements_end(packet: &[u8]) -> Option<usize> {
    let last = packet.last().filter(|&&last| last != 0)?;
    (packet.len() * 8).checked_sub(last.trailing_zeros() as usize + 3)
}
