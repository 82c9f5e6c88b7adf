//! What a join costs, and how that grows.

use cairn_sync::{Peer, PeerId, Player, Section};

use crate::HEAP;
use crate::measure::{median, milliseconds, report};
use crate::support::workloads::Scene;
use crate::support::{Access, Room};

const ROUNDS: usize = 15;

/// Tab 0 has a world, and tab 1 joins it again and again.
struct Trial {
    name: &'static str,
    room: Room,
}

impl Trial {
    fn new(name: &'static str, build: impl FnOnce(&mut Room)) -> Self {
        let mut room = Room::owned(0);
        room.add(Access::Edit);
        build(&mut room);
        room.run(15_000);
        Self { name, room }
    }

    /// In a new browser. Gives the time and the bytes.
    fn join(&mut self) -> (f64, usize) {
        let room = &mut self.room;
        room.close(1);
        room.edges.clear();
        room.stores[1].wipe();
        room.open(1);
        milliseconds(|| room.join())
    }

    fn reload_ms(&mut self) -> f64 {
        let (now, room) = (self.room.now(0), &self.room);
        let mut peer = Peer::new(PeerId(9), &room.link, &Player::new([9; 32]), [9; 32]);
        let (ms, status) = milliseconds(|| {
            let state = room.stores[0].section(Section::State);
            state.for_each(|(key, bytes)| peer.load(key, bytes).unwrap());
            peer.status(now)
        });
        assert!(status.is_complete);
        ms
    }

    /// Of the joiner, once it has the history too.
    fn memory_bytes(&mut self) -> usize {
        self.room.settle(&[0, 1]);
        let before = HEAP.current_usage();
        self.room.tabs[1].running = None;
        before - HEAP.current_usage()
    }
}

/// In turns, so that a busy moment slows all alike.
fn measure<const N: usize>(mut trials: [Trial; N]) {
    let joins: Vec<_> = (0..ROUNDS).map(|_| trials.each_mut().map(Trial::join)).collect();
    let reloads: Vec<_> = (0..ROUNDS).map(|_| trials.each_mut().map(Trial::reload_ms)).collect();
    for (index, trial) in trials.iter_mut().enumerate() {
        let (times, bytes): (_, Vec<_>) = joins.iter().map(|round| round[index]).unzip();
        let name = trial.name;
        report(&format!("{name}.joinBytes"), bytes[ROUNDS - 1]);
        report(&format!("{name}.joinMs"), median(times));
        report(
            &format!("{name}.reloadMs"),
            median(reloads.iter().map(|round| round[index]).collect()),
        );
        report(&format!("{name}.memoryBytes"), trial.memory_bytes());
    }
}

pub fn scenes() {
    let [study, church] = [Scene::Study, Scene::Church]
        .map(|scene| Trial::new(scene.name(), |room| room.place_scene(0, &scene.model(), 0)));
    let churn = Trial::new("churn", |room| room.churn(0, 1000));
    measure([Trial::new("untouched", |_| {}), study, church, churn]);
    report("study.joinWithHistoryBytes", Room::join_with_history(&Scene::Study.model()));
    report("rejoinBytes", Room::rejoin_after_ten_edits());
    report("idleBytesASecond", Room::idle_bytes_a_second());
    report("redundancy.mesh", Room::redundancy(|_, _| true));
    report("redundancy.ring", Room::redundancy(|a, b| b - a == 1 || b - a == 15));
}

pub fn scale() {
    let study = Scene::Study.model();
    measure([("oneStudy", 1), ("tenStudies", 10)].map(|(name, copies)| {
        Trial::new(name, |room| {
            (0..copies).for_each(|copy| room.place_scene(0, &study, copy));
            // This forces a checkpoint, which only the larger world would have had.
            room.stores[0].wipe();
        })
    }));
    measure(
        [("oneChurn", 1000), ("tenChurns", 10_000)]
            .map(|(name, actions)| Trial::new(name, |room| room.churn(0, actions))),
    );
    measure([("oneWriter", 1), ("thousandWriters", 1000)].map(|(name, writers)| {
        Trial::new(name, |room| {
            room.place_scene(0, &study, 0);
            room.build_by_writers(writers);
        })
    }));
}
