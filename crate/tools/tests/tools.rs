//! Each tool, and placing a model, writes what a naive loop would, and each place once.

use std::collections::BTreeMap;

use cairn_tools::{self as tools, Mirroring};
use cairn_world::{
    Axis, Block, Bounds, COORDINATE_MAX, Copying, Edit, Error, Ground, GroundKind, Kind, Material,
    Model, Shape, Stamp, Voxel, World, WorldPos, WriterId, contact,
};
use glam::IVec3;
use proptest::prelude::*;
use proptest::sample::select;

const RED: Voxel = Voxel::new(Kind::Matte, 0xff0000);
const GLASS: Voxel = Voxel::new(Kind::Glass, 0xff0000);
const ORIGIN: WorldPos = WorldPos::new(0, 0, 0);

type Map = BTreeMap<WorldPos, Voxel>;
type Edits = Result<Vec<Edit>, Error>;

fn replace(world: &World, bounds: Bounds, from: Voxel, to: Voxel) -> Edits {
    Ok(tools::replace(bounds, &from.into(), &to.into())?.finish(world))
}

fn paint(world: &World, centre: WorldPos, radius: u16, voxel: Voxel) -> Edits {
    Ok(tools::paint(centre, radius, &voxel.into())?.finish(world))
}

fn stack(world: &World, bounds: Bounds, axis: Axis, times: i32) -> Edits {
    Ok(tools::stack(bounds, axis, times, false)?.finish(world))
}

fn mirror(edits: Vec<Edit>, axis: Axis, plane_halves: i32) -> Edits {
    let mut mirroring = Mirroring::new(edits, None, axis, plane_halves)?;
    std::iter::repeat_with(|| mirroring.work()).find_map(Result::transpose).unwrap()
}

fn copy(world: &World, bounds: Bounds) -> Result<Model, Error> {
    let mut copying = Copying::new(bounds)?;
    Ok(std::iter::repeat_with(|| copying.work(world)).flatten().next().unwrap())
}

/// A pond is plain glass by number, and its copy is water.
fn copied(world: &World, at: WorldPos) -> Voxel {
    let water = Block::new(Material::Water, Shape::Cube).voxel();
    contact::liquid(world, at).map_or(world.get(at), |_| water)
}

/// What an action writes. Its edits must be valid, and write no place twice.
fn written(edits: Edits) -> Map {
    let mut all = Vec::new();
    for edit in edits.unwrap() {
        edit.validate().unwrap();
        match edit {
            Edit::Fill(bounds, voxel) => all.extend(bounds.voxels().map(|at| (at, voxel))),
            Edit::Writes(writes) => all.extend(writes.as_slice()),
            _ => panic!("these tools restore nothing"),
        }
    }
    let map = Map::from_iter(all.iter().copied());
    assert_eq!(map.len(), all.len(), "a place is written twice");
    map
}

fn red_where(bounds: Bounds, is_red: impl Fn(WorldPos) -> bool) -> Map {
    bounds.voxels().filter(|&at| is_red(at)).map(|at| (at, RED)).collect()
}

fn is_within(step: IVec3, radius: u16) -> bool {
    step.as_dvec3().length() < f64::from(radius) + 0.5
}

/// The solid ones, moved so that their lowest corner is `corner`.
fn solids_at(corner: WorldPos, voxels: impl Iterator<Item = (IVec3, Voxel)>) -> Map {
    let solids: Vec<_> = voxels.filter(|(_, voxel)| voxel.is_solid()).collect();
    let min = solids.iter().fold(IVec3::MAX, |min, (at, _)| min.min(*at));
    solids.into_iter().map(|(at, voxel)| (corner.offset(at - min), voxel)).collect()
}

fn place() -> impl Strategy<Value = WorldPos> {
    prop::array::uniform3(-14..14).prop_map(|at| IVec3::from(at).into())
}

fn bounds() -> impl Strategy<Value = Bounds> {
    [place(), place()].prop_map(Bounds::from)
}

fn voxel() -> impl Strategy<Value = Voxel> {
    select(&[RED, GLASS, Voxel::AIR, Voxel::GROUND][..])
}

fn axis() -> impl Strategy<Value = Axis> {
    select(&[Axis::X, Axis::Y, Axis::Z][..])
}

fn world() -> impl Strategy<Value = World> {
    prop::collection::vec((bounds(), voxel()), 0..6).prop_map(|fills| {
        let mut world = World::new(Ground { kind: GroundKind::Meadow, seed: 5 });
        for (time, (bounds, voxel)) in (1..).zip(fills) {
            world.apply(Stamp::new(time, WriterId(1)), &Edit::Fill(bounds, voxel));
        }
        world
    })
}

