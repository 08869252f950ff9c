//! A stand-in for Duix.Avatar's video service, with its shared folder, its busy replies and its
//! results that are told once. A clip is the given video with the speech's waveform moving over it.
#![allow(dead_code, reason = "each test binary uses its own part of this double")]

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fs, thread};

use axum::Router;
use axum::extract::{Json, Query, State};
use axum::response::Html;
use axum::routing::{get, post};
use serde_json::{Value, json};
use tokio::sync::oneshot;

/// What becomes of a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Succeeds,
    Fails,
    /// Stays at 20% until [`Duix::unstick`] or [`Duix::restart`].
    Stalls,
    /// The service restarts in the middle, leaving a part of the clip.
    Restarts,
    /// The clip is made, but the reply that says so never arrives.
    Untold,
    /// The clip lasts half a second.
    Short,
}

struct Job {
    code: String,
    audio: PathBuf,
    video: PathBuf,
    fate: Fate,
    asked: u32,
}

#[derive(Default)]
struct Service {
    temp: PathBuf,
    fates: VecDeque<Fate>,
    busy: u32,
    job: Option<Job>,
    accepted: Vec<f64>,
}

type Shared = Arc<Mutex<Service>>;

/// Serves until it is dropped.
pub struct Duix {
    pub url: String,
    /// The data folder, which holds `face2face`.
    pub root: PathBuf,
    service: Shared,
    _stop: oneshot::Sender<()>,
}

impl Duix {
    pub fn start(root: &Path) -> Self {
        let temp = root.join("face2face/temp");
        fs::create_dir_all(&temp).unwrap();
        let service = Arc::new(Mutex::new(Service { temp, ..Service::default() }));
        let routes = Router::new().route("/easy/submit", post(submit));
        let routes = routes.route("/easy/query", get(query)).with_state(service.clone());
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                tokio::spawn(axum::serve(listener, routes).into_future());
                let _ = stopped.await;
            });
        });
        Self { url, root: root.to_owned(), service, _stop: stop }
    }

    /// The fates of the next jobs; those after them succeed.
    pub fn plan(&self, fates: &[Fate]) {
        self.service().fates.extend(fates);
    }

    /// Turns away the next `count` submissions as busy.
    pub fn be_busy(&self, count: u32) {
        self.service().busy = count;
    }

    pub fn unstick(&self) {
        self.service().job.as_mut().expect("a job is running").fate = Fate::Succeeds;
    }

    pub fn restart(&self) {
        self.service().job = None;
    }

    /// The seconds of speech in each job that was accepted.
    pub fn accepted(&self) -> Vec<f64> {
        self.service().accepted.clone()
    }

    pub fn files_left(&self) -> usize {
        fs::read_dir(&self.service().temp).unwrap().count()
    }

    fn service(&self) -> MutexGuard<'_, Service> {
        self.service.lock().unwrap()
    }
}

/// Always HTTP 200 and `text/html`; `success` is true even for a busy service or an unknown job.
fn reply(code: u32, msg: Value, data: Value) -> Html<String> {
    let success = matches!(code, 10000 | 10001 | 10004);
    Html(json!({"code": code, "success": success, "msg": msg, "data": data}).to_string())
}

async fn submit(State(service): State<Shared>, Json(body): Json<Value>) -> Html<String> {
    let mut service = service.lock().unwrap();
    let [Some(code), Some(audio), Some(video)] =
        ["code", "audio_url", "video_url"].map(|field| body[field].as_str())
    else {
        return reply(10002, json!("参数异常"), json!({}));
    };
    if [&body["chaofen"], &body["watermark_switch"], &body["pn"]] != [0, 0, 1] {
        return reply(10002, json!("参数异常"), json!({}));
    }
    if service.busy > 0 || service.job.is_some() {
        service.busy = service.busy.saturating_sub(1);
        return reply(10001, json!("忙碌中"), json!({}));
    }
    let (audio, video) = (service.temp.join(audio), service.temp.join(video));
    service.accepted.push(seconds(&audio));
    let fate = service.fates.pop_front().unwrap_or(Fate::Succeeds);
    service.job = Some(Job { code: code.into(), audio, video, fate, asked: 0 });
    reply(10000, json!(10000), json!({}))
}

async fn query(
    State(service): State<Shared>,
    Query(fields): Query<HashMap<String, String>>,
) -> Html<String> {
    let unknown = || reply(10004, json!("任务不存在"), json!({}));
    let code = &fields["code"];
    let status = |status: u32, progress: u32, result: &str, msg: &str| {
        let data = json!({
            "code": code, "status": status, "progress": progress, "result": result, "msg": msg,
        });
        reply(10000, json!(""), data)
    };
    let mut service = service.lock().unwrap();
    let Some(job) = service.job.as_mut().filter(|job| job.code == *code) else { return unknown() };
    job.asked += 1;
    if job.asked == 1 || job.fate == Fate::Stalls {
        return status(1, 20, "", "音频特征提取完成");
    }
    let job = service.job.take().unwrap();
    let name = format!("{code}-r.mp4");
    let clip = service.temp.join(&name);
    match job.fate {
        Fate::Restarts => {
            fs::write(clip, b"\0\0\0\x20ftypisom").unwrap();
            unknown()
        }
        _ if job.fate == Fate::Fails || !render(&job, &clip) => status(3, 0, "", "未检测到人脸"),
        Fate::Untold => unknown(),
        _ => status(2, 100, &format!("/{name}"), "任务完成"),
    }
}

/// Of a 16-bit mono WAV file; 0 if it is missing.
fn seconds(wav: &Path) -> f64 {
    fs::read(wav).map_or(0.0, |bytes| {
        let bytes_a_second = u32::from_le_bytes(bytes[28..32].try_into().unwrap());
        (bytes.len() - 44) as f64 / f64::from(bytes_a_second)
    })
}

fn render(job: &Job, clip: &Path) -> bool {
    const PICTURE: &str = "[0:v]scale=-2:160[face];\
        [1:a]showwaves=s=40x30:r=25:mode=cline:colors=red[mouth];\
        [face][mouth]overlay=(W-w)/2:H/2:shortest=1,format=yuv420p";
    let length = if job.fate == Fate::Short { 0.5 } else { seconds(&job.audio) };
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-nostdin", "-stream_loop", "-1", "-i"]).arg(&job.video);
    ffmpeg.arg("-i").arg(&job.audio).args(["-filter_complex", PICTURE, "-an"]);
    ffmpeg.args(["-preset", "ultrafast", "-t", &length.to_string()]).arg(clip);
    ffmpeg.status().expect("the double needs ffmpeg").success()
}
