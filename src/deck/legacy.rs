//! The binary formats `.ppt` and `.dps`, which LibreOffice converts if it is installed, and the
//! other files that share their container.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use regex::bytes::Regex;

use super::faults::SAVE_AS;
use super::limits;
use crate::error::{Fault, Result};
use crate::store::{self, Cache, Key};

pub const SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";
const CACHE_KIND: &str = "converted";
const PATIENCE: Duration = Duration::from_secs(300);
/// Keeps LibreOffice from running a deck's macros and from fetching what it links to.
const SETTINGS: &str = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution" oor:op="fuse"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks" oor:op="fuse"><value>true</value></prop>
</item></oor:items>"#;

/// LibreOffice's program, if it is installed.
pub fn libreoffice() -> Option<PathBuf> {
    let searched = env::var_os("PATH").unwrap_or_default();
    let windows = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(env::var_os);
    let usual = windows.map(|programs| Path::new(&programs).join("LibreOffice").join("program"));
    let folders = env::split_paths(&searched)
        .chain(usual)
        .chain(["/Applications/LibreOffice.app/Contents/MacOS".into()]);
    let name = format!("soffice{}", env::consts::EXE_SUFFIX);
    folders
        .map(|folder| folder.join(&name))
        .find(|program| program.is_absolute() && program.is_file())
}

/// The deck as PPTX.
pub fn convert(path: &Path, program: Option<PathBuf>, cache: &Cache) -> Result<Vec<u8>> {
    let bytes = store::read(path, limits::WHOLE_FILE_BYTES)?;
    let has_stream = |name: &str| {
        let utf16: String = name.chars().flat_map(|character| [character, '\0']).collect();
        Regex::new(&utf16).is_ok_and(|name| name.is_match(&bytes))
    };
    if has_stream("EncryptedPackage") || has_stream("EncryptedSummary") {
        let fault = Fault::input("encrypted", "这份课件设了打开密码")
            .hint("请在 WPS 或 PowerPoint 里打开它，去掉密码后另存一份");
        return Err(fault.into());
    }
    if !has_stream("PowerPoint Document") {
        let fault = Fault::input("not_a_deck", "这不是演示文稿，而是旧版的文字或表格文档")
            .hint("文字文档请另存为 .docx，再用 zhike lite --from");
        return Err(fault.into());
    }
    let key = Key::of_bytes(&bytes);
    if let Some(converted) = cache.get(CACHE_KIND, &key) {
        return Ok(converted);
    }
    let refusal = |why| {
        Fault::input("old_format", format!("这是旧版的 .ppt 或 .dps 格式，{why}")).hint(SAVE_AS)
    };
    let program =
        program.ok_or_else(|| refusal("改扩展名并不能转换它，这台电脑也没有装 LibreOffice"))?;
    let converted = run(&program, &bytes)?.ok_or_else(|| refusal("LibreOffice 没能转换它"))?;
    cache.put(CACHE_KIND, &key, &converted)?;
    Ok(converted)
}

/// A profile of its own lets the conversion run while LibreOffice is open.
fn run(program: &Path, deck: &[u8]) -> Result<Option<Vec<u8>>> {
    let folder = tempfile::tempdir()?;
    let profile = folder.path().join("profile");
    store::write(&profile.join("user").join("registrymodifications.xcu"), SETTINGS.as_bytes())?;
    store::write(&folder.path().join("deck.ppt"), deck)?;
    let Ok(profile) = reqwest::Url::from_file_path(profile) else { return Ok(None) };
    let child = Command::new(program)
        .arg(format!("-env:UserInstallation={profile}"))
        .args(["--headless", "--convert-to", "pptx", "--outdir", ".", "deck.ppt"])
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let (Ok(mut child), start) = (child, Instant::now()) else { return Ok(None) };
    while child.try_wait()?.is_none() {
        if start.elapsed() > PATIENCE {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        thread::sleep(Duration::from_millis(50));
    }
    Ok(fs::read(folder.path().join("deck.pptx")).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_libreoffice_the_message_says_how_to_save_as_pptx() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("改了名.pptx");
        let stream: Vec<u8> = "PowerPoint Document".bytes().flat_map(|byte| [byte, 0]).collect();
        fs::write(&path, [SIGNATURE, &stream].concat()).unwrap();
        let fault = Fault::of(&convert(&path, None, &Cache::new(folder.path())).unwrap_err());
        assert_eq!(fault.code, "old_format");
        assert!(fault.message.contains(".ppt 或 .dps") && fault.hint.unwrap().contains("另存为"));
    }
}
