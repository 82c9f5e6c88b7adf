//! How the app's files are served.

use axum::body::{Body, to_bytes};
use axum::http::{Request, Response};
use cairn::app::{self, File};
use tower::ServiceExt;

const FILES: &[File] = &[
    File {
        name: "index.html",
        media_type: "text/html",
        version: "01",
        plain: b"page",
        gzip: b"p",
        brotli: b"b",
    },
    File {
        name: "a.wasm",
        media_type: "application/wasm",
        version: "02",
        plain: b"code",
        gzip: b"c",
        brotli: b"d",
    },
];

async fn send(method: &str, path: &str, headers: &[(&str, &str)]) -> Response<String> {
    let mut request = Request::builder().method(method).uri(path);
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    let response = app::router(FILES).oneshot(request.body(Body::empty()).unwrap()).await.unwrap();
    let (head, body) = response.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap();
    Response::from_parts(head, String::from_utf8(body.into()).unwrap())
}

#[tokio::test]
async fn files_are_found_by_their_exact_name_and_only_read() {
    assert_eq!(send("GET", "/?from=chat", &[]).await.body(), "page");
    let module = send("GET", "/a.wasm", &[]).await;
    assert_eq!(module.body(), "code");
    assert_eq!(module.headers()["content-type"], "application/wasm");
    for path in ["/missing.js", "/a.wasm/", "//a.wasm", "/../Cargo.toml"] {
        assert_eq!(send("GET", path, &[]).await.status(), 404, "{path}");
    }
    assert_eq!(send("HEAD", "/", &[]).await.status(), 200);
    assert_eq!(send("POST", "/", &[]).await.status(), 405);
}

#[tokio::test]
async fn the_smallest_encoding_that_is_accepted_is_sent() {
    for (accepted, encoding, body) in [
        ("gzip, br", Some("br"), "b"),
        ("gzip, deflate", Some("gzip"), "p"),
        ("br;q=0, GZIP; q=0.5", Some("gzip"), "p"),
        ("gzip;q=0", None, "page"),
        ("zstd", None, "page"),
    ] {
        let response = send("GET", "/", &[("accept-encoding", accepted)]).await;
        assert_eq!(response.body(), body, "{accepted}");
        assert_eq!(
            response.headers().get("content-encoding").map(|it| it.to_str().unwrap()),
            encoding
        );
        assert_eq!(response.headers()["vary"], "accept-encoding");
    }
}

#[tokio::test]
async fn a_browser_must_ask_again_and_gets_a_body_only_if_its_copy_is_old() {
    let first = send("GET", "/", &[]).await;
    assert_eq!(first.headers()["cache-control"], "no-cache");
    let known = [("if-none-match", first.headers()["etag"].to_str().unwrap())];
    let again = send("GET", "/", &known).await;
    assert_eq!((again.status().as_u16(), again.body().as_str()), (304, ""));
    assert_eq!(send("GET", "/a.wasm", &known).await.body(), "code");
}

#[tokio::test]
async fn every_response_is_isolated_and_under_the_policy() {
    for (path, headers) in [("/", &[][..]), ("/", &[("if-none-match", "*")]), ("/missing", &[])] {
        let response = send("GET", path, headers).await;
        let header = |name| response.headers()[name].to_str().unwrap();
        assert_eq!(header("cross-origin-opener-policy"), "same-origin");
        assert_eq!(header("cross-origin-embedder-policy"), "require-corp");
        assert_eq!(header("x-content-type-options"), "nosniff");
        assert_eq!(header("referrer-policy"), "no-referrer");
        assert!(header("content-security-policy").starts_with("default-src 'none';"));
        assert!(!header("content-security-policy").contains("'unsafe-"));
    }
}

#[tokio::test]
async fn a_file_named_with_its_version_is_kept_and_another_version_is_not_passed_off_as_it() {
    let pinned = send("GET", "/a.wasm?v=02", &[]).await;
    assert_eq!(pinned.body(), "code");
    assert_eq!(pinned.headers()["cache-control"], "max-age=31536000, immutable");
    assert_eq!(send("GET", "/a.wasm?v=01", &[]).await.status(), 404);
    assert_eq!(send("GET", "/?v=other", &[]).await.body(), "page");
}
