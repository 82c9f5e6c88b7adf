//! The state machine. It only conducts: each part owns its state, and is lent the others as needed.

#[cfg(any(test, feature = "fuzz"))]
mod altered;
#[cfg(test)]
mod trust;

use std::collections::VecDeque;

use cairn_world::{Bounds, Edit, Growth, Stamp, World, WriterId};

use crate::author::Author;
use crate::connection::{Connections, News};
use crate::crowd::outlook::Lookout;
use crate::crowd::trees::Trees;
use crate::identity::Identity;
use crate::identity::certificate::{Certificate, Warrant};
use crate::limits::BOARD_UPDATE_BYTES_MAX;
use crate::members::gate::Gate;
use crate::members::membership::Membership;
use crate::members::orders::Clerk;
use crate::notice::Notices;
use crate::presence::sightings::Sightings;
use crate::presence::sketches::Sketches;
use crate::replica::document::update;
use crate::replication::delivery::Delivery;
use crate::replication::{Context, Replication, admit};
use crate::status::{self, History};
use crate::store::{Holdings, receipt};
use crate::wire::message::Message;
use crate::wire::operation::Body;
use crate::{
    Admission, Arrival, Batch, Budgets, Change, Document, Entropy, Exclusion, Founding, Key, Link,
    Log, Logged, Map, MemberError, Now, Order, Outlook, PeerId, Player, PlayerId, Presence,
    Present, Read, Role, Roll, Section, Seen, Source, Status, Stream, Transmit, UnknownFormat, Via,
    Waiting, Wanted, WriteError, encode,
};

/// Something that the caller should act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// We have made an operation. Until the next batch is saved, this receipt may be its only
    /// other copy: keep it somewhere that outlives the peer, for [`Peer::recover`].
    Authored(Vec<u8>),
    /// Which ways to a neighbour may be tried from now on.
    Judged(PeerId, Admission),
    /// What bears on the choice of neighbours has changed.
    Outlook(Outlook),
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
    membership: Membership,
    author: Author,
    connections: Connections,
    gate: Gate,
    replication: Replication,
    delivery: Delivery,
    holdings: Holdings,
    trees: Trees,
    lookout: Lookout,
    sightings: Sightings,
    sketches: Sketches,
    notices: Notices,
    events: VecDeque<Event>,
    /// Whose turn at [`Self::work`] it was last. Our own id stands for the store.
    last_served: PeerId,
}

/// The parts that are lent a [`Context`].
struct Parts<'a> {
    gate: &'a mut Gate,
    replication: &'a mut Replication,
    delivery: &'a mut Delivery,
    sightings: &'a mut Sightings,
}

/// Being in a room.
impl Peer {
    /// A peer with an empty replica. `seed` must be random, and new for each run.
    pub fn new(id: PeerId, link: &Link, player: &Player, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed);
        let identity = Identity::new(id, link, player, &mut entropy);
        let holdings = Holdings::new(link);
        Self {
            membership: Membership::new(&identity, holdings.roll()),
            author: Author::new(identity.writer()),
            trees: Trees::new(identity.writer()),
            lookout: Lookout::default(),
            sightings: Sightings::new(&identity),
            identity,
            gate: Gate::default(),
            connections: Connections::new(id, link, entropy.bytes()),
            entropy,
            replication: Replication::default(),
            delivery: Delivery::default(),
            holdings,
            sketches: Sketches::default(),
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
        self.membership.player()
    }

    /// Who we would be if we were nobody's second device.
    pub fn device(&self) -> PlayerId {
        self.identity.device().id()
    }

    /// What makes this device the owner of a new room. `secret` must be random.
    pub fn founding(&self, secret: [u8; 16]) -> Founding {
        Founding { founder: self.identity.device().clone(), secret }
    }

    /// The writer of this run, whether or not it may write.
    pub fn run_id(&self) -> WriterId {
        self.author.writer()
    }

