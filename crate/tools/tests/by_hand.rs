//! What clicks do to blocks.

use std::f32::consts::FRAC_PI_2;

use cairn_tools::{Mirroring, by_hand};
use cairn_world::physics::Look;
use cairn_world::ray::Hit;
use cairn_world::{
    Axis, Block, Edit, Face, Ground, Material, Pose, Shape, Stamp, Voxel, World, WorldPos, WriterId,
};
use glam::IVec3;

const EASTWARD: Look = Look { yaw: -FRAC_PI_2, pitch: -0.5 };
const ORIGIN: WorldPos = WorldPos::new(0, 0, 0);

struct Site(World, u64);

fn log(shape: Shape) -> Voxel {
    Block::new(Material::Log, shape).voxel()
}

fn hit(at: WorldPos, face: Face, height: i32) -> Hit {
    Hit { at, normal: face.normal(), point: IVec3::new(8, height, 8) }
}

impl Site {
    /// With one cube, at the origin.
    fn new() -> Self {
        let mut site = Self(World::new(Ground::VOID), 0);
        site.write(vec![(ORIGIN, log(Shape::Cube))]);
        site
    }

    fn write(&mut self, writes: Vec<(WorldPos, Voxel)>) {
        self.1 += 1;
        writes.iter().for_each(|&(at, it)| {
            _ = self.0.apply(Stamp::new(self.1, WriterId(1)), &Edit::set(at, it))
        });
    }

    fn place(&mut self, shape: Shape, hit: Hit) -> Option<Block> {
        let writes = by_hand::placed(&self.0, log(shape), hit, EASTWARD)?;
        self.write(writes.clone());
        writes[0].1.block()
    }
}

#[test]
fn a_block_is_turned_by_where_one_looks_and_what_one_clicks() {
    use Face::{Down, East, Up, West};
    let top = |facing| Pose { is_top: true, ..Pose::facing(facing) };
    for (shape, face, height, pose) in [
        (Shape::Stairs, Up, 16, Pose::facing(East)),
        (Shape::Stairs, West, 12, top(East)),
        (Shape::Ramp, Down, 0, top(East)),
        (Shape::Slab, West, 3, Pose::facing(Up)),
        (Shape::Slab, West, 12, Pose::facing(Down)),
        (Shape::Cube, West, 8, Pose::facing(East)),
        (Shape::Torch, West, 8, Pose::facing(West)),
        (Shape::Ladder, West, 8, Pose::facing(West)),
        (Shape::Trapdoor, West, 12, top(West)),
        (Shape::Lantern, Down, 0, top(Up)),
        (Shape::Chest, Up, 16, Pose::facing(West)),
        (Shape::Sign, Up, 16, Pose::facing(West)),
    ] {
        let placed = Site::new().place(shape, hit(ORIGIN, face, height)).unwrap();
        assert_eq!((placed.shape, placed.pose), (shape, pose));
        assert_eq!(by_hand::picked(placed.voxel()), log(shape));
    }
    let sign = Site::new().place(Shape::Sign, hit(ORIGIN, West, 8)).unwrap();
    assert_eq!((sign.shape, sign.pose.facing), (Shape::WallSign, West));
}

#[test]
fn two_slabs_make_a_whole_and_nothing_else_is_built_over() {
    let (mut site, above) = (Site::new(), WorldPos::new(0, 1, 0));
    site.place(Shape::Slab, hit(ORIGIN, Face::Up, 16));
    assert_eq!(site.place(Shape::Fence, hit(ORIGIN, Face::Up, 16)), None);
    site.place(Shape::Slab, hit(above, Face::Up, 8));
    assert_eq!(site.0.get(above), log(Shape::DoubleSlab));
}

