//! English as a Mandarin voice must be given it.
//!
//! Those voices learnt that a bare `p` is pinyin's b, so they say "PDF" as "BDF". They never met
//! the one-letter diphthongs, and they swallow weak syllables and final consonants.

use crate::voice::pace::VOWELS;

/// English inside Chinese is said this much slower, or its consonants run together.
pub const PACE: f32 = 0.8;

pub fn for_mandarin_voice(phonemes: &str) -> String {
    let symbols: Vec<char> = phonemes.replace('T', "t").replace('ˌ', "ˈ").chars().collect();
    let mut said = String::new();
    for (at, &symbol) in symbols.iter().enumerate() {
        let next = symbols[at + 1..].iter().find(|next| **next != 'ˈ');
        let released = next.is_none_or(|next| VOWELS.contains(*next) || "ɹljws ".contains(*next));
        if at == 0 && VOWELS.contains(symbol) && symbols.contains(&'ˈ') {
            said.push('ˈ');
        }
        match symbol {
            'A' => said += "ei",
            'I' => said += "ai",
            'O' => said += "ou",
            'W' => said += "au",
            'Y' => said += "ɔi",
            'ʧ' => said += "ʧʰ",
            'ʤ' if next == Some(&'i') => said += "dʒ",
            'p' | 't' | 'k' if released && !said.ends_with('s') => said.extend([symbol, 'ʰ']),
            'i' | 'u' | 'ɑ' if said.ends_with('ˈ') => said.extend([symbol, 'ː']),
            'b' | 'd' | 'ɡ' if next.is_none() => said.extend([symbol, 'ᵊ']),
            'l' | 'ɹ' if next.is_none() => said.extend([symbol, symbol]),
            _ => said.push(symbol),
        }
    }
    said
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_are_aspirated_as_in_english_and_diphthongs_spelled_out() {
        assert_eq!(for_mandarin_voice("pˈWəɹpˌYnt"), "pʰˈauəɹpʰˈɔintʰ");
        assert_eq!(for_mandarin_voice("stˈɑp"), "stˈɑːpʰ");
    }
}
