//! The stream is ordinary H.264 to decoders and players that have nothing in common.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use image::Rgb;
use zhike::video::{Limits, Preset};

use crate::openh264;
use crate::support::*;

/// With filler data, which is the least usual thing that a stream here can hold.
fn filled() -> Preset {
    Preset { limits: Limits { min_kbps: Some(300), ..Limits::default() }, ..small() }
}

#[test]
fn ffmpeg_and_openh264_decode_the_same_pictures() {
    for preset in [small(), filled()] {
        let mp4 = Mp4::of(&lesson(&preset), &preset);
        let listing = String::from_utf8(mp4.decode("-an -f framehash -hash adler32")).unwrap();
        let lines = listing.lines().filter(|line| !line.starts_with('#'));
        let expected: Vec<_> = lines.map(|line| line.rsplit(' ').next().unwrap()).collect();
        assert_eq!(expected.len(), 480);

        let options = "-an -c copy -bsf h264_mp4toannexb";
        let stream = mp4.decode(&format!("{options} -f h264"));
        let packets = String::from_utf8(mp4.decode(&format!("{options} -f framecrc"))).unwrap();
        let mut rest = stream.as_slice();
        let frames = packets.lines().filter(|line| !line.starts_with('#')).map(|line| {
            let size: usize = line.split(',').nth(4).unwrap().trim().parse().unwrap();
            rest.split_off(..size).unwrap()
        });
        // It holds one picture back, which a further frame pushes out.
        let frames: Vec<_> = frames.collect();
        let mut found = Vec::new();
        openh264::decode(frames.iter().chain(&frames[..1]).copied(), |picture| {
            found.push(format!("{:08x}", adler2::adler32_slice(&picture)))
        });
        assert_eq!((0..480).find(|&frame| found[frame] != expected[frame]), None);
    }
}

const PAGE: &str = r#"<meta charset="utf-8"><video src="用电安全.mp4"><track src="a.vtt" default></video>
<script>
const video = document.querySelector("video");
const event = name => new Promise(done => video.addEventListener(name, done, { once: true }));
const report = result => console.log("RESULT " + JSON.stringify(result) + " END");
video.onerror = () => report({ error: video.error.message });
(async () => {
  await event("loadeddata");
  const canvas = new OffscreenCanvas(640, 360).getContext("2d"), colours = [];
  for (const moment of [18, 11, 14.5, 6]) {
    video.currentTime = moment;
    await event("seeked");
    canvas.drawImage(video, 0, 0);
    colours.push([...canvas.getImageData(600, 200, 1, 1).data.slice(0, 3)]);
  }
  video.playbackRate = 8;
  video.play();
  await event("ended");
  const cues = [...video.textTracks[0].cues].map(cue => cue.getCueAsHTML().textContent);
  report({ colours, cues, duration: video.duration, sound: video.webkitAudioDecodedByteCount });
})();
</script>"#;

#[test]
fn chromium_seeks_plays_to_the_end_and_reads_the_vtt_as_typed() {
    let mp4 = Mp4::of(&lesson(&filled()), &filled());
    let page = mp4.folder.path().join("page.html");
    std::fs::write(&page, PAGE).unwrap();
    std::fs::write(mp4.folder.path().join("a.vtt"), zhike::video::vtt(&awkward_cues())).unwrap();
    let mut chromium = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr"])
        .args(["--allow-file-access-from-files", "--autoplay-policy=no-user-gesture-required"])
        .args(["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"])
        .args(["--no-proxy-server", "--mute-audio", "--disable-dev-shm-usage"])
        .arg(format!("--user-data-dir={}", mp4.folder.path().join("profile").display()))
        .arg(&page)
        .stderr(Stdio::piped())
        .spawn()
        .expect("chromium is installed");
    let log = BufReader::new(chromium.stderr.take().unwrap());
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let result =
            |line: String| Some(line.split_once("RESULT ")?.1.split_once(" END")?.0.to_owned());
        sender.send(log.lines().map_while(Result::ok).find_map(result))
    });
    let result = receiver.recv_timeout(Duration::from_secs(180));
    chromium.kill().unwrap();
    chromium.wait().unwrap();

    let result: serde_json::Value = serde_json::from_str(&result.unwrap().unwrap()).unwrap();
    assert_eq!(result["duration"], 19.2, "{result}");
    assert_eq!(result["cues"], serde_json::json!(AWKWARD));
    assert!(result["sound"].as_u64().unwrap() > 0);
    let colours: [[u8; 3]; 4] = serde_json::from_value(result["colours"].clone()).unwrap();
    for (found, expected) in colours.into_iter().zip([BLUE, WHITE, GREEN, WHITE]) {
        // Its fast conversion to RGB is rough in strong blues.
        assert_colour(&Rgb(found), expected, 12);
    }
}
