//! A choice among those who have built.

use std::cell::RefCell;

use cairn_room::views::Builder;
use cairn_sync::{PlayerId, parse_id};
use web_sys::{HtmlElement, HtmlSelectElement};

use crate::page::dom;
use crate::page::panels::words::counted;

pub struct BuilderChoice {
    select: HtmlSelectElement,
    /// By id.
    options: RefCell<Vec<(String, HtmlElement)>>,
}

impl BuilderChoice {
    pub fn new(id: &str) -> Self {
        Self { select: dom::by_id(id), options: RefCell::default() }
    }

    pub fn element(&self) -> &HtmlSelectElement {
        &self.select
    }

    pub fn chosen(&self) -> Option<PlayerId> {
        parse_id(&self.select.value()).map(PlayerId)
    }

    /// In place, since a list that is rebuilt or reordered would slip from under the pointer.
    pub fn show(&self, builders: &[Builder]) {
        let mut options = self.options.borrow_mut();
        for Builder { player, name, actions, .. } in builders {
            let text = format!("{name} ({})", counted((*actions).into(), "action"));
            match options.iter().find(|(id, _)| id == player) {
                Some((_, option)) => dom::set_text(option, &text),
                None => {
                    let option = dom::append(&self.select, "option", "", &text);
                    dom::set_attribute(&option, "value", player);
                    options.push((player.clone(), option));
                }
            }
        }
    }
}
