//! Signals with one row of channels for each moment, and the element-wise steps around a
//! convolution. Those steps run on a row as it is read or written, never as passes of their own.

use std::ops::{Deref, DerefMut};

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// A row's length is a multiple of the widest vector.
pub const LANES: usize = 16;

/// Values that start on a cache line, so that no vector straddles two.
#[derive(Default)]
pub struct Aligned<T> {
    values: Vec<T>,
    offset: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn zeros(length: usize) -> Self {
        let mut values = vec![T::default(); length + 64];
        let offset = values.as_ptr().align_offset(64).min(64);
        values.truncate(offset + length);
        Self { values, offset }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values[self.offset..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[self.offset..]
    }
}

/// What is done to a signal on its way into a convolution.
pub enum Activation {
    Identity,
    /// `max(x, slope x)`, after scaling.
    Leaky {
        scale: f32,
        slope: f32,
    },
    /// `u + sin²(alpha u) / alpha` with `u = scale x + shift`, for each channel.
    Snake {
        scale: Vec<f32>,
        shift: Vec<f32>,
        alpha_over_pi: Vec<f32>,
        inverse_alpha: Vec<f32>,
    },
}

/// The input of a convolution: activated, and zero beyond both ends.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub values: &'a [f32],
    pub channels: usize,
    pub activation: &'a Activation,
}

impl Input<'_> {
    /// Fills `rows` with the rows `first`, `first + step` and so on.
    pub fn read(self, first: isize, step: usize, rows: &mut [f32]) {
        Read { input: self, first, step, rows }.dispatch();
    }
}

struct Read<'a> {
    input: Input<'a>,
    first: isize,
    step: usize,
    rows: &'a mut [f32],
}

impl SimdOp for Read<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let Input { values, channels, activation } = self.input;
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        for index in 0..self.rows.len() / channels {
            let to = &mut self.rows[index * channels..][..channels];
            let start = (self.first + (index * self.step) as isize) * channels as isize;
            if start < 0 || start as usize >= values.len() {
                to.fill(0.0);
                continue;
            }
            let from = &values[start as usize..][..channels];
            match activation {
                Activation::Identity => to.copy_from_slice(from),
                Activation::Leaky { scale, slope } => {
                    for vector in 0..channels / lanes {
                        let at = vector * lanes;
                        let x = ops.mul(ops.load(&from[at..]), ops.splat(*scale));
                        ops.store(ops.max(x, ops.mul(x, ops.splat(*slope))), &mut to[at..]);
                    }
                }
                Activation::Snake { scale, shift, alpha_over_pi, inverse_alpha } => {
                    let (scale, shift) = (&scale[..channels], &shift[..channels]);
                    let (turns, gain) = (&alpha_over_pi[..channels], &inverse_alpha[..channels]);
                    for vector in 0..channels / lanes {
                        let at = vector * lanes;
                        let x = ops.load(&from[at..]);
                        let u = ops.mul_add(x, ops.load(&scale[at..]), ops.load(&shift[at..]));
                        let wave = sin_pi_squared(isa, ops.mul(u, ops.load(&turns[at..])));
                        ops.store(ops.mul_add(wave, ops.load(&gain[at..]), u), &mut to[at..]);
                    }
                }
            }
        }
    }
}

/// `sin²(πx)`. Its period is 1, so rounding is all the range reduction that it needs.
#[inline(always)]
fn sin_pi_squared<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    let ops = isa.f32();
    let x = ops.sub(x, ops.round_ties_even(x));
    let square = ops.mul(x, x);
    // A least-squares fit of sin²(πx) / x² on ±0.5, in powers of x².
    let sum = ops.mul_add(square, ops.splat(10.573_07), ops.splat(-29.421_053));
    let sum = ops.mul_add(square, sum, ops.splat(42.642_265));
    let sum = ops.mul_add(square, sum, ops.splat(-32.465_034));
    ops.mul(square, ops.mul_add(square, sum, ops.splat(9.869_522)))
}

/// Each channel's sum and sum of squares, from which the next layer normalises.
pub struct Moments {
    pub sums: Vec<f32>,
    pub squares: Vec<f32>,
}

/// Whether new rows replace those of the output or are added to them.
#[derive(Clone, Copy, PartialEq)]
pub enum Write {
    Replace,
    Add,
}

/// A run of output rows, which one thread fills.
pub struct Output<'a> {
    values: &'a mut [f32],
    write: Write,
    moments: Moments,
}

impl<'a> Output<'a> {
    pub fn new(values: &'a mut [f32], channels: usize, write: Write) -> Self {
        let moments = Moments { sums: vec![0.0; channels], squares: vec![0.0; channels] };
        Self { values, write, moments }
    }

    /// Puts `scale × rows + bias` at `first`, `first + step` and so on, until either runs out.
    pub fn put(&mut self, first: usize, step: usize, rows: &[f32], scale: f32, bias: &[f32]) {
        Put { output: self, first, step, rows, scale, bias }.dispatch();
    }

    pub fn finish(self) -> Moments {
        self.moments
    }
}

struct Put<'a, 'b> {
    output: &'a mut Output<'b>,
    first: usize,
    step: usize,
    rows: &'a [f32],
    scale: f32,
    bias: &'a [f32],
}

impl SimdOp for Put<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let Output { values, write, moments } = self.output;
        let (channels, add) = (moments.sums.len(), *write == Write::Add);
        let (sums, squares) = (&mut moments.sums[..], &mut moments.squares[..channels]);
        let bias = &self.bias[..channels];
        for index in 0..self.rows.len() / channels {
            let start = (self.first + index * self.step) * channels;
            let Some(to) = values.get_mut(start..start + channels) else { break };
            let from = &self.rows[index * channels..][..channels];
            for vector in 0..channels / lanes {
                let at = vector * lanes;
                let x = ops.load(&from[at..]);
                let mut x = ops.mul_add(x, ops.splat(self.scale), ops.load(&bias[at..]));
                if add {
                    x = ops.add(x, ops.load(&to[at..]));
                }
                ops.store(x, &mut to[at..]);
                ops.store(ops.add(x, ops.load(&sums[at..])), &mut sums[at..]);
                ops.store(ops.mul_add(x, x, ops.load(&squares[at..])), &mut squares[at..]);
            }
        }
    }
}

/// `output = a.0 × a.1 + b.0 × b.1`
pub fn mix(a: (f32, &[f32]), b: (f32, &[f32]), output: &mut [f32]) {
    Mix { a, b, output }.dispatch();
}

struct Mix<'a> {
    a: (f32, &'a [f32]),
    b: (f32, &'a [f32]),
    output: &'a mut [f32],
}

impl SimdOp for Mix<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        for vector in 0..self.output.len() / lanes {
            let at = vector * lanes;
            let a = ops.mul(ops.splat(self.a.0), ops.load(&self.a.1[at..]));
            let sum = ops.mul_add(ops.splat(self.b.0), ops.load(&self.b.1[at..]), a);
            ops.store(sum, &mut self.output[at..]);
        }
    }
}
