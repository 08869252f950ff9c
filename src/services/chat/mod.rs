//! An OpenAI-compatible chat service. Every reply is cached under its request, so an interrupted
//! run pays for none twice, and a reply that does not fit gets one request for repair.

mod answer;
mod provider;
mod refusal;
mod wire;

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

pub use answer::{after_thoughts, find_json};
pub use provider::{Provider, provider, providers};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use self::wire::Purpose;
use super::http::{Http, Limits};
use crate::ahead;
use crate::config::{ChatSettings, Secret, is_loopback};
use crate::error::{Fault, Result};
use crate::store::{Cache, Key};

/// A model on a laptop's CPU needs minutes for a lesson's plan.
const LIMITS: Limits = Limits { timeout: Duration::from_secs(900), reply_bytes: 8 << 20 };

const JSON_MODE: &str = "response_format";
const CACHE_KIND: &str = "chat";
const REPAIR: &str = include_str!("../../../assets/prompts/repair.md");

/// The code of the fault for a reply that was still unusable after its repair.
pub const BAD_REPLY: &str = "chat_bad_reply";

#[derive(Debug)]
pub struct Chat {
    http: Http,
    provider: Option<&'static Provider>,
    /// As the user or the provider's default named it.
    model: Option<String>,
    listed_model: OnceLock<String>,
    /// The optional fields of a request, less those that the service has refused.
    options: Mutex<Map<String, Value>>,
    local: bool,
    cache: Cache,
}

#[derive(Debug, Serialize, Deserialize)]
struct Answer {
    text: String,
    truncated: bool,
}

impl Chat {
    /// Contacts nothing.
    pub fn new(settings: &ChatSettings, cache: Cache) -> Result<Self> {
        let named = settings.provider.as_deref().map(provider).transpose()?;
        let Some(url) = settings.url.as_deref().or(named.map(|named| named.url.as_str())) else {
            let fault = Fault::usage("no_chat", "还没有选择大模型服务");
            return Err(fault.hint("请用 --llm 或 --llm-url 给出，或运行 zhike config").into());
        };
        let url = url.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
        let at_home = providers()
            .iter()
            .find(|known| url.trim_end_matches("/v1") == known.url.trim_end_matches("/v1"));
        let (provider, local) = (named.or(at_home), is_loopback(url));

        // A provider's key from the environment goes to that provider, never to another host.
        let variable = at_home.or(named.filter(|_| local)).and_then(|known| known.key.as_deref());
        let from_environment = || std::env::var(variable?).ok().map(Secret::new);
        let key = settings.key.clone().or_else(from_environment);
        let key = key.filter(|key| !key.expose().trim().is_empty());
        let service =
            provider.map_or("大模型服务".into(), |p| format!("大模型服务 {}", p.title));
        if key.is_none() && variable.is_some() && !local {
            let fault = Fault::service("chat_key", format!("{service} 需要密钥"));
            return Err(fault.hint(refusal::key_hint(variable)).into());
        }
        let mut options = provider.map(|provider| provider.options.clone()).unwrap_or_default();
        options.insert(JSON_MODE.into(), json!({"type": "json_object"}));
        Ok(Self {
            http: Http::new(&service, url, key, LIMITS)?,
            provider,
            model: settings.model.clone().or_else(|| provider?.model.clone()),
            listed_model: OnceLock::new(),
            options: Mutex::new(options),
            local,
            cache,
        })
    }

    /// Proves the address, the key, the balance and the model with a request of a few tokens.
    pub fn check(&self) -> Result<()> {
        self.complete(&[message("user", "你好")], Purpose::Check).map(drop)
    }

    /// Asks for JSON. `read` takes the answer apart or says, in Chinese, what is wrong with it.
    pub fn ask<T>(
        &self,
        system: &str,
        prompt: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T> {
        let judge = |answer: &Answer| match answer {
            Answer { truncated: true, .. } => Err("回答太长，被截断了，需要写得更精简".to_owned()),
            Answer { text, .. } if text.is_empty() => Err("回答是空的".to_owned()),
            Answer { text, .. } => read(text),
        };
        let mut messages = vec![message("system", system), message("user", prompt)];
        let first = self.answer(&messages)?;
        if !first.text.is_empty() {
            self.keep(&messages, &first)?;
        }
        let problem = match judge(&first) {
            Ok(value) => return Ok(value),
            Err(problem) => problem,
        };

        // Services refuse an empty turn, and a cut-off one could fill the context a second time.
        let repair = REPAIR.replace("{{problem}}", &problem);
        if first.truncated || first.text.is_empty() {
            messages[1] = message("user", &format!("{prompt}\n\n{repair}"));
        } else {
            messages.extend([message("assistant", &first.text), message("user", &repair)]);
        }
        let second = self.answer(&messages)?;
        // A failed repair is not kept, or every later run would fail on it too.
        let value = judge(&second).map_err(|problem| {
            let what = format!("两次都没有给出能用的回答：{}", self.http.excerpt(&problem));
            self.http
                .fault(BAD_REPLY, &what)
                .hint("请再运行一次，或用 --llm-model 换一个更强的模型")
        })?;
        self.keep(&messages, &second)?;
        Ok(value)
    }

    /// Does `work` for each item, several at a time, as far as the first that fails.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        ahead::map(items, if self.local { 2 } else { 4 }, work, |results| results.collect())
    }

    /// Whether the model runs on this machine, where contexts are short.
    pub fn is_local(&self) -> bool {
        self.local
    }

    fn key(&self, messages: &[Value]) -> Key {
        Key::of(&(self.provider.map(|provider| &provider.name), &self.model, messages))
    }

    fn keep(&self, messages: &[Value], answer: &Answer) -> Result<()> {
        self.cache.put_json(CACHE_KIND, &self.key(messages), answer)
    }

    fn answer(&self, messages: &[Value]) -> Result<Answer> {
        if let Some(answer) = self.cache.get_json(CACHE_KIND, &self.key(messages)) {
            return Ok(answer);
        }
        match self.complete(messages, Purpose::Json)? {
            // It is JSON mode that sometimes yields nothing.
            Answer { text, truncated: false } if text.is_empty() => {
                self.complete(messages, Purpose::Text)
            }
            answer => Ok(answer),
        }
    }
}

fn message(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}
