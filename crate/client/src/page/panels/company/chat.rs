//! The chat's dialog, and its latest lines over the view.

use std::cell::Cell;

use cairn_sync::limits::CHAT_CHARS_MAX;
use gloo::timers::callback::Timeout;
use web_sys::{HtmlElement, HtmlInputElement};

use super::{List, append_person, dialog};
use crate::page::panels::date;
use crate::page::{App, controls, dom};
use crate::room::{Line, RoomCall};

const RECENT_LINES_MAX: u32 = 6;
/// As long as their animation in `company.css`.
const RECENT_MS: u32 = 12_000;
/// A reader who has scrolled further up than this is left there.
const FOLLOW_PIXELS_MAX: i32 = 40;

#[derive(Default)]
pub struct ChatPanel {
    lines: List<Line>,
    /// Opened by its key, it closes once a line is sent.
    is_brief: Cell<bool>,
    was_playing: Cell<bool>,
}

fn append_line(list: &HtmlElement, line: &Line) -> HtmlElement {
    let row = dom::append(list, "p", "", "");
    append_person(&row, &line.author);
    row.append_with_str_1(" ").ok();
    dom::append(&row, "bdi", "", &line.text);
    row
}

fn scroll_to_end() {
    let log = dom::element("chat-log");
    log.set_scroll_top(log.scroll_height());
}

impl ChatPanel {
    pub fn handle_opened(&self, is_by_key: bool, was_playing: bool) {
        self.is_brief.set(is_by_key);
        self.was_playing.set(was_playing);
        dom::element("chat-button").class_list().remove_1("unread").ok();
        scroll_to_end();
    }

    pub fn show(&self, lines: Vec<Line>) {
        let log = dom::element("chat-log");
        let top = log.scroll_top();
        let is_following = log.scroll_height() - top - log.client_height() < FOLLOW_PIXELS_MAX;
        self.lines.show("chat-log", lines, |log, line| {
            dom::set_attribute(&append_line(log, line), "title", &date(line.unix_ms));
        });
        if is_following { scroll_to_end() } else { log.set_scroll_top(top) }
    }
}

impl App {
    pub(super) fn start_chat(&'static self) {
        dom::on(&dom::element("chat-form"), "submit", |event| {
            event.prevent_default();
            let text = dom::by_id::<HtmlInputElement>("chat-text").value();
            if !text.trim().is_empty() {
                self.submit("chat", RoomCall::Say);
                scroll_to_end();
            }
            // Browsers give the mouse back only to a key press, so this cannot wait for the answer.
            let chat = &self.panels.company.chat;
            if chat.is_brief.get() && text.chars().count() <= CHAT_CHARS_MAX {
                dialog("chat").close();
                if chat.was_playing.get() {
                    controls::lock_pointer();
                }
            }
        });
    }

    pub(in crate::page) fn show_said(&self, line: &Line) {
        let recent = dom::element("chat-recent");
        let row = append_line(&recent, line);
        Timeout::new(RECENT_MS, move || row.remove()).forget();
        if recent.child_element_count() > RECENT_LINES_MAX {
            recent.first_element_child().inspect(|oldest| oldest.remove());
        }
        if !line.is_ours && !dialog("chat").open() {
            dom::element("chat-button").class_list().add_1("unread").ok();
        }
    }
}
