//! What some acts add up to, and who may do what then.
//!
//! Peers hold the acts in different orders, so nothing here may depend on the order of two that
//! were made apart. Of two roles given apart the lesser holds, and of two sets of rules the stricter.

use litemap::LiteMap;

use super::act::{ActId, Assignment, Deed, Terms};
use super::conflicts::{Authority, Entry, Fate};
use super::{Exclusion, Standing};
use crate::identity::keys::PublicKey;
use crate::identity::pass::Pass;
use crate::{Grant, PlayerId, Role, Rules};

/// A value, with the id and the place of the act that set it. The id breaks ties.
type Given<T> = (T, ActId, usize);

/// Why a device is out, and the place of the act that shows it.
pub(super) type Barred = (Exclusion, usize);

#[derive(Clone, Default)]
pub(super) struct Listing {
    is_founder: bool,
    joined: Option<Given<Role>>,
    /// Those that no later one has replaced.
    assigned: Vec<Given<Option<Role>>>,
    /// The same, from duels.
    caps: Vec<Given<Option<Role>>>,
    pub operations_then: u64,
}

impl Listing {
    pub fn role(&self) -> Option<Role> {
        let own = self.joined.map(|(role, ..)| role).max(self.is_founder.then_some(Role::Owner));
        let role = self.assigned.iter().min().map_or(own, |&(role, ..)| role);
        self.caps.iter().fold(role, |role, &(cap, ..)| role.min(cap))
    }

    fn basis(&self) -> Option<usize> {
        let joined = self.joined.filter(|_| !self.is_founder).map(|(.., at)| at);
        self.assigned.iter().min().map(|&(.., at)| at).or(joined)
    }

    fn last_assigned(&self) -> Option<usize> {
        self.assigned.iter().chain(&self.caps).map(|&(.., at)| at).max()
    }
}

#[derive(Clone)]
pub(super) struct Offer {
    pub id: ActId,
    pub at: usize,
    pub terms: Terms,
    pub by: PlayerId,
    pub by_device: PlayerId,
    pub closed_at: Option<usize>,
    /// Each device, with the place of its join.
    pub uses: LiteMap<PlayerId, usize>,
}

impl Offer {
    fn admits(&self, device: PlayerId) -> Result<(), Barred> {
        let used_at = self.uses.values().max().filter(|_| self.terms.is_once);
        match (self.closed_at, used_at) {
            (_, Some(&at)) if !self.uses.contains_key(&device) => {
                Err((Exclusion::Used, at.max(self.closed_at.unwrap_or(0))))
            }
            (Some(at), _) => Err((Exclusion::Closed, at)),
            _ => Ok(()),
        }
    }

    pub fn is_open(&self) -> bool {
        self.closed_at.is_none() && (!self.terms.is_once || self.uses.is_empty())
    }
}

#[derive(Clone, Default)]
pub(super) struct Register {
    pub members: LiteMap<PlayerId, Listing>,
    /// Each further device, with its player.
    pub devices: LiteMap<PlayerId, Given<PlayerId>>,
    /// Each device, with the places of the sign-outs that it has not come back from.
    pub signed_out: LiteMap<PlayerId, Vec<usize>>,
    /// The last join of each that has come back, by its depth.
    returned: LiteMap<PlayerId, Given<u32>>,
    pub offers: LiteMap<ActId, Offer>,
    /// The whole keys behind the ids that have shown one.
    keys: LiteMap<PlayerId, PublicKey>,
    rules: Vec<(Rules, usize)>,
}

impl Register {
    pub fn new(founder: PublicKey) -> Self {
        let mut register = Self::default();
        register.listing(founder.player_id()).is_founder = true;
        register.keys.insert(founder.player_id(), founder);
        register
    }

    pub fn rules(&self) -> Rules {
        let all = |allows: fn(&Rules) -> bool| {
            !self.rules.is_empty() && self.rules.iter().all(|(rules, _)| allows(rules))
        };
        let (read, direct) = (all(|it| it.read), all(|it| it.direct));
        Rules { read, chat: read && all(|it| it.chat), direct }
    }

