//! What the rest of the program knows about a slide, whatever kind of file it came from.

use serde::{Deserialize, Serialize};

use crate::store::Key;
use crate::units::{Area, SlideNumber};

/// One slide that is not hidden.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub number: SlideNumber,
    /// `p:sldId`, or failing that a hash of the content; unique within the deck.
    pub id: String,
    /// Changes whenever the slide would look or move differently, and not with its notes.
    pub look: Key,
    pub title: String,
    /// The other paragraphs in reading order, without footers, dates and page numbers.
    pub text: Vec<String>,
    /// The slide's own words made speakable, for when nobody has written a script.
    pub read_aloud: String,
    /// The body of the speaker notes.
    pub notes: String,
    /// The text that each click brings in; empty for a picture or an exit.
    pub steps: Vec<String>,
    /// Where the slide has text, pictures and the like, as opposed to background.
    pub content: Vec<Area>,
    pub clips: Vec<Clip>,
}

/// A video or an animated GIF that plays in place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// Names the clip's bytes within the deck.
    pub part: String,
    pub area: Area,
    /// The number of clicks after which it is on the slide.
    pub step: usize,
    /// A GIF loops silently under the narration; a video plays once, with its sound.
    pub looping: bool,
}
