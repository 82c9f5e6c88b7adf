//! The two `SharedArrayBuffer`s: the ring, and the direction of view.

use cairn_world::physics::Look;
use js_sys::{Atomics, Int32Array, SharedArrayBuffer, Uint8Array};
use wasm_bindgen::JsValue;

use super::field;
use crate::ring::{Memory, Word};

/// Holds the windows of several peers at once, so it fills only when the worker stalls.
const RING_BYTES: u32 = 1 << 20;
const RING_WORDS: u32 = 4;
const IN_RANGE: &str = "the index is within a shared Int32Array";

/// A buffer to share with workers, or `undefined` where the page cannot share memory.
fn allocate(bytes: u32) -> JsValue {
    // WebKit can be isolated and yet have no such buffers.
    let has = |name| field(&js_sys::global(), name).is_truthy();
    match has("crossOriginIsolated") && has("SharedArrayBuffer") {
        true => SharedArrayBuffer::new(bytes).into(),
        false => JsValue::UNDEFINED,
    }
}

pub struct RingMemory {
    words: Int32Array,
    bytes: Uint8Array,
}

impl RingMemory {
    pub fn allocate() -> JsValue {
        allocate(4 * RING_WORDS + RING_BYTES)
    }

    pub fn of(buffer: &JsValue) -> Option<Self> {
        buffer.is_object().then(|| Self {
            words: Int32Array::new_with_byte_offset_and_length(buffer, 0, RING_WORDS),
            bytes: Uint8Array::new_with_byte_offset(buffer, 4 * RING_WORDS),
        })
    }
}

impl Memory for RingMemory {
    fn capacity(&self) -> u32 {
        RING_BYTES
    }

    fn load(&self, word: Word) -> u32 {
        Atomics::load(&self.words, word as u32).expect(IN_RANGE) as u32
    }

    fn swap(&self, word: Word, value: u32) -> u32 {
        Atomics::exchange(&self.words, word as u32, value as i32).expect(IN_RANGE) as u32
    }

    fn read(&self, offset: u32, bytes: &mut [u8]) {
        self.bytes.subarray(offset, offset + bytes.len() as u32).copy_to(bytes);
    }

    fn write(&self, offset: u32, bytes: &[u8]) {
        self.bytes.subarray(offset, offset + bytes.len() as u32).copy_from(bytes);
    }
}

/// The mouse's latest word, straight from the page to the renderer. Turning then stays smooth
/// while the world worker is in the middle of a slice.
pub struct SharedLook(Int32Array);

impl SharedLook {
    pub fn allocate() -> JsValue {
        allocate(8)
    }

    pub fn of(buffer: &JsValue) -> Option<Self> {
        buffer.is_object().then(|| Self(Int32Array::new(buffer)))
    }

    pub fn get(&self) -> Look {
        let angle = |index| f32::from_bits(Atomics::load(&self.0, index).expect(IN_RANGE) as u32);
        Look { yaw: angle(0), pitch: angle(1) }
    }

    pub fn set(&self, look: Look) {
        for (index, angle) in [(0, look.yaw), (1, look.pitch)] {
            Atomics::store(&self.0, index, angle.to_bits() as i32).expect(IN_RANGE);
        }
    }
}
