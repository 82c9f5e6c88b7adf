//! Tabs, their stores and the network between them.

use std::collections::BTreeSet;

use cairn_sync::{
    Budgets, Event, Import, Keeping, Link, MemberError, Now, Order, Peer, PeerId, Player, Presence,
    Status, Via, Wanted,
};
use cairn_world::physics::Look;
use cairn_world::{Edit, Ground, GroundKind, Voxel, WorldPos};

use super::network::{Network, Traffic, tab_of};
use super::{Access, DAY_MS, Driven, Random, Store, Tab, UNIX_MS_AT_START};

pub const STEP_MS: u64 = 20;
const PATIENCE_MS: u64 = 60_000;

pub struct Stage<P> {
    pub link: Link,
    /// For the peers that start from now on.
    pub budgets: Budgets,
    pub ms: u64,
    /// How far every wall clock has been moved on.
    pub aged_ms: u64,
    pub random: Random,
    pub network: Network,
    pub stores: Vec<Store>,
    pub tabs: Vec<Tab<P>>,
    /// The pairs of tabs that connect whenever both are open, the lower first.
    pub edges: BTreeSet<(usize, usize)>,
}

impl<P: Driven> Stage<P> {
    pub fn new(seed: u64) -> Self {
        Self {
            link: Link::new([7; 16], Ground { kind: GroundKind::Flat, seed: 0 }),
            budgets: Budgets::default(),
            ms: 0,
            aged_ms: 0,
            random: Random(seed),
            network: Network::new(),
            stores: Vec::new(),
            tabs: Vec::new(),
            edges: BTreeSet::new(),
        }
    }

    /// Unconnected editors, each in a browser of its own. The first has created the room.
    pub fn of_editors(count: usize) -> Self {
        let mut room = Self::new(0);
        for _ in 0..count {
            room.add(Access::Edit);
        }
        room.peer(0).declare_complete();
        room
    }

    /// A new room whose owner is alone in it, in the first tab.
    pub fn owned(seed: u64) -> Self {
        let mut room = Self::new(seed);
        room.give_owner();
        room.add(Access::Edit);
        room.peer(0).declare_complete();
        room
    }

    /// Makes it an owned room, whose founder has the first store. Tabs that open from now on are in it.
    pub fn give_owner(&mut self) {
        self.link = Link::found(&Player::new([0; 32]), [7; 16], self.link.ground());
    }

    /// Opens a link in a new browser.
    pub fn add_by(&mut self, link: &Link) -> usize {
        let tab = self.add(Access::Edit);
        self.open_by(tab, link);
        tab
    }

    /// Has a tab go to another link of the room.
    pub fn open_by(&mut self, tab: usize, link: &Link) {
        self.tabs[tab].access = if link.can_edit() { Access::Edit } else { Access::View };
        self.tabs[tab].link = Some(link.clone());
        self.open(tab);
    }

    pub fn link_from(&mut self, tab: usize, wanted: Wanted) -> Result<Link, MemberError> {
        self.write(tab, |me, now| me.peer_mut().link(wanted, now))
    }

    pub fn govern(&mut self, tab: usize, order: Order) -> Result<(), MemberError> {
        self.write(tab, |me, now| me.peer_mut().govern(order, now))
    }

    /// Opens a tab in a new browser.
    pub fn add(&mut self, access: Access) -> usize {
        self.stores.push(Store::default());
        self.add_on(self.stores.len() - 1, access)
    }

    /// Starts a keeper, with a store of its own.
    pub fn add_keeper(&mut self, access: Access) -> usize {
        let tab = self.add(access);
        self.tabs[tab].keeping = Some(Keeping::Stored);
        self.open(tab);
        tab
    }

    /// Starts a bot, which has no store.
    pub fn add_bot(&mut self) -> usize {
        let tab = self.add(Access::Edit);
        let (Keeping::Cached(bytes) | Keeping::Latest(bytes)) = self.budgets.history else {
            panic!("a bot keeps its history in memory");
        };
        (self.tabs[tab].keeping, self.tabs[tab].is_storeless) =
            (Some(Keeping::Latest(bytes)), true);
        self.open(tab);
        tab
    }

    /// Opens a tab on a store that is there already.
    pub fn add_on(&mut self, store: usize, access: Access) -> usize {
        let tab = self.tabs.len();
        self.tabs.push(Tab::new(PeerId(tab as u64), access, store));
        self.tabs[tab].unix_ms_at_start += self.aged_ms;
        self.open(tab);
        tab
    }

