//! The `command` engine against programs that behave as the real ones do, well and badly.

use std::path::Path;
use std::sync::RwLock;
use std::time::Duration;
use std::{fs, thread};

use zhike::config::{AvatarEngine, AvatarSettings};
use zhike::error::Exit;

use crate::support::*;

/// `end_children` ends every test's programs, so its test runs alone.
pub static PROGRAMS: RwLock<()> = RwLock::new(());

fn settings(folder: &Path, command: &[&str]) -> AvatarSettings {
    let checkout = folder.join("数字人 程序");
    fs::create_dir_all(&checkout).unwrap();
    AvatarSettings {
        engine: AvatarEngine::Command,
        avatar: footage(folder, "gray").to_str().map(Into::into),
        folder: Some(checkout),
        command: command.iter().map(|&argument| argument.into()).collect(),
        ..AvatarSettings::default()
    }
}

pub fn ready(folder: &Path, name: &str) -> AvatarSettings {
    let settings = settings(folder, &[name, "python3"]);
    assert_eq!(fault(presenter(&settings, folder).unwrap().check()).code, "avatar_folder");
    for file in [
        "inference.py",
        "scripts/inference.py",
        "models/musetalkV15/unet.pth",
        "models/musetalkV15/musetalk.json",
        "configs/unet/stage2_512.yaml",
        "checkpoints/latentsync_unet.pt",
    ] {
        let file = settings.folder.as_ref().unwrap().join(file);
        zhike::store::write(&file, include_bytes!("../doubles/lip_sync.py")).unwrap();
    }
    settings
}

fn python(folder: &Path, code: &str) -> AvatarSettings {
    let code = format!("import subprocess, sys, time\n{code}");
    settings(folder, &["python3", "-c", &code, "{audio}", "{output}", "$(id) & a;b"])
}

fn scratch_is_gone(settings: &AvatarSettings) -> bool {
    let mut entries = fs::read_dir(settings.folder.as_ref().unwrap()).unwrap();
    entries.all(|entry| !entry.unwrap().file_name().to_string_lossy().starts_with("zhike-"))
}

#[test]
fn each_ready_setting_makes_a_moving_clip_from_an_awkward_folder() {
    let (folder, _shared) = (folder(), PROGRAMS.read());
    for name in ["musetalk", "SadTalker", "latentsync"] {
        let here = folder.path().join(name);
        let settings = ready(&here, name);
        let presenter = presenter(&settings, &here).unwrap();
        assert!(presenter.check().unwrap().contains(name));
        assert!(moves(&frames(&presenter, &greeting()).unwrap()), "{name}");
        assert!(scratch_is_gone(&settings));
        fs::remove_dir_all(settings.folder.unwrap()).unwrap();
        assert!(frames(&presenter, &greeting()).is_ok(), "the clip is in the cache");
    }
}

#[test]
fn a_program_is_judged_by_its_clip_and_not_by_its_exit_code() {
    let (folder, _shared) = (folder(), PROGRAMS.read());
    let clip = |seconds| {
        format!(
            "subprocess.run(['ffmpeg', '-v', 'error', '-f', 'lavfi', \
             '-i', 'testsrc=s=64x64:d={seconds}', sys.argv[2]])"
        )
    };
    for (code, cause) in [
        ("print('no face in', sys.argv[3])".into(), "最后的输出是：no face in $(id) & a;b"),
        ("sys.exit(3)".into(), "没有写出视频。python3 的退出码是 3"),
        ("open(sys.argv[2], 'w').write('x')".into(), "打不开"),
        (clip(0.4), "只有 0.4 秒"),
    ] {
        let presenter = presenter(&python(folder.path(), &code), folder.path()).unwrap();
        for _ in 0..2 {
            let fault = fault(frames(&presenter, &greeting()));
            assert_eq!((fault.code, fault.exit), ("avatar_bad_clip", Exit::Service));
            assert!(fault.message.contains(cause), "{fault:?}");
        }
    }
    let crashing = python(folder.path(), &format!("{}\nsys.exit(1)", clip(2.0)));
    assert!(moves(&frames(&presenter(&crashing, folder.path()).unwrap(), &greeting()).unwrap()));
}

#[test]
fn a_wrong_command_is_refused_before_any_work() {
    let folder = folder();
    let make = |command| presenter(&settings(folder.path(), command), folder.path());
    for command in [&[][..], &["python3 run.py {audio} {output}"], &["python3", "{audio}"]] {
        assert!(fault(make(command)).hint.unwrap().contains("musetalk"));
    }
    let absent = make(&["./absent", "{audio}", "{output}"]).unwrap();
    assert_eq!(fault(absent.check()).code, "avatar_program");
}

/// The program starts a helper, which holds a file locked for as long as it lives.
#[cfg(unix)]
#[test]
fn a_program_is_ended_with_its_helpers_on_a_timeout_or_an_interruption() {
    let (folder, _alone) = (folder(), PROGRAMS.write());
    let helper = "import fcntl, time; held = open('held', 'w'); fcntl.flock(held, fcntl.LOCK_EX); \
                  open('started', 'w'); time.sleep(600)";
    let settings =
        python(folder.path(), &format!("subprocess.run([sys.executable, '-c', {helper:?}])"));
    let checkout = settings.folder.as_ref().unwrap();
    let patient = presenter(&settings, folder.path()).unwrap();
    thread::scope(|scope| {
        let work = scope.spawn(|| frames(&patient, &greeting()));
        while !checkout.join("started").exists() && !work.is_finished() {
            thread::sleep(Duration::from_millis(20));
        }
        zhike::presenter::end_children();
        assert_eq!(fault(work.join().unwrap()).exit, Exit::Interrupted);
    });
    let helper_has_ended = || fs::File::open(checkout.join("held")).unwrap().lock().unwrap();
    helper_has_ended();

    let brief = AvatarSettings { patience: Some(Duration::from_millis(100)), ..settings.clone() };
    let impatient = presenter(&brief, folder.path()).unwrap();
    assert_eq!(fault(frames(&impatient, &greeting())).code, "avatar_stalled");
    helper_has_ended();
    assert!(scratch_is_gone(&settings));
}
