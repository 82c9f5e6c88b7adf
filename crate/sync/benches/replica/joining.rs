//! What a join costs, and how that grows.

use cairn_sync::{Peer, PeerId, Player, Section};

use crate::HEAP;
use crate::measure::{median, milliseconds, report};
use crate::support::Room;
use crate::support::workloads::Scene;

const ROUNDS: usize = 15;

/// Tab 1 joins tab 0 in a new browser, several times over. Then it gets the history and reloads.
fn measure(name: &str, build: impl Fn(&mut Room)) {
    let mut room = Room::of_editors(2);
    build(&mut room);
    room.run(15_000);
    let (mut bytes, mut times) = (0, Vec::new());
    for _ in 0..ROUNDS {
        room.close(1);
        room.edges.clear();
        room.stores[1].wipe();
        room.open(1);
        let (ms, received) = milliseconds(|| room.join());
        times.push(ms);
        bytes = received;
    }
    report(&format!("{name}.joinBytes"), bytes);
    report(&format!("{name}.joinMs"), median(times));

    room.settle(&[0, 1]);
    let now = room.now(0);
    let reload = |_| {
        let mut peer = Peer::new(PeerId(9), &room.link, &Player::new([9; 32]), [9; 32]);
        let (ms, status) = milliseconds(|| {
            let state = room.stores[0].section(Section::State);
            state.for_each(|(key, bytes)| peer.load(key, bytes).unwrap());
            peer.status(now)
        });
        assert!(status.is_complete);
        ms
    };
    report(&format!("{name}.reloadMs"), median((0..ROUNDS).map(reload).collect()));

    let before = HEAP.current_usage();
    room.tabs[1].peer = None;
    report(&format!("{name}.memoryBytes"), before - HEAP.current_usage());
}

pub fn scenes() {
    measure("untouched", |_| {});
    for scene in [Scene::Study, Scene::Church] {
        measure(scene.name(), |room| room.place_scene(0, &scene.model(), 0));
    }
    measure("churn", |room| room.churn(0, 1000));
    report("rejoinBytes", Room::rejoin_after_ten_edits());
    report("idleBytesASecond", Room::idle_bytes_a_second());
    report("redundancy.mesh", Room::redundancy(|_, _| true));
    report("redundancy.ring", Room::redundancy(|a, b| b - a == 1 || b - a == 15));
}

pub fn scale() {
    let study = Scene::Study.model();
    for (name, copies) in [("oneStudy", 1), ("tenStudies", 10)] {
        measure(name, |room| (0..copies).for_each(|copy| room.place_scene(0, &study, copy)));
    }
    for (name, actions) in [("oneChurn", 1000), ("tenChurns", 10_000)] {
        measure(name, |room| room.churn(0, actions));
    }
    for (name, writers) in [("oneWriter", 1), ("thousandWriters", 1000)] {
        measure(name, |room| {
            room.place_scene(0, &study, 0);
            room.build_by_writers(writers);
        });
    }
}
