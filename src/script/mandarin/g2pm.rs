//! The polyphone model of Park and Lee (g2pM, 2020): a bidirectional LSTM over the characters of a
//! sentence, and two dense layers that score every reading.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::script::table::unpack;

const EMBEDDING: usize = 64;
const HIDDEN: usize = 32;
const UNKNOWN: usize = 1;
const BEGIN: usize = 2;
const END: usize = 3;

static MODEL: LazyLock<Model> = LazyLock::new(Model::load);

struct Model {
    characters: HashMap<char, usize>,
    classes: HashMap<String, usize>,
    embedding: Vec<f32>,
    /// Forward and backward, each with its weights for the input and for its own state.
    directions: [[Dense; 2]; 2],
    hidden: Dense,
    output: Dense,
}

struct Dense {
    weights: Vec<f32>,
    bias: Vec<f32>,
}

impl Dense {
    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let dot = |row: &[f32]| row.iter().zip(input).map(|(a, b)| a * b).sum::<f32>();
        let rows = self.weights.chunks_exact(input.len());
        rows.zip(&self.bias).map(|(row, bias)| dot(row) + bias).collect()
    }
}

impl Model {
    fn load() -> Self {
        let data = unpack(include_bytes!("../../../assets/readings/g2pm.zst"));
        let mut parts = data.splitn(3, |&byte| byte == b'\n');
        let mut line = || String::from_utf8_lossy(parts.next().unwrap_or_default());
        let characters: HashMap<_, _> = line().chars().zip(END + 1..).collect();
        let classes: HashMap<_, _> = line().split(' ').map(str::to_owned).zip(0..).collect();
        let floats = parts.next().unwrap_or_default().as_chunks().0.iter();
        let mut floats = floats.map(|&bytes| f32::from_le_bytes(bytes));
        let mut take = |count: usize| floats.by_ref().take(count).collect::<Vec<_>>();
        let embedding = take((characters.len() + END + 1) * EMBEDDING);
        let directions = [(); 2].map(|()| {
            let weights = [take(4 * HIDDEN * EMBEDDING), take(4 * HIDDEN * HIDDEN)];
            weights.map(|weights| Dense { weights, bias: take(4 * HIDDEN) })
        });
        let hidden = Dense { weights: take(HIDDEN * 2 * HIDDEN), bias: take(HIDDEN) };
        let output = Dense { weights: take(classes.len() * HIDDEN), bias: take(classes.len()) };
        Self { characters, classes, embedding, directions, hidden, output }
    }

    fn run(&self, direction: usize, ids: impl Iterator<Item = usize>) -> Vec<[f32; HIDDEN]> {
        let [from_input, from_state] = &self.directions[direction];
        let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
        let (mut state, mut memory) = ([0.0; HIDDEN], [0.0; HIDDEN]);
        let step = |id: usize| {
            let input = from_input.apply(&self.embedding[id * EMBEDDING..][..EMBEDDING]);
            let recurrent = from_state.apply(&state);
            for unit in 0..HIDDEN {
                let gate = |n: usize| input[n * HIDDEN + unit] + recurrent[n * HIDDEN + unit];
                memory[unit] = sigmoid(gate(1)) * memory[unit] + sigmoid(gate(0)) * gate(2).tanh();
                state[unit] = sigmoid(gate(3)) * memory[unit].tanh();
            }
            state
        };
        ids.map(step).collect()
    }
}

/// The LSTM's states over one sentence.
pub struct Pass {
    forward: Vec<[f32; HIDDEN]>,
    backward: Vec<[f32; HIDDEN]>,
}

impl Pass {
    pub fn over(sentence: &str) -> Self {
        let ids = sentence.chars().map(|c| MODEL.characters.get(&c).copied().unwrap_or(UNKNOWN));
        let ids = [BEGIN].into_iter().chain(ids).chain([END]);
        let mut backward = MODEL.run(1, ids.clone().rev());
        backward.reverse();
        Self { forward: MODEL.run(0, ids), backward }
    }

    /// The `choices` for the character at `index` with their chances, likeliest first. What the
    /// model gives to readings that the character does not have goes to the first choice, since
    /// it was not trained on every polyphone.
    pub fn rank(&self, index: usize, choices: &[&'static str]) -> Vec<(&'static str, f32)> {
        let state = [self.forward[index + 1], self.backward[index + 1]].concat();
        let hidden: Vec<_> = MODEL.hidden.apply(&state).iter().map(|x| x.max(0.0)).collect();
        let logits = MODEL.output.apply(&hidden);
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = logits.iter().map(|logit| (logit - top).exp()).sum();
        let chance =
            |choice| MODEL.classes.get(choice).map_or(0.0, |&c| (logits[c] - top).exp() / total);
        let mut ranked: Vec<_> = choices.iter().map(|&choice| (choice, chance(choice))).collect();
        ranked[0].1 = 1.0 - ranked[1..].iter().map(|(_, chance)| chance).sum::<f32>();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}
