//! What a bot learns of its room. As JSON, each has the form that `window.cairn` gives it.

use std::pin::Pin;
use std::task::{Context, Poll};

use cairn_room::{Participant, PlayerName};
use cairn_sync::{PeerStatus, PlayerId, id_text};
use cairn_world::Bounds;
use cairn_world::physics::Look;
use serde::Serialize;
use tokio::sync::mpsc::Receiver;

use super::Point;

/// A stream of [`Change`]s or [`ChatLine`]s. It ends once its bot has gone.
#[derive(Debug)]
pub struct Events<T>(pub(crate) Receiver<T>);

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

/// A box in which voxels have changed. It may hold unchanged ones too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its lowest corner.
    pub from: Point,
    /// Its highest corner, which is included.
    pub to: Point,
}

impl Change {
    pub(crate) fn of(bounds: Bounds) -> Self {
        Self { from: bounds.min().vector().into(), to: bounds.max().vector().into() }
    }
}

/// A person or a bot, here or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Player {
    /// It lasts when they change their name.
    pub id: String,
    /// What they are called. No other player in the room appears by the same name.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
}

impl Player {
    pub(crate) fn of(id: PlayerId, me: &Participant) -> Self {
        let PlayerName { name, colour } = me.player_name(id).unwrap_or_else(|| PlayerName::of(id));
        Self { id: id_text(id.0), name, colour }
    }
}

/// One line of the chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChatLine {
    /// Who said it.
    pub author: Player,
    /// Whether that is this bot.
    pub mine: bool,
    /// Unix milliseconds, by the author's clock.
    pub time: u64,
    /// What they said.
    pub text: String,
}

impl ChatLine {
    pub(crate) fn of(line: cairn_room::ChatLine, me: &Participant) -> Self {
        let (author, mine) = (Player::of(line.player, me), line.player == me.peer.player());
        Self { author, mine, time: line.unix_ms, text: line.text }
    }
}

/// How a bot is doing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// Equal on peers that hold the same world.
    pub digest: String,
    /// Voxels that players have built, air and ground aside.
    pub voxels: u64,
    /// The world's name, once it has one.
    pub name: Option<String>,
    /// Whether the bot matches every connected peer.
    pub synced: bool,
    /// The bot's operations that no browser or keeper is known to have saved.
    pub undelivered: u64,
    /// False with a view link.
    pub can_edit: bool,
    /// Everyone else who is here.
    pub peers: Vec<Peer>,
}

/// Someone else in the room.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Peer {
    /// The [`Player::id`] of who it is. Tabs of one browser share it.
    pub player: String,
    /// The name on its label.
    pub name: String,
    /// Whether it says that it is a bot.
    pub bot: bool,
    /// How it is reached.
    pub via: Via,
    /// Where its feet are.
    pub position: [f64; 3],
    /// Where it looks.
    pub look: Look,
}

impl Peer {
    pub(super) fn of(status: PeerStatus) -> Self {
        let via = match status.via {
            cairn_sync::Via::WebRtc => Via::WebRtc,
            cairn_sync::Via::Relay => Via::Relay,
            cairn_sync::Via::Tab | cairn_sync::Via::Indirect => Via::Indirect,
        };
        let PeerStatus { name, is_bot, feet, player, look, .. } = status;
        Self { player: id_text(player.0), name, bot: is_bot, via, position: feet, look }
    }
}

/// How a [`Peer`] is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Via {
    /// Directly.
    WebRtc,
    /// By sealed frames through the signaling server.
    Relay,
    /// Only through other peers.
    Indirect,
}
