//! One request to `/chat/completions`, and the finding of a model where none was named.

use std::sync::PoisonError;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::{Answer, Chat, JSON_MODE, LIMITS, after_thoughts, refusal};
use crate::error::{Fault, Result};
use crate::services::http::Reply;

const CHECK_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Json,
    Text,
    /// Only to see that the service answers.
    Check,
}

/// Without the options that a refusal names, and with the one that it may be asking for.
fn adapted(options: &Map<String, Value>, refusal: &str) -> Map<String, Value> {
    const THINKING: &str = "enable_thinking";
    let mut adapted = options.clone();
    adapted.retain(|name, _| !refusal.contains(name));
    if refusal.contains(THINKING) && !options.contains_key(THINKING) {
        adapted.insert(THINKING.into(), false.into());
    }
    adapted
}

impl Chat {
    /// Sends neither `temperature` nor a schema: there is a provider that refuses each.
    pub(super) fn complete(&self, messages: &[Value], purpose: Purpose) -> Result<Answer> {
        let model = self.model()?;
        let options = || self.options.lock().unwrap_or_else(PoisonError::into_inner);
        let mut attempts = 0;
        let reply = loop {
            let sent = options().clone();
            let mut body = json!({"model": model, "messages": messages, "stream": false});
            let wanted =
                sent.iter().filter(|(name, _)| purpose == Purpose::Json || *name != JSON_MODE);
            wanted.for_each(|(name, value)| body[name] = value.clone());
            let mut timeout = LIMITS.timeout;
            if purpose == Purpose::Check {
                (body["max_tokens"], timeout) = (8.into(), CHECK_TIMEOUT);
            }
            let request = || self.http.post("chat/completions").timeout(timeout).json(&body);
            let reply = self.http.send_while(request, refusal::deserves_retry)?;
            attempts += 1;
            if !matches!(reply.status, 400 | 422) || attempts == 3 {
                break reply;
            }
            let learnt = adapted(&sent, &String::from_utf8_lossy(&reply.body));
            if learnt == sent {
                break reply;
            }
            *options() = learnt;
        };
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
