//! The orbit camera's gestures, by mouse and by finger.

use std::cell::{Cell, RefCell};

use cairn_world::physics::Look;
use glam::DVec2;
use gloo::utils::{body, document};
use litemap::LiteMap;
use wasm_bindgen::JsCast;
use web_sys::PointerEvent;

use super::{Button, lock, mouse};
use crate::messages::Input;
use crate::orbit::{self, Orbit};
use crate::page::{App, dom};

const RADIANS_PER_PIXEL: f64 = 0.006;
/// A notch of the wheel is about 100 pixels, and zooms by a fifth.
const ZOOM_PER_PIXEL: f64 = 0.002;
/// A press that strays further than this is a drag.
const MOUSE_SLACK_PIXELS: f64 = 4.0;
const FINGER_SLACK_PIXELS: f64 = 10.0;

const HINTS: [(&str, &str); 2] = [
    ("keys-only", "Drag to orbit · Shift-drag to pan · Wheel to zoom"),
    ("fingers-only", "Slide to orbit · Two fingers pan and zoom"),
];
const EDITORS_HINTS: [(&str, &str); 2] = [
    ("keys-only", "Click to break · Right-click to place · Middle-click to pick"),
    ("fingers-only", "Tap to aim, then use a button"),
];

#[derive(Default)]
pub(super) struct Gesture {
    /// As [`orbit`] measures it.
    cursor: Cell<DVec2>,
    /// The pointers that are down, and where each last had an effect, in pixels.
    pointers: RefCell<LiteMap<i32, DVec2>>,
    /// The button that went down first.
    button: Cell<Option<Button>>,
    is_drag: Cell<bool>,
}

/// Whether the orbit camera is on.
pub fn is_on() -> bool {
    body().class_list().contains("orbiting")
}

fn position(event: &PointerEvent) -> DVec2 {
    DVec2::new(event.client_x().into(), event.client_y().into())
}

fn is_mouse(event: &PointerEvent) -> bool {
    event.pointer_type() == "mouse"
}

fn half_view() -> DVec2 {
    let stage = dom::element("stage");
    DVec2::new(stage.client_width().into(), stage.client_height().into()).max(DVec2::ONE) / 2.0
}

/// From pixels to the right and down.
fn in_view(pixels: DVec2) -> DVec2 {
    DVec2::new(pixels.x, -pixels.y) / half_view().y
}

fn add_hint() {
    let Ok(Some(main)) = document().query_selector("main") else { return };
    let hint = dom::append(&main, "p", "card", "");
    hint.set_id("orbit-hint");
    for (class, text) in HINTS {
        dom::append(&hint, "span", class, text);
    }
    for (class, text) in EDITORS_HINTS {
        dom::append(&hint, "span", &format!("{class} editors-only"), text);
    }
}

impl App {
    pub(super) fn start_orbit(&'static self) {
        add_hint();
        dom::on(&dom::element("orbit-button"), "click", |_| self.set_orbit(!is_on()));
        let on = |name, handle: fn(&'static Self, &PointerEvent)| {
            dom::on(&dom::element("stage"), name, move |event| {
                if is_on() {
                    handle(self, event.unchecked_ref());
                }
            });
        };
        on("pointerdown", Self::press_pointer);
        on("pointermove", Self::move_pointer);
        on("pointerup", Self::release_pointer);
        on("pointercancel", |app, _| drop(app.controller.gesture.pointers.take()));
        dom::on(&gloo::utils::window(), "resize", |_| {
            if is_on() {
                self.point_at(half_view());
            }
        });
    }

    pub(super) fn set_orbit(&'static self, is_on: bool) {
        body().class_list().toggle_with_force("orbiting", is_on).ok();
        dom::set_attribute(&dom::element("orbit-button"), "aria-pressed", &is_on.to_string());
        self.controller.gesture.pointers.take();
        self.disarm();
        self.let_go();
        self.panels.handle_playing(is_on);
        if is_on {
            lock::unlock_pointer();
            self.point_at(half_view());
            self.note_use();
        } else {
            self.workers.send(&Input::Orbit(Orbit::End));
        }
    }

    /// Tells the world worker, which may be a new one, where the cursor is.
    pub(super) fn send_cursor(&self) {
        if is_on() {
            self.workers.send(&Input::Orbit(Orbit::Point(self.controller.gesture.cursor.get())));
        }
    }

    /// The direction that tools aim in: through the cursor, or else the crosshair.
    pub(super) fn sight(&self) -> Look {
        let (look, cursor) = (self.controller.look.get(), self.controller.gesture.cursor.get());
        let lens = self.workers.lens().filter(|_| is_on());
        lens.map_or(look, |lens| orbit::through(look, lens, cursor))
    }

    pub(super) fn zoom_by(&self, wheel_pixels: f64) {
        self.workers.send(&Input::Orbit(Orbit::Zoom((wheel_pixels * ZOOM_PER_PIXEL).exp())));
    }

    fn point_at(&self, pixels: DVec2) {
        self.controller.gesture.cursor.set(in_view(pixels - half_view()));
        // A finger leaves no cursor behind, so there the crosshair stands in for one.
        let style = dom::element("crosshair").style();
        style.set_property("--left", &format!("{}px", pixels.x)).ok();
        style.set_property("--top", &format!("{}px", pixels.y)).ok();
        self.send_cursor();
    }

    fn press_pointer(&self, event: &PointerEvent) {
        let gesture = &self.controller.gesture;
        dom::element("stage").set_pointer_capture(event.pointer_id()).ok();
        dom::blur();
        let mut pointers = gesture.pointers.borrow_mut();
        pointers.insert(event.pointer_id(), position(event));
        gesture.button.set(mouse::button(event));
        gesture.is_drag.set(pointers.len() > 1);
    }

    fn move_pointer(&self, event: &PointerEvent) {
        let (gesture, id, at) = (&self.controller.gesture, event.pointer_id(), position(event));
        if is_mouse(event) {
            self.point_at(at);
        }
        let mut pointers = gesture.pointers.borrow_mut();
        let Some(&last) = pointers.get(&id) else { return };
        let slack = if is_mouse(event) { MOUSE_SLACK_PIXELS } else { FINGER_SLACK_PIXELS };
        if !gesture.is_drag.get() && at.distance(last) <= slack {
            return;
        }
        gesture.is_drag.set(true);
        pointers.insert(id, at);
        let send = |news| self.workers.send(&Input::Orbit(news));
        if let Some((_, &other)) = pointers.iter().find(|&(&other, _)| other != id) {
            send(Orbit::Zoom(last.distance(other).max(slack) / at.distance(other).max(slack)));
            // The point between the two fingers moves half as far.
            send(Orbit::Pan(in_view((at - last) / 2.0)));
        } else if event.shift_key() || gesture.button.get() == Some(Button::Pick) {
            send(Orbit::Pan(in_view(at - last)));
        } else {
            self.turn_by(((at - last) * RADIANS_PER_PIXEL).as_vec2().to_array());
        }
    }

    fn release_pointer(&'static self, event: &PointerEvent) {
        let gesture = &self.controller.gesture;
        let was_down = gesture.pointers.borrow_mut().remove(&event.pointer_id()).is_some();
        // With Shift, it was a pan that never began.
        if !was_down || gesture.is_drag.get() || event.shift_key() {
            return;
        }
        self.point_at(position(event));
        match (gesture.button.get().filter(|_| is_mouse(event)), self.disarm()) {
            (Some(Button::Break), Some(command)) => self.command_now(command),
            (Some(button), None) => self.use_button(button),
            _ => {}
        }
    }
}
