//! What the finished file measures, beside what its preset allows.

use serde::{Deserialize, Serialize};

use super::Preset;
use crate::error::Warning;
use crate::media::mp4::Contents;
use crate::units::{FRAME_RATE, SAMPLE_RATE};

/// Every figure was read from the file itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub preset: String,
    /// Whether every measure is within its limits.
    pub ok: bool,
    pub width: u32,
    pub height: u32,
    pub frame_rate: u32,
    pub sample_rate: u32,
    pub frames: u64,
    pub seconds: f64,
    pub chapters: usize,
    pub measures: Vec<Measure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    pub name: String,
    /// The name in Chinese, with its unit.
    pub label: String,
    pub measured: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    pub ok: bool,
}

impl Report {
    pub(super) fn new(file: &Contents, preset: &Preset) -> Self {
        let (limits, seconds) = (&preset.limits, file.frames.samples().seconds());
        let kbps = |bytes: u64| bytes as f64 / 125.0 / seconds;
        let megabytes = file.file_bytes as f64 / 1e6;
        let (min_kbps, max_kbps) = (limits.min_kbps.map(f64::from), limits.max_kbps.map(f64::from));
        let per_10_minutes = limits.max_megabytes_per_10_minutes;
        let measures = [
            ("minutes", "时长（分钟）", seconds / 60.0, limits.min_minutes, limits.max_minutes),
            ("video_kbps", "画面码率（kb/s）", kbps(file.video_bytes), min_kbps, None),
            ("audio_kbps", "声音码率（kb/s）", kbps(file.audio_bytes), None, None),
            ("total_kbps", "总码率（kb/s）", kbps(file.file_bytes), None, max_kbps),
            ("megabytes", "文件大小（MB）", megabytes, None, limits.max_megabytes),
            (
                "megabytes_per_10_minutes",
                "每10分钟大小（MB）",
                megabytes * 600.0 / seconds,
                None,
                per_10_minutes,
            ),
        ]
        .map(|(name, label, value, min, max)| Measure {
            name: name.to_owned(),
            label: label.to_owned(),
            measured: (value * 100.0).round() / 100.0,
            min,
            max,
            ok: min.is_none_or(|min| value >= min) && max.is_none_or(|max| value <= max),
        });
        Self {
            preset: preset.name.clone(),
            ok: measures.iter().all(|measure| measure.ok),
            width: file.size.width,
            height: file.size.height,
            frame_rate: FRAME_RATE,
            sample_rate: SAMPLE_RATE,
            frames: file.frames.0,
            seconds,
            chapters: file.chapters,
            measures: measures.into(),
        }
    }

    /// One for each limit that was missed.
    pub fn warnings(&self) -> Vec<Warning> {
        let warning = |measure: &Measure| {
            let Measure { label, measured, .. } = measure;
            let (side, limit, fix) = match measure.min.filter(|min| measured <= min) {
                Some(min) => ("低于", min, "请加长讲稿，或用 --minutes 指定时长"),
                None if measure.name == "minutes" || measure.name == "megabytes" => {
                    ("高于", measure.max.unwrap_or(0.0), "请缩短讲稿，或分成两讲")
                }
                None => {
                    ("高于", measure.max.unwrap_or(0.0), "请减少动图，或把预设的 quantizer 调大")
                }
            };
            let message =
                format!("{label}是 {measured}，{side}预设 {} 要求的 {limit}。{fix}", self.preset);
            Warning::new("preset_limit", message)
        };
        self.measures.iter().filter(|measure| !measure.ok).map(warning).collect()
    }
}
