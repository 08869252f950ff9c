//! Why a chat service said no. Providers disagree on statuses (an empty balance is 400, 402, 403
//! or 429), so the body decides as much as the status does.

use serde_json::Value;

use crate::error::Fault;
use crate::services::http::{Http, Reply};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cause {
    Key,
    Balance,
    Model,
    Address,
    TooLong,
    Censored,
    Busy,
    Other,
}

fn cause(reply: &Reply) -> Cause {
    let body = String::from_utf8_lossy(&reply.body).to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| body.contains(word));
    let code = serde_json::from_str::<Value>(&body).map(|body| body["error"]["code"].to_string());
    let code = code.unwrap_or_default();
    let missing = says(&["not found", "not_found", "not exist", "supported", "unknown", "不存在"]);
    match reply.status {
        402 => Cause::Balance,
        _ if code.trim_matches('"') == "1113" => Cause::Balance,
        400 | 403 | 429
            if says(&[
                "arrearage",
                "exceeded_current_quota",
                "insufficient",
                "balance",
                "余额",
                "欠费",
            ]) =>
        {
            Cause::Balance
        }
        401 | 403 => Cause::Key,
        400 | 413 if says(&["context", "too long", "too large"]) => Cause::TooLong,
        400 if says(&["inspection", "content_filter", "content exists risk", "敏感"]) => {
            Cause::Censored
        }
        404 if says(&["model", "模型"]) => Cause::Model,
        400 if says(&["model", "模型"]) && missing => Cause::Model,
        404 | 405 => Cause::Address,
        _ if reply.is_transient() => Cause::Busy,
        _ => Cause::Other,
    }
}

pub fn deserves_retry(reply: &Reply) -> bool {
    !reply.is_success() && cause(reply) == Cause::Busy
}

/// `key_variable` is where the provider's key may also come from.
pub fn fault(http: &Http, reply: &Reply, model: &str, key_variable: Option<&str>) -> Fault {
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let said = body["error"]["message"].as_str().or(body["error"].as_str());
    let said = http.excerpt(said.unwrap_or(&String::from_utf8_lossy(&reply.body)));
    let (code, what, hint) = match cause(reply) {
        Cause::Key => ("chat_key", "不接受这个密钥".into(), key_hint(key_variable)),
        Cause::Balance => (
            "chat_balance",
            "的账户余额不足，或者还没有开通这个模型".into(),
            "请到服务商的网站充值或开通，或用 --llm 换一家".into(),
        ),
        Cause::Model => (
            "chat_model",
            format!("没有 {model} 这个模型"),
            "模型名会过期；请到服务商的网站查看现在的名字，用 --llm-model 给出".into(),
        ),
        Cause::Address => (
            "chat_url",
            "在这个地址上没有对话接口".into(),
            "请检查 --llm-url；多数服务的地址以 /v1 结尾".into(),
        ),
        Cause::TooLong => (
            "chat_context",
            "读不下这么长的内容".into(),
            "请调大模型的上下文长度、用 --llm-model 换一个模型，或者缩短文档".into(),
        ),
        Cause::Censored => return censored(http),
        Cause::Busy => (
            "chat_busy",
            "正忙或者出了故障".into(),
            "请稍后再运行同一条命令；已得到的回答都还在".into(),
        ),
        Cause::Other => {
            ("chat_refused", "拒绝了请求".into(), "请检查 --llm、--llm-url 和 --llm-model".into())
        }
    };
    http.fault(code, &format!("{what}（HTTP {}：{said}）", reply.status)).hint(hint)
}

pub fn censored(http: &Http) -> Fault {
    http.fault("chat_censored", "的内容审核拦下了这个请求").hint("请换一种说法，或用 --llm 换一家")
}

pub fn key_hint(variable: Option<&str>) -> String {
    format!(
        "请用 zhike config 设置密钥，或者把它放进环境变量 {}",
        variable.unwrap_or("ZHIKE_LLM_KEY")
    )
}
