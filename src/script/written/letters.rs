//! Latin letters: English words, variables, unit symbols without a number, Roman numerals.

use unicode_normalization::UnicodeNormalization;

use super::numerals::{cardinal, leading_digits};
use super::place::{Place, Said, is_symbol};
use super::{Kind, units};
use crate::script::text::{Words, first_chars, fold, is_latin, leading, look_up};
use crate::script::{Language, english};

/// A longer run is taken in pieces, so that no word is too long to speak.
const LONGEST_WORD: usize = 28;
const ROMAN: Words = Words("I II III IV V VI VII VIII IX X");
const GRADES: Words = Words("级 类 型 期 度 区 段 象限 导联");
const FUNCTIONS: &str = "sin:sine cos:cosine tan:tangent cot:cotangent lim:limit";
/// Substances that are said by name.
const SUBSTANCES: &str = "CO2:二氧化碳 O2:氧气 N2:氮气 SO2:二氧化硫 NO2:二氧化氮 H2S:硫化氢 NH3:氨气 \
    CH4:甲烷 NaCl:氯化钠 KCl:氯化钾 NaOH:氢氧化钠 HCl:氯化氢 H2SO4:硫酸 HNO3:硝酸 CaCO3:碳酸钙 \
    NaHCO3:碳酸氢钠 Na2CO3:碳酸钠 H2O2:过氧化氢 SiO2:二氧化硅 Al2O3:氧化铝 Fe2O3:氧化铁 \
    SF6:六氟化硫 SpO2:血氧饱和度";

/// Names that are written with a sign in them.
const SIGNED: &str = "Na+:钠离子 K+:钾离子 H+:氢离子 Cl-:氯离子 Ca2+:钙离子 Mg2+:镁离子 Y/△:星三角 \
    Y-△:星三角 Y/Δ:星三角 Y-Δ:星三角";

pub fn read(place: &Place) -> Option<Said> {
    let named = (place.language == Language::Chinese).then(|| in_chinese(place)).flatten();
    named.or_else(|| word(place))
}

fn in_chinese(place: &Place) -> Option<Said> {
    let run = leading(place.rest, is_symbol);
    let after = place.after(run.len());
    if place.before.ends_with(is_symbol) {
        // 1920x1080, but not 0x1F.
        let times =
            place.rest.starts_with(['x', 'X']) && !leading_digits(&place.rest[1..]).is_empty();
        let measured = place.run_before().starts_with(|c: char| c.is_ascii_digit())
            && place.run_before() != "0";
        return (times && measured).then(|| Said::new(1, "乘"));
    }
    for text in (2..=4).map(|count| first_chars(place.rest, count)) {
        let name = look_up(SIGNED, &text.nfkc().map(fold).collect::<String>());
        let ends = !place.after(text.len()).starts_with(is_symbol) && !place.in_formula();
        if let Some(name) = name.filter(|_| ends) {
            return Some(Said::new(text.len(), name));
        }
    }
    let rank = ROMAN.0.split(' ').position(|numeral| numeral == run);
    if let Some(rank) = rank.filter(|&rank| GRADES.starts(after) && (run.len() > 1 || rank == 0)) {
        return Some(Said::new(run.len(), cardinal(&(rank + 1).to_string())));
    }
    if let [from @ b'A'..=b'Z', b'2', to @ b'A'..=b'Z'] = run.as_bytes()
        && Words("B2B B2C C2C O2O P2P C2M B2G M2M").has(run)
    {
        return Some(Said::new(3, format!("{} to {}", *from as char, *to as char)));
    }
    if Words("No. NO. no.").starts(place.rest)
        && !leading_digits(place.rest[3..].trim_start()).is_empty()
    {
        return Some(Said::new(3, "第"));
    }
    let substance =
        look_up(SUBSTANCES, &run.nfkc().collect::<String>()).filter(|_| !place.in_formula());
    let unit = || units::symbol(place.rest).filter(|unit| unit.alone && !place.in_formula());
    let (length, name) = match substance {
        Some(name) => (run.len(), name.to_owned()),
        None => unit().map(|unit| (unit.length, unit.prefix.to_owned() + &unit.chinese))?,
    };
    // In 毫米（mm） and 符号是mm the letters themselves are meant.
    let explained = place.subject().ends_with(&name)
        || Words("符号 写作 记作 缩写 化学式 分子式").ends(place.subject());
    let in_english =
        place.before.trim_end().ends_with(is_latin) || place.run_before().contains(['.', '/', '-']);
    (!(explained && place.rest.starts_with(is_latin) || in_english))
        .then(|| Said::new(length, name))
}

fn word(place: &Place) -> Option<Said> {
    let mut word = first_chars(english::first_word(place.rest), LONGEST_WORD);
    if word.is_empty() {
        return None;
    }
    let latin = |length, spoken: &str| Said { kind: Kind::Latin, ..Said::new(length, spoken) };
    let abbreviations =
        [("e.g.", "for example"), ("i.e.", "that is"), ("etc.", "et cetera"), ("vs.", "versus")];
    if let Some((short, long)) =
        abbreviations.iter().find(|(short, _)| place.rest.starts_with(short))
    {
        return Some(latin(short.len(), long));
    }
    let after = place.after(word.len());
    let operator = |c| "=+×·/²³√^".contains(c);
    let algebra = place.in_latex
        || after.starts_with(['²', '³', '^'])
        || place.in_formula()
            && (after.starts_with(operator)
                || place.before.ends_with(|c| operator(c) || c == '-' || is_symbol(c)));
    let function = FUNCTIONS
        .split(' ')
        .find_map(|pair| pair.split_once(':').filter(|(short, _)| word.starts_with(short)));
    if let Some((short, long)) =
        function.filter(|(short, _)| word.len() <= short.len() + usize::from(algebra))
    {
        return Some(latin(short.len(), long));
    }
    if algebra
        && word.len() == 2
        && word.is_ascii()
        && word != "pi"
        && word != word.to_ascii_uppercase()
    {
        return Some(latin(2, &format!("{} {}", &word[..1], &word[1..])));
    }
    // Wi-Fi and e-mail are one word to a reader.
    while let Some(next) = place.rest[word.len()..].strip_prefix('-').map(english::first_word) {
        let length = word.len() + 1 + next.len();
        if next.is_empty() || length > LONGEST_WORD || place.in_formula() && next.len() <= 2 {
            break;
        }
        word = &place.rest[..length];
    }
    let said = latin(word.len(), word);
    let guessed = word.split('-').any(english::is_guessed);
    Some(if guessed { said.doubted(None) } else { said })
}
