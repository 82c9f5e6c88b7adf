//! A rectangle of voxel faces, and its 64-bit form.

use cairn_world::Face;

/// A rectangle of faces that look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quad {
    /// Its lowest voxel, within the region.
    pub voxel: [u8; 3],
    /// Voxels along each axis of [`Face::plane`], from 1 to 32.
    pub size: [u8; 2],
    /// Which side of those voxels it covers.
    pub face: Face,
    /// `0xRRGGBB`.
    pub rgb: u32,
    /// Whether the voxels glow.
    pub is_glowing: bool,
    /// How hemmed in each of [`Self::CORNERS`] is, from 0 (open) to 3. Only matte voxels give and
    /// take this shade.
    pub occlusion: [u8; 4],
}

impl Quad {
    /// The corners, as steps along the width and the height.
    pub const CORNERS: [[u8; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

    /// Where one of [`Self::CORNERS`] is within the region, from 0 to 32 on each axis.
    pub fn corner(self, corner: usize) -> [u8; 3] {
        let mut point = self.voxel;
        point[self.face.axis()] += u8::from(self.face.is_positive());
        for (side, axis) in self.face.plane().into_iter().enumerate() {
            point[axis] += self.size[side] * Self::CORNERS[corner][side];
        }
        point
    }

    pub(crate) fn pack(self) -> [u8; 8] {
        let [x, y, z] = self.voxel.map(u32::from);
        let [width, height] = self.size.map(|side| u32::from(side) - 1);
        let shape = x | y << 5 | z << 10 | width << 15 | height << 20 | (self.face as u32) << 25;
        let shape = shape | u32::from(self.is_glowing) << 28;
        let shade = self.occlusion.iter().rfold(0, |bits, &level| bits << 2 | u32::from(level));
        (u64::from(shade << 24 | self.rgb) << 32 | u64::from(shape)).to_le_bytes()
    }

    pub(crate) fn unpack(bytes: [u8; 8]) -> Self {
        let bits = u64::from_le_bytes(bytes);
        let field = |start: u32, len: u32| (bits >> start & ((1 << len) - 1)) as u8;
        Self {
            voxel: [0, 5, 10].map(|start| field(start, 5)),
            size: [15, 20].map(|start| field(start, 5) + 1),
            face: Face::ALL[usize::from(field(25, 3)) % Face::ALL.len()],
            is_glowing: field(28, 1) == 1,
            rgb: (bits >> 32) as u32 & 0xff_ffff,
            occlusion: [56, 58, 60, 62].map(|start| field(start, 2)),
        }
    }
}
