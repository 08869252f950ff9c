//! An embedded dictionary of sorted `key<TAB>value` lines. It is unpacked on first use and then
//! searched as it lies, so loading costs a few milliseconds and no more memory than its text.

use std::cmp::Ordering;
use std::sync::OnceLock;

pub struct Table {
    packed: &'static [u8],
    text: OnceLock<String>,
}

pub fn unpack(packed: &[u8]) -> Vec<u8> {
    zstd::decode_all(packed).expect("embedded tables are valid zstd")
}

impl Table {
    pub const fn new(packed: &'static [u8]) -> Self {
        Self { packed, text: OnceLock::new() }
    }

    fn text(&self) -> &str {
        self.text.get_or_init(|| String::from_utf8(unpack(self.packed)).expect("tables are UTF-8"))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let mut lines = self.text();
        while !lines.is_empty() {
            let head = &lines.as_bytes()[..lines.len() / 2];
            let start = head.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let (line, later) = lines[start..].split_once('\n')?;
            let (found, value) = line.split_once('\t')?;
            match key.cmp(found) {
                Ordering::Equal => return Some(value),
                Ordering::Less => lines = &lines[..start],
                Ordering::Greater => lines = later,
            }
        }
        None
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.text().lines().filter_map(|line| Some(line.split_once('\t')?.1))
    }
}
