//! An unchanged `matchbox_socket` works against the server.

use matchbox_socket::{RtcIceServerConfig, WebRtcSocket};

use crate::support::{TestServer, require_private_network, until};

fn connect(server: &TestServer) -> WebRtcSocket {
    // The default is a third party's STUN server.
    let no_servers = RtcIceServerConfig { urls: Vec::new(), username: None, credential: None };
    let (socket, driver) = WebRtcSocket::builder(format!("ws://{}/signal/room", server.address))
        .ice_server(no_servers)
        .add_reliable_channel()
        .build();
    tokio::spawn(driver);
    socket
}

/// A joiner makes no offers, so this starts no WebRTC.
#[tokio::test]
async fn it_joins_under_the_id_that_others_are_told_and_leaves() {
    let server = TestServer::start().await;
    let mut witness = server.join("room").await;
    let mut stock = connect(&server);
    until(async || stock.id().is_some()).await;
    let id = stock.id().unwrap().0;
    witness.expect_arrival(id).await;
    drop(stock);
    witness.expect_departure(id).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "WebRTC needs more than loopback: the private network of ./dev test"]
async fn two_connect_over_webrtc_and_outlive_the_server() {
    require_private_network();
    let server = TestServer::start().await;
    let mut sockets = [connect(&server), connect(&server)];
    until(async || {
        sockets.iter_mut().for_each(|socket| drop(socket.update_peers()));
        sockets.iter().all(|socket| socket.connected_peers().count() == 1)
    })
    .await;
    let [mut first, mut second] = sockets;
    let (first_id, second_id) = (first.id().unwrap(), second.id().unwrap());
    server.stop().await;

    first.channel_mut(0).send(b"hello".as_slice().into(), second_id);
    let mut received = Vec::new();
    until(async || {
        received = second.channel_mut(0).receive();
        !received.is_empty()
    })
    .await;
    assert_eq!(received, [(first_id, b"hello".as_slice().into())]);
}
