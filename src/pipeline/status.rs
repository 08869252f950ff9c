//! How far each lesson has come, judged from content hashes. The two state files are rewritten
//! from this and never believed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::plan::{self, PICTURE, SPOKEN};
use super::record::Record;
use super::{Mode, Phase, Summary};
use crate::config::{Layer, Settings};
use crate::error::Result;
use crate::store::{Checkpoint, Lesson, State};
use crate::units::SlideNumber;

#[derive(Debug, Clone)]
pub struct Status {
    pub lesson: Lesson,
    pub mode: Mode,
    /// The last finished phase. It is never the video once anything that it is made from changed.
    pub phase: Option<Phase>,
    pub running: bool,
    /// Files or settings have changed since the last run.
    pub edited: bool,
    /// Phase 3 has been begun on the lesson as it stands, so its slides have been approved.
    pub started: bool,
    pub state: State,
    pub summary: Summary,
}

pub(super) struct Survey {
    mode: Mode,
    phases: usize,
    edited: bool,
    started: bool,
    slides: Vec<(SlideNumber, Checkpoint)>,
    summary: Summary,
}

impl Survey {
    /// `fresh` is the number of phases whose stamps hold.
    pub fn new(lesson: &Lesson, record: &Record, fresh: usize) -> Self {
        let edited = fresh < record.done.len();
        // Editing a phase's files does not undo it; deleting them does.
        let present =
            [record.source.deck.is_some() || lesson.outline().exists(), lesson.scripts().exists()];
        let standing = present.iter().take_while(|present| **present).count();
        let phases = if edited { record.done.len().min(standing) } else { fresh };

        let cache = lesson.cache();
        let planned = if fresh == 2 { plan::remembered(record, &cache) } else { Vec::new() };
        let checkpoint = |number| match planned.iter().find(|(other, ..)| *other == number) {
            Some((_, speech, picture)) => Checkpoint {
                tts: cache.contains(SPOKEN, speech),
                video: cache.contains(PICTURE, picture),
            },
            None => Checkpoint { tts: fresh == 3, video: fresh == 3 },
        };
        let numbers = record.slides.iter().filter_map(|slide| slide.number).filter(|_| phases >= 2);
        let summary = phases.checked_sub(1).map(|last| record.done[last].summary.clone());
        Self {
            mode: record.mode,
            phases,
            edited,
            started: fresh == 3 || !planned.is_empty(),
            slides: numbers.map(|number| (number, checkpoint(number))).collect(),
            summary: summary.unwrap_or_default(),
        }
    }

    fn state(&self, lesson: &Lesson) -> State {
        State::new(lesson, self.phases, &self.slides)
    }

    pub fn save(&self, lesson: &Lesson) -> Result<()> {
        self.state(lesson).save(lesson, &self.slides)
    }
}

pub(super) fn survey(lesson: &Lesson) -> Result<Survey> {
    let record = Record::load(lesson)?;
    let settings = Settings::resolve(&Layer::default(), &record.options)?;
    Ok(Survey::new(lesson, &record, record.fresh_phases(lesson, &settings)))
}

pub fn status(lesson: &Lesson) -> Result<Status> {
    let survey = survey(lesson)?;
    let running = lesson.is_held();
    // Mending is a courtesy, so a read-only folder or a run that has just begun is no failure.
    if !running && !survey.state(lesson).is_saved(lesson, &survey.slides) {
        let _ = lesson.lock().and_then(|_lock| survey.save(lesson));
    }
    Ok(Status {
        lesson: lesson.clone(),
        mode: survey.mode,
        phase: [None, Some(Phase::Outline), Some(Phase::Slides), Some(Phase::Video)]
            [survey.phases.min(3)],
        running,
        edited: survey.edited,
        started: survey.started,
        state: if running { State::peek(lesson) } else { survey.state(lesson) },
        summary: survey.summary,
    })
}

/// The lessons under `output`, the one last worked on first.
pub fn lessons(output: &Path) -> Vec<Lesson> {
    let mut found = Vec::new();
    for entry in fs::read_dir(output).into_iter().flatten().flatten() {
        let by_name =
            Lesson { topic: entry.file_name().to_string_lossy().into_owned(), root: entry.path() };
        let saved = fs::read(by_name.record()).ok();
        let saved =
            saved.and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
        let saved = saved.and_then(|record| Some(Lesson::new(output, record["topic"].as_str()?)));
        let lesson = saved.filter(|saved| saved.root == by_name.root).unwrap_or(by_name);
        let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
        if let Some(time) = modified(lesson.record()).or_else(|| modified(lesson.outline())) {
            found.push((time, lesson));
        }
    }
    found.sort_by_key(|(time, lesson)| (Reverse(*time), lesson.topic.clone()));
    found.into_iter().map(|(_, lesson)| lesson).collect()
}

/// The files that the last run made, by kind, whether or not they are still up to date.
pub fn last_made(lesson: &Lesson) -> BTreeMap<String, PathBuf> {
    let done = Record::load(lesson).map(|record| record.done).unwrap_or_default();
    done.last().map(|stamp| stamp.summary.paths(lesson)).unwrap_or_default()
}
