//! A server that cannot start says what happened and what to do.

use std::net::{TcpListener, UdpSocket};

use crate::support::{Certificate, command, soon};

async fn expect_refusal(arguments: &[&str], phrases: &[&str]) {
    let output = soon(command().args(arguments).output()).await.unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments:?}: {message}");
    assert!(output.stdout.is_empty(), "{arguments:?} printed an address");
    for phrase in phrases {
        assert!(message.contains(phrase), "{arguments:?}: no {phrase:?} in {message}");
    }
}

#[tokio::test]
async fn a_port_in_use() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    for (flag, address) in [("--listen", tcp.local_addr()), ("--stun-listen", udp.local_addr())] {
        let address = address.unwrap().to_string();
        expect_refusal(&[flag, &address], &[&address, "port is in use", flag]).await;
    }
}

#[tokio::test]
async fn a_value_of_the_wrong_form() {
    for (flag, value, advice) in [
        ("--listen", "3536", "like 0.0.0.0:3536"),
        ("--stun", "stun://example.org", "like stun:example.org:3478"),
        ("--turn", "example.org", "like turn:example.org:3478"),
        ("--public-url", "example.org", "like https://example.org/"),
        ("--trusted-proxy", "nginx", "like 127.0.0.1"),
        ("--metrics-from", "all", "like 127.0.0.1"),
        ("--acme-directory", "http://127.0.0.1/", "like https://"),
        ("--room-size-max", "1", "2..=512"),
    ] {
        expect_refusal(&[flag, value], &[flag, value, advice]).await;
    }
}

#[tokio::test]
async fn a_domain_that_is_none() {
    for (value, advice) in [
        ("https://cairn.test/", "like example.org"),
        ("*.cairn.test", "like example.org"),
        ("127.0.0.1", "give a domain name"),
    ] {
        let flags = ["--acme", value, "--acme-directory=https://127.0.0.1:1/"];
        expect_refusal(&flags, &[value, advice]).await;
    }
}

#[tokio::test]
async fn turn_without_its_secret() {
    let empty = tempfile::NamedTempFile::new().unwrap();
    let flags = ["--turn", "turn:127.0.0.1", "--turn-secret-file", empty.path().to_str().unwrap()];
    expect_refusal(&flags[..2], &["--turn-secret-file"]).await;
    expect_refusal(&flags, &["it is empty", "static-auth-secret"]).await;
}

#[tokio::test]
async fn tls_files_that_are_missing_swapped_or_mismatched() {
    let folder = tempfile::tempdir().unwrap();
    let ours = Certificate::write_to(&folder.path().join("ours"));
    let other = Certificate::write_to(&folder.path().join("other"));
    let missing = folder.path().join("missing.pem");
    for (chain, key, phrases) in [
        (&missing, &ours.key_file, ["missing.pem", "Give --tls-cert"]),
        (&ours.chain_file, &missing, ["missing.pem", "Give --tls-key"]),
        (&ours.key_file, &ours.chain_file, ["no certificate", "Give --tls-cert"]),
        (&ours.chain_file, &ours.chain_file, ["no private key", "Give --tls-key"]),
        (&ours.chain_file, &other.key_file, ["another certificate", "Give --tls-key"]),
    ] {
        let flags = ["--tls-cert", chain.to_str().unwrap(), "--tls-key", key.to_str().unwrap()];
        expect_refusal(&flags, &phrases).await;
    }
    let both = ["--acme=cairn.test", "--acme-directory=https://127.0.0.1:1/", "--tls-cert=a"];
    expect_refusal(&both, &["--acme", "cannot be used with", "--tls-cert"]).await;
    expect_refusal(&["--tls-cert", ours.chain_file.to_str().unwrap()], &["--tls-key"]).await;
}
