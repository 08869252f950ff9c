//! `pipeline_state.json` and `checkpoint.json`. They tell agents how far a lesson has come and
//! decide nothing: what is redone follows from content hashes alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Lesson, holds, json, write_if_changed};
use crate::error::Result;
use crate::units::SlideNumber;

const STATE: &str = "pipeline_state.json";
const CHECKPOINT: &str = "checkpoint.json";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub version: u32,
    pub topic: String,
    pub phase1_done: bool,
    pub phase2_done: bool,
    pub phase3_done: bool,
    /// The slide that phase 3 has reached, or 0 before it starts.
    pub current_slide: u32,
    pub done_slides: usize,
    pub total_slides: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds_left: Option<u64>,
}

/// How far one slide has come in phase 3.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Checkpoint {
    pub tts: bool,
    pub video: bool,
}

impl State {
    /// Whatever a running job last wrote; for showing progress only.
    pub fn peek(lesson: &Lesson) -> Self {
        json::read(&lesson.root.join(STATE)).unwrap_or_default()
    }

    pub fn new(lesson: &Lesson, phases: usize, slides: &[(SlideNumber, Checkpoint)]) -> Self {
        let current = slides.iter().find(|(_, slide)| !slide.video).or(slides.last());
        Self {
            version: 1,
            topic: lesson.topic.clone(),
            phase1_done: phases >= 1,
            phase2_done: phases >= 2,
            phase3_done: phases >= 3,
            current_slide: current.map_or(0, |(number, _)| number.0),
            done_slides: slides.iter().filter(|(_, slide)| slide.video).count(),
            total_slides: slides.len(),
            seconds_left: None,
        }
    }

    pub fn save(&self, lesson: &Lesson, slides: &[(SlideNumber, Checkpoint)]) -> Result<()> {
        let mut files = self.files(slides)?.into_iter();
        files.try_for_each(|(name, bytes)| write_if_changed(&lesson.root.join(name), &bytes))
    }

    pub fn is_saved(&self, lesson: &Lesson, slides: &[(SlideNumber, Checkpoint)]) -> bool {
        let same = |(name, bytes): &(_, Vec<u8>)| holds(&lesson.root.join(name), bytes);
        self.files(slides).is_ok_and(|files| files.iter().all(same))
    }

    fn files(&self, slides: &[(SlideNumber, Checkpoint)]) -> Result<[(&'static str, Vec<u8>); 2]> {
        let slides: BTreeMap<_, _> =
            slides.iter().map(|(number, slide)| (number.stem(), slide)).collect();
        Ok([(CHECKPOINT, json::to_bytes(&slides)?), (STATE, json::to_bytes(self)?)])
    }
}
