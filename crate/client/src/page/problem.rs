//! The page that stands in for a world that cannot be shown. `web/problem.js` puts it up.

use cairn_sync::RoomId;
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

pub fn show_bad_link(cause: &str) {
    let advice = format!("{} Nothing in this browser has changed.", dom::sentence(cause));
    show_problem("This link does not open", &advice, true);
}

pub fn show_deleted(room: RoomId) {
    let advice =
        "It was removed from this browser. If a friend still has it, you can join them again.";
    show_problem("This world was deleted", advice, true);
    let rejoin = dom::element("problem-rejoin");
    rejoin.set_hidden(false);
    dom::on(&rejoin, "click", move |_| {
        memory::forget_room(room);
        dom::reload();
    });
}
