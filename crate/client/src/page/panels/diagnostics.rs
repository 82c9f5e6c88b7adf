//! The heartbeat: each figure that the workers report, with a small graph of its last values.

use std::cell::RefCell;
use std::collections::VecDeque;

use cairn_sync::PeerStatus;
use litemap::LiteMap;
use web_sys::{Element, HtmlElement, HtmlTemplateElement};

use crate::messages::Report;
use crate::page::dom;
use crate::page::workers::Vitals;
use crate::status_line;

/// Points in a graph, one a heartbeat. Its `viewBox` in `index.html` is as wide.
const SAMPLES: usize = 60;
const GRAPH_HEIGHT: f64 = 16.0;

/// A heading's identity, and a row's label.
type SeriesId = (u64, &'static str);

pub struct DiagnosticsPanel {
    element: HtmlElement,
    series: RefCell<LiteMap<SeriesId, VecDeque<f64>>>,
}

/// One redrawing of the panel. Series that it does not draw are dropped, as a leaver's are.
struct Sheet {
    panel: Element,
    group: u64,
    old: LiteMap<SeriesId, VecDeque<f64>>,
    new: LiteMap<SeriesId, VecDeque<f64>>,
}

impl Sheet {
    fn heading(&mut self, group: u64, text: &str) {
        self.group = group;
        dom::append(&self.panel, "h2", "", text);
    }

    /// Adds a row, and returns its graph's line.
    fn text(&self, label: &str, text: &str) -> Option<Element> {
        let template = dom::by_id::<HtmlTemplateElement>("gauge").content();
        self.panel.append_child(&template.clone_node_with_deep(true).ok()?).ok()?;
        let row = self.panel.last_element_child()?;
        let part = |selector| row.query_selector(selector).ok().flatten();
        dom::set_text(&part("bdi")?, label);
        dom::set_text(&part("span")?, text);
        part("polyline")
    }

    fn record(&mut self, label: &'static str, value: f64) -> Vec<f64> {
        let mut series = self.old.remove(&(self.group, label)).unwrap_or_default();
        series.push_back(value);
        series.drain(..series.len().saturating_sub(SAMPLES));
        self.new.insert((self.group, label), series.clone());
        series.into()
    }

    fn graph(&self, label: &str, text: &str, values: &[f64]) {
        let top = values.iter().copied().fold(1.0, f64::max);
        let point = |(index, value): (usize, &f64)| {
            format!("{},{:.0} ", SAMPLES - values.len() + index, GRAPH_HEIGHT * (1.0 - value / top))
        };
        if let Some(line) = self.text(label, text) {
            dom::set_attribute(
                &line,
                "points",
                &values.iter().enumerate().map(point).collect::<String>(),
            );
        }
    }

    fn gauge(&mut self, label: &'static str, value: f64, unit: &str) {
        let values = self.record(label, value);
        self.graph(label, &format!("{} {unit}", (value * 10.0).round() / 10.0), &values);
    }

    /// Shows a running total, and graphs how fast it grows.
    fn bytes(&mut self, label: &'static str, total: u64) {
        let totals = self.record(label, total as f64);
        let steps: Vec<f64> = totals.windows(2).map(|pair| (pair[1] - pair[0]).max(0.0)).collect();
        self.graph(label, &format!("{} KB", total.div_ceil(1000)), &steps);
    }

    fn digest(&self, digest: u128, remark: &str) {
        self.text("Digest", &format!("{:08x}{remark}", digest >> 96));
    }

    fn peer(&mut self, peer: &PeerStatus, our_digest: u128) {
        self.heading(peer.id.0, &peer.name);
        self.text("Transport", status_line::transport(peer, false));
        let Some(digest) = peer.digest else { return };
        self.digest(digest, if digest == our_digest { ", same" } else { ", differs" });
        self.gauge("Round trip", peer.round_trip_ms.unwrap_or(0) as f64, "ms");
        self.bytes("Sent", peer.bytes_sent);
        self.bytes("Received", peer.bytes_received);
    }
}

impl DiagnosticsPanel {
    pub fn new() -> Self {
        Self { element: dom::element("gauges"), series: RefCell::default() }
    }

    /// Its graphs start anew each time that it opens.
    pub fn show(&self, report: &Report, vitals: &Vitals, is_open: bool) {
        if !is_open {
            return drop(self.series.take());
        }
        let (panel, scrolled) = (self.element.clone().into(), self.element.scroll_top());
        self.element.set_text_content(None);
        let mut sheet = Sheet { panel, group: 0, old: self.series.take(), new: LiteMap::new() };
        let (timings, render) = (report.health.timings, vitals.render.unwrap_or_default());

        sheet.heading(0, "Time in a frame");
        sheet.gauge("Input", timings.input_ms.into(), "ms");
        sheet.gauge("Physics", timings.physics_ms.into(), "ms");
        sheet.gauge("Sync", timings.sync_ms.into(), "ms");
        sheet.gauge("Meshing", timings.mesh_ms.into(), "ms");
        sheet.gauge("Render", render.submit_ms.into(), "ms");

        let ring = vitals.ring;
        sheet.heading(
            0,
            if ring.is_shared { "Ring, in shared memory" } else { "Ring, by messages" },
        );
        sheet.gauge("Lag", ring.lag as f64, "B");
        sheet.gauge("Overflows", ring.overflows as f64, "");

        sheet.heading(0, "Workers");
        let restarts = ["World", "Renderer"].into_iter().zip(vitals.restarts);
        for ((label, restarts), is_lively) in restarts.zip(vitals.are_lively) {
            let state = if is_lively { "alive" } else { "silent" };
            sheet.text(label, &format!("{state}, {restarts} restarts"));
        }
        sheet.gauge("Memory", report.health.memory_bytes as f64 / 1e6, "MB");
        sheet.gauge("Meshes to make", report.meshes_pending as f64, "");
        sheet.digest(report.sync.digest, "");

        report.sync.peers.iter().for_each(|peer| sheet.peer(peer, report.sync.digest));
        sheet.panel.set_scroll_top(scrolled);
        self.series.replace(sheet.new);
    }
}
