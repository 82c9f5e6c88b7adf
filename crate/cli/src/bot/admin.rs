//! Looking after a room's members.

use cairn_room::commands::{Answer, Command};
use cairn_sync::PlayerId;

use super::id_of;
use crate::node::Node;
use crate::{Error, Invitation, Role};

/// What a [`Bot`](crate::Bot) can do as an admin or as the owner. Players go by their ids.
///
/// ```
/// use cairn::{Bot, InviteOptions, Role, Sandbox};
///
/// # #[tokio::main]
/// # async fn main() -> Result<(), cairn::Error> {
/// let sandbox = Sandbox::start().await?;
/// let porter = Bot::join(sandbox.owner_link(), "Porter").await?;
/// let link = porter.admin().invite(InviteOptions::new(Role::Admin).once(true)).await?;
/// let guest = Bot::join(&link, "Guest").await?;
/// assert_eq!(guest.status().role, Some(Role::Admin));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy)]
pub struct Admin<'a> {
    node: &'a Node,
}

/// Settings for [`Admin::invite`].
#[derive(Clone, Debug)]
#[must_use]
pub struct InviteOptions {
    role: Role,
    name: Option<String>,
    once: Option<bool>,
}

impl InviteOptions {
    /// For a link that gives newcomers this role.
    pub fn new(role: Role) -> Self {
        Self { role, name: None, once: None }
    }

    /// What the list of invitations calls it.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Whether it is for one use.
    pub fn once(self, is_once: bool) -> Self {
        Self { once: Some(is_once), ..self }
    }
}

impl<'a> Admin<'a> {
    pub(super) fn new(node: &'a Node) -> Self {
        Self { node }
    }

    /// Makes a further link.
    pub async fn invite(self, options: InviteOptions) -> Result<String, Error> {
        let InviteOptions { role, name, once } = options;
        ask!(self, Command::Invite { role: Some(role), name, once }, Text)
    }

    /// Every link that has been made, oldest first.
    pub fn invitations(self) -> Vec<Invitation> {
        self.node.with(|me, _| Invitation::all(me))
    }

    /// Lets nobody else in by a link. Members who came by it stay, and mere viewers do not.
    pub async fn close_invitation(self, id: &str) -> Result<(), Error> {
        self.node.run(Command::CloseInvitation { id: id_of(id)? }).await.map(drop)
    }

    /// Changes a player's role, or lets one who was removed back in.
    pub async fn set_role(self, player: &str, role: Role) -> Result<(), Error> {
        self.node.run(Command::SetRole { player: PlayerId(id_of(player)?), role }).await.map(drop)
    }

    /// Takes a player out, and closes the links by which they could come back. Their work stays.
    pub async fn remove(self, player: &str) -> Result<(), Error> {
        self.node.run(Command::RemoveMember { player: PlayerId(id_of(player)?) }).await.map(drop)
    }

    /// Takes back all that a player has done: to voxels, places, claims and the world's name.
    /// Counts the voxels.
    pub async fn clean_up(self, player: &str) -> Result<u64, Error> {
        Ok(ask!(self, Command::CleanUp { player: PlayerId(id_of(player)?) }, Reverted)?.voxels)
    }
}

impl std::fmt::Debug for Admin<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Admin").finish_non_exhaustive()
    }
}
