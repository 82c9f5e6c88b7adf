//! The acts that one peer holds, and what they say.

use litemap::LiteMap;

use super::act::{Act, ActId, Deed};
use super::bits::Bits;
use super::conflicts::{self, Entry, Fate};
use super::register::{Offer, Register};
use super::{Exclusion, Invitation, Member, Standing};
use crate::identity::certificate::{Certificate, Warrant};
use crate::identity::keys::Verifier;
use crate::{Grant, Player, PlayerId, Role, Rules, Stream};

/// Who belongs to a room. It only grows, and two peers with the same acts read the same from it.
#[derive(Clone)]
pub struct Roll {
    room: Verifier,
    /// Parents first.
    entries: Vec<Entry>,
    places: LiteMap<ActId, usize>,
    /// Those that no other has come after.
    heads: Vec<usize>,
    register: Register,
}

/// Reading.
impl Roll {
    /// Whether the room has an owner. If not, it is open to whoever has its link.
    pub fn is_owned(&self) -> bool {
        self.room.is_owned()
    }

    /// How many acts it has. It grows with each change.
    pub fn version(&self) -> usize {
        self.entries.len()
    }

    /// What viewers may do.
    pub fn rules(&self) -> Rules {
        if self.is_owned() { self.register.rules() } else { Rules::OF_OPEN_ROOMS }
    }

    /// The role of a player whom it names, and who has not been removed.
    pub fn role_of(&self, player: PlayerId) -> Option<Role> {
        self.register.role_of(player)
    }

    /// Whether the invitation by which a device came has been closed.
    pub(crate) fn has_closed(&self, certificate: &Certificate) -> bool {
        let offer = |pass| self.register().offer_for(pass, certificate.device_id());
        certificate.pass().and_then(offer).is_some_and(|(it, _)| it.closed_at.is_some())
    }

    /// Whether a player has been taken out.
    pub fn has_removed(&self, player: PlayerId) -> bool {
        self.register.members.get(&player).is_some_and(|it| it.role().is_none())
    }

    /// All whom it names, removed or not, by id. Viewers and bots that leave no trace are not.
    pub fn members(&self) -> impl Iterator<Item = Member> {
        let players = self.register.members.iter().filter(|&(&id, _)| self.player_of(id) == id);
        players.map(|(&player, listing)| Member {
            player,
            role: listing.role(),
            devices: self.devices_of(player).count(),
            operations_then: listing.operations_then,
        })
    }

    /// Every link that has been made, oldest first.
    pub fn invitations(&self) -> Vec<Invitation> {
        let mut offers: Vec<&Offer> = self.register.offers.values().collect();
        tiny_sort::stable::sort_by_key(&mut offers, |offer| self.entries[offer.at].act.depth);
        let view = |offer: &Offer| Invitation {
            id: offer.id.short(),
            name: offer.terms.name.clone(),
            grant: offer.terms.grant,
            is_once: offer.terms.is_once,
            is_open: offer.is_open(),
            by: offer.by,
            used_by: offer.uses.keys().copied().collect(),
        };
        offers.into_iter().map(view).collect()
    }

    /// Whose a device is: its own, unless it has become another player's.
    pub fn player_of(&self, device: PlayerId) -> PlayerId {
        self.register.player_of(device)
    }

    /// Those that are signed in.
    pub(super) fn devices_of(&self, player: PlayerId) -> impl Iterator<Item = PlayerId> {
        let further = self.further_devices().filter(move |&(_, of)| of == player);
        let all = [player].into_iter().chain(further.map(|(device, _)| device));
        all.filter(|device| !self.register.signed_out.contains_key(device))
    }

    /// Each with its player.
    pub(crate) fn further_devices(&self) -> impl Iterator<Item = (PlayerId, PlayerId)> {
        self.register.devices.iter().map(|(&device, &(player, ..))| (device, player))
    }

    pub(crate) fn acts(&self) -> impl ExactSizeIterator<Item = &Act> {
        self.entries.iter().map(|entry| &entry.act)
    }

    pub(super) fn register(&self) -> &Register {
        &self.register
    }
}

