//! A WebSocket to the signaling server or a Nostr relay.

use std::task::{Context, Poll};
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use socket2::{SockRef, TcpKeepalive};
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Bytes, Error, Message, Utf8Bytes};

/// Messages that may wait in either direction: 16 MiB of relayed frames.
const QUEUED_MAX: usize = 1024;
/// Relayed frames are dropped, and come again, before they can crowd out signals.
const KEPT_FOR_TEXT: usize = 256;
/// Far more than a frame or a sealed offer.
const MESSAGE_BYTES_MAX: usize = 256 * 1024;
/// Nothing is said to a relay for hours, and a router would forget the connection. These probes are
/// the kernel's, and the relay's program never sees them.
const PROBE_AFTER: Duration = Duration::from_secs(45);

pub(super) enum Heard {
    Open,
    Text(Utf8Bytes),
    Binary(Bytes),
    Closed { code: Option<u16>, cause: String },
}

impl Heard {
    fn closed(cause: impl ToString) -> Self {
        Self::Closed { code: None, cause: cause.to_string() }
    }
}

pub(super) struct Socket {
    outgoing: Sender<Message>,
    incoming: Receiver<Heard>,
    task: JoinHandle<()>,
}

impl Socket {
    pub fn open(url: String) -> Self {
        // An error means that the program has chosen its own.
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let (outgoing, to_send) = mpsc::channel(QUEUED_MAX);
        let (heard, incoming) = mpsc::channel(QUEUED_MAX);
        let task = tokio::spawn(async move {
            let end = carry(&url, to_send, &heard).await.unwrap_or_else(|error| match error {
                Error::Io(error) if is_about_certificate(&error) => Heard::closed(format!(
                    "its certificate is not trusted, unless SSL_CERT_FILE names one that vouches for it ({error})"
                )),
                Error::Io(error) => Heard::closed(error),
                Error::Http(response) => Heard::closed(format!("it said {}", response.status())),
                error => Heard::closed(error),
            });
            heard.send(end).await.ok();
        });
        Self { outgoing, incoming, task }
    }

    pub fn poll_receive(&mut self, context: &mut Context) -> Poll<Heard> {
        let failed = || Heard::closed("the connection failed");
        self.incoming.poll_recv(context).map(|heard| heard.unwrap_or_else(failed))
    }

    /// A failure needs no handling: the socket has closed, or is about to be given up on.
    pub fn send(&self, message: Message) {
        if !message.is_binary() || self.outgoing.capacity() > KEPT_FOR_TEXT {
            self.outgoing.try_send(message).ok();
        }
    }

    /// Ends once the server has read all that was sent.
    pub async fn close(mut self) {
        self.send(Message::Close(None));
        while !matches!(self.incoming.recv().await, None | Some(Heard::Closed { .. })) {}
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.task.abort();
    }
}

fn is_about_certificate(error: &std::io::Error) -> bool {
    let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(rustls::Error::InvalidCertificate(_)))
}

async fn carry(
    url: &str,
    mut to_send: Receiver<Message>,
    heard: &Sender<Heard>,
) -> Result<Heard, Error> {
    let config = WebSocketConfig::default()
        .max_message_size(Some(MESSAGE_BYTES_MAX))
        .max_frame_size(Some(MESSAGE_BYTES_MAX));
    let (socket, _) = tokio_tungstenite::connect_async_with_config(url, Some(config), true).await?;
    let probes = TcpKeepalive::new().with_time(PROBE_AFTER);
    SockRef::from(socket.get_ref().get_ref()).set_tcp_keepalive(&probes).ok();
    heard.send(Heard::Open).await.ok();
    let (mut sink, mut stream) = socket.split();
    let write = async {
        // After a failure, reading still finds the reason that the server gave.
        while let Some(message) = to_send.recv().await
            && sink.send(message).await.is_ok()
        {}
        std::future::pending().await
    };
    let read = async {
        while let Some(message) = stream.next().await {
            let news = match message? {
                Message::Text(text) => Heard::Text(text),
                Message::Binary(bytes) => Heard::Binary(bytes),
                Message::Close(Some(close)) => {
                    let cause = format!("it closed the connection: {:?}", close.reason.as_str());
                    return Ok(Heard::Closed { code: Some(close.code.into()), cause });
                }
                _ => continue,
            };
            heard.send(news).await.ok();
        }
        Ok(Heard::closed("it closed the connection"))
    };
    tokio::select! {
        end = read => end,
        never = write => never,
    }
}
