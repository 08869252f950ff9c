//! A stand-in for the speech services, with the faults that their sources and documents show:
//! OpenAI's `/v1/audio/speech` with SiliconFlow's voice upload, and CosyVoice's FastAPI server.
//!
//! It says any text as a buzz with one pulse for each syllable and a pause at each punctuation
//! mark, always the same way. It speaks HTTP by hand, since a framework will not break off a reply.

#![allow(dead_code, reason = "each test binary uses a part of this double")]

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// The buzz's pitch, in hertz.
pub const PITCH: f32 = 200.0;
pub const CLONE_URI: &str = "speech:cloned:1";
const SYLLABLE_SECONDS: f32 = 0.21;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flaw {
    Half,
    Twice,
    /// GPT-SoVITS's answer when inference fails: a second of zeros.
    Silence,
    Empty,
    /// 200, and then the stream stops short.
    BreakOff,
    Status(u16),
    /// An error in JSON, with status 200.
    Json,
    BarePcm,
    /// A WAV header that gives this length.
    FalseLength(u32),
    /// Twenty decibels down.
    Quiet,
}

#[derive(Debug, Clone)]
pub struct Options {
    pub latency: Duration,
    /// The bearer token to insist on.
    pub key: Option<&'static str>,
    /// CosyVoice's model version, which sets its sample rate.
    pub version: u8,
    /// CosyVoice as it is published, whose cloning routes all break off.
    pub unpatched: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { latency: Duration::ZERO, key: None, version: 1, unpatched: false }
    }
}

#[derive(Debug, Clone)]
pub struct Request {
    pub path: String,
    /// The JSON's or the form's fields. A file's value is its length in seconds.
    pub fields: HashMap<String, String>,
}

impl Request {
    pub fn text(&self) -> &str {
        self.fields.get("input").or(self.fields.get("tts_text")).map_or("", String::as_str)
    }
}

#[derive(Default)]
struct State {
    options: Options,
    requests: Mutex<Vec<Request>>,
    flaws: Mutex<Vec<(String, Flaw, usize)>>,
    busy: AtomicUsize,
    busiest: AtomicUsize,
    stopped: AtomicBool,
}

/// Listens on a free loopback port until it is dropped.
pub struct Speech {
    address: SocketAddr,
    state: Arc<State>,
}

impl Speech {
    pub fn start() -> Self {
        Self::with(Options::default())
    }

    pub fn with(options: Options) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(State { options, ..State::default() });
        let double = Self { address: listener.local_addr().unwrap(), state: state.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !state.stopped.load(SeqCst))
            {
                let state = state.clone();
                thread::spawn(move || state.serve(stream));
            }
        });
        double
    }

    /// For `--tts openai`.
    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    pub fn cosyvoice_url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Spoils the next `times` requests whose text contains `text`.
    pub fn spoil(&self, text: &str, flaw: Flaw, times: usize) {
        self.state.flaws.lock().unwrap().push((text.to_owned(), flaw, times));
    }

    pub fn mend(&self) {
        self.state.flaws.lock().unwrap().clear();
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.requests.lock().unwrap().clone()
    }

    /// What it has been asked to say.
    pub fn sentences(&self) -> Vec<String> {
        let texts = self.requests().into_iter().map(|request| request.text().to_owned());
        texts.filter(|text| !text.is_empty()).collect()
    }

    /// The most requests that it has held at once.
    pub fn busiest(&self) -> usize {
        self.state.busiest.load(SeqCst)
    }
}

