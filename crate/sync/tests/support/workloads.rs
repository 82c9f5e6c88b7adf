//! What the benchmarks and the byte counts build.

use std::path::Path;

use cairn_formats::vox;
use cairn_world::{Bounds, Edit, Kind, Model, Voxel, WorldPos};

use super::{Access, RED, Random, Room, in_region};

/// Above any ground.
pub const SCENE_CORNER: WorldPos = WorldPos::new(0, 32, 0);

#[derive(Clone, Copy, Debug)]
pub enum Scene {
    Study,
    Church,
    Store,
}

impl Scene {
    pub const ALL: [Self; 3] = [Self::Study, Self::Church, Self::Store];

    pub fn name(self) -> &'static str {
        ["study", "scene_church1", "scene_store8"][self as usize]
    }

    /// The real file, where a checkout has the samples beside it.
    pub fn real(self) -> Option<Vec<u8>> {
        let folder = match self {
            Self::Study => "oliver-dew-bevy_vox_scene",
            Self::Church | Self::Store => "mikelovesrobots-mmmm",
        };
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vox");
        std::fs::read(samples.join(folder).join(self.name()).with_extension("vox")).ok()
    }

    /// The real scene, or else a town of about as many voxels.
    pub fn model(self) -> Model {
        self.real().map_or_else(|| town([9, 4, 7][self as usize]), |file| vox::read(&file).unwrap())
    }
}

/// Hollow houses with windows and stepped roofs, each on a plot.
fn town(plots: i32) -> Model {
    let (mut random, mut voxels) = (Random(1), Vec::new());
    for (x, z) in (0..plots * plots).map(|plot| (plot % plots * 36, plot / plots * 36)) {
        let [ground, wall, roof] = [(); 3].map(|()| colour(random.below(40)));
        let [width, depth, height] = [(); 3].map(|()| random.within(16..30) as i32);
        let span = |from: [i32; 3], to: [i32; 3]| {
            let place = |[dx, y, dz]: [i32; 3]| WorldPos::new(x + dx, y, z + dz);
            Bounds::new(place(from), place(to))
        };
        voxels.extend(span([0; 3], [35, 2, 35]).voxels().map(|at| (at, ground)));
        let inside = span([3, 3, 3], [width - 1, height, depth - 1]);
        let is_window = |at: &WorldPos| at.y % 7 > 4 && (at.x + at.z) % 6 > 3;
        let walls = span([2, 3, 2], [width, height, depth]).voxels();
        voxels.extend(
            walls.filter(|at| !inside.contains(*at) && !is_window(at)).map(|at| (at, wall)),
        );
        for step in 1..width / 2 {
            let layer =
                span([step, height + step, 1], [width + 2 - step, height + step, depth + 1]);
            voxels.extend(layer.voxels().map(|at| (at, roof)));
        }
    }
    Model::from_voxels(voxels).unwrap()
}

fn colour(number: usize) -> Voxel {
    Voxel::new(Kind::Matte, number as u32 * 0x05_1b37 + 0x10_2030)
}

/// Actions of 1,000 random writes each, of 16 colours, into a 32³ box. Churn is 1,000 of them.
pub fn churn(actions: usize) -> impl Iterator<Item = Vec<(WorldPos, Voxel)>> {
    let mut random = Random(2);
    let mut write = move || {
        let [x, y, z] = [(); 3].map(|()| random.below(32) as i32);
        (WorldPos::new(x, 32 + y, z), colour(random.below(16)))
    };
    (0..actions).map(move |_| (0..1000).map(|_| write()).collect())
}

impl Room {
    /// Places a scene as one action, beside the `copy` that came before it.
    pub fn place_scene(&mut self, tab: usize, model: &Model, copy: i32) {
        let corner = WorldPos { x: copy * 384, ..SCENE_CORNER };
        self.edit(tab, cairn_tools::place(model, corner).unwrap());
    }

    pub fn churn(&mut self, tab: usize, actions: usize) {
        churn(actions).for_each(|writes| self.edit(tab, Edit::writes(writes).unwrap()));
    }

    /// Gives tab 0 a thousand voxels that all still show, by this many runs of one player's tab.
    pub fn build_by_writers(&mut self, writers: i32) {
        let tab = self.add(Access::Edit);
        for number in 0..1000 {
            if number % (1000 / writers) == 0 {
                self.tabs[tab].receipts.clear();
                self.open(tab);
            }
            self.set(tab, WorldPos::new(number % 32, 300, number / 32), RED);
            let receipt = self.tabs[tab].receipts.pop().unwrap();
            self.write(0, |peer, now| peer.recover(&receipt, now));
        }
        self.close(tab);
    }

    /// Connects tab 1 to tab 0. Returns the bytes that it has received, framing included, by the
    /// time that it has the whole world. The history follows only then.
    pub fn join(&mut self) -> usize {
        self.network.traffic.clear();
        (0..2).for_each(|tab| self.stand(tab, SCENE_CORNER));
        self.connect(0, 1);
        let digest = self.status(0).digest;
        self.run_until(|room| room.peer(1).is_complete() && room.status(1).digest == digest);
        self.network.bytes_to(1)
    }

    /// The bytes that a joiner has received once it has a scene and the operations that placed it.
    pub fn join_with_history(model: &Model) -> usize {
        let mut room = Self::owned(0);
        room.add(Access::Edit);
        room.place_scene(0, model, 0);
        room.join();
        room.settle(&[0, 1]);
        let [ours, theirs] = [0, 1].map(|tab| room.peer(tab).log().operations().count());
        assert_eq!(ours, theirs);
        room.network.bytes_to(1)
    }

    /// The bytes of a rejoin, in a large and old world.
    pub fn rejoin_after_ten_edits() -> usize {
        let mut room = Self::of_editors(2);
        room.build(0, 0..200);
        for writer in 0..1000 {
            room.set_as_stranger(0, in_region(1000 + writer), RED);
        }
        room.join();
        room.settle(&[0, 1]);
        room.close(1);
        (0..10).for_each(|edit| room.set(0, in_region(edit * 20), RED));
        room.edges.clear();
        room.open(1);
        room.join();
        room.settle(&[0, 1]);
        room.network.bytes_to(1)
    }

    /// On one connection, both ways together.
    pub fn idle_bytes_a_second() -> usize {
        let mut room = Self::of_editors(2);
        room.join();
        room.settle(&[0, 1]);
        room.network.traffic.clear();
        room.run(10_000);
        (room.network.bytes_to(0) + room.network.bytes_to(1)) / 10
    }

    /// Connects the pairs of 16 tabs that are chosen, and has all of them edit. Returns how many
    /// times an operation reaches the peer that is worst off.
    pub fn redundancy(are_connected: impl Fn(usize, usize) -> bool) -> f64 {
        const PEERS: usize = 16;
        const EDITS_EACH: usize = 40;
        let tabs: Vec<_> = (0..PEERS).collect();
        let mut room = Self::of_editors(PEERS);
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
        most as f64 / ((PEERS - 1) * EDITS_EACH) as f64
    }
}