fn action() -> impl Strategy<Value = Vec<Edit>> {
    prop_oneof![
        bounds().prop_map(|bounds| Edit::fill(bounds, RED)),
        bounds().prop_map(|bounds| tools::walls(bounds, RED)),
        (place(), 0..14_u16).prop_map(|(at, radius)| tools::sphere(at, radius, RED)),
        prop::collection::vec((place(), voxel()), 0..900).prop_map(Edit::writes),
    ]
    .prop_map(Result::unwrap)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn walls_are_the_upright_sides(bounds in bounds()) {
        let (min, max) = (bounds.min(), bounds.max());
        let is_side = |at: WorldPos| [min.x, max.x].contains(&at.x) || [min.z, max.z].contains(&at.z);
        prop_assert_eq!(written(tools::walls(bounds, RED)), red_where(bounds, is_side));
    }

    #[test]
    fn a_line_has_the_nearest_voxel_at_each_step(from in place(), to in place()) {
        let line = written(tools::line(from, to, RED));
        let span = to.vector() - from.vector();
        let steps = span.abs().max_element();
        prop_assert_eq!(line.len() as i32, steps + 1);
        for step in 0..=steps {
            let share = f64::from(step) / f64::from(steps.max(1));
            let ideal = from.vector().as_dvec3() + span.as_dvec3() * share;
            prop_assert!(line.keys().any(|at| at.vector().as_dvec3().abs_diff_eq(ideal, 0.501)));
        }
        prop_assert_eq!(written(tools::line(to, from, RED)), line);
    }

    #[test]
    fn a_sphere_is_all_within_its_radius(centre in place(), radius in 0..22_u16) {
        let around = Bounds::point(centre).grow(radius + 1);
        let ball = red_where(around, |at| is_within(at.vector() - centre.vector(), radius));
        prop_assert_eq!(written(tools::sphere(centre, radius, RED)), ball);
    }

    #[test]
    fn a_cylinder_is_a_row_of_discs(
        base in place(), axis in axis(), length in -9..9_i32, radius in 0..12_u16,
    ) {
        let discs = red_where(Bounds::point(base).grow(13), |at| {
            let step = at.vector() - base.vector();
            let layer = step.dot(axis.unit()) * length.signum();
            (0..length.abs()).contains(&layer) && is_within(step * (1 - axis.unit()), radius)
        });
        prop_assert_eq!(written(tools::cylinder(base, axis, length, radius, RED)), discs);
    }

    #[test]
    fn replace_changes_what_shows(world in world(), bounds in bounds(), sample in place()) {
        let from = world.get(sample);
        let expected = red_where(bounds, |at| from != RED && world.get(at) == from);
        prop_assert_eq!(written(replace(&world, bounds, from, RED)), expected);
    }

    #[test]
    fn paint_changes_only_solids(world in world(), centre in place(), radius in 0..12_u16) {
        let expected = red_where(Bounds::point(centre).grow(radius), |at| {
            is_within(at.vector() - centre.vector(), radius)
                && ![Voxel::AIR, RED].contains(&world.get(at))
        });
        prop_assert_eq!(written(paint(&world, centre, radius, RED)), expected);
    }

    #[test]
    fn stack_repeats_a_box(world in world(), bounds in bounds(), axis in axis(), times in -5..5_i32) {
        let water = cairn_world::Block::new(cairn_world::Material::Water, cairn_world::Shape::Cube).voxel();
        let copied = |at| if cairn_world::contact::is_pond(&world, at, world.get(at)) { water } else { world.get(at) };
        let mut expected = Map::new();
        for copy in 1..=times.abs() {
            let step = axis.unit() * bounds.size() * copy * times.signum();
            expected.extend(bounds.voxels().map(|at| (at.offset(step), copied(at))));
        }
        expected.retain(|&at, voxel| voxel.is_solid() || world.get(at).is_solid());
        prop_assert_eq!(written(stack(&world, bounds, axis, times)), expected);
    }

    #[test]
    fn mirror_adds_an_image_that_yields(edits in action(), axis in axis(), halves in -30..30) {
        let original = written(Ok(edits.clone()));
        let reflect = |at: WorldPos| {
            let middle = f64::from(at.vector().dot(axis.unit())) + 0.5;
            at.offset(axis.unit() * (2.0 * (f64::from(halves) / 2.0 - middle)) as i32)
        };
        let mut expected: Map = original.iter().map(|(&at, &voxel)| (reflect(at), voxel)).collect();
        expected.extend(original);
        prop_assert_eq!(written(mirror(edits, axis, halves)), expected);
    }

    #[test]
    fn a_model_takes_what_is_built_or_what_shows(world in world(), bounds in bounds()) {
        let built = |within: Bounds| {
            let cells = within.voxels().filter_map(|at| Some((at.vector(), world.cell(at)?.voxel)));
            solids_at(ORIGIN, cells)
        };
        let shown = solids_at(ORIGIN, bounds.voxels().map(|at| (at.vector(), copied(&world, at))));
        let everywhere = Bounds::point(ORIGIN).grow(u16::MAX);
        for (model, expected) in [
            (Model::built(&world, Some(bounds)), built(bounds)),
            (Model::built(&world, Some(everywhere)), built(Bounds::point(ORIGIN).grow(14))),
            (copy(&world, bounds).unwrap(), shown),
        ] {
            let size = expected.keys().fold(IVec3::ZERO, |size, at| size.max(at.vector() + 1));
            prop_assert_eq!((model.len(), model.size()), (expected.len() as u64, size));
            prop_assert_eq!(Map::from_iter(model.voxels().map(|(at, v)| (at.into(), v))), expected);
        }
    }

    #[test]
    fn a_model_is_placed_as_it_was_turned(
        edits in action(),
        turns in prop::collection::vec(prop::option::of(axis()), 0..5),
        corner in place(),
    ) {
        let original = written(Ok(edits));
        let mut model = Model::from_voxels(original.clone()).unwrap();
        turns.iter().for_each(|turn| match *turn {
            Some(axis) => model.flip(axis),
            None => model.rotate(),
        });
        let turn = |at: IVec3, turn: &Option<Axis>| match turn {
            Some(axis) => at - 2 * at * axis.unit(),
            None => IVec3::new(-at.z, at.y, at.x),
        };
        let turned = original.iter().map(|(at, &v)| (turns.iter().fold(at.vector(), turn), v));
        prop_assert_eq!(written(tools::place(&model, corner)), solids_at(corner, turned));
    }
}

