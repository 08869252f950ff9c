//! Single edits made on a teacher's behalf. Each names what it expects to replace, so a change
//! that somebody else saved meanwhile is never overwritten.

use std::path::Path;

use super::scripts::Scripts;
use crate::error::{Fault, Result};
use crate::outline::{self, Slide};
use crate::store::{Lesson, json};
use crate::units::SlideNumber;

pub fn edit_script(lesson: &Lesson, slide: SlideNumber, before: &str, after: &str) -> Result<()> {
    let (_lock, path) = (super::hold(lesson)?, lesson.scripts());
    let mut scripts = Scripts::read(&path)?;
    let entry =
        scripts.slides.iter_mut().find(|entry| entry.slide == slide && entry.script == before);
    entry.ok_or_else(|| changed(&path, slide))?.script = after.to_owned();
    json::write(&path, &scripts)
}

pub fn edit_outline(
    lesson: &Lesson,
    slide: SlideNumber,
    before: &Slide,
    after: Slide,
) -> Result<()> {
    let (_lock, path) = (super::hold(lesson)?, lesson.outline());
    let mut outline = outline::read(&path)?;
    let present = outline.slides.get_mut((slide.0 as usize).wrapping_sub(1));
    *present.filter(|present| *present == before).ok_or_else(|| changed(&path, slide))? = after;
    json::write(&path, &outline)
}

fn changed(path: &Path, slide: SlideNumber) -> Fault {
    let fault =
        Fault::input("edited_meanwhile", "别处刚刚改过这一页，没有覆盖它").file(path).slide(slide);
    fault.hint("请先复制您写的文字，刷新页面后再改")
}
