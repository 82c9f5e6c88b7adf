//! The History panel: who placed a voxel, recent changes, the timeline, and reverting a player.

mod builders;
mod recent;
mod revert;
mod timeline;
mod words;

use std::cell::Cell;
use std::rc::Rc;

use cairn_room::Viewing;
use cairn_room::commands::{Answer, Command};
use cairn_room::views::History;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

use self::recent::RecentList;
use self::revert::RevertForm;
use self::timeline::Timeline;
use crate::browser::now;
use crate::messages::{Call, Reply, Report};
use crate::page::dom;
use crate::page::outlet::Outlet;

/// A survey reads the last 20,000 edits at most, and the more those are, the longer the rest after one.
const STEPS_PER_MS_OF_REST: u32 = 100;
const REST_MS_MAX: u32 = 500;

pub struct HistoryPanel {
    outlet: Outlet,
    recent: Rc<RecentList>,
    timeline: Rc<Timeline>,
    revert: Rc<RevertForm>,
    blame: HtmlElement,
    extent: HtmlElement,
    fetch: HtmlElement,
    banner: HtmlElement,
    /// At the last survey: the digest, the count of missing operations, and being complete.
    surveyed: Cell<Option<(u128, u64, bool)>>,
    survey_due_ms: Cell<u64>,
    is_asking: Cell<bool>,
}

impl HistoryPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let timeline = Timeline::new(outlet);
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            recent: RecentList::new(outlet),
            revert: RevertForm::new(outlet, &timeline),
            timeline,
            blame: dom::element("blame"),
            extent: dom::element("history-extent"),
            fetch: dom::element("history-fetch"),
            banner: dom::element("past-text"),
            surveyed: Cell::default(),
            survey_due_ms: Cell::default(),
            is_asking: Cell::default(),
        });
        dom::listen(&panel, &panel.fetch, "click", |it, _| {
            it.surveyed.take();
            it.outlet.attempt(Call::Run(Command::FetchHistory {}));
        });
        panel
    }

    /// Follows the world while the panel is open.
    pub fn show(self: &Rc<Self>, report: &Report, is_open: bool) {
        dom::set_mode("past", report.viewing != Viewing::Now);
        let banner = match report.viewing {
            Viewing::Preview => "This is a preview of the revert. Nobody else sees it.",
            _ => "You are looking at the past. Nobody else sees it.",
        };
        dom::set_text(&self.banner, banner);
        self.timeline.follow(report.viewing, report.tools.is_selection_open);
        if is_open && !self.is_asking.replace(true) {
            let sync = &report.sync;
            let state = Some((sync.digest, sync.history_missing, sync.is_complete));
            let is_due = now().ms >= self.survey_due_ms.get();
            spawn_local(self.clone().refresh(is_due && self.surveyed.replace(state) != state));
        }
    }

    async fn refresh(self: Rc<Self>, is_stale: bool) {
        if is_stale && let Some(Answer::History(it)) = self.outlet.run(Command::History {}).await {
            self.show_survey(&it);
            self.recent.clone().refresh().await;
        }
        if let Ok(Reply::Pointed(found)) = self.outlet.call(Call::BlameTarget).await {
            dom::set_text(&self.blame, &words::blame(found.0, found.1));
        }
        self.is_asking.set(false);
    }

    fn show_survey(&self, history: &History) {
        self.survey_due_ms
            .set(now().ms + u64::from(REST_MS_MAX.min(history.steps / STEPS_PER_MS_OF_REST)));
        // These end without any change to the world.
        if history.arriving || history.fetching {
            self.surveyed.take();
        }
        dom::set_text(&self.extent, &words::extent(history));
        self.fetch.set_hidden(history.folded == 0 || history.fetching);
        self.timeline.show_history(history);
        self.recent.show_builders(&history.builders);
        self.revert.show_builders(&history.builders);
    }
}
