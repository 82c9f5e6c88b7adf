//! Passes changes and chat to those who follow them. A slow reader holds nothing up.

use std::pin::Pin;
use std::task::{Context, Poll};

use cairn_room::Participant;
use cairn_sync::Changed;
use cairn_world::Bounds;
use tokio::sync::mpsc::{self, Receiver, Sender};

use crate::{Change, ChatLine, Player};

/// Unread changes of one reader. Further ones merge into one box, with no author.
const CHANGES_QUEUED_MAX: usize = 4096;
/// Unread lines of one reader. It misses further ones.
const LINES_QUEUED_MAX: usize = 4096;

/// A stream of [`Change`]s or [`ChatLine`]s. It ends once its bot has gone.
#[derive(Debug)]
pub struct Events<T>(Receiver<T>);

impl<T> Events<T> {
    /// Waits for the next one. It is safe to cancel.
    pub async fn next(&mut self) -> Option<T> {
        self.0.recv().await
    }
}

impl<T> futures::Stream for Events<T> {
    type Item = T;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<T>> {
        self.0.poll_recv(context)
    }
}

#[derive(Default)]
pub(crate) struct Feeds {
    /// Each with the box around what did not fit.
    changes: Vec<(Sender<Change>, Option<Bounds>)>,
    chat: Vec<Sender<ChatLine>>,
}

impl Feeds {
    pub fn follow_changes(&mut self, me: &mut Participant) -> Events<Change> {
        self.feed(me);
        let (sender, receiver) = mpsc::channel(CHANGES_QUEUED_MAX);
        self.changes.push((sender, None));
        Events(receiver)
    }

    pub fn follow_chat(&mut self, me: &mut Participant) -> Events<ChatLine> {
        self.feed(me);
        let (sender, receiver) = mpsc::channel(LINES_QUEUED_MAX);
        self.chat.push(sender);
        Events(receiver)
    }

    pub fn feed(&mut self, me: &mut Participant) {
        self.changes.retain(|(reader, _)| !reader.is_closed());
        self.chat.retain(|reader| !reader.is_closed());
        for Changed { author, boxes } in me.peer.take_changes() {
            for (reader, unsent) in &mut self.changes {
                let author = author.map(|id| Player::of(id, me));
                for &bounds in &boxes {
                    // Once one has not fitted, later ones join it, to keep the order.
                    let change = || Change::of(bounds, author.clone());
                    if unsent.is_some() || reader.try_send(change()).is_err() {
                        *unsent = Some(unsent.map_or(bounds, |all| all.union(bounds)));
                    }
                }
            }
        }
        for (reader, unsent) in &mut self.changes {
            unsent.take_if(|all| reader.try_send(Change::of(*all, None)).is_ok());
        }
        while let Some(line) = me.poll_chat() {
            let line = ChatLine::of(line, me);
            self.chat.iter().for_each(|reader| _ = reader.try_send(line.clone()));
        }
    }
}
