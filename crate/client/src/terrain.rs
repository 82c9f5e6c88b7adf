//! Decides which region to mesh next, so that the renderer holds what the player can see.

use std::collections::{BTreeMap, BTreeSet};

use cairn_mesher::{Mesh, Mesher};
use cairn_world::{Bounds, Ground, QuadrantPos, RegionPos, World, WorldPos};
use glam::{DVec3, IVec3};

use crate::scene::Scene;

/// Bounds the number of regions that are tracked.
const DISTANCE_MAX: u16 = 512;
/// A mesh is kept this far beyond the view, so that pacing to and fro makes no work.
const KEEP_MARGIN: i32 = RegionPos::SIDE;
/// An edit this near may be the player's own, who is waiting to see it.
const URGENT_DISTANCE: i32 = 48;

/// A region to mesh. Jobs sort in the order in which they are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Job {
    can_wait: bool,
    distance_squared: i64,
    region: RegionPos,
}

/// Keeps the renderer's meshes in step with the world.
///
/// Tell it of moves with [`Self::look_from`] and of edits with [`Self::invalidate`], then call
/// [`Self::poll`] for as long as there is time.
#[derive(Debug, Default)]
pub struct Terrain {
    /// The eye's quadrant stands for the eye, so that most steps change nothing here.
    centre: QuadrantPos,
    distance: Option<u16>,
    /// Every region in range, and whether the renderer holds a mesh of it.
    tracked: BTreeMap<RegionPos, bool>,
    jobs: BTreeSet<Job>,
    left_behind: Vec<RegionPos>,
    mesher: Mesher,
}

impl Terrain {
    /// Asks for everything within `distance` voxels of `eye`.
    pub fn look_from(&mut self, eye: DVec3, distance: u16) {
        let (centre, distance) = (WorldPos::containing(eye).quadrant(), distance.min(DISTANCE_MAX));
        if (centre, Some(distance)) == (self.centre, self.distance) {
            return;
        }
        (self.centre, self.distance) = (centre, Some(distance));

        let reach = i32::from(distance);
        let is_far =
            |&region: &RegionPos, _: &mut _| !is_within(centre, region, reach + KEEP_MARGIN);
        let dropped = self.tracked.extract_if(.., is_far);
        self.left_behind.extend(dropped.filter_map(|(region, is_held)| is_held.then_some(region)));
        for job in std::mem::take(&mut self.jobs) {
            if self.tracked.contains_key(&job.region) {
                self.queue(job.region, !job.can_wait);
            }
        }
        for region in centre.bounds().grow(distance).regions() {
            if is_within(centre, region, reach) && !self.tracked.contains_key(&region) {
                self.tracked.insert(region, false);
                self.queue(region, false);
            }
        }
    }

    /// Notes that the voxels in a box have changed.
    pub fn invalidate(&mut self, changed: Bounds) {
        // A voxel hides and shades the faces of all 26 around it.
        for region in changed.grow(1).regions() {
            if self.tracked.contains_key(&region) {
                self.queue(region, true);
            }
        }
    }

    /// Meshes one region at most. `None` once the renderer has been given everything.
    pub fn poll(&mut self, world: &World) -> Option<Scene> {
        // These go first, or one could remove the new mesh of a region that is back in range.
        if let Some(region) = self.left_behind.pop() {
            return Some(Scene::Mesh(region, Mesh::default()));
        }
        let mut jobs = std::iter::from_fn(|| self.jobs.pop_first());
        let region = jobs.find(|job| may_have_faces(world, job.region))?.region;
        let mesh = self.mesher.mesh(world, region);
        self.tracked.insert(region, !mesh.is_empty());
        Some(Scene::Mesh(region, mesh))
    }

    /// How many regions are still to be looked at or dropped.
    pub fn pending(&self) -> usize {
        self.jobs.len() + self.left_behind.len()
    }

    fn queue(&mut self, region: RegionPos, is_edited: bool) {
        let can_wait = !(is_edited && is_within(self.centre, region, URGENT_DISTANCE));
        let job = Job { can_wait, distance_squared: distance_squared(self.centre, region), region };
        self.jobs.remove(&Job { can_wait: true, ..job });
        self.jobs.insert(job);
    }
}

/// Between the nearest voxels of the two, so only the eye's own region is at 0.
fn distance_squared(centre: QuadrantPos, region: RegionPos) -> i64 {
    let gap = |low: Bounds, high: Bounds| high.min().vector() - low.max().vector();
    let (centre, region) = (centre.bounds(), region.bounds());
    let gaps = gap(centre, region).max(gap(region, centre)).max(IVec3::ZERO);
    gaps.to_array().iter().map(|&gap| i64::from(gap).pow(2)).sum()
}

fn is_within(centre: QuadrantPos, region: RegionPos, distance: i32) -> bool {
    distance_squared(centre, region) < i64::from(distance).pow(2)
}

