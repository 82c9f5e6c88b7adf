//! A bot's avatar. It has no body: it neither falls nor collides.

use std::f32::consts::TAU;

use cairn_room::Participant;
use cairn_room::commands::Stance;
use cairn_sync::{Peer, Pointing, Presence, bot_name, is_bot_name};
use cairn_world::physics::{EYE_HEIGHT, Look, PITCH_MAX};
use cairn_world::{WorldPos, spawn};

use super::now;
use crate::Error;

pub(crate) struct Avatar(Presence);

impl Avatar {
    pub(super) fn new(peer: &Peer, name: &str, colour: u32) -> Self {
        Self(Presence {
            player: peer.player(),
            since_unix_ms: now().unix_ms,
            name: bot_name(name),
            colour,
            feet: spawn::at_origin(peer.world()).feet.into(),
            look: Look::default(),
            is_arriving: true,
            is_following: false,
            pointing: Pointing::default(),
        })
    }

    pub(super) fn introduce(&self, me: &mut Participant) {
        // By a device link it is somebody else, who keeps their name.
        if me.peer.player() == me.peer.device() {
            me.set_player_name(&self.0.name, self.0.colour, now());
        }
    }

    /// Once the world is here, a newcomer goes beside a person, or else to the origin.
    pub(super) fn show(&mut self, peer: &mut Peer) {
        let Self(shown) = self;
        if shown.is_arriving && peer.is_complete() {
            let others = || peer.others().map(|(.., other)| other);
            let crowd: Vec<_> = others().map(|other| other.feet.into()).collect();
            let settled = others().filter(|other| !other.is_arriving);
            let (body, look) = match settled.min_by_key(|it| is_bot_name(&it.name)) {
                Some(host) => spawn::beside(peer.world(), host.feet.into(), host.look, &crowd),
                None => (spawn::at_origin(peer.world()), shown.look),
            };
            (shown.feet, shown.look, shown.is_arriving) = (body.feet.into(), look, false);
        }
        peer.set_presence(shown.clone());
    }

    pub fn stance(&self) -> Stance {
        Stance { feet: self.0.feet, look: self.0.look, ..Stance::default() }
    }

    pub fn go_to(&mut self, feet: [f64; 3]) -> Result<(), Error> {
        check(feet).map(|()| self.0.feet = feet)
    }

    pub fn turn_to(&mut self, Look { yaw, pitch }: Look) -> Result<(), Error> {
        if !yaw.is_finite() || pitch.is_nan() {
            return Err(Error::invalid("an angle must be a number of radians"));
        }
        self.0.look = Look { yaw: yaw % TAU, pitch: pitch.clamp(-PITCH_MAX, PITCH_MAX) };
        Ok(())
    }

    pub fn look_at(&mut self, point: [f64; 3]) -> Result<(), Error> {
        check(point)?;
        let [x, y, z] = [0, 1, 2].map(|axis| point[axis] - self.0.feet[axis]);
        let yaw = if x == 0.0 && z == 0.0 { self.0.look.yaw } else { f64::atan2(-x, -z) as f32 };
        self.turn_to(Look { yaw, pitch: (y - EYE_HEIGHT).atan2(x.hypot(z)) as f32 })
    }
}

fn check(point: [f64; 3]) -> Result<(), Error> {
    if point.iter().any(|coordinate| coordinate.is_nan()) {
        return Err(Error::invalid("a coordinate must be a number, not NaN"));
    }
    let [x, y, z] = point.map(|coordinate| coordinate.floor() as i64);
    WorldPos::checked(x, y, z).map(drop).map_err(Error::refused)
}
