//! `--acme`, against a real authority.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use crate::support::{
    Client, Pebble, Process, command, connector, get, require_private_network, soon, until,
};

const DAY: u32 = 86_400;

fn set_up(port: u16, certificate_seconds: u32) -> (tempfile::TempDir, Pebble) {
    require_private_network();
    let folder = tempfile::tempdir().unwrap();
    let pebble = Pebble::start(folder.path(), port, certificate_seconds);
    (folder, pebble)
}

/// Trusts what this run of Pebble issues, and nothing else.
async fn browser(pebble: &Pebble) -> TlsConnector {
    let stream = TcpStream::connect(pebble.address(2)).await.unwrap();
    let own = connector(&fs::read_to_string(pebble.root_file()).unwrap());
    let stream = own.connect("127.0.0.1".try_into().unwrap(), stream).await.unwrap();
    connector(&get(stream, "/roots/0").await)
}

async fn visit(server: &Process, browser: &TlsConnector) -> Option<TlsStream<TcpStream>> {
    let stream = TcpStream::connect(server.address).await.unwrap();
    soon(browser.connect("cairn.test".try_into().unwrap(), stream)).await.ok()
}

/// The server's certificate, if the browser takes it.
async fn shown(server: &Process, browser: &TlsConnector) -> Option<Vec<u8>> {
    Some(visit(server, browser).await?.get_ref().1.peer_certificates()?[0].to_vec())
}

fn stored(folder: &Path, name: &str) -> PathBuf {
    fs::read_dir(folder.join("acme")).unwrap().next().unwrap().unwrap().path().join(name)
}

#[tokio::test]
#[ignore = "needs pebble, and the private network of ./dev test"]
async fn a_certificate_is_got_once_and_serves_again_while_the_authority_is_away() {
    let (folder, pebble) = set_up(14_000, 90 * DAY);
    let (flags, browser) = (pebble.flags(), browser(&pebble).await);
    let server = Process::start(command().args(&flags).arg("--acme-email=host@cairn.test")).await;
    let member = Client::join(visit(&server, &browser).await.unwrap(), "room?cairn=1", &[]).await;
    assert_eq!(member.unwrap().welcome["public_url"], "https://cairn.test/");
    let damaged = shown(&server, &browser).await.unwrap();
    for name in ["", "account.json", "cairn.test.pem"] {
        let mode = fs::metadata(stored(folder.path(), name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "others can read {name:?}");
    }
    assert!(server.stop("TERM").await.status.success());

    let account = fs::read(stored(folder.path(), "account.json")).unwrap();
    fs::write(stored(folder.path(), "cairn.test.pem"), "-----BEGIN").unwrap();
    let server = Process::start(command().args(&flags)).await;
    let second = shown(&server, &browser).await.unwrap();
    assert_ne!(second, damaged);
    assert_eq!(fs::read(stored(folder.path(), "account.json")).unwrap(), account);
    let log = String::from_utf8(server.stop("TERM").await.stderr).unwrap();
    assert!(log.contains("replacing the stored certificate"), "{log}");

    drop(pebble);
    let server = Process::start(command().args(&flags)).await;
    assert_eq!(shown(&server, &browser).await.unwrap(), second);
}

#[tokio::test]
#[ignore = "needs pebble, and the private network of ./dev test"]
async fn it_is_renewed_under_open_sockets_and_after_the_authority_has_been_away() {
    let (folder, pebble) = set_up(14_010, 6);
    let old_browser = browser(&pebble).await;
    let mut server = Process::start(command().args(pebble.flags())).await;
    let first = shown(&server, &old_browser).await.unwrap();
    let stream = visit(&server, &old_browser).await.unwrap();
    let mut member = Client::join(stream, "room?cairn=1", &[]).await.unwrap();
    until(async || shown(&server, &old_browser).await.is_some_and(|it| it != first)).await;

    drop(pebble);
    let complaint = server.log_line().await;
    assert!(complaint.contains("not renewed") && complaint.contains("be reached"), "{complaint}");
    // It has forgotten the account, and has a new root.
    let pebble = Pebble::start(folder.path(), 14_010, DAY);
    let new_browser = browser(&pebble).await;
    until(async || shown(&server, &new_browser).await.is_some()).await;
    member.expect_nothing_waiting().await;
}

#[tokio::test]
#[ignore = "needs pebble, and the private network of ./dev test"]
async fn a_certificate_that_cannot_be_had_is_an_error_with_its_cause() {
    let (folder, pebble) = set_up(14_020, DAY);
    let file = folder.path().join("pebble.json").display().to_string();
    for (flag, value, phrases) in [
        ("--listen", Some("127.0.0.1:0"), ["for cairn.test", "14020", "TCP port 443"]),
        ("--acme-root", None, ["cannot be reached", "certificate", "needs --acme-root"]),
        ("--acme-root", Some(&*file), ["pebble.json", "no certificate", "Give --acme-root"]),
        ("--acme-data", Some(&*file), ["pebble.json", "Not a directory", "Give --acme-data"]),
        ("--acme-directory", Some("https://127.0.0.1:14021/no"), ["/no", "not ACME", "Check"]),
        ("--acme-directory", Some("https://127.0.0.1:1/"), [":1/", "refused", "network"]),
    ] {
        let mut flags = pebble.flags();
        flags.retain(|it| !it.starts_with(&format!("{flag}=")));
        flags.extend(value.map(|value| format!("{flag}={value}")));
        let output = soon(command().args(flags).output()).await.unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{message}");
        assert!(phrases.iter().all(|it| message.contains(it)), "{flag}: {message}");
    }
}
