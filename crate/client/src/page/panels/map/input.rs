//! The map's mouse, fingers, keys and buttons.

use std::cell::RefCell;
use std::rc::Rc;

use cairn_map::Gesture;
use glam::DVec2;
use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::MapPanel;
use crate::page::dom;

const KEY_STEP_POINTS: f64 = 40.0;
/// How far a wheel turns to halve the scale, in points.
const WHEEL_POINTS: f64 = 240.0;
const WHEEL_LINE_POINTS: f64 = 36.0;

fn point_of(event: &Event) -> DVec2 {
    let event: &MouseEvent = event.unchecked_ref();
    DVec2::new(event.offset_x().into(), event.offset_y().into())
}

fn id_of(event: &Event) -> i32 {
    event.unchecked_ref::<PointerEvent>().pointer_id()
}

pub fn listen(panel: &Rc<MapPanel>) {
    let (canvas, owner) =
        (panel.easel.canvas(), (panel.clone(), Rc::<RefCell<Gesture>>::default()));
    dom::listen(&owner, canvas, "pointerdown", |(panel, gesture), event| {
        if event.unchecked_ref::<MouseEvent>().button() == 0 {
            panel.easel.canvas().set_pointer_capture(id_of(event)).ok();
            gesture.borrow_mut().handle_press(id_of(event), point_of(event));
        }
    });
    dom::listen(&owner, canvas, "pointermove", |(panel, gesture), event| {
        panel.steer(|view| gesture.borrow_mut().handle_move(id_of(event), point_of(event), view));
        panel.tell_place(point_of(event));
    });
    dom::listen(&owner, canvas, "pointerup", |(panel, gesture), event| {
        gesture.borrow_mut().handle_release(id_of(event)).inspect(|&point| panel.go(point));
    });
    dom::listen(&owner, canvas, "lostpointercapture", |(_, gesture), event| {
        gesture.borrow_mut().handle_release(id_of(event));
    });
    // Or a tap's click would land on whatever the closing map has uncovered.
    dom::on(canvas, "touchend", Event::prevent_default);
    dom::listen(panel, canvas, "wheel", |panel, event| {
        event.prevent_default();
        let wheel: &WheelEvent = event.unchecked_ref();
        let points =
            wheel.delta_y() * if wheel.delta_mode() == 0 { 1.0 } else { WHEEL_LINE_POINTS };
        // A touchpad's pinch comes as small turns with Ctrl.
        let turns = points / WHEEL_POINTS * if wheel.ctrl_key() { 4.0 } else { 1.0 };
        panel.steer(|view| view.zoom((-turns.clamp(-1.0, 1.0)).exp2(), point_of(event)));
    });
    dom::listen(panel, panel.dialog.element(), "click", |panel, event| {
        dom::clicked(event, "data-key").map(|key| press(panel, &key));
    });
    dom::listen(panel, panel.dialog.element(), "keydown", |panel, event| {
        let key: &KeyboardEvent = event.unchecked_ref();
        let is_for_button = key.key() == "Enter" && !dom::is_focused(panel.easel.canvas());
        if !(is_for_button || key.ctrl_key() || key.meta_key() || key.alt_key())
            && (press(panel, &key.key()) || press(panel, &key.code()))
        {
            event.prevent_default();
            event.stop_propagation();
        }
    });
}

/// Does what a key stands for, by its name or its code. Returns whether that is anything.
fn press(panel: &Rc<MapPanel>, key: &str) -> bool {
    let middle = panel.easel.size() / 2.0;
    let pan = |toward: DVec2| panel.steer(|view| view.drag(-toward * KEY_STEP_POINTS));
    match key {
        "ArrowUp" | "KeyW" => pan(DVec2::NEG_Y),
        "ArrowDown" | "KeyS" => pan(DVec2::Y),
        "ArrowLeft" | "KeyA" => pan(DVec2::NEG_X),
        "ArrowRight" | "KeyD" => pan(DVec2::X),
        "+" | "=" => panel.steer(|view| view.zoom(2.0, middle)),
        "-" => panel.steer(|view| view.zoom(0.5, middle)),
        "Home" => panel.show_us(),
        "End" => panel.show_all(),
        "Enter" => panel.go(middle),
        "F8" => panel.save(),
        _ => return false,
    }
    panel.tell_place(middle);
    true
}
