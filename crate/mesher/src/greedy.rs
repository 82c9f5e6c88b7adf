//! Finds visible faces a row at a time with bit masks, then merges them slice by slice.

use cairn_world::{Kind, RegionPos, Voxel};

use crate::{Face, Mesh, Quad, Quads};

const SIDE: usize = RegionPos::SIDE as usize;
const PADDED: usize = SIDE + 2;
/// How far apart neighbours are in the input, along x, y and z.
const STRIDES: [usize; 3] = [1, PADDED * PADDED, PADDED];

type Voxels = [Voxel; PADDED * PADDED * PADDED];
/// A bit for each x, by y and z, border included.
type Rows = [[u64; PADDED]; PADDED];
/// A bit for each face still to be covered, in rows along a quad's width.
type Slice = [u32; SIDE];

/// Turns regions into meshes. Keep one: it holds the buffers that the work needs.
#[derive(Debug)]
pub struct Mesher {
    opaque: Box<Rows>,
    glass: Box<Rows>,
    solid: Box<Rows>,
    merger: Merger,
}

impl Default for Mesher {
    fn default() -> Self {
        let rows = || Box::new([[0; PADDED]; PADDED]);
        let merger = Merger { looks: Box::new([[0; SIDE]; SIDE]), quads: Vec::new() };
        Self { opaque: rows(), glass: rows(), solid: rows(), merger }
    }
}

impl Mesher {
    /// Meshes a region, given as `World::read` gives `region.bounds().grow(1)`.
    ///
    /// # Panics
    /// If there are not 34³ voxels.
    pub fn mesh(&mut self, voxels: &[Voxel]) -> Mesh {
        let voxels: &Voxels = voxels.try_into().expect("a region and its border are 34³ voxels");
        for (index, row) in voxels.as_chunks::<PADDED>().0.iter().enumerate() {
            let (y, z) = (index / PADDED, index % PADDED);
            let (opaque, solid) = row_masks(row);
            (self.opaque[y][z], self.solid[y][z]) = (opaque, solid);
            self.glass[y][z] = solid & !opaque;
        }
        Mesh {
            opaque: self.merger.surface(voxels, &self.opaque, &self.opaque),
            glass: self.merger.surface(voxels, &self.glass, &self.solid),
        }
    }
}

/// Which voxels of a row are opaque, and which are solid.
fn row_masks(row: &[Voxel; PADDED]) -> (u64, u64) {
    // Most rows are all air or all rock, and this test vectorises.
    if row.iter().fold(0, |all, voxel| all | voxel.bits() ^ row[0].bits()) == 0 {
        let all = |is_set: bool| u64::from(is_set) * ((1 << PADDED) - 1);
        return (all(row[0].is_opaque()), all(row[0].is_solid()));
    }
    row.iter().rfold((0, 0), |(opaque, solid), voxel| {
        (opaque << 1 | u64::from(voxel.is_opaque()), solid << 1 | u64::from(voxel.is_solid()))
    })
}

/// The faces of `bodies` that `covers` leave open, in slices along the face's axis.
fn visible(face: Face, bodies: &Rows, covers: &Rows) -> [Slice; SIDE] {
    let mut slices = [[0; SIDE]; SIDE];
    let beyond = if face.is_positive() { 2 } else { 0 };
    for y in 0..SIDE {
        for z in 0..SIDE {
            let open = |cover: u64| (bodies[y + 1][z + 1] >> 1 & !cover) as u32;
            match face.axis() {
                0 => {
                    bits(open(covers[y + 1][z + 1] >> beyond)).for_each(|x| slices[x][y] |= 1 << z)
                }
                1 => slices[y][z] = open(covers[y + beyond][z + 1] >> 1),
                _ => slices[z][y] = open(covers[y + 1][z + beyond] >> 1),
            }
        }
    }
    slices
}

/// The numbers of the set bits, from the lowest.
fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

#[derive(Debug)]
struct Merger {
    /// For each visible face of a slice, its voxel above its four bytes of occlusion.
    looks: Box<[[u64; SIDE]; SIDE]>,
    quads: Vec<u8>,
}

impl Merger {
    fn surface(&mut self, voxels: &Voxels, bodies: &Rows, covers: &Rows) -> Quads {
        self.quads.clear();
        if bodies.as_flattened().iter().any(|&row| row != 0) {
            for face in Face::ALL {
                for (depth, slice) in visible(face, bodies, covers).iter_mut().enumerate() {
                    self.look_at(voxels, face, depth, slice);
                    self.merge(face, depth, slice);
                }
            }
        }
        Quads(self.quads.clone())
    }

    fn look_at(&mut self, voxels: &Voxels, face: Face, depth: usize, slice: &Slice) {
        let (out, [across, up]) = (STRIDES[face.axis()], face.plane().map(|axis| STRIDES[axis]));
        for (row, &mask) in slice.iter().enumerate() {
            for column in bits(mask) {
                let index = (depth + 1) * out + (row + 1) * up + (column + 1) * across;
                let front = if face.is_positive() { index + out } else { index - out };
                let shade = match is_matte(voxels[index]) {
                    true => occlusion(voxels, front, across, up),
                    false => 0,
                };
                self.looks[row][column] = u64::from(voxels[index].bits()) << 32 | u64::from(shade);
            }
        }
    }

    /// Neighbours share two corners. So if all four of theirs are equal, the shade is constant
    /// along the merge, and the big quad is shaded just as its faces would be.
    fn merge(&mut self, face: Face, depth: usize, slice: &mut Slice) {
        for row in 0..SIDE {
            while slice[row] != 0 {
                let column = slice[row].trailing_zeros() as usize;
                let look = self.looks[row][column];
                let alike = |row: usize, len: usize| {
                    let looks = self.looks[row][column..column + len].iter();
                    looks.take_while(|&&other| other == look).count()
                };
                let width = alike(row, (slice[row] >> column).trailing_ones() as usize);
                let run = u32::MAX >> (SIDE - width) << column;
                let fits = |&row: &usize| slice[row] & run == run && alike(row, width) == width;
                let height = 1 + (row + 1..SIDE).take_while(fits).count();
                slice[row..row + height].iter_mut().for_each(|mask| *mask &= !run);

                let mut voxel = [depth as u8; 3];
                let [across, up] = face.plane();
                (voxel[across], voxel[up]) = (column as u8, row as u8);
                let quad = Quad {
                    voxel,
                    size: [width as u8, height as u8],
                    face,
                    rgb: (look >> 32) as u32 & 0xff_ffff,
                    is_glowing: look >> 56 == Kind::Glowing as u64,
                    occlusion: (look as u32).to_le_bytes(),
                };
                self.quads.extend(quad.pack());
            }
        }
    }
}

fn is_matte(voxel: Voxel) -> bool {
    voxel.kind() == Some(Kind::Matte)
}

/// A byte for each corner of the face that looks into the voxel at `front`.
fn occlusion(voxels: &Voxels, front: usize, across: usize, up: usize) -> u32 {
    let line = |middle: usize| {
        [middle - across, middle, middle + across].map(|index| u8::from(is_matte(voxels[index])))
    };
    let (below, level, above) = (line(front - up), line(front), line(front + up));
    // Two sides close a corner, whatever is behind them.
    let corner =
        |line: [u8; 3], end: usize| line[1] + level[end] + (line[end] | line[1] & level[end]);
    u32::from_le_bytes([corner(below, 0), corner(below, 2), corner(above, 0), corner(above, 2)])
}
