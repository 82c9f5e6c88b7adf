//! The messages that wait for one socket.
//!
//! They keep their order in one queue, but each kind has its own budget of bytes: a flood of relay
//! frames cannot crowd out signals, and neither can crowd out the news of who came and went.
//! A sender never waits for space, or one stalled receiver would stall its whole room.

use std::sync::Arc;

use axum::extract::ws::{Message, Utf8Bytes};
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc};

use crate::Limits;

/// The writer's end of an [`Outbox`]. The channel has no bound of its own: the budgets bound it.
pub(crate) type Outgoing = mpsc::UnboundedReceiver<Queued>;

pub(crate) struct Queued {
    pub message: Message,
    /// Returns to the socket's budget and the server's when the message leaves the queue.
    _space: (OwnedSemaphorePermit, Option<OwnedSemaphorePermit>),
}

/// Opens outboxes, and holds the budgets that they share.
pub(crate) struct Outboxes {
    limits: Arc<Limits>,
    signals: Arc<Semaphore>,
    relay: Arc<Semaphore>,
}

impl Outboxes {
    pub fn new(limits: &Limits) -> Self {
        Self {
            limits: Arc::new(limits.clone()),
            signals: space(limits.signal_queue.server_bytes_max),
            relay: space(limits.relay_queue.server_bytes_max),
        }
    }

    pub fn open(&self, is_cairn: bool) -> (Arc<Outbox>, Outgoing) {
        let (queue, outgoing) = mpsc::unbounded_channel();
        let limits = self.limits.clone();
        let budget = |bytes, server| Budget { socket: space(bytes), server };
        let outbox = Outbox {
            queue,
            is_cairn,
            notices: budget(limits.notice_queue_bytes_max, None),
            signals: budget(limits.signal_queue.socket_bytes_max, Some(self.signals.clone())),
            relay: budget(limits.relay_queue.socket_bytes_max, Some(self.relay.clone())),
            overflow: Notify::new(),
            limits,
        };
        (Arc::new(outbox), outgoing)
    }

    /// The signals and relay frames that are waiting, in all outboxes.
    pub fn queued_bytes(&self) -> usize {
        let signals = self.limits.signal_queue.server_bytes_max as usize;
        let relay = self.limits.relay_queue.server_bytes_max as usize;
        (signals - self.signals.available_permits()) + (relay - self.relay.available_permits())
    }
}

fn space(bytes: u32) -> Arc<Semaphore> {
    Arc::new(Semaphore::new(bytes as usize))
}

struct Budget {
    socket: Arc<Semaphore>,
    server: Option<Arc<Semaphore>>,
}

pub(crate) struct Outbox {
    queue: mpsc::UnboundedSender<Queued>,
    is_cairn: bool,
    notices: Budget,
    signals: Budget,
    relay: Budget,
    overflow: Notify,
    limits: Arc<Limits>,
}

impl Outbox {
    /// Whether the socket asked for Cairn's extensions.
    pub fn is_cairn(&self) -> bool {
        self.is_cairn
    }

    /// A client that missed a notice would have the wrong members, so one that does not fit ends
    /// the socket, through [`overflowed`](Self::overflowed).
    pub fn send_notice(&self, text: Utf8Bytes) {
        if self.try_send(&self.notices, text.len(), Message::Text(text)).is_none() {
            self.overflow.notify_one();
        }
    }

    pub fn try_send_signal(&self, text: String) -> bool {
        self.try_send(&self.signals, text.len(), Message::text(text)).is_some()
    }

    pub fn try_send_relayed(&self, frame: Vec<u8>) -> bool {
        self.try_send(&self.relay, frame.len(), Message::binary(frame)).is_some()
    }

    pub async fn overflowed(&self) {
        self.overflow.notified().await;
    }

    fn try_send(&self, budget: &Budget, length: usize, message: Message) -> Option<()> {
        let cost = self.limits.cost(length);
        let take = |space: &Arc<Semaphore>| space.clone().try_acquire_many_owned(cost);
        let socket = take(&budget.socket).ok()?;
        let server = budget.server.as_ref().map(take).transpose().ok()?;
        self.queue.send(Queued { message, _space: (socket, server) }).ok()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;
    use crate::QueueLimit;

    fn small() -> Outboxes {
        let queue = QueueLimit { socket_bytes_max: 1024, server_bytes_max: 1536 };
        Outboxes::new(&Limits {
            signal_queue: queue,
            relay_queue: queue,
            notice_queue_bytes_max: 256,
            ..Limits::default()
        })
    }

    #[test]
    fn a_full_budget_leaves_the_other_kinds_their_space() {
        let (outbox, _outgoing) = small().open(true);
        assert!(outbox.try_send_relayed(vec![0; 1024]));
        assert!(!outbox.try_send_relayed(vec![0]));
        assert!(outbox.try_send_signal("s".repeat(1024)));
        assert!(!outbox.try_send_signal("s".into()));
        outbox.send_notice("fits".into());
        assert!(outbox.overflowed().now_or_never().is_none());
        outbox.send_notice("does not".into());
        assert!(outbox.overflowed().now_or_never().is_some());
    }

    #[test]
    fn sockets_share_the_servers_budget_and_return_it_when_they_go() {
        let outboxes = small();
        let (first, first_outgoing) = outboxes.open(true);
        let (second, _second_outgoing) = outboxes.open(true);
        assert!(first.try_send_relayed(vec![0; 1024]));
        assert!(!second.try_send_relayed(vec![0; 1024]));
        drop(first_outgoing);
        assert_eq!(outboxes.queued_bytes(), 0);
        assert!(second.try_send_relayed(vec![0; 1024]));
    }
}
