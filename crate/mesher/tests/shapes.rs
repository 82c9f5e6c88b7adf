//! The facets of blocks, and their patterns.

use cairn_mesher::pattern::{self, Tile};
use cairn_mesher::{Face, Facet, Mesh, Mesher, facets_of};
use cairn_world::{
    Block, Bounds, Edit, Ground, Joins, Material, RegionPos, Shape, Stamp, Transform, Voxel, World,
    WorldPos, WriterId,
};
use glam::IVec3;

/// Every shape in every pose.
fn forms() -> impl Iterator<Item = Block> {
    let planks = Block::new(Material::Planks, Shape::Cube).voxel().bits() & 0xff_ffff;
    (4..0xff).filter_map(move |form| Voxel::try_from(form << 24 | planks).ok()?.block())
}

fn corners(facet: &Facet) -> [IVec3; 4] {
    facet.corners.map(|it| it.map(i32::from).into())
}

/// Twice its area, as a vector out of it.
fn area(facet: &Facet) -> IVec3 {
    let [a, b, c, d] = corners(facet);
    (c - a).cross(d - b)
}

fn mesh(fills: &[([i32; 3], [i32; 3], Voxel)]) -> Mesh {
    let mut world = World::new(Ground::VOID);
    for (time, &(from, to, voxel)) in (1..).zip(fills) {
        let [from, to] = [from, to].map(|it| WorldPos::from(IVec3::from(it)));
        world.apply(Stamp::new(time, WriterId(1)), &Edit::Fill(Bounds::new(from, to), voxel));
    }
    Mesher::default().mesh(&world, RegionPos::default())
}

#[test]
fn every_form_faces_outward_and_is_drawn_where_it_is_met() {
    for block in forms() {
        let facets = facets_of(block.voxel(), Joins::default());
        assert!(facets.iter().all(|it| area(it).dot(it.face.normal()) > 0), "{block:?}");
        let is_loose = block.shape.is_passable() || block.shape == Shape::Lantern;
        let outline = block.outline(Joins::default());
        let outline = outline.iter().flat_map(|it| [it.min, it.max]);
        let drawn = facets.iter().flat_map(|it| it.corners);
        let span = |points: Vec<[u8; 3]>| {
            let points = points.into_iter().map(|it| IVec3::from(it.map(i32::from)));
            points.fold([IVec3::MAX, IVec3::MIN], |[min, max], it| [min.min(it), max.max(it)])
        };
        let (met, drawn) = (span(outline.collect()), span(drawn.collect()));
        let gap = (0..2).map(|end| (met[end] - drawn[end]).abs().max_element()).max().unwrap();
        let gap_max = if is_loose {
            6
        } else if block.shape == Shape::Gate {
            7
        } else {
            1
        };
        assert!(gap <= gap_max, "{block:?} is met at {met:?}, and drawn at {drawn:?}");
    }
}

#[test]
fn a_turned_block_looks_as_the_block_does_when_turned() {
    let quarter = Transform::turn([2, 1, 0], IVec3::new(-1, 1, 1));
    let flips =
        [IVec3::new(-1, 1, 1), IVec3::new(1, 1, -1)].map(|it| Transform::turn([0, 1, 2], it));
    let is_random =
        |it: &Block| matches!(it.shape, Shape::Plant | Shape::Flower | Shape::TallPlant);
    for block in forms().filter(|it| !is_random(it)) {
        for transform in flips.into_iter().chain([quarter]) {
            let around = |it: IVec3| transform.apply(it - 8) - transform.apply(IVec3::ZERO) + 8;
            let points = |block: Block, change: &dyn Fn(IVec3) -> IVec3| {
                let facets = facets_of(block.voxel(), Joins::default());
                let mut all: Vec<_> =
                    facets.iter().flat_map(corners).map(|it| change(it).to_array()).collect();
                all.sort_unstable();
                all.dedup();
                all
            };
            let turned = block.transformed(transform).voxel().block().unwrap();
            assert_eq!(points(turned, &|it| it), points(block, &around), "{block:?} {transform:?}");
        }
    }
}

#[test]
fn a_fence_joins_across_the_border_and_a_floor_of_slabs_has_no_inner_walls() {
    let [fence, slab] =
        [Shape::Fence, Shape::Slab].map(|it| Block::new(Material::Planks, it).voxel());
    let reach = |mesh: Mesh| mesh.facets.iter().flat_map(corners).map(|it| it.x).max();
    assert_eq!(reach(mesh(&[([31, 0, 0], [31, 0, 0], fence)])), Some(10));
    assert_eq!(reach(mesh(&[([31, 0, 0], [32, 0, 0], fence)])), Some(16));

    let floor = mesh(&[([1, 1, 1], [3, 1, 3], slab)]);
    let count = |face| floor.facets.iter().filter(|it| it.face == face).count();
    assert_eq!(Face::ALL.map(count), [3, 9, 3, 3, 9, 3]);
}

#[test]
fn a_region_full_of_any_shape_stays_within_the_bound() {
    for shape in Shape::ALL {
        let mesh = mesh(&[([0; 3], [31; 3], Block::new(Material::Metal, shape).voxel())]);
        assert!(shape.is_passable() || !mesh.is_empty(), "{shape:?}");
        assert!(mesh.opaque.len() + mesh.facets.len() <= 1 << 16, "{shape:?}");
    }
}

#[test]
fn from_afar_a_material_has_its_blocks_colour_and_near_by_a_pattern_of_its_own() {
    let texels = |tile: Tile| (0..1024).map(move |it| tile.texel(it, it / pattern::SIDE));
    for material in Material::ALL {
        let shown = texels(Tile::of(material)).map(|it| pattern::tint(it, 0x80_8080));
        let mean = shown.flatten().map(u32::from).sum::<u32>() / 3072;
        let slack = if matches!(material, Material::Books | Material::Lamp | Material::Glazed) {
            30
        } else {
            14
        };
        assert!(mean.abs_diff(0x80) <= slack, "{material:?} has {mean}");
    }
    let mut all: Vec<Vec<_>> = Tile::all().map(|tile| texels(tile).collect()).collect();
    all.sort();
    all.dedup();
    assert!(all.len() >= 36, "only {} differ", all.len());
}
