//! What a video is made for: its format, and the upload rule that it must meet.
//!
//! Presets are JSON files, so that a school can write its own from this year's notice.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use super::EDITION;
use crate::config::config_folder;
use crate::error::{Fault, Result};
use crate::media::h264;
use crate::store::{Key, json};
use crate::units::{Frames, Size};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/presets");
/// What the MP4's index adds to its streams, with room to spare.
const CONTAINER_KBPS: u32 = 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    /// The name of its file.
    #[serde(skip_deserializing)]
    pub name: String,
    pub description: String,
    pub width: u32,
    pub height: u32,
    /// H.264's QP: lower is finer and larger.
    pub quantizer: u8,
    pub audio_kbps: u32,
    /// A rate that the rule advises but does not demand. It gives way to the limits on size.
    pub video_kbps: Option<u32>,
    /// Whether subtitles are in the picture, unless the user says otherwise.
    pub burn: bool,
    pub title_seconds: u32,
    pub limits: Limits,
}

/// The numbers of a notice. Each is read in its strictest sense: the lowest rate is that of the
/// picture alone, the highest that of the whole file, and a megabyte has a million bytes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub min_kbps: Option<u32>,
    pub max_kbps: Option<u32>,
    pub max_megabytes: Option<f64>,
    pub max_megabytes_per_10_minutes: Option<f64>,
    pub min_minutes: Option<f64>,
    pub max_minutes: Option<f64>,
}

impl Default for Preset {
    fn default() -> Self {
        Self {
            name: "default".to_owned(),
            description: String::new(),
            width: 1920,
            height: 1080,
            quantizer: 23,
            audio_kbps: 128,
            video_kbps: None,
            burn: true,
            title_seconds: 0,
            limits: Limits::default(),
        }
    }
}

impl Preset {
    /// The path of a `.json` file, or the name of one in the user's `presets` folder or built in.
    pub fn load(name_or_path: &str) -> Result<Self> {
        Self::find(name_or_path, &config_folder().join("presets"))
    }

    /// The built-in presets and the user's own.
    pub fn names() -> Vec<String> {
        names(&config_folder().join("presets"))
    }

    fn find(name: &str, folder: &Path) -> Result<Self> {
        let file = format!("{name}.json");
        let path = if is_json(Path::new(name)) { PathBuf::from(name) } else { folder.join(&file) };
        let preset: Self = match BUILT_IN.get_file(&file).and_then(|file| file.contents_utf8()) {
            _ if path.is_file() || is_json(Path::new(name)) => json::read(&path)?,
            Some(text) => json::parse(text, Path::new(&file))?,
            None => {
                let known = names(folder).join("、");
                return Err(Fault::usage("unknown_preset", format!("没有叫“{name}”的预设"))
                    .hint(format!("可用的有：{known}；也可以给出一个 .json 预设文件的路径"))
                    .into());
            }
        };
        match preset.flaw() {
            Some(flaw) => {
                let fault = Fault::input("bad_preset", flaw).file(path);
                Err(fault.hint("请按学校的通知改正这一项；各项的含义见 docs/delivery.md").into())
            }
            None => Ok(Self { name: stem(&path), ..preset }),
        }
    }

    fn flaw(&self) -> Option<String> {
        let (limits, most) = (&self.limits, self.format().level().1 * 9 / 10);
        for (key, value, range) in [
            ("width", self.width, 320..=3840),
            ("height", self.height, 180..=2160),
            ("quantizer", self.quantizer.into(), 10..=40),
            ("audio_kbps", self.audio_kbps, 48..=320),
            ("title_seconds", self.title_seconds, 0..=60),
            ("video_kbps", self.video_kbps.unwrap_or(0), 0..=most),
            ("min_kbps", limits.min_kbps.unwrap_or(0), 0..=most),
        ] {
            if !range.contains(&value) {
                return Some(format!(
                    "{key} 是 {value}，应在 {} 到 {} 之间",
                    range.start(),
                    range.end()
                ));
            }
        }
        let least = limits.min_kbps.unwrap_or(0) + self.audio_kbps + CONTAINER_KBPS;
        let sizes = [limits.max_megabytes, limits.max_megabytes_per_10_minutes, limits.max_minutes];
        if !(self.width | self.height).is_multiple_of(2) {
            Some("width 和 height 必须是偶数".to_owned())
        } else if limits.max_kbps.is_some_and(|most| most < least) {
            Some(format!("max_kbps 至少要 {least}，才容得下 min_kbps 的画面和 audio_kbps 的声音"))
        } else if sizes.into_iter().flatten().any(|size| size <= 0.0) {
            Some("大小和时长的上限必须大于 0".to_owned())
        } else if limits.min_minutes.zip(limits.max_minutes).is_some_and(|(min, max)| min > max) {
            Some("min_minutes 大于 max_minutes".to_owned())
        } else {
            None
        }
    }

