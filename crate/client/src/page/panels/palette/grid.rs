//! Voxels to choose from. Only those in view have pictures, and the arrows move among them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cairn_palette::label;
use cairn_world::Voxel;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    Element, Event, HtmlElement, IntersectionObserver, IntersectionObserverEntry, KeyboardEvent,
};

use super::portrait;
use crate::page::dom;

const VOXEL: &str = "data-voxel";

pub struct Grid {
    element: HtmlElement,
    tiles: RefCell<Vec<(Voxel, HtmlElement)>>,
    /// The one tile that Tab stops at.
    current: Cell<usize>,
    marked: RefCell<Option<HtmlElement>>,
    observer: IntersectionObserver,
}

fn read(number: Option<String>) -> Option<Voxel> {
    number?.parse::<u32>().ok()?.try_into().ok()
}

/// Of the tile that an event is on.
pub fn voxel_of(event: &Event) -> Option<Voxel> {
    read(dom::clicked(event, VOXEL))
}

fn draw_those_in_view(entries: Array) {
    for entry in entries.iter().map(IntersectionObserverEntry::unchecked_from_js) {
        let tile: Element = entry.target();
        match read(tile.get_attribute(VOXEL)).filter(|_| entry.is_intersecting()) {
            Some(voxel) => drop(portrait::portray(tile.unchecked_ref(), voxel)),
            None => portrait::erase(&tile),
        }
    }
}

impl Grid {
    pub fn new(id: &str) -> Rc<Self> {
        let draw = Closure::<dyn Fn(Array)>::new(draw_those_in_view).into_js_value();
        let grid = Rc::new(Self {
            element: dom::element(id),
            tiles: RefCell::default(),
            current: Cell::new(0),
            marked: None.into(),
            observer: IntersectionObserver::new(draw.unchecked_ref()).expect("it is a function"),
        });
        dom::listen(&grid, &grid.element, "keydown", |it, event| it.press(event.unchecked_ref()));
        grid
    }

    pub fn first(&self) -> Option<Voxel> {
        self.tiles.borrow().first().map(|it| it.0)
    }

    /// The focus keeps its place.
    pub fn show(&self, voxels: Vec<Voxel>) {
        if self.tiles.borrow().iter().map(|it| &it.0).eq(&voxels) {
            return;
        }
        let focused = self.focused();
        self.observer.disconnect();
        self.element.set_text_content(None);
        self.tiles.replace(voxels.into_iter().map(|it| (it, self.append(it))).collect());
        self.make_current(0);
        focused.inspect(|&index| self.focus(index));
    }

    /// Marks the one that is held, if it is here.
    pub fn mark(&self, held: Voxel) {
        let tile = self.tiles.borrow().iter().find(|it| it.0 == held).map(|it| it.1.clone());
        let before = self.marked.replace(tile.clone());
        before.inspect(|it| dom::set_attribute(it, "aria-pressed", "false"));
        tile.inspect(|it| dom::set_attribute(it, "aria-pressed", "true"));
    }

    pub fn focus(&self, index: usize) {
        self.make_current(index).inspect(|tile| drop(tile.focus()));
    }

    fn append(&self, voxel: Voxel) -> HtmlElement {
        let (tile, name) = (dom::append(&self.element, "button", "block", ""), label(voxel));
        let number = voxel.bits().to_string();
        let attributes = [
            (VOXEL, &*number),
            ("aria-label", &name),
            ("title", &name),
            ("tabindex", "-1"),
            ("data-repeats", ""),
        ];
        attributes.into_iter().for_each(|(name, value)| dom::set_attribute(&tile, name, value));
        self.observer.observe(&tile);
        tile
    }

    fn make_current(&self, index: usize) -> Option<HtmlElement> {
        let tiles = self.tiles.borrow();
        let (_, tile) = tiles.get(index)?;
        tiles.get(self.current.replace(index)).inspect(|it| it.1.set_tab_index(-1));
        tile.set_tab_index(0);
        Some(tile.clone())
    }

    fn focused(&self) -> Option<usize> {
        let focused = gloo::utils::document().active_element()?;
        self.tiles.borrow().iter().position(|it| *it.1 == focused)
    }

    /// Up from the first row is left to whoever listens further out.
    fn press(&self, event: &KeyboardEvent) {
        let Some(index) = self.focused() else { return };
        let (columns, last) = {
            let tiles = self.tiles.borrow();
            let top = tiles[0].1.offset_top();
            (tiles.iter().take_while(|it| it.1.offset_top() == top).count(), tiles.len() - 1)
        };
        let next = match &*event.key() {
            "ArrowLeft" => index.saturating_sub(1),
            "ArrowRight" => index + 1,
            "ArrowUp" if index >= columns => index - columns,
            "ArrowDown" if index / columns < last / columns => index + columns,
            "PageUp" => index.saturating_sub(4 * columns),
            "PageDown" => index + 4 * columns,
            "Home" => 0,
            "End" => last,
            _ => return,
        };
        event.prevent_default();
        self.focus(next.min(last));
    }
}
