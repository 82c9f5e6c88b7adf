//! A client over a rate is slowed, and loses nothing.
//!
//! The times are lower bounds, which a busy machine cannot break.

use std::time::{Duration, Instant};

use cairn_signaling::Rate;
use serde_json::json;

use crate::support::{Client, TestServer};

/// Ten frames a second, each of `FRAME` and a peer id, and no burst.
const SLOW: Rate = Rate { per_second: 10 * 1024, burst: 0 };
const FRAME: [u8; 1008] = [7; 1008];

/// Ends once the server has taken all the frames and paused for them.
async fn relay_frames((mut sender, mut receiver): (Client, Client), count: usize) {
    for _ in 0..count {
        sender.relay(receiver.id, &FRAME).await;
    }
    for _ in 0..count {
        receiver.expect_relayed(sender.id, &FRAME).await;
    }
    sender.expect_nothing_waiting().await;
}

#[tokio::test]
async fn even_tiny_signals_have_a_rate() {
    let server = TestServer::with(|config| config.limits.signal_rate = SLOW).await;
    let (mut sender, mut receiver) = server.pair("room").await;
    let start = Instant::now();
    for index in 0..=20 {
        sender.signal(receiver.id, json!(index)).await;
    }
    for index in 0..=20 {
        receiver.expect_signal(sender.id, json!(index)).await;
    }
    assert!(start.elapsed() >= Duration::from_millis(500));
}

#[tokio::test]
async fn the_relay_has_a_rate_for_each_socket() {
    let server = TestServer::with(|config| config.limits.relay_rate = SLOW).await;
    let pair = server.pair("room?cairn=1").await;
    let start = Instant::now();
    relay_frames(pair, 5).await;
    assert!(start.elapsed() >= Duration::from_millis(500));
}

#[tokio::test]
async fn the_relay_has_a_rate_for_all_rooms_together() {
    let server = TestServer::with(|config| config.limits.relay_total_rate = SLOW).await;
    let (one, two) = (server.pair("one?cairn=1").await, server.pair("two?cairn=1").await);
    let start = Instant::now();
    tokio::join!(relay_frames(one, 4), relay_frames(two, 4));
    assert!(start.elapsed() >= Duration::from_millis(800));
}

#[tokio::test]
async fn a_flooding_member_does_not_slow_the_others() {
    // The flooder's second signal will not be read for hours.
    let rate = Rate { per_second: 1, burst: 1024 };
    let server = TestServer::with(|config| config.limits.signal_rate = rate).await;
    let (mut flooder, mut first) = server.pair("room").await;
    let flood = json!("x".repeat(20_000));
    flooder.signal(first.id, flood.clone()).await;
    flooder.signal(first.id, flood.clone()).await;
    first.expect_signal(flooder.id, flood).await;

    let mut second = server.join("room").await;
    first.expect_arrival(second.id).await;
    second.expect_to_reach(&mut first).await;
    assert_eq!(server.metric("pauses_total").await, 1);
}
