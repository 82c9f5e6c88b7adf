//! A world that keeps its regions coded is the same world, in a bounded memory.

use cairn_world::{Bounds, Census, Edit, Ground, Kind, Stamp, Voxel, World, WorldPos, WriterId};
use proptest::prelude::*;

fn place() -> impl Strategy<Value = WorldPos> {
    (-70..70, 20..45, -40..40).prop_map(|(x, y, z)| WorldPos::new(x, y, z))
}

fn voxel() -> impl Strategy<Value = Voxel> {
    prop::sample::select(vec![Voxel::AIR, Voxel::GROUND, colour(1), colour(2)])
}

fn colour(rgb: u32) -> Voxel {
    Voxel::new(Kind::Matte, rgb)
}

fn action() -> impl Strategy<Value = Vec<Edit>> {
    let fill = (place(), place(), voxel()).prop_map(|(a, b, it)| Edit::fill(Bounds::new(a, b), it));
    let writes = prop::collection::vec((place(), voxel()), 1..30).prop_map(Edit::writes);
    prop_oneof![fill, writes].prop_map(Result::unwrap)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn coding_changes_nothing(
        steps in prop::collection::vec((1..9_u64, action(), place(), any::<bool>()), 1..10),
        cache_bytes in 0..60_000_u64,
    ) {
        let [mut plain, mut cached, mut stored] = [(); 3].map(|()| World::new(Ground::VOID));
        cached.set_cache_bytes(cache_bytes);
        for (time, action, at, rests) in steps {
            for edit in &action {
                let stamp = Stamp::new(time, WriterId(1));
                prop_assert_eq!(cached.apply(stamp, edit), plain.apply(stamp, edit));
            }
            while rests && cached.rest() {}
            prop_assert_eq!(cached.cell(at), plain.cell(at));
            // Each version of a region, as several tabs would store them.
            cached.coded(at.region()).inspect(|it| _ = stored.merge_coded(it));
        }
        for at in cached.regions().collect::<Vec<_>>() {
            stored.merge_coded(&cached.coded(at).unwrap());
        }
        for original in [&mut plain, &mut cached] {
            let (mut fork, all) = (original.fork(), original.regions().collect::<Vec<_>>());
            prop_assert_eq!(fork.digest(), original.digest());
            fork.get(all[0].bounds().min());
            fork.clear_regions(&[all[0]].into());
            prop_assert_eq!(fork.regions_unlike(original), [all[0]]);
            fork.set_cache_bytes(0);
            while fork.rest() {}
            fork.clear_regions(&all.into_iter().collect());
            prop_assert_eq!((fork.digest(), fork.size().all), (0, 0));
        }
        let census = Census::of_world(&plain);
        prop_assert_eq!(census.voxels, plain.built());
        for world in [&mut cached, &mut stored] {
            prop_assert_eq!((world.digest(), world.built()), (plain.digest(), plain.built()));
            prop_assert_eq!(Census::of_world(world).bounds, census.bounds);
            let (extent, written) = (world.extent().unwrap(), plain.extent().unwrap());
            prop_assert_eq!(extent.union(written), extent);
        }
    }
}

#[test]
fn writes_keep_the_cache_within_twice_its_budget_and_rest_within_it() {
    const BUDGET: u64 = 1 << 20;
    const REGIONS: u64 = 1000;
    let mut world = World::new(Ground::VOID);
    world.set_cache_bytes(BUDGET);
    let places = (0..REGIONS as i32).map(|x| WorldPos::new(32 * x, 0, 0));
    for at in places.clone() {
        world.apply(Stamp::new(1, WriterId(1)), &Edit::Fill(at.region().bounds(), colour(1)));
        world.digest();
    }
    let coded = REGIONS * 1000;
    assert!(world.size().all < 2 * BUDGET + coded);
    assert!(places.into_iter().all(|at| world.get(at) == colour(1)));
    assert!(world.size().all > 10 * BUDGET, "reads have unpacked all");
    while world.rest() {}
    assert!(world.size().all < BUDGET + coded);
}
