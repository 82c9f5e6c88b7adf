//! `/healthz` and `/metrics`.

use crate::support::{TestServer, get};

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
