//! A message that goes by itself.

use std::cell::RefCell;

use gloo::timers::callback::Timeout;
use web_sys::HtmlElement;

use crate::page::dom;

/// Time to notice it, and to read each character.
const NOTICE_MS: u32 = 3000;
const CHARACTER_MS: u32 = 45;

pub struct Toast {
    element: HtmlElement,
    timer: RefCell<Option<Timeout>>,
}

impl Toast {
    pub fn new() -> Self {
        Self { element: dom::element("toast"), timer: RefCell::default() }
    }

    pub fn show(&self, text: &str) {
        let element = self.element.clone();
        dom::set_text(&element, &dom::sentence(text));
        element.class_list().toggle_with_force("as-typed", text.starts_with(['/', '"'])).ok();
        element.set_hidden(text.is_empty());
        element.parent_element().inspect(|banners| banners.set_scroll_top(0));
        let ms = NOTICE_MS + CHARACTER_MS * text.len() as u32;
        self.timer.replace(Some(Timeout::new(ms, move || element.set_hidden(true))));
    }
}
