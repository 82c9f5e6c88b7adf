//! A list that is rebuilt only when it has changed, which spares screen readers and selections.

use std::cell::RefCell;

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::page::dom;

pub struct List<T>(RefCell<Vec<T>>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: PartialEq> List<T> {
    /// A control that has an id keeps the focus.
    pub fn show(&self, id: &str, items: Vec<T>, add: impl Fn(&HtmlElement, &T)) {
        if *self.0.borrow() == items {
            return;
        }
        let list = dom::element(id);
        let focused = document().active_element().filter(|focused| list.contains(Some(focused)));
        list.set_text_content(None);
        items.iter().for_each(|item| add(&list, item));
        self.0.replace(items);
        if let Some(again) = focused.and_then(|was| document().get_element_by_id(&was.id())) {
            again.unchecked_into::<HtmlElement>().focus().ok();
        }
    }
}