    /// A short hash of the room, for a purpose that keeps it apart from all others.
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
        self.pass_on_news(now);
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
                let (parts, mut context) = self.parts(now);
                parts.replication.serve(id, &mut context)
            }
        });
        served.inspect(|&id| self.last_served = id).is_some()
    }

    /// The part of [`Self::work`] that a friend's edit waits for. It codes no page.
    pub fn work_live(&mut self, now: Now) -> bool {
        let mut has_received = false;
        for id in self.connections.ids().collect::<Vec<_>>() {
            has_received |= self.connections.receive_live(id, &mut self.notices, now);
            self.pass_on_news(now);
        }
        has_received
    }

    /// Acts on the time that has passed, and on what [`Self::work`] has learnt.
    pub fn handle_tick(&mut self, now: Now) {
        self.connections.handle_tick(&mut self.notices, now);
        self.pass_on_news(now);
        self.review_members(now);
        self.pass_on_news(now);
        self.trees.handle_tick(&mut self.connections, now);
        let (parts, mut context) = self.parts(now);
        parts.replication.handle_tick(&mut context);
        parts.delivery.handle_tick(&mut context);
        if parts.sightings.handle_tick(&mut context) {
            parts.replication.beat_early(&mut context);
        }
        let players = self.sightings.others().map(|(id, _)| id);
        self.sketches.handle_tick(players, &mut self.connections, now);
        if self.lookout.is_due(now) {
            let outlook = self.outlook(now);
            self.events.extend(self.lookout.compare(outlook, now).map(Event::Outlook));
        }
    }

    /// Says whether we are a phone or a hidden tab, which a crowd should not rely on.
    pub fn set_frail(&mut self, is_frail: bool) {
        self.trees.set_frail(is_frail);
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
        !self.connections.has_company()
    }

    /// Says who and where our player is. Call it as often as that may have changed.
    pub fn set_presence(&mut self, presence: Presence) {
        self.sightings.set_ours(presence, &self.identity);
    }

    /// What we last said of our player.
    pub fn presence(&self) -> Option<&Presence> {
        self.sightings.ours()
    }

    /// Everyone else who is here.
    pub fn others(&self) -> impl Iterator<Item = (PeerId, &Presence)> {
        self.sightings.others()
    }

    /// Shows neighbours what we are about to build, or with no bytes stops. It is never stored.
    pub fn set_sketch(&mut self, bytes: Vec<u8>) {
        self.sketches.set_ours(bytes);
    }

    /// What neighbours who may build are showing, each with a number that changes when it does.
    pub fn sketches(&self) -> impl Iterator<Item = (PeerId, u64, &[u8])> {
        self.sketches.others()
    }

    /// It grows when someone comes, goes, or changes their name or colour.
    pub fn presence_version(&self) -> u64 {
        self.sightings.version()
    }

    /// How we are doing.
    pub fn status(&mut self, now: Now) -> Status {
        let members = (self.role(), self.present());
        let Self { connections, replication, holdings, sightings, notices, .. } = self;
        status::gather(connections, replication, holdings, sightings, notices, members, now)
    }

    fn outlook(&self, now: Now) -> Outlook {
        let is_idle = |id: &PeerId| self.replication.is_idle_with(*id, now);
        let with_strength = |id| Some((id, self.connections.strength_of(id)?));
        Outlook {
            role: self.membership.role().unwrap_or(Role::Viewer),
            is_frail: self.trees.is_frail(),
            needs_editor: self.replication.waiting(self.is_complete()) == Some(Waiting::Editor),
            reached: self.sightings.certificates().map(|(id, _)| id).collect(),
            idle: self.connections.ids().filter(is_idle).filter_map(with_strength).collect(),
        }
    }

    fn parts(&mut self, now: Now) -> (Parts<'_>, Context<'_>) {
        let context = Context {
            identity: &self.identity,
            entropy: &mut self.entropy,
            connections: &mut self.connections,
            trees: &mut self.trees,
            holdings: &mut self.holdings,
            notices: &mut self.notices,
            here: self.sightings.our_place(),
            has_store: self.delivery.has_store(),
            now,
        };
        let parts = Parts {
            gate: &mut self.gate,
            replication: &mut self.replication,
            delivery: &mut self.delivery,
            sightings: &mut self.sightings,
        };
        (parts, context)
    }

    fn receive_from(&mut self, id: PeerId, now: Now) -> bool {
        let has_received = self.connections.receive(id, &mut self.notices, now);
        self.pass_on_news(now);
        has_received
    }

    fn pass_on_news(&mut self, now: Now) {
        while let Some((id, news)) = self.connections.poll_news() {
            let (parts, mut context) = self.parts(now);
            match news {
                News::Secured => parts.gate.handle_secured(id, &mut context),
                News::Judged(admission) => self.events.push_back(Event::Judged(id, admission)),
                News::Opened(terms) => {
                    parts.replication.handle_opened(id, terms);
                    context.trees.handle_opened(id, terms.writer_id, now);
                    parts.sightings.handle_opened(id, &mut context);
                }
                News::Closed => {
                    self.forget(id);
                    self.events.push_back(Event::Judged(id, Admission::Pending));
                }
                News::Message(Message::Gate(word)) => {
                    parts.gate.receive(id, word, &mut context);
                    self.review_members(now);
                }
                News::Message(Message::Leads(_) | Message::Entrance(_))
                    if !context.connections.is_open(id) =>
                {
                    context.connections.handle_missed(id);
                }
                _ if !context.connections.is_open(id) => {}
                News::Sightings(all) => parts.sightings.handle_sightings(id, all, &context),
                News::Message(Message::Leads(leads)) => {
                    parts.sightings.handle_leads(id, &leads);
                    self.trees.receive(id, leads);
                }
                News::Message(Message::Entrance(it)) => {
                    if let Some(proven) = parts.gate.certificate_of(id) {
                        parts.sightings.handle_entrance((id, proven), *it, &context);
                    }
                }
                News::Message(Message::Sketch(it)) => {
                    self.sketches.receive(id, it, &self.connections)
                }
                News::Message(message) => self.receive(id, message, now),
            }
        }
    }

    fn receive(&mut self, id: PeerId, message: Message, now: Now) {
        let (Parts { replication, delivery, .. }, mut context) = self.parts(now);
        if let Message::Heartbeat(heartbeat) = &message {
            context.connections.handle_heartbeat(id, heartbeat);
            delivery.handle_heartbeat(id, heartbeat.has_store);
        }
        match message {
            Message::WantConfirmation(inquiry) => delivery.handle_inquiry(id, inquiry, &context),
            Message::Confirmation(it) => delivery.handle_confirmation(id, it, &mut context),
            _ => {
                if let Some(time) = replication.receive(id, message, &mut context) {
                    self.author.observe(time, now);
                }
            }
        }
    }

    fn forget(&mut self, id: PeerId) {
        self.gate.handle_closed(id);
        self.replication.handle_closed(id);
        self.delivery.handle_closed(id);
        self.trees.handle_closed(id);
        self.sightings.handle_closed(id, &self.trees);
        self.sketches.forget(id);
    }
}

