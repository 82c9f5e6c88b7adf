//! The menu's time of day: the room's, or the player's own.

use std::cell::Cell;
use std::rc::Rc;

use cairn_room::TimeOfDay;
use cairn_room::commands::Command;
use gloo::timers::callback::Timeout;
use web_sys::HtmlInputElement;

use super::dialog::Dialog;
use crate::messages::{Call, Report};
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, pointer};

/// From letting the slider go to setting the room's time. Each press of an arrow lets it go.
const SETTLE_MS: u32 = 500;

pub struct TimePanel {
    outlet: Outlet,
    menu: Dialog,
    slider: HtmlInputElement,
    only_me: HtmlInputElement,
    room: Cell<TimeOfDay>,
    own: Cell<Option<TimeOfDay>>,
    /// What the room's is about to be. Only this player sees it yet.
    draft: Cell<Option<TimeOfDay>>,
    timer: Cell<Option<Timeout>>,
}

fn clock(TimeOfDay(minutes): TimeOfDay) -> String {
    format!("{:02}:{:02}", minutes / 60, minutes % 60)
}

impl TimePanel {
    pub fn new(outlet: &Outlet, menu: &Dialog) -> Rc<Self> {
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            menu: menu.clone(),
            slider: dom::by_id("time"),
            only_me: dom::by_id("own-time"),
            room: TimeOfDay::USUAL.into(),
            own: None.into(),
            draft: None.into(),
            timer: None.into(),
        });
        dom::listen(&panel, &panel.slider, "input", |it, _| {
            let time = Some(TimeOfDay(it.slider.value_as_number() as u16));
            it.timer.take();
            match it.own.get().is_some() || dom::is_mode(pointer::VIEWER) {
                true => it.set_own(time),
                false => it.set_draft(time),
            }
        });
        // A drag that ends where it began makes no `change`.
        for name in ["change", "pointerup", "pointercancel"] {
            dom::listen(&panel, &panel.slider, name, |it, _| {
                let this = it.clone();
                it.timer.set(Some(Timeout::new(SETTLE_MS, move || this.set_room())));
            });
        }
        dom::listen(&panel, menu.element(), "close", |it, _| it.set_room());
        dom::listen(&panel, &panel.only_me, "input", |it, _| {
            it.set_own(it.only_me.checked().then(|| it.seen()));
            it.set_draft(None);
        });
        panel
    }

    pub fn show_own(&self, own: Option<TimeOfDay>) {
        self.own.set(own);
        self.show();
    }

    pub fn show_report(&self, report: &Report) {
        if self.room.replace(report.time) != report.time {
            self.show();
        }
    }

    fn seen(&self) -> TimeOfDay {
        self.draft.get().or(self.own.get()).unwrap_or(self.room.get())
    }

    fn set_own(&self, time: Option<TimeOfDay>) {
        self.outlet.emit(Intent::Settings(Box::new(move |settings| settings.own_time = time)));
        self.show_own(time);
    }

    fn set_draft(&self, time: Option<TimeOfDay>) {
        self.draft.set(time);
        self.outlet.emit(Intent::PreviewTime(time));
        self.show();
    }

    fn set_room(self: &Rc<Self>) {
        self.timer.take();
        let Some(hour) = self.draft.get() else { return };
        if hour == self.room.get() {
            return self.set_draft(None);
        }
        let this = self.clone();
        self.menu.ask(Call::Run(Command::SetTime { hour }), move |is_done| {
            is_done.then(|| this.room.set(hour));
            this.set_draft(this.draft.get().filter(|&later| later != hour));
        });
    }

    fn show(&self) {
        let (seen, is_own) = (self.seen(), self.own.get().is_some());
        self.slider.set_value_as_number(seen.0.into());
        dom::set_attribute(&self.slider, "aria-valuetext", &clock(seen));
        dom::set_text(&dom::element("time-value"), &clock(seen));
        self.only_me.set_checked(is_own);
        let note = match (is_own, dom::is_mode(pointer::VIEWER)) {
            (true, _) => format!("The room's time is {}.", clock(self.room.get())),
            (false, true) => "You see the room's time.".into(),
            (false, false) => "It is set for everyone.".into(),
        };
        dom::set_text(&dom::element("time-note"), &note);
    }
}
