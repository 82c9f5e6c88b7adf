//! Turns what the names of blocks say of their direction, for many voxels.

use cairn_world::{Transform, Voxel};

/// Remembers its last answer, since neighbours are mostly alike.
#[derive(Clone, Copy)]
pub(crate) struct Turner {
    turn: Transform,
    last: (Voxel, Voxel),
}

impl Turner {
    pub fn new(turn: Transform) -> Self {
        Self { turn, last: (Voxel::AIR, Voxel::AIR) }
    }

    /// For a voxel whose pose has been turned already.
    pub fn finish(&mut self, voxel: Voxel) -> Voxel {
        if voxel != self.last.0 {
            self.last = (voxel, cairn_names::states_turned(voxel, self.turn));
        }
        self.last.1
    }

    pub fn turn(&mut self, voxel: Voxel) -> Voxel {
        self.finish(voxel.transformed(self.turn))
    }
}
