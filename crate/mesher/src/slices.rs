//! A region's bit masks, cut into slices along each axis.

use cairn_world::{Kinds, PaddedRegion};

pub const PADDED: usize = PaddedRegion::SIDE;

/// One layer of voxels, border included: rows up a quad's height, with bits along its width.
pub type Slice = [Kinds; PADDED];
pub type Slices = [Slice; PADDED];

/// The slices along x and z. Those along y are the region's own.
#[derive(Debug)]
pub struct Slicer {
    along_x: Box<Slices>,
    along_z: Box<Slices>,
}

impl Default for Slicer {
    fn default() -> Self {
        let slices = || Box::new([[Kinds::default(); PADDED]; PADDED]);
        Self { along_x: slices(), along_z: slices() }
    }
}

impl Slicer {
    /// The slices along x, y and z.
    pub fn cut<'a>(&'a mut self, along_y: &'a Slices) -> [&'a Slices; 3] {
        let mut turned = [Kinds::default(); PADDED];
        for (y, layer) in along_y.iter().enumerate() {
            if y == 0 || *layer != along_y[y - 1] {
                turned = transpose(layer);
            }
            for depth in 0..PADDED {
                self.along_x[depth][y] = turned[depth];
                self.along_z[depth][y] = layer[depth];
            }
        }
        [&self.along_x, along_y, &self.along_z]
    }
}

/// Swaps rows and columns. It visits only the corners of shapes, which are few: each one flips
/// all that lies beyond it in both directions.
fn transpose(slice: &Slice) -> Slice {
    let mut columns = [Kinds::default(); PADDED];
    let mut last = Kinds::default();
    for (row, &kinds) in slice.iter().enumerate() {
        if kinds != last {
            let corners = |change: u64| bits((change ^ change << 1) & ((1 << PADDED) - 1));
            let beyond = (1 << PADDED) - (1 << row);
            corners(kinds.opaque ^ last.opaque).for_each(|at| columns[at].opaque ^= beyond);
            corners(kinds.shiny ^ last.shiny).for_each(|at| columns[at].shiny ^= beyond);
            last = kinds;
        }
    }
    for at in 1..PADDED {
        columns[at].opaque ^= columns[at - 1].opaque;
        columns[at].shiny ^= columns[at - 1].shiny;
    }
    columns
}

/// The numbers of the set bits, from the lowest.
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
