//! The dialog that asks how large a mesh is to be, or what a picture stands for.

use std::cell::Cell;
use std::rc::Rc;

use cairn_formats::{Meaning, Options, Question};
use futures::channel::oneshot;
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement};

use super::dialog::Dialog;
use crate::page::dom;
use crate::page::outlet::Outlet;

pub struct SizingDialog {
    dialog: Dialog,
    meaning: HtmlSelectElement,
    size: HtmlInputElement,
    height: HtmlInputElement,
    question: Cell<Question>,
    answer: Cell<Option<oneshot::Sender<Options>>>,
}

fn number_in(field: &HtmlInputElement) -> Option<u32> {
    field.check_validity().then(|| field.value_as_number() as u32)
}

/// A field that is not asked for must not keep the form from being sent.
fn offer(field: &HtmlElement, is_offered: bool) {
    field.toggle_attribute_with_force("disabled", !is_offered).ok();
    field.parent_element().map(|label| label.toggle_attribute_with_force("hidden", !is_offered));
}

impl SizingDialog {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let this = Rc::new(Self {
            dialog: Dialog::new("sizing", outlet),
            meaning: dom::by_id("sizing-meaning"),
            size: dom::by_id("sizing-size"),
            height: dom::by_id("sizing-height"),
            question: Cell::new(Question::Picture([1; 2])),
            answer: Cell::new(None),
        });
        this.size.set_max(&Options::SIZE_MAX.to_string());
        this.height.set_max(&Options::HEIGHT_MAX.to_string());
        this.height.set_value(&Options::HEIGHT.to_string());
        let form = dom::element("sizing-form");
        dom::listen(&this, &form, "input", |it, _| it.refresh());
        dom::listen(&this, &form, "submit", |it, _| {
            it.answer.take().map(|answer| answer.send(it.options()));
        });
        let sizing = this.clone();
        this.dialog.on_close(move || drop(sizing.answer.take()));
        this
    }

    /// `None` if the dialog is closed without an answer.
    pub async fn ask(&self, name: &str, question: Question, notes: &[String]) -> Option<Options> {
        let (sender, answer) = oneshot::channel();
        self.answer.set(Some(sender));
        self.question.set(question);
        self.size.set_value(&question.usual_size().to_string());
        dom::set_text(&dom::element("sizing-title"), &format!("Make voxels of {name}"));
        self.refresh();
        self.dialog.open();
        self.dialog.tell(&notes.join(" "));
        self.size.select();
        answer.await.ok()
    }

    pub fn close(&self) {
        self.dialog.close();
    }

    fn options(&self) -> Options {
        let picture = Meaning::ALL[self.meaning.selected_index() as usize];
        let height = number_in(&self.height).filter(|_| !self.height.disabled());
        Options { size: number_in(&self.size), picture, height }
    }

    fn refresh(&self) {
        let (question, meaning) = (self.question.get(), self.options().picture);
        let is_picture = matches!(question, Question::Picture(_));
        offer(&self.meaning, is_picture);
        offer(&self.height, is_picture && meaning == Meaning::HeightMap);
        let [x, y, z] = question.extent(self.options());
        let outcome = match self.size.check_validity() && self.height.check_validity() {
            true => format!("Up to {x} wide, {y} high and {z} deep"),
            false => String::new(),
        };
        dom::set_text(&dom::element("sizing-outcome"), &outcome);
    }
}
