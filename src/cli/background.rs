//! `--time-limit`: the work goes to a detached copy of this program, and the caller waits for it
//! only as long as it may. Whatever the work is stuck on, the limit holds.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context;
use serde_json::json;

use super::outcome::{describe, next};
use super::reply::Reply;
use crate::error::{Exit, Fault, Result};
use crate::pipeline::{self, Request};
use crate::store::{self, Key, Lesson, State};

const POLL: Duration = Duration::from_millis(25);
/// Left of the limit for starting up and answering.
const MARGIN: Duration = Duration::from_millis(300);

/// Empty while a worker is at work; then its request's key and its reply.
fn reply_file(lesson: &Lesson) -> PathBuf {
    lesson.cache_folder().join("background.json")
}

pub fn run(request: &Request, limit: Duration) -> Result<Reply> {
    let began = Instant::now();
    let deadline = began + limit.saturating_sub(MARGIN);
    let lesson = &request.lesson;
    let mode = match request.mode {
        Some(mode) => mode,
        None => pipeline::status(lesson)?.mode,
    };
    let left = || {
        let (key, reply) =
            serde_json::from_slice::<(Key, Reply)>(&std::fs::read(reply_file(lesson)).ok()?)
                .ok()?;
        (key == Key::of(request)).then_some(reply)
    };
    let mut worker: Option<Child> = None;
    let mut waited = false;
    loop {
        if let Some(child) = &mut worker {
            if child.try_wait()?.is_some() {
                let mut reply = Vec::new();
                std::io::copy(child.stdout.as_mut().context("the worker has a pipe")?, &mut reply)?;
                let reply: Reply = serde_json::from_slice(&reply)
                    .context("后台任务意外结束；再运行同一条命令就会接着做")?;
                // The worker of an earlier call may have taken the lesson just before ours.
                if reply.exit != Exit::Locked {
                    return Ok(reply);
                }
                worker = None;
            }
        } else if lesson.is_held() {
            waited |= std::fs::metadata(reply_file(lesson)).is_ok_and(|file| file.len() == 0);
            if !waited && began.elapsed() > MARGIN {
                return Err(lesson.busy().into());
            }
        } else if let Some(reply) = left().filter(|_| waited) {
            return Ok(reply);
        } else {
            worker = Some(spawn(request)?);
        }
        if Instant::now() >= deadline {
            return Ok(running(&State::peek(lesson), lesson, &again(request, mode, limit)));
        }
        std::thread::sleep(POLL);
    }
}

fn again(request: &Request, mode: pipeline::Mode, limit: Duration) -> String {
    let until = json!(request.until);
    let options = format!(
        "--resume --until {} --time-limit {}",
        until.as_str().unwrap_or_default(),
        limit.as_secs()
    );
    next(&request.lesson, mode).replacen("--resume --output", &format!("{options} --output"), 1)
}

pub fn running(state: &State, lesson: &Lesson, next: &str) -> Reply {
    let State { done_slides: done, total_slides: slides, seconds_left, .. } = state;
    let fields = json!({
        "topic": lesson.topic, "stage": "running", "done": done, "slides": slides,
        "seconds_left": seconds_left, "next": next,
    });
    let left = seconds_left.map_or(String::new(), |seconds| format!("，大约还要 {seconds} 秒"));
    let text =
        format!("“{}”还在制作：已完成 {done}/{slides} 页{left}\n下一步：{next}", lesson.topic);
    Reply { exit: Exit::Running, ..Reply::done(fields, text) }
}

/// The request travels by pipe, since it may hold addresses that a lesson must not store.
fn spawn(request: &Request) -> Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("worker").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    detach(&mut command);
    let mut child = command.spawn().context("无法启动后台任务")?;
    child
        .stdin
        .take()
        .context("the worker has a pipe")?
        .write_all(&serde_json::to_vec(request)?)?;
    Ok(child)
}

#[cfg(unix)]
fn detach(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
fn detach(command: &mut Command) {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const HANDLE_FLAG_INHERIT: u32 = 1;
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    // A worker that inherited the caller's pipes would keep the caller waiting until it ended.
    for handle in [std::io::stdout().as_raw_handle(), std::io::stderr().as_raw_handle()] {
        // SAFETY: the call only clears a flag, and fails harmlessly on a handle that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    std::os::windows::process::CommandExt::creation_flags(
        command,
        CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP,
    );
}

/// The detached side. Its reply goes to the caller that started it, if that is still there, and
/// into the lesson for a later one.
pub fn work() -> Result<Reply> {
    let request: Request = serde_json::from_reader(std::io::stdin())?;
    let file = reply_file(&request.lesson);
    let reply = pipeline::hold(&request.lesson).and_then(|lock| {
        store::write(&file, b"")?;
        let outcome = pipeline::run_held(&request, &lock);
        let reply = outcome
            .map_or_else(|error| Reply::failure(&Fault::of(&error)), |outcome| describe(&outcome));
        let _ = store::write(&file, &serde_json::to_vec(&(Key::of(&request), &reply))?);
        Ok(reply)
    });
    let reply = reply.unwrap_or_else(|error| Reply::failure(&Fault::of(&error)));
    Ok(Reply::done(json!({}), serde_json::to_string(&reply)?))
}
