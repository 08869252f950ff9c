//! What the steps of one run share, and the rules by which they touch editable files.

use std::fs;
use std::path::{Path, PathBuf};

use super::record::Record;
use super::stamp::{self, Hashes, Stamp};
use super::status::Survey;
use super::{Mode, Phase, Redone, Request, Source, Summary, report};
use crate::config::{Layer, Settings};
use crate::deck::write::Side;
use crate::error::{Fault, Result, Warning};
use crate::services::chat::Chat;
use crate::store::{self, Cache, Key, Lesson, Pending, io_fault};

pub struct Job<'a> {
    pub lesson: &'a Lesson,
    pub request: &'a Request,
    pub record: Record,
    pub settings: Settings,
    pub cache: Cache,
    pub summary: Summary,
    pub redone: Redone,
    /// The teacher's deck that the lesson was last made from.
    pub last_deck: Option<PathBuf>,
    /// The files that the current phase has read or written.
    seen: Hashes,
}

impl<'a> Job<'a> {
    /// Joins the request to what the lesson has saved. Nothing is saved until a step has shown
    /// that the request is sound, so a mistyped path never replaces a good source.
    pub fn start(request: &'a Request) -> Result<Self> {
        let lesson = &request.lesson;
        let mut record = Record::load(lesson)?;
        if record.topic != lesson.topic {
            adopt_renamed_folder(lesson, &mut record)?;
        }
        for name in &request.unset {
            record.options.remove(&Layer::name(name)?);
        }
        let settings = Settings::resolve(&request.flags, &record.options)?;
        record.options.cover(&request.flags.shareable());
        record.mode = request.mode.unwrap_or(record.mode);
        let last_deck = record.source.deck.clone();
        if request.source != Source::default() {
            record.source = request.source.clone();
        }
        if record.mode == Mode::Basic && record.source.deck.is_none() {
            let fault = Fault::usage("deck_needed", "basic 需要老师自己的课件");
            return Err(fault.hint("请加上 --ppt 课件.pptx；没有课件就用 zhike lite").into());
        }
        let (summary, redone, seen) = Default::default();
        Ok(Self {
            lesson,
            request,
            record,
            settings,
            cache: lesson.cache(),
            summary,
            redone,
            last_deck,
            seen,
        })
    }

