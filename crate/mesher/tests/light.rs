//! Light against a model that floods one voxel at a time.

use std::collections::VecDeque;

use cairn_mesher::{Face, LIGHT_MAX, Light, Lighting, Mesher, Surface};
use cairn_world::{
    Block, Bounds, Edit, Ground, GroundKind, Kind, Material, Pose, RegionPos, Shape, Stamp, Voxel,
    World, WorldPos, WriterId,
};
use glam::IVec3;
use proptest::prelude::*;

const STONE: Voxel = Voxel::new(Kind::Matte, 0x80_8080);

fn fill(world: &mut World, time: usize, from: IVec3, to: IVec3, voxel: Voxel) {
    for edit in Edit::fill(Bounds::new(from.into(), to.into()), voxel).unwrap() {
        world.apply(Stamp::new(time as u64 + 1, WriterId(1)), &edit);
    }
}

fn stops(voxel: Voxel, side: Face) -> bool {
    voxel.kind() != Some(Kind::Glass) && voxel.covered_sides() & side.bit() != 0
}

/// The light of every voxel in a box that has all there is above it.
fn model(world: &World, bounds: Bounds) -> Vec<Light> {
    let mut voxels = Vec::new();
    world.read(bounds, &mut voxels);
    let get = |at| voxels[bounds.index_of(at)];
    let mut light = vec![[0; 4]; voxels.len()];
    let mut queue: VecDeque<(WorldPos, usize, u8)> = VecDeque::new();
    let enter = |at: WorldPos, side: Face| {
        let next = at.offset(side.normal());
        (bounds.contains(next) && !stops(get(next), side.opposite())).then_some(next)
    };
    for at in bounds.voxels() {
        let mut lit = (at.y == bounds.max().y).then_some(at);
        while let Some(at) = lit {
            queue.push_back((at, 3, LIGHT_MAX));
            lit = enter(at, Face::Down).filter(|_| !stops(get(at), Face::Down));
        }
        let Some([_, colour @ ..]) = get(at).glow().map(u32::to_be_bytes) else { continue };
        let beside = Face::ALL.into_iter().filter_map(|side| enter(at, side));
        for at in if get(at).is_whole() { beside.collect() } else { vec![at] } {
            let levels = colour.map(|it| ((f64::from(it) / 255.0).sqrt() * 15.0).round() as u8);
            queue.extend((0..3).map(|channel| (at, channel, levels[channel])));
        }
    }
    while let Some((at, channel, level)) = queue.pop_front() {
        let known = &mut light[bounds.index_of(at)][channel];
        if level > *known {
            *known = level;
            let open = Face::ALL.into_iter().filter(|&side| !stops(get(at), side));
            queue.extend(open.filter_map(|side| Some((enter(at, side)?, channel, level - 1))));
        }
    }
    light
}

fn palette() -> Vec<Voxel> {
    let posed = |material, shape, facing| Block::new(material, shape).posed(Pose::facing(facing));
    let blocks = [
        posed(Material::Planks, Shape::Slab, Face::Up),
        posed(Material::Planks, Shape::Slab, Face::Down),
        posed(Material::Brick, Shape::Stairs, Face::East),
        posed(Material::Planks, Shape::Door, Face::South),
        posed(Material::Glass, Shape::Slab, Face::Up),
        posed(Material::Lamp, Shape::Slab, Face::West),
        posed(Material::Metal, Shape::Lantern, Face::Up).tinted(0x40_80ff),
        posed(Material::Lava, Shape::Cube, Face::Up),
    ];
    let plain = [Voxel::AIR, Voxel::AIR, STONE, STONE, STONE, Voxel::new(Kind::Glowing, 0xff_c040)];
    plain.into_iter().chain(blocks.map(Block::voxel)).collect()
}

type Boxes = Vec<([i32; 3], [i32; 3], Voxel)>;

fn any_boxes(count: usize) -> impl Strategy<Value = Boxes> {
    let side = || prop_oneof![0..2, 0..50];
    let one =
        ([-30..50, -20..90, -30..50], [side(), side(), side()], prop::sample::select(palette()));
    prop::collection::vec(one, 1..count)
}

fn build(world: &mut World, first_time: usize, boxes: Boxes) {
    for (time, (low, size, voxel)) in (first_time..).zip(boxes) {
        fill(world, time, low.into(), IVec3::from(low) + IVec3::from(size), voxel);
    }
}

