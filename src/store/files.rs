//! Reading and writing whole files. A write goes to a temporary name, is synced, then renamed, so
//! a crash leaves the old file or the new one and never a part of either.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Exit, Fault, Result};

/// The longest outline, script file or text document that is read.
const TEXT_LIMIT: u64 = 20 << 20;
const TEMPORARY: &str = ".zhike-";

/// Reads a file, refusing one of more than `limit` bytes before any of it is loaded.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let length = fs::metadata(path).map_err(|error| io_fault(path, &error))?.len();
    if length > limit {
        let message = format!("文件有 {} MB，超过了 {} MB 的上限", length >> 20, limit >> 20);
        return Err(Fault::input("too_large", message)
            .file(path)
            .hint("请拆成几个较小的文件")
            .into());
    }
    Ok(fs::read(path).map_err(|error| io_fault(path, &error))?)
}

/// Reads a text file in whatever encoding it was saved, with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode_text(&read(path, TEXT_LIMIT)?))
}

pub fn decode_text(bytes: &[u8]) -> String {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let encoding = detector.guess(Some(b"cn"), chardetng::Utf8Detection::Allow);
    encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Replaces the file at `path`, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Pending::new(path)?.holding(bytes)?.commit()
}

/// Leaves a file alone if it is already right, so that it may stay open in another program.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if holds(path, bytes) { Ok(()) } else { write(path, bytes) }
}

pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|present| present == bytes)
}

/// Deletes the temporary files that killed runs left under `folder`.
pub(super) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            sweep(&entry.path());
        } else if entry.file_name().to_string_lossy().starts_with(TEMPORARY) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A file in the making, for writers that need a path. It is deleted unless it is committed.
pub struct Pending {
    temporary: PathBuf,
    target: PathBuf,
}

impl Pending {
    pub fn new(target: &Path) -> Result<Self> {
        Self::staged_in(target.parent().unwrap_or(Path::new("")), target)
    }

    /// Keeps the unfinished file in `folder`, which must be on the same disk as `target`.
    pub fn staged_in(folder: &Path, target: &Path) -> Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        for folder in [Some(folder), target.parent()].into_iter().flatten() {
            fs::create_dir_all(folder).map_err(|error| io_fault(folder, &error))?;
        }
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let temporary = folder.join(format!("{TEMPORARY}{}-{count}.tmp", std::process::id()));
        Ok(Self { temporary, target: target.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.temporary
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    pub fn holding(self, bytes: &[u8]) -> Result<Self> {
        fs::write(&self.temporary, bytes).map_err(|error| io_fault(&self.target, &error))?;
        Ok(self)
    }

    pub fn commit(self) -> Result<()> {
        File::options()
            .write(true)
            .open(&self.temporary)
            .and_then(|file| file.sync_all())
            .and_then(|()| fs::rename(&self.temporary, &self.target))
            .map_err(|error| io_fault(&self.target, &error).into())
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.temporary);
    }
}

/// Words a file system error for a teacher.
pub fn io_fault(path: &Path, error: &io::Error) -> Fault {
    const SHARING_VIOLATION: i32 = 32;
    let failure = |code, message: &str| Fault::new(Exit::Failure, code, message);
    // Windows refuses to replace a file that another program holds open as "access denied", and a
    // folder that it shares with another system as "busy".
    let held_open = error.kind() == ErrorKind::ResourceBusy
        || cfg!(windows)
            && (error.raw_os_error() == Some(SHARING_VIOLATION)
                || error.kind() == ErrorKind::PermissionDenied && path.is_file());
    let fault = match error.kind() {
        _ if held_open => Fault::input("file_in_use", "文件正被别的程序打开，或者是只读的")
            .hint("请在 WPS、PowerPoint 或播放器里关闭它，再运行同一条命令；已完成的部分都还在"),
        ErrorKind::NotFound => Fault::input("file_missing", "找不到这个文件")
            .hint("请检查路径；路径里有空格时要加引号"),
        ErrorKind::IsADirectory => {
            Fault::input("not_a_file", "这是文件夹，不是文件").hint("请给出其中一个文件的路径")
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => failure("disk_full", "磁盘已满")
            .hint("请腾出空间，再运行同一条命令；已完成的部分都还在"),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            failure("no_permission", "没有权限读写这个位置")
                .hint("请去掉只读属性，或用 --output 换一个可以写入的文件夹")
        }
        _ => failure("io", &format!("读写失败：{error}")),
    };
    fault.file(path)
}
