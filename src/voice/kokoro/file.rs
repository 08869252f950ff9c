//! Where the model's file is, and the one copy of it that a process loads.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, thread};

use super::network::Network;
use crate::config::data_folder;
use crate::error::{Fault, Result};
use crate::services::download::{Published, hubs};

pub const MODEL: Published = Published {
    title: "内置语音模型",
    path: "onnx-community/Kokoro-82M-v1.0-ONNX/resolve/main/onnx/model.onnx",
    bytes: 325_532_232,
    sha256: "8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb",
};
/// Ours, and the one that a browser gives the file.
const NAMES: [&str; 2] = ["kokoro-v1.0.onnx", "model.onnx"];

static LOADING: Mutex<()> = Mutex::new(());

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModelState {
    Present(PathBuf),
    /// With the path that it will be downloaded to.
    Missing(PathBuf),
}

/// Looks in `ZHIKE_MODELS` if that is set, else in `models` beside the program and in the data folder.
pub fn model_state() -> ModelState {
    let folders = match env::var_os("ZHIKE_MODELS").filter(|folder| !folder.is_empty()) {
        Some(folder) => vec![PathBuf::from(folder)],
        None => {
            // Linux cannot name the program where /proc is not mounted.
            let typed = |_| std::path::absolute(env::args_os().next().unwrap_or_default());
            let beside =
                env::current_exe().or_else(typed).map(|program| program.with_file_name("models"));
            beside.into_iter().chain([data_folder().join("models")]).collect()
        }
    };
    let mut paths = folders.iter().flat_map(|folder| NAMES.map(|name| folder.join(name)));
    match paths.find(|path| MODEL.is_at(path)) {
        Some(path) => ModelState::Present(path),
        None => ModelState::Missing(folders[folders.len() - 1].join(NAMES[0])),
    }
}

/// Also waits for a loading that has begun: it takes two cores, and speaking then leaves one free.
pub fn ready() -> Result<()> {
    let _loaded = LOADING.lock();
    fetch().map(drop)
}

fn fetch() -> Result<PathBuf> {
    match model_state() {
        ModelState::Present(path) => Ok(path),
        ModelState::Missing(path) => MODEL.download(&hubs(), &path).map(|()| path),
    }
}

pub fn network() -> Result<&'static Network> {
    static NETWORK: OnceLock<Network> = OnceLock::new();
    let _alone = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(network) = NETWORK.get() {
        return Ok(network);
    }
    let path = fetch()?;
    // The file may have come by USB stick. Hashing it beside the loading costs no waiting.
    let (intact, network) = thread::scope(|scope| {
        let loading = scope.spawn(|| Network::load(&path));
        (MODEL.is_intact(&path), loading.join())
    });
    if !intact? {
        let fault = Fault::service("model_damaged", "内置语音模型的文件已损坏").file(path);
        return Err(fault.hint("请删掉这个文件，再运行同一条命令，会重新下载").into());
    }
    let network = network.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    Ok(NETWORK.get_or_init(|| network))
}
