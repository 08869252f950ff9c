use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use image::{Rgba, RgbaImage};
use zhike::canvas::Shape;
use zhike::config::{AvatarEngine, AvatarSettings};
use zhike::presenter::{self, Kind};
use zhike::units::Size;

use crate::support::*;

fn chosen(avatar: &str, style: &str) -> AvatarSettings {
    let (avatar, style) = (Some(avatar.into()), Some(style.into()));
    AvatarSettings { avatar, style, ..AvatarSettings::default() }
}

fn portrait(settings: &AvatarSettings, folder: &Path, size: Size, shape: Shape) -> RgbaImage {
    first_frame(presenter(settings, folder).unwrap().perform(&speech(","), size, shape))
}

#[test]
fn every_character_speaks_and_comes_back_to_rest() {
    let folder = folder();
    let mut drawn = presenter::list().unwrap();
    drawn.retain(|avatar| avatar.kind == Kind::Drawn);
    for sex in ["女教师", "男教师"] {
        assert!(drawn.iter().filter(|avatar| avatar.about.contains(sex)).count() >= 2);
    }
    let mut looks = BTreeSet::new();
    for avatar in &drawn {
        let presenter = presenter(&chosen(&avatar.name, ""), folder.path()).unwrap();
        assert!(presenter.check().unwrap().contains(&avatar.name));
        let speech = speech(", ma fu ni xue tong , ba de wu yi shi hao ,");
        let frames = frames(&presenter, &speech).unwrap();
        assert!(moves(&frames), "{}", avatar.name);
        let first = frames[0].as_ref().unwrap();
        // Redrawing only what changed has left no trace.
        assert!(frames.iter().flatten().last() == Some(first), "{}", avatar.name);
        assert!(frames == crate::support::frames(&presenter, &speech).unwrap());
        for picture in frames.iter().flatten() {
            assert!(picture.pixels().all(|Rgba([r, g, b, a])| r.max(g).max(b) <= a));
            assert!(picture[(60, 159)][3] > 250 && picture[(0, 0)][3] == 0);
        }
        looks.insert(first.to_vec());
    }
    assert_eq!(looks.len(), drawn.len());
}

#[test]
fn nothing_changes_outside_the_part_that_is_reported() {
    let folder = folder();
    let presenter = presenter(&AvatarSettings::default(), folder.path()).unwrap();
    let speech = speech(&", ma fu ni xue tong ba de wu yi shi hao ".repeat(2));
    let mut performance = presenter.perform(&speech, SMALL, Shape::Panel).unwrap();
    let mut before = performance.next_frame().unwrap().unwrap().clone();
    let mut smallest = u32::MAX;
    for _ in 0..200 {
        let Some(picture) = performance.next_frame().unwrap().cloned() else { continue };
        let part = performance.changed().unwrap();
        for (x, y, pixel) in picture.enumerate_pixels() {
            let inside = (part.x..part.x + part.width).contains(&x)
                && (part.y..part.y + part.height).contains(&y);
            assert!(inside || *pixel == before[(x, y)]);
        }
        (before, smallest) = (picture, smallest.min(part.width * part.height));
    }
    assert!(smallest < SMALL.width * SMALL.height / 40, "the mouth alone is redrawn");
    assert!(performance.next_frame().unwrap().is_none());
}

#[test]
fn a_circle_is_round_and_a_panel_is_solid() {
    let folder = folder();
    let settings = chosen("song", "backdrop=#ff0000");
    let circle =
        portrait(&settings, folder.path(), Size { width: 100, height: 100 }, Shape::Circle);
    for (x, y, pixel) in circle.enumerate_pixels() {
        let radius = (x as f32 - 49.5).hypot(y as f32 - 49.5);
        assert!(if radius < 49.0 { pixel[3] == 255 } else { radius < 51.0 || pixel[3] == 0 });
    }
    let panel = portrait(&settings, folder.path(), SMALL, Shape::Panel);
    assert!(matches!(panel[(8, 30)].0, [255, ..150, ..150, 255]));
}

