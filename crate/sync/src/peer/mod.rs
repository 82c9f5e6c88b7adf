//! The state machine. It only conducts: each part owns its state, and is lent the others as needed.

#[cfg(any(test, feature = "fuzz"))]
mod altered;
#[cfg(test)]
mod trust;

use std::collections::VecDeque;

use cairn_world::{Bounds, Edit, Growth, Stamp, World, WriterId};

use crate::author::Author;
use crate::connection::{Connections, News};
use crate::identity::Identity;
use crate::notice::Notices;
use crate::presence::sightings::Sightings;
use crate::replica::document::update;
use crate::replication::delivery::Delivery;
use crate::replication::{Context, Replication, admit};
use crate::status::{self, History};
use crate::store::{Holdings, receipt};
use crate::wire::message::Message;
use crate::wire::operation::Body;
use crate::{
    Batch, Budgets, Change, Document, Entropy, Key, Link, Log, Logged, Map, Now, PeerId, Player,
    PlayerId, Presence, Read, Section, Seen, Source, Status, Stream, Transmit, UnknownFormat, Via,
    WriteError, encode,
};

/// Something that the caller should act on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// We have made an operation. Until the next batch is saved, this receipt may be its only
    /// other copy: keep it somewhere that outlives the peer, for [`Peer::recover`].
    Authored(Vec<u8>),
}

/// One replica of a room, and its side of the protocol.
///
/// 1. [`load`](Self::load) what is stored.
/// 2. Pass on what happens: `handle_*`, [`edit`](Self::edit), [`set_presence`](Self::set_presence).
/// 3. After that, and at least every 100 ms: call [`work`](Self::work) until it returns `false`
///    or time is short, then [`handle_tick`](Self::handle_tick), and then drain each `poll_*`.
pub struct Peer {
    identity: Identity,
    entropy: Entropy,
    /// `None` with a view link.
    author: Option<Author>,
    connections: Connections,
    replication: Replication,
    delivery: Delivery,
    holdings: Holdings,
    sightings: Sightings,
    notices: Notices,
    events: VecDeque<Event>,
    /// Whose turn at [`Self::work`] it was last. Our own id stands for the store.
    last_served: PeerId,
}

/// Being in a room.
impl Peer {
    /// A peer with an empty replica. `seed` must be random, and new for each run.
    pub fn new(id: PeerId, link: &Link, player: &Player, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        let identity = Identity::new(id, link, player, &mut entropy);
        Self {
            author: identity.certificate().map(|it| Author::new(it.writer_id())),
            identity,
            connections: Connections::new(id, link, entropy.bytes()),
            entropy,
            replication: Replication::default(),
            delivery: Delivery::default(),
            holdings: Holdings::new(link.ground()),
            sightings: Sightings::new(id),
            notices: Notices::default(),
            events: VecDeque::new(),
            last_served: id,
        }
    }

    /// What neighbours know us by.
    pub fn id(&self) -> PeerId {
        self.identity.id()
    }

    /// Our own player.
    pub fn player(&self) -> PlayerId {
        self.identity.player()
    }

    /// A short hash of the room's write key, for a purpose that keeps it apart from all others.
    pub fn room_hash<const N: usize>(&self, purpose: &str) -> [u8; N] {
        self.identity.room().hash(purpose)
    }

    /// An unguessable number.
    pub fn random(&mut self) -> u64 {
        self.entropy.number()
    }

    /// A peer can now be reached, or is now reached in another way.
    pub fn handle_connected(&mut self, peer: PeerId, via: Via, now: Now) {
        self.connections.connect(peer, via, &mut self.notices, now);
    }

    /// A peer can no longer be reached. Nothing is kept of it.
    pub fn handle_disconnected(&mut self, peer: PeerId) {
        self.connections.disconnect(peer);
        self.forget(peer);
    }

    /// Queues a frame from a connected peer for [`Self::work`].
    pub fn handle_frame(&mut self, from: PeerId, frame: Vec<u8>) {
        self.connections.handle_frame(from, frame);
    }

