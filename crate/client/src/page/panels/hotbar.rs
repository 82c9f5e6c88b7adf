//! The hotbar, and the line that names what has just been taken in hand.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_world::{Kind, Voxel};
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use web_sys::{Element, HtmlElement};

use crate::actions::{Action, Control, Panel};
use crate::hotbar::{Hotbar, SLOTS};
use crate::messages::Input;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{buttons, dom, memory};

pub const KINDS: [(Kind, &str); 3] =
    [(Kind::Matte, "matte"), (Kind::Glass, "glass"), (Kind::Glowing, "glowing")];

/// How long the name of what is held stays up.
const NAME_MS: u32 = 2000;

/// Draws a voxel in an element, and gives its name.
pub type Portrayer = fn(&HtmlElement, Voxel) -> String;

pub struct HotbarPanel {
    outlet: Outlet,
    hotbar: Cell<Hotbar>,
    was_held_at_press: Cell<bool>,
    slots: [HtmlElement; SLOTS],
    /// What each slot shows, and its name.
    shown: RefCell<[(Voxel, String); SLOTS]>,
    portray: Cell<Portrayer>,
    watcher: RefCell<Option<Box<dyn Fn()>>>,
    name: HtmlElement,
    name_timer: Cell<Option<Timeout>>,
}

/// Has the style sheet draw a cube of a voxel's kind and colour.
pub fn swatch(element: &HtmlElement, voxel: Voxel) -> String {
    let kind = voxel.glow().map_or(voxel.kind(), |_| Some(Kind::Glowing));
    let (_, kind) = KINDS.into_iter().find(|it| kind == Some(it.0)).unwrap_or(KINDS[0]);
    dom::set_colour(element, voxel.rgb());
    dom::set_attribute(element, "data-kind", if voxel.is_solid() { kind } else { "air" });
    match voxel.block() {
        _ if !voxel.is_solid() => "air".into(),
        Some(block) => [block.material.name(), " ", block.shape.name()].concat(),
        None => [kind, " ", &dom::hex(voxel.rgb())].concat(),
    }
}

impl HotbarPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        let slots = std::array::from_fn(|index| {
            let slot = dom::append(&dom::element("slots"), "button", "slot", "");
            buttons::append_key(&slot, Control::of(Action::Slot(index)));
            dom::set_attribute(&slot, "data-repeats", "");
            dom::append(&slot, "span", "cube", "");
            slot
        });
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            hotbar: Cell::new(memory::hotbar().unwrap_or_default()),
            was_held_at_press: Cell::new(false),
            slots,
            shown: RefCell::default(),
            portray: Cell::new(swatch),
            watcher: None.into(),
            name: dom::element("held-name"),
            name_timer: None.into(),
        });
        panel.listen(outlet);
        panel.show();
        panel
    }

    fn listen(self: &Rc<Self>, outlet: &Outlet) {
        let open_palette = |outlet: &Outlet| outlet.emit(Intent::Act(Action::Open(Panel::Picker)));
        dom::listen(self, &window(), "storage", |it, _| it.set(it.latest()));
        for (index, slot) in self.slots.iter().enumerate() {
            // At the press, since a second finger makes no click while the first one walks.
            dom::listen(self, slot, "pointerdown", move |it, _| {
                it.was_held_at_press.set(it.hotbar.get().selected() == index);
                it.change(|hotbar| hotbar.select(index));
            });
            let outlet = outlet.clone();
            dom::listen(self, slot, "click", move |it, _| match it.was_held_at_press.take() {
                true => open_palette(&outlet),
                false => it.change(|hotbar| hotbar.select(index)),
            });
        }
        dom::listen(outlet, &dom::element("picker-button"), "click", move |it, _| open_palette(it));
    }

    pub fn held(&self) -> Voxel {
        self.hotbar.get().held()
    }

    pub fn change(&self, change: impl FnOnce(&mut Hotbar)) {
        let mut hotbar = self.latest();
        change(&mut hotbar);
        memory::set_hotbar(&hotbar);
        self.set(hotbar);
    }

    /// Calls this after each change, in place of the watcher before.
    pub fn watch(&self, watcher: Box<dyn Fn()>) {
        self.watcher.replace(Some(watcher));
    }

    /// The slots are a [`swatch`] each until then.
    pub fn portray_by(&self, portray: Portrayer) {
        self.portray.set(portray);
        self.shown.take();
        self.show();
    }

    /// Puts the slots in a dialog, since nothing outside that can be pressed, or with `None` back.
    pub fn lend_slots(&self, to: Option<&Element>) {
        to.unwrap_or(&dom::element("hotbar")).prepend_with_node_1(&dom::element("slots")).ok();
    }

    /// Tabs share the slots, and each holds its own.
    fn latest(&self) -> Hotbar {
        let ours = self.hotbar.get();
        memory::hotbar().map_or(ours, |stored| ours.with_slots_of(stored))
    }

    fn set(&self, hotbar: Hotbar) {
        let before = self.hotbar.replace(hotbar);
        if before == hotbar {
            return;
        }
        self.show();
        if before.held() != hotbar.held() {
            self.outlet.send(&Input::Hold(hotbar.held()));
            let name = self.name.clone();
            name.set_hidden(false);
            self.name_timer.set(Some(Timeout::new(NAME_MS, move || name.set_hidden(true))));
        }
        self.watcher.borrow().iter().for_each(|watcher| watcher());
    }

    fn show(&self) {
        let (hotbar, mut shown) = (self.hotbar.get(), self.shown.borrow_mut());
        for (index, (slot, voxel)) in self.slots.iter().zip(hotbar.slots()).enumerate() {
            if shown[index].0 != voxel || shown[index].1.is_empty() {
                let name = self.portray.get()(slot, voxel);
                dom::set_attribute(slot, "aria-label", &format!("Slot {}: {name}", index + 1));
                dom::set_attribute(slot, "title", &name);
                shown[index] = (voxel, name);
            }
            dom::set_attribute(slot, "aria-pressed", &(index == hotbar.selected()).to_string());
        }
        dom::set_text(&self.name, &shown[hotbar.selected()].1);
    }
}
