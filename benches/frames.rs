//! Deck to PNG frames at 1080 lines, in CPU seconds, against `soffice` and `pdftoppm`; and the peak
//! memory for a deck of 300 slides that each have a photograph of their own.
//!
//! `scripts/bench.sh --bench frames [--ours] DECK.pptx...`
//!
//! Each deck is drawn by a process of its own, so that unpacking the fonts is counted every time.

#[allow(dead_code)]
#[path = "../tests/render/decks.rs"]
mod decks;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use image::{ImageFormat, RgbImage};
use zhike::deck::{Deck, View, png};
use zhike::store::{self, Cache};
use zhike::units::Size;

/// The CPU seconds of all finished child processes.
#[cfg(unix)]
fn children_seconds() -> f64 {
    // SAFETY: `rusage` is plain integers, and `getrusage` only writes to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum()
}

#[cfg(not(unix))]
fn children_seconds() -> f64 {
    f64::NAN
}

/// A command's CPU seconds and output.
fn timed(command: &mut Command) -> Result<(f64, String)> {
    let before = children_seconds();
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok((children_seconds() - before, String::from_utf8(output.stdout)?.trim().into()))
}

fn draw(deck: &Path, folder: &Path) -> Result<()> {
    let deck = Deck::open(deck, &Cache::new(folder))?;
    let size = Size { width: 1080 * deck.size().width / deck.size().height, height: 1080 };
    for page in deck.pages() {
        let image = deck.draw(page, View::Whole, size)?.image;
        store::write(&folder.join(page.number.stem()), &png(&image)?)?;
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("?");
    println!("{} slides, peak {}", deck.pages().len(), peak.trim());
    Ok(())
}

fn ours(deck: &Path) -> Result<(f64, String)> {
    let folder = tempfile::tempdir()?;
    timed(Command::new(std::env::current_exe()?).arg("--draw").args([deck, folder.path()]))
}

fn theirs(deck: &Path, folder: &Path) -> Result<f64> {
    std::fs::copy(deck, folder.join("deck.pptx"))?;
    let profile = format!("-env:UserInstallation=file://{}/profile", folder.display());
    let convert = [&profile, "--headless", "--convert-to", "pdf", "deck.pptx"];
    let draw = ["-png", "-scale-to-y", "1080", "-scale-to-x", "-1", "deck.pdf", "slide"];
    Ok(timed(Command::new("soffice").args(convert).current_dir(folder))?.0
        + timed(Command::new("pdftoppm").args(draw).current_dir(folder))?.0)
}

fn long_deck() -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let photograph = RgbImage::from_fn(3000, 2000, |x, y| {
        [(x / 12) as u8, (y / 8) as u8, random.u8(..40)].into()
    });
    let photograph = decks::encoded(photograph, ImageFormat::Jpeg);
    let draft = (0..300).fold(decks::Draft::default(), |draft, slide| {
        let name = format!("{slide}.jpg");
        let words = decks::text(
            3,
            [20, 20, 440, 200],
            &["使用大功率电器之前，要先看清插座的额定电流。"; 6],
        );
        draft.slide(&(decks::picture(2, [0, 0, 480, 270], &name) + &words)).with(
            "image",
            &name,
            photograph.clone(),
        )
    });
    draft.bytes()
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, deck, folder] = &arguments[..]
        && flag == "--draw"
    {
        return draw(deck.as_ref(), folder.as_ref());
    }
    let decks: Vec<PathBuf> =
        arguments.iter().filter(|a| !a.starts_with("--")).map(Into::into).collect();
    let folder = tempfile::tempdir()?;
    let compared = !arguments.iter().any(|argument| argument == "--ours");
    if let Some(first) = decks.first().filter(|_| compared) {
        // LibreOffice's first start builds its profile, which is not counted.
        theirs(first, folder.path())?;
    }
    let (mut our_total, mut their_total) = (0.0, 0.0);
    for deck in &decks {
        let (seconds, summary) = ours(deck)?;
        let baseline = if compared { theirs(deck, folder.path())? } else { f64::NAN };
        println!("{}: {summary}, {seconds:.2} s, LibreOffice {baseline:.2} s", deck.display());
        (our_total, their_total) = (our_total + seconds, their_total + baseline);
    }
    println!(
        "all: {our_total:.2} s, LibreOffice {their_total:.2} s, {:.1} times less",
        their_total / our_total
    );

    let (path, bytes) = (folder.path().join("long.pptx"), long_deck());
    store::write(&path, &bytes)?;
    let (seconds, summary) = ours(&path)?;
    println!("a deck of {} MB: {summary}, {seconds:.2} s", bytes.len() >> 20);
    Ok(())
}