    /// Does one short piece of work, such as merging or encoding a page. Returns whether there
    /// was any. Neighbours and the store take turns, so a flood cannot starve the others.
    pub fn work(&mut self, now: Now) -> bool {
        let (us, mut turns) = (self.id(), self.connections.ids().collect::<Vec<_>>());
        turns.insert(turns.partition_point(|&id| id < us), us);
        let next = turns.partition_point(|&id| id <= self.last_served);
        turns.rotate_left(next);
        let served = turns.into_iter().find(|&id| {
            if id == us {
                return self.holdings.work(self.delivery.confirmed(), &mut self.notices, now);
            }
            self.receive_from(id, now) || {
                let (replication, _, mut context) = self.parts(now);
                replication.serve(id, &mut context)
            }
        });
        served.inspect(|&id| self.last_served = id).is_some()
    }

    /// Acts on the time that has passed, and on what [`Self::work`] has learnt.
    pub fn handle_tick(&mut self, now: Now) {
        self.connections.handle_tick(&mut self.notices, now);
        self.pass_on_news(now);
        let (replication, delivery, mut context) = self.parts(now);
        replication.handle_tick(&mut context);
        delivery.handle_tick(&mut context);
        self.sightings.handle_tick(&mut self.connections, now);
    }

    /// The next frame to send.
    pub fn poll_transmit(&mut self, now: Now) -> Option<Transmit> {
        self.connections.poll_transmit(now)
    }

    /// The next thing to act on.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Whether there are neighbours, and each has a window's worth waiting. A script should pause.
    pub fn is_backlogged(&self) -> bool {
        self.connections.is_backlogged()
    }

    /// Whether there is no neighbour, not even one that has yet to answer our greeting.
    pub fn is_alone(&self) -> bool {
        self.connections.ids().next().is_none()
    }

    /// Says who and where our player is. Call it as often as that may have changed.
    pub fn set_presence(&mut self, presence: Presence, now: Now) {
        self.sightings.set_ours(presence, now);
    }

    /// What we last said of our player.
    pub fn presence(&self) -> Option<&Presence> {
        self.sightings.ours()
    }

    /// Everyone else who is here.
    pub fn others(&self) -> impl Iterator<Item = (PeerId, &Presence)> {
        self.sightings.others()
    }

    /// It grows when someone comes, goes, or changes their name or colour.
    pub fn presence_version(&self) -> u64 {
        self.sightings.version()
    }

    /// How we are doing.
    pub fn status(&mut self, now: Now) -> Status {
        let Self { connections, replication, holdings, sightings, notices, .. } = self;
        status::gather(connections, replication, holdings, sightings, notices, now)
    }

    fn parts(&mut self, now: Now) -> (&mut Replication, &mut Delivery, Context<'_>) {
        let context = Context {
            identity: &self.identity,
            entropy: &mut self.entropy,
            connections: &mut self.connections,
            holdings: &mut self.holdings,
            notices: &mut self.notices,
            here: self.sightings.our_place(),
            has_store: self.delivery.has_store(),
            now,
        };
        (&mut self.replication, &mut self.delivery, context)
    }

    fn receive_from(&mut self, id: PeerId, now: Now) -> bool {
        let has_received = self.connections.receive(id, &mut self.notices, now);
        self.pass_on_news(now);
        has_received
    }

    fn pass_on_news(&mut self, now: Now) {
        while let Some((id, news)) = self.connections.poll_news() {
            match news {
                News::Opened => {
                    let (replication, _, mut context) = self.parts(now);
                    replication.handle_opened(id, &mut context);
                    self.sightings.handle_opened(id, &mut self.connections);
                }
                News::Closed => self.forget(id),
                News::Sighting(it) => self.sightings.receive(id, it, &mut self.connections, now),
                News::Message(message) => self.receive(id, message, now),
            }
        }
    }

    fn receive(&mut self, id: PeerId, message: Message, now: Now) {
        let (replication, delivery, mut context) = self.parts(now);
        if let Message::Heartbeat(heartbeat) = &message {
            context.connections.set_neighbours_of(id, &heartbeat.neighbours);
            delivery.handle_heartbeat(id, heartbeat.has_store);
        }
        match message {
            Message::WantConfirmation(inquiry) => delivery.handle_inquiry(id, inquiry, &context),
            Message::Confirmation(it) => delivery.handle_confirmation(id, it, &mut context),
            _ => {
                let time = replication.receive(id, message, &mut context);
                if let Some((author, time)) = self.author.as_mut().zip(time) {
                    author.observe(time, now);
                }
            }
        }
    }

