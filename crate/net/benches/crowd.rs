//! A room of 200 in virtual time, as a JSON line. Half leave one room and half vanish
//! from another, and each other figure is the worse of the two.
//!
//! `cargo bench -p cairn-net --bench crowd`

#![expect(dead_code, reason = "the tests use the rest")]

#[path = "../tests/support/app.rs"]
mod app;
#[path = "../tests/crowd/room.rs"]
mod room;
#[path = "../tests/crowd/workloads.rs"]
mod workloads;

use std::collections::BTreeMap;

use self::room::{Guest, Room};
use self::workloads::{crowd, halve, presence_rate, rush, spread};

type Way = (&'static str, fn(&mut Room, cairn_sync::PeerId));

fn measure(seed: u8, (way, go): Way) -> [(&'static str, f64); 8] {
    let mut room = crowd(seed, 200, |_| Guest::default());
    let ids = room.ids();
    let connections = ids.iter().map(|&id| room.routes(id).len()).sum::<usize>();
    let spread = spread(&mut room, &ids[..20], 25);
    let presence = presence_rate(&mut room);
    let most = |room: &Room| room.members.values().map(|it| it.connections_max).max().unwrap_or(0);
    let (most_before, mended_ms) = (most(&room), halve(&mut room, go));
    [
        ("meanConnections", connections as f64 / 200.0),
        ("mostConnections", most_before.max(most(&room)) as f64),
        ("medianMs", spread.percentile_ms(50) as f64),
        ("p99Ms", spread.percentile_ms(99) as f64),
        ("receipts", spread.receipts),
        ("presenceBytes", presence as f64),
        (way, mended_ms as f64),
        ("copies", rush(seed)),
    ]
}

fn main() {
    let ways: [Way; 2] = [("leaveMs", Room::leave), ("vanishMs", Room::vanish)];
    let runs = [(21, ways[0]), (22, ways[1])]
        .map(|(seed, way)| std::thread::spawn(move || measure(seed, way)));
    let mut worst = BTreeMap::new();
    for (name, value) in runs.into_iter().flat_map(|run| run.join().expect("the room has settled"))
    {
        let known = worst.entry(format!("crowd.{name}")).or_insert(value);
        *known = value.max(*known);
    }
    println!("{}", serde_json::json!(worst));
}
