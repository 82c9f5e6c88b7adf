//! Decides which region to mesh next, so that the renderer holds what the player can see.

use std::collections::{BTreeMap, BTreeSet};

use cairn_mesher::{Lighting, Mesh, Mesher, Surface};
use cairn_world::{Bounds, QuadrantPos, RegionPos, World, WorldPos};
use glam::{DVec3, IVec3};

use litemap::LiteMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::scene::Scene;

/// Bounds the number of regions that are tracked.
const DISTANCE_MAX: u16 = 512;
/// A mesh is kept this far beyond the view, so that pacing to and fro makes no work.
const KEEP_MARGIN: i32 = RegionPos::SIDE;
/// An edit this near may be the player's own, who is waiting to see it.
const URGENT_DISTANCE: i32 = 48;

/// Far terrain begins at a multiple of this, and at least so far within the view distance.
const SEAM_STEP: u16 = 16;

/// Further off than this, a region gets fewer facets, so that a plain of fences cannot fill the GPU.
const DETAIL_DISTANCE: i32 = 64;
const FAR_FACETS_MAX: usize = Mesh::FACETS_MAX / 3;
/// How many changed regions the light takes in at a time.
const REFRESHES_A_SLICE: usize = 8;

/// Why a region is to be meshed, with the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    NearEdit,
    NearLight,
    Other,
}

/// A region to mesh. Jobs sort in the order in which they are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Job {
    cause: Cause,
    distance_squared: i64,
    region: RegionPos,
}

/// Keeps the renderer's meshes in step with the world.
///
/// Tell it of moves with [`Self::look_from`] and of edits with [`Self::invalidate`], then call
/// [`Self::work`] for as long as there is time.
#[derive(Debug, Default)]
pub struct Terrain {
    /// The eye's quadrant stands for the eye, so that most steps change nothing here.
    centre: QuadrantPos,
    distance: Option<u16>,
    /// Every region that is nearer than this has been meshed, if not since its last change.
    whole: u16,
    /// Every region in range, with a hash of the surface that the renderer holds of it.
    tracked: BTreeMap<RegionPos, Option<u64>>,
    /// Those that look different from afar, with whether they were meshed as from near by.
    detailed: LiteMap<RegionPos, bool>,
    jobs: BTreeSet<Job>,
    left_behind: Vec<RegionPos>,
    /// Those in range that are not drawn, since they or their neighbours have not arrived.
    withheld: BTreeSet<RegionPos>,
    mesher: Mesher,
    lighting: Lighting,
}

impl Terrain {
    /// Asks for everything within `distance` voxels of `eye`.
    pub fn look_from(&mut self, eye: DVec3, distance: u16) {
        let (centre, distance) = (WorldPos::containing(eye).quadrant(), distance.min(DISTANCE_MAX));
        if (centre, Some(distance)) == (self.centre, self.distance) {
            return;
        }
        let step =
            (centre.bounds().min().vector() - self.centre.bounds().min().vector()).as_dvec3();
        self.whole = self.whole.saturating_sub(step.length().ceil() as u16).min(distance);
        (self.centre, self.distance) = (centre, Some(distance));

        let reach = i32::from(distance);
        let is_far =
            |&region: &RegionPos, _: &mut _| !is_within(centre, region, reach + KEEP_MARGIN);
        let dropped = self.tracked.extract_if(.., is_far);
        self.left_behind.extend(dropped.filter_map(|(region, held)| held.map(|_| region)));
        for job in std::mem::take(&mut self.jobs) {
            if self.tracked.contains_key(&job.region) {
                self.queue(job.region, job.cause);
            }
        }
        for region in centre.bounds().grow(distance).regions() {
            if is_within(centre, region, reach) && !self.tracked.contains_key(&region) {
                self.tracked.insert(region, None);
                self.queue(region, Cause::Other);
            }
        }
        for (region, was_near) in std::mem::take(&mut self.detailed) {
            if was_near == is_within(centre, region, DETAIL_DISTANCE) {
                self.detailed.insert(region, was_near);
            } else {
                self.queue_within(region.bounds(), Cause::Other);
            }
        }
        self.lighting.keep_for(centre.bounds().grow(distance + KEEP_MARGIN as u16));
    }

    /// Notes that the voxels in a box have changed.
    pub fn invalidate(&mut self, changed: Bounds) {
        self.lighting.invalidate(changed);
        // A voxel hides, shades and joins all 26 around it.
        self.queue_within(changed.grow(1), Cause::NearEdit);
    }

    /// Draws nothing of the regions in or beside the boxes that are lacked, and all of the others.
    pub fn withhold(&mut self, lacks: Option<&dyn Fn(Bounds) -> bool>) {
        let before = std::mem::take(&mut self.withheld);
        if let Some(lacks) = lacks {
            for (&region, held) in self.tracked.iter_mut().filter(|it| lacks(it.0.bounds().grow(1)))
            {
                self.withheld.insert(region);
                self.left_behind.extend(held.take().map(|_| region));
            }
        }
        for region in before {
            if !self.withheld.contains(&region) {
                self.queue_within(region.bounds(), Cause::Other);
            }
        }
    }

