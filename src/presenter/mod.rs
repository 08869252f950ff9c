//! Speech becomes pictures of a presenter: a drawn teacher, or a real one moved by an engine.

mod card;
mod drawn;
mod filmed;
mod library;
mod loudness;
mod performance;
mod preview;
mod style;

use std::path::Path;

use drawn::Drawn;
pub use drawn::built_in;
pub use filmed::end_children;
use filmed::{Clip, Film, Studio};
use library::Choice;
pub use library::{Avatar, Kind, add, is_likeness_file, list, stored};
pub use performance::{Performance, Performer};
pub use preview::preview;
use style::Style;

use crate::canvas::Shape;
use crate::config::{AvatarEngine, AvatarSettings};
use crate::error::{Fault, Result};
use crate::store::{Cache, Key};
use crate::units::{Frames, Size};
use crate::voice::Narration;

/// Raised whenever the same speech would give other pictures.
const EDITION: u32 = 1;

/// The presenter that the settings choose.
pub struct Presenter {
    actor: Actor,
    name: String,
    style: Style,
}

enum Actor {
    Drawn(Drawn),
    Filmed(Box<Studio>),
}

impl Presenter {
    /// Checks the settings. It draws nothing and calls no engine.
    pub fn new(settings: &AvatarSettings, cache: Cache) -> Result<Self> {
        let (choice, style) = library::choose(settings)?;
        let name = settings.avatar.as_ref().unwrap_or(&drawn::built_in()[0].name).clone();
        let actor = match (choice, settings.engine) {
            (Choice::Drawn(character), AvatarEngine::Builtin) => {
                Actor::Drawn(Drawn::new(character, style.backdrop))
            }
            (Choice::Drawn(_), _) => {
                let fault = Fault::input("avatar_needed", "这个数字人引擎需要真人的视频或照片");
                let hint = "请用 zhike avatar add 名字 --video 文件 添加，再用 --avatar 名字 选它；\
                            要用画出来的角色，请加 --avatar-engine builtin";
                return Err(fault.hint(hint).into());
            }
            (Choice::Filmed(_), AvatarEngine::Builtin) => {
                let message = format!("“{name}”是真人形象，内置引擎只能让画出来的角色说话");
                let hint = "请加 --avatar-engine duix 或 command；\
                            没有显卡时，可以把自己讲这一页的录像存为 audio/slide_01.mp4";
                return Err(Fault::usage("engine_needed", message).hint(hint).into());
            }
            (Choice::Filmed(subject), _) => {
                Actor::Filmed(Box::new(Studio::new(settings, subject, cache)?))
            }
        };
        Ok(Self { actor, name, style })
    }

    /// Everything but the speech, the size and the shape that its pictures depend on.
    pub fn identity(&self) -> Key {
        match &self.actor {
            Actor::Drawn(drawn) => Key::of(&(EDITION, &self.style, &drawn.character)),
            Actor::Filmed(studio) => Key::of(&(EDITION, &self.style, &studio.identity)),
        }
    }

    /// Makes sure that the engine can work, and names it in a line for the teacher.
    pub fn check(&self) -> Result<String> {
        let engine = match &self.actor {
            Actor::Drawn(_) => "内置数字人，不需要显卡和服务".into(),
            Actor::Filmed(studio) => studio.check()?,
        };
        Ok(format!("{engine}；形象：{}", self.name))
    }

    /// One slide. With an engine this waits for its clips, unless they are in the cache.
    pub fn perform(&self, narration: &Narration, size: Size, shape: Shape) -> Result<Performance> {
        match &self.actor {
            Actor::Drawn(drawn) => drawn.perform(narration, size, shape),
            Actor::Filmed(studio) => {
                let film = Film::new(studio.clips(narration)?, size, shape, self.style.clone())?;
                Ok(Performance::new(film))
            }
        }
    }

    /// The teacher's own camera recording of a slide, framed and keyed as the style says.
    pub fn replay(&self, recording: &Path, size: Size, shape: Shape) -> Result<Performance> {
        replay(recording, size, shape, self.style.clone())
    }
}

fn replay(recording: &Path, size: Size, shape: Shape, style: Style) -> Result<Performance> {
    let clip = Clip { path: recording.to_owned(), length: Frames(u64::MAX) };
    Ok(Performance::new(Film::new(vec![clip], size, shape, style)?))
}
