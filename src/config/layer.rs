//! The settings from one place, by name, and the rules for laying one place over another.

use std::collections::BTreeMap;
use std::error::Error;

use clap::{CommandFactory, Parser};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Options;
use crate::error::Fault;
use crate::store::Key;

/// Keys have no flag, because a command line is seen by other programs and kept in histories.
pub(super) const KEYS: [&str; 2] = ["llm-key", "tts-key"];
/// Starts what a lesson saves in place of a value that must not travel with it.
const WITHHELD: &str = "withheld:";

/// For each service: the setting that chooses it, its address, and what else belongs to it.
const SERVICES: [(&str, &str, &[&str]); 3] = [
    ("llm", "llm-url", &["llm-key", "llm-model"]),
    ("tts", "tts-url", &["tts-key", "tts-model", "voice"]),
    ("avatar-engine", "avatar-url", &["avatar-folder", "avatar-command"]),
];

/// No `Debug`: a layer may hold keys.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer(pub(super) BTreeMap<String, String>);

impl Layer {
    pub fn from_flags(flags: &Options) -> Self {
        let off = |negated: bool, given| if negated { Some(false) } else { given };
        let flags = Options {
            burn: off(flags.no_burn, flags.burn),
            reveal: off(flags.no_reveal, flags.reveal),
            ai_label: off(flags.no_ai_label, flags.ai_label),
            ..flags.clone()
        };
        let Ok(Value::Object(values)) = serde_json::to_value(flags) else {
            unreachable!("options are a struct of values that came from text")
        };
        let text = |(name, value)| match value {
            Value::Null => None,
            Value::String(text) => Some((name, text)),
            other => Some((name, other.to_string())),
        };
        Self(values.into_iter().filter_map(text).collect())
    }

    pub(super) fn from_environment() -> Result<Self, Fault> {
        let mut layer = Self::default();
        for name in Self::names() {
            let variable = format!("ZHIKE_{}", name.to_uppercase().replace('-', "_"));
            if let Some(value) = std::env::var(&variable).ok().filter(|value| !value.is_empty()) {
                let blame = |fault: Fault| fault.hint(format!("请修改环境变量 {variable}"));
                layer.set(&name, &value).map_err(blame)?;
            }
        }
        Ok(layer)
    }

    fn names() -> Vec<String> {
        let command = Options::command();
        let flags = command.get_arguments().filter(|flag| !flag.is_hide_set());
        let names = flags.filter_map(|flag| flag.get_long()).filter(|name| *name != "unset");
        names.chain(KEYS).map(str::to_owned).collect()
    }

    /// The setting that a typed name means, whatever its case and hyphens.
    pub fn name(typed: &str) -> Result<String, Fault> {
        let name = typed.trim().trim_start_matches('-').to_lowercase().replace('_', "-");
        if Self::names().contains(&name) {
            return Ok(name);
        }
        Err(Fault::usage("unknown_setting", format!("没有“{typed}”这项设置"))
            .hint("设置的名称与 zhike lite --help 里的选项相同"))
    }