    /// Meshes one region at most, and adds what the renderer must be told. Returns whether there
    /// was anything to do.
    pub fn work(&mut self, world: &World, untold: &mut Vec<Scene>) -> bool {
        let has_work = self.pending() > 0;
        // These go first, or one could remove the new mesh of a region that is back in range.
        untold.extend(self.left_behind.drain(..).map(|it| Scene::Mesh(it, Surface::default())));
        for _ in 0..REFRESHES_A_SLICE {
            self.lighting
                .refresh(world)
                .inspect(|&relit| self.queue_within(relit, Cause::NearLight));
        }
        let mut jobs = std::iter::from_fn(|| self.jobs.pop_first());
        let is_drawn =
            |it: &Job| !self.withheld.contains(&it.region) && may_have_faces(world, it.region);
        if let Some(Job { region, .. }) = jobs.find(is_drawn) {
            let is_near = is_within(self.centre, region, DETAIL_DISTANCE);
            let facets_max = if is_near { Mesh::FACETS_MAX } else { FAR_FACETS_MAX };
            let mesh = self.mesher.mesh_within(world, region, facets_max);
            if mesh.is_crowded || mesh.facets.len() > FAR_FACETS_MAX {
                self.detailed.insert(region, is_near);
            }
            let field = (!mesh.is_empty()).then(|| self.lighting.field(world, region));
            let surface = Surface::new(&mesh, field);
            // Most changes that could have altered the light have not.
            let hash = (!surface.is_empty())
                .then(|| xxh3_64_with_seed(&surface.vertices, surface.opaque_quads().into()));
            if self.tracked.insert(region, hash) != Some(hash) {
                untold.push(Scene::Mesh(region, surface));
            }
        }
        match self.jobs.first() {
            None => self.whole = self.distance.unwrap_or(0),
            Some(&Job { cause: Cause::Other, distance_squared, .. }) => {
                self.whole = self.whole.max((distance_squared as f64).sqrt() as u16);
            }
            Some(_) => {}
        }
        has_work
    }

    /// How far from the eye the renderer lacks no region. A walk does not change it.
    pub fn whole_distance(&self) -> u16 {
        let most = self.distance.unwrap_or(0).saturating_sub(SEAM_STEP);
        self.whole.min(most) / SEAM_STEP * SEAM_STEP
    }

    /// How many regions are still to be looked at or dropped.
    pub fn pending(&self) -> usize {
        self.jobs.len() + self.left_behind.len() + usize::from(!self.lighting.is_fresh())
    }

    fn queue_within(&mut self, bounds: Bounds, cause: Cause) {
        for region in bounds.regions() {
            // What has no faces has no light to change.
            if self.tracked.get(&region).is_some_and(|it| it.is_some() || cause != Cause::NearLight)
            {
                self.queue(region, cause);
            }
        }
    }

    fn queue(&mut self, region: RegionPos, cause: Cause) {
        let distance_squared = distance_squared(self.centre, region);
        let job = |cause| Job { cause, distance_squared, region };
        let cause =
            if is_within(self.centre, region, URGENT_DISTANCE) { cause } else { Cause::Other };
        let causes = [Cause::NearEdit, Cause::NearLight, Cause::Other];
        let queued = causes.into_iter().find(|&it| self.jobs.remove(&job(it)));
        self.jobs.insert(job(cause.min(queued.unwrap_or(cause))));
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
    let may_be_laid_bare = || {
        let mut steps = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        steps.any(|step| world.is_written(region.offset(step)))
    };
    let meets_land = || {
        world.ground().heights(bounds.grow(1)).is_some_and(|land| {
            bounds.min().y <= *land.end() && (bounds.max().y >= *land.start() || may_be_laid_bare())
        })
    };
    world.is_written(region) || !world.ground().is_air_from(bounds.min().y) && meets_land()
}

#[cfg(test)]
mod tests {
    use cairn_world::{COORDINATE_MAX, Edit, Ground, GroundKind, Kind, Stamp, Voxel, WriterId};
    use proptest::prelude::*;

    use super::*;

    const BRICK: Voxel = Voxel::new(Kind::Matte, 0xaa_4422);
    const LAMP: Voxel = Voxel::new(Kind::Glowing, 0xff_cc66);
    const EYE: DVec3 = DVec3::new(4.5, 9.6, 4.5);

    /// A world, its terrain, and what a renderer would hold.
    struct Rig {
        world: World,
        terrain: Terrain,
        held: BTreeMap<RegionPos, Surface>,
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

        /// Gives the regions that the renderer is told of.
        fn step(&mut self) -> Option<Vec<RegionPos>> {
            let mut untold = Vec::new();
            self.terrain.work(&self.world, &mut untold).then_some(())?;
            let take = |scene| {
                let Scene::Mesh(region, surface) = scene else { panic!("only meshes are told") };
                match surface.is_empty() {
                    true => self.held.remove(&region),
                    false => self.held.insert(region, surface),
                };
                region
            };
            Some(untold.into_iter().map(take).collect())
        }

