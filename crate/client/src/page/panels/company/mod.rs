//! The dialogs for what is in the room document: chat, places and claims.

mod chat;
mod claims;
mod covered;
mod places;

use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlElement, HtmlInputElement};

use self::chat::ChatPanel;
use self::claims::ClaimsPanel;
use self::covered::CoveredPanel;
use super::list::List;
use super::{dialog, open_dialog, say};
use crate::messages::Call;
use crate::page::{App, controls, dom};
use crate::room::{Person, RoomCall, RoomView};

#[derive(Default)]
pub struct CompanyPanels {
    chat: ChatPanel,
    places: List<String>,
    claims: ClaimsPanel,
    covered: CoveredPanel,
}

fn append_person(parent: &HtmlElement, person: &Person) {
    dom::set_colour(&dom::append(parent, "bdi", "person", &person.name), person.colour);
}

/// A button with `data-{verb}`, and a label that tells it from those of other rows.
fn append_button(row: &HtmlElement, verb: &str, key: &str, label: &str) -> HtmlElement {
    let button = dom::append(row, "button", "", verb);
    let attribute = format!("data-{}", verb.to_lowercase().replace(' ', "-"));
    button.set_id(&format!("{attribute}-{key}"));
    dom::set_attribute(&button, &attribute, key);
    dom::set_attribute(&button, "aria-label", &format!("{verb}: {label}"));
    button
}

impl App {
    pub(super) fn start_company_panels(&'static self) {
        for id in ["chat", "places", "claims"] {
            dom::on(&dom::element(&format!("{id}-button")), "click", move |_| {
                self.open_company(id, false)
            });
            dom::on(&dialog(id), "click", move |event| {
                dom::clicked(event, "data-close").inspect(|_| dialog(id).close());
            });
        }
        self.start_chat();
        self.start_places();
        self.start_claims();
        CoveredPanel::start(self);
    }

    pub(in crate::page) fn show_document(&self, view: RoomView) {
        self.panels.company.chat.show(view.chat, view.has_earlier_chat);
        self.panels.company.covered.show(view.covered);
        self.show_places(view.places);
        self.panels.company.claims.show(view.claims, &view.players);
    }

    pub(in crate::page) fn open_company(&self, id: &str, is_by_key: bool) {
        let was_playing = controls::is_locked();
        say(&format!("{id}-message"), "");
        open_dialog(id);
        if id == "chat" {
            self.panels.company.chat.handle_opened(is_by_key, was_playing);
        }
    }

    /// Makes a call for a dialog, which shows why if it fails.
    fn ask(&'static self, id: &'static str, call: RoomCall, then: impl FnOnce(bool) + 'static) {
        let answer = self.call(Call::Room(call));
        spawn_local(async move {
            let cause = answer.await.err();
            match &cause {
                Some(cause) if !dialog(id).open() => self.panels.toast(cause),
                _ => say(&format!("{id}-message"), cause.as_deref().unwrap_or_default()),
            }
            then(cause.is_none());
        });
    }

    /// Makes a call with the text of a dialog's field, and gives the text back if that fails.
    fn submit(&'static self, id: &'static str, call: impl FnOnce(String) -> RoomCall) {
        let field: HtmlInputElement = dom::by_id(&format!("{id}-text"));
        let text = field.value();
        field.set_value("");
        self.ask(id, call(text.clone()), move |is_done| {
            if !is_done && field.value().is_empty() {
                field.set_value(&text);
            }
        });
    }
}
