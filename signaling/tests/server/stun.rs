//! The STUN responder, checked with another implementation of the format.

use std::net::{SocketAddr, TcpListener};

use bytecodec::{DecodeExt, EncodeExt};
use cairn_signaling::Rate;
use stun_codec::rfc5389::attributes::{Software, XorMappedAddress};
use stun_codec::rfc5389::{Attribute, methods};
use stun_codec::{Message, MessageClass, MessageDecoder, MessageEncoder, TransactionId};
use tokio::net::UdpSocket;

use crate::support::{TestServer, require_private_network, soon, until};

fn message(class: MessageClass, id: u8) -> Vec<u8> {
    let mut message =
        Message::<Attribute>::new(class, methods::BINDING, TransactionId::new([id; 12]));
    message.add_attribute(Software::new("a test".into()).unwrap());
    MessageEncoder::new().encode_into_bytes(message).unwrap()
}

async fn client_of(server: SocketAddr) -> UdpSocket {
    let client = UdpSocket::bind((server.ip(), 0)).await.unwrap();
    client.connect(server).await.unwrap();
    client
}

/// The next datagram must answer this request, with the client's own address.
async fn expect_answer(client: &UdpSocket, id: u8) {
    client.send(&message(MessageClass::Request, id)).await.unwrap();
    let mut bytes = [0; 100];
    let length = soon(client.recv(&mut bytes)).await.unwrap();
    let answer = MessageDecoder::<Attribute>::new().decode_from_bytes(&bytes[..length]);
    let answer = answer.unwrap().unwrap();
    assert_eq!(answer.class(), MessageClass::SuccessResponse);
    assert_eq!(answer.transaction_id(), TransactionId::new([id; 12]));
    let seen = answer.get_attribute::<XorMappedAddress>().unwrap().address();
    assert_eq!(seen, client.local_addr().unwrap());
}

#[tokio::test]
async fn only_a_binding_request_is_answered() {
    let server = TestServer::start().await;
    let client = client_of(server.address).await;
    let request = message(MessageClass::Request, 1);
    let mut wrong_cookie = request.clone();
    wrong_cookie[4] ^= 1;
    let cut_off = (0..request.len()).map(|length| request[..length].to_vec());
    // Answering an answer would let two servers be set on each other.
    for other in cut_off.chain([wrong_cookie, message(MessageClass::SuccessResponse, 1)]) {
        client.send(&other).await.unwrap();
    }
    expect_answer(&client, 2).await;
    server.expect_metric("stun_answers_total", 1).await;
}

#[tokio::test]
async fn answers_to_one_address_have_a_rate() {
    let rate = Rate { per_second: 1, burst: 3 };
    let server = TestServer::with(|config| config.limits.stun_rate = rate).await;
    let client = client_of(server.address).await;
    for id in 0..3 {
        expect_answer(&client, id).await;
    }
    for id in 0..40 {
        client.send(&message(MessageClass::Request, id)).await.unwrap();
    }
    let dropped = async || server.metric(r#"dropped_total{reason="stun_rate"}"#).await;
    until(async || dropped().await >= 30).await;
}

#[tokio::test]
async fn signaling_works_without_stun_when_the_udp_port_is_taken() {
    let (_taken, address) = loop {
        let udp = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let address = udp.local_addr().unwrap();
        if TcpListener::bind(address).is_ok() {
            break (udp, address);
        }
    };
    let server = TestServer::with(|config| config.listen = address).await;
    let welcome = server.join("room?cairn=1").await.welcome;
    assert_eq!(welcome.get("stun_port"), Some(&serde_json::Value::Null));
}

#[tokio::test]
#[ignore = "needs the private network of ./dev test"]
async fn a_dual_stack_socket_answers_each_client_in_its_own_family() {
    require_private_network();
    let server = TestServer::with(|config| config.stun_listen = "[::]:0".parse().ok()).await;
    let port = server.join("room?cairn=1").await.welcome["stun_port"].clone();
    for host in ["127.0.0.1", "[::1]"] {
        expect_answer(&client_of(format!("{host}:{port}").parse().unwrap()).await, 1).await;
    }
}
