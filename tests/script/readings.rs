//! What is said for what is written. The lists beside this file are model-labelled.

use std::path::Path;

use zhike::script::{self, Language, Lexicon, Sound};

use crate::{is_han, pinyin, read, spoken};

fn rows(list: &str) -> Vec<(&str, &str)> {
    list.lines().filter(|line| !line.starts_with('#')).filter_map(|l| l.split_once('\t')).collect()
}

fn list(folder: &str, name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name)).unwrap()
}

fn words_only(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The rows that are not said as any of their alternatives, once both are `simplified`.
fn misread(list: &str, simplified: fn(&str) -> String) -> Vec<String> {
    let check = |(written, expected): (&str, &str)| {
        let said = spoken(&read(written));
        let right = expected.split('|').any(|expected| simplified(expected) == simplified(&said));
        (!right).then(|| format!("{written} → {said}"))
    };
    rows(list).into_iter().filter_map(check).collect()
}

/// The reading of the character between the two `▁`.
fn marked_reading(sentence: &str) -> Option<String> {
    let (before, rest) = sentence.split_once('▁')?;
    let character = rest.chars().next()?;
    let mut earlier = before.matches(character).count();
    let script = read(&sentence.replace('▁', ""));
    for word in script.words() {
        let count = word.written.matches(character).count();
        if earlier < count {
            let syllables = word.sounds.iter().filter_map(|sound| match sound {
                Sound::Han(syllable) => Some(syllable.to_string()),
                Sound::English(_) => None,
            });
            let said = word.spoken.chars().filter(|&c| is_han(c)).zip(syllables);
            let said: Vec<_> = said.filter(|(c, _)| *c == character).collect();
            return Some(said.get(said.len().checked_sub(count - earlier)?)?.1.clone());
        }
        earlier -= count;
    }
    None
}

fn wrong_polyphones(list: &str) -> Vec<String> {
    let check = |(label, sentence): (&str, &str)| {
        let label = if label == "r5" { "er5".to_owned() } else { label.replace("u:", "v") };
        let reading = marked_reading(sentence).unwrap_or_default();
        (reading != label).then(|| format!("{sentence}: {reading}, not {label}"))
    };
    rows(list).into_iter().filter_map(check).collect()
}

#[test]
fn figures_and_signs_are_put_into_words() {
    assert_eq!(misread(&list("tests/script", "readings.tsv"), words_only), [""; 0]);
    assert_eq!(misread(&list("tests/script", "trades.tsv"), words_only), [""; 0]);
}

#[test]
fn classroom_polyphones_are_right() {
    assert_eq!(wrong_polyphones(&list("tests/script", "polyphones-classroom.tsv")), [""; 0]);
    for line in
        list("tests/script", "polyphones-trades.txt").lines().filter(|line| !line.starts_with('#'))
    {
        let text = line.replace(|c: char| c.is_ascii_alphanumeric(), "");
        let mut readings = pinyin(&read(&text)).into_iter();
        let mut rest = line;
        while let Some(c) = rest.chars().next() {
            let label =
                rest[c.len_utf8()..].split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap();
            let reading = is_han(c).then(|| readings.next().unwrap());
            assert!(
                label.is_empty() || reading.as_deref() == Some(label),
                "{c} {reading:?} in {line}"
            );
            rest = &rest[c.len_utf8() + label.len()..];
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn shared_wetext_numbers() {
    let list = list("../shared/speech", "numbers-wetext.tsv");
    let wrong = misread(&list, |text| words_only(text).replace('两', "二").replace('幺', "一"));
    let total = rows(&list).len();
    println!("{} of {total} right; wrong: {wrong:?}", total - wrong.len());
    assert!(total > 100 && wrong.len() * 100 <= total * 5);
}

#[test]
#[ignore = "reads ../shared"]
fn shared_cpp_polyphones() {
    let list = list("../shared/speech", "polyphones-cpp-dev.tsv");
    let (wrong, total) = (wrong_polyphones(&list).len(), rows(&list).len());
    println!("{} of {total} right", total - wrong);
    assert!(total > 9000 && wrong * 100 <= total * 3);
}

fn sounds(text: &str, language: Language) -> Vec<Sound> {
    let script = script::read(text, language, &Lexicon::default()).unwrap();
    script.words().flat_map(|word| word.sounds.clone()).collect()
}

#[test]
fn tones_change_in_speech() {
    for (text, expected) in [
        ("你好", "23"),
        ("展览馆", "223"),
        ("纸老虎", "323"),
        ("我也想买", "2323"),
        ("你，好", "33"),
        ("一定", "24"),
        ("一起", "43"),
        ("1个", "24"),
        ("第一次", "414"),
        ("十一个", "214"),
        ("统一思想", "3113"),
        ("1月1日", "1414"),
        ("110台", "43122"),
        ("1.8", "131"),
        ("图1所示", "2134"),
        ("看一看", "454"),
        ("不要", "24"),
        ("不好", "43"),
        ("是不是", "454"),
        ("不得不", "424"),
        ("对不起", "453"),
        ("桌子", "15"),
        ("知识点", "153"),
        ("想想", "25"),
    ] {
        let tone = |sound| match sound {
            Sound::Han(syllable) => syllable.spoken_tone.to_string(),
            Sound::English(phonemes) => phonemes,
        };
        let tones: String = sounds(text, Language::Chinese).into_iter().map(tone).collect();
        assert_eq!(tones, expected, "{text}");
    }
}

#[test]
fn pinyin_keeps_dictionary_tones_and_marks_erhua() {
    assert_eq!(pinyin(&read("同学们一定不要")).join(" "), "tong2 xue2 men5 yi1 ding4 bu4 yao4");
    assert_eq!(pinyin(&read("女儿玩儿一会儿")).join(" "), "nv3 er2 wan2 er5 yi1 hui4 er5");
}

fn english(text: &str, language: Language) -> String {
    let phonemes = sounds(text, language).into_iter().filter_map(|sound| match sound {
        Sound::English(phonemes) => Some(phonemes),
        Sound::Han(_) => None,
    });
    phonemes.collect::<Vec<_>>().join(" ")
}

#[test]
fn letters_are_spelled_and_words_are_read() {
    for (text, expected) in [
        ("学PLC", "pˈi ˈɛl sˈi"),
        ("用CAD画图", "sˈi ˈA dˈi"),
        ("用ＣＡＤ画图", "sˈi ˈA dˈi"),
        ("学Python", "pˈIθˌɑn"),
        ("连Wi-Fi", "wˈI fˈI"),
        ("买iPhone 15", "ˈI fˈOn"),
        ("选A", "ˈA"),
        ("几个LEDs", "ˈɛl ˈi dˈiz"),
        ("按下STOP", "stˈɑp"),
        ("调用getName", "ɡˈɛt nˈAm"),
        ("命令useradd", "jˈuzəɹ ˈæd"),
        ("叫blorfing", "blˈɔɹfɪŋ"),
    ] {
        assert_eq!(english(text, Language::Chinese), expected, "{text}");
    }
    assert_eq!(spoken(&read("买iPhone 15")), "买iPhone十五");
    assert_eq!(english("A cat ate the egg", Language::English), "ɐ kˈæt ˈAt ði ˈɛɡ");
}

#[test]
fn an_english_lesson_reads_its_numbers_in_english() {
    assert_eq!(script::language("Welcome to Unit 3.【停顿2秒】"), Language::English);
    assert_eq!(script::language("请跟我读：Welcome to our hotel."), Language::Chinese);
    for (text, expected) in [
        (
            "It costs $5.99 or $1.5 million.",
            "It costs five dollars ninety nine or one point five million dollars.",
        ),
        (
            "In 2024, 35% of 1,200 came.",
            "In twenty twenty four, thirty five percent of one thousand two hundred came.",
        ),
        ("Pay $1.50 or $1.00", "Pay one dollar fifty or one dollar"),
        ("At 9:05 a.m. on May 1", "At nine oh five AM on May first"),
        (
            "Add 1 kg and 3/4 cup at 100°C",
            "Add one kilogram and three quarters cup at one hundred degrees Celsius",
        ),
        ("The 21st is 3-5 days off", "The twenty first is three to five days off"),
        ("So x + 2 = -5", "So x plus two equals minus five"),
    ] {
        assert_eq!(
            spoken(&script::read(text, Language::English, &Lexicon::default()).unwrap()),
            expected
        );
    }
    assert_eq!(spoken(&read("读2遍：I have 3 books.")), "读两遍：I have three books.");
}

#[test]
fn a_range_may_end_in_a_signed_price() {
    assert_eq!(spoken(&read("盈亏￥50~-￥100")), "盈亏五十元到负一百元");
}

#[test]
fn scientific_notation_is_a_power_of_ten() {
    for (text, expected) in [
        ("学习率1e-3", "学习率一乘十的负三次方"),
        ("显示-2.5E+09", "显示负二点五乘十的九次方"),
        ("光速3e8m/s", "光速三乘十的八次方米每秒"),
        ("在2E3机位", "在二E三机位"),
    ] {
        assert_eq!(spoken(&read(text)), expected);
    }
}

#[test]
fn only_close_calls_are_listed_as_uncertain() {
    let script = read("截止12/31，请用Blorfing和こん。再用Blorfing。");
    let listed: Vec<_> = script.uncertain.iter().map(|doubt| doubt.text.as_str()).collect();
    assert_eq!(listed, ["12/31", "Blorfing", "こん"]);
    assert!(
        script.uncertain[0].to_string().ends_with("读作 三十一分之十二，也可能应读 十二月三十一日")
    );
    assert_eq!(read("同学们好，今天学习银行的会计制度，电压是220V。").uncertain, []);
}