    /// A new peer with all that a tab's store holds.
    pub fn load(&mut self, tab: usize) -> P {
        let Tab { id, access, store, keeping, is_storeless, .. } = self.tabs[tab];
        let link = self.tabs[tab].link.clone().unwrap_or_else(|| match access {
            Access::Edit => self.link.clone(),
            Access::View => self.link.to_view().expect("an owned room's viewers need a link each"),
        });
        let player = match keeping {
            _ if is_storeless => Player::passing,
            Some(Keeping::Stored) => Player::keeper,
            _ => Player::new,
        };
        let mut peer = Peer::new(id, &link, &player([store as u8; 32]), self.random.seed());
        peer.set_budgets(Budgets {
            history: keeping.unwrap_or(self.budgets.history),
            ..self.budgets
        });
        if is_storeless {
            peer.declare_storeless();
        }
        self.stores[store].load_into(&mut peer);
        P::around(peer)
    }

    /// Starts a peer from the store and any receipts. One that was running is lost.
    pub fn open(&mut self, tab: usize) {
        let (mut running, now) = (self.load(tab), self.now(tab));
        let opened = &mut self.tabs[tab];
        opened.receipts.iter().for_each(|receipt| running.peer_mut().recover(receipt, now));
        (opened.running, opened.saving) = (Some(running), None);
        opened.known_wipes = self.stores[opened.store].wipes;
        for other in self.neighbours(tab) {
            self.connect(tab, other);
        }
    }

    /// The page goes, and its neighbours are told. It comes back under another id.
    pub fn close(&mut self, tab: usize) {
        for other in self.neighbours(tab) {
            self.tell_gone(other, tab);
        }
        let closed = &mut self.tabs[tab];
        (closed.running, closed.saving) = (None, None);
        closed.id.0 += 1 << 16;
    }

    pub fn neighbours(&self, tab: usize) -> Vec<usize> {
        let ends = self.edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        ends.filter(|&(end, _)| end == tab).map(|(_, other)| other).collect()
    }

    pub fn connect(&mut self, a: usize, b: usize) {
        self.edges.insert((a.min(b), a.max(b)));
        if self.is_open(a) && self.is_open(b) {
            for (tab, other) in [(a, b), (b, a)] {
                let (id, now) = (self.tabs[other].id, self.now(tab));
                self.peer(tab).handle_connected(id, Via::WebRtc, now);
            }
        }
    }

    pub fn disconnect(&mut self, a: usize, b: usize) {
        self.edges.remove(&(a.min(b), a.max(b)));
        self.tell_gone(a, b);
        self.tell_gone(b, a);
    }

    /// Tells one side only that the other has gone.
    pub fn tell_gone(&mut self, tab: usize, gone: usize) {
        let id = self.tabs[gone].id;
        if let Some(peer) = self.tabs[tab].peer_mut() {
            peer.handle_disconnected(id);
        }
    }

    pub fn is_open(&self, tab: usize) -> bool {
        self.tabs[tab].running.is_some()
    }

    pub fn now(&self, tab: usize) -> Now {
        self.tabs[tab].now(self.ms)
    }

    pub fn peer(&mut self, tab: usize) -> &mut Peer {
        self.me(tab).peer_mut()
    }

    pub fn me(&mut self, tab: usize) -> &mut P {
        self.tabs[tab].running.as_mut().expect("the tab is open")
    }

    pub fn export(&mut self, tab: usize) -> (Vec<u8>, Option<cairn_sync::Shortfall>) {
        let store = &self.stores[self.tabs[tab].store];
        super::export(self.tabs[tab].peer_mut().expect("the tab is open"), store)
    }

    /// How many operations a tab's file holds, and how many it says that it lacks.
    pub fn exported_operations(&mut self, tab: usize) -> (u64, Option<u64>) {
        let (file, shortfall) = self.export(tab);
        let archive = Import::whole(&file, self.now(tab)).expect("the file opens");
        (archive.operations(), shortfall.map(|it| it.operations))
    }

    pub fn status(&mut self, tab: usize) -> Status {
        let now = self.now(tab);
        self.peer(tab).status(now)
    }

    pub fn get(&mut self, tab: usize, at: WorldPos) -> Voxel {
        self.peer(tab).world().get(at)
    }

    pub fn edit(&mut self, tab: usize, action: Vec<Edit>) {
        let now = self.now(tab);
        self.me(tab).must_edit(action, now);
        self.tabs[tab].take_receipts();
        self.tabs[tab].next_turn_ms = 0;
    }

    pub fn set(&mut self, tab: usize, at: WorldPos, voxel: Voxel) {
        self.edit(tab, vec![Edit::set(at, voxel)]);
    }

    /// Gives a tab the operations of a new player, who is never seen again.
    pub fn write_as_stranger(&mut self, tab: usize, write: impl FnOnce(&mut P, Now)) {
        let (now, seed) = (self.now(tab), self.random.seed());
        let mut stranger =
            P::around(Peer::new(PeerId(u64::MAX), &self.link, &Player::new(seed), seed));
        write(&mut stranger, now);
        while let Some(Event::Authored(receipt)) = stranger.peer_mut().poll_event() {
            self.peer(tab).recover(&receipt, now);
        }
    }

