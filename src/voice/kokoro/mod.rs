//! The built-in voice: Kokoro-82M, run on the processor.

mod accent;
mod file;
mod ipa;
mod network;
mod onnx;
mod vocoder;

use std::ops::Range;
use std::sync::Once;

use self::file::MODEL;
pub use self::file::{ModelState, model_state};
use self::ipa::Transcript;
pub use self::ipa::phonemes;
use self::network::{FRAME, RATE, Utterance};
use super::catalogue::{self, Voice};
use super::clip::Clip;
use super::envelope::{Envelope, STEP};
use super::narrator::Engine;
use super::pace::Break;
use crate::config::VoiceSettings;
use crate::error::Result;
use crate::media;
use crate::script::{Language, Sentence};
use crate::store::Key;
use crate::units::SAMPLE_RATE;

/// The most symbols in one utterance at normal speed: about 11 seconds. The model takes 510, but
/// it hurries through long ones, and the vocoder's memory grows with them.
const LONGEST: usize = 200;
const STYLE_BYTES: usize = 256 * size_of::<f32>();
/// The model sounds each symbol this many frames before its own count has it.
const EARLY: usize = 2;
/// Silence can be put where the sound is this many decibels under the vowels.
const QUIET: f32 = 28.0;
/// Sentences at once. The vocoder spreads each over all cores, so more would only take memory.
const WORKERS: usize = 4;

pub struct Kokoro {
    voice: &'static Voice,
    speed: f32,
}

/// The model's own output at 24 kHz for some [`phonemes`], to compare with other engines.
pub fn raw_speech(phonemes: &str, voice: &str) -> Result<Vec<f32>> {
    let kokoro = Kokoro { voice: catalogue::choose(Some(voice), Language::English)?, speed: 1.0 };
    Ok(kokoro.utter(&phonemes.chars().collect::<Vec<_>>(), &[])?.samples)
}

impl Kokoro {
    pub fn new(settings: &VoiceSettings, language: Language) -> Result<Self> {
        let voice = catalogue::choose(settings.voice.as_deref(), language)?;
        Ok(Self { voice, speed: settings.speed })
    }

    /// Symbols beyond the end of `paces` are said at the usual pace.
    fn utter(&self, symbols: &[char], paces: &[f32]) -> Result<Utterance> {
        let tokens: Vec<u8> = symbols.iter().filter_map(|symbol| ipa::token(*symbol)).collect();
        // A voice has one style for each length of utterance.
        let style = catalogue::styles(self.voice).chunks(STYLE_BYTES).nth(tokens.len().max(1) - 1);
        let Some(style) = style else {
            anyhow::bail!("有一个词太长，内置语音读不了")
        };
        let style = style.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
        let speed = |at| self.speed * paces.get(at).unwrap_or(&1.0);
        file::network()?.run(&tokens, &(0..tokens.len()).map(speed).collect::<Vec<_>>(), style)
    }

    /// Speaks some of a sentence's sounds, with the punctuation around them.
    fn piece(&self, whole: &Transcript, breaks: &[Break], sounds: Range<usize>) -> Result<Clip> {
        let first = if sounds.start == 0 { 0 } else { whole.sounds[sounds.start].start };
        let end = whole.sounds.get(sounds.end).map_or(whole.symbols.len(), |next| next.start);
        let mut symbols = whole.symbols[first..end].to_vec();
        while symbols.pop_if(|last| " “(".contains(*last)).is_some() {}
        // Without a closing mark the model swallows the last syllable.
        if symbols.last().is_none_or(|last| !",.!?:;—…”)".contains(*last)) {
            symbols.push(if sounds.end == breaks.len() { '.' } else { ',' });
        }
        let utterance = self.utter(&symbols, &whole.paces[first..end])?;

        let samples = media::resample(&utterance.samples, RATE, SAMPLE_RATE)?;
        let envelope = Envelope::of(&samples);
        let start_of = |symbol: usize| {
            let frames: usize = utterance.frames.iter().take(symbol - first + 1).sum();
            frames.saturating_sub(EARLY) * FRAME * (SAMPLE_RATE / RATE) as usize
        };
        // A sound lasts until the next one, less any silence.
        let span = |sound: usize| {
            let last = sound + 1 == sounds.end;
            let end = if last { samples.len() } else { start_of(whole.sounds[sound + 1].start) };
            envelope.narrow(start_of(whole.sounds[sound].start)..end)
        };
        let mut clip = Clip { sounds: sounds.clone().map(span).collect(), samples };
        let heard = envelope.heard();
        let added = lengthen_pauses(&mut clip, &envelope, &breaks[sounds], self.speed);
        clip.trim(heard.start..heard.end + added);
        Ok(clip)
    }
}

