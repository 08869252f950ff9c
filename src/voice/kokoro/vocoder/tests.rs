//! Each fast layer against its textbook definition.

use super::*;

fn noise(length: usize, seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.f32() * 2.0 - 1.0).collect()
}

fn tensor(shape: [usize; 3]) -> Tensor {
    Tensor { shape, values: noise(shape.iter().product(), 1) }
}

fn plain(values: &[f32], channels: usize) -> Input<'_> {
    Input { values, channels, activation: &Activation::Identity }
}

/// The weights' 16 bits leave an error near −70 dB.
fn assert_close(actual: &[f32], expected: &[f32]) {
    assert_eq!(actual.len(), expected.len());
    let power = expected.iter().map(|x| x * x).sum::<f32>() / expected.len() as f32;
    let worst = actual.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(worst < 3e-3 * power.sqrt(), "{worst} against {}", power.sqrt());
}

/// `row(output row, tap)` is the input row that a tap reads, if any.
fn convolve(
    input: Input,
    [rows, outputs, taps]: [usize; 3],
    row: impl Fn(usize, usize) -> Option<usize>,
    weight: impl Fn(usize, usize, usize) -> f32,
    bias: &[f32],
) -> Vec<f32> {
    let value = |index: usize| {
        let output = index % outputs;
        let tap = |tap: usize| {
            let values = input.values.chunks(input.channels).nth(row(index / outputs, tap)?)?;
            Some(values.iter().enumerate().map(|(at, x)| x * weight(output, at, tap)).sum::<f32>())
        };
        bias[output] + (0..taps).filter_map(tap).sum::<f32>()
    };
    (0..rows * outputs).map(value).collect()
}

#[test]
fn spectral_convolution_is_a_convolution() {
    for (taps, dilation, rows) in [(3, 1, 431), (7, 3, 1), (7, 5, 95), (11, 3, 700)] {
        let (weights, bias, values) = (tensor([64, 64, taps]), noise(64, 2), noise(rows * 64, 3));
        let expected = convolve(
            plain(&values, 64),
            [rows, 64, taps],
            |row, tap| (row + tap * dilation).checked_sub(taps / 2 * dilation),
            |output, input, tap| weights.kernel(output, input)[tap],
            &bias,
        );
        let mut actual = vec![f32::NAN; rows * 64];
        let layer = Spectral::new(&weights, &bias, dilation);
        let moments = layer.apply(plain(&values, 64), &mut actual, Write::Replace);
        assert_close(&actual, &expected);
        let squares: f32 = actual.iter().step_by(64).map(|x| x * x).sum();
        assert_close(&[moments.iter().map(|run| run.squares[0]).sum()], &[squares]);
    }
}

#[test]
fn strided_and_transposed_convolutions_match_their_definitions() {
    let (bias, values) = (noise(64, 2), noise(601 * 16, 3));
    let weights = tensor([64, 16, 12]);
    let mut actual = vec![0.0; 100 * 64];
    Resampling::down(&weights, &bias, 6, 3).apply(plain(&values, 16), &mut actual);
    let row = |row: usize, tap: usize| (row * 6 + tap).checked_sub(3);
    let weight = |output, input, tap: usize| weights.kernel(output, input)[tap];
    assert_close(&actual, &convolve(plain(&values, 16), [100, 64, 12], row, weight, &bias));

    let (weights, input) = (tensor([16, 64, 12]), plain(&values[..200 * 16], 16));
    let mut actual = vec![0.0; 1200 * 64];
    Resampling::up(&weights, &bias, 6, 3).apply(input, &mut actual);
    let row =
        |row: usize, tap| (row + 3).checked_sub(tap).filter(|at| at % 6 == 0).map(|at| at / 6);
    let weight = |output, input, tap: usize| weights.kernel(input, output)[tap];
    assert_close(&actual, &convolve(input, [1200, 64, 12], row, weight, &bias));
}

#[test]
fn snake_follows_its_formula_far_from_zero() {
    let values: Vec<f32> = noise(16 * 200, 4).iter().map(|x| x * 20.0).collect();
    let activation = &Activation::Snake {
        scale: vec![0.5; 16],
        shift: vec![1.0; 16],
        alpha_over_pi: vec![2.0 / PI; 16],
        inverse_alpha: vec![0.5; 16],
    };
    let mut actual = vec![0.0; values.len()];
    Input { values: &values, channels: 16, activation }.read(0, 1, &mut actual);
    for (x, actual) in values.iter().zip(actual) {
        let u = 0.5 * x + 1.0;
        assert!((actual - u - (2.0 * u).sin().powi(2) / 2.0).abs() < 1e-5);
    }
}
