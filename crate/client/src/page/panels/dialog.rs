//! A modal dialog, and the line in it that says why something was refused.

use cairn_room::commands::{Answer, Command};
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlDialogElement, HtmlElement, HtmlInputElement};

use crate::messages::{Call, Reply};
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};

#[derive(Clone)]
pub struct Dialog {
    outlet: Outlet,
    element: HtmlDialogElement,
    message: Option<HtmlElement>,
}

impl Dialog {
    /// Its line for messages, if it has one, is `#ID-message`.
    pub fn new(id: &str, outlet: &Outlet) -> Self {
        let (element, message) = (dom::by_id(id), dom::find(&format!("{id}-message")));
        let dialog = Self { outlet: outlet.clone(), element, message };
        // Its parts fill it, so only a press on the backdrop lands on the dialog itself.
        dom::listen(&dialog, &dialog.element, "mousedown", |it, event| {
            if event.target().as_ref() == Some(&it.element) {
                it.close();
            }
        });
        dom::listen(&dialog, &dialog.element, "click", |it, event| {
            dom::clicked(event, "data-close").inspect(|_| it.close());
        });
        dialog
    }

    pub fn element(&self) -> &HtmlDialogElement {
        &self.element
    }

    pub fn open(&self) {
        self.say("");
        pointer::unlock();
        // Or closing it would give the focus back to its button, and Space would open it again.
        dom::blur();
        self.element.show_modal().ok();
    }

    pub fn close(&self) {
        self.element.close();
    }

    /// The browser tells of a closing late. If the dialog is open again by then, that is no news.
    pub fn on_close(&self, then: impl Fn() + 'static) {
        dom::listen(self, &self.element, "close", move |it, _| {
            (!it.is_open()).then(&then);
        });
    }

    pub fn is_open(&self) -> bool {
        self.element.open()
    }

    /// In the dialog if that is open, since it would cover a toast.
    pub fn tell(&self, text: &str) {
        match self.is_open() || text.is_empty() {
            true => self.say(text),
            false => self.outlet.toast(text),
        }
    }

    /// Makes a call, and tells why if it fails. `then` gets whether it was done.
    pub fn ask(&self, call: Call, then: impl FnOnce(bool) + 'static) {
        let (reply, dialog) = (self.outlet.call(call), self.clone());
        spawn_local(async move {
            let cause = reply.await.err();
            dialog.tell(cause.as_deref().unwrap_or_default());
            then(cause.is_none());
        });
    }

    /// The same, for a command.
    pub fn run(&self, command: Command) {
        self.ask(Call::Run(command), drop);
    }

    /// Runs a command, and leaves the telling to the caller.
    pub async fn answer(&self, command: Command) -> Result<Answer, String> {
        match self.outlet.call(Call::Run(command)).await? {
            Reply::Answer(answer) => Ok(answer),
            _ => Ok(Answer::Done),
        }
    }

    /// Runs a command with the text of a field, and gives the text back if that fails.
    pub fn submit(&self, field: &HtmlInputElement, command: fn(String) -> Command) {
        let (text, field) = (field.value(), field.clone());
        field.set_value("");
        self.ask(Call::Run(command(text.clone())), move |is_done| {
            if !is_done && field.value().is_empty() {
                field.set_value(&text);
            }
        });
    }

    fn say(&self, text: &str) {
        self.message.iter().for_each(|message| dom::set_text(message, &dom::sentence(text)));
    }
}
