//! One loudness for every slide, with no peak near full scale.

use std::f32::consts::PI;

use ebur128::{Channel, EbuR128, Mode};

use crate::error::Result;
use crate::units::SAMPLE_RATE;

const TARGET_LUFS: f64 = -16.0;
/// −2.5 dBTP, since AAC moves peaks and they must still stay under −1.
const CEILING: f32 = 0.75;
/// More would only turn the hiss of a silent recording into a roar.
const GAIN_LIMIT: f64 = 40.0;
/// The limiter's gain changes in straight lines between points this many samples apart.
const SPAN: usize = 128;
/// How much of the gain may go within one span before a peak, and come back in one after it.
const ATTACK: f32 = 0.15;
const RELEASE: f32 = 0.02;
const TAPS: usize = 12;

/// Integrated loudness by ITU-R BS.1770, in constant memory.
pub struct Meter(EbuR128);

impl Meter {
    /// Mono is measured as it will be heard, from both speakers.
    pub fn new(channels: u32) -> Result<Self> {
        let mut meter = EbuR128::new(channels, SAMPLE_RATE, Mode::I | Mode::HISTOGRAM)?;
        if channels == 1 {
            meter.set_channel(0, Channel::DualMono)?;
        }
        Ok(Self(meter))
    }

    pub fn add(&mut self, interleaved: &[f32]) -> Result<()> {
        Ok(self.0.add_frames_f32(interleaved)?)
    }

    /// The factor that brings what was measured to the lesson's loudness; 1 for silence.
    pub fn gain(&self) -> Result<f32> {
        let loudness = self.0.loudness_global()?;
        let decibels = if loudness.is_finite() { TARGET_LUFS - loudness } else { 0.0 };
        Ok(10f64.powf(decibels.min(GAIN_LIMIT) / 20.0) as f32)
    }
}

/// Brings mono sound to −16 LUFS and holds its peaks down.
pub fn level(samples: &mut [f32]) -> Result<()> {
    // Taking peaks off costs loudness, which a further round puts back. Speech seldom needs one.
    for _ in 0..6 {
        let mut meter = Meter::new(1)?;
        meter.add(samples)?;
        let gain = meter.gain()?;
        samples.iter_mut().for_each(|sample| *sample *= gain);
        if limit(samples) > 0.95 {
            break;
        }
    }
    Ok(())
}

/// Turns mono sound down smoothly around each true peak that passes the ceiling. Returns the share
/// of the energy that is left.
pub fn limit(samples: &mut [f32]) -> f32 {
    let filters = [0.25, 0.5, 0.75].map(interpolator);
    let spans = samples.len().div_ceil(SPAN);
    let mut gains = vec![1.0f32; spans + 1];
    for span in 0..spans {
        let gain = CEILING / true_peak(samples, span * SPAN, &filters).max(CEILING);
        gains[span] = gains[span].min(gain);
        gains[span + 1] = gain.min(gains[span] + RELEASE);
    }
    for span in (0..spans).rev() {
        gains[span] = gains[span].min(gains[span + 1] + ATTACK);
    }
    let mut lost = 0.0;
    for (span, ends) in samples.chunks_mut(SPAN).zip(gains.windows(2)) {
        if ends != [1.0, 1.0] {
            for (index, sample) in span.iter_mut().enumerate() {
                let gain = ends[0] + (ends[1] - ends[0]) * index as f32 / SPAN as f32;
                lost += f64::from(*sample * *sample * (1.0 - gain * gain));
                *sample *= gain;
            }
        }
    }
    if lost == 0.0 {
        return 1.0;
    }
    let left: f64 = samples.chunks(SPAN).map(|span| f64::from(dot(span, span))).sum();
    (left / (left + lost)) as f32
}

/// The wave's highest point within a span, between samples too. It can pass the ceiling only beside
/// a sample of at least half that height, so nearly all of the oversampling is left undone.
fn true_peak(samples: &[f32], start: usize, filters: &[[f32; TAPS]; 3]) -> f32 {
    let span = &samples[start..samples.len().min(start + SPAN)];
    // Magnitudes order as their bits do, and a maximum of integers is vectorised.
    let mut peak = f32::from_bits(span.iter().fold(0, |peak, s| s.abs().to_bits().max(peak)));
    if peak > CEILING / 2.0 {
        let around = start.saturating_sub(TAPS / 2)..samples.len().min(start + SPAN + TAPS / 2);
        for window in samples[around].windows(TAPS) {
            if window[TAPS / 2 - 1].abs().max(window[TAPS / 2].abs()) > CEILING / 2.0 {
                peak = filters.iter().fold(peak, |peak, taps| peak.max(dot(window, taps).abs()));
            }
        }
    }
    peak
}

/// A windowed sinc that reads the wave `offset` of a sample after the middle of its taps.
fn interpolator(offset: f32) -> [f32; TAPS] {
    std::array::from_fn(|tap| {
        let x = PI * (tap as f32 - (TAPS / 2 - 1) as f32 - offset);
        x.sin() / x * (x / TAPS as f32).cos().powi(2)
    })
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
