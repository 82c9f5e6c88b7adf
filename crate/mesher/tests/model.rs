//! The mesher against a model that looks at one face at a time.

use std::collections::BTreeMap;

use cairn_mesher::{Face, Mesh, Mesher, Quad};
use cairn_world::{
    Block, Bounds, Edit, Ground, GroundKind, Kind, Material, RegionPos, Shape, Stamp, Voxel, World,
    WorldPos, WriterId,
};
use glam::IVec3;
use proptest::prelude::*;

const STONE: Voxel = Voxel::new(Kind::Matte, 0x80_8080);
const PLAIN: [Voxel; 8] = [
    Voxel::GROUND,
    Voxel::AIR,
    STONE,
    Voxel::new(Kind::Matte, 0xff_ffff),
    Voxel::new(Kind::Matte, 0),
    Voxel::new(Kind::Glass, 0x80_8080),
    Voxel::new(Kind::Glass, 0x12_3456),
    Voxel::new(Kind::Glowing, 0x80_8080),
];

fn palette() -> Vec<Voxel> {
    let materials = [Material::Brick, Material::Water, Material::Lamp];
    let blocks =
        materials.map(|it| [Shape::Cube, Shape::Pot].map(|shape| Block::new(it, shape).voxel()));
    [&PLAIN, blocks.as_flattened()].concat()
}

/// Each visible face of a whole voxel, with its voxel and the shade of its corners.
type Faces = BTreeMap<(WorldPos, Face), (Voxel, [u8; 4])>;

fn region() -> Bounds {
    RegionPos::default().bounds()
}

fn model(world: &World, at: RegionPos) -> Faces {
    let voxels: Vec<_> = at.bounds().grow(1).voxels().map(|at| world.get(at)).collect();
    let padded = region().grow(1);
    let get = |at: WorldPos| voxels[padded.index_of(at)];
    let is_matte = |at| get(at).is_whole() && get(at).kind() == Some(Kind::Matte);
    let mut faces = Faces::new();
    for at in region().voxels().filter(|&at| get(at).is_whole()) {
        for face in Face::ALL {
            let front = at.offset(face.normal());
            if get(front).is_opaque() || get(front).is_whole() && !get(at).is_opaque() {
                continue;
            }
            let shade = Quad::CORNERS.map(|corner| {
                let [a, b] = [0, 1].map(|side| {
                    IVec3::AXES[face.plane()[side]] * (2 * i32::from(corner[side]) - 1)
                });
                match [a, b, a + b].map(|step| is_matte(at) && is_matte(front.offset(step))) {
                    [true, true, _] => 3,
                    around => around.into_iter().map(u8::from).sum(),
                }
            });
            faces.insert((at, face), (get(at), shade));
        }
    }
    faces
}

fn point(coordinates: [u8; 3]) -> IVec3 {
    coordinates.map(i32::from).into()
}

/// Cuts quads back into faces, checking each quad on the way.
fn unmerge(quads: &[Quad], faces: &mut Faces) {
    assert!(quads.iter().is_sorted_by_key(|quad| quad.face));
    for &quad in quads {
        let [a, b, c, _] = quad.face.winding().map(|corner| quad.corner(corner));
        let area = i32::from(quad.size[0]) * i32::from(quad.size[1]);
        assert_eq!((b - a).cross(c - b), quad.face.normal() * area);

        // Stretching a gradient over several faces would change how they look.
        let [low_left, low_right, high_left, high_right] = quad.occlusion;
        assert!(quad.size[0] == 1 || (low_left, high_left) == (low_right, high_right));
        assert!(quad.size[1] == 1 || (low_left, low_right) == (high_left, high_right));

        let last = quad.corner(3) - 1 + quad.face.normal().min(IVec3::ZERO).abs();
        for at in Bounds::new(point(quad.at).into(), last.into()).voxels() {
            assert_eq!(
                faces.insert((at, quad.face), (quad.voxel, quad.occlusion)),
                None,
                "overlap"
            );
        }
    }
}

