//! Keys go by position, so every layout gets the same shape.

use std::rc::Rc;

use gloo::utils::{body, document};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, HtmlInputElement, HtmlSelectElement, KeyboardEvent};

use super::building::Building;
use super::camera::Camera;
use super::steering::{Key, Steering};
use crate::hotbar::SLOTS;
use crate::messages::Input;
use crate::page::outlet::{Intent, Outlet};
use crate::page::panels::{HotbarPanel, Panel};
use crate::page::{dom, pointer};
use crate::tools::{TOOLS, Tool};

struct Keyboard {
    outlet: Outlet,
    steering: Rc<Steering>,
    building: Rc<Building>,
    camera: Rc<Camera>,
    hotbar: Rc<HotbarPanel>,
}

fn panel(code: &str) -> Option<Panel> {
    Some(match code {
        "Enter" | "NumpadEnter" => Panel::Chat { is_brief: true },
        "Comma" => Panel::Places,
        "Slash" => Panel::Claims,
        "KeyH" => Panel::Help,
        "Semicolon" => Panel::History,
        "KeyT" => Panel::Tools,
        "F2" => Panel::Bare,
        "F3" => Panel::Diagnostics,
        _ => return None,
    })
}

/// Ctrl is no part of moving: with W it closes the tab.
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

/// Whether a key belongs to the control that has the focus. Only a field has a use for letters.
fn takes(target: &EventTarget, event: &KeyboardEvent) -> bool {
    match target.dyn_ref::<HtmlInputElement>().map(HtmlInputElement::type_).as_deref() {
        Some("range" | "checkbox") => event.code().starts_with("Arrow"),
        Some(_) => true,
        None => target.has_type::<HtmlSelectElement>() && event.code() != "Semicolon",
    }
}

pub(super) fn listen(
    outlet: &Outlet,
    steering: &Rc<Steering>,
    building: &Rc<Building>,
    camera: &Rc<Camera>,
    hotbar: &Rc<HotbarPanel>,
) {
    let keyboard = Keyboard {
        outlet: outlet.clone(),
        steering: steering.clone(),
        building: building.clone(),
        camera: camera.clone(),
        hotbar: hotbar.clone(),
    };
    dom::on(&document(), "keydown", move |event| keyboard.press(event.unchecked_ref()));
    dom::listen(steering, &document(), "keyup", |steering, event| {
        movement(&event.unchecked_ref::<KeyboardEvent>().code())
            .inspect(|&key| steering.release(key));
    });
}

impl Keyboard {
    fn press(&self, event: &KeyboardEvent) {
        let target = event.target().unwrap_or_else(|| document().into());
        if takes(&target, event) || dom::exists("dialog[open]") || event.alt_key() {
            return;
        }
        if event.ctrl_key() || event.meta_key() {
            return self.press_shortcut(event);
        }
        let code = event.code();
        // These also press a button that has the focus.
        let is_press = matches!(code.as_str(), "Space" | "Enter" | "NumpadEnter");
        if is_press && !pointer::is_locked() && target != body().into() {
            return;
        }
        let digit = code
            .strip_prefix("Digit")
            .or(code.strip_prefix("Numpad"))
            .and_then(|digit| digit.parse().ok());
        match (movement(&code), digit, code.as_str()) {
            // It would move the focus to a field, and the next keys would type there.
            (.., "Tab") if pointer::is_locked() => {}
            (Some(key), ..) => self.steering.press(key, event.time_stamp()),
            _ if event.repeat() => return,
            (_, Some(digit @ 1..=SLOTS), _) => self.hotbar.change(|it| it.select(digit - 1)),
            (.., "KeyC" | "KeyE") => self.hotbar.open_picker(),
            (.., "KeyF") => self.outlet.send(&Input::ToggleFlight),
            (.., "KeyM") => self.outlet.emit(Intent::OpenMenu),
            (.., "F4") => self.camera.switch(),
            (.., "Escape") if self.building.disarm().is_some() => {}
            _ if let Some(panel) = panel(&code) => self.outlet.emit(Intent::Open(panel)),
            _ if let Some(&(tool, ..)) = TOOLS.iter().find(|&&(_, _, key, _)| key == code) => {
                self.building.use_tool(tool)
            }
            _ => return,
        }
        event.prevent_default();
    }

    /// These go by letter, as they do in every other program.
    fn press_shortcut(&self, event: &KeyboardEvent) {
        // Elsewhere on the page, the clipboard is for text.
        let is_in_view =
            pointer::is_locked() || pointer::is_orbiting() && dom::exists("#stage:hover");
        let tool = match event.key().to_lowercase().as_str() {
            "z" if event.shift_key() => Tool::Redo,
            "z" => Tool::Undo,
            "y" => Tool::Redo,
            "c" if is_in_view => Tool::Copy,
            "x" if is_in_view => Tool::Cut,
            "v" if is_in_view => Tool::Paste,
            _ => return,
        };
        event.prevent_default();
        self.building.use_tool(tool);
    }
}
