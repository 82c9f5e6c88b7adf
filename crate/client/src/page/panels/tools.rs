//! The tools' buttons, and the line above the hotbar that says what they are working on.

use cairn_world::Bounds;
use web_sys::HtmlProgressElement;

use super::say;
use crate::commands::COMMANDS;
use crate::messages::Report;
use crate::page::{App, controls, dom};

pub(super) fn size(bounds: Bounds) -> String {
    let size = bounds.size();
    format!("{} × {} × {}", size.x, size.y, size.z)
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

impl App {
    pub(super) fn start_tools_panel(&'static self) {
        for (command, label, code, hint) in COMMANDS {
            let button = dom::append(&dom::element("tool-buttons"), "button", "", label);
            dom::set_attribute(&dom::append(&button, "kbd", "", cap(code)), "aria-hidden", "true");
            dom::set_attribute(&button, "title", hint);
            dom::on(&button, "click", move |_| self.command(command));
            for event in ["pointerenter", "focus"] {
                dom::on(&button, event, move |_| say("tool-hint", hint));
            }
        }
        dom::on(&dom::element("tools-button"), "click", |_| self.panels.toggle_tools());
    }

    pub(in crate::page) fn show_tools(&self, report: &Report) {
        let tools = &report.tools;
        self.panels.is_building.set(tools.progress.is_some());
        let selection = tools.selection.map(|bounds| match tools.is_selection_open {
            true => format!("{}: mark the second corner", size(bounds)),
            false => format!("{} selected", size(bounds)),
        });
        let how = match controls::is_touch() {
            true => "Place puts it down, Break stops",
            false => "right-click puts it down, left-click stops",
        };
        let paste = tools.paste.map(|bounds| format!("Pasting {}: {how}", size(bounds)));
        let parts = [paste.or(selection), tools.is_mirrored.then(|| "Mirror on".into())];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        say("work-text", &text);

        let bar: HtmlProgressElement = dom::by_id("work-progress");
        bar.set_hidden(tools.progress.is_none());
        bar.set_value(tools.progress.unwrap_or_default().into());
        dom::element("work").set_hidden(text.is_empty() && tools.progress.is_none());
    }
}
