//! The orbit camera's gestures, by mouse and by finger.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::DVec2;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, PointerEvent};

use super::aim::Aim;
use super::building::Building;
use super::mouse;
use super::steering::Steering;
use crate::actions::Button;
use crate::messages::Input;
use crate::orbit::Orbit;
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};

const RADIANS_PER_PIXEL: f64 = 0.006;
/// A press that strays further than this is a drag.
const MOUSE_SLACK_PIXELS: f64 = 4.0;
const FINGER_SLACK_PIXELS: f64 = 10.0;

struct Gestures {
    outlet: Outlet,
    steering: Rc<Steering>,
    aim: Rc<Aim>,
    building: Rc<Building>,
    stage: HtmlElement,
    /// The pointers that are down, and where each last had an effect, in pixels.
    pointers: RefCell<Vec<(i32, DVec2)>>,
    /// The button that went down first.
    button: Cell<Option<Button>>,
    is_drag: Cell<bool>,
    /// Where a drag that is not the camera's has got to.
    latest: Cell<DVec2>,
}

fn position(event: &PointerEvent) -> DVec2 {
    DVec2::new(event.client_x().into(), event.client_y().into())
}

fn is_mouse(event: &PointerEvent) -> bool {
    event.pointer_type() == "mouse"
}

pub(super) fn listen(
    outlet: &Outlet,
    steering: &Rc<Steering>,
    aim: &Rc<Aim>,
    building: &Rc<Building>,
) {
    let gestures = Rc::new(Gestures {
        outlet: outlet.clone(),
        steering: steering.clone(),
        aim: aim.clone(),
        building: building.clone(),
        stage: dom::element("stage"),
        pointers: RefCell::default(),
        button: Cell::default(),
        is_drag: Cell::default(),
        latest: Cell::default(),
    });
    let on =
        |name, handle: fn(&Gestures, &PointerEvent)| {
            dom::listen(&gestures, &gestures.stage, name, move |it, event| {
                match pointer::is_orbiting() {
                    true => handle(it, event.unchecked_ref()),
                    false => it.pointers.borrow_mut().clear(),
                }
            });
        };
    on("pointerdown", Gestures::press);
    on("pointermove", Gestures::drag);
    on("pointerup", Gestures::release);
    // Or a ghost would follow the cursor under the panel whose fields are to change it.
    dom::listen(aim, &dom::element("tools"), "pointerenter", |aim, event| {
        (pointer::is_orbiting() && is_mouse(event.unchecked_ref())).then(|| aim.point_at_middle());
    });
    on("pointercancel", |it, _| {
        it.pointers.borrow_mut().clear();
        it.building.release_all();
    });
}

impl Gestures {
    fn press(&self, event: &PointerEvent) {
        self.stage.set_pointer_capture(event.pointer_id()).ok();
        dom::blur();
        self.lift(event);
        // A second finger is for the camera, from where the first one is by now.
        if self.building.has_button() {
            self.pointers.borrow_mut().iter_mut().for_each(|it| it.1 = self.latest.get());
        }
        self.building.release_all();
        let mut pointers = self.pointers.borrow_mut();
        pointers.push((event.pointer_id(), position(event)));
        self.button.set(mouse::button(event));
        self.is_drag.set(pointers.len() > 1);
    }

    fn drag(&self, event: &PointerEvent) {
        let (id, at) = (event.pointer_id(), position(event));
        if is_mouse(event) {
            self.aim.point_at(at);
        }
        let mut pointers = self.pointers.borrow_mut();
        let Some((_, last)) = pointers.iter_mut().find(|(own, _)| *own == id) else { return };
        let slack = if is_mouse(event) { MOUSE_SLACK_PIXELS } else { FINGER_SLACK_PIXELS };
        if !self.is_drag.get() && at.distance(*last) <= slack {
            return;
        }
        let button = self.button.get();
        if let (false, Some(button), false) =
            (self.is_drag.replace(true), button, event.shift_key())
            && pointer::may_grab()
        {
            self.aim.point_at(*last);
            self.building.grab(button, !is_mouse(event));
        }
        if self.building.has_button() {
            self.latest.set(at);
            return self.aim.point_at(at);
        }
        let last = std::mem::replace(last, at);
        let send = |news| self.outlet.send(&Input::Orbit(news));
        if let Some(&(_, other)) = pointers.iter().find(|&&(other, _)| other != id) {
            send(Orbit::Zoom(last.distance(other).max(slack) / at.distance(other).max(slack)));
            // The point between the two fingers moves half as far.
            send(Orbit::Pan(self.aim.in_view((at - last) / 2.0)));
        } else if event.shift_key() || button == Some(Button::Pick) {
            send(Orbit::Pan(self.aim.in_view(at - last)));
        } else {
            self.steering.turn_by((at - last) * RADIANS_PER_PIXEL);
        }
    }

    fn release(&self, event: &PointerEvent) {
        self.building.release_all();
        // With Shift, it was a pan that never began.
        if !self.lift(event) || self.is_drag.get() || event.shift_key() {
            return;
        }
        self.aim.point_at(position(event));
        match (self.button.get().filter(|_| is_mouse(event)), self.building.disarm()) {
            (Some(Button::Break), Some(tool)) => self.building.use_tool(tool),
            (Some(button), None) => self.building.click(button),
            _ => {}
        }
    }

    /// Returns whether the pointer was down.
    fn lift(&self, event: &PointerEvent) -> bool {
        self.pointers.borrow_mut().extract_if(.., |(id, _)| *id == event.pointer_id()).count() > 0
    }
}
