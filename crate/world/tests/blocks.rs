//! Blocks: their numbers, their joins, and how bodies and rays meet them.

use cairn_world::physics::{Body, Controls, Look};
use cairn_world::{
    Axis, Block, Bounds, Corner, Edit, Face, Ground, GroundKind, Kind, Material, Model, Pose,
    Shape, Stamp, Voxel, World, WorldPos, WriterId, contact, ray,
};
use glam::{DVec2, DVec3, IVec3};

const STONE: Voxel = Voxel::new(Kind::Matte, 0x80_8080);

fn block(shape: Shape, facing: Face) -> Voxel {
    Block::new(Material::Planks, shape).posed(Pose::facing(facing)).voxel()
}

/// With a floor whose top is at 0.
fn world(fills: &[([i32; 3], [i32; 3], Voxel)]) -> World {
    let mut world = World::new(Ground::VOID);
    for (time, &(from, to, voxel)) in
        (1..).zip([([-9, -9, -30], [9, -1, 9], STONE)].iter().chain(fills))
    {
        let bounds = Bounds::new(IVec3::from(from).into(), IVec3::from(to).into());
        world.apply(Stamp::new(time, WriterId(1)), &Edit::Fill(bounds, voxel));
    }
    world
}

const NORTHWARD: Controls = Controls {
    look: Look { yaw: 0.0, pitch: 0.0 },
    walk: DVec2::Y,
    up: false,
    down: false,
    sprint: false,
    flight_gain: 0.0,
    passes_doors: false,
};

fn after(world: &World, from: [f64; 3], controls: Controls, steps: usize) -> DVec3 {
    let mut body = Body::new(from.into(), false);
    (0..steps).for_each(|_| body.step(world, &controls));
    body.feet
}

#[test]
fn the_numbers_of_blocks_never_change() {
    let all =
        (0..=0xff_u32).flat_map(|form| (0..64).map(move |it| form << 24 | it << 18 | 0x1_2345));
    let blocks: Vec<Block> = all.filter_map(|bits| Voxel::try_from(bits).ok()?.block()).collect();
    assert_eq!(blocks.len(), 194 * Material::ALL.len());
    assert!(blocks.iter().all(|&it| it.voxel().block() == Some(it)));
    let told: String = blocks.iter().map(|it| format!("{:x} {it:?}", it.voxel().bits())).collect();
    assert_eq!(xxhash_rust::xxh3::xxh3_64(told.as_bytes()), 8_573_999_844_805_852_079);
    assert_eq!(Block::new(Material::Wool, Shape::Cube).tinted(0xff_0082).voxel().rgb(), 0xff_0082);
}

#[test]
fn a_model_turns_its_blocks() {
    let door = Block::new(Material::Planks, Shape::Door).posed(Pose::facing(Face::East));
    let mut model = Model::from_voxels([(WorldPos::default(), door.voxel())]).unwrap();
    let pose = |model: &Model| model.voxels().next().unwrap().1.block().unwrap().pose;
    model.rotate();
    assert_eq!(pose(&model), Pose::facing(Face::South));
    model.flip(Axis::Z);
    assert_eq!(pose(&model), Pose { is_right: true, ..Pose::facing(Face::North) });
    model.flip(Axis::Y);
    assert!(pose(&model).is_top);
}

#[test]
fn stairs_turn_corners_unless_a_flight_goes_on_beside_them() {
    let corner = |around: &[(Face, Face)]| {
        let beside = |side| {
            around
                .iter()
                .find(|it| it.0 == side)
                .map_or(Voxel::AIR, |it| block(Shape::Stairs, it.1))
        };
        block(Shape::Stairs, Face::North).block().unwrap().joins(beside).corner
    };
    assert_eq!(corner(&[(Face::North, Face::West)]), Corner::OuterLeft);
    assert_eq!(corner(&[(Face::South, Face::East)]), Corner::InnerRight);
    assert_eq!(corner(&[(Face::North, Face::West), (Face::East, Face::North)]), Corner::Straight);
    assert_eq!(corner(&[(Face::North, Face::South)]), Corner::Straight);
}

#[test]
fn stairs_and_ramps_are_walked_up_and_a_whole_voxel_is_not() {
    for shape in [Shape::Stairs, Shape::Ramp] {
        let flight = [0, 1, 2].map(|n| ([0, n, -2 - n], [0, n, -2 - n], block(shape, Face::North)));
        let world = world(&[&flight[..], &[([0, 2, -5], [0, 2, -20], STONE)]].concat());
        let feet = after(&world, [0.5, 0.0, 0.5], NORTHWARD, 120);
        assert!(feet.y == 3.0 && feet.z < -6.0, "{shape:?} leaves us at {feet}");
    }
    let world = world(&[([0, 0, -2], [0, 0, -2], STONE)]);
    assert_eq!(after(&world, [0.5, 0.0, 0.5], NORTHWARD, 120), DVec3::new(0.5, 0.0, -0.7));
}

