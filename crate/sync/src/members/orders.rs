//! The acts that carry out what our player asks, and those that a device makes unasked.

use super::act::{Act, ActId, Assignment, Deed, Terms};
use super::register::Offer;
use super::roll::Roll;
use crate::identity::Identity;
use crate::identity::certificate::Certificate;
use crate::identity::pass::Ticket;
use crate::limits::INVITATIONS_OPEN_MAX;
use crate::store::Holdings;
use crate::{Entropy, Exclusion, Grant, Link, Player, PlayerId, Role, Rules, clean_name};

/// The salt of the invitation that a room is founded with.
pub(crate) const FIRST_SALT: u64 = 0;
const RECOVERY: &str = "Recovery file";

/// A link to hand out.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// The one that Share shows. A viewer gets theirs, whatever they ask for.
    Shared {
        /// Whether it is for viewers.
        is_view: bool,
    },
    /// A further invitation.
    Invitation {
        /// What it makes of those who come by it.
        role: Role,
        /// What the list of invitations calls it.
        name: String,
        /// Whether it is for one use.
        is_once: bool,
    },
    /// For one more device of our player.
    Device,
    /// The same, to be kept, and used any number of times.
    Recovery,
}

/// A change to the members.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// Closes an invitation.
    Close(u64),
    /// Gives a player a role, or with `None` removes them.
    Assign(PlayerId, Option<Role>),
    /// Signs out our player's other devices, and closes their device links and recovery files.
    SignOutOthers,
    /// Says what viewers may do.
    Rules(Rules),
}

/// Why that was refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MemberError {
    /// It is a room of format version 1.
    #[error(
        "this room has no owner, and so no members: Share can move it to a new link, which has"
    )]
    OpenRoom,
    /// We are not in it.
    #[error(transparent)]
    Excluded(#[from] Exclusion),
    /// We have not met a member.
    #[error("that must wait until someone who has the world has let us in")]
    NotYet,
    /// It takes this role.
    #[error("only {} can do that", match .0 { Role::Owner => "the owner", Role::Admin => "the owner and admins", _ => "builders" })]
    Needs(Role),
    /// It is about ourselves.
    #[error(
        "nobody can change their own role: an owner steps down by making someone else the owner"
    )]
    Ourselves,
    /// It is about the owner.
    #[error("the owner cannot be removed or demoted")]
    TheOwner,
    /// The room would go to someone who may never come back.
    #[error("only a builder or an admin who is a lasting member can become the owner")]
    NoHeir,
    /// An invitation was to make an owner.
    #[error("an invitation cannot make an owner: hand the room to a member instead")]
    InvitesOwner,
    /// No invitation has that id.
    #[error("there is no such invitation")]
    NoSuchInvitation,
    /// It is another player's device link.
    #[error("only its own player can close a device link or a recovery file")]
    NotOurs,
    /// Nobody has that id.
    #[error("no such player has been in this room")]
    NoSuchPlayer,
    /// There are too many invitations.
    #[error("a room can have {INVITATIONS_OPEN_MAX} open invitations: close one first")]
    TooMany,
}

/// The act that a room is founded with. It is the same whenever it is made.
pub(crate) fn founding(founder: &Player, link: &Link) -> Option<Act> {
    let (room, grant) = (link.verifier(), Grant::Role(Role::Builder));
    let key = Ticket::of(founder, room.mark(), FIRST_SALT, grant).invitation();
    let terms = Terms { key, salt: FIRST_SALT, grant, is_once: false, name: String::new() };
    Roll::new(room).sign(Deed::Invite(terms), founder)
}

/// Our hand on the roll, for one call.
pub(crate) struct Clerk<'a> {
    pub identity: &'a Identity,
    pub holdings: &'a mut Holdings,
    pub entropy: &'a mut Entropy,
    /// The certificates of those who are here.
    pub present: Vec<Certificate>,
}

