//! Whatever goes wrong in reading or drawing a deck, a panic in a library included, leaves as a
//! fault that names the file and the slide.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::limits::PastLimit;
use crate::error::{Fault, Result};
use crate::units::SlideNumber;

pub const SAVE_AS: &str =
    "请在 WPS 或 PowerPoint 里打开它，选“另存为”，文件类型选“PowerPoint 演示文稿（*.pptx）”";

pub fn guarded<T>(
    path: &Path,
    slide: Option<SlideNumber>,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut fault = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => explain(&error),
        Err(_) => Fault::input("bad_slide", "里面有处理不了的内容")
            .hint("请隐藏这一页，或者把课件导出为 PDF 再用"),
    };
    fault.file.get_or_insert_with(|| path.to_owned());
    fault.slide = fault.slide.or(slide);
    Err(fault.into())
}

fn explain(error: &anyhow::Error) -> Fault {
    if let Some(fault) = error.downcast_ref::<Fault>() {
        return fault.clone();
    }
    match error.downcast_ref::<PastLimit>() {
        Some(limit) => {
            Fault::input("too_large", &limit.0).hint("请把课件拆成几份，或者压缩其中的图片和视频")
        }
        None => Fault::input("bad_deck", format!("文件已损坏，或者没有下载完整（{error:#}）"))
            .hint("请重新下载；如果 WPS 还能打开它，请另存一份再用"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_fault_that_names_the_slide() {
        let result: Result<()> =
            guarded(Path::new("课件.pptx"), Some(SlideNumber(7)), || panic!("in a library"));
        assert!(Fault::of(&result.unwrap_err()).to_string().starts_with("课件.pptx 第7页："));
    }
}
