//! A real person as the presenter: an outside engine moves the lips of a likeness, and its clips
//! are verified, cached and played.

mod children;
mod duix;
mod film;
mod likeness;
mod pieces;
mod program;
mod screen;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use children::end_children;
use duix::Duix;
pub use film::{Clip, Film};
pub use likeness::Likeness;
use program::Program;

use super::loudness::{self, FRAME};
use crate::config::{AvatarEngine, AvatarSettings};
use crate::error::{Fault, Result};
use crate::media::VideoReader;
use crate::store::{Cache, Key, Pending, io_fault};
use crate::units::{Frames, Size};
use crate::voice::{self, Narration};

const CLIPS: &str = "presenter";
/// Engines round their length down, and so may stop this much before the speech does.
const SHORTFALL: Frames = Frames(2);
/// How long a Duix job may make no progress, unless the user says. Waiting for a busy service is
/// allowed three times as long, and a program six times for one piece.
const PATIENCE: Duration = Duration::from_secs(600);

enum Engine {
    Duix(Duix),
    Program(Program),
}

/// Where a likeness comes from.
pub enum Subject {
    Stored(Likeness),
    /// A video or a photo, which is made into a likeness only when an engine needs it.
    File(PathBuf),
}

pub struct Studio {
    engine: Engine,
    subject: Subject,
    cache: Cache,
    /// Everything but the speech that a clip depends on.
    pub identity: Key,
    patience: Duration,
    /// An engine has one graphics card, and takes one job at a time.
    turn: Mutex<()>,
}

impl Studio {
    pub fn new(settings: &AvatarSettings, subject: Subject, cache: Cache) -> Result<Self> {
        let engine = match settings.engine {
            AvatarEngine::Duix => Engine::Duix(Duix::new(settings, cache.clone())?),
            _ => Engine::Program(Program::new(settings)?),
        };
        let command = match &engine {
            Engine::Duix(_) => None,
            Engine::Program(program) => Some(&program.command),
        };
        let identity = Key::of(&(command, subject.key()?));
        let patience = settings.patience.unwrap_or(PATIENCE);
        Ok(Self { engine, subject, cache, identity, patience, turn: Mutex::default() })
    }

    pub fn check(&self) -> Result<String> {
        let engine = match &self.engine {
            Engine::Duix(duix) => duix.check(),
            Engine::Program(program) => program.check(),
        }?;
        self.subject.likeness(&self.cache.folder(CLIPS))?;
        Ok(engine)
    }

    /// The clips of one slide. Each is kept as soon as it is made.
    pub fn clips(&self, narration: &Narration) -> Result<Vec<Clip>> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let levels = loudness::levels(&narration.samples);
        let pieces = pieces::cut(&levels).into_iter().map(|piece| {
            let length = Frames(piece.len().max(1) as u64);
            let mut samples: Vec<_> = narration.samples[piece.start * FRAME..]
                .iter()
                .copied()
                .take(piece.len() * FRAME)
                .collect();
            samples.resize(length.samples().0 as usize, 0.0);
            let spoken = levels[piece].iter().rposition(|&level| level > 0.0);
            let spoken = Frames(spoken.map_or(0, |last| last as u64 + 1));
            Ok(Clip { path: self.clip(voice::wav(&samples), spoken)?, length })
        });
        pieces.collect()
    }

    fn clip(&self, wav: Vec<u8>, spoken: Frames) -> Result<PathBuf> {
        let key = Key::of(&(&self.identity, Key::of_bytes(&wav)));
        let folder = self.cache.folder(CLIPS);
        let target = folder.join(format!("{}.mp4", &key.as_str()[..32]));
        let kept: Option<Key> = self.cache.get_json(CLIPS, &key);
        if kept.is_none() || kept != Key::of_file(&target).ok() {
            let likeness = self.subject.likeness(&folder)?;
            let job =
                Job { key: &key, likeness, wav, spoken, target: &target, patience: self.patience };
            match &self.engine {
                Engine::Duix(duix) => duix.animate(&job),
                Engine::Program(program) => program.animate(&job),
            }?;
            self.cache.put_json(CLIPS, &key, &Key::of_file(&target)?)?;
        }
        Ok(target)
    }
}

impl Subject {
    fn key(&self) -> Result<Key> {
        match self {
            Self::Stored(likeness) => Ok(likeness.record.key.clone()),
            Self::File(file) => Key::of_file(file),
        }
    }

    /// A file's likeness is made below `scratch`, and found there again.
    pub fn likeness(&self, scratch: &Path) -> Result<Likeness> {
        match self {
            Self::Stored(likeness) => likeness.verify().map(|()| likeness.clone()),
            Self::File(file) => {
                let folder = scratch.join(&self.key()?.as_str()[..16]);
                match Likeness::open(&folder) {
                    Ok(Some(likeness)) if likeness.verify().is_ok() => Ok(likeness),
                    _ => Likeness::import(file, &folder),
                }
            }
        }
    }
}

/// One piece of speech, as an engine is given it.
struct Job<'a> {
    key: &'a Key,
    likeness: Likeness,
    wav: Vec<u8>,
    /// Up to the last word. In the pause after it, a clip's last picture may be held.
    spoken: Frames,
    target: &'a Path,
    patience: Duration,
}

impl Job<'_> {
    /// Takes an engine's clip, if it really decodes for as long as the speech lasts.
    fn deliver(&self, clip: &Path) -> Result<()> {
        let bad = |what: String| {
            Fault::service("avatar_bad_clip", format!("数字人引擎{what}"))
                .hint("请看引擎的日志，常见的原因是显存不够或者找不到人脸；解决后再运行同一条命令")
        };
        if !clip.is_file() {
            return Err(bad("没有写出视频".into()).into());
        }
        let mut reader = VideoReader::open(clip).map_err(|_| bad("写出的视频打不开".into()))?;
        reader.scale_to(Size { width: 16, height: 16 });
        let mut length = Frames(0);
        while length < self.spoken && reader.next_frame()?.is_some() {
            length += Frames(1);
        }
        if length + SHORTFALL < self.spoken {
            let [made, spoken] = [length, self.spoken].map(|frames| frames.samples().seconds());
            return Err(bad(format!("写出的视频只有 {made:.1} 秒，而讲话有 {spoken:.1} 秒")).into());
        }
        copy(clip, self.target)
    }
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let pending = Pending::new(to)?;
    // Not `fs::copy`, which would bring along the permissions of a container's read-only file.
    let mut source = fs::File::open(from).map_err(|error| io_fault(from, &error))?;
    fs::File::create(pending.path())
        .and_then(|mut file| std::io::copy(&mut source, &mut file))
        .map_err(|error| io_fault(to, &error))?;
    pending.commit()
}