    pub fn save(&self) -> Result<()> {
        self.record.save(self.lesson)
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            if !self.summary.warnings.contains(&warning) {
                self.summary.warnings.push(warning);
            }
        }
    }

    pub fn chat(&self) -> Result<Option<Chat>> {
        self.settings.chat()?.map(|settings| Chat::new(&settings, self.cache.clone())).transpose()
    }

    /// Notes that this phase depends on `path`. Called before the file is read, so that an edit
    /// made during the run is noticed by the next one.
    pub fn watch(&mut self, path: &Path) -> Option<Key> {
        let key = stamp::content(path);
        self.seen.insert(stamp::stored_name(self.lesson, path), key.clone());
        key
    }

    /// Watches a file that the run cannot do without.
    pub fn require(&mut self, path: &Path) -> Result<Option<Key>> {
        fs::metadata(path).map_err(|error| io_fault(path, &error))?;
        Ok(self.watch(path))
    }

    /// Lists a file in the result.
    pub fn offer(&mut self, name: &str, path: &Path) {
        self.summary.files.insert(name.to_owned(), stamp::stored_name(self.lesson, path));
    }

    /// Begins a file of `final/`. It is made in the cache, so that not even a killed run leaves a
    /// part of one there.
    pub fn stage(&self, name: &str) -> Result<Pending> {
        Pending::staged_in(&self.lesson.cache_folder(), &self.lesson.finished(name))
    }

    /// Puts a staged file in its place, and lists it in the result. One that is already right is
    /// left alone, so that it may stay open in another program.
    pub fn publish(&mut self, kind: &str, staged: Pending) -> Result<()> {
        let path = staged.target().to_owned();
        let length = |path: &Path| fs::metadata(path).ok().map(|file| file.len());
        if length(&path) != length(staged.path())
            || stamp::content(&path) != stamp::content(staged.path())
        {
            staged.commit()?;
        }
        self.offer(kind, &path);
        self.watch(&path);
        Ok(())
    }

    /// Rewrites an editable file that was watched, unless somebody has saved it meanwhile.
    /// With `remember`, the version that it replaces goes to `history/`.
    pub fn rewrite(&mut self, path: &Path, bytes: &[u8], remember: bool) -> Result<()> {
        let name = stamp::stored_name(self.lesson, path);
        if stamp::content(path) != self.seen.get(&name).cloned().flatten() {
            let fault =
                Fault::input("edited_meanwhile", "制作过程中这个文件又被修改了，没有覆盖它");
            return Err(fault.file(path).hint("请再运行一次同一条命令").into());
        }
        if remember && path.exists() {
            self.lesson.remember(path, &fs::read(path).map_err(|error| io_fault(path, &error))?)?;
        }
        store::write(path, bytes)?;
        self.seen.insert(name, Some(Key::of_bytes(bytes)));
        Ok(())
    }

    /// `outline.json`, then the files that it comes from.
    pub fn outline_files(&self) -> Vec<PathBuf> {
        let Source { outline, documents, .. } = &self.record.source;
        [self.lesson.outline()].iter().chain(outline).chain(documents).cloned().collect()
    }

    /// Whether `--keep` names `file`, by its path or by its bare name.
    pub fn keeps(&self, file: &Path) -> bool {
        self.request.keep.iter().any(|kept| match dunce::canonicalize(kept) {
            Ok(kept) => dunce::canonicalize(file).is_ok_and(|file| file == kept),
            Err(_) => kept.file_name() == file.file_name(),
        })
    }

    /// Which side `--keep` takes between an edited file and the files that it is made from.
    pub fn preference(&self, edited: &Path, sources: &[PathBuf]) -> Option<Side> {
        if self.keeps(edited) {
            return Some(Side::Edited);
        }
        sources.iter().any(|source| self.keeps(source)).then_some(Side::Generated)
    }

    /// Stamps a phase as done, and says whether it is the last one asked for.
    pub fn finish(&mut self, phase: Phase, until: Phase) -> Result<bool> {
        if phase < Phase::Video {
            report::save_interim(self)?;
        }
        self.record.done.push(Stamp {
            request: self.record.request_key(&self.settings),
            files: std::mem::take(&mut self.seen),
            summary: self.summary.clone(),
        });
        self.save()?;
        Survey::new(self.lesson, &self.record, phase as usize).save(self.lesson)?;
        Ok(phase == until)
    }
}

/// Two edits of the same thing.
pub fn conflict(what: &str, edited: &Path, source: &Path) -> Fault {
    let (edited_name, source_name) = (edited.display(), source.display());
    let fault = Fault::input("conflict", format!("{what}在这个文件和 {source_name} 里都改过，而且不一样"))
        .file(edited)
        .hint(format!(
            "请加上 --keep \"{edited_name}\" 或 --keep \"{source_name}\" 选定一个，另一个版本会存入 history/"
        ));
    Fault { choices: Some(Box::new([edited.to_owned(), source.to_owned()])), ..fault }
}

/// A folder that was copied or renamed becomes the lesson of its new name, deck included.
fn adopt_renamed_folder(lesson: &Lesson, record: &mut Record) -> Result<()> {
    let topic = std::mem::replace(&mut record.topic, lesson.topic.clone());
    let old = Lesson { topic, root: lesson.root.clone() }.deck();
    if old.is_file() && !lesson.deck().exists() {
        fs::rename(&old, lesson.deck()).map_err(|error| io_fault(&old, &error))?;
    }
    Ok(())
}
