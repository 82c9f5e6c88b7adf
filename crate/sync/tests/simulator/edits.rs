//! What the players do.

use cairn_sync::NamedPlace;
use cairn_world::physics::Look;
use cairn_world::{Bounds, Edit, Kind, Voxel, WorldPos};

use crate::simulation::Simulation;
use crate::support::{Access, BLUE, RED, Random};

/// Most edits fall this near to the origin, where eight regions meet, so that they collide.
const ARENA: u64 = 5;
const FAR: u64 = 400;

fn place(random: &mut Random, reach: u64) -> WorldPos {
    let [x, y, z] = [(); 3].map(|()| random.within(0..2 * reach) as i32 - reach as i32);
    WorldPos::new(x, y, z)
}

fn voxel(random: &mut Random) -> Voxel {
    random.pick(&[Voxel::AIR, Voxel::AIR, Voxel::GROUND, RED, BLUE, Voxel::new(Kind::Glowing, 1)])
}

impl Simulation {
    /// Lets a player do something, if they can.
    pub fn play(&mut self, tab: usize) {
        if !self.room.is_open(tab) || self.room.tabs[tab].access == Access::View {
            return;
        }
        let random = &mut self.room.random;
        match random.below(200) {
            0..100 => {
                let (at, voxel) = (place(random, ARENA), voxel(random));
                self.act(tab, vec![Edit::set(at, voxel)], &[(at, voxel)]);
            }
            100..150 => {
                let bounds = Bounds::new(place(random, ARENA), place(random, ARENA));
                let voxel = voxel(random);
                let writes: Vec<_> = bounds.voxels().map(|at| (at, voxel)).collect();
                self.act(tab, Edit::fill(bounds, voxel).unwrap(), &writes);
            }
            150..180 => {
                let reach = random.pick(&[ARENA, ARENA, FAR]);
                self.scatter(tab, reach, 12);
            }
            180..192 => self.write_in_document(tab),
            192..199 => {
                let name = format!("World {}", self.model.actions.len());
                self.room.rename(tab, &name);
                self.written[tab] += 1;
                self.model.rename(tab, name);
            }
            _ => self.import(tab),
        }
    }

    /// Few names and boxes, so that they collide. Claims lie where nobody builds.
    fn write_in_document(&mut self, tab: usize) {
        let (kind, number) = (self.room.random.below(7), self.room.random.below(4));
        let (name, text) = (format!("Name {number}"), format!("Line {}", self.model.actions.len()));
        let plot = Bounds::point(WorldPos::new(number as i32, 2 * FAR as i32, 0));
        let (outcome, seq) = self.room.write(tab, |peer, now| {
            let outcome = match kind {
                0 => {
                    let place = NamedPlace { name, feet: [tab as f64; 3], look: Look::default() };
                    peer.save_place(place, now)
                }
                1 => peer.delete_place(&name, now),
                2 => peer.claim(plot, now).map(drop),
                3 => peer.claims().first().map_or(Ok(()), |claim| peer.release(claim.id, now)),
                _ => peer.say(&text, now),
            };
            (outcome, peer.seq_reached(peer.next_stamp().unwrap().writer))
        });
        assert!(outcome.is_ok() || (1..=3).contains(&kind), "{outcome:?}");
        if std::mem::replace(&mut self.written[tab], seq) != seq {
            self.model.write_in_document(tab, (kind > 3).then_some(text));
        }
    }

    /// Enough for a snapshot of several pages.
    pub fn found(&mut self, tab: usize) {
        self.scatter(tab, FAR, 150);
        if self.room.random.percent(30) {
            self.import(tab);
        }
    }

    fn scatter(&mut self, tab: usize, reach: u64, count: usize) {
        let random = &mut self.room.random;
        let writes: Vec<_> = (0..count).map(|_| (place(random, reach), voxel(random))).collect();
        self.act(tab, Edit::writes(writes.clone()).unwrap(), &writes);
    }

    /// An operation of more than a frame, which later and smaller ones overtake.
    fn import(&mut self, tab: usize) {
        let random = &mut self.room.random;
        let places = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(15, 19, 15)).voxels();
        let writes: Vec<_> = places.map(|at| (at, random.colour())).collect();
        self.act(tab, Edit::writes(writes.clone()).unwrap(), &writes);
    }

    fn act(&mut self, tab: usize, action: Vec<Edit>, writes: &[(WorldPos, Voxel)]) {
        self.written[tab] += action.len() as u64;
        self.room.edit(tab, action);
        let voxels: Vec<_> = writes.iter().map(|&(at, voxel)| (at, voxel.bits())).collect();
        self.model.edit(tab, self.room.peer(tab).world(), self.written[tab], &voxels);
    }
}
