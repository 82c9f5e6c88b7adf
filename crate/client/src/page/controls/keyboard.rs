//! Looks keys up in the table of controls, unless they belong to whatever has the focus.

use std::cell::Cell;
use std::rc::Rc;

use gloo::utils::{body, document, window};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, HtmlInputElement, HtmlSelectElement, KeyboardEvent};

use super::building::Building;
use super::steering::Steering;
use crate::actions::{Action, Control, Panel, Shortcut, Tool, Way, When};
use crate::page::keys::Keys;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, pointer};

pub(super) struct Keyboard {
    outlet: Outlet,
    keys: Rc<Keys>,
    steering: Rc<Steering>,
    building: Rc<Building>,
    /// Whether Ctrl went down in the midst of play.
    is_ctrl_held: Cell<bool>,
}

fn field_type(target: &EventTarget) -> Option<String> {
    target.dyn_ref::<HtmlInputElement>().map(HtmlInputElement::type_)
}

/// Whether a control that has the focus, and is not for typing in, has a use for a key.
fn takes(target: &EventTarget, code: &str) -> bool {
    let is_list = target.has_type::<HtmlSelectElement>();
    // Shift may be for Tab.
    ["Space", "Enter", "NumpadEnter", "Shift"].iter().any(|name| code.starts_with(name))
        || ["Arrow", "Page", "Home", "End"].iter().any(|name| code.starts_with(name))
            && (is_list || field_type(target).is_some())
        || code.starts_with("Key") && is_list
}

impl Keyboard {
    pub fn new(
        outlet: &Outlet,
        keys: &Rc<Keys>,
        steering: &Rc<Steering>,
        building: &Rc<Building>,
    ) -> Rc<Self> {
        let keyboard = Rc::new(Self {
            outlet: outlet.clone(),
            keys: keys.clone(),
            steering: steering.clone(),
            building: building.clone(),
            is_ctrl_held: Cell::new(false),
        });
        dom::listen(&keyboard, &document(), "keydown", |it, event| it.press(event.unchecked_ref()));
        dom::listen(&keyboard, &document(), "keyup", |it, event| it.release(event.unchecked_ref()));
        dom::listen(&keyboard, &window(), "focus", |it, _| it.is_ctrl_held.set(false));
        keyboard
    }

    /// In Minecraft, Ctrl and W is how one runs.
    pub fn may_close_by_slip(&self) -> bool {
        self.is_ctrl_held.get()
    }

    fn release(&self, event: &KeyboardEvent) {
        self.is_ctrl_held.update(|is_held| is_held && event.ctrl_key());
        if let Some(Action::Move(way)) = self.keys.control(&event.code()).map(|it| it.action) {
            self.steering.release(way);
        }
    }

    fn press(&self, event: &KeyboardEvent) {
        // A dialog that has just closed keeps the focus until the next frame.
        let target = event.target().filter(|_| !dom::exists("dialog:not([open]) :focus"));
        let (target, code) = (target.unwrap_or_else(|| body().into()), event.code());
        let is_typing = field_type(&target)
            .is_some_and(|it| it == "text" || it == "number" && !code.starts_with("Key"));
        if is_typing || dom::exists("dialog[open]") || event.alt_key() {
            return;
        }
        let is_playing =
            pointer::is_locked() || pointer::is_orbiting() && dom::exists("#stage:hover");
        self.is_ctrl_held.set(event.ctrl_key() && (is_playing || self.steering.is_moving()));
        let is_chord = event.ctrl_key() || event.meta_key();
        let is_running = event.ctrl_key() && self.steering.is_moving();
        let is_taken = !pointer::is_locked() && target != body().into() && takes(&target, &code);
        // A keyboard works on a touch screen too.
        let situation = pointer::situation() | When::KEYS;
        let control = self.keys.control(&code).filter(|it| situation.has(it.needs));
        let shortcut = Shortcut::find(&event.key(), &code).filter(|it| {
            is_chord && situation.has(When::EDITOR) && (is_playing || !it.is_for_text_too)
        });
        match (shortcut, control) {
            (Some(_), _) if event.repeat() => {}
            (Some(Shortcut { tool: Tool::Undo, .. }), _) if event.shift_key() => {
                self.building.use_tool(Tool::Redo)
            }
            (Some(shortcut), _) => self.building.use_tool(shortcut.tool),
            // It would move the focus to a field, and the next keys would type there.
            _ if code == "Tab" && pointer::is_locked() => {}
            _ if code == "Tab" => return self.steering.release(Way::Down),
            _ if code == "Escape" => {
                return if self.building.disarm().is_none() {
                    self.outlet.emit(Intent::CloseSide)
                };
            }
            // One who runs with Ctrl goes on moving, and gets no dialog of the browser's.
            (_, Some(&Control { action: Action::Move(way), .. }))
                if !is_taken && (!is_chord || is_playing && !event.meta_key()) =>
            {
                self.steering.press(way, event.time_stamp())
            }
            (_, Some(control)) if (!is_chord || is_running) && !is_taken => {
                if !event.repeat() || control.repeats() {
                    self.act(control, &code);
                }
            }
            // One of ours that has no use just now. F5 would reload.
            (_, None)
                if !is_chord && code.starts_with('F') && self.keys.control(&code).is_some() => {}
            _ => return,
        }
        event.prevent_default();
    }

    fn act(&self, control: &Control, code: &str) {
        match control.action {
            _ if control.needs_tools_open(code) && !dom::exists("body:not(.bare) #tools.open") => {
                let key = self.keys.cap(Control::of(Action::Open(Panel::Tools)));
                let key = if key.is_empty() { key } else { format!(" Press {key} to open it.") };
                self.outlet.toast(&format!(
                    "The key for {} works while Tools is open.{key}",
                    control.label
                ));
            }
            Action::Tool(tool) => self.building.use_tool(tool),
            Action::Open(Panel::Chat) => self.outlet.emit(Intent::Chat("")),
            action => self.outlet.emit(Intent::Act(action)),
        }
    }
}