impl Engine for Kokoro {
    fn identity(&self) -> Key {
        Key::of(&(MODEL.sha256, &self.voice.name))
    }

    fn ready(&self) -> Result<()> {
        file::ready()
    }

    fn warm_up(&self) {
        static BEGUN: Once = Once::new();
        if matches!(model_state(), ModelState::Present(_)) {
            // The first sentence meets any failure again, and reports it.
            BEGUN.call_once(|| drop(std::thread::spawn(|| file::network().is_ok())));
        }
    }

    fn workers(&self) -> usize {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(WORKERS))
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn speak(&self, sentence: &Sentence) -> Result<Clip> {
        let transcript = Transcript::of(&sentence.words, self.voice.language);
        let breaks = Break::before_sounds(&sentence.words);
        let longest = (LONGEST as f32 * self.speed.min(1.0)) as usize;
        let (mut clip, mut start) = (Clip::default(), 0);
        while start < breaks.len() {
            let end = piece_end(&transcript.sounds, &breaks, start, longest);
            let pause = if start == 0 { 0 } else { breaks[start].pause(self.speed) };
            clip.append(self.piece(&transcript, &breaks, start..end)?, pause);
            start = end;
        }
        Ok(clip)
    }
}

/// Where the utterance that begins with sound `start` ends: at the strongest break that leaves
/// neither it nor the rest very short, and of those the nearest to the middle.
fn piece_end(sounds: &[Range<usize>], breaks: &[Break], start: usize, longest: usize) -> usize {
    let length = |end: usize| sounds[end - 1].end - sounds[start].start;
    let rest = length(sounds.len());
    if rest <= longest {
        return sounds.len();
    }
    let ends = (start + 1..sounds.len()).take_while(|end| length(*end) <= longest);
    let merit = |end: &usize| {
        let shorter = length(*end).min(rest - length(*end));
        (shorter >= longest / 6, breaks[*end], shorter)
    };
    ends.max_by_key(merit).unwrap_or(start + 1)
}

/// The model stops for only a tenth of a second at a comma, too briefly for a class to follow.
/// Wherever it does fall silent at punctuation, the silence is made up to a teacher's. Returns the
/// samples added.
fn lengthen_pauses(clip: &mut Clip, envelope: &Envelope, breaks: &[Break], speed: f32) -> usize {
    let length = clip.samples.len();
    // From the end, so that the envelope still describes what is yet to be done.
    for next in (1..breaks.len()).rev().filter(|next| breaks[*next] > Break::Word) {
        let (before, after) = (&clip.sounds[next - 1], &clip.sounds[next]);
        let from = (before.end / STEP).saturating_sub(8).max(before.start / STEP + 4);
        let steps = from..(after.start / STEP + 6).min(after.end / STEP);
        let is_quiet = |step: &usize| envelope.levels[*step] < envelope.speech - QUIET;
        let quietest = steps.min_by(|a, b| envelope.levels[*a].total_cmp(&envelope.levels[*b]));
        let Some(step) = quietest.filter(is_quiet) else { continue };
        let silence = (0..step).rev().take_while(is_quiet).count()
            + (step..envelope.levels.len()).take_while(is_quiet).count();
        let missing = breaks[next].pause(speed).saturating_sub(silence * STEP);
        clip.insert_silence(step * STEP + STEP / 2, missing, next);
    }
    clip.samples.len() - length
}
