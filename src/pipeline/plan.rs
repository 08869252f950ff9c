//! Phase 3's plan: for each slide, the keys of its speech, its sound and its picture. Each key
//! holds exactly what that piece depends on, so an edit redoes as little as it can.

use std::path::PathBuf;

use clap::ValueEnum;

use super::Mode;
use super::casting::performers;
use super::job::Job;
use super::record::Record;
use super::recordings::Recordings;
use super::scripts::Origin;
use super::slides::Slides;
use crate::canvas::{Placement, Shape, Stage};
use crate::config::{self, Settings};
use crate::deck::{Deck, Page, View};
use crate::error::{Fault, Result};
use crate::outline::Layout;
use crate::presenter::{self, Presenter};
use crate::script::{self, Language, Lexicon, Script};
use crate::store::{Cache, Key};
use crate::units::{Area, SlideNumber};
use crate::video::Preset;
use crate::voice::{self, Narrator};

/// The kinds of cache entry that phase 3 makes for each slide.
pub const SPOKEN: &str = "timing";
pub const SOUND: &str = "sound";
pub const EXTENT: &str = "extent";
pub const PICTURE: &str = "picture";
const READING: &str = "reading";
const PLAN: &str = "plan";

pub struct Film<'a> {
    pub deck: &'a Deck,
    pub scenes: Vec<Scene<'a>>,
    pub preset: Preset,
    pub narrator: Narrator,
    pub presenter: Option<Presenter>,
    pub shape: Shape,
    pub reveal: bool,
    pub ai_label: bool,
    language: Language,
    lexicon: Lexicon,
    scripts_file: PathBuf,
}

/// One slide of the film.
pub struct Scene<'a> {
    pub page: &'a Page,
    pub text: &'a str,
    pub recording: Option<PathBuf>,
    pub stage: Stage,
    pub presented: bool,
    pub labelled: bool,
    pub speech: Key,
    pub sound: Key,
    pub picture: Key,
}

impl<'a> Film<'a> {
    pub fn new(
        job: &mut Job,
        slides: &'a Slides,
        scripts: &'a [String],
        recordings: &Recordings,
    ) -> Result<Self> {
        watch_choices(job);
        let settings = &job.settings;
        let language = script::language(&scripts.concat());
        let pro = job.record.mode == Mode::Pro;
        let (speech, avatar) = performers(settings, job.record.mode, language)?;
        let presenter =
            avatar.map(|avatar| Presenter::new(&avatar, job.cache.clone())).transpose()?;
        let pages = slides.deck.pages();
        let all_recorded = pages
            .iter()
            .zip(scripts)
            .all(|(page, text)| text.is_empty() || recordings.contains_key(&page.number));
        let by_model = job.record.slides.iter().any(|slide| slide.source == Origin::Model);
        let generated = pro || by_model || !all_recorded || job.record.source.deck.is_none();
        let position = settings.avatar_position.as_deref().unwrap_or_default();
        let mut film = Self {
            deck: &slides.deck,
            scenes: Vec::new(),
            preset: preset(settings)?,
            narrator: Narrator::new(&speech, language, job.cache.clone())?,
            presenter,
            shape: Shape::from_str(position, true).unwrap_or(Shape::Corner),
            reveal: settings.reveal.unwrap_or(true),
            ai_label: settings.ai_label.unwrap_or(generated),
            language,
            lexicon: Lexicon::load(&config::lexicon_file())?,
            scripts_file: job.lesson.scripts(),
        };

        let stages = film.stages(job);
        let readings = Key::of(&(script::EDITION, language, &film.lexicon));
        let voice = film.narrator.identity();
        let performer = film.presenter.as_ref().map(Presenter::identity);
        let opens_film = settings.opening.is_none() && film.preset.title_seconds == 0;
        for ((page, text), stage) in pages.iter().zip(scripts).zip(stages) {
            // Keyed on how the script is read, so a new lexicon entry redoes only the slides that use it.
            let written = Key::of(&(&readings, text));
            let read = match job.cache.get_json::<Key>(READING, &written) {
                Some(read) => read,
                None => {
                    let read = Key::of(&film.read(page.number, text)?);
                    job.cache.put_json(READING, &written, &read)?;
                    read
                }
            };
            let recording = recordings.get(&page.number);
            let speech =
                Key::of(&(script::EDITION, read, recording.map_or(&voice, |(_, content)| content)));
            let has_sound = page.clips.iter().any(|clip| !clip.looping);
            let sound =
                Key::of(&(&speech, has_sound.then_some(&page.look), film.preset.sound_key()));
            let hidden =
                settings.avatar_hide.as_ref().is_some_and(|hide| hide.contains(&page.number.0));
            let (presented, labelled) =
                (pro && !hidden, film.ai_label && opens_film && film.scenes.is_empty());
            let before = film.scenes.last().filter(|_| film.reveal);
            let picture = Key::of(&(
                (&speech, &page.look, &stage, film.preset.picture_key()),
                (film.reveal, labelled, performer.as_ref().filter(|_| presented), film.shape),
                before.map(|before| (&before.page.look, &before.stage)),
            ));
            let recording = recording.map(|(file, _)| file.clone());
            film.scenes.push(Scene {
                page,
                text,
                recording,
                stage,
                presented,
                labelled,
                speech,
                sound,
                picture,
            });
        }
        let keys: Vec<_> = film
            .scenes
            .iter()
            .map(|scene| (scene.page.number, &scene.speech, &scene.picture))
            .collect();
        job.cache.put_json(PLAN, &plan_key(&job.record), &keys)?;
        Ok(film)
    }

