//! The life of one WebSocket: join, read and write side by side, leave, close.

use std::pin::pin;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use matchbox_protocol::{JsonPeerEvent, JsonPeerRequest, PeerId};
use tokio::time::{Instant, sleep, timeout};
use uuid::Uuid;

use crate::outbox::{Outbox, Outgoing};
use crate::rate::Bucket;
use crate::rooms::Seat;
use crate::state::{State, lock};
use crate::welcome::Welcome;

/// The answer to `"KeepAlive"`: a page cannot see pings, so it could not tell a dead socket.
const ALIVE: &str = "\"Alive\"";
const PEER_ID_BYTES: usize = size_of::<Uuid>();

/// Why a socket ends. Only these fixed words reach the log and the close frame.
#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Left,
    Stopping,
    RoomFull,
    Silent,
    Slow,
    BadMessage,
}

impl End {
    fn code_and_reason(self) -> (u16, &'static str) {
        match self {
            Self::Left => (close_code::NORMAL, "left"),
            Self::Stopping => (close_code::AWAY, "the server is stopping"),
            Self::RoomFull => (close_code::AGAIN, "the room is full"),
            Self::Silent => (close_code::POLICY, "no answer to pings"),
            Self::Slow => (close_code::POLICY, "reading too slowly"),
            Self::BadMessage => (close_code::POLICY, "a message was malformed or too large"),
        }
    }
}

/// `welcome` is given for a socket that asked for Cairn's extensions.
pub(crate) async fn serve(
    socket: WebSocket,
    state: &State,
    room: String,
    welcome: Option<Welcome>,
) {
    let (mut sink, mut stream) = socket.split();
    let (outbox, outgoing) = state.outboxes.open(welcome.is_some());
    if let Some(welcome) = &welcome {
        outbox.send_notice(welcome.to_text(state).into());
    }
    let end = match state.rooms.join(room, outbox.clone()) {
        None => End::RoomFull,
        Some(seat) => {
            state.counters.joins.add(1);
            tracing::debug!("a socket joined");
            tokio::select! {
                end = read(&mut stream, state, &seat, &outbox) => end,
                end = write(&mut sink, state, outgoing) => end,
                end = renew(welcome, state, &outbox) => end,
                () = outbox.overflowed() => End::Slow,
                () = state.stopping.cancelled() => End::Stopping,
            }
        }
    };
    match end {
        End::Left | End::Stopping => {}
        End::RoomFull => state.counters.refused_room.add(1),
        End::Silent => state.counters.closed_silent.add(1),
        End::Slow => state.counters.closed_slow.add(1),
        End::BadMessage => state.counters.closed_bad_message.add(1),
    }
    let (code, reason) = end.code_and_reason();
    tracing::debug!(reason, "a socket ended");
    let closing = async {
        let _ = sink.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await;
        // Dropping a socket with unread bytes resets it, which could lose the close frame.
        while let Some(Ok(_)) = stream.next().await {}
    };
    let _ = timeout(state.config.limits.close_timeout, closing).await;
}

/// Sends new TURN credentials before the last ones run out. It never ends the socket.
async fn renew(welcome: Option<Welcome>, state: &State, outbox: &Outbox) -> End {
    while let Some(welcome) = &welcome
        && let Some(interval) = welcome.renewal_interval
    {
        sleep(interval).await;
        outbox.send_notice(welcome.to_text(state).into());
    }
    std::future::pending().await
}

/// A client over a rate is read more slowly, so TCP pushes back and nothing is lost.
async fn read(
    stream: &mut SplitStream<WebSocket>,
    state: &State,
    seat: &Seat<'_>,
    outbox: &Outbox,
) -> End {
    let limits = &state.config.limits;
    let mut signal_rate = Bucket::new(limits.signal_rate);
    let mut relay_rate = Bucket::new(limits.relay_rate);
    loop {
        let message = match timeout(limits.silence_timeout, stream.next()).await {
            Ok(Some(Ok(message))) => message,
            Ok(Some(Err(error))) if is_bad_message(&error) => return End::BadMessage,
            Ok(_) => return End::Left,
            Err(_) => return End::Silent,
        };
        let now = Instant::now();
        let pause = match message {
            Message::Text(text) => {
                let Ok(request) = text.parse() else { return End::BadMessage };
                handle_request(request, state, seat, outbox);
                signal_rate.spend(limits.cost(text.len()), now)
            }
            Message::Binary(frame) if state.config.relay && outbox.is_cairn() => {
                if let Err(end) = relay(&frame, state, seat) {
                    return end;
                }
                let cost = limits.cost(frame.len());
                relay_rate.spend(cost, now).max(lock(&state.relay_total).spend(cost, now))
            }
            Message::Binary(bytes) | Message::Ping(bytes) | Message::Pong(bytes) => {
                signal_rate.spend(limits.cost(bytes.len()), now)
            }
            Message::Close(_) => return End::Left,
        };
        if pause > Duration::ZERO {
            state.counters.pauses.add(1);
            sleep(pause).await;
        }
    }
}

/// Tells a client that broke the rules from one whose connection broke.
fn is_bad_message(error: &axum::Error) -> bool {
    use tungstenite::Error::{Io, Protocol};
    use tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref());
    !matches!(cause, Some(Io(_) | Protocol(ResetWithoutClosingHandshake)))
}

fn handle_request(request: JsonPeerRequest, state: &State, seat: &Seat<'_>, outbox: &Outbox) {
    match request {
        JsonPeerRequest::KeepAlive if outbox.is_cairn() => outbox.send_notice(ALIVE.into()),
        JsonPeerRequest::KeepAlive => {}
        JsonPeerRequest::Signal { receiver, data } => {
            // The receiver may have just left, which is nobody's fault.
            let Some(receiver) = seat.neighbour(receiver) else { return };
            let event = JsonPeerEvent::Signal { sender: seat.id(), data };
            if receiver.try_send_signal(event.to_string()) {
                state.counters.signals.add(1);
            } else {
                state.counters.dropped_signals.add(1);
            }
        }
    }
}

fn relay(frame: &[u8], state: &State, seat: &Seat<'_>) -> Result<(), End> {
    let (receiver, payload) = frame.split_first_chunk::<PEER_ID_BYTES>().ok_or(End::BadMessage)?;
    if payload.len() > state.config.limits.relay_payload_bytes_max as usize {
        return Err(End::BadMessage);
    }
    let receiver = seat.neighbour(PeerId(Uuid::from_bytes(*receiver)));
    if let Some(receiver) = receiver.filter(|receiver| receiver.is_cairn()) {
        if receiver.try_send_relayed([seat.id().0.as_bytes(), payload].concat()) {
            state.counters.relayed_bytes.add(payload.len() as u64);
        } else {
            state.counters.dropped_relay_frames.add(1);
        }
    }
    Ok(())
}

async fn write(
    sink: &mut SplitSink<WebSocket, Message>,
    state: &State,
    mut outgoing: Outgoing,
) -> End {
    let limits = &state.config.limits;
    let mut ping_due = pin!(sleep(limits.ping_interval));
    loop {
        let message = tokio::select! {
            Some(queued) = outgoing.recv() => queued.message,
            () = &mut ping_due => {
                ping_due.set(sleep(limits.ping_interval));
                Message::Ping(Bytes::new())
            }
        };
        match timeout(limits.write_timeout, sink.send(message)).await {
            Ok(Ok(())) => {}
            Ok(Err(_)) => return End::Left,
            Err(_) => return End::Slow,
        }
    }
}
