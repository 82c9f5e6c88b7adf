//! Mouse and keyboard. Keys go by position, so every layout gets the same shape.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, TAU};

use cairn_world::physics::{Controls, Look};
use glam::DVec2;
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, KeyboardEvent, MouseEvent, WheelEvent};

use super::{App, dom};
use crate::browser::shared::SharedLook;
use crate::hotbar::SLOTS;
use crate::messages::{Input, Tool};

const RADIANS_PER_PIXEL: f32 = 0.0024;
/// Just short of straight up, where a camera's sideways axis is lost.
const PITCH_MAX: f32 = FRAC_PI_2 - 0.001;
const DOUBLE_TAP_MS: f64 = 280.0;
/// Longer than a slow click, so that one click is one voxel.
const REPEAT_AFTER_MS: u32 = 350;
const REPEAT_EVERY_MS: u32 = 160;
/// A touchpad sends a stream of small steps, and this many pixels of them make one notch.
const WHEEL_NOTCH_PIXELS: f64 = 40.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Ahead,
    Back,
    Left,
    Right,
    Up,
    Down,
}

/// Ctrl has no use: with W it closes the tab.
fn movement(code: &str) -> Option<Key> {
    Some(match code {
        "KeyW" | "ArrowUp" => Key::Ahead,
        "KeyS" | "ArrowDown" => Key::Back,
        "KeyA" | "ArrowLeft" => Key::Left,
        "KeyD" | "ArrowRight" => Key::Right,
        "Space" => Key::Up,
        "ShiftLeft" | "ShiftRight" => Key::Down,
        _ => return None,
    })
}

#[derive(Default)]
pub struct Controller {
    look: Cell<Look>,
    held: RefCell<BTreeSet<Key>>,
    last_tap: Cell<Option<(Key, f64)>>,
    is_sprinting: Cell<bool>,
    /// The button that is down, and the timer of its next repeat.
    repeat: RefCell<Option<(i16, Timeout)>>,
    wheel_pixels: Cell<f64>,
}

fn is_locked() -> bool {
    document().pointer_lock_element().is_some()
}

/// Takes the mouse. Browsers allow it only in answer to a click or a key.
pub fn lock_pointer() {
    dom::element("stage").request_pointer_lock();
}

impl App {
    pub(super) fn start_controls(&'static self) {
        let stage = dom::element("stage");
        dom::on(&stage, "click", |_| lock_pointer());
        dom::on(&stage, "contextmenu", |event| event.prevent_default());
        dom::on(&stage, "mousedown", |event| self.press_button(event.unchecked_ref()));
        dom::on(&stage, "wheel", |event| self.scroll(event.unchecked_ref()));
        dom::on(&document(), "mouseup", |event| {
            let button = event.unchecked_ref::<MouseEvent>().button();
            self.controller.repeat.borrow_mut().take_if(|(held, _)| *held == button);
        });
        dom::on(&document(), "mousemove", |event| self.move_mouse(event.unchecked_ref()));
        dom::on(&document(), "keydown", |event| self.press_key(event.unchecked_ref()));
        dom::on(&document(), "keyup", |event| {
            let key = movement(&event.unchecked_ref::<KeyboardEvent>().code());
            if key.is_some_and(|key| self.controller.held.borrow_mut().remove(&key)) {
                self.send_controls();
            }
        });
        // A key that comes up while we are not listening would stay down for ever.
        dom::on(&window(), "blur", |_| self.let_go());
        dom::on(&document(), "pointerlockchange", |_| {
            self.panels.handle_playing(is_locked());
            if !is_locked() {
                self.let_go();
            }
        });
    }

    pub(super) fn turn_to(&self, look: Look) {
        self.controller.look.set(look);
        if let Some(shared) = SharedLook::of(&self.workers.look) {
            shared.set(look);
        }
        self.send_controls();
    }

