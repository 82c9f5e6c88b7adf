//! The hotbar and its colour picker.

use std::cell::Cell;
use std::rc::Rc;

use cairn_world::{Kind, Voxel};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, KeyboardEvent};

use super::dialog::Dialog;
use crate::actions::{Action, Control, Panel};
use crate::hotbar::{Hotbar, SLOTS};
use crate::page::keys::Keys;
use crate::page::outlet::Outlet;
use crate::page::{buttons, dom, memory, pointer};

const KINDS: [(Kind, &str); 3] =
    [(Kind::Matte, "matte"), (Kind::Glass, "glass"), (Kind::Glowing, "glowing")];

/// Ten hues, from light to dark.
#[rustfmt::skip]
const PALETTE: [u32; 40] = [
    0xffffff, 0xf0e6d2, 0xf7b2a3, 0xffd3a1, 0xfff0a8, 0xc5e8a5, 0xa6e8d8, 0xa8dcf5, 0xcbbcf5, 0xf9c2dd,
    0xc4c8cf, 0xd4b483, 0xf07860, 0xffa94d, 0xffc866, 0x7fc25a, 0x4cc7b0, 0x5ea8ec, 0x9b82e8, 0xee82b5,
    0x8d9199, 0x9a6b3f, 0xc8553d, 0xe07b24, 0xf2c14e, 0x3f8f5b, 0x1f948a, 0x3d6fb4, 0x6c4fc0, 0xc2478a,
    0x2b2e36, 0x5a3d26, 0x7d2a22, 0x94470f, 0x9c7a1e, 0x24573a, 0x125a59, 0x223f73, 0x3e2b78, 0x772553,
];

pub struct HotbarPanel {
    hotbar: Cell<Hotbar>,
    was_held_at_press: Cell<bool>,
    slots: [HtmlElement; SLOTS],
    swatches: [HtmlElement; PALETTE.len()],
    picker: Dialog,
    kinds: [HtmlInputElement; KINDS.len()],
    colour: HtmlInputElement,
}

impl HotbarPanel {
    pub fn new(outlet: &Outlet, keys: &Rc<Keys>) -> Rc<Self> {
        let slots = std::array::from_fn(|index| {
            let slot = dom::append(&dom::element("slots"), "button", "slot", "");
            buttons::append_key(&slot, Control::of(Action::Slot(index)));
            dom::set_attribute(&slot, "data-repeats", "");
            dom::append(&slot, "span", "cube", "");
            slot
        });
        let swatches = PALETTE.map(|rgb| {
            let swatch = dom::append(&dom::element("swatches"), "button", "swatch", "");
            dom::set_attribute(&swatch, "type", "button");
            dom::set_attribute(&swatch, "aria-label", &dom::hex(rgb));
            dom::set_colour(&swatch, rgb);
            swatch
        });
        let panel = Rc::new(Self {
            hotbar: Cell::new(memory::hotbar().unwrap_or_default()),
            was_held_at_press: Cell::new(false),
            slots,
            swatches,
            picker: Dialog::new("picker", outlet),
            kinds: KINDS.map(|(_, name)| dom::by_id(&format!("kind-{name}"))),
            colour: dom::by_id("colour"),
        });
        panel.listen(keys.clone());
        panel.show();
        panel
    }

    fn listen(self: &Rc<Self>, keys: Rc<Keys>) {
        dom::listen(self, &window(), "storage", |it, _| {
            it.hotbar.set(it.latest());
            it.show();
        });
        for (index, slot) in self.slots.iter().enumerate() {
            // At the press, since a second finger makes no click while the first one walks.
            dom::listen(self, slot, "pointerdown", move |it, _| {
                it.was_held_at_press.set(it.hotbar.get().selected() == index);
                it.change(|hotbar| hotbar.select(index));
            });
            dom::listen(self, slot, "click", move |it, _| match it.was_held_at_press.take() {
                true => it.open_picker(),
                false => it.change(|hotbar| hotbar.select(index)),
            });
        }
        for (swatch, rgb) in self.swatches.iter().zip(PALETTE) {
            dom::listen(self, swatch, "click", move |it, _| it.recolour(rgb));
        }
        for (input, (kind, _)) in self.kinds.iter().zip(KINDS) {
            dom::listen(self, input, "change", move |it, _| {
                it.change(|hotbar| hotbar.replace(Voxel::new(kind, hotbar.held().rgb())));
            });
        }
        dom::listen(self, &self.colour, "input", |it, _| {
            dom::colour_in(&it.colour).inspect(|&rgb| it.recolour(rgb));
        });
        dom::listen(self, &dom::element("picker-button"), "click", |it, _| it.open_picker());

        dom::on(self.picker.element(), "submit", |_| pointer::lock());
        dom::listen(&self.picker, self.picker.element(), "keydown", move |picker, event| {
            let key: &KeyboardEvent = event.unchecked_ref();
            if keys.control(&key.code()).is_some_and(|it| it.action == Action::Open(Panel::Picker))
                && !key.repeat()
            {
                // Or the game would hear it too, and open the picker again.
                event.stop_propagation();
                picker.close();
                pointer::lock();
            }
        });
    }

    pub fn held(&self) -> Voxel {
        self.hotbar.get().held()
    }

    pub fn change(&self, change: impl FnOnce(&mut Hotbar)) {
        let mut hotbar = self.latest();
        change(&mut hotbar);
        self.hotbar.set(hotbar);
        memory::set_hotbar(&hotbar);
        self.show();
    }

    pub fn open_picker(&self) {
        self.picker.open();
    }

    /// Tabs share the slots, and each holds its own.
    fn latest(&self) -> Hotbar {
        let ours = self.hotbar.get();
        memory::hotbar().map_or(ours, |stored| ours.with_slots_of(stored))
    }

    fn recolour(&self, rgb: u32) {
        self.change(|hotbar| {
            hotbar.replace(Voxel::new(hotbar.held().kind().unwrap_or(Kind::Matte), rgb))
        });
    }

    fn show(&self) {
        let hotbar = self.hotbar.get();
        for (index, (slot, voxel)) in self.slots.iter().zip(hotbar.slots()).enumerate() {
            let (_, kind) =
                KINDS.into_iter().find(|&(kind, _)| voxel.kind() == Some(kind)).unwrap_or(KINDS[0]);
            let is_held = index == hotbar.selected();
            dom::set_colour(slot, voxel.rgb());
            dom::set_attribute(slot, "data-kind", kind);
            dom::set_attribute(slot, "aria-pressed", &is_held.to_string());
            dom::set_attribute(
                slot,
                "aria-label",
                &format!("Slot {}: {kind} {}", index + 1, dom::hex(voxel.rgb())),
            );
        }
        for (input, (kind, _)) in self.kinds.iter().zip(KINDS) {
            input.set_checked(hotbar.held().kind().unwrap_or(Kind::Matte) == kind);
        }
        let rgb = hotbar.held().rgb();
        for (swatch, own) in self.swatches.iter().zip(PALETTE) {
            dom::set_attribute(swatch, "aria-pressed", &(own == rgb).to_string());
        }
        dom::set_colour(self.picker.element(), rgb);
        self.colour.set_value(&dom::hex(rgb));
    }
}
