//! One voice for one lesson: it speaks each sentence once, and joins sentences into slides.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;

use super::clip::Clip;
use super::kokoro::Kokoro;
use super::service::Service;
use super::{EDITION, Narration};
use crate::ahead;
use crate::config::{Tts, VoiceSettings};
use crate::error::{Fault, Result, contain};
use crate::script::{Language, Script, Sentence};
use crate::store::{Cache, Key};

const SPEEDS: RangeInclusive<f32> = 0.5..=2.0;
const CACHE_KIND: &str = "speech";

/// Something that speaks.
pub(super) trait Engine: Send + Sync {
    /// Everything but the words that decides how a sentence sounds.
    fn identity(&self) -> Key;
    /// Fetches what it cannot speak without.
    fn ready(&self) -> Result<()> {
        Ok(())
    }
    /// Starts loading in the background.
    fn warm_up(&self) {}
    /// How many sentences it is given at once.
    fn workers(&self) -> usize;
    /// Whether it times sounds itself, closely enough to move lips by.
    fn is_exact(&self) -> bool;
    /// The trimmed speech, with a range for each of the sentence's sounds.
    fn speak(&self, sentence: &Sentence) -> Result<Clip>;
}

pub struct Narrator {
    engine: Box<dyn Engine>,
    identity: Key,
    speed: f32,
    cache: Cache,
    spoken: AtomicUsize,
    /// A sentence that a lesson has twice is spoken by one thread while the other waits: a service
    /// never says it the same way again, and a resumed run would then differ from an unbroken one.
    turns: Mutex<HashMap<Key, Arc<Mutex<()>>>>,
}

impl Narrator {
    /// Checks the settings, but loads no model and reaches no service.
    pub fn new(settings: &VoiceSettings, language: Language, cache: Cache) -> Result<Self> {
        let speed = settings.speed;
        if !SPEEDS.contains(&speed) {
            let fault = Fault::usage("bad_speed", format!("语速 {speed} 不在 0.5 到 2 之间"));
            return Err(fault.hint("1 是正常语速，如 --speed 0.9 稍慢，--speed 1.2 稍快").into());
        }
        let engine: Box<dyn Engine> = match settings.engine {
            Tts::Local => Box::new(Kokoro::new(settings, language)?),
            Tts::Cosyvoice | Tts::Openai => Box::new(Service::new(settings, language)?),
        };
        let identity = Key::of(&(EDITION, engine.identity(), speed));
        Ok(Self { engine, identity, speed, cache, spoken: 0.into(), turns: Mutex::default() })
    }

    /// Changes whenever the same script would sound different.
    pub fn identity(&self) -> Key {
        self.identity.clone()
    }

    /// Downloads the model if it is missing. A service is tried by the first sentences themselves.
    pub fn ready(&self) -> Result<()> {
        self.engine.ready()
    }

    /// Starts loading the model, so that other work goes on meanwhile.
    pub fn warm_up(&self) {
        self.engine.warm_up();
    }

    /// Whether no run has spoken anything into the cache.
    pub fn is_unused(&self) -> bool {
        !self.cache.folder(CACHE_KIND).exists()
    }

    /// The sentences that were really synthesised, not found in the cache.
    pub fn spoken(&self) -> usize {
        self.spoken.load(Ordering::Relaxed)
    }

    pub fn narrate(&self, script: &Script) -> Result<Narration> {
        self.narrate_all(&[script], |narrations| narrations.next().expect("one for each script"))
    }

    /// Gives `consume` the scripts' speech in order, as far as the first failure, while later
    /// sentences are being spoken.
    pub fn narrate_all<R>(
        &self,
        scripts: &[&Script],
        consume: impl FnOnce(&mut dyn Iterator<Item = Result<Narration>>) -> R,
    ) -> R {
        let sentences: Vec<_> = scripts.iter().flat_map(|script| script.sentences()).collect();
        // Sentences wait in the cache, not in memory.
        let speak = |sentence: &&Sentence| contain(|| self.speak(sentence).map(drop));
        ahead::map(&sentences, self.engine.workers(), speak, |spoken| {
            let mut failed = false;
            consume(&mut scripts.iter().map_while(|script| {
                (!failed).then(|| {
                    let own = script.sentences().zip(&mut *spoken);
                    let clips =
                        own.map(|(sentence, spoken)| spoken.and_then(|()| self.clip(sentence)));
                    let clips = clips.collect::<Result<_>>().inspect_err(|_| failed = true)?;
                    Ok(Narration::join(script, clips, self.speed, self.engine.is_exact()))
                })
            }))
        })
    }

    /// Fresh speech goes through the cache's bytes too, so that both give the same samples.
    fn clip(&self, sentence: &Sentence) -> Result<Clip> {
        Clip::from_bytes(&self.speak(sentence)?).context("缓存里的语音读不出来")
    }

    /// The sentence as the cache holds it.
    fn speak(&self, sentence: &Sentence) -> Result<Vec<u8>> {
        let said: Vec<_> = sentence.words.iter().map(|word| (&word.spoken, &word.sounds)).collect();
        let key = Key::of(&(&self.identity, said, sentence.dictation()));
        let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
        let turn = turns.entry(key.clone()).or_default().clone();
        drop(turns);
        let _turn = turn.lock();

        if let Some(bytes) = self.cache.get(CACHE_KIND, &key) {
            return Ok(bytes);
        }
        let mut clip = self.engine.speak(sentence)?;
        clip.level()?;
        let bytes = clip.to_bytes()?;
        self.cache.put(CACHE_KIND, &key, &bytes)?;
        self.spoken.fetch_add(1, Ordering::Relaxed);
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Panicking;

    impl Engine for Panicking {
        fn identity(&self) -> Key {
            Key::of(&0)
        }

        fn workers(&self) -> usize {
            2
        }

        fn is_exact(&self) -> bool {
            true
        }

        fn speak(&self, _: &Sentence) -> Result<Clip> {
            panic!("in a library")
        }
    }

    #[test]
    fn a_panic_in_the_engine_is_the_error_of_its_script() {
        let (folder, language) = (tempfile::tempdir().unwrap(), Language::Chinese);
        let narrator =
            Narrator::new(&VoiceSettings::default(), language, Cache::new(folder.path()));
        let narrator = Narrator { engine: Box::new(Panicking), ..narrator.unwrap() };
        let script = crate::script::read("同学们好。", language, &Default::default()).unwrap();
        let fault = Fault::of(&narrator.narrate(&script).unwrap_err());
        assert!(fault.code == "internal" && fault.message.contains("in a library"));
    }
}
