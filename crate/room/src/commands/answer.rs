//! What a command comes to.

use cairn_sync::{Link, Rules, id_text};
use cairn_world::physics::Look;
use cairn_world::ray::Hit;
use cairn_world::{Bounds, Voxel, WorldPos};
use serde::{Deserialize, Serialize, Serializer};

use crate::timeline::Reverted;
use crate::views::{
    Activity, Blame, ChatLine, Claim, Covered, Deed, History, Invitation, Member, Place, Player,
    Removed,
};
use crate::{ClaimId, NamedPlace, TimeOfDay};

/// Where a player stands and looks. The host keeps that, and tells each command.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    /// The middle of the soles.
    pub feet: [f64; 3],
    /// The view from there.
    pub look: Look,
    /// What they point at, if the host knows better than a line along that.
    pub aim: Option<Hit>,
    /// What they hold, if they have hands.
    pub held: Option<Voxel>,
}

impl Stance {
    /// The voxel that the feet are in.
    pub fn place(self) -> WorldPos {
        WorldPos::containing(self.feet.into())
    }

    /// As a place that can be saved.
    pub fn named(self, name: String) -> NamedPlace {
        NamedPlace { name, feet: self.feet, look: self.look }
    }
}

/// What a command has to tell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the commands say what each is")]
pub enum Answer {
    Done,
    /// The host is to put our feet here, and perhaps turn us.
    Move([f64; 3], Option<Look>),
    Flag(bool),
    Voxel(Voxel),
    Voxels(Vec<Voxel>),
    Height(Option<i32>),
    Sign(Option<String>),
    Time(TimeOfDay),
    Claimed(ClaimId),
    Reverted(Reverted),
    Step(Option<Deed>),
    Blame(Box<Blame>),
    History(History),
    Activities(Vec<Activity>),
    Covered(Vec<Covered>),
    Players(Vec<Player>),
    Chat(Vec<ChatLine>),
    Places(Vec<Place>),
    Claims(Vec<Claim>),
    Members(Vec<Member>),
    Removed(Vec<Removed>),
    Invitations(Vec<Invitation>),
    Rules(Rules),
    /// The host is to make a URL of it, under the address that it knows best.
    Link(Link),
    Text(String),
    Count(u64),
    Selection(Option<Bounds>),
}

impl Answer {
    /// Whether it says only that the command was done.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Done | Self::Move(..))
    }

    /// As a program gets it: bare, and `true` if it [is empty](Self::is_empty).
    pub fn serialize_bare<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Done | Self::Move(..) => true.serialize(to),
            Self::Flag(it) => it.serialize(to),
            Self::Voxel(it) => it.serialize(to),
            Self::Voxels(it) => it.serialize(to),
            Self::Height(it) => it.serialize(to),
            Self::Sign(it) => it.serialize(to),
            Self::Time(it) => it.hour().serialize(to),
            Self::Claimed(it) => id_text(it.0).serialize(to),
            Self::Reverted(it) => it.voxels.serialize(to),
            Self::Step(it) => it.serialize(to),
            Self::Blame(it) => it.serialize(to),
            Self::History(it) => it.serialize(to),
            Self::Activities(it) => it.serialize(to),
            Self::Covered(it) => it.serialize(to),
            Self::Players(it) => it.serialize(to),
            Self::Chat(it) => it.serialize(to),
            Self::Places(it) => it.serialize(to),
            Self::Claims(it) => it.serialize(to),
            Self::Members(it) => it.serialize(to),
            Self::Removed(it) => it.serialize(to),
            Self::Invitations(it) => it.serialize(to),
            Self::Rules(it) => it.serialize(to),
            Self::Link(it) => it.to_url("").serialize(to),
            Self::Text(it) => it.serialize(to),
            Self::Count(it) => it.serialize(to),
            Self::Selection(it) => it.map(crate::views::corners).serialize(to),
        }
    }
}

impl From<()> for Answer {
    fn from((): ()) -> Self {
        Self::Done
    }
}

macro_rules! answers {
    ($($variant:ident($told:ty)),*) => {$(
        impl From<$told> for Answer {
            fn from(told: $told) -> Self {
                Self::$variant(told.into())
            }
        }
    )*};
}

answers!(
    Flag(bool),
    Voxel(Voxel),
    Voxels(Vec<Voxel>),
    Time(TimeOfDay),
    Claimed(ClaimId),
    Step(Option<Deed>),
    Blame(Blame),
    History(History),
    Activities(Vec<Activity>),
    Covered(Vec<Covered>),
    Players(Vec<Player>),
    Chat(Vec<ChatLine>),
    Places(Vec<Place>),
    Claims(Vec<Claim>),
    Members(Vec<Member>),
    Removed(Vec<Removed>),
    Invitations(Vec<Invitation>),
    Rules(Rules),
    Link(Link)
);
