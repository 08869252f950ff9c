//! 16-bit sound as bytes: bare, or in a WAV file.

use crate::units::SAMPLE_RATE;

const FULL_SCALE: f32 = 32768.0;

/// A mono WAV file at [`SAMPLE_RATE`].
pub fn wav(samples: &[f32]) -> Vec<u8> {
    let (data, number) = (to_pcm(samples), u32::to_le_bytes);
    let length = data.len() as u32;
    let (integers_in_mono, two_bytes_of_16_bits) = ([1, 0, 1, 0], [2, 0, 16, 0]);
    let header = [
        *b"RIFF",
        number(length.saturating_add(36)),
        *b"WAVE",
        *b"fmt ",
        number(16),
        integers_in_mono,
        number(SAMPLE_RATE),
        number(2 * SAMPLE_RATE),
        two_bytes_of_16_bits,
        *b"data",
        number(length),
    ];
    [header.as_flattened(), &data].concat()
}

pub fn to_pcm(samples: &[f32]) -> Vec<u8> {
    let round = |sample: &f32| (sample * FULL_SCALE + 0.5f32.copysign(*sample)) as i16;
    samples.iter().map(|sample| round(sample).to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

pub fn from_pcm(bytes: &[u8]) -> Vec<f32> {
    let pairs = bytes.as_chunks().0.iter();
    pairs.map(|pair| f32::from(i16::from_le_bytes(*pair)) / FULL_SCALE).collect()
}

/// A service that streams a WAV file writes its header before it knows the length. Unless another
/// chunk begins where the header says that the sound ends, the sound runs to the last byte.
pub fn mend_length(file: &mut [u8]) {
    let chunk = |file: &[u8], at: usize| {
        let (name, rest) = file.get(at..)?.split_first_chunk::<4>()?;
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        Some((*name, (at + 8).saturating_add(length).saturating_add(length % 2)))
    };
    let mut at = 12;
    while let Some((name, end)) = chunk(file, at) {
        if &name == b"data" {
            let followed = chunk(file, end).is_some_and(|(name, end)| {
                name.iter().all(|byte| (b' '..=b'z').contains(byte)) && end <= file.len() + 1
            });
            for field in [4, at + 4].into_iter().take(if followed { 1 } else { 2 }) {
                let rest = (file.len() - field - 4) as u32;
                file[field..field + 4].copy_from_slice(&rest.to_le_bytes());
            }
            return;
        }
        at = end;
    }
}