    fn forget(&mut self, id: PeerId) {
        self.replication.handle_closed(id);
        self.delivery.handle_closed(id);
        self.sightings.forget(id);
    }
}

/// Reading the replica.
impl Peer {
    /// The voxels.
    pub fn world(&self) -> &World {
        &self.holdings.replica().present().world
    }

    /// All the rest of the room.
    pub fn document(&self) -> &Document {
        &self.holdings.replica().present().document
    }

    /// The voxels that have changed since the last call, from any cause, in order.
    pub fn take_changes(&mut self) -> Vec<crate::Changed> {
        self.holdings.take_changes()
    }

    /// Whether the world is arriving for the first time, and more of a box may be on its way.
    pub fn is_awaiting(&self, bounds: Bounds, now: Now) -> bool {
        !self.is_complete() && self.replication.is_bringing(bounds, now)
    }

    /// Whether we created the room, or have caught up with someone who is complete.
    pub fn is_complete(&self) -> bool {
        self.holdings.replica().is_complete()
    }

    /// The `seq` up to which all of a source's operations have taken effect here.
    pub fn seq_reached(&self, source: Source) -> u64 {
        self.holdings.replica().vector().get(source)
    }

    /// The operations that are in memory.
    pub fn log(&self) -> &Log {
        self.holdings.replica().log()
    }

    /// The stamped voxels from which the log replays to the present world, if none of it is missing.
    pub fn history_checkpoint(&self) -> &World {
        &self.holdings.replica().contents(Section::History).world
    }

    /// How much of the history is here, and whether more is to come.
    pub fn history(&self, now: Now) -> History {
        let has_store = self.delivery.has_store();
        History::of(
            &self.holdings,
            self.replication.expects_history(&self.holdings, has_store, now),
        )
    }

    /// How many operations are in the history checkpoint. It changes whenever that does.
    pub fn folded(&self) -> u64 {
        self.holdings.replica().folded().total()
    }

    /// How many have taken effect, and are in neither the log nor that checkpoint.
    pub fn missing(&self) -> u64 {
        self.holdings.replica().missing().len()
    }

    /// Brings the folded operations back into the log, from the store and from whoever has them.
    pub fn unfold(&mut self) {
        self.holdings.unfold();
        self.replication.reconsider_history();
    }

    /// Has [`Self::poll_logged`] tell of each operation in the log, and each that enters it.
    pub fn follow_log(&mut self) {
        self.holdings.follow_log();
    }

    /// See [`Self::follow_log`].
    pub fn poll_logged(&mut self) -> Option<Logged> {
        self.holdings.poll_logged()
    }

    pub(crate) fn holdings(&mut self) -> &mut Holdings {
        &mut self.holdings
    }
}

/// Writing. It takes effect at once, and never waits for a peer.
impl Peer {
    /// Our writer, if we came with an edit link.
    pub fn writer(&self) -> Result<WriterId, WriteError> {
        self.author.as_ref().map(Author::writer).ok_or(WriteError::ViewOnly)
    }

    /// Whether we did.
    pub fn can_edit(&self) -> bool {
        self.author.is_some()
    }

    /// Takes what we hold to be the whole world: for a new room, or to start afresh in one whose
    /// other copies are gone. Should they return, they still merge.
    pub fn declare_complete(&mut self) {
        self.holdings.declare_complete();
    }

    /// Checks and takes one whole action.
    pub fn edit(&mut self, action: Vec<Edit>, now: Now) -> Result<(), WriteError> {
        self.check_action(&action)?;
        let stamp = self.begin_action(now)?;
        action
            .into_iter()
            .try_for_each(|edit| self.write(stamp, edit, Vec::new(), |_, _, _| {}, now))
    }

