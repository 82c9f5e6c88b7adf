//! One player in one room: a [`Peer`], and the rules that the player keeps to.

use cairn_sync::{
    Change, Now, OperationId, Order, Peer, PeerId, PlayerId, Presence, Role, Status, Stream,
};
use cairn_world::{ACTION_VOXELS_MAX, Bounds, Edit, Error, Stamp, Voxel, World, WorldPos};

use crate::chat::Chat;
use crate::claims::bars::Bars;
use crate::entries::Entry;
use crate::history::CoveredWork;
use crate::history::index::Index;
use crate::names::Signing;
use crate::roster::Roster;
use crate::{
    ChatLine, Claim, ClaimId, Draft, EditError, NamedPlace, PlayerName, Post, Watch, claims, moves,
    places, sorted_by_name,
};

/// How much of the log a participant reads. What it reads, it keeps an index of in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attention {
    /// For a keeper.
    Nothing,
    /// For a bot.
    Chat,
    /// The chat, and all that [`Watch`] tells.
    Building,
}

/// One player in one room. Drive its [`peer`](Self::peer) as that says, but call [`Self::work`] in
/// place of the peer's, and write through this.
pub struct Participant {
    /// Its replica.
    pub peer: Peer,
    attention: Attention,
    roster: Roster,
    chat: Chat,
    /// The board's operations, as they have come.
    posts: Vec<OperationId>,
    watch: Watch,
}

impl Participant {
    /// The peer's state should be loaded first, so that the chat in it is not taken for news.
    pub fn new(mut peer: Peer, attention: Attention) -> Self {
        let (roster, chat, posts, watch) = Default::default();
        (attention >= Attention::Chat).then(|| peer.follow_log());
        let mut me = Self { peer, attention, roster, chat, posts, watch };
        if attention >= Attention::Chat {
            me.read_log();
            me.chat.follow(&me.peer, false);
        }
        me.refresh();
        me
    }

    /// As [`Peer::work`].
    pub fn work(&mut self, now: Now) -> bool {
        let has_synced = self.peer.work(now);
        let has_watched = self.attention == Attention::Building && {
            self.read_log();
            self.watch.work(&self.peer, !has_synced, now)
        };
        self.refresh();
        has_synced || has_watched
    }

    /// See [`Peer::work_live`].
    pub fn work_live(&mut self, now: Now) -> bool {
        let has_received = self.peer.work_live(now);
        self.refresh();
        has_received
    }

    /// The voxels.
    pub fn world(&self) -> &World {
        self.peer.world()
    }

    /// All of a box that an action could cover, in the order of [`Bounds::voxels`].
    pub fn voxels_in(&self, bounds: Bounds) -> Result<Vec<Voxel>, Error> {
        let (volume, mut voxels) = (bounds.validate()?.volume(), Vec::new());
        if volume > ACTION_VOXELS_MAX {
            return Err(Error::TooLarge(volume));
        }
        self.world().read(bounds, &mut voxels);
        Ok(voxels)
    }

    /// As [`World::height_at`], for a column that may be outside the world.
    pub fn height_at(&self, x: i32, z: i32) -> Result<Option<i32>, Error> {
        Bounds::column(x, z).validate().map(|_| self.world().height_at(x, z))
    }

    /// What others have built that bears on us.
    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    /// As [`Peer::status`], with names and colours that tell everyone apart.
    pub fn status(&mut self, now: Now) -> Status {
        self.refresh();
        let mut status = self.peer.status(now);
        for (other, (_, PlayerName { name, colour }, _)) in
            status.peers.iter_mut().zip(self.others())
        {
            (other.name, other.colour) = (name, colour);
        }
        status
    }

    /// Says what the player is called, and gives what they go by. Call it as often as that may have
    /// changed. A name that was only given to them enters the document once they write something,
    /// so a visitor leaves no trace.
    pub fn set_player_name(&mut self, name: &str, colour: u32, now: Now) -> PlayerName {
        let (player, device) = (self.peer.player(), self.peer.device());
        let is_given = name == PlayerName::of(device).name;
        let is_listed =
            !is_given && self.peer.roll().role_of(player).is_some() && self.peer.is_complete();
        let has_signed = Signing::get(self.peer.document(), player.0).is_some();
        let is_new = self.roster.set_ours(PlayerName::cleaned(name, colour));
        if if has_signed { is_new } else { is_listed } {
            // A viewer's name just stays as it was signed.
            self.commit(Vec::new(), now).ok();
        }
        self.refresh();
        PlayerName { name: name.into(), colour }
    }