/// Judging certificates, whose signatures have been checked. `ours` is our own.
impl Roll {
    /// What a peer may do now.
    pub(crate) fn standing(
        &self,
        of: &Certificate,
        ours: &Certificate,
    ) -> Result<Standing, Exclusion> {
        let device = of.device_id();
        let pass = match &of.warrant {
            Warrant::None => return Ok(Standing { player: device, role: Role::Viewer }),
            Warrant::WriteKey(_) => return Ok(Standing { player: device, role: Role::Builder }),
            Warrant::Past(..) => return Err(Exclusion::Unknown),
            Warrant::Pass(pass, _) => pass,
        };
        match self.register.standing(of.vouch.device, pass) {
            // Until we meet a member, we take our link at its word, and so any who have the same.
            Err((Exclusion::Unknown, _)) if have_one_link(of, ours) => Ok(Standing {
                player: if let Grant::Device(player) = pass.grant { player } else { device },
                role: pass.role().unwrap_or(Role::Builder),
            }),
            // Whoever gave us this much of the roll may have cut it off before their own removal.
            Ok(_) if self.is_news_to(ours) && !have_one_link(of, ours) => Err(Exclusion::Unknown),
            verdict => verdict.map_err(|(exclusion, _)| exclusion),
        }
    }

    /// Whether we have yet to hear of the invitation in our own link.
    pub(crate) fn is_news_to(&self, ours: &Certificate) -> bool {
        let verdict = ours.pass().map(|pass| self.register.standing(ours.vouch.device, pass));
        matches!(verdict, Some(Err((Exclusion::Unknown, _))))
    }

    /// Whether a writer has ever been let in. Once that holds, it always does.
    pub(crate) fn has_known(&self, writer: &Certificate, ours: &Certificate) -> bool {
        let device = writer.device_id();
        match &writer.warrant {
            Warrant::None => false,
            Warrant::WriteKey(_) | Warrant::Past(..) => true,
            Warrant::Pass(pass, _) => {
                self.register.offer_for(pass, device).is_some()
                    || self.register.members.contains_key(&self.player_of(device))
                    || have_one_link(writer, ours)
            }
        }
    }

    /// Whether a role may add to a stream.
    pub(crate) fn lets_write(&self, role: Role, stream: Stream) -> bool {
        role >= Role::Builder
            || (role == Role::Viewer && stream == Stream::Chat && self.rules().chat)
    }

    /// Whether an operation may be taken from someone who could not have made it. In an owned room,
    /// that needs an author who could make it now: a removed player still has their keys.
    pub(crate) fn takes_on_its_own(
        &self,
        author: Option<&Certificate>,
        stream: Stream,
        ours: &Certificate,
    ) -> bool {
        let standing = || self.standing(author?, ours).ok();
        !self.is_owned() || standing().is_some_and(|it| self.lets_write(it.role, stream))
    }

    /// How many of the acts a peer is shown. One that is not let in sees why, and nothing later. One
    /// that we have never heard of sees what lets us in, since it may know more than we do.
    ///
    /// It `has` some of ours, and acts of its own `on_trial`. `tried` is this roll with those.
    pub(super) fn shown_to(
        &self,
        peer: &Certificate,
        has: &Bits,
        (tried, on_trial): (&Self, &[ActId]),
        ours: &Certificate,
    ) -> usize {
        let judge = |of: &Certificate, register: &Register| {
            of.pass().map(|pass| register.standing(of.vouch.device, pass))
        };
        let (subject, last) = match judge(peer, &self.register) {
            Some(Err((Exclusion::Unknown, _))) => {
                (ours, ours.pass().and_then(|it| self.register.proof_for(ours.vouch.device, it)))
            }
            Some(Err((_, at))) => (peer, Some(at)),
            _ => return self.version(),
        };
        // Cuts that were made apart void each other, so with what it has besides, the peer may read
        // those acts otherwise than we do. Then it takes the cuts that settle that.
        let is_in = |register: &Register| match judge(subject, register) {
            // It takes its own link at its word.
            Some(Err((Exclusion::Unknown, _))) => have_one_link(subject, peer),
            verdict => verdict.is_none_or(|it| it.is_ok()),
        };
        let is_convincing = |&shown: &usize| {
            let mut theirs = tried.up_to(on_trial);
            let held = (0..self.version()).filter(|&at| at < shown || has.contains(at));
            held.filter_map(|at| tried.place_of(self.entries[at].id))
                .for_each(|at| theirs.insert(at));
            is_in(&tried.register_of(&theirs)) == is_in(&self.register)
        };
        let least = last.map_or(0, |at| at + 1).min(self.version());
        let cuts = (least..self.version()).filter(|&at| self.is_cut(at)).map(|at| at + 1);
        [least].into_iter().chain(cuts).chain([self.version()]).find(is_convincing).unwrap_or(least)
    }
}