    fn send_controls(&self) {
        let controller = &self.controller;
        let is_held = |key| controller.held.borrow().contains(&key);
        let axis = |plus, minus| f64::from(i8::from(is_held(plus)) - i8::from(is_held(minus)));
        self.workers.send(&Input::Controls(Controls {
            look: controller.look.get(),
            walk: DVec2::new(axis(Key::Right, Key::Left), axis(Key::Ahead, Key::Back)),
            up: is_held(Key::Up),
            down: is_held(Key::Down),
            sprint: controller.is_sprinting.get() && is_held(Key::Ahead),
        }));
    }

    fn let_go(&self) {
        self.controller.held.take();
        self.controller.repeat.take();
        self.send_controls();
    }

    fn move_mouse(&self, event: &MouseEvent) {
        if is_locked() {
            let Look { yaw, pitch } = self.controller.look.get();
            self.turn_to(Look {
                yaw: (yaw - event.movement_x() as f32 * RADIANS_PER_PIXEL) % TAU,
                pitch: (pitch - event.movement_y() as f32 * RADIANS_PER_PIXEL)
                    .clamp(-PITCH_MAX, PITCH_MAX),
            });
        }
    }

    fn press_button(&'static self, event: &MouseEvent) {
        if is_locked() {
            event.prevent_default();
            self.use_button(event.button(), REPEAT_AFTER_MS);
        }
    }

    fn use_button(&'static self, button: i16, repeat_ms: u32) {
        let tool = match button {
            0 => Tool::Break,
            1 => return self.workers.send(&Input::Use(Tool::Pick)),
            2 => Tool::Place(self.panels.hotbar.held()),
            _ => return,
        };
        self.workers.send(&Input::Use(tool));
        let timer = Timeout::new(repeat_ms, move || self.use_button(button, REPEAT_EVERY_MS));
        self.controller.repeat.replace(Some((button, timer)));
    }

    fn scroll(&self, event: &WheelEvent) {
        if event.ctrl_key() {
            return;
        }
        event.prevent_default();
        let is_in_pixels = event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL;
        let step = event.delta_y() * if is_in_pixels { 1.0 } else { WHEEL_NOTCH_PIXELS };
        let pixels = self.controller.wheel_pixels.take() + step;
        match pixels.abs() >= WHEEL_NOTCH_PIXELS {
            true => self.panels.hotbar.change(|hotbar| hotbar.scroll(pixels > 0.0)),
            false => self.controller.wheel_pixels.set(pixels),
        }
    }

    fn press_key(&self, event: &KeyboardEvent) {
        let target = event.target().unwrap_or_else(|| document().into());
        let is_shortcut = event.ctrl_key() || event.meta_key() || event.alt_key();
        if is_shortcut || target.has_type::<HtmlInputElement>() || self.panels.is_modal() {
            return;
        }
        let code = event.code();
        // Space also presses a button that has the focus.
        if code == "Space" && !is_locked() && target != gloo::utils::body().into() {
            return;
        }
        let digit = code
            .strip_prefix("Digit")
            .or(code.strip_prefix("Numpad"))
            .and_then(|digit| digit.parse().ok());
        match (movement(&code), digit, code.as_str()) {
            (Some(key), ..) => self.press_movement(key, event.time_stamp()),
            _ if event.repeat() => return,
            (_, Some(digit @ 1..=SLOTS), _) => {
                self.panels.hotbar.change(|hotbar| hotbar.select(digit - 1))
            }
            (.., "KeyF") => self.workers.send(&Input::ToggleFlight),
            (.., "KeyC" | "KeyE") => self.panels.hotbar.open_picker(),
            (.., "F3") => self.panels.diagnostics.toggle(),
            (.., "KeyH") => self.panels.toggle_help(),
            _ => return,
        }
        event.prevent_default();
    }

    fn press_movement(&self, key: Key, at_ms: f64) {
        let controller = &self.controller;
        if !controller.held.borrow_mut().insert(key) {
            return;
        }
        let is_double = controller
            .last_tap
            .take()
            .is_some_and(|(last, ms)| last == key && at_ms - ms < DOUBLE_TAP_MS);
        controller.last_tap.set((!is_double).then_some((key, at_ms)));
        match key {
            Key::Up if is_double => self.workers.send(&Input::ToggleFlight),
            Key::Ahead => controller.is_sprinting.set(is_double),
            _ => {}
        }
        self.send_controls();
    }
}
