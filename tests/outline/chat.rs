//! The chat client against every fault that providers are known for.

use std::time::Duration;

use serde_json::json;
use zhike::config::{ChatSettings, Secret};
use zhike::error::Exit;
use zhike::outline::{self, Outline, Request};
use zhike::services::chat::{Chat, provider, providers};
use zhike::services::http::{Http, Limits};
use zhike::store::Cache;

use crate::double::{ChatDouble, MODEL, Turn};
use crate::{Folder, fault, request, words};

pub struct Rig {
    pub double: ChatDouble,
    pub chat: Chat,
    _folder: Folder,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(ChatSettings::default())
    }

    fn with(settings: ChatSettings) -> Self {
        let (double, folder) = (ChatDouble::start(), Folder::new());
        let settings = ChatSettings { url: Some(double.url.clone()), ..settings };
        let chat = Chat::new(&settings, Cache::new(folder.path("cache"))).unwrap();
        Self { double, chat, _folder: folder }
    }

    /// A lesson of four slides: five requests if nothing goes wrong.
    pub fn write(&self) -> anyhow::Result<Outline> {
        Ok(outline::write(Request { chat: Some(&self.chat), ..request(&[], Some(1.0)) })?.outline)
    }

    pub fn asked(&self) -> usize {
        self.double.behaviour().requests.len()
    }
}

#[test]
fn requests_hold_nothing_that_a_provider_refuses() {
    let rig = Rig::new();
    assert_eq!(rig.write().unwrap().slides.len(), 4);
    assert_eq!(rig.asked(), 5);
    for request in &rig.double.behaviour().requests {
        assert_eq!(request["model"], MODEL);
        assert_eq!(request["response_format"], json!({"type": "json_object"}));
        assert!(request["temperature"].is_null());
    }
}

#[test]
fn wrapped_late_empty_and_broken_replies_give_the_same_lesson() {
    let clean = Rig::new().write().unwrap();
    let busy = Turn::error(429, json!({"message": "Rate limit reached"}));
    let down = Turn::Raw(503, "<html>Service Unavailable</html>".into());
    for turn in [Turn::Chatty, Turn::KeepAlive] {
        let rig = Rig::new();
        rig.double.behaviour().always = Some(turn);
        assert_eq!((rig.write().unwrap(), rig.asked()), (clean.clone(), 5));
    }
    for turn in [Turn::Empty, Turn::BreaksOff, busy, down] {
        let rig = Rig::new();
        rig.double.then([turn.clone(), turn.clone()]);
        assert_eq!((rig.write().unwrap(), rig.asked()), (clean.clone(), 7), "{turn:?}");
    }
}

#[test]
fn options_follow_what_the_service_says_that_it_wants() {
    let rig = Rig::new();
    rig.double.behaviour().must_not_think = true;
    rig.double.behaviour().no_json_mode = true;
    rig.write().unwrap();
    assert!(rig.asked() <= 7, "each is learnt once, not with every request");

    let qwen = Rig::with(ChatSettings { provider: Some("Qwen".into()), ..Default::default() });
    qwen.double.behaviour().must_not_think = true;
    qwen.write().unwrap();
    assert_eq!(qwen.asked(), 5);
}

#[test]
fn a_faulty_plan_gets_one_repair_that_names_the_fault() {
    let plan = |slide| Turn::Says(json!({"slides": [{"title": "封面"}, slide]}).to_string());
    for (turn, named) in [
        (Turn::Truncated, "截断"),
        (plan(json!({"points": ["甲"]})), "第2页缺少 title"),
        (plan(json!({"title": "甲", "layout": "quiz"})), "第2页缺少 quiz"),
        (plan(json!({"title": "甲", "pionts": []})), "是不是 points"),
        (plan(json!({"title": "XX学院的规定"})), "XX学院"),
        (Turn::Says("抱歉，我做不到。".into()), "没有 JSON"),
    ] {
        let rig = Rig::new();
        rig.double.then([turn.clone()]);
        assert_eq!(rig.write().unwrap().slides.len(), 4);
        assert!(rig.double.prompts()[1].contains(named), "{}", rig.double.prompts()[1]);
        assert_eq!(rig.asked(), 6);

        // Twice is an error and no outline, but the next run is free to ask again.
        let rig = Rig::new();
        rig.double.then([turn.clone(), turn]);
        let fault = fault(rig.write());
        assert_eq!((fault.exit, fault.code, rig.asked()), (Exit::Service, "chat_bad_reply", 2));
        rig.write().unwrap();
        assert_eq!(rig.asked(), 7);
    }
}

