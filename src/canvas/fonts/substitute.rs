//! Which embedded fonts stand in for a family, and at what widths.

use super::font::{Embedded, HEI, HEI_HALF, HUMANIST, MONO, SANS, SERIF, SONG, SONG_HALF};

const RULES: &str = include_str!("../../../assets/fonts/substitutes.tsv");

/// The advances of Microsoft YaHei from the space to `~`, in 2048ths of an em. Its Latin letters
/// are wider than those of Noto Sans, by enough to move line breaks.
const YAHEI_ADVANCES: [u16; 95] = [
    606, 640, 892, 1307, 1201, 1822, 1783, 525, 684, 684, 932, 1518, 493, 886, 493, 875, 1201,
    1201, 1201, 1201, 1201, 1201, 1201, 1201, 1201, 1201, 493, 493, 1518, 1518, 1518, 988, 2112,
    1441, 1285, 1370, 1560, 1126, 1088, 1523, 1584, 602, 811, 1300, 1051, 2001, 1665, 1669, 1253,
    1669, 1337, 1182, 1174, 1529, 1385, 2084, 1321, 1236, 1270, 684, 851, 684, 1518, 918, 604,
    1132, 1308, 1027, 1310, 1162, 710, 1310, 1261, 545, 547, 1115, 545, 1919, 1262, 1302, 1308,
    1310, 782, 948, 763, 1262, 1075, 1617, 1038, 1084, 1007, 684, 551, 684, 1518,
];
const YAHEI_BOLD_WIDTH: f64 = 1.06;

#[derive(Clone, Copy)]
enum Widths {
    Scaled(f64),
    YaHei,
}

#[derive(Clone, Copy)]
pub struct Substitute {
    /// The styles of the font that is tried first.
    pub first: &'static [Embedded],
    /// The styles of the font for Chinese.
    pub chinese: &'static [Embedded],
    widths: Widths,
}

impl Substitute {
    /// `family` is in lower case.
    pub fn of(family: &str) -> Self {
        let rule = RULES.lines().find_map(|line| {
            let mut columns = line.split('\t');
            let (style, width, names) = (columns.next()?, columns.next()?, columns.next()?);
            names.split('|').any(|name| family.contains(name)).then(|| (style, width.parse()))
        });
        let unknown = if family.is_ascii() { "sans" } else { "hei" };
        let (style, width) = rule.unwrap_or((unknown, Ok(1.0)));
        let (first, chinese): (&[Embedded], &[Embedded]) = match style {
            "yahei" | "hei" => (&HEI, &HEI),
            "song" => (&SONG, &SONG),
            "hei-half" => (&HEI_HALF, &HEI),
            "song-half" => (&SONG_HALF, &SONG),
            "serif" => (&SERIF, &SONG),
            "mono" => (&MONO, &HEI),
            "humanist" => (&HUMANIST, &HEI),
            _ => (&SANS, &HEI),
        };
        let widths =
            if style == "yahei" { Widths::YaHei } else { Widths::Scaled(width.unwrap_or(1.0)) };
        Self { first, chinese, widths }
    }

    /// The advance that the real family gives a character whose stand-in advances by `own`.
    pub fn advance(&self, character: char, bold: bool, own: f64) -> f64 {
        match (self.widths, character) {
            (Widths::YaHei, ' '..='~') => {
                let regular = f64::from(YAHEI_ADVANCES[character as usize - 0x20]) / 2048.0;
                if bold { regular * YAHEI_BOLD_WIDTH } else { regular }
            }
            (Widths::Scaled(scale), ..='\u{24f}') => own * scale,
            _ => own,
        }
    }
}
