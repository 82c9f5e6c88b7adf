//! `continent`: seeded hills of layered rock, with caves, ore and towns.

use cairn_world::{Block, Edit, Material, RegionPos, Shape, Voxel, WorldPos};
use glam::{IVec3, Vec3};

/// Regions along each side of the whole, of a tenth and of a hundredth.
pub const SIDES: [i32; 3] = [128, 40, 13];
/// It lies above any ground, so that every voxel is one that was built.
pub const FOOT: i32 = 256;
const REGIONS_HIGH: i32 = 4;
/// The land is cut into plots, some of which are towns, and those into lots with a house each.
const PLOT: i32 = 256;
const LOT: i32 = 16;

fn dice(at: IVec3, purpose: u32) -> u32 {
    let mix = |bits: u32, more: i32| {
        let bits = (bits ^ more as u32).wrapping_mul(0x9e37_79b1);
        (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b)
    };
    let bits = mix(mix(mix(purpose, at.x), at.y), at.z);
    bits ^ bits >> 16
}

/// From -1 to 1, changing smoothly over about `scale` voxels.
fn noise(at: IVec3, scale: i32, purpose: u32) -> f32 {
    let cell = at.div_euclid(IVec3::splat(scale));
    let part = at.rem_euclid(IVec3::splat(scale)).as_vec3() / scale as f32;
    let eased = part * part * (3.0 - 2.0 * part);
    let corners = (0..8).map(|n| IVec3::new(n & 1, n >> 1 & 1, n >> 2));
    let share = |corner: IVec3| {
        let weights = Vec3::select(corner.cmpeq(IVec3::ONE), eased, 1.0 - eased);
        (dice(cell + corner, purpose) as f32 / 2.0_f32.powi(31) - 1.0) * weights.element_product()
    };
    corners.map(share).sum()
}

fn block(material: Material) -> Voxel {
    Block::new(material, Shape::Cube).voxel()
}

fn hills(x: i32, z: i32) -> i32 {
    let at = IVec3::new(x, 0, z);
    (68.0 + 30.0 * noise(at, 200, 1) + 9.0 * noise(at, 48, 2) + 2.0 * noise(at, 11, 3)) as i32
}

fn is_town(x: i32, z: i32) -> bool {
    let is_within = |along: i32| (64..192).contains(&along.rem_euclid(PLOT));
    let plot = IVec3::new(x.div_euclid(PLOT), 0, z.div_euclid(PLOT));
    is_within(x) && is_within(z) && (plot.x + 2 * plot.z) % 3 == 0
}

/// How far the land is above the foot. Each lot of a town is level.
fn depth(x: i32, z: i32) -> i32 {
    if is_town(x, z) { hills(x & -LOT, z & -LOT) } else { hills(x, z) }
}

/// The first voxel above the land.
pub fn surface(x: i32, z: i32) -> WorldPos {
    WorldPos::new(x, FOOT + depth(x, z), z)
}

/// A hollow house with windows and a stepped roof. `at.y` counts from its floor.
fn house(at: IVec3) -> Option<Voxel> {
    let luck = dice(IVec3::new(at.x & -LOT, 0, at.z & -LOT), 4);
    let [east, south] = [at.x, at.z].map(|along| (2 * along.rem_euclid(LOT) - 15).abs() / 2);
    let (half_width, half_depth, height) = (3 + luck % 4, 3 + (luck >> 2) % 4, 4 + (luck >> 4) % 9);
    let (inset, height) = (half_width as i32 - east, height as i32);
    let is_wall = inset.min(half_depth as i32 - south) == 0;
    let material = match at.y - height {
        _ if inset < 0 || south > half_depth as i32 => return None,
        rise if rise == inset => Material::Tiles,
        ..0 if is_wall && at.y % 4 == 2 && (at.x + at.z) % 3 == 0 => Material::Glass,
        rise if is_wall && rise < inset => Material::Brick,
        ..0 if at.y % 4 == 0 => Material::Planks,
        _ => return None,
    };
    Some(Block::new(material, Shape::Cube).tinted(0x80_6040 | luck >> 8 & 0x7c_3c3c).voxel())
}

/// The action that builds one region.
fn region(at: RegionPos, depths: &[i32]) -> Vec<Edit> {
    let [stone, slate, ore, dirt, grass] =
        [Material::Stone, Material::Slate, Material::Ore, Material::Dirt, Material::Grass]
            .map(block);
    let bounds = at.bounds();
    // Caves are worked out for every fourth voxel, and blended between.
    let lattice: Vec<f32> = (0..9 * 9 * 9)
        .map(|n| bounds.min().vector() + 4 * IVec3::new(n % 9, n / 81, n / 9 % 9))
        .map(|at| noise(at, 28, 5).abs() + noise(at, 20, 6).abs())
        .collect();
    let is_cave = |at: IVec3| {
        let (cell, part) = ((at & 31) / 4_i32, (at & 3).as_vec3() / 4.0);
        let first = (cell.x + 9 * cell.z + 81 * cell.y) as usize;
        let row =
            |n: usize| lattice[first + n] + (lattice[first + n + 1] - lattice[first + n]) * part.x;
        let layer = |n: usize| row(n) + (row(n + 9) - row(n)) * part.z;
        layer(0) + (layer(81) - layer(0)) * part.y < 0.16
    };
    let voxel = |place: WorldPos| {
        let (at, depth) = (place.vector(), depths[((place.z & 31) << 5 | place.x & 31) as usize]);
        let height = at.y - FOOT;
        Some(match depth - height {
            ..=0 => house(at.with_y(height - depth)).filter(|_| is_town(at.x, at.z))?,
            1 => grass,
            2..5 => dirt,
            _ if is_cave(at) => return None,
            _ if dice(at >> 1_i32, 7).is_multiple_of(400) => ore,
            _ if height < depth / 3 => slate,
            _ => stone,
        })
    };
    let places = bounds.quadrants().flat_map(|quadrant| quadrant.bounds().voxels());
    Edit::writes(places.filter_map(|at| Some((at, voxel(at)?))).collect()).unwrap()
}

/// The actions that build it, from the origin to the south-east, with so many regions a side.
pub fn actions(side: i32) -> impl Iterator<Item = Vec<Edit>> {
    let column = move |number: i32| {
        let (x, z) = (number % side, number / side);
        let depths: Vec<_> = (0..1024).map(|n| depth(32 * x + n % 32, 32 * z + n / 32)).collect();
        let regions = (0..REGIONS_HIGH).map(|up| RegionPos::new(x, FOOT / 32 + up, z));
        regions.flat_map(|at| region(at, &depths)).collect()
    };
    (0..side * side).map(column)
}
