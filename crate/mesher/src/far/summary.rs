//! A region as a few boxes for each cell, at every level. Each level is made from the one below.

use cairn_world::{RegionPos, Shape, Voxel, World};
use glam::IVec3;

use super::TilePos;
use super::coat::{Coat, Mix, are_alike};

const SIDE: usize = RegionPos::SIDE as usize;
/// How much more what can be seen counts toward a colour than what is hidden.
const SEEN_WEIGHT: i32 = 32;

/// A box around some of the voxels of one cell. Those of a cell lie one above the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    corners: [[u8; 3]; 2],
    level: u8,
    /// Whether any of its voxels has an open side.
    is_exposed: bool,
    pub(super) coat: Coat,
}

impl Piece {
    /// Its lowest corner within the region, and its highest, which is just past its last voxel.
    pub fn corners(&self) -> [IVec3; 2] {
        self.corners.map(|it| it.map(i32::from).into())
    }
}

fn bytes(vector: IVec3) -> [u8; 3] {
    vector.to_array().map(|it| it as u8)
}

/// What a region looks like from afar, ground included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Coarsest first, and in each cell from the top down.
    pieces: Box<[Piece]>,
    finest: u8,
}

impl Summary {
    /// Reads a region, and keeps the levels from `finest` up.
    pub fn new(world: &World, at: RegionPos, finest: u8) -> Self {
        let mut voxels = Vec::new();
        world.read(at.bounds(), &mut voxels);
        let mut maker = Maker { voxels, levels: Default::default(), last: Default::default() };
        maker.add_cell(TilePos::LEVEL_MAX, 0, 0);
        let kept = maker.levels[finest.into()..].iter().rev();
        Self { pieces: kept.flatten().copied().collect(), finest }
    }

    /// Whether it has a level.
    pub fn has(&self, level: u8) -> bool {
        level >= self.finest
    }

    /// Forgets the levels below `finest`.
    pub fn trim(&mut self, finest: u8) {
        if finest > self.finest {
            let count = self.pieces.partition_point(|piece| piece.level >= finest);
            *self = Self { pieces: self.pieces[..count].into(), finest };
        }
    }

    /// The boxes of one level.
    pub fn pieces(&self, level: u8) -> &[Piece] {
        let end = |level| self.pieces.partition_point(|piece| piece.level >= level);
        &self.pieces[end(level + 1)..end(level)]
    }

    /// The memory that its boxes take.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.pieces)
    }
}

struct Maker {
    voxels: Vec<Voxel>,
    levels: [Vec<Piece>; TilePos::LEVEL_MAX as usize + 1],
    /// Most voxels are like the one before. One that is too slight to be seen has no coat.
    last: (Voxel, Option<Coat>),
}

impl Maker {
    fn add_cell(&mut self, level: u8, x: usize, z: usize) {
        let Some(finer) = level.checked_sub(1) else { return self.add_column(x, z) };
        let mut layers = [Slab::EMPTY; SIDE];
        for quarter in 0..4 {
            let start = self.levels[usize::from(finer)].len();
            self.add_cell(finer, x + ((quarter % 2) << finer), z + ((quarter / 2) << finer));
            for (index, piece) in self.levels[usize::from(finer)][start..].iter().enumerate() {
                let slab = Slab::of(piece);
                let area = (slab.max.x - slab.min.x) * (slab.max.z - slab.min.z);
                let layers = &mut layers[slab.min.y as usize..slab.max.y as usize];
                layers.iter_mut().for_each(|layer| layer.join(&slab));
                let weight = if index == 0 { area * SEEN_WEIGHT } else { 1 };
                layers[layers.len() - 1].top.add(piece.coat.top, weight);
            }
        }
        self.levels[0].clear();
        stack_up(&layers, level, &mut self.levels[usize::from(level)]);
    }

