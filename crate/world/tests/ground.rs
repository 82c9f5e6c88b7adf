//! The ground is the same everywhere it is computed, and fit to play on.

use std::collections::HashSet;

use cairn_world::{
    Bounds, COORDINATE_MAX, Filling, Ground, GroundKind, Kind, Top, Voxel, World, WorldPos,
};
use glam::IVec3;
use proptest::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

fn meadow(seed: u32) -> Ground {
    Ground { kind: GroundKind::Meadow, seed }
}

fn read(ground: Ground, bounds: Bounds) -> Vec<Voxel> {
    let mut voxels = Vec::new();
    World::new(ground).read(bounds, &mut voxels);
    voxels
}

/// From floor to ceiling, `radius` to each side of a place.
fn around(x: i32, z: i32, radius: i32) -> Bounds {
    Bounds::new(
        WorldPos::new(x - radius, Ground::FLOOR, z - radius),
        WorldPos::new(x + radius, Ground::LOW_CEILING, z + radius),
    )
}

/// The lowest air in a column.
fn standing_height(ground: Ground, x: i32, z: i32) -> i32 {
    (Ground::FLOOR..).find(|&y| !ground.get(WorldPos::new(x, y, z)).is_solid()).unwrap()
}

fn any_land() -> impl Strategy<Value = Ground> {
    let kind = prop_oneof![4 => Just(GroundKind::Meadow), 4 => Just(GroundKind::Highlands), 1 => Just(GroundKind::Flat)];
    (kind, any::<u32>()).prop_map(|(kind, seed)| Ground { kind, seed })
}

fn any_coordinate() -> impl Strategy<Value = i32> {
    let centre = prop_oneof![Just(0), Just(COORDINATE_MAX), Just(-COORDINATE_MAX), -9999..9999];
    (centre, -140..140).prop_map(|(centre, offset)| centre + offset)
}

proptest! {
    #[test]
    fn reading_a_box_equals_getting_each_voxel(
        ground in any_land(),
        (x, y, z) in (any_coordinate(), -20..24, any_coordinate()),
        size in [0..14, 0..14, 0..14],
    ) {
        let corner = WorldPos::new(x, ground.top(x, z).unwrap().y + y, z);
        let bounds = Bounds::new(corner, corner.offset(IVec3::from(size)));
        let each: Vec<_> = bounds.voxels().map(|at| ground.get(at)).collect();
        prop_assert_eq!(read(ground, bounds), each);
    }

    #[test]
    fn land_is_opaque_up_to_the_floor_and_air_from_the_ceiling(
        ground in any_land(),
        (x, z) in (any_coordinate(), any_coordinate()),
    ) {
        let bounds = around(x, z, 16).union(Bounds::point(WorldPos::new(x, ground.ceiling(), z))).grow(2);
        let heights = ground.heights(bounds).unwrap();
        for (at, voxel) in bounds.voxels().zip(read(ground, bounds)) {
            prop_assert!(at.y > Ground::FLOOR.max(*heights.start()) || voxel.is_opaque());
            prop_assert!(at.y <= *heights.end() || voxel == Voxel::AIR);
            prop_assert!(at.y < ground.ceiling() || voxel == Voxel::AIR);
        }
        prop_assert!(ground.get(WorldPos::new(x, -COORDINATE_MAX, z)).is_opaque());
    }

    #[test]
    fn a_top_is_the_highest_voxel_of_its_column(
        ground in any_land(),
        (x, z) in (any_coordinate(), any_coordinate()),
    ) {
        let world = World::new(ground);
        for (x, z) in (0..64).map(|n| (x + n % 8, z + n / 8)) {
            let (bare, top) = (ground.top(x, z).unwrap(), ground.top_with_trees(x, z).unwrap());
            prop_assert_eq!(world.height_at(x, z), Some(top.y));
            prop_assert!(top.land_y <= bare.y && bare.y <= top.y);
            for Top { y, voxel, land_y } in [bare, top] {
                prop_assert_eq!(ground.get(WorldPos::new(x, y, z)), voxel);
                prop_assert!(ground.get(WorldPos::new(x, land_y, z)).is_opaque());
            }
        }
    }

    #[test]
    fn a_box_holds_what_its_filling_says(
        ground in any_land(),
        (x, y, z) in (any_coordinate(), -16..32, any_coordinate()),
    ) {
        let bounds = Bounds::point(WorldPos::new(x, ground.top(x, z).unwrap().y + y, z)).grow(2);
        let voxels = read(ground, bounds);
        match ground.filling(bounds) {
            Filling::Air => prop_assert!(voxels.iter().all(|&voxel| voxel == Voxel::AIR)),
            Filling::Opaque => prop_assert!(voxels.iter().all(|voxel| voxel.is_opaque())),
            Filling::Mixed => {}
        }
    }

    #[test]
    fn players_start_in_a_level_dry_clearing(seed: u32) {
        let plain = Ground { kind: GroundKind::Flat, seed };
        let bounds = around(0, 0, 12);
        let pairs = read(meadow(seed), bounds).into_iter().zip(read(plain, bounds));
        for (at, (voxel, level)) in bounds.voxels().zip(pairs) {
            let is_outside = at.x * at.x + at.z * at.z > 12 * 12;
            prop_assert!(is_outside || voxel.kind() == level.kind(), "{at:?}");
        }
    }

    #[test]
    fn the_first_view_has_every_kind(seed: u32) {
        let ahead = Bounds::new(WorldPos::new(-8, 8, -18), WorldPos::new(0, 14, -12));
        let voxels = read(meadow(seed), ahead);
        for kind in [Kind::Matte, Kind::Glass, Kind::Glowing] {
            prop_assert!(voxels.iter().any(|voxel| voxel.kind() == Some(kind)));
        }
    }
}

#[test]
fn a_meadow_has_hills_that_can_be_climbed_and_room_to_build() {
    for seed in 0..8 {
        let heights: Vec<_> = (-2000..2000).map(|x| standing_height(meadow(seed), x, 40)).collect();
        let count = |rise: fn(i32) -> bool| {
            heights.windows(2).filter(|pair| rise((pair[1] - pair[0]).abs())).count()
        };
        assert!(heights.iter().collect::<HashSet<_>>().len() > 8);
        assert!(count(|rise| rise == 0) > 3000);
        // Trunks and rocks.
        assert!(count(|rise| rise > 1) < 100);
    }
}

#[test]
fn the_void_is_empty() {
    assert_eq!(Ground::VOID.top_with_trees(0, 0), None);
    assert!(read(Ground::VOID, around(0, 0, 20).grow(4)).iter().all(|&voxel| voxel == Voxel::AIR));
}

/// If this fails, the land has moved under every stored world. Add a kind instead.
#[test]
fn the_land_never_changes() {
    let hash = |ground, bounds| {
        let voxels = read(ground, bounds);
        xxh3_64(&voxels.iter().flat_map(|voxel| voxel.bits().to_le_bytes()).collect::<Vec<_>>())
    };
    let hashes = [
        hash(meadow(1), around(0, 0, 160)),
        hash(meadow(u32::MAX), around(COORDINATE_MAX, -COORDINATE_MAX, 100)),
        hash(Ground { kind: GroundKind::Flat, seed: 1 }, around(0, 0, 20)),
    ];
    assert_eq!(hashes, [9209166036802013727, 16380539843510454081, 1614569715412837701]);
}