    /// Refuses an action that is not valid, or that its peers could not hold.
    pub fn check_action(&mut self, action: &[Edit]) -> Result<(), WriteError> {
        self.writer()?;
        action.iter().try_for_each(Edit::validate)?;
        if self.surely_fits(Growth::at_most(action)) {
            return Ok(());
        }
        let mut growth = Growth::default();
        action.iter().for_each(|edit| growth.add(edit, self.world()));
        self.check_growth(growth)
    }

    /// Whether the world is within all its limits with this many more bytes. If not, the
    /// [`Growth`] must be worked out.
    pub fn surely_fits(&mut self, bytes: u64) -> bool {
        let capacity = self.holdings.capacity();
        self.holdings
            .size_unless(|size| capacity.is_ample_for(size.saturating_add(bytes)))
            .is_none()
    }

    /// Refuses what would make the world too large.
    pub fn check_growth(&mut self, growth: Growth) -> Result<(), WriteError> {
        let size = self.holdings.world_mut(Section::State).size();
        Ok(self.holdings.capacity().check(size, growth)?)
    }

    /// The stamp for all the edits of an action that begins now.
    pub fn begin_action(&mut self, now: Now) -> Result<Stamp, WriteError> {
        Ok(self.author(now)?.stamp(now))
    }

    /// Takes one edit of an action whose size has been checked. `entries` are those that bear on it:
    /// see [`Seen::entries`]. `before` is shown each part of it with its stamp, before that is applied.
    pub fn write(
        &mut self,
        action: Stamp,
        edit: Edit,
        entries: Vec<(u64, u64)>,
        mut before: impl FnMut(&World, Stamp, &Edit),
        now: Now,
    ) -> Result<(), WriteError> {
        edit.validate()?;
        let author = self.author.as_mut().ok_or(WriteError::ViewOnly)?;
        let world = &self.holdings.replica().present().world;
        for (stamp, edit) in author.stamp_parts(action, edit, world) {
            before(self.world(), stamp, &edit);
            let seen = Seen::of_entries(entries.clone()).under(&edit, self.world(), stamp.writer);
            self.publish((stamp, Stream::World), seen, &Body::Voxels(edit), now)?;
        }
        Ok(())
    }

    /// Sets a key of the room document, over whatever it holds here.
    pub fn set(&mut self, change: Change, now: Now) -> Result<(), WriteError> {
        let known = self.document().get(change.map, change.key).map_or(0, |entry| entry.time);
        let stamp = self.author(now)?.stamp_over(known, now);
        self.set_at(stamp, change, now)
    }

    /// Names the world.
    pub fn rename(&mut self, name: &str, now: Now) -> Result<(), WriteError> {
        self.set(Change::naming(name), now)
    }

    /// The same, for a name that was given earlier. It yields to any that has been given since.
    pub fn rename_as_of(&mut self, name: &str, unix_ms: u64, now: Now) -> Result<(), WriteError> {
        let stamp = self.author(now)?.stamp_as_of(unix_ms.min(now.unix_ms));
        match self.document().get(Map::About, 0).map_or(0, |entry| entry.time) {
            known if known > now.unix_ms => self.rename(name, now),
            known if known >= stamp.time => Ok(()),
            _ => self.set_at(stamp, Change::naming(name), now),
        }
    }

    /// Takes back an operation from its [`Event::Authored`] receipt, after a crash. It is checked
    /// like any other, but never held back, since nobody else may have it. One that was saved after
    /// all does nothing, nor does [one of an unknown format](crate::is_unknown_receipt).
    pub fn recover(&mut self, receipt: &[u8], now: Now) {
        let Some((certificate, operation)) = receipt::read(receipt) else { return };
        let is_new = admit::certificate(&certificate, self.identity.room(), &mut self.holdings)
            .and_then(|()| admit::check_signature(&operation, &self.holdings));
        match is_new {
            Ok(true) => self.holdings.keep_operation(operation.clone(), operation.body().as_ref()),
            Ok(false) => {}
            Err(notice) => self.notices.raise(notice, now),
        }
    }

    fn set_at(&mut self, stamp: Stamp, change: Change, now: Now) -> Result<(), WriteError> {
        let Change { map, key, value, after } = change;
        let update = update::write(stamp, map, key, value);
        update::read(&update).ok_or(WriteError::TooLong)?;
        let seen = Seen::of_entries(after.into_iter().collect());
        self.publish((stamp, map.stream()), seen, &Body::Document(update), now)
    }