    pub fn player_of(&self, device: PlayerId) -> PlayerId {
        self.devices.get(&device).map_or(device, |&(player, ..)| player)
    }

    pub fn role_of(&self, player: PlayerId) -> Option<Role> {
        self.members.get(&player)?.role()
    }

    /// The invitation that a pass is by, and whether that lets its device in.
    pub fn offer_for(&self, pass: &Pass, device: PlayerId) -> Option<(&Offer, Result<(), Barred>)> {
        let is_it = |it: &&Offer| (it.terms.key, it.terms.grant) == (pass.invitation, pass.grant);
        let offers = self.offers.values().filter(is_it).map(|it| (it, it.admits(device)));
        offers.min_by_key(|(_, verdict)| verdict.is_err())
    }

    /// What a device that shows a pass may do.
    pub fn standing(&self, key: PublicKey, pass: &Pass) -> Result<Standing, Barred> {
        if let Some(standing) = self.returning(key, pass) {
            return Ok(standing);
        }
        let (device, player) = self.identify(key)?;
        let invited = self.offer_for(pass, device).map(|(it, verdict)| verdict.map(|()| it.at));
        let invited = invited.unwrap_or(Err((Exclusion::Unknown, 0)));
        let listing = self.members.get(&player);
        let own = listing.and_then(Listing::role);
        let role = match (pass.grant, listing) {
            (Grant::Device(of), _) if invited.is_ok() && self.may_become_device(device, of) => {
                return Ok(Standing { player: of, role: self.role_of(of).unwrap_or(Role::Viewer) });
            }
            // A builder who opens a view link wants to see what it shows. One who was promoted has
            // no other link.
            (Grant::Role(Role::Viewer), Some(it))
                if it.is_founder || device != player || it.joined.is_some_and(is_of_editor) =>
            {
                Some(Role::Viewer)
            }
            (_, Some(it)) if it.last_assigned().is_some() => own,
            _ => own.max(pass.role().filter(|_| invited.is_ok())),
        };
        role.map(|role| Standing { player, role }).ok_or_else(|| match invited {
            Ok(at) => (Exclusion::Closed, at.max(self.lapse_of(pass.grant).unwrap_or(0))),
            Err(barred) => barred,
        })
    }

    /// The place of the act by which an open device link leads nowhere: its player was removed, or
    /// has become a device of another.
    fn lapse_of(&self, grant: Grant) -> Option<usize> {
        let Grant::Device(of) = grant else { return None };
        let removed_at = self.members.get(&of).and_then(Listing::last_assigned);
        removed_at.max(self.devices.get(&of).map(|&(.., at)| at))
    }

    /// Whether a join would change what a device is.
    pub fn would_gain(&self, key: PublicKey, pass: &Pass) -> bool {
        let Ok((device, player)) = self.identify(key) else {
            return self.returning(key, pass).is_some();
        };
        let joined = self.members.get(&player).and_then(|it| match it.last_assigned() {
            Some(_) => Some(Role::Owner),
            None => it.role(),
        });
        self.offer_for(pass, device).is_some_and(|(_, verdict)| verdict.is_ok())
            && match pass.grant {
                Grant::Device(of) => self.may_become_device(device, of),
                Grant::Role(_) => device == player && pass.role() > joined,
            }
    }

