//! Takes the published ONNX file apart: one part of its graph goes to rten, and the weights of the
//! other to the vocoder. Each tensor is moved, so the file is in memory only once.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Context;
use rten::{Model, ModelOptions};
use rten_onnx::onnx::{
    DataLocation, GraphProto, ModelProto, StringStringEntryProto, TensorProto, ValueInfoProto,
};

use crate::error::Result;
use crate::store::io_fault;

/// A layer's weights.
pub struct Tensor {
    pub shape: [usize; 3],
    pub values: Vec<f32>,
}

impl Tensor {
    /// The values along the last axis.
    #[inline(always)]
    pub fn kernel(&self, first: usize, second: usize) -> &[f32] {
        &self.values[(first * self.shape[1] + second) * self.shape[2]..][..self.shape[2]]
    }
}

/// The tensors that rten does not need.
pub struct Weights {
    tensors: Mutex<HashMap<String, TensorProto>>,
    /// The inputs of the node that gives each output.
    inputs: HashMap<String, Vec<String>>,
}

impl Weights {
    pub fn take(&self, name: &str) -> Result<Tensor> {
        let tensor = self.tensors.lock().expect("nothing panics under the lock").remove(name);
        let tensor = tensor.with_context(|| format!("语音模型里没有 {name}"))?;
        let bytes = tensor.raw_data.unwrap_or_default().into_inner();
        let shape = [0, 1, 2].map(|axis| tensor.dims.get(axis).map_or(1, |size| *size as usize));
        let values = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
        Ok(Tensor { shape, values })
    }

    /// The kernel and the bias of a convolution.
    pub fn layer(&self, node: &str) -> Result<(Tensor, Vec<f32>)> {
        match self.inputs.get(&format!("{node}_output_0")).map(Vec::as_slice) {
            Some([_, kernel, bias]) => Ok((self.take(kernel)?, self.take(bias)?.values)),
            _ => anyhow::bail!("语音模型里没有 {node}"),
        }
    }
}

/// A model of just the nodes that `outputs` depend on, and the remaining weights.
pub fn split(path: &Path, outputs: &[String]) -> Result<(Model, Weights)> {
    let file = File::open(path).map_err(|error| io_fault(path, &error))?;
    let mut model = ModelProto::parse_file(file)?;
    let whole = model.graph.take().context("语音模型是空的")?;

    let mut needed: HashSet<String> = outputs.iter().cloned().collect();
    let (mut nodes, mut inputs) = (Vec::new(), HashMap::new());
    // ONNX lists a node after those that feed it.
    for node in whole.node.into_iter().rev() {
        if node.output.iter().any(|output| needed.contains(output)) {
            needed.extend(node.input.iter().cloned());
            nodes.push(node);
        } else if let Some(output) = node.output.into_iter().next() {
            inputs.insert(output, node.input);
        }
    }
    nodes.reverse();

    let mut options = ModelOptions::with_all_ops();
    let (mut initializers, mut tensors) = (Vec::new(), HashMap::new());
    for mut tensor in whole.initializer {
        let name = tensor.name.clone().unwrap_or_default();
        if needed.contains(&name) {
            lend(&mut tensor, &format!("{}.data", initializers.len()), &mut options);
            initializers.push(tensor);
        } else {
            tensors.insert(name, tensor);
        }
    }
    let output = |name: &String| ValueInfoProto { name: Some(name.clone()), r#type: None };
    let mut graph_inputs = whole.input;
    // It is declared as one number, and is given one for each token.
    for speed in graph_inputs.iter_mut().filter(|input| input.name.as_deref() == Some("speed")) {
        speed.r#type = None;
    }
    model.graph = Some(GraphProto {
        node: nodes,
        initializer: initializers,
        input: graph_inputs,
        output: outputs.iter().map(output).collect(),
        value_info: Vec::new(),
    });
    // Not prepacked: rten would pack the text encoder's shared weights once for each of 12 layers.
    let model = options.load(model.write_buf()?)?;
    Ok((model, Weights { tensors: Mutex::new(tensors), inputs }))
}

/// Hands a large tensor's bytes to rten as "external data", which it uses without a copy.
fn lend(tensor: &mut TensorProto, name: &str, options: &mut ModelOptions) {
    let Some(bytes) = tensor.raw_data.take_if(|bytes| bytes.get_mut().len() > 1 << 16) else {
        return;
    };
    let bytes = bytes.into_inner();
    let entries = [("location", name), ("offset", "0"), ("length", &bytes.len().to_string())];
    let entries = entries.map(|(key, value)| StringStringEntryProto {
        key: Some(key.to_owned()),
        value: Some(value.to_owned()),
    });
    tensor.external_data = entries.into();
    tensor.data_location = Some(DataLocation::EXTERNAL);
    options.external_data(name, bytes);
}