fn have_one_link(a: &Certificate, b: &Certificate) -> bool {
    let terms = |it: &Certificate| it.pass().map(|pass| (pass.invitation, pass.grant));
    terms(a) == terms(b)
}

/// Adding.
impl Roll {
    pub(crate) fn new(room: Verifier) -> Self {
        let register =
            if room.is_owned() { Register::new(room.key()) } else { Register::default() };
        Self { room, entries: Vec::new(), places: LiteMap::new(), heads: Vec::new(), register }
    }

    pub(super) fn place_of(&self, id: ActId) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub(super) fn act_at(&self, at: usize) -> &Act {
        &self.entries[at].act
    }

    pub(super) fn heads(&self) -> Vec<ActId> {
        let mut heads: Vec<ActId> = self.heads.iter().map(|&at| self.entries[at].id).collect();
        tiny_sort::stable::sort(&mut heads);
        heads
    }

    /// Those of these acts that it has, and all before them.
    pub(super) fn up_to(&self, ids: &[ActId]) -> Bits {
        let mut bits = Bits::default();
        for at in ids.iter().filter_map(|&id| self.place_of(id)) {
            bits.add_all(&self.entries[at].ancestors);
            bits.insert(at);
        }
        bits
    }

    /// A deed as the next act, if the device may do it.
    pub(super) fn sign(&self, deed: Deed, by: &Player) -> Option<Act> {
        self.register.authorise(by.key().public(), &deed)?;
        let parents = self.heads();
        Some(Act::sign(self.depth_after(&parents)?, parents, deed, by, self.room.mark()))
    }

    /// Takes an act that [is sound](Act::is_sound), if its parents are here and they allow it.
    /// Returns whether it was new.
    pub(crate) fn add(&mut self, act: &Act) -> bool {
        let id = act.id();
        if self.places.contains_key(&id) || self.depth_after(&act.parents) != Some(act.depth) {
            return false;
        }
        let (at, ancestors) = (self.entries.len(), self.up_to(&act.parents));
        let is_in_line = ancestors.len() == at;
        let authority = match is_in_line {
            true => self.register.authorise(act.author, &act.deed),
            false => self.register_of(&ancestors).authorise(act.author, &act.deed),
        };
        let Some(authority) = authority.filter(|_| self.is_owned()) else { return false };
        self.heads.retain(|&head| !ancestors.contains(head));
        self.heads.push(at);
        self.places.insert(id, at);
        let has_missed_a_cut = (0..at).any(|it| !ancestors.contains(it) && self.is_cut(it));
        self.entries.push(Entry { act: act.clone(), id, ancestors, authority });
        // Only a cut can void, or be voided.
        if is_in_line || !(has_missed_a_cut || self.is_cut(at)) {
            self.register.apply(at, &self.entries[at], Fate::Stands, at);
        } else {
            self.register = self.register_of(&self.up_to(&self.heads()));
        }
        true
    }

    fn is_cut(&self, at: usize) -> bool {
        self.entries[at].act.deed.is_cut()
    }

    fn depth_after(&self, parents: &[ActId]) -> Option<u32> {
        let depth = |id| Some(self.entries[self.place_of(id)?].act.depth + 1);
        parents.iter().try_fold(0, |deepest, &id| Some(depth(id)?.max(deepest)))
    }

    fn register_of(&self, acts: &Bits) -> Register {
        let (mut register, fates) =
            (Register::new(self.room.key()), conflicts::resolve(&self.entries, acts));
        let last_cut = acts.iter().filter(|&at| self.is_cut(at)).last().unwrap_or(0);
        acts.iter()
            .for_each(|at| register.apply(at, &self.entries[at], fates[at], last_cut.max(at)));
        register
    }
}
