//! A bar for what the world worker is busy with, and the button that cancels that.

use web_sys::{HtmlElement, HtmlProgressElement};

use crate::messages::Input;
use crate::page::dom;
use crate::page::outlet::Outlet;

pub struct Progress {
    row: HtmlElement,
    bar: HtmlProgressElement,
}

impl Progress {
    /// Its row is `#ID-busy`, with `#ID-progress` and `#ID-cancel` in it.
    pub fn new(id: &str, outlet: &Outlet) -> Self {
        let cancel = dom::element(&format!("{id}-cancel"));
        dom::listen(outlet, &cancel, "click", |it, _| it.send(&Input::Cancel));
        Self {
            row: dom::element(&format!("{id}-busy")),
            bar: dom::by_id(&format!("{id}-progress")),
        }
    }

    pub fn show(&self, part: Option<f32>) {
        self.row.set_hidden(part.is_none());
        self.bar.set_value(part.unwrap_or_default().into());
    }
}
