//! Stopping tells every client, and frees the ports.

use cairn_signaling::{Config, Server};

use crate::support::{Process, TestServer, command};

#[cfg(unix)]
#[tokio::test]
async fn a_signal_closes_every_socket_properly_and_exits_with_success() {
    for signal in ["TERM", "INT"] {
        let server = Process::start(&mut command()).await;
        let (one, two) = (server.join("one").await, server.join("two?cairn=1").await);
        let (output, (), ()) = tokio::join!(
            server.stop(signal),
            one.expect_close(1001, "the server is stopping"),
            two.expect_close(1001, "the server is stopping"),
        );
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[tokio::test]
async fn clients_that_never_answer_delay_neither_the_stop_nor_a_restart() {
    let server = TestServer::start().await;
    let _unanswering = (server.connect().await, server.join("room").await);
    let address = server.address;
    server.stop().await;
    let mut same_ports = Config::new(address);
    same_ports.stun_listen = Some(address);
    assert_eq!(Server::bind(same_ports).await.unwrap().address(), address);
}
