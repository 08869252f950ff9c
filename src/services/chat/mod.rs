//! An OpenAI-compatible chat service. Every reply is cached under its request, so an interrupted
//! run pays for none twice, and a reply that does not fit gets one request for repair.

mod answer;
mod provider;
mod refusal;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub use answer::{after_thoughts, find_json};
pub use provider::{Provider, provider, providers};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::http::{self, Http, Limits, Reply};
use crate::config::{ChatSettings, Secret};
use crate::error::{Fault, Result};
use crate::store::{Cache, Key};

/// A model on a laptop's CPU needs minutes for a lesson's plan.
const LIMITS: Limits = Limits { timeout: Duration::from_secs(900), reply_bytes: 8 << 20 };
const CHECK_TIMEOUT: Duration = Duration::from_secs(60);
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
        let (provider, local) = (named.or(at_home), http::is_loopback(url));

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
        Ok(Self {
            http: Http::new(&service, url, key, LIMITS)?,
            provider,
            model: settings.model.clone().or_else(|| provider?.model.clone()),
            listed_model: OnceLock::new(),
            local,
            cache,
        })
    }

    /// Proves the address, the key, the balance and the model with a request of a few tokens.
    pub fn check(&self) -> Result<()> {
        let mut options = self.options();
        options.insert("max_tokens".into(), 8.into());
        self.complete(&[message("user", "你好")], options, CHECK_TIMEOUT).map(drop)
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

    /// Does `work` for each item, several at a time, and starts no more once one has failed.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let worker = || {
            let mut done = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { return done };
                let result = work(item);
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                done.push((index, result));
            }
        };
        let mut done: Vec<_> = std::thread::scope(|scope| {
            let count = if self.local { 2 } else { 4 };
            let workers: Vec<_> = (0..count).map(|_| scope.spawn(worker)).collect();
            let joined = workers.into_iter().map(|worker| worker.join());
            joined.flat_map(|done| done.unwrap_or_else(|p| std::panic::resume_unwind(p))).collect()
        });
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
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

    fn options(&self) -> Map<String, Value> {
        self.provider.map(|provider| provider.options.clone()).unwrap_or_default()
    }

    fn answer(&self, messages: &[Value]) -> Result<Answer> {
        if let Some(answer) = self.cache.get_json(CACHE_KIND, &self.key(messages)) {
            return Ok(answer);
        }
        let mut options = self.options();
        options.insert("response_format".into(), json!({"type": "json_object"}));
        match self.complete(messages, options, LIMITS.timeout)? {
            // It is JSON mode that sometimes yields nothing.
            Answer { text, truncated: false } if text.is_empty() => {
                self.complete(messages, self.options(), LIMITS.timeout)
            }
            answer => Ok(answer),
        }
    }

    /// Sends neither `temperature` nor a schema: there is a provider that refuses each.
    fn complete(
        &self,
        messages: &[Value],
        mut options: Map<String, Value>,
        timeout: Duration,
    ) -> Result<Answer> {
        let model = self.model()?;
        let send = |options: &Map<String, Value>| {
            let mut body = json!({"model": model, "messages": messages, "stream": false});
            options.iter().for_each(|(name, value)| body[name] = value.clone());
            let request = || self.http.post("chat/completions").timeout(timeout).json(&body);
            self.http.send_while(request, refusal::deserves_retry)
        };
        let mut reply = send(&options)?;
        if matches!(reply.status, 400 | 422) {
            let (said, before) = (String::from_utf8_lossy(&reply.body), options.clone());
            options.retain(|name, _| !said.contains(name));
            if said.contains("enable_thinking") && !before.contains_key("enable_thinking") {
                options.insert("enable_thinking".into(), false.into());
            }
            if options != before {
                reply = send(&options)?;
            }
        }
        let body = self.body(&reply, model)?;
        let choice = &body["choices"][0];
        if !choice["message"].is_object() {
            return Err(self.not_chat(&reply).into());
        }
        let reason = choice["finish_reason"].as_str().unwrap_or_default();
        if matches!(reason, "content_filter" | "sensitive") {
            return Err(refusal::censored(&self.http).into());
        }
        let text = choice["message"]["content"].as_str().unwrap_or_default();
        Ok(Answer {
            text: text[after_thoughts(text)..].trim().into(),
            truncated: reason == "length",
        })
    }

    fn model(&self) -> Result<&str> {
        if let Some(model) = self.model.as_ref().or(self.listed_model.get()) {
            return Ok(model);
        }
        let request = || self.http.get("models").timeout(CHECK_TIMEOUT);
        let reply = self.http.send_while(request, refusal::deserves_retry)?;
        // A server with one model may have no list, and then takes any name.
        if self.local && matches!(reply.status, 404 | 405 | 501) {
            return Ok(self.listed_model.get_or_init(|| "default".into()));
        }
        let body = self.body(&reply, "")?;
        let names = body["data"].as_array().into_iter().flatten().filter_map(|m| m["id"].as_str());
        let names: Vec<&str> = names.filter(|name| !name.contains("embed")).collect();
        match names[..] {
            // Among a paid service's many models, the choice is the user's.
            [first, ..] if self.local || names.len() == 1 => {
                Ok(self.listed_model.get_or_init(|| first.into()))
            }
            [] => {
                Err(self.http.fault("chat_model", "里还没有模型").hint("请先装一个对话模型").into())
            }
            _ => {
                let hint =
                    format!("请用 --llm-model 选一个：{}", self.http.excerpt(&names.join("、")));
                Err(self.http.fault("chat_model", "有好几个模型").hint(hint).into())
            }
        }
    }

    fn body(&self, reply: &Reply, model: &str) -> Result<Value, Fault> {
        let body = serde_json::from_slice::<Value>(&reply.body);
        if !reply.is_success() || body.as_ref().is_ok_and(|body| !body["error"].is_null()) {
            let variable = self.provider.and_then(|provider| provider.key.as_deref());
            return Err(refusal::fault(&self.http, reply, model, variable));
        }
        body.map_err(|_| self.not_chat(reply))
    }

    fn not_chat(&self, reply: &Reply) -> Fault {
        let said = self.http.excerpt(&String::from_utf8_lossy(&reply.body));
        let fault = self.http.fault("chat_url", &format!("的回复不是对话接口的格式：{said}"));
        fault.hint("请检查 --llm-url；校园网可能需要先在浏览器里登录")
    }
}

fn message(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}
