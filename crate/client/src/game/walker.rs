//! Moves the player: by their keys a physics step at a time, by the orbit camera, or straight to a
//! place.

use cairn_room::TimeOfDay;
use cairn_room::commands::Stance;
use cairn_sync::{Arrival, Now, Peer, PeerId};
use cairn_world::physics::{
    Body, Controls, EYE_HEIGHT, Look, STEP_SECONDS, is_blocked, lift_clear,
};
use cairn_world::ray::{self, Hit};
use cairn_world::{Bounds, Voxel, World, WorldPos, contact, spawn};
use glam::{DVec2, DVec3, IVec3};

use super::chase;
use super::orbiter::{Eye, Orbiter};
use super::sight::REACH;
use crate::messages::{Place, Start, ToolState};
use crate::orbit::Orbit;
use crate::scene::{Behind, Lens, View};
use crate::sound::{Footfalls, Sound};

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
    is_behind: bool,
    /// A friend, and once known the feet and the look that are behind them.
    following: Option<(PeerId, Option<(DVec3, Look)>)>,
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
    footfalls: Footfalls,
    sound: Option<Sound>,
}

/// So that a newcomer's first click does something.
fn ready_to_build(world: &World, body: &Body, look: Look) -> Look {
    spawn::within_reach(world, body, look, REACH - 2.0)
}

impl Walker {
    pub fn new(start: Start, world: &World, now: Now) -> Self {
        let (body, look) = match start {
            Start::Newcomer => {
                let body = spawn::at_origin(world);
                (body, ready_to_build(world, &body, Look { yaw: 0.0, pitch: -0.1 }))
            }
            Start::Returning(place) | Start::Reloaded(place) => {
                (Body::new(place.feet, place.is_flying), place.look)
            }
        };
        Self {
            body,
            controls: Controls { look, ..Controls::default() },
            lens: None,
            orbiter: None,
            is_behind: false,
            following: None,
            hovering: None,
            is_jump_owed: false,
            is_moving: true,
            is_settled: false,
            is_turned: true,
            stepped_ms: now.ms as f64,
            footfalls: Footfalls::default(),
            sound: None,
        }
    }

    pub fn place(&self) -> Place {
        Place { feet: self.body.feet, look: self.controls.look, is_flying: self.body.is_flying }
    }

    pub fn stance(&self) -> Stance {
        Stance { feet: self.body.feet.into(), look: self.controls.look, ..Stance::default() }
    }

    pub fn eye(&self) -> DVec3 {
        self.body.eye()
    }

    /// Whether a voxel at a place would be in the player. A camera has no body.
    pub fn is_hit_by(&self, world: &World, at: WorldPos, voxel: Voxel) -> bool {
        match self.orbiter {
            Some(_) => at == WorldPos::containing(self.eye()),
            None => self.body.is_hit_by(world, at, voxel),
        }
    }

    /// Whether the key is held with which a click builds against a door, and does not open it.
    pub fn is_sneaking(&self) -> bool {
        self.controls.down
    }

    /// The direction that tools aim in: through the cursor, or else the crosshair.
    pub fn aim(&self) -> Look {
        self.orbiter.map_or(self.controls.look, |orbiter| orbiter.aim(self.camera()))
    }

    /// The orbit camera reaches whatever it shows, and an arm only so far.
    pub fn cast(&self, world: &World, aim: Look, reach: f64) -> Option<Hit> {
        match self.orbiter {
            Some(orbiter) => orbiter.cast(world, self.camera(), aim),
            None => ray::cast(world, self.aim_origin(world, aim), aim.direction(), reach),
        }
    }

    /// Where the line through the crosshair starts.
    pub fn aim_origin(&self, world: &World, aim: Look) -> DVec3 {
        if self.is_seen_from_behind() {
            chase::shoulder(world, self.eye(), aim)
        } else {
            self.eye()
        }
    }

    pub fn toggle_behind(&mut self) {
        self.is_behind ^= true;
    }

    pub fn following(&self) -> Option<PeerId> {
        self.following.map(|(friend, _)| friend)
    }

    pub fn follow(&mut self, friend: Option<PeerId>, world: &World) {
        if self.following.take().is_some() {
            self.go_to(self.body.feet, None, world);
        }
        self.following = friend.map(|friend| (friend, None));
    }

    /// Notes where the friend whom we follow is now.
    pub fn track(&mut self, peer: &Peer) {
        let Some(friend) = self.following() else { return };
        // Two who followed each other would back away for ever.
        let Some((_, them)) = peer.others().find(|(id, it)| *id == friend && !it.is_following)
        else {
            return self.follow(None, peer.world());
        };
        let goal = chase::behind(peer.world(), them.feet.into(), them.look);
        self.is_moving |= goal != (self.body.feet, self.controls.look);
        (self.following, self.is_settled) = (Some((friend, Some(goal))), true);
    }

    fn is_seen_from_behind(&self) -> bool {
        self.is_behind && self.orbiter.is_none() && self.following.is_none()
    }

    /// How far off the orbit camera's pivot is, if that is on.
    pub fn orbit_distance(&self) -> Option<f64> {
        self.orbiter.map(|orbiter| orbiter.rig().distance)
    }

