//! The Share dialog: the link, its QR code, who can open it, and the move to a new one.

use std::cell::Cell;
use std::fmt::Write;
use std::rc::Rc;

use cairn_room::commands::{Answer, Command};
use cairn_sync::Role;
use gloo::utils::{document, window};
use gloo_timers::future::TimeoutFuture;
use qrcode::{Color, EcLevel, QrCode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Element, HtmlButtonElement, HtmlDocument, HtmlElement, HtmlInputElement};

use super::dialog::Dialog;
use super::progress::Progress;
use super::{recovery, words};
use crate::address::Reach;
use crate::browser::field;
use crate::messages::{Call, Reply, Report};
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, pointer, transfer};

/// The white border that scanners need, in modules.
const QUIET_ZONE: usize = 4;
/// Between looks at whether the sign of a move has got out, and how many are taken.
const PARTING: (u32, u32) = (50, 40);

/// What the link that is shown is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// Share's own, for builders or for viewers.
    Shared {
        is_view: bool,
    },
    /// With whether it is for one use.
    Invitation(Role, bool),
    Device,
}

impl Subject {
    /// A title, and what whoever has the link can do.
    fn words(self) -> (&'static str, String) {
        let can = |role| match role {
            Role::Viewer if dom::is_mode("owned") => {
                "can see the world and its history, and cannot change anything"
            }
            Role::Viewer => {
                "can see the world, its history and its chat, and cannot change anything"
            }
            Role::Keeper => "can keep the world and its chat, with `cairn keep`",
            Role::Builder => "can build, remove and chat, and pass the link on",
            Role::Admin | Role::Owner => "becomes an admin, who can also invite and remove players",
        };
        let (title, who, role) = match self {
            Self::Shared { is_view: true } => {
                ("Let a friend look around", "Whoever has", Role::Viewer)
            }
            Self::Shared { is_view: false } => {
                ("Build with a friend", "Whoever has", Role::Builder)
            }
            Self::Invitation(role, true) => ("An invitation", "The first to open", role),
            Self::Invitation(role, false) => ("An invitation", "Whoever has", role),
            Self::Device => {
                let words = "The first browser to open this link becomes you in this world, so show it to \
                    nobody else. Stay here until it has joined.";
                return ("Add a device", words.into());
            }
        };
        (
            title,
            format!(
                "{who} this link {}. They can join while someone who has the world is here.",
                can(role)
            ),
        )
    }
}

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
    move_progress: Progress,
    /// How many links have been asked for. Only the last is shown.
    asked: Cell<u32>,
    is_after_move: Cell<bool>,
}

