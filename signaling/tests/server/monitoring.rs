//! `/healthz` and `/metrics`.

use tokio::net::TcpStream;

use crate::support::{Process, TestServer, command, get, request, require_private_network};

#[tokio::test]
async fn healthz_says_ok_and_other_paths_do_not() {
    let server = TestServer::start().await;
    let health = get(server.connect().await, "/healthz").await;
    assert!(health.starts_with("HTTP/1.1 200") && health.ends_with("\r\n\r\nok\n"), "{health}");
    assert!(get(server.connect().await, "/signal/").await.starts_with("HTTP/1.1 404"));
    assert!(get(server.connect().await, "/signal/room").await.starts_with("HTTP/1.1 400"));
}

#[tokio::test]
async fn metrics_count_what_happened_and_name_no_room() {
    let server = TestServer::start().await;
    let (mut first, mut second) = server.pair("hidden?cairn=1").await;
    let _third = server.join("other").await;
    first.expect_to_reach(&mut second).await;
    first.relay(second.id, &[0; 100]).await;
    first.expect_nothing_waiting().await;

    let report = get(server.connect().await, "/metrics").await;
    assert!(report.contains("content-type: text/plain; version=0.0.4\r\n"));
    for lines in [
        "# TYPE cairn_sockets gauge\ncairn_sockets 3\n",
        "# TYPE cairn_rooms gauge\ncairn_rooms 2\n",
        "# TYPE cairn_joins_total counter\ncairn_joins_total 3\n",
        "\ncairn_signals_total 1\n",
        "\ncairn_relayed_bytes_total 100\n",
    ] {
        assert!(report.contains(lines), "no {lines:?} in {report}");
    }
    assert!(!report.contains("hidden"));
}

async fn status(stream: TcpStream, headers: &str) -> u16 {
    let head = format!("GET /metrics HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n");
    let response = request(stream, &head).await;
    let status = response.split(' ').nth(1).unwrap().parse().unwrap();
    assert_eq!(response.contains("cairn_sockets"), status == 200, "{response}");
    status
}

#[tokio::test]
async fn metrics_answer_no_request_that_was_forwarded_unless_told_to() {
    let visitor = "Host: localhost\r\nX-Forwarded-For: 192.0.2.1";
    let named = ["--trusted-proxy=127.0.0.1", "--metrics-from=192.0.2.0/24"];
    for (flags, headers, expected) in [
        (&[][..], "Host: 127.0.0.1:3536", 200),
        (&[], visitor, 403),
        (&[], "Host: localhost\r\nForwarded: for=192.0.2.1", 403),
        (&[], "Host: localhost\r\nX-Real-IP: 192.0.2.1", 403),
        (&[], "Host: example.org", 403),
        (&named[..1], "Host: localhost\r\nX-Forwarded-For: 127.0.0.1", 403),
        (&named[1..], visitor, 403),
        (&named, visitor, 200),
        (&named, "Host: localhost", 200),
        (&["--no-metrics"], "Host: localhost", 404),
    ] {
        let server = Process::start(command().args(flags)).await;
        let stream = TcpStream::connect(server.address).await.unwrap();
        assert_eq!(status(stream, headers).await, expected, "{flags:?} {headers}");
    }
}

#[tokio::test]
#[ignore = "needs the private network of ./dev test"]
async fn metrics_answer_this_machine_at_its_own_address() {
    require_private_network();
    let server = Process::start(command().arg("--listen=10.77.0.1:0")).await;
    for (headers, expected) in [("Host: 10.77.0.1", 200), ("Host: example.org", 403)] {
        let stream = TcpStream::connect(server.address).await.unwrap();
        assert_eq!(status(stream, headers).await, expected, "{headers}");
    }
}
