//! Cairn, a voxel world that friends build together in their browsers, with no host.
