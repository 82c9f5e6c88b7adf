//! A socket that outlasts its TURN credentials.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use cairn_signaling::Turn;
use ring::hmac;
use serde_json::Value;

use crate::support::TestServer;

/// The expiry and the user of credentials that the TURN server would take.
fn checked(welcome: &Value) -> (u64, String) {
    let turn = &welcome["ice_servers"][0];
    let username = turn["username"].as_str().unwrap();
    let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, b"secret");
    assert_eq!(turn["credential"], BASE64_STANDARD.encode(hmac::sign(&key, username.as_bytes())));
    let (expiry, user) = username.split_once(':').unwrap();
    (expiry.parse().unwrap(), user.into())
}

#[tokio::test]
async fn cairn_clients_get_new_credentials_again_and_again_and_stock_ones_get_nothing() {
    let server = TestServer::with(|config| {
        config.turn = Some(Turn::new(vec!["turn:127.0.0.1:3".parse().unwrap()], b"secret"));
        config.limits.turn_credential_lifetime = Duration::from_secs(2);
    })
    .await;
    let (mut stock, mut other_stock) = server.pair("stock").await;
    let mut client = server.join("room?cairn=1").await;

    let (mut expiry, user) = checked(&client.welcome);
    for _ in 0..2 {
        let (later, same_user) = checked(&client.event().await["Welcome"]);
        assert!(later > expiry && same_user == user, "{later}:{same_user} after {expiry}:{user}");
        expiry = later;
    }
    stock.expect_to_reach(&mut other_stock).await;

    drop((client, stock, other_stock));
    server.expect_nothing_left().await;
}
