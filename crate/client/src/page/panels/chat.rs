//! The chat's dialog, and its latest lines over the view.

use std::cell::Cell;
use std::rc::Rc;

use cairn_room::commands::Command;
use cairn_room::views::ChatLine;
use cairn_sync::limits::CHAT_CHARS_MAX;
use gloo::timers::callback::Timeout;
use web_sys::{HtmlElement, HtmlInputElement};

use super::dialog::Dialog;
use super::list::List;
use super::rows::append_player;
use super::words;
use crate::messages::Input;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, pointer};

const RECENT_LINES_MAX: u32 = 6;
/// As long as their animation in `chat.css`.
const RECENT_MS: u32 = 12_000;
/// A reader who has scrolled further up than this is left there.
const FOLLOW_PIXELS_MAX: i32 = 40;

pub struct ChatPanel {
    outlet: Outlet,
    dialog: Dialog,
    button: HtmlElement,
    recent: HtmlElement,
    earlier: HtmlElement,
    field: HtmlInputElement,
    lines: List<ChatLine>,
    /// Earlier lines have been asked for.
    is_going_back: Cell<bool>,
    /// Opened by its key, it closes once a line is sent.
    is_brief: Cell<bool>,
    was_playing: Cell<bool>,
}

fn append_line(list: &HtmlElement, line: &ChatLine) -> HtmlElement {
    let row = dom::append(list, "p", "", "");
    append_player(&row, &line.author);
    row.append_with_str_1(" ").ok();
    dom::append(&row, "bdi", "", &line.text);
    row
}

impl ChatPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            dialog: Dialog::new("chat", outlet),
            button: dom::element("chat-button"),
            recent: dom::element("chat-recent"),
            earlier: dom::element("chat-earlier"),
            field: dom::by_id("chat-text"),
            lines: List::new("chat-log"),
            is_going_back: Cell::new(false),
            is_brief: Cell::new(false),
            was_playing: Cell::new(false),
        });
        dom::listen(&panel, &panel.earlier, "click", |it, _| it.go_back());
        dom::listen(&panel, panel.lines.element(), "scroll", |it, _| {
            if it.lines.element().scroll_top() == 0 && it.dialog.is_open() {
                it.go_back();
            }
        });
        dom::listen(&panel, &dom::element("chat-form"), "submit", |it, event| {
            event.prevent_default();
            it.send();
        });
        panel
    }

    /// `start` is typed for the player, unless they have left a message there.
    pub fn open(&self, is_brief: bool, start: &str) {
        self.is_brief.set(is_brief);
        self.was_playing.set(pointer::is_locked());
        if self.field.value().is_empty() || self.field.value().starts_with('/') {
            self.field.set_value(start);
        }
        self.dialog.open();
        self.button.class_list().remove_1("unread").ok();
        self.scroll_to_end();
    }

    pub fn show(&self, lines: Vec<ChatLine>, has_earlier: bool) {
        let log = self.lines.element();
        let (top, height) = (log.scroll_top(), log.scroll_height());
        let is_following = height - top - log.client_height() < FOLLOW_PIXELS_MAX;
        let has_grown_upward = self.lines.len() < lines.len() && self.is_going_back.take();
        self.lines.show(lines, |log, line| {
            dom::set_attribute(&append_line(log, line), "title", &words::date(line.time));
        });
        self.earlier.set_hidden(!has_earlier);
        match () {
            // The line that was being read stays where it is.
            () if has_grown_upward => log.set_scroll_top(top + log.scroll_height() - height),
            () if is_following => self.scroll_to_end(),
            () => log.set_scroll_top(top),
        }
    }

    pub fn show_said(&self, line: &ChatLine) {
        let row = append_line(&self.recent, line);
        Timeout::new(RECENT_MS, move || row.remove()).forget();
        if self.recent.child_element_count() > RECENT_LINES_MAX {
            self.recent.first_element_child().inspect(|oldest| oldest.remove());
        }
        if !line.mine && !self.dialog.is_open() {
            self.button.class_list().add_1("unread").ok();
        }
    }

    fn send(&self) {
        let text = self.field.value();
        let is_command = text.starts_with('/');
        if is_command && self.field.has_attribute("aria-invalid") {
            return drop(dom::element("command-slip").class_list().remove_1("early"));
        } else if is_command {
            self.field.set_value("");
            self.outlet.emit(Intent::Typed(text.clone()));
        } else if !text.trim().is_empty() {
            self.dialog.submit(&self.field, |text| Command::Say { text });
            self.scroll_to_end();
        }
        // Browsers give the mouse back only to a key press, so this cannot wait for the answer.
        let is_asking =
            is_command && ["/help", "/distr", " list"].iter().any(|it| text.contains(it));
        if self.is_brief.get()
            && !is_asking
            && (is_command || text.chars().count() <= CHAT_CHARS_MAX)
        {
            self.dialog.close();
            if self.was_playing.get() {
                pointer::lock();
            }
        }
    }

    fn go_back(&self) {
        if !self.earlier.hidden() && !self.is_going_back.replace(true) {
            self.outlet.send(&Input::ShowEarlierChat);
        }
    }

    fn scroll_to_end(&self) {
        self.lines.element().set_scroll_top(self.lines.element().scroll_height());
    }
}
