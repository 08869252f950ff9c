//! The `command` engine: any program that turns a likeness and speech into a clip. It is given an
//! argument list and never a shell, and is judged by the file that it leaves, not by its exit code.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::children::{self, Ending};
use super::{Job, copy};
use crate::config::AvatarSettings;
use crate::error::{Exit, Fault, Result};
use crate::store::{self, io_fault};

const READY: &str = include_str!("../../../assets/engines.toml");
/// A program reports no progress, so it has this many times the patience for a whole piece.
const PATIENCE: u32 = 6;
const LOG_TAIL: u64 = 600;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Recipe {
    arguments: Vec<String>,
    config: String,
    results: String,
    needs: Vec<String>,
}

pub struct Program {
    /// As the user gave it.
    pub command: Vec<String>,
    program: String,
    recipe: Recipe,
    folder: Option<PathBuf>,
}

impl Program {
    pub fn new(settings: &AvatarSettings) -> Result<Self> {
        let mut ready: BTreeMap<String, Recipe> = toml::from_str(READY)?;
        let names = ready.keys().cloned().collect::<Vec<_>>().join("、");
        let wrong = |message: &str| {
            Fault::usage("avatar_command", message).hint(format!(
                "请把 avatar_command 设为 {names} 之一，或者一个参数列表，如 \
                 [\"python\", \"run.py\", \"{{video}}\", \"{{audio}}\", \"{{output}}\"]"
            ))
        };
        let (first, rest) =
            settings.command.split_first().ok_or_else(|| wrong("还没有设置数字人程序"))?;
        let (program, recipe) = match ready.remove(&first.to_lowercase()) {
            Some(mut recipe) => {
                recipe.arguments.extend(rest.iter().skip(1).cloned());
                (rest.first().map_or("python", String::as_str), recipe)
            }
            None => (first.as_str(), Recipe { arguments: rest.to_vec(), ..Recipe::default() }),
        };
        let uses = |name| recipe.arguments.iter().chain([&recipe.config]).any(|a| a.contains(name));
        if !uses("{audio}") || !uses("{output}") && !uses("{results}") {
            return Err(
                wrong("数字人程序的参数里要有 {audio}，还要有 {output} 或 {results}").into()
            );
        }
        let folder = settings.folder.as_ref().map(std::path::absolute).transpose()?;
        Ok(Self { command: settings.command.clone(), program: program.into(), recipe, folder })
    }

    pub fn check(&self) -> Result<String> {
        Ok(format!("数字人程序 {}（{}）", self.command[0], self.locate()?.display()))
    }

    /// The program's file, once its folder has been found complete.
    fn locate(&self) -> Result<PathBuf> {
        let folder = self.folder.clone().map_or_else(env::current_dir, Ok)?;
        let needs = self.recipe.needs.iter().map(|need| folder.join(need));
        if let Some(missing) = [folder.clone()].into_iter().chain(needs).find(|path| !path.exists())
        {
            let message = format!("找不到 {} 需要的这个文件或文件夹", self.command[0]);
            let hint = "请把 avatar_folder 设为这个程序所在的文件夹，并按它的说明下载好模型";
            return Err(Fault::service("avatar_folder", message).file(missing).hint(hint).into());
        }
        let places = match Path::new(&self.program).components().count() {
            1 => env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
            _ => vec![folder],
        };
        let names = [format!("{}{}", self.program, env::consts::EXE_SUFFIX), self.program.clone()];
        let mut files = places.iter().flat_map(|place| names.iter().map(|name| place.join(name)));
        files.find(|file| file.is_file()).ok_or_else(|| self.cannot_start("找不到它").into())
    }

    fn cannot_start(&self, why: &str) -> Fault {
        Fault::service("avatar_program", format!("启动不了数字人程序 {}：{why}", self.program))
            .hint(
                "请在 avatar_command 里写出它的完整路径；现成的设置后面可以跟 Python 的路径，\
             如 [\"musetalk\", \"D:/envs/musetalk/python.exe\"]",
            )
    }

