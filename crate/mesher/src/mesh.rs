//! The surface of a region, in a form that is cheap to send.

use serde::{Deserialize, Serialize};

use crate::Quad;

/// The visible surface of one region.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mesh {
    /// Matte and glowing faces, where they meet air or glass.
    pub opaque: Quads,
    /// Glass faces, where they meet air.
    pub glass: Quads,
}

impl Mesh {
    /// The most quads in a mesh: no two share the boundary between two voxels.
    pub const QUADS_MAX: usize = 3 * 33 * 32 * 32;

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.opaque.is_empty() && self.glass.is_empty()
    }
}

/// Quads in the order of their faces, eight bytes each. Sending them is one copy.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quads(#[serde(with = "serde_bytes")] pub(crate) Vec<u8>);

impl Quads {
    /// Every quad.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Quad> {
        self.0.as_chunks().0.iter().map(|&bytes| Quad::unpack(bytes))
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl std::fmt::Debug for Quads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
