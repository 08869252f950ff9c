//! A teacher's computer in a temporary folder, which keeps each test to a few lines.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::speech::{Options, Speech};

pub const TOPIC: &str = "用电";
pub const ZHIKE: &str = env!("CARGO_BIN_EXE_zhike");

pub struct Desk {
    folder: tempfile::TempDir,
    pub speech: Speech,
}

pub struct Run {
    pub code: i32,
    pub json: Value,
    pub stderr: String,
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn outline() -> Value {
    json!({ "title": "用电", "slides": [
        { "layout": "cover", "title": "用电安全", "script": "同学们好。今天讲用电。" },
        { "title": "危险从哪里来", "points": ["过载", "短路"], "script": "先说过载的害处。再说短路的原因。" },
        { "title": "起火怎么办", "points": ["断电", "呼救"], "script": "第一要马上断电。第二要大声呼救。" },
    ]})
}

impl Desk {
    /// With `大纲.json`, and a small picture size so that tests are quick.
    pub fn new() -> Self {
        Self::with_latency(Duration::ZERO)
    }

    pub fn with_latency(latency: Duration) -> Self {
        let folder = tempfile::Builder::new().prefix("张老师's 课,1").tempdir().unwrap();
        let desk = Self { folder, speech: Speech::with(Options { latency, ..Options::default() }) };
        desk.write("大纲.json", outline().to_string());
        desk.write("home/presets/default.json", r#"{"width": 640, "height": 360}"#);
        desk
    }

    /// A desk on which [`TOPIC`] is finished.
    pub fn finished() -> Self {
        let desk = Self::new();
        desk.lite(&[]).ok();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The name of a file in [`TOPIC`]'s folder.
    pub fn inside(name: &str) -> String {
        format!("zhike_output/{TOPIC}/{name}")
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn replace(&self, name: &str, from: &str, to: &str) {
        assert!(self.text(name).contains(from), "{name} lacks {from}");
        self.write(name, self.text(name).replace(from, to));
    }

    pub fn edit_json(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = self.json(name);
        edit(&mut value);
        self.write(name, value.to_string());
    }

    pub fn video(&self) -> Vec<u8> {
        self.read(&Self::inside("final/用电.mp4"))
    }

    pub fn subtitles(&self) -> String {
        self.text(&Self::inside("final/用电.srt"))
    }

    /// Any program, with this desk as its home and the double as its voice.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("ZHIKE_")) {
            command.env_remove(name);
        }
        command
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.env("HOME", self.path("home")).env("ZHIKE_HOME", self.path("home"));
        command.env("ZHIKE_TTS", "openai").env("ZHIKE_TTS_URL", self.speech.url());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(ZHIKE);
        command.arg("--json").args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The first command, which is also how to resume.
    pub fn lite(&self, more: &[&str]) -> Run {
        self.run(&[&["lite", TOPIC, "--outline", "大纲.json"], more].concat())
    }

    /// Past 500 MB or two CPU seconds the system kills the program, and there is no result to read.
    pub fn run_capped(&self, arguments: &[&str]) -> Run {
        let capped = ["-c", "ulimit -d 500000 -t 2; exec \"$@\"", "-", ZHIKE, "--json"];
        self.program("bash").args(capped).args(arguments).output().unwrap().into()
    }

    pub fn stage(&self) -> Value {
        self.run(&["status", TOPIC]).ok()["stage"].clone()
    }

    /// Runs another program, which must succeed, and returns what it printed.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let output =
            Command::new(program).args(arguments).current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Edits a deck, called `deck` in `code`, with another program than ours.
    pub fn edit_deck(&self, name: &str, code: &str) -> String {
        let open = if self.path(name).exists() { "sys.argv[1]" } else { "" };
        let code = format!(
            "import sys, pptx\ndeck = pptx.Presentation({open})\n{code}\ndeck.save(sys.argv[1])"
        );
        self.tool("python3", &["-c", &code, name])
    }

    /// A teacher's deck of `(title, body, notes)`.
    pub fn make_deck(&self, name: &str, slides: &[(&str, &str, &str)]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let code = "    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = title, body
    if notes: slide.notes_slide.notes_text_frame.text = notes";
        self.edit_deck(name, &format!("for title, body, notes in {}:\n{code}", json!(slides)));
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let json = serde_json::from_str(&stdout)
            .unwrap_or_else(|_| panic!("not one object: {stdout}{stderr}"));
        Self { code: output.status.code().unwrap_or(-1), json, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(
            (self.code, &self.json["ok"]),
            (0, &json!(true)),
            "{}\n{}",
            self.json,
            self.stderr
        );
        self.json
    }

    /// The error, which must have this exit and this code.
    #[track_caller]
    pub fn fails(self, exit: i32, code: &str) -> Value {
        assert_eq!(
            (self.code, self.json["error"]["code"].as_str()),
            (exit, Some(code)),
            "{}",
            self.json
        );
        assert_eq!(self.json["ok"], false);
        self.json["error"].clone()
    }
}

pub fn warned(result: &Value, code: &str) -> bool {
    result["warnings"].as_array().unwrap().iter().any(|warning| warning["code"] == code)
}

/// Sentences spoken and slides encoded.
pub fn redone(result: &Value) -> (u64, u64) {
    (result["redone"]["sentences"].as_u64().unwrap(), result["redone"]["slides"].as_u64().unwrap())
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Every file under `folder`, sorted.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}
