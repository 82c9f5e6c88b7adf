//! Puts a model in a world. The gaps between its voxels stay as they are, unless it is a building
//! and they hold untouched ground.

use cairn_world::{Bounds, Edit, Error, Ground, Model, Voxel, World, WorldPos, check_action_size};

use crate::Job;
use crate::turner::Turner;

/// The action that places a model by its lowest corner, as if there were no ground.
///
/// The edits may take 16 bytes a voxel, so give a large model to [`placing`].
pub fn place(model: &Model, corner: WorldPos) -> Result<Vec<Edit>, Error> {
    Ok(placing(model, corner, Ground::VOID)?.finish(&World::new(Ground::VOID)))
}

/// [`place`], a slice at a time, in a world of this ground.
pub fn placing(model: &Model, corner: WorldPos, ground: Ground) -> Result<Job, Error> {
    check_action_size(model.len())?;
    corner.validate()?;
    if !model.is_empty() {
        let bounds = Bounds::new(corner, corner.offset(model.size() - 1)).validate()?;
        let may_meet_ground = model.clears_ground() && !ground.is_air_from(corner.y);
        if may_meet_ground && check_action_size(bounds.volume()).is_ok() {
            return Ok(digging_in(model.clone(), bounds));
        }
    }
    let model = model.clone();
    Ok(Job::new(model.parts(), move |_, part, writes| {
        let mut turner = Turner::new(model.transform());
        model.visit_part(part, |at, voxel| writes.push((corner.offset(at), turner.finish(voxel))))
    }))
}

/// What players have built stays, as with any paste.
fn digging_in(model: Model, bounds: Bounds) -> Job {
    Job::new(bounds.by_region().collect(), move |world, part, writes| {
        let mut ground = vec![Voxel::AIR; part.volume() as usize];
        world.ground().read(part, &mut ground);
        let mut turner = Turner::new(model.transform());
        for (at, ground) in part.voxels().zip(&ground) {
            let voxel = model.get(at.vector() - bounds.min().vector());
            let is_untouched = || world.cell(at).is_none_or(|it| it.voxel == Voxel::GROUND);
            if voxel.is_solid() || ground.is_solid() && is_untouched() {
                writes.push((at, turner.finish(voxel)));
            }
        }
        2 * ground.len()
    })
}
