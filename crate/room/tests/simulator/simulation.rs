//! One run: a room is drawn from the seed, played under faults, healed and checked.

use std::collections::BTreeMap;

use cairn_sync::{Budgets, Keeping, Notice};
use cairn_world::WorldPos;

use crate::checks::{self, WINDOW_MS};
use crate::faults::{Aftermath, Fault};
use crate::ledger::Ledger;
use crate::model::Fate;
use crate::players::{Move, Player};
use crate::support::{Access, Conditions, Room, STEP_MS};

const HEALING_MS_MAX: u64 = 180_000;

/// How often each thing has happened.
pub type Tally = BTreeMap<String, u64>;

pub struct Simulation {
    pub room: Room,
    pub tally: Tally,
    ledger: Ledger,
    players: Vec<Player>,
    /// Until when each tab stays closed.
    away_until_ms: Vec<u64>,
    /// How many operations came before the room was declared complete.
    founding_deeds: usize,
    is_traced: bool,
}

impl Simulation {
    /// Panics if anything goes wrong.
    pub fn run(seed: u64, is_traced: bool) -> Self {
        let room = crate::cast::draw(seed);
        let count = room.tabs.len();
        let mut simulation = Self {
            room,
            tally: Tally::new(),
            ledger: Ledger::new(count),
            players: vec![Player::default(); count],
            away_until_ms: vec![0; count],
            founding_deeds: 0,
            is_traced,
        };
        if is_traced {
            crate::cast::print(&simulation.room);
        }
        simulation.found();
        simulation.play_under_faults();
        simulation.heal();
        simulation.come_to_rest();
        simulation.check();
        simulation
    }

    fn found(&mut self) {
        self.open(0);
        self.play(Move::Found, 0);
        if self.room.random.percent(30) {
            self.play(Move::Import, 0);
        }
        self.founding_deeds = self.ledger.model.deeds.len();
        self.room.peer(0).declare_complete();
        // From a little room to grow, down to more than its peers may take.
        if self.room.random.percent(20) {
            let percent = self.room.random.pick(&[130, 100, 70, 50]);
            self.set_limit(
                self.room.tabs[0].running.as_ref().unwrap().world().clone().size().all * percent
                    / 100,
            );
        }
    }

    fn set_limit(&mut self, world_bytes: u64) {
        self.room.budgets.world_bytes = world_bytes;
        for tab in &mut self.room.tabs {
            let history = tab.keeping.unwrap_or(self.room.budgets.history);
            tab.peer_mut()
                .into_iter()
                .for_each(|it| it.set_budgets(Budgets { history, ..self.room.budgets }));
        }
    }

    fn play_under_faults(&mut self) {
        // With every fault in every run, the harsh ones would mask the subtle ones.
        let random = &mut self.room.random;
        let faults: Vec<_> = Fault::ALL.into_iter().filter(|_| random.percent(50)).collect();
        let (fault_percent, edit_percent) = (random.within(1..8), random.pick(&[2, 8, 25]));
        let count = self.room.tabs.len();
        for _ in 0..random.within(2000..30_000) / STEP_MS {
            let tab = self.room.random.below(count);
            if !self.room.is_open(tab) {
                if self.room.ms >= self.away_until_ms[tab] && self.room.random.percent(count as u64)
                {
                    self.open(tab);
                }
            } else if self.room.random.percent(edit_percent) {
                let kind = Move::draw(&mut self.room.random);
                self.play(kind, tab);
            } else if !faults.is_empty() && self.room.random.percent(fault_percent) {
                let fault = self.room.random.pick(&faults);
                self.inject(fault, tab);
            } else if self.room.random.percent(3) {
                self.check_its_word(tab);
                self.reconnect(tab);
            }
            // These moments are over too soon to be hit by chance.
            for fault in [Fault::SenderLeaves, Fault::BotExits] {
                if faults.contains(&fault) && self.room.is_open(tab) {
                    self.inject(fault, tab);
                }
            }
            self.step();
        }
    }

    fn play(&mut self, kind: Move, tab: usize) {
        let it = &self.room.tabs[tab];
        if it.access == Access::Edit && it.keeping != Some(Keeping::Stored) {
            let outcome = self.players[tab].play(kind, &mut self.room, tab, &mut self.ledger);
            self.note(outcome, tab);
        }
    }

    fn inject(&mut self, fault: Fault, tab: usize) {
        let Some(aftermath) = fault.strike(&mut self.room, tab, &mut self.ledger) else { return };
        self.note(format!("{fault:?}"), tab);
        match aftermath {
            Aftermath::Nothing => {}
            Aftermath::Reopen => self.open(tab),
            Aftermath::StayAway(for_ms) => self.away_until_ms[tab] = self.room.ms + for_ms,
        }
    }

