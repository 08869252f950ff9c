//! Recordings and clips as phones and recorders save them.

use image::Pixel;
use zhike::error::Fault;
use zhike::media::{self, VideoReader};
use zhike::units::Size;

use crate::support::*;

#[test]
fn common_recordings_keep_their_pitch_length_and_level() {
    let folder = tempfile::tempdir().unwrap();
    for (name, rate, channels) in [
        ("a.wav", 8000, 1),
        ("b.wav", 96_000, 2),
        ("a.mp3", 44_100, 2),
        ("a.m4a", 44_100, 1),
        ("a.flac", 22_050, 2),
        ("a.opus", 48_000, 1),
        ("a.wma", 44_100, 2),
    ] {
        let wave = vec!["0.5*sin(2*PI*440*t)"; channels].join("|");
        let file = make(&folder, name, &format!("-f lavfi -i aevalsrc={wave}:d=1:s={rate}"));
        let samples = media::decode_audio(&file).unwrap();
        assert!(samples.len().abs_diff(48_000) < 4800, "{name}: {}", samples.len());
        assert!((strength(during(&samples, 0.2..0.8), 440.0) - 0.5).abs() < 0.04, "{name}");
        assert_eq!(media::decode_audio_bytes(std::fs::read(&file).unwrap()).unwrap(), samples);
        let probe = media::probe(&file).unwrap();
        assert!(probe.audio && probe.video.is_none() && probe.length.millis().abs_diff(1000) < 100);
    }
}

#[test]
fn resampling_keeps_the_length_and_the_moment_of_every_sample() {
    let output = media::resample(&tone(880.0, 0.5, 0.5), 24_000, 48_000).unwrap();
    let expected = tone(440.0, 1.0, 0.5);
    assert_eq!(output.len(), expected.len());
    assert!(output.iter().zip(expected).take(47_900).skip(100).all(|(a, b)| (a - b).abs() < 1e-3));
    assert_eq!(media::resample(&[0.5; 3], 22_050, 48_000).unwrap().len(), 6);
    assert!(media::resample(&[0.5; 3], 0, 48_000).is_err());
}

#[test]
fn a_phone_video_is_stood_upright_as_ffmpeg_shows_it() {
    let folder = tempfile::tempdir().unwrap();
    let corner = "-f lavfi -i color=0xc81e28:s=40x30:d=0.2,pad=80:60:color=0x1e46d2";
    let plain = std::fs::read(make(&folder, "plain.mp4", corner)).unwrap();
    // The track's matrix is set here, as FFmpeg's option for it differs from version to version.
    let matrix = plain.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
    for (turn, (cosine, sine)) in [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().enumerate() {
        let (mut bytes, file) = (plain.clone(), folder.path().join("turned.mp4"));
        let values = [cosine, sine, 0, -sine, cosine].map(|value: i32| (value << 16).to_be_bytes());
        bytes[matrix..matrix + 20].copy_from_slice(values.as_flattened());
        std::fs::write(&file, bytes).unwrap();
        let shown = make(&folder, &format!("{turn}.png"), "-i turned.mp4 -frames:v 1");
        let shown = image::open(shown).unwrap().into_rgb8();
        let (width, height) = shown.dimensions();
        assert_eq!(width, [80, 60][turn % 2]);
        assert_eq!(media::probe(&file).unwrap().video, Some(Size { width, height }));

        let mut reader = VideoReader::open(&file).unwrap();
        reader.scale_to(Size { width: width / 2, height: height / 2 });
        let picture = reader.next_frame().unwrap().unwrap();
        for (x, y) in [(8, 8), (width - 8, 8), (8, height - 8)] {
            assert_colour(&picture.get_pixel(x / 2, y / 2).to_rgb(), shown.get_pixel(x, y).0, 6);
        }
    }
}

#[test]
fn any_frame_rate_becomes_twenty_five() {
    let folder = tempfile::tempdir().unwrap();
    // Brightness tells the time. The last clip slows from 60 frames a second to 10.
    let uneven = ",select='lt(t,1)+not(mod(n,6))+gt(t,1.95)'";
    for (index, (rate, filter, slack)) in
        [(60, "", 2), (15, "", 5), (60, uneven, 10)].into_iter().enumerate()
    {
        let clock = format!("color=s=32x32:r={rate}:d=2,geq=lum=16+T*86:cb=128:cr=128{filter}");
        let file = make(
            &folder,
            &format!("{index}.mp4"),
            &format!("-f lavfi -i {clock} -fps_mode vfr -qp 0"),
        );
        let mut reader = VideoReader::open(&file).unwrap();
        let mut times = Vec::new();
        while let Some(picture) = reader.next_frame().unwrap() {
            times.push(picture.get_pixel(9, 9)[1]);
        }
        assert_eq!(times.len(), 50, "{index}");
        assert!(
            (0..).zip(&times).all(|(frame, time)| time.abs_diff(frame * 4) <= slack + 1),
            "{times:?}"
        );
    }
}

#[test]
fn both_colour_matrices_and_both_ranges_give_the_same_colour() {
    let folder = tempfile::tempdir().unwrap();
    for (matrix, range) in [("bt709", "tv"), ("bt709", "pc"), ("smpte170m", "tv")] {
        let options = format!(
            "-f lavfi -i color=0x14a046:s=64x64:d=0.1,format=rgb24 -colorspace {matrix} -color_range {range} \
             -vf scale=out_color_matrix={matrix}:out_range={range},format=yuv420p"
        );
        let mut reader =
            VideoReader::open(&make(&folder, &format!("{matrix}{range}.mp4"), &options)).unwrap();
        assert_colour(&reader.next_frame().unwrap().unwrap().get_pixel(9, 9).to_rgb(), GREEN, 4);
    }
}

#[test]
fn damaged_files_give_a_fault_that_names_them_or_what_is_left_of_them() {
    let folder = tempfile::tempdir().unwrap();
    let options = "-f lavfi -i testsrc=s=64x48:d=1 -f lavfi -i sine=d=1 -movflags faststart";
    let (whole, file) =
        (std::fs::read(make(&folder, "a.mp4", options)).unwrap(), folder.path().join("b"));
    let mut random = fastrand::Rng::with_seed(1);
    let mut faults = 0;
    for _ in 0..60 {
        let mut bytes = whole[..random.usize(1..whole.len())].to_vec();
        for _ in 0..8 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        std::fs::write(&file, bytes).unwrap();
        let picture = VideoReader::open(&file).and_then(|mut reader| reader.next_frame().map(drop));
        for error in [picture.err(), media::decode_audio(&file).err()].into_iter().flatten() {
            let fault = Fault::of(&error);
            assert_eq!((fault.code, fault.file.as_ref()), ("bad_media", Some(&file)), "{error}");
            faults += 1;
        }
    }
    assert!((10..110).contains(&faults), "{faults}");
}
