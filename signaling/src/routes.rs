//! The server's three paths.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{self, ConnectInfo, Path, RawQuery, WebSocketUpgrade};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use crate::gate::Full;
use crate::state::State;
use crate::{address, audience, metrics, socket, welcome};

/// Every socket holds this much for life. The default, 128 KiB, would be most of its memory.
const READ_BUFFER_BYTES: usize = 4096;

pub(crate) fn router(state: Arc<State>) -> Router {
    Router::new()
        .route("/signal/{room}", get(signal))
        .route("/healthz", get(async || ([(CACHE_CONTROL, "no-store")], "ok\n")))
        .route("/metrics", get(report))
        .with_state(state)
}

async fn report(
    extract::State(state): extract::State<Arc<State>>,
    ConnectInfo(peer): ConnectInfo<IpAddr>,
    headers: HeaderMap,
) -> Response {
    if !state.config.metrics {
        return StatusCode::NOT_FOUND.into_response();
    } else if !audience::may_read_metrics(&state.config, peer, &headers) {
        let reason =
            "only the server's own machine may read this, at localhost: see --metrics-from\n";
        return (StatusCode::FORBIDDEN, reason).into_response();
    }
    let headers = [(CONTENT_TYPE, "text/plain; version=0.0.4"), (CACHE_CONTROL, "no-store")];
    (headers, metrics::render(&state)).into_response()
}

async fn signal(
    extract::State(state): extract::State<Arc<State>>,
    ConnectInfo(peer): ConnectInfo<IpAddr>,
    Path(room): Path<String>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let limits = &state.config.limits;
    if room.len() > limits.room_name_bytes_max as usize {
        return (StatusCode::BAD_REQUEST, "the room's name is too long\n").into_response();
    }
    let client = address::client(peer, &headers, &state.config.trusted_proxies);
    let pass = match state.sockets.enter(Some(client)) {
        Ok(pass) => pass,
        Err(Full::Address) => {
            state.counters.refused_address.add(1);
            let reason = "too many sockets from your address\n";
            return (StatusCode::TOO_MANY_REQUESTS, reason).into_response();
        }
        Err(Full::Server) => {
            state.counters.refused_server.add(1);
            return (StatusCode::SERVICE_UNAVAILABLE, "the server is full\n").into_response();
        }
    };
    let is_cairn = query.is_some_and(|query| query.split('&').any(|pair| pair == "cairn=1"));
    let welcome = is_cairn.then(|| welcome::message(&state, address::is_local(peer, &headers)));
    let message_bytes_max = limits.message_bytes_max as usize;
    let task = state.tasks.token();
    upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        // Or pongs to a client that never reads would pile up.
        .max_write_buffer_size(4 * message_bytes_max)
        .max_message_size(message_bytes_max)
        .max_frame_size(message_bytes_max)
        .on_upgrade(async move |websocket| {
            socket::serve(websocket, &state, room, welcome).await;
            drop((pass, task));
        })
}
