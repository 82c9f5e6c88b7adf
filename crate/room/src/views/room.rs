//! The room as it is: players, chat, places and claims.

use cairn_sync::limits::CHAT_LINES_KEPT;
use cairn_sync::{Now, PlayerId, id_text};
use cairn_world::Bounds;
use cairn_world::physics::Look;
use serde::{Deserialize, Serialize};

use super::{Point, corners};
use crate::{NamedPlace, Participant, PlayerName, sorted_by_name};

/// A person or a bot, here or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// It lasts when they change their name.
    pub id: String,
    /// What they are called. No other player in the room appears by the same name.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
}

#[doc(hidden)]
impl Player {
    /// One whose name is not known gets the one that they started with.
    pub fn of(id: PlayerId, me: &Participant) -> Self {
        Self::in_role(id, me.peer.roll().role_of(id), me)
    }

    /// A keeper has no name of its own, and must not pass for a person.
    pub(super) fn in_role(
        player: PlayerId,
        role: Option<cairn_sync::Role>,
        me: &Participant,
    ) -> Self {
        let (id, known) = (id_text(player.0), me.player_name(player));
        let is_keeper = known.is_none() && role == Some(cairn_sync::Role::Keeper);
        let PlayerName { name, colour } = known.unwrap_or_else(|| PlayerName::of(player));
        Self { name: if is_keeper { format!("Keeper {}", &id[..4]) } else { name }, id, colour }
    }

    pub fn others(me: &Participant) -> Vec<Self> {
        sorted_by_name(me.other_players().into_iter().map(|id| Self::of(id, me)), |it| &it.name)
    }
}

/// A box in which voxels have changed. It may hold unchanged ones too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Its lowest corner.
    pub from: Point,
    /// Its highest corner, which is included.
    pub to: Point,
    /// Whose edit it was. `None` for many players' work at once, as when a world arrives.
    #[serde(skip)]
    pub author: Option<Player>,
}

#[doc(hidden)]
impl Change {
    pub fn of(bounds: Bounds, author: Option<Player>) -> Self {
        let [from, to] = corners(bounds);
        Self { from, to, author }
    }
}

/// One line of the chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChatLine {
    /// Who said it.
    pub author: Player,
    /// Whether that is our player.
    pub mine: bool,
    /// Unix milliseconds, by the author's clock.
    pub time: u64,
    /// What they said.
    pub text: String,
}

#[doc(hidden)]
impl ChatLine {
    pub fn of(line: crate::ChatLine, me: &Participant) -> Self {
        let (author, mine) = (Player::of(line.player, me), line.player == me.peer.player());
        Self { author, mine, time: line.unix_ms, text: line.text }
    }

    pub fn latest(count: Option<usize>, me: &mut Participant, now: Now) -> Vec<Self> {
        let lines = me.chat(count.unwrap_or(CHAT_LINES_KEPT), now);
        lines.into_iter().map(|line| Self::of(line, me)).collect()
    }
}

/// A spot that anyone in the room can go to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// No other place has it.
    pub name: String,
    /// Where the feet go.
    pub position: [f64; 3],
    /// The view from there.
    pub look: Look,
}

#[doc(hidden)]
impl Place {
    pub fn all(me: &Participant) -> Vec<Self> {
        let view = |NamedPlace { name, feet, look }| Self { name, position: feet, look };
        me.places().into_iter().map(view).collect()
    }
}

/// A box in which only its owner and their guests may build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// It lasts when the guests change.
    pub id: String,
    /// Its lowest corner.
    pub from: Point,
    /// Its highest corner, which is included.
    pub to: Point,
    /// Who made it.
    pub owner: Player,
    /// Whether that is our player.
    pub mine: bool,
    /// Whether we may end it: it is ours, we are an admin, or its owner is gone.
    pub releasable: bool,
    /// Who else may build there.
    pub guests: Vec<Player>,
    /// Who has built there although they knew of the claim. Only the owner is told.
    pub trespassers: Vec<Player>,
    /// Who has built there before word of the claim had reached them.
    pub unaware: Vec<Player>,
}

#[doc(hidden)]
impl Claim {
    pub fn all(me: &Participant, now: Now) -> Vec<Self> {
        let view = |claim: &crate::Claim| {
            let trespass = me.watch().trespasses().iter().find(|it| it.claim == claim.id);
            let [from, to] = corners(claim.bounds);
            let named = |&id| Player::of(id, me);
            Self {
                id: id_text(claim.id.0),
                from,
                to,
                owner: named(&claim.owner),
                mine: claim.owner == me.peer.player(),
                releasable: me.may_release(claim, now),
                guests: claim.guests.iter().map(named).collect(),
                trespassers: trespass.iter().flat_map(|it| &it.trespassers).map(named).collect(),
                unaware: trespass.iter().flat_map(|it| &it.unaware).map(named).collect(),
            }
        };
        me.claims().iter().map(view).collect()
    }
}
