//! Real Fourier transforms of 16 or 32 rows, with one channel in each vector lane.
//!
//! A spectrum of `n` points has `n` rows too: bin `k` has its real part in row `k` and its
//! imaginary part in row `n − k`. Bins 0 and `n / 2` are real.

use std::f32::consts::FRAC_1_SQRT_2;

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::matrix::Rows;

/// `cos(2πk / 32)` for a quarter of a turn.
const COSINES: [f32; 9] = [
    1.0,
    0.980_785_25,
    0.923_879_5,
    0.831_469_6,
    FRAC_1_SQRT_2,
    0.555_570_24,
    0.382_683_43,
    0.195_090_32,
    0.0,
];

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    /// Without the division by the number of points.
    Inverse,
}

/// Transforms `points` rows of `channels` values into rows of `output` that are `stride` apart.
pub struct Transform<'a> {
    pub direction: Direction,
    pub points: usize,
    pub channels: usize,
    pub input: Rows<'a>,
    pub output: &'a mut [f32],
    pub stride: usize,
}

impl SimdOp for Transform<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Self { direction, points, channels, input, output, stride } = self;
        let lanes = isa.f32().len();
        for vector in 0..channels / lanes {
            let (from, to) = (&input.values[vector * lanes..], &mut output[vector * lanes..]);
            match (direction, points) {
                (Direction::Forward, 16) => {
                    store(isa, forward16(isa, from, input.stride), to, stride)
                }
                (Direction::Forward, 32) => {
                    store(isa, forward32(isa, from, input.stride), to, stride)
                }
                (Direction::Inverse, 16) => {
                    inverse16(isa, load(isa, from, input.stride), to, stride)
                }
                (Direction::Inverse, 32) => {
                    inverse32(isa, load(isa, from, input.stride), to, stride)
                }
                _ => unreachable!("blocks have 16 or 32 points"),
            }
        }
    }
}

#[inline(always)]
fn load<I: Isa, const N: usize>(isa: I, from: &[f32], stride: usize) -> [I::F32; N] {
    let mut rows = [isa.f32().zero(); N];
    for (index, row) in rows.iter_mut().enumerate() {
        *row = isa.f32().load(&from[index * stride..]);
    }
    rows
}

#[inline(always)]
fn store<I: Isa, const N: usize>(isa: I, rows: [I::F32; N], to: &mut [f32], stride: usize) {
    for (index, row) in rows.iter().enumerate() {
        isa.f32().store(*row, &mut to[index * stride..]);
    }
}

#[inline(always)]
fn forward2<I: Isa>(isa: I, from: &[f32], stride: usize) -> [I::F32; 2] {
    let [a, b] = load(isa, from, stride);
    [isa.f32().add(a, b), isa.f32().sub(a, b)]
}

#[inline(always)]
fn inverse2<I: Isa>(isa: I, [a, b]: [I::F32; 2], to: &mut [f32], stride: usize) {
    store(isa, [isa.f32().add(a, b), isa.f32().sub(a, b)], to, stride);
}

/// One radix-2 step in each direction. `$k` lists the bins between 0 and a quarter of `$n`.
macro_rules! radix2 {
    ($n:literal, $forward:ident, $inverse:ident, $half_forward:ident, $half_inverse:ident,
     [$($k:literal)*]) => {
        #[inline(always)]
        fn $forward<I: Isa>(isa: I, from: &[f32], stride: usize) -> [I::F32; $n] {
            const HALF: usize = $n / 2;
            let ops = isa.f32();
            let even = $half_forward(isa, from, 2 * stride);
            let odd = $half_forward(isa, &from[stride..], 2 * stride);
            let mut bins = [ops.zero(); $n];
            (bins[0], bins[HALF]) = (ops.add(even[0], odd[0]), ops.sub(even[0], odd[0]));
            (bins[HALF / 2], bins[$n - HALF / 2]) = (even[HALF / 2], ops.neg(odd[HALF / 2]));
            $(
                let (re, im) = rotate(isa, odd[$k], odd[HALF - $k], $k * 32 / $n, -1.0);
                bins[$k] = ops.add(even[$k], re);
                bins[$n - $k] = ops.add(im, even[HALF - $k]);
                bins[HALF - $k] = ops.sub(even[$k], re);
                bins[HALF + $k] = ops.sub(im, even[HALF - $k]);
            )*
            bins
        }

        #[inline(always)]
        fn $inverse<I: Isa>(isa: I, bins: [I::F32; $n], to: &mut [f32], stride: usize) {
            const HALF: usize = $n / 2;
            let ops = isa.f32();
            let (mut even, mut odd) = ([ops.zero(); HALF], [ops.zero(); HALF]);
            (even[0], odd[0]) = (ops.add(bins[0], bins[HALF]), ops.sub(bins[0], bins[HALF]));
            even[HALF / 2] = ops.mul(bins[HALF / 2], ops.splat(2.0));
            odd[HALF / 2] = ops.mul(bins[$n - HALF / 2], ops.splat(-2.0));
            $(
                even[$k] = ops.add(bins[$k], bins[HALF - $k]);
                even[HALF - $k] = ops.sub(bins[$n - $k], bins[HALF + $k]);
                let re = ops.sub(bins[$k], bins[HALF - $k]);
                let im = ops.add(bins[$n - $k], bins[HALF + $k]);
                (odd[$k], odd[HALF - $k]) = rotate(isa, re, im, $k * 32 / $n, 1.0);
            )*
            $half_inverse(isa, even, to, 2 * stride);
            $half_inverse(isa, odd, &mut to[stride..], 2 * stride);
        }
    };
}

radix2!(4, forward4, inverse4, forward2, inverse2, []);
radix2!(8, forward8, inverse8, forward4, inverse4, [1]);
radix2!(16, forward16, inverse16, forward8, inverse8, [1 2 3]);
radix2!(32, forward32, inverse32, forward16, inverse16, [1 2 3 4 5 6 7]);

/// Turns a complex number by `sign × steps` thirty-seconds of a circle.
#[inline(always)]
fn rotate<I: Isa>(isa: I, re: I::F32, im: I::F32, steps: usize, sign: f32) -> (I::F32, I::F32) {
    let ops = isa.f32();
    let (cos, sin) = (ops.splat(COSINES[steps]), ops.splat(sign * COSINES[8 - steps]));
    (ops.mul_sub_from(im, sin, ops.mul(re, cos)), ops.mul_add(re, sin, ops.mul(im, cos)))
}
