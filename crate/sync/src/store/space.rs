//! What a store that is too small for a world leaves out, so that edits still fit.
//!
//! Snapshots come nearest first, so it keeps what is near. From the first region that it leaves out,
//! it also takes nothing that would claim one. A checkpoint makes up for all that, once one fits.

use crate::Now;
use crate::limits::OWED_BYTES_A_MS;

#[derive(Default)]
pub(super) struct Space {
    /// What snapshots and history may still take, if the caller can tell.
    free: Option<u64>,
    /// The bytes that have been left out, and of those the ones since a checkpoint was last begun.
    owed: u64,
    owed_anew: u64,
    tried_ms: u64,
}

impl Space {
    pub fn set_free(&mut self, bytes: u64) {
        self.free = Some(bytes);
    }

    pub fn is_owed(&self) -> bool {
        self.owed > 0
    }

    pub fn has_room_for(&self, bytes: usize) -> bool {
        !self.is_owed() && self.free.is_none_or(|free| free >= bytes as u64)
    }

    pub fn take(&mut self, bytes: usize) {
        self.free = self.free.map(|free| free.saturating_sub(bytes as u64));
    }

    pub fn leave_out(&mut self, bytes: usize) {
        self.owed += bytes as u64;
        self.owed_anew += bytes as u64;
    }

    /// Whether a checkpoint may fit. The more it would write, the less often it is tried.
    pub fn is_worth_trying(&self, now: Now) -> bool {
        self.free.is_none_or(|free| free >= self.owed)
            && now.ms >= self.tried_ms + self.owed / OWED_BYTES_A_MS
    }

    pub fn handle_checkpoint_begun(&mut self, now: Now) {
        (self.owed_anew, self.tried_ms) = (0, now.ms);
    }

    pub fn handle_checkpoint_saved(&mut self) {
        self.owed = self.owed_anew;
    }
}
