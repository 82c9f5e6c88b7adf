//! An honest peer, and an altered editor that is connected to it.

use std::collections::BTreeMap;

use cairn_world::{Edit, Ground, Voxel, WorldPos};

use crate::{Batch, Link, Now, Peer, PeerId, Player, Via};

pub(super) const NOW: Now = Now { ms: 0, unix_ms: 1_800_000_000_000 };

pub(super) fn player(number: u8) -> Player {
    Player::new([number; 32])
}

/// The altered peer owns the room, so it may do the most.
pub(super) fn link() -> Link {
    Link::found(&player(2), [7; 16], Ground::VOID)
}

pub(super) fn peer(number: u8) -> Peer {
    Peer::new(PeerId(number.into()), &link(), &player(number), [number; 32])
}

pub(super) struct Pair {
    pub honest: Peer,
    pub altered: Peer,
    now: Now,
}

impl Pair {
    /// Each has an edit from the other, so certificates are known.
    pub fn new() -> Self {
        let mut pair = Self { honest: peer(1), altered: peer(2), now: NOW };
        pair.honest.declare_complete();
        pair.honest.handle_connected(pair.altered.id(), Via::Tab, NOW);
        pair.altered.handle_connected(pair.honest.id(), Via::Tab, NOW);
        pair.exchange(5);
        assert_eq!(pair.honest.present().len(), 1, "each has let the other in");
        for peer in [&mut pair.honest, &mut pair.altered] {
            let action = vec![Edit::set(WorldPos::default(), Voxel::AIR)];
            peer.edit(action, NOW).expect("the edit is valid");
        }
        pair.exchange(1);
        pair
    }

    fn exchange(&mut self, rounds: usize) {
        for _ in 0..rounds {
            carry(&mut self.altered, &mut self.honest, self.now);
            carry(&mut self.honest, &mut self.altered, self.now);
            self.now.ms += 200;
        }
    }

    /// Lets the honest peer act on what it was told. Whatever it took, it must have stored.
    pub fn finish(mut self) {
        self.exchange(4);
        let Self { mut honest, now, .. } = self;
        while honest.work(now) {}
        let Batch { put, .. } = honest.poll_batch(now).expect("it has yet to save its edit");
        let mut reloaded = peer(3);
        for (key, bytes) in put.into_iter().collect::<BTreeMap<_, _>>() {
            reloaded.load(key, &bytes).expect("it is our own version");
        }
        let status = reloaded.status(now);
        assert_eq!((status.damaged_records, status.digest), (0, honest.status(now).digest));
    }
}

fn carry(from: &mut Peer, to: &mut Peer, now: Now) {
    while from.work(now) {}
    from.handle_tick(now);
    while let Some(transmit) = from.poll_transmit(now) {
        to.handle_frame(from.id(), transmit.frame);
    }
}
