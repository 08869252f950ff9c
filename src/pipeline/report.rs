//! What a run tells its caller. The detail that would not fit there goes to `report.json`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::job::Job;
use super::{Mode, Phase, stamp};
use crate::error::{Result, Warning};
use crate::store::{self, Lesson, json};
use crate::units::SlideNumber;

pub const REPORT: &str = "report.json";

/// The lesson as a finished phase left it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    pub slides: usize,
    pub seconds: Option<f64>,
    /// As [`stamp::stored_name`] gives them.
    pub files: BTreeMap<String, String>,
    pub warnings: Vec<Warning>,
    /// The slides whose script is merely their own text.
    pub read_aloud: Vec<SlideNumber>,
}

impl Summary {
    pub fn paths(&self, lesson: &Lesson) -> BTreeMap<String, PathBuf> {
        let paths =
            self.files.iter().map(|(kind, name)| (kind.clone(), stamp::locate(lesson, name)));
        paths.chain([("lesson".to_owned(), lesson.root.clone())]).collect()
    }
}

/// The work that this run did, as opposed to what it found done.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Redone {
    pub sentences: usize,
    /// Slides whose sound was encoded.
    pub sounds: usize,
    /// Slides whose picture was encoded.
    pub slides: usize,
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub lesson: Lesson,
    pub mode: Mode,
    pub phase: Phase,
    pub summary: Summary,
    pub redone: Redone,
}

impl Outcome {
    pub(super) fn new(job: &Job, phase: Phase) -> Self {
        let summary = job.record.done[phase as usize - 1].summary.clone();
        Self {
            lesson: job.lesson.clone(),
            mode: job.record.mode,
            phase,
            summary,
            redone: job.redone,
        }
    }
}

/// Until there is a video, the report lies in the lesson's folder, so that `final/` is only ever
/// changed as a whole.
pub(super) fn save_interim(job: &mut Job) -> Result<()> {
    let path = job.lesson.root.join(REPORT);
    let Summary { warnings, read_aloud, .. } = &job.summary;
    let report = serde_json::json!({ "warnings": warnings, "read_aloud": read_aloud });
    store::write_if_changed(&path, &json::to_bytes(&report)?)?;
    job.offer("report", &path);
    Ok(())
}
