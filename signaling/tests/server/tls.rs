//! HTTPS without a proxy.

use std::time::Duration;

use cairn_signaling::Tls;
use tokio::net::TcpStream;

use crate::support::{Certificate, Client, Process, TestServer, command, get, request};

#[tokio::test]
async fn members_meet_over_tls_and_plain_http_gets_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let certificate = Certificate::write_to(folder.path());
    let mut command = command();
    command.arg("--tls-cert").arg(&certificate.chain_file);
    let server = Process::start(command.arg("--tls-key").arg(&certificate.key_file)).await;
    let plain = async || TcpStream::connect(server.address).await.unwrap();
    let secure = async || certificate.secure(plain().await).await;

    assert!(!get(plain().await, "/healthz").await.contains("HTTP"));
    assert!(get(secure().await, "/healthz").await.ends_with("ok\n"));
    let mut first = Client::join(secure().await, "room", &[]).await.unwrap();
    let mut second = Client::join(secure().await, "room", &[]).await.unwrap();
    first.expect_arrival(second.id).await;
    first.expect_to_reach(&mut second).await;
}

#[tokio::test]
async fn a_handshake_that_never_starts_is_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    let certificate = Certificate::write_to(folder.path());
    let server = TestServer::with(|config| {
        config.tls = Some(Tls::load(&certificate.chain_file, &certificate.key_file).unwrap());
        config.limits.request_timeout = Duration::from_millis(100);
    })
    .await;
    assert_eq!(request(server.connect().await, "").await, "");
}