    /// `None` until there is a renderer.
    pub fn view(
        &self,
        world: &World,
        target: Option<WorldPos>,
        (tools, ghost_shift): (&ToolState, IVec3),
        colour: u32,
        time: TimeOfDay,
    ) -> Option<View> {
        let (Eye { look, lens, .. }, &ToolState { selection, frame, .. }) = (self.camera(), tools);
        let eye = self.aim_origin(world, look);
        let behind = self.is_seen_from_behind().then(|| Behind {
            distance: chase::distance(world, eye, look),
            to_feet: self.body.feet - eye,
            colour,
        });
        let pivot = self.orbiter.map(|orbiter| orbiter.rig().pivot);
        let camera = eye - look.direction() * behind.map_or(0.0, |it| it.distance);
        let liquid =
            contact::liquid(world, WorldPos::containing(camera)).filter(|_| pivot.is_none());
        let (lens, liquid) = (lens?, liquid.map(|it| it.rgb()));
        let target = target.map(|at| contact::around(world, at));
        Some(View {
            eye,
            look,
            pivot,
            behind,
            target,
            selection,
            frame,
            ghost_shift,
            lens,
            time,
            liquid,
        })
    }

    /// For a newcomer whom the world has only now reached, and who has not looked around.
    pub fn get_ready_to_build(&mut self, world: &World) {
        self.put(self.body, Some(ready_to_build(world, &self.body, self.controls.look)), world);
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

    pub fn poll_sound(&mut self) -> Option<Sound> {
        self.sound.take()
    }

    pub fn set_lens(&mut self, lens: Lens) {
        self.lens = Some(lens);
    }

    pub fn set_controls(&mut self, controls: Controls, world: &World) {
        // The page says when the player has had enough. Until then it only echoes our look.
        if self.following.is_some() {
            return;
        }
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
    pub fn step(&mut self, world: Option<&World>, arrival: Arrival, passes_doors: bool, now: Now) {
        self.stepped_ms = self.stepped_ms.max(now.ms as f64 - CATCH_UP_MS_MAX);
        while self.stepped_ms + STEP_MS <= now.ms as f64 {
            self.stepped_ms += STEP_MS;
            let up = self.controls.up | std::mem::take(&mut self.is_jump_owed);
            let (before, Controls { walk, look, .. }) = (self.body, self.controls);
            match (self.orbiter, world) {
                (_, Some(world)) if let Some((_, Some(goal))) = self.following => {
                    let (feet, turned) = chase::ease((before.feet, look), goal);
                    self.put(Body::new(feet, true), (turned != look).then_some(turned), world);
                }
                (Some(_), _) if walk != DVec2::ZERO => self.swing(|it| it.slide(walk, look)),
                (None, Some(world)) => {
                    self.body.step(world, &Controls { up, passes_doors, ..self.controls });
                    // Nobody walks or falls into what has not come. A flight can leave it again.
                    let around = Bounds::point(WorldPos::containing(self.body.feet)).grow(1);
                    if !self.body.is_flying && arrival.lacks(around) {
                        self.body = Body::new(before.feet, false);
                    }
                    self.sound = self.footfalls.step(&before, &self.body, world).or(self.sound);
                }
                _ => {}
            }
            self.is_moving = self.body.eye() != before.eye();
        }
    }

    pub fn pause_ms(&self, now: Now) -> u64 {
        let to_next_step = (self.stepped_ms + STEP_MS - now.ms as f64).ceil().max(0.0) as u64;
        if self.is_moving { to_next_step } else { IDLE_MS }
    }

    /// Puts the player at a place, or clear above it, flying if there is no floor.
    pub fn go_to(&mut self, feet: DVec3, look: Option<Look>, world: &World) {
        (self.is_settled, self.following) = (true, None);
        self.appear_at(feet, look, world);
    }

    /// The same, for a player who has not chosen it.
    pub fn appear_at(&mut self, feet: DVec3, look: Option<Look>, world: &World) {
        let feet = lift_clear(world, feet);
        let has_floor = is_blocked(world, feet - DVec3::Y * 0.01);
        self.put(Body::new(feet, !has_floor), look, world);
    }

    /// Takes the player to where a box is in view.
    pub fn look_at(&mut self, bounds: Bounds, shown: &World, present: &World) {
        let (feet, look) = spawn::overlooking(shown, bounds);
        self.go_to(feet, Some(look), present);
    }

    /// Goes to another player by choice.
    pub fn visit(&mut self, friend: PeerId, peer: &Peer) {
        (self.is_settled, self.following) = (true, None);
        self.go_beside(friend, true, peer);
    }

    pub fn go_beside(&mut self, friend: PeerId, should_turn: bool, peer: &Peer) {
        let crowd: Vec<DVec3> = peer.others().map(|(_, other)| other.feet.into()).collect();
        if let Some((_, them)) = peer.others().find(|&(id, _)| id == friend) {
            let (body, look) = spawn::beside(peer.world(), them.feet.into(), them.look, &crowd);
            let look = ready_to_build(peer.world(), &body, look);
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
