//! A single-producer, single-consumer ring of length-prefixed records in shared memory.
//!
//! The heads count bytes and only grow, wrapping at 2^32. The capacity is a power of two, so it
//! divides 2^32: an offset is a head masked, and the lag is a wrapping difference.
//!
//! A page cannot block, so a full ring makes records wait in the producer's backlog. They go in
//! as a stream of bytes, which lets a record be larger than the ring.

use std::collections::VecDeque;

const PREFIX_BYTES: usize = 4;

/// The atomic words beside the ring's bytes.
#[derive(Clone, Copy, Debug)]
pub enum Word {
    /// Bytes ever written. Only the producer stores it.
    Written,
    /// Bytes ever read. Only the consumer stores it.
    Read,
    /// 1 while the consumer waits to be told of new bytes.
    ConsumerWaits,
    /// 1 while the producer waits to be told of new room.
    ProducerWaits,
}

/// Memory that both sides see. Words are sequentially consistent.
pub trait Memory {
    /// How many bytes the ring holds: a power of two.
    fn capacity(&self) -> u32;
    /// Reads a word.
    fn load(&self, word: Word) -> u32;
    /// Writes a word, and returns what it held.
    fn swap(&self, word: Word, value: u32) -> u32;
    /// Copies bytes out. They do not cross the end.
    fn read(&self, offset: u32, bytes: &mut [u8]);
    /// Copies bytes in. They do not cross the end.
    fn write(&self, offset: u32, bytes: &[u8]);
}

fn unread(memory: &impl Memory) -> u32 {
    memory.load(Word::Written).wrapping_sub(memory.load(Word::Read))
}

/// The offset of a head, and how many bytes lie between it and the ring's end.
fn locate(memory: &impl Memory, head: u32) -> (u32, u32) {
    let offset = head & (memory.capacity() - 1);
    (offset, memory.capacity() - offset)
}

/// The writing side.
pub struct Producer<M> {
    memory: M,
    backlog: VecDeque<u8>,
    overflows: u64,
}

impl<M: Memory> Producer<M> {
    /// The one producer of `memory`.
    pub fn new(memory: M) -> Self {
        assert!(memory.capacity().is_power_of_two(), "offsets are masked");
        Self { memory, backlog: VecDeque::new(), overflows: 0 }
    }

    /// Sends a record. Returns whether the consumer must be woken.
    #[must_use]
    pub fn push(&mut self, record: &[u8]) -> bool {
        self.backlog.extend((record.len() as u32).to_le_bytes());
        self.backlog.extend(record);
        let must_wake = self.flush();
        self.overflows += u64::from(!self.backlog.is_empty());
        must_wake
    }

    /// Moves the backlog into whatever room there is: call it when woken by the consumer.
    /// Returns whether the consumer must be woken.
    #[must_use]
    pub fn flush(&mut self) -> bool {
        self.fill();
        if !self.backlog.is_empty() {
            // Room made just before the flag went up would bring no wake-up, so look again.
            self.memory.swap(Word::ProducerWaits, 1);
            self.fill();
        }
        unread(&self.memory) > 0 && self.memory.swap(Word::ConsumerWaits, 0) == 1
    }

    fn fill(&mut self) {
        loop {
            let written = self.memory.load(Word::Written);
            let (offset, to_end) = locate(&self.memory, written);
            let room = to_end.min(self.memory.capacity() - unread(&self.memory));
            let (waiting, _) = self.backlog.as_slices();
            let count = waiting.len().min(room as usize);
            if count == 0 {
                break;
            }
            self.memory.write(offset, &waiting[..count]);
            self.memory.swap(Word::Written, written.wrapping_add(count as u32));
            self.backlog.drain(..count);
        }
        if self.backlog.is_empty() {
            self.backlog.shrink_to(self.memory.capacity() as usize);
        }
    }

    /// Bytes pushed and not yet read, the backlog included.
    pub fn lag(&self) -> u64 {
        u64::from(unread(&self.memory)) + self.backlog.len() as u64
    }

    /// How many records have found the ring full, and have had to wait.
    pub fn overflows(&self) -> u64 {
        self.overflows
    }
}

/// The reading side.
pub struct Consumer<M> {
    memory: M,
    /// What has come of the next record, prefix first.
    partial: Vec<u8>,
}

impl<M: Memory> Consumer<M> {
    /// The one consumer of `memory`.
    pub fn new(memory: M) -> Self {
        Self { memory, partial: Vec::new() }
    }

    /// The next record, if all of it has come.
    pub fn pop(&mut self) -> Option<Vec<u8>> {
        self.read_up_to(PREFIX_BYTES);
        let length = u32::from_le_bytes(*self.partial.first_chunk()?) as usize;
        self.read_up_to(PREFIX_BYTES + length);
        (self.partial.len() == PREFIX_BYTES + length).then(|| {
            self.partial.drain(..PREFIX_BYTES);
            std::mem::take(&mut self.partial)
        })
    }

    fn read_up_to(&mut self, length: usize) {
        while self.partial.len() < length {
            let read = self.memory.load(Word::Read);
            let (offset, to_end) = locate(&self.memory, read);
            let start = self.partial.len();
            let count = (length - start).min(to_end.min(unread(&self.memory)) as usize);
            if count == 0 {
                break;
            }
            self.partial.resize(start + count, 0);
            self.memory.read(offset, &mut self.partial[start..]);
            self.memory.swap(Word::Read, read.wrapping_add(count as u32));
        }
    }

    /// Whether the producer must be woken. Ask after popping.
    #[must_use]
    pub fn must_wake_producer(&self) -> bool {
        self.memory.swap(Word::ProducerWaits, 0) == 1
    }

    /// Whether there is nothing to read.
    pub fn is_empty(&self) -> bool {
        unread(&self.memory) == 0
    }

    /// Asks to be woken by the next record. Returns `false` if there is more to read already.
    #[must_use]
    pub fn try_sleep(&self) -> bool {
        self.memory.swap(Word::ConsumerWaits, 1);
        self.is_empty()
    }
}