impl SharePanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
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
            move_progress: Progress::new("move", outlet),
            asked: Cell::new(0),
            is_after_move: Cell::new(false),
        });
        dom::listen(&panel, &dom::element("share-recover"), "click", |it, _| {
            let it = it.clone();
            spawn_local(async move {
                it.dialog.tell(&recovery::save(&it.outlet).await);
                it.offer_recovery().await;
            });
        });
        dom::listen(&panel, &panel.view_only, "change", |it, _| it.ask_for_link());
        dom::listen(&panel, &panel.link, "focus", |it, _| it.link.select());
        dom::listen(&panel, &panel.copy, "click", |it, _| spawn_local(it.clone().copy_link()));
        dom::listen(&panel, &panel.move_button, "click", |it, _| {
            spawn_local(it.clone().move_world())
        });
        panel
    }

    /// `is_final` is false while the server may yet name a better address.
    fn show_link(&self, link: &str, subject: Subject, is_final: bool) {
        let (title, allows) = subject.words();
        let title =
            if self.is_after_move.get() { "Moved: send friends this new link" } else { title };
        dom::set_text(&dom::element("share-title"), title);
        dom::set_text(&dom::element("share-allows"), &allows);
        let is_own = matches!(subject, Subject::Shared { .. });
        self.dialog.element().class_list().toggle_with_force("further", !is_own).ok();
        self.link.set_value(link);
        dom::set_text(&self.copy, "Copy");
        dom::element("reach-unknown").set_hidden(is_final);
        self.notes
            .iter()
            .for_each(|(reach, note)| note.set_hidden(!is_final || *reach != Reach::of(link)));
        self.draw_code(link);
    }

    /// How far a move has come, and how many operations one would do without.
    pub fn show_report(&self, report: &Report) {
        self.move_progress.show(report.tools.progress.filter(|_| self.move_button.disabled()));
        let missing = report.sync.history_missing;
        let lack = (missing > 0).then(|| {
            let count = words::counted(missing, "operation");
            format!("The history here lacks {count}. The world itself moves whole.")
        });
        dom::set_text(&self.move_lack, &lack.unwrap_or_default());
    }

    pub fn open(self: &Rc<Self>, is_after_move: bool) {
        self.is_after_move.set(is_after_move);
        // What was chosen for the last friend must not go to the next unnoticed.
        self.view_only.set_disabled(dom::is_mode(pointer::VIEWER));
        self.view_only.set_checked(self.view_only.disabled());
        self.ask_for_link();
        let panel = self.clone();
        spawn_local(async move { panel.offer_recovery().await });
    }

    /// Shows the link that a command gives, over the dialog that has asked for it.
    pub fn open_from(self: &Rc<Self>, asker: &Dialog, command: Command, subject: Subject) {
        self.is_after_move.set(false);
        spawn_local(self.clone().fetch(asker.clone(), command, subject));
    }

    fn ask_for_link(self: &Rc<Self>) {
        let is_view = self.view_only.checked();
        let command = Command::Link { view: Some(is_view) };
        spawn_local(self.clone().fetch(self.dialog.clone(), command, Subject::Shared { is_view }));
    }

    /// It opens only once it has a link to show.
    async fn fetch(self: Rc<Self>, asker: Dialog, command: Command, subject: Subject) {
        let (number, mut is_opening) = (self.asked.get() + 1, !self.dialog.is_open());
        self.asked.set(number);
        let link = match asker.answer(command).await {
            Ok(Answer::Link(link)) => link,
            refusal => {
                // The tick must not promise less than the link that is still shown allows.
                self.view_only.set_checked(self.view_only.disabled());
                return asker.tell(&refusal.err().unwrap_or_default());
            }
        };
        let outlet = self.outlet.clone();
        let show = move |url: String, is_final| {
            if self.asked.get() == number {
                self.show_link(&url, subject, is_final);
                std::mem::take(&mut is_opening).then(|| self.dialog.open());
            }
        };
        outlet.emit(Intent::Address(link, Box::new(show)));
    }

    /// An owner is offered a recovery file until they have one.
    async fn offer_recovery(&self) {
        if let Ok(Answer::Members(members)) = self.dialog.answer(Command::Members {}).await
            && let Ok(Answer::Invitations(all)) = self.dialog.answer(Command::Invitations {}).await
        {
            let is_ours = |id: &str| members.iter().any(|it| it.mine && it.id == id);
            let has_one =
                all.iter().any(|it| it.open && !it.once && it.role.is_none() && is_ours(&it.by.id));
            dom::element("share-recovery").set_hidden(has_one);
        }
    }

    async fn move_world(self: Rc<Self>) {
        self.move_button.set_disabled(true);
        dom::set_text(&self.move_message, "");
        match transfer::copy_to_new_room(&self.outlet).await {
            Ok((link, _)) => {
                self.outlet.call(Call::SetMoved(true)).await.ok();
                // The page is about to go, and the sign should reach those who are here first.
                for _ in 0..PARTING.1 {
                    match self.outlet.call(Call::Status).await {
                        Ok(Reply::Report(it)) if !(it.sync.is_synced && it.sync.is_saved) => {
                            TimeoutFuture::new(PARTING.0).await
                        }
                        _ => break,
                    }
                }
                self.outlet.emit(Intent::MovedTo(link));
            }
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
