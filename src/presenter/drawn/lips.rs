//! Which shape the mouth has in each frame.
//!
//! The sounds and their timings choose the shapes. The loudness has the last word on whether the
//! mouth is open at all, because an engine's timings often run on into a pause.

use std::ops::Range;

use crate::presenter::loudness::FRAME;
use crate::script::{Sound, Syllable};
use crate::units::Samples;

/// A silence of fewer frames is the closure of a consonant, not a pause.
const SHORTEST_PAUSE: usize = 3;
/// Lips take their shape a little before the sound comes.
const LEAD: Samples = Samples::from_millis(18);
/// A shorter syllable has no time for a third shape.
const LONG_SYLLABLE: Samples = Samples::from_millis(260);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mouth {
    #[default]
    Rest,
    /// Pressed shut, for b, p and m.
    M,
    /// Barely open, for most consonants.
    S,
    I,
    E,
    A,
    O,
    U,
    F,
}

/// Shapes in order, each with its share of a sound's time.
type Phases = Vec<(Mouth, u64)>;

/// One shape for each of `levels`.
pub fn follow(sounds: &[(Range<Samples>, Sound)], levels: &[f32]) -> Vec<Mouth> {
    let mut mouths = by_loudness(levels);
    let mut closures = Vec::new();
    for (span, sound) in sounds {
        let length = span.end - span.start;
        let phases = match sound {
            Sound::Han(syllable) => of_syllable(syllable, length >= LONG_SYLLABLE),
            Sound::English(phonemes) => phonemes.chars().filter_map(of_phoneme).collect(),
        };
        let total: u64 = phases.iter().map(|(_, weight)| weight).sum();
        let moment = |weight: u64| span.start + Samples(length.0 * weight / total) - LEAD;
        let mut passed = 0;
        for (mouth, weight) in phases {
            let (start, end) = (moment(passed), moment(passed + weight));
            passed += weight;
            let frame = |moment: Samples| (moment.nearest_frame().0 as usize).min(levels.len());
            mouths[frame(start)..frame(end)].fill(mouth);
            if mouth == Mouth::M {
                closures.push((start.0 + end.0) as usize / 2 / FRAME);
            }
        }
    }
    // However quick the speech, a b, p or m that does not close the lips looks wrong.
    for frame in closures.into_iter().filter(|&frame| frame < levels.len()) {
        mouths[frame] = Mouth::M;
    }
    let mut start = 0;
    for run in levels.chunk_by(|a, b| (*a == 0.0) == (*b == 0.0)) {
        let end = start + run.len();
        if run[0] == 0.0 && (run.len() >= SHORTEST_PAUSE || start == 0 || end == levels.len()) {
            mouths[start..end].fill(Mouth::Rest);
        }
        start = end;
    }
    mouths
}

/// Each shape lasts two frames at least: a mouth that follows every ripple flutters.
fn by_loudness(levels: &[f32]) -> Vec<Mouth> {
    let (mut mouth, mut held) = (Mouth::Rest, 0);
    let next = |&level: &f32| {
        let wanted = match level {
            0.0 => Mouth::Rest,
            ..0.4 => Mouth::S,
            ..0.8 => Mouth::E,
            _ => Mouth::A,
        };
        held += 1;
        if wanted != mouth && (held >= 2 || mouth == Mouth::Rest || wanted == Mouth::Rest) {
            (mouth, held) = (wanted, 0);
        }
        mouth
    };
    levels.iter().map(next).collect()
}

