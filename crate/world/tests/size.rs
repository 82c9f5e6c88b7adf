//! The counted size is the memory that is really used, and growth is known beforehand.

use cairn_world::{Bounds, Edit, Ground, Growth, Kind, Stamp, Voxel, World, WorldPos, WriterId};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn fill(to: [i32; 3], voxel: Voxel) -> Vec<Edit> {
    let to = WorldPos::new(to[0], to[1], to[2]);
    Edit::fill(Bounds::new(WorldPos::new(0, 0, 0), to), voxel).unwrap()
}

fn colours(places: impl Iterator<Item = WorldPos>) -> Vec<Edit> {
    Edit::writes(places.zip((0..).map(|rgb| Voxel::new(Kind::Matte, rgb))).collect()).unwrap()
}

/// One test, since the heap is counted for the whole process.
#[test]
fn a_worlds_size_is_its_heap_and_its_growth_is_foretold() {
    let stone = Voxel::new(Kind::Matte, 0x888888);
    let cube = Bounds::new(WorldPos::new(0, 0, 0), WorldPos::new(63, 63, 63));
    let shapes = [
        ("line", fill([60_000, 0, 0], stone)),
        ("floor", fill([511, 0, 511], stone)),
        ("block", fill([127, 127, 127], stone)),
        ("noise", colours(cube.voxels())),
        ("dust", colours((0..3000).map(|x| WorldPos::new(40 * x, x, 0)))),
    ];
    for (name, edits) in shapes {
        let (mut world, mut growth) = (World::new(Ground::VOID), Growth::default());
        edits.iter().for_each(|edit| growth.add(edit, &world));
        let before = HEAP.current_usage();
        edits.iter().for_each(|edit| _ = world.apply(Stamp::new(1, WriterId(1)), edit));
        world.take_changes();
        let (bound, size) = (world.size_at_most(), world.size());
        // The count includes what the allocator keeps beside each block, and this figure does not.
        let ratio = size.all as f64 / (HEAP.current_usage() - before) as f64;
        assert!((1.0..1.4).contains(&ratio), "{name}: {ratio}");
        assert!(size.all <= bound && size.all <= Growth::at_most(&edits), "{name}");
        assert_eq!(growth.built as u64, size.built, "{name}");
        assert!((1.0..1.02).contains(&(growth.all as f64 / size.all as f64)), "{name}");
    }

    let mut world = World::new(Ground::VOID);
    world.apply(Stamp::new(1, WriterId(1)), &fill([99, 0, 99], stone)[0]);
    let (built, clear) = (world.size().built, &fill([99, 0, 99], Voxel::AIR)[0]);
    let mut growth = Growth::default();
    growth.add(clear, &world);
    assert_eq!(growth, Growth { built: -(built as i64), ..Growth::default() });
    world.apply(Stamp::new(2, WriterId(1)), clear);
    assert_eq!(world.size().built, 0);
}