/// The members.
impl Peer {
    /// Who belongs to the room.
    pub fn roll(&self) -> &Roll {
        self.holdings.roll()
    }

    /// What we may do, or why we are not let in. Until we meet a member, our link says.
    pub fn role(&self) -> Result<Role, Exclusion> {
        let is_unknown =
            self.gate.is_turned_away() && self.roll().is_news_to(self.identity.certificate());
        if is_unknown { Err(Exclusion::Unknown) } else { self.membership.role() }
    }

    /// The others who are here, keepers included.
    pub fn present(&self) -> Vec<Present> {
        let stand = |(peer, certificate)| {
            let standing = self.roll().standing(certificate, self.identity.certificate()).ok()?;
            Some(Present { peer, player: standing.player, role: standing.role })
        };
        self.certificates_here().filter_map(stand).collect()
    }

    /// A link to hand out. One that is new works once a member who lets others in has heard of it.
    pub fn link(&mut self, wanted: Wanted, now: Now) -> Result<Link, MemberError> {
        self.with_clerk(|clerk| clerk.link(wanted), now)
    }

    /// The link of an open invitation, if this device has made it.
    pub fn link_of(&self, invitation: u64) -> Option<Link> {
        Clerk::link_of(&self.identity, self.roll(), invitation)
    }

