//! The mouse, which plays while the pointer is locked.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{MouseEvent, WheelEvent};

use super::{Button, is_locked, lock_pointer, orbit};
use crate::page::{App, dom};

const RADIANS_PER_PIXEL: f32 = 0.0024;
/// A touchpad sends a stream of small steps, and this many pixels of them make one notch.
const WHEEL_NOTCH_PIXELS: f64 = 40.0;
const PINCH_GAIN: f64 = 4.0;

pub(super) fn button(event: &web_sys::Event) -> Option<Button> {
    let index = usize::try_from(event.unchecked_ref::<MouseEvent>().button()).ok()?;
    [Button::Break, Button::Pick, Button::Place].get(index).copied()
}

impl App {
    pub(super) fn start_mouse(&'static self) {
        let stage = dom::element("stage");
        dom::on(&stage, "click", |_| lock_pointer());
        dom::on(&stage, "contextmenu", |event| event.prevent_default());
        dom::on(&stage, "wheel", |event| self.scroll(event.unchecked_ref()));
        dom::on(&stage, "mousedown", |event| {
            if let Some(button) = button(event).filter(|_| is_locked()) {
                event.prevent_default();
                self.press_button(button);
            }
        });
        dom::on(&document(), "mouseup", |event| {
            button(event).inspect(|&button| self.release_button(button));
        });
        dom::on(&document(), "mousemove", |event| {
            let event: &MouseEvent = event.unchecked_ref();
            if is_locked() {
                self.turn_by(
                    [event.movement_x(), event.movement_y()]
                        .map(|pixels| pixels as f32 * RADIANS_PER_PIXEL),
                );
            }
        });
    }

    fn scroll(&self, event: &WheelEvent) {
        // A touchpad's pinch comes as a wheel with Ctrl, in much smaller steps.
        if event.ctrl_key() && !orbit::is_on() {
            return;
        }
        event.prevent_default();
        let is_in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
        let step = event.delta_y() * if is_in_pixels { 1.0 } else { WHEEL_NOTCH_PIXELS };
        if orbit::is_on() {
            let step = if event.ctrl_key() { step * PINCH_GAIN } else { step };
            return self.zoom_by(step);
        }
        let pixels = self.controller.wheel_pixels.take() + step;
        match pixels.abs() >= WHEEL_NOTCH_PIXELS {
            true => self.panels.hotbar.change(|hotbar| hotbar.scroll(pixels > 0.0)),
            false => self.controller.wheel_pixels.set(pixels),
        }
    }
}
