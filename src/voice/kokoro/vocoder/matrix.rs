//! The matrix product that takes most of the voice's time.
//!
//! Weights are kept as 16-bit floats, which halves the memory that their spectra would take, and
//! are widened in registers; all arithmetic is 32-bit. The products are small and many, so they
//! start from a given sum, write into strided rows and fetch the next weights ahead, none of which
//! a general BLAS routine offers.

use rten_simd::ops::{BitOps, Extend, NarrowSaturate, NumOps};
use rten_simd::{Isa, SimdOp, f16};

use super::signal::Aligned;

/// Rows are multiplied this many at a time.
pub const TILE_ROWS: usize = 6;
/// A matrix's width is a multiple of this, whatever the vector instructions.
pub const TILE_COLUMNS: usize = 64;

/// Weights in panels: a few vectors wide, and contiguous from the first row to the last.
pub struct Matrix {
    panels: Aligned<f16>,
    depth: usize,
    width: usize,
}

/// Rows that start `stride` values apart. They may overlap, and with a stride of 0 they repeat.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub values: &'a [f32],
    pub stride: usize,
}

impl Matrix {
    pub fn zeros(depth: usize, width: usize) -> Self {
        assert_eq!(width % TILE_COLUMNS, 0);
        Self { panels: Aligned::zeros(depth * width), depth, width }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn set_row(&mut self, row: usize, values: &[f32]) {
        SetRow { matrix: self, row, values }.dispatch();
    }

    /// `output = start + input × self`, for `count` rows rounded up to whole tiles.
    pub fn multiply(
        &self,
        count: usize,
        input: Rows,
        start: Rows,
        output: &mut [f32],
        stride: usize,
    ) {
        Multiply { matrix: self, count, input, start, output, stride }.dispatch();
    }
}

/// As many vectors as leave the sums of a tile in registers: AVX2 has 16 of them, the others 32.
#[inline(always)]
fn panel_vectors(lanes: usize) -> usize {
    if lanes == 8 { 2 } else { 4 }
}

struct SetRow<'a> {
    matrix: &'a mut Matrix,
    row: usize,
    values: &'a [f32],
}

impl SimdOp for SetRow<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let (panel, depth) = (panel_vectors(lanes) * lanes, self.matrix.depth);
        for pair in 0..self.matrix.width / (2 * lanes) {
            let column = pair * 2 * lanes;
            let (low, high) = (&self.values[column..], &self.values[column + lanes..]);
            let narrow = ops.narrow_saturate(ops.load(low), ops.load(high));
            let at = (column / panel * depth + self.row) * panel + column % panel;
            isa.f16().store(narrow, &mut self.matrix.panels[at..]);
        }
    }
}

struct Multiply<'a> {
    matrix: &'a Matrix,
    count: usize,
    input: Rows<'a>,
    start: Rows<'a>,
    output: &'a mut [f32],
    stride: usize,
}

/// Repeats the body for each cell of a tile, so that the sums stay in registers at any opt-level.
macro_rules! for_tile {
    ($row:ident, $vector:ident < $vectors:expr, $body:block) => {
        for_tile!(@rows [0 1 2 3 4 5] $row, $vector, $vectors, $body)
    };
    (@rows [$($index:literal)*] $row:ident, $vector:ident, $vectors:expr, $body:block) => {$(
        let $row: usize = $index;
        for_tile!(@vectors [0 1 2 3] $vector, $vectors, $body);
    )*};
    (@vectors [$($index:literal)*] $vector:ident, $vectors:expr, $body:block) => {$(
        let $vector: usize = $index;
        if $vector < $vectors $body
    )*};
}

impl SimdOp for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { matrix, count, input, start, output, stride } = self;
        let (ops, halves, lanes) = (isa.f32(), isa.f16(), isa.f32().len());
        let vectors = panel_vectors(lanes);
        let (panel, depth) = (vectors * lanes, matrix.depth);
        for index in 0..matrix.width / panel {
            let column = index * panel;
            let weights = &matrix.panels[column * depth..][..panel * depth];
            for tile in 0..count.div_ceil(TILE_ROWS) {
                let first = tile * TILE_ROWS;
                let mut sums = [[ops.zero(); 4]; TILE_ROWS];
                for_tile!(row, vector < vectors, {
                    let at = (first + row) * start.stride + column + vector * lanes;
                    sums[row][vector] = ops.load(&start.values[at..]);
                });

                let rows = (TILE_ROWS - 1) * input.stride + depth;
                let mut inputs = input.values[first * input.stride..][..rows].as_ptr();
                let mut line = weights.as_ptr();
                // The first four tiles each fetch a quarter of the next panel.
                let mut ahead = line.wrapping_add((4 + tile % 4) * panel * depth / 4);
                for _ in 0..depth {
                    halves.prefetch(ahead);
                    // SAFETY: `line` moves `depth` times by one row of `weights`, which has
                    // `depth` rows of `vectors` vectors. Bounds checks would halve the speed.
                    let (left, right) = unsafe {
                        let right = line.wrapping_add((vectors - 2) * lanes);
                        (halves.load_ptr(line), halves.load_ptr(right))
                    };
                    let wide = [
                        halves.extend_low(left),
                        halves.extend_high(left),
                        halves.extend_low(right),
                        halves.extend_high(right),
                    ];
                    for_tile!(row, vector < vectors, {
                        // SAFETY: `inputs` is less than `depth` into a slice that was cut to hold
                        // `TILE_ROWS` rows of `depth` values.
                        let value = unsafe { *inputs.wrapping_add(row.wrapping_mul(input.stride)) };
                        sums[row][vector] =
                            ops.mul_add(ops.splat(value), wide[vector], sums[row][vector]);
                    });
                    inputs = inputs.wrapping_add(1);
                    line = line.wrapping_add(panel);
                    ahead = ahead.wrapping_add(panel / 4);
                }

                for_tile!(row, vector < vectors, {
                    let at = (first + row) * stride + column + vector * lanes;
                    ops.store(sums[row][vector], &mut output[at..]);
                });
            }
        }
    }
}
