//! The commonest rules of English spelling, for words that no dictionary has.

use super::VOWELS;
use crate::script::text::{Words, leading};

/// Letters and their sound, longest first. `^` and `$` tie them to an end of the word.
const GROUPS: &str = "ation:Aʃən ssion:ʃən tion:ʃən sion:ʒən ture:ʧəɹ cial:ʃəl tial:ʃəl ough:O \
    eigh:A augh:ɔ ous$:əs ium$:iəm ing$:ɪŋ igh:I tch:ʧ dge:ʤ sch:sk chr:kɹ chl:kl air:ɛɹ ear:ɪɹ \
    eer:ɪɹ all$:ɔl ^kn:n ^wr:ɹ ^ps:s ^gn:n ^x:z ia$:iə io$:iO ey$:i ie$:i mb$:m \
    ch:ʧ sh:ʃ zh:ʤ th:θ ph:f wh:w ck:k qu:kw ng:ŋ nk:ŋk gh:ɡ ee:i ea:i oo:u oa:O ai:A ay:A ei:A \
    ey:A oi:Y oy:Y ou:W ow:O au:ɔ aw:ɔ ao:W ew:u eu:u ue:u ui:u ie:i a$:ə i$:i o$:O u$:u y$:i";
const ONSETS: Words = Words(
    "bl br ch chr cl cr dr dw fl fr gl gn gr kl kn kr ph pl pr ps sc sch scr sh sk sl sm sn sp spl \
     spr sq st str sw th thr tr ts tw wh wr zh",
);

fn is_vowel(c: char) -> bool {
    "aeiouy".contains(c)
}

/// Whether a lower-case word can only be an abbreviation.
pub fn is_unpronounceable(word: &str) -> bool {
    let onset = leading(word, |c| !is_vowel(c));
    onset.len() > 1 && !ONSETS.has(onset) || word.split(is_vowel).any(|run| run.len() > 3)
}

/// Phonemes for a word of the letters a to z, stressed on its first syllable or, in a long word,
/// on the last but two.
pub fn sound_out(word: &str) -> String {
    let mut phonemes = String::new();
    let mut at = 0;
    while at < word.len() {
        let (length, sound) = group(word, at).unwrap_or_else(|| letter(word, at));
        phonemes += sound;
        at += length;
    }
    let vowels = phonemes.chars().filter(|&c| VOWELS.contains(c)).count();
    let (mut result, mut seen) = (String::new(), 0);
    for c in phonemes.chars() {
        let is_vowel = VOWELS.contains(c);
        let stressed = is_vowel && seen == vowels.saturating_sub(3);
        seen += usize::from(is_vowel);
        result.extend(stressed.then_some('ˈ'));
        result.push(if !stressed && "ɜʌ".contains(c) { 'ə' } else { c });
    }
    result
}

fn group(word: &str, at: usize) -> Option<(usize, &'static str)> {
    GROUPS.split(' ').find_map(|rule| {
        let (letters, sound) = rule.split_once(':')?;
        let bare = letters.trim_matches(['^', '$']);
        let placed = (at == 0 || !letters.starts_with('^'))
            && (at + bare.len() == word.len() || !letters.ends_with('$'));
        (placed && word[at..].starts_with(bare)).then_some((bare.len(), sound))
    })
}

fn letter(word: &str, at: usize) -> (usize, &'static str) {
    let (before, letter, after) = (&word[..at], word.as_bytes()[at] as char, &word[at + 1..]);
    let soft = after.starts_with(['e', 'i', 'y']);
    let consonants = leading(after, |c| !is_vowel(c));
    let long = consonants.len() == 1 && ["e", "es", "er"].contains(&&after[1..]);
    let before_r = consonants.starts_with('r') && (consonants.len() > 1 || after.len() == 1);
    let choose = |short, long_sound, coloured| {
        if long {
            long_sound
        } else if before_r {
            coloured
        } else {
            short
        }
    };
    let sound = match letter {
        _ if !is_vowel(letter) && before.ends_with(letter) => "",
        'a' => choose("æ", "A", "ɑ"),
        'e' if after.is_empty() && before.contains(is_vowel) => "",
        'e' => choose("ɛ", "i", "ɜ"),
        'y' if at == 0 || after.starts_with(is_vowel) => "j",
        'i' if after.starts_with(is_vowel) => "i",
        'i' | 'y' => choose("ɪ", "I", "ɜ"),
        'o' if consonants.len() == 1 && after.len() > 1 => "O",
        'o' => choose("ɑ", "O", "ɔ"),
        'u' if consonants.len() <= 1 && after.len() > 1 => "u",
        'u' => choose("ʌ", "u", "ɜ"),
        'l' if after == "e" && !before.ends_with(is_vowel) => "ᵊl",
        'c' if soft => "s",
        'g' if soft => "ʤ",
        'c' | 'q' => "k",
        'g' => "ɡ",
        'j' => "ʤ",
        'r' => "ɹ",
        'x' => "ks",
        _ => {
            const ALPHABET: &str = "abcdefghijklmnopqrstuvwxyz";
            ALPHABET.find(letter).map_or("", |at| &ALPHABET[at..=at])
        }
    };
    (1, sound)
}
