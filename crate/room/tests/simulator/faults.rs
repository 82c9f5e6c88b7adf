//! What goes wrong.

use crate::ledger::Ledger;
use crate::support::{Conditions, DAY_MS, Random, Room};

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
    /// A tab closes for much of the run, and up to a year passes.
    LongAbsence,
    /// A bot goes as soon as it is told that its edits are delivered.
    BotExits,
}

/// What becomes of the tab that was struck.
pub enum Aftermath {
    Nothing,
    Reopen,
    StayAway(u64),
}

impl Fault {
    pub const ALL: [Self; 15] = [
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
        Self::LongAbsence,
        Self::BotExits,
    ];

    /// Strikes an open tab. `None` if it cannot just now.
    pub fn strike(self, room: &mut Room, tab: usize, ledger: &mut Ledger) -> Option<Aftermath> {
        let (random, store) = (&mut room.random, room.tabs[tab].store);
        match self {
            Self::Weather => room.network.conditions = weather(random),
            Self::Partition => {
                let percent = random.pick(&[0, 20, 50]);
                room.network.island =
                    (0..room.tabs.len()).filter(|_| random.percent(percent)).collect();
            }
            Self::Disconnect => {
                let neighbours = room.neighbours(tab);
                let other = room.random.pick(&neighbours);
                room.tell_gone(tab, other);
                if room.random.percent(50) {
                    room.tell_gone(other, tab);
                }
            }
            Self::WorkerCrash => {
                interrupt_save(room, tab);
                return Some(Aftermath::Reopen);
            }
            Self::PageCrash => crash(room, tab, ledger),
            Self::TornWrite => {
                let is_current = room.tabs[tab].known_wipes == room.stores[store].wipes;
                let saving = room.tabs[tab].saving.take_if(|_| is_current);
                let (mut batch, _) = saving.filter(|(batch, _)| !batch.put.is_empty())?;
                let torn = random.below(batch.put.len());
                let (_, bytes) = &mut batch.put[torn];
                bytes.truncate(random.below(bytes.len().max(1)));
                if room.stores[store].commit(&batch) {
                    ledger.handle_damaged(store);
                }
                crash(room, tab, ledger);
            }
            Self::FailingSaves => room.stores[store].failure_percent = random.pick(&[0, 30, 100]),
            Self::FullStore => {
                let store = &mut room.stores[store];
                store.bytes_max = Some(store.bytes() * random.pick(&[9, 10, 12]) / 10);
            }
            Self::WeekPasses => room.age(8 * DAY_MS),
            Self::Wipe => {
                room.stores[store].wipe();
                ledger.handle_wiped(store);
            }
            Self::Freeze => room.tabs[tab].frozen_until_ms = room.ms + random.within(0..25_000),
            Self::WrongClock => {
                room.tabs[tab].is_clock_unset = random.percent(30);
                let clock = &mut room.tabs[tab].unix_ms_at_start;
                let (behind, ahead) = (*clock - *clock / 2000, *clock + DAY_MS);
                *clock = random.pick(&[*clock / 2, behind, ahead, *clock + 9999 * DAY_MS]);
            }
            Self::SenderLeaves => {
                let progress = room.status(tab).progress;
                if progress.is_none_or(|progress| progress.done == 0) {
                    return None;
                }
                for sender in room.neighbours(tab) {
                    crash(room, sender, ledger);
                }
            }
            Self::LongAbsence => {
                let (for_ms, days) = (random.within(5000..30_000), random.pick(&[0, 1, 40, 365]));
                crash(room, tab, ledger);
                room.age(days * DAY_MS + 3_600_000);
                return Some(Aftermath::StayAway(for_ms));
            }
            Self::BotExits => {
                let has_written = ledger.model.deeds.iter().any(|deed| deed.holder == Some(tab));
                if !(room.tabs[tab].is_storeless
                    && has_written
                    && room.peer(tab).undelivered() == 0)
                {
                    return None;
                }
                crash(room, tab, ledger);
            }
        }
        Some(Aftermath::Nothing)
    }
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

fn crash(room: &mut Room, tab: usize, ledger: &mut Ledger) {
    interrupt_save(room, tab);
    room.close(tab);
    let loses_receipts = room.random.percent(30);
    if loses_receipts {
        room.tabs[tab].receipts.clear();
    }
    ledger.handle_closed(tab, loses_receipts);
}

/// A batch under way is committed unheard, or lost.
fn interrupt_save(room: &mut Room, tab: usize) {
    let tab = &mut room.tabs[tab];
    let store = &mut room.stores[tab.store];
    let is_committed = room.random.percent(50) && tab.known_wipes == store.wipes;
    if let Some((batch, _)) = tab.saving.take().filter(|_| is_committed) {
        store.commit(&batch);
    }
}