        fn finish(&mut self) -> Vec<RegionPos> {
            let regions = std::iter::from_fn(|| self.step()).flatten().collect();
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
    fn a_lamp_relights_the_regions_that_it_reaches_and_no_others() {
        let mut rig = Rig::new(GroundKind::Flat, 96);
        rig.finish();
        rig.set(WorldPos::new(24, 10, 16), LAMP);
        assert_eq!(rig.finish(), [RegionPos::new(0, 0, 0), RegionPos::new(1, 0, 0)]);
    }

    #[test]
    fn a_roof_darkens_the_ground_far_below_it() {
        let mut rig = Rig::new(GroundKind::Flat, 64);
        rig.finish();
        let roof = Bounds::new(WorldPos::new(5, 200, 5), WorldPos::new(25, 200, 25));
        rig.world.apply(Stamp::new(1, WriterId(1)), &Edit::Fill(roof, BRICK));
        rig.terrain.invalidate(roof);
        assert_eq!(rig.finish(), [RegionPos::new(0, 0, 0)]);
    }

    #[test]
    fn a_cube_that_becomes_glass_is_drawn_anew() {
        let mut rig = Rig::new(GroundKind::Void, 64);
        for kind in [Kind::Matte, Kind::Glass] {
            rig.set(WorldPos::new(9, 9, 9), Voxel::new(kind, 0xff_ffff));
            assert_eq!(rig.finish(), [RegionPos::default()]);
        }
    }

    #[test]
    fn a_plain_of_fences_is_simpler_from_afar() {
        let mut rig = Rig::new(GroundKind::Void, 128);
        let fence =
            cairn_world::Block::new(cairn_world::Material::Planks, cairn_world::Shape::Fence);
        let plain = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(31, 0, 31));
        rig.world.apply(Stamp::new(1, WriterId(1)), &Edit::Fill(plain, fence.voxel()));
        let quads = [0.0, 120.0, 0.0].map(|x| {
            rig.terrain.look_from(EYE.with_x(x), 128);
            rig.finish();
            rig.held[&RegionPos::default()].opaque_quads()
        });
        assert!(quads[0] > 30_000 && quads[1] < 3000 && quads[2] == quads[0], "{quads:?}");
    }

    #[test]
    fn what_has_not_arrived_is_drawn_only_once_it_has() {
        let mut rig = Rig::new(GroundKind::Flat, 96);
        rig.finish();
        let whole = rig.held.clone();
        rig.terrain.withhold(Some(&|bounds| bounds.max().x > 40));
        rig.set(WorldPos::new(70, 3, 0), Voxel::GROUND);
        rig.finish();
        assert_eq!(rig.held.keys().map(|at| at.x).max(), Some(0));
        rig.terrain.withhold(None);
        rig.finish();
        assert!(rig.held == whole);
    }

    #[test]
    fn no_region_is_missing_within_the_whole_distance() {
        let mut rig = Rig::new(GroundKind::Flat, 96);
        for (x, steps) in [(0.0, 20), (30.0, 3), (38.0, 99), (500.0, 9), (470.0, 99)] {
            rig.terrain.look_from(EYE.with_x(x), 96);
            for _ in 0..steps {
                let (centre, whole) = (rig.terrain.centre, rig.terrain.whole_distance());
                let mut ground = centre.bounds().grow(whole).regions().filter(|at| at.y == 0);
                assert!(
                    ground.all(
                        |at| !is_within(centre, at, whole.into()) || rig.held.contains_key(&at)
                    )
                );
                rig.step();
            }
        }
        assert_eq!(rig.terrain.whole_distance(), 80);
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
            kind in prop::sample::select(&[GroundKind::Meadow, GroundKind::Highlands, GroundKind::Void]),
            steps in prop::collection::vec(
                ([-1..2, -1..2, -1..2], [-1..1, -1..1, -1..1], 0..3_usize, -99.0..99.0, 0..12),
                1..12,
            ),
        ) {
            let (mut rig, mut eye) = (Rig::new(kind, 40), EYE);
            for (corner, offset, kind, x, polls) in steps {
                let at = IVec3::from(corner) * RegionPos::SIDE + IVec3::from(offset);
                rig.set(at.into(), [Voxel::AIR, BRICK, LAMP][kind]);
                eye = if polls % 3 == 0 { EYE.with_x(x) } else { eye };
                rig.terrain.look_from(eye, 40);
                (0..polls).for_each(|_| _ = rig.step());
            }
            rig.finish();

            let near = Bounds::point(WorldPos::containing(eye)).grow(23).regions();
            let (mut mesher, mut lighting) = (Mesher::default(), Lighting::default());
            for region in near.chain(rig.held.keys().copied()) {
                let held = rig.held.get(&region).cloned().unwrap_or_default();
                let mesh = mesher.mesh(&rig.world, region);
                let fresh = Surface::new(&mesh, Some(lighting.field(&rig.world, region)));
                prop_assert!(held == fresh, "{region:?} is stale");
                prop_assert!(is_within(rig.terrain.centre, region, 40 + KEEP_MARGIN));
            }
        }
    }
}
