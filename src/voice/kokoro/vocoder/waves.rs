//! The vocoder's two ends, where it meets sound as short-time spectra of 20 samples.

use std::f32::consts::PI;

use rayon::prelude::*;

use super::Tensor;
use super::matrix::{Matrix, Rows, TILE_COLUMNS, TILE_ROWS};
use super::signal::Aligned;

const BINS: usize = 11;
const WINDOW: usize = 20;
/// Samples from one spectrum to the next.
pub const HOP: usize = 5;
/// A row of `2 × BINS` values, padded to whole vectors.
pub const ROW: usize = 32;

/// Turns the excitation's spectra, `[bin, moment, real or imaginary]`, into rows of magnitudes and
/// phases.
///
/// The exported graph takes the phase of a negative real number to be −π, where the network was
/// trained on +π. onnxruntime escapes that by luck: its rounding leaves the first bin a tiny
/// positive imaginary part. With an exact transform the graph as written comes out 1.5 dB too
/// quiet, and divides 0 by 0 wherever the voice is off.
pub fn magnitudes_and_phases(spectra: &[f32]) -> Aligned<f32> {
    /// Below this a bin holds only rounding errors.
    const NOTHING: f32 = 1e-6;
    let moments = spectra.len() / (2 * BINS);
    let mut rows = Aligned::zeros(moments * ROW);
    rows.par_chunks_mut(ROW).with_min_len(1024).enumerate().for_each(|(moment, row)| {
        for bin in 0..BINS {
            let at = (bin * moments + moment) * 2;
            let (re, im) = (spectra[at], spectra[at + 1]);
            row[bin] = (re * re + im * im).sqrt();
            row[BINS + bin] = match bin {
                _ if row[bin] < NOTHING => 0.0,
                0 | 10 if re < 0.0 => PI,
                0 | 10 => 0.0,
                _ => im.atan2(re),
            };
        }
    });
    rows
}

/// The inverse transform and the overlap-add, as one product for each hop.
pub struct Synthesis(Matrix);

impl Synthesis {
    const OVERLAP: usize = WINDOW / HOP;

    /// `basis` is `[part of a bin, 1, sample]`.
    pub fn new(basis: &Tensor) -> Self {
        let mut matrix = Matrix::zeros(Self::OVERLAP * ROW, TILE_COLUMNS);
        for part in 0..2 * BINS {
            for (tap, hop) in basis.kernel(part, 0).chunks(HOP).rev().enumerate() {
                let mut row = [0.0; TILE_COLUMNS];
                for (weight, value) in row.iter_mut().zip(hop) {
                    *weight = value * Self::OVERLAP as f32;
                }
                matrix.set_row(tap * ROW + part, &row);
            }
        }
        Self(matrix)
    }

    /// Each of `rows` starts with the logarithms of the magnitudes, then the phases' arcsines.
    pub fn samples(&self, rows: &[f32], channels: usize) -> Vec<f32> {
        const HOPS: usize = 64 * TILE_ROWS;
        let mut samples = vec![0.0; (rows.len() / channels - 1) * HOP];
        samples.par_chunks_mut(HOPS * HOP).enumerate().for_each(|(index, samples)| {
            let mut spectra = vec![0.0; (HOPS + Self::OVERLAP) * ROW];
            // Windows are centred, so a hop lies under the one before it and the next three.
            let (padding, first) = if index == 0 { (1, 0) } else { (0, index * HOPS - 1) };
            let rows = rows[first * channels..].chunks(channels);
            for (spectrum, row) in spectra.chunks_mut(ROW).skip(padding).zip(rows) {
                for bin in 0..BINS {
                    let (magnitude, (sin, cos)) = (row[bin].exp(), row[BINS + bin].sin().sin_cos());
                    (spectrum[bin], spectrum[BINS + bin]) = (magnitude * cos, magnitude * sin);
                }
            }
            let mut hops = vec![0.0; HOPS * TILE_COLUMNS];
            let zeros = Rows { values: &[0.0; TILE_COLUMNS], stride: 0 };
            let spectra = Rows { values: &spectra, stride: ROW };
            self.0.multiply(HOPS, spectra, zeros, &mut hops, TILE_COLUMNS);
            for (to, from) in samples.chunks_mut(HOP).zip(hops.chunks(TILE_COLUMNS)) {
                to.copy_from_slice(&from[..HOP]);
            }
        });
        samples
    }
}
