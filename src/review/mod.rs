//! The review page: one lesson, served to this machine's browser and to nobody else.
//!
//! Any web page that the teacher has open can send requests to loopback, so every address holds a
//! token made for this run, and Host and Origin must be this server's own.

mod actions;
mod view;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex};

use axum::extract::{Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::json;
use tower_http::services::ServeFile;

use crate::error::{Fault, Result};
use crate::pipeline;
use crate::store::Lesson;
use crate::units::SlideNumber;

const POLICY: &str =
    "default-src 'self'; media-src 'self' blob:; img-src 'self' data:; frame-ancestors 'none'";

pub struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

struct Site {
    lesson: Lesson,
    host: String,
    token: String,
    work: Mutex<Work>,
}

/// The run that the page last started.
#[derive(Clone, Default)]
struct Work {
    running: bool,
    fault: Option<Fault>,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn bind(lesson: Lesson, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Fault::usage("port", format!("不能使用端口 {port}：{error}"))
                .hint("请换一个端口，或去掉 --port")
        })?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|error| anyhow::anyhow!("无法生成随机数：{error}"))?;
        let host = listener.local_addr()?.to_string();
        let site = Site { lesson, host, token: hex::encode(token), work: Mutex::default() };
        Ok(Self { listener, site: Arc::new(site) })
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.site.host, self.site.token)
    }

    pub fn serve(self) -> Result<()> {
        let text = |kind, body: &'static str| {
            get(move || async move { ([(header::CONTENT_TYPE, kind)], body) })
        };
        let api = Router::new()
            .route("/page.js", text("text/javascript", include_str!("../../assets/review/page.js")))
            .route("/page.css", text("text/css", include_str!("../../assets/review/page.css")))
            .route("/frames/{slide}", get(frame))
            .route("/files/{kind}", get(file))
            .route("/lesson", action(|site, (): ()| view::lesson(site).map(Json)))
            .route("/progress", action(|site, (): ()| Ok(Json(view::progress(site)))))
            .route("/script", action(actions::script))
            .route("/outline", action(actions::outline))
            .route("/reading", action(actions::reading))
            .route("/say", action(actions::say))
            .route("/make", action(actions::make));
        let page = get(|| async { Html(include_str!("../../assets/review/page.html")) });
        let app = Router::new()
            .route(&format!("/{}/", self.site.token), page)
            .nest(&format!("/{}", self.site.token), api)
            .layer(middleware::from_fn_with_state(self.site.clone(), guard))
            .with_state(self.site);
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(self.listener)?, app).await
        })?)
    }
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let own_origin = |origin: &HeaderValue| *origin == format!("http://{}", site.host);
    if headers.get(header::HOST).is_none_or(|host| *host != site.host)
        || !headers.get(header::ORIGIN).is_none_or(own_origin)
    {
        return StatusCode::FORBIDDEN.into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A JSON request that is handled off the server's thread, since it may read files or speak.
fn action<T, R>(handle: fn(&Arc<Site>, T) -> Result<R>) -> axum::routing::MethodRouter<Arc<Site>>
where
    T: DeserializeOwned + Send + 'static,
    R: IntoResponse + Send + 'static,
{
    post(move |State(site): State<Arc<Site>>, Json(input): Json<T>| async move {
        let result = tokio::task::spawn_blocking(move || handle(&site, input)).await;
        match result.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(output) => output.into_response(),
            Err(error) => {
                (StatusCode::CONFLICT, Json(json!({ "error": Fault::of(&error) }))).into_response()
            }
        }
    })
}

async fn frame(
    State(site): State<Arc<Site>>,
    Path(slide): Path<u32>,
    request: Request,
) -> Response {
    send(&site, Some(site.lesson.frame(SlideNumber(slide))), request).await
}

async fn file(
    State(site): State<Arc<Site>>,
    Path(kind): Path<String>,
    request: Request,
) -> Response {
    send(&site, pipeline::last_made(&site.lesson).remove(&kind), request).await
}

/// Sends a file only if it really lies in the lesson, whatever links or a copied record say.
async fn send(site: &Site, path: Option<std::path::PathBuf>, request: Request) -> Response {
    let inside = |path: &std::path::PathBuf| {
        site.lesson.root.canonicalize().is_ok_and(|root| path.starts_with(root))
    };
    let Some(path) = path.and_then(|path| path.canonicalize().ok()).filter(inside) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    match ServeFile::new(path).try_call(request).await {
        Ok(response) => response.into_response(),
        Err(_) => StatusCode::NOT_FOUND.into_response(),
    }
}
