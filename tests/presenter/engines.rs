//! The Duix engine against its double.

use std::fs;
use std::time::Duration;

use tempfile::TempDir;
use zhike::config::{AvatarEngine, AvatarSettings};
use zhike::error::{Exit, Result};
use zhike::presenter::Presenter;

use crate::duix::{Duix, Fate};
use crate::support::*;

pub struct School {
    pub folder: TempDir,
    pub duix: Duix,
    pub settings: AvatarSettings,
}

impl School {
    pub fn new(fates: &[Fate]) -> Self {
        let folder = folder();
        let duix = Duix::start(&folder.path().join("duix_avatar_data"));
        duix.plan(fates);
        let settings = AvatarSettings {
            engine: AvatarEngine::Duix,
            avatar: footage(folder.path(), "gray").to_str().map(Into::into),
            url: Some(duix.url.clone()),
            folder: Some(duix.root.clone()),
            ..AvatarSettings::default()
        };
        Self { folder, duix, settings }
    }

    /// As a new run would make it.
    pub fn presenter(&self) -> Presenter {
        presenter(&self.settings, self.folder.path()).unwrap()
    }

    fn impatient(&self, millis: u64) -> Presenter {
        let patience = Some(Duration::from_millis(millis));
        presenter(&AvatarSettings { patience, ..self.settings.clone() }, self.folder.path())
            .unwrap()
    }

    fn run(&self) -> Result<()> {
        assert!(moves(&frames(&self.presenter(), &greeting())?));
        Ok(())
    }

    fn stall(&self) {
        let impatient = self.impatient(200);
        let fault = fault(frames(&impatient, &greeting()));
        assert_eq!((fault.code, fault.exit), ("avatar_stalled", Exit::Service));
        assert!(fault.message.contains("20%") && fault.hint.unwrap().contains("重启"));
    }
}

#[test]
fn a_busy_service_is_waited_for_and_a_clip_is_made_once() {
    let mut school = School::new(&[]);
    assert!(school.presenter().check().unwrap().contains("Duix"));
    school.duix.be_busy(3);
    school.run().unwrap();
    school.settings.style = Some("zoom=1.2".into());
    school.run().unwrap();
    assert_eq!((school.duix.accepted().len(), school.duix.files_left()), (1, 0));

    for entry in fs::read_dir(school.folder.path().join("cache/presenter")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "mp4") {
            fs::write(&path, &fs::read(&path).unwrap()[..2000]).unwrap();
        }
    }
    school.run().unwrap();
    assert_eq!(school.duix.accepted().len(), 2, "a damaged clip is made again");
}

#[test]
fn a_service_that_stays_busy_is_given_up() {
    let school = School::new(&[]);
    school.duix.be_busy(u32::MAX);
    let impatient = school.impatient(50);
    assert_eq!(fault(frames(&impatient, &greeting())).code, "avatar_busy");
    assert_eq!(school.duix.files_left(), 0);
}

#[test]
fn a_job_that_stays_at_20_percent_is_picked_up_by_the_next_run() {
    let school = School::new(&[Fate::Succeeds, Fate::Stalls]);
    let earlier = speech(", da jia hao ,");
    frames(&school.presenter(), &earlier).unwrap();
    school.stall();
    school.duix.unstick();
    frames(&school.presenter(), &earlier).unwrap();
    school.run().unwrap();
    assert_eq!(school.duix.accepted().len(), 2, "neither slide was submitted again");
}

#[test]
fn a_stalled_job_is_submitted_again_after_a_restart() {
    let school = School::new(&[Fate::Stalls]);
    school.stall();
    school.duix.restart();
    school.run().unwrap();
    assert_eq!((school.duix.accepted().len(), school.duix.files_left()), (2, 0));
}

#[test]
fn a_job_that_the_service_forgets_is_submitted_again_once() {
    let school = School::new(&[Fate::Restarts; 3]);
    assert_eq!(fault(school.run()).code, "avatar_lost");
    assert_eq!(school.duix.accepted().len(), 2);
    school.run().unwrap();
    assert_eq!((school.duix.accepted().len(), school.duix.files_left()), (4, 0));
}

#[test]
fn a_result_that_was_never_told_is_found_in_the_folder() {
    let school = School::new(&[Fate::Untold]);
    school.run().unwrap();
    assert_eq!(school.duix.accepted().len(), 1);
}

#[test]
fn a_failed_job_or_a_short_clip_is_an_error_and_is_not_kept() {
    let school = School::new(&[Fate::Fails, Fate::Short]);
    assert!(fault(school.run()).message.contains("未检测到人脸"));
    assert!(fault(school.run()).message.contains("只有 0.5 秒"));
    school.run().unwrap();
    assert_eq!((school.duix.accepted().len(), school.duix.files_left()), (3, 0));
}

#[test]
fn more_than_a_minute_goes_in_pieces_cut_at_pauses() {
    let school = School::new(&[]);
    let speech = speech(&format!(", {}", "yi er san si wu liu qi ba jiu shi , ".repeat(25)));
    let frames = frames(&school.presenter(), &speech).unwrap();
    let [first, second] = school.duix.accepted()[..] else { panic!("there should be two pieces") };
    assert!(first <= 60.0 && (first + second - speech.samples.len() as f64 / 48e3).abs() < 0.04);
    let cut = (first * 48e3) as usize;
    assert!(speech.samples[cut - 4800..cut + 4800].iter().all(|&sample| sample == 0.0));

    // The double's mouth is red wherever there is sound, before the cut and after it.
    let mut shown = None;
    for (frame, samples) in frames.iter().zip(speech.samples.chunks(1920)) {
        shown = frame.as_ref().or(shown);
        let red = shown.unwrap().pixels().filter(|pixel| pixel[0] > 180 && pixel[1] < 90).count();
        match samples.iter().filter(|&&sample| sample != 0.0).count() {
            0 => assert!(red < 80, "{red}"),
            1900.. => assert!(red > 80, "{red}"),
            _ => {}
        }
    }
}

#[test]
fn check_names_what_is_missing() {
    let mut school = School::new(&[]);
    school.settings.folder = Some(school.folder.path().join("elsewhere"));
    assert_eq!(fault(school.presenter().check()).code, "avatar_folder");
    assert_eq!(fault(school.run()).code, "avatar_folder");
    school.settings.url = Some(format!("{}/another-service", school.duix.url));
    assert!(fault(school.presenter().check()).hint.unwrap().contains("8383"));
}
