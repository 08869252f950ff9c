//! A folder in which programs are run and timed.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::speech::Speech;

/// The program that is measured: the one that `ZHIKE` names, or else the one built with this.
pub static ZHIKE: LazyLock<String> = LazyLock::new(|| {
    let named = env::var("ZHIKE").unwrap_or(env!("CARGO_BIN_EXE_zhike").into());
    fs::canonicalize(named).expect("ZHIKE names no file").to_string_lossy().into_owned()
});

#[derive(Clone, Copy)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    pub megabytes: f64,
}

impl Cost {
    /// The run of median wall time, with the highest memory of them all.
    pub fn median(mut runs: Vec<Self>) -> Self {
        runs.sort_by(|a, b| a.wall.total_cmp(&b.wall));
        let megabytes = runs.iter().map(|run| run.megabytes).fold(0.0, f64::max);
        Self { megabytes, ..runs[runs.len() / 2] }
    }

    pub fn of(count: usize, run: impl FnMut(usize) -> Result<Self>) -> Result<Self> {
        (0..count).map(run).collect::<Result<_>>().map(Self::median)
    }
}

pub struct Desk {
    folder: tempfile::TempDir,
    /// What speaks in place of the built-in voice.
    pub double: Option<Speech>,
}

impl Desk {
    pub fn new(double: bool) -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, double: double.then(Speech::start) })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A file of the lesson, which is always called 课.
    pub fn lesson(&self, name: &str) -> PathBuf {
        self.path("zhike_output/课").join(name)
    }

    pub fn forget(&self) -> Result<()> {
        fs::create_dir_all(self.lesson(""))?;
        Ok(fs::remove_dir_all(self.lesson(""))?)
    }

    /// The cost, by GNU time, and what the program printed.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Result<(Cost, String)> {
        let mut command = Command::new("time");
        command.args(["-f", "%U %S %M", "-o", "cost.txt", program]).args(arguments);
        command.current_dir(self.path("")).env("ZHIKE_HOME", self.path("home"));
        if let zhike::voice::ModelState::Present(model) = zhike::voice::model_state() {
            command.env("ZHIKE_MODELS", model.with_file_name(""));
        }
        if let Some(double) = &self.double {
            command.env("ZHIKE_TTS", "openai").env("ZHIKE_TTS_URL", double.url());
        }
        let began = Instant::now();
        let output = command.stdin(Stdio::null()).output()?;
        let wall = began.elapsed().as_secs_f64();
        let printed = String::from_utf8(output.stdout)?;
        ensure!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
        let cost = fs::read_to_string(self.path("cost.txt"))?;
        let cost: Vec<f64> = cost.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        Ok((Cost { cpu: cost[0] + cost[1], wall, megabytes: cost[2] * 1024.0 / 1e6 }, printed))
    }

    pub fn zhike(&self, arguments: &[&str]) -> Result<(Cost, Value)> {
        let (cost, printed) = self.run(&ZHIKE, &[arguments, &["--json"]].concat())?;
        Ok((cost, serde_json::from_str(&printed)?))
    }

    /// The voice alone.
    pub fn say(&self, lines: &[String]) -> Result<Cost> {
        self.say_with(lines, &[])
    }

    pub fn say_with(&self, lines: &[String], options: &[&str]) -> Result<Cost> {
        let lines: Vec<_> = lines.iter().map(|line| line.replace('\n', " ")).collect();
        fs::write(self.path("lines.txt"), lines.join("\n"))?;
        Ok(self.zhike(&[&["say", "--file", "lines.txt", "-o", "lines.wav"], options].concat())?.0)
    }
}

pub fn slides(file: &Value) -> impl Iterator<Item = &Value> {
    file["slides"].as_array().into_iter().flatten()
}
