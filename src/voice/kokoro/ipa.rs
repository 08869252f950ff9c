//! Words become the model's tokens: IPA with tone arrows, as its Mandarin was trained.

use std::ops::Range;

use super::accent;
use crate::script::{Language, Sound, Syllable, Word};
use crate::voice::pace::Break;

/// A symbol's place is its token. `_` marks the tokens that the model never saw.
const SYMBOLS: &str = "\
    _;:,.!?__—…\"()“” \u{303}ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊabcdef_hijklmnopqrstuvwxyz\
    ɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_ɨɪʝ______ɯɰŋɳɲɴø_ɸθœ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_\
    ʌɣɤ_χʎ___ʒʔ_______ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ";

/// Longer spellings come first.
#[rustfmt::skip]
const INITIALS: [(&str, &str); 21] = [
    ("zh", "ꭧ"), ("ch", "ꭧʰ"), ("sh", "ʂ"), ("r", "ɻ"), ("z", "ʦ"), ("c", "ʦʰ"), ("s", "s"),
    ("b", "p"), ("p", "pʰ"), ("m", "m"), ("f", "f"), ("d", "t"), ("t", "tʰ"), ("n", "n"), ("l", "l"),
    ("g", "k"), ("k", "kʰ"), ("h", "x"), ("j", "ʨ"), ("q", "ʨʰ"), ("x", "ɕ"),
];

/// Each final as it is spelled after a consonant and alone, and its sound with `0` for the tone.
#[rustfmt::skip]
const FINALS: [(&str, &str, &str); 38] = [
    ("a", "a", "a0"), ("ai", "ai", "ai0"), ("an", "an", "a0n"), ("ang", "ang", "a0ŋ"),
    ("ao", "ao", "au0"), ("e", "e", "ɤ0"), ("ei", "ei", "ei0"), ("en", "en", "ə0n"),
    ("eng", "eng", "ə0ŋ"), ("er", "er", "ɚ0"), ("ou", "ou", "ou0"), ("ong", "ong", "ʊ0ŋ"),
    ("i", "yi", "i0"), ("ia", "ya", "ja0"), ("ian", "yan", "jɛ0n"), ("iang", "yang", "ja0ŋ"),
    ("iao", "yao", "jau0"), ("ie", "ye", "je0"), ("in", "yin", "i0n"), ("ing", "ying", "i0ŋ"),
    ("iong", "yong", "jʊ0ŋ"), ("iu", "you", "jou0"), ("io", "yo", "jɔ0"),
    ("u", "wu", "u0"), ("ua", "wa", "wa0"), ("uai", "wai", "wai0"), ("uan", "wan", "wa0n"),
    ("uang", "wang", "wa0ŋ"), ("ui", "wei", "wei0"), ("un", "wen", "wə0n"), ("ueng", "weng", "wə0ŋ"),
    ("uo", "wo", "wo0"), ("o", "wo", "wo0"),
    ("v", "yu", "y0"), ("ve", "yue", "ɥe0"), ("ue", "yve", "ɥe0"), ("van", "yuan", "ɥɛ0n"),
    ("vn", "yun", "y0n"),
];

/// Some words in the model's symbols.
#[derive(Default)]
pub struct Transcript {
    pub symbols: Vec<char>,
    /// How fast each symbol is said, against the rest.
    pub paces: Vec<f32>,
    /// The symbols of each sound.
    pub sounds: Vec<Range<usize>>,
}

/// The symbols that a built-in Mandarin voice is given for these words.
pub fn phonemes(words: &[Word]) -> String {
    Transcript::of(words, Language::Chinese).symbols.into_iter().collect()
}

impl Transcript {
    pub fn of(words: &[Word], voice: Language) -> Self {
        let mut transcript = Self::default();
        for word in words {
            if word.sounds.is_empty() {
                word.spoken.chars().for_each(|mark| transcript.punctuate(mark));
            }
            let mut new_word = true;
            for (sound, before) in word.sounds.iter().zip(Break::within(word)) {
                if before > Break::Word && !new_word {
                    transcript.punctuate(',');
                    new_word = true;
                }
                let (text, pace) = match sound {
                    Sound::Han(syllable) => (ipa(syllable), 1.0),
                    Sound::English(text) if voice == Language::English => (text.clone(), 1.0),
                    Sound::English(text) => (accent::for_mandarin_voice(text), accent::PACE),
                };
                let english = matches!(sound, Sound::English(_));
                if new_word || english {
                    transcript.space();
                }
                new_word = english;
                let start = transcript.symbols.len();
                transcript.symbols.extend(text.chars().filter(|symbol| token(*symbol).is_some()));
                transcript.paces.resize(start, 1.0);
                transcript.paces.resize(transcript.symbols.len(), pace);
                transcript.sounds.push(start..transcript.symbols.len());
            }
        }
        transcript.paces.resize(transcript.symbols.len(), 1.0);
        transcript
    }

    fn space(&mut self) {
        if self.symbols.last().is_some_and(|last| !" “(".contains(*last)) {
            self.symbols.push(' ');
        }
    }

    fn punctuate(&mut self, mark: char) {
        let symbol = match mark {
            '，' | '、' => ',',
            '。' | '．' => '.',
            '！' => '!',
            '？' => '?',
            '：' => ':',
            '；' => ';',
            '（' => '(',
            '）' => ')',
            '《' | '「' | '【' => '“',
            '》' | '」' | '】' => '”',
            _ if ",.!?:;()“”—…".contains(mark) => mark,
            _ => return,
        };
        // A row of marks says no more than two of them do.
        let is_mark = |symbol: &char| token(*symbol) <= token(' ');
        if self.symbols.iter().rev().take_while(|symbol| is_mark(symbol)).nth(2).is_some() {
            return;
        }
        if "“(".contains(symbol) {
            self.space();
        }
        self.symbols.push(symbol);
    }
}

pub fn token(symbol: char) -> Option<u8> {
    let place = SYMBOLS.chars().position(|known| known == symbol && known != '_')?;
    Some(place as u8)
}

fn ipa(syllable: &Syllable) -> String {
    let pinyin = syllable.pinyin.as_str();
    let initial = INITIALS.iter().find(|(spelling, _)| pinyin.starts_with(spelling));
    let (spelling, consonant) = initial.copied().unwrap_or_default();
    let rest = &pinyin[spelling.len()..];
    let rest = match rest.strip_prefix('u') {
        Some(ending) if matches!(spelling, "j" | "q" | "x") => format!("v{ending}"),
        _ => rest.to_owned(),
    };
    let sounds = match (pinyin, spelling) {
        ("o", _) => "ɔ0".to_owned(),
        ("ê", _) => "ɛ0".to_owned(),
        ("m" | "n", _) => format!("{pinyin}0"),
        ("ng", _) => "ŋ0".to_owned(),
        ("hm", _) => "hm0".to_owned(),
        ("hng", _) => "hŋ0".to_owned(),
        (_, "zh" | "ch" | "sh" | "r" | "z" | "c" | "s") if rest == "i" => format!("{consonant}ɨ0"),
        _ => {
            let found = FINALS.iter().find(|(after, alone, _)| [*after, *alone].contains(&&*rest));
            format!("{consonant}{}", found.map_or("ə0", |(.., sounds)| sounds))
        }
    };
    let arrow = match syllable.spoken_tone {
        1 => "→",
        2 => "↗",
        3 => "↓",
        4 => "↘",
        _ => "",
    };
    sounds.replace('0', arrow)
}
