//! The History panel: who placed a voxel, recent changes, the timeline, and reverting a player.

mod recent;
mod revert;
mod timeline;
pub(super) mod words;

use std::cell::{Cell, RefCell};

use cairn_sync::{PlayerId, id_text, parse_id};
use cairn_world::Bounds;
use gloo::utils::body;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlButtonElement, HtmlElement, HtmlInputElement, HtmlSelectElement};

use self::recent::RecentList;
use super::say;
use crate::browser::now;
use crate::history::{Changes, Credit, Finding, Inquiry, Survey, Viewing};
use crate::messages::{Answer, Call, Report};
use crate::page::{App, dom};

/// A survey walks the whole history, so the longer that is, the longer the rest after one.
const STEPS_PER_MS_OF_REST: u32 = 100;

#[derive(Default)]
pub struct HistoryPanel {
    steps: Cell<u32>,
    /// Each with their line in both lists of players.
    builders: RefCell<Vec<(PlayerId, [HtmlElement; 2])>>,
    /// At the last survey: the digest, the count of missing operations, and being complete.
    surveyed: Cell<Option<(u128, u64, bool)>>,
    /// How many operations the history lacked then.
    missing: Cell<u64>,
    recent: RecentList,
    survey_due_ms: Cell<u64>,
    /// The step to show, or `None` for the present.
    wanted: Cell<Option<u32>>,
    /// The last action of that step.
    last: RefCell<Option<Credit>>,
    /// The changes whose preview is up, and a box around some of them.
    preview: Cell<Option<(Changes, Option<Bounds>)>>,
    /// It changes when a time-lapse is to stop.
    lapse: Cell<u32>,
    is_playing: Cell<bool>,
    is_seeking: Cell<bool>,
    is_asking: Cell<bool>,
}

fn slider() -> HtmlInputElement {
    dom::by_id("timeline")
}

fn choice(id: &str) -> HtmlSelectElement {
    dom::by_id(id)
}

impl App {
    pub(super) fn start_history_panel(&'static self) {
        let on_click = |id: &str, act: fn(&'static Self)| {
            dom::on(&dom::element(id), "click", move |_| act(self));
        };
        on_click("history-button", |app| app.panels.toggle_history());
        on_click("back-to-now", |app| app.go_to_step(None));
        on_click("timeline-play", |app| spawn_local(app.play_or_pause()));
        on_click("restore", |app| spawn_local(app.restore_selection()));
        on_click("revert-preview", |app| spawn_local(app.preview_revert()));
        on_click("revert-confirm", |app| spawn_local(app.confirm_revert()));
        on_click("revert-look", Self::look_at_revert);
        on_click("history-fetch", |app| {
            app.panels.history.surveyed.take();
            spawn_local(async { drop(app.inquire(Inquiry::Unfold).await) });
        });
        dom::on(&dom::element("recent-list"), "click", |event| {
            RecentList::clicked(event).inspect(|&bounds| self.look_at(bounds));
        });
        dom::on(&choice("recent-player"), "change", |_| _ = self.panels.history.surveyed.take());
        dom::on(&slider(), "input", |_| {
            let step = slider().value_as_number() as u32;
            self.go_to_step(Some(step).filter(|&step| step < self.panels.history.steps.get()));
        });
        dom::on(&dom::element("revert-choices"), "change", |_| {
            if self.panels.history.preview.get().is_some() {
                spawn_local(self.preview_revert());
            }
        });
    }

    /// Follows the world while the panel is open.
    pub(in crate::page) fn show_history(&'static self, report: &Report) {
        let panel = &self.panels.history;
        self.follow_view(report.viewing);
        dom::by_id::<HtmlButtonElement>("restore")
            .set_disabled(panel.wanted.get().is_none() || report.tools.is_selection_open);
        if dom::element("history").hidden() || panel.is_asking.replace(true) {
            return;
        }
        let state =
            Some((report.sync.digest, report.sync.history_missing, report.sync.is_complete));
        let is_stale =
            now().ms >= panel.survey_due_ms.get() && panel.surveyed.replace(state) != state;
        spawn_local(async move {
            if is_stale && let Some(Finding::Survey(survey)) = self.inquire(Inquiry::Survey).await {
                self.show_survey(survey);
                self.show_recent().await;
            }
            say(
                "blame",
                &match self.inquire(Inquiry::BlameTarget).await {
                    Some(Finding::Blame(blame, hole)) => words::blame(blame, hole.map(|it| *it)),
                    _ => String::new(),
                },
            );
            panel.is_asking.set(false);
        });
    }

    /// A script can change what is shown too, and a new worker starts in the present.
    fn follow_view(&'static self, viewing: Viewing) {
        let panel = &self.panels.history;
        body().class_list().toggle_with_force("past", viewing != Viewing::Now).ok();
        say(
            "past-text",
            match viewing {
                Viewing::Preview => "This is a preview of the revert. Nobody else sees it.",
                _ => "You are looking at the past. Nobody else sees it.",
            },
        );
        let step = if let Viewing::Step(step) = viewing { Some(step) } else { None };
        let is_behind = step != panel.wanted.get() || panel.preview.get().is_some();
        if is_behind && viewing != Viewing::Preview && !panel.is_seeking.get() {
            self.take_over();
            panel.wanted.set(step);
            self.show_step(None);
        }
    }

    async fn inquire(&'static self, inquiry: Inquiry) -> Option<Finding> {
        match self.call(Call::History(inquiry)).await {
            Ok(Answer::History(finding)) => Some(finding),
            Ok(_) => None,
            Err(cause) => {
                self.panels.toast(&cause);
                None
            }
        }
    }

    fn look_at(&'static self, bounds: Bounds) {
        spawn_local(async move { drop(self.call(Call::LookAt(bounds)).await) });
    }

    async fn show_recent(&'static self) {
        let only = parse_id(&choice("recent-player").value()).map(PlayerId);
        if let Some(Finding::Recent(all)) =
            self.inquire(Inquiry::Recent { only, is_urgent: true }).await
        {
            self.panels.history.recent.show(all);
        }
    }

    fn show_survey(&self, Survey { steps, builders, extent }: Survey) {
        let panel = &self.panels.history;
        panel.steps.set(steps);
        panel.survey_due_ms.set(now().ms + u64::from(steps / STEPS_PER_MS_OF_REST));
        slider().set_max(&steps.to_string());
        say("history-extent", &words::extent(extent));
        dom::element("history-fetch").set_hidden(extent.folded == 0 || extent.is_unfolding);
        panel.missing.set(extent.missing);
        // These end without any change to the world.
        if extent.is_arriving || extent.is_unfolding {
            panel.surveyed.take();
        }
        self.show_step(panel.last.take());
        // In place, since a list that is rebuilt or reordered would slip from under the pointer.
        let mut known = panel.builders.borrow_mut();
        for (last, actions) in builders {
            let Some((player, name)) = last.player else { continue };
            let text = format!("{name} ({})", words::counted(actions.into(), "action"));
            match known.iter().find(|&&(other, _)| other == player) {
                Some((_, options)) => {
                    options.iter().for_each(|option| dom::set_text(option, &text))
                }
                None => {
                    let options = ["revert-player", "recent-player"]
                        .map(|id| dom::append(&choice(id), "option", "", &text));
                    options
                        .iter()
                        .for_each(|it| dom::set_attribute(it, "value", &id_text(player.0)));
                    known.push((player, options));
                }
            }
        }
        dom::by_id::<HtmlButtonElement>("revert-preview").set_disabled(known.is_empty());
    }
}
