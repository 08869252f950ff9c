//! One tiny deck and one reference picture for each kind of thing that is drawn. To accept a
//! change, run with `ZHIKE_BLESS=1` and look at the new pictures.

mod objects;
mod shapes;
mod text;

use std::path::Path;

use crate::decks::Draft;

/// Processors round differently in their vector instructions.
const TOLERANCE: u8 = 12;

#[track_caller]
fn assert_looks(name: &str, draft: Draft, warnings: &[&str]) {
    let drawing = draft.draw();
    assert_eq!(drawing.warnings.iter().map(|warning| &warning.code).collect::<Vec<_>>(), warnings);
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/references/{name}.png"));
    if std::env::var_os("ZHIKE_BLESS").is_some() {
        drawing.image.save(&path).unwrap();
    }
    let reference = image::open(&path).unwrap().into_rgba8();
    assert_eq!(reference.dimensions(), drawing.image.dimensions());
    let differing = reference
        .iter()
        .zip(drawing.image.iter())
        .filter(|(a, b)| a.abs_diff(**b) > TOLERANCE)
        .count();
    if differing > 0 {
        let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        drawing.image.save(&actual).unwrap();
        panic!("{} differs from {} in {differing} values", actual.display(), path.display());
    }
}
