//! The line above the hotbar that says what the tools are working on, and the hint under them.

use std::rc::Rc;

use cairn_room::Viewing;
use web_sys::HtmlElement;

use super::progress::Progress;
use super::words::size;
use crate::actions::{Action, Control, Tool};
use crate::messages::{Held, Report, ToolState};
use crate::page::keys::Keys;
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};

pub struct ToolsPanel {
    keys: Rc<Keys>,
    line: HtmlElement,
    text: HtmlElement,
    progress: Progress,
}

impl ToolsPanel {
    pub fn new(outlet: &Outlet, keys: &Rc<Keys>) -> Self {
        for name in ["pointerover", "focusin"] {
            dom::listen(
                &dom::element("tool-hint"),
                &dom::element("tool-buttons"),
                name,
                |line, event| {
                    dom::clicked(event, "data-hint").inspect(|hint| dom::set_text(line, hint));
                },
            );
        }
        let (line, text) = (dom::element("work"), dom::element("work-text"));
        Self { keys: keys.clone(), line, text, progress: Progress::new("work", outlet) }
    }

    pub fn show(&self, report: &Report) {
        let tools = &report.tools;
        let friend = report.sync.peers.iter().find(|it| Some(it.id) == report.following);
        dom::set_mode("following", friend.is_some());
        // For `web/slips.js`: the next click ends something.
        let is_marking = tools.is_selection_open && pointer::is_orbiting();
        dom::set_mode(
            "one-click",
            friend.is_some() || tools.held.as_ref().is_some_and(|it| !it.is_brush) || is_marking,
        );
        dom::set_mode(pointer::MIRRORED, tools.is_mirrored);
        let stop = if pointer::is_touch() { "touch" } else { "key or click" };
        let following =
            friend.map(|it| format!("Following \u{2068}{}\u{2069}: any {stop} stops", it.name));
        let parts = [
            following.or_else(|| self.work(tools, report.viewing)),
            tools.is_mirrored.then(|| "Mirror on".into()),
            tools.mask.as_ref().map(|mask| format!("Only where {mask}")),
        ];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        dom::set_text(&self.text, &text);
        self.progress.show(tools.progress);
        self.line.set_hidden(text.is_empty() && tools.progress.is_none());
    }

    fn work(&self, tools: &ToolState, viewing: Viewing) -> Option<String> {
        let key = || self.keys.cap(Control::of(Action::Tool(Tool::Corner)));
        let (place, stop) =
            if pointer::is_touch() { ("Place", "Break") } else { ("right-click", "left-click") };
        let mark = match (pointer::is_touch(), pointer::is_orbiting()) {
            (true, _) => "Corner".into(),
            (_, true) => "a click".into(),
            _ => key(),
        };
        let selection = tools.selection.map(|bounds| match tools.is_selection_open {
            true => format!("{}: mark the second corner with {mark}", size(bounds)),
            false => format!("{} selected", size(bounds)),
        });
        let held = tools.held.as_ref().map(|Held { title, verb, problem, .. }| match problem {
            _ if viewing != Viewing::Now => format!("{title}: go back to now to put it down"),
            Some(problem) => format!("{title}: {problem}"),
            None => format!("{title}: {place} {verb}, {stop} stops"),
        });
        held.or(selection)
    }
}