    pub fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    /// All that a [`super::Sound`] owes to the preset and to this program's version.
    pub fn sound_key(&self) -> Key {
        Key::of(&(EDITION, self.audio_kbps))
    }

    /// All that a [`super::Segment`] owes to them, apart from its stage.
    pub fn picture_key(&self) -> Key {
        Key::of(&(EDITION, self.size(), self.quantizer, self.footage_kbps()))
    }

    pub(super) fn format(&self) -> h264::Format {
        h264::Format { size: self.size(), quantizer: self.quantizer }
    }

    /// The most that the picture may take while a video plays.
    pub(super) fn footage_kbps(&self) -> u32 {
        self.room_kbps(None).max(100)
    }

    /// The rate to which the picture of a film of this length is filled.
    pub(super) fn floor_kbps(&self, length: Frames) -> u32 {
        // A little over the limit, for checkers whose kilobit has 1024 bits.
        let demanded = self
            .limits
            .min_kbps
            .map_or(0, |min| (min + min / 32).min(self.room_kbps(None)).max(min));
        self.video_kbps.unwrap_or(0).min(self.room_kbps(Some(length))).max(demanded)
    }

    /// What the upper limits leave for the picture, less a margin for its bursts.
    fn room_kbps(&self, length: Option<Frames>) -> u32 {
        let rate = |megabytes: f64, seconds: f64| (megabytes * 8000.0 / seconds) as u32;
        let limits = &self.limits;
        let totals = [
            Some(self.format().level().1),
            limits.max_kbps,
            limits.max_megabytes_per_10_minutes.map(|size| rate(size, 600.0)),
            limits
                .max_megabytes
                .zip(length)
                .map(|(size, film)| rate(size, film.samples().seconds())),
        ];
        let total = totals.into_iter().flatten().min().unwrap_or(0);
        (total - total / 32).saturating_sub(self.audio_kbps + CONTAINER_KBPS)
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn names(folder: &Path) -> Vec<String> {
    let own = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let paths = BUILT_IN.files().map(|file| file.path().to_owned()).chain(own);
    let names: std::collections::BTreeSet<_> =
        paths.filter(|path| is_json(path)).map(|path| stem(&path)).collect();
    names.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(text: &str) -> Result<Preset> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("校赛.json"), text)?;
        assert!(names(folder.path()).contains(&"校赛".to_owned()));
        Preset::find("校赛", folder.path())
    }

    #[test]
    fn the_default_file_is_the_default_value() {
        let preset = Preset::find("default", Path::new("no folder")).unwrap();
        assert_eq!(Preset { description: String::new(), ..preset }, Preset::default());
    }

    #[test]
    fn a_school_writes_only_what_its_notice_says() {
        let preset = own(r#"{"limits": {"min_kbps": 1024, "max_kbps": 2000}}"#).unwrap();
        assert_eq!((preset.name.as_str(), preset.width), ("校赛", 1920));
        assert_eq!(preset.floor_kbps(Frames(7500)), 1056);
    }

    #[test]
    fn a_rule_that_cannot_be_met_names_its_key() {
        for (text, key) in [
            (r#"{"width": 1281}"#, "width"),
            (r#"{"height": 4294967295}"#, "height"),
            (r#"{"video_kbps": 50000}"#, "video_kbps"),
            (r#"{"limits": {"min_kbps": 1024, "max_kbps": 1100}}"#, "max_kbps"),
            (r#"{"limits": {"max_size": 200}}"#, "max_size"),
        ] {
            let fault = Fault::of(&own(text).unwrap_err());
            assert!(fault.message.contains(key) && fault.file.is_some(), "{fault:?}");
        }
    }

    #[test]
    fn an_unknown_name_lists_the_known_ones() {
        let fault = Fault::of(&Preset::find("weixin", Path::new("no folder")).unwrap_err());
        assert!(fault.hint.unwrap().contains("wechat"));
    }

    #[test]
    fn an_advised_rate_gives_way_to_the_size_limit() {
        let preset = Preset::find("contest-1080p", Path::new("no folder")).unwrap();
        let minutes = |minutes: u64| Frames(minutes * 60 * 25);
        assert_eq!(preset.floor_kbps(minutes(12)), 8000);
        let megabytes = f64::from(preset.floor_kbps(minutes(20)) + 128) * 1200.0 / 8000.0;
        assert!((900.0..1000.0).contains(&megabytes), "{megabytes}");
    }
}
