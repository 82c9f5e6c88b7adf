//! Where tools aim: at the crosshair, or with the orbit camera through the cursor.

use std::cell::Cell;
use std::rc::Rc;

use cairn_world::physics::Look;
use glam::DVec2;
use gloo::utils::window;
use web_sys::HtmlElement;

use super::steering::Steering;
use crate::messages::Input;
use crate::orbit::{self, Orbit};
use crate::page::outlet::Outlet;
use crate::page::{dom, pointer};
use crate::scene::Lens;

pub(super) struct Aim {
    outlet: Outlet,
    steering: Rc<Steering>,
    stage: HtmlElement,
    crosshair: HtmlElement,
    lens: Cell<Option<Lens>>,
    /// As [`orbit`] measures it.
    cursor: Cell<DVec2>,
}

impl Aim {
    pub fn new(outlet: &Outlet, steering: &Rc<Steering>) -> Rc<Self> {
        let aim = Rc::new(Self {
            outlet: outlet.clone(),
            steering: steering.clone(),
            stage: dom::element("stage"),
            crosshair: dom::element("crosshair"),
            lens: Cell::default(),
            cursor: Cell::default(),
        });
        dom::listen(&aim, &window(), "resize", |aim, _| {
            pointer::is_orbiting().then(|| aim.point_at_middle());
        });
        aim
    }

    pub fn set_lens(&self, lens: Option<Lens>) {
        self.lens.set(lens);
    }

    pub fn direction(&self) -> Look {
        let (look, lens) =
            (self.steering.look(), self.lens.get().filter(|_| pointer::is_orbiting()));
        lens.map_or(look, |lens| orbit::through(look, lens, self.cursor.get()))
    }

    pub fn point_at(&self, pixels: DVec2) {
        self.cursor.set(self.in_view(pixels - self.half_view()));
        // A finger leaves no cursor behind, so there the crosshair stands in for one.
        let style = self.crosshair.style();
        style.set_property("--left", &format!("{}px", pixels.x)).ok();
        style.set_property("--top", &format!("{}px", pixels.y)).ok();
        self.send_cursor();
    }

    pub fn point_at_middle(&self) {
        self.point_at(self.half_view());
    }

    /// Tells the world worker, which may be a new one, where the cursor is.
    pub fn send_cursor(&self) {
        if pointer::is_orbiting() {
            self.outlet.send(&Input::Orbit(Orbit::Point(self.cursor.get())));
        }
    }

    /// From pixels to the right and down, to what [`orbit`] measures in.
    pub fn in_view(&self, pixels: DVec2) -> DVec2 {
        DVec2::new(pixels.x, -pixels.y) / self.half_view().y
    }

    fn half_view(&self) -> DVec2 {
        let size = [self.stage.client_width(), self.stage.client_height()].map(f64::from);
        DVec2::from(size).max(DVec2::ONE) / 2.0
    }
}
