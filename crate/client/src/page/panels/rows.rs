//! What the rows of several lists are made of.

use cairn_room::views::Player;
use cairn_sync::parse_id;
use web_sys::{Event, HtmlElement};

use crate::page::dom;

pub fn append_player(parent: &HtmlElement, player: &Player) {
    dom::set_colour(&dom::append(parent, "bdi", "person", &player.name), player.colour);
}

/// A button with `data-{verb}`, and a label that tells it from those of other rows.
pub fn append_button(row: &HtmlElement, verb: &str, key: &str, label: &str) -> HtmlElement {
    let button = dom::append(row, "button", "", verb);
    let attribute = format!("data-{}", verb.to_lowercase().replace(' ', "-"));
    button.set_id(&format!("{attribute}-{key}"));
    dom::set_attribute(&button, &attribute, key);
    dom::set_attribute(&button, "aria-label", &format!("{verb}: {label}"));
    button
}

/// The key of such a button, where that is a player's or a claim's id.
pub fn clicked_id(event: &Event, attribute: &str) -> Option<u64> {
    parse_id(&dom::clicked(event, attribute)?)
}
