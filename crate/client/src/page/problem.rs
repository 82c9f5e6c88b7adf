//! The page that stands in for a world that cannot be shown. `web/problem.js` puts it up.

use cairn_sync::{Link, LinkError, RoomId};
use wasm_bindgen::prelude::*;

use super::{dom, memory};

#[wasm_bindgen(raw_module = "./problem.js")]
extern "C" {
    #[wasm_bindgen(js_name = showProblem)]
    fn show_problem(title: &str, advice: &str, has_way_out: bool);
}

pub fn show(title: &str, advice: &str) {
    show_problem(title, advice, false);
}

pub fn show_bad_link(error: LinkError) {
    let (title, more) = match error {
        LinkError::Bookmark => (
            "This browser has no key to this world",
            "If the world was yours, a recovery file or a link from your other device makes you yourself again.",
        ),
        _ => ("This link does not open", "Nothing in this browser has changed."),
    };
    show_problem(title, &format!("{} {more}", dom::sentence(&error.to_string())), true);
}

/// The link went with the world, so only a page that still has it can offer the way back.
pub fn show_deleted(room: RoomId, link: Option<Link>) {
    let way =
        if link.is_some() { "you can join them again" } else { "ask them for the link from Share" };
    let advice = format!("It was removed from this browser. If a friend still has it, {way}.");
    show_problem("This world was deleted", &advice, true);
    let rejoin = dom::element("problem-rejoin");
    rejoin.set_hidden(link.is_none());
    dom::on(&rejoin, "click", move |_| {
        memory::forget_room(room);
        link.iter().for_each(|link| dom::replace_url(&link.to_url(&dom::page_url())));
        dom::reload();
    });
}
