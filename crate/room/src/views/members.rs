//! Who belongs to the room, and the links that have been made.

use cairn_sync::{Grant, PlayerId, Present, Role, id_text};
use serde::{Deserialize, Serialize};

use super::Player;
use crate::{Participant, sorted_by_name};

/// Someone who belongs to the room, or is in it now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// The same as their [`Player::id`].
    pub id: String,
    /// What they are called.
    pub name: String,
    /// `0xRRGGBB`.
    pub colour: u32,
    /// What they may do.
    pub role: Role,
    /// Whether they are here.
    pub online: bool,
    /// Whether that is our player.
    pub mine: bool,
    /// How many devices are signed in as them.
    pub devices: usize,
}

#[doc(hidden)]
impl Member {
    /// By role, and then by name.
    pub fn all(me: &Participant) -> Vec<Self> {
        let (us, roll) = (me.peer.player(), me.peer.roll());
        // An open room has no roles, and there a peer without an avatar is taken for a keeper.
        let role_of =
            |it: &Present| match roll.is_owned() || me.peer.others().any(|(id, _)| id == it.peer) {
                true => it.role,
                false => Role::Keeper,
            };
        let mut here: Vec<_> =
            me.peer.present().iter().map(|it| (it.player, role_of(it))).collect();
        here.extend(me.peer.role().map(|role| (us, role)));
        // One player may be here both to build and to look.
        tiny_sort::stable::sort_by_key(&mut here, |&(player, role)| {
            (player, std::cmp::Reverse(role))
        });
        here.dedup_by_key(|&mut (player, _)| player);

        let listed = roll.members().filter_map(|it| Some((it.player, it.role?, it.devices)));
        let guests = here.iter().filter(|(player, _)| roll.role_of(*player).is_none());
        let view = |(player, role, devices): (PlayerId, Role, usize)| {
            let Player { id, name, colour } = Player::in_role(player, Some(role), me);
            let online = here.iter().any(|&(other, _)| other == player);
            Self { id, name, colour, role, online, mine: player == us, devices }
        };
        let all = listed.chain(guests.map(|&(player, role)| (player, role, 1))).map(view);
        let mut all = sorted_by_name(all, |it| &it.name);
        tiny_sort::stable::sort_by_key(&mut all, |it| std::cmp::Reverse(it.role));
        all
    }
}

/// A player who has been taken out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Removed {
    /// Who.
    pub player: Player,
    /// How many operations of theirs came after that, from members who had not heard of it.
    pub late: u64,
}

#[doc(hidden)]
impl Removed {
    pub fn all(me: &Participant) -> Vec<Self> {
        let view = |it: cairn_sync::Member| Self {
            player: Player::of(it.player, me),
            late: me.peer.operations_of(it.player).saturating_sub(it.operations_then),
        };
        let removed = me.peer.roll().members().filter(|it| it.role.is_none());
        sorted_by_name(removed.map(view), |it| &it.player.name)
    }
}

/// A link that lets newcomers in, or once did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Invitation {
    /// No other has it.
    pub id: String,
    /// Empty for the links of Share, and for device links.
    pub name: String,
    /// What it makes of a newcomer. `None` if it makes them a device of its maker.
    pub role: Option<Role>,
    /// Whether it is for one use. Two who used it apart are both in `joined`.
    pub once: bool,
    /// Whether a newcomer can still come by it.
    pub open: bool,
    /// Who made it.
    pub by: Player,
    /// Who has become a member by it.
    pub joined: Vec<Player>,
    /// Whether it is open and this device has made it, so that its link can be had again.
    pub held: bool,
}

#[doc(hidden)]
impl Invitation {
    pub fn all(me: &Participant) -> Vec<Self> {
        let player = |device| Player::of(me.peer.roll().player_of(device), me);
        let view = |it: cairn_sync::Invitation| Self {
            id: id_text(it.id),
            role: if let Grant::Role(role) = it.grant { Some(role) } else { None },
            once: it.is_once,
            open: it.is_open,
            by: player(it.by),
            joined: it.used_by.into_iter().map(player).collect(),
            held: me.peer.link_of(it.id).is_some(),
            name: it.name,
        };
        me.peer.roll().invitations().into_iter().map(view).collect()
    }
}
