//! Convolution in the Fourier domain, block by block (overlap-save).
//!
//! A block of 32 rows yields `33 − taps` rows of output for 47 matrix products: one for each of
//! the two real bins, and Gauss's three for each complex bin. With 11 taps that is 2.1 products
//! for a row in place of 11. A dilated kernel is an ordinary one on every `dilation`th row.

use std::cell::RefCell;

use rayon::prelude::*;
use rten_simd::SimdOp;

use super::Tensor;
use super::fourier::{Direction, Transform};
use super::matrix::{Matrix, Rows, TILE_COLUMNS};
use super::signal::{Aligned, Input, LANES, Moments, Output, Write, mix};

/// Blocks that are multiplied together: whole tiles, whole groups at dilations of 3 and 5, and few
/// enough that their spectra stay in a core's own cache.
const BLOCKS: usize = 30;

thread_local!(static SCRATCH: RefCell<Aligned<f32>> = RefCell::default());

/// A convolution that keeps the length, and has no more outputs than inputs.
pub struct Spectral {
    /// For bins 0 and `points / 2`.
    real: [Matrix; 2],
    /// For each other bin, whose weights are `c + id`: `c`, `−(c + d)` and `d − c`.
    complex: Vec<[Matrix; 3]>,
    bias: Vec<f32>,
    points: usize,
    taps: usize,
    dilation: usize,
}

impl Spectral {
    /// `weights` are `[output, input, tap]`. The outputs are padded to whole tiles.
    pub fn new(weights: &Tensor, bias: &[f32], dilation: usize) -> Self {
        let [outputs, inputs, taps] = weights.shape;
        let width = outputs.next_multiple_of(TILE_COLUMNS);
        assert!(width <= inputs && BLOCKS.is_multiple_of(dilation));
        // Short blocks halve the weights, and cost little unless the kernel or the signal is long.
        let points = if taps <= 3 || taps <= 7 && inputs > 128 { 16 } else { 32 };
        let matrix = |_| Matrix::zeros(inputs, width);
        let mut real = [0; 2].map(matrix);
        let mut complex: Vec<_> = (1..points / 2).map(|_| [0; 3].map(matrix)).collect();

        let (mut kernel, mut bins) = (vec![0.0; points * width], vec![0.0; points * width]);
        let mut row = vec![0.0; width];
        for input in 0..inputs {
            for output in 0..outputs {
                for (tap, weight) in weights.kernel(output, input).iter().enumerate() {
                    kernel[tap * width + output] = *weight;
                }
            }
            Transform {
                direction: Direction::Forward,
                points,
                channels: width,
                input: Rows { values: &kernel, stride: width },
                output: &mut bins,
                stride: width,
            }
            .dispatch();
            real[0].set_row(input, &bins);
            real[1].set_row(input, &bins[points / 2 * width..]);
            for (bin, matrices) in (1..).zip(&mut complex) {
                // A network's convolution is a correlation, so `d` is minus the imaginary part.
                let (re, im) = (&bins[bin * width..], &bins[(points - bin) * width..]);
                for (matrix, (a, b)) in matrices.iter_mut().zip([(1., 0.), (-1., 1.), (-1., -1.)]) {
                    mix((a, re), (b, im), &mut row);
                    matrix.set_row(input, &row);
                }
            }
        }
        let mut bias = bias.to_vec();
        bias.resize(width, 0.0);
        Self { real, complex, bias, points, taps, dilation }
    }

    pub fn channels(&self) -> usize {
        self.bias.len()
    }

    /// The runs of rows are the same on any number of threads, and so is the result.
    pub fn apply(&self, input: Input, output: &mut [f32], write: Write) -> Vec<Moments> {
        let run = BLOCKS * (self.points + 1 - self.taps);
        let runs = output.par_chunks_mut(run * self.channels()).enumerate();
        runs.map(|(index, rows)| {
            let count = rows.len() / self.channels();
            let mut output = Output::new(rows, self.channels(), write);
            SCRATCH.with_borrow_mut(|scratch| {
                self.fill(input, index * run, count, &mut output, scratch);
            });
            output.finish()
        })
        .collect()
    }

    fn fill(
        &self,
        input: Input,
        first: usize,
        count: usize,
        output: &mut Output,
        scratch: &mut Aligned<f32>,
    ) {
        let Self { points, taps, dilation, .. } = *self;
        let (inputs, outputs, useful) = (input.channels, self.channels(), points + 1 - taps);
        let blocks = count.div_ceil(useful * dilation) * dilation;
        let start_of = |block: usize| block / dilation * useful * dilation + block % dilation;
        // One plane holds one row of every block's spectrum. The extra vector keeps the planes
        // from all falling into the same cache sets.
        let plane = BLOCKS * inputs + LANES;
        let needed = (points + 2) * plane + points * inputs;
        if scratch.len() < needed {
            *scratch = Aligned::zeros(needed);
        }
        let (planes, rest) = scratch[..needed].split_at_mut(points * plane);
        let (spare, rows) = rest.split_at_mut(2 * plane);

        for block in 0..blocks {
            let start = (first + start_of(block)) as isize - (taps / 2 * dilation) as isize;
            input.read(start, dilation, rows);
            Transform {
                direction: Direction::Forward,
                points,
                channels: inputs,
                input: Rows { values: rows, stride: inputs },
                output: &mut planes[block * inputs..],
                stride: plane,
            }
            .dispatch();
        }
        self.filter(blocks, inputs, planes, spare);
        for block in 0..blocks {
            Transform {
                direction: Direction::Inverse,
                points,
                channels: outputs,
                input: Rows { values: &planes[block * inputs..], stride: plane },
                output: rows,
                stride: outputs,
            }
            .dispatch();
            let scale = 1.0 / points as f32;
            output.put(start_of(block), dilation, &rows[..useful * outputs], scale, &self.bias);
        }
    }

    /// Multiplies each bin by its weights, in place.
    fn filter(&self, blocks: usize, stride: usize, planes: &mut [f32], spare: &mut [f32]) {
        let plane = planes.len() / self.points;
        let (result, shared) = spare.split_at_mut(plane);
        let zeros = vec![0.0; self.channels()];
        let zeros = Rows { values: &zeros, stride: 0 };
        for (matrix, bin) in self.real.iter().zip([0, self.points / 2]) {
            let values = &mut planes[bin * plane..][..plane];
            matrix.multiply(blocks, Rows { values, stride }, zeros, result, stride);
            values.copy_from_slice(result);
        }
        let (reals, imaginaries) = planes[plane..].split_at_mut(self.points / 2 * plane);
        let bins = reals.chunks_mut(plane).zip(imaginaries.chunks_mut(plane).rev());
        for ([for_sum, for_im, for_re], (re, im)) in self.complex.iter().zip(bins) {
            mix((1.0, re), (1.0, im), result);
            for_sum.multiply(blocks, Rows { values: result, stride }, zeros, shared, stride);
            let shared = Rows { values: shared, stride };
            for_im.multiply(blocks, Rows { values: im, stride }, shared, result, stride);
            for_re.multiply(blocks, Rows { values: re, stride }, shared, im, stride);
            re.copy_from_slice(result);
        }
    }
}