    fn author(&mut self, now: Now) -> Result<&mut Author, WriteError> {
        let author = self.author.as_mut().ok_or(WriteError::ViewOnly)?;
        author.observe(self.holdings.replica().time_max(), now);
        Ok(author)
    }

    fn publish(
        &mut self,
        place: (Stamp, Stream),
        seen: Seen,
        body: &Body,
        now: Now,
    ) -> Result<(), WriteError> {
        let editor = self.author.as_mut().zip(self.identity.certificate());
        let (author, certificate) = editor.ok_or(WriteError::ViewOnly)?;
        let operation = author.sign(place, seen, encode(body), &self.identity, now);
        self.holdings.keep_certificate(certificate);
        self.connections.push(&operation, certificate);
        self.delivery.handle_authored(operation.id());
        self.events.push_back(Event::Authored(receipt::write(certificate, &operation)));
        self.holdings.keep_operation(operation, Some(body));
        Ok(())
    }
}

/// The store.
impl Peer {
    /// Replaces the default budgets. Do so before loading.
    pub fn set_budgets(&mut self, budgets: Budgets) {
        self.holdings.set_budgets(budgets);
    }

    /// Merges a stored record. Load them in the order of their keys. A damaged one is set aside and
    /// counted in the status; the rest still load. After an error there are no more batches.
    pub fn load(&mut self, key: Key, bytes: &[u8]) -> Result<(), UnknownFormat> {
        self.holdings.load(key, bytes)
    }

    /// Says whether some of [`Section::History`] is still to be loaded, so that the peer can be
    /// used before it is. Meanwhile it neither fetches history nor folds any.
    ///
    /// It may be read in any number of transactions, but for [`Key::HISTORY_CHECKPOINT`].
    pub fn set_history_due(&mut self, is_due: bool) {
        self.holdings.set_history_due(is_due);
    }

    /// See [`Self::set_history_due`].
    pub fn is_history_due(&self) -> bool {
        self.holdings.is_history_due()
    }

    /// The next changes for the store. There is no other until this one is answered with
    /// [`Self::handle_saved`], [`Self::handle_save_failed`] or [`Self::handle_store_full`].
    pub fn poll_batch(&mut self, now: Now) -> Option<Batch> {
        self.holdings.poll_batch(now)
    }

    /// Whether the store has committed all that we hold.
    pub fn is_saved(&self) -> bool {
        self.holdings.is_saved()
    }

    /// The batch is committed.
    pub fn handle_saved(&mut self) {
        self.holdings.handle_saved();
    }

    /// The batch may not have been written. Its changes come again in a later one.
    pub fn handle_save_failed(&mut self, now: Now) {
        self.holdings.handle_save_failed(now);
    }

    /// The same, for lack of space. Old operations that a keeper confirms are let go, and no others.
    pub fn handle_store_full(&mut self, now: Now) {
        self.holdings.handle_store_full(now);
    }

    /// The store has lost its records. This answers any open batch, and writes everything again.
    pub fn handle_store_wiped(&mut self) {
        self.holdings.handle_wiped();
    }

    /// Records that are wanted from the store. There is no other read until [`Self::handle_read`].
    pub fn poll_read(&mut self) -> Option<Read> {
        self.holdings.poll_read()
    }

    /// What the store has of the last read. What it lacks is fetched again from neighbours.
    pub fn handle_read(&mut self, records: Vec<(Key, Vec<u8>)>) {
        self.holdings.handle_read(records);
    }

    /// Says that batches are discarded. Such a peer confirms nothing, and finds out instead whether
    /// what it writes from now on is in somebody else's store.
    pub fn declare_storeless(&mut self) {
        self.delivery.declare_storeless();
    }

    /// How many of a storeless peer's operations no store, past or present, has confirmed.
    pub fn undelivered(&self) -> u64 {
        self.delivery.undelivered()
    }

    /// How many of them the present neighbours with stores have yet to confirm, summed.
    pub fn unconfirmed(&self) -> u64 {
        self.delivery.unconfirmed(self.connections.ids())
    }
}
