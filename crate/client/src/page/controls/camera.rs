//! Which camera is on: the player's eyes, with the mouse taken, or the orbit camera.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};

use super::aim::Aim;
use super::building::Building;
use super::steering::Steering;
use crate::actions::Action;
use crate::messages::Input;
use crate::orbit::Orbit;
use crate::page::outlet::{Intent, Outlet};
use crate::page::{buttons, dom, pointer};

const NO_LOCK: &str = "This browser does not let Cairn take the mouse, so the orbit camera is on.";
/// For a second or so after Esc, a browser refuses the mouse. A click counts for longer than that.
const RETRY_MS: u32 = 300;
const RETRIES_MAX: u32 = 16;

pub(super) struct Camera {
    outlet: Outlet,
    steering: Rc<Steering>,
    aim: Rc<Aim>,
    building: Rc<Building>,
    /// Whether the browser has ever given us the pointer.
    was_locked: Cell<bool>,
    retry: Cell<Option<Timeout>>,
    /// Since the last click or key.
    retries: Cell<u32>,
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
            was_locked: Cell::new(false),
            retry: Cell::new(None),
            retries: Cell::new(0),
        });
        dom::listen(&camera, &document(), "pointerlockchange", |it, _| it.follow_lock());
        for name in ["pointerlockerror", pointer::REFUSED] {
            dom::listen(&camera, &document(), name, |it, _| it.handle_refusal());
        }
        for name in ["keydown", "pointerdown"] {
            let this = camera.clone();
            dom::on_first(name, move |event| {
                // Whoever has gone on to a panel no longer wants the mouse taken.
                if dom::clicked(event, "data-control").is_some() || dom::exists("input:focus") {
                    this.retry.take();
                }
                this.retries.set(0);
            });
        }
        // A key that comes up while we are not listening would stay down for ever.
        dom::listen(&camera, &window(), "blur", |it, _| it.let_go());
        camera
    }

    /// By the player's choice, which is remembered. Whoever was playing with the mouse taken gets it back.
    pub fn switch(&self) {
        let is_on = !pointer::is_orbiting();
        self.set_orbit(is_on);
        self.outlet.emit(Intent::Settings(Box::new(move |settings| settings.is_orbiting = is_on)));
        if self.was_locked.get() {
            pointer::lock();
        }
    }

    fn handle_refusal(&self) {
        if pointer::is_orbiting() {
            return;
        }
        if !self.was_locked.get() {
            self.set_orbit(true);
            self.outlet.toast(NO_LOCK);
        } else if self.retries.replace(self.retries.get() + 1) < RETRIES_MAX {
            let again = || _ = (!dom::exists("dialog[open]")).then(pointer::lock);
            self.retry.set(Some(Timeout::new(RETRY_MS, again)));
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

    pub fn set_orbit(&self, is_on: bool) {
        dom::set_mode(pointer::ORBITING, is_on);
        buttons::show_pressed(Action::Orbit, is_on);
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
