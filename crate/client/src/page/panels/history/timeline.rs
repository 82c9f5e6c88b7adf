//! What the view is to show: the slider, the time-lapse, and restoring the selection.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_room::Viewing;
use cairn_room::commands::{Answer, Command};
use cairn_room::views::{Deed, History};
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlButtonElement, HtmlElement, HtmlInputElement};

use super::words;
use crate::messages::Call;
use crate::page::dom;
use crate::page::outlet::Outlet;
use crate::page::panels::words::lack;

/// A time-lapse has at most this many frames, and lasts some ten seconds.
const LAPSE_FRAMES_MAX: u32 = 100;
const LAPSE_FRAME_MS: u32 = 100;

pub struct Timeline {
    outlet: Outlet,
    slider: HtmlInputElement,
    text: HtmlElement,
    play: HtmlElement,
    restore: HtmlButtonElement,
    steps: Cell<u32>,
    /// How many operations the history lacks.
    missing: Cell<u64>,
    /// The step to show, or `None` for the present.
    wanted: Cell<Option<u32>>,
    /// The last action of that step.
    last: RefCell<Option<Deed>>,
    /// It changes when a time-lapse is to stop.
    lapse: Cell<u32>,
    is_playing: Cell<bool>,
    is_seeking: Cell<bool>,
    /// While a preview has the view: what to call when that ends.
    borrower: RefCell<Option<Box<dyn FnOnce()>>>,
}

impl Timeline {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let (steps, missing, wanted, last, lapse, is_playing, is_seeking, borrower) =
            Default::default();
        let timeline = Rc::new(Self {
            outlet: outlet.clone(),
            slider: dom::by_id("timeline"),
            text: dom::element("timeline-step"),
            play: dom::element("timeline-play"),
            restore: dom::by_id("restore"),
            steps,
            missing,
            wanted,
            last,
            lapse,
            is_playing,
            is_seeking,
            borrower,
        });
        dom::listen(&timeline, &dom::element("back-to-now"), "click", |it, _| it.go_to(None));
        dom::listen(&timeline, &timeline.play, "click", |it, _| {
            spawn_local(it.clone().play_or_pause())
        });
        dom::listen(&timeline, &timeline.restore, "click", |it, _| {
            spawn_local(it.clone().restore())
        });
        dom::listen(&timeline, &timeline.slider, "input", |it, _| {
            it.go_to(
                Some(it.slider.value_as_number() as u32).filter(|&step| step < it.steps.get()),
            );
        });
        timeline
    }

    /// `None` for the present.
    pub fn step(&self) -> Option<u32> {
        self.wanted.get()
    }

    pub fn go_to(self: &Rc<Self>, step: Option<u32>) {
        self.stop();
        let timeline = self.clone();
        spawn_local(async move { timeline.seek(step).await });
    }

    /// Ends a time-lapse or a preview.
    pub fn stop(&self) {
        self.lapse.update(|lapse| lapse.wrapping_add(1));
        self.set_playing(false);
        self.borrower.take().into_iter().for_each(|end| end());
    }

    /// A preview is being shown. `end` is called when it no longer is.
    pub fn lend_view(&self, end: impl FnOnce() + 'static) {
        self.borrower.replace(Some(Box::new(end)));
    }

    /// A script can change what is shown too, and a new worker starts in the present.
    pub fn follow(&self, viewing: Viewing, is_selection_open: bool) {
        let step = if let Viewing::Step(step) = viewing { Some(step) } else { None };
        let is_behind = step != self.wanted.get() || self.borrower.borrow().is_some();
        if is_behind && viewing != Viewing::Preview && !self.is_seeking.get() {
            self.stop();
            self.wanted.set(step);
            self.show_step(None);
        }
        self.restore.set_disabled(self.wanted.get().is_none() || is_selection_open);
    }

    pub fn show_history(&self, history: &History) {
        self.steps.set(history.steps);
        self.missing.set(history.missing);
        self.slider.set_max(&history.steps.to_string());
        self.show_step(self.last.take());
    }

    fn show_step(&self, last: Option<Deed>) {
        let text = words::step(self.wanted.get(), self.steps.get(), last.as_ref());
        dom::set_text(&self.text, &text);
        dom::set_attribute(&self.slider, "aria-valuetext", &text);
        self.slider.set_value(&self.wanted.get().unwrap_or(self.steps.get()).to_string());
        self.last.replace(last);
    }

    fn set_playing(&self, is_playing: bool) {
        self.is_playing.set(is_playing);
        dom::set_text(&self.play, if is_playing { "Pause" } else { "Play" });
    }

    /// One request at a time, so that a fast drag skips the steps in between.
    async fn seek(&self, step: Option<u32>) {
        self.wanted.set(step);
        if self.is_seeking.replace(true) {
            return;
        }
        loop {
            let step = self.wanted.get();
            if let Some(Answer::Step(last)) = self.outlet.run(Command::ShowPast { step }).await {
                self.show_step(last);
            }
            if self.wanted.get() == step {
                break self.is_seeking.set(false);
            }
        }
    }

    async fn play_or_pause(self: Rc<Self>) {
        let was_playing = self.is_playing.get();
        self.stop();
        if was_playing {
            return;
        }
        self.set_playing(true);
        let (lapse, steps) = (self.lapse.get(), self.steps.get());
        let stride = steps.div_ceil(LAPSE_FRAMES_MAX).max(1) as usize;
        for step in (self.wanted.get().unwrap_or(0)..steps).step_by(stride) {
            futures::join!(self.seek(Some(step)), TimeoutFuture::new(LAPSE_FRAME_MS));
            if self.lapse.get() != lapse {
                return;
            }
        }
        self.go_to(None);
    }

    async fn restore(self: Rc<Self>) {
        let Some(step) = self.wanted.get() else { return };
        self.stop();
        if self.outlet.ask(Call::RestoreSelection(step)).await.is_some() {
            self.go_to(None);
            let lack = lack(self.missing.get());
            self.outlet
                .toast(&format!("The selection is as it was then.{lack} Undo takes that back."));
        }
    }
}
