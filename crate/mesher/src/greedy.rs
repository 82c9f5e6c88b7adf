//! Finds visible faces a row at a time with bit masks, then merges them slice by slice.

use cairn_world::{Kind, Kinds, PaddedRegion, RegionPos, Voxel};

use crate::shade::Shade;
use crate::slices::{PADDED, Slice, Slices, bits};
use crate::{Face, Quad};

const SIDE: usize = RegionPos::SIDE as usize;
/// How far apart neighbours are in [`PaddedRegion::voxels`], along x, y and z.
const STRIDES: [usize; 3] = [1, PADDED * PADDED, PADDED];

/// The faces of `bodies` that `covers` leave open.
pub(crate) fn surface(
    region: &PaddedRegion,
    slices: [&Slices; 3],
    bodies: impl Fn(Kinds) -> u64,
    covers: impl Fn(Kinds) -> u64,
    quads: &mut Vec<Quad>,
) -> Vec<Quad> {
    quads.clear();
    let occupied = occupied(region.kinds(), &bodies);
    for face in Face::ALL {
        let slices = slices[face.axis()];
        for depth in bits(occupied[face.axis()].into()) {
            let own = &slices[depth + 1];
            let front = &slices[if face.is_positive() { depth + 2 } else { depth }];
            let open: [u32; SIDE] =
                std::array::from_fn(|row| inside(bodies(own[row + 1]) & !covers(front[row + 1])));
            if open.iter().fold(0, |any, row| any | row) != 0 {
                Sheet { voxels: region.voxels(), face, depth, front }.merge(open, quads);
            }
        }
    }
    quads.clone()
}

/// A bit for each slice along x, y and z that has any of `bodies`.
fn occupied(along_y: &Slices, bodies: impl Fn(Kinds) -> u64) -> [u32; 3] {
    let (mut by_y, mut by_z) = ([0; SIDE], [0; SIDE]);
    for y in 0..SIDE {
        for z in 0..SIDE {
            let row = bodies(along_y[y + 1][z + 1]);
            by_y[y] |= row;
            by_z[z] |= row;
        }
    }
    let any = |rows: [u64; SIDE]| {
        rows.iter().rfold(0, |any, &row| any << 1 | u32::from(inside(row) != 0))
    };
    [inside(by_y.iter().fold(0, |any, row| any | row)), any(by_y), any(by_z)]
}

/// A row without its border.
fn inside(row: u64) -> u32 {
    (row >> 1) as u32
}

/// The faces of one slice that look one way.
struct Sheet<'a> {
    voxels: &'a [Voxel; PADDED * PADDED * PADDED],
    face: Face,
    depth: usize,
    /// The slice that they look into.
    front: &'a Slice,
}

impl Sheet<'_> {
    /// Covers the `open` faces with quads, each as wide and then as high as it can be. A quad
    /// grows only where the shade is even, so it is shaded just as its faces would be.
    fn merge(&self, mut open: [u32; SIDE], quads: &mut Vec<Quad>) {
        let [across, up] = self.face.plane().map(|axis| STRIDES[axis]);
        let origin = (self.depth + 1) * STRIDES[self.face.axis()] + up + across;
        let mut uneven_up = [0; SIDE];
        for (row, uneven) in uneven_up.iter_mut().enumerate().filter(|&(row, _)| open[row] != 0) {
            *uneven = Shade::new(self.front, row).uneven_up();
        }
        for row in 0..SIDE {
            if open[row] == 0 {
                continue;
            }
            let shade = Shade::new(self.front, row);
            let uneven_across = shade.uneven_across();
            while open[row] != 0 {
                let column = open[row].trailing_zeros() as usize;
                let start = origin + row * up + column * across;
                let voxel = self.voxels[start];
                let alike = |start: usize, len: usize| {
                    (0..len).take_while(|step| self.voxels[start + step * across] == voxel).count()
                };
                let is_matte = voxel.kind() == Some(Kind::Matte);
                let even = |uneven: u32| if is_matte { !uneven } else { u32::MAX };

                let room = ((open[row] & even(uneven_across)) >> column).trailing_ones() as usize;
                let width = 1 + alike(start + across, room.saturating_sub(1));
                let run = u32::MAX >> (SIDE - width) << column;
                open[row] &= !run;

                let mut height = 1;
                while even(uneven_up[row]) & run == run
                    && row + height < SIDE
                    && open[row + height] & even(uneven_up[row + height]) & run == run
                    && alike(start + height * up, width) == width
                {
                    open[row + height] &= !run;
                    height += 1;
                }

                quads.push(Quad {
                    at: self.place(column, row),
                    size: [width as u8, height as u8],
                    face: self.face,
                    voxel,
                    occlusion: if is_matte { shade.corners(column) } else { [0; 4] },
                });
            }
        }
    }

    /// The inverse of [`Face::plane`].
    fn place(&self, column: usize, row: usize) -> [u8; 3] {
        let [depth, column, row] = [self.depth, column, row].map(|along| along as u8);
        match self.face.axis() {
            0 => [depth, row, column],
            1 => [column, depth, row],
            _ => [column, row, depth],
        }
    }
}