#[test]
fn a_copy_of_a_pond_is_water() {
    let world = World::new(Ground { kind: GroundKind::Meadow, seed: 5 });
    let model = copy(&world, Bounds::point(WorldPos::new(12, 6, -23))).unwrap();
    assert_eq!(model.get(IVec3::ZERO).material(), Some(Material::Water));
}

#[test]
fn directions_that_are_kept_in_the_colour_turn_too() {
    let voxel = |name| cairn_names::parse(name).unwrap();
    for [given, rotated, flipped] in [
        ["rail[shape=north_south]", "rail[shape=east_west]", "rail[shape=north_south]"],
        ["rail[shape=south_east]", "rail[shape=south_west]", "rail[shape=south_west]"],
        ["rail[shape=ascending_west]", "rail[shape=ascending_north]", "rail[shape=ascending_east]"],
        [
            "repeater[facing=east,delay=3]",
            "repeater[facing=south,delay=3]",
            "repeater[facing=west,delay=3]",
        ],
        ["campfire[facing=west]", "campfire[facing=north]", "campfire[facing=east]"],
        ["player_head[rotation=13]", "player_head[rotation=1]", "player_head[rotation=3]"],
        ["redstone_wire[east=up]", "redstone_wire[south=up]", "redstone_wire[west=up]"],
        ["nether_portal[axis=x]", "nether_portal[axis=z]", "nether_portal[axis=x]"],
        [
            "crafter[orientation=up_east]",
            "crafter[orientation=up_south]",
            "crafter[orientation=up_west]",
        ],
        ["oak_stairs[facing=east]", "oak_stairs[facing=south]", "oak_stairs[facing=west]"],
    ] {
        let model = Model::from_voxels([(ORIGIN, voxel(given))]).unwrap();
        let (mut turned, mut reversed) = (model.clone(), model.clearing_ground());
        turned.rotate();
        reversed.flip(Axis::X);
        assert_eq!(written(tools::place(&turned, ORIGIN))[&ORIGIN], voxel(rotated), "{given}");
        assert_eq!(written(tools::place(&reversed, ORIGIN))[&ORIGIN], voxel(flipped), "{given}");
        let image = written(mirror(vec![Edit::set(ORIGIN, voxel(given))], Axis::X, 2));
        assert_eq!(image[&WorldPos::new(1, 0, 0)], voxel(flipped), "{given}");
    }
}