    pub fn animate(&self, job: &Job) -> Result<()> {
        let program = self.locate()?;
        let parent = self.folder.clone().unwrap_or_else(env::temp_dir);
        let scratch = tempfile::Builder::new().prefix("zhike-").tempdir_in(&parent);
        let scratch = scratch.map_err(|error| io_fault(&parent, &error))?;
        let scratch = scratch.path();
        let fill = self.placeholders(scratch, job.likeness.record.from_photo);
        store::write(&scratch.join("speech.wav"), &job.wav)?;
        store::write(&scratch.join("config.yaml"), fill(&self.recipe.config).as_bytes())?;
        copy(&job.likeness.video(), &scratch.join("video.mp4"))?;
        copy(&job.likeness.photo(), &scratch.join("photo.png"))?;
        fs::create_dir(scratch.join("results"))?;

        let log = File::create(scratch.join("log.txt"))?;
        let mut command = Command::new(program);
        command.args(self.recipe.arguments.iter().map(|argument| fill(argument)));
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let ending = children::run(&mut command, scratch, job.patience * PATIENCE);
        let (mut fault, how) =
            match ending.map_err(|error| self.cannot_start(&error.to_string()))? {
                Ending::Interrupted => {
                    return Err(Fault::new(Exit::Interrupted, "interrupted", "已中断").into());
                }
                Ending::TimedOut => {
                    let fault = Fault::service("avatar_stalled", "数字人程序迟迟没有做完");
                    (
                        fault.hint(
                            "请确认它用上了显卡，再运行同一条命令；显卡慢就加大 --avatar-timeout",
                        ),
                        "已被停止".into(),
                    )
                }
                Ending::Exited(status) => {
                    let Err(error) = job.deliver(&self.clip(scratch)) else { return Ok(()) };
                    let how = status.code().map(|code| format!("的退出码是 {code}"));
                    (Fault::of(&error), how.unwrap_or("被系统终止了".into()))
                }
            };
        fault.message += &format!("。{} {how}", self.command[0]);
        if let Some(tail) = tail(&scratch.join("log.txt")) {
            fault.message += &format!("，最后的输出是：{tail}");
        }
        Err(fault.into())
    }

    /// Some engines paste their paths unquoted into a shell. Inside the program's own folder a
    /// relative path is plain whatever that folder, the lesson or the Windows user is called.
    fn placeholders(&self, scratch: &Path, photo: bool) -> impl Fn(&str) -> String + use<> {
        let whole = scratch.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let plain = whole.chars().all(|c| c.is_ascii_alphanumeric() || "/:._-".contains(c));
        let base = match whole.rsplit_once('/') {
            Some((_, name)) if !plain && self.folder.is_some() => name.to_owned(),
            _ => whole,
        };
        let files = [
            ("{audio}", "speech.wav"),
            ("{video}", "video.mp4"),
            ("{photo}", "photo.png"),
            ("{avatar}", if photo { "photo.png" } else { "video.mp4" }),
            ("{config}", "config.yaml"),
            ("{output}", "output.mp4"),
            ("{results}", "results"),
        ];
        move |text| {
            let fill = |text: String, (name, file)| text.replace(name, &format!("{base}/{file}"));
            files.into_iter().fold(text.to_owned(), fill)
        }
    }

    /// Where the program has left its clip, or should have.
    fn clip(&self, scratch: &Path) -> PathBuf {
        let output = scratch.join("output.mp4");
        let results = fs::read_dir(scratch.join("results").join(&self.recipe.results));
        let files = results.into_iter().flatten().flatten().map(|entry| entry.path());
        let found =
            files.filter(|file| file.extension().is_some_and(|ending| ending == "mp4")).min();
        found.filter(|_| !output.exists()).unwrap_or(output)
    }
}

/// The end of what a program printed, on one line.
fn tail(log: &Path) -> Option<String> {
    let mut log = File::open(log).ok()?;
    let start = log.metadata().ok()?.len().saturating_sub(LOG_TAIL);
    log.seek(SeekFrom::Start(start)).ok()?;
    let mut bytes = Vec::new();
    log.take(LOG_TAIL).read_to_end(&mut bytes).ok()?;
    // The first line may begin in the middle of a character.
    let whole = bytes.iter().position(|&byte| start == 0 || byte == b'\n').unwrap_or(0);
    let text = store::decode_text(&bytes[whole..]).replace(char::is_control, " ");
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