fn check(mesher: &mut Mesher, world: &World, at: RegionPos) -> Mesh {
    let mesh = mesher.mesh(world, at);
    let mut faces = Faces::new();
    unmerge(&mesh.opaque, &mut faces);
    unmerge(&mesh.glass, &mut faces);
    assert!(mesh.opaque.iter().all(|quad| quad.voxel.is_opaque()));
    assert!(!mesh.glass.iter().any(|quad| quad.voxel.is_opaque()));
    assert!(faces == model(world, at), "the mesh differs from the model");
    assert!(mesh.opaque.len() + mesh.glass.len() <= Mesh::QUADS_MAX);
    mesh
}

fn apply(world: &mut World, time: usize, edits: Vec<Edit>) {
    for edit in edits {
        world.apply(Stamp::new(time as u64 + 1, WriterId(1)), &edit);
    }
}

/// Checks the region at the origin, with it and its border written over the ground.
fn check_filled(ground: Ground, voxel_at: impl Fn(WorldPos) -> Voxel) -> Mesh {
    let mut world = World::new(ground);
    let writes = region().grow(1).voxels().map(|at| (at, voxel_at(at))).collect();
    apply(&mut world, 0, Edit::writes(writes).unwrap());
    check(&mut Mesher::default(), &world, RegionPos::default())
}

fn noise(at: WorldPos) -> usize {
    let bits = (region().grow(1).index_of(at) as u32).wrapping_mul(0x9e37_79b9);
    (bits ^ bits >> 13) as usize
}

/// Boxes of all sizes, laid over the ground, each other and a region's border.
fn any_scene() -> impl Strategy<Value = (World, RegionPos)> {
    let side = || prop_oneof![0..3, 0..40];
    let any_box = ([-4..33, -4..33, -4..33], [side(), side(), side()]);
    let boxes = prop::collection::vec((any_box, prop::sample::select(palette())), 0..60);
    let kind = prop::sample::select(&[
        GroundKind::Void,
        GroundKind::Meadow,
        GroundKind::Flat,
        GroundKind::Highlands,
    ]);
    (boxes, kind, any::<u32>(), [-2..2, -1..2, -2..2]).prop_map(|(boxes, kind, seed, at)| {
        let (mut world, at) = (World::new(Ground { kind, seed }), RegionPos::from(IVec3::from(at)));
        for (time, ((low, size), voxel)) in boxes.into_iter().enumerate() {
            let low = at.bounds().min().offset(low.into());
            let bounds = Bounds::new(low, low.offset(size.into()));
            apply(&mut world, time, Edit::fill(bounds, voxel).unwrap());
        }
        (world, at)
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_reused_mesher_matches_the_model(first in any_scene(), second in any_scene()) {
        let mut mesher = Mesher::default();
        check(&mut mesher, &first.0, first.1);
        check(&mut mesher, &second.0, second.1);
    }

    #[test]
    fn meadows_match_the_model(seed: u32, x in -2..2, z in -2..2) {
        let world = World::new(Ground { kind: GroundKind::Meadow, seed });
        prop_assert!(!check(&mut Mesher::default(), &world, RegionPos::new(x, 0, z)).is_empty());
    }
}

#[test]
fn noise_matches_the_model() {
    let palette = palette();
    check_filled(Ground::VOID, |at| palette[noise(at) % palette.len()]);
}

/// Quadrants take 1, 2, 4, 8 or 16 bits a voxel, by how many colours they have.
#[test]
fn every_packing_matches_the_model() {
    for colours in [1, 3, 15, 200, 100_000] {
        check_filled(Ground { kind: GroundKind::Flat, seed: 0 }, |at| {
            let rgb = noise(at) / 4 % colours;
            let kind = [Kind::Matte, Kind::Glass, Kind::Glowing][rgb % 3];
            if noise(at).is_multiple_of(4) { Voxel::GROUND } else { Voxel::new(kind, rgb as u32) }
        });
    }
}

#[test]
fn a_cube_is_six_quads_and_buried_rock_is_none() {
    let cube = |at| if region().contains(at) { STONE } else { Voxel::AIR };
    assert_eq!(check_filled(Ground::VOID, cube).opaque.len(), 6);
    assert!(check_filled(Ground::VOID, |_| STONE).is_empty());
}
