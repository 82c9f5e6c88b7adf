//! Cairn's voxels, edits and their merge, free of I/O.
