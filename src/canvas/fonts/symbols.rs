//! Symbol, Wingdings and Webdings store positions, not characters: an `l` is a round bullet.

const TABLES: &str = include_str!("../../../assets/fonts/symbol-fonts.tsv");

#[derive(Clone, Copy)]
pub struct SymbolFont {
    /// The characters at positions 32 to 255.
    slots: &'static str,
}

impl SymbolFont {
    pub fn named(family: &str) -> Option<Self> {
        let mut fonts = TABLES.lines().filter_map(|line| line.split_once('\t'));
        fonts.find(|(name, _)| name.eq_ignore_ascii_case(family)).map(|(_, slots)| Self { slots })
    }

    /// What `character` depicts, whether it is a plain position or one in the private-use area.
    pub fn depict(self, character: char) -> char {
        match character as usize {
            code @ (0x20..=0xFF | 0xF020..=0xF0FF) => self.slots.chars().nth((code & 0xFF) - 0x20),
            _ => None,
        }
        .unwrap_or(character)
    }
}
