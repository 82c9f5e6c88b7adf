//! Fingers: one on the left of the view walks, one elsewhere looks, and buttons do the rest.

use std::cell::Cell;
use std::rc::Rc;

use glam::DVec2;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, PointerEvent};

use super::building::{Building, Button};
use super::steering::{Key, Steering};
use crate::messages::Input;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, pointer};

const RADIANS_PER_PIXEL: f64 = 0.005;
/// A finger that lands in this much of the view's width walks.
const WALKING_SHARE: f64 = 0.4;
/// How far it must slide for full speed.
const STICK_PIXELS: f64 = 44.0;

const BUTTONS: [(&str, Button); 3] =
    [("touch-break", Button::Break), ("touch-place", Button::Place), ("touch-pick", Button::Pick)];
const KEYS: [(&str, Key); 2] = [("touch-up", Key::Up), ("touch-down", Key::Down)];

/// Its id, and a place in pixels.
type Finger = (i32, DVec2);

struct Fingers {
    outlet: Outlet,
    steering: Rc<Steering>,
    stage: HtmlElement,
    knob: HtmlElement,
    /// Where it landed.
    walker: Cell<Option<Finger>>,
    /// Where it last was.
    looker: Cell<Option<Finger>>,
}

fn finger(event: &Event) -> Option<Finger> {
    let event: &PointerEvent = event.unchecked_ref();
    let at = DVec2::new(event.client_x().into(), event.client_y().into());
    (event.pointer_type() != "mouse").then_some((event.pointer_id(), at))
}

/// A button that acts while it is held. `act` gets the time of a press, and `None` for a release.
fn on_hold(id: &str, act: impl Fn(Option<f64>) + 'static) {
    let (button, act) = (dom::element(id), Rc::new(act));
    dom::listen(&act, &button, "pointerdown", |act, event| act(Some(event.time_stamp())));
    dom::on(&button, "contextmenu", |event| event.prevent_default());
    for name in ["pointerup", "pointercancel", "pointerleave"] {
        dom::listen(&act, &button, name, |act, _| act(None));
    }
}

pub(super) fn listen(outlet: &Outlet, steering: &Rc<Steering>, building: &Rc<Building>) {
    let is_coarse = window().match_media("(pointer: coarse)").ok().flatten();
    dom::set_mode(pointer::TOUCH, is_coarse.is_some_and(|query| query.matches()));
    let fingers = Rc::new(Fingers {
        outlet: outlet.clone(),
        steering: steering.clone(),
        stage: dom::element("stage"),
        knob: dom::element("stick-knob"),
        walker: Cell::default(),
        looker: Cell::default(),
    });
    let on = |name, handle: fn(&Fingers, Finger)| {
        dom::listen(&fingers, &fingers.stage, name, move |fingers, event| {
            finger(event).inspect(|&finger| handle(fingers, finger));
        });
    };
    dom::on(&fingers.stage, "pointerdown", |event| {
        dom::set_mode(pointer::TOUCH, finger(event).is_some());
    });
    on("pointerdown", Fingers::land);
    on("pointermove", Fingers::slide);
    on("pointerup", Fingers::lift);
    on("pointercancel", Fingers::lift);

    for (id, button) in BUTTONS {
        let it = building.clone();
        on_hold(id, move |press| press.map_or_else(|| it.release(button), |_| it.press(button)));
    }
    for (id, key) in KEYS {
        let it = steering.clone();
        on_hold(id, move |press| press.map_or_else(|| it.release(key), |ms| it.press(key, ms)));
    }
    let outlet = outlet.clone();
    on_hold("touch-fly", move |press| _ = press.inspect(|_| outlet.send(&Input::ToggleFlight)));
}

impl Fingers {
    fn land(&self, (id, at): Finger) {
        if !pointer::is_orbiting() {
            let is_walker = at.x < f64::from(self.stage.client_width()) * WALKING_SHARE;
            if is_walker { &self.walker } else { &self.looker }.set(Some((id, at)));
            self.outlet.emit(Intent::Playing(true));
        }
    }

    fn slide(&self, (id, at): Finger) {
        if let Some((_, start)) = self.walker.get().filter(|&(walker, _)| walker == id) {
            self.push_stick(((at - start) / STICK_PIXELS).clamp_length_max(1.0));
        } else if let Some((_, last)) = self.looker.get().filter(|&(looker, _)| looker == id) {
            self.looker.set(Some((id, at)));
            self.steering.turn_by((at - last) * RADIANS_PER_PIXEL);
        }
    }

    fn lift(&self, (id, _): Finger) {
        self.looker.update(|finger| finger.filter(|&(looker, _)| looker != id));
        if self.walker.get().is_some_and(|(walker, _)| walker == id) {
            self.walker.set(None);
            self.push_stick(DVec2::ZERO);
        }
    }

    /// `push` is to the right and down, up to a length of 1.
    fn push_stick(&self, push: DVec2) {
        let shift = format!("{:.0}% {:.0}%", push.x * 70.0, push.y * 70.0);
        self.knob.style().set_property("translate", &shift).ok();
        self.steering.push_stick(DVec2::new(push.x, -push.y));
    }
}
