//! With 16 peers all editing, little arrives twice.

use crate::support::{RED, Room, in_region};

const PEERS: usize = 16;
const EDITS_EACH: usize = 40;

fn assert_is_frugal(name: &str, are_connected: impl Fn(usize, usize) -> bool) {
    let tabs: Vec<_> = (0..PEERS).collect();
    let mut room = Room::of_editors(PEERS);
    room.network.conditions.jitter_ms = 60;
    for a in 0..PEERS {
        (a + 1..PEERS).filter(|&b| are_connected(a, b)).for_each(|b| room.connect(a, b));
    }
    room.settle(&tabs);
    for edit in 0..PEERS * EDITS_EACH {
        room.set(edit % PEERS, in_region(edit as i32 % 50), RED);
        room.step();
    }
    room.settle(&tabs);

    let most = tabs.iter().map(|&tab| room.status(tab).operations_received).max().unwrap();
    let times = most as f64 / ((PEERS - 1) * EDITS_EACH) as f64;
    println!("{name}: each operation is received {times:.2} times, by the worst-off peer");
    assert!((1.0..=1.3).contains(&times), "{times}");
}

#[test]
fn in_a_full_mesh() {
    assert_is_frugal("full mesh", |_, _| true);
}

#[test]
fn in_a_ring() {
    assert_is_frugal("ring", |a, b| b - a == 1 || b - a == PEERS - 1);
}

#[test]
fn with_half_of_the_connections() {
    assert_is_frugal("half mesh", |a, b| (a + b) % 2 == 1);
}
