//! Actions that are worked out a slice at a time.

mod batch;
mod job;

pub use self::job::Job;
use crate::{ACTION_VOXELS_MAX, Error};

pub(crate) fn check_size(voxels: u64) -> Result<(), Error> {
    (voxels <= ACTION_VOXELS_MAX).then_some(()).ok_or(Error::TooLarge(voxels))
}
