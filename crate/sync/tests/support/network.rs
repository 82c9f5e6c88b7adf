//! Frames in flight, and all that can befall them.

use std::collections::{BTreeMap, BTreeSet};

use cairn_sync::limits::{FRAME_BYTES_MAX, HEARTBEAT_MS};
use cairn_sync::{PeerId, Transmit};

use super::Random;

#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub delay_ms: u64,
    /// A frame takes up to this much longer, so later ones overtake it.
    pub jitter_ms: u64,
    pub bytes_per_ms: u64,
    pub loss_percent: u64,
    /// The copy comes up to half a minute late, when its connection may have started over.
    pub duplicate_percent: u64,
}

impl Conditions {
    pub const GOOD: Self = Self {
        delay_ms: 20,
        jitter_ms: 0,
        bytes_per_ms: 1000,
        loss_percent: 0,
        duplicate_percent: 0,
    };
}

/// What has been sent from one tab to another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub bytes: usize,
    pub reliable_frames: usize,
}

impl Traffic {
    /// Whether it is no more than a heartbeat and the acknowledgement of one, each second.
    pub fn is_quiet(self, over_ms: u64) -> bool {
        self.reliable_frames as u64 <= 2 * over_ms / HEARTBEAT_MS + 1
    }
}

pub struct Flight {
    pub from: PeerId,
    pub to: PeerId,
    pub frame: Vec<u8>,
}

pub struct Network {
    pub conditions: Conditions,
    /// Tabs that are cut off from the rest, and have not been told.
    pub island: BTreeSet<usize>,
    pub traffic: BTreeMap<(usize, usize), Traffic>,
    /// Every frame, for a test that listens in.
    pub tap: Option<Vec<Vec<u8>>>,
    /// By arrival time, and then by order of sending.
    flights: BTreeMap<(u64, u64), Flight>,
    sent: u64,
    busy_until_ms: BTreeMap<(usize, usize), u64>,
}

/// A peer's id is its tab's number, with the count of that tab's visits above it.
pub fn tab_of(id: PeerId) -> usize {
    id.0 as u16 as usize
}

impl Network {
    pub fn new() -> Self {
        Self {
            conditions: Conditions::GOOD,
            island: BTreeSet::new(),
            traffic: BTreeMap::new(),
            flights: BTreeMap::new(),
            tap: None,
            sent: 0,
            busy_until_ms: BTreeMap::new(),
        }
    }

    pub fn send(&mut self, from: PeerId, transmit: Transmit, now_ms: u64, random: &mut Random) {
        let Transmit { to, is_reliable, frame } = transmit;
        assert!(frame.len() <= FRAME_BYTES_MAX, "a frame has {} bytes", frame.len());
        self.tap.iter_mut().for_each(|tap| tap.push(frame.clone()));
        let route = (tab_of(from), tab_of(to));
        let traffic = self.traffic.entry(route).or_default();
        traffic.bytes += frame.len();
        traffic.reliable_frames += usize::from(is_reliable);

        let conditions = self.conditions;
        let is_cut = self.island.contains(&route.0) != self.island.contains(&route.1);
        if is_cut || random.percent(conditions.loss_percent) {
            return;
        }
        let left_ms = self.busy_until_ms.entry(route).or_default();
        *left_ms = now_ms.max(*left_ms) + frame.len() as u64 / conditions.bytes_per_ms;
        let arrival_ms =
            *left_ms + conditions.delay_ms + random.within(0..conditions.jitter_ms + 1);
        if random.percent(conditions.duplicate_percent) {
            let late_ms = random.pick(&[10, 1000, 30_000]);
            let copy = Flight { from, to, frame: frame.clone() };
            self.launch(arrival_ms + random.within(0..late_ms), copy);
        }
        self.launch(arrival_ms, Flight { from, to, frame });
    }

    fn launch(&mut self, arrival_ms: u64, flight: Flight) {
        self.sent += 1;
        self.flights.insert((arrival_ms, self.sent), flight);
    }

    pub fn arrival(&mut self, now_ms: u64) -> Option<Flight> {
        self.flights.first_entry().filter(|first| first.key().0 <= now_ms).map(|due| due.remove())
    }

    /// All bytes sent to a tab since `traffic` was last cleared.
    pub fn bytes_to(&self, tab: usize) -> usize {
        self.traffic.iter().filter(|((_, to), _)| *to == tab).map(|(_, sent)| sent.bytes).sum()
    }
}
