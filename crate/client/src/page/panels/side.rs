//! The place beside the view, in which one panel shows at a time.

use std::cell::Cell;

use crate::actions::{Action, Control, Panel};
use crate::page::outlet::{Intent, Outlet};
use crate::page::{buttons, dom};

#[derive(Default)]
pub struct Side(Cell<Option<Panel>>);

impl Side {
    pub fn new(outlet: &Outlet) -> Self {
        dom::listen(outlet, &dom::element("middle"), "click", |it, event| {
            dom::clicked(event, "data-close").inspect(|_| it.emit(Intent::CloseSide));
        });
        Self::default()
    }

    pub fn is(&self, panel: Panel) -> bool {
        self.0.get() == Some(panel)
    }

    pub fn show(&self, panel: Option<Panel>) {
        let changes = [(self.0.replace(panel), false), (panel, true)];
        for (action, is_open) in
            changes.into_iter().filter_map(|(it, is)| Some((Action::Open(it?), is)))
        {
            let element = dom::element(Control::of(action).id);
            element.class_list().toggle_with_force("open", is_open).ok();
            buttons::show_pressed(action, is_open);
        }
    }
}
