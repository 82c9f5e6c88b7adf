//! The Share dialog: the link, its QR code, who can open it, and the move to a new one.

use std::cell::Cell;
use std::fmt::Write;
use std::rc::Rc;

use cairn_sync::Link;
use gloo::utils::{document, window};
use qrcode::{Color, EcLevel, QrCode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Element, HtmlButtonElement, HtmlDocument, HtmlElement, HtmlInputElement};

use super::dialog::Dialog;
use super::words;
use crate::address::Reach;
use crate::browser::field;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, transfer};

/// The white border that scanners need, in modules.
const QUIET_ZONE: usize = 4;

pub struct SharePanel {
    outlet: Outlet,
    dialog: Dialog,
    link: HtmlInputElement,
    view_only: HtmlInputElement,
    copy: HtmlElement,
    /// The note for each reach that falls short of the internet.
    notes: [(Reach, HtmlElement); 2],
    code: Element,
    modules: Element,
    move_button: HtmlButtonElement,
    move_lack: HtmlElement,
    move_message: HtmlElement,
    /// It opens only once it has a link to show.
    is_opening: Cell<bool>,
    is_after_move: Cell<bool>,
}

impl SharePanel {
    pub fn new(outlet: &Outlet, link: &Link) -> Rc<Self> {
        let notes = [(Reach::Computer, "reach-computer"), (Reach::Network, "reach-network")];
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            dialog: Dialog::new("share", outlet),
            link: dom::by_id("share-link"),
            view_only: dom::by_id("share-view"),
            copy: dom::element("share-copy"),
            notes: notes.map(|(reach, id)| (reach, dom::element(id))),
            code: dom::by_id("share-code"),
            modules: dom::by_id("share-modules"),
            move_button: dom::by_id("move-world"),
            move_lack: dom::element("move-lack"),
            move_message: dom::element("move-message"),
            is_opening: Cell::new(false),
            is_after_move: Cell::new(false),
        });
        panel.view_only.set_disabled(!link.can_edit());
        dom::listen(&panel, &panel.view_only, "change", |it, _| it.ask_for_link());
        dom::listen(&panel, &panel.link, "focus", |it, _| it.link.select());
        dom::listen(&panel, &panel.copy, "click", |it, _| spawn_local(it.clone().copy_link()));
        dom::listen(&panel, &panel.move_button, "click", |it, _| {
            spawn_local(it.clone().move_world())
        });
        panel
    }

    /// `is_final` is false while the server may yet name a better address.
    pub fn show_link(&self, link: &str, is_view: bool, is_final: bool) {
        if is_view != self.view_only.checked() {
            return;
        }
        let (title, allows) = match is_view {
            true => (
                "Let a friend look around",
                "can see the world, its history and its chat, and cannot change anything",
            ),
            false => ("Build with a friend", "can build, remove and chat, and pass the link on"),
        };
        let title =
            if self.is_after_move.get() { "Moved: send friends this new link" } else { title };
        dom::set_text(&dom::element("share-title"), title);
        let allows = format!(
            "Whoever has this link {allows}. They can join while someone who has the world is here."
        );
        dom::set_text(&dom::element("share-allows"), &allows);
        self.link.set_value(link);
        dom::set_text(&self.copy, "Copy");
        dom::element("reach-unknown").set_hidden(is_final);
        self.notes
            .iter()
            .for_each(|(reach, note)| note.set_hidden(!is_final || *reach != Reach::of(link)));
        self.draw_code(link);
        if self.is_opening.take() {
            self.dialog.open();
        }
    }

    /// How many operations a move would do without.
    pub fn show_lack(&self, missing: u64) {
        let lack = (missing > 0).then(|| {
            let count = words::counted(missing, "operation");
            format!("The history here lacks {count}. The world itself moves whole.")
        });
        dom::set_text(&self.move_lack, &lack.unwrap_or_default());
    }

    pub fn open(&self, is_after_move: bool) {
        self.is_after_move.set(is_after_move);
        // What was chosen for the last friend must not go to the next unnoticed.
        self.view_only.set_checked(self.view_only.disabled());
        self.is_opening.set(true);
        self.ask_for_link();
    }

    fn ask_for_link(&self) {
        self.outlet.emit(Intent::Share { is_view: self.view_only.checked() });
    }

    async fn move_world(self: Rc<Self>) {
        self.move_button.set_disabled(true);
        match transfer::copy_to_new_room(&self.outlet).await {
            Ok((link, _)) => self.outlet.emit(Intent::MovedTo(link)),
            Err(cause) => {
                dom::set_text(&self.move_message, &format!("Not moved: {cause}."));
                self.move_button.set_disabled(false);
            }
        }
    }

    async fn copy_link(self: Rc<Self>) {
        let (link, navigator) = (self.link.value(), window().navigator());
        self.link.select();
        // Plain HTTP has no clipboard API, but still has the old command.
        let has_api = field(&navigator, "clipboard").is_object();
        let is_copied = has_api
            && JsFuture::from(navigator.clipboard().write_text(&link)).await.is_ok()
            || document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false);
        dom::set_text(&self.copy, if is_copied { "Copied" } else { "Press Ctrl+C" });
    }

    fn draw_code(&self, link: &str) {
        let code = QrCode::with_error_correction_level(link, EcLevel::M);
        let (width, modules) = code.map(|it| (it.width(), it.into_colors())).unwrap_or_default();
        let mut path = String::new();
        for (index, _) in modules.iter().enumerate().filter(|&(_, &colour)| colour == Color::Dark) {
            let (x, y) = (index % width + QUIET_ZONE, index / width + QUIET_ZONE);
            write!(path, "M{x} {y}h1v1h-1z").ok();
        }
        let side = width + 2 * QUIET_ZONE;
        dom::set_attribute(&self.code, "viewBox", &format!("0 0 {side} {side}"));
        dom::set_attribute(&self.modules, "d", &path);
    }
}