    /// Whether the link that we came by lets nobody else in.
    pub fn is_link_closed(&self) -> bool {
        self.roll().has_closed(self.identity.certificate())
    }

    /// Changes the members. It takes effect here at once.
    pub fn govern(&mut self, order: Order, now: Now) -> Result<(), MemberError> {
        self.with_clerk(|clerk| clerk.carry_out(order), now)
    }

    /// How many of a player's edits have taken effect here.
    pub fn operations_of(&self, player: PlayerId) -> u64 {
        self.holdings.replica().operations_of(player)
    }

    fn certificates_here(&self) -> impl Iterator<Item = (PeerId, &Certificate)> {
        let is_connected = |(id, _): &(PeerId, _)| self.connections.is_open(*id);
        let heard_of = self.sightings.certificates().filter(move |it| !is_connected(it));
        self.gate.present().filter(is_connected).chain(heard_of)
    }

    fn clerk(&mut self) -> Clerk<'_> {
        let present = self.certificates_here().map(|(_, it)| it.clone()).collect();
        let Self { identity, holdings, entropy, .. } = self;
        Clerk { identity, holdings, entropy, present }
    }

    fn with_clerk<T>(&mut self, act: impl FnOnce(&mut Clerk) -> T, now: Now) -> T {
        self.review_members(now);
        let version = self.roll().version();
        let outcome = act(&mut self.clerk());
        if self.roll().version() != version {
            self.membership.handle_acted(self.holdings.roll());
        }
        self.review_members(now);
        self.pass_on_news(now);
        outcome
    }

    fn review_members(&mut self, now: Now) {
        let has_met_member = self.gate.has_met_member();
        if self.membership.take_due(self.holdings.roll(), has_met_member) {
            self.clerk().tend(has_met_member);
        }
        self.membership.follow(&self.identity, self.holdings.roll());
        let (parts, mut context) = self.parts(now);
        parts.gate.review(&mut context);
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

    /// What has come of the world, and what has not.
    pub fn arrival(&self, now: Now) -> Arrival<'_> {
        Arrival::new(&self.holdings, &self.replication, now)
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

    /// The same, for the room document.
    pub fn checkpoint_document(&self) -> &Document {
        &self.holdings.replica().contents(Section::History).document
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
    /// Our writer, if we may build.
    pub fn writer(&self) -> Result<WriterId, WriteError> {
        self.may_write(Stream::World).map(|()| self.author.writer())
    }

    /// Whether we may.
    pub fn can_edit(&self) -> bool {
        self.writer().is_ok()
    }

    /// Says why we may not add to a stream, if we may not.
    pub fn may_write(&self, stream: Stream) -> Result<(), WriteError> {
        self.membership.may_write(stream, &self.identity, self.roll())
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
        Ok(self.author(Stream::World, now)?.stamp(now))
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
        self.writer()?;
        let world = &self.holdings.replica().present().world;
        for (stamp, edit) in self.author.stamp_parts(action, edit, world) {
            before(self.world(), stamp, &edit);
            let seen = Seen::of_entries(entries.clone()).under(&edit, self.world(), stamp.writer);
            self.publish((stamp, Stream::World), seen, &Body::Voxels(edit), now);
        }
        Ok(())
    }

    /// Sets a key of the room document, over whatever it holds here.
    pub fn set(&mut self, change: Change, now: Now) -> Result<(), WriteError> {
        let known = self.document().get(change.map, change.key).map_or(0, |entry| entry.time);
        let stamp = self.author(change.map.stream(), now)?.stamp_over(known, now);
        self.set_at(stamp, change, now)
    }

    /// Adds an update to the notice board, with a time later than `after`.
    pub fn post(&mut self, update: Vec<u8>, after: u64, now: Now) -> Result<(), WriteError> {
        let stamp = self.author(Stream::Board, now)?.stamp_over(after, now);
        (update.len() <= BOARD_UPDATE_BYTES_MAX).then_some(()).ok_or(WriteError::TooLong)?;
        self.publish((stamp, Stream::Board), Seen::default(), &Body::Board(update), now);
        Ok(())
    }

    /// Names the world.
    pub fn rename(&mut self, name: &str, now: Now) -> Result<(), WriteError> {
        self.set(Change::naming(name), now)
    }

    /// The same, for a name that was given earlier. It yields to any that has been given since.
    pub fn rename_as_of(&mut self, name: &str, unix_ms: u64, now: Now) -> Result<(), WriteError> {
        let stamp = self.author(Stream::World, now)?.stamp_as_of(unix_ms.min(now.unix_ms));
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
        // It is our own, so it needs no roll, which may have gone with the store.
        let is_new = self.log().certificate(certificate.writer_id()).is_none();
        if is_new
            && certificate.warrant != Warrant::None
            && certificate.is_signed(self.identity.room())
        {
            self.holdings.keep_certificate(&certificate);
        }
        match admit::check_signature(&operation, &self.holdings) {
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
        self.publish((stamp, map.stream()), seen, &Body::Document(update), now);
        Ok(())
    }

    fn author(&mut self, stream: Stream, now: Now) -> Result<&mut Author, WriteError> {
        self.may_write(stream)?;
        self.author.observe(self.holdings.replica().time_max(), now);
        Ok(&mut self.author)
    }

    fn publish(&mut self, place: (Stamp, Stream), seen: Seen, body: &Body, now: Now) {
        let certificate = self.identity.certificate();
        let operation = self.author.sign(place, seen, encode(body), &self.identity, now);
        self.holdings.keep_certificate(certificate);
        for id in self.connections.open_ids() {
            self.connections.push(id, &operation, certificate);
        }
        self.delivery.handle_authored(operation.id());
        self.events.push_back(Event::Authored(receipt::write(certificate, &operation)));
        self.holdings.keep_operation(operation, Some(body));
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
        self.holdings.load(key, bytes)?;
        self.membership.follow(&self.identity, self.holdings.roll());
        Ok(())
    }

    /// Says whether some of [`Section::History`] is still to be loaded, so that the peer can be
    /// used before it is. Meanwhile it neither fetches history nor folds any.
    ///
    /// It may be read in any number of transactions, but for [`Key::HISTORY_CHECKPOINT`].
    pub fn set_history_due(&mut self, is_due: bool) {
        self.holdings.set_history_due(is_due);
    }

    /// Says that of the [regions](Key::REGIONS) only those in the columns of a box have been loaded, or with
    /// `None` that all have. The [coverages](Key::is_of_coverage) and the history must wait for the rest.
    pub fn set_loaded_so_far(&mut self, columns: Option<Bounds>) {
        self.holdings.set_loaded_so_far(columns);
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

    /// Whether nothing waits to be saved, but for a checkpoint or a world that is too large.
    pub fn has_saved_what_fits(&self) -> bool {
        self.holdings.has_saved_what_fits()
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

    /// Says how many more bytes the world and its history may take. Past that, the store keeps only edits.
    pub fn set_free_space(&mut self, bytes: u64) {
        self.holdings.set_free_space(bytes);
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

    /// How many of a storeless peer's operations no store, past or present, has confirmed. Its
    /// changes to the members count as one.
    pub fn undelivered(&self) -> u64 {
        let are_acts_safe =
            self.delivery.has_store() || self.membership.is_within(self.gate.stored_acts());
        self.delivery.undelivered() + u64::from(!are_acts_safe)
    }

    /// How many of them the present neighbours with stores have yet to confirm, summed.
    pub fn unconfirmed(&self) -> u64 {
        self.delivery.unconfirmed(self.connections.ids())
    }
}
