//! Turns clicks and tools into calls, and says what came of them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_room::commands::Answer;
use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

use super::aim::Aim;
use super::steering::Steering;
use crate::actions::{Button, Tool, When};
use crate::messages::{Call, Click, Reply};
use crate::page::outlet::{Intent, Outlet};
use crate::page::panels::HotbarPanel;
use crate::page::{dom, pointer};

/// Longer than a slow click, so that one click is one voxel.
const REPEAT_AFTER_MS: u32 = 350;
const REPEAT_EVERY_MS: u32 = 160;

pub(super) struct Building {
    outlet: Outlet,
    steering: Rc<Steering>,
    aim: Rc<Aim>,
    hotbar: Rc<HotbarPanel>,
    hint: HtmlElement,
    /// The button that is down, and the timer of its next repeat.
    repeat: RefCell<Option<(Button, Timeout)>>,
    clicks_unanswered: Cell<u32>,
    /// A tool whose button was clicked, and which waits for a click in the view to say where.
    armed: Cell<Option<Tool>>,
}

impl Building {
    pub fn new(
        outlet: &Outlet,
        steering: &Rc<Steering>,
        aim: &Rc<Aim>,
        hotbar: &Rc<HotbarPanel>,
    ) -> Rc<Self> {
        let (outlet, aim, hotbar) = (outlet.clone(), aim.clone(), hotbar.clone());
        let (repeat, clicks_unanswered, armed) = Default::default();
        let hint = dom::element("prompt");
        Rc::new(Self {
            outlet,
            steering: steering.clone(),
            aim,
            hotbar,
            hint,
            repeat,
            clicks_unanswered,
            armed,
        })
    }

    pub fn press(self: &Rc<Self>, button: Button) {
        self.click(button);
        if button != Button::Pick && pointer::situation().has(When::EDITOR) {
            self.repeat(button, REPEAT_AFTER_MS);
        }
    }

    pub fn release(&self, button: Button) {
        self.repeat.borrow_mut().take_if(|(held, _)| *held == button);
    }

    pub fn release_all(&self) {
        self.repeat.take();
    }

    pub fn click(self: &Rc<Self>, button: Button) {
        self.send_click(button, false);
    }

    fn send_click(self: &Rc<Self>, button: Button, is_repeat: bool) {
        if self.steering.is_input_spent() {
            return;
        }
        if !pointer::situation().has(When::EDITOR) {
            return self.outlet.toast("This is a view link: ask for one that can build");
        }
        let click = match button {
            Button::Break => Click::Break,
            Button::Pick => Click::Pick,
            Button::Place => Click::Place(self.hotbar.held()),
        };
        self.clicks_unanswered.update(|count| count + 1);
        let (reply, this) =
            (self.outlet.call(Call::Click(click, self.aim.direction())), self.clone());
        spawn_local(async move {
            match reply.await {
                Ok(Reply::Answer(Answer::Voxel(voxel))) => {
                    this.hotbar.change(|hotbar| hotbar.pick(voxel))
                }
                // A held button sweeps past gaps, and needs no word of them.
                Ok(Reply::Missed(reason)) if !is_repeat => this.outlet.toast(&reason),
                Ok(Reply::Ended) => this.release(button),
                Ok(Reply::Sign(at, text)) => {
                    this.release(button);
                    this.outlet.emit(Intent::Sign(at, text));
                }
                Err(cause) => {
                    this.release(button);
                    this.outlet.toast(&cause);
                }
                Ok(_) => {}
            }
            this.clicks_unanswered.update(|count| count - 1);
        });
    }

    pub fn use_tool(&self, tool: Tool) {
        if self.steering.is_input_spent() {
            return;
        }
        self.disarm();
        // What was said of the last action would pass for news of this one.
        self.outlet.toast("");
        let call = Call::Tool(tool, self.hotbar.held(), self.aim.direction());
        let (answer, outlet) = (self.outlet.ask(call), self.outlet.clone());
        spawn_local(async move {
            match (answer.await, tool) {
                (Some(Answer::Flag(false)), Tool::Undo) => outlet.toast("Nothing to undo"),
                (Some(Answer::Flag(false)), _) => outlet.toast("Nothing to redo"),
                (Some(_), Tool::Copy) => outlet.toast("Copied"),
                _ => {}
            }
        });
    }

    /// A mouse that is on a tool's button cannot also point, so the tool waits for the next click.
    pub fn press_tool(self: &Rc<Self>, tool: Tool) {
        let prompt = match tool {
            _ if !pointer::is_orbiting() || pointer::is_touch() => return self.use_tool(tool),
            Tool::Corner => "Click to mark the corner",
            Tool::Replace => "Click a voxel of the sort to replace",
            Tool::Paint => "Click where to paint",
            Tool::Mirror => "Click where the mirror goes",
            _ => return self.use_tool(tool),
        };
        self.armed.set(Some(tool));
        dom::set_text(&self.hint, &format!("{prompt} · Esc cancels"));
        if tool == Tool::Mirror {
            spawn_local(self.clone().end_mirror());
        }
    }

    /// Gives the tool that was waiting for a click.
    pub fn disarm(&self) -> Option<Tool> {
        dom::set_text(&self.hint, "");
        self.armed.take()
    }

    /// Taking a mirror away needs no place.
    async fn end_mirror(self: Rc<Self>) {
        let reply = self.outlet.call(Call::Status).await;
        if matches!(reply, Ok(Reply::Report(report)) if report.tools.is_mirrored) {
            self.use_tool(Tool::Mirror);
        }
    }

    fn repeat(self: &Rc<Self>, button: Button, after_ms: u32) {
        let this = self.clone();
        let timer = Timeout::new(after_ms, move || {
            // Repeats must not pile up while the player cannot see what they do.
            if this.clicks_unanswered.get() == 0 {
                this.send_click(button, true);
            }
            this.repeat(button, REPEAT_EVERY_MS);
        });
        self.repeat.replace(Some((button, timer)));
    }
}
