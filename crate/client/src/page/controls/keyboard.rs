//! Keys go by position, so every layout gets the same shape.

use gloo::utils::{body, document};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, HtmlInputElement, HtmlSelectElement, KeyboardEvent};

use super::{Key, is_locked, orbit};
use crate::commands::{COMMANDS, Command};
use crate::hotbar::SLOTS;
use crate::messages::Input;
use crate::page::{App, dom};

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

impl App {
    pub(super) fn start_keyboard(&'static self) {
        dom::on(&document(), "keydown", |event| self.press_key(event.unchecked_ref()));
        dom::on(&document(), "keyup", |event| {
            movement(&event.unchecked_ref::<KeyboardEvent>().code())
                .inspect(|&key| self.release_movement(key));
        });
    }

    fn press_key(&'static self, event: &KeyboardEvent) {
        let target = event.target().unwrap_or_else(|| document().into());
        if takes(&target, event) || self.panels.is_modal() || event.alt_key() {
            return;
        }
        if event.ctrl_key() || event.meta_key() {
            return self.press_shortcut(event);
        }
        let code = event.code();
        // These also press a button that has the focus.
        let is_press = matches!(code.as_str(), "Space" | "Enter" | "NumpadEnter");
        if is_press && !is_locked() && target != body().into() {
            return;
        }
        let digit = code
            .strip_prefix("Digit")
            .or(code.strip_prefix("Numpad"))
            .and_then(|digit| digit.parse().ok());
        match (movement(&code), digit, code.as_str()) {
            // It would move the focus to a field, and the next keys would type there.
            (.., "Tab") if is_locked() => {}
            (Some(key), ..) => self.press_movement(key, event.time_stamp()),
            _ if event.repeat() => return,
            (_, Some(digit @ 1..=SLOTS), _) => {
                self.panels.hotbar.change(|hotbar| hotbar.select(digit - 1))
            }
            (.., "KeyF") => self.workers.send(&Input::ToggleFlight),
            (.., "KeyC" | "KeyE") => self.panels.hotbar.open_picker(),
            (.., "KeyT") => self.panels.toggle_tools(),
            (.., "Semicolon") => self.panels.toggle_history(),
            (.., "KeyM") => self.open_menu(),
            (.., "Enter" | "NumpadEnter") => self.open_company("chat", true),
            (.., "Comma") => self.open_company("places", true),
            (.., "Slash") => self.open_company("claims", true),
            (.., "F2") => self.panels.toggle_interface(),
            (.., "F3") => self.panels.diagnostics.toggle(),
            (.., "F4") => self.switch_camera(),
            (.., "Escape") if self.disarm().is_some() => {}
            (.., "KeyH") => self.panels.toggle_help(),
            _ => match COMMANDS.iter().find(|&&(_, _, key, _)| key == code) {
                Some(&(command, ..)) => self.command_now(command),
                None => return,
            },
        }
        event.prevent_default();
    }

    /// These go by letter, as they do in every other program.
    fn press_shortcut(&'static self, event: &KeyboardEvent) {
        // Elsewhere on the page, the clipboard is for text.
        let is_in_view = is_locked()
            || orbit::is_on() && dom::element("stage").matches(":hover").unwrap_or_default();
        let command = match event.key().to_lowercase().as_str() {
            "z" if event.shift_key() => Command::Redo,
            "z" => Command::Undo,
            "y" => Command::Redo,
            "c" if is_in_view => Command::Copy,
            "x" if is_in_view => Command::Cut,
            "v" if is_in_view => Command::Paste,
            _ => return,
        };
        event.prevent_default();
        self.command_now(command);
    }
}
