//! The matchbox protocol: who hears of whom, and where signals go.

use std::collections::HashSet;

use futures_util::future::join_all;
use serde_json::json;
use uuid::Uuid;

use crate::support::TestServer;

#[tokio::test]
async fn members_meet_signal_and_part() {
    let server = TestServer::start().await;
    let (mut first, mut second) = server.pair("room").await;
    assert!(first.welcome.is_null());

    // A stock client cannot read the answer to this, so there must be none.
    first.send("\"KeepAlive\"").await;
    first.signal(second.id, json!({"Offer": "v=0\r\n"})).await;
    second.expect_signal(first.id, json!({"Offer": "v=0\r\n"})).await;
    second.expect_to_reach(&mut first).await;

    second.socket.close(None).await.unwrap();
    first.expect_departure(second.id).await;
    drop((first, second));
    server.expect_nothing_left().await;
    assert_eq!(server.metric(r#"closed_total{reason="bad_message"}"#).await, 0);
}

#[tokio::test]
async fn nothing_crosses_between_rooms_or_returns_to_its_sender() {
    let server = TestServer::start().await;
    let mut here = server.join("here?cairn=1").await;
    let mut there = server.join("there?cairn=1").await;
    for receiver in [there.id, here.id, Uuid::nil()] {
        here.signal(receiver, json!("lost")).await;
        here.relay(receiver, b"lost").await;
    }
    here.expect_nothing_waiting().await;
    there.expect_nothing_waiting().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn of_any_two_simultaneous_joiners_exactly_one_is_told() {
    const JOINERS: usize = 64;
    let server = TestServer::start().await;
    let mut clients = join_all((0..JOINERS).map(|_| server.join("room?cairn=1"))).await;
    let mut pairs = HashSet::new();
    for client in &mut clients {
        client.send("\"KeepAlive\"").await;
        while let Some(other) = client.event().await["NewPeer"].as_str() {
            let other: Uuid = other.parse().unwrap();
            assert_ne!(other, client.id);
            assert!(pairs.insert((client.id.min(other), client.id.max(other))));
        }
    }
    assert_eq!(pairs.len(), JOINERS * (JOINERS - 1) / 2);
    drop(clients);
    server.expect_nothing_left().await;
}
