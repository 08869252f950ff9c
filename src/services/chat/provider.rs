//! The chat services that are known by name, from `assets/providers/chat.toml`.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::{Fault, Result};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    /// What `--llm` takes.
    pub name: String,
    /// What a teacher knows it as.
    pub title: String,
    #[serde(default)]
    aliases: Vec<String>,
    pub url: String,
    /// The environment variable of its key; `None` if it needs no key.
    pub key: Option<String>,
    pub model: Option<String>,
    #[serde(default)]
    pub(super) options: Map<String, Value>,
}

pub fn providers() -> &'static [Provider] {
    #[derive(Deserialize)]
    struct List {
        provider: Vec<Provider>,
    }
    static LIST: LazyLock<List> = LazyLock::new(|| {
        toml::from_str(include_str!("../../../assets/providers/chat.toml")).expect("a tested asset")
    });
    &LIST.provider
}

/// By its name, its title or an alias, in any letter case.
pub fn provider(name: &str) -> Result<&'static Provider> {
    let known = providers().iter().find(|provider| {
        let mut names = [&provider.name, &provider.title].into_iter().chain(&provider.aliases);
        names.any(|known| known.eq_ignore_ascii_case(name.trim()))
    });
    known.ok_or_else(|| {
        let names: Vec<&str> = providers().iter().map(|provider| provider.name.as_str()).collect();
        Fault::usage("unknown_provider", format!("不认识大模型服务“{name}”"))
            .hint(format!("--llm 可以写：{}；别的服务请用 --llm-url 给出地址", names.join("、")))
            .into()
    })
}
