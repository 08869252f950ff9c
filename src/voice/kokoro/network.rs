//! The loaded model: tokens and a voice go in, samples and the length of each token come out.
//!
//! The text encoder, the prosody and the decoder run on rten, on one thread for each sentence, so
//! that rounding never depends on the number of cores. The vocoder uses all of them.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use rten::{Model, NodeId, RunOptions, ThreadPool};
use rten_tensor::Tensor;

use super::onnx;
use super::vocoder::{self, Conditions, Vocoder, Workspace};
use crate::error::Result;

pub const RATE: u32 = 24_000;
/// Tokens last a whole number of frames, of this many samples.
pub const FRAME: usize = 600;

pub struct Network {
    front: Model,
    outputs: Vec<NodeId>,
    vocoder: Vocoder,
    threads: rayon::ThreadPool,
    /// The vocoder needs 10 MB for each second of speech, so sentences take turns at it.
    workspace: Mutex<Workspace>,
}

pub struct Utterance {
    /// At [`RATE`].
    pub samples: Vec<f32>,
    /// The frames of the leading silence, of each token, and of the closing silence.
    pub frames: Vec<usize>,
}

impl Network {
    pub fn load(path: &Path) -> Result<Self> {
        let mut outputs = vec![
            "/encoder/Clip_output_0".to_owned(),
            "/decoder/decoder/decode.3/Div_4_output_0".to_owned(),
            format!("{}/Transpose_3_output_0", vocoder::NODES),
        ];
        outputs.extend(vocoder::style_nodes());
        let (front, weights) = onnx::split(path, &outputs)?;
        let threads = rayon::ThreadPoolBuilder::new().build()?;
        Ok(Self {
            outputs: front.output_ids().to_vec(),
            front,
            vocoder: threads.install(|| Vocoder::new(&weights))?,
            threads,
            workspace: Mutex::default(),
        })
    }

    /// The graph divides the tokens' lengths by its `speed`, so each token can have its own.
    pub fn run(&self, tokens: &[u8], speeds: &[f32], style: Vec<f32>) -> Result<Utterance> {
        let speeds = [&[1.0], speeds, &[1.0]].concat();
        let ids: Vec<i32> = [&[0], tokens, &[0]].concat().into_iter().map(i32::from).collect();
        let inputs = vec![
            (self.front.node_id("input_ids")?, Tensor::from_data(&[1, ids.len()], ids).into()),
            (self.front.node_id("style")?, Tensor::from_data(&[1, style.len()], style).into()),
            (self.front.node_id("speed")?, Tensor::from_data(&[speeds.len()], speeds).into()),
        ];
        let thread = Arc::new(ThreadPool::with_num_threads(1));
        let options = RunOptions::default().with_thread_pool(Some(thread));
        let values = self.front.run(inputs, &self.outputs, Some(options))?;
        let values = values.into_iter().map(|value| Some(value.into_tensor::<f32>()?.into_data()));
        let mut values: Vec<_> = values.collect::<Option<_>>().context("语音模型的输出不是小数")?;
        let styles = values.split_off(3);
        let [frames, features, excitation] = values.try_into().expect("three outputs come first");

        let conditions = Conditions { features, excitation, styles };
        let workspace = &mut *self.workspace.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Utterance {
            samples: self.threads.install(|| self.vocoder.run(&conditions, workspace)),
            frames: frames.iter().map(|frames| *frames as usize).collect(),
        })
    }
}
