//! Turns clicks and tools into calls, and says why one is refused.

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;

use super::{is_touch, orbit};
use crate::commands::Command;
use crate::messages::{Answer, Call, Tool};
use crate::page::{App, dom};

/// Longer than a slow click, so that one click is one voxel.
const REPEAT_AFTER_MS: u32 = 350;
const REPEAT_EVERY_MS: u32 = 160;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Button {
    Break,
    Place,
    Pick,
}

impl App {
    pub(super) fn press_button(&'static self, button: Button) {
        self.use_button(button);
        if button != Button::Pick {
            self.repeat_button(button, REPEAT_AFTER_MS);
        }
    }

    pub(super) fn release_button(&self, button: Button) {
        self.controller.repeat.borrow_mut().take_if(|(held, _)| *held == button);
    }

    fn repeat_button(&'static self, button: Button, after_ms: u32) {
        let timer = Timeout::new(after_ms, move || {
            // Repeats must not pile up while the player cannot see what they do.
            if self.controller.clicks_unanswered.get() == 0 {
                self.use_button(button);
            }
            self.repeat_button(button, REPEAT_EVERY_MS);
        });
        self.controller.repeat.replace(Some((button, timer)));
    }

    pub(super) fn use_button(&'static self, button: Button) {
        let tool = match button {
            Button::Break => Tool::Break,
            Button::Pick => Tool::Pick,
            Button::Place => Tool::Place(self.panels.hotbar.held()),
        };
        let unanswered = &self.controller.clicks_unanswered;
        unanswered.update(|count| count + 1);
        let answer = self.call(Call::Use(tool, self.sight()));
        spawn_local(async {
            match answer.await {
                Ok(Answer::Voxel(voxel)) => self.panels.hotbar.change(|hotbar| hotbar.pick(voxel)),
                Ok(_) => {}
                Err(cause) => self.panels.toast(&cause),
            }
            unanswered.update(|count| count - 1);
        });
    }

    /// Uses a tool by its button.
    pub(in crate::page) fn command(&'static self, command: Command) {
        if !self.arm(command) {
            self.command_now(command);
        }
    }

    pub(super) fn command_now(&'static self, command: Command) {
        self.disarm();
        let answer = self.call(Call::Command(command, self.panels.hotbar.held(), self.sight()));
        spawn_local(async move {
            match (answer.await, command) {
                (Err(cause), _) => self.panels.toast(&cause),
                (Ok(Answer::Nothing), Command::Undo) => self.panels.toast("Nothing to undo"),
                (Ok(Answer::Nothing), _) => self.panels.toast("Nothing to redo"),
                (Ok(_), Command::Copy) => self.panels.toast("Copied"),
                (Ok(_), _) => {}
            }
        });
    }

    /// A mouse that is on a tool's button cannot also point, so the tool waits for the next click.
    /// Returns whether it does.
    fn arm(&'static self, command: Command) -> bool {
        let prompt = match command {
            _ if !orbit::is_on() || is_touch() => return false,
            Command::Corner => "Click to mark the corner",
            Command::Replace => "Click a voxel of the sort to replace",
            Command::Paint => "Click where to paint",
            Command::Mirror => "Click where the mirror goes",
            _ => return false,
        };
        self.controller.armed.set(Some(command));
        dom::set_attribute(
            &dom::element("orbit-hint"),
            "data-prompt",
            &format!("{prompt} · Esc cancels"),
        );
        if command == Command::Mirror {
            spawn_local(self.end_mirror());
        }
        true
    }

    /// Taking a mirror away needs no place.
    async fn end_mirror(&'static self) {
        let answer = self.call(Call::Status).await;
        if matches!(answer, Ok(Answer::Report(report)) if report.tools.is_mirrored) {
            self.command_now(Command::Mirror);
        }
    }

    pub(super) fn disarm(&self) -> Option<Command> {
        dom::element("orbit-hint").remove_attribute("data-prompt").ok();
        self.controller.armed.take()
    }
}