impl Drop for Speech {
    fn drop(&mut self) {
        self.state.stopped.store(true, SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

/// A status, a body, and whether the body is sent to its end.
type Answer = (u16, Vec<u8>, bool);

fn refuse(status: u16, body: Value) -> Answer {
    (status, body.to_string().into_bytes(), true)
}

impl State {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let (request, token) = read(&stream)?;
        self.requests.lock().unwrap().push(request.clone());
        self.busiest.fetch_max(self.busy.fetch_add(1, SeqCst) + 1, SeqCst);
        thread::sleep(self.options.latency);
        let (status, body, whole) = match self.options.key {
            Some(key) if key != token => refuse(401, json!({"error": format!("bad key {token}")})),
            _ => self.answer(&request),
        };
        self.busy.fetch_sub(1, SeqCst);
        let headers = "Transfer-Encoding: chunked\r\nConnection: close";
        let mut reply = format!("HTTP/1.1 {status} -\r\n{headers}\r\n\r\n").into_bytes();
        for chunk in body.chunks(1 << 16).chain(whole.then_some(&[][..])) {
            write!(reply, "{:x}\r\n", chunk.len())?;
            reply.extend([chunk, b"\r\n"].concat());
        }
        stream.write_all(&reply)
    }

    fn answer(&self, request: &Request) -> Answer {
        let needed: &[&str] = match request.path.as_str() {
            "/v1/audio/speech" => &["model", "input", "voice"],
            "/v1/uploads/audio/voice" => &["model", "customName", "text", "file"],
            "/inference_sft" => &["tts_text", "spk_id"],
            "/inference_zero_shot" => &["tts_text", "prompt_text", "prompt_wav"],
            _ => return refuse(404, json!({"detail": "Not Found"})),
        };
        if let Some(name) = needed.iter().find(|name| !request.fields.contains_key(**name)) {
            return refuse(422, json!({"detail": [{"type": "missing", "loc": ["body", name]}]}));
        }
        let field = |name: &str| request.fields.get(name).map_or("", String::as_str);
        let broken = match request.path.as_str() {
            "/v1/uploads/audio/voice" => return refuse(200, json!({"uri": CLONE_URI})),
            "/inference_sft" => !["中文女", "中文男", "英文女"].contains(&field("spk_id")),
            "/inference_zero_shot" => {
                let Ok(seconds) = field("prompt_wav").parse::<f32>() else {
                    return (500, b"Internal Server Error".into(), true);
                };
                let instructed = field("prompt_text").contains("<|endofprompt|>");
                self.options.unpatched
                    || seconds > 30.0
                    || instructed != (self.options.version == 3)
            }
            _ => false,
        };
        let mut flaws = self.flaws.lock().unwrap();
        let due =
            flaws.iter_mut().find(|(text, _, left)| *left > 0 && request.text().contains(text));
        let flaw = due.map(|(_, flaw, left)| {
            *left -= 1;
            *flaw
        });
        drop(flaws);

        let bare = request.path.starts_with("/inference");
        let rate = if bare && self.options.version == 1 { 22_050 } else { 24_000 };
        let mut samples = say(request.text(), rate, field("speed").parse().unwrap_or(1.0));
        match flaw {
            _ if broken => return (200, Vec::new(), false),
            Some(Flaw::Status(status)) => return refuse(status, json!({"error": "unavailable"})),
            Some(Flaw::Json) => return refuse(200, json!({"message": "tts failed"})),
            Some(Flaw::Half) => samples.truncate(samples.len() / 2),
            Some(Flaw::Twice) => samples.extend_from_within(..),
            Some(Flaw::Silence) => samples = vec![0; rate as usize],
            Some(Flaw::Empty) => samples.clear(),
            Some(Flaw::Quiet) => samples.iter_mut().for_each(|sample| *sample /= 10),
            _ => {}
        }
        let mut body = wav(&samples, rate);
        if let Some(Flaw::FalseLength(length)) = flaw {
            body[4..8].copy_from_slice(&length.saturating_add(36).to_le_bytes());
            body[40..44].copy_from_slice(&length.to_le_bytes());
        }
        if bare || flaw == Some(Flaw::BarePcm) {
            body.drain(..44);
        }
        (200, body, flaw != Some(Flaw::BreakOff))
    }
}

/// The request and its bearer token.
fn read(stream: &TcpStream) -> io::Result<(Request, String)> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let lines: Vec<String> = lines.collect();
    let header = |name: &str| {
        let mut headers = lines.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    };
    let mut body = vec![0; header("content-length").parse().unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let fields = if let Some((_, boundary)) = header("content-type").split_once("boundary=") {
        let pattern = format!(r#"(?s-u) name="(\w+)".*?\r\n\r\n(.*?)\r\n--{boundary}"#);
        let parts = regex::bytes::Regex::new(&pattern).unwrap();
        let text = |bytes: &[u8]| match bytes.starts_with(b"RIFF") {
            true => {
                let rate = u32::from_le_bytes(bytes[28..32].try_into().unwrap());
                (bytes.len() as f32 / rate as f32).to_string()
            }
            false => String::from_utf8_lossy(bytes).into_owned(),
        };
        parts.captures_iter(&body).map(|part| (text(&part[1]), text(&part[2]))).collect()
    } else if let Ok(Value::Object(object)) = serde_json::from_slice(&body) {
        let text = |value: Value| value.as_str().map_or(value.to_string(), String::from);
        object.into_iter().map(|(name, value)| (name, text(value))).collect()
    } else {
        let query = format!("form:?{}", String::from_utf8_lossy(&body));
        reqwest::Url::parse(&query).unwrap().query_pairs().into_owned().collect()
    };
    let path = lines.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("").to_owned();
    Ok((Request { path, fields }, header("authorization").replace("Bearer ", "")))
}

/// The double's speech; nothing for a text that is only punctuation.
pub fn say(text: &str, rate: u32, speed: f32) -> Vec<i16> {
    let count = |seconds: f32| (seconds * rate as f32 / speed) as usize;
    let pulse = |seconds: f32| -> Vec<i16> {
        let length = count(seconds);
        let sample = |at: usize| {
            let phase = TAU * PITCH * at as f32 / rate as f32;
            let buzz = phase.sin() + 0.5 * (2.0 * phase).sin() + 0.2 * (4.0 * phase).sin();
            (buzz * (PI * at as f32 / length as f32).sin().sqrt() * 7000.0) as i16
        };
        (0..length).map(sample).collect()
    };
    let (syllable, letter) = (pulse(SYLLABLE_SECONDS), pulse(SYLLABLE_SECONDS / 3.0));
    let mut samples = vec![0; count(0.1)];
    for character in text.chars() {
        match character {
            'a'..='z' => samples.extend(&letter),
            _ if character.is_alphanumeric() => samples.extend(&syllable),
            _ if "，。！？；：、,.!?;:".contains(character) => {
                samples.resize(samples.len() + count(0.2), 0);
            }
            _ => {}
        }
    }
    if text.contains(char::is_alphanumeric) { samples } else { Vec::new() }
}

pub fn wav(samples: &[i16], rate: u32) -> Vec<u8> {
    let length = 2 * samples.len() as u32;
    let mut file = [*b"RIFF", (length + 36).to_le_bytes(), *b"WAVE", *b"fmt "].concat();
    file.extend([16, 0x1_0001, rate, 2 * rate, 0x10_0002].map(u32::to_le_bytes).concat());
    file.extend([*b"data", length.to_le_bytes()].concat());
    file.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
    file
}
