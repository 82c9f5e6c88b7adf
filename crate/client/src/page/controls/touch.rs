//! Fingers: one on the left of the view walks, one elsewhere looks, and buttons do the rest.

use std::cell::Cell;
use std::rc::Rc;

use glam::DVec2;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, PointerEvent};

use super::building::Building;
use super::steering::Steering;
use crate::actions::{Action, CONTROLS, Home};
use crate::page::outlet::{Intent, Outlet};
use crate::page::{buttons, dom, pointer};

const RADIANS_PER_PIXEL: f64 = 0.005;
/// A finger that lands in this much of the view's width walks.
const WALKING_SHARE: f64 = 0.4;
/// How far it must slide for full speed.
const STICK_PIXELS: f64 = 44.0;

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
fn on_hold(button: &HtmlElement, act: impl Fn(Option<f64>) + 'static) {
    let act = Rc::new(act);
    dom::listen(&act, button, "pointerdown", |act, event| act(Some(event.time_stamp())));
    dom::on(button, "contextmenu", |event| event.prevent_default());
    for name in ["pointerup", "pointercancel", "pointerleave"] {
        dom::listen(&act, button, name, |act, _| act(None));
    }
}

pub(super) fn listen(outlet: &Outlet, steering: &Rc<Steering>, building: &Rc<Building>) {
    dom::set_mode(pointer::TOUCH, pointer::is_coarse());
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

    for control in CONTROLS.iter().filter(|it| it.home == Home::Pad) {
        let (outlet, steering, building) = (outlet.clone(), steering.clone(), building.clone());
        on_hold(&buttons::append(&dom::element("pad"), control, ""), move |press| {
            match (control.action, press) {
                (Action::Press(button), Some(_)) => building.press(button),
                (Action::Press(button), None) => building.release(button),
                (Action::Move(way), Some(ms)) => steering.press(way, ms),
                (Action::Move(way), None) => steering.release(way),
                (action, Some(_)) => outlet.emit(Intent::Act(action)),
                (_, None) => {}
            }
        });
    }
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
        // Formatting floats would add 6 KB to the first download.
        let percent = (push * 70.0).round().as_ivec2();
        let shift = format!("{}% {}%", percent.x, percent.y);
        self.knob.style().set_property("translate", &shift).ok();
        self.steering.push_stick(DVec2::new(push.x, -push.y));
    }
}
