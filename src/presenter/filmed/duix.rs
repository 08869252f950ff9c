//! Duix.Avatar (HeyGem). Files pass through a folder that its container shares, and HTTP only
//! starts a job and asks after it. It does one job at a time, and tells each result only once.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Job, copy};
use crate::config::AvatarSettings;
use crate::error::{Fault, Result};
use crate::services::http::{Http, Limits, Reply};
use crate::store::{self, Cache};

const DEFAULT_URL: &str = "http://127.0.0.1:8383";
/// The kind of cache entry that holds the code of a job which may still be running.
const JOBS: &str = "duix";
const ACCEPTED: i64 = 10000;
const BUSY: i64 = 10001;
const LOCKED: i64 = 10003;
const UNKNOWN_JOB: i64 = 10004;
const RESTART: &str = "请重启 Duix 的容器，再运行同一条命令，会从这一页接着做";

pub struct Duix {
    http: Http,
    /// The service's `face2face/temp`.
    shared: PathBuf,
    cache: Cache,
}

#[derive(Deserialize)]
struct Answer {
    code: i64,
    /// A text, or on acceptance a number.
    #[serde(default)]
    msg: Value,
    #[serde(default)]
    data: Value,
}

enum Outcome {
    Done(PathBuf),
    Failed(String),
    Forgotten,
}

impl Duix {
    pub fn new(settings: &AvatarSettings, cache: Cache) -> Result<Self> {
        let limits = Limits { timeout: Duration::from_secs(60), reply_bytes: 1 << 20 };
        let url = settings.url.as_deref().unwrap_or(DEFAULT_URL);
        let root = settings.folder.clone().unwrap_or_else(usual_root);
        let data = if root.ends_with("face2face") { root } else { root.join("face2face") };
        let http = Http::new("Duix 数字人服务", url, None, limits)?;
        Ok(Self { http, shared: data.join("temp"), cache })
    }

    pub fn check(&self) -> Result<String> {
        self.query("zhike-check")?;
        self.check_folder()?;
        Ok(format!("Duix 服务正常，共享文件夹是 {}", self.shared.display()))
    }

    fn check_folder(&self) -> Result<()> {
        let Some(data) = self.shared.parent().filter(|data| !data.is_dir()) else { return Ok(()) };
        let fault = Fault::service("avatar_folder", "找不到 Duix 的共享文件夹").file(data);
        let hint = "请把 avatar_folder 设为 Duix 的数据文件夹（里面有 face2face），\
                    如 D:\\duix_avatar_data；服务在别的电脑上时，要先把这个文件夹共享过来";
        Err(fault.hint(hint).into())
    }

    pub fn animate(&self, job: &Job) -> Result<()> {
        self.check_folder()?;
        let mut running: Option<String> = self.cache.get_json(JOBS, job.key).flatten();
        // A service that has restarted knows the job no longer, and is given it once more.
        for _ in 0..2 {
            let code = match running.take() {
                Some(code) if code.chars().all(|c| c.is_ascii_hexdigit() || c == '-') => code,
                _ => self.submit(job)?,
            };
            let expected = self.shared.join(format!("{code}-r.mp4"));
            let result = match self.watch(&code, job.patience)? {
                Outcome::Done(clip) if clip.is_file() => Some(job.deliver(&clip)),
                Outcome::Done(_) => Some(job.deliver(&expected)),
                Outcome::Failed(why) => Some(Err(self.failed(&why).into())),
                // The one reply that told of the result may have been lost.
                Outcome::Forgotten => job.deliver(&expected).ok().map(Ok),
            };
            self.clear(job, &code)?;
            if let Some(result) = result {
                return result;
            }
        }
        let fault = self.http.fault("avatar_lost", "两次丢掉了同一个任务");
        Err(fault.hint("服务多半在反复重启，常见的原因是内存或显存不够；请看它的日志").into())
    }

    fn submit(&self, job: &Job) -> Result<String> {
        let code = new_code()?;
        let (audio, video) = (format!("{code}.wav"), format!("{code}.mp4"));
        // Noted first: a run that is killed just after submitting must still find its job.
        self.cache.put_json(JOBS, job.key, &Some(&code))?;
        store::write(&self.shared.join(&audio), &job.wav)?;
        copy(&job.likeness.video(), &self.shared.join(&video))?;
        let body = json!({
            "code": code, "audio_url": audio, "video_url": video,
            "chaofen": 0, "watermark_switch": 0, "pn": 1,
        });
        let started = Instant::now();
        let fault = loop {
            // Never repeated blindly: a request whose reply was lost may have started the job.
            let answer =
                self.answer(self.http.send_once(self.http.post("easy/submit").json(&body)))?;
            match answer.code {
                ACCEPTED => return Ok(code),
                BUSY | LOCKED if started.elapsed() < job.patience * 3 => pause(started),
                BUSY | LOCKED => {
                    let fault = self.http.fault("avatar_busy", "一直在忙别的任务");
                    break fault.hint(format!("如果没有别人在用，{RESTART}"));
                }
                _ => break self.refused(&answer),
            }
        };
        self.clear(job, &code)?;
        Err(fault.into())
    }

