//! The chat's field while it holds a command: completion, earlier lines, a preview, and errors.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_room::commands::Answer;
use cairn_room::typed::{self, Shelving, Slip};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlDialogElement, HtmlElement, HtmlInputElement, KeyboardEvent};

use super::blueprints::BlueprintsPanel;
use super::list::List;
use crate::messages::{BenchCall, Call, Reply};
use crate::page::outlet::Outlet;
use crate::page::{dom, memory};

const LINES_KEPT: usize = 100;

pub struct Console {
    outlet: Outlet,
    blueprints: Rc<BlueprintsPanel>,
    dialog: HtmlDialogElement,
    field: HtmlInputElement,
    usage: HtmlElement,
    answer: HtmlElement,
    offers: List<String>,
    /// The line before the word that the offers are for.
    head: RefCell<String>,
    /// The offer that Tab has last put in.
    offer: Cell<Option<usize>>,
    /// How many lines back the arrows have gone, and what was being typed before.
    recalled: RefCell<(usize, String)>,
    /// Whether the worker is trying a line. Keys are not to pile up calls behind it.
    is_trying: Cell<bool>,
}

impl Console {
    pub fn new(outlet: &Outlet, blueprints: &Rc<BlueprintsPanel>) -> Rc<Self> {
        let console = Rc::new(Self {
            outlet: outlet.clone(),
            blueprints: blueprints.clone(),
            dialog: dom::by_id("chat"),
            field: dom::by_id("chat-text"),
            usage: dom::element("command-usage"),
            answer: dom::element("command-answer"),
            offers: List::new("command-offers"),
            head: RefCell::default(),
            offer: None.into(),
            recalled: RefCell::default(),
            is_trying: false.into(),
        });
        dom::listen(&console, &console.field, "input", |it, _| it.refresh());
        dom::listen(&console, &console.dialog, "close", |it, _| it.refresh());
        dom::listen(&console, &console.field, "keydown", |it, event| {
            it.press(event.unchecked_ref())
        });
        // Or a phone would put its keyboard away.
        dom::on(console.offers.element(), "pointerdown", |event| event.prevent_default());
        dom::listen(&console, console.offers.element(), "click", |it, event| {
            if let Some(offer) = dom::clicked(event, "data-offer") {
                let gap = if offer.ends_with(['=', ':']) { "" } else { " " };
                it.field.set_value(&[&it.head.borrow(), &*offer, gap].concat());
                it.refresh();
            }
        });
        console.refresh();
        console
    }

    /// Follows what is in the field.
    pub fn refresh(self: &Rc<Self>) {
        let line = self.line();
        let completion = if line.is_empty() { Default::default() } else { typed::complete(&line) };
        self.dialog.class_list().toggle_with_force("commanding", !line.is_empty()).ok();
        self.head.replace(line[..completion.start].into());
        self.offer.set(None);
        self.offers.show(completion.offers, |list, offer| {
            let button = dom::append(list, "button", "", offer);
            dom::set_attribute(&button, "data-offer", offer);
            dom::set_attribute(&button, "tabindex", "-1");
        });
        dom::set_text(&self.usage, completion.usage.as_deref().unwrap_or_default());
        self.field.remove_attribute("aria-invalid").ok();
        self.try_line();
    }

    /// Carries out a line that has been sent.
    pub fn submit(self: &Rc<Self>, line: String) {
        let mut lines = memory::lines();
        lines.retain(|it| *it != line);
        lines.push(line.clone());
        memory::set_lines(&lines[lines.len().saturating_sub(LINES_KEPT)..]);
        self.recalled.take();
        dom::set_text(&self.answer, "");
        let this = self.clone();
        spawn_local(async move {
            let told = this.run(line.clone()).await;
            if told.is_err() && this.dialog.open() && this.field.value().is_empty() {
                this.field.set_value(&line);
            }
            let (Ok(text) | Err(text)) = told;
            match this.dialog.open() {
                true => dom::set_text(&this.answer, &dom::sentence(&text)),
                false => this.outlet.toast(&text),
            }
            this.refresh();
        });
    }

    /// Gives what came of it.
    pub async fn run(&self, line: String) -> Result<String, String> {
        if let Some(wish) = Shelving::of(&line) {
            return self.blueprints.run(&wish).await;
        }
        Ok(match self.outlet.call(Call::Bench(BenchCall::Type(line), None)).await? {
            Reply::Answer(Answer::Text(text)) => text,
            Reply::Unchanged => "Nothing changed".into(),
            _ => String::new(),
        })
    }

    /// Empty unless a command is being typed.
    fn line(&self) -> String {
        Some(self.field.value())
            .filter(|it| it.starts_with('/') && self.dialog.open())
            .unwrap_or_default()
    }

    fn try_line(self: &Rc<Self>) {
        if self.is_trying.replace(true) {
            return;
        }
        let (line, this) = (self.line(), self.clone());
        let reply = self.outlet.call(Call::Bench(BenchCall::Try(line.clone()), None));
        spawn_local(async move {
            let slip = if let Ok(Reply::Tried(slip)) = reply.await { slip } else { None };
            this.is_trying.set(false);
            if this.line() == line { this.show_slip(&line, slip) } else { this.try_line() }
        });
    }

    /// It repeats the line with the word marked. While that word is still being typed, it waits for Enter.
    fn show_slip(&self, line: &str, slip: Option<Slip>) {
        let element = dom::element("command-slip");
        element.set_text_content(None);
        let Some(Slip { at, message }) = slip else { return };
        dom::set_attribute(&self.field, "aria-invalid", "true");
        element.class_list().toggle_with_force("early", at.end == line.len()).ok();
        if let (false, Some(word)) = (at.is_empty(), line.get(at.clone())) {
            let code = dom::append(&element, "code", "", &line[..at.start]);
            dom::append(&code, "mark", "", word);
            code.append_with_str_1(&line[at.end..]).ok();
        }
        dom::append(&element, "span", "", &dom::sentence(&message));
    }

    fn press(self: &Rc<Self>, event: &KeyboardEvent) {
        match &*event.key() {
            _ if event.is_composing() => return,
            "Tab" if self.offers.len() > 0 => self.take_offer(event.shift_key()),
            "ArrowUp" => self.recall(1),
            "ArrowDown" => self.recall(-1),
            _ => return,
        }
        event.prevent_default();
    }

    /// Each Tab puts in the next one.
    fn take_offer(self: &Rc<Self>, is_backward: bool) {
        let count = self.offers.len();
        let index =
            self.offer.get().map_or(0, |it| (it + if is_backward { count - 1 } else { 1 }) % count);
        self.offer.set(Some(index));
        self.field
            .set_value(&(self.head.borrow().clone() + &self.offers.get(index).unwrap_or_default()));
        self.field.remove_attribute("aria-invalid").ok();
        self.try_line();
    }

    fn recall(self: &Rc<Self>, step: isize) {
        let (lines, (back, mut draft)) = (memory::lines(), self.recalled.take());
        if back == 0 {
            draft = self.field.value();
        }
        let back = back.saturating_add_signed(step).min(lines.len());
        self.field.set_value(lines.get(lines.len() - back).unwrap_or(&draft));
        self.recalled.replace((back, draft));
        self.refresh();
    }
}
