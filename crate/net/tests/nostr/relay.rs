//! A model of a relay, which reads NIP-01 as plain JSON, and of the ways in which one goes wrong.

use std::collections::BTreeMap;

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Good,
    /// Refuses connections.
    Dead,
    /// Takes connections, and says nothing.
    Mute,
    /// Accepts events, and passes none on.
    Swallowing,
    /// Passes events on, and acknowledges none.
    Curt,
    /// Takes this long over everything that it says.
    Slow(u64),
    /// Sends all that it has ever been sent, before and after EOSE, and with each new event.
    Repeating,
    /// Answers each event with OK false, and no id.
    Refusing(&'static str),
    /// Answers each event with a NOTICE.
    Noticing(&'static str),
    /// Answers each subscription with CLOSED.
    Closing(&'static str),
    /// Takes one event of a peer in this long.
    Limiting(u64),
}

pub struct Relay {
    pub manner: Manner,
    pub connections: usize,
    /// All that it has been sent.
    pub heard: Vec<Value>,
    events: Vec<Value>,
    filters: BTreeMap<usize, Value>,
    accepted_ms: BTreeMap<usize, u64>,
}

impl Relay {
    pub fn new(manner: Manner) -> Self {
        let (filters, accepted_ms) = Default::default();
        Self { manner, connections: 0, heard: Vec::new(), events: Vec::new(), filters, accepted_ms }
    }

    pub fn handle_closed(&mut self, peer: usize) {
        self.filters.remove(&peer);
    }

    /// Gives what it says, and to whom.
    pub fn handle(&mut self, peer: usize, text: &str, unix_ms: u64) -> Vec<(usize, Value)> {
        let message: Value = serde_json::from_str(text).unwrap();
        self.heard.push(message.clone());
        let event = &message[1];
        let is_timely = || event["created_at"].as_u64().unwrap().abs_diff(unix_ms / 1000) < 900;
        let is_within =
            |gap_ms| self.accepted_ms.get(&peer).is_some_and(|at| unix_ms < at + gap_ms);
        let refusal = match (message[0].as_str().unwrap(), self.manner) {
            (_, Manner::Mute | Manner::Dead) => return Vec::new(),
            ("REQ", Manner::Closing(words)) => json!(["CLOSED", message[1], words]),
            ("REQ", _) => {
                self.filters.insert(peer, message[2].clone());
                let live = vec![(peer, json!(["EOSE", message[1]]))];
                return [self.repeats(), live, self.repeats()].concat();
            }
            (_, Manner::Refusing(words)) => json!(["OK", "", false, words]),
            (_, Manner::Noticing(words)) => json!(["NOTICE", words]),
            (_, Manner::Limiting(gap_ms)) if is_within(gap_ms) => {
                json!(["OK", event["id"], false, "rate-limited: slow down"])
            }
            _ if !is_timely() => json!(["OK", event["id"], false, "invalid: created_at too late"]),
            _ => return self.accept(peer, event, unix_ms),
        };
        vec![(peer, refusal)]
    }

    fn accept(&mut self, peer: usize, event: &Value, unix_ms: u64) -> Vec<(usize, Value)> {
        assert!((20_000..30_000).contains(&event["kind"].as_u64().unwrap()), "not ephemeral");
        assert!(event["content"].as_str().unwrap().len() <= 4096, "too large");
        self.accepted_ms.insert(peer, unix_ms);
        self.events.push(event.clone());
        let ok = vec![(peer, json!(["OK", event["id"], true, ""]))];
        match self.manner {
            Manner::Swallowing => ok,
            Manner::Curt => self.deliveries(event),
            _ => [ok, self.deliveries(event), self.repeats()].concat(),
        }
    }

    fn repeats(&self) -> Vec<(usize, Value)> {
        let events = self.events.iter().filter(|_| self.manner == Manner::Repeating);
        events.flat_map(|event| self.deliveries(event)).collect()
    }

    fn deliveries(&self, event: &Value) -> Vec<(usize, Value)> {
        let has = |list: &Value, item| list.as_array().unwrap().contains(item);
        let wanting = self.filters.iter().filter(|(_, filter)| {
            has(&filter["kinds"], &event["kind"]) && has(&filter["#t"], &event["tags"][0][1])
        });
        wanting.map(|(&peer, _)| (peer, json!(["EVENT", "c", event]))).collect()
    }
}
