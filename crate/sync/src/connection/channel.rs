//! Messages of any size over small frames, in order, under an acknowledged window.
//!
//! Transports are reliable while they last, but one may die or give way to another with frames
//! in flight, and none pushes back on a fast sender. So segments are numbered here.

use std::collections::VecDeque;

use litemap::LiteMap;
use serde::{Deserialize, Serialize};

use crate::limits::{
    GUEST_REPEAT_MS, GUEST_SEGMENT_BYTES_MAX, GUEST_WINDOW_FRAMES_MAX, MESSAGE_BYTES_MAX,
    RETRANSMIT_MS_MAX, RETRANSMIT_MS_MIN, SEGMENT_BYTES_MAX, WINDOW_BULK_BYTES_MAX,
    WINDOW_BYTES_MAX, WINDOW_FRAMES_MAX,
};

/// Order holds within a lane. Between them, live overtakes bulk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Lane {
    Live,
    Bulk,
}

/// A piece of one lane's stream of length-prefixed messages.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Segment {
    number: u64,
    lane: Lane,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

/// The other side announced a message above the limit.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Oversized;

#[derive(Default)]
pub(crate) struct Sender {
    lanes: [VecDeque<u8>; 2],
    next_number: u64,
    unacknowledged: VecDeque<Segment>,
    unacknowledged_bytes: usize,
    /// How many of `unacknowledged` have gone out since the last rewind.
    sent: usize,
    waiting_since_ms: u64,
    rewinds: u32,
    /// The segment being timed, and when it left.
    probe: Option<(u64, u64)>,
    pub round_trip_ms: Option<u64>,
}

impl Sender {
    pub fn queue(&mut self, lane: Lane, message: &[u8]) {
        let lane = &mut self.lanes[lane as usize];
        lane.extend((message.len() as u32).to_le_bytes());
        lane.extend(message);
    }

    pub fn queued_bytes(&self, lane: Lane) -> usize {
        self.lanes[lane as usize].len()
    }

    /// The other side has every segment before `expected`.
    pub fn handle_ack(&mut self, expected: u64, now_ms: u64) {
        while let Some(segment) =
            self.unacknowledged.pop_front_if(|segment| segment.number < expected)
        {
            self.unacknowledged_bytes -= segment.bytes.len();
            self.sent = self.sent.saturating_sub(1);
            (self.waiting_since_ms, self.rewinds) = (now_ms, 0);
        }
        if let Some((_, sent_ms)) = self.probe.take_if(|(number, _)| *number < expected) {
            self.round_trip_ms = Some(now_ms - sent_ms);
        }
    }

    /// Sends everything unacknowledged again.
    pub fn rewind(&mut self, now_ms: u64) {
        (self.sent, self.probe, self.waiting_since_ms) = (0, None, now_ms);
    }

    pub fn poll_segment(&mut self, is_guest: bool, now_ms: u64) -> Option<Segment> {
        let patience_ms = match is_guest {
            true => GUEST_REPEAT_MS << self.rewinds.min(4),
            false => (RETRANSMIT_MS_MIN << self.rewinds.min(8)).min(RETRANSMIT_MS_MAX),
        };
        if self.unacknowledged.is_empty() {
            self.waiting_since_ms = now_ms;
        } else if now_ms - self.waiting_since_ms >= patience_ms {
            self.rewind(now_ms);
            self.rewinds += 1;
        }
        if self.sent == self.unacknowledged.len() {
            let segment = self.cut_segment(is_guest)?;
            self.probe.get_or_insert((segment.number, now_ms));
            self.unacknowledged_bytes += segment.bytes.len();
            self.unacknowledged.push_back(segment);
        }
        self.sent += 1;
        Some(self.unacknowledged[self.sent - 1].clone())
    }

    fn cut_segment(&mut self, is_guest: bool) -> Option<Segment> {
        let (bytes_max, frames_max) = match is_guest {
            true => (GUEST_SEGMENT_BYTES_MAX, GUEST_WINDOW_FRAMES_MAX),
            false => (SEGMENT_BYTES_MAX, WINDOW_FRAMES_MAX),
        };
        let fits = |&(lane, window): &(Lane, usize)| {
            self.queued_bytes(lane) > 0
                && self.unacknowledged_bytes + SEGMENT_BYTES_MAX <= window
                && self.unacknowledged.len() < frames_max
        };
        let windows = [(Lane::Live, WINDOW_BYTES_MAX), (Lane::Bulk, WINDOW_BULK_BYTES_MAX)];
        let (lane, _) = windows.into_iter().find(fits)?;
        let stream = &mut self.lanes[lane as usize];
        let bytes = take_front(stream, stream.len().min(bytes_max));
        self.next_number += 1;
        Some(Segment { number: self.next_number - 1, lane, bytes })
    }
}

/// Bulk segments are put aside until they are asked for, so that live messages overtake them here
/// too. They are not acknowledged until then, which holds the sender to our pace.
#[derive(Default)]
pub(crate) struct Receiver {
    lanes: [VecDeque<u8>; 2],
    /// The number of the next segment in order.
    next_number: u64,
    early: LiteMap<u64, Segment>,
    put_aside: VecDeque<Segment>,
}

impl Receiver {
    /// Every segment before this one has been taken.
    pub fn expected(&self) -> u64 {
        self.put_aside.front().map_or(self.next_number, |segment| segment.number)
    }

