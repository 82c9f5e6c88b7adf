//! With 16 peers all editing, little arrives twice.

use crate::support::Room;

fn assert_is_frugal(are_connected: impl Fn(usize, usize) -> bool) {
    let times = Room::redundancy(are_connected);
    assert!((1.0..=1.3).contains(&times), "{times}");
}

#[test]
fn in_a_full_mesh() {
    assert_is_frugal(|_, _| true);
}

#[test]
fn in_a_ring() {
    assert_is_frugal(|a, b| b - a == 1 || b - a == 15);
}

#[test]
fn with_half_of_the_connections() {
    assert_is_frugal(|a, b| (a + b) % 2 == 1);
}