#[test]
fn a_door_comes_opens_and_goes_as_one_and_a_second_makes_a_pair() {
    let mut site = Site::new();
    let halves = [1, 2].map(|y| WorldPos::new(0, y, 0));
    let left = site.place(Shape::Door, hit(ORIGIN, Face::Up, 16)).unwrap();
    site.write(vec![(WorldPos::new(0, 0, 1), log(Shape::Cube))]);
    let right = site.place(Shape::Door, hit(WorldPos::new(0, 0, 1), Face::Up, 16)).unwrap();
    assert_eq!([left.pose.is_right, right.pose.is_right], [false, true]);

    for edit in by_hand::toggled(&site.0, halves[1]) {
        site.0.apply(Stamp::new(site.1 + 1, WriterId(0)), &edit);
    }
    let poses = halves.map(|at| site.0.get(at).block().unwrap().pose);
    assert_eq!(poses.map(|it| (it.is_open, it.is_top)), [(true, false), (true, true)]);
    assert_eq!(by_hand::toggled(&site.0, ORIGIN), []);
    site.write(by_hand::broken(&site.0, halves[0]));
    assert_eq!(halves.map(|at| site.0.get(at)), [Voxel::AIR; 2]);

    site.write(vec![(halves[1], log(Shape::Cube))]);
    assert_eq!(site.place(Shape::Door, hit(ORIGIN, Face::Up, 16)), None);
}

#[test]
fn paint_keeps_shapes_and_spares_water() {
    let (mut site, brick) = (Site::new(), Block::new(Material::Brick, Shape::Cube));
    let (door, water) = (log(Shape::Door), Block::new(Material::Water, Shape::Cube).voxel());
    let places = [0, 1, 2].map(|y| WorldPos::new(0, y, 0));
    site.write(vec![(places[1], door), (places[2], water)]);
    for edit in cairn_tools::paint(ORIGIN, 3, &brick.voxel().into()).unwrap().finish(&site.0) {
        site.0.apply(Stamp::new(9, WriterId(1)), &edit);
    }
    let brick_door = Block::new(Material::Brick, Shape::Door).voxel();
    assert_eq!(places.map(|at| site.0.get(at)), [brick.voxel(), brick_door, water]);
}

#[test]
fn the_mirror_turns_stairs_around() {
    let stairs =
        |facing| Block::new(Material::Brick, Shape::Stairs).posed(Pose::facing(facing)).voxel();
    let at = WorldPos::new(3, 0, 0);
    for edits in [
        vec![Edit::set(at, stairs(Face::East))],
        Edit::writes(vec![(at, stairs(Face::East))]).unwrap(),
    ] {
        let (mut mirroring, mut world) =
            (Mirroring::new(edits, None, Axis::X, 1).unwrap(), World::new(Ground::VOID));
        let edits = std::iter::repeat_with(|| mirroring.work().unwrap()).flatten().next().unwrap();
        edits.iter().for_each(|edit| _ = world.apply(Stamp::new(1, WriterId(1)), edit));
        assert_eq!(world.get(WorldPos::new(-3, 0, 0)), stairs(Face::West));
    }
}

#[test]
fn a_turned_building_is_placed_whole_and_clears_the_ground_in_it_but_no_work() {
    let mut world = World::new(Ground { kind: cairn_world::GroundKind::Flat, seed: 0 });
    let (work, corner) = (WorldPos::new(31, 1, 1), WorldPos::new(30, 0, 0));
    world.apply(Stamp::new(1, WriterId(1)), &Edit::set(work, log(Shape::Cube)));
    let voxels = [(0, 0, 0), (9, 2, 1), (3, 1, 4)]
        .map(|(x, y, z)| (WorldPos::new(x, y, z), log(Shape::Stairs)));
    let mut model = cairn_world::Model::from_voxels(voxels).unwrap().clearing_ground();
    model.rotate();
    for edit in cairn_tools::placing(&model, corner, world.ground()).unwrap().finish(&world) {
        world.apply(Stamp::new(2, WriterId(1)), &edit);
    }
    assert!(model.voxels().all(|(at, voxel)| world.get(corner.offset(at)) == voxel));
    let places = cairn_world::Bounds::new(corner, corner.offset(model.size() - 1)).voxels();
    assert_eq!(places.filter(|&at| world.get(at).is_solid()).count(), 4);
    assert!(world.get(work).is_solid() && world.get(corner.offset(IVec3::NEG_X)).is_solid());
}
