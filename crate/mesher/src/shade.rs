//! Ambient occlusion for a whole row of faces at once.

use crate::slices::Slice;

/// The occlusion, from 0 to 3, of the 33 corners on the line between two rows of faces.
#[derive(Clone, Copy)]
struct Line {
    ones: u64,
    twos: u64,
}

impl Line {
    /// Counts the matte voxels among the four at each corner. The one in front of a visible face
    /// is not matte, so all faces that share a corner agree on it.
    fn between(below: u64, above: u64) -> Self {
        let (rising, falling) = ([below, above >> 1], [above, below >> 1]);
        // Two sides close a corner, whatever is behind them.
        let closed = rising[0] & rising[1] | falling[0] & falling[1];
        let (rising, falling) = (rising[0] | rising[1], falling[0] | falling[1]);
        Self { ones: closed | rising ^ falling, twos: closed | rising & falling }
    }

    fn level(self, corner: usize) -> u8 {
        (self.ones >> corner & 1 | (self.twos >> corner & 1) << 1) as u8
    }

    /// The corners that differ from the next one.
    fn steps(self) -> u64 {
        (self.ones ^ self.ones >> 1) | (self.twos ^ self.twos >> 1)
    }
}

/// The occlusion of a row of faces.
#[derive(Clone, Copy)]
pub struct Shade {
    low: Line,
    high: Line,
}

impl Shade {
    /// For the faces that look into a row of `front`, which counts from inside the border.
    #[inline]
    pub fn new(front: &Slice, row: usize) -> Self {
        let [below, level, above] = [row, row + 1, row + 2].map(|row| front[row].matte());
        Self { low: Line::between(below, level), high: Line::between(level, above) }
    }

    /// In the order of `Quad::CORNERS`.
    pub fn corners(self, column: usize) -> [u8; 4] {
        let Self { low, high } = self;
        [low.level(column), low.level(column + 1), high.level(column), high.level(column + 1)]
    }

    /// The faces whose shade changes along the row.
    pub fn uneven_across(self) -> u32 {
        (self.low.steps() | self.high.steps()) as u32
    }

    /// The faces whose shade changes toward the next row.
    pub fn uneven_up(self) -> u32 {
        let corners = (self.low.ones ^ self.high.ones) | (self.low.twos ^ self.high.twos);
        (corners | corners >> 1) as u32
    }
}