    /// By what right a device does a deed, if it has any.
    pub fn authorise(&self, author: PublicKey, deed: &Deed) -> Option<Authority> {
        let author_as = self.identify(author);
        let (device, player) = author_as.unwrap_or((author.player_id(), author.player_id()));
        let role = self.role_of(player).filter(|_| author_as.is_ok());
        let needs = match deed {
            Deed::Join { device, pass } => return self.authorise_join(*device, pass, author, role),
            Deed::Invite(terms) => match terms.grant {
                Grant::Device(of) => (of == player).then_some(Role::Builder)?,
                Grant::Role(Role::Owner) => return None,
                Grant::Role(_) if terms.is_plain() => Role::Builder,
                Grant::Role(_) => Role::Admin,
            },
            Deed::Close(id) => match self.offers.get(id)?.terms.grant {
                Grant::Device(of) => (of == player).then_some(Role::Builder)?,
                Grant::Role(_) => Role::Admin,
            },
            Deed::Assign(assignment) => self.needed_for(assignment, player)?,
            Deed::SignOut { devices, closes } => {
                let is_ours =
                    |&other: &PlayerId| other != device && self.player_of(other) == player;
                let may = devices.iter().all(is_ours) && self.may_close(closes, player, false);
                may.then_some(Role::Builder)?
            }
            Deed::Rules(_) => Role::Owner,
        };
        let joined_at = self.devices.get(&device).map(|&(.., at)| at);
        let returned_at = self.returned.get(&device).map(|&(.., at)| at);
        let bases = [joined_at, returned_at, self.members.get(&player)?.basis()];
        let bases = bases.into_iter().flatten().collect();
        (role >= Some(needs)).then_some(Authority {
            device,
            player,
            needs,
            bases,
            is_return: false,
        })
    }

    /// A device files its own join, unless an admin lets it stay.
    fn authorise_join(
        &self,
        key: PublicKey,
        pass: &Pass,
        author: PublicKey,
        authors_role: Option<Role>,
    ) -> Option<Authority> {
        let device = key.player_id();
        let (offer, _) = self.offer_for(pass, device)?;
        let is_let_stay = authors_role >= Some(Role::Admin) && pass.role().is_some();
        // Anyone may have a public link, so it adds nothing to the roll.
        let is_own = key == author && !offer.terms.is_public();
        ((is_own || is_let_stay) && self.would_gain(key, pass)).then(|| Authority {
            device,
            player: if let Grant::Device(of) = pass.grant { of } else { device },
            needs: Role::Viewer,
            bases: vec![offer.at],
            is_return: self.signed_out.contains_key(&device),
        })
    }

    /// Adds the act at a place. `last_cut` stands for whatever has voided it.
    pub fn apply(&mut self, at: usize, entry: &Entry, fate: Fate, last_cut: usize) {
        let Entry { act, id, ancestors, authority: by } = entry;
        match &act.deed {
            Deed::Invite(terms) => {
                let (closed_at, uses) = ((fate == Fate::Void).then_some(last_cut), LiteMap::new());
                let (terms, by, by_device) = (terms.clone(), by.player, by.device);
                self.offers
                    .insert(*id, Offer { id: *id, at, terms, by, by_device, closed_at, uses });
            }
            _ if fate == Fate::Void => return,
            Deed::Join { device, pass } => {
                self.keys.insert(by.device, *device);
                let mut offers = self.offers.iter_mut().map(|(_, offer)| offer);
                if let Some(offer) = offers.find(|offer| offer.at == by.bases[0]) {
                    offer.uses.insert(by.device, at);
                }
                match pass.role() {
                    Some(role) => {
                        let joined = &mut self.listing(by.device).joined;
                        *joined = (*joined).max(Some((role, *id, at)));
                    }
                    None if by.is_return => {
                        let given = (act.depth, *id, at);
                        let known = self.returned.get(&by.device).copied();
                        self.returned.insert(by.device, known.unwrap_or(given).max(given));
                        self.signed_out
                            .get_mut(&by.device)
                            .into_iter()
                            .for_each(|outs| outs.retain(|&it| !ancestors.contains(it)));
                        self.signed_out.retain(|_, outs| !outs.is_empty());
                    }
                    None => {
                        let given = (by.player, *id, at);
                        let known = self.devices.get(&by.device).copied();
                        self.devices.insert(by.device, known.unwrap_or(given).min(given));
                    }
                }
            }
            Deed::Close(_) => {}
            &Deed::Assign(Assignment { player, role, operations, .. }) => {
                let is_handover = role == Some(Role::Owner);
                let stepping_down = is_handover.then_some((by.player, Some(Role::Admin)));
                for (player, role) in [(player, role)].into_iter().chain(stepping_down) {
                    let listing = self.listing(player);
                    listing.operations_then = listing.operations_then.max(operations);
                    if fate == Fate::Duels && !is_handover {
                        listing.caps.push((role, *id, at));
                        continue;
                    }
                    listing.caps.retain(|&(.., at)| !ancestors.contains(at));
                    listing.assigned.retain(|&(.., at)| !ancestors.contains(at));
                    listing.assigned.push((role, *id, at));
                }
            }
            Deed::SignOut { devices, .. } => {
                devices
                    .iter()
                    .for_each(|&device| self.signed_out.entry(device).or_default().push(at));
            }
            Deed::Rules(rules) => {
                self.rules.retain(|&(_, at)| !ancestors.contains(at));
                self.rules.push((*rules, at));
            }
        }
        for id in act.deed.closes() {
            self.offers.get_mut(id).into_iter().for_each(|it| it.closed_at = Some(at));
        }
    }