fn from_origin(x: i32, y: i32, z: i32) -> Bounds {
    Bounds::new(ORIGIN, WorldPos::new(x - 1, y - 1, z - 1))
}

#[test]
fn too_large_an_action_is_refused_with_its_size() {
    let mut world = World::new(Ground::VOID);
    let (largest, over) = (from_origin(256, 256, 256), from_origin(256, 256, 257));
    world.apply(Stamp::new(1, WriterId(1)), &Edit::Fill(over, RED));
    for (action, size) in [
        (replace(&world, over, RED, GLASS), over.volume()),
        (copy(&world, over).and_then(|model| tools::place(&model, ORIGIN)), over.volume()),
        (tools::place(&Model::built(&world, None), ORIGIN), over.volume()),
        (tools::walls(from_origin(10_001, 1000, 10_001), RED), 40_000_000),
        (tools::sphere(ORIGIN, 128, RED), 257 * 257 * 257),
        (paint(&world, ORIGIN, u16::MAX, RED), 131_071_u64.pow(3)),
        (tools::cylinder(ORIGIN, Axis::Y, -2000, 50, RED), 2000 * 101 * 101),
        (stack(&world, largest, Axis::X, i32::MIN), 1 << 55),
        (mirror(Edit::fill(largest, RED).unwrap(), Axis::Z, 257), over.volume()),
    ] {
        assert_eq!(action, Err(Error::TooLarge(size)));
    }
}

#[test]
fn an_action_past_the_edge_is_refused_whole() {
    let world = World::new(Ground::VOID);
    let (edge, wild) = (WorldPos::new(COORDINATE_MAX, 0, 0), WorldPos::new(i32::MAX, 0, 0));
    let pair = Model::from_voxels(from_origin(2, 1, 1).voxels().map(|at| (at, RED))).unwrap();
    assert_eq!(written(tools::place(&pair, edge.offset(-IVec3::X))).len(), 2);
    for at in [edge, wild] {
        for action in [
            tools::place(&pair, at),
            tools::line(at, WorldPos::new(i32::MIN, 0, 0), RED),
            tools::sphere(at, 1, RED),
            tools::cylinder(at, Axis::X, i32::MAX, 0, RED),
            tools::cylinder(at, Axis::Y, 1, 1, RED),
            paint(&world, at, 1, RED),
            stack(&world, Bounds::point(at), Axis::X, 1),
            mirror(vec![Edit::set(at, RED)], Axis::X, 0),
            mirror(vec![Edit::set(at, RED)], Axis::X, i32::MIN),
        ] {
            assert!(matches!(action, Err(Error::OutOfRange { axis: 'x', .. })), "{action:?}");
        }
    }
}

#[test]
fn the_largest_actions_are_mostly_fills() {
    let explicit = |edits: Vec<Edit>| {
        let count =
            |edit: &Edit| if let Edit::Writes(all) = edit { all.as_slice().len() } else { 0 };
        edits.iter().map(count).sum::<usize>()
    };
    let (world, largest) = (World::new(Ground::VOID), from_origin(256, 256, 256));
    assert_eq!(explicit(replace(&world, largest, Voxel::AIR, RED).unwrap()), 0);
    assert_eq!(explicit(tools::cylinder(ORIGIN, Axis::Z, 256, 127, RED).unwrap()), 0);
    // Of 8.7 million.
    assert!(explicit(tools::sphere(ORIGIN, 127, RED).unwrap()) < 1_200_000);
}

#[test]
fn a_job_goes_in_short_slices_that_may_be_applied_as_they_come() {
    let mut world = World::new(Ground::VOID);
    let stripes = from_origin(90, 90, 2).voxels().map(|at| (at, [RED, GLASS][at.z as usize]));
    for edit in Edit::writes(stripes.collect()).unwrap() {
        world.apply(Stamp::new(1, WriterId(1)), &edit);
    }
    let mut job = tools::stack(from_origin(90, 90, 2), Axis::Z, 44, false).unwrap();
    let mut progress = 0.0;
    while let Some(edits) = job.next_slice(&world) {
        assert!(job.progress() > progress);
        progress = job.progress();
        edits.iter().for_each(|edit| assert!(world.apply(Stamp::new(2, WriterId(1)), edit)));
        assert!(written(Ok(edits)).len() < 50_000);
    }
    assert_eq!((progress, world.built()), (1.0, 90 * 90 * 90));
}
