//! JSON as people type it, with errors that give the file, the line, the column and the fix.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Fault, Result};

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse(&super::read_text(path)?, path)
}

/// `file` only names the text in errors.
pub fn parse<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let fault = Fault::input("bad_json", error.to_string());
        fault.file(file).at(error.line(), error.column()).into()
    })
}

/// Indented, with a final line end, as an editor would save it.
pub fn to_bytes(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value)?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    super::write(path, &to_bytes(value)?)
}
