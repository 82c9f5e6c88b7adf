//! The part of the Tools panel that comes later: most buttons, the fields of the tool in hand, the
//! pattern, the mask and the selection's size.

mod fields;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::IVec3;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlInputElement, KeyboardEvent};

use self::fields::Fields;
use crate::actions::{Action, Tool};
use crate::messages::{BenchCall, Call, Reply, ToolState};
use crate::page::outlet::{Intent, Outlet};
use crate::page::{buttons, dom, pointer};
use crate::toolbox::{ENTRIES, Entry, Use, setting};

pub struct ToolboxPanel {
    outlet: Outlet,
    fields: Fields,
    pattern: HtmlInputElement,
    mask: HtmlInputElement,
    sizes: [HtmlInputElement; 3],
    /// The line of each entry with its fields, in the table's order.
    stems: RefCell<Vec<String>>,
    held: Cell<Option<usize>>,
    /// Whether the panel is open, and the world worker that knows it, by its restarts.
    told: Cell<(bool, Option<u32>)>,
}

impl ToolboxPanel {
    pub fn new(outlet: &Outlet) -> Rc<Self> {
        for entry in ENTRIES {
            let Some((drawer, icon, hint)) = entry.button else { continue };
            let button =
                buttons::append_tile(&dom::element(drawer.id()), entry.id, entry.label, icon, hint);
            if matches!(entry.kind, Use::Once | Use::Nudge(_)) {
                dom::set_attribute(&button, "data-repeats", "");
            }
            dom::listen(outlet, &button, "click", |it, _| it.emit(Intent::Take(entry.id)));
        }
        let panel = Rc::new(Self {
            outlet: outlet.clone(),
            fields: Fields::new(),
            pattern: dom::by_id("tool-pattern"),
            mask: dom::by_id("tool-mask"),
            sizes: ["size-x", "size-y", "size-z"].map(dom::by_id),
            stems: RefCell::new(ENTRIES.iter().map(|it| it.line.into()).collect()),
            held: None.into(),
            told: (false, None).into(),
        });
        panel.listen();
        panel
    }

    fn listen(self: &Rc<Self>) {
        dom::listen(self, self.fields.element(), "input", |it, _| {
            if let Some(index) = it.held.get() {
                it.stems.borrow_mut()[index] = it.fields.line(&ENTRIES[index]);
                it.tune();
            }
        });
        dom::listen(self, &self.pattern, "input", |it, _| it.tune());
        dom::listen(self, &self.mask, "change", |it, _| {
            it.run(format!("//gmask {}", it.mask.value()))
        });
        dom::listen(self, &dom::element("tool-sizes"), "change", |it, _| {
            let sizes = it
                .sizes
                .iter()
                .zip(["width", "height", "depth"])
                .filter(|it| !it.0.value().is_empty());
            it.run(sizes.fold("/resize".into(), |line, (field, name)| {
                line + &setting(name, &field.value())
            }));
        });
        dom::listen(self, &dom::element("tool-build"), "click", |it, _| {
            it.held.get().inspect(|&index| it.outlet.emit(Intent::Take(ENTRIES[index].id)));
        });
        dom::listen(&self.outlet, &dom::element("tool-stop"), "click", |it, _| {
            it.emit(Intent::Act(Action::Tool(Tool::Deselect)));
        });
        // The keys are the game's again once a field is done with.
        dom::on(&dom::element("tools"), "keydown", |event| {
            let is_done =
                ["Enter", "Escape"].contains(&&*event.unchecked_ref::<KeyboardEvent>().key());
            if is_done && dom::exists("#tools input:focus") {
                event.stop_propagation();
                dom::blur();
            }
        });
    }

    pub fn show(&self, tools: &ToolState, is_open: bool, worker: u32) {
        if self.told.replace((is_open, Some(worker))) != (is_open, Some(worker)) {
            self.tune();
        }
        let held =
            tools.held.as_ref().and_then(|held| ENTRIES.iter().position(|it| it.id == held.id));
        if self.held.replace(held) != held {
            self.show_held(held);
        }
        let is_brush = tools.held.as_ref().is_some_and(|it| it.is_brush);
        dom::element("tool-build").set_hidden(is_brush);
        dom::set_mode(pointer::BRUSHING, is_brush);
        dom::set_mode(pointer::BOXED, tools.selection.or(tools.frame).is_some());
        let size = tools.selection.filter(|_| !tools.is_selection_open).map(|it| it.size());
        for (axis, field) in self.sizes.iter().enumerate() {
            field.set_disabled(size.is_none());
            show_unless_typed(
                field,
                &size.map(|it: IVec3| it[axis].to_string()).unwrap_or_default(),
            );
        }
        // One that was refused stays, to be put right.
        if tools.mask.is_some() || !self.mask.has_attribute("aria-invalid") {
            show_unless_typed(&self.mask, tools.mask.as_deref().unwrap_or_default());
        }
    }

    fn show_held(&self, held: Option<usize>) {
        let entry = held.map(|index| &ENTRIES[index]);
        dom::element("tool-held").set_hidden(entry.is_none());
        dom::for_each("#tool-buttons [data-control]", &|button| {
            let is_held = button.get_attribute("data-control").as_deref() == entry.map(|it| it.id);
            _ = if is_held {
                button.set_attribute("aria-pressed", "true")
            } else {
                button.remove_attribute("aria-pressed")
            };
        });
        held.inspect(|&index| self.fields.show(&ENTRIES[index], &self.stems.borrow()[index]));
    }

    fn tune(&self) {
        let pattern = Some(self.pattern.value())
            .filter(|it| !it.trim().is_empty())
            .map(|it| setting("voxel", &it));
        let stem = |(entry, stem): (&Entry, &String)| {
            (
                entry.id.into(),
                [stem, pattern.as_deref().filter(|_| entry.takes("voxel")).unwrap_or("")].concat(),
            )
        };
        let stems = ENTRIES.iter().zip(&*self.stems.borrow()).map(stem).collect();
        drop(
            self.outlet
                .call(Call::Bench(BenchCall::Tune { stems, has_handles: self.told.get().0 }, None)),
        );
    }

    fn run(&self, line: String) {
        let (mask, outlet) =
            (line.starts_with("//gmask").then(|| self.mask.clone()), self.outlet.clone());
        let reply = self.outlet.call(Call::Bench(BenchCall::Type(line), None));
        spawn_local(async move {
            let reply: Result<Reply, _> = reply.await;
            mask.inspect(|it| drop(it.toggle_attribute_with_force("aria-invalid", reply.is_err())));
            outlet.toast(&reply.err().unwrap_or_default());
        });
    }
}

fn show_unless_typed(field: &HtmlInputElement, text: &str) {
    if !dom::is_focused(field) && field.value() != text {
        field.set_value(text);
    }
}
