//! Videos and animated GIFs: which of them play in place, and a warning for each that does not.

use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;

use super::shapes::Shape;
use super::slide::Slide;
use super::timing::Timeline;
use crate::deck::paint::bitmap;
use crate::deck::{Clip, limits};
use crate::error::Warning;
use crate::units::Area;

/// `above` is what is drawn after the shape.
pub fn clip(
    shape: &Shape,
    above: &[Option<Area>],
    slide: &Slide,
    timeline: &Timeline,
) -> Result<Option<Clip>, Warning> {
    let refusal = |why: &str| {
        Warning::new("not_played", format!("“{}”没有播放：{why}", shape.name())).slide(slide.number)
    };
    let package = &slide.deck.package;
    let properties = shape.element().find("nvPicPr/nvPr");
    let has = |name| properties.and_then(|properties| properties.search(name));
    let (part, looping) = if has("audioFile").or(has("wavAudioFile")).is_some() {
        return Err(refusal("课件里插入的声音不会进入视频"));
    } else if let Some(video) = has("videoFile").or(has("quickTimeFile")) {
        let sources = [has("media").and_then(|media| media.get(":embed")), video.get(":link")];
        let part = sources.into_iter().flatten().find(|part| package.has(part));
        (part.ok_or_else(|| refusal("视频只是链接，没有存在课件里"))?, false)
    } else if let Some(part) = picture(shape).filter(|part| is_animated(part, slide)) {
        (part, true)
    } else {
        return Ok(None);
    };
    let step = timeline.entrances(&shape.ids, None).first().copied();
    let (Some(area), Some(step)) = (slide.area(shape.frame.bounds()), step) else {
        return Ok(None);
    };
    // Clips are painted over the finished slide, upright and whole, until its end.
    let [a, b, _, d, ..] = shape.frame.place.as_coeffs();
    let crop = shape.element().find("blipFill/srcRect");
    let altered = a < 0.0
        || d < 0.0
        || b.abs() > 0.01
        || crop.is_some_and(|crop| {
            ["l", "t", "r", "b"]
                .iter()
                .any(|key| crop.fraction(key).is_some_and(|cut| cut.abs() > 0.05))
        })
        || above.iter().flatten().any(|other| other.overlaps(area))
        || timeline.state(&shape.ids, None, timeline.clicks) != Some(kurbo::Vec2::ZERO);
    if looping && altered {
        return Err(refusal("动图被遮挡、裁剪、旋转或移走，只显示第一帧"));
    }
    Ok(Some(Clip { part: part.to_owned(), area, step, looping }))
}

/// Whether the shape is one of the GIFs among `clips`.
pub fn is_looped(shape: &Shape, slide: &Slide, clips: &[Clip]) -> bool {
    let own = (picture(shape), slide.area(shape.frame.bounds()));
    clips.iter().any(|clip| clip.looping && own == (Some(&clip.part), Some(clip.area)))
}

fn picture<'a>(shape: &Shape<'a>) -> Option<&'a str> {
    shape.element().get_in("blipFill/blip", ":embed")
}

fn is_animated(part: &str, slide: &Slide) -> bool {
    let package = &slide.deck.package;
    let two_frames = |bytes: Vec<u8>| {
        bitmap::decoder(&bytes).is_ok()
            && GifDecoder::new(Cursor::new(&bytes))
                .is_ok_and(|gif| matches!(gif.into_frames().nth(1), Some(Ok(_))))
    };
    part.ends_with(".gif") && package.bytes(part, limits::PICTURE_BYTES).is_ok_and(two_frames)
}
