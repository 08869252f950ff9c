//! One blocking HTTP client for every outside service, so that all of them get the same deadlines,
//! bounded retries and size cap, and so that no error can carry a key.

use std::error::Error;
use std::io::Read;
use std::thread::sleep;
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::RETRY_AFTER;
use reqwest::{Method, Url};

use crate::config::{Secret, is_loopback};
use crate::error::{Fault, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const ATTEMPTS: u32 = 4;
/// The longest `Retry-After` that is honoured.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const EXCERPT_LENGTH: usize = 200;

/// What a service is allowed for one request.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// For the whole of a [`Reply`]; for each read of a stream from [`Http::open`].
    pub timeout: Duration,
    pub reply_bytes: usize,
}

/// A whole reply, whatever its status.
#[derive(Debug, Clone)]
pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
    retry_after: Option<Duration>,
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether the status says that the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self.status, 408 | 429 | 500 | 502 | 503 | 504)
    }
}

/// A client for one service. Its faults have exit 4 and the codes `service_unreachable`,
/// `service_timeout`, `service_broke_off`, `reply_too_large` and `service_refused`.
#[derive(Debug, Clone)]
pub struct Http {
    client: Client,
    service: String,
    base: Url,
    key: Option<Secret>,
    limits: Limits,
    first_wait: Duration,
}

impl Http {
    /// `service` names it in messages, such as `语音服务`. `key` is sent as a bearer token.
    pub fn new(service: &str, base_url: &str, key: Option<Secret>, limits: Limits) -> Result<Self> {
        let base = Url::parse(base_url.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                Fault::usage("bad_url", format!("{service}的地址不是网址"))
                    .hint("地址要以 http:// 或 https:// 开头，如 http://127.0.0.1:8080/v1")
            })?;
        let key = key.map(|key| Secret::new(key.expose().trim()));
        let key = key.filter(|key| !key.expose().is_empty());
        if key.as_ref().is_some_and(|key| !key.expose().bytes().all(|b| b.is_ascii_graphic())) {
            let fault = Fault::usage("bad_key", format!("{service}的密钥里混进了空格或中文字符"));
            return Err(fault.hint("请重新复制密钥").into());
        }

        // The only possible failure is that another client has installed it already.
        #[expect(deprecated, reason = "ring cross-builds for Windows with a plain C compiler")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let local = is_loopback(base.as_str());
        let mut builder = Client::builder()
            .user_agent(concat!("zhike/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(limits.timeout);
        if local {
            builder = builder.no_proxy();
        }
        if local && base.scheme() == "http" {
            // Saves reading the system's roots, which a bare machine may not even have.
            builder = builder.tls_certs_only([]);
        }
        let first_wait = Duration::from_millis(if local { 100 } else { 1500 });
        Ok(Self {
            client: builder.build()?,
            service: service.into(),
            base,
            key,
            limits,
            first_wait,
        })
    }

    /// `path` goes after the base URL's own path; an empty one means the base URL itself.
    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str) -> RequestBuilder {
        self.request(Method::POST, path)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let mut url = self.base.clone();
        if !path.is_empty() {
            let base = self.base.path().trim_end_matches('/');
            url.set_path(&format!("{base}/{}", path.trim_start_matches('/')));
        }
        let request = self.client.request(method, url);
        match &self.key {
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        }
    }

    /// One attempt, whose body the caller streams.
    pub fn open(&self, request: RequestBuilder) -> Result<Response, Fault> {
        request.send().map_err(|error| self.failure(&error.without_url()))
    }

