//! How many may connect: to a room, from an address, and in all.

use crate::support::{Client, TestServer, get, request, until};

const FORWARDED_FOR: &str = "x-forwarded-for";

#[tokio::test]
async fn a_full_room_says_so_and_admits_again_once_someone_leaves() {
    let server = TestServer::with(|config| config.limits.room_size_max = 2).await;
    let (mut first, second) = server.pair("room").await;
    let refused = Client::open(server.connect().await, "room?cairn=1", &[]).await.unwrap();
    refused.expect_close(1013, "the room is full").await;
    assert_eq!(server.metric(r#"refused_total{reason="room_full"}"#).await, 1);

    let id = second.id;
    drop(second);
    first.expect_departure(id).await;
    first.expect_arrival(server.join("room").await.id).await;
}

#[tokio::test]
async fn a_full_server_refuses_until_a_socket_closes() {
    let server = TestServer::with(|config| config.limits.sockets_max = 1).await;
    let only = server.join("one").await;
    assert_eq!(server.try_join("two", &[]).await.err(), Some(503));
    drop(only);
    server.expect_nothing_left().await;
    assert!(server.try_join("two", &[]).await.is_ok());
}

#[tokio::test]
async fn an_address_cannot_escape_its_limit_by_writing_a_header() {
    let server = TestServer::with(|config| config.limits.sockets_per_address_max = 1).await;
    let _only = server.join("one").await;
    assert_eq!(server.try_join("two", &[(FORWARDED_FOR, "192.0.2.1")]).await.err(), Some(429));
    assert_eq!(server.metric(r#"refused_total{reason="address_full"}"#).await, 1);
}

#[tokio::test]
async fn behind_a_trusted_proxy_each_client_has_its_own_limit() {
    let server = TestServer::with(|config| {
        config.trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
        config.limits.sockets_per_address_max = 1;
        config.limits.http_connections_per_address_max = 1;
    })
    .await;
    let _proxys_idle_connection = server.connect().await;
    let join_from = async |hops| server.try_join("room", &[(FORWARDED_FOR, hops)]).await;
    let _members = (join_from("192.0.2.1").await.unwrap(), join_from("192.0.2.2").await.unwrap());
    assert_eq!(join_from("192.0.2.1").await.err(), Some(429));
    assert_eq!(join_from("192.0.2.3, 192.0.2.1").await.err(), Some(429));
}

#[tokio::test]
async fn connections_that_send_no_request_are_limited_too() {
    let per_address = TestServer::with(|config| config.limits.http_connections_per_address_max = 1);
    let in_all = TestServer::with(|config| config.limits.http_connections_max = 1);
    for server in [per_address.await, in_all.await] {
        let idle = server.connect().await;
        assert_eq!(get(server.connect().await, "/healthz").await, "");
        drop(idle);
        until(async || get(server.connect().await, "/healthz").await.ends_with("ok\n")).await;
    }
}

#[tokio::test]
async fn a_long_room_name_or_request_is_refused() {
    let server = TestServer::start().await;
    assert!(server.try_join(&"r".repeat(128), &[]).await.is_ok());
    assert_eq!(server.try_join(&"r".repeat(129), &[]).await.err(), Some(400));
    let endless = format!("GET /healthz HTTP/1.1\r\nCookie: {}", "c".repeat(33 * 1024));
    assert!(request(server.connect().await, &endless).await.starts_with("HTTP/1.1 431"));
}

#[tokio::test]
async fn a_tiny_limit_on_heads_still_lets_requests_in() {
    let server = TestServer::with(|config| config.limits.request_head_bytes_max = 1).await;
    assert!(server.try_join("room", &[]).await.is_ok());
}
