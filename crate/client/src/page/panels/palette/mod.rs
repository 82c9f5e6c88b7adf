//! The palette, which fills the held slot of the hotbar. What it offers is `cairn_palette`'s business.

mod grid;
mod paints;
mod portrait;

use std::cell::{Cell, LazyCell};
use std::rc::Rc;

use cairn_palette::{Catalogue, in_each_material, in_each_shape};
use cairn_world::Voxel;
use wasm_bindgen::JsCast;
use web_sys::{HtmlInputElement, KeyboardEvent};

use self::grid::{Grid, voxel_of};
use self::paints::{Paints, Repaint};
use super::HotbarPanel;
use super::dialog::Dialog;
use crate::actions::{Action, Panel};
use crate::page::keys::Keys;
use crate::page::outlet::Outlet;
use crate::page::{dom, memory, pointer};

pub struct PalettePanel {
    dialog: Dialog,
    hotbar: Rc<HotbarPanel>,
    catalogue: LazyCell<Catalogue>,
    search: HtmlInputElement,
    /// Blocks, materials and shapes.
    tabs: [HtmlInputElement; 3],
    offered: Rc<Grid>,
    recent: Rc<Grid>,
    paints: Paints,
    /// What the last change of colour made. The next one takes its place among the recent.
    repainted: Cell<Option<Voxel>>,
}

impl PalettePanel {
    pub fn new(outlet: &Outlet, keys: &Rc<Keys>, hotbar: &Rc<HotbarPanel>) -> Rc<Self> {
        let panel = Rc::new(Self {
            dialog: Dialog::new("picker", outlet),
            hotbar: hotbar.clone(),
            catalogue: LazyCell::default(),
            search: dom::by_id("block-search"),
            tabs: ["tab-blocks", "tab-materials", "tab-shapes"].map(dom::by_id),
            offered: Grid::new("blocks"),
            recent: Grid::new("recent-blocks"),
            paints: Paints::new(),
            repainted: None.into(),
        });
        panel.listen(keys.clone());
        hotbar.portray_by(portrait::portray);
        panel
    }

    fn listen(self: &Rc<Self>, keys: Rc<Keys>) {
        let (dialog, this) = (self.dialog.element(), self.clone());
        self.hotbar.watch(Box::new(move || _ = this.dialog.is_open().then(|| this.show_held())));
        let this = self.clone();
        self.paints
            .listen(&(Rc::new(move |change: &dyn Fn(_) -> _| this.repaint(change)) as Repaint));
        dom::listen(self, &self.search, "input", |it, _| {
            it.tabs[0].set_checked(true);
            it.show_offer();
        });
        dom::listen(self, &dom::element("palette-tabs"), "change", |it, _| {
            it.search.set_value("");
            it.show_offer();
        });
        dom::listen(self, dialog, "click", |it, event| {
            voxel_of(event).inspect(|&voxel| it.take(voxel));
        });
        dom::listen(self, dialog, "dblclick", |it, event| _ = voxel_of(event).map(|_| it.finish()));
        dom::listen(self, &dom::element("palette-done"), "click", |it, _| it.finish());
        dom::listen(self, dialog, "keydown", move |it, event| {
            it.press(event.unchecked_ref(), &keys)
        });
        let palette = self.clone();
        self.dialog.on_close(move || palette.hotbar.lend_slots(None));
    }

    pub fn open(&self) {
        if self.dialog.is_open() {
            return;
        }
        self.search.set_value("");
        self.tabs[0].set_checked(true);
        self.repainted.set(None);
        // Not while it is open, or they would move under the pointer.
        self.recent.show(memory::recent().unwrap_or_default().voxels());
        self.hotbar.lend_slots(Some(&dom::element("palette-slots")));
        // Else the search has the focus, which on a touch screen puts a keyboard over the blocks.
        dom::element("palette-done").set_autofocus(pointer::is_touch()).ok();
        self.dialog.open();
        self.show_offer();
    }

    fn finish(&self) {
        self.dialog.close();
        pointer::lock();
    }

    fn take(&self, voxel: Voxel) {
        self.repainted.set(None);
        self.hold(voxel, false);
    }

    fn repaint(&self, change: &dyn Fn(Voxel) -> Voxel) {
        let held = self.hotbar.held();
        let voxel = change(held);
        self.hold(voxel, self.repainted.replace(Some(voxel)) == Some(held));
    }

    fn hold(&self, voxel: Voxel, was_draft: bool) {
        let (held, mut recent) = (self.hotbar.held(), memory::recent().unwrap_or_default());
        // What is pushed out of its slot can be had back.
        if was_draft {
            recent.forget(held)
        } else {
            recent.note(held)
        }
        recent.note(voxel);
        memory::set_recent(&recent);
        self.hotbar.change(|hotbar| hotbar.replace(voxel));
    }

    fn press(&self, event: &KeyboardEvent, keys: &Keys) {
        let is_chord = event.ctrl_key() || event.meta_key() || event.alt_key();
        if event.default_prevented() || event.is_composing() || is_chord {
            return;
        }
        let (text, tile) = (self.search.value(), voxel_of(event));
        let is_typing = dom::is_focused(&self.search);
        let is_recent = dom::exists("#recent-blocks :focus");
        let has_recent = text.is_empty() && self.tabs[0].checked() && self.recent.first().is_some();
        let key = event.key();
        // No name has a digit, but a colour may, and so may a state.
        let is_slot_key =
            !is_typing || !text.contains(['#', '[']) && key.bytes().all(|it| it.is_ascii_digit());
        match (&*key, keys.control(&event.code()).map(|it| it.action)) {
            ("Enter", _) if is_typing && text.trim().is_empty() => self.finish(),
            ("Enter", _) if is_typing || tile.is_some() => {
                if let Some(voxel) = tile.or(self.offered.first()) {
                    self.take(voxel);
                    self.finish();
                }
            }
            ("ArrowDown", _) if is_typing && has_recent => self.recent.focus(0),
            ("ArrowDown", _) if is_typing || is_recent => self.offered.focus(0),
            ("ArrowUp", _) if tile.is_some() && has_recent && !is_recent => self.recent.focus(0),
            ("ArrowUp", _) if tile.is_some() => drop(self.search.focus()),
            (_, Some(Action::Slot(slot))) if is_slot_key => {
                self.hotbar.change(|hotbar| hotbar.select(slot));
                is_typing.then(|| self.search.select());
            }
            (_, Some(Action::Open(Panel::Picker))) if !is_typing && !event.repeat() => {
                self.finish()
            }
            _ => return,
        }
        // Or the game would hear it too, once the palette has closed.
        event.stop_propagation();
        event.prevent_default();
    }

    fn show_offer(&self) {
        if self.tabs[0].checked() {
            self.offered.show(self.catalogue.search(&self.search.value()));
        }
        self.show_held();
        dom::element("shelf").set_scroll_top(0);
    }

    fn show_held(&self) {
        let held = self.hotbar.held();
        for (tab, offer) in self.tabs[1..].iter().zip([in_each_material, in_each_shape]) {
            tab.checked().then(|| self.offered.show(offer(held)));
        }
        self.offered.mark(held);
        self.recent.mark(held);
        self.paints.show(held);
    }
}
