//! Cairn's greedy mesher: voxels in, quads out.