    /// A piece for each run of equal voxels.
    fn add_column(&mut self, x: usize, z: usize) {
        let mut above = (Voxel::AIR, false);
        for y in (0..SIDE).rev() {
            let index = (y * SIDE + z) * SIDE + x;
            let voxel = self.voxels[index];
            if voxel != self.last.0 {
                let is_slight = voxel.shape().is_some_and(Shape::is_passable) && !voxel.is_whole();
                let is_seen = voxel.is_solid() && (!is_slight || voxel.glow().is_some());
                self.last = (voxel, is_seen.then(|| Coat::of(voxel)));
            }
            let Some(coat) = self.last.1 else {
                above.0 = Voxel::AIR;
                continue;
            };
            let is_open = |beside: usize| !self.voxels[beside].is_whole();
            let is_exposed = x > 0 && is_open(index - 1)
                || x < SIDE - 1 && is_open(index + 1)
                || z > 0 && is_open(index - SIDE)
                || z < SIDE - 1 && is_open(index + SIDE);
            let corners = [0, 1].map(|past| [x, y, z].map(|it| it as u8 + past));
            match self.levels[0].last_mut() {
                Some(run) if above == (voxel, is_exposed) => run.corners[0] = corners[0],
                _ => self.levels[0].push(Piece { corners, level: 0, is_exposed, coat }),
            }
            above = (voxel, is_exposed);
        }
    }
}

/// What is in one or more layers of a cell.
#[derive(Clone, Copy)]
struct Slab {
    min: IVec3,
    max: IVec3,
    top: Mix,
    side: Mix,
    lamp: IVec3,
    is_exposed: bool,
}

impl Slab {
    const EMPTY: Self = Self {
        min: IVec3::MAX,
        max: IVec3::ZERO,
        top: Mix::EMPTY,
        side: Mix::EMPTY,
        lamp: IVec3::ZERO,
        is_exposed: false,
    };

    /// One layer of a piece, without its top.
    fn of(piece: &Piece) -> Self {
        let ([min, max], &Piece { coat, is_exposed, .. }) = (piece.corners(), piece);
        let mut slab =
            Self { min, max, lamp: coat.lamp.map(i32::from).into(), is_exposed, ..Self::EMPTY };
        slab.side.add(coat.side, slab.girth() * if is_exposed { SEEN_WEIGHT } else { 1 });
        slab
    }

    fn join(&mut self, other: &Self) {
        (self.min, self.max) = (self.min.min(other.min), self.max.max(other.max));
        self.top.join(other.top);
        self.side.join(other.side);
        self.lamp = self.lamp.max(other.lamp);
        self.is_exposed |= other.is_exposed;
    }

    /// Its width from the south and from the east, together.
    fn girth(&self) -> i32 {
        self.max.x - self.min.x + self.max.z - self.min.z
    }

    fn is_like(&self, other: &Self) -> bool {
        are_alike(self.side.mean(), other.side.mean())
            && (self.lamp == IVec3::ZERO) == (other.lamp == IVec3::ZERO)
    }
}

/// Joins layers into pieces from the top down, for as long as the outline and the colours stay true.
fn stack_up(layers: &[Slab; SIDE], level: u8, pieces: &mut Vec<Piece>) {
    let cell = 1_i32 << level;
    let waste_max = cell.pow(2) / 2;
    let filled = (0..RegionPos::SIDE).zip(layers).rev().filter(|(_, layer)| !layer.side.is_empty());
    let mut filled = filled.peekable();
    while let Some((top, &first)) = filled.next() {
        let (mut run, mut bottom, mut outline) = (first, top, first.girth());
        while let Some(&(y, layer)) = filled.peek() {
            let mut longer = run;
            longer.join(layer);
            outline += layer.girth();
            let waste = longer.girth() * (top - y + 1) - outline;
            let is_thin = top - y < (cell / 4).max(2);
            if bottom - y > 1 + cell / 8 || waste > waste_max || !is_thin && !run.is_like(layer) {
                break;
            }
            (run, bottom) = (longer, y);
            filled.next();
        }
        let side = run.side.mean();
        // A lamp lights less of a wider box.
        let lamp = bytes(if run.girth() > 16 { run.lamp - run.lamp / 4 } else { run.lamp });
        let coat = Coat { top: if run.top.is_empty() { side } else { run.top.mean() }, side, lamp };
        let corners = [run.min.with_y(bottom), run.max.with_y(top + 1)].map(bytes);
        pieces.push(Piece { corners, level, is_exposed: run.is_exposed, coat });
    }
}
