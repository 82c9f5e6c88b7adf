//! What joining and resting cost, framing included.

use crate::support::Room;
use crate::support::workloads::Scene;

fn join_bytes(build: impl FnOnce(&mut Room)) -> usize {
    let mut room = Room::of_editors(2);
    build(&mut room);
    room.join()
}

#[track_caller]
fn assert_at_most(bytes: usize, limit: usize) {
    assert!(bytes <= limit, "{bytes} bytes, and the limit is {limit}");
}

#[test]
fn an_untouched_world_costs_under_2_kb() {
    let mut room = Room::of_editors(2);
    room.join();
    room.settle(&[0, 1]);
    assert_at_most(room.network.bytes_to(1), 2000);
}

#[test]
fn a_scene_costs_no_more_than_its_target() {
    // The target of 5 KB is the real church's. The town that stands in for it takes under 8.
    let small_limit = if Scene::Church.real().is_some() { 5000 } else { 8000 };
    for (scene, limit) in [(Scene::Study, 45_000), (Scene::Church, small_limit)] {
        assert_at_most(join_bytes(|room| room.place_scene(0, &scene.model(), 0)), limit);
    }
}

#[test]
fn a_scene_with_its_history_costs_under_90_kb() {
    assert_at_most(Room::join_with_history(&Scene::Study.model()), 90_000);
}

#[test]
fn churn_costs_under_100_kb_however_long_it_goes_on() {
    let [short, long] = [300, 1000].map(|actions| join_bytes(|room| room.churn(0, actions)));
    assert_at_most(long, 100_000);
    assert_at_most(long, short + short / 50);
}

#[test]
fn a_past_writer_costs_a_joiner_under_16_bytes() {
    let [one, many] = [1, 1000].map(|writers| join_bytes(|room| room.build_by_writers(writers)));
    assert_at_most(many - one, 16 * 999);
}

#[test]
fn a_rejoin_after_ten_edits_costs_under_4_kb_in_a_large_and_old_world() {
    assert_at_most(Room::rejoin_after_ten_edits(), 4000);
}

#[test]
fn an_idle_connection_costs_under_1_kb_a_second() {
    assert_at_most(Room::idle_bytes_a_second(), 1000);
}
