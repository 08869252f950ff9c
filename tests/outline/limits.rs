//! Small PDFs that would unpack to more than the limits, given to the real program with little
//! memory and two seconds of processor time.

use std::io::Write;
use std::process::Command;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use weezl::BitOrder;
use weezl::encode::Encoder;

use crate::Folder;

const MB: usize = 1 << 20;
const WORDS: &[u8] = b"BT /F 12 Tf 20 100 Td (Switch off the power first.) Tj ET\n";

fn flate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Raw Deflate for so many megabytes of spaces, with no end: one block, again and again.
fn spaces(megabytes: usize) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&vec![b' '; MB]).unwrap();
    encoder.flush().unwrap();
    encoder.get_ref()[2..].repeat(megabytes)
}

fn lzw(bytes: &[u8]) -> Vec<u8> {
    Encoder::with_tiff_size_switch(BitOrder::Msb, 8).encode(bytes).unwrap()
}

fn stream(keys: &str, data: &[u8]) -> Vec<u8> {
    let head = format!("<<{keys}/Length {}>>stream\n", data.len());
    [head.as_bytes(), data, b"\nendstream"].concat()
}

/// One page; `streams` are the objects from 4 on. With no table, the parser searches for them.
fn pdf(contents: &str, streams: &[Vec<u8>]) -> Vec<u8> {
    let font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    let page = format!(
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Resources{font}/Contents[{contents}]>>"
    );
    let tree = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>", &page];
    let mut file = b"%PDF-1.7\n".to_vec();
    for (number, object) in (1..).zip(tree.map(Vec::from).iter().chain(streams)) {
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    [file, b"trailer\n<</Root 1 0 R>>\n".to_vec()].concat()
}

fn page(keys: &str, content: &[u8]) -> Vec<u8> {
    pdf("4 0 R", &[stream(keys, content)])
}

#[test]
fn a_pdf_that_unpacks_past_the_limits_is_refused_as_document_and_as_deck() {
    let (huge, runs) = (spaces(1000), [129, b' '].repeat(3 * MB));
    let beside = |keys: &str| pdf("4 0 R", &[stream("", WORDS), stream(keys, &huge)]);
    let table = stream("/Type/XRef/Size 9/W[1 2 1]/Filter/FlateDecode", &huge);
    let table = [b"%PDF-1.7\n1 0 obj\n", &table[..], b"\nendobj\nstartxref\n9\n%%EOF"].concat();
    let inline = [b"BI /W 9 /H 9 /BPC 8 /CS /G /F /Fl ID ", &huge[..], b"\nEI\n"].concat();
    let rows: Vec<u8> = runs.chunks(1000).flat_map(|row| [&[0], row].concat()).collect();
    let hex: String = flate(&huge).iter().map(|byte| format!("{byte:02x}")).collect();
    let one = "一段内容解压后超过了 256 MB";
    for (name, file, cause) in [
        ("flate", page("/Filter/FlateDecode", &[&[0x78, 0x9c], &huge[..]].concat()), one),
        ("lzw", page("/Filter/LZWDecode", &lzw(&vec![b' '; 257 * MB])), one),
        ("runs", page("/Filter[/FlateDecode/RunLengthDecode]", &flate(&runs)), one),
        ("chain", page("/Filter[/ASCIIHexDecode/FlateDecode/FlateDecode]", hex.as_bytes()), one),
        (
            "predictor",
            page("/Filter[/Fl/RL]/DecodeParms[<</Predictor 12/Columns 1000>>null]", &flate(&rows)),
            one,
        ),
        (
            "reference",
            pdf("4 0 R", &[stream("/Filter 5 0 R", &huge), b"/FlateDecode".to_vec()]),
            one,
        ),
        ("objects", beside("/Type/ObjStm/N 1/First 4/Filter/FlateDecode"), one),
        ("table", table, one),
        ("picture", beside("/Subtype/Image/Width 9/Height 9/Filter/FlateDecode"), one),
        ("inline", page("", &inline), one),
        ("pixels", beside("/Subtype/Image/Width 20000/Height 20000"), "12000 万像素"),
        ("many", pdf("", &vec![stream("/Filter/Fl", &spaces(100)); 9]), "合计超过了 512 MB"),
        ("repeated", pdf(&"4 0 R ".repeat(999), &[stream("/Filter/Fl", &spaces(9))]), "合计"),
    ] {
        let folder = Folder::new();
        let file = folder.file("a.pdf", file);
        for source in ["--from", "--ppt"] {
            let output = Command::new("bash")
                .args([
                    "-c",
                    "ulimit -d 200000 -t 2; exec \"$@\"",
                    "-",
                    env!("CARGO_BIN_EXE_zhike"),
                ])
                .args(["lite", "课", "--until", "slides", "--json", source])
                .arg(&file)
                .current_dir(folder.path(""))
                .env("XDG_CONFIG_HOME", folder.path("config"))
                .env("XDG_CACHE_HOME", folder.path("cache"))
                .output()
                .unwrap();
            let reply = String::from_utf8_lossy(&output.stdout);
            assert!(
                output.status.code() == Some(3) && reply.contains(cause),
                "{name} {source}: {output:?}"
            );
        }
    }
}

#[test]
fn the_same_filters_are_read_within_the_limits() {
    let runs = [&[WORDS.len() as u8 - 1], WORDS, &[129, b' ', 128]].concat();
    for (filters, content) in [("/LZW", lzw(WORDS)), ("[/Fl/LZW/RL]", flate(&lzw(&runs)))] {
        let file = page(&format!("/Filter{filters}"), &content);
        let document = zhike::documents::read(&Folder::new().file("a.pdf", file)).unwrap();
        assert_eq!(document.blocks[0].text(), "Switch off the power first.");
    }
}
