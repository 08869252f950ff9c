//! How the parts of an Office file name one another.

/// The part that lists the links of `part`.
pub fn links_name(part: &str) -> String {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{file}.rels")
}

/// The full name, without a leading slash, of the part that a link from `part` leads to. No
/// target leads out of the package.
pub fn resolve(part: &str, target: &str) -> String {
    let folder = part.rsplit_once('/').filter(|_| !target.starts_with(['/', '\\']));
    let mut steps = Vec::new();
    for step in folder.unwrap_or_default().0.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

#[test]
fn targets_are_relative_to_their_part_and_stay_inside() {
    for (part, target, name) in [
        ("ppt/slides/slide1.xml", "../media/a.png", "ppt/media/a.png"),
        ("/ppt/slides/slide1.xml", r"..\media\a.png", "ppt/media/a.png"),
        ("word/document.xml", "/word/./styles.xml", "word/styles.xml"),
        ("", "../../etc/passwd", "etc/passwd"),
    ] {
        assert_eq!(resolve(part, target), name);
    }
}
