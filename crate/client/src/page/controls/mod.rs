//! What the player is asking for, by any device.
//!
//! The `keyboard`, the `mouse`, `touch` and the orbit camera's `gestures` listen. They drive
//! `steering`, the `aim`, `building` and the `camera`, which talk to the world worker.

mod aim;
mod building;
mod camera;
mod gestures;
mod keyboard;
mod mouse;
mod steering;
mod touch;

use std::rc::Rc;

use cairn_sync::PeerId;
use cairn_world::physics::Look;

use self::aim::Aim;
use self::building::Building;
use self::camera::Camera;
use self::keyboard::Keyboard;
use self::steering::Steering;
use super::keys::Keys;
use super::outlet::Outlet;
use super::panels::HotbarPanel;
use crate::actions::Tool;
use crate::browser::shared::SharedLook;
use crate::scene::Lens;
use crate::settings::Settings;

pub struct Controls {
    steering: Rc<Steering>,
    aim: Rc<Aim>,
    building: Rc<Building>,
    camera: Rc<Camera>,
    keyboard: Rc<Keyboard>,
}

impl Controls {
    pub fn new(
        outlet: &Outlet,
        keys: &Rc<Keys>,
        hotbar: &Rc<HotbarPanel>,
        look: Option<SharedLook>,
    ) -> Self {
        let steering = Steering::new(outlet, look);
        let aim = Aim::new(outlet, &steering);
        let building = Building::new(outlet, &steering, &aim, hotbar);
        let camera = Camera::new(outlet, &steering, &aim, &building);
        let keyboard = Keyboard::new(outlet, keys, &steering, &building);
        mouse::listen(outlet, &steering, &building, hotbar);
        touch::listen(outlet, &steering, &building);
        gestures::listen(outlet, &steering, &aim, &building);
        Self { steering, aim, building, camera, keyboard }
    }

    /// `lens` is `None` until there is a renderer.
    pub fn set_view(&self, lens: Option<Lens>, settings: Settings) {
        self.aim.set_lens(lens);
        self.steering.set_settings(settings);
    }

    /// Follows the world worker, which has just started or has put the player somewhere.
    pub fn turn_to(&self, look: Look) {
        self.steering.set_look(look);
        self.aim.send_cursor();
    }

    pub fn use_tool_by_button(&self, tool: Tool) {
        self.building.press_tool(tool);
    }

    pub fn take_by_button(&self, id: &str) {
        self.building.press_entry(id);
    }

    pub fn start_orbiting(&self) {
        self.camera.set_orbit(true);
    }

    pub fn switch_camera(&self) {
        self.camera.switch();
    }

    pub fn follow(&self, friend: PeerId) {
        self.steering.follow(friend);
    }

    /// Whether a key is down with which the page is closed by mistake.
    pub fn may_close_by_slip(&self) -> bool {
        self.keyboard.may_close_by_slip()
    }
}
