//! A stand-in for an OpenAI-compatible chat service, on loopback. It refuses what real providers
//! refuse, misbehaves on request as they do, and otherwise writes a plain lesson of the length that
//! it is asked for.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use regex::Regex;
use serde_json::{Value, json};

pub const MODEL: &str = "double-chat";

/// How one request is answered.
#[derive(Debug, Clone)]
pub enum Turn {
    Good,
    /// The good answer after a `<think>` block, in a code fence, between pleasantries.
    Chatty,
    /// Blank keep-alive lines before the body.
    KeepAlive,
    /// `content` is null.
    Empty,
    /// Half of the answer, with `finish_reason: length`.
    Truncated,
    /// This `content`.
    Says(String),
    /// This status and body.
    Raw(u16, String),
    /// The connection closes in the middle of the body.
    BreaksOff,
    /// Blank lines until the client hangs up.
    Hangs,
}

impl Turn {
    pub fn error(status: u16, error: Value) -> Self {
        Self::Raw(status, json!({"error": error}).to_string())
    }
}

#[derive(Default)]
pub struct Behaviour {
    /// Used up first, one for each request.
    pub turns: VecDeque<Turn>,
    /// After those; good answers if there is none.
    pub always: Option<Turn>,
    /// The only key that is accepted.
    pub key: Option<String>,
    /// Refuses requests without `enable_thinking: false`, as some Qwen models do.
    pub must_not_think: bool,
    /// Refuses `response_format` altogether.
    pub no_json_mode: bool,
    /// First drafts come out this many times as long as was asked.
    pub verbosity: Option<f32>,
    pub delay: Duration,
    /// Every body posted so far.
    pub requests: Vec<Value>,
    pub most_at_once: usize,
    open: usize,
}

pub struct ChatDouble {
    /// The base URL, for `--llm-url`.
    pub url: String,
    behaviour: Arc<Mutex<Behaviour>>,
}

impl ChatDouble {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let behaviour = Arc::new(Mutex::new(Behaviour::default()));
        let shared = behaviour.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || serve(stream, &shared));
            }
        });
        Self { url, behaviour }
    }

    pub fn behaviour(&self) -> MutexGuard<'_, Behaviour> {
        self.behaviour.lock().unwrap()
    }

    pub fn then(&self, turns: impl IntoIterator<Item = Turn>) {
        self.behaviour().turns.extend(turns);
    }

    /// The last message of each request so far.
    pub fn prompts(&self) -> Vec<String> {
        let last = |request: &Value| {
            Some(request["messages"].as_array()?.last()?["content"].as_str()?.to_owned())
        };
        self.behaviour().requests.iter().filter_map(last).collect()
    }
}

fn serve(mut stream: TcpStream, shared: &Mutex<Behaviour>) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name));
    let mut body = vec![0; header("content-length: ").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    let request: Value = serde_json::from_slice(&body).unwrap_or_default();

    let mut behaviour = shared.lock().unwrap();
    let key = header("authorization: Bearer ").unwrap_or_default();
    let turn = match head.first().and_then(|line| line.strip_suffix(" HTTP/1.1")) {
        _ if behaviour.key.as_ref().is_some_and(|wanted| wanted != key) => {
            behaviour.requests.push(request.clone());
            Turn::error(401, json!({"message": format!("Incorrect API key provided: {key}")}))
        }
        Some("GET /v1/models") => Turn::Raw(200, json!({"data": [{"id": MODEL}]}).to_string()),
        Some("POST /v1/chat/completions") => {
            behaviour.requests.push(request.clone());
            let refusal = refusal(&request, &behaviour);
            let refusal = refusal.map(|message| Turn::error(400, json!({"message": message})));
            let turn = refusal.or_else(|| behaviour.turns.pop_front());
            turn.or(behaviour.always.clone()).unwrap_or(Turn::Good)
        }
        _ => Turn::Raw(404, "404 page not found".into()),
    };
    behaviour.open += 1;
    behaviour.most_at_once = behaviour.most_at_once.max(behaviour.open);
    let (delay, verbosity) = (behaviour.delay, behaviour.verbosity.unwrap_or(1.0));
    drop(behaviour);
    std::thread::sleep(delay);
    shared.lock().unwrap().open -= 1;

    let good = answer(request["messages"][1]["content"].as_str().unwrap_or_default(), verbosity);
    let choice = |content: Option<&str>, reason: &str| {
        json!({"choices": [{"message": {"content": content}, "finish_reason": reason}]}).to_string()
    };
    let (status, body) = match &turn {
        Turn::Good | Turn::BreaksOff => (200, choice(Some(&good), "stop")),
        Turn::Chatty => {
            let text = format!(
                "<think>先写 {{\"title\": 1}}</think>好的：\n```json\n{good}\n```\n还要改吗？"
            );
            (200, choice(Some(&text), "stop"))
        }
        Turn::KeepAlive => (200, format!("\n\n\n{}", choice(Some(&good), "stop"))),
        Turn::Empty => (200, choice(None, "stop")),
        Turn::Truncated => {
            (200, choice(Some(&good[..good.floor_char_boundary(good.len() / 2)]), "length"))
        }
        Turn::Says(text) => (200, choice(Some(text), "stop")),
        Turn::Raw(status, body) => (*status, body.clone()),
        Turn::Hangs => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n")?;
            loop {
                stream.write_all(b"\n")?;
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    };
    let length = body.len();
    write!(stream, "HTTP/1.1 {status} -\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n")?;
    let sent = if matches!(turn, Turn::BreaksOff) { length / 2 } else { length };
    stream.write_all(&body.as_bytes()[..sent])
}

/// What one provider or another answers with HTTP 400.
fn refusal(request: &Value, behaviour: &Behaviour) -> Option<&'static str> {
    let format = request["response_format"]["type"].as_str();
    let messages = request["messages"].as_array().map_or(&[][..], Vec::as_slice);
    let mentions_json = request["messages"].to_string().to_lowercase().contains("json");
    [
        (!request["temperature"].is_null(), "invalid temperature: only 1 is allowed"),
        (format == Some("json_schema"), "This response_format type is unavailable now"),
        (format.is_some() && behaviour.no_json_mode, "unknown parameter: response_format"),
        (format.is_some() && !mentions_json, "Prompt must contain the word 'json'"),
        (messages.iter().any(|message| message["content"] == ""), "message must not be empty"),
        (
            behaviour.must_not_think && request["enable_thinking"] != false,
            "parameter.enable_thinking must be set to false for non-streaming calls",
        ),
    ]
    .into_iter()
    .find_map(|(applies, message)| applies.then_some(message))
}

