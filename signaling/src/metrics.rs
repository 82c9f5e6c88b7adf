//! `/metrics`, in Prometheus's text format. It holds totals only: no rooms and no addresses.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::state::State;

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Ordering::Relaxed);
    }

    fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Counters {
    pub joins: Counter,
    pub signals: Counter,
    pub relayed_bytes: Counter,
    pub stun_answers: Counter,
    pub pauses: Counter,
    pub refused_connections: Counter,
    pub refused_server: Counter,
    pub refused_address: Counter,
    pub refused_room: Counter,
    pub closed_silent: Counter,
    pub closed_slow: Counter,
    pub closed_bad_message: Counter,
    pub dropped_signals: Counter,
    pub dropped_relay_frames: Counter,
    pub dropped_stun_requests: Counter,
}

pub(crate) fn render(state: &State) -> String {
    let counters = &state.counters;
    let refused = [
        ("http_connections", &counters.refused_connections),
        ("server_full", &counters.refused_server),
        ("address_full", &counters.refused_address),
        ("room_full", &counters.refused_room),
    ];
    let closed = [
        ("silent", &counters.closed_silent),
        ("slow", &counters.closed_slow),
        ("bad_message", &counters.closed_bad_message),
    ];
    let dropped = [
        ("signal_queue", &counters.dropped_signals),
        ("relay_queue", &counters.dropped_relay_frames),
        ("stun_rate", &counters.dropped_stun_requests),
    ];
    [
        gauge("sockets", "Open WebSockets", state.sockets.count().into()),
        gauge("rooms", "Rooms with a member", state.rooms.count() as u64),
        gauge("http_connections", "Other open connections", state.http_connections.count().into()),
        gauge("queued_bytes", "Signals and frames waiting", state.outboxes.queued_bytes() as u64),
        counter("joins_total", "Sockets that joined a room", &counters.joins),
        counter("signals_total", "Signals passed on", &counters.signals),
        counter("relayed_bytes_total", "Payload bytes relayed", &counters.relayed_bytes),
        counter("stun_answers_total", "STUN requests answered", &counters.stun_answers),
        counter("pauses_total", "Times a socket was slowed to a rate", &counters.pauses),
        by_reason("refused_total", "Connections refused at a limit", &refused),
        by_reason("closed_total", "Sockets closed for a fault", &closed),
        by_reason("dropped_total", "Messages dropped at a limit", &dropped),
    ]
    .concat()
}

fn heading(name: &str, help: &str, kind: &str) -> String {
    format!("# HELP cairn_{name} {help}.\n# TYPE cairn_{name} {kind}\n")
}

fn gauge(name: &str, help: &str, value: u64) -> String {
    format!("{}cairn_{name} {value}\n", heading(name, help, "gauge"))
}

fn counter(name: &str, help: &str, counter: &Counter) -> String {
    format!("{}cairn_{name} {}\n", heading(name, help, "counter"), counter.get())
}

fn by_reason(name: &str, help: &str, reasons: &[(&str, &Counter)]) -> String {
    let samples = reasons
        .iter()
        .map(|(reason, count)| format!("cairn_{name}{{reason=\"{reason}\"}} {}\n", count.get()));
    heading(name, help, "counter") + &samples.collect::<String>()
}