    /// All content slides share one stage, so that the slide keeps its size from page to page.
    fn stages(&self, job: &Job) -> Vec<Stage> {
        let pages = self.deck.pages();
        let generated = job.record.deck.as_ref().filter(|_| job.record.source.deck.is_none());
        let opens_with_cover = match generated {
            Some(deck) => {
                deck.slides.first().is_some_and(|(_, slide)| slide.layout == Some(Layout::Cover))
            }
            None => pages.len() > 1,
        };
        let covers = usize::from(opens_with_cover && self.presenter.is_some()).min(pages.len());
        let plan = |pages: &[Page], cover| {
            let content: Vec<Area> = pages.iter().flat_map(|page| page.content.clone()).collect();
            let burn = job.settings.burn.unwrap_or(self.preset.burn);
            let placement = self.presenter.as_ref().map(|_| Placement { shape: self.shape, cover });
            vec![
                Stage::plan(self.preset.size(), self.deck.size(), &content, burn, placement);
                pages.len()
            ]
        };
        [plan(&pages[..covers], true), plan(&pages[covers..], false)].concat()
    }

    pub fn read(&self, slide: SlideNumber, text: &str) -> Result<Script> {
        script::read(text, self.language, &self.lexicon)
            .map_err(|error| Fault::of(&error).file(&self.scripts_file).slide(slide).into())
    }

    /// The slide after `clicks` of its steps; without reveals there is only the whole slide.
    pub fn view(&self, clicks: usize) -> View {
        if self.reveal { View::After(clicks) } else { View::Whole }
    }
}

pub fn preset(settings: &Settings) -> Result<Preset> {
    Preset::load(settings.preset.as_deref().unwrap_or("default"))
}

/// Files outside the lesson on which its video depends.
fn watch_choices(job: &mut Job) {
    let settings = &job.settings;
    let mut files = vec![config::lexicon_file(), config::config_folder().join("presets")];
    files.extend(
        [&settings.opening, &settings.closing, &settings.music].into_iter().flatten().cloned(),
    );
    files.extend(settings.voice.as_deref().map(voice::stored));
    files.extend(settings.avatar.as_deref().map(presenter::stored));
    let named = [&settings.avatar, &settings.preset].into_iter().flatten().map(PathBuf::from);
    files.extend(named.filter(|path| path.is_absolute()));
    for file in files {
        job.watch(&file);
    }
}

fn plan_key(record: &Record) -> Key {
    Key::of(
        &record.done.iter().take(2).map(|stamp| (&stamp.request, &stamp.files)).collect::<Vec<_>>(),
    )
}

/// Each slide's speech and picture keys, if phase 3 was begun on the lesson as it stands.
pub fn remembered(record: &Record, cache: &Cache) -> Vec<(SlideNumber, Key, Key)> {
    cache.get_json(PLAN, &plan_key(record)).unwrap_or_default()
}
