//! The prompts of `assets/prompts`, filled in.

use include_dir::{Dir, include_dir};

use super::length::{DEFAULT_MINUTES, Target};
use super::words::pattern;

static PROMPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/prompts");

/// Each `{{name}}` becomes its value, or else the prompt of that name. Values are not searched
/// again, so a document's own braces stay as they are.
pub fn fill(prompt: &str, values: &[(&str, &str)]) -> String {
    let file = PROMPTS.get_file(format!("{prompt}.md")).and_then(|file| file.contents_utf8());
    let text = file.unwrap_or_else(|| panic!("{prompt} is neither a value nor a prompt"));
    let filled =
        pattern!(r"\{\{([a-z]+)\}\}").replace_all(text.trim_end(), |found: &regex::Captures| {
            let value = values.iter().find(|(name, _)| *name == &found[1]);
            value.map_or_else(|| fill(&found[1], &[]), |(_, value)| (*value).to_owned())
        });
    filled.into_owned()
}

/// A prompt for any free chat page, whose answer [`super::read`] takes as it is pasted.
pub fn prompt(topic: &str, minutes: Option<f32>) -> String {
    let minutes = minutes.unwrap_or(DEFAULT_MINUTES);
    let target = Target { minutes, asked: true, speed: 1.0 };
    let (slides, length) = (target.slides(), target.characters(target.slides()));
    let tens = |characters: f32| ((characters / 10.0).round().max(3.0) * 10.0).to_string();
    fill(
        "paste",
        &[
            ("topic", topic),
            ("minutes", &minutes.to_string()),
            ("slides", &slides.to_string()),
            ("length", &tens(length)),
            ("each", &tens((length - 110.0) / (slides - 2) as f32)),
        ],
    ) + "\n"
}
