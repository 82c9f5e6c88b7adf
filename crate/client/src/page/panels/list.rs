//! A list that is rebuilt only when it has changed, which spares screen readers and selections.

use std::cell::RefCell;

use gloo::utils::document;
use web_sys::HtmlElement;

use crate::page::dom;

pub struct List<T> {
    element: HtmlElement,
    items: RefCell<Vec<T>>,
}

impl<T: Clone + PartialEq> List<T> {
    pub fn new(id: &str) -> Self {
        Self { element: dom::element(id), items: RefCell::default() }
    }

    pub fn element(&self) -> &HtmlElement {
        &self.element
    }

    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    pub fn get(&self, index: usize) -> Option<T> {
        self.items.borrow().get(index).cloned()
    }

    pub fn find(&self, is_it: impl Fn(&T) -> bool) -> Option<T> {
        self.items.borrow().iter().find(|item| is_it(item)).cloned()
    }

    /// A control that has an id keeps the focus.
    pub fn show(&self, items: Vec<T>, add: impl Fn(&HtmlElement, &T)) {
        if *self.items.borrow() == items {
            return;
        }
        let list = &self.element;
        let focused = document().active_element().filter(|focused| list.contains(Some(focused)));
        list.set_text_content(None);
        items.iter().for_each(|item| add(list, item));
        self.items.replace(items);
        if let Some(again) = focused.and_then(|was| dom::find(&was.id())) {
            again.focus().ok();
        }
    }
}
