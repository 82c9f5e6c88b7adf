//! The highlands have what their name promises, whatever the seed, and never change.

use cairn_world::{
    Bounds, COORDINATE_MAX, Filling, Ground, GroundKind, Material, Top, Voxel, World, WorldPos,
    contact, spawn,
};
use proptest::prelude::*;

fn highlands(seed: u32) -> Ground {
    Ground { kind: GroundKind::Highlands, seed }
}

/// Every `step`th column of a square around a centre.
fn tops(ground: Ground, (x, z): (i32, i32), radius: i32, step: usize) -> Vec<Top> {
    let (survey, along) = (ground.survey(), (-radius..=radius).step_by(step));
    let places =
        along.clone().flat_map(|south| along.clone().map(move |east| (x + east, z + south)));
    places.map(|(x, z)| survey.top_with_trees(x, z).unwrap()).collect()
}

fn share(tops: &[Top], material: Material) -> f32 {
    tops.iter().filter(|top| top.voxel.material() == Some(material)).count() as f32
        / tops.len() as f32
}

proptest! {
    #[test]
    fn players_start_on_a_plain_that_faces_a_lake_and_a_range(seed in prop_oneof![1 => Just(3_824_837_625), 1 => Just(3_002_294_971), 50 => any::<u32>()]) {
        let world = World::new(highlands(seed));
        prop_assert_eq!(spawn::at_origin(&world).feet.to_array(), [0.5, 8.0, 0.5]);
        prop_assert!(tops(highlands(seed), (0, 0), 10, 1).iter().all(|top| top.y == 7));
        // Its shore moves with the seed, and for a few it is only a pond.
        let mut ahead = (0..20 * 20).map(|n| WorldPos::new(n % 20 * 8 - 40, 6, n / 20 * 8 - 180));
        prop_assert!(ahead.any(|at| contact::liquid(&world, at).is_some()));
        prop_assert!(tops(highlands(seed), (0, -900), 400, 25).iter().any(|top| top.land_y > 90));
    }
}

#[test]
fn there_are_peaks_lakes_woods_and_room_to_build() {
    for seed in 0..4 {
        let far = tops(highlands(seed), (0, 0), 8000, 101);
        for material in [Material::Snow, Material::Stone, Material::Water, Material::Leaves] {
            assert!((0.01..0.3).contains(&share(&far, material)), "{material:?} of {seed}");
        }
        assert!(far.iter().any(|top| top.land_y > 220));
        let is_plot = |n: &i32| {
            let plot = tops(highlands(seed), (n % 30 * 307, n / 30 * 307), 12, 4);
            plot.iter().all(|top| top.land_y == plot[0].land_y && top.voxel.is_opaque())
        };
        assert!((0..900).filter(is_plot).count() > 45, "a twentieth of {seed} must be level");
    }
}

#[test]
fn few_regions_of_a_column_may_have_faces() {
    let ground = highlands(1);
    let is_mixed =
        |region: &cairn_world::RegionPos| ground.filling(region.bounds().grow(1)) == Filling::Mixed;
    let land =
        Bounds::new(WorldPos::new(-512, -32, -1024), WorldPos::new(511, ground.ceiling(), -1));
    assert!(land.regions().filter(is_mixed).count() < 32 * 32 * 3);
}

/// If this fails, the land has moved under every stored world. Add a kind instead.
/// `tests/browser/ground.test.js` holds a browser to the first three.
#[test]
fn the_highlands_never_change() {
    let mix = |hash: u32, bits: u32| (hash ^ bits).wrapping_mul(0x0100_0193).rotate_left(5);
    let hash = |(x, z)| {
        let bounds = Bounds::new(WorldPos::new(x, 0, z), WorldPos::new(x + 127, 287, z + 127));
        let mut voxels = Vec::new();
        World::new(highlands(2026)).read(bounds, &mut voxels);
        voxels.into_iter().map(Voxel::bits).fold(0, mix)
    };
    let [a, b, c] = [(-32, -112), (-64, -700), (COORDINATE_MAX - 200, -COORDINATE_MAX)].map(hash);
    let far = tops(highlands(u32::MAX), (0, 0), 6000, 37);
    let far = far.iter().flat_map(|top| [top.y as u32, top.voxel.bits()]).fold(0, mix);
    assert_eq!([a, b, c, far], [2110071920, 1833955297, 1214130369, 460306936]);
}