    /// The same, for the name that this device has in all rooms. On a second device it yields to
    /// the name that its player has here.
    pub fn set_usual_name(&mut self, name: &str, colour: u32, now: Now) -> PlayerName {
        let player = self.peer.player();
        let signed = Signing::get(self.peer.document(), player.0);
        match signed.filter(|_| player != self.peer.device()) {
            Some(Signing { name, .. }) => self.set_player_name(&name.name, name.colour, now),
            None => self.set_player_name(name, colour, now),
        }
    }

    /// Gives a player a role, or with `None` removes them.
    pub fn assign(
        &mut self,
        player: PlayerId,
        role: Option<Role>,
        now: Now,
    ) -> Result<(), EditError> {
        let name = self.roster.introducing(player, &self.peer, now);
        self.peer.govern(Order::Assign(player, role), now)?;
        self.commit(name.into_iter().collect(), now)
    }

    /// Who has moved the world to a new link, if anyone has.
    pub fn mover(&self) -> Option<PlayerId> {
        moves::mover(&self.peer)
    }

    /// Puts up a sign that we have, or takes every sign down.
    pub fn set_moved(&mut self, has_moved: bool, now: Now) -> Result<(), EditError> {
        let changes =
            if has_moved { vec![moves::signing(&self.peer)] } else { moves::clearing(&self.peer) };
        self.commit(changes, now)
    }

    /// How many changes to the notice board are known here.
    pub fn post_count(&self) -> usize {
        self.posts.len()
    }

    /// All of them but the first so many, for a [`Board`](crate::Board).
    pub fn posts(&mut self, skip: usize) -> Vec<Post> {
        self.refresh();
        self.posts
            .iter()
            .skip(skip)
            .filter_map(|&id| self.peer.log().get(id))
            .map(Post::of)
            .collect()
    }

    /// The notice board as it is now. A page, which types in it, keeps its own up to date instead.
    pub fn board(&mut self) -> crate::Board {
        crate::Board::of_posts(self.peer.run_id(), self.posts(0))
    }

    /// Publishes a change that a [`Board`](crate::Board) of our writer has made.
    pub fn post(&mut self, draft: Draft, now: Now) -> Result<(), EditError> {
        Ok(self.peer.post(draft.bytes, draft.page_time, now)?)
    }

    /// How a player appears, whether or not they are here. No other player appears alike.
    pub fn player_name(&self, player: PlayerId) -> Option<PlayerName> {
        self.roster.shown(player).cloned()
    }

    /// Everyone else who is here or has written something, in the order of their ids.
    pub fn other_players(&self) -> Vec<PlayerId> {
        self.roster.players().filter(|&player| player != self.peer.player()).collect()
    }

    /// Every other peer that is here, with how it appears.
    pub fn others(&self) -> impl Iterator<Item = (PeerId, PlayerName, &Presence)> {
        self.peer.others().map(|(id, them)| (id, self.roster.label(id, them, &self.peer), them))
    }

    /// Our own name as the others see it.
    pub fn label(&self) -> Option<String> {
        self.peer.presence().map(|ours| self.roster.label(self.peer.id(), ours, &self.peer).name)
    }

    /// Names the world.
    pub fn rename(&mut self, name: &str, now: Now) -> Result<(), EditError> {
        self.commit(Vec::new(), now)?;
        Ok(self.peer.rename(name, now)?)
    }

    /// See [`Peer::rename_as_of`].
    pub fn rename_as_of(&mut self, name: &str, unix_ms: u64, now: Now) -> Result<(), EditError> {
        self.commit(Vec::new(), now)?;
        Ok(self.peer.rename_as_of(name, unix_ms, now)?)
    }

    /// Adds a line to the chat.
    pub fn say(&mut self, text: &str, now: Now) -> Result<(), EditError> {
        self.refresh();
        let (id, player) = (self.peer.random(), self.peer.player());
        let line = ChatLine { id, player, unix_ms: now.unix_ms, text: text.into() };
        let change = self.chat.saying(line, now)?;
        match self.peer.can_edit() {
            true => self.commit(vec![change], now),
            // A viewer who may chat cannot sign their name.
            false => Ok(self.peer.set(change, now)?),
        }
    }

