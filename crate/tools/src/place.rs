//! Puts a model in a world. The gaps between its voxels stay as they are.

use cairn_world::{Bounds, Edit, Error, Ground, Model, World, WorldPos, check_action_size};

use crate::Job;

/// The action that places a model by its lowest corner.
///
/// The edits may take 16 bytes a voxel, so give a large model to [`placing`].
pub fn place(model: &Model, corner: WorldPos) -> Result<Vec<Edit>, Error> {
    // Placing reads nothing, so any world will do.
    Ok(placing(model, corner)?.finish(&World::new(Ground::VOID)))
}

/// [`place`], a slice at a time.
pub fn placing(model: &Model, corner: WorldPos) -> Result<Job, Error> {
    check_action_size(model.len())?;
    corner.validate()?;
    if !model.is_empty() {
        Bounds::new(corner, corner.offset(model.size() - 1)).validate()?;
    }
    let model = model.clone();
    Ok(Job::new(model.parts(), move |_, part, writes| {
        model.visit_part(part, |at, voxel| writes.push((corner.offset(at), voxel)))
    }))
}
