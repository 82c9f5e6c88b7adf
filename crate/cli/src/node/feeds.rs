//! Passes changes and chat to those who follow them. A slow reader holds nothing up.

use cairn_room::Participant;
use cairn_world::Bounds;
use tokio::sync::mpsc::{self, Receiver, Sender};

use crate::{Change, ChatLine};

/// Unread changes of one reader. Further ones merge into one box.
const CHANGES_QUEUED_MAX: usize = 4096;
/// Unread lines of one reader. It misses further ones.
const LINES_QUEUED_MAX: usize = 4096;

#[derive(Default)]
pub(crate) struct Feeds {
    /// Each with the box around what did not fit.
    changes: Vec<(Sender<Change>, Option<Bounds>)>,
    chat: Vec<Sender<ChatLine>>,
}

impl Feeds {
    pub fn follow_changes(&mut self, me: &mut Participant) -> Receiver<Change> {
        self.feed(me);
        let (sender, receiver) = mpsc::channel(CHANGES_QUEUED_MAX);
        self.changes.push((sender, None));
        receiver
    }

    pub fn follow_chat(&mut self, me: &mut Participant) -> Receiver<ChatLine> {
        self.feed(me);
        let (sender, receiver) = mpsc::channel(LINES_QUEUED_MAX);
        self.chat.push(sender);
        receiver
    }

    pub fn feed(&mut self, me: &mut Participant) {
        self.changes.retain(|(reader, _)| !reader.is_closed());
        self.chat.retain(|reader| !reader.is_closed());
        let changes = me.peer.take_changes();
        for (reader, unsent) in &mut self.changes {
            for bounds in unsent.take().into_iter().chain(changes.iter().copied()) {
                if reader.try_send(Change::of(bounds)).is_err() {
                    *unsent = Some(unsent.map_or(bounds, |all| all.union(bounds)));
                }
            }
        }
        while let Some(line) = me.poll_chat() {
            let line = ChatLine::of(line, me);
            self.chat.iter().for_each(|reader| _ = reader.try_send(line.clone()));
        }
    }
}
