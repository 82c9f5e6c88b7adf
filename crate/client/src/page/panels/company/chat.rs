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
    count: Cell<usize>,
    /// Earlier lines have been asked for.
    is_going_back: Cell<bool>,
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

    pub fn show(&self, lines: Vec<Line>, has_earlier: bool) {
        let log = dom::element("chat-log");
        let (top, height) = (log.scroll_top(), log.scroll_height());
        let is_following = height - top - log.client_height() < FOLLOW_PIXELS_MAX;
        let has_grown_upward =
            self.count.replace(lines.len()) < lines.len() && self.is_going_back.take();
        self.lines.show("chat-log", lines, |log, line| {
            dom::set_attribute(&append_line(log, line), "title", &date(line.unix_ms));
        });
        dom::element("chat-earlier").set_hidden(!has_earlier);
        match () {
            // The line that was being read stays where it is.
            () if has_grown_upward => log.set_scroll_top(top + log.scroll_height() - height),
            () if is_following => scroll_to_end(),
            () => log.set_scroll_top(top),
        }
    }
}

impl App {
    pub(super) fn start_chat(&'static self) {
        let go_back = || {
            let is_asked = || self.panels.company.chat.is_going_back.replace(true);
            if !dom::element("chat-earlier").hidden() && !is_asked() {
                self.ask("chat", RoomCall::ShowEarlierChat, drop);
            }
        };
        dom::on(&dom::element("chat-earlier"), "click", move |_| go_back());
        dom::on(&dom::element("chat-log"), "scroll", move |_| {
            if dom::element("chat-log").scroll_top() == 0 && dialog("chat").open() {
                go_back();
            }
        });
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