/// False for untouched sky and buried rock, which is most of the world.
fn may_have_faces(world: &World, region: RegionPos) -> bool {
    let bounds = region.bounds();
    let is_sky = world.ground().is_air_from(bounds.min().y);
    let may_be_laid_bare = || {
        let mut steps = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        steps.any(|step| world.is_written(region.offset(step)))
    };
    world.is_written(region) || !is_sky && (bounds.max().y >= Ground::FLOOR || may_be_laid_bare())
}

#[cfg(test)]
mod tests {
    use cairn_world::{COORDINATE_MAX, Edit, GroundKind, Kind, Stamp, Voxel, WriterId};
    use proptest::prelude::*;

    use super::*;

    const BRICK: Voxel = Voxel::new(Kind::Matte, 0xaa_4422);
    const EYE: DVec3 = DVec3::new(4.5, 9.6, 4.5);

    /// A world, its terrain, and what a renderer would hold.
    struct Rig {
        world: World,
        terrain: Terrain,
        held: BTreeMap<RegionPos, Mesh>,
        time: u64,
    }

    impl Rig {
        fn new(kind: GroundKind, distance: u16) -> Self {
            let mut terrain = Terrain::default();
            terrain.look_from(EYE, distance);
            let world = World::new(Ground { kind, seed: 7 });
            Self { world, terrain, held: BTreeMap::new(), time: 0 }
        }

        fn set(&mut self, at: WorldPos, voxel: Voxel) {
            self.time += 1;
            self.world.apply(Stamp::new(self.time, WriterId(1)), &Edit::set(at, voxel));
            self.world.take_changes().into_iter().for_each(|part| self.terrain.invalidate(part));
        }

        fn step(&mut self) -> Option<RegionPos> {
            let Scene::Mesh(region, mesh) = self.terrain.poll(&self.world)? else {
                panic!("the terrain yields only meshes");
            };
            match mesh.is_empty() {
                true => self.held.remove(&region),
                false => self.held.insert(region, mesh),
            };
            Some(region)
        }

        fn finish(&mut self) -> Vec<RegionPos> {
            let regions = std::iter::from_fn(|| self.step()).collect();
            assert_eq!(self.terrain.pending(), 0);
            regions
        }
    }

    #[test]
    fn meshes_only_the_surface_once_and_nearest_first() {
        let mut rig = Rig::new(GroundKind::Flat, 96);
        let regions = rig.finish();
        assert_eq!(regions[0], RegionPos::new(0, 0, 0));
        assert_eq!(regions.len(), rig.held.len());
        assert!(regions.is_sorted_by_key(|&at| distance_squared(rig.terrain.centre, at)));

        rig.terrain.look_from(EYE + 1.0, 96);
        assert_eq!(rig.finish(), []);
        assert_eq!(Rig::new(GroundKind::Void, 96).finish(), []);
    }

    #[test]
    fn a_near_edit_jumps_the_queue_and_a_far_one_does_not() {
        let mut rig = Rig::new(GroundKind::Flat, 96);
        rig.set(WorldPos::new(80, 10, 10), BRICK);
        rig.set(WorldPos::new(40, 10, 10), BRICK);
        assert_eq!(rig.finish()[..2], [RegionPos::new(1, 0, 0), RegionPos::new(0, 0, 0)]);
    }

    #[test]
    fn leaving_drops_every_mesh() {
        let mut rig = Rig::new(GroundKind::Flat, 64);
        rig.finish();
        assert!(!rig.held.is_empty());
        rig.terrain.look_from(DVec3::splat(COORDINATE_MAX.into()), 64);
        rig.finish();
        assert!(rig.held.is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(48))]

        /// Edits fall on the corners of regions, where they touch the most neighbours.
        #[test]
        fn the_renderer_ends_up_with_what_meshing_afresh_gives(
            kind in prop::sample::select(&[GroundKind::Meadow, GroundKind::Void]),
            steps in prop::collection::vec(
                ([-1..2, -1..2, -1..2], [-1..1, -1..1, -1..1], any::<bool>(), -99.0..99.0, 0..12),
                1..12,
            ),
        ) {
            let (mut rig, mut eye) = (Rig::new(kind, 40), EYE);
            for (corner, offset, is_dug, x, polls) in steps {
                let at = IVec3::from(corner) * RegionPos::SIDE + IVec3::from(offset);
                rig.set(at.into(), if is_dug { Voxel::AIR } else { BRICK });
                eye = if polls % 3 == 0 { EYE.with_x(x) } else { eye };
                rig.terrain.look_from(eye, 40);
                (0..polls).for_each(|_| _ = rig.step());
            }
            rig.finish();

            let near = Bounds::point(WorldPos::containing(eye)).grow(23).regions();
            let mut mesher = Mesher::default();
            for region in near.chain(rig.held.keys().copied()) {
                let held = rig.held.get(&region).cloned().unwrap_or_default();
                prop_assert!(held == mesher.mesh(&rig.world, region), "{region:?} is stale");
                prop_assert!(is_within(rig.terrain.centre, region, 40 + KEEP_MARGIN));
            }
        }
    }
}
