use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use zhike::error::Exit;
use zhike::services::download::Published;
use zhike::store::Key;

use super::*;

const LENGTH: usize = 100_000;

#[derive(Clone, Copy)]
enum Hub {
    Good,
    /// Hangs up after this many bytes.
    Breaking(usize),
    IgnoringRanges,
    Tampering,
    LoginPage,
    Forbidding,
}

fn content() -> Vec<u8> {
    (0..LENGTH).map(|at| (at % 251) as u8).collect()
}

/// Serves one kind of reply to each request, then the last kind for ever. Returns its address and
/// the offsets that it has been asked for.
fn hub(kinds: &'static [Hub]) -> (String, Arc<Mutex<Vec<usize>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, offsets) = (format!("http://{}", listener.local_addr().unwrap()), Arc::default());
    let seen: Arc<Mutex<Vec<usize>>> = Arc::clone(&offsets);
    std::thread::spawn(move || {
        for (index, mut stream) in listener.incoming().flatten().enumerate() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let range = lines.iter().find_map(|line| line.strip_prefix("range: bytes="));
            let from: usize = range.unwrap().trim_end_matches('-').parse().unwrap();
            seen.lock().unwrap().push(from);
            let kind = kinds[index.min(kinds.len() - 1)];
            let (status, mut body) = match kind {
                Hub::Good | Hub::Breaking(_) => (206, content().split_off(from)),
                Hub::IgnoringRanges => (200, content()),
                Hub::Tampering => (206, vec![7; LENGTH - from]),
                Hub::LoginPage => (200, b"<html>".into()),
                Hub::Forbidding => (403, Vec::new()),
            };
            let head = format!("HTTP/1.1 {status} -\r\nContent-Length: {}\r\n\r\n", body.len());
            if let Hub::Breaking(after) = kind {
                body.truncate(after);
            }
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    (url, offsets)
}

fn download(hubs: &[String], folder: &TempDir) -> Result<()> {
    let (hash, target) = (Key::of_bytes(&content()), folder.path().join("模型/model.onnx"));
    let file =
        Published { title: "模型", path: "a/b", bytes: LENGTH as u64, sha256: hash.as_str() };
    let outcome = file.download(hubs, &target);
    assert!(fs::read(target).ok() == outcome.is_ok().then(content));
    outcome
}

#[test]
fn a_download_goes_on_from_where_it_broke_and_happens_once() {
    let (folder, (url, offsets)) = (folder(), hub(&[Hub::Breaking(30_000)]));
    let hubs = [url];
    download(&hubs, &folder).unwrap();
    download(&hubs, &folder).unwrap();
    assert_eq!(*offsets.lock().unwrap(), [0, 30_000, 60_000, 90_000]);
}

#[test]
fn a_later_run_resumes_even_after_a_login_page() {
    let (folder, (first, _)) = (folder(), hub(&[Hub::Breaking(40_000), Hub::LoginPage]));
    let failure = fault(download(&[first], &folder));
    assert_eq!((failure.code, failure.exit), ("model_unavailable", Exit::Service));
    let (second, offsets) = hub(&[Hub::Good]);
    download(&[second], &folder).unwrap();
    assert_eq!(*offsets.lock().unwrap(), [40_000]);
}

#[test]
fn the_mirror_takes_over_from_a_hub_that_fails_in_any_way() {
    for kinds in [&[Hub::Forbidding], &[Hub::Tampering], &[Hub::LoginPage], &[Hub::Breaking(9)]] {
        for mirror in [&[Hub::Good], &[Hub::IgnoringRanges]] {
            download(&[hub(kinds).0, hub(mirror).0], &folder()).unwrap();
        }
    }
}

#[test]
fn a_file_with_the_wrong_hash_is_never_kept() {
    let failure = fault(download(&[hub(&[Hub::Tampering]).0], &folder()));
    assert!(failure.message.contains("校验"));
}
