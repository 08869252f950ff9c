//! Running an engine's program so that it can be ended whole. Engines start helpers of their own,
//! and one that outlived us would keep the graphics card's memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

/// Each running program's id and scratch folder.
fn running() -> MutexGuard<'static, BTreeMap<u32, PathBuf>> {
    static RUNNING: Mutex<BTreeMap<u32, PathBuf>> = Mutex::new(BTreeMap::new());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every program that the `command` engine has started, and removes its scratch files. For a
/// process that is about to exit, as on Ctrl-C.
pub fn end_children() {
    let mut running = running();
    while let Some((id, scratch)) = running.pop_first() {
        end_tree(id);
        let _ = fs::remove_dir_all(scratch);
    }
}

pub fn run(command: &mut Command, scratch: &Path, limit: Duration) -> io::Result<Ending> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = {
        let mut running = running();
        let child = command.spawn()?;
        running.insert(child.id(), scratch.to_owned());
        child
    };
    let started = Instant::now();
    let ending = loop {
        // The child is reaped under the lock, so that an id in the list is never someone else's.
        let mut running = running();
        if !running.contains_key(&child.id()) {
            break Ending::Interrupted;
        }
        let status = child.try_wait()?;
        if status.is_some() || started.elapsed() > limit {
            running.remove(&child.id());
            match status {
                Some(status) => return Ok(Ending::Exited(status)),
                None => end_tree(child.id()),
            }
            break Ending::TimedOut;
        }
        drop(running);
        thread::sleep(Duration::from_millis(20));
    };
    let _ = child.kill();
    child.wait()?;
    Ok(ending)
}

#[cfg(unix)]
fn end_tree(id: u32) {
    // SAFETY: `killpg` touches no memory. The standard library can signal a child but not its group.
    unsafe { libc::killpg(id as libc::pid_t, libc::SIGKILL) };
}

#[cfg(not(unix))]
fn end_tree(id: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}
