//! The buttons at the top, under More and among the tools.

use web_sys::HtmlElement;

use crate::actions::{Action, CONTROLS, Control, Home, Panel};
use crate::page::outlet::{Intent, Outlet};
use crate::page::{buttons, dom};

fn append(parent: &str, control: &'static Control, class: &str, outlet: &Outlet) -> HtmlElement {
    let button = buttons::append(&dom::element(parent), control, class);
    let leaves_more = parent == "more-buttons";
    dom::listen(outlet, &button, "click", move |it, _| {
        leaves_more.then(|| it.emit(Intent::CloseSide));
        it.emit(Intent::Act(control.action));
    });
    button
}

pub fn fill(outlet: &Outlet) {
    for control in CONTROLS {
        let (parent, class) = match control.home {
            _ if control.action == Action::Open(Panel::People) => ("room", ""),
            _ if control.action == Action::Open(Panel::Share) => ("bar-buttons", "primary"),
            Home::Bar => ("bar-buttons", ""),
            Home::WideBar => ("bar-buttons", "wide"),
            Home::More => ("more-buttons", ""),
            Home::Tools(drawer) => (drawer.id(), ""),
            Home::Nowhere | Home::Pad => continue,
        };
        append(parent, control, class, outlet).set_id(&format!("{}-button", control.id));
        if control.home == Home::WideBar {
            append("more-buttons", control, class, outlet);
        }
    }
}