    /// The place of the last act that it takes to see that a device is in.
    pub fn proof_for(&self, key: PublicKey, pass: &Pass) -> Option<usize> {
        let device = key.player_id();
        let listed = self.members.get(&self.player_of(device)).and_then(Listing::basis);
        let joined = self.devices.get(&device).map(|&(.., at)| at);
        listed.max(joined).max(self.offer_for(pass, device).map(|(offer, _)| offer.at))
    }

    fn listing(&mut self, player: PlayerId) -> &mut Listing {
        self.members.entry(player).or_default()
    }

    /// A device and its player, unless either has been put out.
    fn identify(&self, key: PublicKey) -> Result<(PlayerId, PlayerId), Barred> {
        let device = key.player_id();
        let player = self.player_of(device);
        for listing in [device, player].iter().filter_map(|id| self.members.get(id)) {
            if listing.role().is_none() {
                return Err((Exclusion::Removed, listing.last_assigned().unwrap_or(0)));
            }
        }
        match self.signed_out.get(&device).and_then(|outs| outs.last()) {
            Some(&at) => Err((Exclusion::SignedOut, at)),
            None if self.keys.get(&device).is_some_and(|&known| known != key) => {
                Err((Exclusion::Unknown, 0))
            }
            None => Ok((device, player)),
        }
    }

    /// A device that was signed out comes back by a link of its player's. The sign-out has closed
    /// all that it could have known.
    fn returning(&self, key: PublicKey, pass: &Pass) -> Option<Standing> {
        let (device, player) = (key.player_id(), self.player_of(key.player_id()));
        let is_back = matches!(self.identify(key), Err((Exclusion::SignedOut, _)))
            && self.keys.get(&device) == Some(&key)
            && pass.grant == Grant::Device(player)
            && self.offer_for(pass, device)?.1.is_ok();
        Some(Standing { player, role: self.role_of(player).filter(|_| is_back)? })
    }

    /// A link from someone else must not cost an admin their role, or a player their devices.
    fn may_become_device(&self, device: PlayerId, of: PlayerId) -> bool {
        device != of
            && self.role_of(of).is_some()
            && self.role_of(device) < Some(Role::Admin)
            && !self.devices.contains_key(&device)
            && !self.devices.contains_key(&of)
            && self.devices.values().all(|&(player, ..)| player != device)
    }

    fn needed_for(&self, it: &Assignment, by: PlayerId) -> Option<Role> {
        let was = self.role_of(it.player);
        let is_lowered = it.role.is_none() || was.is_none_or(|was| it.role < Some(was));
        let is_allowed = it.player != by
            && !self.devices.contains_key(&it.player)
            && (it.role != Some(Role::Owner) || was >= Some(Role::Builder))
            && (it.closes.is_empty() || is_lowered)
            && self.may_close(&it.closes, it.player, true);
        is_allowed.then_some(was.max(it.role).map_or(Role::Admin, |role| role.max(Role::Admin)))
    }

    /// A device link can be closed only along with its player's rights.
    fn may_close(&self, ids: &[ActId], player: PlayerId, is_admin: bool) -> bool {
        ids.iter().all(|id| match self.offers.get(id).map(|offer| offer.terms.grant) {
            Some(Grant::Device(of)) => of == player,
            Some(Grant::Role(_)) => is_admin,
            None => false,
        })
    }
}

fn is_of_editor((role, ..): Given<Role>) -> bool {
    role > Role::Viewer
}
