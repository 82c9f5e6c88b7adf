//! What in a region stops light, or gives it.

use cairn_world::{Bounds, Face, Filling, Kind, PaddedRegion, RegionPos, Voxel, World, WorldPos};
use glam::IVec3;

use super::LIGHT_MAX;
use crate::slices::bits;

const SIDE: usize = RegionPos::SIDE as usize;

/// A bit for each column of a region: along x, by z.
pub(super) type Columns = [u32; SIDE];

/// A voxel that covers some of its sides, or shines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fixture {
    /// Within the region.
    pub at: [u8; 3],
    /// The sides that light does not pass, as bits.
    pub covered: u8,
    /// Its levels of red, green and blue.
    pub shine: [u8; 3],
}

#[derive(Debug, Default)]
pub(super) struct Obstacles {
    /// The whole opaque voxels, by y. Empty if all layers are `uniform`.
    layers: Vec<Columns>,
    uniform: u32,
    /// Sorted.
    pub fixtures: Vec<Fixture>,
    /// The columns that skylight does not get through: of all the region, and of its upper half.
    pub roofs: [Columns; 2],
}

impl Fixture {
    fn new(at: IVec3, voxel: Voxel) -> Self {
        let [_, colour @ ..] = voxel.glow().unwrap_or(0).to_be_bytes();
        // Brightness is drawn as about the square of the level.
        let level = |it: u8| ((f32::from(it) / 255.0).sqrt() * f32::from(LIGHT_MAX) + 0.5) as u8;
        let covered = if voxel.kind() == Some(Kind::Glass) { 0 } else { voxel.covered_sides() };
        Self { at: at.to_array().map(|it| it as u8), covered, shine: colour.map(level) }
    }

    pub fn place(&self) -> IVec3 {
        crate::point(self.at)
    }
}

impl Obstacles {
    pub fn read(world: &World, at: RegionPos, reader: &mut PaddedRegion) -> Self {
        let filling = (!world.is_written(at)).then(|| world.ground().filling(at.bounds()));
        if filling == Some(Filling::Air) {
            return Self::default();
        } else if filling == Some(Filling::Opaque) {
            return Self { uniform: u32::MAX, roofs: [[u32::MAX; SIDE]; 2], ..Self::default() };
        }
        reader.read(world, at);
        let mut it = Self { layers: vec![[0; SIDE]; SIDE], ..Self::default() };
        it.fixtures.extend(reader.shaped().map(|(at, voxel)| Fixture::new(at, voxel)));
        it.fixtures.retain(|it| it.covered != 0 || it.shine != [0; 3]);
        let opaque = |y: usize, z: usize| reader.kinds()[y][z].opaque;
        for (y, z) in (0..SIDE * SIDE).map(|index| (index / SIDE, index % SIDE)) {
            let row = reader.kinds()[y + 1][z + 1];
            it.layers[y][z] = (row.opaque >> 1) as u32;
            let beside =
                opaque(y, z + 1) & opaque(y + 2, z + 1) & opaque(y + 1, z) & opaque(y + 1, z + 2);
            let buried = beside & row.opaque << 1 & row.opaque >> 1;
            for x in bits(u64::from(((row.opaque & row.shiny & !buried) >> 1) as u32)) {
                let at = IVec3::new(x as i32, y as i32, z as i32);
                it.fixtures.extend(reader.get(at).map(|voxel| Fixture::new(at, voxel)));
            }
        }
        tiny_sort::stable::sort(&mut it.fixtures);

        let mut roof = |y: usize, z: usize, row: u32| {
            it.roofs[..1 + y * 2 / SIDE].iter_mut().for_each(|roof| roof[z] |= row);
        };
        for (y, layer) in it.layers.iter().enumerate() {
            layer.iter().enumerate().for_each(|(z, &row)| roof(y, z, row));
        }
        for &Fixture { at: [x, y, z], covered, .. } in &it.fixtures {
            let is_roof = covered & (Face::Up.bit() | Face::Down.bit()) != 0;
            roof(y.into(), z.into(), u32::from(is_roof) << x);
        }
        it
    }

    /// A row along x.
    pub fn opaque(&self, y: usize, z: usize) -> u32 {
        self.layers.get(y).map_or(self.uniform, |layer| layer[z])
    }

    /// A box within the region around all that differs, and the columns in which anything does.
    pub fn differences(&self, other: &Self) -> Option<(Bounds, Columns)> {
        let (mut all, mut columns) = (None::<Bounds>, [0; SIDE]);
        let mut note = |y: usize, z: usize, row: u32| {
            if row != 0 {
                let end = |x: u32| WorldPos::new(x as i32, y as i32, z as i32);
                let part = Bounds::new(end(row.trailing_zeros()), end(row.ilog2()));
                all = Some(all.map_or(part, |all| all.union(part)));
                columns[z] |= row;
            }
        };
        for (y, z) in (0..SIDE * SIDE).map(|index| (index / SIDE, index % SIDE)) {
            note(y, z, self.opaque(y, z) ^ other.opaque(y, z));
        }
        for (these, those) in [(&self.fixtures, &other.fixtures), (&other.fixtures, &self.fixtures)]
        {
            let missing = these.iter().filter(|it| those.binary_search(it).is_err());
            missing.for_each(|&Fixture { at: [x, y, z], .. }| note(y.into(), z.into(), 1 << x));
        }
        Some((all?, columns))
    }
}
