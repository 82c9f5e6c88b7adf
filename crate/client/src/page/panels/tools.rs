//! The tools' buttons, and the line above the hotbar that says what they are working on.

use web_sys::{HtmlElement, HtmlProgressElement};

use super::words::size;
use crate::messages::ToolState;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, pointer};
use crate::tools::TOOLS;

pub struct ToolsPanel {
    line: HtmlElement,
    text: HtmlElement,
    bar: HtmlProgressElement,
}

/// What is printed on a key of a US keyboard.
fn cap(code: &str) -> &str {
    match code {
        "Backspace" => "⌫",
        "BracketLeft" => "[",
        "BracketRight" => "]",
        "Delete" => "Del",
        "Period" => ".",
        _ => code.trim_start_matches("Key"),
    }
}

impl ToolsPanel {
    pub fn new(outlet: &Outlet) -> Self {
        let (buttons, hint_line) = (dom::element("tool-buttons"), dom::element("tool-hint"));
        for (tool, label, code, hint) in TOOLS {
            let button = dom::append(&buttons, "button", "", label);
            dom::set_attribute(&dom::append(&button, "kbd", "", cap(code)), "aria-hidden", "true");
            dom::set_attribute(&button, "title", hint);
            dom::listen(outlet, &button, "click", move |it, _| it.emit(Intent::UseTool(tool)));
            for event in ["pointerenter", "focus"] {
                dom::listen(&hint_line, &button, event, move |line, _| dom::set_text(line, hint));
            }
        }
        let (line, text) = (dom::element("work"), dom::element("work-text"));
        Self { line, text, bar: dom::by_id("work-progress") }
    }

    pub fn show(&self, tools: &ToolState) {
        let selection = tools.selection.map(|bounds| match tools.is_selection_open {
            true => format!("{}: mark the second corner", size(bounds)),
            false => format!("{} selected", size(bounds)),
        });
        let how = match pointer::is_touch() {
            true => "Place puts it down, Break stops",
            false => "right-click puts it down, left-click stops",
        };
        let paste = tools.paste.map(|bounds| format!("Pasting {}: {how}", size(bounds)));
        let parts = [paste.or(selection), tools.is_mirrored.then(|| "Mirror on".into())];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        dom::set_text(&self.text, &text);
        self.bar.set_hidden(tools.progress.is_none());
        self.bar.set_value(tools.progress.unwrap_or_default().into());
        self.line.set_hidden(text.is_empty() && tools.progress.is_none());
    }
}
