//! Tells a click from a drag and a pinch, for a mouse and for fingers alike.

use glam::DVec2;

use crate::View;

/// How many points a press may wander, and still be a click.
const SLIP_MAX: f64 = 6.0;

/// The pointers that are down on the map.
#[derive(Default)]
pub struct Gesture {
    /// By their ids, with where each has last moved the map from.
    pointers: Vec<(i32, DVec2)>,
    is_click: bool,
}

impl Gesture {
    /// A pointer has gone down.
    pub fn handle_press(&mut self, id: i32, point: DVec2) {
        self.pointers.retain(|it| it.0 != id);
        self.is_click = self.pointers.is_empty();
        self.pointers.push((id, point));
    }

    /// One pointer drags, and two also zoom.
    pub fn handle_move(&mut self, id: i32, point: DVec2, view: &mut View) {
        let Some(index) = self.pointers.iter().position(|it| it.0 == id) else { return };
        let from = self.pointers[index].1;
        self.is_click &= from.distance(point) <= SLIP_MAX;
        if self.is_click {
            return;
        }
        self.pointers[index].1 = point;
        match self.pointers.iter().find(|it| it.0 != id) {
            None => view.drag(point - from),
            Some(&(_, other)) => {
                view.drag((point - from) / 2.0);
                let factor = point.distance(other).max(1.0) / from.distance(other).max(1.0);
                view.zoom(factor, point.midpoint(other));
            }
        }
    }

    /// A pointer has gone up, or been lost. Gives where it was if it has stayed there, alone.
    pub fn handle_release(&mut self, id: i32) -> Option<DVec2> {
        let index = self.pointers.iter().position(|it| it.0 == id)?;
        Some(self.pointers.remove(index).1).filter(|_| self.is_click)
    }
}
