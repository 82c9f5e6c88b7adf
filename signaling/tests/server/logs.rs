//! Even the fullest log holds nothing of the clients'.
#![cfg(unix)]

use serde_json::json;

use crate::support::{Process, command};

#[tokio::test]
async fn the_log_holds_no_room_id_payload_or_peer() {
    let server = Process::start(command().args(["--log", "trace"])).await;
    let mut first = server.join("private-room?cairn=1").await;
    let mut second = server.join("private-room?cairn=1").await;
    let ids = [first.id, second.id];
    first.signal(second.id, json!("private-offer")).await;
    first.relay(second.id, b"private-frame").await;
    first.send("private-nonsense").await;
    second.expect_signal(first.id, json!("private-offer")).await;
    second.expect_relayed(first.id, b"private-frame").await;
    second.expect_departure(first.id).await;
    drop((first, second));

    let log = String::from_utf8(server.stop("TERM").await.stderr).unwrap();
    assert_eq!(log.matches("a socket joined").count(), 2, "{log}");
    assert!(log.contains("malformed"), "{log}");
    assert!(!log.contains("private"), "{log}");
    assert!(ids.iter().all(|id| !log.contains(&id.to_string())), "{log}");
}
