//! Serves the web app from memory.

use axum::Router;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
};
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

/// One file of the app.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// Its path, without the leading slash.
    pub name: &'static str,
    /// Its `Content-Type`.
    pub media_type: &'static str,
    /// Hex digits that change whenever any file of the app does.
    pub version: &'static str,
    /// The file itself.
    pub plain: &'static [u8],
    /// The same, compressed.
    pub gzip: &'static [u8],
    /// The same, smaller still. Browsers accept it only on HTTPS and localhost.
    pub brotli: &'static [u8],
}

/// The app that was built into this crate. Only a release build has one.
pub static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// What the terminal and the page say when there is no app.
pub const NO_APP: &str = "This build of Cairn does signaling, but holds no app.\n\
                          Run `./dev run`, or install it without `--debug` or `--no-default-features`.\n";

const SECURITY_HEADERS: [(&str, &str); 6] = [
    // Any WebSocket is allowed, because a link may name another signaling server.
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
         img-src 'self' data: blob:; connect-src 'self' ws: wss:; worker-src 'self'; \
         manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    // These two isolate the page, which gives it SharedArrayBuffer.
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-embedder-policy", "require-corp"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

/// Serves `files`, with `index.html` at `/`.
pub fn router(files: &'static [File]) -> Router {
    Router::new().fallback(get(async move |uri: Uri, headers: HeaderMap| {
        (SECURITY_HEADERS, respond(files, &uri, &headers))
    }))
}

fn respond(files: &[File], uri: &Uri, request: &HeaderMap) -> Response {
    if files.is_empty() {
        return (StatusCode::SERVICE_UNAVAILABLE, NO_APP).into_response();
    }
    let path = uri.path();
    let name = if path == "/" { Some("index.html") } else { path.strip_prefix('/') };
    let Some(file) = files.iter().find(|file| Some(file.name) == name) else {
        return (StatusCode::NOT_FOUND, "Nothing is here. Cairn is at /.\n").into_response();
    };
    // The page is asked for every time, and names the other files with their version.
    let cache_control =
        match uri.query().and_then(|query| query.strip_prefix("v=")).filter(|_| path != "/") {
            None => "no-cache",
            Some(version) if version == file.version => "max-age=31536000, immutable",
            Some(_) => {
                return (StatusCode::NOT_FOUND, "Cairn was updated. Reload the page.\n")
                    .into_response();
            }
        };
    // The tag is weak because all encodings share it.
    let tag = format!("\"{}\"", file.version);
    let caching = [
        (ETAG, format!("W/{tag}")),
        (CACHE_CONTROL, cache_control.into()),
        (VARY, "accept-encoding".into()),
    ];
    let content_type = [(CONTENT_TYPE, file.media_type)];
    let accepted = [("br", file.brotli), ("gzip", file.gzip)]
        .into_iter()
        .find(|(encoding, _)| list(request, ACCEPT_ENCODING).any(|item| allows(item, encoding)));
    if list(request, IF_NONE_MATCH).any(|item| item == "*" || item.trim_start_matches("W/") == tag)
    {
        (StatusCode::NOT_MODIFIED, caching).into_response()
    } else if let Some((encoding, body)) = accepted {
        (caching, content_type, [(CONTENT_ENCODING, encoding)], body).into_response()
    } else {
        (caching, content_type, file.plain).into_response()
    }
}

fn list(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

fn allows(item: &str, wanted: &str) -> bool {
    let (encoding, weight) = item.split_once(';').unwrap_or((item, "q=1"));
    let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse::<f32>().ok());
    encoding.trim().eq_ignore_ascii_case(wanted) && weight.is_some_and(|weight| weight > 0.0)
}