    /// Checks a value as its flag would be checked, and takes it.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let name = Self::name(name)?;
        if KEYS.contains(&name.as_str()) {
            self.0.insert(name, value.trim().to_owned());
            return Ok(());
        }
        let options = Options::try_parse_from([format!("--{name}={value}")]).map_err(|error| {
            let reason = error.source().map_or("不在可选的范围里".into(), ToString::to_string);
            Fault::usage("bad_setting", format!("{name} 的值不对：{reason}"))
        })?;
        self.0.extend(Self::from_flags(&options).0);
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    /// Names and values for showing to the user, with keys hidden.
    pub fn shown(&self) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        entries.map(|(name, value)| (name, if KEYS.contains(&name) { "***" } else { value }))
    }

    /// Lays `upper` over this. A service's address, model and key go with the choice of that
    /// service, so that one provider's key is never sent to another.
    pub fn cover(&mut self, upper: &Self) {
        let mut upper = upper.clone();
        for (name, value) in &mut upper.0 {
            if let Some(lower) = self.0.get(name).filter(|lower| shareable(name, lower) == *value) {
                value.clone_from(lower);
            }
        }
        for (choice, address, belongings) in SERVICES {
            let (named, addressed) = (self.0.contains_key(choice), self.0.contains_key(address));
            // A chat provider's name implies an address and an address is a choice of provider,
            // while an engine's name says only which protocol an address speaks.
            let either = choice == "llm" && (named || addressed);
            let changed = |name| upper.0.get(name).is_some_and(|new| self.0.get(name) != Some(new));
            if changed(choice) && (named || either) {
                self.0.retain(|name, _| name != address && !belongings.contains(&name.as_str()));
            } else if changed(address) && (addressed || either) {
                self.0.remove(&format!("{choice}-key"));
            }
        }
        self.0.extend(upper.0);
    }

    /// What a lesson may keep. Lessons get copied between colleagues, so keys are dropped, and
    /// outside addresses and commands leave only a mark by which to recognise them.
    pub fn shareable(&self) -> Self {
        let kept = self.0.iter().filter(|(name, _)| !KEYS.contains(&name.as_str()));
        let kept = kept.filter(|(name, _)| *name != "output");
        Self(kept.map(|(name, value)| (name.clone(), shareable(name, value))).collect())
    }

    /// Takes out the marks of [`Self::shareable`] that no lower layer has filled in.
    pub(super) fn take_withheld(&mut self) -> Vec<String> {
        self.0
            .extract_if(.., |_, value| value.starts_with(WITHHELD))
            .map(|(name, _)| name)
            .collect()
    }
}

fn shareable(name: &str, value: &str) -> String {
    let private = match name {
        "avatar-command" | "avatar-folder" => true,
        _ => name.ends_with("-url") && !is_plain_loopback(value),
    };
    if private && !value.starts_with(WITHHELD) {
        return format!("{WITHHELD}{}", Key::of(&value).short());
    }
    value.to_owned()
}

/// A password or a query in an address may be a key.
fn is_plain_loopback(url: &str) -> bool {
    super::is_loopback(url)
        && reqwest::Url::parse(url).is_ok_and(|url| {
            url.username().is_empty() && url.password().is_none() && url.query().is_none()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layer(entries: &[(&str, &str)]) -> Layer {
        let mut layer = Layer::default();
        entries.iter().for_each(|(name, value)| layer.set(name, value).unwrap());
        layer
    }

    fn covered(lower: &Layer, upper: &Layer) -> BTreeMap<String, String> {
        let mut lower = lower.clone();
        lower.cover(upper);
        lower.0
    }

    #[test]
    fn a_key_stays_with_its_provider() {
        let config = layer(&[("llm", "deepseek"), ("LLM_KEY", "sk-1"), ("llm-model", "m")]);
        let other = layer(&[("llm", "qwen")]);
        assert_eq!(covered(&config, &other), other.0);
        let elsewhere = covered(&config, &layer(&[("llm-url", "https://example.com/v1")]));
        assert!(!elsewhere.contains_key("llm-key"));
        assert_eq!(covered(&config, &layer(&[("llm", "deepseek")])), config.0);
        assert!(covered(&layer(&[("llm-key", "sk-1")]), &other).contains_key("llm-key"));
    }

    #[test]
    fn a_lesson_keeps_no_key_outside_address_or_command() {
        let flags = layer(&[
            ("llm-key", "sk-1"),
            ("llm-url", "https://example.com/v1"),
            ("tts-url", "http://127.0.0.1:50000"),
            ("avatar-url", "http://me:secret@localhost:8383"),
            ("avatar-command", r#"["python", "run.py"]"#),
        ]);
        let saved = serde_json::to_string(&flags.shareable()).unwrap();
        assert!(saved.contains("http://127.0.0.1:50000"));
        for private in ["sk-1", "example.com", "secret", "python"] {
            assert!(!saved.contains(private), "{saved}");
        }
        assert_eq!(covered(&flags, &flags.shareable()), flags.0);
    }
}
