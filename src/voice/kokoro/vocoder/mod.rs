//! Kokoro's vocoder (an iSTFTNet), which is nine tenths of the model's arithmetic.
//!
//! Its 49 long convolutions run in the Fourier domain. Normalisation and activation happen as a
//! convolution reads its input, and the next normalisation's statistics are gathered as it writes,
//! so each layer passes over memory once. Vector instructions are chosen at run time.

mod fourier;
mod matrix;
mod resampling;
mod signal;
mod spectral;
#[cfg(test)]
mod tests;
mod waves;

use std::f32::consts::PI;

use rayon::prelude::*;

use self::resampling::Resampling;
use self::signal::{Activation, Aligned, Input, Moments, Output, Write};
use self::spectral::Spectral;
use self::waves::Synthesis;
use super::onnx::{Tensor, Weights};
use crate::error::Result;

/// Names in the model's file start with one of these.
pub const NODES: &str = "/decoder/decoder/generator";
const PARAMETERS: &str = "decoder.decoder.generator";
/// The residual blocks in the order in which they run: four for each stage.
const BLOCKS: [&str; 8] = [
    "noise_res.0",
    "resblocks.0",
    "resblocks.1",
    "resblocks.2",
    "noise_res.1",
    "resblocks.3",
    "resblocks.4",
    "resblocks.5",
];
const LAYERS: usize = 6;
const FEATURES: usize = 512;

/// What the rest of the model hands over.
pub struct Conditions {
    /// `[channel, moment]`, at 80 moments a second.
    pub features: Vec<f32>,
    /// The short-time spectra of a buzz at the voice's pitch.
    pub excitation: Vec<f32>,
    /// The voice's gains, then its offsets, for each of [`style_nodes`].
    pub styles: Vec<Vec<f32>>,
}

pub fn style_nodes() -> impl Iterator<Item = String> {
    BLOCKS.into_iter().flat_map(|block| {
        (0..LAYERS).map(move |layer| {
            format!("{NODES}/{block}/adain{}.{}/fc/Gemm_output_0", layer % 2 + 1, layer / 2)
        })
    })
}

/// Memory for four signals, kept from one utterance to the next.
#[derive(Default)]
pub struct Workspace(Aligned<f32>);

impl Workspace {
    /// Twenty seconds. Only the pages that get used take memory, and one block this large goes back
    /// to the system when it is outgrown, where several smaller ones would stay with the allocator.
    const LEAST: usize = 20 * 4800 * 128;

    fn signals(&mut self, length: usize) -> [&mut [f32]; 4] {
        if self.0.len() < 4 * length {
            self.0 = Aligned::zeros(4 * length.max(Self::LEAST));
        }
        let mut signals = self.0.chunks_exact_mut(length);
        [(); 4].map(|()| signals.next().expect("there is room for four"))
    }
}

pub struct Vocoder {
    /// For each stage: how the excitation enters, and how the stage before it does.
    entries: [(Resampling, Resampling); 2],
    layers: Vec<Layer>,
    last: Spectral,
    synthesis: Synthesis,
}

/// Adaptive instance normalisation, the snake activation and a convolution.
struct Layer {
    alpha: Vec<f32>,
    convolution: Spectral,
}

impl Vocoder {
    pub fn new(weights: &Weights) -> Result<Self> {
        let layer = |index: usize| {
            let (block, half, unit) = (BLOCKS[index / LAYERS], index % 2 + 1, index % LAYERS / 2);
            let (kernel, bias) =
                weights.layer(&format!("{NODES}/{block}/convs{half}.{unit}/Conv"))?;
            let dilation = if half == 1 { 2 * unit + 1 } else { 1 };
            let alpha = weights.take(&format!("{PARAMETERS}.{block}.alpha{half}.{unit}"))?.values;
            Ok(Layer { alpha, convolution: Spectral::new(&kernel, &bias, dilation) })
        };
        let entry = |stage: usize, stride, padding, fan, crop| -> Result<_> {
            let (kernel, bias) = weights.layer(&format!("{NODES}/noise_convs.{stage}/Conv"))?;
            let down = Resampling::down(&kernel, &bias, stride, padding);
            let (kernel, bias) = weights.layer(&format!("{NODES}/ups.{stage}/ConvTranspose"))?;
            Ok((down, Resampling::up(&kernel, &bias, fan, crop)))
        };
        let (kernel, bias) = weights.layer(&format!("{NODES}/conv_post/Conv"))?;
        let basis = weights.take(&format!("{PARAMETERS}.stft.istft.stft.inverse_basis"))?;
        Ok(Self {
            entries: [entry(0, 6, 3, 10, 5)?, entry(1, 1, 0, 6, 2)?],
            layers: (0..BLOCKS.len() * LAYERS).into_par_iter().map(layer).collect::<Result<_>>()?,
            last: Spectral::new(&kernel, &bias, 1),
            synthesis: Synthesis::new(&basis),
        })
    }