fn lights(lighting: &mut Lighting, world: &World) -> Vec<Light> {
    let field = lighting.field(world, RegionPos::default());
    RegionPos::default().bounds().grow(1).voxels().map(|at| field.at(at.vector())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(16))]

    #[test]
    fn light_matches_the_model(boxes in any_boxes(60), has_land: bool, seed: u32) {
        let kind = if has_land { GroundKind::Meadow } else { GroundKind::Void };
        let mut world = World::new(Ground { kind, seed });
        build(&mut world, 0, boxes);
        let bounds = Bounds::new(WorldPos::new(-18, -18, -18), WorldPos::new(49, 141, 49));
        let (expected, found) = (model(&world, bounds), lights(&mut Lighting::default(), &world));
        for (at, light) in RegionPos::default().bounds().grow(1).voxels().zip(found) {
            prop_assert_eq!(light, expected[bounds.index_of(at)], "at {:?}", at);
        }
    }

    #[test]
    fn a_change_relights_nothing_outside_the_box_that_is_given(
        before in any_boxes(40),
        change in any_boxes(3),
    ) {
        let (mut world, mut lighting) = (World::new(Ground::VOID), Lighting::default());
        build(&mut world, 0, before);
        let old = lights(&mut lighting, &world);
        world.take_changes();
        build(&mut world, 100, change);
        world.take_changes().into_iter().for_each(|part| lighting.invalidate(part));
        let mut relit = Vec::new();
        while !lighting.is_fresh() {
            relit.extend(lighting.refresh(&world));
        }
        let new = lights(&mut lighting, &world);
        prop_assert!(new == lights(&mut Lighting::default(), &world));
        for (at, (old, new)) in RegionPos::default().bounds().grow(1).voxels().zip(old.iter().zip(&new)) {
            prop_assert!(old == new || relit.iter().any(|it| it.contains(at)), "at {:?}", at);
        }
    }
}

/// The place and the light of each vertex.
fn vertices(world: &World) -> Vec<(IVec3, [u32; 4])> {
    let (at, mut lighting) = (RegionPos::default(), Lighting::default());
    let surface = Surface::new(&Mesher::default().mesh(world, at), Some(lighting.field(world, at)));
    let words: Vec<u32> =
        surface.vertices.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect();
    let read = |&[place, _, light]: &[u32; 3]| {
        let place = [0, 10, 20].map(|shift| (place >> shift & 1023) as i32);
        (place.into(), [0, 6, 12, 18].map(|shift| light >> shift & 63))
    };
    words.as_chunks().0.iter().map(read).collect()
}

#[test]
fn no_light_shows_within_a_hall_that_is_roofed_with_slabs() {
    let mut world = World::new(Ground::VOID);
    fill(&mut world, 0, IVec3::splat(4), IVec3::new(20, 9, 20), STONE);
    fill(&mut world, 1, IVec3::splat(5), IVec3::new(19, 9, 19), Voxel::AIR);
    let slab = Block::new(Material::Planks, Shape::Slab).voxel();
    fill(&mut world, 2, IVec3::new(4, 10, 4), IVec3::new(20, 10, 20), slab);
    let hall = Bounds::new(WorldPos::new(80, 80, 80), WorldPos::new(320, 160, 320));
    let (inside, outside): (Vec<_>, Vec<_>) =
        vertices(&world).into_iter().partition(|it| hall.contains(it.0.into()));
    // The walls' tops are hidden under the slabs, and touch the hall's edge.
    let lit = inside.iter().filter(|it| it.1 != [0; 4] && it.0.y < 160).count();
    let ceiling =
        inside.iter().filter(|it| it.0.y == 160 && it.0.x % 240 != 80 && it.0.z % 240 != 80);
    assert!(ceiling.clone().count() > 100 && ceiling.clone().all(|it| it.1 == [0; 4]));
    assert_eq!(lit, 0);
    assert!(outside.iter().any(|it| it.1 == [0, 0, 0, 48]));
}

#[test]
fn open_ground_stays_one_quad_until_a_lamp_stands_on_it() {
    let mut world = World::new(Ground { kind: GroundKind::Flat, seed: 0 });
    assert_eq!(vertices(&world).len(), 4);
    let at = IVec3::new(16, world.height_at(16, 16).unwrap() + 1, 16);
    fill(
        &mut world,
        0,
        at,
        at,
        Block::new(Material::Timber, Shape::Torch).tinted(0xff_0000).voxel(),
    );
    let all = vertices(&world);
    let red = |x: i32| all.iter().find(|it| it.0 == (at + IVec3::X * x) * 16).unwrap().1[0];
    assert_eq!([1, 5, 10].map(red), [56, 40, 20]);
    assert!(all.iter().all(|it| it.1[1..3] == [0, 0]));
}
