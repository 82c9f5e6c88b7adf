//! Meshes and pictures, in and out.

mod fuzz;
mod gltf;
mod obj;
mod pictures;
mod samples;
mod stl;
mod support;
mod written;
