//! The parts of a film that are not slides: its title card, and opening and closing clips.

use std::path::Path;

use image::{Rgba, RgbaImage};

use super::backdrop::backdrop;
use super::clips::{Footage, Playing, When};
use super::lettering::WHITE;
use super::{Preset, Segment, Shot, Sound, encode_picture, encode_sound, paint};
use crate::canvas::{self, Face, Stage};
use crate::error::Result;
use crate::media::Source;
use crate::units::{Area, Frames, SAMPLE_RATE, Size};

const PALE: [u8; 3] = [214, 224, 240];
const GOLD: Rgba<u8> = Rgba([232, 186, 98, 255]);
/// The share of the frame's width that a line may take.
const MEASURE: f32 = 0.8;

/// A school's own opening or closing clip, fitted to the frame and as loud as the lesson.
pub fn bookend(clip: &Path, label: bool, preset: &Preset) -> Result<(Sound, Segment)> {
    let source = Source::File(clip.to_owned());
    let Footage { size, sound, .. } = Footage::read(&source)?;
    let size = size.ok_or_else(|| source.fault("文件里没有画面"))?;
    let sound = encode_sound(sound, preset)?;
    let stage = Stage::plan(preset.size(), size, &[], false, None);
    let (width, height) = (stage.slide.width, stage.slide.height);
    let black = |_| Ok(RgbaImage::from_pixel(width, height, Rgba([0, 0, 0, 255])));
    // Its last picture stays through the padding.
    let clips =
        [Playing { source, area: Area::WHOLE, when: When::Once(Frames(0)..sound.length()) }];
    let shot = Shot { clips: &clips, label, ..Shot::still(sound.length(), &black) };
    Ok((sound, encode_picture(shot, &stage, preset)?))
}

/// A silent card for the preset's `title_seconds`, with `lines` (teacher, school) under the title.
pub fn title_card(
    title: &str,
    lines: &[&str],
    label: bool,
    preset: &Preset,
) -> Result<(Sound, Segment)> {
    let sound = encode_sound(vec![0.0; (preset.title_seconds * SAMPLE_RATE) as usize], preset)?;
    let stage = Stage::plan(preset.size(), preset.size(), &[], false, None);
    let card = |_| Ok(card(title, lines, preset.size()));
    let shot = Shot { label, ..Shot::still(sound.length(), &card) };
    Ok((sound, encode_picture(shot, &stage, preset)?))
}

fn card(title: &str, lines: &[&str], frame: Size) -> RgbaImage {
    let (unit, measure) = (frame.height.min(frame.width) as f32, frame.width as f32 * MEASURE);
    let width = |text: &str, face, size| canvas::text_width(text, face, size).max(1.0);
    let title = title.replace(char::is_control, " ");
    let title = match width(&title, Face::SansBold, unit * 0.075) > measure {
        true => halves(&title),
        false => vec![title.as_str()],
    };
    let widest = title.iter().map(|line| width(line, Face::SansBold, 1.0)).fold(1.0, f32::max);
    let size = (unit * 0.095).min(measure / widest);

    let mut rows: Vec<_> =
        title.iter().map(|line| canvas::draw_text(line, Face::SansBold, size, WHITE)).collect();
    let gap = RgbaImage::new(1, (unit * 0.035) as u32);
    let rule = RgbaImage::from_pixel((unit * 0.11) as u32, (unit * 0.006).ceil() as u32, GOLD);
    rows.extend([gap.clone(), rule, gap]);
    for line in lines.iter().filter(|line| !line.trim().is_empty()) {
        let size = (unit * 0.044).min(measure / width(line, Face::Sans, 1.0));
        rows.push(canvas::draw_text(&line.replace(char::is_control, " "), Face::Sans, size, PALE));
    }

    let mut card = backdrop(frame);
    let mut y = frame.height.saturating_sub(rows.iter().map(RgbaImage::height).sum()) / 2;
    for row in &mut rows {
        paint::premultiply(row);
        let place = paint::placed(row, frame.width.saturating_sub(row.width()) / 2, y);
        paint::over(&mut card, paint::whole(frame), row, place);
        y += row.height();
    }
    card
}

/// Two lines, broken where a line may break near the middle, and by choice after punctuation.
fn halves(title: &str) -> Vec<&str> {
    let cost = |&at: &usize| {
        let natural = title[..at].ends_with(['：', '，', '—', '、', ' ', ':', '》']);
        at.abs_diff(title.len() / 2) + if natural { 0 } else { title.len() / 5 }
    };
    let breaks = unicode_linebreak::linebreaks(title).map(|(at, _)| at);
    let (first, second) = title.split_at(breaks.min_by_key(cost).unwrap_or(0));
    [first.trim(), second.trim()].into_iter().filter(|line| !line.is_empty()).collect()
}