    /// The last `count` lines of the chat, oldest first. A reply comes after what it answers.
    pub fn chat(&mut self, count: usize, now: Now) -> Vec<ChatLine> {
        self.refresh();
        self.chat.latest(count, self.peer.log(), now)
    }

    /// How many lines are known here.
    pub fn chat_len(&self) -> usize {
        self.chat.len()
    }

    /// The next new line, ours included. Those that were loaded, or came with the world on a
    /// first visit, are not new.
    pub fn poll_chat(&mut self) -> Option<ChatLine> {
        self.refresh();
        self.chat.poll_news(self.peer.log())
    }

    /// The named places, by name.
    pub fn places(&self) -> Vec<NamedPlace> {
        sorted_by_name(NamedPlace::all(self.peer.document()), |place| &place.name)
    }

    /// The place that has a name.
    pub fn place(&self, name: &str) -> Result<NamedPlace, EditError> {
        places::find(self.peer.document(), name)
    }

    /// Where newcomers appear: at the place named [`SPAWN`](crate::SPAWN), in any letter case.
    pub fn spawn(&self) -> Option<NamedPlace> {
        let is_spawn = |place: &NamedPlace| place.name.eq_ignore_ascii_case(places::SPAWN);
        self.place(places::SPAWN).ok().or_else(|| self.places().into_iter().find(is_spawn))
    }

    /// Adds a place, or moves the one that has its name.
    pub fn save_place(&mut self, place: NamedPlace, now: Now) -> Result<(), EditError> {
        self.commit(vec![places::saving(self.peer.document(), place)?], now)
    }

    /// Deletes a place, whoever saved it.
    pub fn delete_place(&mut self, name: &str, now: Now) -> Result<(), EditError> {
        self.commit(vec![self.place(name)?.deleting()], now)
    }

    /// Everyone's claims, ours first, in an order that changes to them do not upset.
    pub fn claims(&self) -> Vec<Claim> {
        let (mut claims, us) = (claims::all(&self.peer).collect::<Vec<_>>(), self.peer.player());
        tiny_sort::stable::sort_by_key(&mut claims, |it| {
            (it.owner != us, it.owner, it.bounds.min())
        });
        claims
    }

    /// A claim, if it exists and is ours.
    pub fn our_claim(&self, id: ClaimId) -> Result<Claim, EditError> {
        let claim = claims::find(&self.peer, id)?;
        match claim.owner == self.peer.player() {
            true => Ok(claim),
            false => Err(EditError::NotOurs(claims::name_of(claim.owner, &self.roster))),
        }
    }

    /// Makes a box ours.
    pub fn claim(&mut self, bounds: Bounds, now: Now) -> Result<ClaimId, EditError> {
        self.peer.writer()?;
        let id = ClaimId(self.peer.random());
        self.commit(claims::claiming((id, bounds), &self.peer, &self.roster, now)?, now)
            .map(|()| id)
    }

    /// Lets a player build in a claim of ours, or no longer. What is there stays either way.
    pub fn set_guest(
        &mut self,
        id: ClaimId,
        guest: PlayerId,
        is_welcome: bool,
        now: Now,
    ) -> Result<(), EditError> {
        let (claim, change) = (self.our_claim(id)?, (guest, is_welcome));
        self.commit(claims::setting_guest(claim, change, &self.peer, &self.roster, now)?, now)
    }

    /// Whether a claim is ours, or ours to overrule, or its owner is gone.
    pub fn may_release(&self, claim: &Claim, now: Now) -> bool {
        claims::may_release(claim, &self.peer, now)
    }

    /// Ends a claim, if we [may](Self::may_release).
    pub fn release(&mut self, id: ClaimId, now: Now) -> Result<(), EditError> {
        let claim = claims::find(&self.peer, id)?;
        match self.may_release(&claim, now) {
            true => self.commit(vec![claim.deleting()], now),
            false => Err(EditError::NotOurs(claims::name_of(claim.owner, &self.roster))),
        }
    }

    /// Accepts what is known to have got into a claim of ours.
    pub fn accept_trespass(&mut self, id: ClaimId, now: Now) -> Result<(), EditError> {
        let mut changes = self.watch.accepting_trespass(id);
        changes.push(self.our_claim(id)?.renewing(&self.peer));
        self.commit(changes, now)
    }

