//! AAC-LC in packets that can be joined end to end.
//!
//! The encoder's first packet only primes the decoder for the samples of the second, and is
//! dropped. Sound that starts with one packet's worth of silence loses nothing by that, and then
//! has exactly one packet for each 1024 samples, in every player, with no edit list to honour.

use anyhow::Context;
use ffmpeg_next::format::{Sample, sample};
use ffmpeg_next::{ChannelLayout, Dictionary, Packet, codec, encoder, frame};

use super::Packets;
use super::bits::Writer;
use crate::error::Result;
use crate::units::SAMPLE_RATE;

/// Samples in a packet.
pub const PACKET: usize = 1024;
const PLANAR: Sample = Sample::F32(sample::Type::Planar);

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
    let mut decoder = codec::Context::from_parameters(&like.aac)?.decoder().audio()?;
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
    const SINGLE: u8 = 0;
    const PAIR: u32 = 1;
    const END: u32 = 7;
    // An element starts with its kind and a tag, in 7 bits; the end mark is the last 3 set bits.
    let bounds = || {
        let last = mono.last().filter(|&&last| last != 0 && mono[0] >> 1 == SINGLE)?;
        let end = (mono.len() * 8).checked_sub(last.trailing_zeros() as usize + 3)?;
        (end > 7).then_some(7..end)
    };
    let channel = bounds().context("AAC 编码器的输出不是预期的格式")?;
    let mut bits = Writer::default();
    let (tag, common_window) = (0, 0);
    bits.field(3, PAIR).field(4, tag).field(1, common_window);
    Ok(bits.copy(mono, channel.clone()).copy(mono, channel).field(3, END).finish())
}
