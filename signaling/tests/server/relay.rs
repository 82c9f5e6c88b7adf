//! Frames for peers that WebRTC cannot connect.

use crate::support::TestServer;

#[tokio::test]
async fn frames_arrive_in_order_under_their_senders_id() {
    let server = TestServer::start().await;
    let (mut first, mut second) = server.pair("room?cairn=1").await;
    // More than a client's whole window, from empty frames to the largest.
    let payloads: Vec<_> = (0..=64).map(|index| vec![index as u8; index * 256]).collect();
    for payload in &payloads {
        first.relay(second.id, payload).await;
    }
    for payload in &payloads {
        second.expect_relayed(first.id, payload).await;
    }
    second.relay(first.id, b"back").await;
    first.expect_relayed(second.id, b"back").await;
    drop((first, second));
    server.expect_nothing_left().await;
}

#[tokio::test]
async fn with_no_relay_frames_are_ignored_and_signals_still_pass() {
    let server = TestServer::with(|config| config.relay = false).await;
    let (mut first, mut second) = server.pair("room?cairn=1").await;
    first.relay(second.id, b"lost").await;
    first.expect_to_reach(&mut second).await;
}

#[tokio::test]
async fn a_stock_client_neither_sends_nor_gets_frames() {
    let server = TestServer::start().await;
    let mut stock = server.join("room").await;
    let mut cairn = server.join("room?cairn=1").await;
    stock.expect_arrival(cairn.id).await;
    cairn.relay(stock.id, b"lost").await;
    cairn.expect_to_reach(&mut stock).await;
    stock.relay(cairn.id, b"lost").await;
    stock.expect_to_reach(&mut cairn).await;
}
