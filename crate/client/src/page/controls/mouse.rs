//! The mouse, which plays while the pointer is locked.

use std::cell::Cell;
use std::rc::Rc;

use glam::DVec2;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{MouseEvent, WheelEvent};

use super::building::Building;
use super::steering::Steering;
use crate::actions::Button;
use crate::messages::Input;
use crate::orbit::Orbit;
use crate::page::outlet::Outlet;
use crate::page::panels::HotbarPanel;
use crate::page::{dom, pointer};

const RADIANS_PER_PIXEL: f64 = 0.0024;
/// A touchpad sends a stream of small steps, and this many pixels of them make one notch.
const WHEEL_NOTCH_PIXELS: f64 = 40.0;
/// A notch of the wheel is about 100 pixels, and zooms by a fifth.
const ZOOM_PER_PIXEL: f64 = 0.002;
const PINCH_GAIN: f64 = 4.0;

/// It changes the held voxel, or zooms the orbit camera.
struct Wheel {
    outlet: Outlet,
    hotbar: Rc<HotbarPanel>,
    pixels: Cell<f64>,
}

pub(super) fn button(event: &web_sys::Event) -> Option<Button> {
    let index = usize::try_from(event.unchecked_ref::<MouseEvent>().button()).ok()?;
    [Button::Break, Button::Pick, Button::Place].get(index).copied()
}

pub(super) fn listen(
    outlet: &Outlet,
    steering: &Rc<Steering>,
    building: &Rc<Building>,
    hotbar: &Rc<HotbarPanel>,
) {
    let stage = dom::element("stage");
    let wheel = Wheel { outlet: outlet.clone(), hotbar: hotbar.clone(), pixels: Cell::default() };
    dom::on(&stage, "click", |_| pointer::lock());
    dom::on(&stage, "contextmenu", |event| event.prevent_default());
    dom::on(&stage, "wheel", move |event| wheel.scroll(event.unchecked_ref()));
    dom::listen(building, &stage, "mousedown", |building, event| {
        match button(event) {
            Some(button) if pointer::is_locked() => {
                event.prevent_default();
                building.press(button);
            }
            // A left click only takes the mouse, but a right click can only mean to build.
            Some(Button::Place) if !pointer::is_orbiting() && !pointer::is_touch() => {
                building.click(Button::Place);
                pointer::lock();
            }
            _ => {}
        }
    });
    dom::listen(building, &document(), "mouseup", |building, event| {
        button(event).inspect(|&button| building.release(button));
    });
    dom::listen(steering, &document(), "mousemove", |steering, event| {
        let event: &MouseEvent = event.unchecked_ref();
        if pointer::is_locked() {
            let pixels = DVec2::new(event.movement_x().into(), event.movement_y().into());
            steering.turn_by(pixels * RADIANS_PER_PIXEL);
        }
    });
}

impl Wheel {
    fn scroll(&self, event: &WheelEvent) {
        // A touchpad's pinch comes as a wheel with Ctrl, in much smaller steps.
        if event.ctrl_key() && !pointer::is_orbiting() && !pointer::is_locked() {
            return;
        }
        event.prevent_default();
        let is_in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
        let step = event.delta_y() * if is_in_pixels { 1.0 } else { WHEEL_NOTCH_PIXELS };
        if pointer::is_orbiting() {
            let step = if event.ctrl_key() { step * PINCH_GAIN } else { step };
            return self.outlet.send(&Input::Orbit(Orbit::Zoom((step * ZOOM_PER_PIXEL).exp())));
        }
        let pixels = self.pixels.take() + step;
        match pixels.abs() >= WHEEL_NOTCH_PIXELS {
            true => self.hotbar.change(|hotbar| hotbar.scroll(pixels > 0.0)),
            false => self.pixels.set(pixels),
        }
    }
}
