//! The Share dialog: the link, its QR code, and who can open it.

use std::fmt::Write;

use gloo::utils::{document, window};
use qrcode::{Color, EcLevel, QrCode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlButtonElement, HtmlDocument, HtmlInputElement};

use super::say;
use crate::address::Reach;
use crate::browser::field;
use crate::page::{App, dom, memory, transfer};

/// The white border that scanners need, in modules.
const QUIET_ZONE: usize = 4;

impl App {
    pub(super) fn start_share_panel(&'static self) {
        let view_only: HtmlInputElement = dom::by_id("share-view");
        view_only.set_checked(!self.visit.link.can_edit());
        view_only.set_disabled(!self.visit.link.can_edit());
        dom::on(&view_only, "change", |_| spawn_local(self.show_link()));
        dom::on(&dom::element("share-button"), "click", |_| spawn_local(self.open_share()));
        if memory::take_move(self.visit.link.room()) {
            say("share-title", "Moved: send friends this new link");
            spawn_local(self.open_share());
        }
        dom::on(&dom::element("share-link"), "focus", |_| link_field().select());
        dom::on(&dom::element("move-world"), "click", |_| {
            spawn_local(async {
                let button: HtmlButtonElement = dom::by_id("move-world");
                button.set_disabled(true);
                if let Err(cause) = self.move_world().await {
                    say("move-message", &format!("Not moved: {cause}."));
                    button.set_disabled(false);
                }
            });
        });
        dom::on(&dom::element("share-copy"), "click", |_| {
            spawn_local(async {
                say("share-copy", if copy_link().await { "Copied" } else { "Press Ctrl+C" });
            });
        });
    }

    async fn open_share(&self) {
        self.show_link().await;
        super::open_dialog("share");
    }

    async fn move_world(&'static self) -> Result<(), String> {
        let (link, _) = transfer::copy_to_new_room(self).await?;
        self.place.get().inspect(|&place| memory::set_place(link.room(), place));
        memory::note_move(link.room());
        dom::go_to(Some(&link));
        Ok(())
    }

    async fn show_link(&self) {
        let link = self.link_to_share(dom::by_id::<HtmlInputElement>("share-view").checked()).await;
        link_field().set_value(&link);
        say("share-copy", "Copy");
        let reach = Reach::of(&link);
        dom::element("reach-computer").set_hidden(reach != Reach::Computer);
        dom::element("reach-network").set_hidden(reach != Reach::Network);
        draw_code(&link);
    }
}

fn link_field() -> HtmlInputElement {
    dom::by_id("share-link")
}

async fn copy_link() -> bool {
    let (input, navigator) = (link_field(), window().navigator());
    input.select();
    // Plain HTTP has no clipboard API, but still has the old command.
    let has_api = field(&navigator, "clipboard").is_object();
    (has_api && JsFuture::from(navigator.clipboard().write_text(&input.value())).await.is_ok())
        || document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false)
}

fn draw_code(link: &str) {
    let code = QrCode::with_error_correction_level(link, EcLevel::M);
    let (width, modules) = code.map(|code| (code.width(), code.into_colors())).unwrap_or_default();
    let mut path = String::new();
    for (index, _) in modules.iter().enumerate().filter(|&(_, &colour)| colour == Color::Dark) {
        write!(path, "M{} {}h1v1h-1z", index % width + QUIET_ZONE, index / width + QUIET_ZONE).ok();
    }
    let side = width + 2 * QUIET_ZONE;
    dom::set_attribute(&dom::by_id("share-code"), "viewBox", &format!("0 0 {side} {side}"));
    dom::set_attribute(&dom::by_id("share-modules"), "d", &path);
}
