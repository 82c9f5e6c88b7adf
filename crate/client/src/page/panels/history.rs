//! The History panel: who placed a voxel, the timeline, and reverting a player.

use std::cell::{Cell, RefCell};

use cairn_sync::PlayerId;
use cairn_world::{Bounds, Stamp};
use gloo::timers::future::TimeoutFuture;
use gloo::utils::body;
use js_sys::Date;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlButtonElement, HtmlElement, HtmlInputElement, HtmlSelectElement};

use crate::browser::{now, object};
use crate::history::{self, Changes, Credit, Finding, Inquiry, Survey, Viewing};
use crate::messages::{Answer, Call, Report};
use crate::page::{App, dom};

/// A time-lapse has at most this many frames, and lasts some ten seconds.
const LAPSE_FRAMES_MAX: u32 = 100;
const LAPSE_FRAME_MS: u32 = 100;

#[derive(Default)]
pub struct HistoryPanel {
    steps: Cell<u32>,
    builders: RefCell<Vec<(PlayerId, HtmlElement)>>,
    /// The digest and the count of missing operations at the last survey.
    surveyed: Cell<Option<(u128, u64)>>,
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

fn say(id: &str, text: &str) {
    dom::set_text(&dom::element(id), text);
}

fn date(unix_ms: u64) -> String {
    let style = object(&[("dateStyle", &"medium".into()), ("timeStyle", &"short".into())]);
    let language = gloo::utils::window().navigator().language().unwrap_or_else(|| "en".into());
    Date::new(&JsValue::from(unix_ms as f64)).to_locale_string(&language, &style).into()
}

impl App {
    pub(super) fn start_history_panel(&'static self) {
        let on_click = |id: &str, act: fn(&'static Self)| {
            dom::on(&dom::element(id), "click", move |_| act(self));
        };
        on_click("history-button", Self::toggle_history);
        on_click("back-to-now", |app| app.go_to_step(None));
        on_click("timeline-play", |app| spawn_local(app.play_or_pause()));
        on_click("restore", |app| spawn_local(app.restore_selection()));
        on_click("revert-preview", |app| spawn_local(app.preview_revert()));
        on_click("revert-confirm", |app| spawn_local(app.confirm_revert()));
        on_click("revert-look", Self::look_at_revert);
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

    pub(in crate::page) fn toggle_history(&'static self) {
        super::toggle_corner("history");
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
        let state = Some((report.sync.digest, report.sync.history_missing));
        let is_stale = panel.surveyed.replace(state) != state;
        spawn_local(async move {
            if is_stale && let Some(Finding::Survey(survey)) = self.inquire(Inquiry::Survey).await {
                self.show_survey(survey);
            }
            say(
                "blame",
                &match self.inquire(Inquiry::BlameTarget).await {
                    Some(Finding::Blame { built, restored }) => {
                        history::blame(built, restored, date)
                    }
                    _ => "Point at a voxel to see who placed it.".into(),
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

    fn show_survey(&self, Survey { steps, builders, is_whole }: Survey) {
        let panel = &self.panels.history;
        panel.steps.set(steps);
        slider().set_max(&steps.to_string());
        dom::element("history-arriving").set_hidden(is_whole);
        self.show_step(panel.last.take());
        // In place, since a list that is rebuilt or reordered would slip from under the pointer.
        let mut known = panel.builders.borrow_mut();
        for (last, actions) in builders {
            let Some((player, name)) = last.player else { continue };
            let text = format!("{name} ({})", history::counted(actions.into(), "action"));
            match known.iter().find(|&&(other, _)| other == player) {
                Some((_, option)) => dom::set_text(option, &text),
                None => {
                    known.push((player, dom::append(&choice("revert-player"), "option", "", &text)))
                }
            }
        }
        dom::by_id::<HtmlButtonElement>("revert-preview").set_disabled(known.is_empty());
    }

    fn show_step(&self, last: Option<Credit>) {
        let panel = &self.panels.history;
        let text = history::step(panel.wanted.get(), panel.steps.get(), last.as_ref(), date);
        say("timeline-step", &text);
        dom::set_attribute(&slider(), "aria-valuetext", &text);
        slider().set_value(&panel.wanted.get().unwrap_or(panel.steps.get()).to_string());
        panel.last.replace(last);
    }

    /// Stops a time-lapse and drops a preview.
    fn take_over(&self) {
        let panel = &self.panels.history;
        panel.lapse.set(panel.lapse.get().wrapping_add(1));
        self.set_playing(false);
        panel.preview.set(None);
        dom::element("revert-outcome").set_hidden(true);
    }

    fn set_playing(&self, is_playing: bool) {
        self.panels.history.is_playing.set(is_playing);
        say("timeline-play", if is_playing { "Pause" } else { "Play" });
    }

    fn go_to_step(&'static self, step: Option<u32>) {
        self.take_over();
        spawn_local(self.seek(step));
    }

    /// One request at a time, so that a fast drag skips the steps in between.
    async fn seek(&'static self, step: Option<u32>) {
        let panel = &self.panels.history;
        panel.wanted.set(step);
        if panel.is_seeking.replace(true) {
            return;
        }
        loop {
            let step = panel.wanted.get();
            if let Some(Finding::Step(last)) = self.inquire(Inquiry::Show(step)).await {
                self.show_step(last);
            }
            if panel.wanted.get() == step {
                break panel.is_seeking.set(false);
            }
        }
    }

    async fn play_or_pause(&'static self) {
        let panel = &self.panels.history;
        let was_playing = panel.is_playing.get();
        self.take_over();
        if was_playing {
            return;
        }
        self.set_playing(true);
        let (lapse, steps) = (panel.lapse.get(), panel.steps.get());
        let stride = steps.div_ceil(LAPSE_FRAMES_MAX).max(1) as usize;
        for step in (panel.wanted.get().unwrap_or(0)..steps).step_by(stride) {
            futures::join!(self.seek(Some(step)), TimeoutFuture::new(LAPSE_FRAME_MS));
            if panel.lapse.get() != lapse {
                return;
            }
        }
        self.go_to_step(None);
    }

    async fn restore_selection(&'static self) {
        let Some(step) = self.panels.history.wanted.get() else { return };
        self.take_over();
        match self.call(Call::History(Inquiry::Restore(None, step))).await {
            Ok(_) => {
                self.go_to_step(None);
                self.panels.toast("The selection is as it was then. Undo takes that back.");
            }
            Err(cause) => self.panels.toast(&cause),
        }
    }

    fn chosen_changes(&self) -> Result<Changes, &'static str> {
        let panel = &self.panels.history;
        let index = choice("revert-player").selected_index() as usize;
        let &(player, _) = panel.builders.borrow().get(index).ok_or("nobody has built yet")?;
        let (since_unix_ms, after) = match choice("revert-since").value().as_str() {
            "ever" => (0, Stamp::NEVER),
            "timeline" if panel.wanted.get().is_none() => {
                return Err("first move the timeline to just before the changes");
            }
            "timeline" => (0, panel.last.borrow().as_ref().map_or(Stamp::NEVER, |last| last.stamp)),
            minutes => {
                (now().unix_ms.saturating_sub(60_000 * minutes.parse().unwrap_or(0)), Stamp::NEVER)
            }
        };
        let with_restores = dom::by_id::<HtmlInputElement>("revert-restores").checked();
        Ok(Changes { player, since_unix_ms, after, with_restores })
    }

    async fn preview_revert(&'static self) {
        let changes = match self.chosen_changes() {
            Ok(changes) => changes,
            Err(cause) => {
                self.go_to_step(None);
                return self.panels.toast(cause);
            }
        };
        self.take_over();
        let found = self.inquire(Inquiry::Preview(changes)).await;
        let Some(Finding::Reverted { voxels, claimed, near }) = found else { return };
        self.panels.history.preview.set(Some((changes, near)));
        let mut count = history::reverted(voxels, claimed, "would change");
        if voxels + claimed == 0 && !changes.with_restores {
            count += " Try an earlier time, or count what they brought back.";
        }
        say("revert-count", &count);
        for id in ["revert-look", "revert-confirm"] {
            dom::by_id::<HtmlButtonElement>(id).set_disabled(voxels == 0);
        }
        let outcome = dom::element("revert-outcome");
        outcome.set_hidden(false);
        outcome.scroll_into_view_with_bool(false);
    }

    fn look_at_revert(&'static self) {
        if let Some((_, Some(near))) = self.panels.history.preview.get() {
            let (feet, look) = history::viewpoint(near);
            spawn_local(async move { drop(self.call(Call::GoTo(feet, Some(look))).await) });
        }
    }

    async fn confirm_revert(&'static self) {
        let Some((changes, _)) = self.panels.history.preview.get() else { return };
        self.take_over();
        let found = self.inquire(Inquiry::Revert(changes)).await;
        self.go_to_step(None);
        if let Some(Finding::Reverted { voxels, claimed, .. }) = found {
            let count = history::reverted(voxels, claimed, "reverted");
            self.panels.toast(&format!("{count} Undo takes that back."));
        }
    }
}
