//! The user's `config.toml`: one `name = value` line for each setting.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::{Spanned, Value};

use super::{Layer, config_folder};
use crate::error::{Exit, Fault, Result};
use crate::store::{self, Pending, io_fault};

pub fn path() -> PathBuf {
    config_folder().join("config.toml")
}

pub fn read() -> Result<Layer> {
    let (path, mut layer) = (path(), Layer::default());
    if !path.exists() {
        return Ok(layer);
    }
    let text = store::read_text(&path)?.replace('\u{3000}', " ");
    let place = |fault: Fault, offset| {
        Fault { exit: Exit::Input, ..fault }.file(&path).within(&text, offset)
    };
    // The parser's own message quotes the line, which may hold a key.
    let table: BTreeMap<String, Spanned<Value>> = toml::from_str(&text).map_err(|error| {
        let fault = Fault::input("bad_config", "这一行的写法不对")
            .hint("每项设置写一行且只写一次，如 theme = '校园'；等号和引号都要用英文的");
        place(fault, error.span().map_or(0, |span| span.start))
    })?;
    for (name, value) in table {
        let typed = match value.get_ref() {
            Value::String(text) => text.clone(),
            other => serde_json::to_string(other)?,
        };
        layer.set(&name, &typed).map_err(|fault| place(fault, value.span().start))?;
    }
    Ok(layer)
}

/// Writes the file so that only its owner can read the keys in it.
pub fn write(layer: &Layer) -> Result<()> {
    let pending = Pending::new(&path())?;
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let text = toml::to_string(layer)?;
    let file = options.write(true).create_new(true).open(pending.path());
    file.and_then(|mut file| std::io::Write::write_all(&mut file, text.as_bytes()))
        .map_err(|error| io_fault(&path(), &error))?;
    pending.commit()
}
