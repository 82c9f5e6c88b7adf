//! The buttons of the table of controls.

use gloo::utils::document;
use web_sys::{Element, HtmlElement};

use super::dom;
use crate::actions::{Action, Control};

pub fn append_icon(parent: &Element, path: &str) {
    let child = |parent: &Element, tag| {
        let child = document().create_element_ns(Some("http://www.w3.org/2000/svg"), tag);
        let child = child.expect("SVG has such an element");
        parent.append_child(&child).ok();
        child
    };
    let icon = child(parent, "svg");
    for (name, value) in [("class", "icon"), ("viewBox", "0 0 24 24"), ("aria-hidden", "true")] {
        dom::set_attribute(&icon, name, value);
    }
    dom::set_attribute(&child(&icon, "path"), "d", path);
}

/// [`Keys`](super::keys::Keys) fills it in.
pub fn append_key(parent: &Element, control: &Control) -> HtmlElement {
    let key = dom::append(parent, "kbd", "", "");
    dom::set_attribute(&key, "data-key", control.id);
    key
}

/// A button with a picture and a word. The Tools panel shows its `hint`.
pub fn append_tile(parent: &Element, id: &str, label: &str, icon: &str, hint: &str) -> HtmlElement {
    let button = dom::append(parent, "button", "", "");
    append_icon(&button, icon);
    dom::append(&button, "span", "label", label);
    for (name, value) in [("aria-label", label), ("data-control", id), ("data-hint", hint)] {
        dom::set_attribute(&button, name, value);
    }
    button
}

/// It shows only while its control works.
pub fn append(parent: &Element, control: &Control, class: &str) -> HtmlElement {
    let button = append_tile(parent, control.id, control.label, control.icon, control.hint);
    button.set_class_name(&(control.needs.classes() + class));
    dom::set_attribute(&append_key(&button, control), "aria-hidden", "true");
    if control.can_be_hammered() {
        dom::set_attribute(&button, "data-repeats", "");
    }
    button
}

/// For an action that turns something on and off.
pub fn show_pressed(action: Action, is_on: bool) {
    let buttons = format!("[data-control={}]", Control::of(action).id);
    dom::for_each(&buttons, &|it| dom::set_attribute(it, "aria-pressed", &is_on.to_string()));
}
