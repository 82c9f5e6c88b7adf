//! What a Cairn client is told first.

use std::time::{SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::hmac;
use serde_json::json;

use crate::support::{Process, TestServer, command, require_private_network};

#[tokio::test]
async fn by_default_it_names_no_third_party() {
    let server = TestServer::start().await;
    let expected = json!({
        "ice_servers": [],
        "stun_port": server.address.port(),
        "relay": true,
        "public_url": null,
        "lan_url": null,
    });
    assert_eq!(server.join("room?next=2&cairn=1").await.welcome, expected);
    assert!(server.join("other?cairn=10").await.welcome.is_null());
}

#[tokio::test]
async fn it_carries_flags_and_variables_and_turn_credentials_that_expire() {
    let secret_file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&secret_file, "shared secret\n").unwrap();
    let server = Process::start(
        command()
            .args(["--public-url", "https://example.org/cairn", "--turn", "turn:127.0.0.1:3"])
            .env("CAIRN_STUN", "stun:127.0.0.1:1,stun:127.0.0.1:2")
            .env("CAIRN_TURN_SECRET_FILE", secret_file.path())
            .env("CAIRN_NO_RELAY", "1"),
    )
    .await;
    let welcome = server.join("room?cairn=1").await.welcome;
    assert_eq!(welcome["public_url"], "https://example.org/cairn/");
    assert_eq!(welcome["relay"], false);

    let username = welcome["ice_servers"][1]["username"].as_str().unwrap();
    let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, b"shared secret");
    let credential = BASE64_STANDARD.encode(hmac::sign(&key, username.as_bytes()));
    let expected = json!([
        {"urls": ["stun:127.0.0.1:1", "stun:127.0.0.1:2"]},
        {"urls": ["turn:127.0.0.1:3"], "username": username, "credential": credential},
    ]);
    assert_eq!(welcome["ice_servers"], expected);

    let expiry: u64 = username.split_once(':').unwrap().0.parse().unwrap();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    assert!((11 * 3600..=12 * 3600).contains(&(expiry - now)));
}

#[tokio::test]
#[ignore = "needs the private network of ./dev test"]
async fn only_a_page_on_localhost_learns_the_lan_address() {
    require_private_network();
    let server = TestServer::with(|config| config.listen = ([0, 0, 0, 0], 0).into()).await;
    let lan_url = async |headers: &[(&str, &str)]| {
        server.try_join("room?cairn=1", headers).await.unwrap().welcome["lan_url"].clone()
    };
    assert_eq!(lan_url(&[]).await, format!("http://10.77.0.1:{}/", server.address.port()));
    assert!(lan_url(&[("host", "example.org")]).await.is_null());
    assert!(lan_url(&[("x-forwarded-for", "192.0.2.1")]).await.is_null());
}
