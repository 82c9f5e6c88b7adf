//! Turns clicks, drags and tools into calls, and says what came of them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_room::commands::Answer;
use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

use super::aim::Aim;
use super::steering::Steering;
use crate::actions::{Action, Button, Control, Tool, When};
use crate::messages::{BenchCall, Call, Click, Reply};
use crate::page::outlet::{Intent, Outlet};
use crate::page::panels::HotbarPanel;
use crate::page::{dom, pointer};

/// Longer than a slow click, so that one click is one voxel.
const REPEAT_AFTER_MS: u32 = 350;
const REPEAT_EVERY_MS: u32 = 160;
const DRAG_EVERY_MS: u32 = 30;

pub(super) struct Building {
    outlet: Outlet,
    steering: Rc<Steering>,
    aim: Rc<Aim>,
    hotbar: Rc<HotbarPanel>,
    hint: HtmlElement,
    /// The button that is down, and the timer of its next repeat.
    repeat: RefCell<Option<(Button, Option<Timeout>)>>,
    /// Whether that button has hold of a handle, or makes a stroke.
    is_dragging: Cell<bool>,
    clicks_unanswered: Cell<u32>,
    /// A tool whose button was clicked, and which waits for a click in the view to say where.
    armed: Cell<Option<Tool>>,
}

/// A mouse that is on a button cannot also point.
fn is_off_the_view() -> bool {
    pointer::is_orbiting() && !pointer::is_touch()
}

impl Building {
    pub fn new(
        outlet: &Outlet,
        steering: &Rc<Steering>,
        aim: &Rc<Aim>,
        hotbar: &Rc<HotbarPanel>,
    ) -> Rc<Self> {
        let (outlet, aim, hotbar) = (outlet.clone(), aim.clone(), hotbar.clone());
        let (repeat, is_dragging, clicks_unanswered, armed) = Default::default();
        let (steering, hint) = (steering.clone(), dom::element("prompt"));
        Rc::new(Self {
            outlet,
            steering,
            aim,
            hotbar,
            hint,
            repeat,
            is_dragging,
            clicks_unanswered,
            armed,
        })
    }

    pub fn press(self: &Rc<Self>, button: Button) {
        self.release_all();
        self.click(button);
        if button != Button::Pick && pointer::situation().has(When::EDITOR) {
            self.repeat(button, REPEAT_AFTER_MS);
        }
    }

    /// For a drag with the orbit camera: asks whether it is for a handle or a brush. It is the
    /// camera's once this no longer [has the button](Self::has_button).
    pub fn grab(self: &Rc<Self>, button: Button, is_finger: bool) {
        if self.armed.get().is_none() {
            let (takes_handle, strokes) =
                (button == Button::Break, is_finger || button == Button::Place);
            self.repeat.replace(Some((button, None)));
            self.send(self.aimed(BenchCall::Grab { takes_handle, strokes }), button, false);
        }
    }

    pub fn has_button(&self) -> bool {
        self.repeat.borrow().is_some()
    }

    pub fn release(&self, button: Button) {
        if self.repeat.borrow().as_ref().is_some_and(|(held, _)| *held == button) {
            self.release_all();
        }
    }

    pub fn release_all(&self) {
        self.repeat.take();
        self.is_dragging.take().then(|| self.let_go());
    }

    pub fn click(self: &Rc<Self>, button: Button) {
        self.send_click(button, false);
    }

    fn aimed(&self, call: BenchCall) -> Call {
        Call::Bench(call, Some((self.hotbar.held(), self.aim.direction())))
    }

    /// A drag ends where the button came up, and not where the last repeat was.
    fn let_go(&self) {
        for it in [BenchCall::Drag, BenchCall::LetGo] {
            drop(self.outlet.call(self.aimed(it)));
        }
    }

    fn send_click(self: &Rc<Self>, button: Button, is_repeat: bool) {
        if self.steering.is_input_spent() {
            return;
        }
        if !pointer::situation().has(When::EDITOR) {
            return self.outlet.toast("This is a view link: ask for one that can build");
        }
        let click = match button {
            _ if self.is_dragging.get() => {
                return self.send(self.aimed(BenchCall::Drag), button, true);
            }
            Button::Break => Click::Break,
            Button::Pick => Click::Pick,
            Button::Place => Click::Place(self.hotbar.held()),
        };
        self.send(Call::Click(click, self.aim.direction()), button, is_repeat);
    }

