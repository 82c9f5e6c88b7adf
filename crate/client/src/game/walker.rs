//! Moves the player: by their keys a physics step at a time, by the orbit camera, or straight to a
//! place.

use cairn_room::commands::Stance;
use cairn_sync::{Now, Peer, PeerId};
use cairn_world::physics::{Body, Controls, EYE_HEIGHT, Look, STEP_SECONDS, lift_clear};
use cairn_world::ray::{self, Hit};
use cairn_world::{Bounds, World, WorldPos, spawn};
use glam::{DVec2, DVec3};

use super::orbiter::{Eye, Orbiter};
use crate::messages::{Place, Start, ToolState};
use crate::orbit::Orbit;
use crate::scene::{Lens, View};

const STEP_MS: f64 = STEP_SECONDS * 1000.0;
/// After a longer stall, the rest of the time is let go.
const CATCH_UP_MS_MAX: f64 = 250.0;
/// Between turns when nothing moves. The protocol's timers need no more.
const IDLE_MS: u64 = 50;

pub(super) struct Walker {
    body: Body,
    controls: Controls,
    /// `None` until there is a renderer.
    lens: Option<Lens>,
    /// `Some` while the orbit camera is on.
    orbiter: Option<Orbiter>,
    /// While the past is shown: whether the player was flying before.
    hovering: Option<bool>,
    /// A jump that was pressed and let go between two steps.
    is_jump_owed: bool,
    is_moving: bool,
    /// Whether the player has chosen where to be, by moving or by building.
    is_settled: bool,
    /// The page has yet to hear that the player was turned.
    is_turned: bool,
    stepped_ms: f64,
}

impl Walker {
    pub fn new(start: Start, world: &World, now: Now) -> Self {
        let (body, look) = match start {
            Start::Newcomer => (spawn::at_origin(world), Look { yaw: 0.0, pitch: -0.1 }),
            Start::Returning(place) | Start::Reloaded(place) => {
                (Body::new(place.feet, place.is_flying), place.look)
            }
        };
        Self {
            body,
            controls: Controls { look, ..Controls::default() },
            lens: None,
            orbiter: None,
            hovering: None,
            is_jump_owed: false,
            is_moving: true,
            is_settled: false,
            is_turned: true,
            stepped_ms: now.ms as f64,
        }
    }

    pub fn place(&self) -> Place {
        Place { feet: self.body.feet, look: self.controls.look, is_flying: self.body.is_flying }
    }

    pub fn stance(&self) -> Stance {
        Stance { feet: self.body.feet.into(), look: self.controls.look }
    }

    pub fn eye(&self) -> DVec3 {
        self.body.eye()
    }

    /// The voxels that the player takes up. A camera has no body.
    pub fn bounds(&self) -> Bounds {
        match self.orbiter {
            Some(_) => Bounds::point(WorldPos::containing(self.eye())),
            None => self.body.bounds(),
        }
    }

    /// The direction that tools aim in: through the cursor, or else the crosshair.
    pub fn aim(&self) -> Look {
        self.orbiter.map_or(self.controls.look, |orbiter| orbiter.aim(self.camera()))
    }

    /// The orbit camera reaches whatever it shows, and an arm only so far.
    pub fn cast(&self, world: &World, aim: Look, reach: f64) -> Option<Hit> {
        match self.orbiter {
            Some(orbiter) => orbiter.cast(world, self.camera(), aim),
            None => ray::cast(world, self.eye(), aim.direction(), reach),
        }
    }

    /// How far off the orbit camera's pivot is, if that is on.
    pub fn orbit_distance(&self) -> Option<f64> {
        self.orbiter.map(|orbiter| orbiter.rig().distance)
    }

