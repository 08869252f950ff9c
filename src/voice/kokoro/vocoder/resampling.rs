//! Convolutions that change the number of rows. Rows of channels lie end to end, so the rows under
//! a kernel are already one row of a matrix, and the whole layer is one product.

use rayon::prelude::*;

use super::Tensor;
use super::matrix::{Matrix, Rows, TILE_COLUMNS, TILE_ROWS};
use super::signal::{Aligned, Input, LANES, Moments, Output, Write};

/// Positions of the kernel that one thread takes at a time.
const STEPS: usize = 16 * TILE_ROWS;

/// At each step the kernel covers `taps` rows, moves on by `stride` and gives `fan` rows.
pub struct Resampling {
    matrix: Matrix,
    bias: Vec<f32>,
    taps: usize,
    stride: usize,
    fan: usize,
    /// Rows of zeros before the input.
    padding: usize,
    /// Rows dropped from the start of the output.
    crop: usize,
}

impl Resampling {
    /// A strided convolution. `weights` are `[output, input, tap]`.
    pub fn down(weights: &Tensor, bias: &[f32], stride: usize, padding: usize) -> Self {
        let [outputs, inputs, taps] = weights.shape;
        let matrix =
            matrix(taps, inputs, outputs, |tap, input, output| weights.kernel(output, input)[tap]);
        Self { matrix, bias: bias.to_vec(), taps, stride, fan: 1, padding, crop: 0 }
    }

    /// A transposed convolution. `weights` are `[input, output, tap]`.
    pub fn up(weights: &Tensor, bias: &[f32], fan: usize, crop: usize) -> Self {
        let [inputs, outputs, length] = weights.shape;
        let taps = length / fan;
        let matrix = matrix(taps, inputs, fan * outputs, |tap, input, column| {
            weights.kernel(input, column % outputs)[(taps - 1 - tap) * fan + column / outputs]
        });
        Self { matrix, bias: bias.to_vec(), taps, stride: 1, fan, padding: taps - 1, crop }
    }

    pub fn channels(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, input: Input, output: &mut [f32]) -> Vec<Moments> {
        let Self { taps, stride, fan, padding, crop, .. } = *self;
        let (channels, width) = (self.channels(), self.matrix.width());
        // With a cropped start, a run of rows straddles one step more.
        let run = (STEPS - usize::from(crop > 0)) * fan;
        let zeros = vec![0.0; width];
        let buffers = || {
            let rows = Aligned::zeros(((STEPS - 1) * stride + taps) * input.channels);
            (rows, Aligned::zeros(STEPS * width))
        };
        let runs = output.par_chunks_mut(run * channels).enumerate();
        runs.map_init(buffers, |(rows, products), (index, values)| {
            let (step, skipped) = ((index * run + crop) / fan, crop % fan);
            let steps = (skipped + values.len() / channels).div_ceil(fan);
            input.read((step * stride) as isize - padding as isize, 1, rows);
            let rows = Rows { values: rows, stride: stride * input.channels };
            self.matrix.multiply(steps, rows, Rows { values: &zeros, stride: 0 }, products, width);
            let mut output = Output::new(values, channels, Write::Replace);
            output.put(0, 1, &products[skipped * channels..], 1.0, &self.bias);
            output.finish()
        })
        .collect()
    }
}

/// The inputs are padded to whole vectors.
fn matrix(
    taps: usize,
    inputs: usize,
    width: usize,
    weight: impl Fn(usize, usize, usize) -> f32,
) -> Matrix {
    assert_eq!(width % TILE_COLUMNS, 0);
    let padded = inputs.next_multiple_of(LANES);
    let mut matrix = Matrix::zeros(taps * padded, width);
    for input in 0..inputs {
        for tap in 0..taps {
            let row: Vec<f32> = (0..width).map(|column| weight(tap, input, column)).collect();
            matrix.set_row(tap * padded + input, &row);
        }
    }
    matrix
}
