//! A bad message ends its own socket, and nobody else's.

use serde_json::json;
use tokio::io::AsyncWriteExt;
use tungstenite::Message;
use uuid::Uuid;

use crate::support::TestServer;

const REASON: &str = "a message was malformed or too large";

#[tokio::test]
async fn each_kind_closes_the_socket_with_a_reason() {
    let server = TestServer::start().await;
    let mut witness = server.join("room?cairn=1").await;
    let long = json!({"Signal": {"receiver": Uuid::nil(), "data": "x".repeat(32 * 1024)}});
    let deep = format!(r#"{{"Signal":{{"data":{}"#, "[".repeat(30_000));
    let messages = [
        Message::text("not json"),
        Message::text(r#"{"Signal":{"receiver":"nobody","data":1}}"#),
        Message::text(json!({"NewPeer": Uuid::nil()}).to_string()),
        Message::text(long.to_string()),
        Message::text(deep),
        Message::binary(vec![0; 15]),
        Message::binary(vec![0; 16 + 16 * 1024 + 1]),
    ];
    let count = messages.len() as u64;
    for message in messages {
        let mut client = server.join("room?cairn=1").await;
        let id = client.id;
        client.send(message).await;
        client.expect_close(1008, REASON).await;
        witness.expect_arrival(id).await;
        witness.expect_departure(id).await;
    }
    assert_eq!(server.metric(r#"closed_total{reason="bad_message"}"#).await, count);
    drop(witness);
    server.expect_nothing_left().await;
}

#[tokio::test]
async fn a_huge_frame_is_refused_from_its_header_alone() {
    let server = TestServer::start().await;
    let mut client = server.join("room").await;
    let header = [&[0x82, 0xFF][..], &(1_u64 << 30).to_be_bytes(), &[0; 4]].concat();
    client.socket.get_mut().write_all(&header).await.unwrap();
    client.expect_close(1008, REASON).await;
}