#[test]
fn every_part_and_colour_changes_the_picture_and_the_identity() {
    let folder = folder();
    let mut styles: Vec<_> = ["hair", "clothes", "shirt", "accent", "skin", "lips", "frames"]
        .map(|material| format!("glasses=round,{material}=#00ffff"))
        .into();
    for kind in ["hair", "clothes", "glasses", "face"] {
        let parts = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/characters").join(kind);
        let names = fs::read_dir(parts).unwrap().map(|file| file.unwrap().path());
        styles.extend(names.map(|file| format!("{kind}={}", file.file_stem().unwrap().display())));
    }
    let (mut pictures, mut identities) = (BTreeSet::new(), BTreeSet::new());
    for style in &styles {
        let settings = chosen("song", style);
        pictures.insert(portrait(&settings, folder.path(), SMALL, Shape::Corner).into_raw());
        identities.insert(presenter(&settings, folder.path()).unwrap().identity());
    }
    // His own hair, clothes and face give one and the same picture.
    assert_eq!([pictures.len(), identities.len()], [styles.len() - 2; 2]);
}

#[test]
fn a_wrong_choice_is_answered_with_the_right_ones() {
    let folder = folder();
    let hint = |settings| fault(presenter(&settings, folder.path())).hint.unwrap();
    assert!(hint(chosen("nobody", "")).contains("lan、mei"));
    assert!(hint(chosen("lan", "hair=../face/man")).contains("bob"));
    assert!(hint(chosen("lan", "glasses=dark")).contains("none"));
    let duix = AvatarSettings { engine: AvatarEngine::Duix, ..AvatarSettings::default() };
    assert!(hint(duix).contains("zhike avatar add"));
}

fn layer(folder: &Path, name: &str, shapes: &str) {
    let svg =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 160">{shapes}</svg>"#);
    fs::write(folder.join(format!("{name}.svg")), svg).unwrap();
}

#[test]
fn a_school_brings_a_folder_of_layers() {
    let folder = folder();
    let art = folder.path().join("吉祥物");
    fs::create_dir(&art).unwrap();
    let settings = chosen(art.to_str().unwrap(), "clothes=#0000ff");
    let red = RgbaImage::from_pixel(120, 160, Rgba([255, 0, 0, 255]));
    let outside = std::env::temp_dir().join(format!("zhike-outside-{}.png", std::process::id()));
    red.save(&outside).unwrap();
    let linked = format!(r#"<image href="{}" width="120" height="160"/>"#, outside.display());
    let coat =
        r#"<rect class="clothes" fill="currentColor" x="20" y="90" width="80" height="70"/>"#;
    layer(&art, "body", &format!("{linked}{coat}"));
    let face = |x, y| if (30..90).contains(&x) && (20..90).contains(&y) { 255 } else { 0 };
    RgbaImage::from_fn(120, 160, |x, y| Rgba([face(x, y); 4])).save(art.join("head.png")).unwrap();
    layer(&art, "mouth-rest", "");
    assert!(fault(presenter(&settings, folder.path())).message.contains("mouth-a"));

    layer(&art, "mouth-a", r#"<circle cx="60" cy="70" r="9"/>"#);
    let before = presenter(&settings, folder.path()).unwrap();
    let frames = frames(&before, &greeting()).unwrap();
    fs::remove_file(outside).unwrap();
    let first = frames[0].as_ref().unwrap();
    assert_eq!(first[(60, 130)].0, [0, 0, 255, 255]);
    assert_eq!(first[(60, 70)].0, [255; 4]);
    assert_eq!(first[(5, 5)].0, [0; 4], "a linked picture is not loaded");
    assert!(frames.iter().flatten().any(|picture| picture[(60, 70)].0 == [0, 0, 0, 255]));

    layer(&art, "mouth-a", r#"<circle cx="60" cy="70" r="8"/>"#);
    assert_ne!(presenter(&settings, folder.path()).unwrap().identity(), before.identity());
    RgbaImage::new(60, 60).save(art.join("front.png")).unwrap();
    assert!(fault(presenter(&settings, folder.path())).file.unwrap().ends_with("front.png"));
    fs::write(art.join("front.svg"), "<svg").unwrap();
    assert!(fault(presenter(&settings, folder.path())).file.unwrap().ends_with("front.svg"));
}

#[test]
fn a_preview_is_a_picture() {
    let _folder = folder();
    let png = presenter::preview(&chosen("mei", "clothes=#0000ff")).unwrap();
    let sheet = image::load_from_memory(&png).unwrap().into_rgb8();
    assert!(
        sheet.pixels().filter(|pixel| matches!(pixel.0, [..60, ..60, 180..=255])).count() > 100_000
    );
}