    /// What a player has covered of our work.
    pub fn covered_by(&self, by: PlayerId) -> Result<CoveredWork, EditError> {
        self.watch.covered().iter().find(|work| work.by == by).copied().ok_or(EditError::NotCovered)
    }

    /// Leaves what a player has covered of our work as it is.
    pub fn accept_covered(&mut self, by: PlayerId, now: Now) -> Result<(), EditError> {
        self.covered_by(by)?;
        self.peer.writer()?;
        let changes = self.watch.accept_covered(by);
        self.commit(changes, now)
    }

    /// Checks and takes one whole action, with no step of undo. See [`Workshop`](crate::Workshop).
    pub fn edit(&mut self, action: Vec<Edit>, now: Now) -> Result<(), EditError> {
        self.peer.check_action(&action)?;
        self.check_claims(&action)?;
        let stamp = self.peer.begin_action(now)?;
        self.write(stamp, action, |_, _, _| {}, now)
    }

    /// Refuses edits that touch a claim in which we may not build.
    pub fn check_claims(&self, edits: &[Edit]) -> Result<(), EditError> {
        let bars = self.bars();
        match edits.iter().find_map(|edit| bars.crossed_by(edit).next()) {
            Some(claim) => Err(EditError::Claimed(claims::name_of(claim.owner, &self.roster))),
            None => Ok(()),
        }
    }

    /// The owner of a claim that keeps us out of the first of these places, if all are closed to us.
    pub(crate) fn barring(&self, mut places: impl Iterator<Item = WorldPos>) -> Option<String> {
        let (bars, first) = (self.bars(), places.next()?);
        let claim = bars.closed().find(|claim| claim.bounds.contains(first))?;
        let are_barred = bars.is_barred(first) && places.all(|at| bars.is_barred(at));
        are_barred.then(|| claims::name_of(claim.owner, &self.roster))
    }

    pub(crate) fn bars(&self) -> Bars {
        Bars::new(&self.peer, self.peer.player())
    }

    /// Takes checked edits of an action. See [`Peer::write`].
    pub(crate) fn write(
        &mut self,
        action: Stamp,
        edits: Vec<Edit>,
        mut before: impl FnMut(&World, Stamp, &Edit),
        now: Now,
    ) -> Result<(), EditError> {
        if !edits.is_empty() {
            self.commit(Vec::new(), now)?;
        }
        let bars = self.bars();
        for edit in edits {
            let claims = bars.known_to(&edit);
            self.peer.write(action, edit, claims, &mut before, now)?;
        }
        Ok(())
    }

    /// Makes changes to the document, after signing our name if that is due.
    pub(crate) fn commit(&mut self, changes: Vec<Change>, now: Now) -> Result<(), EditError> {
        self.peer.writer()?;
        for change in self.roster.signing(&self.peer, now).into_iter().chain(changes) {
            self.peer.set(change, now)?;
        }
        self.refresh();
        Ok(())
    }

    /// Brings [`Watch::steps`] up to date, which costs nothing unless edits have just come.
    pub(crate) fn count_steps(&mut self) {
        self.read_log();
        self.watch.count_steps(&self.peer, self.attention == Attention::Building);
    }

    /// Does a slice of bringing [`Self::index`] up to date. Returns whether there was any to do.
    pub(crate) fn index_some(&mut self) -> bool {
        self.read_log();
        self.watch.index_some(&self.peer)
    }

    /// The edits by where they wrote, if it keeps that.
    pub(crate) fn index(&self) -> Option<&Index> {
        (self.attention == Attention::Building).then(|| self.watch.index())
    }

    fn read_log(&mut self) {
        while let Some(logged) = self.peer.poll_logged() {
            match self.peer.log().get(logged.id) {
                Some(_) if logged.id.source.stream == Stream::Board => self.posts.push(logged.id),
                Some(it) if !it.is_for_voxels() => self.chat.handle_operation(it, logged.is_live),
                Some(it) if self.attention == Attention::Building => self.watch.handle_edit(it),
                _ => {}
            }
        }
    }

    /// Catches up with whatever the peer has taken. It costs little when that is nothing.
    fn refresh(&mut self) {
        self.roster.refresh(&self.peer);
        if self.attention >= Attention::Chat {
            self.read_log();
            self.chat.follow(&self.peer, self.peer.is_complete());
        }
        if self.attention == Attention::Building {
            self.watch.refresh(&self.peer);
        }
    }
}
