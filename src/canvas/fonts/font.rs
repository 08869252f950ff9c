//! Parsed fonts. Each is unpacked or read when its first glyph is asked for, and then kept for the
//! life of the process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use ttf_parser::{Face, GlyphId};

const FONT_FILE_LIMIT: u64 = 128 << 20;

pub struct Font(pub Face<'static>);

impl Font {
    /// The face at `index` of an installed file; `None` if it cannot be read or has no outlines.
    pub fn installed(path: &Path, index: u32) -> Option<&'static Self> {
        type Loaded = BTreeMap<(PathBuf, u32), Option<&'static Font>>;
        static LOADED: Mutex<Loaded> = Mutex::new(BTreeMap::new());
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        *loaded.entry((path.to_owned(), index)).or_insert_with(|| {
            let bytes = crate::store::read(path, FONT_FILE_LIMIT).ok()?;
            let face = Face::parse(bytes.leak(), index).ok()?;
            let tables = face.tables();
            let drawable = tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some();
            drawable.then(|| &*Box::leak(Box::new(Self(face))))
        })
    }

    pub fn glyph(&self, character: char) -> Option<GlyphId> {
        self.0.glyph_index(character).filter(|id| id.0 != 0)
    }

    /// Font units as a fraction of the em.
    pub fn unit(&self) -> f64 {
        1.0 / f64::from(self.0.units_per_em())
    }

    pub fn is_bold(&self) -> bool {
        self.0.weight().to_number() >= 600
    }

    pub fn kerning(&self, left: GlyphId, right: GlyphId) -> f64 {
        let tables = self.0.tables().kern.into_iter().flat_map(|kern| kern.subtables);
        let pair = tables.filter(|t| t.horizontal).find_map(|t| t.glyphs_kerning(left, right));
        f64::from(pair.unwrap_or(0)) * self.unit()
    }
}

pub struct Embedded {
    packed: &'static [u8],
    font: OnceLock<Font>,
}

impl Embedded {
    pub fn font(&self) -> &Font {
        self.font.get_or_init(|| {
            let bytes = zstd::decode_all(self.packed).expect("embedded fonts unpack");
            Font(Face::parse(bytes.leak(), 0).expect("embedded fonts parse"))
        })
    }
}

macro_rules! embedded {
    ($($name:expr),+) => {
        [$(Embedded {
            packed: include_bytes!(concat!("../../../assets/fonts/", $name, ".zst")),
            font: OnceLock::new(),
        }),+]
    };
}

/// Regular, bold, italic, and bold italic.
macro_rules! four_styles {
    ($name:literal) => {
        embedded!(
            $name,
            concat!($name, "-bold"),
            concat!($name, "-italic"),
            concat!($name, "-bold-italic")
        )
    };
}

pub static HEI: [Embedded; 2] = embedded!("sans", "sans-bold");
pub static SONG: [Embedded; 2] = embedded!("serif", "serif-bold");
pub static HEI_HALF: [Embedded; 1] = embedded!("sans-half");
pub static SONG_HALF: [Embedded; 1] = embedded!("serif-half");
pub static SANS: [Embedded; 4] = four_styles!("latin-sans");
pub static SERIF: [Embedded; 4] = four_styles!("latin-serif");
pub static MONO: [Embedded; 4] = four_styles!("latin-mono");
pub static HUMANIST: [Embedded; 4] = four_styles!("latin-humanist");
pub static SIGNS: [Embedded; 4] = embedded!("dingbats", "math", "symbols", "emoji");
/// Han characters beyond GB 2312, and Hangul. It is the largest, so it is tried last.
pub static RARE: [Embedded; 1] = embedded!("rare");

/// An embedded Chinese font as a file, for a library that draws text itself.
pub fn chinese_font_file(serif: bool, bold: bool) -> &'static [u8] {
    let styles = if serif { &SONG } else { &HEI };
    styles[usize::from(bold)].font().0.raw_face().data
}
