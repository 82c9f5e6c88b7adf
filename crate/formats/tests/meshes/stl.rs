//! An `.stl` file is one closed surface around the right volume, as a program that has only its
//! bytes would find.

use std::collections::{BTreeMap, BTreeSet};

use cairn_formats::{Format, write};
use cairn_world::{Block, Face, Material, Model, Pose, Shape, Voxel, WorldPos};
use glam::{DVec3, IVec3};
use proptest::prelude::*;

use crate::support::*;

fn triangles(model: &Model) -> Vec<[DVec3; 3]> {
    let file = write(model, Format::Stl, None, &mut drop).unwrap().bytes;
    let count = u32::from_le_bytes(file[80..84].try_into().unwrap()) as usize;
    assert!(file.len() == 84 + 50 * count && !file.starts_with(b"solid"));
    let triangle = |record: &[u8]| {
        let number =
            |at: usize| f64::from(f32::from_le_bytes(record[4 * at..][..4].try_into().unwrap()));
        let [normal, a, b, c] =
            [0, 3, 6, 9].map(|at| DVec3::new(number(at), number(at + 1), number(at + 2)));
        assert!((b - a).cross(c - a).normalize().abs_diff_eq(normal, 1e-9));
        [a, b, c]
    };
    file[84..].chunks(50).map(triangle).collect()
}

/// Checks that each edge is passed once each way, and that the triangles at each vertex form one
/// ring. Gives the volume and the area.
pub fn measure_closed(model: &Model) -> (f64, f64) {
    let (mut rings, mut volume, mut area) = (BTreeMap::<_, BTreeMap<_, _>>::new(), 0.0, 0.0);
    for corners @ [a, b, c] in triangles(model) {
        volume += a.dot(b.cross(c)) / 6.0;
        area += (b - a).cross(c - a).length() / 2.0;
        let [a, b, c] = corners.map(|it| it.to_array().map(f64::to_bits));
        for (at, from, to) in [(a, b, c), (b, c, a), (c, a, b)] {
            assert!(
                rings.entry(at).or_default().insert(from, to).is_none(),
                "an edge is used twice"
            );
        }
    }
    for ring in rings.values() {
        let first = ring.keys().next().unwrap();
        let steps =
            std::iter::successors(Some(first), |at| Some(ring.get(*at).expect("an edge is open")));
        let passed: Vec<_> = steps.take(ring.len() + 1).collect();
        assert_eq!(passed[ring.len()], first);
        assert_eq!(passed.iter().collect::<BTreeSet<_>>().len(), ring.len(), "a vertex is pinched");
    }
    (volume, area)
}

fn assert_holds_its_outlines(model: &Model) {
    let all = voxels(model);
    let size = |(&at, voxel): (&[i32; 3], &Voxel)| {
        let Some(block) = voxel.block() else { return 1.0 };
        let beside = |side: Face| all.get(&(IVec3::from(at) + side.normal()).to_array()).copied();
        let boxes = block.outline(block.joins(|side| beside(side).unwrap_or_default()));
        let corners = boxes.iter().map(|it| it.corners(WorldPos::default()));
        corners.map(|[min, max]| (max - min).element_product()).sum()
    };
    let (expected, (volume, area)) = (all.iter().map(size).sum::<f64>(), measure_closed(model));
    assert!((-1e-6..area / 900.0).contains(&(volume - expected)), "{volume} for {expected}");
}

#[test]
fn every_way_that_eight_voxels_can_touch_is_closed() {
    for set in 1..256 {
        let places =
            (0..8).filter(|n| set >> n & 1 == 1).map(|n| WorldPos::new(n & 1, n >> 1 & 1, n >> 2));
        assert_holds_its_outlines(&Model::from_voxels(places.map(|at| (at, matte(RED)))).unwrap());
    }
}

#[test]
fn a_box_is_twelve_triangles_that_stand_on_z() {
    let places = cairn_world::Bounds::new(WorldPos::default(), WorldPos::new(69, 4, 39)).voxels();
    let triangles = triangles(&Model::from_voxels(places.map(|at| (at, matte(RED)))).unwrap());
    let far = triangles.as_flattened().iter().fold(DVec3::ZERO, |far, &it| far.max(it));
    assert_eq!((triangles.len(), far), (12, DVec3::new(70.0, 40.0, 5.0)));
}

fn any_voxel() -> impl Strategy<Value = Voxel> {
    let block = (0..Shape::ALL.len(), 0..6_usize, any::<[bool; 3]>(), 0..8_u8);
    let block = block.prop_map(|(shape, facing, [is_top, is_open, is_right], step)| {
        let pose = Pose { facing: Face::ALL[facing], is_top, is_open, is_right, step };
        Block::new(Material::Stone, Shape::ALL[shape]).posed(pose).voxel()
    });
    prop_oneof![Just(Voxel::AIR), Just(matte(RED)), block.clone(), block]
}

proptest! {
    #[test]
    fn any_heap_of_blocks_is_closed(heap in prop::collection::vec(any_voxel(), 64), far in prop::sample::select(vec![30, 8188])) {
        // The heap lies where regions meet, or where floats are coarsest.
        let places = (0..64).map(|n| WorldPos::new(far + n % 4, 30 + n / 4 % 4, far + n / 16));
        let voxels = places.zip(heap).chain([(WorldPos::default(), matte(RED))]);
        assert_holds_its_outlines(&Model::from_voxels(voxels).unwrap());
    }
}