    /// One attempt, read whole.
    pub fn send_once(&self, request: RequestBuilder) -> Result<Reply, Fault> {
        let deadline = Instant::now() + self.limits.timeout;
        let mut response = self.open(request)?;
        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_after = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        let mut reply = Reply {
            status: response.status().as_u16(),
            body: Vec::new(),
            retry_after: retry_after.map(Duration::from_secs),
        };
        let mut chunk = vec![0; 1 << 16];
        loop {
            let length = response.read(&mut chunk).map_err(|error| self.failure(&error))?;
            if length == 0 {
                return Ok(reply);
            }
            if reply.body.len() + length > self.limits.reply_bytes {
                let limit = self.limits.reply_bytes >> 20;
                return Err(
                    self.fault("reply_too_large", &format!("的回复超过了 {limit} MB 的上限"))
                );
            }
            // Keep-alive bytes would otherwise hold the request open for ever.
            if Instant::now() > deadline {
                return Err(self.timed_out());
            }
            reply.body.extend_from_slice(&chunk[..length]);
        }
    }

    /// Sends the request again, after a growing wait, while the connection fails or the status is
    /// transient. The last reply is returned whatever its status.
    pub fn send(&self, request: impl Fn() -> RequestBuilder) -> Result<Reply, Fault> {
        self.send_while(request, Reply::is_transient)
    }

    /// Like [`Self::send`], with the caller's judgement of which replies deserve another attempt.
    pub fn send_while(
        &self,
        request: impl Fn() -> RequestBuilder,
        again: impl Fn(&Reply) -> bool,
    ) -> Result<Reply, Fault> {
        for attempt in 0..ATTEMPTS - 1 {
            let backoff = self.first_wait * 2u32.pow(attempt);
            match self.send_once(request()) {
                Ok(reply) if again(&reply) => {
                    sleep(reply.retry_after.unwrap_or_default().clamp(backoff, LONGEST_WAIT));
                }
                // A timeout has used up the user's patience already.
                Err(fault) if matches!(fault.code, "service_unreachable" | "service_broke_off") => {
                    sleep(backoff);
                }
                settled => return settled,
            }
        }
        self.send_once(request())
    }

    /// The fault for a reply with an error status, quoting the start of its body.
    pub fn refusal(&self, reply: &Reply) -> Fault {
        let said = self.excerpt(&String::from_utf8_lossy(&reply.body));
        self.fault("service_refused", &format!("返回了 HTTP {}：{said}", reply.status))
    }

    /// The start of something that the service said, on one line and fit for a message: services
    /// like to quote the key that they refuse.
    pub fn excerpt(&self, text: &str) -> String {
        let text = self.key.iter().fold(text.to_owned(), |t, key| t.replace(key.expose(), "***"));
        let words = text.split(|c: char| c.is_whitespace() || c.is_control());
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        line.chars().take(EXCERPT_LENGTH).collect()
    }

    /// A fault that reads "the service (its address) `what`".
    pub fn fault(&self, code: &'static str, what: &str) -> Fault {
        // Only the origin: a URL's user, path and query can all hold a key.
        let origin = self.base.origin().ascii_serialization();
        Fault::service(code, format!("{}（{origin}）{what}", self.service))
    }

    /// The fault for an error met in sending a request or in reading a stream from [`Self::open`].
    pub fn failure(&self, error: &(dyn Error + 'static)) -> Fault {
        let inner = error.downcast_ref::<std::io::Error>().and_then(|error| error.get_ref());
        let request = error.downcast_ref().or_else(|| inner?.downcast_ref::<reqwest::Error>());
        let root = std::iter::successors(Some(error), |&error| error.source()).last();
        let cause = self.excerpt(&root.unwrap_or(error).to_string());
        if request.is_some_and(reqwest::Error::is_connect) {
            let hint = match is_loopback(self.base.as_str()) {
                true => "请先启动这个服务，并检查地址和端口",
                false => "请检查网络、代理和地址，再运行同一条命令",
            };
            self.fault("service_unreachable", &format!("连接不上：{cause}")).hint(hint)
        } else if request.is_some_and(reqwest::Error::is_timeout) {
            self.timed_out()
        } else {
            self.fault("service_broke_off", &format!("的回复中途断开了：{cause}")).hint(TRY_AGAIN)
        }
    }

    fn timed_out(&self) -> Fault {
        self.fault("service_timeout", "迟迟没有答完").hint(TRY_AGAIN)
    }
}

const TRY_AGAIN: &str = "请确认服务还在正常运行，再运行同一条命令；已完成的部分都还在";
