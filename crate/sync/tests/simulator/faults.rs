//! What goes wrong.

use crate::simulation::Simulation;
use crate::support::{Conditions, DAY_MS, Random};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    /// The network gets another delay, loss and duplication.
    Weather,
    Partition,
    /// Both ends of a connection hear of its end, or only one.
    Disconnect,
    /// The worker dies. The page keeps its id and its receipts, and neighbours are not told.
    WorkerCrash,
    /// The page dies, with or without its receipts.
    PageCrash,
    /// The page dies, and one record of the batch that it was writing is cut short.
    TornWrite,
    FailingSaves,
    /// The store takes no more than it holds now, or a little less.
    FullStore,
    /// All edits so far become old enough to fold.
    WeekPasses,
    Wipe,
    /// A tab stands still while others use its store.
    Freeze,
    WrongClock,
    /// All neighbours of a peer that is getting a snapshot go.
    SenderLeaves,
}

impl Fault {
    pub const ALL: [Self; 13] = [
        Self::Weather,
        Self::Partition,
        Self::Disconnect,
        Self::WorkerCrash,
        Self::PageCrash,
        Self::TornWrite,
        Self::FailingSaves,
        Self::FullStore,
        Self::WeekPasses,
        Self::Wipe,
        Self::Freeze,
        Self::WrongClock,
        Self::SenderLeaves,
    ];
}

fn weather(random: &mut Random) -> Conditions {
    Conditions {
        delay_ms: random.pick(&[0, 20, 150, 900]),
        jitter_ms: random.pick(&[0, 50, 600, 3000]),
        bytes_per_ms: random.pick(&[20, 200, 5000]),
        loss_percent: random.pick(&[0, 2, 10, 40]),
        duplicate_percent: random.pick(&[0, 5, 30]),
    }
}

impl Simulation {
    /// Lets a fault strike an open tab, if it can just now.
    pub fn inject(&mut self, fault: Fault, tab: usize) {
        let room = &mut self.room;
        let (random, store) = (&mut room.random, room.tabs[tab].store);
        match fault {
            Fault::Weather => room.network.conditions = weather(random),
            Fault::Partition => {
                let percent = random.pick(&[0, 20, 50]);
                room.network.island =
                    (0..room.tabs.len()).filter(|_| random.percent(percent)).collect();
            }
            Fault::Disconnect => {
                let neighbours = room.neighbours(tab);
                let other = room.random.pick(&neighbours);
                room.tell_gone(tab, other);
                if room.random.percent(50) {
                    room.tell_gone(other, tab);
                }
            }
            Fault::WorkerCrash => {
                self.interrupt_save(tab);
                self.open(tab);
            }
            Fault::PageCrash => self.crash(tab),
            Fault::TornWrite => {
                let is_current = room.tabs[tab].known_wipes == room.stores[store].wipes;
                let saving = room.tabs[tab].saving.take_if(|_| is_current);
                let Some((mut batch, _)) = saving else { return };
                let torn = random.below(batch.put.len());
                let (_, bytes) = &mut batch.put[torn];
                bytes.truncate(random.below(bytes.len().max(1)));
                if room.stores[store].commit(&batch) {
                    self.note_damage(store);
                }
                self.crash(tab);
            }
            Fault::FailingSaves => room.stores[store].failure_percent = random.pick(&[0, 30, 100]),
            Fault::FullStore => {
                let store = &mut room.stores[store];
                store.bytes_max = Some(store.bytes() * random.pick(&[9, 10, 12]) / 10);
            }
            Fault::WeekPasses => room.age(8 * DAY_MS),
            Fault::Wipe => {
                room.stores[store].wipe();
                self.distrust(store);
            }
            Fault::Freeze => room.tabs[tab].frozen_until_ms = room.ms + random.within(0..25_000),
            Fault::WrongClock => {
                room.tabs[tab].is_clock_unset = random.percent(30);
                let clock = &mut room.tabs[tab].unix_ms_at_start;
                *clock = random.pick(&[*clock / 2, *clock + 8 * DAY_MS, *clock + 9999 * DAY_MS]);
            }
            Fault::SenderLeaves => {
                let progress = room.status(tab).progress;
                if progress.is_none_or(|progress| progress.done == 0) {
                    return;
                }
                for sender in room.neighbours(tab) {
                    self.crash(sender);
                }
            }
        }
        self.note(format!("{fault:?}"), tab);
    }

    fn crash(&mut self, tab: usize) {
        self.interrupt_save(tab);
        self.room.close(tab);
        let loses_receipts = self.room.random.percent(30);
        if loses_receipts {
            self.room.tabs[tab].receipts.clear();
        }
        for action in &mut self.model.actions {
            action.holder.take_if(|&mut holder| holder == tab);
            action.receipt.take_if(|&mut keeper| keeper == tab && loses_receipts);
        }
    }

    /// A batch under way is committed unheard, or lost.
    fn interrupt_save(&mut self, tab: usize) {
        let tab = &mut self.room.tabs[tab];
        let store = &mut self.room.stores[tab.store];
        let is_committed = self.room.random.percent(50) && tab.known_wipes == store.wipes;
        if let Some((batch, _)) = tab.saving.take().filter(|_| is_committed) {
            store.commit(&batch);
        }
    }

    /// A saved edit is both in the state and in the history, so it must outlive one bad record.
    fn note_damage(&mut self, store: usize) {
        if !self.damaged.insert(store) {
            self.distrust(store);
        }
    }

    fn distrust(&mut self, store: usize) {
        for action in &mut self.model.actions {
            action.saved.take_if(|&mut saved| saved == store);
        }
    }
}