    fn send(self: &Rc<Self>, call: Call, button: Button, is_repeat: bool) {
        self.clicks_unanswered.update(|count| count + 1);
        let is_grab = matches!(call, Call::Bench(BenchCall::Grab { .. }, _));
        let (reply, this) = (self.outlet.call(call), self.clone());
        spawn_local(async move {
            match reply.await {
                Ok(Reply::Answer(Answer::Voxel(voxel))) => {
                    this.hotbar.change(|hotbar| hotbar.pick(voxel))
                }
                // A held button sweeps past gaps, and needs no word of them.
                Ok(Reply::Missed(reason)) if !is_repeat => this.outlet.toast(&reason),
                Ok(Reply::Grabbed) if this.has_button() => {
                    this.is_dragging.set(true);
                    this.repeat(button, DRAG_EVERY_MS);
                }
                Ok(Reply::Grabbed) => this.let_go(),
                Ok(Reply::Ended) => this.release(button),
                Ok(Reply::Sign(at, text)) => {
                    this.release(button);
                    this.outlet.emit(Intent::Sign(at, text));
                }
                // The rest of a refused drag must not go to the camera.
                Err(cause) if is_grab || this.is_dragging.take() => {
                    this.repeat.borrow_mut().iter_mut().for_each(|it| it.1 = None);
                    this.outlet.toast(&cause);
                }
                Err(cause) => {
                    this.release(button);
                    this.outlet.toast(&cause);
                }
                Ok(_) => _ = is_grab.then(|| this.release(button)),
            }
            this.clicks_unanswered.update(|count| count - 1);
        });
    }

    pub fn use_tool(&self, tool: Tool) {
        match tool.is_taken() {
            true => self.take(Control::of(Action::Tool(tool)).id, true),
            false => {
                self.ask(Call::Tool(tool, self.hotbar.held(), self.aim.direction()), Some(tool))
            }
        }
    }

    /// For the button of one of the [toolbox](crate::toolbox).
    pub fn press_entry(&self, id: &str) {
        self.take(id, !is_off_the_view());
    }

    /// A tool that needs a place, and has no preview, waits for the next click.
    pub fn press_tool(self: &Rc<Self>, tool: Tool) {
        let prompt = match tool {
            _ if tool.is_taken() => return self.press_entry(Control::of(Action::Tool(tool)).id),
            _ if !is_off_the_view() => return self.use_tool(tool),
            Tool::Corner => "Click to mark the corner",
            Tool::Mirror if !dom::is_mode(pointer::MIRRORED) => "Click where the mirror goes",
            _ => return self.use_tool(tool),
        };
        self.armed.set(Some(tool));
        dom::set_text(&self.hint, &format!("{prompt} · Esc cancels"));
    }

    /// Gives the tool that was waiting for a click.
    pub fn disarm(&self) -> Option<Tool> {
        dom::set_text(&self.hint, "");
        self.armed.take()
    }

    fn take(&self, id: &str, is_pointing: bool) {
        self.outlet.emit(Intent::LoadExtras);
        self.ask(self.aimed(BenchCall::Take { id: id.into(), is_pointing }), None);
    }

    fn ask(&self, call: Call, tool: Option<Tool>) {
        if self.steering.is_input_spent() {
            return;
        }
        self.disarm();
        // What was said of the last action would pass for news of this one.
        self.outlet.toast("");
        let (answer, outlet) = (self.outlet.ask(call), self.outlet.clone());
        spawn_local(async move {
            match (answer.await, tool) {
                (Some(Answer::Flag(false)), Some(Tool::Undo)) => outlet.toast("Nothing to undo"),
                (Some(Answer::Flag(false)), Some(Tool::Redo)) => outlet.toast("Nothing to redo"),
                (Some(Answer::Flag(false)), _) => {
                    outlet.toast("Nothing is built there, so the clipboard is kept")
                }
                (Some(Answer::Text(text)), _) if text.starts_with("Nothing") => outlet.toast(&text),
                (Some(_), Some(Tool::Copy)) => outlet.toast("Copied"),
                _ => {}
            }
        });
    }

    fn repeat(self: &Rc<Self>, button: Button, after_ms: u32) {
        let this = self.clone();
        let timer = Timeout::new(after_ms, move || {
            // Repeats must not pile up while the player cannot see what they do.
            if this.clicks_unanswered.get() == 0 {
                this.send_click(button, true);
            }
            this.repeat(
                button,
                if this.is_dragging.get() { DRAG_EVERY_MS } else { REPEAT_EVERY_MS },
            );
        });
        self.repeat.replace(Some((button, Some(timer))));
    }
}