    /// Samples at 24 kHz.
    pub fn run(&self, conditions: &Conditions, workspace: &mut Workspace) -> Vec<f32> {
        let moments = conditions.features.len() / FEATURES;
        let excitation = waves::magnitudes_and_phases(&conditions.excitation);
        let excitation =
            Input { values: &excitation, channels: waves::ROW, activation: &Activation::Identity };
        let lengths = [10 * moments, 60 * moments + 1];
        let room = lengths[1] * self.entries[1].1.channels();
        let [sum, trunk, branch, spare] = workspace.signals(room);
        for (channel, values) in conditions.features.chunks(moments).enumerate() {
            for (moment, value) in values.iter().enumerate() {
                sum[moment * FEATURES + channel] = *value;
            }
        }

        let (mut size, mut channels, mut scale) = (moments * FEATURES, FEATURES, 1.0);
        for (stage, (down, up)) in self.entries.iter().enumerate() {
            let activation = &Activation::Leaky { scale, slope: 0.1 };
            let before = Input { values: &sum[..size], channels, activation };
            channels = up.channels();
            size = lengths[stage] * channels;
            let (trunk, branch, spare) =
                (&mut trunk[..size], &mut branch[..size], &mut spare[..size]);
            up.apply(before, trunk);
            if stage == 1 {
                // The model pads this stage by reflecting one row.
                trunk.copy_within(2 * channels..3 * channels, 0);
            }
            let moments = down.apply(excitation, branch);
            self.block(4 * stage, conditions, &moments, branch, spare);
            let moments = merge(branch, trunk, channels, Write::Add);

            // Three blocks with different kernels run side by side, and are averaged.
            let sum = &mut sum[..size];
            merge(trunk, sum, channels, Write::Replace);
            self.block(4 * stage + 1, conditions, &moments, sum, spare);
            merge(trunk, branch, channels, Write::Replace);
            for (block, signal) in [(2, branch), (3, trunk)] {
                self.block(4 * stage + block, conditions, &moments, signal, spare);
                merge(signal, sum, channels, Write::Add);
            }
            scale = 1.0 / 3.0;
        }

        let activation = &Activation::Leaky { scale, slope: 0.01 };
        let spectra = &mut spare[..lengths[1] * self.last.channels()];
        let input = Input { values: &sum[..size], channels, activation };
        self.last.apply(input, spectra, Write::Replace);
        self.synthesis.samples(spectra, self.last.channels())
    }

    /// Three times over, adds to `signal` what two layers make of it.
    fn block(
        &self,
        block: usize,
        conditions: &Conditions,
        moments: &[Moments],
        signal: &mut [f32],
        spare: &mut [f32],
    ) {
        let mut latest = None;
        for index in (block * LAYERS..(block + 1) * LAYERS).step_by(2) {
            let (layers, styles) = (&self.layers[index..], &conditions.styles[index..]);
            let moments = latest.as_deref().unwrap_or(moments);
            let inner = layers[0].apply(&styles[0], moments, signal, spare, Write::Replace);
            latest = Some(layers[1].apply(&styles[1], &inner, spare, signal, Write::Add));
        }
    }
}

impl Layer {
    fn apply(
        &self,
        style: &[f32],
        moments: &[Moments],
        values: &[f32],
        output: &mut [f32],
        write: Write,
    ) -> Vec<Moments> {
        let channels = self.alpha.len();
        let rows = (values.len() / channels) as f64;
        let normalise = |channel: usize| {
            let sum: f64 = moments.iter().map(|run| f64::from(run.sums[channel])).sum();
            let squares: f64 = moments.iter().map(|run| f64::from(run.squares[channel])).sum();
            let mean = sum / rows;
            let deviation = ((squares / rows - mean * mean).max(0.0) + 1e-5).sqrt();
            let scale = f64::from(1.0 + style[channel]) / deviation;
            (scale as f32, style[channels + channel] - (mean * scale) as f32)
        };
        let (scale, shift) = (0..channels).map(normalise).unzip();
        let activation = &Activation::Snake {
            scale,
            shift,
            alpha_over_pi: self.alpha.iter().map(|alpha| alpha / PI).collect(),
            inverse_alpha: self.alpha.iter().map(|alpha| alpha.recip()).collect(),
        };
        self.convolution.apply(Input { values, channels, activation }, output, write)
    }
}

fn merge(from: &[f32], to: &mut [f32], channels: usize, write: Write) -> Vec<Moments> {
    let (run, zeros) = (512 * channels, vec![0.0; channels]);
    let runs = from.par_chunks(run).zip(to.par_chunks_mut(run));
    runs.map(|(from, to)| {
        let mut output = Output::new(to, channels, write);
        output.put(0, 1, from, 1.0, &zeros);
        output.finish()
    })
    .collect()
}
