//! Fingers: one on the left of the view walks, one elsewhere looks, and buttons do the rest.

use std::cell::Cell;

use glam::DVec2;
use gloo::utils::{body, window};
use wasm_bindgen::JsCast;
use web_sys::{Event, PointerEvent};

use super::{Button, Key, orbit};
use crate::messages::Input;
use crate::page::{App, dom};

const RADIANS_PER_PIXEL: f64 = 0.005;
/// A finger that lands in this much of the view's width walks.
const WALKING_SHARE: f64 = 0.4;
/// How far it must slide for full speed.
const STICK_PIXELS: f64 = 44.0;

#[derive(Default)]
pub(super) struct Fingers {
    /// The walking finger, and where it landed.
    walker: Cell<Option<(i32, DVec2)>>,
    /// The looking finger, and where it last was.
    looker: Cell<Option<(i32, DVec2)>>,
    walk: Cell<DVec2>,
}

impl Fingers {
    pub fn walk(&self) -> DVec2 {
        self.walk.get()
    }
}

/// Whether the last pointer was a finger.
pub fn is_in_use() -> bool {
    body().class_list().contains("touch")
}

fn set_in_use(is_in_use: bool) {
    body().class_list().toggle_with_force("touch", is_in_use).ok();
}

fn finger(event: &Event) -> Option<(i32, DVec2)> {
    let event: &PointerEvent = event.unchecked_ref();
    let at = DVec2::new(event.client_x().into(), event.client_y().into());
    (event.pointer_type() != "mouse").then_some((event.pointer_id(), at))
}

impl App {
    pub(super) fn start_touch(&'static self) {
        let is_coarse = window().match_media("(pointer: coarse)").ok().flatten();
        set_in_use(is_coarse.is_some_and(|query| query.matches()));
        let stage = dom::element("stage");
        dom::on(&stage, "pointerdown", |event| {
            set_in_use(finger(event).is_some());
            finger(event).filter(|_| !orbit::is_on()).inspect(|&finger| self.land_finger(finger));
        });
        dom::on(&stage, "pointermove", |event| {
            finger(event).inspect(|&finger| self.move_finger(finger));
        });
        for name in ["pointerup", "pointercancel"] {
            dom::on(&stage, name, |event| {
                finger(event).inspect(|&(id, _)| self.lift_finger(id));
            });
        }

        for (id, button) in [
            ("touch-break", Button::Break),
            ("touch-place", Button::Place),
            ("touch-pick", Button::Pick),
        ] {
            on_hold(id, move |_| self.press_button(button), move || self.release_button(button));
        }
        for (id, key) in [("touch-up", Key::Up), ("touch-down", Key::Down)] {
            on_hold(
                id,
                move |at_ms| self.press_movement(key, at_ms),
                move || self.release_movement(key),
            );
        }
        on_hold("touch-fly", |_| self.workers.send(&Input::ToggleFlight), || {});
    }

    fn land_finger(&self, (id, at): (i32, DVec2)) {
        let fingers = &self.controller.fingers;
        let is_walker = at.x < f64::from(dom::element("stage").client_width()) * WALKING_SHARE;
        if is_walker { &fingers.walker } else { &fingers.looker }.set(Some((id, at)));
        self.panels.handle_playing(true);
    }

    fn move_finger(&self, (id, at): (i32, DVec2)) {
        let fingers = &self.controller.fingers;
        if let Some((_, start)) = fingers.walker.get().filter(|&(walker, _)| walker == id) {
            self.push_stick(((at - start) / STICK_PIXELS).clamp_length_max(1.0));
        } else if let Some((_, last)) = fingers.looker.get().filter(|&(looker, _)| looker == id) {
            fingers.looker.set(Some((id, at)));
            self.turn_by(((at - last) * RADIANS_PER_PIXEL).as_vec2().to_array());
        }
    }

    fn lift_finger(&self, id: i32) {
        let Fingers { walker, looker, .. } = &self.controller.fingers;
        looker.update(|finger| finger.filter(|&(looker, _)| looker != id));
        if walker.get().is_some_and(|(walker, _)| walker == id) {
            walker.set(None);
            self.push_stick(DVec2::ZERO);
        }
    }

    /// `push` is to the right and down, up to a length of 1.
    fn push_stick(&self, push: DVec2) {
        let shift = format!("{:.0}% {:.0}%", push.x * 70.0, push.y * 70.0);
        dom::element("stick-knob").style().set_property("translate", &shift).ok();
        self.controller.fingers.walk.set(DVec2::new(push.x, -push.y));
        self.send_controls();
    }
}

/// A button that acts while it is held. `press` gets the time.
fn on_hold(id: &str, press: impl Fn(f64) + 'static, release: impl Fn() + Copy + 'static) {
    let button = dom::element(id);
    dom::on(&button, "pointerdown", move |event| press(event.time_stamp()));
    dom::on(&button, "contextmenu", |event| event.prevent_default());
    for name in ["pointerup", "pointercancel", "pointerleave"] {
        dom::on(&button, name, move |_| release());
    }
}