    fn heal(&mut self) {
        self.note("Healed".into(), 0);
        self.room.network.conditions = Conditions { jitter_ms: 30, ..Conditions::GOOD };
        self.room.network.island.clear();
        for store in &mut self.room.stores {
            (store.failure_percent, store.bytes_max) = (0, None);
        }
        let tabs = 0..self.room.tabs.len();
        for tab in tabs.clone() {
            self.room.correct_clock(tab);
            (self.room.tabs[tab].frozen_until_ms, self.room.tabs[tab].slice) = (0, 64);
            if !self.room.is_open(tab) {
                self.open(tab);
            }
            self.reconnect(tab);
        }
        let has_world = |tab| self.room.peer(tab).can_edit() && self.room.peer(tab).is_complete();
        if !tabs.into_iter().any(has_world) {
            self.founding_deeds = 0;
            self.room.peer(0).declare_complete();
        }
        // What a dead peer had sent may still be on its way.
        self.run_a_window();
        self.ledger.take_stock(&self.room);
    }

    fn come_to_rest(&mut self) {
        let mut deadline_ms = self.room.ms + HEALING_MS_MAX;
        loop {
            self.run_a_window();
            let Err(complaint) = checks::is_at_rest(&mut self.room, &self.ledger.model) else {
                return;
            };
            let is_full = |tab| self.room.status(tab).notices.contains(&Notice::MemoryFull);
            if (0..self.players.len()).any(is_full) && !self.tally.contains_key("Overfull") {
                self.talk_while_overfull();
                deadline_ms = self.room.ms + HEALING_MS_MAX;
            }
            assert!(self.room.ms < deadline_ms, "three minutes after healing, {complaint}");
        }
    }

    /// Some peer holds twice what a world may have. Chat must reach all even so, and the rest must
    /// follow when there is memory for it.
    fn talk_while_overfull(&mut self) {
        self.note("Overfull".into(), 0);
        // A new writer, so that no line of its own is lost before it.
        self.inject(Fault::WorkerCrash, 0);
        self.play(Move::Say, 0);
        let said = self.ledger.model.deeds.last_mut().unwrap();
        let id = said.id;
        said.fate = Fate::Kept;
        self.room.run_until(|room| {
            (0..room.tabs.len()).all(|tab| room.peer(tab).seq_reached(id.source) >= id.seq)
        });
        self.set_limit(Budgets::default().world_bytes);
    }

    fn check(&mut self) {
        self.note(if self.ledger.model.is_exact() { "Exact" } else { "Bounded" }.into(), 0);
        if self.room.peer(0).folded() > 0 {
            self.note("Folded".into(), 0);
        }
        for tab in 0..self.room.tabs.len() {
            checks::assert_matches_model(&mut self.room, &self.ledger.model, tab);
        }
        checks::assert_departures_leave_nothing(&mut self.room);
    }

    /// A peer holds what its vector and its completeness say. A damaged record makes that untrue
    /// until the digests have shown it.
    fn check_its_word(&mut self, tab: usize) {
        let (peer, model) = (self.room.peer(tab), &self.ledger.model);
        if !self.ledger.has_damage() {
            model.assert_vector_is_true(peer);
            for deed in &model.deeds[..if peer.is_complete() { self.founding_deeds } else { 0 }] {
                deed.assert_is_in(peer.world(), "a peer is complete too soon");
            }
        }
    }

    fn reconnect(&mut self, tab: usize) {
        for other in self.room.neighbours(tab) {
            self.room.connect(tab, other);
        }
    }

    fn open(&mut self, tab: usize) {
        self.room.open(tab);
        self.room.stand(tab, WorldPos::new(tab as i32 * 100, 0, 0));
        self.players[tab] = Player::default();
        self.ledger.handle_opened(&mut self.room, tab);
        self.check_its_word(tab);
        self.note("Opened".into(), tab);
    }

    fn run_a_window(&mut self) {
        self.room.network.traffic.clear();
        (0..WINDOW_MS / STEP_MS).for_each(|_| self.step());
    }

    fn step(&mut self) {
        self.room.step();
        self.ledger.listen(&self.room);
    }

    fn note(&mut self, what: String, tab: usize) {
        if self.is_traced {
            println!("{:>7} ms  tab {tab}  {what}", self.room.ms);
        }
        *self.tally.entry(what).or_default() += 1;
    }
}
