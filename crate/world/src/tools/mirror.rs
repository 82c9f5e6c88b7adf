//! Adds its mirror image to an action.

use std::collections::BTreeMap;

use super::batch::Batch;
use super::check_size;
use super::places::Places;
use crate::model::Transform;
use crate::plane::LEN;
use crate::{Axis, Bounds, Edit, Error, QuadrantPos, Voxel, WorldPos};

/// An action with its mirror image. Where the two meet, the action counts and the image does not.
///
/// The mirror stands across `axis`, at half of `plane_halves`: `2 * c + 1` is through the middle
/// of the voxels at `c`, and `2 * c` is between them and those at `c - 1`.
pub fn mirror(mut edits: Vec<Edit>, axis: Axis, plane_halves: i32) -> Result<Vec<Edit>, Error> {
    super::moved(WorldPos::default(), axis, i64::from(plane_halves / 2))?;
    let reflection = Transform::flip(axis).moved(axis.unit() * plane_halves);
    let mut taken = Taken::default();
    for edit in &edits {
        edit.validate()?;
        Places::of(edit, |at, places| taken.insert(at, places));
    }

    // The checks come first, since the image may be large.
    let mut size = taken.0.values().map(|places| places.len()).sum();
    for edit in &edits {
        match *edit {
            Edit::Fill(bounds, _) => {
                let image = reflection.bounds(bounds).validate()?;
                size += taken.free_within(image).map(|(_, free)| free.len()).sum::<u64>();
            }
            Edit::Writes(ref writes) => {
                for &(at, _) in writes.as_slice() {
                    size += u64::from(!taken.contains(reflection.place(at).validate()?));
                }
            }
            Edit::RestoreFill(..) | Edit::RestoreWrites(_) => {}
        }
    }
    check_size(size)?;

    let (mut images, mut batch) = (Vec::new(), Batch::default());
    for edit in &edits {
        match *edit {
            Edit::Fill(bounds, voxel) => {
                taken.fill_around(reflection.bounds(bounds), voxel, &mut batch, &mut images)?;
            }
            Edit::Writes(ref writes) => batch.add(|free| {
                let image =
                    writes.as_slice().iter().map(|&(at, voxel)| (reflection.place(at), voxel));
                free.extend(image.filter(|&(at, _)| !taken.contains(at)));
                writes.as_slice().len()
            }),
            // An earlier write belongs where it was.
            Edit::RestoreFill(..) | Edit::RestoreWrites(_) => {}
        }
        batch.drain_if_full(&mut images);
    }
    edits.extend(images.into_iter().chain(batch.finish()));
    Ok(edits)
}

/// The places that the action itself writes.
#[derive(Default)]
struct Taken(BTreeMap<QuadrantPos, Places>);

impl Taken {
    fn insert(&mut self, at: QuadrantPos, places: Places) {
        let taken = self.0.entry(at).or_default();
        *taken = taken.with(places);
    }

    fn contains(&self, at: WorldPos) -> bool {
        self.0.get(&at.quadrant()).is_some_and(|taken| taken.contains(at.index()))
    }

    fn free_within(&self, bounds: Bounds) -> impl Iterator<Item = (QuadrantPos, Places)> {
        bounds.quadrants().map(move |at| {
            (at, Places::within(at, bounds).without(self.0.get(&at).copied().unwrap_or_default()))
        })
    }

    /// Fills what is free of a box.
    fn fill_around(
        &self,
        bounds: Bounds,
        voxel: Voxel,
        batch: &mut Batch,
        edits: &mut Vec<Edit>,
    ) -> Result<(), Error> {
        if self.free_within(bounds).map(|(_, free)| free.len()).sum::<u64>() == bounds.volume() {
            // The image may lie across more quadrants than one edit can.
            edits.extend(Edit::fill(bounds, voxel)?);
            return Ok(());
        }
        for part in bounds.by_region() {
            batch.add(|writes| {
                for (at, free) in self.free_within(part).filter(|(_, free)| free.len() > 0) {
                    writes.extend(free.indices().map(|index| (at.voxel(index), voxel)));
                }
                LEN
            });
            batch.drain_if_full(edits);
        }
        Ok(())
    }
}