#[test]
fn hopeless_refusals_are_not_retried_and_name_the_setting() {
    for (status, error, code, setting) in [
        (401, json!({"message": "Authentication Fails"}), "chat_key", "zhike config"),
        (402, json!({"message": "Insufficient Balance"}), "chat_balance", "充值"),
        (400, json!({"message": "Access denied", "code": "Arrearage"}), "chat_balance", "充值"),
        (429, json!({"message": "无可用资源包", "code": "1113"}), "chat_balance", "充值"),
        (429, json!({"message": "x", "code": 1113}), "chat_balance", "充值"),
        (
            429,
            json!({"message": "x", "type": "exceeded_current_quota_error"}),
            "chat_balance",
            "充值",
        ),
        (403, json!({"message": "account balance is insufficient"}), "chat_balance", "充值"),
        (
            404,
            json!({"message": "model \"x\" not found", "code": null}),
            "chat_model",
            "--llm-model",
        ),
        (400, json!({"message": "Model Not Exist"}), "chat_model", "--llm-model"),
        (404, json!("no such route"), "chat_url", "--llm-url"),
        (400, json!({"message": "exceeds the available context size"}), "chat_context", "上下文"),
    ] {
        let rig = Rig::new();
        rig.double.behaviour().always = Some(Turn::error(status, error));
        let fault = fault(rig.write());
        assert_eq!((fault.exit, fault.code, rig.asked()), (Exit::Service, code, 1));
        assert!(words(&fault).contains(setting), "{fault}");
    }
}

#[test]
fn retries_are_bounded_and_a_login_page_is_not_an_answer() {
    let rig = Rig::new();
    rig.double.behaviour().always = Some(Turn::Raw(503, "busy".into()));
    assert_eq!((fault(rig.write()).code, rig.asked()), ("chat_busy", 4));
    rig.double.behaviour().always = Some(Turn::Raw(200, "<html>请登录</html>".into()));
    assert_eq!(fault(rig.chat.check()).code, "chat_url");
}

#[test]
fn the_key_is_sent_and_never_quoted() {
    let with = |key: &str| {
        let rig = Rig::with(ChatSettings { key: Some(Secret::new(key)), ..Default::default() });
        rig.double.behaviour().key = Some("sk-right".into());
        (rig.chat.check(), format!("{:?}", rig.chat))
    };
    with(" sk-right\n").0.unwrap();
    let (refused, debug) = with("sk-wrong");
    let fault = fault(refused);
    assert!(fault.message.contains("provided: ***"), "{fault}");
    assert!(!(words(&fault) + &debug).contains("sk-wrong"));
}

#[test]
fn an_interrupted_run_pays_for_no_reply_twice() {
    let rig = Rig::new();
    rig.double.then([Turn::Good, Turn::Good, Turn::Good]);
    rig.double.behaviour().always =
        Some(Turn::error(402, json!({"message": "Insufficient Balance"})));
    assert_eq!(fault(rig.write()).code, "chat_balance");

    rig.double.behaviour().always = None;
    let before = rig.asked();
    assert_eq!(rig.write().unwrap(), Rig::new().write().unwrap());
    assert_eq!(rig.asked() - before, 2);
    rig.write().unwrap();
    assert_eq!(rig.asked() - before, 2);
}

#[test]
fn an_endless_or_oversized_reply_is_cut_off() {
    let double = ChatDouble::start();
    let limits = Limits { timeout: Duration::from_secs(1), reply_bytes: 1000 };
    let send = |limits| {
        let http = Http::new("服务", &double.url, None, limits).unwrap();
        http.send(|| http.post("chat/completions").json(&json!({}))).unwrap_err().code
    };
    double.then([Turn::Hangs, Turn::Raw(200, "x".repeat(1001))]);
    assert_eq!(send(limits), "service_timeout");
    assert_eq!(send(Limits { timeout: Duration::from_secs(60), ..limits }), "reply_too_large");
}

#[test]
fn providers_are_known_by_name_and_bad_settings_are_refused() {
    let names: Vec<_> = providers().iter().map(|provider| provider.name.as_str()).collect();
    assert_eq!(names, ["deepseek", "qwen", "hunyuan", "zhipu", "moonshot", "ollama", "llamacpp"]);
    assert!(providers().iter().all(|p| p.key.is_some() == p.url.starts_with("https://")));
    assert_eq!(provider("kimi").unwrap().name, "moonshot");
    assert_eq!(provider("llama.cpp").unwrap().name, "llamacpp");
    assert!(words(&fault(provider("deepsek"))).contains("deepseek"));

    let settings = ChatSettings { url: Some("localhost:8080".into()), ..Default::default() };
    assert_eq!(fault(Chat::new(&settings, Cache::new("unused"))).code, "bad_url");
}
