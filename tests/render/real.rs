//! Real decks, checked against python-pptx. `ZHIKE_DECKS` may name a folder with more of them.

use std::path::{Path, PathBuf};
use std::process::Command;

use zhike::deck::{Deck, View};
use zhike::store::Cache;

use crate::decks::SIZE;

const SLIDES: &str = "
import json, sys
from pptx import Presentation
def notes(slide):
    # python-pptx cannot see notes that hold an equation.
    if slide.has_notes_slide and b'oMath' in slide.notes_slide.part.blob: return None
    frame = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    return frame.text if frame is not None else ''
print(json.dumps([[str(s.slide_id), notes(s)] for s in Presentation(sys.argv[1]).slides if s.element.get('show') != '0']))
";

fn decks(extension: &str) -> Vec<PathBuf> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/decks");
    let folders = [Some(shared), std::env::var_os("ZHIKE_DECKS").map(PathBuf::from)];
    let files = folders.into_iter().flatten().flat_map(|folder| folder.read_dir().unwrap());
    let mut decks: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    decks.retain(|path| path.extension().is_some_and(|other| other == extension));
    assert!(!decks.is_empty());
    decks
}

fn assert_nothing_is_lost(deck: &Deck, path: &Path) {
    for page in deck.pages() {
        for view in [View::Whole, View::After(0), View::After(page.steps.len())] {
            let warnings = deck.draw(page, view, SIZE).unwrap().warnings;
            assert!(
                warnings.iter().all(|warning| warning.code == "simplified"),
                "{path:?} {warnings:?}"
            );
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn shared_decks_have_their_slides_notes_pictures_and_glyphs() {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).collect::<String>();
    for path in decks("pptx") {
        let deck = Deck::from_pptx(std::fs::read(&path).unwrap(), &path).unwrap();
        let output = Command::new("python3").args(["-c", SLIDES]).arg(&path).output().unwrap();
        let expected: Vec<(String, Option<String>)> =
            serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(deck.pages().len(), expected.len(), "{path:?}");
        for (page, (id, notes)) in deck.pages().iter().zip(expected) {
            let same_notes = notes.is_none_or(|notes| letters(&notes) == letters(&page.notes));
            assert!(page.id == id && same_notes, "{path:?} {}", page.number);
        }
        assert_nothing_is_lost(&deck, &path);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn shared_legacy_decks_are_converted() {
    let cache = tempfile::tempdir().unwrap();
    for path in decks("ppt") {
        let deck = Deck::open(&path, &Cache::new(cache.path())).unwrap();
        assert!(!deck.pages()[0].read_aloud.is_empty());
        assert_nothing_is_lost(&deck, &path);
    }
}
