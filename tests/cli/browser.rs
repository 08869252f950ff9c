//! Just enough WebDriver to drive headless Chromium.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use base64::Engine;
use serde_json::{Value, json};

use crate::desk::wait_until;

/// A program that is ended when the test is, pass or fail.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn client() -> reqwest::blocking::Client {
    #[expect(deprecated, reason = "it is the provider that the product is built with")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::blocking::Client::builder().no_proxy().timeout(None).build().unwrap()
}

pub struct Browser {
    session: String,
    _driver: Running,
}

impl Browser {
    pub fn open(url: &str) -> Self {
        let mut driver = Running(
            Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn().unwrap(),
        );
        let mut lines =
            BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let line = lines.find(|line| line.contains("started successfully")).unwrap();
        let port: String = line.chars().filter(char::is_ascii_digit).collect();
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
            "--disable-dev-shm-usage",
            "--window-size=1366,900",
        ];
        // SAFETY: geteuid has no preconditions.
        flags.extend((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
        let mut browser =
            Self { session: format!("http://127.0.0.1:{port}/session"), _driver: driver };
        let capabilities = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags } } } });
        let session = browser.post("", capabilities);
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap());
        browser.post("/url", json!({ "url": url }));
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let mut reply: Value = client()
            .post(format!("{}{path}", self.session))
            .json(&body)
            .send()
            .unwrap()
            .json()
            .unwrap();
        assert!(reply["value"]["error"].is_null(), "{path}: {reply}");
        reply["value"].take()
    }

    /// The value of a JavaScript expression, in which `$` finds an element.
    pub fn value(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = (selector) => document.querySelector(selector); return {expression}"
        );
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    #[track_caller]
    pub fn wait_for(&self, expression: &str) {
        wait_until(|| self.value(&format!("Boolean({expression})")) == true);
    }

    fn act(&self, selector: &str, action: &str, body: Value) {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/{action}"), body);
    }

    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    pub fn append(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({ "text": text }));
    }

    pub fn screenshot(&self) -> Vec<u8> {
        let reply: Value =
            client().get(format!("{}/screenshot", self.session)).send().unwrap().json().unwrap();
        base64::engine::general_purpose::STANDARD.decode(reply["value"].as_str().unwrap()).unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = client().delete(&self.session).send();
    }
}
