//! Frames that wait for their turn. What does not fit is not acknowledged, so it comes again.

use std::collections::VecDeque;

use crate::limits::{FRAME_BYTES_MAX, INBOX_BYTES_MAX, INBOX_FRAMES_MAX};

#[derive(Default)]
pub(super) struct Inbox {
    frames: VecDeque<Vec<u8>>,
    bytes: usize,
}

impl Inbox {
    /// Returns whether there was room.
    pub fn push(&mut self, frame: Vec<u8>) -> bool {
        let has_room = self.frames.len() < INBOX_FRAMES_MAX && self.bytes < INBOX_BYTES_MAX;
        if has_room && frame.len() <= FRAME_BYTES_MAX {
            self.bytes += frame.len();
            self.frames.push_back(frame);
        }
        has_room
    }

    pub fn pop(&mut self) -> Option<Vec<u8>> {
        self.frames.pop_front().inspect(|frame| self.bytes -= frame.len())
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }
}
