//! Which camera is on: the player's eyes, with the mouse taken, or the orbit camera.

use std::cell::Cell;
use std::rc::Rc;

use gloo::utils::{document, window};
use web_sys::HtmlElement;

use super::aim::Aim;
use super::building::Building;
use super::steering::Steering;
use crate::messages::Input;
use crate::orbit::Orbit;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{dom, pointer};

const NO_LOCK: &str = "This browser does not let Cairn take the mouse, so the orbit camera is on.";

pub(super) struct Camera {
    outlet: Outlet,
    steering: Rc<Steering>,
    aim: Rc<Aim>,
    building: Rc<Building>,
    button: HtmlElement,
    /// Whether the browser has ever given us the pointer.
    was_locked: Cell<bool>,
}

impl Camera {
    pub fn new(
        outlet: &Outlet,
        steering: &Rc<Steering>,
        aim: &Rc<Aim>,
        building: &Rc<Building>,
    ) -> Rc<Self> {
        let camera = Rc::new(Self {
            outlet: outlet.clone(),
            steering: steering.clone(),
            aim: aim.clone(),
            building: building.clone(),
            button: dom::element("orbit-button"),
            was_locked: Cell::new(false),
        });
        dom::listen(&camera, &camera.button, "click", |it, _| {
            it.set_orbit(!pointer::is_orbiting())
        });
        dom::listen(&camera, &document(), "pointerlockchange", |it, _| it.follow_lock());
        dom::listen(&camera, &document(), pointer::REFUSED, |it, _| {
            // A browser that gives the pointer still refuses it for a moment after Esc.
            if !it.was_locked.get() && !pointer::is_orbiting() {
                it.set_orbit(true);
                it.outlet.toast(NO_LOCK);
            }
        });
        // A key that comes up while we are not listening would stay down for ever.
        dom::listen(&camera, &window(), "blur", |it, _| it.let_go());
        camera
    }

    /// Changes camera by key. Whoever was playing with the mouse taken gets it back.
    pub fn switch(&self) {
        self.set_orbit(!pointer::is_orbiting());
        if self.was_locked.get() {
            pointer::lock();
        }
    }

    fn follow_lock(&self) {
        self.outlet.emit(Intent::Playing(pointer::is_locked()));
        match pointer::is_locked() {
            true => {
                self.was_locked.set(true);
                dom::blur();
            }
            false => self.let_go(),
        }
    }

    fn set_orbit(&self, is_on: bool) {
        dom::set_mode(pointer::ORBITING, is_on);
        dom::set_attribute(&self.button, "aria-pressed", &is_on.to_string());
        self.building.disarm();
        self.let_go();
        self.outlet.emit(Intent::Playing(is_on));
        if is_on {
            pointer::unlock();
            self.aim.point_at_middle();
        } else {
            self.outlet.send(&Input::Orbit(Orbit::End));
        }
    }

    fn let_go(&self) {
        self.building.release_all();
        self.steering.release_all();
    }
}
