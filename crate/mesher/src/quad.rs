//! A rectangle of the faces of whole voxels.

use cairn_world::{Face, Voxel};
use glam::IVec3;

use crate::point;

/// A rectangle of faces that look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quad {
    /// Its lowest voxel, within the region.
    pub at: [u8; 3],
    /// Voxels along each axis of [`Face::plane`], from 1 to 32.
    pub size: [u8; 2],
    /// Which side of those voxels it covers.
    pub face: Face,
    /// What each of them is.
    pub voxel: Voxel,
    /// How hemmed in each of [`Self::CORNERS`] is, from 0 (open) to 3. Only whole matte voxels give
    /// and take this shade.
    pub occlusion: [u8; 4],
}

impl Quad {
    /// The corners, as steps along the width and the height.
    pub const CORNERS: [[u8; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

    /// Where one of [`Self::CORNERS`] is within the region, from 0 to 32 on each axis.
    #[inline]
    pub fn corner(self, corner: usize) -> IVec3 {
        let step = |side: usize| {
            let len = self.size[side] * Self::CORNERS[corner][side];
            IVec3::AXES[self.face.plane()[side]] * i32::from(len)
        };
        point(self.at) + self.face.normal().max(IVec3::ZERO) + step(0) + step(1)
    }

    /// Cut across its longer side. Its shade is even along any side over one voxel, so stays right.
    pub(crate) fn halves(self) -> [Self; 2] {
        let side = usize::from(self.size[1] > self.size[0]);
        let (mut near, mut far) = (self, self);
        near.size[side] /= 2;
        far.size[side] -= near.size[side];
        far.at[self.face.plane()[side]] += near.size[side];
        [near, far]
    }
}
