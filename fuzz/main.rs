//! Coverage-guided fuzzing of the parsers that are written here; `scripts/fuzz.sh` runs it. Each
//! target asserts the properties of that parser's seeded test.
//!
//! One program holds all targets, so that the library is instrumented and linked once.

#![no_main]

#[path = "../tests/script/properties.rs"]
mod properties;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use zhike::deck::timing_properties;
use zhike::media::{Yuv, h264};
use zhike::script::{Language, Lexicon, Script, Word};
use zhike::units::{Samples, Size};

struct Target {
    seeds: fn() -> Vec<Vec<u8>>,
    check: fn(&[u8]),
}

static TARGET: LazyLock<Target> = LazyLock::new(|| match setting("ZHIKE_FUZZ_TARGET").as_str() {
    "h264" => Target { seeds: streams, check: |bytes| _ = h264::check_stream(bytes) },
    "timing" => Target { seeds: timings_to_start_from, check: timing },
    "markup" => Target { seeds: marked_scripts, check: |bytes| script(&text(bytes)) },
    "numbers" => Target { seeds: numbered_scripts, check: numbers },
    other => panic!("there is no target {other}"),
});

fuzz_target!(init: sow(), |bytes: &[u8]| (TARGET.check)(bytes));

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; run scripts/fuzz.sh"))
}

fn sow() {
    let corpus = PathBuf::from(setting("ZHIKE_FUZZ_CORPUS"));
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

/// x264's own parameter sets, then the start of a slice of each kind.
fn streams() -> Vec<Vec<u8>> {
    let stream = |(width, height)| {
        let size = Size { width, height };
        let mut encoder =
            h264::Encoder::new(h264::Format { size, quantizer: 23 }, h264::Motion::Still).unwrap();
        let mut stream = encoder.header().to_vec();
        for key in [true, false] {
            stream.extend(encoder.encode(&mut Yuv::new(size), key).unwrap().iter().take(24));
        }
        [stream, encoder.repeat()].concat()
    };
    [(32, 32), (1280, 720)].map(stream).into()
}

fn timings_to_start_from() -> Vec<Vec<u8>> {
    let choices = [1, 0, 16, 0, 0, 1, 0, 24, 3, 8, 0, 2, 1, 5, 5, 1, 1, 2, 0, 0];
    let xml = choices.chunks(10).map(|two| timing_properties::slide(two).into_bytes());
    xml.chain([choices.to_vec()]).collect()
}

/// Changes to XML reach the attributes' values, and changes to choices the order of effects.
fn timing(bytes: &[u8]) {
    match bytes {
        [b'<', ..] => timing_properties::check(bytes),
        _ => timing_properties::check(timing_properties::slide(bytes).as_bytes()),
    };
}

fn marked_scripts() -> Vec<Vec<u8>> {
    let scripts = [
        "## 小结\n- **先断电**，再`灭火`。【停顿2秒】\n【下一步】1. ~~旧~~*新*",
        "六安【读：lu4 an1】的SQL【读：sequel】课【停顿：半分钟】",
        r"$\frac{a}{b}$、$$x^2_i$$、\(\sqrt[3]{\pi}\)、\[\text{m}\cdot s\]",
        "| 甲 | 乙 |\n|--|--|\n> [链接](https://a.b) ![图](a.png) __注意__",
        "Open **the** file.【停顿500毫秒】 It costs $5, or $6.",
    ];
    scripts.map(Vec::from).into()
}

fn numbered_scripts() -> Vec<Vec<u8>> {
    let rows = include_str!("../tests/script/trades.tsv").lines();
    let written =
        rows.filter_map(|row| row.split('\t').find(|cell| cell.contains(char::is_numeric)));
    written
        .chain(["On May 1st, 2024, at 8:30 am, 3/4 paid $1,200.50 (5%)."])
        .map(Vec::from)
        .collect()
}

/// Without markup, so that the whole search goes to numbers, units and signs.
fn numbers(bytes: &[u8]) {
    let text = text(bytes).replace(['【', '`', '\\', '\n'], "");
    if text.contains(char::is_numeric) {
        script(&text);
    }
}

/// A byte that is not UTF-8 stands for one of the pieces that the readers look for.
fn text(bytes: &[u8]) -> String {
    static PIECES: LazyLock<Vec<&str>> =
        LazyLock::new(|| properties::PIECES.split(' ').filter(|piece| piece.len() > 1).collect());
    let piece = |&byte: &u8| PIECES[usize::from(byte) % PIECES.len()];
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|c| [c.valid()].into_iter().chain(c.invalid().iter().map(piece))).collect()
}

fn script(text: &str) {
    let language = if text.is_ascii() { Language::English } else { Language::Chinese };
    properties::check(text, language, &Lexicon::default());
}

/// An uneven voice, whose words follow each other with no gap.
fn timings(script: &Script) -> Vec<Range<Samples>> {
    let time = |now: &mut Samples, word: &Word| {
        let length = word.sounds.len() * (80 + 40 * (word.written.len() % 7));
        let start = std::mem::replace(now, *now + Samples::from_millis(length as u64));
        Some(start..*now)
    };
    script.words().scan(Samples::from_millis(0), time).collect()
}

fn is_han(c: char) -> bool {
    let ranges = [0x3400..=0x4DBF, 0x4E00..=0x9FFF, 0xF900..=0xFAFF, 0x20000..=0x323AF];
    c == '〇' || ranges.iter().any(|range| range.contains(&u32::from(c)))
}