#[test]
fn a_long_fall_ends_on_a_carpet() {
    let world = world(&[([0, 20, 0], [0, 20, 0], block(Shape::Carpet, Face::Up))]);
    assert_eq!(after(&world, [0.5, 90.3, 0.5], Controls::default(), 300).y, 20.0625);
}

#[test]
fn a_door_stops_a_body_only_while_it_is_shut_and_pushes_it_aside_as_it_shuts() {
    let door = |is_open| {
        let pose = Pose { is_open, ..Pose::facing(Face::North) };
        world(&[(
            [0, 0, -2],
            [0, 1, -2],
            Block::new(Material::Planks, Shape::Door).posed(pose).voxel(),
        )])
    };
    let reach = |world: &World, controls| after(world, [0.5, 0.0, 0.5], controls, 90).z;
    assert_eq!(reach(&door(false), NORTHWARD), -0.7);
    assert!(reach(&door(true), NORTHWARD) < -5.0);
    assert!(reach(&door(false), Controls { passes_doors: true, ..NORTHWARD }) < -5.0);
    let feet = after(&door(false), [0.5, 0.0, -1.2], Controls::default(), 9);
    assert!(feet.y == 0.0 && feet.z < -1.48, "{feet}");
}

#[test]
fn a_ladder_is_climbed_and_stepped_off() {
    let world = world(&[
        ([0, 0, -2], [0, 5, -20], STONE),
        ([0, 0, -1], [0, 5, -1], block(Shape::Ladder, Face::South)),
    ]);
    let feet = after(&world, [0.5, 0.0, 0.5], NORTHWARD, 240);
    assert!(feet.y == 6.0 && feet.z < -3.0, "{feet}");
}

#[test]
fn a_ladder_leads_up_through_an_open_hatch() {
    let pose = Pose { is_top: true, is_open: true, ..Pose::facing(Face::South) };
    let world = world(&[
        ([0, 0, -2], [0, 5, -20], STONE),
        ([0, 0, -1], [0, 4, -1], block(Shape::Ladder, Face::South)),
        ([0, 5, -1], [0, 5, -1], Block::new(Material::Planks, Shape::Trapdoor).posed(pose).voxel()),
    ]);
    let feet = after(&world, [0.5, 0.0, 0.5], NORTHWARD, 240);
    assert!(feet.y == 6.0 && feet.z < -3.0, "{feet}");
}

#[test]
fn one_sinks_slowly_in_water_and_swims_up_and_out() {
    let water = Block::new(Material::Water, Shape::Cube).voxel();
    let world = world(&[([-3, -8, -3], [3, -2, 3], water), ([-3, -1, -3], [3, -1, 3], Voxel::AIR)]);
    let sunk = after(&world, [0.5, -3.0, 0.5], Controls::default(), 60).y;
    assert!((-4.0..-3.5).contains(&sunk), "{sunk}");
    let mut body = Body::new(DVec3::new(0.5, -8.0, 0.5), false);
    (0..300).for_each(|_| body.step(&world, &Controls { up: true, ..NORTHWARD }));
    assert!(body.feet.y >= 0.0 && body.feet.z < -4.0, "{}", body.feet);
}

#[test]
fn a_meadows_pond_is_water_and_the_same_glass_elsewhere_is_not() {
    let mut world = World::new(Ground { kind: GroundKind::Meadow, seed: 1 });
    let surface = Bounds::new(WorldPos::new(-200, 0, -200), WorldPos::new(200, 8, 200));
    let pond = surface.voxels().find(|&at| contact::liquid(&world, at).is_some()).unwrap();
    let (glass, high) = (world.get(pond), WorldPos { y: 40, ..pond });
    world.apply(Stamp::new(1, WriterId(1)), &Edit::set(high, glass));
    assert_eq!((glass.kind(), contact::liquid(&world, high)), (Some(Kind::Glass), None));

    let copied = [pond, high].map(|at| {
        let mut copying = cairn_world::Copying::new(Bounds::point(at)).unwrap();
        let copy = std::iter::repeat_with(|| copying.work(&world)).flatten().next().unwrap();
        copy.get(IVec3::ZERO).material()
    });
    assert_eq!(copied, [Some(Material::Water), None]);
}

#[test]
fn a_ray_passes_over_a_slab_and_through_water() {
    let water = Block::new(Material::Water, Shape::Cube).voxel();
    let world = world(&[
        ([0, 0, -2], [0, 0, -2], block(Shape::Slab, Face::Up)),
        ([0, 0, -4], [0, 0, -4], water),
        ([0, 0, -6], [0, 0, -6], STONE),
    ]);
    let met = |y, reach| {
        ray::cast(&world, DVec3::new(0.5, y, 0.5), DVec3::NEG_Z, reach).map(|it| it.at.z)
    };
    assert_eq!(
        [met(0.4, 9.0), met(0.6, 9.0), met(0.6, 5.0), met(0.6, 3.0)],
        [Some(-2), Some(-6), Some(-4), None]
    );
    let top = ray::cast(&world, DVec3::new(0.5, 3.0, -1.5), DVec3::NEG_Y, 9.0).unwrap();
    assert_eq!((top.normal, top.point.y), (IVec3::Y, 8));
}
