//! The way into the world worker: the ring, or without shared memory the same records by message.

use wasm_bindgen::JsValue;

use super::thread::Thread;
use crate::browser::js_bytes;
use crate::browser::shared::RingMemory;
use crate::ring::Producer;

pub enum Inlet {
    Ring(Producer<RingMemory>),
    Messages { posted_bytes: u64, taken_bytes: u64 },
}

#[derive(Clone, Copy, Default)]
pub struct RingStatus {
    pub is_shared: bool,
    /// Bytes that the worker has yet to take.
    pub lag: u64,
    pub overflows: u64,
}

impl Inlet {
    pub fn new(ring: &JsValue) -> Self {
        let messages = Self::Messages { posted_bytes: 0, taken_bytes: 0 };
        RingMemory::of(ring).map(Producer::new).map_or(messages, Self::Ring)
    }

    pub fn send(&mut self, thread: &Thread, record: &[u8]) {
        match self {
            Self::Ring(producer) => wake_if(producer.push(record), thread),
            Self::Messages { posted_bytes, .. } => {
                *posted_bytes += record.len() as u64;
                thread.post(&js_bytes(record));
            }
        }
    }

    pub fn flush(&mut self, thread: &Thread) {
        if let Self::Ring(producer) = self {
            wake_if(producer.flush(), thread);
        }
    }

    /// The worker says that it has taken this many bytes in all.
    pub fn handle_taken(&mut self, bytes: u64) {
        if let Self::Messages { taken_bytes, .. } = self {
            *taken_bytes = bytes.max(*taken_bytes);
        }
    }

    pub fn status(&self) -> RingStatus {
        match self {
            Self::Ring(ring) => {
                RingStatus { is_shared: true, lag: ring.lag(), overflows: ring.overflows() }
            }
            Self::Messages { posted_bytes, taken_bytes } => RingStatus {
                lag: posted_bytes.saturating_sub(*taken_bytes),
                ..RingStatus::default()
            },
        }
    }
}

/// An empty message is the doorbell: not every browser has `Atomics.waitAsync`.
fn wake_if(must_wake: bool, thread: &Thread) {
    if must_wake {
        thread.post(&JsValue::NULL);
    }
}
