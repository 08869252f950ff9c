//! A lesson's folder: where each file lives, who holds it, and its history.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fs2::FileExt;

use super::files::sweep;
use super::{Cache, Key, io_fault, write};
use crate::error::{Exit, Fault, Result};
use crate::units::SlideNumber;

/// The name appears twice in a path, and many Windows programs stop at 260 characters.
const NAME_LIMIT: usize = 50;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Lesson {
    pub topic: String,
    pub root: PathBuf,
}

/// Held for as long as a run works on a lesson. The system frees it if the process dies.
pub struct Lock(#[expect(dead_code, reason = "closing the file frees the lock")] File);

impl Lesson {
    /// Any run of spaces or line breaks in the topic counts as one space.
    pub fn new(output: &Path, topic: &str) -> Self {
        let words = topic.split(|c: char| c.is_whitespace() || c.is_control());
        let topic = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        Self { root: output.join(file_name(&topic)), topic }
    }

    pub fn name(&self) -> String {
        file_name(&self.topic)
    }

    pub fn outline(&self) -> PathBuf {
        self.root.join("outline.json")
    }

    pub fn deck(&self) -> PathBuf {
        self.root.join("ppt").join(self.name() + ".pptx")
    }

    pub fn scripts(&self) -> PathBuf {
        self.root.join("scripts.json")
    }

    pub fn record(&self) -> PathBuf {
        self.root.join("lesson.json")
    }

    pub fn frames(&self) -> PathBuf {
        self.root.join("frames")
    }

    pub fn frame(&self, slide: SlideNumber) -> PathBuf {
        self.frames().join(slide.stem() + ".png")
    }

    pub fn recordings(&self) -> PathBuf {
        self.root.join("audio")
    }

    pub fn finished(&self, name: &str) -> PathBuf {
        self.root.join("final").join(name)
    }

    pub fn cache_folder(&self) -> PathBuf {
        self.root.join(".cache")
    }

    pub fn cache(&self) -> Cache {
        Cache::new(self.cache_folder())
    }

    /// Keeps a version that is about to be replaced. Its name comes from its content, so a run
    /// that is repeated after a crash keeps it once.
    pub fn remember(&self, file: &Path, bytes: &[u8]) -> Result<PathBuf> {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let name = format!("{stem}-{}.{extension}", Key::of_bytes(bytes).short());
        let path = self.root.join("history").join(name);
        write(&path, bytes)?;
        Ok(path)
    }

    /// Takes the lesson, and clears away the unfinished files of a run that was killed.
    pub fn lock(&self) -> Result<Lock> {
        fs::create_dir_all(&self.root).map_err(|error| io_fault(&self.root, &error))?;
        let path = self.root.join(".lock");
        let file = File::options().create(true).truncate(false).write(true).open(&path);
        let file = file.map_err(|error| io_fault(&self.root, &error))?;
        // `status` takes the lock for an instant to see whether it is free.
        for _ in 0..10 {
            match file.try_lock_exclusive() {
                Ok(()) => {
                    sweep(&self.root);
                    return Ok(Lock(file));
                }
                Err(error)
                    if error.raw_os_error() == fs2::lock_contended_error().raw_os_error() =>
                {
                    std::thread::sleep(Duration::from_millis(30));
                }
                Err(error) => return Err(io_fault(&path, &error).into()),
            }
        }
        Err(self.busy().into())
    }

    pub fn is_held(&self) -> bool {
        File::open(self.root.join(".lock"))
            .is_ok_and(|file| FileExt::try_lock_shared(&file).is_err())
    }

    pub fn busy(&self) -> Fault {
        Fault::new(Exit::Locked, "locked", format!("另一个 zhike 正在制作“{}”", self.topic))
            .hint("请等它结束再试；zhike status 可以查看进度")
    }
}

/// The topic itself where every system allows it as a name. Otherwise a safe likeness with a mark
/// of the original, so that `a/b` and `a:b` stay apart.
pub fn file_name(topic: &str) -> String {
    let safe = |c: char| if c.is_control() || r#"<>:"/\|?*"#.contains(c) { '_' } else { c };
    let name: String = topic.chars().take(NAME_LIMIT).map(safe).collect();
    let name = name.trim_matches(['.', ' ']);
    let device = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let reserved = matches!(device.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || (device.starts_with("COM") || device.starts_with("LPT"))
            && device.chars().count() == 4
            && device.ends_with(char::is_numeric);
    if name == topic && !reserved && !name.is_empty() {
        return name.to_owned();
    }
    format!("{}_{}", name.replace('.', "_"), Key::of(&topic).short())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_topic_is_its_own_name() {
        for topic in ["宿舍用电安全", "张老师's 课,1", "1.2 欧姆定律", "COM组件"] {
            assert_eq!(file_name(topic), topic);
        }
    }

    #[test]
    fn spacing_makes_no_other_lesson() {
        assert_eq!(Lesson::new(Path::new(""), " 电工\u{3000}\n第1章\0").topic, "电工 第1章");
    }

    #[test]
    fn awkward_topics_get_safe_and_distinct_names() {
        let long = "长".repeat(300);
        let topics = [
            "安全/消防: 第1讲?",
            "安全_消防/ 第1讲?",
            "..",
            ".",
            "",
            "CON",
            "nul.txt",
            "com1",
            &long,
        ];
        let names: std::collections::BTreeSet<_> = topics.map(file_name).into();
        assert_eq!(names.len(), topics.len());
        for name in names {
            assert!(!name.contains(['/', ':', '?', '.']) && name.len() < 200, "{name}");
            assert!(name.chars().count() > 8, "{name}");
        }
    }
}
