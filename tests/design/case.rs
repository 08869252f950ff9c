//! A generated deck, a teacher's copy of it, and an outline that goes on changing.

use zhike::deck::write::{Conflict, Fingerprint, Look, Side, merge, pptx};
use zhike::outline::{Outline, Slide};

use crate::support::*;

pub struct Case {
    pub desk: Desk,
    pub outline: Outline,
    pub look: Look,
    pub slides: Vec<(u32, Slide)>,
    pub base: Fingerprint,
    pub edited: Vec<u8>,
}

impl Case {
    pub fn new(outline: Outline, edits: &str) -> Self {
        let desk = Desk::new();
        let look = desk.look("");
        let slides = numbered(&outline, &look);
        let generated = pptx(&outline, &slides, &look).unwrap();
        let stored = serde_json::to_string(&Fingerprint::of(&generated).unwrap()).unwrap();
        let (base, edited) =
            (serde_json::from_str(&stored).unwrap(), desk.python(&generated, edits).0);
        Self { desk, outline, look, slides, base, edited }
    }

    /// LibreOffice renumbers the slides, renames shapes and layouts, and spells out all formatting.
    pub fn saved_by_libreoffice(mut self) -> Self {
        self.desk.libreoffice("pptx", &[self.desk.save("resaved.pptx", &self.edited)]);
        self.edited = std::fs::read(self.desk.path("converted/resaved.pptx")).unwrap();
        self
    }

    pub fn slide(&mut self, page: usize) -> &mut Slide {
        &mut self.slides[page - 1].1
    }

    pub fn generated(&self) -> Vec<u8> {
        pptx(&self.outline, &self.slides, &self.look).unwrap()
    }

    pub fn merge(&self, prefer: Option<Side>) -> Result<Vec<u8>, Vec<Conflict>> {
        merge(&self.base, &self.edited, &self.generated(), prefer).unwrap()
    }

    pub fn conflicts(&self) -> Vec<(Option<u32>, String)> {
        let conflicts = self.merge(None).map(drop).unwrap_err().into_iter();
        conflicts.map(|conflict| (conflict.slide.map(|number| number.0), conflict.what)).collect()
    }
}
