//! `cairn serve` as its user meets it. The signaling crate tests the flags and the protocol.

use std::process::Stdio;

use cairn::app;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::Command;

async fn get(address: &str, path: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

#[tokio::test]
async fn it_prints_where_to_go_and_the_page_there_is_never_blank() {
    let mut server = Command::new(env!("CARGO_BIN_EXE_cairn"))
        .args(["serve", "--listen", "127.0.0.1:0", "--public-url", "https://example.org"])
        .env_clear()
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut line = async || lines.next_line().await.unwrap().unwrap();
    let first = line().await;
    let address = first.strip_prefix("Open http://").unwrap().strip_suffix('/').unwrap();
    assert_eq!(line().await, "Friends can open https://example.org/");

    assert!(get(address, "/healthz").await.ends_with("ok\n"));
    let page = get(address, "/").await;
    if app::FILES.is_empty() {
        assert!(line().await.contains("holds no app"));
        assert!(page.starts_with("HTTP/1.0 503") && page.ends_with(app::NO_APP), "{page}");
    } else {
        assert!(page.starts_with("HTTP/1.0 200") && page.contains("<script"), "{page}");
    }
}
