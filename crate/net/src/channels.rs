//! The two data channels of one call, through matchbox_socket.
//!
//! Each call has a matchbox socket of its own, because one cannot forget a peer or abandon a
//! handshake, and dropping it does both.

use std::sync::{Arc, Mutex};

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures::{FutureExt, Stream, StreamExt, future, stream};
use matchbox_socket::async_trait::async_trait;
use matchbox_socket::{
    Packet, PeerEvent, PeerId, PeerRequest, PeerSignal, PeerState, RtcIceServerConfig,
    SignalingError, Signaller, SignallerBuilder, WebRtcSocket,
};
use uuid::Uuid;

use crate::{Call, Mesh, Signal};

/// What the two ends are called within one matchbox socket.
const US: PeerId = PeerId(Uuid::from_u128(1));
const THEM: PeerId = PeerId(Uuid::from_u128(2));

pub(crate) enum News {
    Signal(Signal),
    Open,
    Frame { is_reliable: bool, frame: Packet },
    Closed,
}

impl News {
    pub fn tell(self, mesh: &mut Mesh, call: Call, now_ms: u64) {
        match self {
            Self::Signal(signal) => mesh.handle_call_signal(call, signal, now_ms),
            Self::Open => mesh.handle_call_open(call, now_ms),
            Self::Frame { is_reliable, frame } => {
                mesh.handle_call_frame(call, is_reliable, frame.into(), now_ms)
            }
            Self::Closed => mesh.handle_call_closed(call, now_ms),
        }
    }
}

pub(crate) struct Channels {
    signals: UnboundedSender<PeerEvent>,
    reliable: UnboundedSender<(PeerId, Packet)>,
    unreliable: UnboundedSender<(PeerId, Packet)>,
}

impl Channels {
    /// The stream does the work. Stop reading it at [`News::Closed`], and drop it to hang up.
    /// Whatever else is sent on `own_news` comes out of it too.
    pub fn open(
        is_caller: bool,
        ice_server: RtcIceServerConfig,
        own_news: (UnboundedSender<News>, UnboundedReceiver<News>),
    ) -> Option<(Self, impl Stream<Item = News> + Unpin)> {
        let (news, own_news) = own_news;
        let (signals, events) = unbounded();
        signals.unbounded_send(PeerEvent::IdAssigned(US)).ok()?;
        if is_caller {
            signals.unbounded_send(PeerEvent::NewPeer(THEM)).ok()?;
        }
        let (mut socket, message_loop) = WebRtcSocket::builder("")
            .ice_server(ice_server)
            .signaling_keep_alive_interval(None)
            .add_reliable_channel()
            .add_unreliable_channel()
            // Last, so that the compiler sees that matchbox's own signaller is never used.
            .signaller_builder(Arc::new(Handover(Mutex::new(Some(Pipe { events, news })))))
            .build();
        let (reliable, reliable_in) = socket.take_channel(0).ok()?.split();
        let (unreliable, unreliable_in) = socket.take_channel(1).ok()?.split();

        let states = socket.map(|(_, state)| match state {
            PeerState::Connected => News::Open,
            PeerState::Disconnected => News::Closed,
        });
        let news_of = |is_reliable| move |(_, frame)| News::Frame { is_reliable, frame };
        let frames =
            stream::select(reliable_in.map(news_of(true)), unreliable_in.map(news_of(false)));
        let end = message_loop.map(|_| News::Closed).into_stream();
        let news = stream::select(stream::select(own_news, states), stream::select(frames, end));
        Some((Self { signals, reliable, unreliable }, news))
    }

    // These fail only once the stream has ended, which it has reported.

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

/// Our signaller: it hands signals to the mesh, which seals them.
#[derive(Debug)]
struct Pipe {
    events: UnboundedReceiver<PeerEvent>,
    news: UnboundedSender<News>,
}

#[cfg_attr(target_arch = "wasm32", async_trait(?Send))]
#[cfg_attr(not(target_arch = "wasm32"), async_trait)]
impl Signaller for Pipe {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        let signal = match request {
            PeerRequest::Signal { data: PeerSignal::Offer(sdp), .. } => Signal::Offer(sdp),
            PeerRequest::Signal { data: PeerSignal::Answer(sdp), .. } => Signal::Answer(sdp),
            // In a browser, candidates come from the adapter, which misses none.
            #[cfg(not(target_arch = "wasm32"))]
            PeerRequest::Signal { data: PeerSignal::IceCandidate(json), .. } => {
                Signal::Candidate(json)
            }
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

#[cfg_attr(target_arch = "wasm32", async_trait(?Send))]
#[cfg_attr(not(target_arch = "wasm32"), async_trait)]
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
