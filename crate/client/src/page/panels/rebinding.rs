//! The menu's list of keys, in which a player chooses their own.

use std::cell::Cell;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::dialog::Dialog;
use crate::actions::{CONTROLS, Control, Keymap};
use crate::page::keys::Keys;
use crate::page::{buttons, dom};

struct Rebinding {
    keys: Rc<Keys>,
    menu: Dialog,
    /// The control that gets the next key, and its button.
    waiting: Cell<Option<(&'static Control, HtmlElement)>>,
}

pub fn fill(keys: &Rc<Keys>, menu: &Dialog) {
    let panel =
        Rc::new(Rebinding { keys: keys.clone(), menu: menu.clone(), waiting: Cell::new(None) });
    for control in CONTROLS.iter().filter(|it| !it.keys.is_empty()) {
        let button = dom::append(&dom::element("key-list"), "button", "", control.label);
        buttons::append_key(&button, control);
        dom::listen(&(panel.clone(), button.clone()), &button, "click", move |(it, button), _| {
            it.stop();
            dom::set_attribute(button, "aria-pressed", "true");
            // Safari does not focus a button that is clicked.
            button.focus().ok();
            it.waiting.set(Some((control, button.clone())));
            it.menu.tell(&format!("Press a key for {}", control.label));
        });
        dom::listen(&panel, &button, "blur", |it, _| _ = it.stop());
        dom::listen(&panel, &button, "keydown", |it, event| it.take(event.unchecked_ref()));
    }
    dom::listen(&panel, &dom::element("keys-reset"), "click", |it, _| {
        if dom::confirm("Forget the keys that you have chosen?") {
            it.keys.change(|keymap| *keymap = Keymap::default());
        }
    });
    keys.show();
}

impl Rebinding {
    fn stop(&self) -> Option<&'static Control> {
        let (control, button) = self.waiting.take()?;
        dom::set_attribute(&button, "aria-pressed", "false");
        self.menu.tell("");
        Some(control)
    }

    fn take(&self, event: &KeyboardEvent) {
        let (Some(control), code) = (self.stop(), event.code()) else { return };
        event.prevent_default();
        if code == "Escape" {
            return;
        } else if !Keymap::allows(&code) {
            return self.menu.tell("The browser needs that key: choose another");
        }
        let loser = self.keys.control(&code).filter(|it| it.id != control.id);
        self.keys.change(|keymap| keymap.bind(control, &code));
        // Or a space, as it comes up, would press the button again.
        (code == "Space").then(dom::blur);
        loser.inspect(|it| self.menu.tell(&format!("That key is no longer for {}", it.label)));
    }
}
