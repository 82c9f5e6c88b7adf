//! A member that stops reading costs bounded memory, and holds up nobody.

use std::time::Duration;

use cairn_signaling::{Config, Rate};
use serde_json::json;

use crate::support::{Client, TestServer, until};

fn unhurried(config: &mut Config) {
    let fast = Rate { per_second: u32::MAX, burst: u32::MAX };
    config.limits.signal_rate = fast;
    config.limits.relay_rate = fast;
    config.limits.write_timeout = Duration::from_secs(3600);
}

/// Sends until the system's buffers and then the server's queue are full.
async fn fill_relay_queue(server: &TestServer, sender: &mut Client, stalled: &Client) {
    until(async || {
        for _ in 0..16 {
            sender.relay(stalled.id, &[0; 16 * 1024]).await;
        }
        server.metric(r#"dropped_total{reason="relay_queue"}"#).await > 0
    })
    .await;
}

#[tokio::test]
async fn its_queues_are_bounded_and_the_sender_goes_on() {
    let server = TestServer::with(unhurried).await;
    let (mut sender, stalled) = server.pair("room?cairn=1").await;
    fill_relay_queue(&server, &mut sender, &stalled).await;
    until(async || {
        sender.signal(stalled.id, json!("x".repeat(30_000))).await;
        server.metric(r#"dropped_total{reason="signal_queue"}"#).await > 0
    })
    .await;
    assert!((1..=2560 * 1024).contains(&server.metric("queued_bytes").await));

    let mut newcomer = server.join("room?cairn=1").await;
    sender.expect_arrival(newcomer.id).await;
    sender.relay(newcomer.id, b"still here").await;
    newcomer.expect_relayed(sender.id, b"still here").await;
    drop((sender, stalled, newcomer));
    server.expect_nothing_left().await;
}

#[tokio::test]
async fn it_is_closed_when_a_write_times_out() {
    let server = TestServer::with(|config| {
        unhurried(config);
        config.limits.write_timeout = Duration::from_millis(200);
    })
    .await;
    let (mut sender, stalled) = server.pair("room?cairn=1").await;
    until(async || {
        for _ in 0..16 {
            sender.relay(stalled.id, &[0; 16 * 1024]).await;
        }
        server.metric(r#"closed_total{reason="slow"}"#).await == 1
    })
    .await;
    sender.expect_departure(stalled.id).await;
    drop(sender);
    server.expect_nothing_left().await;
}

#[tokio::test]
async fn it_is_closed_sooner_than_miss_who_came_and_went() {
    let server = TestServer::with(|config| {
        unhurried(config);
        config.limits.notice_queue_bytes_max = 2048;
    })
    .await;
    let (mut sender, stalled) = server.pair("room?cairn=1").await;
    fill_relay_queue(&server, &mut sender, &stalled).await;
    drop(sender);
    until(async || {
        server.join("room").await;
        server.metric(r#"closed_total{reason="slow"}"#).await == 1
    })
    .await;
    server.expect_nothing_left().await;
}
