//! Seeded random scripts, made of the pieces that the readers look for. `ZHIKE_FUZZ=1000000`
//! tries that many instead of a few thousand.

use zhike::error::{Exit, Fault};
use zhike::script::{self, Language, Lexicon, Sound};

use crate::{is_han, timings};

pub const PIECES: &str = "0 1 2 9 00 08 12 30 110 2024 13800138000 99999999999999999999 ３ . . , ： : - - — ~ / \\ \
    + * ** × = < > % ° ℃ ² ⁻ ₂ ^ _ | ( ) （ ） [ ] { } $ $ $$ ￥ # ` ' \" “ ” 《 》 ， 。 ！ …… · ① Ⅲ ½ ㎡ π φ √ ± → \
    \\frac \\sqrt \\pi \\( \\) a e E x m s A V W kg km/h mm am st No. II Na sin the PLC Wi-Fi iPhone blorf é ß ǅ \
    年 月 日 个 元 万 多 第 到 分 教室 拨打 比例 图 二进制 一 不 行 得 地 儿 六安 你好 𠮷 〇 㐂 こ 😀 \u{200D} \u{301} \u{0} \n \t \
    【 】 【下一步】 【停顿2秒】 【读： 【读：lu4】 【读：二】 【读：x+1】";
const PHONEMES: &str = "AIOWYTbdfhijklmnpstuvwzæðŋɑɔəɛɜɡɪɹʃʊʌʒʤʧˈˌθᵊᵻɐ";

pub fn check(text: &str, language: Language, lexicon: &Lexicon) {
    let script = match script::read(text, language, lexicon) {
        Ok(script) => script,
        Err(error) => return assert_eq!(Fault::of(&error).exit, Exit::Input),
    };
    let kept = |text: &str| {
        text.replace(|c: char| !c.is_ascii_alphanumeric() && !"年行得你好".contains(c), "")
    };
    let written: String = script.words().map(|word| word.written.as_str()).collect();
    assert_eq!(kept(&written), kept(&script::plain(text)), "nothing is lost");
    for sentence in script.sentences() {
        let spoken = sentence.spoken();
        assert!(!spoken.contains(|c: char| c.is_ascii_digit()), "{spoken}");
        assert_eq!(
            spoken.chars().filter(|&c| is_han(c)).count(),
            sentence.pinyin().len(),
            "{spoken}"
        );
        let sounds: Vec<_> = sentence.words.iter().flat_map(|word| &word.sounds).collect();
        assert!((1..=70).contains(&sounds.len()), "{spoken}");
        for sound in sounds {
            match sound {
                Sound::Han(syllable) => assert!((1..=5).contains(&syllable.spoken_tone)),
                Sound::English(said) => assert!(
                    !said.is_empty() && said.chars().all(|c| PHONEMES.contains(c)),
                    "{said}"
                ),
            }
        }
    }
    for word in
        script.words().filter(|word| word.written.contains(|c: char| c.is_ascii_alphanumeric()))
    {
        assert!(!word.sounds.is_empty(), "{word:?} is silent");
    }
    let times = timings(&script);
    assert!(script.step_marks.is_sorted() && script.step_marks.iter().all(|&at| at <= times.len()));
    let cues = script::cues(&script, &times);
    assert_eq!(kept(&cues.iter().map(|cue| cue.text.as_str()).collect::<String>()), kept(&written));
    for cue in &cues {
        let limit = if cue.text.is_ascii() || language == Language::English { 42 } else { 20 };
        assert!(
            (1..=limit).contains(&cue.text.chars().count()) && cue.span.start < cue.span.end,
            "{cue:?}"
        );
    }
    assert!(cues.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
    let steps = ["你好", "", "拨打110", "教室"].map(str::to_owned);
    let moments = script::place_steps(&script, &steps, &times);
    assert!(moments.len() == steps.len() && moments.is_sorted(), "{moments:?}");
}

#[test]
fn any_text_is_read_whole_or_refused() {
    let pieces: Vec<_> = PIECES.split(' ').chain([" "; 6]).collect();
    let lexicon = Lexicon::parse("六安 lu4 an1\n行 hang2\nPLC = 可编程控制器\n1+ = yi1").unwrap();
    let rounds = std::env::var("ZHIKE_FUZZ").map_or(6000, |rounds| rounds.parse().unwrap());
    let mut failed = Vec::new();
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        // A few kinds of piece at a time, so that they meet in every order.
        let kinds: Vec<_> =
            (0..random.usize(2..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text: String =
            (0..random.usize(1..30)).map(|_| kinds[random.usize(..kinds.len())]).collect();
        let language = if seed % 4 == 0 { Language::English } else { Language::Chinese };
        if std::panic::catch_unwind(|| check(&text, language, &lexicon)).is_err() {
            failed.push(text);
        }
    }
    failed.sort_by_key(String::len);
    assert!(
        failed.is_empty(),
        "{} failed, such as {:#?}",
        failed.len(),
        &failed[..failed.len().min(10)]
    );
}

#[test]
fn long_runs_of_one_thing_are_cut_to_size() {
    for piece in
        ["1", "W", "好", "，", "好、", "1+", "(", "\\frac{", "*", "\"", "1:", "²", "【下一步】"]
    {
        check(
            &format!("好${}$好", piece.repeat(390 / piece.len())),
            Language::Chinese,
            &Lexicon::default(),
        );
        check(&format!("好{}好", piece.repeat(2000)), Language::Chinese, &Lexicon::default());
    }
}
