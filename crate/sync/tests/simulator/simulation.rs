//! One run: a room is drawn from the seed, played under faults, healed and checked.

use std::collections::{BTreeMap, BTreeSet};

use cairn_world::WorldPos;

use crate::faults::Fault;
use crate::model::Model;
use crate::support::{Access, Conditions, Room, STEP_MS};

/// Presence crosses every connection, so only this many tabs have one, or it is all that runs.
pub const PRESENT_TABS: usize = 3;

/// How often each thing has happened.
pub type Tally = BTreeMap<String, u64>;

pub struct Simulation {
    pub room: Room,
    pub model: Model,
    /// How many operations each tab's running peer has made.
    pub written: Vec<u64>,
    /// Stores in which a record has been damaged.
    pub damaged: BTreeSet<usize>,
    /// How many actions came before the room was declared complete.
    pub founding_actions: usize,
    pub tally: Tally,
    is_traced: bool,
}

impl Simulation {
    /// Panics if the protocol goes wrong.
    pub fn run(seed: u64, is_traced: bool) -> Self {
        let mut simulation = Self::draw(seed, is_traced);
        simulation.play_under_faults();
        simulation.heal();
        simulation.check_healed();
        simulation
    }

    fn draw(seed: u64, is_traced: bool) -> Self {
        let mut room = Room::new(seed);
        let count = match room.random.below(100) {
            0..85 => room.random.within(2..7),
            85..98 => room.random.within(7..17),
            _ => room.random.within(17..65),
        } as usize;
        let mut editors = vec![room.add(Access::Edit)];
        for _ in 1..count {
            let access = if room.random.percent(20) { Access::View } else { Access::Edit };
            let twin = &room.tabs[room.random.below(room.tabs.len())];
            let tab = match twin.access == access && room.random.percent(40) {
                true => room.add_on(twin.store, access),
                false => room.add(access),
            };
            // A tree through editors, from a chain to a star, keeps the room in one piece.
            let parents = [editors[0], editors[editors.len() - 1], room.random.pick(&editors)];
            room.edges.insert((parents[(seed % 3) as usize], tab));
            editors.extend((access == Access::Edit).then_some(tab));
        }
        for _ in 0..room.random.pick(&[0, count / 2, 3 * count]) {
            let (a, b) = (room.random.below(count), room.random.below(count));
            room.edges.extend((a != b).then_some((a.min(b), a.max(b))));
        }
        room.budgets.history_bytes = room.random.pick(&[500, 5000, room.budgets.history_bytes]);
        for tab in 0..count {
            room.tabs[tab].slice = room.random.pick(&[1, 4, 64]);
            room.close(tab);
        }
        Self {
            room,
            model: Model::default(),
            written: vec![0; count],
            damaged: BTreeSet::new(),
            founding_actions: 0,
            tally: Tally::new(),
            is_traced,
        }
    }

    fn play_under_faults(&mut self) {
        self.open(0);
        self.found(0);
        self.founding_actions = self.model.actions.len();
        self.room.peer(0).declare_complete();

        // With every fault in every run, the harsh ones would mask the subtle ones.
        let random = &mut self.room.random;
        let faults: Vec<_> = Fault::ALL.into_iter().filter(|_| random.percent(50)).collect();
        let (fault_percent, edit_percent) = (random.within(1..8), random.pick(&[2, 8, 25]));
        let count = self.room.tabs.len();
        for _ in 0..random.within(2000..30_000) / STEP_MS {
            let tab = self.room.random.below(count);
            if !self.room.is_open(tab) {
                if self.room.random.percent(count as u64) {
                    self.open(tab);
                }
            } else if self.room.random.percent(edit_percent) {
                self.play(tab);
            } else if !faults.is_empty() && self.room.random.percent(fault_percent) {
                let fault = self.room.random.pick(&faults);
                self.inject(fault, tab);
            } else if self.room.random.percent(3) {
                self.check_claims(tab);
                self.reconnect(tab);
            }
            // A snapshot is over too soon to be hit by chance.
            if faults.contains(&Fault::SenderLeaves) && self.room.is_open(tab) {
                self.inject(Fault::SenderLeaves, tab);
            }
            self.step();
        }
    }

    fn heal(&mut self) {
        self.note("Healed".into(), 0);
        self.room.network.conditions = Conditions { jitter_ms: 30, ..Conditions::GOOD };
        self.room.network.island.clear();
        for store in &mut self.room.stores {
            (store.failure_percent, store.bytes_max) = (0, None);
        }
        for tab in 0..self.room.tabs.len() {
            self.room.tabs[tab].correct_clock();
            (self.room.tabs[tab].frozen_until_ms, self.room.tabs[tab].slice) = (0, 64);
            if !self.room.is_open(tab) {
                self.open(tab);
            }
            self.reconnect(tab);
        }
        if !self.editors().into_iter().any(|tab| self.room.peer(tab).is_complete()) {
            self.founding_actions = 0;
            self.room.peer(0).declare_complete();
        }
    }

    pub fn editors(&self) -> Vec<usize> {
        let tabs = &self.room.tabs;
        (0..tabs.len()).filter(|&tab| tabs[tab].access == Access::Edit).collect()
    }

    fn reconnect(&mut self, tab: usize) {
        for other in self.room.neighbours(tab) {
            self.room.connect(tab, other);
        }
    }

    pub fn open(&mut self, tab: usize) {
        self.room.open(tab);
        self.written[tab] = 0;
        if tab < PRESENT_TABS {
            self.room.stand(tab, WorldPos::new(tab as i32 * 100, 0, 0));
        }
        let store = self.room.tabs[tab].store;
        for action in &mut self.model.actions {
            action.holder.take_if(|&mut holder| holder == tab);
            if action.receipt == Some(tab) {
                action.holder = Some(tab);
                action.assert_is_in(self.room.peer(tab).world(), "a receipt was not recovered");
            }
            if action.saved == Some(store) {
                action.assert_is_in(self.room.peer(tab).world(), "a saved edit did not load");
            }
        }
        self.check_claims(tab);
        self.note("Opened".into(), tab);
    }

    /// Advances the room, and takes each peer at its word on what is saved.
    pub fn step(&mut self) {
        self.room.step();
        for action in &mut self.model.actions {
            let Some(holder) = action.holder else { continue };
            let tab = &self.room.tabs[holder];
            let is_released = action.receipt.take_if(|_| tab.receipts.is_empty()).is_some();
            // After a wipe it is saved again. After damage the peer cannot know that it should be.
            let is_still_saved = !self.damaged.contains(&tab.store)
                && tab.peer.as_ref().is_some_and(|peer| peer.is_saved());
            let knows_of_wipes = tab.known_wipes == self.room.stores[tab.store].wipes;
            if knows_of_wipes && (is_released || is_still_saved) {
                action.saved = Some(tab.store);
            }
        }
    }

    pub fn note(&mut self, what: String, tab: usize) {
        if self.is_traced {
            println!("{:>7} ms  tab {tab}  {what}", self.room.ms);
        }
        *self.tally.entry(what).or_default() += 1;
    }
}
