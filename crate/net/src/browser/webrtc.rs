//! One WebRTC connection, through matchbox_socket.
//!
//! Each call has a matchbox socket of its own, because one cannot forget a peer or abandon a
//! handshake, and dropping it does both. `web/webrtc.js` mends the rest.

use std::sync::{Arc, Mutex};

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::future::{self, AbortHandle};
use futures::stream::{self, LocalBoxStream};
use futures::{FutureExt, StreamExt};
use matchbox_socket::async_trait::async_trait;
use matchbox_socket::{
    Packet, PeerEvent, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig, SignalingError,
    Signaller, SignallerBuilder, WebRtcSocket,
};
use uuid::Uuid;
use wasm_bindgen::prelude::*;

use super::Handle;
use crate::{Call, IceServer, Signal};

/// What the two ends are called within one matchbox socket.
const US: matchbox_socket::PeerId = matchbox_socket::PeerId(Uuid::from_u128(1));
const THEM: matchbox_socket::PeerId = matchbox_socket::PeerId(Uuid::from_u128(2));

#[wasm_bindgen(raw_module = "./webrtc.js")]
extern "C" {
    fn prepare(token: &str, ice_servers: &str, on_news: &Closure<dyn Fn(Option<String>)>) -> bool;
    fn close(token: &str);
}

enum News {
    Signal(Signal),
    Open,
    Frame(Packet),
    Closed,
}

pub(super) struct Line {
    token: String,
    signals: UnboundedSender<PeerEvent>,
    reliable: UnboundedSender<(matchbox_socket::PeerId, Packet)>,
    unreliable: UnboundedSender<(matchbox_socket::PeerId, Packet)>,
    task: AbortHandle,
    _on_news: Closure<dyn Fn(Option<String>)>,
}

impl Line {
    /// `None` if this browser has no WebRTC.
    pub fn dial(
        call: Call,
        is_caller: bool,
        ice_servers: &[IceServer],
        handle: Handle,
    ) -> Option<Self> {
        let (news, own_news) = unbounded();
        let from_adapter = news.clone();
        let on_news = Closure::new(move |candidate: Option<String>| {
            let news = candidate.map_or(News::Closed, |json| News::Signal(Signal::Candidate(json)));
            from_adapter.unbounded_send(news).ok();
        });
        let token = format!("cairn:{}-{}", call.peer.0, call.number);
        if !prepare(&token, &serde_json::to_string(ice_servers).ok()?, &on_news) {
            return None;
        }

        let (signals, events) = unbounded();
        signals.unbounded_send(PeerEvent::IdAssigned(US)).ok()?;
        if is_caller {
            signals.unbounded_send(PeerEvent::NewPeer(THEM)).ok()?;
        }
        let (mut socket, message_loop) = WebRtcSocket::builder("")
            .signaller_builder(Arc::new(Handover(Mutex::new(Some(Pipe { events, news })))))
            .ice_server(RtcIceServerConfig {
                urls: vec![token.clone()],
                username: None,
                credential: None,
            })
            .signaling_keep_alive_interval(None)
            .add_reliable_channel()
            .add_unreliable_channel()
            .build();
        let (reliable, reliable_in) = socket.take_channel(0).ok()?.split();
        let (unreliable, unreliable_in) = socket.take_channel(1).ok()?.split();

        let news = stream::select_all([
            own_news.boxed_local(),
            socket
                .map(
                    |(_, state)| {
                        if state == PeerState::Connected { News::Open } else { News::Closed }
                    },
                )
                .boxed_local(),
            stream::select(reliable_in, unreliable_in)
                .map(|(_, frame)| News::Frame(frame))
                .boxed_local(),
            message_loop.map(|_| News::Closed).into_stream().boxed_local(),
        ]);
        let (task, abort) = future::abortable(report(call, news.boxed_local(), handle));
        wasm_bindgen_futures::spawn_local(task.map(drop));
        Some(Self { token, signals, reliable, unreliable, task: abort, _on_news: on_news })
    }

    // These fail only once the task has ended, which it has reported.

    pub fn signal(&self, signal: Signal) {
        let data = match signal {
            Signal::Offer(sdp) => PeerSignal::Offer(sdp),
            Signal::Answer(sdp) => PeerSignal::Answer(sdp),
            Signal::Candidate(json) => PeerSignal::IceCandidate(json),
        };
        self.signals.unbounded_send(PeerEvent::Signal { sender: THEM, data }).ok();
    }

    pub fn send(&self, is_reliable: bool, frame: Vec<u8>) {
        let channel = if is_reliable { &self.reliable } else { &self.unreliable };
        channel.unbounded_send((THEM, frame.into())).ok();
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.task.abort();
        close(&self.token);
    }
}

async fn report(call: Call, mut news: LocalBoxStream<'static, News>, handle: Handle) {
    while let Some(news) = news.next().await {
        match news {
            News::Signal(signal) => handle.update(|mesh, _| mesh.handle_call_signal(call, signal)),
            News::Open => handle.update(|mesh, now_ms| mesh.handle_call_open(call, now_ms)),
            News::Frame(frame) => {
                handle.update(|mesh, now_ms| mesh.handle_call_frame(call, frame.into(), now_ms))
            }
            News::Closed => break,
        }
    }
    handle.update(|mesh, now_ms| mesh.handle_call_closed(call, now_ms));
}

/// Our signaller: it hands signals to the mesh, which seals them.
#[derive(Debug)]
struct Pipe {
    events: UnboundedReceiver<PeerEvent>,
    news: UnboundedSender<News>,
}

#[async_trait(?Send)]
impl Signaller for Pipe {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        let signal = match request {
            PeerRequest::Signal { data: PeerSignal::Offer(sdp), .. } => Signal::Offer(sdp),
            PeerRequest::Signal { data: PeerSignal::Answer(sdp), .. } => Signal::Answer(sdp),
            // Candidates come from the adapter, which misses none.
            _ => return Ok(()),
        };
        self.news.unbounded_send(News::Signal(signal)).ok();
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        match self.events.next().await {
            Some(event) => Ok(event),
            // matchbox panics if signaling ends in mid-handshake. The task is being aborted anyway.
            None => future::pending().await,
        }
    }
}

#[derive(Debug)]
struct Handover(Mutex<Option<Pipe>>);

#[async_trait(?Send)]
impl SignallerBuilder for Handover {
    async fn new_signaller(
        &self,
        _: Option<u16>,
        _: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        let pipe = self.0.lock().ok().and_then(|mut pipe| pipe.take());
        Ok(Box::new(pipe.expect("a socket builds one signaller")))
    }
}
