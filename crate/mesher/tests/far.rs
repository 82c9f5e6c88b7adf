//! Far terrain against models that look at one voxel at a time.

use std::collections::{BTreeMap, BTreeSet};

use cairn_mesher::far::{FarSurface, Horizon, Summary, TilePos};
use cairn_mesher::{Face, Mesher};
use cairn_world::{
    Bounds, COORDINATE_MAX, Edit, Ground, GroundKind, Kind, RegionPos, Stamp, Voxel, World,
    WorldPos, WriterId,
};
use glam::{IVec2, IVec3, Vec3Swizzles};
use proptest::prelude::*;

const STONE: Voxel = Voxel::new(Kind::Matte, 0x80_8080);
const RED: Voxel = Voxel::new(Kind::Matte, 0xff_0000);
const LAMP: Voxel = Voxel::new(Kind::Glowing, 0xff_cc66);

/// A world, its horizon, and what a renderer would hold.
struct Rig {
    world: World,
    horizon: Horizon,
    held: BTreeMap<TilePos, FarSurface>,
    now_ms: u64,
}

impl Rig {
    fn new(kind: GroundKind) -> Self {
        let world = World::new(Ground { kind, seed: 7 });
        Self { horizon: Horizon::new(&world), world, held: BTreeMap::new(), now_ms: 0 }
    }

    fn fill(&mut self, from: [i32; 3], to: [i32; 3], voxel: Voxel) {
        let [from, to] = [from, to].map(|it| IVec3::from(it).into());
        self.now_ms += 1;
        self.world
            .apply(Stamp::new(self.now_ms, WriterId(1)), &Edit::Fill(Bounds::new(from, to), voxel));
        self.world.take_changes().into_iter().for_each(|part| self.horizon.invalidate(part));
    }

    /// Gives how many tiles the renderer was told of.
    fn step(&mut self) -> usize {
        let mut told = 0;
        self.now_ms += 100;
        self.horizon.work(&self.world, self.now_ms, &mut |at, surface| {
            told += 1;
            match surface.quads() {
                0 => self.held.remove(&at),
                _ => self.held.insert(at, surface),
            };
        });
        told
    }

    fn finish(&mut self) -> usize {
        std::iter::from_fn(|| (self.horizon.pending() > 0).then(|| self.step())).sum()
    }

    fn look_from(&mut self, x: i32, distance: u16) -> usize {
        self.horizon.look_from(WorldPos::new(x, 0, 0), distance);
        self.finish()
    }

    fn quads(&self) -> Vec<Quad> {
        self.held.iter().flat_map(|(&at, surface)| quads_of(at, surface)).collect()
    }

    /// A tile that is made from nothing but the world.
    fn afresh(&self, tile: TilePos) -> FarSurface {
        let is_in = |at: &RegionPos| {
            TilePos::containing(tile.level, at.bounds().min().vector().xz()) == tile
        };
        let regions = self.world.regions().filter(is_in);
        let summaries: Vec<_> = regions.map(|at| (at, Summary::new(&self.world, at, 1))).collect();
        let summaries: Vec<_> = summaries.iter().map(|(at, summary)| (*at, summary)).collect();
        FarSurface::new(self.world.ground(), tile, &summaries)
    }
}

#[derive(Debug)]
struct Quad {
    face: Face,
    min: IVec3,
    max: IVec3,
    paint: u32,
}

fn quads_of(tile: TilePos, surface: &FarSurface) -> Vec<Quad> {
    let words: Vec<_> =
        surface.vertices.as_chunks().0.iter().map(|&it| i32::from_le_bytes(it)).collect();
    let origin = IVec3::new(tile.corner().x, 0, tile.corner().y);
    let place = |it: &[i32]| origin + IVec3::new(it[0] & 2047, it[1] >> 6, it[0] >> 11 & 2047);
    let quad = |(number, words): (u32, &[i32])| {
        let (face, corners) = (Face::ALL[words[0] as usize >> 22 & 7], words.chunks(3).map(place));
        assert!(surface.run(face).contains(&number));
        let (min, max) =
            (corners.clone().fold(IVec3::MAX, IVec3::min), corners.fold(IVec3::MIN, IVec3::max));
        Quad { face, min, max, paint: words[2] as u32 }
    };
    (0..).zip(words.chunks(12)).map(quad).collect()
}