    /// An error leaves the job noted, for the next run to ask after.
    fn watch(&self, code: &str, patience: Duration) -> Result<Outcome> {
        let started = Instant::now();
        let (mut progress, mut moved, mut heard) = (Value::Null, started, started);
        loop {
            match self.query(code) {
                Ok(answer) if answer.code == UNKNOWN_JOB => return Ok(Outcome::Forgotten),
                Ok(answer) if answer.code != ACCEPTED => return Err(self.refused(&answer).into()),
                Ok(Answer { data, .. }) => {
                    let text = |field: &str| data[field].as_str().unwrap_or_default();
                    match data["status"].as_i64() {
                        Some(2) => {
                            let name = text("result").rsplit(['/', '\\', ':']).next();
                            return Ok(Outcome::Done(self.shared.join(name.unwrap_or_default())));
                        }
                        Some(3) => return Ok(Outcome::Failed(text("msg").to_owned())),
                        _ => heard = Instant::now(),
                    }
                    if data["progress"] != progress {
                        (progress, moved) = (data["progress"].clone(), heard);
                    }
                    if moved.elapsed() > patience {
                        let percent = progress.as_i64().unwrap_or(0);
                        let what = format!("的任务停在 {percent}% 不动了");
                        let hint = format!("{RESTART}；如果只是显卡慢，就加大 --avatar-timeout");
                        return Err(self.http.fault("avatar_stalled", &what).hint(hint).into());
                    }
                }
                // A container takes a while to come back.
                Err(_) if heard.elapsed() < patience / 4 => {}
                Err(fault) => return Err(fault.into()),
            }
            pause(started);
        }
    }

    fn query(&self, code: &str) -> Result<Answer, Fault> {
        self.answer(self.http.send(|| {
            let (client, request) = self.http.get("easy/query").build_split();
            let mut request = request.expect("the URL was checked when the client was made");
            request.url_mut().query_pairs_mut().append_pair("code", code);
            reqwest::blocking::RequestBuilder::from_parts(client, request)
        }))
    }

    fn answer(&self, reply: Result<Reply, Fault>) -> Result<Answer, Fault> {
        let reply = reply?;
        let hint = "请确认 --avatar-url 指向 Duix 的视频服务（端口通常是 8383）";
        if !reply.is_success() {
            return Err(self.http.refusal(&reply).hint(hint));
        }
        serde_json::from_slice(&reply.body)
            .map_err(|_| self.http.fault("bad_reply", "的回复不是 Duix 的格式").hint(hint))
    }

    fn refused(&self, answer: &Answer) -> Fault {
        let said = self.http.excerpt(answer.msg.as_str().unwrap_or_default());
        let what = format!("拒绝了请求（{}）：{said}", answer.code);
        self.http.fault("service_refused", &what).hint(RESTART)
    }

    fn failed(&self, why: &str) -> Fault {
        let what = format!("没能做出视频：{}", self.http.excerpt(why));
        self.http.fault("avatar_failed", &what).hint(format!(
            "请确认形象的每一帧里都有一张清楚的正脸，并且 {} 就是服务在用的文件夹",
            self.shared.display()
        ))
    }

    /// Forgets a job, and leaves nothing of the teacher's face or voice in the shared folder.
    fn clear(&self, job: &Job, code: &str) -> Result<()> {
        for ending in [".wav", ".mp4", "-r.mp4"] {
            let _ = fs::remove_file(self.shared.join(format!("{code}{ending}")));
        }
        self.cache.put_json(JOBS, job.key, &None::<String>)
    }
}

/// Where Duix's own installation puts its data.
fn usual_root() -> PathBuf {
    let base = if cfg!(windows) { Some(Path::new("D:\\").into()) } else { dirs::home_dir() };
    let [new, old] =
        ["duix_avatar_data", "heygem_data"].map(|name| base.clone().unwrap_or_default().join(name));
    if old.is_dir() && !new.is_dir() { old } else { new }
}

/// A random UUID, so that two teachers who share a service never share a job.
fn new_code() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("取不到随机数：{error}"))?;
    (bytes[6], bytes[8]) = (bytes[6] & 0x0f | 0x40, bytes[8] & 0x3f | 0x80);
    Ok([0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part])).join("-"))
}

/// The longer a wait has lasted, the less often it is worth asking.
fn pause(since: Instant) {
    sleep((since.elapsed() / 8).clamp(Duration::from_millis(20), Duration::from_secs(2)));
}
