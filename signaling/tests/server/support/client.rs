//! A client that reads the protocol as plain JSON, so that the tests pin what is on the wire.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_tungstenite::WebSocketStream;
use tungstenite::client::IntoClientRequest;
use tungstenite::http::HeaderName;
use tungstenite::{Error, Message};
use uuid::Uuid;

use super::soon;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

pub struct Client {
    pub socket: WebSocketStream<Box<dyn Stream>>,
    pub id: Uuid,
    /// Null if the server sent none.
    pub welcome: Value,
}

impl Client {
    /// Only opens the socket. Fails with the HTTP status.
    pub async fn open(
        stream: impl Stream,
        room: &str,
        headers: &[(&str, &str)],
    ) -> Result<Self, u16> {
        let mut request = format!("ws://localhost/signal/{room}").into_client_request().unwrap();
        for (name, value) in headers {
            let name: HeaderName = name.parse().unwrap();
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        let stream: Box<dyn Stream> = Box::new(stream);
        match soon(tokio_tungstenite::client_async(request, stream)).await {
            Ok((socket, _)) => Ok(Self { socket, id: Uuid::nil(), welcome: Value::Null }),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("no handshake: {error}"),
        }
    }

    /// Opens the socket and waits for its id.
    pub async fn join(
        stream: impl Stream,
        room: &str,
        headers: &[(&str, &str)],
    ) -> Result<Self, u16> {
        let mut client = Self::open(stream, room, headers).await?;
        let mut event = client.event().await;
        if let Some(welcome) = event.get("Welcome") {
            client.welcome = welcome.clone();
            event = client.event().await;
        }
        client.id = event["IdAssigned"].as_str().expect("the id comes first").parse().unwrap();
        Ok(client)
    }

    pub async fn send(&mut self, message: impl Into<Message>) {
        soon(self.socket.send(message.into())).await.unwrap();
    }

    pub async fn signal(&mut self, receiver: Uuid, data: Value) {
        self.send(json!({"Signal": {"receiver": receiver, "data": data}}).to_string()).await;
    }

    pub async fn relay(&mut self, receiver: Uuid, payload: &[u8]) {
        self.send([receiver.as_bytes(), payload].concat()).await;
    }

    /// The next message that is not a ping.
    pub async fn message(&mut self) -> Message {
        soon(async {
            loop {
                let message = self.socket.next().await.expect("the socket ended").unwrap();
                if !message.is_ping() {
                    return message;
                }
            }
        })
        .await
    }

    pub async fn event(&mut self) -> Value {
        match self.message().await {
            Message::Text(text) => serde_json::from_str(&text).unwrap(),
            other => panic!("expected text, got {other:?}"),
        }
    }

    pub async fn expect_arrival(&mut self, id: Uuid) {
        assert_eq!(self.event().await, json!({"NewPeer": id}));
    }

    pub async fn expect_departure(&mut self, id: Uuid) {
        assert_eq!(self.event().await, json!({"PeerLeft": id}));
    }

    pub async fn expect_signal(&mut self, sender: Uuid, data: Value) {
        assert_eq!(self.event().await, json!({"Signal": {"sender": sender, "data": data}}));
    }

    pub async fn expect_relayed(&mut self, sender: Uuid, payload: &[u8]) {
        assert_eq!(self.message().await, Message::binary([sender.as_bytes(), payload].concat()));
    }

    pub async fn expect_close(mut self, code: u16, reason: &str) {
        match self.message().await {
            Message::Close(Some(frame)) => {
                assert_eq!((frame.code.into(), &*frame.reason), (code, reason))
            }
            other => panic!("expected a close frame, got {other:?}"),
        }
    }

    /// Order is kept, so the answer to a `KeepAlive` shows that the server has dealt with all that
    /// this client sent, and had nothing else for it.
    pub async fn expect_nothing_waiting(&mut self) {
        self.send("\"KeepAlive\"").await;
        assert_eq!(self.event().await, "Alive");
    }

    /// Shows that a signal gets through, and that nothing else was on its way before it.
    pub async fn expect_to_reach(&mut self, other: &mut Self) {
        self.signal(other.id, json!("hello")).await;
        other.expect_signal(self.id, json!("hello")).await;
    }
}

/// The whole response, head and body.
pub async fn get(stream: impl Stream, path: &str) -> String {
    let head = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    request(stream, &head).await
}

/// Whatever the server sends before it ends the connection, politely or not.
pub async fn request(mut stream: impl Stream, text: &str) -> String {
    let mut response = Vec::new();
    let _ = stream.write_all(text.as_bytes()).await;
    let _ = soon(stream.read_to_end(&mut response)).await;
    String::from_utf8_lossy(&response).into_owned()
}
