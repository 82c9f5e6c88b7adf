//! What is done to a crowd and measured, by the tests and by the benchmark alike.

use cairn_sync::{Peer, PeerId, Source};
use cairn_world::{Edit, Kind, Voxel, WorldPos};

use crate::app::at;
use crate::room::{Guest, Room, STEP_MS};

/// So many players, once all see each other and have let go of what they can spare.
pub fn crowd(seed: u8, count: usize, guest: impl Fn(usize) -> Guest) -> Room {
    let mut room = Room::new(seed);
    room.fill(count - 1, guest);
    room.run_until(60_000, |room| room.is_whole());
    room.run(10_000);
    room
}

pub fn build(room: &mut Room, id: PeerId) {
    let [x, z] = [0; 2].map(|_| (room.random.number() % 1000) as i32);
    let (now, edit) =
        (at(room.now_ms), Edit::set(WorldPos::new(x, 0, z), Voxel::new(Kind::Matte, 1)));
    room.peer(id).edit(vec![edit], now).unwrap();
}

pub struct Spread {
    /// For each edit, until the last peer had it, in order.
    pub times_ms: Vec<u64>,
    /// How often an edit came to a peer, on average.
    pub receipts: f64,
}

impl Spread {
    pub fn percentile_ms(&self, percent: usize) -> u64 {
        self.times_ms[(self.times_ms.len() * percent).div_ceil(100) - 1]
    }
}

/// Has each editor set a voxel about twice a second, so many times.
pub fn spread(room: &mut Room, editors: &[PeerId], edits_each: usize) -> Spread {
    let received = |room: &mut Room| {
        room.ids().into_iter().map(|id| room.status(id).operations_received).sum::<u64>()
    };
    let (before, deadline_ms) = (received(room), room.now_ms + 60_000);
    let (mut left, mut under_way, mut times_ms) = (vec![edits_each; editors.len()], vec![], vec![]);
    while times_ms.len() < editors.len() * edits_each {
        assert!(room.now_ms < deadline_ms, "some edits have not reached everyone");
        for (&id, left) in editors.iter().zip(&mut left).filter(|(_, left)| **left > 0) {
            if room.random.number().is_multiple_of(500 / STEP_MS) {
                build(room, id);
                let source = Source::world(room.peer(id).run_id());
                under_way.push((source, room.peer(id).seq_reached(source), room.now_ms));
                *left -= 1;
            }
        }
        room.step();
        let is_everywhere =
            |it: &mut (_, u64, _)| room.peers().all(|peer| peer.seq_reached(it.0) >= it.1);
        times_ms
            .extend(under_way.extract_if(.., is_everywhere).map(|it| room.now_ms - STEP_MS - it.2));
    }
    // Copies that were asked for needlessly come late.
    room.run(2000);
    times_ms.sort_unstable();
    let needed = times_ms.len() * (room.members.len() - 1);
    Spread { receipts: (received(room) - before) as f64 / needed as f64, times_ms }
}

/// The most bytes a second that any peer receives while all run about, heartbeats included.
pub fn presence_rate(room: &mut Room) -> u64 {
    room.are_moving = true;
    room.run(2000);
    room.members.values_mut().for_each(|it| it.bytes_received = 0);
    room.run(4000);
    room.members.values().map(|it| it.bytes_received / 4).max().unwrap()
}

/// Has every other peer go at once. Gives the time from which all who are left see each other, and
/// have an edit that each of ten made at that very moment.
pub fn halve(room: &mut Room, go: fn(&mut Room, PeerId)) -> u64 {
    room.ids().into_iter().step_by(2).for_each(|id| go(room, id));
    let authors = &room.ids()[..10];
    authors.iter().for_each(|&id| build(room, id));
    let source = |room: &mut Room, id| Source::world(room.peer(id).run_id());
    let sources: Vec<_> = authors.iter().map(|&id| source(room, id)).collect();
    let (start_ms, mut whole_ms) = (room.now_ms, 0);
    // Long enough for every time-out to have had its say.
    while room.now_ms - start_ms < 16_000 {
        let is_level = |&it: &Source| {
            room.peers().map(|peer| peer.seq_reached(it)).is_sorted_by(|a, b| a == b)
        };
        let sees_all = |peer: &Peer| {
            peer.others().filter(|it| room.members.contains_key(&it.0)).count() + 1
                == room.members.len()
        };
        let is_one = room.peers().all(sees_all) && sources.iter().all(is_level);
        room.run(100);
        whole_ms = if is_one { whole_ms } else { room.now_ms - start_ms };
    }
    assert!(room.is_whole(), "some who have gone are still shown");
    whole_ms
}

/// A hundred come within ten seconds, to one who has a world. Gives the bytes that it sends until all
/// have that and its history, as a multiple of what it sends to a newcomer who comes alone.
pub fn rush(seed: u8) -> f64 {
    let sent = |count| {
        let mut room = Room::new(seed);
        let (owner, now) = (room.owner, at(0));
        // Noise, so that the world outweighs all else that is said.
        let writes = (0..200_000).map(|it| {
            let colour = room.random.number() as u32 & 0xff_ffff;
            (WorldPos::new(it % 100, it / 10_000, it / 100 % 100), Voxel::new(Kind::Matte, colour))
        });
        let edits = Edit::writes(writes.collect()).unwrap();
        room.peer(owner).edit(edits, now).unwrap();
        room.fill(count, |_| Guest::default());
        room.run_until(120_000, |room| {
            room.peers().all(|it| it.is_complete() && it.missing() == 0)
        });
        room.members[&owner].bytes_sent as f64
    };
    sent(100) / sent(1)
}