    pub fn handle_segment(&mut self, segment: Segment) {
        let window = self.next_number..self.expected() + WINDOW_FRAMES_MAX as u64;
        let waiting = self.early.values().chain(&self.put_aside);
        let waiting_bytes: usize = waiting.map(|segment| segment.bytes.len()).sum();
        let fits = window.contains(&segment.number) && waiting_bytes < WINDOW_BYTES_MAX;
        if fits || (segment.number == self.next_number && self.put_aside.is_empty()) {
            self.early.insert(segment.number, segment);
        }
        while let Some(segment) = self.early.remove(&self.next_number) {
            match segment.lane {
                Lane::Live => self.lanes[Lane::Live as usize].extend(segment.bytes),
                Lane::Bulk => self.put_aside.push_back(segment),
            }
            self.next_number += 1;
        }
    }

    pub fn poll_message(&mut self, lane: Lane) -> Result<Option<Vec<u8>>, Oversized> {
        let stream = &mut self.lanes[lane as usize];
        loop {
            if let Some(message) = take_message(stream)? {
                return Ok(Some(message));
            }
            match self.put_aside.pop_front_if(|_| lane == Lane::Bulk) {
                Some(segment) => stream.extend(segment.bytes),
                None => return Ok(None),
            }
        }
    }
}

fn take_message(stream: &mut VecDeque<u8>) -> Result<Option<Vec<u8>>, Oversized> {
    if stream.len() < 4 {
        return Ok(None);
    }
    let length = u32::from_le_bytes(std::array::from_fn(|index| stream[index])) as usize;
    if length > MESSAGE_BYTES_MAX {
        return Err(Oversized);
    }
    Ok((stream.len() >= 4 + length).then(|| {
        stream.drain(..4);
        take_front(stream, length)
    }))
}

/// Also gives back the memory of a burst that has drained.
fn take_front(stream: &mut VecDeque<u8>, length: usize) -> Vec<u8> {
    let bytes = stream.drain(..length).collect();
    if stream.is_empty() {
        stream.shrink_to(2 * SEGMENT_BYTES_MAX);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(sender: &mut Sender, now_ms: u64) -> Vec<Segment> {
        std::iter::from_fn(|| sender.poll_segment(false, now_ms)).collect()
    }

    #[test]
    fn bulk_stops_at_its_window_and_a_live_message_overtakes_it() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        sender.queue(Lane::Bulk, &vec![1; MESSAGE_BYTES_MAX]);
        let bulk = drain(&mut sender, 0);
        assert_eq!(bulk.len(), WINDOW_BULK_BYTES_MAX / SEGMENT_BYTES_MAX);

        sender.queue(Lane::Live, b"edit");
        bulk.into_iter().chain(drain(&mut sender, 0)).for_each(|s| receiver.handle_segment(s));
        assert_eq!(receiver.poll_message(Lane::Live), Ok(Some(b"edit".to_vec())));
        assert_eq!(receiver.poll_message(Lane::Bulk), Ok(None));
    }

    #[test]
    fn a_live_message_overtakes_bulk_that_has_arrived_and_that_is_acknowledged_only_when_read() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        let page = vec![1; SEGMENT_BYTES_MAX - 4];
        (0..2).for_each(|_| sender.queue(Lane::Bulk, &page));
        let pages = drain(&mut sender, 0);
        sender.queue(Lane::Live, b"edit");
        pages.into_iter().chain(drain(&mut sender, 0)).for_each(|s| receiver.handle_segment(s));

        assert_eq!(receiver.poll_message(Lane::Live), Ok(Some(b"edit".to_vec())));
        for expected in [0, 1] {
            assert_eq!(receiver.expected(), expected);
            assert_eq!(receiver.poll_message(Lane::Bulk), Ok(Some(page.clone())));
        }
        assert_eq!(receiver.expected(), 3);
    }

    #[test]
    fn a_message_survives_loss_duplication_and_reordering() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        let message: Vec<u8> = (0..900_000_u32).map(|index| (index % 251) as u8).collect();
        sender.queue(Lane::Bulk, &message);
        let (mut count, mut received) = (0, Vec::new());
        for now_ms in (0..200).map(|round| round * RETRANSMIT_MS_MAX) {
            for segment in drain(&mut sender, now_ms).into_iter().rev() {
                count += 1;
                (0..count % 3).for_each(|_| receiver.handle_segment(segment.clone()));
            }
            received.extend(receiver.poll_message(Lane::Bulk).unwrap());
            sender.handle_ack(receiver.expected(), now_ms);
        }
        assert_eq!(received, [message]);
        assert!(sender.unacknowledged.is_empty() && receiver.early.is_empty());
    }

    #[test]
    fn a_sender_that_ignores_the_window_cannot_fill_our_memory() {
        for first in [0, 1] {
            let mut receiver = Receiver::default();
            for number in first..1000 {
                let bytes = vec![0; SEGMENT_BYTES_MAX];
                receiver.handle_segment(Segment { number, lane: Lane::Bulk, bytes });
            }
            let waiting = receiver.early.len() + receiver.put_aside.len();
            assert_eq!(waiting, WINDOW_BYTES_MAX.div_ceil(SEGMENT_BYTES_MAX));
        }
    }

    #[test]
    fn an_oversized_message_is_refused_at_its_first_segment() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        sender.queue(Lane::Bulk, &vec![0; MESSAGE_BYTES_MAX + 1]);
        receiver.handle_segment(sender.poll_segment(false, 0).unwrap());
        assert_eq!(receiver.poll_message(Lane::Bulk), Err(Oversized));
    }
}