fn of_syllable(syllable: &Syllable, long: bool) -> Phases {
    use Mouth::*;
    let pinyin = syllable.pinyin.as_str();
    let (initial, rhyme) =
        pinyin.split_at(pinyin.find(['a', 'e', 'i', 'o', 'u', 'v']).unwrap_or(0));
    let (vowel, glide) = match rhyme {
        "ai" | "uai" => (A, Some(I)),
        "ao" | "iao" => (A, Some(O)),
        "ou" | "iu" => (O, Some(U)),
        "ei" | "ui" => (E, Some(I)),
        "ian" => (E, None),
        "an" if initial == "y" => (E, None),
        "i" if initial.starts_with(['z', 'c', 's', 'r']) => (S, None),
        "i" | "in" | "ing" => (I, None),
        "u" | "v" => (U, None),
        "un" | "vn" => (U, Some(S)),
        _ if rhyme.contains('a') => (A, None),
        _ if rhyme.contains('o') => (O, None),
        _ if rhyme.contains('e') => (E, None),
        // 嗯 and 呣 are hummed.
        _ => (M, None),
    };
    let onset = match initial {
        "b" | "p" | "m" => M,
        "f" => F,
        // The lips round for the vowel while the consonant is still being said.
        _ if initial == "w" || rhyme.starts_with(['u', 'v']) || vowel == O => U,
        _ if initial == "y" && vowel == I => I,
        "" => vowel,
        _ => S,
    };
    let vowel = if vowel == A && syllable.spoken_tone == 5 { E } else { vowel };
    match glide.filter(|_| long) {
        Some(glide) => vec![(onset, 5), (vowel, 9), (glide, 6)],
        None => vec![(onset, 3), (vowel, 7)],
    }
}

/// Kokoro writes the diphthongs as the capitals A, I, O, W and Y.
fn of_phoneme(phoneme: char) -> Option<(Mouth, u64)> {
    Some(match phoneme {
        'b' | 'p' | 'm' => (Mouth::M, 2),
        'f' | 'v' => (Mouth::F, 2),
        'w' => (Mouth::U, 2),
        'ɑ' | 'æ' | 'a' | 'I' | 'W' => (Mouth::A, 5),
        'ɛ' | 'e' | 'ʌ' | 'ɜ' | 'A' => (Mouth::E, 4),
        'ə' | 'ɐ' | 'ɚ' => (Mouth::E, 2),
        'i' | 'ɪ' | 'ᵻ' => (Mouth::I, 3),
        'ɔ' | 'o' | 'ɒ' | 'O' | 'Y' => (Mouth::O, 5),
        'u' | 'ʊ' => (Mouth::U, 4),
        'ˈ' | 'ˌ' | 'ː' | ' ' => return None,
        _ => (Mouth::S, 2),
    })
}

#[cfg(test)]
mod tests {
    use super::Mouth::*;
    use super::*;
    use crate::units::Frames;

    fn han(pinyin: &str) -> Sound {
        Sound::Han(Syllable { pinyin: pinyin.into(), tone: 1, spoken_tone: 1 })
    }

    fn shapes(sound: Sound, frames: u64) -> Vec<Mouth> {
        let span = Samples(0)..Frames(frames).samples();
        let mut mouths = follow(&[(span, sound)], &vec![1.0; frames as usize]);
        mouths.dedup();
        mouths
    }

    #[test]
    fn syllables_and_words_have_their_shapes() {
        for (pinyin, wanted) in [
            ("ma", &[M, A][..]),
            ("bao", &[M, A, O]),
            ("fu", &[F, U]),
            ("xue", &[U, E]),
            ("ni", &[S, I]),
            ("tong", &[U, O]),
            ("shi", &[S]),
            ("er", &[E]),
            ("ng", &[M]),
        ] {
            assert_eq!(shapes(han(pinyin), 8), wanted, "{pinyin}");
        }
        assert_eq!(shapes(Sound::English("mˈuvi".into()), 11), [M, U, F, I]);
    }

    #[test]
    fn the_quickest_b_p_and_m_close_the_lips() {
        for offset in (0..FRAME as u64).step_by(97) {
            let span = Samples(offset)..Samples(offset) + Samples::from_millis(70);
            assert!(follow(&[(span, han("pa"))], &[1.0; 4]).contains(&M), "{offset}");
        }
    }

    #[test]
    fn a_pause_closes_the_mouth_whatever_the_timings_say() {
        let levels = [0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];
        let mouths = follow(&[(Samples(0)..Frames(90).samples(), han("a"))], &levels);
        assert_eq!(mouths, [Rest, A, A, A, Rest, Rest, Rest, A]);
    }

    #[test]
    fn loudness_stands_in_for_timings() {
        let levels = [0.0, 0.2, 0.3, 1.0, 0.5, 0.5, 0.0];
        assert_eq!(follow(&[], &levels), [Rest, S, S, A, A, E, Rest]);
    }
}
