//! Messages of any size over small frames, in order, under an acknowledged window.
//!
//! Transports are reliable while they last, but one may die or give way to another with frames
//! in flight, and none pushes back on a fast sender. So segments are numbered here.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use crate::limits::{
    MESSAGE_BYTES_MAX, RETRANSMIT_MS_MAX, RETRANSMIT_MS_MIN, SEGMENT_BYTES_MAX,
    WINDOW_BULK_BYTES_MAX, WINDOW_BYTES_MAX, WINDOW_FRAMES_MAX,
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

    pub fn poll_segment(&mut self, now_ms: u64) -> Option<Segment> {
        let patience_ms = (RETRANSMIT_MS_MIN << self.rewinds.min(8)).min(RETRANSMIT_MS_MAX);
        if self.unacknowledged.is_empty() {
            self.waiting_since_ms = now_ms;
        } else if now_ms - self.waiting_since_ms >= patience_ms {
            self.rewind(now_ms);
            self.rewinds += 1;
        }
        if self.sent == self.unacknowledged.len() {
            let segment = self.cut_segment()?;
            self.probe.get_or_insert((segment.number, now_ms));
            self.unacknowledged_bytes += segment.bytes.len();
            self.unacknowledged.push_back(segment);
        }
        self.sent += 1;
        Some(self.unacknowledged[self.sent - 1].clone())
    }

    fn cut_segment(&mut self) -> Option<Segment> {
        let fits = |&(lane, window): &(Lane, usize)| {
            self.queued_bytes(lane) > 0
                && self.unacknowledged_bytes + SEGMENT_BYTES_MAX <= window
                && self.unacknowledged.len() < WINDOW_FRAMES_MAX
        };
        let windows = [(Lane::Live, WINDOW_BYTES_MAX), (Lane::Bulk, WINDOW_BULK_BYTES_MAX)];
        let (lane, _) = windows.into_iter().find(fits)?;
        let stream = &mut self.lanes[lane as usize];
        let bytes = take_front(stream, stream.len().min(SEGMENT_BYTES_MAX));
        self.next_number += 1;
        Some(Segment { number: self.next_number - 1, lane, bytes })
    }
}

#[derive(Default)]
pub(crate) struct Receiver {
    lanes: [VecDeque<u8>; 2],
    /// The number of the next segment in order.
    pub expected: u64,
    early: BTreeMap<u64, Segment>,
}

impl Receiver {
    pub fn handle_segment(&mut self, segment: Segment) {
        let window = self.expected..self.expected + WINDOW_FRAMES_MAX as u64;
        let early_bytes: usize = self.early.values().map(|early| early.bytes.len()).sum();
        let fits = window.contains(&segment.number) && early_bytes < WINDOW_BYTES_MAX;
        if fits || segment.number == self.expected {
            self.early.insert(segment.number, segment);
        }
        while let Some(segment) = self.early.remove(&self.expected) {
            self.lanes[segment.lane as usize].extend(segment.bytes);
            self.expected += 1;
        }
    }

    pub fn poll_message(&mut self) -> Result<Option<Vec<u8>>, Oversized> {
        for stream in self.lanes.iter_mut().filter(|stream| stream.len() >= 4) {
            let length = u32::from_le_bytes(std::array::from_fn(|index| stream[index])) as usize;
            if length > MESSAGE_BYTES_MAX {
                return Err(Oversized);
            }
            if stream.len() >= 4 + length {
                stream.drain(..4);
                return Ok(Some(take_front(stream, length)));
            }
        }
        Ok(None)
    }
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
        std::iter::from_fn(|| sender.poll_segment(now_ms)).collect()
    }

    #[test]
    fn bulk_stops_at_its_window_and_a_live_message_overtakes_it() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        sender.queue(Lane::Bulk, &vec![1; MESSAGE_BYTES_MAX]);
        let bulk = drain(&mut sender, 0);
        assert_eq!(bulk.len(), WINDOW_BULK_BYTES_MAX / SEGMENT_BYTES_MAX);

        sender.queue(Lane::Live, b"edit");
        bulk.into_iter().chain(drain(&mut sender, 0)).for_each(|s| receiver.handle_segment(s));
        assert_eq!(receiver.poll_message(), Ok(Some(b"edit".to_vec())));
        assert_eq!(receiver.poll_message(), Ok(None));
    }

    #[test]
    fn a_message_survives_loss_duplication_and_reordering() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        let message: Vec<u8> = (0..900_000_u32).map(|index| (index % 251) as u8).collect();
        sender.queue(Lane::Bulk, &message);
        let mut count = 0;
        for now_ms in (0..200).map(|round| round * RETRANSMIT_MS_MAX) {
            for segment in drain(&mut sender, now_ms).into_iter().rev() {
                count += 1;
                (0..count % 3).for_each(|_| receiver.handle_segment(segment.clone()));
            }
            sender.handle_ack(receiver.expected, now_ms);
        }
        assert_eq!(receiver.poll_message(), Ok(Some(message)));
        assert_eq!(receiver.poll_message(), Ok(None));
        assert!(sender.unacknowledged.is_empty() && receiver.early.is_empty());
    }

    #[test]
    fn a_sender_that_ignores_the_window_cannot_fill_our_memory() {
        let mut receiver = Receiver::default();
        for number in 1..1000 {
            let bytes = vec![0; SEGMENT_BYTES_MAX];
            receiver.handle_segment(Segment { number, lane: Lane::Bulk, bytes });
        }
        assert_eq!(receiver.early.len(), WINDOW_BYTES_MAX.div_ceil(SEGMENT_BYTES_MAX));
    }

    #[test]
    fn an_oversized_message_is_refused_at_its_first_segment() {
        let (mut sender, mut receiver) = (Sender::default(), Receiver::default());
        sender.queue(Lane::Bulk, &vec![0; MESSAGE_BYTES_MAX + 1]);
        receiver.handle_segment(sender.poll_segment(0).unwrap());
        assert_eq!(receiver.poll_message(), Err(Oversized));
    }
}
