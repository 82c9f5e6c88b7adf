//! The ring loses nothing when full, and its lag is right across wraparound.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::sync::mpsc::channel;
use std::time::Duration;

use cairn_client::ring::{Consumer, Memory, Producer, Word};
use proptest::prelude::*;

const CAPACITY: u32 = 64;

#[derive(Clone)]
struct Shared(Arc<([AtomicU32; 4], [AtomicU8; CAPACITY as usize])>);

impl Memory for Shared {
    fn capacity(&self) -> u32 {
        CAPACITY
    }

    fn load(&self, word: Word) -> u32 {
        self.0.0[word as usize].load(SeqCst)
    }

    fn swap(&self, word: Word, value: u32) -> u32 {
        self.0.0[word as usize].swap(value, SeqCst)
    }

    fn read(&self, offset: u32, bytes: &mut [u8]) {
        let cells = &self.0.1[offset as usize..][..bytes.len()];
        bytes.iter_mut().zip(cells).for_each(|(byte, cell)| *byte = cell.load(Relaxed));
    }

    fn write(&self, offset: u32, bytes: &[u8]) {
        let cells = &self.0.1[offset as usize..][..bytes.len()];
        bytes.iter().zip(cells).for_each(|(byte, cell)| cell.store(*byte, Relaxed));
    }
}

/// An empty ring that has already carried `head` bytes.
fn ring(head: u32) -> (Producer<Shared>, Consumer<Shared>) {
    let memory = Shared(Arc::new((Default::default(), std::array::from_fn(|_| AtomicU8::new(0)))));
    memory.swap(Word::Written, head);
    memory.swap(Word::Read, head);
    (Producer::new(memory.clone()), Consumer::new(memory))
}

#[test]
fn lag_is_right_as_the_heads_pass_the_end_of_their_range() {
    let (mut producer, mut consumer) = ring(u32::MAX - 20);
    for lag in [14, 28, 42] {
        let _ = producer.push(&[7; 10]);
        assert_eq!(producer.lag(), lag);
    }
    for lag in [28, 14, 0] {
        assert_eq!(consumer.pop(), Some(vec![7; 10]));
        assert_eq!(producer.lag(), lag);
    }
    assert_eq!((consumer.pop(), producer.overflows()), (None, 0));
}

#[test]
fn a_full_ring_makes_records_wait_and_counts_them() {
    let (mut producer, mut consumer) = ring(0);
    for number in 0..10 {
        let _ = producer.push(&[number; 12]);
    }
    assert_eq!((producer.lag(), producer.overflows()), (160, 6));
    for number in 0..10 {
        assert_eq!(consumer.pop(), Some(vec![number; 12]));
        if consumer.must_wake_producer() {
            let _ = producer.flush();
        }
    }
    assert_eq!((consumer.pop(), producer.lag()), (None, 0));
}

proptest! {
    /// `None` is a pop. Records may be empty, or several times the ring.
    #[test]
    fn it_is_a_queue_from_any_head(
        head in prop_oneof![any::<u32>(), u32::MAX - 300..],
        steps in prop::collection::vec(prop::option::of(prop::collection::vec(any::<u8>(), 0..200)), 0..60),
    ) {
        let (mut producer, mut consumer) = ring(head);
        let mut model = VecDeque::new();
        for step in steps.into_iter().chain(std::iter::repeat_n(None, 61)) {
            if let Some(record) = step {
                let _ = producer.push(&record);
                model.push_back(record);
            } else {
                let popped = (0..9).find_map(|_| {
                    let _ = producer.flush();
                    consumer.pop()
                });
                prop_assert_eq!(popped, model.pop_front());
            }
            prop_assert_eq!(producer.lag(), model.iter().map(|record| 4 + record.len() as u64).sum::<u64>());
        }
    }
}

/// Each side sleeps until the other says so, as in the browser. A lost wake-up would hang.
#[test]
fn two_threads_lose_no_record_and_no_wake_up() {
    const RECORDS: u32 = 20_000;
    const HANG: Duration = Duration::from_secs(60);
    let record = |number: u32| number.to_le_bytes().repeat(number as usize % 40);
    let (mut producer, mut consumer) = ring(u32::MAX - 100_000);
    let ((wake_consumer, consumer_woken), (wake_producer, producer_woken)) = (channel(), channel());

    let reader = std::thread::spawn(move || {
        let mut count = 0;
        while count < RECORDS {
            let popped = consumer.pop();
            if consumer.must_wake_producer() {
                wake_producer.send(()).unwrap();
            }
            match popped {
                Some(popped) => {
                    assert_eq!(popped, record(count));
                    count += 1;
                }
                None if consumer.try_sleep() => consumer_woken.recv_timeout(HANG).unwrap(),
                None => {}
            }
        }
    });
    let ring_if = |must_wake: bool| {
        if must_wake {
            // The reader may have finished.
            wake_consumer.send(()).ok();
        }
    };
    (0..RECORDS).for_each(|number| ring_if(producer.push(&record(number))));
    while producer_woken.recv_timeout(HANG).is_ok() {
        ring_if(producer.flush());
    }
    reader.join().unwrap();
    assert!(producer.overflows() > 0 && producer.lag() == 0);
}
