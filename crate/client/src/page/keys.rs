//! The player's keys: what each does, and what is printed on it.
//!
//! Any `<kbd data-key="ID">` on the page shows the key of the control with that id.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::utils::window;
use js_sys::{Function, Map, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Element;

use super::{dom, memory};
use crate::actions::{self, Control, Keymap};
use crate::browser::field;

pub struct Keys {
    keymap: RefCell<Keymap>,
    /// From codes to what the keys type, where the browser tells.
    layout: RefCell<Option<Map>>,
}

async fn layout() -> Option<JsValue> {
    let keyboard = Some(field(&window().navigator(), "keyboard")).filter(JsValue::is_object)?;
    let asked = field(&keyboard, "getLayoutMap").dyn_into::<Function>().ok()?.call0(&keyboard);
    JsFuture::from(Promise::resolve(&asked.ok()?)).await.ok()
}

impl Keys {
    pub fn recall() -> Rc<Self> {
        let keys = Rc::new(Self {
            keymap: memory::keymap().unwrap_or_default().into(),
            layout: None.into(),
        });
        dom::listen(&keys, &window(), "storage", |it, _| {
            if memory::keymap().is_some_and(|stored| it.keymap.replace(stored.clone()) != stored) {
                it.show();
            }
        });
        let this = keys.clone();
        spawn_local(async move {
            this.layout.replace(layout().await.map(JsCast::unchecked_into));
            this.show();
        });
        keys
    }

    pub fn control(&self, code: &str) -> Option<&'static Control> {
        self.keymap.borrow().control(code)
    }

    /// Of the control's first key. It is empty if that has none.
    pub fn cap(&self, control: &Control) -> String {
        let keymap = self.keymap.borrow();
        let Some(&code) = keymap.keys(control).first() else { return String::new() };
        // On a French keyboard the digits need Shift, and are still what people call those keys.
        let layout = self.layout.borrow().clone().filter(|_| !code.starts_with("Digit"));
        let typed = layout.and_then(|layout| layout.get(&code.into()).as_string());
        typed.map_or_else(|| actions::cap(code).into(), |typed| typed.to_ascii_uppercase())
    }

    pub fn change(&self, change: impl FnOnce(&mut Keymap)) {
        let mut keymap = memory::keymap().unwrap_or_else(|| self.keymap.take());
        change(&mut keymap);
        memory::set_keymap(&keymap);
        self.keymap.replace(keymap);
        self.show();
    }

    /// Writes each key wherever the page names it.
    pub fn show(&self) {
        let named = |it: &Element, attribute| Control::with_id(&it.get_attribute(attribute)?);
        dom::for_each("kbd[data-key]", &|key| {
            named(key, "data-key").inspect(|it| dom::set_text(key, &self.cap(it)));
        });
        dom::for_each("[data-control]", &|button| {
            let Some(control) = named(button, "data-control") else { return };
            let (hint, cap) = (control.description(), self.cap(control));
            let title = if cap.is_empty() { hint.into() } else { format!("{hint} ({cap})") };
            dom::set_attribute(button, "title", &title);
        });
    }
}
