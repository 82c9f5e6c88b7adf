//! The slider, the time-lapse, and restoring the selection.

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;

use super::{say, slider, words};
use crate::history::{Credit, Finding, Inquiry};
use crate::messages::Call;
use crate::page::{App, dom};

/// A time-lapse has at most this many frames, and lasts some ten seconds.
const LAPSE_FRAMES_MAX: u32 = 100;
const LAPSE_FRAME_MS: u32 = 100;

impl App {
    pub(super) fn show_step(&self, last: Option<Credit>) {
        let panel = &self.panels.history;
        let text = words::step(panel.wanted.get(), panel.steps.get(), last.as_ref());
        say("timeline-step", &text);
        dom::set_attribute(&slider(), "aria-valuetext", &text);
        slider().set_value(&panel.wanted.get().unwrap_or(panel.steps.get()).to_string());
        panel.last.replace(last);
    }

    /// Stops a time-lapse and drops a preview.
    pub(super) fn take_over(&self) {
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

    pub(super) fn go_to_step(&'static self, step: Option<u32>) {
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

    pub(super) async fn play_or_pause(&'static self) {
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

    pub(super) async fn restore_selection(&'static self) {
        let Some(step) = self.panels.history.wanted.get() else { return };
        self.take_over();
        match self.call(Call::History(Inquiry::Restore(None, step))).await {
            Ok(_) => {
                self.go_to_step(None);
                let lack = words::lack(self.panels.history.missing.get());
                self.panels.toast(&format!(
                    "The selection is as it was then.{lack} Undo takes that back."
                ));
            }
            Err(cause) => self.panels.toast(&cause),
        }
    }
}
