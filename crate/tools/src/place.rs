//! Puts a model in a world. The gaps between its voxels stay as they are, unless it is a building
//! and they hold untouched ground.

use cairn_world::{
    Block, Bounds, Edit, Error, Ground, Model, ModelBuilder, Pose, Shape, Voxel, World, WorldPos,
    check_action_size,
};
use glam::IVec3;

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
    // Its parts are where it was found, so they say nothing of what a mask is to read.
    let bounds = Bounds::new(corner, corner.offset(model.size() - 1));
    let job = Job::new(model.parts(), move |_, part, writes| {
        let mut turner = Turner::new(model.transform());
        model.visit_part(part, |at, voxel| writes.push((corner.offset(at), turner.finish(voxel))))
    });
    Ok(job.writing_within(bounds).blind())
}

/// The same, and the rest of a box is emptied, as the air around the model was copied with it.
pub fn placing_with_air(model: &Model, corner: WorldPos, frame: Bounds) -> Result<Job, Error> {
    check_action_size(frame.validate()?.volume())?;
    let model = model.clone();
    Ok(Job::new(frame.by_region().collect(), move |site, part, writes| {
        let (shown, mut turner) = (site.read(part), Turner::new(model.transform()));
        for (at, found) in part.voxels().zip(shown.voxels()) {
            let voxel = model.get(at.vector() - corner.vector());
            if voxel.is_solid() || found.is_solid() {
                writes.push((at, turner.finish(voxel)));
            }
        }
        2 * shown.voxels().len()
    }))
}

/// A model at so many hundredths of its size, as it stands now. Whatever would be under a voxel
/// thick gets one. Enlarged, a slab or a stair becomes whole cubes, since it cannot be stretched.
pub fn scaled(model: &Model, percent: u32) -> Result<Model, crate::Error> {
    let factor = f64::from(percent) / 100.0;
    let count = model.len() as f64 * factor.max(1.0).powi(3);
    crate::error::at_most(count as u64, crate::SURVEY_VOXELS_MAX, "voxels, before and after")?;
    let stretched = |at: IVec3| (at.as_dvec3() * factor).as_ivec3();
    WorldPos::from(stretched(model.size())).validate()?;
    let (mut builder, mut turner) = (ModelBuilder::default(), Turner::new(model.transform()));
    for (at, voxel) in model.voxels() {
        let (min, voxel) = (stretched(at), turner.finish(voxel));
        let mut bounds = Bounds::new(min.into(), (stretched(at + 1) - 1).max(min).into());
        let voxel = match voxel.block().filter(|it| !it.shape.is_whole() && percent >= 200) {
            Some(block) if matches!(block.shape, Shape::Slab | Shape::Stairs | Shape::Ramp) => {
                Block { shape: Shape::Cube, pose: Pose::default(), ..block }.voxel()
            }
            Some(block) if block.shape.is_passable() => {
                bounds = Bounds::point(min.into());
                voxel
            }
            _ => voxel,
        };
        bounds.voxels().for_each(|at| builder.set(at, voxel));
    }
    let texts = model.texts().map(|(at, text)| (stretched(at).into(), text.into()));
    Ok(builder.finish().with_texts(texts.collect()))
}

/// What players have built stays, as with any paste.
fn digging_in(model: Model, bounds: Bounds) -> Job {
    Job::new(bounds.by_region().collect(), move |site, part, writes| {
        let (shown, written) = (site.read(part), site.written(part));
        let mut turner = Turner::new(model.transform());
        for (at, found) in part.voxels().zip(shown.voxels()) {
            let voxel = model.get(at.vector() - bounds.min().vector());
            if voxel.is_solid() || found.is_solid() && written.get(at) == Voxel::GROUND {
                writes.push((at, turner.finish(voxel)));
            }
        }
        2 * shown.voxels().len()
    })
}