/// The first quad on a straight way from far outside, along the line through the middle of a voxel.
fn first_met(quads: &[Quad], from: Face, through: IVec3) -> Option<&Quad> {
    let is_met = |it: &&Quad| {
        it.face.axis() == from.axis()
            && from
                .plane()
                .into_iter()
                .all(|axis| (it.min[axis]..it.max[axis]).contains(&through[axis]))
    };
    quads.iter().filter(is_met).max_by_key(|it| (it.min.dot(from.normal()), it.face == from))
}

fn around(quads: &[Quad]) -> Option<[IVec3; 2]> {
    quads.iter().map(|it| [it.min, it.max]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

#[test]
fn a_slim_tower_and_a_floating_build_keep_their_sizes_and_colours_at_any_distance() {
    for x in [200, 400, 900, 1500, 3000, COORDINATE_MAX - 50] {
        for (from, to) in [([x, 0, 5], [x, 199, 5]), ([x - 20, 900, -9], [x + 20, 902, 9])] {
            let mut rig = Rig::new(GroundKind::Void);
            rig.fill(from, to, RED);
            rig.look_from((x - 3000).max(0), 4096);
            let quads = rig.quads();
            assert_eq!(around(&quads), Some([from.into(), IVec3::from(to) + 1]));
            assert!(
                quads.len() < 80 && quads.iter().all(|it| it.paint == 1 << 30 | 63),
                "{quads:?}"
            );
        }
    }
}

#[test]
fn a_far_tower_is_slim_above_its_land_and_has_its_lamp_on_top() {
    let mut rig = Rig::new(GroundKind::Flat);
    rig.fill([3000, 8, 10], [3002, 120, 12], RED);
    rig.fill([3000, 121, 10], [3002, 123, 12], LAMP);
    rig.look_from(0, 4096);
    let quads = rig.quads();
    let seen = |y, z| first_met(&quads, Face::West, IVec3::new(0, y, z)).map(|it| it.paint);
    assert_eq!([seen(20, 9), seen(20, 10), seen(20, 13)], [None, Some(1 << 30 | 63), None]);
    let is_lit = |y| seen(y, 11).map(|paint| paint >> 18 & 15 > 0);
    assert_eq!([is_lit(100), is_lit(123), is_lit(124)], [Some(false), Some(true), None]);
}

#[test]
fn caves_cost_no_quads_but_the_space_under_an_island_stays() {
    for level in TilePos::LEVEL_MIN..=TilePos::LEVEL_MAX {
        let (mut rig, tile) = (Rig::new(GroundKind::Void), TilePos { level, x: 0, z: 0 });
        rig.fill([0, 0, 0], [127, 79, 127], STONE);
        let solid = rig.afresh(tile);
        rig.fill([0, 20, 8], [99, 27, 40], Voxel::AIR);
        rig.fill([8, 40, 8], [55, 60, 55], Voxel::AIR);
        let is_deep = |it: &Quad| {
            it.min.y > 0 && it.max.y < 80 && it.min.x >= 4 * tile.cell() && it.max.x < 56
        };
        assert!(!quads_of(tile, &rig.afresh(tile)).iter().any(is_deep), "level {level}");
        assert!(level > 2 || rig.afresh(tile) == solid, "level {level}");

        rig.fill([4, 100, 4], [123, 139, 123], RED);
        let quads = quads_of(tile, &rig.afresh(tile));
        assert!(
            Face::LEVEL
                .into_iter()
                .all(|from| first_met(&quads, from, IVec3::new(40, 90, 40)).is_none())
        );
    }
}

#[test]
fn a_pit_is_dug_into_the_far_ground() {
    let mut rig = Rig::new(GroundKind::Flat);
    rig.fill([2048, -40, 0], [2111, 7, 63], Voxel::AIR);
    rig.look_from(0, 4096);
    let quads = rig.quads();
    let height = |x| first_met(&quads, Face::Up, IVec3::new(x, 0, 9)).map(|it| it.min.y);
    assert_eq!([2047, 2048, 2111, 2112].map(height), [8, -40, -40, 8].map(Some));
}

#[test]
fn no_build_can_make_a_tile_of_more_quads_than_a_region_may_have() {
    let mut rig = Rig::new(GroundKind::Void);
    for (x, z) in (0..32).flat_map(|x| (0..32).map(move |z| (2 * x, 2 * z))) {
        (0..40).for_each(|y| rig.fill([x, 3 * y, z], [x, 3 * y, z], RED));
    }
    let quads = rig.afresh(TilePos { level: 1, x: 0, z: 0 }).quads();
    assert!((1024..50_000).contains(&quads), "{quads}");
}

#[test]
fn pacing_makes_no_work_an_edit_remakes_one_tile_and_leaving_frees_memory() {
    let mut rig = Rig::new(GroundKind::Flat);
    rig.fill([0, 0, 0], [63, 40, 63], STONE);
    for x in [0, 16] {
        rig.look_from(x, 4096);
    }
    assert_eq!(
        (rig.look_from(0, 4096), rig.look_from(16, 4096), rig.horizon.reach()),
        (0, 0, 4096)
    );
    rig.fill([3000, 300, 0], [3000, 300, 0], RED);
    assert_eq!(rig.finish(), 1);

    let near_bytes = rig.horizon.summary_bytes();
    rig.look_from(3000, 4096);
    assert!(rig.horizon.summary_bytes() < near_bytes / 10);
    rig.look_from(3000, 0);
    assert_eq!((rig.held.len(), rig.horizon.reach()), (0, 0));
}

#[test]
fn an_edit_to_what_is_shown_comes_before_what_is_missing() {
    let mut rig = Rig::new(GroundKind::Flat);
    rig.look_from(0, 4096);
    rig.horizon.look_from(WorldPos::new(-500, 0, 0), 4096);
    rig.fill([3500, 300, 0], [3500, 300, 0], RED);
    (0..2).for_each(|_| _ = rig.step());
    assert_eq!(around(&rig.quads()).map(|[_, max]| max.y), Some(301));
    assert!(rig.horizon.pending() > 50);
}

#[test]
fn the_horizon_takes_fewer_quads_than_a_view_of_384() {
    for (kind, x) in
        [GroundKind::Meadow, GroundKind::Highlands].into_iter().flat_map(|it| [(it, 0), (it, 5555)])
    {
        let (mut rig, mut mesher) = (Rig::new(kind), Mesher::default());
        rig.look_from(x, 4096);
        let far: u32 = rig.held.values().map(FarSurface::quads).sum();

        let eye = IVec3::new(x, rig.world.height_at(x, 0).unwrap(), 0);
        let is_near = |at: &RegionPos| {
            let (min, max) = (at.bounds().min().vector(), at.bounds().max().vector());
            at.y >= 0 && eye.clamp(min, max).distance_squared(eye) < 384 * 384
        };
        let regions = Bounds::point(eye.into()).grow(384).regions().filter(is_near);
        let near: usize = regions.map(|at| mesher.mesh(&rig.world, at).opaque.len()).sum();
        assert!(far as usize <= near, "{kind:?} at {x}: {far} against {near}");
    }
}

fn boxes(side: i32) -> impl Strategy<Value = Vec<([i32; 3], [i32; 3], Voxel)>> {
    let voxel = prop::sample::select(&[Voxel::AIR, STONE, RED, LAMP]);
    let fill = ([0..side, 0..side, 0..side], [0..24, 0..24, 0..24], voxel);
    let end =
        move |at: [i32; 3], size: [i32; 3]| [0, 1, 2].map(|n| (at[n] + size[n]).min(side - 1));
    let fill = fill.prop_map(move |(at, size, it)| (at, end(at, size), it));
    prop::collection::vec(fill, 1..10)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn pieces_hold_every_voxel_and_are_no_larger_than_they_must_be(fills in boxes(32)) {
        let (mut rig, at) = (Rig::new(GroundKind::Void), RegionPos::default());
        fills.into_iter().for_each(|(from, to, voxel)| rig.fill(from, to, voxel));
        let solid = at.bounds().voxels().filter(|&it| rig.world.get(it).is_solid());
        let (solid, summary) = (solid.collect::<BTreeSet<_>>(), Summary::new(&rig.world, at, 1));
        for level in 1..=5 {
            let mut left = solid.clone();
            for [min, max] in summary.pieces(level).iter().map(|piece| piece.corners()) {
                let bounds = Bounds::new(min.into(), (max - 1).into());
                let held = bounds.voxels().filter(|it| left.remove(it)).map(Bounds::point);
                let tight = held.reduce(Bounds::union);
                // A coarse piece is tight around finer ones, which may have some air.
                prop_assert!(level > 1 || tight == Some(bounds), "{tight:?} in {bounds:?}");
                prop_assert_eq!(min.xz() >> level, (max.xz() - 1) >> level);
            }
            prop_assert!(left.is_empty());
            let mut trimmed = summary.clone();
            trimmed.trim(level);
            prop_assert!(trimmed == Summary::new(&rig.world, at, level));
        }
    }

    /// From each side, the first thing on the way to any voxel is the front of a quad, and no later.
    #[test]
    fn a_tile_hides_every_voxel_behind_the_front_of_a_quad(
        kind in prop::sample::select(&[GroundKind::Flat, GroundKind::Void]),
        fills in boxes(64),
        level in 1..=5_u8,
    ) {
        let mut rig = Rig::new(kind);
        fills.into_iter().for_each(|(from, to, voxel)| rig.fill(from, to, voxel));
        let tile = TilePos { level, x: 0, z: 0 };
        let quads = quads_of(tile, &rig.afresh(tile));
        let all = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(63, 63, 63)).voxels();
        for at in all.step_by(37).filter(|&at| rig.world.get(at).is_solid()).map(WorldPos::vector) {
            for from in Face::ALL {
                let way = from.normal();
                let met = first_met(&quads, from, at);
                let is_hidden = met.is_some_and(|it| it.face == from && (2 * (it.min - at) - 1).dot(way) > 0);
                prop_assert!(is_hidden, "{at} from {from:?}: {met:?}");
            }
        }
    }

    #[test]
    fn tiles_never_overlap_or_leave_a_hole_and_end_up_as_if_made_afresh(
        steps in prop::collection::vec((-900..900, -900..900, any::<bool>(), 0..60), 1..10),
    ) {
        let (mut rig, mut eye) = (Rig::new(GroundKind::Flat), IVec2::ZERO);
        rig.look_from(0, 1024);
        for (x, z, is_leap, polls) in steps {
            eye += IVec2::new(x, z) / if is_leap { 1 } else { 16 };
            rig.fill([x, 0, z], [x + 9, 50, z + 9], RED);
            rig.horizon.look_from(WorldPos::new(eye.x, 0, eye.y), 1024);
            for _ in 0..polls {
                rig.step();
                let reach = i32::from(rig.horizon.reach());
                let grid = (-16..=16).flat_map(|x| (-16..=16).map(move |z| IVec2::new(x, z) * 64));
                for step in grid.filter(|it| it.length_squared() < reach * reach) {
                    let tiles = (1..=5).map(|level| TilePos::containing(level, eye + step));
                    prop_assert_eq!(tiles.filter(|it| rig.held.contains_key(it)).count(), 1);
                }
            }
        }
        rig.finish();
        prop_assert_eq!(rig.horizon.reach(), 1024);
        for (&tile, surface) in &rig.held {
            prop_assert!(*surface == rig.afresh(tile), "{tile:?} is stale");
            prop_assert!(tile.level == 1 || tile.distance(eye) + 16 >= 32 * tile.cell());
        }
    }
}

#[test]
fn the_fog_does_not_close_in_on_someone_who_flies() {
    let mut rig = Rig::new(GroundKind::Flat);
    rig.look_from(0, 2048);
    for x in (0..1500).step_by(4) {
        rig.horizon.look_from(WorldPos::new(x, 0, x / 2), 2048);
        (0..3).for_each(|_| _ = rig.step());
        assert_eq!(rig.horizon.reach(), 2048, "at {x}");
    }
}
