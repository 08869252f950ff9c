//! Source documents, as text and pictures: whatever the format, one flat list of [`Block`]s.

mod docx;
mod markdown;
mod model;
pub(crate) mod numerals;
pub(crate) mod opc;
pub mod pdf;
mod structure;
pub(crate) mod text;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

pub use model::{Block, Document, Picture};

use crate::error::{Fault, Result, Warning};
use crate::store;

const FILE_BYTES: u64 = 200 << 20;
const TEXT_BYTES: usize = 6 << 20;
/// For all the pictures of one document together.
const PICTURE_BYTES: usize = 200 << 20;

/// Reads DOCX, PDF, Markdown or plain text. The format is told from the content.
pub fn read(path: &Path) -> Result<Document> {
    let bytes = store::read(path, FILE_BYTES)?;
    if let Some(fault) = unreadable_format(path, &bytes) {
        return Err(fault.file(path).into());
    }
    let mut reading = Reading { path, blocks: Vec::new(), warnings: Vec::new(), picture_bytes: 0 };
    catch_unwind(AssertUnwindSafe(|| reading.parse(bytes))).unwrap_or_else(|_| {
        Err(Fault::input("bad_document", "文档里有读不懂的内容").hint(SAVE_AS).file(path).into())
    })?;
    if reading.blocks.iter().map(|block| block.text().len()).sum::<usize>() > TEXT_BYTES {
        return Err(reading.too_much_text());
    }
    let (title, blocks) = structure::settle(reading.blocks);
    if blocks.iter().all(|block| matches!(block, Block::Picture(_))) {
        let fault = Fault::input("empty_document", "文档里没有文字")
            .hint("如果内容都是图片，请先用 WPS 的“图片转文字”识别出来");
        return Err(fault.file(path).into());
    }
    let title = title.unwrap_or_else(|| path.file_stem().unwrap_or_default().display().to_string());
    Ok(Document { path: path.to_owned(), title, blocks, warnings: reading.warnings })
}

/// Where `path` really is, if that is a file inside `folder`. The name is judged before the disk is
/// asked, because on Windows even looking at `\\host\share` reaches out to that host.
pub fn inside(folder: &Path, path: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(folder.join(".")).ok()?;
    let path = Some(folder.join(path)).filter(|path| path.starts_with(&folder))?;
    let (folder, path) = (dunce::canonicalize(folder).ok()?, dunce::canonicalize(path).ok()?);
    (path.starts_with(folder) && path.is_file()).then_some(path)
}

const SAVE_AS: &str = "请在 WPS 或 Word 里打开它，选“另存为”，文件类型选“Word 文件（*.docx）”";

fn unreadable_format(path: &Path, bytes: &[u8]) -> Option<Fault> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]).to_lowercase();
    let start = start.trim_start_matches(['\u{FEFF}', ' ', '\r', '\n']);
    let old = |what: &str| Fault::input("old_format", format!("这是{what}，读不了")).hint(SAVE_AS);
    if path.file_name()?.to_string_lossy().starts_with("~$") {
        let fault = Fault::input("lock_file", "这是 WPS 或 Word 打开文档时留下的临时文件");
        Some(fault.hint("请给出名字前面没有 ~$ 的那个文件"))
    } else if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        let stream: Vec<u8> = "EncryptedPackage".bytes().flat_map(|byte| [byte, 0]).collect();
        Some(match bytes.windows(stream.len()).any(|window| window == stream) {
            true => Fault::input("encrypted", "这份文档设了打开密码").hint("请去掉密码后另存一份"),
            false => old("旧版的 .doc 或 .wps 格式"),
        })
    } else if start.starts_with("{\\rtf") {
        Some(old(" RTF 格式"))
    } else if ["<!doctype html", "<html", "<?xml", "mime-version"]
        .iter()
        .any(|s| start.starts_with(s))
    {
        Some(old("网页格式"))
    } else {
        None
    }
}

/// A document while its reader fills it.
struct Reading<'a> {
    path: &'a Path,
    blocks: Vec<Block>,
    warnings: Vec<Warning>,
    picture_bytes: usize,
}

impl Reading<'_> {
    fn parse(&mut self, bytes: Vec<u8>) -> Result<()> {
        if bytes.starts_with(b"PK\x03\x04") {
            return docx::read(bytes, self);
        }
        if bytes.trim_ascii_start().starts_with(b"%PDF-") {
            return pdf::read(bytes, self);
        }
        if bytes.len() > TEXT_BYTES {
            return Err(self.too_much_text());
        }
        let text = store::decode_text(&bytes);
        if text.matches('\0').count() > 8 {
            let fault = Fault::input("not_a_document", "这不是可以读取的文档")
                .hint("可以用 DOCX、PDF、Markdown 和 TXT；图片请先插入到文档里");
            return Err(fault.file(self.path).into());
        }
        let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
        let marked = text.lines().any(|line| line.starts_with("# ") || line.starts_with("## "));
        match marked || extension == "md" || extension == "markdown" {
            true => markdown::read(&text, self),
            false => markdown::read_plain(&text, self),
        }
        Ok(())
    }

    /// `load` gives the picture's file, or the reason why it cannot.
    fn picture(
        &mut self,
        name: &str,
        caption: String,
        load: impl FnOnce() -> Result<Vec<u8>, &'static str>,
    ) {
        let bytes = if self.picture_bytes < PICTURE_BYTES {
            load()
        } else {
            Err("超出了图片总量的上限")
        };
        let picture = bytes.and_then(|bytes| {
            self.picture_bytes += bytes.len();
            Picture::new(bytes, caption).map_err(|_| "不是 PNG、JPEG 等常见格式，或者太大")
        });
        match picture {
            Ok(picture) => self.blocks.extend(picture.map(Block::Picture)),
            Err(why) => {
                let name: String = name.chars().take(60).collect();
                self.warn("picture_skipped", &format!("图片 {name} {why}，没有用到"));
            }
        }
    }

    /// The first few of a kind tell the teacher all that the rest would.
    fn warn(&mut self, code: &str, message: &str) {
        let name = self.path.file_name().unwrap_or_default().display();
        let warning = Warning::new(code, format!("{name}：{message}"));
        let alike = self.warnings.iter().filter(|known| known.code == code).count();
        if alike < 3 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn too_much_text(&self) -> anyhow::Error {
        self.too_large(&format!("的文字超过了 {} MB（约两百万字）的上限", TEXT_BYTES >> 20))
    }

    fn too_large(&self, how: &str) -> anyhow::Error {
        let fault =
            Fault::input("too_large", format!("文档{how}")).hint("请只保留这节课要讲的部分");
        fault.file(self.path).into()
    }
}