    /// `None` until there is a renderer.
    pub fn view(&self, target: Option<WorldPos>, tools: &ToolState) -> Option<View> {
        let (Eye { at: eye, look, lens }, ToolState { selection, paste, .. }) =
            (self.camera(), *tools);
        let pivot = self.orbiter.map(|orbiter| orbiter.rig().pivot);
        Some(View { eye, look, pivot, target, selection, paste, lens: lens? })
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn settle(&mut self) {
        self.is_settled = true;
    }

    pub fn poll_turned(&mut self) -> Option<Look> {
        std::mem::take(&mut self.is_turned).then_some(self.controls.look)
    }

    pub fn set_lens(&mut self, lens: Lens) {
        self.lens = Some(lens);
    }

    pub fn set_controls(&mut self, controls: Controls, world: &World) {
        self.is_jump_owed |= controls.up && !self.controls.up;
        if controls.walk != DVec2::ZERO || controls.up || controls.down {
            (self.is_settled, self.is_moving) = (true, true);
        }
        let before = self.camera();
        self.controls = controls;
        if controls.look != before.look {
            self.swing(|orbiter| orbiter.focus(world, before));
        }
    }

    pub fn toggle_flight(&mut self) {
        self.body = Body::new(self.body.feet, !self.body.is_flying);
        // Flight starts with a small rise, so that it shows.
        (self.is_settled, self.is_jump_owed, self.is_moving) = (true, self.body.is_flying, true);
    }

    /// In the past, the floor that the player stands on may not have been there.
    pub fn hover(&mut self, is_in_the_past: bool) {
        if is_in_the_past && self.hovering.is_none() {
            self.hovering = Some(std::mem::replace(&mut self.body.is_flying, true));
        } else if let Some(was_flying) = self.hovering.take_if(|_| !is_in_the_past) {
            self.body.is_flying &= was_flying;
        }
    }

    pub fn orbit(&mut self, news: Orbit, world: &World) {
        let eye = self.camera();
        match (news, &mut self.orbiter) {
            (Orbit::Point(cursor), Some(orbiter)) => orbiter.point_at(cursor),
            (Orbit::Point(cursor), None) => self.orbiter = Some(Orbiter::new(cursor, world, eye)),
            (Orbit::Pan(drag), _) => self.swing(|orbiter| orbiter.pan(drag, eye)),
            (Orbit::Zoom(factor), _) => self.swing(|orbiter| orbiter.zoom(factor, world, eye)),
            (Orbit::End, _) => (self.orbiter, self.is_moving) = (None, true),
        }
    }

    /// Runs the physics steps that are due. With no world that is fit to stand on, the body waits.
    pub fn step(&mut self, world: Option<&World>, now: Now) {
        self.stepped_ms = self.stepped_ms.max(now.ms as f64 - CATCH_UP_MS_MAX);
        while self.stepped_ms + STEP_MS <= now.ms as f64 {
            self.stepped_ms += STEP_MS;
            let up = self.controls.up | std::mem::take(&mut self.is_jump_owed);
            let (before, Controls { walk, look, .. }) = (self.body.feet, self.controls);
            match (self.orbiter, world) {
                (Some(_), _) if walk != DVec2::ZERO => self.swing(|it| it.slide(walk, look)),
                (None, Some(world)) => self.body.step(world, &Controls { up, ..self.controls }),
                _ => {}
            }
            self.is_moving = self.body.feet != before;
        }
    }

    pub fn pause_ms(&self, now: Now) -> u64 {
        let to_next_step = (self.stepped_ms + STEP_MS - now.ms as f64).ceil().max(0.0) as u64;
        if self.is_moving { to_next_step } else { IDLE_MS }
    }

    /// Puts the player at a place, or clear above it, flying if there is no floor.
    pub fn go_to(&mut self, feet: DVec3, look: Option<Look>, world: &World) {
        let feet = lift_clear(world, feet);
        let has_floor = world.get(WorldPos::containing(feet - DVec3::Y * 0.01)).is_solid();
        self.is_settled = true;
        self.put(Body::new(feet, !has_floor), look, world);
    }

    /// Takes the player to where a box is in view.
    pub fn look_at(&mut self, bounds: Bounds, shown: &World, present: &World) {
        let (feet, look) = spawn::overlooking(shown, bounds);
        self.go_to(feet, Some(look), present);
    }

    /// Goes to another player by choice.
    pub fn visit(&mut self, friend: PeerId, peer: &Peer) {
        self.is_settled = true;
        self.go_beside(friend, true, peer);
    }

    pub fn go_beside(&mut self, friend: PeerId, should_turn: bool, peer: &Peer) {
        let crowd: Vec<DVec3> = peer.others().map(|(_, other)| other.feet.into()).collect();
        if let Some((_, them)) = peer.others().find(|&(id, _)| id == friend) {
            let (body, look) = spawn::beside(peer.world(), them.feet.into(), them.look, &crowd);
            self.put(body, should_turn.then_some(look), peer.world());
        }
    }

    fn put(&mut self, body: Body, look: Option<Look>, world: &World) {
        (self.body, self.is_moving) = (body, true);
        if let Some(look) = look {
            (self.controls.look, self.is_turned) = (look, true);
        }
        self.orbiter = self.orbiter.map(|orbiter| orbiter.moved_to(self.camera(), world));
    }

    fn camera(&self) -> Eye {
        Eye { at: self.eye(), look: self.controls.look, lens: self.lens }
    }

    /// Moves the orbit camera, if it is on, and the player with it. They will be flying when it is
    /// turned off.
    fn swing(&mut self, change: impl FnOnce(&mut Orbiter)) {
        if let Some(orbiter) = &mut self.orbiter {
            change(orbiter);
            let eye = orbiter.rig().eye(self.controls.look);
            (self.body, self.is_settled) = (Body::new(eye - DVec3::Y * EYE_HEIGHT, true), true);
        }
    }
}
