//! Banners that stand until they are answered: a world that has moved, and a player who has no name of
//! their own yet.

use cairn_room::views::Player;
use cairn_sync::RoomId;
use gloo::utils::window;
use web_sys::HtmlInputElement;

use crate::messages::Call;
use crate::page::outlet::{Intent, Outlet};
use crate::page::visitor::ProfileChange;
use crate::page::{dom, memory};

pub fn put_up(outlet: &Outlet, room: RoomId) {
    let show_move = move || dom::element("moved").set_hidden(memory::moved_to(room).is_none());
    show_move();
    dom::element("welcome").set_hidden(memory::profile().is_some());
    dom::on(&window(), "storage", move |_| {
        show_move();
        memory::profile().inspect(|_| end_welcome());
    });
    dom::on(&dom::element("go-to-moved"), "click", move |_| {
        dom::go_to(memory::moved_to(room).as_ref())
    });

    dom::listen(outlet, &dom::element("take-sign-down"), "click", |it, _| {
        it.attempt(Call::SetMoved(false))
    });

    // An empty name keeps the one that they were given.
    let answer = |outlet: &Outlet, name| outlet.emit(Intent::Profile(ProfileChange::Name(name)));
    dom::listen(outlet, &dom::element("welcome"), "submit", move |it, event| {
        event.prevent_default();
        answer(it, dom::by_id::<HtmlInputElement>("welcome-name").value());
    });
    dom::listen(outlet, &dom::element("welcome-skip"), "click", move |it, _| {
        answer(it, String::new())
    });
    // One who types a name and goes straight back to the game has answered too.
    dom::listen(outlet, &dom::element("stage"), "pointerdown", move |it, _| {
        let name = dom::by_id::<HtmlInputElement>("welcome-name").value();
        (!name.is_empty() && !dom::element("welcome").hidden()).then(|| answer(it, name));
    });
}

/// The sign that everyone in the old room sees. The mover's browser has the way there instead.
pub fn show_mover(mover: Option<Player>) {
    dom::element("left").set_hidden(mover.is_none());
    dom::set_text(&dom::element("mover"), &mover.map(|it| it.name).unwrap_or_default());
}

pub fn end_welcome() {
    dom::exists("#welcome:focus-within").then(dom::blur);
    dom::element("welcome").set_hidden(true);
}