    pub fn set_as_stranger(&mut self, tab: usize, at: WorldPos, voxel: Voxel) {
        self.write_as_stranger(tab, |it, now| it.must_edit(vec![Edit::set(at, voxel)], now));
    }

    pub fn rename(&mut self, tab: usize, name: &str) {
        self.write(tab, |me, now| me.peer_mut().rename(name, now)).unwrap();
    }

    /// Lets a tab's peer make operations.
    pub fn write<T>(&mut self, tab: usize, write: impl FnOnce(&mut P, Now) -> T) -> T {
        let now = self.now(tab);
        let outcome = write(self.me(tab), now);
        self.tabs[tab].take_receipts();
        outcome
    }

    /// Fills each of these regions with [`noise`](super::noise).
    pub fn build(&mut self, tab: usize, regions: std::ops::Range<i32>) {
        for region in regions {
            let action = super::noise(region, &mut self.random);
            self.edit(tab, action);
        }
    }

    /// Gives a tab's player a place, and so a presence.
    pub fn stand(&mut self, tab: usize, at: WorldPos) {
        let presence = Presence {
            player: self.peer(tab).player(),
            since_unix_ms: tab as u64,
            name: format!("Player {tab}"),
            colour: 0x336699,
            feet: [at.x, at.y, at.z].map(f64::from),
            look: Look::default(),
            is_arriving: false,
            is_following: false,
            pointing: cairn_sync::Pointing {
                target: Some(at),
                selection: Some(cairn_world::Bounds::point(at)),
            },
        };
        self.peer(tab).set_presence(presence);
    }

    /// Moves every wall clock on.
    pub fn age(&mut self, by_ms: u64) {
        self.aged_ms += by_ms;
        self.tabs.iter_mut().for_each(|tab| tab.unix_ms_at_start += by_ms);
    }

    /// What a wall clock that is right says.
    pub fn real_ms(&self) -> u64 {
        UNIX_MS_AT_START + self.aged_ms + self.ms
    }

    pub fn correct_clock(&mut self, tab: usize) {
        let tab = &mut self.tabs[tab];
        (tab.unix_ms_at_start, tab.is_clock_unset) = (UNIX_MS_AT_START + self.aged_ms, false);
    }

    /// Lets over a week pass, and a tab keep its history in another way, and save that.
    pub fn fold_to(&mut self, tab: usize, history: Keeping) {
        self.age(8 * DAY_MS);
        self.peer(tab).set_budgets(Budgets { history, ..Budgets::default() });
        self.run(15_000);
    }

    /// Runs for a while, in which only heartbeats may pass.
    #[track_caller]
    pub fn assert_is_quiet(&mut self) {
        self.network.traffic.clear();
        self.run(PATIENCE_MS);
        let traffic = &self.network.traffic;
        let bytes_max = 200 * PATIENCE_MS as usize / 1000;
        let is_quiet = |sent: &Traffic| sent.is_quiet(PATIENCE_MS) && sent.bytes <= bytes_max;
        assert!(traffic.values().all(is_quiet), "{traffic:?}");
    }

    pub fn step(&mut self) {
        self.ms += STEP_MS;
        while let Some(flight) = self.network.arrival(self.ms) {
            let tab = &mut self.tabs[tab_of(flight.to)];
            if let Some(peer) = tab.peer_mut().filter(|peer| peer.id() == flight.to) {
                peer.handle_frame(flight.from, flight.frame);
                tab.next_turn_ms = 0;
            }
        }
        for tab in &mut self.tabs {
            tab.turn(self.ms, &mut self.network, &mut self.stores[tab.store], &mut self.random);
        }
    }

    pub fn run(&mut self, for_ms: u64) {
        (0..for_ms / STEP_MS).for_each(|_| self.step());
    }

    /// Returns how long it took.
    #[track_caller]
    pub fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) -> u64 {
        let start_ms = self.ms;
        while !is_done(self) {
            assert!(self.ms - start_ms < PATIENCE_MS, "it did not happen within a minute");
            self.step();
        }
        self.ms - start_ms
    }

    /// Runs until these tabs hold one world and all of its history, and have saved both.
    #[track_caller]
    pub fn settle(&mut self, tabs: &[usize]) -> u64 {
        self.run_until(|room| {
            let digest = room.status(tabs[0]).digest;
            tabs.iter().map(|&tab| room.status(tab)).all(|status| {
                status.digest == digest
                    && status.is_synced
                    && status.is_saved
                    && status.history_missing == 0
            })
        })
    }
}
