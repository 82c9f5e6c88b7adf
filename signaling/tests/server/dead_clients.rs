//! Clients that stop without closing do not stay for ever.

use std::time::Duration;

use futures_util::StreamExt;

use crate::support::{TestServer, request, soon};

#[tokio::test]
async fn answering_pings_keeps_a_socket_and_silence_ends_it() {
    let server = TestServer::with(|config| {
        config.limits.ping_interval = Duration::from_millis(50);
        config.limits.silence_timeout = Duration::from_secs(2);
    })
    .await;
    // Only a client that is being read answers pings. The older one would otherwise go first.
    let (mut awake, asleep) = server.pair("room?cairn=1").await;
    awake.expect_departure(asleep.id).await;
    awake.expect_nothing_waiting().await;
    assert!(soon(awake.socket.next()).await.unwrap().unwrap().is_ping());
    assert_eq!(server.metric(r#"closed_total{reason="silent"}"#).await, 1);
    drop(awake);
    server.expect_nothing_left().await;
}

#[tokio::test]
async fn a_request_that_never_comes_or_never_ends_is_cut_off() {
    let timeout = Duration::from_millis(100);
    let server = TestServer::with(|config| config.limits.request_timeout = timeout).await;
    for start in ["", "GET /healthz HTTP/1.1\r\n"] {
        assert_eq!(request(server.connect().await, start).await, "");
    }
}

#[tokio::test]
async fn an_old_http_connection_ends_but_an_older_socket_stays() {
    let server = TestServer::with(|config| {
        config.limits.request_timeout = Duration::from_secs(3600);
        config.limits.http_connection_age_max = Duration::from_secs(1);
    })
    .await;
    let mut member = server.join("room?cairn=1").await;
    let kept_alive = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
    assert!(request(server.connect().await, kept_alive).await.ends_with("ok\n"));
    member.expect_nothing_waiting().await;
}