fn field<'a>(prompt: &'a str, pattern: &str) -> &'a str {
    let found = Regex::new(pattern).unwrap().captures(prompt).and_then(|found| found.get(1));
    found.map_or("", |found| found.as_str())
}

fn answer(prompt: &str, verbosity: f32) -> String {
    let task = prompt.lines().next().unwrap_or_default();
    if task.contains("规划") {
        return plan(prompt).to_string();
    }
    if task.contains("更正") {
        return corrected(prompt);
    }
    let Ok(length) = field(prompt, r"字数：(\d+)").parse::<f32>() else {
        return "你好".into();
    };
    let length = (length * if task.contains("调整") { 1.0 } else { verbosity }) as usize;
    let slide: Value = serde_json::from_str(field(prompt, r"<幻灯片>\n(.*)")).unwrap_or_default();
    let title = slide["title"].as_str().unwrap_or(field(prompt, "这一页：(.*)"));
    let points = slide["points"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut script = format!("我们来看{title}。");
    let padding =
        ["你不妨想一想，换了自己会怎么做。", "道理并不难，难的是每一次都做到。", "这一点请记牢。"];
    let sentences = points.map(|point| format!("请注意，{point}。"));
    for sentence in sentences.chain(padding.into_iter().cycle().map(String::from)) {
        if script.chars().count() + sentence.chars().count() / 2 > length {
            break;
        }
        script += &sentence;
    }
    json!({"script": script}).to_string()
}

/// A slide for each of the first passages, or else slides from a small stock.
fn plan(prompt: &str) -> Value {
    let topic = field(prompt, "课题：(.*)");
    let count: usize = field(prompt, r"页数：(\d+)").parse().unwrap();
    let passages = Regex::new(r"(?m)^\[(\d+)\] ([^。\n]{1,60})").unwrap();
    let cited = passages.captures_iter(prompt).map(|found| {
        let number: usize = found[1].parse().unwrap();
        json!({"layout": "bullets", "title": "资料怎么说", "points": [found[2]], "sources": [number]})
    });
    let stock = [
        json!({"layout": "bullets", "title": "问题出在哪里", "points": ["习惯：总觉得不会有事", "环境：隐患不容易看见"]}),
        json!({"layout": "steps", "title": "可以这样做", "points": ["先观察", "再判断", "后行动"]}),
        json!({"layout": "compare", "title": "两种做法", "columns": [
            {"title": "应该", "points": ["及时求助"]}, {"title": "不该", "points": ["心存侥幸"]}]}),
    ];
    let mut slides = vec![json!({"layout": "cover", "title": topic})];
    slides.extend(cited.chain(stock.into_iter().cycle()).take(count - 2));
    slides.push(json!({"layout": "summary", "title": "本课小结", "points": ["多留心", "早行动"]}));
    slides.iter_mut().for_each(|slide| slide["brief"] = "举一个宿舍里的例子".into());
    json!({"kind": "班会", "title": topic, "subtitle": "主题班会", "slides": slides})
}

/// The slide, with the words that differ between the old passage and the new replaced.
fn corrected(prompt: &str) -> String {
    let letters = |pattern| field(prompt, pattern).chars().collect::<Vec<_>>();
    let (old, new) = (letters("原来是：(.*)"), letters("现在是：(.*)"));
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count().saturating_sub(1);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let middle = |text: &[char]| {
        text[start..(text.len() + 1 - end.max(1)).max(start)].iter().collect::<String>()
    };
    field(prompt, r"<幻灯片>\n(.*)").replace(&middle(&old), &middle(&new))
}