impl Clerk<'_> {
    /// Makes the acts that are due: a new room's first, our own join, and the end of a device link
    /// that has been used. Else whoever saw that link could date a second use before the first.
    pub fn tend(&mut self, has_met_member: bool) {
        let (ours, device) = (self.identity.certificate(), self.identity.device());
        let is_founder = self.identity.room().key() == ours.vouch.device;
        if is_founder && self.roll().version() == 0 {
            founding(device, self.identity.link()).inspect(|act| _ = self.holdings.keep_act(act));
        }
        let offer = ours.pass().and_then(|it| self.roll().register().offer_for(it, device.id()));
        let is_due =
            offer.is_some_and(|(Offer { terms, .. }, _)| terms.is_once || device.is_lasting());
        if is_due && has_met_member {
            self.file(ours);
        }
        let is_spent = |it: &Offer| {
            let is_ours = it.by_device == device.id() && matches!(it.terms.grant, Grant::Device(_));
            is_ours && it.closed_at.is_none() && !it.is_open()
        };
        self.ids(&is_spent).into_iter().for_each(|id| _ = self.act(Deed::Close(id)));
    }

    pub fn link(&mut self, wanted: Wanted) -> Result<Link, MemberError> {
        let (grant, is_once, name) = match wanted {
            Wanted::Shared { is_view } => return self.shared(is_view),
            Wanted::Invitation { role: Role::Owner, .. } => return Err(MemberError::InvitesOwner),
            Wanted::Invitation { role, name, is_once } => {
                self.require(Role::Admin)?;
                // Without a name it would pass for one of Share's, and close with those.
                let name = Some(clean_name(&name)).filter(|name| !name.is_empty());
                (Grant::Role(role), is_once, name.unwrap_or_else(|| "Invitation".into()))
            }
            Wanted::Device => (Grant::Device(self.require(Role::Builder)?), true, String::new()),
            Wanted::Recovery => {
                (Grant::Device(self.require(Role::Builder)?), false, RECOVERY.into())
            }
        };
        match grant {
            Grant::Device(_) => self.own_or_new(grant, is_once, name),
            Grant::Role(_) => self.invite(grant, is_once, name),
        }
    }

    /// The link of an open invitation, if this device has made it.
    pub fn link_of(identity: &Identity, roll: &Roll, id: u64) -> Option<Link> {
        let (device, room) = (identity.device(), identity.room().mark());
        let is_it =
            |it: &&Offer| it.id.short() == id && it.by_device == device.id() && it.is_open();
        let Terms { salt, grant, .. } = roll.register().offers.values().find(is_it)?.terms;
        Some(identity.link().with_ticket(Ticket::of(device, room, salt, grant)))
    }

    pub fn carry_out(&mut self, order: Order) -> Result<(), MemberError> {
        let deed = match order {
            Order::Close(id) => match self.closing(id)? {
                Some(deed) => deed,
                None => return Ok(()),
            },
            Order::Assign(player, role) => Deed::Assign(self.assigning(player, role)?),
            Order::SignOutOthers => {
                let (player, ours) = (self.require(Role::Builder)?, self.identity.device().id());
                let devices = self.roll().devices_of(player).filter(|&it| it != ours).collect();
                let is_ours =
                    |it: &Offer| it.terms.grant == Grant::Device(player) && it.closed_at.is_none();
                Deed::SignOut { devices, closes: self.ids(&is_ours) }
            }
            Order::Rules(rules) => self.require(Role::Owner).map(|_| Deed::Rules(rules))?,
        };
        self.act(deed)
    }

    fn roll(&self) -> &Roll {
        self.holdings.roll()
    }

    fn ids(&self, is_it: &dyn Fn(&Offer) -> bool) -> Vec<ActId> {
        self.roll().register().offers.values().filter(|it| is_it(it)).map(|it| it.id).collect()
    }

    /// Our player, if they have this role.
    fn require(&self, role: Role) -> Result<PlayerId, MemberError> {
        let ours = self.identity.certificate();
        match self.roll().standing(ours, ours)? {
            _ if !self.roll().is_owned() => Err(MemberError::OpenRoom),
            standing if standing.role < role => Err(MemberError::Needs(role)),
            _ if self.roll().is_news_to(ours) => Err(MemberError::NotYet),
            standing => Ok(standing.player),
        }
    }

    /// Puts a device on the roll, if that gains it anything.
    fn file(&mut self, certificate: &Certificate) {
        let join = |&pass| Deed::Join { device: certificate.vouch.device, pass };
        let act =
            certificate.pass().and_then(|it| self.roll().sign(join(it), self.identity.device()));
        act.inspect(|act| _ = self.holdings.keep_act(act));
    }

    fn act(&mut self, deed: Deed) -> Result<(), MemberError> {
        // One that has left no trace so far must be known before it can act.
        self.file(self.identity.certificate());
        let act = self.roll().sign(deed, self.identity.device());
        act.map(|act| _ = self.holdings.keep_act(&act)).ok_or(MemberError::Needs(Role::Owner))
    }

    fn shared(&mut self, is_view: bool) -> Result<Link, MemberError> {
        let (link, ours) = (self.identity.link(), self.identity.certificate());
        let Some(pass) = ours.pass() else {
            return Ok(link.to_view().filter(|_| is_view).unwrap_or_else(|| link.clone()));
        };
        let is_viewer = self.roll().standing(ours, ours)?.role == Role::Viewer;
        let grant = Grant::Role(if is_view || is_viewer { Role::Viewer } else { Role::Builder });
        let offer = self.roll().register().offer_for(pass, ours.device_id());
        if pass.grant == grant && offer.is_none_or(|(it, _)| it.is_open() && it.terms.is_plain()) {
            return Ok(link.clone());
        }
        self.require(Role::Builder)?;
        self.own_or_new(grant, false, String::new())
    }

    fn own_or_new(
        &mut self,
        grant: Grant,
        is_once: bool,
        name: String,
    ) -> Result<Link, MemberError> {
        let is_alike = |Offer { terms, .. }: &Offer| {
            (terms.grant, terms.is_once, &terms.name) == (grant, is_once, &name)
        };
        let own = |id: ActId| Self::link_of(self.identity, self.roll(), id.short());
        match self.ids(&is_alike).into_iter().find_map(own) {
            Some(link) => Ok(link),
            None => self.invite(grant, is_once, name),
        }
    }

    fn invite(&mut self, grant: Grant, is_once: bool, name: String) -> Result<Link, MemberError> {
        let is_further = |it: &Offer| {
            it.is_open() && !it.terms.is_plain() && matches!(it.terms.grant, Grant::Role(_))
        };
        let salt = self.entropy.number();
        let ticket = Ticket::of(self.identity.device(), self.identity.room().mark(), salt, grant);
        let terms = Terms { key: ticket.invitation(), salt, grant, is_once, name };
        let is_counted = !terms.is_plain() && matches!(grant, Grant::Role(_));
        if is_counted && self.ids(&is_further).len() >= INVITATIONS_OPEN_MAX {
            return Err(MemberError::TooMany);
        }
        self.act(Deed::Invite(terms)).map(|()| self.identity.link().with_ticket(ticket))
    }

    /// `None` if it is closed already.
    fn closing(&mut self, id: u64) -> Result<Option<Deed>, MemberError> {
        let player = self.require(Role::Builder)?;
        let offer = self.roll().register().offers.values().find(|it| it.id.short() == id);
        let &Offer { id, closed_at, terms: Terms { grant, .. }, .. } =
            offer.ok_or(MemberError::NoSuchInvitation)?;
        match grant {
            Grant::Device(of) if of != player => return Err(MemberError::NotOurs),
            Grant::Device(_) => {}
            Grant::Role(_) => _ = self.require(Role::Admin)?,
        }
        // Closing a view link is meant to end the viewing.
        if grant != Grant::Role(Role::Viewer) {
            self.let_stay(&[id], None);
        }
        Ok(closed_at.is_none().then_some(Deed::Close(id)))
    }

    fn assigning(
        &mut self,
        player: PlayerId,
        role: Option<Role>,
    ) -> Result<Assignment, MemberError> {
        let us = self.require(role.max(Some(Role::Admin)).unwrap_or(Role::Admin))?;
        let (roll, replica) = (self.roll(), self.holdings.replica());
        let is_theirs = |it: &&Certificate| roll.player_of(it.device_id()) == player;
        let theirs: Vec<&Certificate> =
            self.present.iter().chain(replica.log().certificates()).filter(is_theirs).collect();
        let listed = roll.role_of(player);
        match listed {
            _ if player == us => return Err(MemberError::Ourselves),
            Some(Role::Owner) if roll.role_of(us) < listed => return Err(MemberError::TheOwner),
            _ if role == Some(Role::Owner) && listed < Some(Role::Builder) => {
                return Err(MemberError::NoHeir);
            }
            None if theirs.is_empty() && !roll.has_removed(player) => {
                return Err(MemberError::NoSuchPlayer);
            }
            _ => {}
        }
        let was = theirs.iter().filter_map(|it| it.pass()?.role()).max();
        let was = if roll.has_removed(player) { None } else { listed.or(was) };
        let is_held = |offer: &Offer| match offer.terms.grant {
            _ if offer.closed_at.is_some() || role >= was => false,
            Grant::Device(of) => role.is_none() && of == player,
            Grant::Role(gives) if Some(gives) <= role => false,
            // Any of Share's links may have been posted where a builder could read it.
            Grant::Role(Role::Builder) if offer.terms.is_plain() && was > Some(Role::Viewer) => {
                true
            }
            Grant::Role(_) => {
                offer.by == player
                    || offer.uses.keys().any(|&device| roll.player_of(device) == player)
                    || theirs.iter().any(|it| has_come_by(it, offer))
            }
        };
        let (closes, operations) = (self.ids(&is_held), replica.operations_of(player));
        self.let_stay(&closes, Some(player));
        Ok(Assignment { player, role, closes, operations })
    }

    /// Those who are here by an invitation that is about to close, and are not on the roll, go on it.
    fn let_stay(&mut self, closing: &[ActId], but: Option<PlayerId>) {
        self.file(self.identity.certificate());
        for guest in std::mem::take(&mut self.present) {
            let offers = &self.roll().register().offers;
            let is_cut_off = closing.iter().any(|id| has_come_by(&guest, &offers[id]));
            if is_cut_off && Some(guest.device_id()) != but {
                self.file(&guest);
            }
        }
    }
}

fn has_come_by(certificate: &Certificate, offer: &Offer) -> bool {
    certificate.pass().is_some_and(|pass| pass.invitation == offer.terms.key)
}
